//! Changes to a scenario's map, written and read by the hex instead of by the row of symbols.

use serde::Deserialize;
use serde_json::Value;

use crate::fault::{self, Fault, Within};
use crate::hexmap::{Board, Hex, MapFile, Terrain};
use crate::protocol::Patch;
use crate::sorted::SortedMap;

const LAYERS: [&str; 2] = ["terrain", "height"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Correction {
    terrain: Option<String>,
    height: Option<u32>,
}

fn board(scenario: &Value) -> Result<Board, Fault> {
    let map = scenario.get("map").ok_or_else(|| Fault::new("this game has no map"))?;
    fault::read::<MapFile>(map)?.build()
}

/// Gives each hex of an amendment's `[hexes]` table its new terrain or height.
pub(super) fn correct(scenario: &mut Value, hexes: &Value) -> Result<(), Fault> {
    let board = board(scenario)?;
    for (label, correction) in fault::read::<SortedMap<String, Correction>>(hexes)? {
        let hex = board.parse(&label).within(&label)?;
        let terrain = correction.terrain.as_deref().map(terrain_symbol);
        let height = correction.height.map(|level| {
            char::from_digit(level, 36).ok_or_else(|| "a height is 0 to 35".to_owned())
        });
        for (layer, symbol) in LAYERS.into_iter().zip([terrain, height]) {
            if let Some(symbol) = symbol.transpose().within(layer).within(&label)? {
                write_symbol(scenario, &board, hex, layer, symbol)
                    .ok_or_else(|| format!("{label} is on no sheet"))?;
            }
        }
    }
    Ok(())
}

fn terrain_symbol(name: &str) -> Result<char, String> {
    let named = Terrain::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
    named.map(Terrain::symbol).ok_or_else(|| {
        format!("`{name}` is no terrain: use {}", Terrain::ALL.map(Terrain::name).join(", "))
    })
}

fn write_symbol(
    scenario: &mut Value,
    board: &Board,
    hex: Hex,
    layer: &str,
    symbol: char,
) -> Option<()> {
    // Where sheets overlap, the first lies on top.
    let (number, sheet) = board.sheets.iter().enumerate().find(|(_, sheet)| sheet.holds(hex))?;
    let (row, column) = (hex.row - sheet.first.row, hex.column - sheet.first.column);
    let Value::String(row) =
        scenario.pointer_mut(&format!("/map/sheets/{number}/{layer}/{row}"))?
    else {
        return None;
    };
    let mut symbols = row.char_indices().filter(|(_, symbol)| !symbol.is_whitespace());
    let (at, old) = symbols.nth(usize::try_from(column).ok()?)?;
    row.replace_range(at..at + old.len_utf8(), symbol.encode_utf8(&mut [0; 4]));
    Some(())
}

/// Every difference between two scenarios as a harmless line, with terrain and height by the hex.
pub(super) fn differences(old: &Value, new: &Value) -> Vec<String> {
    let mut lines = changed_hexes(old, new).unwrap_or_default();
    let mut old = old.clone();
    if !lines.is_empty() {
        let sheets = old["map"]["sheets"].as_array_mut().into_iter().flatten();
        for (number, sheet) in sheets.enumerate() {
            for layer in LAYERS {
                sheet[layer] = new["map"]["sheets"][number][layer].clone();
            }
        }
    }
    lines.extend(Patch::describe(&old, new));
    lines
}

/// None unless both have sound maps of the same sheets.
fn changed_hexes(old: &Value, new: &Value) -> Option<Vec<String>> {
    if old["map"] == new["map"] || !old["map"]["sheets"].as_array()?.iter().all(Value::is_object) {
        return None;
    }
    let (old, new) = (board(old).ok()?, board(new).ok()?);
    if old.sheets != new.sheets {
        return None;
    }
    let mut lines = Vec::new();
    for hex in old.hexes() {
        let (label, before, after) = (old.label(hex), old.cell(hex)?, new.cell(hex)?);
        if before.terrain != after.terrain {
            let (before, after) = (before.terrain.name(), after.terrain.name());
            lines.push(format!("map, hex {label}: {before} becomes {after}"));
        }
        if before.height != after.height {
            let (before, after) = (before.height, after.height);
            lines.push(format!("map, hex {label}: height {before} becomes {after}"));
        }
    }
    Some(lines)
}
