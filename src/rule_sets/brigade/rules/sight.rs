//! Section 19: line of sight.

use super::fire::NoShot;
use super::procedures::procedures;
use super::{Field, special};
use crate::hexmap::{Hex, Obstacle};
use crate::side::Side;

procedures! { sight:
    /// 19.2 and 19.3: what hides one hex from another by day, for a firer of that side.
    pub(crate) fn obstacle(field: &Field<'_>, firer: Option<Side>, from: Hex, to: Hex)
        -> Option<Obstacle> = first_obstacle;
}

fn first_obstacle(field: &Field<'_>, _: Option<Side>, from: Hex, to: Hex) -> Option<Obstacle> {
    let orchards = field.battle.tables.fire.orchards_ignored;
    field.battle.board.obstacle_beyond(orchards, from, to, |hex| field.holder(hex).is_some())
}

/// 19.4 and 29.0a: whether the light and the weather let anyone see so far.
pub(crate) fn check_visibility(field: &Field<'_>, range: u32) -> Result<(), NoShot> {
    if range > field.battle.tables.fire.night_sight && field.is_night() {
        return Err(NoShot::Dark);
    }
    if special::visibility(field).is_some_and(|sight| range > sight) {
        return Err(NoShot::Weather);
    }
    Ok(())
}
