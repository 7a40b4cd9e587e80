//! A move that a unit must make, as far as it can.
//!
//! How near a hex is to the aim is measured on the field as movement began, and the best that the
//! unit could have done counts only hexes that no friend has stood in. So no later line can put an
//! obedient move in the wrong.

use std::cell::OnceCell;

use super::closing;
use super::moves::{Breach, Moves};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::movement::{self, End, Ways};
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::turn::{Action, March};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, chain};
use crate::rules::refuse;

/// How many of a unit's best moves are tried before it is taken to have none.
pub(super) const TRIES: usize = 4;

/// Where a unit must get to.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Within that radius.
    Radius(Link),
    /// Into the hex of its headquarters.
    Base(Hex),
    /// So many of a leader's points nearer that hex.
    Toward(Hex, Mp),
    /// So many from where it began, and further from the enemy.
    Away(Mp),
    /// Out of small-arms range.
    OutOfRange,
    /// Out of its hex.
    Elsewhere,
}

/// A leader's ride from a goal to one hex, and to any other that is nearer.
pub(super) fn rides_from(
    field: &Field<'_>,
    goal: Hex,
    from: Hex,
) -> (u32, impl Fn(Hex) -> Option<u32> + use<>) {
    let rides = movement::rides(field, goal, from);
    let own = rides.cost(from).unwrap_or(u32::MAX / 2);
    (own, move |hex| rides.cost(hex).filter(|cost| *cost < own))
}

impl Aim {
    /// By how much each hex falls short of it, for a unit that sets out from one.
    fn shortfall<'f>(
        self,
        field: &'f Field<'_>,
        unit: UnitId,
        from: Hex,
    ) -> Box<dyn Fn(Hex) -> u32 + 'f> {
        let side = field.card(unit).side;
        let gap = move |hex| field.enemy_distance(side, hex);
        // Standing is better than any move that brings it no nearer.
        let ride = |goal| {
            let (own, nearer) = rides_from(field, goal, from);
            (own, move |hex| nearer(hex).unwrap_or(own + u32::from(hex != from)))
        };
        match self {
            Aim::Radius(link) => {
                let ((own, cost), least) = (ride(link.hex), radius::least_radius(field, link));
                Box::new(move |hex| {
                    let near =
                        cost(hex).min(own) <= link.radius.0 || link.hex.distance(hex) <= least;
                    if near && radius::within_radius(field, link, &[hex]) {
                        0
                    } else {
                        cost(hex) + 1
                    }
                })
            }
            Aim::Base(base) => Box::new(ride(base).1),
            Aim::Toward(goal, by) => {
                let (own, cost) = ride(goal);
                Box::new(move |hex| cost(hex).saturating_sub(own.saturating_sub(by.0)))
            }
            Aim::Away(least) => {
                let step = |hex, way| movement::ride_cost(field, hex, way);
                let (rides, began) = (field.battle.board.reach(from, least.0, step), gap(from));
                Box::new(move |hex| match gap(hex) > began || began == u32::MAX {
                    true => rides.cost(hex).map_or(0, |cost| least.0.saturating_sub(cost)),
                    false => least.0.saturating_add(u32::from(hex != from)),
                })
            }
            Aim::OutOfRange => {
                let range = field.battle.tables.command.engaged_within;
                Box::new(move |hex| u32::from(gap(hex) <= range))
            }
            Aim::Elsewhere => Box::new(move |hex| u32::from(hex == from)),
        }
    }
}

/// A unit, and where it must get to.
pub(super) struct Compulsion {
    pub unit: UnitId,
    pub aim: Aim,
    /// Where a leader or headquarters has moved, the hex that it left will do as well.
    pub or: Option<Aim>,
    /// The least shortfall of each, which a planner asks about for end after end.
    least: [OnceCell<u32>; 2],
}

impl Compulsion {
    pub fn of(unit: UnitId, aim: Aim) -> Self {
        Compulsion { unit, aim, or: None, least: Default::default() }
    }

    pub fn or(self, aim: Aim) -> Self {
        Compulsion { or: Some(aim), ..self }
    }

    /// The actions that lead to an end, if they are such as can be compelled: a move in the
    /// formation that it has, which does not close with the enemy. Guns limber first.
    fn plain_way(
        &self,
        moves: &Moves<'_, '_>,
        ways: &Ways<'_, '_>,
        end: End,
    ) -> Option<Vec<Action>> {
        let (field, actions) = (moves.before, ways.actions(end));
        let path = match &actions[..] {
            [Action::Move(path)] | [Action::Form(Form::Limbered), Action::Move(path)] => path,
            _ => return None,
        };
        let harmless = matches!(self.aim, Aim::Base(_))
            || closing::by_move(field, self.unit, path, &[end.hex]).is_empty();
        (harmless && field[self.unit].state != State::Routed).then_some(actions)
    }

