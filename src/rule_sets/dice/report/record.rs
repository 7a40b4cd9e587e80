//! Each line of a game with its faces and results, as far as anyone can know them.

use crate::collect::CollectVec;
use crate::dice::Die;
use crate::protocol::Revealed;
use crate::rule_sets::dice::rules::{
    Drawn, Event, Line, Move, Outcome, Request, Shown, Table, Throw, Uncovered, Value, uncover,
};

/// One line of a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its place in the turn, from 1.
    pub place: usize,
    /// The line without its proof; untrusted text.
    pub words: String,
    /// What it is for; untrusted text.
    pub purpose: String,
    /// Whether it makes a secret.
    pub is_pledge: bool,
    /// How much of it is known.
    pub standing: Standing,
    /// Its results.
    pub results: Vec<Landed>,
}

/// How much of a line is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// All of it always was.
    Public,
    /// Its dice have not been rolled.
    Waiting,
    /// It rests on a salt that has not been published.
    Shut,
    /// That salt has been, and it holds.
    Opened,
    /// The same, and this is the sealed text; untrusted.
    Unsealed(String),
    /// The salt shows this breach.
    Breach(String),
}

/// One result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landed {
    /// Which repeat and which part of a bundle it is, if any; untrusted text.
    pub label: String,
    /// Every face drawn for it, from 1, in order.
    pub faces: Vec<u32>,
    /// What they come to.
    pub value: Value,
    /// The sides of those dice, unless they picked a card.
    pub sides: Vec<u32>,
}

impl Record {
    /// The lines of a step, with what these salts uncover of them.
    pub fn of_step(before: &Table, events: &[Event], salts: &Revealed) -> Vec<Record> {
        let record = |(event, found): (&Event, Uncovered)| {
            let (standing, results) = match (found, &event.outcome) {
                (Uncovered::Shut, _) => (Standing::Shut, Vec::new()),
                (Uncovered::Secret(Shown::Throws(throws)), _) => {
                    (Standing::Opened, thrown(&throws))
                }
                (Uncovered::Secret(Shown::Text(text)), _) => (Standing::Unsealed(text), Vec::new()),
                (Uncovered::Secret(Shown::Hand(_)), _) => (Standing::Opened, Vec::new()),
                (Uncovered::Secret(Shown::Breach(why)), _) => (Standing::Breach(why), Vec::new()),
                (Uncovered::Cards(drawn), _) => (Standing::Opened, picked(&drawn)),
                (_, Outcome::Rolled(throws)) => (Standing::Public, thrown(throws)),
                (_, Outcome::Dealt(drawn, _)) => (Standing::Public, picked(drawn)),
                (_, Outcome::Moved(_, Move::Draw(..) | Move::Play(_))) => {
                    (Standing::Breach("it follows on one in this deck".into()), Vec::new())
                }
                _ => (Standing::Public, Vec::new()),
            };
            Record { standing, results, ..Record::waiting(event.place, &event.line) }
        };
        events.iter().zip(uncover(before, events, salts)).map(record).collect_vec()
    }

    /// A line that waits for its dice.
    pub fn waiting(place: usize, line: &Line) -> Record {
        let purpose = match line {
            Line::Roll(Request { purpose, .. }) | Line::Secret(Request { purpose, .. }, _) => {
                purpose
            }
            Line::Seal { name, .. } | Line::Deck { name, .. } | Line::Open { claim: name, .. } => {
                name
            }
            Line::Cards { deck, purpose, .. } => {
                if purpose.is_empty() {
                    deck
                } else {
                    purpose
                }
            }
        };
        let (words, purpose, is_pledge) = (line.words(), purpose.clone(), line.pledge().is_some());
        Record {
            place,
            words,
            purpose,
            is_pledge,
            standing: Standing::Waiting,
            results: Vec::new(),
        }
    }
}

fn thrown(throws: &[Throw]) -> Vec<Landed> {
    let landed = |throw: &Throw| Landed {
        label: throw.label.clone(),
        faces: throw.dice().iter().map(|die| die.face).collect_vec(),
        value: throw.value.clone(),
        sides: throw.formula.pools().iter().map(|pool| pool.faces.sides()).collect_vec(),
    };
    throws.iter().map(landed).collect_vec()
}

fn picked(drawn: &[Drawn]) -> Vec<Landed> {
    let landed = |Drawn { die: Die { face, .. }, card }: &Drawn| Landed {
        label: String::new(),
        faces: vec![*face],
        value: Value::Name(card.clone()),
        sides: Vec::new(),
    };
    drawn.iter().map(landed).collect_vec()
}
