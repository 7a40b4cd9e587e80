//! The one error of the public surface.

use crate::game;
use crate::mail::ReadError;
use crate::rule_sets::UnknownRules;
use crate::text::plain_lines;

/// Why nothing was done. It prints as the cause and the way out, with no control character from
/// anybody's file; the wording may change between releases.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    failed_proof: bool,
}

impl Error {
    /// Whether a player signed something that the protocol forbids, or a state file was altered.
    /// The command line exits with 3 for these, and with 1 for the rest.
    pub fn is_failed_proof(&self) -> bool {
        self.failed_proof
    }

    pub(super) fn refusal(why: impl ToString) -> Error {
        Error { message: plain_lines(&why.to_string(), " "), failed_proof: false }
    }

    pub(super) fn of(error: impl Into<game::Error>) -> Error {
        let error = error.into();
        Error { failed_proof: error.is_failed_proof(), ..Error::refusal(error) }
    }

    pub(super) fn of_mail(error: ReadError) -> Error {
        match error {
            ReadError::Game(error) => Error::of(error),
            ReadError::Mail(error) => Error::refusal(error),
        }
    }
}

#[doc(hidden)]
impl From<UnknownRules> for Error {
    fn from(unknown: UnknownRules) -> Error {
        Error::refusal(unknown)
    }
}
