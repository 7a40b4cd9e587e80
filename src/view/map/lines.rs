//! Water, roads, slopes, walls and works.

use std::cmp::Reverse;

use super::Window;
use super::canvas::Canvas;
use super::geometry::{Network, Point, centre, curve, ends, runs};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Board, CrossingKind, Direction, EdgeKind, FeatureKind, Hex, RoadKind};

/// A named road or watercourse as it was drawn.
pub(super) struct Course<'a> {
    pub name: &'a str,
    pub is_water: bool,
    pub points: Vec<Point>,
}

/// The classes that stroke a road, the first underneath.
pub(super) fn road_strokes(kind: RoadKind) -> [&'static str; 2] {
    match kind {
        RoadKind::Main => ["pike-edge", "pike"],
        RoadKind::Road => ["road-edge", "road"],
        RoadKind::Trail => ["trail-edge", "trail"],
        RoadKind::Railroad => ["ties", "rail"],
    }
}

/// The classes that stroke something along hexsides, the first underneath.
pub(super) fn edge_strokes(kind: EdgeKind) -> &'static [&'static str] {
    match kind {
        EdgeKind::Stream => &["stream-edge", "stream"],
        EdgeKind::Creek => &["creek-edge", "creek"],
        EdgeKind::River => &["river-edge", "river"],
        EdgeKind::Slope => &["slope"],
        EdgeKind::ExtremeSlope => &["bluff"],
        EdgeKind::Wall => &["wall-edge", "wall"],
        EdgeKind::Earthworks => &["earthworks"],
    }
}

pub(super) fn feature_symbol(kind: FeatureKind) -> String {
    kind.name().replace(' ', "-")
}

pub(super) fn crossing_name(kind: CrossingKind) -> &'static str {
    match kind {
        CrossingKind::Bridge => "bridge",
        CrossingKind::Ford => "ford",
    }
}

/// Path data for the teeth of a slope, which point downhill.
pub(super) fn hachures([from, to]: [Point; 2], downhill: Point, kind: EdgeKind) -> String {
    let (teeth, length) = if kind == EdgeKind::ExtremeSlope { (5, 12.0) } else { (6, 8.0) };
    let half_base = if kind == EdgeKind::ExtremeSlope { 0.5 } else { 0.24 };
    let mut data = Canvas::default();
    for tooth in 0..teeth {
        let along = |offset: f32| from.mix(to, (tooth as f32 + 0.5 + offset) / teeth as f32);
        let tip = along(0.0) + downhill * length;
        write!(data, "M{}L{tip}L{}Z", along(-half_base), along(half_base));
    }
    data.finish()
}

/// Path data for earthworks just inside a hexside, with a salient toward the enemy.
pub(super) fn parapet([from, to]: [Point; 2], outward: Point) -> String {
    let at = |along: f32, out: f32| from.mix(to, along) + outward * out;
    let [start, left, tip, right, end] =
        [at(0.05, -4.0), at(0.33, -4.0), at(0.5, 4.0), at(0.67, -4.0), at(0.95, -4.0)];
    format!("M{start}L{left}L{tip}L{right}L{end}")
}

/// Draws all that lies along hexsides or runs from hex to hex.
pub(super) fn draw<'a>(canvas: &mut Canvas, board: &'a Board, window: Window) -> Vec<Course<'a>> {
    let near = window.widened(3);
    let mut courses = trickles(canvas, board, near);
    courses.extend(edges(canvas, board, near));
    for hex in near.hexes() {
        for feature in board.cell(hex).into_iter().flat_map(|cell| cell.features()) {
            canvas.symbol(&feature_symbol(feature), centre(hex));
        }
    }
    courses.extend(roads(canvas, board, near));
    for crossing in board.crossings.iter().filter(|crossing| near.holds(crossing.side.0)) {
        let [from, to] = ends(crossing.side);
        let (at, turn) = (from.mix(to, 0.5), (to - from).right().degrees());
        let id = crossing_name(crossing.kind);
        write!(canvas, r##"<use href="#{id}" transform="translate({at}) rotate({turn})"/>"##);
    }
    courses
}

fn trickles<'a>(canvas: &mut Canvas, board: &'a Board, near: Window) -> Vec<Course<'a>> {
    let mut network = Network::default();
    let mut courses = Vec::new();
    for run in &board.runs {
        for stretch in run.hexes.split(|hex| !near.holds(*hex)).filter(|hexes| hexes.len() > 1) {
            let centres = stretch.iter().copied().map(centre).collect_vec();
            let points = network.ease(&centres, 0.42);
            canvas.paths(&["run"], &curve(&points));
            courses.push(Course { name: &run.name, is_water: true, points });
        }
    }
    courses
}

