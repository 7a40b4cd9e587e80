//! The values that a document may hold, and the one way to write them for hashing.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use sha2::{Digest as _, Sha256};

use super::Digest;
use crate::collect::CollectVec;
use crate::fault::{self, Fault, Within, require};
use crate::limits::{self, LARGEST_INTEGER};

/// The value as JSON with sorted keys, no spaces and only the escapes of RFC 8785.
pub fn canon(value: &Value) -> String {
    // It cannot fail: every key is a string.
    match *TABLES_SORT_THEMSELVES {
        true => serde_json::to_string(value),
        false => serde_json::to_string(&ByKey(value)),
    }
    .unwrap_or_default()
}

/// Whether serde_json keeps keys in order in this program, so that they need no sorting.
static TABLES_SORT_THEMSELVES: LazyLock<bool> = LazyLock::new(|| {
    Map::from_iter(["b", "a"].map(|key| (key.into(), Value::Null))).keys().is_sorted()
});

struct ByKey<'a>(&'a Value);

impl Serialize for ByKey<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => to.collect_seq(items.iter().map(ByKey)),
            Value::Object(table) => to.collect_map(fields(table).map(|(key, it)| (key, ByKey(it)))),
            plain => plain.serialize(to),
        }
    }
}

/// A table's fields in the order of their keys. serde_json's own order is that of insertion as soon
/// as any crate in a program turns on its `preserve_order`.
pub(super) fn fields(table: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    by_key(table.iter())
}

fn by_key<'a, T>(
    fields: impl Iterator<Item = (&'a String, T)>,
) -> impl Iterator<Item = (&'a String, T)> {
    let mut fields = fields.collect_vec();
    fields.sort_unstable_by_key(|(key, _)| *key);
    fields.into_iter()
}

/// The value with every table in the order of its keys, for the same reason. What is read from text
/// or patched passes through here, so that neither its meaning nor its first fault hangs on how it
/// was written.
pub(crate) fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}

/// SHA-256 of `adjutant/1/<label>`, a line feed and the value's [`canon`].
pub fn digest(label: &str, value: &Value) -> Digest {
    hash(label, canon(value).as_bytes())
}

/// The [`digest`] of what [`to_value`] would give.
pub fn digest_typed(label: &str, typed: &impl Serialize) -> Result<Digest, Fault> {
    match super::canon_writer::write(typed) {
        Some(text) => Ok(hash(label, &text)),
        None => Ok(digest(label, &to_value(typed)?)),
    }
}

fn hash(label: &str, text: &[u8]) -> Digest {
    let hash = Sha256::new().chain_update(format!("adjutant/1/{label}\n"));
    Digest(hash.chain_update(text).finalize().into())
}

/// Reads text that must be its own [`canon`], so that no two readers can see different values.
/// The caller holds each document in it to [`check`].
pub fn parse(text: &str) -> Result<Value, Fault> {
    let value = serde_json::from_str(text).map_err(|why| format!("this is not JSON: {why}"))?;
    require(canon(&value) == text, || "this JSON is not in canonical form".into())?;
    Ok(value)
}

/// Checks that a value holds only strings, booleans, exact integers, arrays and tables, nested no
/// deeper than the limit.
pub fn check(value: &Value) -> Result<(), Fault> {
    check_to_depth(value, limits::NESTING)
}

fn check_to_depth(value: &Value, depth: usize) -> Result<(), Fault> {
    match value {
        Value::String(_) | Value::Bool(_) => Ok(()),
        Value::Null => Err(Fault::new("a document holds no empty value; leave the field out")),
        Value::Number(number) => require(
            number.as_i64().is_some_and(|whole| whole.unsigned_abs() <= LARGEST_INTEGER),
            || format!("{number} is not a whole number within ±{LARGEST_INTEGER}"),
        ),
        _ if depth == 0 => {
            Err(format!("tables and arrays may nest {} deep at most", limits::NESTING).into())
        }
        Value::Array(items) => (items.iter().enumerate())
            .try_for_each(|(index, item)| check_to_depth(item, depth - 1).within(index)),
        Value::Object(table) => {
            table.iter().try_for_each(|(key, item)| check_to_depth(item, depth - 1).within(key))
        }
    }
}

/// A typed value as a document holds it: a field that is `None` is left out.
pub fn to_value(typed: &impl Serialize) -> Result<Value, Fault> {
    let mut value = sorted(serde_json::to_value(typed).map_err(|why| why.to_string())?);
    if !drop_absent(&mut value, limits::NESTING) {
        check(&value)?;
    }
    Ok(value)
}

/// Also says whether what is left passes [`check`], which saves going through it again.
fn drop_absent(value: &mut Value, depth: usize) -> bool {
    let mut is_sound = depth > 0;
    match value {
        Value::Array(items) => {
            for item in items {
                is_sound &= drop_absent(item, depth.saturating_sub(1));
            }
        }
        Value::Object(table) => {
            let mut has_absent = false;
            for item in table.values_mut() {
                match item {
                    Value::Null => has_absent = true,
                    _ => is_sound &= drop_absent(item, depth.saturating_sub(1)),
                }
            }
            // Most have none, and looking is quicker than removing.
            if has_absent {
                table.retain(|_, item| !item.is_null());
            }
        }
        plain => return check_to_depth(plain, depth).is_ok(),
    }
    is_sound
}

/// Reads a value that must be exactly what [`to_value`] writes, so that one meaning has one digest.
pub fn from_value<T: Serialize + DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    let typed = fault::read(value)?;
    match super::Patch::between(value, &to_value(&typed)?).0.into_iter().next() {
        None => Ok(typed),
        Some(change) => Err(Fault {
            path: change.path,
            message: "this field is unknown, empty or not in its usual form".into(),
        }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// [`canon`] takes this path only in a program that has `preserve_order`.
    #[test]
    fn sorting_by_key_writes_the_canonical_form() {
        let value = json!({ "b": [2, { "z": [], "y": {} }, -1], "a": "\"\n\u{e9}", "B": true });
        let written = serde_json::to_string(&ByKey(&value)).unwrap();
        assert_eq!(written, r#"{"B":true,"a":"\"\né","b":[2,{"y":{},"z":[]},-1]}"#);
    }

    #[test]
    fn a_typed_value_loses_its_absent_fields_and_is_checked() {
        let written = to_value(&json!({ "a": null, "b": [{ "c": null, "d": 1 }] }));
        assert_eq!(written, Ok(json!({ "b": [{ "d": 1 }] })));
        for flaw in [json!(null), json!(0.5), json!(LARGEST_INTEGER + 1)] {
            assert_eq!(to_value(&json!({ "a": [1, flaw] })).unwrap_err().path, ["a", "1"]);
        }
        let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
        assert!(to_value(&nested(limits::NESTING)).is_ok());
        assert!(to_value(&nested(limits::NESTING + 1)).is_err());
    }

    #[test]
    fn fields_are_put_in_the_order_of_their_keys_bytes() {
        let keys = ["\u{e9}", "b", "a9", "a10", "", "Z"].map(String::from);
        let found: Vec<_> = by_key(keys.iter().zip(0..)).map(|(_, place)| place).collect();
        assert_eq!(found, [4, 5, 3, 2, 1, 0]);
    }
}
