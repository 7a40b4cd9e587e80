//! An error as the player reads it, and its exit code.

use anyhow::Error;
use serde_json::{Value, json};

use crate::orders::{QuotedMistake, quote};
use crate::protocol::StateFileError;
use crate::text::plain_lines;
use crate::{game, player, store};

/// The code of a refusal.
pub const REFUSED: u8 = 1;
const PROOF_FAILED: u8 = 3;

/// Tells a failed proof from a refusal.
pub fn code(error: &Error) -> u8 {
    let proved = error.downcast_ref().is_some_and(player::Error::is_failed_proof)
        || error.downcast_ref().is_some_and(store::Error::is_failed_proof)
        || error.downcast_ref().is_some_and(game::Error::is_failed_proof)
        || matches!(error.downcast_ref(), Some(StateFileError::Altered(_)));
    if proved { PROOF_FAILED } else { REFUSED }
}

/// Harmless lines for the terminal.
pub fn words(error: &Error) -> String {
    let mistakes = mistakes(error).iter().map(|each| quote::render(each) + "\n");
    format!("{}error: {}\n", mistakes.collect::<String>(), message(error))
}

/// A JSON object with the error's fields added.
pub fn json(error: &Error, mut json: Value) -> Value {
    let one = |mistake: &QuotedMistake| {
        let quote = mistake.quote.as_ref();
        json!({
            "file": quote.map(|quote| &quote.file),
            "line": quote.map(|quote| quote.line),
            "rule": mistake.rule,
            "cause": mistake.cause,
            "remedy": mistake.remedy,
        })
    };
    if let Some(fields) = json.as_object_mut() {
        fields.insert("ok".into(), false.into());
        fields.insert("exit".into(), code(error).into());
        fields.insert("error".into(), message(error).into());
        if !mistakes(error).is_empty() {
            fields.insert("mistakes".into(), mistakes(error).iter().map(one).collect());
        }
    }
    json
}

fn mistakes(error: &Error) -> &[QuotedMistake] {
    match error.downcast_ref() {
        Some(player::Error::Mistakes(mistakes)) => mistakes,
        _ => &[],
    }
}

/// Lines after the first are indented, so that none can pose as the program's own.
pub fn message(error: &Error) -> String {
    let mut parts: Vec<String> = Vec::new();
    for cause in error.chain().map(ToString::to_string) {
        // The library's messages already quote their causes.
        if parts.last().is_none_or(|told| !told.contains(&cause)) {
            parts.push(cause);
        }
    }
    plain_lines(&parts.join(": "), "\n  ")
}
