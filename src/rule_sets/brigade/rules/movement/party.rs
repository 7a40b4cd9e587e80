//! Units that move together: what a step costs them, where they must stop, and the search over
//! that. The check of a march and all that look for one ask here, so they cannot disagree.

use super::ground::Toll;
use super::search;
use super::step::{self, Barrier};
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, special};
use crate::rules::{Mistake, refuse};

/// Units of one side that go through the same hexes.
pub struct Party<'f, 'a> {
    field: &'f Field<'a>,
    /// Each with the form that it moves in.
    pub units: Vec<(UnitId, Option<Form>)>,
    /// The hex that they came onto the map by, and how far from it they may go.
    pub(crate) leash: Option<(Hex, u32)>,
}

impl<'f, 'a> Party<'f, 'a> {
    /// These units, in the forms that they have.
    pub fn of(field: &'f Field<'a>, units: &[UnitId]) -> Self {
        let units = units.iter().map(|unit| (*unit, field[*unit].form)).collect_vec();
        Party { field, units, leash: None }
    }

    /// One unit in that form.
    pub fn alone(field: &'f Field<'a>, unit: UnitId, form: Option<Form>) -> Self {
        Party { field, units: vec![(unit, form)], leash: None }
    }

    /// Holds those who come onto the map by that hex to the limit of their arrival.
    pub fn enter_by(&mut self, entry: Hex) {
        let limits = self.units.iter().filter_map(|(unit, _)| step::entry_limit(self.field, *unit));
        self.leash = limits.min().map(|most| (entry, most));
    }

    /// The points that the slowest may spend.
    pub fn most_points(&self, forced: bool) -> Mp {
        let each = self
            .units
            .iter()
            .map(|&(unit, form)| super::most_points(self.field, unit, form, forced));
        each.min().unwrap_or_default()
    }

    /// 14.1: whether a move that enters a hex ends there.
    pub fn halts_in(&self, hex: Hex) -> bool {
        self.units.iter().any(|(unit, _)| step::is_pinned_in(self.field, *unit, hex))
    }

    /// Refuses a hex that is too far from their entry.
    pub fn check_leash(&self, to: Hex) -> Result<(), Box<Mistake>> {
        let broken = self.leash.filter(|_| self.strays_in(to)).zip(self.units.first());
        let Some(((entry, most), &(first, _))) = broken else { return Ok(()) };
        let (name, entry) = (self.field.name(first), self.field.label(entry));
        let cause = format!("{name} may go {most} hexes from {entry} as it enters");
        Err(refuse("16.6", cause, "stop sooner").marking(to, ""))
    }

    fn strays_in(&self, hex: Hex) -> bool {
        self.leash.is_some_and(|(entry, most)| entry.distance(hex) > most)
    }

    /// What a step costs each, or who is stopped by what. 12.2: a stack has no road's rate.
    pub(crate) fn tolls(
        &self,
        from: Hex,
        way: Direction,
    ) -> impl Iterator<Item = Result<Toll, (UnitId, Barrier)>> {
        let fills_road = |unit: UnitId| !self.field.card(unit).kind.is_staff();
        let crowded = self.units.iter().filter(|(unit, _)| fills_road(*unit)).count() > 1;
        self.units.iter().map(move |&(unit, form)| {
            let toll =
                step::step_toll(self.field, unit, form, from, way, crowded && fills_road(unit));
            toll.map_err(|barrier| (unit, barrier))
        })
    }

    /// What a step costs the slowest; none if any is stopped.
    pub fn step_cost(&self, from: Hex, way: Direction) -> Option<Mp> {
        dearest(self.tolls(from, way))
    }

    /// The same for coming onto the map by a hex.
    pub fn entry_cost(&self, hex: Hex) -> Option<Mp> {
        dearest(
            self.units.iter().map(|&(unit, form)| step::entry_toll(self.field, unit, form, hex)),
        )
    }

    /// 23.0a: the same for an assault by that side of a hex.
    pub fn assault_cost(&self, from: Hex, way: Direction) -> Option<Mp> {
        let ground = |&(unit, form)| step::ground_toll(self.field, unit, form, from, way, false);
        Some(dearest(self.units.iter().map(ground))? + self.field.battle.tables.assault.cost)
    }

    /// Where they can go from a hex for so many points, and by which paths, as far as the first hex
    /// that is `wanted`. It does not look at stacking, the radius or the move of one hex.
    pub fn reach(&self, from: Hex, budget: Mp, wanted: impl FnMut(Hex) -> bool) -> Reach {
        self.reach_from(from, &[(from, 0)], budget, wanted)
    }

    /// The same for a move that began in `origin`, and has come to any of `starts` at its cost.
    pub(super) fn reach_from(
        &self,
        origin: Hex,
        starts: &[(Hex, u32)],
        Parts(budget): Mp,
        wanted: impl FnMut(Hex) -> bool,
    ) -> Reach {
        let (field, board) = (self.field, &self.field.battle.board);
        let gap = self
            .units
            .first()
            .map_or(u32::MAX, |(unit, _)| field.enemy_distance(field.card(*unit).side, origin));
        let alone = match self.units[..] {
            [(unit, form)] => Some((unit, form, step::gait(field, unit, form))),
            _ => None,
        };
        let ordinary =
            alone.is_some_and(|(unit, form, _)| step::goes_by_the_table(field, unit, form));
        // The search asks about a hex's six sides together, so what holds for it is looked up once.
        let (mut latest, mut halted, mut plain) = (origin, false, false);
        let step = |hex: Hex, way| {
            if std::mem::replace(&mut latest, hex) != hex {
                halted = hex != origin && origin.distance(hex) + 1 >= gap && self.halts_in(hex);
                plain = ordinary && !board.is_water(hex);
            }
            let to = hex.step(way);
            let shunned = |(unit, _): &(UnitId, _)| super::is_shunned(field, *unit, to);
            if halted
                || self.strays_in(to)
                || (field.holder(to).is_some() && self.units.iter().any(shunned))
            {
                return None;
            }
            let Some((unit, form, gait)) = alone.filter(|_| hex != origin) else {
                return Some(self.step_cost(hex, way)?.0);
            };
            // Most steps are over dry land into an empty hex, and their prices are remembered.
            if plain && field.stack(to).is_empty() && !board.is_water(to) {
                let cost = search::step_cost(field, gait, hex, way);
                return cost.filter(|_| special::bar(field, unit, form, to).is_none());
            }
            Some(step::toll_out_of_zone(field, unit, form, hex, way, false).ok()?.cost.0)
        };
        board.reach_from(starts, budget, step, wanted)
    }
}

fn dearest<E>(mut tolls: impl Iterator<Item = Result<Toll, E>>) -> Option<Mp> {
    tolls.try_fold(Mp::default(), |most, toll| Some(toll.ok()?.cost.max(most)))
}
