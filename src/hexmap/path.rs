//! Cheapest paths over the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Board, Direction, Hex};

/// The cheapest way from a start to each hex that was reached.
pub struct Reach {
    corner: Hex,
    best: Marks,
    settled: Vec<Hex>,
    /// Whether the search ran until it had nowhere left to go.
    exhausted: bool,
}

/// A hex's cost, and the hexside by which it was entered.
type Mark = (u32, Option<Direction>);

/// The marks of a board's hexes, in pages that are made as the search reaches them. Most searches
/// cover a few dozen hexes of many thousands.
struct Marks(Vec<Option<Box<[Option<Mark>; Marks::PAGE]>>>);

impl Marks {
    const PAGE: usize = 64;

    fn new(hexes: usize) -> Marks {
        Marks(vec![None; hexes.div_ceil(Marks::PAGE)])
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Mark> {
        self.0[index / Marks::PAGE].as_ref()?[index % Marks::PAGE]
    }

    #[inline]
    fn set(&mut self, index: usize, mark: Mark) {
        let page = self.0[index / Marks::PAGE].get_or_insert_with(|| Box::new([None; Marks::PAGE]));
        page[index % Marks::PAGE] = Some(mark);
    }
}

/// A hex of the board that a search has yet to settle, packed into one number so that comparing is quick: the cheapest comes first, and then the first row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(Reverse<u64>);

impl Waiting {
    #[inline]
    fn new(cost: u32, hex: Hex) -> Waiting {
        Waiting(Reverse(u64::from(cost) << 32 | (hex.row as u64) << 16 | hex.column as u64))
    }

    #[inline]
    fn open(self) -> (u32, Hex) {
        let Reverse(bits) = self.0;
        ((bits >> 32) as u32, Hex::new((bits >> 16) as i16, bits as i16))
    }
}

impl Board {
    /// Spreads out from `start` up to a total cost of `budget`. `step` gives the cost of leaving a
    /// hex by a side, or none if that is barred. Ties fall the same way every time.
    pub fn reach(
        &self,
        start: Hex,
        budget: u32,
        step: impl FnMut(Hex, Direction) -> Option<u32>,
    ) -> Reach {
        self.reach_until(start, budget, step, |_| false)
    }

    /// As [`Board::reach`], but stops at the first and so the cheapest hex that is `wanted`. Only
    /// the costs of [`Reach::hexes`] are then final.
    pub fn reach_until(
        &self,
        start: Hex,
        budget: u32,
        step: impl FnMut(Hex, Direction) -> Option<u32>,
        wanted: impl FnMut(Hex) -> bool,
    ) -> Reach {
        self.reach_from(&[(start, 0)], budget, step, wanted)
    }

    /// As [`Board::reach_until`], from several different hexes, each with what it has cost already.
    pub fn reach_from(
        &self,
        starts: &[(Hex, u32)],
        budget: u32,
        mut step: impl FnMut(Hex, Direction) -> Option<u32>,
        mut wanted: impl FnMut(Hex) -> bool,
    ) -> Reach {
        let mut best = Marks::new(self.cells.len());
        let (mut settled, mut exhausted) = (Vec::new(), true);
        let mut frontier = BinaryHeap::new();
        for &(start, cost) in starts {
            let Some(index) = self.index(start) else { continue };
            best.set(index, (cost, None));
            frontier.push(Waiting::new(cost, start));
        }
        while let Some((cost, hex)) = frontier.pop().map(Waiting::open) {
            if self
                .index(hex)
                .and_then(|index| best.get(index))
                .is_some_and(|(known, _)| known < cost)
            {
                continue;
            }
            settled.push(hex);
            if wanted(hex) {
                exhausted = false;
                break;
            }
            for direction in Direction::ALL {
                let next = hex.step(direction);
                let Some(index) = self.index(next) else { continue };
                let known = best.get(index).map_or(u32::MAX, |(known, _)| known);
                if known <= cost || self.cells[index].is_none() {
                    continue;
                }
                let Some(total) = step(hex, direction).and_then(|more| more.checked_add(cost))
                else {
                    continue;
                };
                if total <= budget && total < known {
                    best.set(index, (total, Some(direction)));
                    frontier.push(Waiting::new(total, next));
                }
            }
        }
        Reach { corner: self.corner, best, settled, exhausted }
    }
}

impl Reach {
    /// What it costs to get there; none if it was not reached.
    #[inline]
    pub fn cost(&self, hex: Hex) -> Option<u32> {
        self.entry(hex).map(|(cost, _)| cost)
    }

    /// Whether the search went far enough to know that hex's cost, or that it has none.
    pub fn has_settled(&self, hex: Hex) -> bool {
        let rank = |hex: Hex| Some((self.cost(hex)?, hex));
        self.exhausted
            || rank(hex)
                .is_some_and(|own| Some(own) <= self.settled.last().and_then(|last| rank(*last)))
    }

    /// The hexes reached, cheapest first, beginning with the start.
    pub fn hexes(&self) -> &[Hex] {
        &self.settled
    }

    /// The hexes entered on the way there, without the start.
    pub fn path(&self, to: Hex) -> Option<Vec<Hex>> {
        self.trace(to).map(|(_, path)| path)
    }

    /// The start that the way there begins in, and the [`Reach::path`].
    pub fn trace(&self, to: Hex) -> Option<(Hex, Vec<Hex>)> {
        let mut path = Vec::new();
        let mut hex = to;
        while let Some(direction) = self.entry(hex)?.1 {
            path.push(hex);
            hex = hex.step(direction.opposite());
        }
        path.reverse();
        Some((hex, path))
    }

    #[inline]
    fn entry(&self, hex: Hex) -> Option<Mark> {
        self.best.get(hex.index_within(self.corner)?)
    }
}
