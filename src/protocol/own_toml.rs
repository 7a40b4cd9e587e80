//! A quick reader for exactly the TOML that [`super::toml_text`] writes.
//!
//! A general parser spends most of its time on what these files never hold: comments, spacing and
//! the place of each token. This one judges nothing. At the first byte that it does not expect it
//! gives up, and the general parser reads the file or says what is wrong with it.

use serde_json::{Map, Value};

use crate::limits::{LARGEST_INTEGER, NESTING};

/// What any TOML parser makes of the file; none unless it is laid out as this program does it.
pub(super) fn read(file: &str) -> Option<Value> {
    let mut rest = Rest(file);
    let table = rest.table("", NESTING)?;
    rest.0.is_empty().then_some(table)
}

pub(super) fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// The text that has yet to be read.
#[derive(Clone, Copy)]
struct Rest<'t>(&'t str);

impl<'t> Rest<'t> {
    fn pass(&mut self, expected: &str) -> Option<()> {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest)
    }

    fn take(&mut self, bytes: usize) -> Option<&'t str> {
        let (taken, rest) = self.0.split_at_checked(bytes)?;
        self.0 = rest;
        Some(taken)
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Option<&'t str> {
        self.take(self.0.bytes().position(|byte| !wanted(byte))?)
    }

    /// A table's fields, and then each table whose heading begins with that path.
    fn table(&mut self, path: &str, depth: usize) -> Option<Value> {
        let (mut table, depth) = (Map::new(), depth.checked_sub(1)?);
        while !self.0.is_empty() && !self.0.starts_with('\n') {
            self.field(&mut table, depth)?;
            self.pass("\n")?;
        }
        let opening = format!("\n[{path}");
        while self.pass(&opening).is_some() {
            let (before, key) = (self.0, self.key()?);
            let path = format!("{path}{}.", &before[..before.len() - self.0.len()]);
            self.pass("]\n")?;
            insert_new(&mut table, key, self.table(&path, depth)?)?;
        }
        Some(Value::Object(table))
    }

    fn field(&mut self, table: &mut Map<String, Value>, depth: usize) -> Option<()> {
        let key = self.key()?;
        self.pass(" = ")?;
        insert_new(table, key, self.value(depth)?)
    }

    fn key(&mut self) -> Option<String> {
        match self.take_while(is_bare)? {
            "" => self.string(),
            bare => Some(bare.to_owned()),
        }
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        match self.0.bytes().next()? {
            b'"' => self.string().map(Value::String),
            b'[' => self.array(depth.checked_sub(1)?).map(Value::Array),
            b'{' => self.inline_table(depth.checked_sub(1)?).map(Value::Object),
            b't' => self.pass("true").map(|()| true.into()),
            b'f' => self.pass("false").map(|()| false.into()),
            _ => self.integer().map(Value::from),
        }
    }

    fn array(&mut self, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        self.pass("[")?;
        let one_to_a_line = self.pass("\n").is_some();
        while self.pass("]").is_none() {
            if one_to_a_line {
                self.pass("  ")?;
            } else if !items.is_empty() {
                self.pass(", ")?;
            }
            items.push(self.value(depth)?);
            if one_to_a_line {
                self.pass(",\n")?;
            }
        }
        Some(items)
    }

    fn inline_table(&mut self, depth: usize) -> Option<Map<String, Value>> {
        let mut table = Map::new();
        self.pass("{ ")?;
        while self.pass(" }").is_none() {
            if !table.is_empty() {
                self.pass(", ")?;
            }
            self.field(&mut table, depth)?;
        }
        Some(table)
    }

    fn integer(&mut self) -> Option<i64> {
        let written = self.take_while(|byte| byte.is_ascii_digit() || byte == b'-')?;
        let padded = written != "0" && written.trim_start_matches('-').starts_with('0');
        let number: i64 = written.parse().ok()?;
        (!padded && number.unsigned_abs() <= LARGEST_INTEGER).then_some(number)
    }

    fn string(&mut self) -> Option<String> {
        let plain = |byte: u8| byte != b'"' && byte != b'\\' && !byte.is_ascii_control();
        self.pass("\"")?;
        let mut string = self.take_while(plain)?.to_owned();
        while self.pass("\"").is_none() {
            string.push(self.escape()?);
            string.push_str(self.take_while(plain)?);
        }
        Some(string)
    }

    fn escape(&mut self) -> Option<char> {
        let digits = match self.take(2)? {
            "\\\"" => return Some('"'),
            "\\\\" => return Some('\\'),
            "\\n" => return Some('\n'),
            "\\u" => self.take(4)?,
            "\\U" => self.take(8)?,
            _ => return None,
        };
        let add = |code: u32, digit: char| Some(16 * code + digit.to_digit(16)?);
        char::from_u32(digits.chars().try_fold(0, add)?)
    }
}

fn insert_new(table: &mut Map<String, Value>, key: String, value: Value) -> Option<()> {
    table.insert(key, value).is_none().then_some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::super::toml_text::{parse_any, write};
    use super::*;

    fn sample() -> Value {
        json!({
            "kind": "say \"ADJUTANT\"\n\\ \u{a0}\u{e9}\t",
            "n": [0, -10, 9_007_199_254_740_991_i64, true, false, [], {}],
            "long": [{ "a": "x".repeat(100), "b c": { "a": 1 } }, [1, 2]],
            "a": { "a": { "b": 1 }, "b": {}, "": { "a.b": { "1": 1 } } },
            "b": { "a": 10 },
        })
    }

    #[test]
    fn it_reads_all_that_the_program_writes() {
        assert_eq!(read(&write(&sample())), Some(sample()));
    }

    #[test]
    fn it_gives_up_on_what_is_not_toml_or_no_document_s() {
        let deep = format!("a = {}{}\n", "[".repeat(NESTING), "]".repeat(NESTING));
        for file in [
            "a = 1\na = 2\n",
            "a = { b = 1, \"b\" = 2 }\n",
            "a = 1\n\n[a]\n",
            "\n[a]\n\n[b]\n\n[\"a\"]\n",
            "a = 01\n",
            "a = 2030-01-01\n",
            "a = 9007199254740992\n",
            "a = \"\\ud800\"\n",
            "a = \"\\u+041\"\n",
            "a = \"\u{7f}\"\n",
            &deep,
        ] {
            assert_eq!(read(file), None, "{file}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn whatever_it_reads_the_general_parser_reads_alike(
            edits in prop::collection::vec(
                (any::<prop::sample::Index>(), 0..3_usize, "[\\]\\[{}\"\\\\,. =\n\t#abuU01-]{0,2}"),
                1..3,
            ),
        ) {
            let mut file: Vec<char> = write(&sample()).chars().collect();
            for (place, cut, put) in edits {
                let start = place.index(file.len() - cut);
                file.splice(start..start + cut, put.chars());
            }
            let file: String = file.into_iter().collect();
            if let Some(value) = read(&file) {
                prop_assert_eq!(parse_any(&file), Ok(value));
            }
        }
    }
}
