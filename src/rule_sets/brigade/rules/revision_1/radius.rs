//! Rule 8.1: the radius, which zones of control do not block, and which is judged after the moves.

use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Status, UnitId, chain, movement,
};
use crate::rules::CounterKind;

pub(super) const PROCEDURES: radius::Procedures =
    radius::Procedures { zone_blocks: |_, _, _| false, is_ahead: |_, _| false, keeps_radius };

fn keeps_radius(field: &Field<'_>, unit: UnitId, from: Hex, hexes: &[Hex]) -> bool {
    let nearer = |link: Link| {
        hexes.first().is_some_and(|to| movement::is_nearer(field, link.hex, *to, from))
    };
    if awaits_corps(field, unit) {
        return hexes == [from];
    }
    radius::in_radius_at(field, unit, hexes)
        || hexes.first().is_some_and(|to| gives_ground(field, unit, from, *to))
        || radius::links(field, unit).into_iter().any(nearer)
}

/// Rule 8.1: whether this is one step back from an enemy close by, which no radius forbids. So
/// troops whose attack has stopped can always obey.
pub(super) fn gives_ground(field: &Field<'_>, unit: UnitId, from: Hex, to: Hex) -> bool {
    let gap = |hex| field.enemy_distance(field.card(unit).side, hex);
    // An extended line may have a wing in range while its centre is a hex further off.
    let near = field.battle.tables.command.engaged_within.saturating_add(1);
    from.distance(to) == 1 && gap(from) <= near && gap(to) > gap(from)
}

/// Rule 3.7: whether a division's leader must halt, as his corps has neither a headquarters on
/// the field nor a printed order.
pub(super) fn awaits_corps(field: &Field<'_>, leader: UnitId) -> bool {
    let card = field.card(leader);
    let missing = |corps: FormationId| {
        let away = |hq: UnitId| matches!(field[hq].status, Status::Due | Status::Absent);
        field.formation(corps).level == Level::Corps
            && field.headquarters(corps).is_some_and(away)
            && field.battle.printed_orders.iter().all(|(holder, _)| *holder != corps)
    };
    card.kind == CounterKind::Leader
        && !chain::is_command(field, card.formation)
        && field.parent(card.formation).is_some_and(missing)
}
