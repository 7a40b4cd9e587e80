//! The hexes under a straight line from one centre to another.

use super::{Direction, Hex};

impl Hex {
    /// Every hex between this one and another that the line passes through, in order, each given
    /// twice; or the two hexes along whose common side it runs. To touch a corner is not to cross.
    pub fn crossed(self, other: Hex) -> impl Iterator<Item = [Hex; 2]> {
        let [ahead, twin] = self.sides_toward(other);
        let line = self.offset_to(other);
        // How far clockwise of the line an offset lies.
        let aside = move |(east, south): (i32, i32)| line.0 * south - line.1 * east;
        let (left, right) = (ahead.turned(5), ahead.turned(1));
        // A corner is a third of the way along the steps across the two sides that meet in it.
        let corner = |side: Direction| aside(ahead.step()) + aside(side.step());
        let (left_corner, right_corner) = (corner(left), corner(right));
        let (mut hex, mut on_side) = (self, false);
        std::iter::from_fn(move || {
            if hex == other {
                return None;
            }
            if ahead == twin {
                let centre = 3 * aside(self.offset_to(hex));
                hex = hex.step(match (centre + left_corner, centre + right_corner) {
                    (1.., _) => left,
                    (_, ..0) => right,
                    _ => ahead,
                });
            } else {
                on_side = !on_side;
                if on_side {
                    let (one, two) = (hex.step(ahead), hex.step(twin));
                    return Some([one.min(two), one.max(two)]);
                }
                hex = hex.step(ahead).step(twin);
            }
            (hex != other).then_some([hex; 2])
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::sorted::SortedSet;

    use super::*;

    /// Whether the line parts the corners of a hex that lies between its ends.
    fn cuts(from: Hex, to: Hex, hex: Hex) -> bool {
        let (line, centre) = (from.offset_to(to), from.offset_to(hex));
        let corners = [(0, 2), (3, 1), (3, -1), (0, -2), (-3, -1), (-3, 1)]
            .map(|(east, south)| line.0 * (3 * centre.1 + south) - line.1 * (3 * centre.0 + east));
        let along = |(east, south): (i32, i32)| line.0 * east + 3 * line.1 * south;
        (1..along(line)).contains(&along(centre))
            && corners.iter().any(|side| *side > 0)
            && corners.iter().any(|side| *side < 0)
    }

    #[test]
    fn a_line_crosses_just_the_hexes_whose_corners_it_parts_from_either_end() {
        for from in [Hex::new(20, 20), Hex::new(21, 20)] {
            for to in from.within(12) {
                let there: Vec<_> = from.crossed(to).collect();
                let mut back: Vec<_> = to.crossed(from).collect();
                back.reverse();
                assert_eq!(there, back);
                let entered = there.iter().filter(|[one, two]| one == two).map(|[hex, _]| *hex);
                let cut = from.within(13).filter(|hex| cuts(from, to, *hex));
                assert_eq!(entered.collect::<SortedSet<_>>(), cut.collect(), "{from} {to}");
            }
        }
    }

    #[test]
    fn a_line_due_south_runs_along_hexsides_and_through_hexes_by_turns() {
        let crossed: Vec<_> = Hex::new(24, 15).crossed(Hex::new(28, 15)).collect();
        let side = |row| [Hex::new(row, 15), Hex::new(row, 16)];
        assert_eq!(crossed, [side(25), [Hex::new(26, 15); 2], side(27)]);
    }

    #[test]
    fn a_clipped_corner_counts_though_no_hex_of_range_falls_in_it() {
        let (from, to, clipped) = (Hex::new(10, 10), Hex::new(11, 16), Hex::new(10, 13));
        assert!(from.crossed(to).any(|pair| pair == [clipped; 2]));
        assert_eq!(from.crossed(to).count(), 6);
        assert_eq!(from.between(to).count(), 5);
    }
}
