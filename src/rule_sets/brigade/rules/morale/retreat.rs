//! 24.3 and 14.1a: a retreat hex by hex, with the friends that it runs into and the fire it draws.

use std::cmp::Reverse;

use super::way_back::{Rear, is_open, way_back};
use super::{dragging, set_states, share_state, survivors};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::{self, Body};
use crate::rule_sets::brigade::rules::turn::{Event, Harm, Incident, Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, leaders, lines};
use crate::rules::{Choice, CounterKind};

/// The fires and displacements that one result may set off.
pub(crate) const LONGEST_CHAIN: u8 = 24;

/// Those who are going back together.
struct Column<'r> {
    hex: Hex,
    units: Vec<UnitId>,
    /// The leaders, headquarters and wagons that go along.
    staff: Vec<UnitId>,
    rear: &'r Rear,
}

/// Takes a stack back so many hexes, and gives the hex that it ends in. An attacker's first is the
/// one that he came from, and stands in still.
pub(crate) fn retreat(play: &mut Play<'_>, body: &Body, hexes: u32, rear: &Rear) -> Option<Hex> {
    let mut body = survivors(&play.field, body);
    body.units.retain(|unit| !play.is_lost_in_retreat(*unit));
    if hexes > 0 {
        limber(play, &body.units, body.hex, rear.driven.is_some());
    }
    let (body, hexes) = (survivors(&play.field, &body), hexes.saturating_sub(body.charging.into()));
    let top = *body.units.first()?;
    let doctrine = play.doctrines.get(&play.field.card(top).side);
    let toward = doctrine.and_then(|doctrine| doctrine.rear(&play.field, top));
    let way = way_back(&play.field, &body.units, (body.hex, hexes), rear, toward);
    let blocked = (way.path.len() as u32) < hexes;
    if blocked && body.units.len() > 1 && !body.charging {
        // One may get through where another cannot.
        let alone = |unit: &UnitId| Body { units: vec![*unit], ..body.clone() };
        let ends =
            body.units.iter().map(|one| retreat(play, &alone(one), hexes, rear)).collect_vec();
        return ends.into_iter().flatten().next();
    }
    if blocked && !way.off_map {
        play.tell(top, Incident::Blocked);
        set_states(play, &body.units, body.hex, |_| State::Routed);
    }
    // 16.2c and 23.0: a defender cannot stay in the hex that he has lost.
    if way.off_map || (blocked && way.path.is_empty() && rear.driven.is_some()) {
        let harm = if way.off_map { Harm::OffMap } else { Harm::NoWayOut };
        for &unit in &body.units {
            if play.field[unit].hex == Some(body.hex) {
                fire::eliminate(play, unit, harm);
            }
        }
        // 17.2a: an extended line still has its parent to collapse on.
        set_states(play, &body.units, body.hex, |_| State::Routed);
        share_state(play, body.hex);
        leaders::leave_the_fallen(play, body.hex);
        return None;
    }
    run(play, &body, &way.path, rear)
}

/// 26.4 and 26.6b: guns limber to retreat, and may be lost if the enemy is upon them.
fn limber(play: &mut Play<'_>, units: &[UnitId], hex: Hex, in_melee: bool) {
    for &unit in units {
        if play.field[unit].form == Some(Form::Unlimbered) {
            play.field.change(unit, |unit| unit.form = Some(Form::Limbered));
            if in_melee || play.field.in_enemy_zone(play.field.card(unit).side, hex) {
                fire::check_gun_loss(play, unit);
            }
        }
    }
}

/// Takes a stack back by that path, and gives the hex that it ends in.
pub(crate) fn run(play: &mut Play<'_>, body: &Body, path: &[Hex], rear: &Rear) -> Option<Hex> {
    if !path.is_empty() {
        limber(play, &body.units, body.hex, false);
    }
    let body = survivors(&play.field, body);
    let mut column = Column { hex: body.hex, units: body.units, staff: body.leaders, rear };
    column.units.first()?;
    if body.charging {
        column.meet_friends(play, path);
    } else {
        column.take_along(play, &[CounterKind::Hq, CounterKind::Wagon]);
    }
    for (step, &to) in path.iter().enumerate() {
        column.step(play, to);
        column.meet_friends(play, &path[step + 1..]);
        // 15.0a: the first hex out of a close combat draws no fire.
        if step > 0 || rear.driven.is_none() {
            column.draw_fire(play);
        }
        let first = column.units.first().copied();
        column.units.retain(|unit| lines::stands_in(&play.field, *unit, to));
        if column.units.is_empty() {
            // That fire has destroyed them, or begun another retreat.
            return first.and_then(|unit| play.field[unit].hex);
        }
    }
    column.halt(play, body.charging && path.is_empty());
    column
        .units
        .iter()
        .find_map(|unit| play.field[*unit].hexes().min_by_key(|at| at.distance(column.hex)))
}

