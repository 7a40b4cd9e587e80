//! A set of hexes that finds those near a hex without looking at the rest.

use super::{Board, Hex};

/// Hexes of one board, as a row of bits for each of its rows.
#[derive(Clone, Debug)]
pub struct HexSet {
    corner: Hex,
    words_in_row: usize,
    bits: Vec<u64>,
}

impl HexSet {
    /// An empty set for that board.
    pub fn new(board: &Board) -> HexSet {
        HexSet::up_to(board.corner())
    }

    fn up_to(corner: Hex) -> HexSet {
        let words_in_row = corner.column as usize / 64 + 1;
        HexSet { corner, words_in_row, bits: vec![0; words_in_row * (corner.row as usize + 1)] }
    }

    /// Puts a hex of the board in, or takes it out.
    pub fn set(&mut self, hex: Hex, member: bool) {
        let word = &mut self.bits[hex.row as usize * self.words_in_row + hex.column as usize / 64];
        let bit = 1 << (hex.column % 64);
        *word = if member { *word | bit } else { *word & !bit };
    }

    /// Whether a hex is a member.
    #[inline]
    pub fn contains(&self, hex: Hex) -> bool {
        let on_board = (1..=self.corner.row).contains(&hex.row)
            && (1..=self.corner.column).contains(&hex.column);
        on_board
            && self.bits[hex.row as usize * self.words_in_row + hex.column as usize / 64]
                >> (hex.column % 64)
                & 1
                == 1
    }

    /// Whether any of the six hexes around a hex is a member.
    #[inline]
    pub fn has_neighbour_of(&self, hex: Hex) -> bool {
        // Even rows sit half a hex further east.
        let west = hex.column - (hex.row & 1);
        self.any_of(hex.row - 1, west, 0b11)
            || self.any_of(hex.row, hex.column - 1, 0b101)
            || self.any_of(hex.row + 1, west, 0b11)
    }

    /// Whether a row has a member in those of three columns from `west` that have a bit in `columns`.
    #[inline]
    fn any_of(&self, row: i16, west: i16, columns: u64) -> bool {
        let in_one_word = (0..=self.corner.row).contains(&row)
            && (0..=self.corner.column).contains(&west)
            && west % 64 < 62;
        if !in_one_word {
            return (0..3)
                .any(|by| columns >> by & 1 == 1 && self.contains(Hex::new(row, west + by)));
        }
        self.bits[row as usize * self.words_in_row + west as usize / 64] >> (west % 64) & columns
            != 0
    }

    /// The members in a row that lie within a range of a hex, from the west.
    fn in_row(&self, row: i32, centre: Hex, range: u32) -> impl Iterator<Item = Hex> + '_ {
        let reach = range.min(i16::MAX as u32) as i32;
        let west = (i32::from(centre.column) - reach).max(1);
        let east = (i32::from(centre.column) + reach).min(self.corner.column.into());
        let on_board = (1..=self.corner.row.into()).contains(&row) && west <= east;
        let mut words = if on_board { west / 64..east / 64 + 1 } else { 0..0 };
        let (mut word, mut bits) = (0, 0);
        let members = std::iter::from_fn(move || {
            while bits == 0 {
                word = words.next()?;
                bits = self.bits[row as usize * self.words_in_row + word as usize];
                bits &= u64::MAX << (west - 64 * word).max(0);
                bits &= u64::MAX >> (64 * word + 63 - east).max(0);
            }
            let bit = bits.trailing_zeros() as i32;
            bits &= bits - 1;
            Some(Hex::new(row as i16, (64 * word + bit) as i16))
        });
        members.filter(move |hex| centre.distance(*hex) <= range)
    }

    /// The members within a range of a hex, row by row.
    pub fn within(&self, centre: Hex, range: u32) -> impl Iterator<Item = Hex> + '_ {
        let (row, reach) = (i32::from(centre.row), range.min(i16::MAX as u32) as i32);
        let rows = (row - reach).max(1)..(row + reach).min(self.corner.row.into()) + 1;
        rows.flat_map(move |row| self.in_row(row, centre, range))
    }

    /// The nearest member to a hex, with its range; of several, the first row by row.
    pub fn nearest(&self, centre: Hex) -> Option<(u32, Hex)> {
        let (row, mut best) = (i32::from(centre.row), None::<(u32, Hex)>);
        for away in 0..=row.max(i32::from(self.corner.row) - row) {
            let range = best.map_or(u32::MAX, |(range, _)| range);
            if away as u32 > range {
                break;
            }
            for hex in
                [row - away, row + away].into_iter().flat_map(|row| self.in_row(row, centre, range))
            {
                let found = (centre.distance(hex), hex);
                best = Some(best.map_or(found, |best| best.min(found)));
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_look_at_every_member_finds() {
        let mut set = HexSet::up_to(Hex::new(30, 140));
        assert_eq!(set.nearest(Hex::new(5, 5)), None);
        let members = [(1, 1), (2, 63), (2, 64), (9, 65), (17, 127), (18, 128), (30, 140)]
            .map(|(row, column)| Hex::new(row, column));
        members.iter().for_each(|hex| set.set(*hex, true));
        [true, false].into_iter().for_each(|member| set.set(Hex::new(10, 64), member));
        for centre in Hex::new(0, 0).through(Hex::new(31, 141)) {
            let ranges = members.map(|hex| (centre.distance(hex), hex));
            assert_eq!(set.nearest(centre), ranges.into_iter().min());
            let is_beside = ranges.iter().any(|(range, _)| *range == 1);
            assert_eq!(set.has_neighbour_of(centre), is_beside, "{centre}");
            let near = members.into_iter().filter(|hex| centre.distance(*hex) <= 9);
            assert!(set.within(centre, 9).eq(near), "{centre}");
        }
    }
}
