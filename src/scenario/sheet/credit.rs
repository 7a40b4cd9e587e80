//! The `source` cell of a row, such as `booklet: morale B / estimated: strength 5 + wrecked at 3`.
//!
//! It repeats the values that it vouches for, so a corrected figure drops out of it by itself.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Column, cell};
use crate::collect::CollectVec;
use crate::provenance::Provenance;
use crate::scenario::lineup::Figure;

// Neither is a comma or a semicolon, at which a spreadsheet may split a cell.
const GROUPS: &str = " / ";
const ITEMS: &str = " + ";

fn item(figure: Figure, value: &Value) -> String {
    format!("{} {}", Column::Figure(figure).heading(), cell::words(value))
}

pub fn write<'a>(figures: impl Iterator<Item = (Figure, &'a Value, Provenance)>) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (figure, value, source) in figures {
        groups.entry(source).or_default().push(item(figure, value));
    }
    let groups = groups.iter().map(|(source, items)| format!("{source}: {}", items.join(ITEMS)));
    groups.collect_vec().join(GROUPS)
}

/// What a cell says, in small letters.
#[derive(Default)]
pub struct Credit {
    /// By a column's heading, with or without a value.
    items: BTreeMap<String, Provenance>,
    /// For the rest of the row.
    rest: Option<Provenance>,
}

impl Credit {
    pub fn read(cell: &str, figures: &[Figure]) -> Result<Credit, String> {
        let unknown = |what: &str| {
            format!(
                "`{what}` is not understood; write one of booklet, series, estimated and owner \
                 for the whole row, or name its columns, like `booklet: {}`",
                figures.get(1).map(|it| Column::Figure(*it).heading()).unwrap_or_default()
            )
        };
        let cell = cell.to_lowercase().split_whitespace().collect_vec().join(" ");
        let mut credit = Credit::default();
        for group in cell.split(GROUPS).filter(|group| !group.is_empty()) {
            let (label, items) = group.split_once(':').unwrap_or((group, ""));
            let source = Provenance::deserialize(Value::from(label.trim()));
            let source = source.map_err(|_| unknown(label))?;
            if items.is_empty() {
                credit.rest = Some(source);
            }
            for item in items.split(ITEMS).map(str::trim).filter(|item| !item.is_empty()) {
                let names = |figure: &Figure| {
                    let value = item.strip_prefix(&Column::Figure(*figure).heading());
                    value.is_some_and(|value| value.is_empty() || value.starts_with(' '))
                };
                if !figures.iter().any(names) || item.contains([',', ';', ':']) {
                    return Err(unknown(item));
                }
                credit.items.insert(item.to_owned(), source);
            }
        }
        Ok(credit)
    }

    /// A figure that it does not vouch for is the owner's.
    pub fn of(&self, figure: Figure, value: &Value) -> Provenance {
        let named = [Column::Figure(figure).heading(), item(figure, value).to_lowercase()];
        let said = named.iter().find_map(|item| self.items.get(item)).copied();
        said.or(self.rest).unwrap_or(Provenance::Owner)
    }
}
