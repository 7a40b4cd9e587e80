//! The counters that do not fight: leaders, the army's headquarters, its train and the wagons.

use super::survey::{NEIGHBOURHOOD, ZONE, power_of, rear, scaled};
use crate::arrange::Arrange;
use crate::fraction::Vp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::{Manoeuvre, Pace};
use crate::rule_sets::brigade::rules::command::{self, Ledger, Leeway, Task};
use crate::rule_sets::brigade::rules::movement::{self, End, Ways};
use crate::rule_sets::brigade::rules::turn::{March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, UnitId, fire, radius, victory};
use crate::rules::CounterKind;
use crate::sorted::{SortedMap, SortedSet};

/// A leader whose fall would give the enemy this much is kept out of the line.
const BOUNTY: Vp = Vp::whole(5);

/// A wagon leaves its place for troops that are this near.
const HAUL: u32 = 14;

/// An army's train keeps this far from the enemy, as all its guns depend on it (27.1).
const TRAIN_RANGE: u32 = 10;

/// An army's headquarters moves up once its aides take more turns than this.
const LONGEST_RIDE: u32 = 2;

/// How many of a counter's best ends are held against its orders before it is left standing.
const TRIES: usize = 60;

/// Moves a counter to the end of the lowest rank that its orders and its radius allow.
pub(super) fn ride<K: Ord>(
    rehearsal: &mut Rehearsal<'_>,
    ledger: Option<&Ledger>,
    unit: UnitId,
    rank: impl Fn(&Field<'_>, &End) -> K,
) {
    let field = rehearsal.field();
    let Some(here) = field[unit].hex.filter(|_| !rehearsal.has_moved(unit)) else { return };
    let (ways, leeway) = (Ways::of(field, unit), Leeway::of(rehearsal, ledger, unit));
    let mut ends = ways.ends.clone();
    ends.arrange_by(|end| (rank(field, end), end.spent));
    let allowed = |end: &End| {
        leeway.may_end(&ways.path(*end), &[end.hex])
            && (end.hex == here
                || (field.fits(&[unit], end.hex)
                    && radius::keeps_radius(field, unit, here, &[end.hex])))
    };
    let best = ends.into_iter().take(TRIES).find(allowed);
    if let Some(actions) = best.filter(|end| end.hex != here).map(|end| ways.actions(end)) {
        rehearsal.add(Order::March(March::of(unit, actions))).ok();
    }
}

/// Takes a counter to a hex, or as near it as is safe.
fn ride_to(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger, unit: UnitId, to: Hex) {
    let field = rehearsal.field();
    let Some(here) = field[unit].hex.filter(|here| *here != to) else { return };
    let (rides, side) = (movement::rides(field, to, here), field.position().side);
    ride(rehearsal, Some(ledger), unit, |field, end| {
        let exposed = end.hex != to && field.enemy_distance(side, end.hex) <= 1;
        (exposed, rides.cost(end.hex).unwrap_or(u32::MAX))
    });
}

/// 10.0a: each leader who has accepted an order rides to his headquarters. Gives the ledger as it
/// binds the moves that follow.
pub(super) fn touch_base(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger) -> Ledger {
    let (field, mut ledger) = (rehearsal.commanded(), ledger.clone());
    for command in command::commands(&field, field.position().side) {
        let waits = ledger.book(&field, command).is_some_and(|book| book.unimplemented);
        let ends = field.formation(command).leader.zip(field.headquarters_hex(command));
        let Some((leader, base)) = ends.filter(|_| waits) else { continue };
        ride_to(rehearsal, &ledger, leader, base);
        if rehearsal.field()[leader].hex == Some(base) {
            ledger.book_mut(&field, command).implement();
        }
    }
    ledger
}

/// The leader of a formation whose headquarters is another counter, if both are on the map. He
/// keeps with it, so that a new order takes effect at once, or can be sent (10.0a, 10.6b).
pub(super) fn seated_leader(field: &Field<'_>, formation: FormationId) -> Option<UnitId> {
    let card = field.formation(formation);
    let (leader, hq) = card.leader.zip(card.hq)?;
    field[leader].hex.and(field[hq].hex).map(|_| leader)
}

/// Brings that leader to where his headquarters has gone.
pub(super) fn keep_seat(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger, formation: FormationId) {
    let field = rehearsal.field();
    let seat = field.formation(formation).hq.and_then(|hq| field[hq].hex);
    if let Some((leader, seat)) = seated_leader(field, formation).zip(seat) {
        ride_to(rehearsal, ledger, leader, seat);
    }
}

/// Whether a leader is too dear to lose.
pub(super) fn is_dear(field: &Field<'_>, leader: UnitId) -> bool {
    victory::bounty_on(field, leader) >= BOUNTY
}

/// Takes each leader who is too dear to lose away from the enemy, and from the troops who draw his
/// fire. Gives them all, as they are to go nowhere else.
pub(super) fn shelter_leaders(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger) -> SortedSet<UnitId> {
    let field = rehearsal.commanded();
    let (side, safe) = (field.position().side, scaled(&field, NEIGHBOURHOOD));
    let dear = |unit: &UnitId| {
        let own = field.card(*unit).formation;
        // An army's commander is out of the line at his headquarters, and needed there.
        let needed =
            field.formation(own).level == Level::Army && seated_leader(&field, own).is_some();
        is_dear(&field, *unit)
            && !radius::rides_with_troops(&field, *unit)
            && field.headquarters(own).is_none_or(|hq| hq != *unit || field.is_independent(own))
            && !needed
    };
    let leaders: SortedSet<_> = field.present(side).filter(dear).collect();
    for &leader in &leaders {
        let base = field.headquarters_hex(field.card(leader).formation);
        ride(rehearsal, Some(ledger), leader, |field, end| {
            let nearness = safe.saturating_sub(field.enemy_distance(side, end.hex));
            let off = base.map(|base| base.distance(end.hex));
            (nearness, field.fighters(end.hex).next().is_some(), off)
        });
    }
    leaders
}

/// The headquarters of the command of an army that is likeliest to need orders.
fn busiest(field: &Field<'_>, ledger: &Ledger, army: FormationId) -> Option<Hex> {
    let side = field.position().side;
    let commands = command::commands(field, side).into_iter();
    let own = commands.filter(|command| field.formation(*command).army == army);
    field.headquarters_hex(own.max_by_key(|command| {
        let gap = field.headquarters_hex(*command).map(|hex| field.enemy_distance(side, hex));
        let near = gap <= Some(scaled(field, 2 * NEIGHBOURHOOD));
        (near, near && ledger.duty(field, *command).attacking, power_of(field, *command))
    })?)
}

/// 10.6a: the order that takes an army's headquarters out of danger, or up to the battle.
pub(super) fn new_seat(field: &Field<'_>, ledger: &Ledger, army: FormationId) -> Option<Task> {
    let (side, seat) = (field.position().side, field[field.formation(army).hq?].hex?);
    let book = ledger.book(field, army);
    book.is_none_or(|book| book.pending().next().is_none()).then_some(())?;
    let bound = ledger.duty(field, army).bound_for(seat);
    let (gap, clear) = (|hex| field.enemy_distance(side, hex), scaled(field, NEIGHBOURHOOD + 2));
    let to = if gap(bound.unwrap_or(seat)) < scaled(field, ZONE) {
        rear(field, seat, clear)?
    } else {
        let front = busiest(field, ledger, army).filter(|_| bound.is_none())?;
        let (rides, turn) = (movement::rides(field, front, seat), field.battle.tables.command.aide);
        rides.cost(seat).filter(|cost| *cost > LONGEST_RIDE.saturating_mul(turn.0))?;
        let near = |hex: &Hex| rides.cost(*hex).is_some_and(|cost| cost <= turn.0);
        rides.path(seat)?.into_iter().take_while(near).find(|hex| gap(*hex) >= clear)?
    };
    (to != seat).then_some(Task::Move { to, via: Vec::new(), until_enemy: None })
}

/// An army's own counters. Its headquarters goes where it has been told, with the commander. Any
/// others keep near its busiest command.
pub(super) fn attend_army(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    army: FormationId,
    sheltered: &SortedSet<UnitId>,
) {
    let field = rehearsal.commanded();
    let seat = field.formation(army).hq.and_then(|hq| Some((hq, field[hq].hex?)));
    if let Some((hq, here)) = seat {
        let bound = ledger.duty(&field, army).bound_for(here);
        bound.into_iter().for_each(|to| ride_to(rehearsal, ledger, hq, to));
        keep_seat(rehearsal, ledger, army);
    }
    let Some(to) = busiest(rehearsal.field(), ledger, army) else { return };
    let manoeuvre = Manoeuvre::of(army, to, Pace::March);
    let units = manoeuvre.units(&field);
    let is_train =
        |unit: UnitId| field.card(unit).kind == CounterKind::Wagon && field[unit].hex.is_some();
    for &train in units.iter().filter(|unit| is_train(**unit)) {
        follow_with_train(rehearsal, ledger, train, to);
    }
    let content = |unit: &UnitId| {
        let near = field[*unit].hex.is_some_and(|hex| hex.distance(to) <= scaled(&field, ZONE));
        field.is_independent(field.card(*unit).formation)
            || (near && field.gap_to_enemy(*unit) > scaled(&field, 2))
            || sheltered.contains(unit)
            || is_train(*unit)
            || [seat.map(|(hq, _)| hq), seated_leader(&field, army)].contains(&Some(*unit))
    };
    let reserved = units.into_iter().filter(content).collect();
    manoeuvre.carry_out(rehearsal, Some(ledger), &reserved);
}

/// The train comes as near the front as is safe, by the roads that it keeps to.
fn follow_with_train(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger, train: UnitId, front: Hex) {
    let field = rehearsal.field();
    let (side, safe) = (field.position().side, scaled(field, TRAIN_RANGE));
    let Some(rides) = field[train].hex.map(|here| movement::rides(field, front, here)) else {
        return;
    };
    ride(rehearsal, Some(ledger), train, |field, end| {
        let nearness = safe.saturating_sub(field.enemy_distance(side, end.hex));
        (nearness, rides.cost(end.hex).unwrap_or(u32::MAX))
    });
}

/// 28.2b and 28.4: an empty wagon goes to the train, and any other to the nearest of its
/// formation's units that is low on ammunition.
pub(super) fn wagon_posts(field: &Field<'_>, units: &[UnitId]) -> SortedMap<UnitId, Hex> {
    let is_wagon =
        |unit: &UnitId| field.card(*unit).kind == CounterKind::Wagon && !field.card(*unit).train;
    let post = |wagon: UnitId| {
        let (from, own) = (field[wagon].hex?, field.card(wagon).formation);
        let nearest = |units: &mut dyn Iterator<Item = UnitId>| {
            units.filter_map(|unit| field[unit].hex).min_by_key(|hex| from.distance(*hex))
        };
        let hex = if fire::loads(field, wagon) == Some(0) {
            let army = field.formation(field.formation(own).army);
            nearest(&mut army.units.iter().copied().filter(is_wagon))?
        } else {
            nearest(&mut field.members(own).filter(|unit| field[*unit].wants_ammunition()))
                .filter(|hex| from.distance(*hex) <= scaled(field, HAUL))?
        };
        Some((wagon, hex))
    };
    units.iter().copied().filter(is_wagon).filter_map(post).collect()
}
