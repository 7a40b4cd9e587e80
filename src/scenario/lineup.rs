//! The armies as a list of counters, and where each figure of a counter is written.

use std::collections::BTreeMap;

use serde_json::Value;

/// The scenario's key for its order of battle.
pub const ARMIES: &str = "armies";

/// Something that a counter or a loss chart prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Name,
    Strength,
    Morale,
    WreckedAt,
    FireLevels,
    Weapon,
    Rating,
    Stands,
    Grade,
    Worn,
    Spent,
    Exceptional,
}

use Figure::*;

use crate::collect::CollectVec;

const BRIGADE: [Figure; 7] = [Name, Strength, Morale, WreckedAt, FireLevels, Weapon, Rating];
const FIRE_AND_FURY: [Figure; 6] = [Name, Stands, Grade, Worn, Spent, Exceptional];

impl Figure {
    /// Those that the scenario's rules have.
    pub fn all(scenario: &Value) -> &'static [Figure] {
        match scenario["rules"].as_str() {
            Some("brigade" | "regimental") => &BRIGADE,
            Some("fire-and-fury") => &FIRE_AND_FURY,
            _ => &[],
        }
    }

    /// Its key in a unit's table, and what `sources` calls several.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Name => ("name", "names"),
            Strength => ("strength", "strengths"),
            Morale => ("morale", "morale"),
            WreckedAt => ("wrecked_at", "wreck numbers"),
            FireLevels => ("fire_levels", "fire levels"),
            Weapon => ("weapon", "weapons"),
            Rating => ("rating", "ratings"),
            Stands => ("stands", "stands"),
            Grade => ("grade", "grades"),
            Worn => ("worn", "worn numbers"),
            Spent => ("spent", "spent numbers"),
            Exceptional => ("exceptional", "exceptional leaders"),
        }
    }

    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn plural(self) -> &'static str {
        self.words().1
    }
}

/// Keys and indices, from the armies' table down.
pub type Place = Vec<String>;

/// What is written there.
pub fn at<'a>(armies: &'a Value, place: &[String]) -> Option<&'a Value> {
    armies.pointer(&pointer(place))
}

/// The place as JSON names it. Its keys are all our own, so none needs escaping.
pub fn pointer(place: &[String]) -> String {
    place.iter().flat_map(|key| ["/", key]).collect()
}

/// A unit or a leader. A leader stands for his formation too, whose wreck number is his.
#[derive(Clone, Debug)]
pub struct Counter {
    pub id: String,
    pub side: String,
    pub kind: String,
    /// The id and name of its formation, and of each one above.
    pub formations: Vec<[String; 2]>,
    /// The table that it is written in.
    pub place: Place,
    /// The figures that it may have, and the key of each in that table.
    pub figures: Vec<(Figure, &'static str)>,
}

impl Counter {
    pub fn place_of(&self, figure: Figure) -> Option<Place> {
        let (_, key) = self.figures.iter().find(|(own, _)| *own == figure)?;
        Some(under(&self.place, &[key]))
    }

    pub fn value<'a>(&self, armies: &'a Value, figure: Figure) -> Option<&'a Value> {
        at(armies, &self.place_of(figure)?)
    }

    /// The figures that it has, but for its name.
    pub fn rated<'a>(&self, armies: &'a Value) -> impl Iterator<Item = (Figure, &'a Value)> {
        let figures = self.figures.iter().filter(|(figure, _)| *figure != Name);
        figures.filter_map(move |(figure, _)| Some((*figure, self.value(armies, *figure)?)))
    }
}

fn under(place: &[String], keys: &[&str]) -> Place {
    place.iter().cloned().chain(keys.iter().map(|key| (*key).to_owned())).collect_vec()
}

fn word(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Every counter, in the order written. The table is unchecked, so what is malformed is left for
/// the rule set to refuse.
pub fn counters(scenario: &Value) -> Vec<Counter> {
    const DEEPEST: usize = 8;
    let all = Figure::all(scenario);
    let own_keys = |figures: &[Figure]| figures.iter().map(|it| (*it, it.key())).collect_vec();
    let formations = scenario[ARMIES]["formations"].as_array().filter(|_| !all.is_empty());
    let mut above = BTreeMap::<String, (String, Vec<[String; 2]>)>::new();
    let mut counters = Vec::new();
    for (index, formation) in formations.into_iter().flatten().enumerate() {
        let (id, here) = (word(&formation["id"]), ["formations".to_owned(), index.to_string()]);
        let parent = above.get(&word(&formation["parent"])).cloned();
        let (side, mut chain) = parent.unwrap_or((word(&formation["side"]), Vec::new()));
        chain.insert(0, [id.clone(), word(&formation["name"])]);
        chain.truncate(DEEPEST);
        let mut add = |id: String, kind: &str, keys: &[&str], figures| {
            let (side, kind, formations) = (side.clone(), kind.to_owned(), chain.clone());
            let place = under(&here, keys);
            counters.push(Counter { id, side, kind, formations, place, figures });
        };
        if all.contains(&Rating) {
            let figures = vec![(Name, "leader"), (WreckedAt, "wrecked_at"), (Rating, "rating")];
            add(format!("{id}/leader"), "leader", &[], figures);
            if formation["deputy"].is_object() {
                add(format!("{id}/deputy"), "deputy", &["deputy"], own_keys(&[Name, Rating]));
            }
        } else if formation["leader"].is_object() {
            let id = word(&formation["leader"]["id"]);
            add(id, "leader", &["leader"], own_keys(&[Name, Exceptional]));
        }
        for (index, unit) in formation["units"].as_array().into_iter().flatten().enumerate() {
            let kind = unit["kind"].as_str().or(unit["arm"].as_str()).unwrap_or("infantry");
            add(word(&unit["id"]), kind, &["units", &index.to_string()], own_keys(all));
        }
        above.insert(id, (side, chain));
    }
    counters
}
