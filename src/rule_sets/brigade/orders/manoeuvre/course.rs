//! How far a formation gets this turn, and which way it then looks.

use super::{Manoeuvre, Pace};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::tables::Gait;
use crate::rule_sets::brigade::rules::{Field, UnitId, burst, command, movement};
use crate::sorted::SortedSet;

/// Within this range of the enemy, troops turn to face him.
pub(super) const ALERT: u32 = 6;

/// Troops this far behind the foremost are catching up, and are no part of the line yet.
const TAIL: Mp = Mp::whole(10);

/// One turn's stretch of a manoeuvre.
pub(super) struct Course {
    /// Where the middle of the line, or the head of the column, is to be.
    pub centre: Hex,
    /// Where it is now.
    pub from: Hex,
    /// Half way there.
    pub rear: Hex,
    /// What the line looks toward.
    pub toward: Hex,
    pub facing: Direction,
    /// Whether the centre is the end of the manoeuvre.
    pub arrives: bool,
    /// The units near enough to take a place in the line.
    pub front: Vec<UnitId>,
}

/// Where a unit is, or where it can enter nearest to that hex.
pub(super) fn start(field: &Field<'_>, unit: UnitId, toward: Hex) -> Option<Hex> {
    let entry = || field[unit].entries.iter().copied().min_by_key(|hex| hex.distance(toward));
    field[unit].hex.or_else(entry)
}

/// The cost of getting to `goal` over the bare ground, from each of `starts`, from all that is
/// nearer, and from around the goal itself.
pub(super) fn costs_to(
    field: &Field<'_>,
    gait: &Gait,
    goal: Hex,
    mut starts: SortedSet<Hex>,
) -> Reach {
    let battle = field.battle;
    let step = |hex: Hex, way: Direction| {
        let (from, back, table) = (hex.step(way), way.opposite(), &battle.tables.movement);
        // 11.2: a line crosses a bridge by forming column, and line again.
        let toll = movement::step_cost(field, gait, from, back).or_else(|| {
            movement::hexside(field, from, back)
                .crossing
                .filter(|_| std::ptr::eq(gait, &table.line))?;
            Some(
                movement::step_cost(field, &table.column, from, back)?
                    + (gait.change + table.column.change).0,
            )
        });
        let barred = || {
            battle.board.cell(goal).is_some_and(|cell| {
                !gait.terrain.contains_key(&cell.terrain)
                    || cell.features().any(|kind| gait.barred.contains(&kind))
            })
        };
        // A goal that cannot be entered still draws troops to its edge.
        toll.or_else(|| (hex == goal && barred()).then_some(Mp::whole(1).0))
    };
    battle.board.reach_until(goal, u32::MAX, step, |hex| {
        starts.remove(&hex);
        starts.is_empty() && goal.distance(hex) > 2
    })
}

/// The unit that has least far to the furthest of the others.
pub fn most_central(places: &[(UnitId, Hex)]) -> Option<(UnitId, Hex)> {
    let spread = |hex: Hex| {
        let ranges = || places.iter().map(|(_, other)| hex.distance(*other));
        (ranges().max(), ranges().sum::<u32>())
    };
    places.iter().copied().min_by_key(|(_, hex)| spread(*hex))
}

impl Manoeuvre {
    /// The first point on the way that troops in these hexes have not passed.
    pub(super) fn next_point(&self, hexes: &SortedSet<Hex>) -> Hex {
        let points = self.via.iter().copied().chain([self.to]).collect_vec();
        points[command::points_passed(&points, &hexes.iter().copied().collect_vec())]
    }

    /// The course of these troops or guns; none if there are none, or no way leads there.
    pub(super) fn course(
        &self,
        field: &Field<'_>,
        units: &[UnitId],
        with_guns: bool,
    ) -> Option<Course> {
        let battle = field.battle;
        let places = units
            .iter()
            .filter_map(|unit| Some((*unit, start(field, *unit, self.to)?)))
            .collect_vec();
        let hexes: SortedSet<_> = places.iter().map(|(_, hex)| *hex).collect();
        let goal = self.next_point(&hexes);
        let form = |unit: UnitId| self.pace.form(field.card(unit).kind);
        let gaits = units.iter().map(|unit| movement::gait(field, *unit, form(*unit)));
        let gait = gaits.min_by_key(|gait| gait.allowance)?;
        // A column takes a way that its guns can follow, if there is one.
        let wheels =
            (with_guns && self.pace == Pace::March).then_some(&battle.tables.movement.limbered);
        let (costs, least) = wheels.into_iter().chain([gait]).find_map(|gait| {
            let costs = costs_to(field, gait, goal, hexes.clone());
            let least = hexes.iter().filter_map(|hex| costs.cost(*hex)).min()?;
            Some((costs, least))
        })?;
        let behind = |hex: Hex| costs.cost(hex).map_or(u32::MAX, |cost| cost - least);
        let front = places.into_iter().filter(|(_, hex)| behind(*hex) <= TAIL.0).collect_vec();
        let (pivot, from) = match self.pace {
            Pace::Advance | Pace::FallBack => most_central(&front)?,
            Pace::March => front.iter().copied().min_by_key(|(_, hex)| behind(*hex))?,
        };
        let side = field.card(pivot).side;
        let allowance = burst::allowance(field, pivot, gait.allowance);
        let (mut route, mut spent) = (vec![from], Mp::default());
        for hex in costs.path(from)?.into_iter().rev().skip(1).chain([goal]) {
            let here = route[route.len() - 1];
            let Some(way) = here.side_to(hex) else { break };
            let met = hex.neighbours().any(|next| field.holder(next) == Some(side.opponent()));
            if spent >= allowance || field.holder(hex) == Some(side.opponent()) {
                break;
            }
            spent +=
                movement::toll(field, gait, here, way).map_or(gait.allowance, |toll| toll.cost);
            route.push(hex);
            if met && self.pace != Pace::FallBack {
                break;
            }
        }
        let (centre, rear) = (route[route.len() - 1], route[route.len() / 2]);
        let enemy = field.held(side.opponent()).nearest(centre).map(|(_, hex)| hex);
        let watched = |hex: &Hex| centre.distance(*hex) <= ALERT || self.pace == Pace::FallBack;
        let toward = enemy.filter(watched).unwrap_or(goal);
        let heading = match (toward == centre, centre == from) {
            (false, _) => centre.sides_toward(toward)[0],
            (true, false) => from.sides_toward(centre)[0],
            (true, true) => field[pivot].facing.unwrap_or(Direction::E),
        };
        Some(Course {
            centre,
            from,
            rear,
            toward,
            facing: self.facing.unwrap_or(heading),
            arrives: centre == self.to,
            front: front.into_iter().map(|(unit, _)| unit).collect_vec(),
        })
    }
}