fn edges<'a>(canvas: &mut Canvas, board: &'a Board, near: Window) -> Vec<Course<'a>> {
    let mut network = Network::default();
    let mut drawn: Vec<(EdgeKind, String)> = Vec::new();
    let mut courses = Vec::new();
    // The larger water keeps its line, and its branches bend to meet it.
    let mut edges = board.edges.iter().collect_vec();
    edges.arrange_by(|edge| Reverse(edge.kind));
    for edge in edges {
        let sides = edge.sides.iter().copied().filter(|(hex, _)| near.holds(*hex));
        let data = match edge.kind {
            EdgeKind::Slope | EdgeKind::ExtremeSlope => {
                sides.map(|side| hachures(ends(side), downhill(board, side), edge.kind)).collect()
            }
            EdgeKind::Wall => sides.map(ends).map(|[from, to]| format!("M{from}L{to}")).collect(),
            EdgeKind::Earthworks => sides
                .map(|side| parapet(ends(side), centre(side.0).toward(centre(side.0.step(side.1)))))
                .collect(),
            EdgeKind::Stream | EdgeKind::Creek | EdgeKind::River => {
                let eased = runs(sides).iter().map(|run| network.ease(run, 0.25)).collect_vec();
                let data = eased.iter().map(|run| curve(run)).collect();
                let named = |points| Course { name: &edge.name, is_water: true, points };
                courses.extend(eased.into_iter().map(named));
                data
            }
        };
        drawn.push((edge.kind, data));
    }
    drawn.reverse();
    for layer in 0..2 {
        for same in drawn.chunk_by(|one, other| one.0 == other.0) {
            let class = same.first().and_then(|(kind, _)| edge_strokes(*kind).get(layer).copied());
            let data: String = same.iter().map(|(_, data)| data.as_str()).collect();
            canvas.paths(class.as_slice(), &data);
        }
    }
    courses
}

fn downhill(board: &Board, (hex, direction): (Hex, Direction)) -> Point {
    let other = hex.step(direction);
    let outward = centre(hex).toward(centre(other));
    if board.height(other) > board.height(hex) { outward * -1.0 } else { outward }
}

fn roads<'a>(canvas: &mut Canvas, board: &'a Board, near: Window) -> Vec<Course<'a>> {
    let mut network = Network::default();
    for (hex, direction) in board.crossings.iter().map(|crossing| crossing.side) {
        network.pin(centre(hex));
        network.pin(centre(hex.step(direction)));
    }
    let mut roads = board.roads.iter().collect_vec();
    roads.arrange_by(|road| road.kind);
    let mut drawn: Vec<(RoadKind, String)> = Vec::new();
    let mut courses = Vec::new();
    for road in roads {
        let hexes = road.hexes.iter().copied();
        let hexes = exit(board, road.kind, hexes.clone())
            .into_iter()
            .chain(hexes.clone())
            .chain(exit(board, road.kind, hexes.rev()))
            .collect_vec();
        let centres = hexes.iter().copied().map(centre).collect_vec();
        let placed = hexes.into_iter().zip(network.ease(&centres, 0.42)).collect_vec();
        for stretch in placed.split(|(hex, _)| !near.holds(*hex)).filter(|run| run.len() > 1) {
            let points = stretch.iter().map(|(_, at)| *at).collect_vec();
            drawn.push((road.kind, curve(&points)));
            courses.push(Course { name: &road.name, is_water: false, points });
        }
    }
    // All the edges go down before any surface, so that junctions run together.
    for layer in 0..2 {
        for kind in [RoadKind::Railroad, RoadKind::Trail, RoadKind::Road, RoadKind::Main] {
            let same = drawn.iter().filter(|(other, _)| *other == kind);
            let data: String = same.map(|(_, data)| data.as_str()).collect();
            canvas.paths(&[road_strokes(kind)[layer]], &data);
        }
    }
    courses
}

/// The hex off the map to which a road leads, given its hexes from that end inward.
fn exit(board: &Board, kind: RoadKind, mut inward: impl Iterator<Item = Hex>) -> Option<Hex> {
    let (end, before) = (inward.next()?, inward.next()?);
    let ahead = before.side_to(end)?;
    let ways = Direction::ALL.into_iter().filter_map(|side| board.cell(end)?.side(side).road);
    // A road that ends at another goes no further.
    if kind != RoadKind::Railroad && ways.count() > 1 {
        return None;
    }
    let onward = [ahead, ahead.turned(1), ahead.turned(5)];
    onward.into_iter().map(|side| end.step(side)).find(|hex| !board.holds(*hex))
}
