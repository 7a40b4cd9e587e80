//! 10.0c, 25.4d, 25.4e and 28.2e: leaders, headquarters and wagons that are left to the enemy.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Incident, Play};
use crate::rule_sets::brigade::rules::{Field, Level, Status, Unit, UnitId, movement, radius};
use crate::rules::{CounterKind, Heading};

/// The hexes of the troops and guns in a counter's own formation.
pub(super) fn own_stacks(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    let members = field.members(field.card(unit).formation);
    members
        .filter(|one| field.card(*one).kind.fights())
        .flat_map(|one| field[one].hexes())
        .collect_vec()
}

/// The nearest of these to a hex, but for that one. Of several, it is the nearest to the counter's
/// standing order's hex, or else the furthest from the enemy.
fn nearest(play: &Play<'_>, unit: UnitId, from: Hex, hexes: Vec<Hex>) -> Option<Hex> {
    let (field, toward) = (&play.field, play.heading(unit, Heading::Refuge));
    let card = field.card(unit);
    // An army's headquarters may go to any unit at all.
    let free = toward.is_some()
        && card.kind == CounterKind::Hq
        && field.formation(card.formation).level == Level::Army;
    hexes.into_iter().filter(|to| *to != from).min_by_key(|to| {
        let safety = std::cmp::Reverse(field.enemy_distance(card.side, *to));
        (
            if free { 0 } else { from.distance(*to) },
            toward.map(|hex| hex.distance(*to)),
            safety,
            *to,
        )
    })
}

/// The nearest stack of its command, else of its side, else any hex beside that is free of the enemy.
fn refuge(play: &Play<'_>, unit: UnitId, from: Hex) -> Option<Hex> {
    let field = &play.field;
    let free = |hex: &Hex| {
        movement::can_stand_in(field, unit, *hex).is_ok()
            && !movement::is_shut_out(field, unit, *hex)
    };
    nearest(play, unit, from, own_stacks(field, unit))
        .or_else(|| {
            nearest(play, unit, from, field.held_hexes(field.card(unit).side).collect_vec())
        })
        .or_else(|| nearest(play, unit, from, from.neighbours().filter(free).collect_vec()))
}

/// A wagon is destroyed, and the others flee. A corps must then retreat, and an army's headquarters
/// is on the move.
pub(super) fn scatter(play: &mut Play<'_>, by: UnitId, hex: Hex) {
    let enemy = play.field.card(by).side.opponent();
    let mut caught = play.field.stack(hex).to_vec();
    caught.retain(|unit| play.field.card(*unit).side == enemy);
    for unit in caught {
        let card = play.field.card(unit);
        match refuge(play, unit, hex).filter(|_| card.kind != CounterKind::Wagon) {
            Some(to) => play.displace(unit, hex, to, true),
            None => play.destroy(unit),
        }
        if card.kind == CounterKind::Hq {
            play.field.position.formations[card.formation.0].overrun = true;
        }
    }
}

/// 25.4d: the leaders of a stack that has been destroyed go to the nearest of their commands'.
pub(crate) fn leave_the_fallen(play: &mut Play<'_>, hex: Hex) {
    if play.field.holder(hex).is_some() {
        return;
    }
    for leader in play.field.leaders(hex).collect_vec() {
        match nearest(play, leader, hex, own_stacks(&play.field, leader)) {
            Some(to) => play.displace(leader, hex, to, false),
            None => retire_if_idle(play, leader),
        }
    }
}

/// 10.0a and 25.4d: a leader with none of its units left, or to come, leaves play.
fn retire_if_idle(play: &mut Play<'_>, leader: UnitId) {
    let (field, formation) = (&play.field, play.field.card(leader).formation);
    let units = || {
        let members = field.members(formation);
        members.filter(|one| field.card(*one).kind.fights() && field[*one].status != Status::Absent)
    };
    // A chief of artillery may yet be given other guns.
    let led = |one| field.card(one).is_troops() || radius::rides_with_troops(field, leader);
    if units().all(|one| field[one].status == Status::Gone) && units().any(led) {
        play.tell(leader, Incident::NoCommand);
        play.field.change(leader, Unit::remove);
    }
}

/// The same for each of the mover's leaders below a corps', who may not stand alone.
pub(crate) fn retire_the_idle(play: &mut Play<'_>) {
    let field = &play.field;
    let present = field.present(field.position.side);
    let leaders = present.filter(|unit| field.card(*unit).kind == CounterKind::Leader);
    let is_junior =
        |unit: &UnitId| field.formation(field.card(*unit).formation).level < Level::Corps;
    for leader in leaders.filter(is_junior).collect_vec() {
        retire_if_idle(play, leader);
    }
}
