//! Falling back: each unit keeps its place in the formation, and the whole moves to the rear.

use std::cmp::Reverse;

use super::course::{ALERT, most_central};
use super::places::Place;
use super::{Manoeuvre, Pace};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{Field, UnitId, movement};
use crate::rules::Scope;
use crate::sorted::SortedMap;

/// How far troops fall back who are not told, unless it takes more to leave small-arms range.
const USUAL_HEXES: u32 = 2;

/// Those of these units who set the pace, with their hexes: the troops, or failing them the rest.
fn main_body(field: &Field<'_>, units: &[UnitId]) -> Vec<(UnitId, Hex)> {
    let mut placed = units.iter().filter_map(|unit| Some((*unit, field[*unit].hex?))).collect_vec();
    let rank = |unit: UnitId| (field.card(unit).is_troops(), field.card(unit).kind.fights());
    let best = placed.iter().map(|(unit, _)| rank(*unit)).max();
    placed.retain(|(unit, _)| Some(rank(*unit)) == best);
    placed
}

/// The hex so many behind the middle of a formation or a unit, away from the enemy. There is none
/// if either is not on the map.
pub fn rear_of(field: &Field<'_>, who: Scope, hexes: Option<u8>) -> Option<Hex> {
    let probe =
        Manoeuvre { who, to: Hex::new(0, 0), via: Vec::new(), facing: None, pace: Pace::FallBack };
    let body = main_body(field, &probe.units(field));
    let (pivot, from) = most_central(&body)?;
    let enemy = field.held(field.card(pivot).side.opponent());
    let (nearest, _) = enemy.nearest(from)?;
    let least = body.iter().map(|(unit, _)| field.gap_to_enemy(*unit)).min()?;
    let clear = field.battle.tables.command.engaged_within.saturating_add(1).saturating_sub(least);
    let hexes = hexes.map_or(clear.max(USUAL_HEXES), u32::from);
    let threats = enemy.within(from, nearest.saturating_add(ALERT)).collect_vec();
    let step = |hex, way| movement::ride_cost(field, hex, way).map(|_| 1);
    let ground = field.battle.board.reach(from, hexes, step);
    // By the straight line, as many hexes are equally far by the count.
    let squared = |one: Hex, other: Hex| {
        let (x, y) = (one.plane().0 - other.plane().0, one.plane().1 - other.plane().1);
        i64::from(x).pow(2) + 3 * i64::from(y).pow(2)
    };
    let safety = |hex: &Hex| {
        let gaps =
            body.iter().filter_map(|(_, own)| Some(enemy.nearest(own.shifted(from, *hex))?.0));
        let spread: i64 = threats.iter().map(|threat| squared(*hex, *threat)).sum();
        (gaps.clone().min(), gaps.sum::<u32>(), spread, Reverse(*hex))
    };
    ground.hexes().iter().copied().max_by_key(safety)
}

impl Manoeuvre {
    /// The places of units that fall back. Those who are well behind the new line stay.
    pub(super) fn places_behind(
        &self,
        field: &Field<'_>,
        units: &[UnitId],
    ) -> SortedMap<UnitId, Place> {
        let body = main_body(field, units);
        let leading = body.iter().map(|(unit, _)| *unit).collect_vec();
        let Some(course) = self.course(field, &leading, false) else { return SortedMap::new() };
        let (board, depth) = (&field.battle.board, field.battle.tables.command.engaged_within);
        let place = |&unit: &UnitId| {
            let (here, side) = (field[unit].hex?, field.card(unit).side);
            let line = field.enemy_distance(side, course.centre).saturating_add(depth);
            if !leading.contains(&unit) && field.gap_to_enemy(unit) > line {
                return None;
            }
            let abreast = here.shifted(course.from, course.centre);
            let stands = |hex: &Hex| board.in_play(*hex) && !board.is_water(*hex);
            let hex = abreast.within(depth).filter(stands).min_by_key(|hex| abreast.distance(*hex));
            let wing = field[unit].extension.first().and_then(|wing| here.side_to(*wing));
            let place = Place {
                hex: hex.unwrap_or(course.centre),
                pace: Pace::FallBack,
                last: course.arrives,
                heading: Some(course.facing),
                axis: wing.unwrap_or(Direction::turned(course.facing, 1)),
                sheltered: false,
            };
            Some((unit, place))
        };
        units.iter().filter_map(place).collect()
    }
}
