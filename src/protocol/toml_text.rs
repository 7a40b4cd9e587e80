//! Document values as TOML files.

use std::fmt::Write;

use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::{limits, parallel, text};

/// The fields that open a file, in the order that a reader looks for them.
const FIRST: [&str; 8] =
    ["kind", "format", "signer", "signature", "checked", "body", "terms", "position"];

/// Arrays that are longer than this on one line get a line for each item.
const LINE_BYTES: usize = 100;

/// A shorter file is read in less time than a thread takes to start.
const WORTH_SHARING: usize = 20_000;

/// Reads decoded TOML text that holds only the values of a document.
pub fn parse(file: &str) -> Result<Value, Fault> {
    within_limits(file)?;
    let table = DeTable::parse(file).map_err(|error| {
        let line = text::line_at(file, error.span().map_or(0, |span| span.start));
        format!("line {line} is not TOML: {}", error.message())
    })?;
    document_table(table.into_inner()).map(Value::Object).map(super::canon::sorted)
}

/// What [`parse`] gives, sooner, for a large file that ends with that table: a second processor
/// reads it. Text that is TOML up to a header cannot have that header inside a value.
pub(super) fn parse_beside(file: &str, last: &str) -> Result<Value, Fault> {
    within_limits(file)?;
    let header = file.find(&format!("\n[{last}]\n")).filter(|_| file.len() > WORTH_SHARING);
    if let Some((head, tail)) = header.map(|at| file.split_at(at + 1))
        && let (Ok(Value::Object(mut head)), Ok(Value::Object(mut tail))) =
            parallel::both(|| parse(head), || parse(tail))
        && tail.keys().all(|key| !head.contains_key(key))
    {
        head.append(&mut tail);
        head.sort_keys();
        return Ok(Value::Object(head));
    }
    parse(file)
}

/// Refuses a file that would take too much memory to parse, which can be 500 times its length.
pub fn within_limits(file: &str) -> Result<(), Fault> {
    use limits::{DOCUMENT_BYTES, TABLES, VALUES};
    let past = |limit: String| format!("it is past the limit of {limit} for one TOML file");
    require(file.len() <= DOCUMENT_BYTES, || past(format!("{} MiB", DOCUMENT_BYTES >> 20)))?;
    // Counting inside strings too is quicker, and clears every usual file.
    let openers = count(file, |byte| (byte == b'{') | (byte == b'[') | (byte == b'.'));
    if openers <= TABLES && count(file, |byte| (byte == b',') | (byte == b'=')) <= VALUES {
        return Ok(());
    }
    let (mut tables, mut values) = (0, 0);
    for token in Source::new(file).lex() {
        match token.kind() {
            // Each dot of a key opens a table.
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket | TokenKind::Dot => {
                tables += 1;
            }
            TokenKind::Comma | TokenKind::Equals => values += 1,
            _ => {}
        }
    }
    require(tables <= TABLES, || past(format!("{TABLES} tables and arrays")))?;
    require(values <= VALUES, || past(format!("{VALUES} values")))
}

/// A sum that fits a byte lets the processor count many bytes at once.
fn count(file: &str, is_mark: impl Fn(u8) -> bool) -> usize {
    let in_run = |run: &[u8]| run.iter().map(|byte| u8::from(is_mark(*byte))).sum::<u8>();
    file.as_bytes().chunks(128).map(in_run).map(usize::from).sum()
}

/// A TOML table as the values of a signed document.
pub(crate) fn document_table(table: DeTable<'_>) -> Result<Map<String, Value>, Fault> {
    let mut fields = Map::new();
    for (key, value) in table {
        let value = convert(value.into_inner()).within(key.get_ref())?;
        fields.insert(key.into_inner().into_owned(), value);
    }
    Ok(fields)
}

