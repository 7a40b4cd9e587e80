//! The differences between two tables: to send, to apply, and to read before agreeing.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{canon, toml_text};
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::limits;

/// One value set or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The keys and array indices that lead to it.
    pub path: Vec<String>,
    /// The new value; none removes a table's field.
    pub value: Option<Value>,
}

/// Changes that turn one table into another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch(pub Vec<Change>);

impl Patch {
    /// The changes from `old` to `new`. An array that changes length is replaced whole.
    pub fn between(old: &Value, new: &Value) -> Patch {
        let mut patch = Patch::default();
        patch.compare(&mut Vec::new(), Some(old), Some(new));
        patch
    }

    fn compare(&mut self, path: &mut Vec<String>, old: Option<&Value>, new: Option<&Value>) {
        if old == new {
            return;
        }
        let mut descend = |key: String, old, new| {
            path.push(key);
            self.compare(path, old, new);
            path.pop();
        };
        match (old, new) {
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                let added = canon::fields(new).filter(|(key, _)| !old.contains_key(*key));
                for (key, _) in canon::fields(old).chain(added) {
                    descend(key.clone(), old.get(key), new.get(key));
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    descend(index.to_string(), Some(old), Some(new));
                }
            }
            _ => self.0.push(Change { path: path.clone(), value: new.cloned() }),
        }
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The table with these changes made.
    pub fn apply(&self, table: &Value) -> Result<Value, Fault> {
        let mut table = table.clone();
        for change in &self.0 {
            change.make(&mut table).ok_or_else(|| Fault {
                path: change.path.clone(),
                message: "there is no such place to change".into(),
            })?;
        }
        // The table must still fit one level down, in a state file.
        let mut nested = Value::Array(vec![table]);
        canon::check(&nested)?;
        Ok(canon::sorted(nested[0].take()))
    }

    /// Every difference between two tables as a harmless line, with nothing left out.
    pub fn describe(old: &Value, new: &Value) -> Vec<String> {
        let mut lines = Vec::new();
        for change in Patch::between(old, new).0 {
            let (mut place, mut before) = (Vec::new(), Some(old));
            for key in &change.path {
                let listed = before.is_some_and(Value::is_array);
                before = before.and_then(|parent| child(parent, key));
                let id = before.filter(|_| listed).and_then(identity);
                place.push(toml_text::bare_or_quoted(id.unwrap_or(key)));
            }
            let place = place.join(".");
            let told = tell(before, change.value.as_ref());
            lines.extend(told.into_iter().map(|what| format!("{place}: {what}")));
        }
        lines
    }
}

impl Change {
    fn make(&self, table: &mut Value) -> Option<()> {
        let (last, way) = self.path.split_last().filter(|(_, way)| way.len() < limits::NESTING)?;
        let parent = way.iter().try_fold(table, |parent, key| child_mut(parent, key))?;
        match (parent, &self.value) {
            (Value::Object(fields), Some(value)) => {
                drop(fields.insert(last.clone(), value.clone()))
            }
            (Value::Object(fields), None) => drop(fields.remove(last)?),
            (parent, value) => *child_mut(parent, last)? = value.clone()?,
        }
        Some(())
    }
}

fn child<'a>(parent: &'a Value, key: &str) -> Option<&'a Value> {
    match parent {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => parent.get(key),
    }
}

fn child_mut<'a>(parent: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    match parent {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => parent.get_mut(key),
    }
}

/// What people call an item of an array, where it says.
pub(crate) fn identity(item: &Value) -> Option<&str> {
    item.get("id").or_else(|| item.get("name"))?.as_str()
}

fn tell(old: Option<&Value>, new: Option<&Value>) -> Vec<String> {
    let shown = toml_text::inline;
    match (old, new) {
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            splice(&old.iter().map(shown).collect_vec(), new.iter().map(shown).collect_vec())
        }
        (Some(Value::String(old)), Some(Value::String(new)))
            if old.contains('\n') && old.split('\n').count() == new.split('\n').count() =>
        {
            let rows = (1..).zip(old.split('\n').zip(new.split('\n')));
            let told = rows.filter(|(_, (old, new))| old != new).map(|(row, (old, new))| {
                let (old, new) = (toml_text::quoted(old), toml_text::quoted(new));
                format!("line {row}, {old} becomes {new}")
            });
            told.collect_vec()
        }
        (Some(old), Some(new)) => vec![format!("{} becomes {}", shown(old), shown(new))],
        (Some(old), None) => vec![format!("{} is removed", shown(old))],
        (None, new) => new.map(|new| format!("{} is added", shown(new))).into_iter().collect_vec(),
    }
}

/// The items that differ between two lists, once their common ends are set aside.
fn splice(old: &[String], new: Vec<String>) -> Vec<String> {
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let removed = old[..old.len() - tail].iter().map(|item| format!("{item} is removed"));
    removed
        .chain(new[..new.len() - tail].iter().map(|item| format!("{item} is added")))
        .collect_vec()
}
