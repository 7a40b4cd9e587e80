//! Runs the rule cases under `tests/cases/`, whose README describes them.

mod brigade;
mod fire_and_fury;
pub mod ground;
mod lines;
mod run;
mod sheets;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use adjutant::dice::Dice;
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rules::{Modifiers, RuleSet};
use adjutant::scenario::Source;
use adjutant::side::Side;
use serde::Deserialize;
use serde_json::Value;

const FOLDER: &str = "tests/cases";

/// How the cases of one rule set are written and told.
pub trait Notation: RuleSet {
    /// The fields that a bare word of a line stands for, such as a hex.
    fn fields(word: &str) -> Option<Vec<(&'static str, Value)>>;

    /// Fills in what a line leaves unsaid of a unit, so that the position is valid.
    fn complete(&self, unit: &mut Value);

    /// Whether the side to move deploys, and so makes no secret rolls.
    fn is_deploying(&self, position: &Self::Position) -> bool;

    /// The events of a step, a line each, given the position that it left.
    fn tell(&self, after: &Self::Position, events: &[Self::Event]) -> Vec<String>;

    /// What happened in a ledger, a line each.
    fn tell_secrets(&self, secrets: &[Self::Secret]) -> Vec<String>;

    /// The moves that a turn of these orders still owes: in public, and by a ledger if one is given.
    fn compelled(&self, _: &Self::Position, _: Option<&Self::Ledger>, _: &[String]) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    base: String,
    case: Vec<toml::Table>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Case {
    name: String,
    base: Option<String>,
    options: Vec<String>,
    scenario: Option<Value>,
    ground: String,
    deploying: Option<Side>,
    alone: bool,
    comply: bool,
    fails_without: Vec<String>,
    then: Vec<Step>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Step {
    given: String,
    orders: Vec<String>,
    standing: Vec<String>,
    dice: String,
    refused: Vec<String>,
    events: Vec<String>,
    never: Vec<String>,
    after: String,
    score: Option<String>,
    play: Option<bool>,
    ledger: Option<String>,
    ledger_after: Option<String>,
    secret: Option<Vec<String>>,
    secret_dice: Option<Vec<String>>,
}

impl Case {
    const KEYS: &str =
        "name base options scenario ground deploying alone comply fails_without then";

    /// Reads a case, whose other keys are its first step.
    fn read(table: toml::Table) -> Result<Case, toml::de::Error> {
        let (own, step): (toml::Table, toml::Table) =
            table.into_iter().partition(|(key, _)| Case::KEYS.split(' ').any(|own| own == key));
        let mut case: Case = own.try_into()?;
        case.then.insert(0, step.try_into()?);
        Ok(case)
    }
}

/// The table of a built-in scenario, or of a battle under `tests/cases/`.
pub fn scenario(id: &str) -> Value {
    let source = Source::built_in(id).unwrap_or_else(|| {
        let path = Path::new(FOLDER).join(format!("{id}.toml"));
        Source::read(&path, |path| fs::read_to_string(path).map_err(|error| error.to_string()))
    });
    source.unwrap_or_else(|error| panic!("{error}")).table
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// Such as `[flank +2, night -2]`.
fn shifts(modifiers: &Modifiers) -> String {
    let each = modifiers.0.iter().map(|shift| format!("{} {:+}", shift.label, shift.value));
    format!("[{}]", list(each, ", "))
}

fn merge(table: &mut Value, changes: &Value) {
    match changes {
        Value::Object(changes) if table.is_object() => {
            changes.iter().for_each(|(key, change)| merge(&mut table[key], change));
        }
        _ => *table = changes.clone(),
    }
}

fn run_case(case: &Case, base: &Value) -> Result<(), String> {
    let mut table = case.base.as_deref().map_or_else(|| base.clone(), scenario);
    case.scenario.iter().for_each(|changes| merge(&mut table, changes));
    ground::lay(&mut table["map"], &case.ground)?;
    let case = &mut case.clone();
    case.then.iter_mut().for_each(|step| step.renumber(&table["map"]));
    match table["rules"].as_str().unwrap_or_default() {
        "brigade" | "regimental" => run::with_and_without::<Battle>(case, &table),
        "fire-and-fury" => {
            run::with_and_without::<adjutant::rule_sets::fire_and_fury::rules::Battle>(case, &table)
        }
        other => Err(format!("the rules `{other}` have no notation")),
    }
}

#[test]
fn every_case_holds() {
    let wanted = std::env::var("CASES").unwrap_or_default();
    let mut paths: Vec<_> =
        fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let (mut count, mut failures) = (0, Vec::new());
    for path in paths {
        let file: CaseFile = toml::from_str(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let base = scenario(&file.base);
        for table in file.case {
            let title = format!("{}: {}", path.display(), table["name"]);
            if !wanted.split_whitespace().all(|word| title.contains(word)) {
                continue;
            }
            count += 1;
            let case = Case::read(table).map_err(|error| error.to_string());
            let outcome = catch_unwind(AssertUnwindSafe(|| run_case(&case?, &base)));
            if let Err(why) = outcome.unwrap_or_else(|_| Err("it panics".into())) {
                failures.push(format!("{title}\n  {why}"));
            }
        }
    }
    assert!(count > 0, "no case has `{wanted}` in its name");
    let failed = failures.len();
    assert!(failed == 0, "{failed} of {count} cases fail:\n\n{}", failures.join("\n\n"));
    println!("{count} cases hold");
}

/// The first player's first turn, with the changes that a case's `given` would make.
pub fn arranged<R: Notation>(rules: &R, given: &str) -> R::Position {
    let mut position = rules.opening(Side::Union);
    for _ in 0..2 {
        position = rules.resolve(&position, &[], &[], &mut Dice::fixed([])).0;
    }
    let mut table = serde_json::json!(position);
    for line in lines::read::<R>(given).unwrap() {
        line.set(&mut table, |unit| rules.complete(unit)).unwrap();
    }
    let position = serde_json::from_value(table).unwrap();
    rules.validate(&position).unwrap();
    position
}

/// Whether a scenario is of the brigade or the regimental rules.
pub fn on_the_brigade_engine(table: &Value) -> bool {
    matches!(table["rules"].as_str(), Some("brigade" | "regimental"))
}