/// Keeps to the values that a signed document may hold.
fn convert(value: DeValue<'_>) -> Result<Value, Fault> {
    match value {
        DeValue::String(text) => Ok(text.into()),
        DeValue::Boolean(truth) => Ok(truth.into()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .ok()
            .filter(|number| number.unsigned_abs() <= limits::LARGEST_INTEGER)
            .map(Value::from)
            .ok_or_else(|| Fault::new("this number is too large")),
        DeValue::Float(_) => {
            Err(Fault::new("put a hex or a fraction in quotes, like \"24.15\" or \"1 1/2\""))
        }
        DeValue::Datetime(_) => Err(Fault::new("put a time in quotes, like \"10:30\"")),
        DeValue::Array(items) => {
            let mut all = Vec::with_capacity(items.len());
            for item in items {
                all.push(convert(item.into_inner()).within(all.len())?);
            }
            Ok(Value::Array(all))
        }
        DeValue::Table(table) => document_table(table).map(Value::Object),
    }
}

/// Writes a table as TOML, with every string on one line.
pub fn write(document: &Value) -> String {
    write_with(document, &[])
}

/// The same with more fields beside its own, which are too large to copy into it.
pub(super) fn write_with(document: &Value, beside: &[(&str, &Value)]) -> String {
    let mut fields = document.as_object().map(fields_of).unwrap_or_default();
    fields.extend(beside);
    fields
        .arrange_by(|(key, _)| (FIRST.iter().position(|k| k == key).unwrap_or(FIRST.len()), *key));
    let mut file = String::new();
    push_table(&mut file, "", &fields);
    file
}

fn fields_of(table: &Map<String, Value>) -> Vec<(&str, &Value)> {
    table.iter().map(|(key, value)| (key.as_str(), value)).collect_vec()
}

fn push_table(file: &mut String, path: &str, fields: &[(&str, &Value)]) {
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_object()) {
        push_key(file, key);
        file.push_str(" = ");
        match value {
            Value::Array(items) if is_long(items) => {
                file.push_str("[\n");
                for item in items {
                    file.push_str("  ");
                    push_inline(file, item);
                    file.push_str(",\n");
                }
                file.push(']');
            }
            _ => push_inline(file, value),
        }
        file.push('\n');
    }
    for (key, value) in fields {
        if let Value::Object(inner) = value {
            let path = format!("{path}{}", bare_or_quoted(key));
            file.extend(["\n[", &path, "]\n"]);
            push_table(file, &format!("{path}."), &fields_of(inner));
        }
    }
}

fn is_long(items: &[Value]) -> bool {
    let mut line = String::new();
    items.iter().any(|item| {
        push_inline(&mut line, item);
        line.push_str(", ");
        line.len() > LINE_BYTES
    })
}

/// A value on one line.
pub(crate) fn inline(value: &Value) -> String {
    written(push_inline, value)
}

pub(super) fn bare_or_quoted(key: &str) -> String {
    written(push_key, key)
}

/// A TOML string in which nothing is invisible, ends a line or looks like an armor marker.
pub(super) fn quoted(string: &str) -> String {
    written(push_quoted, string)
}

fn written<T: ?Sized>(push: fn(&mut String, &T), item: &T) -> String {
    let mut text = String::new();
    push(&mut text, item);
    text
}

fn push_inline(file: &mut String, value: &Value) {
    let comma = |index| if index == 0 { "" } else { ", " };
    match value {
        Value::String(string) => push_quoted(file, string),
        Value::Array(items) => {
            file.push('[');
            for (index, item) in items.iter().enumerate() {
                file.push_str(comma(index));
                push_inline(file, item);
            }
            file.push(']');
        }
        Value::Object(table) => {
            file.push_str("{ ");
            for (index, (key, item)) in table.iter().enumerate() {
                file.push_str(comma(index));
                push_key(file, key);
                file.push_str(" = ");
                push_inline(file, item);
            }
            file.push_str(" }");
        }
        // Writing to a string cannot fail.
        Value::Number(number) => _ = write!(file, "{number}"),
        other => _ = write!(file, "{other}"),
    }
}

fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn push_key(file: &mut String, key: &str) {
    match !key.is_empty() && key.bytes().all(is_bare) && !text::has_marker_word(key) {
        true => file.push_str(key),
        false => push_quoted(file, key),
    }
}

fn push_quoted(file: &mut String, string: &str) {
    file.push('"');
    let as_it_is = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    if string.bytes().all(as_it_is) && !text::has_marker_word(string) {
        file.push_str(string);
    } else {
        file.push_str(&escaped(string));
    }
    file.push('"');
}

fn escaped(string: &str) -> String {
    let mut escaped = String::with_capacity(string.len());
    for c in string.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            ' '..='~' => escaped.push(c),
            '\n' => escaped.push_str("\\n"),
            _ if c.is_whitespace() || text::is_invisible(c) => {
                escaped.push_str(&format!("\\U{:08x}", u32::from(c)));
            }
            _ => escaped.push(c),
        }
    }
    escaped.replace("ADJUTANT", "\\u0041DJUTANT")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_read_in_halves_gives_what_the_whole_gives() {
        let sound = [
            "z = 1\n[last]\nb = 2\n[last.c]\n",
            "a = '''\n[last]\n'''\n",
            "[a]\nb = 1\n[last]\n[a.c]\nd = 2\n",
            "[last.a]\n[last]\nb = 1\n",
        ];
        let faulty = ["[a]\n[last]\n[a]\n", "last = 1\n[last]\n", "a = 1\n[last]\nb = ?\n"];
        for text in sound.iter().chain(&faulty) {
            let file = format!("#{}\n{text}", " ".repeat(WORTH_SHARING));
            assert_eq!(parse(&file).is_ok(), sound.contains(text), "{text}");
            assert_eq!(parse_beside(&file, "last"), parse(&file), "{text}");
        }
    }
}
