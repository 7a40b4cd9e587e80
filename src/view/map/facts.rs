//! A counter or a hex in words. The text is as untrusted as the scene's.

use super::lines::crossing_name;
use super::troops::arm;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Direction, Hex};
use crate::rules::{Counter, CounterKind};
use crate::view::words::grouped;

/// How a unit stands: its morale or rating, formation, facing, state and marks.
pub(crate) fn bearing(unit: &Counter) -> String {
    let grade = if unit.kind == CounterKind::Leader { "rating" } else { unit.quality_name };
    let quality = (!unit.quality.is_empty()).then(|| format!("{grade} {}", unit.quality));
    let facing = unit.facing.map(|facing| format!("facing {facing}"));
    let words = [quality.as_deref(), Some(unit.form), facing.as_deref(), Some(unit.state)];
    let words = words.into_iter().flatten().chain(unit.marks.iter().copied());
    words.filter(|word| !word.is_empty()).collect_vec().join(", ")
}

/// How the part of a line in a hex differs from its parent, such as ` (facing se, shaken)`.
pub(crate) fn wing(unit: &Counter, hex: Hex) -> String {
    let (facing, state) = unit.bearing_in(hex);
    let facing = facing.filter(|_| facing != unit.facing).map(|way| format!("facing {way}"));
    let state = (state != unit.state).then_some(if state.is_empty() { "normal" } else { state });
    let words = facing.as_deref().into_iter().chain(state).collect_vec();
    if words.is_empty() { String::new() } else { format!(" ({})", words.join(", ")) }
}

/// A unit in one line.
pub(super) fn unit(unit: &Counter) -> String {
    let id = if unit.id == unit.name { String::new() } else { format!(" ({})", unit.id) };
    let mut line = format!("{}{id}, {}", unit.name, arm(unit.kind));
    if unit.kind.fights() {
        line += &format!(" {}", unit.strength);
    }
    match bearing(unit) {
        bearing if bearing.is_empty() => line,
        bearing => format!("{line}, {bearing}"),
    }
}

/// The ground in a hex, and what lies on its sides.
pub(crate) fn ground(board: &Board, hex: Hex) -> String {
    let Some(cell) = board.cell(hex) else { return "off the map".to_owned() };
    let mut words = vec![format!("{}, level {}", cell.terrain.name(), cell.height)];
    words.extend(cell.features().map(|feature| feature.name().to_owned()));
    let sides = grouped(Direction::ALL.into_iter().flat_map(|direction| {
        let side = cell.side(direction);
        let things = [
            side.road.map(|road| road.name()),
            side.water.map(|water| water.name()),
            side.crossing.map(crossing_name),
            side.slope.map(|slope| slope.name()),
            side.wall.then_some("wall"),
            side.earthworks.then_some("earthworks"),
        ];
        things.into_iter().flatten().map(move |thing| (thing, direction.to_string()))
    }));
    words.extend(sides.iter().map(|(thing, sides)| format!("{thing} {}", sides.join(", "))));
    words.join("; ")
}
