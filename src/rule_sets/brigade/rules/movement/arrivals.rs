//! 16.6: reinforcements come to the edge of the map as their side gets the move.

use super::party::Party;
use super::{march, step};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::battle::{Arrival, Start};
use crate::rule_sets::brigade::rules::turn::{Action, Event, Incident, Luck, March, Play};
use crate::rule_sets::brigade::rules::{Field, Status, UnitId};
use crate::side::Side;
use crate::sorted::SortedSet;

/// How many of the nearest hexes with room are tried for a unit that was given no line.
const ENDS_TRIED: usize = 12;

/// The forces still to come for a side: each one's number, its terms and its units.
pub(crate) fn arrivals_due<'a>(
    field: &Field<'a>,
    side: Side,
) -> Vec<(usize, &'a Arrival, Vec<UnitId>)> {
    let forces = field.battle.forces.iter().enumerate().filter(|(_, force)| force.side == side);
    let due = forces.filter_map(|(number, force)| {
        let Start::Arrives(arrival) = &force.start else { return None };
        let waits = |unit: &UnitId| {
            field[*unit].status == Status::Due && field[*unit].force == Some(number as u32)
        };
        let units = force.units.iter().copied().filter(waits).collect_vec();
        (!units.is_empty()).then_some((number, arrival, units))
    });
    due.collect_vec()
}

fn is_time_for(field: &Field<'_>, arrival: &Arrival) -> bool {
    let now = field.position.time;
    let is_behind = |(ahead, minutes): (UnitId, u16)| {
        let came = field.position.came.get(&field.card(ahead).id);
        came.is_some_and(|came| came.plus(minutes) <= now)
    };
    let is_called = arrival.awaits.as_ref().is_none_or(|rule| field.position.flags.contains(rule));
    arrival.time <= now && is_called && arrival.follows.is_none_or(is_behind)
}

pub(crate) fn stay_away(field: &mut Field<'_>, units: &[UnitId]) {
    for unit in units {
        field.change(*unit, |unit| {
            unit.remove();
            unit.status = Status::Absent;
        });
    }
}

/// Starts the clock of those who follow these units, and ends the goals that their coming ends.
fn note_arrival(field: &mut Field<'_>, arrival: &Arrival, units: &[UnitId]) {
    for force in &field.battle.forces {
        if let Start::Arrives(Arrival { follows: Some((ahead, _)), .. }) = &force.start
            && units.contains(ahead)
        {
            field.position.came.insert(field.card(*ahead).id.clone(), field.position.time);
        }
    }
    for formation in &arrival.recalls {
        field.position.formations[formation.0].on_goal = false;
    }
}

/// A unit's own entries, but for those that the enemy blocks. If he blocks them all, they are the
/// free hexes along the edge near them, in a zone that is wider for each further hex that he blocks.
pub(super) fn open_entries(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    let (board, named) = (&field.battle.board, &field[unit].entries);
    let free =
        |hex: &Hex| !step::is_shut_out(field, unit, *hex) && !step::is_pinned_in(field, unit, *hex);
    let open = named.iter().copied().filter(free).collect_vec();
    if !open.is_empty() {
        return open;
    }
    let zone = |range: u32| {
        let on_edge =
            |hex: &Hex| board.in_play(*hex) && hex.neighbours().any(|next| !board.in_play(next));
        let near = named.iter().flat_map(|entry| entry.within(range)).filter(on_edge);
        near.filter(|hex| !named.contains(hex)).collect::<SortedSet<_>>()
    };
    let range = u32::from(field.battle.tables.movement.blocked_entry);
    let blocked = zone(range).iter().filter(|hex| !free(hex)).count() as u32;
    let usable = |hex: &Hex| {
        !step::keeps_to_roads(field, unit) || board.cell(*hex).is_some_and(|cell| cell.on_road())
    };
    zone(range + blocked).into_iter().filter(|hex| free(hex) && usable(hex)).collect_vec()
}