    fn has_room(&self, moves: &Moves<'_, '_>, hex: Hex) -> bool {
        let empty = |field: &Field<'_>| field.fighters(hex).all(|other| other == self.unit);
        !moves.before.card(self.unit).kind.fights() || (empty(moves.before) && empty(moves.after))
    }

    /// The least by which it could fall short.
    fn best(&self, moves: &Moves<'_, '_>, from: Hex, shortfall: &dyn Fn(Hex) -> u32) -> u32 {
        let reach = moves.outset.reach[self.unit.0].get_or_init(|| {
            let ways = Ways::in_one_form(moves.before, self.unit);
            let plain =
                ways.ends.iter().filter(|end| self.plain_way(moves, &ways, **end).is_some());
            plain.map(|end| end.hex).collect_vec()
        });
        let open = reach.iter().copied().filter(|hex| self.has_room(moves, *hex));
        let lower = |least: u32, hex| Some(least.min(shortfall(hex))).filter(|least| *least > 0);
        [from].into_iter().chain(open).try_fold(u32::MAX, lower).unwrap_or(0)
    }

    /// Whether it has done what it can if it ends in these hexes.
    pub fn accepts(&self, moves: &Moves<'_, '_>, hexes: &[Hex]) -> bool {
        let (field, unit) = (moves.before, self.unit);
        let Some(from) = field[unit].hex.filter(|_| !hexes.is_empty()) else { return true };
        let back = || radius::broken_link(moves.after, unit, hexes).is_none();
        let does_best = |aim: Aim, least: &OnceCell<u32>| {
            let shortfall = aim.shortfall(field, unit, from);
            let each = hexes.iter().map(|hex| shortfall(*hex));
            let own = if matches!(aim, Aim::OutOfRange) { each.max() } else { each.min() };
            own == Some(0) || own <= Some(*least.get_or_init(|| self.best(moves, from, &shortfall)))
        };
        (matches!(self.aim, Aim::Radius(_)) && back())
            || does_best(self.aim, &self.least[0])
            || self.or.is_some_and(|aim| does_best(aim, &self.least[1]))
    }

    /// The shortest line that satisfies it, by a path that is `allowed`.
    fn mend(&self, moves: &Moves<'_, '_>, allowed: &dyn Fn(&[Hex]) -> bool) -> Option<March> {
        let (from, ways) = (moves.before[self.unit].hex?, Ways::of(moves.after, self.unit));
        let shortfall = self.aim.shortfall(moves.before, self.unit, from);
        let best = *self.least[0].get_or_init(|| self.best(moves, from, &shortfall));
        let ends = ways.ends.iter().filter(|end| self.has_room(moves, end.hex));
        let mut ends = ends.map(|end| (shortfall(end.hex), *end)).collect_vec();
        ends.retain(|(short, _)| *short <= best);
        // Troops that fall back keep near their leader if they can.
        let strays = |hex: Hex| {
            matches!(self.aim, Aim::OutOfRange)
                && !radius::in_radius_at(moves.after, self.unit, &[hex])
        };
        ends.arrange_by(|(short, end)| (*short, strays(end.hex), end.spent));
        let ends = ends.into_iter().filter(|(_, end)| allowed(&ways.path(*end)));
        let lines = ends.filter_map(|(_, end)| self.plain_way(moves, &ways, end));
        let mut lines = lines.take(TRIES).map(|actions| March::of(self.unit, actions));
        lines.find(|march| moves.with(march).is_some())
    }

    /// The breach, if the turn leaves it unmet.
    pub fn check(
        &self,
        moves: &Moves<'_, '_>,
        allowed: &dyn Fn(&[Hex]) -> bool,
        rule: &'static str,
        cause: impl FnOnce() -> String,
    ) -> Option<Breach> {
        let (field, line) = (moves.before, moves.line(self.unit));
        let leaves = matches!(self.aim, Aim::OutOfRange);
        if self.accepts(moves, &if leaves { moves.front(self.unit) } else { moves.end(self.unit) })
        {
            return None;
        }
        let mend = match line {
            Some(_) => None,
            None => Some(self.mend(moves, allowed)?),
        };
        let remedy = remedy(field, self.unit, mend.as_ref());
        Some(Breach { line, refusal: refuse(rule, cause(), remedy), mend })
    }
}

/// The last hex that a line moves to.
pub(crate) fn end_of(march: &March) -> Option<Hex> {
    march.actions.iter().rev().find_map(|action| match action {
        Action::Move(path) => path.last().copied(),
        _ => None,
    })
}

/// How to get a unit's compulsory move made: by its `mend`, or in place of the line that it has.
pub(super) fn remedy(field: &Field<'_>, unit: UnitId, mend: Option<&March>) -> String {
    let whole = chain::command_of(field, unit).unwrap_or(field.card(unit).formation);
    let all = format!("`comply {}`", field.formation(whole).id);
    match mend.and_then(end_of).map(|hex| field.label(hex)) {
        Some(hex) => {
            format!("write `{} move to {hex}`, or {all} for all such moves", field.card(unit).id)
        }
        None => format!("change its line, or drop that and write {all}"),
    }
}
