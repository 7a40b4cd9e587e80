//! What is wrong with a scenario, a position or a document, and where in it.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use crate::collect::CollectVec;

/// A flaw in a table of values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// The keys and array indices that lead to it.
    pub path: Vec<String>,
    /// The cause and the way out. It may quote the table, so it is untrusted text.
    pub message: String,
}

impl Fault {
    /// A flaw in the value at hand; callers add the way to it with [`Within::within`].
    pub fn new(message: impl Into<String>) -> Fault {
        Fault { path: Vec::new(), message: message.into() }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault::new(message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.join("."))?;
        }
        f.write_str(&self.message)
    }
}

/// Adds a step to the front of a fault's path as it travels outwards.
pub trait Within<T> {
    /// The fault, if any, lies under this key or index.
    fn within(self, key: impl fmt::Display) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Within<T> for Result<T, E> {
    fn within(self, key: impl fmt::Display) -> Result<T, Fault> {
        self.map_err(|error| {
            let mut fault = error.into();
            fault.path.insert(0, key.to_string());
            fault
        })
    }
}

/// Converts each item of the array under `key`, and places the first fault.
pub fn each<'a, T, U>(
    key: &str,
    items: &'a [T],
    mut convert: impl FnMut(&'a T) -> Result<U, Fault>,
) -> Result<Vec<U>, Fault> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(convert(item).within(all.len()).within(key)?);
    }
    Ok(all)
}

/// A fault unless the condition holds.
pub fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(message())) }
}

/// Reads a table into its type, and places any mismatch.
pub fn read<'a, T: Deserialize<'a>>(table: &'a Value) -> Result<T, Fault> {
    use serde_path_to_error::Segment;
    serde_path_to_error::deserialize(table).map_err(|error| {
        let keys = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } | Segment::Enum { variant: key } => Some(key.clone()),
            Segment::Unknown => None,
        });
        Fault { path: keys.collect_vec(), message: error.inner().to_string() }
    })
}
