//! A dice game's requests and results in words.

use crate::collect::CollectVec;
use crate::player::RolledTurn;
use crate::rule_sets::dice::report::{Landed, Record, Standing, unbracketed};
use crate::sorted::SortedSet;
use crate::view::Entry;

fn heading(turn: &RolledTurn) -> String {
    let undone = if turn.is_undone { " (undone by agreement)" } else { "" };
    format!("Step {}, {}{undone}", turn.step, turn.mover)
}

/// A step as its report tells it, and what has been opened of it since.
pub fn retold(turn: &RolledTurn) -> Option<Entry> {
    let account = turn.account.as_ref()?;
    let rolls = account.sections.iter().flat_map(|section| &section.entries);
    let details = rolls.zip(&turn.lines).flat_map(|(told, line)| match line.standing {
        Standing::Public if line.results.is_empty() => Vec::new(),
        Standing::Public if line.results.iter().all(|it| !it.sides.is_empty()) => {
            told.details.clone()
        }
        _ => vec![in_a_line(line)],
    });
    Some(Entry {
        line: format!("{}: {}", heading(turn), account.summary),
        details: details.collect_vec(),
    })
}

/// A step with a line for each request.
pub fn listed(turn: &RolledTurn) -> Entry {
    Entry { line: heading(turn), details: turn.lines.iter().map(in_a_line).collect_vec() }
}

/// Such as `1. 2d6+1 fire -> faces 3 4 = [8]`.
pub fn in_a_line(Record { place, words, standing, results, .. }: &Record) -> String {
    let landed = |Landed { faces, value, .. }: &Landed| {
        let word = if faces.len() == 1 { "face" } else { "faces" };
        let faces = faces.iter().map(u32::to_string).collect_vec();
        format!("{word} {} = [{value}]", faces.join(" "))
    };
    let standing = match standing {
        Standing::Public => None,
        Standing::Waiting => Some("not yet settled".into()),
        Standing::Shut if words.starts_with("play ") => Some("not yet proved".into()),
        Standing::Shut => Some("still secret".into()),
        Standing::Opened => Some("since opened, and proved".into()),
        Standing::Unsealed(text) => Some(format!("since opened as \"{}\"", unbracketed(text))),
        Standing::Breach(why) => Some(format!("a BREACH: {why}")),
    };
    let told = results.iter().map(landed).chain(standing).collect_vec();
    let arrow = if told.is_empty() { "" } else { " -> " };
    format!("{place}. {}{arrow}{}", unbracketed(words), told.join("; "))
}

/// Each secret that nobody but its owner can know.
pub fn still_sealed(turns: &[RolledTurn]) -> Vec<String> {
    let shut = RolledTurn::lines(turns)
        .filter(|(_, line)| line.is_pledge && line.standing == Standing::Shut);
    shut.map(|(turn, line)| format!("{}: {}", heading(turn), line.words)).collect_vec()
}

/// The sides of the dice that were rolled as such.
pub fn sides_rolled(turns: &[RolledTurn]) -> SortedSet<u32> {
    RolledTurn::lines(turns)
        .flat_map(|(_, line)| &line.results)
        .flat_map(|it| it.sides.clone())
        .collect()
}
