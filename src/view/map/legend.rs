//! The key to a picture. It explains only what the picture shows.

use super::canvas::{Canvas, width};
use super::geometry::{Point, point};
use super::ground::{self, Relief};
use super::{Window, lines, names, overlay, troops};
use crate::collect::CollectVec;
use crate::hexmap::{CrossingKind, Direction, EdgeKind, Hexside};
use crate::rules::{Counter, CounterKind};
use crate::side::Side;
use crate::sorted::SortedSet;
use crate::view::{ArrowKind, Scene, ZoneKind};

const SIZE: f32 = 14.0;
const LINE: f32 = 38.0;
const WEST: Point = point(-19.0, 0.0);
const EAST: Point = point(19.0, 0.0);
const SWATCH: &str = "M-19-12H19V12H-19Z";

/// A sample drawn about the origin, half its width, and what it means.
struct Key {
    art: String,
    half: f32,
    meaning: String,
}

fn key(art: String, half: f32, meaning: impl Into<String>) -> Key {
    Key { art, half, meaning: meaning.into() }
}

fn drawn(draw: impl FnOnce(&mut Canvas)) -> String {
    let mut art = Canvas::default();
    draw(&mut art);
    art.finish()
}

fn symbol(id: &str, scale: f32) -> String {
    format!(r##"<use href="#{id}" transform="scale({scale})"/>"##)
}

/// The legend in lines of that width, and its height.
pub(crate) fn draw(scene: &Scene<'_>, window: Window, wide: f32) -> (String, f32) {
    let mut canvas = Canvas::default();
    let mut at = point(0.0, -LINE / 2.0);
    for part in [forces(scene, window), events(scene, window), terrain(scene, window)] {
        at.x = wide;
        for Key { art, half, meaning } in part {
            let room = width(&meaning, SIZE).min(wide - 2.0 * half - 8.0);
            if at.x + 2.0 * half + 8.0 + room > wide {
                at = point(0.0, at.y + LINE);
            }
            canvas.group(at + point(half, 0.0), &art);
            canvas.text("key", at + point(2.0 * half + 7.0, 5.0), SIZE, room + 1.0, &meaning);
            at.x += 2.0 * half + room + 26.0;
        }
    }
    (canvas.finish(), at.y + LINE / 2.0)
}

fn forces(scene: &Scene<'_>, window: Window) -> Vec<Key> {
    let is_shown = |unit: &&Counter| unit.covered().any(|hex| window.holds(hex));
    let units = scene.counters.iter().filter(is_shown).collect_vec();
    let mut keys = Vec::new();
    for side in Side::ARMIES {
        if let Some(unit) = units.iter().find(|unit| unit.side == side && unit.kind.fights()) {
            let sample = Counter { marks: Vec::new(), ..(*unit).clone() };
            let meaning = match keys.is_empty() {
                true => format!("{side}: strength, {}", unit.quality_name),
                false => side.to_string(),
            };
            keys.push(key(troops::counter(&sample, true, false, ""), 27.0, meaning));
        }
    }
    if let Some(unit) = units.iter().find(|unit| unit.facing.is_some()) {
        let art = troops::front(unit.side, Some(Direction::E))
            + &troops::pointer(unit.side, Direction::E);
        keys.push(key(format!(r#"<g transform="scale(.45)">{art}</g>"#), 17.0, "front, facing"));
    }
    let kinds = (units.iter())
        .map(|unit| {
            (unit.kind, (unit.kind.fights() && troops::is_marching(unit)).then_some(unit.form))
        })
        .collect::<SortedSet<_>>();
    for (kind, march) in kinds {
        let arm = troops::arm(kind);
        keys.push(match march {
            Some(form) => key(symbol(&format!("{arm}-march"), 1.8), 10.0, form),
            None if kind == CounterKind::Leader => key(symbol(arm, 1.8), 10.0, "leader, rating"),
            None => key(symbol(arm, 1.8), 10.0, arm),
        });
    }
    if units.iter().any(|unit| !unit.extension.is_empty()) {
        keys.push(key(symbol("wing", 1.8), 10.0, "extended line"));
    }
    let states = units
        .iter()
        .flat_map(|unit| unit.covered().map(|hex| unit.bearing_in(hex).1))
        .collect::<SortedSet<_>>();
    for state in states.into_iter().filter(|state| !state.is_empty()) {
        keys.push(key(troops::state_badge(state), 7.0, state));
    }
    let marks = units.iter().flat_map(|unit| unit.marks.iter().copied()).collect::<SortedSet<_>>();
    keys.extend(marks.into_iter().map(|mark| key(troops::mark_badge(mark), 6.0, mark)));
    keys
}

fn events(scene: &Scene<'_>, window: Window) -> Vec<Key> {
    let mut keys = Vec::new();
    let arrows = scene.arrows.iter().filter(|it| it.path.iter().any(|hex| window.holds(*hex)));
    for kind in arrows.map(|arrow| arrow.kind).collect::<SortedSet<_>>() {
        let meaning = match kind {
            ArrowKind::Move => "move",
            ArrowKind::Plan => "ordered move",
            ArrowKind::Retreat => "retreat",
            ArrowKind::Fire => "fire",
            ArrowKind::Assault => "assault",
        };
        let side = scene.arrows.iter().find(|arrow| arrow.kind == kind).map(|arrow| arrow.side);
        let art = overlay::arrow_art(kind, side.unwrap_or(Side::Union), &[WEST, EAST]);
        keys.push(key(art, 19.0, meaning));
    }
    let zones = scene.zones.iter().filter(|zone| zone.hexes.iter().any(|hex| window.holds(*hex)));
    for kind in zones.map(|zone| zone.kind).collect::<SortedSet<_>>() {
        let meaning = match kind {
            ZoneKind::FieldOfFire => "field of fire",
            ZoneKind::CommandRadius => "command radius",
            ZoneKind::OutOfPlay => "out of play",
            ZoneKind::Camp => "camp",
        };
        keys.push(match kind {
            ZoneKind::Camp => {
                key(overlay::zone_art(kind, &overlay::tents(Point::default())), 31.0, meaning)
            }
            _ => key(overlay::zone_art(kind, SWATCH), 19.0, meaning),
        });
    }
    for objective in &scene.objectives {
        if objective.hexes.iter().any(|hex| window.holds(*hex)) {
            let holder =
                objective.holder.map_or("objective".into(), |side| format!("{side} holds"));
            keys.push(key(
                overlay::star(objective.holder),
                14.0,
                format!("{holder}: {}", objective.name),
            ));
        }
    }
    let barriers =
        scene.barriers.iter().filter(|it| it.sides.iter().any(|side| window.holds(side.0)));
    for name in barriers.map(|barrier| &barrier.name).collect::<SortedSet<_>>() {
        keys.push(key(overlay::barrier([WEST, EAST]), 19.0, name));
    }
    keys
}

fn terrain(scene: &Scene<'_>, window: Window) -> Vec<Key> {
    let board = scene.board;
    let cells = window.hexes().filter_map(|hex| board.cell(hex)).collect_vec();
    let sides = || cells.iter().flat_map(|cell| Direction::ALL.map(|side| cell.side(side)));
    let relief = Relief::of(board);
    let mut keys =
        vec![levels(relief, cells.iter().map(|cell| cell.height).collect::<SortedSet<_>>())];
    let ground = format!(r#"<path fill="{}" d="{SWATCH}"/>"#, relief.tint(relief.usual));
    for terrain in cells.iter().map(|cell| cell.terrain).collect::<SortedSet<_>>() {
        let art = ground.clone() + &drawn(|art| art.paths(ground::paint(terrain), SWATCH));
        keys.push(key(art, 19.0, terrain.name()));
    }
    let line = format!("M{WEST}L{EAST}");
    for kind in sides().filter_map(|side| side.road).collect::<SortedSet<_>>() {
        keys.push(key(
            drawn(|art| art.paths(&lines::road_strokes(kind), &line)),
            21.0,
            kind.name(),
        ));
    }
    let along = |side: Hexside| {
        let works = side.earthworks.then_some(EdgeKind::Earthworks);
        [side.water, side.slope, side.wall.then_some(EdgeKind::Wall), works]
    };
    for kind in sides().flat_map(along).flatten().collect::<SortedSet<_>>() {
        let data = match kind {
            EdgeKind::Slope | EdgeKind::ExtremeSlope => {
                let down = point(0.0, 1.0);
                lines::hachures([WEST - down * 5.0, EAST - down * 5.0], down, kind)
            }
            EdgeKind::Earthworks => lines::parapet([WEST, EAST], point(0.0, -1.0)),
            _ => line.clone(),
        };
        keys.push(key(drawn(|art| art.paths(lines::edge_strokes(kind), &data)), 25.0, kind.name()));
    }
    if board.runs.iter().flat_map(|run| &run.hexes).any(|hex| window.holds(*hex)) {
        keys.push(key(drawn(|art| art.paths(&["run"], &line)), 21.0, "run (no effect)"));
    }
    for kind in [CrossingKind::Bridge, CrossingKind::Ford] {
        if sides().any(|side| side.crossing == Some(kind)) {
            let name = lines::crossing_name(kind);
            keys.push(key(symbol(name, 1.0), 16.0, name));
        }
    }
    for kind in cells.iter().flat_map(|cell| cell.features()).collect::<SortedSet<_>>() {
        keys.push(key(symbol(&lines::feature_symbol(kind), 0.5), 16.0, kind.name()));
    }
    if let Some((letter, _)) = board.entries.iter().find(|(_, hex)| window.holds(**hex)) {
        keys.push(key(names::entry(letter), 12.0, "entry hex"));
    }
    keys
}

/// A strip of the tints of height, each with its level.
fn levels(relief: Relief, present: SortedSet<u8>) -> Key {
    let step = (360.0 / present.len() as f32).min(20.0).floor();
    let half = step * present.len() as f32 / 2.0;
    let mut art = Canvas::default();
    for (place, level) in present.into_iter().enumerate() {
        let (x, tint) = (place as f32 * step - half, relief.tint(level));
        write!(art, r#"<path fill="{tint}" stroke="tan" d="M{x}-12h{step}v24h-{step}Z"/>"#);
        art.text("key mid", point(x + step / 2.0, 4.0), 12.0, step, &level.to_string());
    }
    key(art.finish(), half, "level")
}
