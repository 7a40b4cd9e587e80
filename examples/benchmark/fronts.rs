//! A made-up battle of any size: so many fronts from north to south, each with about the hexes and
//! the counters of Champion Hill.

use anyhow::Result;
use serde_json::{Value, json};

const ROWS: usize = 36;
const COLUMNS: usize = 60;
/// Each side's corps on one front.
const CORPS: usize = 2;

struct Army {
    side: &'static str,
    /// The column that its line stands in, and that of its headquarters.
    columns: [usize; 2],
    facing: &'static str,
}

const ARMIES: [Army; 2] = [
    Army { side: "union", columns: [24, 22], facing: "e" },
    Army { side: "confederate", columns: [36, 38], facing: "w" },
];

fn hex(row: usize, column: usize) -> String {
    format!("{row:02}.{column:02}")
}

/// The text of its scenario file.
pub fn scenario(fronts: usize) -> Result<String> {
    let (mut formations, mut forces) = (Vec::new(), Vec::new());
    let (mut orders, mut objectives) = (json!({}), Vec::new());
    let middles = || (0..CORPS * fronts).map(|corps| (2 * corps + 1) * ROWS / (2 * CORPS));
    for Army { side, columns: [line, rear], facing } in ARMIES {
        let army = format!("{}-army", &side[..1]);
        formations.push(led(&army, "army", ("side", side), json!({ "hq": true, "wagon": true })));
        let mut places = vec![format!("{} {army}/hq {army}/wagon", hex(ROWS / 2, rear))];
        for row in middles() {
            let corps = format!("{}{row}", &side[..1]);
            let staff = json!({ "hq": true, "wagon": true });
            formations.push(led(&corps, "corps", ("parent", &army), staff));
            places.push(format!("{} {corps}/hq {corps}/wagon", hex(row, rear)));
            for (letter, row) in [('a', row - 3), ('b', row), ('c', row + 3)] {
                let id = format!("{corps}{letter}");
                formations.push(led(&id, "division", ("parent", &corps), division(&id)));
                places.push(format!("{} within 1 {id}", hex(row, line)));
            }
            orders[&corps] = format!("attack {}", hex(row, COLUMNS / 2)).into();
        }
        forces.push(json!({ "face": facing, "places": places }));
    }
    for row in middles() {
        let hexes = hex(row, COLUMNS / 2);
        objectives.push(json!({ "name": hexes, "hexes": hexes, "union": 1, "confederate": 1 }));
    }
    let sources = json!({ "all": "estimated" });
    let tables: toml::Table = include_str!("../../scenarios/tables/brigade.toml").parse()?;
    Ok(toml::to_string(&json!({
        "id": format!("fronts/{fronts}"),
        "title": "Fronts",
        "rules": "brigade",
        "sources": sources,
        "first_turn": "08:00",
        "last_turn": "16:00",
        "first_player": "union",
        "ammunition": { "union": "unlimited", "confederate": "unlimited" },
        "leaders_follow": true,
        "forces": forces,
        "orders": orders,
        "objectives": objectives,
        "levels": [{ "name": "Draw" }],
        "map": map(fronts),
        "armies": { "sources": sources, "formations": formations },
        "battle": { "sources": sources, "envelope_bytes": 2_048 * (fronts + 1) },
        "tables": tables,
    }))?)
}

/// A formation with a leader, and more keys.
fn led(id: &str, level: &str, (key, above): (&str, &str), mut formation: Value) -> Value {
    for (key, word) in [("id", id), ("name", id), ("level", level), (key, above)] {
        formation[key] = word.into();
    }
    formation["leader"] = format!("General {id}").into();
    formation["rating"] = 2.into();
    formation
}

fn division(id: &str) -> Value {
    let brigade = |number| json!({ "id": format!("{id}{number}"), "morale": "B", "strength": 12, "wrecked_at": 6 });
    let guns = json!({ "id": format!("{id}g"), "kind": "artillery", "strength": 3 });
    json!({ "wrecked_at": 2, "units": [brigade(1), brigade(2), brigade(3), guns] })
}

/// Scattered woods and low ridges, alike on every front, with a road across each and one behind each
/// army.
fn map(fronts: usize) -> Value {
    let grid = |cell: fn(usize, usize) -> char| -> Vec<String> {
        let line = |row| (0..COLUMNS).map(|column| cell(row % ROWS, column)).collect();
        (0..ROWS * fronts).map(line).collect()
    };
    let terrain = grid(|row, column| if (row / 2 + column / 3) % 5 == 0 { 'w' } else { '.' });
    let height = grid(|row, column| if (row / 4 + column / 5) % 3 == 0 { '2' } else { '1' });
    let across = (0..fronts).map(|front| {
        (1..=COLUMNS).map(|column| hex(front * ROWS + ROWS / 2, column)).collect::<Vec<_>>()
    });
    let behind = ARMIES.map(|it| (1..=ROWS * fronts).map(|row| hex(row, it.columns[1])).collect());
    let road = |hexes: Vec<String>| json!({ "kind": "main", "hexes": [hexes.join(" ")] });
    json!({
        "name": "Fronts",
        "source": "estimated",
        "sheets": [{ "terrain": terrain, "height": height }],
        "roads": across.chain(behind).map(road).collect::<Value>(),
    })
}
