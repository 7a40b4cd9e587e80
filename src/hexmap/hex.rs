//! Hexes on one grid for the whole field, and the six directions between them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::limits;

/// A hexside, clockwise from the east. Hexes have a point at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// East.
    E,
    /// South-east.
    Se,
    /// South-west.
    Sw,
    /// West.
    W,
    /// North-west.
    Nw,
    /// North-east.
    Ne,
}

impl Direction {
    /// All six, clockwise from the east.
    pub const ALL: [Direction; 6] = [Self::E, Self::Se, Self::Sw, Self::W, Self::Nw, Self::Ne];

    /// The direction so many sixths of a circle clockwise.
    pub fn turned(self, sixths: usize) -> Direction {
        Self::ALL[(self as usize + sixths) % 6]
    }

    /// The way back.
    pub fn opposite(self) -> Direction {
        self.turned(3)
    }

    /// The three hexsides ahead of a unit that faces this way.
    pub fn front(self) -> [Direction; 3] {
        [self.turned(5), self, self.turned(1)]
    }

    fn id(self) -> &'static str {
        ["e", "se", "sw", "w", "nw", "ne"][self as usize]
    }

    /// One step in [`Hex::plane`] units.
    #[inline]
    pub(super) fn step(self) -> (i32, i32) {
        [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl FromStr for Direction {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|direction| direction.id() == word);
        found.ok_or_else(|| format!("`{word}` is no hexside: they are e, se, sw, w, nw and ne"))
    }
}

/// A hex: `24.15` is row 24, column 15. Rows run south, columns east, and even rows sit half a hex
/// further east. On a map of several sheets these count across all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Hex {
    /// The row, from 1 in the north.
    pub row: i16,
    /// The column, from 1 in the west.
    pub column: i16,
}

impl Hex {
    /// The hex in that row and column.
    #[inline]
    pub const fn new(row: i16, column: i16) -> Hex {
        Hex { row, column }
    }

    /// Its centre, in half hexes east and rows south.
    #[inline]
    pub fn plane(self) -> (i32, i32) {
        let (row, column) = (i32::from(self.row), i32::from(self.column));
        (2 * column + 1 - (row & 1), row)
    }

    /// The hex across that side.
    #[inline]
    pub fn step(self, direction: Direction) -> Hex {
        let (east, south) = direction.step();
        let row = self.row + south as i16;
        Hex::new(row, ((self.plane().0 + east - 1 + i32::from(row & 1)) >> 1) as i16)
    }

    /// The hex that lies from this one as `to` does from `from`.
    pub fn shifted(self, from: Hex, to: Hex) -> Hex {
        let ((east, south), (x, y)) = (from.offset_to(to), self.plane());
        let row = y + south;
        Hex::new(row as i16, ((x + east - 1 + (row & 1)) >> 1) as i16)
    }

    /// The six hexes around it, clockwise from the east.
    pub fn neighbours(self) -> impl Iterator<Item = Hex> {
        Direction::ALL.into_iter().map(move |direction| self.step(direction))
    }

    /// The side that it shares with an adjacent hex.
    pub fn side_to(self, other: Hex) -> Option<Direction> {
        let offset = self.offset_to(other);
        Direction::ALL.into_iter().find(|direction| direction.step() == offset)
    }

    /// The range in hexes.
    #[inline]
    pub fn distance(self, other: Hex) -> u32 {
        let (east, south) = self.offset_to(other);
        let (east, south) = (east.unsigned_abs(), south.unsigned_abs());
        south + east.saturating_sub(south) / 2
    }

    /// The hexside through which a straight line to the other hex leaves, given twice; or two
    /// hexsides, if it leaves by the corner between them.
    pub fn sides_toward(self, other: Hex) -> [Direction; 2] {
        let (east, south) = self.offset_to(other);
        // A row is √3 half hexes high, hence the 3 in this dot product.
        let alignment = |direction: &Direction| {
            let (step_east, step_south) = direction.step();
            east * step_east + 3 * south * step_south
        };
        let last = Direction::ALL.into_iter().max_by_key(alignment);
        let first = Direction::ALL.into_iter().rev().max_by_key(alignment);
        [first.unwrap_or(Direction::E), last.unwrap_or(Direction::E)]
    }

