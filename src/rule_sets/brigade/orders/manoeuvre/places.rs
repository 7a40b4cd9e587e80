//! Where each unit of a manoeuvre is to go this turn, and at what pace.

use super::course::{ALERT, Course, start};
use super::line::Line;
use super::{Manoeuvre, Pace};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{Field, Level, UnitId, fire, movement};
use crate::rules::{CounterKind, Scope};
use crate::sorted::{SortedMap, SortedSet};

/// What one unit is to do.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub hex: Hex,
    pub pace: Pace,
    /// Whether it will stay there, so that guns should unlimber.
    pub last: bool,
    /// The way it faces with no enemy near.
    pub heading: Option<Direction>,
    /// The way its line should run.
    pub axis: Direction,
    /// Whether it is to keep behind the line, as guns and wrecked brigades do.
    pub sheltered: bool,
}

impl Place {
    /// A hex that a unit makes for by itself.
    fn apart(field: &Field<'_>, unit: UnitId, hex: Hex, pace: Pace) -> Place {
        let last = field[unit].hex.is_some_and(|from| from.distance(hex) <= 2);
        Place { hex, pace, last, heading: None, axis: Direction::E, sheltered: false }
    }
}

impl Manoeuvre {
    /// The places of these units, of which some have `posts` of their own.
    pub(super) fn places(
        &self,
        field: &Field<'_>,
        units: &[UnitId],
        posts: &SortedMap<UnitId, Hex>,
    ) -> SortedMap<UnitId, Place> {
        let (posted, rest): (Vec<_>, Vec<_>) =
            units.iter().partition(|unit| posts.contains_key(unit));
        let together = match self.pace {
            Pace::FallBack => Some(self.places_behind(field, &rest)),
            _ => self.places_together(field, &rest),
        };
        let mut places = together.unwrap_or_else(|| {
            let starts = rest.iter().filter_map(|unit| start(field, *unit, self.to)).collect();
            let goal = self.next_point(&starts);
            let place = |unit: &UnitId| {
                let place = Place::apart(field, *unit, goal, self.pace);
                (*unit, Place { pace: self.pace_when(place.last && goal == self.to), ..place })
            };
            rest.iter().map(place).collect()
        });
        let post = |unit| (unit, Place::apart(field, unit, posts[&unit], Pace::Advance));
        places.extend(posted.into_iter().map(post));
        places
    }

    /// A march that was given a facing ends in line.
    fn pace_when(&self, arriving: bool) -> Pace {
        if arriving && self.facing.is_some() { Pace::Advance } else { self.pace }
    }

    /// The places of a formation that has troops or guns to lead the way.
    fn places_together(
        &self,
        field: &Field<'_>,
        units: &[UnitId],
    ) -> Option<SortedMap<UnitId, Place>> {
        let Scope::Formation(formation) = self.who else { return None };
        let fighters = units.iter().filter(|unit| field.card(**unit).kind.fights());
        let (guns, mut troops): (Vec<_>, Vec<_>) =
            fighters.partition(|unit| field.card(**unit).is_guns());
        if self.pace == Pace::Advance && !troops.iter().all(|unit| field.is_wrecked(*unit)) {
            troops.retain(|unit| !field.is_wrecked(*unit));
        }
        let shelters = |unit: &UnitId| {
            field.card(*unit).kind.fights() && !troops.is_empty() && !troops.contains(unit)
        };
        let sheltered = units.iter().copied().filter(shelters).collect_vec();
        let course =
            self.course(field, if troops.is_empty() { &guns } else { &troops }, !guns.is_empty())?;
        let (line, pace) = (Line::of(field, &course), self.pace_when(course.arrives));
        let ranks = if pace == Pace::Advance { line.places(formation) } else { SortedMap::new() };
        let mut hexes: SortedMap<_, _> =
            places_in_support(field, &sheltered, &ranks, &course).into_iter().collect();
        hexes.extend(ranks);
        let place = |&unit: &UnitId| {
            let hex = match (field.card(unit).kind.fights(), pace) {
                (true, _) => hexes.get(&unit).copied().unwrap_or(course.centre),
                (false, Pace::March) => course.rear,
                (false, _) => staff_place(field, unit, &course),
            };
            // Those far behind catch up by the roads.
            let near = start(field, unit, hex).is_some_and(|from| from.distance(hex) <= ALERT);
            let pace = if near || course.front.contains(&unit) { pace } else { Pace::March };
            (
                unit,
                Place {
                    hex,
                    pace,
                    last: course.arrives,
                    heading: Some(course.facing),
                    axis: line.axis,
                    sheltered: pace == Pace::Advance && sheltered.contains(&unit),
                },
            )
        };
        // Guns that are in action support an advance from where they are.
        let supports = |unit: UnitId| {
            let forward = || {
                field.enemy_distance(field.card(unit).side, course.centre)
                    <= field.gap_to_enemy(unit)
            };
            pace == Pace::Advance
                && !troops.is_empty()
                && field.card(unit).is_guns()
                && fire::has_shot(field, unit)
                && forward()
        };
        Some(units.iter().filter(|unit| !supports(**unit)).map(place).collect())
    }
}

/// Guns and wrecked brigades go behind the nearest troops of their own formation that have none yet.
fn places_in_support(
    field: &Field<'_>,
    units: &[UnitId],
    troops: &SortedMap<UnitId, Hex>,
    course: &Course,
) -> Vec<(UnitId, Hex)> {
    let mut backed = SortedSet::new();
    let place = |&own: &UnitId| {
        let from = start(field, own, course.centre)?;
        let stranger =
            |unit: UnitId| field.chain(unit).all(|above| above != field.card(own).formation);
        let (_, hex) = troops.iter().min_by_key(|(unit, hex)| {
            (stranger(**unit), backed.contains(*hex), from.distance(**hex))
        })?;
        backed.insert(*hex);
        let back = if field.card(own).is_guns() { 1 } else { 2 };
        Some((own, behind(field, *hex, course.facing, back)))
    };
    units.iter().filter_map(place).collect_vec()
}

/// A division is led from just behind its line; higher staffs and the wagons keep further back.
fn staff_place(field: &Field<'_>, unit: UnitId, course: &Course) -> Hex {
    let card = field.card(unit);
    let close =
        card.kind == CounterKind::Leader && field.formation(card.formation).level < Level::Corps;
    let back = if close { 1 } else { field.battle.tables.command.engaged_within as usize };
    behind(field, course.centre, course.facing, back)
}

/// The hex so many behind one with that facing, or as far as the ground goes.
fn behind(field: &Field<'_>, hex: Hex, facing: Direction, hexes: usize) -> Hex {
    let way = facing.opposite();
    let back = |hex: &Hex| movement::ride_cost(field, *hex, way).map(|_| hex.step(way));
    std::iter::successors(Some(hex), back).take(hexes.saturating_add(1)).last().unwrap_or(hex)
}
