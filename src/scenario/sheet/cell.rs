//! One figure as the text of a cell, and back.
//!
//! A spreadsheet takes `1-12-13` or `2 Mar` for a date, and `=A` for a formula, quoted or not. Text
//! in square brackets it leaves alone, however often the file is opened and saved.

use serde_json::Value;

use crate::collect::CollectVec;
use crate::limits::NAME_CHARS;
use crate::scenario::lineup::Figure;

/// Text that no spreadsheet will change.
pub fn guarded(text: &str) -> String {
    let is_safe = text.starts_with(char::is_alphabetic)
        && !text.ends_with(char::is_whitespace)
        && !text.contains(char::is_numeric)
        && !["true", "false"].contains(&text.to_lowercase().as_str());
    if is_safe { text.to_owned() } else { bracketed(text) }
}

pub fn bracketed(text: &str) -> String {
    format!("[{text}]")
}

/// What is within the brackets, if it has them.
pub fn within_brackets(cell: &str) -> Option<&str> {
    cell.strip_prefix('[')?.strip_suffix(']')
}

/// Whether two texts are the same but for capitals, brackets, spaces and kinds of apostrophe.
pub fn are_alike(one: &str, other: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(one) == letters(other)
}

/// Whether a cell reads like what a spreadsheet makes of text: `02-Mar`, `1.2E+03`, `#NAME?`.
fn looks_converted(cell: &str) -> bool {
    let parts = |byte: &u8| b"-/:.,+".contains(byte);
    let by_digit = |pair: &[u8]| pair.iter().any(u8::is_ascii_digit) && pair.iter().any(parts);
    !cell.contains(char::is_alphabetic)
        || cell.starts_with('#')
        || cell.as_bytes().windows(2).any(by_digit)
}

fn text(cell: &str) -> Result<&str, String> {
    if cell.contains(char::is_control) || cell.chars().count() > NAME_CHARS {
        return Err(format!("this may hold one line, of at most {NAME_CHARS} characters"));
    }
    // It would look like the same name, and be another.
    if cell.contains(|c| ('\u{300}'..='\u{36f}').contains(&c)) {
        return Err("an accent here was pasted apart from its letter; type the name again".into());
    }
    match within_brackets(cell) {
        Some(text) => Ok(text),
        None if looks_converted(cell) => Err(format!(
            "`{cell}` looks like a date, number or error that the spreadsheet made of your text; \
             type it again in square brackets, like [2 Mar]"
        )),
        None => Ok(cell),
    }
}

/// A whole number, with any decimals that a column's format has added.
fn number(cell: &str) -> Option<u8> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    // Three zeros may as well be thousands.
    let is_whole = decimals.bytes().all(|digit| digit == b'0') && decimals.len() != 3;
    whole.parse().ok().filter(|_| is_whole)
}

/// A figure in plain words.
pub fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::Array(items) => items.iter().map(words).collect_vec().join(" "),
        other => other.to_string(),
    }
}

pub fn write(value: &Value) -> String {
    match value {
        Value::String(text) => guarded(text),
        Value::Array(_) => bracketed(&words(value)),
        _ => words(value),
    }
}

/// The figure in a cell that is not empty. Whether the rules allow it is theirs to say.
pub fn read(figure: Figure, cell: &str) -> Result<Value, String> {
    use Figure::*;
    match figure {
        Name => text(cell).map(Value::from),
        Weapon | Grade if within_brackets(cell).is_some() => text(cell).map(Value::from),
        Weapon | Grade => text(cell).map(|word| word.to_lowercase().into()),
        Morale => Ok(cell.to_uppercase().into()),
        Strength | WreckedAt | Rating | Stands | Worn | Spent => (number(cell).map(Value::from))
            .ok_or_else(|| format!("`{cell}` is not a whole number from 0 to 255; write it as 8")),
        FireLevels => {
            // Without brackets, `1,11` may be a decimal number.
            let (list, commas) = within_brackets(cell).map_or((cell, false), |list| (list, true));
            let steps = list.split(|c: char| c.is_whitespace() || (commas && c == ','));
            let steps = steps.filter(|step| !step.is_empty()).map(|step| step.parse::<u8>().ok());
            steps.collect::<Option<Value>>().ok_or_else(|| {
                format!(
                    "`{cell}` is not a list of strengths; give the least for fire level C, B, A \
                     and so on, in square brackets, like [1 11 16]"
                )
            })
        }
        Exceptional => match cell.to_lowercase().as_str() {
            "yes" | "y" | "x" | "true" => Ok(true.into()),
            "no" | "n" | "false" => Ok(false.into()),
            _ => Err(format!("`{cell}` is neither yes nor no")),
        },
    }
}
