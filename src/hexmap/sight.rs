//! Sight along a straight line, in whole numbers so that it is mutual and the same everywhere.

use super::{Board, Hex, Terrain};

/// Heights are counted in quarter levels, the height of a unit.
const LEVEL: i32 = 4;

/// What stands in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// The ground itself.
    Ground,
    /// Trees or houses.
    Cover(Terrain),
    /// Troops.
    Unit,
    /// The brow of a hill, which the higher end stands too far behind.
    Crest,
    /// The firer's own troops, next to the target.
    FriendsByTarget,
    /// The firer's enemy, along a side of whose hex the line runs.
    EnemyHexside,
}

impl ObstacleKind {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "higher ground",
            Self::Cover(terrain) => terrain.name(),
            Self::Unit => "troops",
            Self::Crest => "the crest",
            Self::FriendsByTarget => "friends next to the target",
            Self::EnemyHexside => "the enemy beside the line",
        }
    }
}

/// The first thing that blocks a line of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Where it is.
    pub hex: Hex,
    /// What it is.
    pub kind: ObstacleKind,
}

impl Hex {
    /// The hexes between this one and another, one pair for each hex of range. The two of a pair
    /// differ where the line runs along the side between them. A hex whose corner the line clips
    /// may be left out: [`Hex::crossed`] has them all.
    pub fn between(self, other: Hex) -> impl Iterator<Item = [Hex; 2]> {
        let range = self.distance(other) as i32;
        let (from, to) = (self.plane(), other.plane());
        (1..range).map(move |step| {
            // The point on the line, scaled by the range.
            let east = from.0 * (range - step) + to.0 * step;
            let south = from.1 * (range - step) + to.1 * step;
            let near = Hex::new((south / range) as i16, (east / range / 2) as i16);
            let gap = |hex: &Hex| {
                let (x, y) = hex.plane();
                (x * range - east).pow(2) + 3 * (y * range - south).pow(2)
            };
            let candidates = || near.neighbours().chain([near]);
            let least = candidates().map(|hex| gap(&hex)).min();
            let nearest = || candidates().filter(|hex| Some(gap(hex)) == least);
            [nearest().min().unwrap_or(near), nearest().max().unwrap_or(near)]
        })
    }
}

impl Board {
    /// What blocks the sight between two hexes, if anything. A line along a hexside is blocked
    /// only if both hexes would block it.
    pub fn obstacle(&self, from: Hex, to: Hex, occupied: impl Fn(Hex) -> bool) -> Option<Obstacle> {
        self.obstacle_beyond(0, from, to, occupied)
    }

    /// The same, where the trees of so many orchard hexes can be seen through.
    pub fn obstacle_beyond(
        &self,
        mut orchards: u8,
        from: Hex,
        to: Hex,
        occupied: impl Fn(Hex) -> bool,
    ) -> Option<Obstacle> {
        let range = from.distance(to) as i32;
        let level = |hex| i32::from(self.height(hex)) * LEVEL;
        from.between(to).zip(1..).find_map(|([one, other], step)| {
            let line = level(from) * (range - step) + level(to) * step;
            let blocks = |hex: Hex, thin: bool| {
                let terrain = self.cell(hex)?.terrain;
                let above = |more: i32| (level(hex) + more) * range > line;
                let kind = if above(0) {
                    ObstacleKind::Ground
                } else if terrain.screens()
                    && above(LEVEL)
                    && !(thin && terrain == Terrain::Orchard)
                {
                    ObstacleKind::Cover(terrain)
                } else if above(1) && occupied(hex) {
                    ObstacleKind::Unit
                } else {
                    return None;
                };
                Some(Obstacle { hex, kind })
            };
            let both = |thin| blocks(other, thin).and(blocks(one, thin));
            let obstacle = both(false)?;
            if orchards == 0 {
                return Some(obstacle);
            }
            orchards -= 1;
            both(true)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hexes_between_form_a_chain_that_is_the_same_from_either_end() {
        for from in [Hex::new(20, 20), Hex::new(21, 20)] {
            for to in from.within(12).filter(|to| *to != from) {
                let there: Vec<_> = from.between(to).collect();
                let mut back: Vec<_> = to.between(from).collect();
                back.reverse();
                assert_eq!(there, back);
                for (pair, range) in there.iter().zip(1..) {
                    for hex in pair {
                        assert_eq!(from.distance(*hex), range);
                        assert_eq!(to.distance(*hex), from.distance(to) - range);
                    }
                }
            }
        }
    }

    #[test]
    fn a_line_due_south_runs_along_a_hexside() {
        let between: Vec<_> = Hex::new(24, 15).between(Hex::new(26, 15)).collect();
        assert_eq!(between, [[Hex::new(25, 15), Hex::new(25, 16)]]);
    }
}