/// Whether a unit that is ready may not put off its entry. A train may wait for its road to clear.
fn is_bound_to_enter(field: &Field<'_>, unit: UnitId) -> bool {
    let force = field[unit].force.and_then(|force| field.battle.forces.get(force as usize));
    let due = force
        .is_some_and(|force| matches!(&force.start, Start::Arrives(arrival) if !arrival.may_wait));
    let blocked = || !open_entries(field, unit).iter().any(|hex| field[unit].entries.contains(hex));
    field[unit].status == Status::Ready
        && due
        && !field.card(unit).train
        && !(step::keeps_to_roads(field, unit) && blocked())
}

/// The lines that would bring a unit onto the map as it is formed, the cheapest first.
fn ways_in(field: &Field<'_>, unit: UnitId) -> Vec<March> {
    let first = field[unit].entries.first().copied();
    let mut entries = open_entries(field, unit);
    entries.arrange_by(|hex| first.map(|own| own.distance(*hex)));
    let priced = entries
        .into_iter()
        .filter_map(|hex| Some((hex, Party::of(field, &[unit]).entry_cost(hex)?)));
    let Some((entry, cost)) = priced.min_by_key(|(_, cost)| *cost) else { return Vec::new() };
    let mut party = Party::of(field, &[unit]);
    party.enter_by(entry);
    let reach = party.reach_from(entry, &[(entry, cost.0)], party.most_points(false), |_| false);
    let ends = reach
        .hexes()
        .iter()
        .filter(|hex| field.fits(&[unit], **hex) && (**hex == entry || !party.halts_in(**hex)));
    let lines = ends.take(ENDS_TRIED).filter_map(|hex| reach.path(*hex)).map(|path| {
        let onward = (!path.is_empty()).then_some(Action::Move(path));
        March::of(unit, [Action::Enter(entry)].into_iter().chain(onward).collect_vec())
    });
    lines.collect_vec()
}

/// Reinforcements may not be delayed, so each that was given no line comes as far as the first hex
/// with room. One for which the column is too long comes next turn.
pub(super) fn bring_on_the_rest(play: &mut Play<'_>) {
    let (field, luck) = (&play.field, play.luck);
    let units = field.battle.roster.units().filter(|unit| field[*unit].status == Status::Ready);
    let own = units
        .filter(|unit| field.card(*unit).side == field.position.side && !play.moved.contains(unit));
    for unit in own.filter(|unit| is_bound_to_enter(field, *unit)).collect_vec() {
        // Nothing is rolled for on the way, and a line that fails must leave no trace.
        play.luck = Luck::Steady;
        let told = play.events.len();
        if ways_in(&play.field, unit).iter().any(|line| march::play_line(play, line).is_ok()) {
            play.events.insert(told, Event::Incident(unit, Incident::BroughtOn));
        }
        play.luck = luck;
    }
}

impl Play<'_> {
    fn roll_arrival(&mut self, force: usize, first: UnitId, needed: u32) -> bool {
        let (dice, roll) = self.two_dice(&format!("arrival {}", self.field.card(first).id));
        self.events.push(Event::ArrivalCheck { force, dice, needed });
        roll >= needed
    }

    /// Rolls, once in a player-turn, for whoever is due.
    pub(crate) fn call_reinforcements(&mut self, side: Side) {
        for (force, arrival, units) in arrivals_due(&self.field, side) {
            if !is_time_for(&self.field, arrival) {
                continue;
            }
            let blocked = arrival
                .unless_held
                .iter()
                .find(|hex| self.field.holder(**hex) == Some(side.opponent()));
            if let Some(&hex) = blocked {
                stay_away(&mut self.field, &units);
                self.events.push(Event::TurnedBack { force, hex });
                continue;
            }
            if arrival.roll.is_some_and(|needed| !self.roll_arrival(force, units[0], needed)) {
                continue;
            }
            if arrival.chance.is_some_and(|needed| !self.roll_arrival(force, units[0], needed)) {
                stay_away(&mut self.field, &units);
                continue;
            }
            let die = (arrival.entries.len() > 1).then(|| self.die("entry", units[0]));
            let entries = arrival.entries[die.map_or(0, |die| die.face as usize - 1)].clone();
            note_arrival(&mut self.field, arrival, &units);
            for unit in units {
                self.field.change(unit, |unit| {
                    (unit.status, unit.entries) = (Status::Ready, entries.clone())
                });
            }
            self.events.push(Event::Arrived { force, die, entries });
        }
    }
}
