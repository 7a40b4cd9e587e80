//! The names on the map, kept clear of the troops and of each other.

use std::collections::BTreeSet;

use super::Window;
use super::canvas::{Canvas, width};
use super::geometry::{Point, centre, point};
use super::lines::Course;
use crate::hexmap::{Board, Hex, PlaceKind};
use crate::sorted::SortedSet;

/// The side of the squares in which the page's free room is counted.
const SQUARE: f32 = 12.0;
/// The widest that a name is written.
const ROOM: f32 = 320.0;
/// A long road or creek is named once in so many of its points.
const REPEAT: usize = 36;

/// Where names are written, and what is already there.
struct Page<'a> {
    canvas: &'a mut Canvas,
    bounds: [Point; 2],
    taken: BTreeSet<(i32, i32)>,
}

/// A place for a name: the middle of it, and the way it runs.
#[derive(Clone, Copy)]
struct Spot {
    middle: Point,
    along: Point,
}

impl Spot {
    fn level(middle: Point) -> Spot {
        Spot { middle, along: point(1.0, 0.0) }
    }

    /// Points all over a box of that size.
    fn samples(self, wide: f32, high: f32) -> impl Iterator<Item = Point> {
        let steps = |length: f32| {
            let count = (length / SQUARE).ceil().max(1.0) as i32;
            (0..=count).map(move |step| length * (step as f32 / count as f32 - 0.5))
        };
        steps(wide).flat_map(move |x| {
            steps(high).map(move |y| self.middle + self.along * x + self.along.right() * y)
        })
    }
}

fn square(at: Point) -> (i32, i32) {
    (at * (1.0 / SQUARE)).whole()
}

impl Page<'_> {
    fn take(&mut self, spot: Spot, wide: f32, high: f32) {
        self.taken.extend(spot.samples(wide, high).map(square));
    }

    /// How much of a name would be hidden or cut off there.
    fn clash(&self, spot: Spot, name: &str, size: f32) -> usize {
        let [from, to] = self.bounds;
        let cost = |at: Point| {
            let inside = (from.x..to.x).contains(&at.x) && (from.y..to.y).contains(&at.y);
            usize::from(self.taken.contains(&square(at))) + 4 * usize::from(!inside)
        };
        spot.samples(width(name, size).min(ROOM), size * 0.6).map(cost).sum()
    }

    fn write(&mut self, class: &str, spot: Spot, name: &str, size: f32) {
        self.take(spot, width(name, size).min(ROOM), size);
        let (at, turn) = (spot.middle, spot.along.degrees());
        write!(self.canvas, r#"<g transform="translate({at}) rotate({turn})">"#);
        self.canvas.text(class, point(0.0, size * 0.3), size, ROOM, name);
        write!(self.canvas, "</g>");
    }

    /// Writes a name on the clearest side of what it names.
    fn beside(&mut self, class: &str, at: Point, name: &str, size: f32) {
        let half = width(name, size).min(ROOM) / 2.0;
        let offsets = [0.0, 1.0, 2.0, 3.0, 4.0].into_iter().flat_map(|ring| {
            let (across, down) = (half + 16.0 + 26.0 * ring, 18.0 + 26.0 * ring);
            let slant = across * 0.8;
            [(0.0, down), (across, 0.0), (-across, 0.0), (0.0, -down)].into_iter().chain([
                (slant, down),
                (-slant, down),
                (slant, -down),
                (-slant, -down),
            ])
        });
        let spots = offsets.map(|(x, y)| Spot::level(at + point(x, y)));
        if let Some(spot) = spots.min_by_key(|spot| self.clash(*spot, name, size)) {
            self.write(class, spot, name, size);
        }
    }

    /// Writes a name along the straightest free stretches of a road or a watercourse.
    fn along(&mut self, course: &Course<'_>) {
        let (class, size, pace) =
            if course.is_water { ("water-name", 18.0, 33.0) } else { ("road-name", 15.0, 58.0) };
        let reach = (width(course.name, size).min(ROOM) / pace).ceil() as usize + 1;
        for part in course.points.chunks(REPEAT) {
            let mut best: Option<(f32, Spot)> = None;
            for (index, stretch) in part.windows(reach + 1).enumerate() {
                let &[from, .., to] = stretch else { continue };
                let along = if from.x <= to.x { from.toward(to) } else { to.toward(from) };
                for side in [along.right() * -1.0, along.right()] {
                    let bulge = stretch.iter().map(|at| (*at - from).dot(side)).fold(0.0, f32::max);
                    let spot = Spot { middle: from.mix(to, 0.5) + side * (bulge + 15.0), along };
                    let off_middle = (index + reach / 2).abs_diff(part.len() / 2) as f32;
                    let cost = bulge + off_middle;
                    let better = best.is_none_or(|(least, _)| cost < least);
                    if better && self.clash(spot, course.name, size) == 0 {
                        best = Some((cost, spot));
                    }
                }
            }
            if let Some((_, spot)) = best {
                self.write(class, spot, course.name, size);
            }
        }
    }
}

/// The letter of an entry hex, drawn about the origin.
pub(super) fn entry(letter: &str) -> String {
    let mut art = Canvas::default();
    write!(art, r#"<circle class="entry" r="12"/>"#);
    art.text("entry-name", point(0.0, 5.5), 16.0, 19.0, letter);
    art.finish()
}

/// Places, entry hexes, and the names of crossings, roads and water.
pub(super) fn draw(
    canvas: &mut Canvas,
    board: &Board,
    window: Window,
    courses: &[Course<'_>],
    occupied: &SortedSet<Hex>,
) {
    let mut page = Page { canvas, bounds: window.bounds(), taken: BTreeSet::new() };
    for hex in occupied.iter().chain(board.entries.values()) {
        page.take(Spot::level(centre(*hex)), 56.0, 48.0);
        // A star may stand on its top or bottom corner.
        page.take(Spot::level(centre(*hex)), 12.0, 84.0);
    }
    for (letter, hex) in board.entries.iter().filter(|(_, hex)| window.holds(**hex)) {
        page.canvas.group(centre(*hex), &entry(letter));
    }
    for place in board.places.iter().filter(|place| window.holds(place.hex)) {
        let (symbol, class, size) = match place.kind {
            PlaceKind::House => (Some("house"), "place", 16.0),
            PlaceKind::Village => (Some("village"), "place", 19.0),
            PlaceKind::Hill => (Some("summit"), "place height", 22.0),
            PlaceKind::Area => (None, "place", 18.0),
        };
        if let Some(symbol) = symbol {
            page.canvas.symbol(symbol, centre(place.hex));
        }
        page.beside(class, centre(place.hex), &place.name, size);
    }
    for crossing in board.crossings.iter().filter(|crossing| !crossing.name.is_empty()) {
        let (hex, direction) = crossing.side;
        if window.holds(hex) {
            let at = centre(hex).mix(centre(hex.step(direction)), 0.5);
            page.beside("water-name", at + point(0.0, 8.0), &crossing.name, 15.0);
        }
    }
    for course in courses.iter().filter(|course| !course.name.is_empty()) {
        page.along(course);
    }
}
