//! The parts of an answer about a unit or a hex, whatever the rules.

use serde_json::{Value, json};

use super::map::facts;
use super::words::section;
use super::{Account, Answer, Entry};
use crate::collect::CollectVec;
use crate::hexmap::{Board, Hex};
use crate::rules::Counter;

/// What `--json` says of a unit under any rules.
pub fn unit_json(board: &Board, counter: &Counter) -> Value {
    json!({
        "id": counter.id,
        "name": counter.name,
        "side": counter.side,
        "kind": counter.kind,
        "hex": counter.hex.map(|hex| board.label(hex)),
        "extension": counter.extension.iter().map(|hex| board.label(*hex)).collect_vec(),
        "facing": counter.facing.map(|facing| facing.to_string()),
        "strength": counter.strength,
        "casualties": counter.casualties,
        "stragglers": counter.stragglers,
        "quality": counter.quality,
        "marks": counter.marks,
        "formations": counter.chain,
    })
}

/// A hex's title, and what `--json` says of its ground. `place` is its name, if the rules give one.
pub fn hex_facts(board: &Board, hex: Hex, place: Option<&str>) -> (String, Value) {
    let mapped = board.places.iter().find(|place| place.hex == hex).map(|place| &place.name[..]);
    let (label, place) = (board.label(hex), place.or(mapped));
    let json = json!({
        "hex": label,
        "place": place,
        "terrain": board.cell(hex).map(|cell| cell.terrain.name()),
        "height": board.height(hex),
        "ground": facts::ground(board, hex),
    });
    (place.map_or(label.clone(), |place| format!("{label} - {place}")), json)
}

/// An answer with no headings.
pub fn answer(title: String, summary: String, entries: Vec<Entry>, json: Value) -> Answer {
    Answer { account: Account { title, summary, sections: vec![section("", entries)] }, json }
}
