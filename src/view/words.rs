//! The small phrases that reports are made of, whatever the rules.

use std::fmt::Display;

use super::{Entry, Section};
use crate::collect::CollectVec;
use crate::dice::Die;
use crate::hexmap::{Board, Hex};
use crate::rules::Modifiers;

/// The most names that a sentence lists before it counts the rest.
const NAMES_IN_A_SENTENCE: usize = 4;

/// How far from a named place a hex is still said to be near it.
const NEAR: u32 = 3;

/// A line with its workings.
pub fn entry(line: impl Into<String>, details: Vec<String>) -> Entry {
    Entry { line: line.into(), details }
}

pub fn line(line: impl Into<String>) -> Entry {
    entry(line, Vec::new())
}

pub fn section(heading: impl Into<String>, entries: Vec<Entry>) -> Section {
    Section { heading: heading.into(), entries }
}

/// Such as `1 hex` or `2 hexes`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    match noun.strip_suffix('y') {
        _ if number == "1" => format!("1 {noun}"),
        Some(stem) if stem.ends_with(['t', 'r']) => format!("{number} {stem}ies"),
        _ if noun.ends_with('x') => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}

/// Such as `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A [`list`] short enough for a sentence.
pub fn few(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter().map(|item| item.to_string()).collect_vec();
    if items.len() > NAMES_IN_A_SENTENCE {
        let rest = items.split_off(NAMES_IN_A_SENTENCE - 1);
        items.push(format!("{} others", rest.len()));
    }
    list(items)
}

/// Gathers values under their keys, which keep the order in which they first came.
pub fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// Each item once, in the order in which it first came.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

/// Such as `, flank -6 (13.0a), leader +2 (25.3a)`: nothing, or each with a comma before it.
pub fn shifts(modifiers: &Modifiers) -> String {
    let each = modifiers.0.iter().map(|shift| {
        let rule = shift.rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
        format!(", {} {:+}{rule}", shift.label, shift.value)
    });
    each.collect()
}

/// Such as `die 16: 5`.
pub fn die(die: Die) -> String {
    format!("die {}: {}", die.number, die.face)
}

/// Such as `die 16: 5, night +2 = 7`.
pub fn modified(rolled: Die, modifiers: &Modifiers) -> String {
    if modifiers.0.is_empty() {
        return die(rolled);
    }
    format!("{}{} = {}", die(rolled), shifts(modifiers), rolled.face as i32 + modifiers.total())
}

/// A score with its sign; nought has none.
pub fn signed(vp: i32) -> String {
    if vp == 0 { "0".to_owned() } else { format!("{vp:+}") }
}

/// Such as `at 24.15 (Cotton Hill)` for a hex of that name, or `at 22.14 (near Cotton Hill)`.
pub fn at(board: &Board, hex: Hex, name: Option<&str>) -> String {
    let nearest = board.places.iter().min_by_key(|place| place.hex.distance(hex));
    let name = name.or(nearest.filter(|place| place.hex == hex).map(|place| &place.name[..]));
    match (name, nearest.filter(|place| place.hex.distance(hex) <= NEAR)) {
        (Some(name), _) => format!("at {} ({name})", board.label(hex)),
        (None, Some(place)) => format!("at {} (near {})", board.label(hex), place.name),
        (None, None) => format!("at {}", board.label(hex)),
    }
}

/// The text as a sentence begins.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_are_counted_and_listed_in_english() {
        let counts = [count(1, "casualty"), count(2, "casualty"), count(0, "hex"), count(3, "gun")];
        assert_eq!(list(counts), "1 casualty, 2 casualties, 0 hexes and 3 guns");
        assert_eq!(few(1..=4), "1, 2, 3 and 4");
        assert_eq!(few(1..=5), "1, 2, 3 and 2 others");
    }
}
