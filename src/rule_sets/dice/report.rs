//! The dice game in words.

use super::rules::{Formula, Rolled, Rolls, Table, Throw};
use crate::rules::RuleSet;
use crate::view::losses::LossChart;
use crate::view::{Account, Answer, Entry, Illustrator, Narrator, Oddsmaker, Played, Section};

impl Illustrator for Rolls {}

impl Oddsmaker for Rolls {}

impl Narrator for Rolls {
    fn narrate(&self, step: &Played<'_, Self>, formation: Option<&str>) -> Result<Account, String> {
        if formation.is_some() {
            return Err("a dice game has no formations".into());
        }
        let (mover, next) = (step.mover, self.to_move(step.after).unwrap_or(step.mover));
        let then = match (step.before.is_opening(), step.events.is_empty()) {
            (true, _) => format!("The game is open, and the {next} rolls first."),
            (_, true) => format!("The {mover} passes the move."),
            _ if next == mover => format!("The {mover} keeps the move."),
            _ => format!("The {next} is next."),
        };
        let summary: Vec<_> = step.events.iter().map(in_brief).chain([then]).collect();
        let entries: Vec<_> = step.events.iter().map(in_full).collect();
        let rolls = (!entries.is_empty()).then(|| Section { heading: "Rolls".into(), entries });
        Ok(Account {
            title: format!("Dice - the {mover}'s turn"),
            summary: summary.join(" "),
            sections: rolls.into_iter().collect(),
        })
    }

    fn survey(&self, _: &Table) -> Vec<Section> {
        let bundles = self.bundles().map(|(name, rolls)| format!("{name}: {rolls}"));
        let bundles = Section::listing("Bundles", bundles);
        if bundles.entries.is_empty() { Vec::new() } else { vec![bundles] }
    }

    fn inspect(&self, _: &Table, _: &str) -> Result<Answer, String> {
        Err("a dice game has no units or hexes; `adjutant report` shows its rolls".into())
    }

    fn losses(&self, _: &Table, _: Option<&str>) -> Result<LossChart, String> {
        Err("a dice game has no units, and so no loss chart; `adjutant report` shows its rolls"
            .into())
    }

    fn tell_secrets(&self, _: &Table, (): &(), _: &[()]) -> Vec<Section> {
        Vec::new()
    }

    fn disclose(&self, secret_order: &str) -> String {
        secret_order.to_owned()
    }
}

fn in_brief(rolled: &Rolled) -> String {
    let results: Vec<_> = rolled.throws.iter().map(|throw| throw.result.to_string()).collect();
    // Square brackets are kept for results, so that no purpose can pass for one.
    let request = rolled.request.to_string().replace('[', "(").replace(']', ")");
    format!("[{}] {request}.", results.join(", "))
}

fn in_full(rolled: &Rolled) -> Entry {
    Entry { line: rolled.request.to_string(), details: rolled.throws.iter().map(working).collect() }
}

/// Such as `dice 3-4: 4 + 5 (+1) = 10`.
fn working(throw: &Throw) -> String {
    let numbers = match throw.dice.as_slice() {
        [first, .., last] => format!("dice {}-{}", first.number, last.number),
        one => format!("die {}", one.first().map_or(0, |die| die.number)),
    };
    let faces: Vec<_> = throw.dice.iter().map(|die| die.face.to_string()).collect();
    let sum = match throw.formula {
        Formula::TensAndUnits => format!("{} = ", faces.join(" and ")),
        Formula::Sum { count: 1, modifier: 0, .. } => String::new(),
        Formula::Sum { modifier: 0, .. } => format!("{} = ", faces.join(" + ")),
        Formula::Sum { modifier, .. } => format!("{} ({modifier:+}) = ", faces.join(" + ")),
    };
    let label = if throw.label.is_empty() { String::new() } else { format!(", {}", throw.label) };
    format!("{numbers}: {sum}{}{label}", throw.result)
}
