//! The optional rule of 12.2: a column is strung out along its road. The tail stands in the hexes
//! that the head has last come through.

use super::march::Progress;
use super::{bridges, step};
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Form, Optional, State, Unit, UnitId, lines};
use crate::rules::{Mistake, refuse};

/// Whether another column, battery or wagon takes up the road in a hex.
pub(super) fn fills_road(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let on_wheels_or_foot = |one: UnitId| !field.card(one).kind.is_staff();
    let fills = |other: &UnitId| {
        *other != unit && on_wheels_or_foot(*other) && !field[*other].form.is_some_and(Form::fires)
    };
    field.battle.plays(Optional::RoadSpace)
        && on_wheels_or_foot(unit)
        && field.stack(hex).iter().any(fills)
}

/// The tail of a unit whose head has come to a hex by way of its `wake`, the latest hex first. It
/// is drawn in as its rear leaves the road, and bunches up short of other troops.
fn tail(field: &Field<'_>, unit: UnitId, head: Hex, wake: &[Hex]) -> Vec<Hex> {
    let (mut hexes, mut on_road) = (vec![head], 0);
    for &hex in wake.iter().take(lines::road_length(field, unit) as usize - 1) {
        if hexes.contains(&hex) || field.fighters(hex).any(|other| other != unit) {
            break;
        }
        let way = hexes.last().and_then(|ahead| hex.side_to(*ahead));
        if way.is_some_and(|way| bridges::hexside(field, hex, way).road.is_some()) {
            on_road = hexes.len();
        }
        hexes.push(hex);
    }
    hexes[1..=on_road].to_vec()
}

/// What it costs the rear of such a tail to come up to the head.
pub(super) fn closing_cost(
    field: &Field<'_>,
    (unit, form): (UnitId, Option<Form>),
    head: Hex,
    wake: &[Hex],
) -> Mp {
    let tail = tail(field, unit, head, wake);
    let steps = tail.iter().zip([&head].into_iter().chain(&tail));
    let toll = |(from, to): (&Hex, &Hex)| {
        step::ground_toll(field, unit, form, *from, from.side_to(*to)?, false).ok()
    };
    steps.filter_map(toll).map(|toll| toll.cost).sum()
}

/// The tail comes up, and the whole has then spent what its rear has.
pub(super) fn close_up(play: &mut Play<'_>, progress: &mut Progress) -> Result<(), Box<Mistake>> {
    let (field, unit) = (&play.field, progress.first());
    let Some(head) = field[unit].hex.filter(|_| !progress.wake.is_empty()) else { return Ok(()) };
    let form = field[unit].form;
    let cost = closing_cost(field, (unit, form), head, &progress.wake);
    let left = step::allowance(field, unit, form).less(progress.spent[0]);
    if cost > left {
        let name = field.name(unit);
        let cause = format!("{name} needs {cost} MP to close up its column, and has {left} left");
        return Err(refuse("12.2", cause, "move less far, or close up next turn"));
    }
    progress.spent[0] += cost;
    progress.spread.gathered |= !field[unit].extension.is_empty();
    progress.wake.clear();
    play.field.change(unit, Unit::contract);
    Ok(())
}

/// Lays out the tail of a unit that has ended its march.
pub(super) fn string_out(play: &mut Play<'_>, progress: &Progress) {
    let (field, unit) = (&play.field, progress.first());
    let marched = !progress.trail.is_empty() && field[unit].state != State::Routed;
    let Some(head) = field[unit].hex.filter(|_| marched) else { return };
    let tail = tail(field, unit, head, &progress.wake);
    if !tail.is_empty() {
        play.field.change(unit, |unit| unit.extend(&tail));
    }
}
