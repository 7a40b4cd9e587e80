//! Sections 27 and 28: ammunition for guns and for small arms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Volley;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex, HexSet, RoadKind};
use crate::rule_sets::brigade::rules::battle::{Start, UNLIMITED_ROUNDS};
use crate::rule_sets::brigade::rules::turn::{Event, Incident, Play};
use crate::rule_sets::brigade::rules::{Field, Level, Status, UnitId, movement, special};
use crate::rules::CounterKind;
use crate::side::Side;

/// A side's artillery ammunition.
pub fn rounds(field: &Field<'_>, side: Side) -> u16 {
    field.position.ammunition.get(&side).copied().unwrap_or(0)
}

/// 27.1: the rounds that so many gun points need for one attack.
pub(super) fn rounds_for(field: &Field<'_>, gun_points: u32) -> u32 {
    gun_points.div_ceil(field.battle.tables.supply.guns_per_round.max(1).into())
}

fn carries_ammunition(field: &Field<'_>, unit: UnitId) -> bool {
    field.card(unit).kind == CounterKind::Wagon && !field.card(unit).train
}

/// 28.3: whether a unit is an army's supply train.
fn is_train(field: &Field<'_>, unit: UnitId) -> bool {
    carries_ammunition(field, unit)
        && field.formation(field.card(unit).formation).level == Level::Army
}

/// 28.2a: the supply points on a corps' wagon; none for any other unit, a train included.
pub fn loads(field: &Field<'_>, unit: UnitId) -> Option<u8> {
    let full = field.battle.tables.supply.wagon_load;
    let counts = full > 0 && carries_ammunition(field, unit) && !is_train(field, unit);
    counts.then(|| full.saturating_sub(field[unit].issued))
}

/// Where a side's trains are, or will enter, or have left; none if the scenario gives it no train.
fn depots(field: &Field<'_>, side: Side) -> Option<Vec<Hex>> {
    let roster = &field.battle.roster;
    let armies = roster
        .formations()
        .filter(|army| (roster[*army].side, roster[*army].level) == (side, Level::Army));
    let units = armies.flat_map(|army| roster[army].units.iter().copied());
    let trains = units
        .filter(|unit| is_train(field, *unit) && field[*unit].status != Status::Absent)
        .collect_vec();
    let hexes = |train: &UnitId| {
        let force = field[*train].force.and_then(|force| field.battle.forces.get(force as usize));
        match (field.last_seen(*train), force.map(|force| &force.start)) {
            (Some(hex), _) => vec![hex],
            (None, Some(Start::Arrives(arrival))) if field[*train].entries.is_empty() => {
                arrival.entries.concat()
            }
            _ => field[*train].entries.clone(),
        }
    };
    (!trains.is_empty()).then(|| trains.iter().flat_map(hexes).collect_vec())
}

/// 27.1 and 14.1b: whether guns in a hex have a path to their army's train: a few hexes of any
/// ground, and then roads, clear of the enemy and of his zones where no friend stands.
pub fn is_supplied(field: &Field<'_>, side: Side, hex: Hex) -> bool {
    let Some(depots) = depots(field, side) else { return true };
    let is_clear = |hex: Hex| {
        field.holder(hex).map_or_else(|| !field.in_enemy_zone(side, hex), |holder| holder == side)
    };
    let gap = |hex: Hex| depots.iter().map(|depot| depot.distance(hex)).min();
    let across = |from: Hex, way| {
        movement::ride_cost(field, from, way).filter(|_| is_clear(from.step(way))).map(|_| 1)
    };
    let near = field.battle.board.reach(hex, field.battle.tables.supply.off_road.into(), across);
    // The nearest to a train is tried first, so an open road is found without a search of them all.
    let mut seen = HexSet::new(&field.battle.board);
    near.hexes().iter().for_each(|hex| seen.set(*hex, true));
    let mut open: BinaryHeap<_> =
        near.hexes().iter().map(|hex| Reverse((gap(*hex), *hex))).collect();
    while let Some(Reverse((Some(range), from))) = open.pop() {
        if range == 0 {
            return true;
        }
        for way in Direction::ALL {
            let (to, road) = (from.step(way), movement::hexside(field, from, way).road);
            if matches!(road, Some(RoadKind::Main | RoadKind::Road))
                && !seen.contains(to)
                && field.battle.board.in_play(to)
                && is_clear(to)
            {
                seen.set(to, true);
                open.push(Reverse((gap(to), to)));
            }
        }
    }
    false
}

