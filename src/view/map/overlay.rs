//! What is drawn over the ground besides troops: arrows, zones, objectives and barriers.

use super::canvas::Canvas;
use super::geometry::{
    Network, Point, RADIUS, blobs, centre, curve, ends, outline, point, polygons,
};
use super::{Layer, Piece, Window};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::Counter;
use crate::side::Side;
use crate::sorted::SortedSet;
use crate::view::{ArrowKind, Scene, ZoneKind};

/// The pieces for all of these that touch the window.
pub(super) fn draw(scene: &Scene<'_>, window: Window, pieces: &mut Vec<Piece>) {
    let mut put = |layer, at, art| pieces.push(Piece { layer, at, art, unit: None });
    let origin = Point::default();
    for zone in &scene.zones {
        // What is out of play may be many sheets, so a zone is cut off just out of sight.
        let in_sight = |hex: &Hex| window.widened(2).holds(*hex);
        let hexes: SortedSet<Hex> = zone.hexes.iter().copied().filter(in_sight).collect();
        if hexes.is_empty() {
            continue;
        }
        let loops = outline(hexes.iter().copied());
        let shape = match zone.kind {
            ZoneKind::CommandRadius => blobs(&loops, 0.0),
            ZoneKind::FieldOfFire | ZoneKind::OutOfPlay => polygons(&loops),
            ZoneKind::Camp => hexes.iter().map(|hex| tents(centre(*hex))).collect(),
        };
        put(Layer::Zones, origin, zone_art(zone.kind, &shape));
    }
    let held: SortedSet<Hex> = scene.counters.iter().flat_map(Counter::covered).collect();
    for objective in &scene.objectives {
        let loops = outline(objective.hexes.iter().copied());
        let mut art = Canvas::default();
        art.paths(&["goal-edge", "goal"], &polygons(&loops));
        put(Layer::Zones, origin, art.finish());
        let shown = objective.hexes.iter().copied().filter(|hex| window.holds(*hex));
        if let Some(at) = clearest_corner(shown, &held) {
            put(Layer::Flags, at, star(objective.holder));
        }
    }
    for side in scene.barriers.iter().flat_map(|barrier| &barrier.sides) {
        put(Layer::Facings, origin, barrier(ends(*side)));
    }
    let near = window.widened(1);
    for arrow in &scene.arrows {
        if arrow.path.iter().any(|hex| near.holds(*hex)) {
            let mut path = arrow.path.iter().copied().map(centre).collect_vec();
            path.dedup();
            let is_attack = arrow.kind >= ArrowKind::Fire;
            let points = trimmed(&path, is_attack);
            let art = |points: &[Point]| arrow_art(arrow.kind, arrow.side, points);
            match (&arrow.path[..], &points[..]) {
                _ if !is_attack => put(Layer::Moves, origin, art(&points)),
                // Distant fire passes under the counters between, and only its head lies on top.
                ([from, to], [.., before, tip]) if from.distance(*to) > 1 => {
                    put(Layer::Links, origin, art(&points));
                    put(Layer::Attacks, origin, art(&[*tip + tip.toward(*before) * 14.0, *tip]));
                }
                _ => put(Layer::Attacks, origin, art(&points)),
            }
        }
    }
}

/// The top or bottom corner of one of these hexes at which the fewest counters meet.
fn clearest_corner(hexes: impl Iterator<Item = Hex>, held: &SortedSet<Hex>) -> Option<Point> {
    let ways =
        [([Direction::Nw, Direction::Ne], -RADIUS), ([Direction::Sw, Direction::Se], RADIUS)];
    let corners = hexes.flat_map(|hex| ways.map(|(sides, down)| (hex, sides, down)));
    let (hex, _, down) = corners.min_by_key(|(hex, sides, _)| {
        let beyond = sides.iter().filter(|side| held.contains(&hex.step(**side))).count();
        (2 * beyond + usize::from(held.contains(hex)), *hex)
    })?;
    Some(centre(hex) + point(0.0, down))
}

