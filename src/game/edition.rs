//! Which edition of a built-in scenario a game has, and how it departs from this program's.

use serde_json::{Value, json};

use super::terrain;
use crate::collect::CollectVec;
use crate::rules::RuleSet;
use crate::rules::migration::released_tables;
use crate::scenario::{Source, release_of, unlike_armies};
use crate::sorted::SortedSet;
use crate::text::excerpt;

/// The keys of a scenario, by what a player would call them. The rest are of the set-up.
const PARTS: [(&str, &[&str]); 5] = [
    ("the map", &["map"]),
    ("the arrivals", &["union_schedule", "confederate_schedule", "entries"]),
    ("the special rules or loss tables", &["battle", "special_rules", "options", "variants"]),
    (
        "the terms of victory",
        &["objectives", "losses", "counts", "shared_counts", "outcomes", "levels", "victory"],
    ),
    ("the notes", &["title", "about", "history", "sources"]),
];

/// A scenario beside the built-in one of its id. Every line is harmless.
#[derive(Default)]
pub struct Edition {
    /// The earlier release whose edition it is, tables aside, if that is not this program's too.
    pub release: Option<&'static str>,
    /// Everything in it that no release vouches for.
    pub own: Vec<String>,
    /// The parts in which it differs from this program's edition.
    brief: Vec<String>,
    /// Whether its tables are of revision 1, which no later release offers for a new game.
    is_old: bool,
    id: String,
}

impl Edition {
    /// Tables of revision 1 are held against those that were released with it.
    pub fn of<R: RuleSet>(scenario: &Value) -> Edition {
        let id = scenario["id"].as_str().unwrap_or_default();
        let Some(Ok(Source { table: mut built_in, .. })) = Source::built_in(id) else {
            let own = vec![format!(
                "its scenario, \"{}\", is not a built-in one, so every figure and table in it is \
                 the host's own",
                excerpt(id)
            )];
            return Edition { own, ..Edition::default() };
        };
        let old_tables = released_tables::<R>(scenario);
        let is_old = old_tables.is_some();
        if let Some(tables) = old_tables {
            built_in["tables"] = tables;
        }
        let brief = in_brief(&built_in, scenario);
        let release = if brief.is_empty() { None } else { release_of(scenario) };
        let tables = |scenario: &Value| json!({ "tables": scenario["tables"] });
        let lines = match release {
            Some(_) => terrain::differences(&tables(&built_in), &tables(scenario)),
            None => terrain::differences(&built_in, scenario),
        };
        let own = lines.iter().map(|line| format!("it differs from the built-in {id} in {line}"));
        Edition { release, own: own.collect_vec(), brief, is_old, id: id.to_owned() }
    }

    /// What a guest agrees to by joining.
    pub fn differences(&self) -> Vec<String> {
        let Edition { id, own, brief, .. } = self;
        let Some(release) = self.release else { return own.clone() };
        let changed = match own.is_empty() {
            true => "with no figure changed",
            false => "but with tables that are not the released ones, as below",
        };
        let told = [
            format!("the host has the edition of {id} from adjutant {release}, {changed}"),
            "you have a later edition, which has been corrected since".into(),
            format!("the two editions differ in {}", brief.join("; ")),
            "this game is played to its end by the host's edition; the manual describes yours"
                .into(),
        ];
        told.into_iter().chain(own.iter().cloned()).collect_vec()
    }

    /// What else he can do, for a guest who has not agreed yet.
    pub fn advice(&self) -> Vec<String> {
        let Edition { id, brief, is_old, .. } = self;
        if brief.is_empty() {
            return Vec::new();
        }
        let again = format!("invite you to the built-in {id}");
        let way = match (is_old, self.release) {
            (true, _) => format!(
                "His rules are older too. To play your edition under your rules, ask the host to \
                 upgrade adjutant and {again}"
            ),
            (false, Some(_)) => format!("To play your edition, ask the host to {again}"),
            (false, None) => {
                "If he says that he changed nothing, upgrade adjutant and join again to check it"
                    .into()
            }
        };
        if self.release.is_some() {
            return vec![way];
        }
        let why = match is_old {
            true => "he has changed an older one, and the list has the later corrections too",
            false => "either he has changed yours, or he has a later release",
        };
        vec![
            format!("In brief, the host's {id} differs from yours in {}", brief.join("; ")),
            format!(
                "The game is played by his, which is no edition that this program knows: {why}"
            ),
            way,
        ]
    }
}

/// The parts in which two scenarios differ, tables aside. No text of theirs is quoted.
fn in_brief(ours: &Value, theirs: &Value) -> Vec<String> {
    let keys = [ours, theirs].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
    let keys: SortedSet<_> = keys.filter(|key| ours[key] != theirs[key]).collect();
    let parts: SortedSet<_> = (keys.into_iter().filter(|key| *key != "tables"))
        .map(|key| match PARTS.iter().find(|(_, keys)| keys.contains(&key.as_str())) {
            Some((part, _)) => (*part).to_owned(),
            None if key == "armies" => match unlike_armies(ours, theirs) {
                figures if figures.is_empty() => "the armies".into(),
                figures => format!("the armies ({})", figures.join(", ")),
            },
            None if ours["armies"].is_null() => "its rolls".into(),
            None => "the set-up".into(),
        })
        .collect();
    parts.into_iter().collect_vec()
}