impl Column<'_> {
    /// 10.0c and 28.2a: counters of these kinds in its hex go along, unless told not to.
    fn take_along(&mut self, play: &Play<'_>, kinds: &[CounterKind]) {
        let field = &play.field;
        let willing = |unit: &UnitId| {
            let card = field.card(*unit);
            kinds.contains(&card.kind)
                && !card.train
                && play.chooses(*unit, Choice::GoAlong) != Some(false)
        };
        let new = field
            .stack(self.hex)
            .iter()
            .copied()
            .filter(willing)
            .filter(|unit| !self.staff.contains(unit));
        self.staff.extend(new.collect_vec());
    }

    fn step(&mut self, play: &mut Play<'_>, to: Hex) {
        let from = std::mem::replace(&mut self.hex, to);
        let field = &play.field;
        let can_follow = |unit: &UnitId| {
            field[*unit].hex == Some(from)
                && from.side_to(to).is_some_and(|way| is_open(field, *unit, from, way))
        };
        self.staff.retain(|unit| field.card(*unit).kind == CounterKind::Leader || can_follow(unit));
        self.staff.retain(|unit| field[*unit].hex == Some(from));
        self.units.first().into_iter().for_each(|top| leaders::overrun(play, *top, to));
        for &unit in &self.units {
            lines::shift(&mut play.field, unit, from, to);
            play.occupy(unit, &[to]);
            play.field.marks.fled.insert(unit);
            // One event tells a unit's way, until something else befalls it.
            let told = play.events.iter_mut().rev().map_while(|event| match event {
                Event::Retreated { unit, path, .. } => Some((*unit, path)),
                _ => None,
            });
            match told
                .into_iter()
                .find(|(other, path)| *other == unit && path.last() == Some(&from))
            {
                Some((_, path)) => path.push(to),
                None => play.events.push(Event::Retreated { unit, from, path: vec![to] }),
            }
        }
        self.staff.iter().for_each(|unit| play.field.put(*unit, to));
        self.take_along(play, &[CounterKind::Wagon]);
    }

    /// 24.3a to 24.3e: the friends in its hex displace or join it. `ahead` is the rest of its way.
    fn meet_friends(&mut self, play: &mut Play<'_>, ahead: &[Hex]) {
        let (hex, field) = (self.hex, &play.field);
        let mut met = fire::body(field, hex);
        met.units.retain(|unit| {
            !self.units.contains(unit) && field[*unit].form != Some(Form::Unlimbered)
        });
        met.leaders.retain(|leader| !self.staff.contains(leader));
        if let Some(&top) = met.units.first() {
            let rear = Rear::from(self.rear.threats.clone());
            let aside = way_back(field, &met.units, (hex, 1), &rear, None).path;
            let aside = self.out_of_the_way(field, &met.units, aside, ahead);
            let wills = play.chooses(top, Choice::MakeWay);
            if !aside.is_empty()
                && play.chain_left > 0
                && wills.unwrap_or_else(|| self.is_catching(field, top, ahead))
            {
                play.chain_left -= 1;
                play.tell(top, Incident::MadeWay);
                set_states(play, &met.units, hex, State::worsened);
                run(play, &met, &aside, &rear);
            } else if !ahead.is_empty() {
                let way = || [hex].into_iter().chain(ahead.iter().copied()).zip(ahead);
                let keeps_up = |unit: &UnitId| {
                    way().all(|(from, to)| {
                        from.side_to(*to).is_some_and(|way| is_open(field, *unit, from, way))
                    })
                };
                met.units.retain(keeps_up);
                met.units.retain(|unit| !play.is_lost_in_retreat(*unit));
                met.units.iter().for_each(|unit| play.tell(*unit, Incident::SweptAlong));
                self.staff.extend(met.leaders.iter().filter(|_| !met.units.is_empty()));
                self.units.splice(0..0, met.units);
            }
        }
        share_state(play, hex);
        self.units.retain(|unit| lines::stands_in(&play.field, *unit, hex));
    }

    /// A hex to displace to that the retreat does not go on into, if there is as good a one.
    fn out_of_the_way(
        &self,
        field: &Field<'_>,
        units: &[UnitId],
        aside: Vec<Hex>,
        ahead: &[Hex],
    ) -> Vec<Hex> {
        if aside.is_empty() || aside.first() != ahead.first() {
            return aside;
        }
        let side = field.card(units[0]).side;
        let others = Direction::ALL.into_iter().filter(|way| {
            let to = self.hex.step(*way);
            let away = |threat: &Hex| threat.distance(to) > threat.distance(self.hex);
            !ahead.contains(&to)
                && self.rear.threats.iter().any(away)
                && units.iter().all(|unit| is_open(field, *unit, self.hex, *way))
        });
        let best = others.map(|way| self.hex.step(way)).min_by_key(|to| {
            (
                field.in_enemy_zone(side, *to),
                field.holder(*to).is_some(),
                Reverse(field.enemy_distance(side, *to)),
            )
        });
        best.map_or(aside, |to| vec![to])
    }

    /// Whether friends would be worse off for joining than for displacing, as they are if the
    /// retreat goes on, overstacks them, or has a state more than one worse than theirs. Routed
    /// friends have nothing to lose by it, and would spread their rout.
    fn is_catching(&self, field: &Field<'_>, top: UnitId, ahead: &[Hex]) -> bool {
        let state = |unit: &UnitId| field[*unit].wing(self.hex).state;
        let (own, theirs) = (self.units.iter().map(state).max(), state(&top));
        let (joined, displaced) = (own.max(Some(theirs)), Some(theirs.worsened()));
        let harder = !ahead.is_empty() || super::is_overstacked(field, self.hex);
        joined > displaced
            || (theirs == State::Routed && own < Some(theirs))
            || (harder && (joined == displaced || theirs < State::Disorganized))
    }

    /// 14.1a.
    fn draw_fire(&self, play: &mut Play<'_>) {
        if play.fires_on_retreats && play.chain_left > 0 && !self.units.is_empty() {
            let side = play.field.card(self.units[0]).side;
            if play.field.in_enemy_zone(side, self.hex) {
                play.chain_left -= 1;
                fire::react(play, fire::body(&play.field, self.hex), Occasion::Retreat);
            }
        }
    }

    /// The retreat is over: the stack faces about, and the rest of each line follows.
    fn halt(&self, play: &mut Play<'_>, where_it_began: bool) {
        let marks = &mut play.field.marks;
        marks.crowded.insert(self.hex);
        marks.joined.extend((!where_it_began).then_some(self.hex));
        let threat = self.rear.threats.iter().min_by_key(|threat| self.hex.distance(**threat));
        let toward = threat.map(|threat| self.hex.sides_toward(*threat)[0]);
        reface(play, &self.units, self.hex, toward);
        for &unit in &self.units {
            dragging::keep_touch(play, unit, self.hex, Some(self.rear));
        }
    }
}