/// A path from centre to centre, eased and cut back so that the counters at its ends leave it clear.
fn trimmed(path: &[Point], is_attack: bool) -> Vec<Point> {
    let mut points = Network::default().ease(path, 0.42);
    if is_attack && let [first, second, ..] = points.as_mut_slice() {
        // To one side, so that an exchange of fire shows as two arrows.
        let ahead = first.toward(*second);
        *first = *first + ahead * 22.0;
        points.iter_mut().for_each(|at| *at = *at + ahead.right() * 13.0);
    }
    if let [.., before, last] = points.as_mut_slice() {
        *last = *last + last.toward(*before) * if is_attack { 21.0 } else { 27.0 };
    }
    points
}

/// An arrow through these points, with its tip at the last.
pub(super) fn arrow_art(kind: ArrowKind, side: Side, points: &[Point]) -> String {
    let [shaft @ .., before, tip] = points else { return String::new() };
    let (class, long, wide) = match kind {
        ArrowKind::Move => ("move", 13.0, 8.0),
        ArrowKind::Plan => ("plan", 13.0, 8.0),
        ArrowKind::Retreat => ("retreat", 13.0, 8.0),
        ArrowKind::Fire => ("fire", 10.0, 5.0),
        ArrowKind::Assault => ("assault", 14.0, 11.0),
    };
    let back = tip.toward(*before);
    let neck = *tip + back * long;
    let line = curve(&[shaft, &[*before, neck]].concat());
    let barb = back.right() * wide;
    let head = format!("M{tip}L{}L{}Z", neck + barb, neck - barb);
    let mut art = Canvas::default();
    write!(art, r#"<g class="{} {class}">"#, side.id());
    art.paths(&["halo", "shaft"], &line);
    art.paths(&["head"], &head);
    write!(art, "</g>");
    art.finish()
}

/// The outline of a few tents about a point.
pub(super) fn tents(middle: Point) -> String {
    let pitched = [point(-21.0, 8.0), point(0.0, 15.0), point(21.0, 8.0), point(0.0, -3.0)];
    pitched.map(|at| format!("M{}m-10 0 10-14 10 14Zm10 0v-7", middle + at)).concat()
}

pub(super) fn zone_art(kind: ZoneKind, shape: &str) -> String {
    let mut art = Canvas::default();
    let classes: &[&str] = match kind {
        ZoneKind::FieldOfFire => &["swept"],
        ZoneKind::CommandRadius => &["radius-edge", "radius"],
        ZoneKind::OutOfPlay => &["fenced"],
        ZoneKind::Camp => &["tents"],
    };
    art.paths(classes, shape);
    art.finish()
}

/// The star of an objective, with its holder's initial.
pub(super) fn star(holder: Option<Side>) -> String {
    let mut art = Canvas::default();
    write!(art, r#"<g transform="scale(.8)">"#);
    art.symbol("star", Point::default());
    if let Some(side) = holder {
        write!(art, r#"<g class="{} counter"><circle class="plate" r="6.5"/>"#, side.id());
        let initial: String = side.to_string().chars().take(1).collect();
        art.text("mid", point(0.0, 3.6), 10.0, 10.0, &initial);
        write!(art, "</g>");
    }
    write!(art, "</g>");
    art.finish()
}

/// Crossed stakes along a hexside.
pub(super) fn barrier([from, to]: [Point; 2]) -> String {
    let (along, across) = (from.toward(to) * 4.0, from.toward(to).right() * 5.0);
    let mut data = format!("M{from}L{to}");
    for at in [0.2, 0.5, 0.8].map(|part| from.mix(to, part)) {
        for arm in [along + across, along - across] {
            data += &format!("M{}L{}", at - arm, at + arm);
        }
    }
    let mut art = Canvas::default();
    art.paths(&["stakes-edge", "stakes"], &data);
    art.finish()
}
