//! Section 19: line of sight.
//!
//! The six steps of 19.2c come to one walk from the higher end, in which each hex either blocks
//! the line or does not. A hex's top includes its trees, houses or troops, and its ground does not:
//! these are the two elevations of 19.2b.

use std::cmp::Ordering;

use super::fire::NoShot;
use super::procedures::procedures;
use super::{Field, special};
use crate::collect::CollectVec;
use crate::hexmap::{Hex, Obstacle, ObstacleKind, Terrain};
use crate::side::Side;

procedures! { sight:
    /// 19.2 and 19.3: what hides one hex from another by day, for a firer of that side. With none
    /// named, the troops at the ends say whose fire it is.
    pub(crate) fn obstacle(field: &Field<'_>, firer: Option<Side>, from: Hex, to: Hex)
        -> Option<Obstacle> = first_obstacle;
    /// 19.1: the hexes between two others that bear on their sight, in pairs along a hexside.
    pub(crate) fn line(field: &Field<'_>, from: Hex, to: Hex) -> Vec<[Hex; 2]> = crossed;
}

fn crossed(_: &Field<'_>, from: Hex, to: Hex) -> Vec<[Hex; 2]> {
    from.crossed(to).collect_vec()
}

fn first_obstacle(field: &Field<'_>, firer: Option<Side>, from: Hex, to: Hex) -> Option<Obstacle> {
    if from.distance(to) <= 1 {
        return None;
    }
    let board = &field.battle.board;
    let (high, low) = if board.height(to) > board.height(from) { (to, from) } else { (from, to) };
    let mut walk = Walk {
        field,
        firer: firer.or_else(|| field.holder(from).or(field.holder(to).map(Side::opponent))),
        target: to,
        high,
        low,
        high_level: board.height(high).into(),
        low_level: board.height(low).into(),
        dip: board.height(high).into(),
        behind: Behind::Level,
        orchards: field.battle.tables.fire.orchards_ignored,
    };
    high.crossed(low).find_map(|pair| walk.cross(pair).err())
}

/// Step 5: what the ground past the higher end does first, within the distance walked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Behind {
    Level,
    Rises,
    Falls,
}

/// A line of sight, followed from its higher end.
struct Walk<'f, 'a> {
    field: &'f Field<'a>,
    firer: Option<Side>,
    target: Hex,
    high: Hex,
    low: Hex,
    high_level: u16,
    low_level: u16,
    /// The lowest ground so far.
    dip: u16,
    behind: Behind,
    /// The orchard hexes that the booklet has yet to ignore.
    orchards: u8,
}

impl Walk<'_, '_> {
    /// Passes through a hex, given twice, or along the side between two.
    fn cross(&mut self, pair: [Hex; 2]) -> Result<(), Obstacle> {
        if self.behind == Behind::Level && self.dip == self.high_level && self.dip > self.low_level
        {
            self.behind = self.look_behind(pair);
        }
        let ground = match self.ground_under(pair, true) {
            Err(_) if self.orchards > 0 => {
                self.orchards -= 1;
                self.ground_under(pair, false)
            }
            found => found,
        };
        self.dip = self.dip.min(ground?);
        Ok(())
    }

    /// The ground as far past the higher end as this pair is short of it. A hexside is as high as
    /// the mean of its hexes (19.1), and past the edge of the map no slope is known.
    fn look_behind(&self, pair: [Hex; 2]) -> Behind {
        let level = |hex: Hex| {
            let cell = self.field.battle.board.cell(self.high.shifted(hex, self.high));
            cell.map_or(self.high_level, |cell| cell.height.into())
        };
        match (level(pair[0]) + level(pair[1])).cmp(&(2 * self.high_level)) {
            Ordering::Less => Behind::Falls,
            Ordering::Equal => Behind::Level,
            Ordering::Greater => Behind::Rises,
        }
    }

    /// The level of the ground that the line passes over here, or what stops it.
    fn ground_under(&self, pair: [Hex; 2], orchards: bool) -> Result<u16, Obstacle> {
        let terrain = |hex| self.field.battle.board.cell(hex).map(|cell| cell.terrain);
        let cover = |hex| {
            terrain(hex).filter(|kind| match kind {
                Terrain::Orchard => orchards,
                // 19.3b: a line that skirts a town is clear of it.
                Terrain::Town => pair.map(terrain) == [Some(Terrain::Town); 2],
                other => other.screens(),
            })
        };
        if pair[0] == pair[1] {
            return self.through(pair[0], cover(pair[0]));
        }
        for hex in pair {
            // 13.0a and 19.3f.
            if self.firer.is_some_and(|side| self.field.holder(hex) == Some(side.opponent())) {
                return Err(Obstacle { hex, kind: ObstacleKind::EnemyHexside });
            }
            // R8: trees fill their hexsides, as 16.2d and 19.3b have it against 19.3f.
            if let Some(trees) = cover(hex).filter(|terrain| *terrain != Terrain::Town) {
                self.over(hex, Some(ObstacleKind::Cover(trees)))?;
            }
        }
        // 19.3f: either hex will do. If both will, the higher leaves less of a dip.
        match pair.map(|hex| self.through(hex, cover(hex))) {
            [Ok(one), Ok(other)] => Ok(one.max(other)),
            [one, other] => other.or(one),
        }
    }

    /// 19.3b and 19.3d. Troops among trees or houses stand on the ground, and add nothing to them.
    fn through(&self, hex: Hex, cover: Option<Terrain>) -> Result<u16, Obstacle> {
        let holder = self.field.holder(hex);
        let troops = holder.map(|_| ObstacleKind::Unit);
        let ground = self.over(hex, cover.map(ObstacleKind::Cover).or(troops))?;
        if holder.is_some() && holder == self.firer && hex.distance(self.target) == 1 {
            return Err(Obstacle { hex, kind: ObstacleKind::FriendsByTarget });
        }
        Ok(ground)
    }

    /// 19.2c, for one hex and what stands a level high on it. Gives the level of its ground.
    fn over(&self, hex: Hex, standing: Option<ObstacleKind>) -> Result<u16, Obstacle> {
        let ground = u16::from(self.field.battle.board.height(hex));
        let on_plateau = ground == self.high_level && self.dip == self.high_level;
        let kind = match standing {
            _ if self.is_hidden_by(hex, ground) => ObstacleKind::Ground,
            Some(kind) if self.is_hidden_by(hex, ground + 1) => kind,
            // Step 5: the ground has fallen away behind the higher end, and not yet before it.
            _ if on_plateau && self.behind == Behind::Falls => ObstacleKind::Crest,
            _ => return Ok(ground),
        };
        Err(Obstacle { hex, kind })
    }

    /// Whether something that reaches so high in a hex is in the way.
    fn is_hidden_by(&self, hex: Hex, top: u16) -> bool {
        // Step 1.
        if top > self.high_level {
            return true;
        }
        // Step 2, then 3 and 4, or 6. R8: trees, houses and troops count in step 6, as in 19.2a.
        top > self.low_level
            && top > self.dip
            && (top == self.high_level || hex.distance(self.low) < hex.distance(self.high))
    }
}

/// 19.4: how far the light lets anyone see, if it sets a limit.
fn light(field: &Field<'_>) -> Option<u32> {
    let table = &field.battle.tables.fire;
    match field.battle.track.turns_from_night(field.position.time).checked_sub(1) {
        None => Some(table.night_sight),
        Some(turns) => table.twilight_sight.get(turns as usize).copied(),
    }
}

/// 19.4: how far anyone sees in this turn, if the light or the weather sets a limit.
pub(crate) fn visibility(field: &Field<'_>) -> Option<u32> {
    light(field).into_iter().chain(special::visibility(field)).min()
}

/// 19.4 and 29.0a: whether the light and the weather let anyone see so far.
pub(crate) fn check_visibility(field: &Field<'_>, range: u32) -> Result<(), NoShot> {
    if light(field).is_some_and(|sight| range > sight) {
        return Err(NoShot::Dark);
    }
    if special::visibility(field).is_some_and(|sight| range > sight) {
        return Err(NoShot::Weather);
    }
    Ok(())
}
