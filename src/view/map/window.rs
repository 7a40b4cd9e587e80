//! The part of the field that a picture shows.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::geometry::{HALF, Point, RADIUS, centre, point};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Area, Board, Hex};
use crate::limits;
use crate::rules::Counter;
use crate::view::{ArrowKind, Scene};

/// Attacks no further apart than this are parts of one fight.
const ONE_FIGHT: u32 = 4;

/// A block of rows and columns of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(super) first: Hex,
    pub(super) last: Hex,
}

impl Window {
    /// The whole map, or as much as is in play.
    pub fn whole(board: &Board) -> Window {
        Window::around(board, &board.fence.as_ref().map(Area::corners).unwrap_or_default(), 1)
    }

    /// These hexes and so many more on every side; the whole map if there are none.
    pub fn around(board: &Board, hexes: &[Hex], margin: u16) -> Window {
        let margin = margin.min(limits::MAP_SPAN as u16) as i16;
        let span = |of: fn(&Hex) -> i16| {
            let end = of(&board.corner());
            let least = hexes.iter().map(of).min().map_or(1, |least| least.saturating_sub(margin));
            let most = hexes.iter().map(of).max().map_or(end, |most| most.saturating_add(margin));
            (least.clamp(1, end), most.clamp(1, end))
        };
        let (rows, columns) = (span(|hex| hex.row), span(|hex| hex.column));
        Window { first: Hex::new(rows.0, columns.0), last: Hex::new(rows.1, columns.1) }
    }

    /// All the troops on the map.
    pub fn troops(scene: &Scene<'_>) -> Window {
        let hexes = scene.counters.iter().flat_map(Counter::covered).collect_vec();
        Window::around(scene.board, &hexes, 3)
    }

    /// The fighting and so many hexes around it, or all the troops if there was none.
    pub fn action(scene: &Scene<'_>, margin: u16) -> Window {
        let fighting = scene.arrows.iter().filter(|arrow| arrow.kind >= ArrowKind::Retreat);
        let hexes = fighting.flat_map(|arrow| arrow.path.iter().copied()).collect_vec();
        if hexes.is_empty() {
            Window::troops(scene)
        } else {
            Window::around(scene.board, &hexes, margin)
        }
    }

    /// Each separate fight and so many hexes around it, the hottest first; or all the troops if
    /// there was none.
    pub fn fights(scene: &Scene<'_>, margin: u16) -> Vec<Window> {
        let mut fights: Vec<Vec<Hex>> = Vec::new();
        for arrow in scene.arrows.iter().filter(|arrow| arrow.kind >= ArrowKind::Retreat) {
            let is_near = |hex: &Hex| arrow.path.iter().any(|own| own.distance(*hex) <= ONE_FIGHT);
            let joined = fights.extract_if(.., |fight| fight.iter().any(is_near)).flatten();
            let fight = joined.chain(arrow.path.iter().copied()).collect_vec();
            fights.push(fight);
        }
        if fights.is_empty() {
            return vec![Window::troops(scene)];
        }
        fights.arrange_by(|fight| Reverse(fight.len()));
        fights.iter().map(|fight| Window::around(scene.board, fight, margin)).collect_vec()
    }

    /// The same with so many more hexes on every side, on the map or off it.
    pub(super) fn widened(self, by: i16) -> Window {
        Window {
            first: Hex::new(self.first.row - by, self.first.column - by),
            last: Hex::new(self.last.row + by, self.last.column + by),
        }
    }

    pub(super) fn rows(self) -> RangeInclusive<i16> {
        self.first.row..=self.last.row
    }

    pub(super) fn columns(self) -> RangeInclusive<i16> {
        self.first.column..=self.last.column
    }

    pub(super) fn holds(self, hex: Hex) -> bool {
        self.rows().contains(&hex.row) && self.columns().contains(&hex.column)
    }

    pub(crate) fn hexes(self) -> impl Iterator<Item = Hex> {
        self.first.through(self.last)
    }

    /// Its north-west and south-east corners on the page.
    pub(crate) fn bounds(self) -> [Point; 2] {
        let west = centre(Hex::new(1, self.first.column)).x - HALF;
        let east = centre(Hex::new(2, self.last.column)).x + HALF;
        [point(west, centre(self.first).y - RADIUS), point(east, centre(self.last).y + RADIUS)]
    }
}
