//! Each side's dice against what chance predicts.

use std::fmt;

use super::PublicRoll;
use crate::collect::CollectVec;
use crate::side::Side;
use crate::sorted::SortedMap;

/// The largest die whose faces are counted one by one.
const COUNTED_SIDES: u32 = 20;

/// The dice of one kind that were rolled in one side's turns. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Whose turns.
    pub side: Side,
    /// The sides of the die.
    pub sides: u32,
    /// How many were rolled.
    pub dice: u64,
    /// Their faces added up.
    pub sum: u64,
    /// How often each face came up, from 1; empty for a die of more than twenty sides.
    pub faces: Vec<u64>,
}

impl Tally {
    pub(super) fn of(rolls: &[PublicRoll]) -> Vec<Tally> {
        let mut tallies = SortedMap::new();
        for PublicRoll { mover, roll, .. } in rolls {
            let (side, sides) = (*mover, roll.sides);
            let tally = tallies.entry((side, sides)).or_insert_with(|| {
                let counted = if sides <= COUNTED_SIDES { sides as usize } else { 0 };
                Tally { side, sides, dice: 0, sum: 0, faces: vec![0; counted] }
            });
            tally.dice += 1;
            tally.sum += u64::from(roll.face);
            if let Some(count) = tally.faces.get_mut((roll.face as usize).wrapping_sub(1)) {
                *count += 1;
            }
        }
        tallies.into_values().collect_vec()
    }

    /// The average face.
    fn mean(&self) -> f64 {
        self.sum as f64 / self.dice as f64
    }

    /// The average that chance predicts.
    fn expected_mean(&self) -> f64 {
        (f64::from(self.sides) + 1.0) / 2.0
    }

    /// How far from that the average of this many fair dice falls, 19 times in 20.
    fn usual_spread(&self) -> f64 {
        let variance = (f64::from(self.sides).powi(2) - 1.0) / 12.0;
        1.96 * (variance / self.dice as f64).sqrt()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { side, sides, dice, .. } = self;
        let (mean, expected, spread) = (self.mean(), self.expected_mean(), self.usual_spread());
        write!(f, "{side} turns: {dice} d{sides}, average {mean:.2} against {expected:.2}")?;
        // The normal curve says little about a handful of dice.
        if *dice < 10 {
            return f.write_str(", too few to judge");
        }
        let fell = if (mean - expected).abs() <= spread { "within" } else { "outside" };
        write!(f, ", {fell} the {spread:.2} either way that fair dice keep to 19 times in 20")
    }
}