/// Steps 2 and 7 of 20.0: the guns' rounds, and the small arms that run low on that roll.
pub(super) fn spend(play: &mut Play<'_>, volley: &Volley, roll: u32) {
    let table = &play.field.battle.tables.fire;
    let firers = volley.shots.iter().map(|shot| shot.firer);
    let (guns, troops): (Vec<_>, Vec<_>) =
        firers.partition(|firer| play.field.card(firer.unit).is_guns());
    if let Some(side) = guns.first().map(|firer| play.field.card(firer.unit).side) {
        let needed = rounds_for(&play.field, guns.iter().map(|firer| firer.weight.floor()).sum());
        let rounds = play.field.position.ammunition.entry(side).or_default();
        if (1..UNLIMITED_ROUNDS).contains(rounds) {
            *rounds = rounds.saturating_sub(needed.try_into().unwrap_or(u16::MAX));
            play.events.extend((*rounds == 0).then_some(Event::OutOfRounds(side)));
        }
    }
    for firer in troops.into_iter().filter(|_| roll >= table.low_ammunition) {
        let (unit, hex) = (firer.unit, firer.from);
        if !play.field.is_low(unit, hex) {
            play.field.change(unit, |unit| {
                let part = unit.hexes().position(|own| own == hex).unwrap_or(0);
                unit.low_ammunition.insert(part as u8);
            });
            play.events.push(Event::LowOnAmmunition { unit, hex });
        } else if table.runs_out && !play.field[unit].no_ammunition {
            play.field.change(unit, |unit| unit.no_ammunition = true);
            play.events.push(Event::OutOfAmmunition(unit));
        }
    }
}

/// 28.4b: whether a unit is of a wagon's own command, by birth or by attachment.
fn is_served_by(field: &Field<'_>, unit: UnitId, wagon: UnitId) -> bool {
    let (roster, own) = (&field.battle.roster, field.card(wagon).formation);
    let mut born =
        std::iter::successors(Some(field.card(unit).formation), |part| roster[*part].parent);
    born.any(|above| above == own) || field.chain(unit).any(|above| above == own)
}

/// Wagons near a train fill up. Then a brigade that is low draws on a train, else on a wagon of its
/// own command, else on a wing's, or one whose own command has nobody left who is low.
pub(super) fn issue(play: &mut Play<'_>, side: Side) {
    let field = &play.field;
    let (trains, wagons): (Vec<_>, Vec<_>) = field
        .present(side)
        .filter(|unit| carries_ammunition(field, *unit))
        .partition(|unit| is_train(field, *unit));
    let mut wanting =
        field.present(side).filter(|unit| field[*unit].wants_ammunition()).collect_vec();
    let reaches = |field: &Field<'_>, source: UnitId, unit: UnitId| {
        let range = field.battle.tables.fire.resupply_range;
        field[source].hex.is_some_and(|at| field[unit].hexes().any(|hex| at.distance(hex) <= range))
    };
    let by_train =
        |field: &Field<'_>, unit| trains.iter().any(|train| reaches(field, *train, unit));
    for &wagon in &wagons {
        if play.field[wagon].issued > 0 && by_train(&play.field, wagon) {
            play.field.change(wagon, |wagon| wagon.issued = 0);
            play.tell(wagon, Incident::Reloaded);
        }
    }
    for strangers in [false, true] {
        for unit in wanting.clone() {
            let field = &play.field;
            let wagon = wagons.iter().copied().find(|wagon| {
                let idle = || !wanting.iter().any(|other| is_served_by(field, *other, *wagon));
                let common = special::is_wing(field, field.card(*wagon).formation);
                loads(field, *wagon) > Some(0)
                    && reaches(field, *wagon, unit)
                    && (is_served_by(field, unit, *wagon) || (strangers && (common || idle())))
            });
            match wagon {
                _ if by_train(field, unit) => {}
                Some(wagon) => play.field.change(wagon, |wagon| wagon.issued += 1),
                None => continue,
            }
            wanting.retain(|other| *other != unit);
            play.field.change(unit, |unit| {
                unit.low_ammunition.clear();
                unit.no_ammunition = false;
            });
            play.events.push(Event::Resupplied(unit));
        }
    }
}
