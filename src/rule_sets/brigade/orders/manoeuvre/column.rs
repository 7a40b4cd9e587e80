//! A hidden march that goes (page 30). Its route is seldom the shortest way, so each unit is led
//! along it hex by hex, as far as it can get.

use std::cmp::Reverse;

use super::course::ALERT;
use super::{Manoeuvre, Pace};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{Ledger, Leeway, Route};
use crate::rule_sets::brigade::rules::movement::{Party, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, chain, radius};
use crate::rules::Scope;

struct Column<'r, 'a> {
    rehearsal: &'r mut Rehearsal<'a>,
    ledger: &'r Ledger,
    route: &'r Route,
    made: Vec<March>,
}

/// A unit's way to the route and along it to that place, as far as its points last.
fn way(field: &Field<'_>, route: &Route, unit: UnitId, last: usize) -> Option<Vec<Hex>> {
    let party = Party::alone(field, unit, Pace::March.form(field.card(unit).kind));
    let (mut here, mut left) = (field[unit].hex?, party.most_points(false));
    let (_, first) = route.nearest(here);
    let ahead = route.hexes.get(first..=last)?;
    let mut path = Vec::new();
    for &next in ahead {
        // What bars this unit from one hex of the route, it goes round.
        let reach = party.reach(here, left, |hex| hex == next);
        if let Some((cost, steps)) = reach.cost(next).zip(reach.path(next)) {
            (here, left.0) = (next, left.0.saturating_sub(cost));
            path.extend(steps);
        }
    }
    Some(path)
}

impl Column<'_, '_> {
    fn add(&mut self, unit: UnitId, actions: Vec<Action>) -> bool {
        let march = March::of(unit, actions);
        let added = self.rehearsal.add(Order::March(march.clone())).is_ok();
        self.made.extend(added.then_some(march));
        added
    }

    /// Sends a unit as near that place as its points, its order and the radius of `led` allow.
    /// Troops that end near the enemy form line if they can.
    fn send(&mut self, unit: UnitId, led: UnitId, last: usize) -> Option<Hex> {
        let path = way(self.rehearsal.field(), self.route, unit, last)?;
        (0..path.len()).rev().find_map(|end| {
            let (field, to, path) = (self.rehearsal.field(), path[end], &path[..=end]);
            let (card, from) = (field.card(unit), field[led].hex?);
            let allowed = (!card.kind.fights() || field.holder(to).is_none())
                && radius::keeps_radius(field, led, from, &[to])
                && Leeway::of(self.rehearsal, Some(self.ledger), unit).may_end(path, &[to]);
            allowed.then_some(())?;
            let forms = Form::of(card.kind);
            let form =
                forms.map(|[_, marching]| marching).filter(|it| field[unit].form != Some(*it));
            let marching = form.map(Action::Form).into_iter().chain([Action::Move(path.to_vec())]);
            let marching = marching.collect_vec();
            let foe = field.held(card.side.opponent()).nearest(to);
            let foe = foe.filter(|(gap, _)| *gap <= ALERT && card.is_troops());
            let deploying = forms.zip(foe).map(|([line, _], (_, foe))| {
                [&marching[..], &[Action::Form(line), Action::Face(to.sides_toward(foe)[0])]]
                    .concat()
            });
            deploying.into_iter().chain([marching]).any(|it| self.add(unit, it)).then_some(to)
        })
    }

    /// 25.5: a leader joins the first of his units to march, by the route if that is on it.
    fn ride(&mut self, leader: UnitId, to: Hex) {
        let field = self.rehearsal.field();
        let by_route = way(field, self.route, leader, self.route.nearest(to).1);
        let by_route = by_route.filter(|path| path.last() == Some(&to));
        let actions = by_route.map(|path| vec![Action::Move(path)]);
        if let Some(actions) = actions.or_else(|| Ways::to(field, leader, to)) {
            self.add(leader, actions);
        }
    }
}

impl Manoeuvre {
    /// The moves of these units, if this is a march to a hex on the route of their hidden march.
    pub(super) fn follow_route(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: &Ledger,
        units: &[UnitId],
    ) -> Option<Vec<March>> {
        let (Scope::Formation(formation), Pace::March) = (self.who, self.pace) else { return None };
        let field = rehearsal.field();
        let command = chain::command_over(field, formation)?;
        let march = field.position()[command].burst.and(ledger.hidden_march(field, command))?;
        let route = &march.route;
        let head = route.hexes.iter().position(|hex| *hex == self.to)?;
        let rear = head.saturating_sub(field.battle.tables.command.follow_within as usize);
        let (riders, mut units): (Vec<_>, Vec<_>) = units.iter().partition(|unit| {
            !field.card(**unit).kind.fights() && radius::rides_with_troops(field, **unit)
        });
        // The staff goes first, as its place sets the radius; then the troops, from the front.
        units.arrange_by(|unit| {
            let place = field[*unit].hex.map(|hex| route.nearest(hex));
            let lead = place.map(|(off, place)| place as i64 - i64::from(off));
            let kind = field.card(*unit).kind;
            (kind.fights(), field.headquarters(command) != Some(*unit), Reverse(lead), kind)
        });
        let mut column = Column { rehearsal, ledger, route, made: Vec::new() };
        for unit in units {
            let field = column.rehearsal.field();
            let fights = field.card(unit).kind.fights();
            let leaders = field.chain(unit).filter_map(|above| field.formation(above).leader);
            let waits =
                |it: &UnitId| fights && riders.contains(it) && !column.rehearsal.has_moved(*it);
            let leaders = leaders.filter(waits).collect_vec();
            let last = if fights { head } else { rear.max(route.halt).min(head) };
            if let Some(to) = column.send(unit, leaders.last().copied().unwrap_or(unit), last) {
                leaders.into_iter().for_each(|leader| column.ride(leader, to));
            }
        }
        Some(column.made)
    }
}
