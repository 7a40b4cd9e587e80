//! Brings the tables of a scenario that was written for revision 1 up to the newest revision.
//!
//! It is a merge of three: the tables as released, the author's copy of them, and today's. It knows
//! no figure by name, and it is done before anything is signed, so no stored game depends on it.

use serde_json::{Map, Value};

use super::RuleSet;
use crate::collect::CollectVec;
use crate::protocol::{Patch, canon, toml_text};
use crate::scenario::Source;
use crate::sorted::SortedSet;
use crate::text::excerpt;

const TABLES: &str = "tables";
/// The part of the tables that credits their figures, and holds none.
const SOURCES: &str = "sources";
/// A text of this many words is a row of cells. With fewer it may be one figure, such as `1 1/2`.
const LEAST_CELLS: usize = 3;

/// A scenario that has been brought up to date.
pub struct Migration {
    /// Its table, for [`RuleSet::REVISION`].
    pub scenario: Value,
    /// What changed, and what became of each of the author's own figures, in harmless lines.
    pub notes: Vec<String>,
}

/// The tables that were released with revision 1, if the scenario's own are of that revision.
pub fn released_tables<R: RuleSet>(scenario: &Value) -> Option<Value> {
    let is_old = !scenario[TABLES].as_object()?.contains_key("revision");
    let text = R::first_tables(scenario["rules"].as_str()?).filter(|_| is_old)?;
    toml_text::parse(text).ok()
}

/// None for a scenario that is up to date, or has no tables. The result has yet to be checked.
pub fn migrate<R: RuleSet>(scenario: &Value) -> Option<Migration> {
    let released = released_tables::<R>(scenario)?;
    let today = Source::built_in_tables(scenario["rules"].as_str()?)?;
    let mut merge = Merge::default();
    let own = &scenario[TABLES];
    let tables = merge.value(Some(&released), Some(own), Some(&today))?;

    let revision = R::REVISION.number();
    let mut notes = vec![format!(
        "The scenario's tables were written for revision 1 of the rules, and are now those of \
         revision {revision}. {}",
        match merge.notes.is_empty() {
            true => "They had no figure of their author's own.",
            false => "What became of their own figures is told last.",
        }
    )];
    notes.extend(updates(own, &tables));
    notes.extend(merge.notes);
    let mut scenario = scenario.clone();
    scenario[TABLES] = tables;
    Some(Migration { scenario: canon::sorted(scenario), notes })
}

/// The same for a scenario as it was read, which is unchanged if it is up to date.
pub fn up_to_date<R: RuleSet>(source: Source) -> Source {
    match migrate::<R>(&source.table) {
        Some(Migration { scenario, notes }) => {
            Source { table: scenario, migrated: notes, ..source }
        }
        None => source,
    }
}

/// A line for each table that has changed, with the keys that did.
fn updates(old: &Value, new: &Value) -> Vec<String> {
    let changes = Patch::between(old, new).0;
    let figures = changes.iter().filter(|it| ![SOURCES, "revision"].contains(&&it.path[0][..]));
    let paths = figures.map(|change| &change.path[..]).collect_vec();
    let line = |paths: &[&[String]]| {
        let keys = paths.iter().map(|path| {
            let names = path[1..].iter().take_while(|key| key.parse::<u32>().is_err());
            names.map(String::as_str).collect_vec().join(".")
        });
        let keys =
            keys.filter(|key| !key.is_empty()).collect::<SortedSet<_>>().into_iter().collect_vec();
        let colon = if keys.is_empty() { "" } else { ": " };
        format!("Brought up to date in [{}]{colon}{}.", paths[0][0], keys.join(", "))
    };
    paths.chunk_by(|one, other| one[0] == other[0]).map(line).collect_vec()
}

#[derive(Default)]
struct Merge {
    path: Vec<String>,
    notes: Vec<String>,
}

impl Merge {
    /// What the tables are to hold at `path`, given what each edition has there.
    fn value(
        &mut self,
        released: Option<&Value>,
        own: Option<&Value>,
        today: Option<&Value>,
    ) -> Option<Value> {
        use Value::{Array, Object, String};
        match (released, own, today) {
            (Some(Object(released)), Some(Object(own)), Some(Object(today))) => {
                Some(Object(self.fields(released, own, today)))
            }
            (None, Some(Object(own)), Some(Object(today))) => {
                Some(Object(self.fields(&Map::new(), own, today)))
            }
            _ if own == released => today.cloned(),
            _ if self.path.first().is_some_and(|table| table == SOURCES) => own.cloned(),
            (Some(Array(released)), Some(Array(own)), Some(Array(today)))
                if released.len() == own.len() && own.len() == today.len() =>
            {
                let rows = released.iter().zip(own).zip(today).enumerate();
                let rows = rows.filter_map(|(index, ((released, own), today))| {
                    self.under(index.to_string(), Some(released), Some(own), Some(today))
                });
                Some(Array(rows.collect_vec()))
            }
            (Some(String(was)), Some(String(row)), Some(String(now))) if was != now => {
                match merged_row(was, row, now) {
                    Some(row) => {
                        let row = String(row);
                        let (merged, now) = (shown(Some(&row)), shown(today));
                        self.note("Kept", format!("own cells in {merged}; today's row is {now}"));
                        Some(row)
                    }
                    None => self.whole(released, own, today),
                }
            }
            _ => self.whole(released, own, today),
        }
    }