    /// Every hex within that range, itself included, row by row.
    pub fn within(self, range: u32) -> impl Iterator<Item = Hex> {
        let reach = range.min(limits::MAP_SPAN as u32) as i16;
        let corner = |by| Hex::new(self.row + by, self.column + by);
        corner(-reach).through(corner(reach)).filter(move |hex| self.distance(*hex) <= range)
    }

    /// Every hex of the rectangle from this north-west corner to that south-east one, row by row.
    pub fn through(self, last: Hex) -> impl Iterator<Item = Hex> {
        let first = (self.row <= last.row && self.column <= last.column).then_some(self);
        std::iter::successors(first, move |hex| match hex.column < last.column {
            true => Some(Hex::new(hex.row, hex.column + 1)),
            false => (hex.row < last.row).then(|| Hex::new(hex.row + 1, self.column)),
        })
    }

    /// Its place, row by row, among the hexes from 01.01 to that corner.
    #[inline]
    pub(super) fn index_within(self, corner: Hex) -> Option<usize> {
        let inside =
            (1..=corner.row).contains(&self.row) && (1..=corner.column).contains(&self.column);
        inside.then(|| (self.row as usize - 1) * corner.column as usize + self.column as usize - 1)
    }

    #[inline]
    pub(super) fn offset_to(self, other: Hex) -> (i32, i32) {
        let (from, to) = (self.plane(), other.plane());
        (to.0 - from.0, to.1 - from.1)
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A position is mostly hexes, and padding two numbers is slow.
        let digits = |number: i16| {
            let number = u8::try_from(number).ok().filter(|number| *number < 100)?;
            Some([b'0' + number / 10, b'0' + number % 10])
        };
        match (digits(self.row), digits(self.column)) {
            (Some([a, b]), Some([c, d])) => {
                f.write_str(str::from_utf8(&[a, b, b'.', c, d]).map_err(|_| fmt::Error)?)
            }
            _ => write!(f, "{:02}.{:02}", self.row, self.column),
        }
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl FromStr for Hex {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let number = |digits: &str| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse().ok().filter(|number| plain && (1..=limits::MAP_SPAN).contains(number))
        };
        word.split_once('.')
            .and_then(|(row, column)| Some(Hex::new(number(row)?, number(column)?)))
            .ok_or_else(|| format!("`{word}` is no hex: write the row and column, like 24.15"))
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl From<Hex> for String {
    fn from(hex: Hex) -> String {
        hex.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_rows_sit_half_a_hex_east() {
        let around = |hex: Hex| hex.neighbours().map(String::from).collect::<Vec<_>>().join(" ");
        assert_eq!(around(Hex::new(24, 15)), "24.16 25.16 25.15 24.14 23.15 23.16");
        assert_eq!(around(Hex::new(25, 15)), "25.16 26.15 26.14 25.14 24.14 24.15");
    }

    #[test]
    fn rings_hold_six_hexes_for_each_hex_of_range() {
        for centre in [Hex::new(24, 15), Hex::new(25, 15)] {
            for range in 1..6 {
                let ring = centre.within(range).filter(|hex| centre.distance(*hex) == range);
                assert_eq!(ring.count(), 6 * range as usize);
            }
        }
    }

    #[test]
    fn a_line_through_a_corner_leaves_by_two_sides() {
        let from = Hex::new(24, 15);
        assert_eq!(from.sides_toward(Hex::new(26, 15)), [Direction::Se, Direction::Sw]);
        assert_eq!(from.sides_toward(Hex::new(25, 18)), [Direction::E; 2]);
    }
}
