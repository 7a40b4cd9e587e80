//! A typed value's canon, written without building its tables first. That is several times as quick,
//! and a verification does it for the position of every step.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::limits::{LARGEST_INTEGER, NESTING};

/// None for a value that no document may hold, and for one with a key that needs an escape.
pub(super) fn write(typed: &impl Serialize) -> Option<Vec<u8>> {
    let text = RefCell::default();
    let (fields, tables, spare) = Default::default();
    let sorter = Sorter { text: &text, fields, tables, spare, depth: 0 };
    typed.serialize(&mut Serializer::with_formatter(Text(&text), sorter)).ok()?;
    Some(text.into_inner()).filter(|text| !is_absent(text))
}

/// Whether the last value in a text is null.
#[inline]
fn is_absent(text: &[u8]) -> bool {
    text.ends_with(b"null")
}

#[inline]
fn allow(holds: bool) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// Where serde_json writes, while the [`Sorter`] puts in order what it has written.
struct Text<'t>(&'t RefCell<Vec<u8>>);

impl Write for Text<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Sorter<'t> {
    text: &'t RefCell<Vec<u8>>,
    /// The fields of the tables that are open.
    fields: Vec<Field>,
    /// For each of those tables, where its fields begin in the text and in `fields`.
    tables: Vec<(usize, usize)>,
    /// Room to sort a table in.
    spare: Vec<u8>,
    depth: usize,
}

/// A place in the text.
#[derive(Default)]
struct Field {
    /// Without its quotes.
    key: Range<usize>,
    end: usize,
}

impl Sorter<'_> {
    fn open(&mut self, bracket: u8) -> io::Result<()> {
        self.depth += 1;
        self.text.borrow_mut().push(bracket);
        allow(self.depth <= NESTING)
    }

    fn close(&mut self, bracket: u8) -> io::Result<()> {
        self.depth -= 1;
        self.text.borrow_mut().push(bracket);
        Ok(())
    }

    #[inline]
    fn end_key(&mut self) -> io::Result<()> {
        let (text, field) = (self.text.borrow(), self.fields.last_mut());
        let key = &mut field.ok_or(io::ErrorKind::InvalidData)?.key;
        key.end = text.len() - 1;
        // An escape would sort as a backslash does.
        allow(!text[key.clone()].contains(&b'\\'))
    }

    #[inline]
    fn end_field(&mut self) -> io::Result<()> {
        let (text, field) = (self.text.borrow(), self.fields.pop().unwrap_or_default());
        self.fields.extend((!is_absent(&text)).then_some(Field { end: text.len(), ..field }));
        Ok(())
    }

    fn sort_table(&mut self) -> io::Result<()> {
        let ((start, first), mut text) =
            (self.tables.pop().unwrap_or_default(), self.text.borrow_mut());
        let (fields, key) = (&mut self.fields[first..], |field: &Field| &text[field.key.clone()]);
        fields.sort_unstable_by_key(key);
        allow(fields.windows(2).all(|pair| key(&pair[0]) != key(&pair[1])))?;
        self.spare.clear();
        for field in self.fields.drain(first..) {
            self.spare.extend_from_slice(&text[field.key.start - 1..field.end]);
            self.spare.push(b',');
        }
        self.spare.pop();
        text.truncate(start);
        text.write_all(&self.spare)
    }

    fn integer(&mut self, size: u64, number: impl ToString) -> io::Result<()> {
        allow(size <= LARGEST_INTEGER)?;
        Text(self.text).write_all(number.to_string().as_bytes())
    }
}

/// Methods of a [`Formatter`], none of which needs the writer that it is given.
macro_rules! on {
    ($($name:ident($this:ident $(, $value:tt: $type:ty)?) $body:expr;)*) => {$(
        fn $name<W: ?Sized + Write>(&mut $this, _: &mut W $(, $value: $type)?) -> io::Result<()> {
            $body
        }
    )*};
}

impl Formatter for Sorter<'_> {
    on! {
        begin_array(self) self.open(b'[');
        end_array_value(self) allow(!is_absent(&self.text.borrow()));
        end_array(self) self.close(b']');
        begin_object(self) {
            self.tables.push((self.text.borrow().len() + 1, self.fields.len()));
            self.open(b'{')
        };
        begin_object_key(self, _first: bool) {
            let start = self.text.borrow().len() + 1;
            self.fields.push(Field { key: start..start, end: start });
            Ok(())
        };
        end_object_key(self) self.end_key();
        end_object_value(self) self.end_field();
        end_object(self) self.sort_table().and_then(|()| self.close(b'}'));
        write_i64(self, number: i64) self.integer(number.unsigned_abs(), number);
        write_u64(self, number: u64) self.integer(number, number);
        write_i128(self, _: i128) allow(false);
        write_u128(self, _: u128) allow(false);
        write_f32(self, _: f32) allow(false);
        write_f64(self, _: f64) allow(false);
        write_number_str(self, _: &str) allow(false);
        write_raw_fragment(self, _: &str) allow(false);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::Serializer;
    use serde_json::{Value, json};

    use super::*;
    use crate::protocol::canon;

    /// A value whose tables come with their keys in reverse.
    struct Reversed<'a>(&'a Value);

    impl Serialize for Reversed<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            match self.0 {
                Value::Array(items) => to.collect_seq(items.iter().map(Reversed)),
                Value::Object(table) => {
                    to.collect_map(table.iter().rev().map(|(key, it)| (key, Reversed(it))))
                }
                plain => plain.serialize(to),
            }
        }
    }

    fn values(key: &'static str) -> impl Strategy<Value = Value> {
        let edge = LARGEST_INTEGER as i64;
        let plain = prop_oneof![
            3 => prop::sample::select(vec![json!(null), json!(true), json!(edge), json!(-edge)]),
            1 => prop::sample::select(vec![json!(0.5), json!(edge + 1), json!(-edge - 1)]),
            8 => "(null|[\"\\\\\n,:{}aé]){0,3}".prop_map(Value::from),
        ];
        plain.prop_recursive(4, 24, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec((key, inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #[test]
        fn it_writes_the_canon_of_all_that_a_document_may_hold(value in values("[ !aZé]{0,2}")) {
            let due = canon::to_value(&value).ok().map(|it| canon::canon(&it).into_bytes());
            prop_assert_eq!(write(&Reversed(&value)), due);
        }

        #[test]
        fn the_digest_is_the_table_s_whatever_the_keys(value in values("[\"\n#a]{0,2}")) {
            let due = canon::to_value(&value).map(|it| canon::digest("position", &it));
            prop_assert_eq!(canon::digest_typed("position", &Reversed(&value)), due);
        }
    }

    #[test]
    fn it_nests_no_deeper_than_a_document() {
        let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!({ "a": inner }));
        assert!(write(&nested(NESTING)).is_some());
        assert_eq!(write(&nested(NESTING + 1)), None);
    }
}
