//! The dice game, by the rule numbers of `docs/dice.md`.

pub mod beacon;
mod cards;
mod chances;
mod cheats;
mod manual;
mod notation;
mod secrets;
mod vectors;

use adjutant::dice::Dice;
use adjutant::orders::{Compiled, Desk, Language, OrderFile, QuotedMistake};
use adjutant::rule_sets::dice::rules::{Outcome, Rolls, Table, Throw};
use adjutant::rules::{Revision, RuleSet};
use adjutant::side::Side;

use crate::players::*;

fn rules(revision: Revision) -> Rolls {
    Rolls::load(&dice_offer().scenario, &[], revision).unwrap()
}

fn compile_under(rules: &Rolls, text: &str) -> Result<Compiled, Vec<QuotedMistake>> {
    let position = Table::bare(Side::Host);
    let desk = Desk { position: &position, ledger: None, news: &[], standing: &[], memo: &[] };
    rules.compile(&desk, &[OrderFile { name: "rolls.txt".into(), text: text.into() }])
}

fn compile(text: &str) -> Result<Vec<String>, Vec<QuotedMistake>> {
    compile_under(&rules(Rolls::REVISION), text).map(|compiled| compiled.orders.public)
}

/// The results of signed requests.
fn throws(rules: &Rolls, orders: &[String], dice: &mut Dice) -> Vec<Throw> {
    let events = rules.resolve(&Table::bare(Side::Host), orders, &[], dice).1.into_iter();
    events
        .flat_map(|it| if let Outcome::Rolled(throws) = it.outcome { throws } else { vec![] })
        .collect()
}

/// Every cause and remedy of a refusal.
fn told(mistakes: &[QuotedMistake]) -> String {
    mistakes.iter().map(|it| format!("{}; {}\n", it.cause, it.remedy)).collect()
}
