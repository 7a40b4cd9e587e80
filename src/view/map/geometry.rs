//! Hexes as points and curves on the page.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::{Add, Mul, Sub};

use super::canvas::Canvas;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};

/// Half the width of a hex.
pub(super) const HALF: f32 = 33.0;
/// From a hex's centre to its top.
pub(super) const RADIUS: f32 = 38.0;
/// From one row to the next.
const ROW: f32 = 57.0;

/// A place on the page, or a step across it. South is down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(super) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub(super) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(super) fn dot(self, other: Point) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The step of length 1 that leads toward the other point; no step if they are the same.
    pub(super) fn toward(self, other: Point) -> Point {
        let step = other - self;
        step * (1.0 / step.length().max(0.001))
    }

    /// The point that part of the way to the other.
    pub(super) fn mix(self, other: Point, part: f32) -> Point {
        self + (other - self) * part
    }

    /// This step, turned a quarter circle clockwise.
    pub(super) fn right(self) -> Point {
        point(-self.y, self.x)
    }

    /// The bearing of this step, clockwise from the east.
    pub(super) fn degrees(self) -> f32 {
        self.y.atan2(self.x).to_degrees().round()
    }

    /// The nearest whole point, which unlike a float can key a map.
    pub(crate) fn whole(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Point;
    fn mul(self, factor: f32) -> Point {
        point(self.x * factor, self.y * factor)
    }
}

/// As path data has it, to a tenth of a pixel.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_tenths(self.x, f)?;
        f.write_str(" ")?;
        write_tenths(self.y, f)
    }
}

/// Writes [`tenths`] as a whole number and a digit, which is far quicker than writing a float.
fn write_tenths(length: f32, to: &mut fmt::Formatter<'_>) -> fmt::Result {
    let tenths = (length.abs() * 10.0).round() as u32;
    if length.is_sign_negative() {
        to.write_str("-")?;
    }
    fmt::Display::fmt(&(tenths / 10), to)?;
    match tenths % 10 {
        0 => Ok(()),
        digit => to.write_str(".").and_then(|()| fmt::Display::fmt(&digit, to)),
    }
}