/// 13.1: turns a stack after a retreat or a close combat of these units. It takes the facing of
/// its standing order, or that of friends who stood there and can fire. Else it fronts most of the
/// enemy near by, and of such facings the nearest to `usual`.
pub(crate) fn reface(play: &mut Play<'_>, units: &[UnitId], hex: Hex, usual: Option<Direction>) {
    let field = &play.field;
    let stack = field.fighters(hex).collect_vec();
    let Some(&top) = units.iter().find(|unit| stack.contains(unit)) else { return };
    let side = field.card(top).side;
    let ordered = play.doctrines.get(&side).and_then(|doctrine| doctrine.facing(field, top));
    let settled = stack.iter().find(|other| !units.contains(other) && field[**other].can_fire());
    let facing =
        ordered.or(settled.and_then(|other| field[*other].wing(hex).facing)).or_else(|| {
            let usual = usual.or(field[top].wing(hex).facing)?;
            let range = field.battle.tables.command.engaged_within;
            let fronted = |facing: &Direction| {
                let near = field.held(side.opponent()).within(hex, range);
                let ahead = near.filter(|enemy| {
                    hex.sides_toward(*enemy).iter().all(|way| facing.front().contains(way))
                });
                Reverse(ahead.map(|enemy| range + 1 - hex.distance(enemy)).sum::<u32>())
            };
            [0, 1, 5, 2, 4, 3].into_iter().map(|sixths| usual.turned(sixths)).min_by_key(fronted)
        });
    for unit in stack {
        play.field
            .change(unit, |unit| unit.edit_wing(hex, |wing| wing.facing = facing.or(wing.facing)));
    }
}