    fn fields(
        &mut self,
        released: &Map<String, Value>,
        own: &Map<String, Value>,
        today: &Map<String, Value>,
    ) -> Map<String, Value> {
        let keys: SortedSet<_> = released.keys().chain(own.keys()).chain(today.keys()).collect();
        let merged = keys.into_iter().filter_map(|key| {
            let value = self.under(key.clone(), released.get(key), own.get(key), today.get(key));
            Some((key.clone(), value?))
        });
        merged.collect()
    }

    fn under(
        &mut self,
        key: String,
        released: Option<&Value>,
        own: Option<&Value>,
        today: Option<&Value>,
    ) -> Option<Value> {
        self.path.push(key);
        let value = self.value(released, own, today);
        self.path.pop();
        value
    }

    /// Settles a value that the author changed, and that cannot be taken apart.
    fn whole(
        &mut self,
        released: Option<&Value>,
        own: Option<&Value>,
        today: Option<&Value>,
    ) -> Option<Value> {
        let (was, his, now) = (shown(released), shown(own), shown(today));
        let (is_kept, why) = match (released, today) {
            _ if own == today => (true, "as today's tables have it too".to_owned()),
            _ if released == today => (true, format!("in place of {now}")),
            (_, None) => (false, "since the rules no longer use it".to_owned()),
            (Some(released), Some(today)) if own.is_some() && !is_alike(released, today) => {
                (false, format!("since it has another form today: {now}"))
            }
            _ => (true, format!("in place of {now}, which was {was}; check that it still fits")),
        };
        self.note(if is_kept { "Kept" } else { "Could not keep" }, format!("{his}, {why}"));
        if is_kept { own.cloned() } else { today.cloned() }
    }

    fn note(&mut self, fate: &str, what: String) {
        self.notes.push(format!("{fate} {}: {what}.", excerpt(&self.path.join("."))));
    }
}

fn shown(value: Option<&Value>) -> String {
    value.map_or("nothing".into(), |value| excerpt(&toml_text::inline(value)))
}

/// Whether two values are figures, or tables, or lists of one length.
fn is_alike(one: &Value, other: &Value) -> bool {
    let form = |value: &Value| (value.is_object(), value.as_array().map(Vec::len));
    form(one) == form(other)
}

/// Today's row with the cells that the author changed; none unless all three have the same cells.
fn merged_row(released: &str, own: &str, today: &str) -> Option<String> {
    let [released, own, today] =
        [released, own, today].map(|row| row.split_whitespace().collect_vec());
    let is_row =
        own.len() >= LEAST_CELLS && own.len() == released.len() && own.len() == today.len();
    let cells = released.iter().zip(own).zip(today);
    let cells = cells.map(|((released, own), today)| if own == *released { today } else { own });
    is_row.then(|| cells.collect_vec().join(" "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn merged(released: Value, own: Value, today: Value) -> (Value, String) {
        let mut merge = Merge::default();
        let tables = merge.value(Some(&released), Some(&own), Some(&today)).unwrap();
        (tables, merge.notes.join("\n"))
    }

    #[test]
    fn an_untouched_copy_becomes_todays_tables() {
        let (old, new) = (json!({ "a": 1, "gone": 2 }), json!({ "a": 3, "new": [4] }));
        assert_eq!(merged(old.clone(), old.clone(), new.clone()), (new.clone(), String::new()));
        let lines =
            updates(&json!({ "fire": old, "levels": [1] }), &json!({ "fire": new, "levels": [2] }));
        assert_eq!(
            lines,
            ["Brought up to date in [fire]: a, gone, new.", "Brought up to date in [levels]."]
        );
    }

    #[test]
    fn the_authors_figures_are_kept_down_to_the_cell() {
        let (tables, notes) = merged(
            json!({ "cost": "1 1/2", "list": [1, 1, 1], "row": "0 0 0 1", "swamp": 4 }),
            json!({ "cost": "2 1/2", "list": [1, 1, 5], "row": "0 0 0 9", "lava": 6 }),
            json!({ "cost": "1 1/4", "list": [2, 1, 1], "row": "0 0 1 1", "swamp": 4 }),
        );
        assert_eq!(
            tables,
            json!({ "cost": "2 1/2", "list": [2, 1, 5], "row": "0 0 1 9", "lava": 6 })
        );
        assert_eq!(
            notes,
            r#"Kept cost: "2 1/2", in place of "1 1/4", which was "1 1/2"; check that it still fits.
Kept lava: 6, in place of nothing.
Kept list.2: 5, in place of 1.
Kept row: own cells in "0 0 1 9"; today's row is "0 0 1 1".
Kept swamp: nothing, in place of 4."#
        );
    }

    #[test]
    fn a_figure_with_no_place_today_is_given_up_aloud() {
        let (tables, notes) = merged(
            json!({ "gone": 2, "list": [1, 2] }),
            json!({ "gone": 3, "list": [1, 5] }),
            json!({ "list": [0, 1, 2] }),
        );
        assert_eq!(tables, json!({ "list": [0, 1, 2] }));
        assert_eq!(
            notes,
            "Could not keep gone: 3, since the rules no longer use it.\n\
             Could not keep list: [1, 5], since it has another form today: [0, 1, 2]."
        );
    }
}
