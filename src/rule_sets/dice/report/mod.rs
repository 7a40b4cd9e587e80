//! The dice game in words.

mod meaning;
mod record;
mod table;
mod working;

use super::rules::{Action, Event, Line, Outcome, Rolls, Shown, Table, Throw};
use crate::collect::CollectVec;
use crate::protocol::Salts;
use crate::rules::RuleSet;
use crate::view::losses::LossChart;
use crate::view::words::{entry, section};
use crate::view::{
    Account, Answer, Entry, Illustrator, Narrator, Oddsmaker, Played, Section, count,
};
use working::{pick, working};

pub use meaning::meaning;
pub use record::{Landed, Record, Standing};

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
        let summary = step.events.iter().map(in_brief).chain([then]).collect_vec();
        let entries = step.events.iter().map(in_full).collect_vec();
        Ok(Account {
            title: format!("Dice - the {mover}'s turn"),
            summary: summary.join(" "),
            sections: (!entries.is_empty())
                .then(|| section("Rolls", entries))
                .into_iter()
                .collect_vec(),
        })
    }

    fn survey(&self, position: &Table) -> Vec<Section> {
        let bundles = self.bundles().map(|(name, rolls)| format!("{name}: {rolls}"));
        let all = table::survey(position).into_iter().chain([Section::listing("Bundles", bundles)]);
        all.filter(|section| !section.entries.is_empty()).collect_vec()
    }

    fn inspect(&self, _: &Table, _: &str) -> Result<Answer, String> {
        Err("a dice game has no units or hexes; `adjutant report` shows its rolls".into())
    }

    fn losses(&self, _: &Table, _: Option<&str>) -> Result<LossChart, String> {
        Err("a dice game has no units, and so no loss chart; `adjutant report` shows its rolls"
            .into())
    }

    fn tell_secrets(&self, position: &Table, salts: &Option<Salts>, _: &[()]) -> Vec<Section> {
        salts.iter().map(|salts| table::own(position, salts)).collect_vec()
    }

    /// Any signed line, without its proof.
    fn disclose(&self, order: &str) -> String {
        self.read(order).map_or_else(|_| order.to_owned(), |line| line.words())
    }
}

/// Square brackets are kept for results, so that no purpose can pass for one.
pub fn unbracketed(words: &str) -> String {
    words.replace('[', "(").replace(']', ")")
}

fn results(throws: &[Throw]) -> String {
    format!("[{}]", throws.iter().map(|it| it.value.to_string()).collect_vec().join(", "))
}

/// An event as a phrase, after its results if it has any.
pub fn in_brief(event: &Event) -> String {
    let results = match &event.outcome {
        Outcome::Rolled(throws) => results(throws) + " ",
        Outcome::Dealt(drawn, _) if !drawn.is_empty() => {
            format!("[{}] ", drawn.iter().map(|it| it.card.as_str()).collect_vec().join(", "))
        }
        _ => String::new(),
    };
    let breach = match &event.outcome {
        Outcome::Opened(_, Shown::Breach(why)) => format!(", which shows a BREACH: {why}"),
        _ => String::new(),
    };
    format!("{results}{}{breach}.", unbracketed(&event.line.words()))
}

/// An event with its workings.
pub fn in_full(Event { line, outcome, .. }: &Event) -> Entry {
    let left = |cards: usize| format!("{} left", count(cards, "card"));
    let details = match (outcome, line) {
        (Outcome::Rolled(throws), _) => throws.iter().map(working).collect_vec(),
        (Outcome::Hidden(_), Line::Secret(..)) => {
            vec!["rolled, and only its owner has seen how".into()]
        }
        (Outcome::Hidden(_), Line::Deck { cards, .. }) => vec![left(cards.size() as usize)],
        (Outcome::Hidden(_), _) => vec!["fixed, and only its owner knows the words".into()],
        (Outcome::Opened(_, Shown::Throws(throws)), _) => throws
            .iter()
            .map(|throw| format!("proved by its salt; secret {}", working(throw)))
            .collect_vec(),
        (Outcome::Opened(_, Shown::Text(_)), _) => vec!["proved to be what was sealed".into()],
        (Outcome::Opened(_, Shown::Hand(cards)), _) => {
            let held = if cards.is_empty() { "nothing".into() } else { cards.join(", ") };
            vec![format!("every card that he played was in his hand; he still held {held}")]
        }
        (Outcome::Opened(_, Shown::Breach(why)), _) => vec![format!("a BREACH: {why}")],
        (Outcome::Dealt(drawn, pile), _) => {
            let piles = (0..drawn.len()).map(|before| pile + drawn.len() - before);
            drawn
                .iter()
                .zip(piles)
                .map(|(it, among)| pick(it, among))
                .chain([left(*pile)])
                .collect_vec()
        }
        (Outcome::Moved(..), Line::Cards { action: Action::Draw(_), .. }) => {
            vec!["into a hand that only he sees".into()]
        }
        (Outcome::Moved(..), Line::Cards { action: Action::Play(_), .. }) => {
            vec!["on his word, until he opens the deck or the game ends".into()]
        }
        (Outcome::Moved(..), _) => Vec::new(),
    };
    entry(line.words(), details)
}
