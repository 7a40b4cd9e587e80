//! The main job: a signed turn and a state file give a new signed state and a report.

use super::inputs::decode;
use super::{Die, Error, Key, Mail};
use crate::collect::CollectVec;
use crate::game::{self, Answers, Record};
use crate::limits::DOCUMENT_BYTES;
use crate::protocol::{Document, StateFile};
use crate::rule_sets::{Rules, under_rules};
use crate::view::layout::Format;
use crate::view::report::Report;

/// What to do if the opponent's turn is a proposal to rewind or amend the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Sign nothing, and give an error that says what it would change.
    #[default]
    Ask,
    /// Agree to it.
    Accept,
    /// Turn it down.
    Decline,
}

/// A step that has been resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resolution {
    /// Its number.
    pub step: u64,
    /// The text of the new signed state file, to keep and to send to the opponent.
    pub state_file: String,
    /// The battle report, as plain text.
    pub report: String,
    /// Its dice, in the order drawn.
    pub dice: Vec<Die>,
}

/// Checks and resolves the opponent's turn, as `adjutant resolve` does.
///
/// `state_file` must be one that this key's own program wrote. Documents in the mail that come
/// between it and the turn are checked on the way. The same input always gives the same bytes, and
/// an error reveals no seed.
///
/// Nothing is remembered between calls. Never send the states of two different turns for one step:
/// together they prove a fork against their signer.
// Inline, so that only a program which calls this compiles the game under each rule set for it.
#[inline]
pub fn resolve(
    state_file: &[u8],
    mail: &Mail,
    key: &Key,
    answer: Answer,
) -> Result<Resolution, Error> {
    let file = StateFile::from_toml(&decode(state_file, DOCUMENT_BYTES)?).map_err(Error::of)?;
    let held = [Document::State(file.state().clone())];
    mail.missing_part(file.state().game, &held).map_or(Ok(()), Err)?;
    let accept = (answer != Answer::Ask).then_some(answer == Answer::Accept);
    let answers = Answers { accept, attachments: mail.attachments.clone(), ..Answers::default() };
    under_rules!(&file.terms().rules, resolve_under(file, mail, key, &answers))
}

fn resolve_under<R: Rules>(
    file: StateFile,
    mail: &Mail,
    Key(key): &Key,
    answers: &Answers,
) -> Result<Resolution, Error> {
    let step = game::resolve::<R>(file, key, &mut Record::default(), &mail.delivery.post, answers)
        .map_err(Error::of)?;
    Ok(Resolution {
        step: step.number(),
        state_file: step.after.state_file(Some(key)).map_err(Error::of)?,
        report: Report::of(&step, None).map_err(Error::refusal)?.render(Format::Text),
        dice: step.dice.rolls.iter().map(|roll| Die::new(step.number(), roll)).collect_vec(),
    })
}
