//! A part of the map, written as hexes and rectangles.

use super::{Board, Hex};
use crate::collect::CollectVec;
use crate::limits;
use crate::sorted::SortedSet;

/// Hexes and rectangles of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Area(Vec<(Hex, Hex)>);

impl Area {
    /// Whether the hex lies in it.
    pub fn contains(&self, hex: Hex) -> bool {
        self.0.iter().any(|(first, last)| {
            (first.row..=last.row).contains(&hex.row)
                && (first.column..=last.column).contains(&hex.column)
        })
    }

    /// Whether any hex of it is within that range of the hex.
    pub fn is_within(&self, range: u32, hex: Hex) -> bool {
        self.0.iter().any(|(first, last)| {
            let column = hex.column.clamp(first.column, last.column);
            let reach = i16::try_from(range).unwrap_or(i16::MAX);
            let (north, south) = (hex.row.saturating_sub(reach), hex.row.saturating_add(reach));
            (first.row.max(north)..=last.row.min(south))
                .any(|row| hex.distance(Hex::new(row, column)) <= range)
        })
    }

    /// The corners of its rectangles.
    pub fn corners(&self) -> Vec<Hex> {
        self.0.iter().flat_map(|(first, last)| [*first, *last]).collect_vec()
    }

    /// The area as a player would type it on that map.
    pub fn label(&self, board: &Board) -> String {
        let parts = self.0.iter().map(|(first, last)| match first == last {
            true => board.label(*first),
            false => format!("{} to {}", board.label(*first), board.label(*last)),
        });
        parts.collect_vec().join(", ")
    }
}

impl Board {
    /// The hexes that can be reached from one without crossing the named creek, or open water.
    pub fn bank(&self, creek: &str, hex: Hex) -> Result<SortedSet<Hex>, String> {
        let named =
            self.edges.iter().filter(|edge| edge.name == creek).flat_map(|edge| &edge.sides);
        let pairs = named.flat_map(|(hex, way)| [(*hex, *way), (hex.step(*way), way.opposite())]);
        let sides: SortedSet<_> = pairs.collect();
        let step = |from: Hex, way| {
            (!self.is_water(from.step(way)) && !sides.contains(&(from, way))).then_some(1)
        };
        let bank: SortedSet<_> = self.reach(hex, u32::MAX, step).hexes().iter().copied().collect();
        match sides.iter().any(|(hex, _)| !bank.contains(hex)) {
            true => Ok(bank),
            false => Err(format!("the map has no creek `{creek}` that divides it")),
        }
    }

    /// Reads an area such as `01.05-20.25 24.15`: rectangles by two opposite corners, and hexes.
    pub fn parse_area(&self, words: &str) -> Result<Area, String> {
        if !(1..=limits::AREA_PARTS).contains(&words.split_whitespace().count()) {
            let most = limits::AREA_PARTS;
            return Err(format!("an area is 1 to {most} hexes or rectangles, like 01.05-20.25"));
        }
        let part = |word: &str| {
            let (one, other) = word.split_once('-').unwrap_or((word, word));
            let (one, other) = (self.parse(one)?, self.parse(other)?);
            Ok((
                Hex::new(one.row.min(other.row), one.column.min(other.column)),
                Hex::new(one.row.max(other.row), one.column.max(other.column)),
            ))
        };
        words.split_whitespace().map(part).collect::<Result<_, _>>().map(Area)
    }
}
