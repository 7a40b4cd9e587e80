//! Rule 7.4: falling back.

use std::cmp::Reverse;

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::fire_and_fury::rules::tables::Back;
use crate::rule_sets::fire_and_fury::rules::turn::{End, Event, Play};
use crate::rule_sets::fire_and_fury::rules::{Arm, Form, movement};
use crate::rules::UnitId;

/// The hexes that a unit may go beyond its distance, to find room behind its friends.
const OVERSHOOT: u32 = 3;

/// Drives a unit from a threat. Each hex must be further from it than the last, and the ground
/// costs nothing.
pub(super) fn retreat(play: &mut Play<'_>, unit: UnitId, threat: Hex, back: Back) {
    let (field, battle) = (&play.field, play.field.battle);
    let (card, state) = (field.card(unit), &field[unit]);
    let Some(start) = state.hex else { return };
    let full = battle.tables.hexes(battle.gait(card.arm, state.form).rate.inches);
    let distance = if back == Back::Step { 1 } else { full.max(1) };
    let reach = battle.board.reach(start, distance + OVERSHOOT, |hex, way| {
        let next = hex.step(way);
        let open = battle.barrier(hex, way).is_none() && !field.is_hostile(next, card.side);
        (open && threat.distance(next) > threat.distance(hex)).then_some(1)
    });
    let steps = |hex: Hex| reach.cost(hex).unwrap_or(0);
    let far_enough = |hex: Hex| {
        steps(hex) >= distance || (back == Back::Clear && !field.is_in_range(hex, card.side))
    };
    let told = play.doctrine(unit).and_then(|told| told.rear(field, unit));
    let rear = told.unwrap_or(battle.rear(card.side));
    let merit =
        |hex: Hex| (movement::halt(field, unit, hex, true).is_some(), hex.distance(rear), hex);
    let free = || reach.hexes().iter().copied().filter(|hex| field.crowder(unit, *hex).is_none());
    let end = free().filter(|hex| far_enough(*hex)).min_by_key(|hex| (steps(*hex), merit(*hex)));
    // The edge of the map and a crowd of friends stop a retreat, but trap nobody.
    let at_edge = |hex: Hex| hex.neighbours().any(|next| !battle.board.holds(next));
    let trapped =
        !reach.hexes().iter().any(|hex| far_enough(*hex) || (*hex != start && at_edge(*hex)));
    if trapped && (state.disordered || card.arm == Arm::Battery) {
        return play.remove(unit, End::Trapped);
    }
    let end = end.or_else(|| free().min_by_key(|hex| (Reverse(steps(*hex)), merit(*hex))));
    let Some(end) = end.filter(|end| *end != start) else { return };
    let path = [start].into_iter().chain(reach.path(end).unwrap_or_default()).collect_vec();
    let state = play.field.unit_mut(unit);
    state.facing = Some(end.sides_toward(threat)[0]);
    if card.arm == Arm::Battery {
        state.form = Some(Form::Limbered);
    }
    play.field.place(unit, end);
    play.events.push(Event::Retreated { unit, path });
    play.clear_leaders();
}
