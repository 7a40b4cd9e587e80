//! Where a figure comes from.

use std::fmt;

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::sorted::SortedMap;

/// The standing of a map, a roster or a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    /// Printed in the game's own booklet.
    Booklet,
    /// Found in a public source on the series.
    Series,
    /// Remembered, reconstructed or filled in.
    Estimated,
    /// Put in by an owner of the game, in place of ours.
    Owner,
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["booklet", "series", "estimated", "owner"][*self as usize])
    }
}

/// Such as `booklet: morale; estimated: ratings`.
pub fn credit(sources: &SortedMap<String, Provenance>) -> String {
    let mut fields: SortedMap<Provenance, Vec<&str>> = SortedMap::new();
    for (field, source) in sources {
        fields.entry(*source).or_default().push(field);
    }
    let parts = fields.iter().map(|(source, fields)| format!("{source}: {}", fields.join(", ")));
    parts.collect_vec().join("; ")
}
