//! A roll request as it is signed: `[Nx ]DICE[:] PURPOSE`, or a bundle's name for the dice.

use std::fmt;
use std::str::FromStr;

use super::Formula;
use super::grammar::{formulas, unreadable};
use super::line::VERBS;
use super::list::number;
use crate::collect::CollectVec;
use crate::limits;
use crate::protocol::written_as_text;
use crate::text::plain;

/// What a request rolls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// These dice, with a result for each formula.
    Dice(Vec<Formula>),
    /// The scenario's bundle of that name.
    Bundle(String),
}

/// One request.
#[derive(Clone, PartialEq, Eq)]
pub struct Request {
    /// How many times it is rolled.
    pub times: u32,
    /// What is rolled.
    pub wanted: Wanted,
    /// Whether a colon sets off the purpose, so that no reader takes it for part of the roll.
    pub has_colon: bool,
    /// What the roll is for; untrusted text.
    pub purpose: String,
}

/// Whether a word is meant as dice, and so cannot name a bundle.
pub(super) fn looks_like_dice(word: &str) -> bool {
    word.trim_start_matches('d').starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a word has the form of a bundle's name.
pub(super) fn is_bundle_name(word: &str) -> bool {
    let letters = word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-');
    letters && (1..=limits::NAME_CHARS).contains(&word.len()) && !looks_like_dice(word)
}

impl Request {
    /// All of it but the purpose.
    pub fn roll(&self) -> String {
        let (wanted, is_verb) = match &self.wanted {
            Wanted::Bundle(name) => (name.clone(), VERBS.contains(&name.as_str())),
            Wanted::Dice(formulas) => {
                (formulas.iter().map(Formula::to_string).collect_vec().join(","), false)
            }
        };
        if self.times != 1 || is_verb { format!("{}x {wanted}", self.times) } else { wanted }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {}", self.roll(), if self.has_colon { ":" } else { "" }, self.purpose)
    }
}

impl FromStr for Request {
    type Err = String;

    fn from_str(line: &str) -> Result<Request, String> {
        let repeated = line.split_once("x ").and_then(|(times, rest)| Some((number(times)?, rest)));
        let (times, roll) = repeated.unwrap_or((1, line));
        if !(1..=limits::DICE).contains(&times) {
            return Err(format!("a roll is repeated 1 to {} times", limits::DICE));
        }
        let (word, rest) = roll.split_at(roll.find([' ', ':']).unwrap_or(roll.len()));
        let (wanted, rest) = match is_bundle_name(word) {
            true => (Wanted::Bundle(word.to_owned()), rest),
            false => formulas(roll).map(|(formulas, rest)| (Wanted::Dice(formulas), rest))?,
        };
        let (has_colon, rest) = rest.strip_prefix(':').map_or((false, rest), |rest| (true, rest));
        let purpose = rest.strip_prefix(' ').or(rest.is_empty().then_some(""));
        let purpose = purpose.ok_or_else(|| unreadable(roll))?;
        // Else `2d6 +2 fire` could be signed as a bare 2d6, and read either way afterwards.
        let has_colon = has_colon || purpose.starts_with(|c: char| c.is_ascii_punctuation());
        Ok(Request { times, wanted, has_colon, purpose: purpose.to_owned() })
    }
}

written_as_text!(Request);

/// Checks that a purpose says something, and no more than a line's worth.
pub(super) fn check_purpose(purpose: &str) -> Result<(), String> {
    if plain(purpose).is_empty() {
        Err("a roll needs a purpose, so that it cannot be put to another use afterwards".into())
    } else if purpose.chars().count() > limits::PURPOSE_CHARS {
        Err(format!("a purpose may hold {} characters at most", limits::PURPOSE_CHARS))
    } else {
        Ok(())
    }
}
