//! The odds of one attack, whatever the rules.

use serde_json::Value;

use super::words::{capital, entry, section};
use super::{Account, Answer, Entry};

/// What may come of one attack.
pub struct Prospect {
    /// Who attacks whom, and where.
    pub attack: String,
    /// The chances that matter most.
    pub gist: String,
    /// The columns and modifiers, and all the chances.
    pub workings: Vec<Entry>,
    /// The same for `--json`.
    pub json: Value,
}

impl Prospect {
    /// The answer to a question about fire that cannot be given.
    pub fn no_fire(unit: &str, target: &str, why: &str) -> String {
        format!(
            "{unit} cannot fire on {target}: {why}; --from HEX asks what it would do there, formed \
             and facing the target"
        )
    }

    /// The attack and its gist in one line.
    pub fn line(&self) -> String {
        capital(&format!("{}: {}", self.attack, self.gist))
    }

    /// All of it.
    pub fn answer(self) -> Answer {
        let summary = format!("{}.", self.line());
        let sections = vec![section("", self.workings)];
        Answer { account: Account { title: "Odds".into(), summary, sections }, json: self.json }
    }

    /// The attack with its gist under it, for a list.
    pub fn entry(self) -> Entry {
        entry(capital(&self.attack), vec![self.gist])
    }
}