pub(super) fn tenths(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

pub(crate) fn centre(hex: Hex) -> Point {
    let (east, south) = hex.plane();
    point(east as f32 * HALF, south as f32 * ROW)
}

/// From a hex's centre to the corner at which that side begins, going clockwise.
pub(super) fn spoke(direction: Direction) -> Point {
    let (x, y) = [(1.0, -0.5), (1.0, 0.5), (0.0, 1.0), (-1.0, 0.5), (-1.0, -0.5), (0.0, -1.0)]
        [direction as usize];
    point(x * HALF, y * RADIUS)
}

/// The two ends of a hexside, clockwise.
pub(super) fn ends((hex, direction): (Hex, Direction)) -> [Point; 2] {
    [direction, direction.turned(1)].map(|side| centre(hex) + spoke(side))
}

/// The closed loops of corners around some hexes and around their holes.
pub(super) fn outline(hexes: impl Iterator<Item = Hex>) -> Vec<Vec<Point>> {
    loops_around(hexes.collect_vec())
}

fn loops_around(mut hexes: Vec<Hex>) -> Vec<Vec<Point>> {
    hexes.sort_unstable();
    // Three hexes meet at a corner, so at most one border leaves it.
    let mut next = BTreeMap::new();
    for direction in Direction::ALL {
        // The neighbours on one side come in the same order as the hexes, so none is searched for.
        let mut members = hexes.iter().peekable();
        for &hex in &hexes {
            let neighbour = hex.step(direction);
            while members.next_if(|member| **member < neighbour).is_some() {}
            if members.peek() != Some(&&neighbour) {
                let [from, to] = ends((hex, direction));
                next.insert(from.whole(), to);
            }
        }
    }
    let mut loops = Vec::new();
    while let Some((_, mut corner)) = next.pop_first() {
        let mut corners = vec![corner];
        while let Some(after) = next.remove(&corner.whole()) {
            corners.push(after);
            corner = after;
        }
        loops.push(corners);
    }
    loops
}

/// Hexsides, in any order, joined end to end into runs of corners.
pub(super) fn runs(sides: impl Iterator<Item = (Hex, Direction)>) -> Vec<Vec<Point>> {
    let mut links: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for [from, to] in sides.map(|side| ends(side).map(Point::whole)) {
        links.entry(from).or_default().insert(to);
        links.entry(to).or_default().insert(from);
    }
    // Loose ends first, so that a run is not begun in its middle.
    let mut starts = links.iter().map(|(at, next)| (next.len() != 1, *at)).collect_vec();
    starts.arrange_by(|start| *start);
    let mut runs = Vec::new();
    for (_, start) in starts {
        while links.get(&start).is_some_and(|next| !next.is_empty()) {
            let (mut at, mut run) = (start, vec![start]);
            while let Some(next) = links.get_mut(&at).and_then(BTreeSet::pop_first) {
                links.entry(next).or_default().remove(&at);
                run.push(next);
                at = next;
            }
            runs.push(run.into_iter().map(|(x, y)| point(x as f32, y as f32)).collect_vec());
        }
    }
    runs
}

/// Path data for loops with their corners as they are.
pub(super) fn polygons(loops: &[Vec<Point>]) -> String {
    let mut data = Canvas::default();
    for corners in loops {
        for (index, corner) in corners.iter().enumerate() {
            write!(data, "{}{corner}", if index == 0 { 'M' } else { 'L' });
        }
        write!(data, "Z");
    }
    data.finish()
}

/// Path data for loops rounded like the shapes of real ground. Each wanders by up to `roughness`,
/// the same way in every picture, and keeps the centres of its hexes inside.
pub(super) fn blobs(loops: &[Vec<Point>], roughness: f32) -> String {
    let mut data = Canvas::default();
    for corners in loops {
        let pull = |(from, to): (Point, Point)| {
            let middle = from.mix(to, 0.5);
            middle + wander(middle) * roughness
        };
        let pulls = around(corners).map(pull).collect_vec();
        let (Some(first), Some(last)) = (pulls.first(), pulls.last()) else { continue };
        write!(data, "M{}", last.mix(*first, 0.5));
        for (pull, next) in around(&pulls) {
            write!(data, "Q{pull} {}", pull.mix(next, 0.5));
        }
        write!(data, "Z");
    }
    data.finish()
}

/// Each point of a loop with the one after it.
fn around(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// A step of up to 1 each way that looks random, but depends on the place alone.
fn wander(at: Point) -> Point {
    let (x, y) = at.whole();
    let seed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
    let [.., east, south] = (seed ^ seed >> 15).wrapping_mul(0xc2b2_ae35).to_le_bytes();
    point(f32::from(east) / 127.5 - 1.0, f32::from(south) / 127.5 - 1.0)
}

/// Takes the zigzag out of lines that follow the grid, so that lines which met still meet.
#[derive(Default)]
pub(super) struct Network {
    moved: BTreeMap<(i32, i32), Point>,
}

impl Network {
    /// Keeps a point where it is.
    pub(super) fn pin(&mut self, at: Point) {
        self.moved.insert(at.whole(), at);
    }

    /// Draws each point that no earlier line has fixed so far toward its two neighbours.
    pub(super) fn ease(&mut self, line: &[Point], part: f32) -> Vec<Point> {
        let eased = line.iter().enumerate().map(|(index, at)| {
            let neighbours = index.checked_sub(1).and_then(|i| line.get(i).zip(line.get(i + 2)));
            let eased = neighbours.map_or(*at, |(from, to)| at.mix(from.mix(*to, 0.5), part));
            *self.moved.entry(at.whole()).or_insert(eased)
        });
        eased.collect_vec()
    }
}

/// Path data for a smooth curve through the points.
pub(super) fn curve(points: &[Point]) -> String {
    let mut data = Canvas::default();
    if let Some(first) = points.first() {
        write!(data, "M{first}");
    }
    for (index, (from, to)) in points.iter().zip(points.iter().skip(1)).enumerate() {
        let after = points.get(index + 2).unwrap_or(to);
        write!(data, "S{} {to}", *to - (*after - *from) * (1.0 / 6.0));
    }
    data.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_the_ends_of_their_hexside() {
        for hex in [Hex::new(4, 4), Hex::new(5, 4)] {
            for direction in Direction::ALL {
                let [from, to] = ends((hex, direction));
                assert_eq!(ends((hex.step(direction), direction.opposite())), [to, from]);
            }
        }
    }

    #[test]
    fn a_point_is_written_to_the_nearest_tenth() {
        let points = [point(0.0, 12.0), point(-3.26, 0.04), point(1999.96, -0.5)];
        assert_eq!(points.map(|at| at.to_string()), ["0 12", "-3.3 0", "2000 -0.5"]);
    }

    #[test]
    fn a_ring_has_an_outer_loop_and_a_hole() {
        let ring = outline(Hex::new(4, 4).neighbours());
        assert_eq!(ring.iter().map(Vec::len).collect::<Vec<_>>(), [18, 6]);
    }

    #[test]
    fn hexsides_join_up_whatever_their_order_and_however_often_listed() {
        use Direction::{E, Ne, Se, W};
        let hex = Hex::new(4, 4);
        let sides = [(hex, Se), (hex, Ne), (hex, E), (hex.step(E), W)];
        assert_eq!(runs(sides.into_iter()).iter().map(Vec::len).collect::<Vec<_>>(), [4]);
    }
}
