//! 17.2b: the rest of a line follows a part that has retreated, or has gone forward alone.

use super::way_back::{Rear, is_open};
use super::{retreat, set_states, share_state, share_states};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::{self, Body};
use crate::rule_sets::brigade::rules::turn::{Incident, Play};
use crate::rule_sets::brigade::rules::{Field, State, UnitId, leaders, lines};
use crate::rules::Choice;

/// Brings a unit's other parts into touch with the one in `lead`. If that has retreated from a
/// `rear`, they retreat too, one state the worse.
pub(crate) fn keep_touch(play: &mut Play<'_>, unit: UnitId, lead: Hex, rear: Option<&Rear>) {
    let state = &play.field[unit];
    let Some(parent) = state.hex.filter(|_| !state.extension.is_empty()) else { return };
    if lines::has_tail(&play.field, state) {
        return share_states(play, unit);
    }
    if lines::stands_in(&play.field, unit, lead) {
        follow(play, unit, parent, lead, rear);
    }
    for wing in play.field[unit].extension.clone() {
        if let Some(parent) =
            play.field[unit].hex.filter(|_| lines::stands_in(&play.field, unit, wing))
        {
            follow(play, unit, wing, parent, rear);
        }
    }
    lines::close_ranks(&mut play.field, unit);
    share_states(play, unit);
}

/// The hexes by which a part comes beside another, if the way is open.
fn way_beside(field: &Field<'_>, unit: UnitId, mut here: Hex, goal: Hex) -> Option<Vec<Hex>> {
    let (side, mut path) = (field.card(unit).side, Vec::new());
    while here.distance(goal) > 1 {
        let nearer = |way: &Direction| here.step(*way).distance(goal) < here.distance(goal);
        let ways = Direction::ALL
            .into_iter()
            .filter(|way| nearer(way) && is_open(field, unit, here, *way));
        let steps = ways.map(|way| here.step(way));
        here =
            steps.min_by_key(|to| (field.in_enemy_zone(side, *to), field.holder(*to).is_some()))?;
        path.push(here);
    }
    Some(path)
}

fn follow(play: &mut Play<'_>, unit: UnitId, from: Hex, goal: Hex, rear: Option<&Rear>) {
    if from.distance(goal) <= 1 {
        return;
    }
    let field = &play.field;
    // 12.1: only a retreat overstacks a hex.
    let has_room = |end: &Hex| field.has_room(*end, &[(unit, field.strength_in(unit, from))]);
    let path = way_beside(field, unit, from, goal)
        .filter(|path| play.chain_left > 0 && (rear.is_some() || path.last().is_none_or(has_room)));
    if rear.is_some() {
        play.tell(unit, Incident::Dragged);
        set_states(play, &[unit], from, State::worsened);
    }
    match (path, rear) {
        (Some(path), Some(rear)) => {
            play.chain_left -= 1;
            let stack = fire::body(&play.field, from);
            let goes = |other: &UnitId| {
                let guns = play.field.card(*other).is_guns();
                *other == unit || (guns && play.chooses(*other, Choice::GoAlong) == Some(true))
            };
            let units = stack.units.iter().copied().filter(goes).collect_vec();
            let leaders =
                if units.len() == stack.units.len() { stack.leaders.clone() } else { Vec::new() };
            retreat::run(
                play,
                &Body { units, leaders, ..stack },
                &path,
                &Rear::from(rear.threats.clone()),
            );
        }
        (Some(path), None) => {
            let mut here = from;
            for to in path {
                leaders::overrun(play, unit, to);
                lines::shift(&mut play.field, unit, std::mem::replace(&mut here, to), to);
                play.occupy(unit, &[to]);
            }
            // 13.0.
            let other = play.field.fighters(here).find(|other| *other != unit);
            if let Some(facing) = other.map(|other| play.field[other].wing(here).facing) {
                play.field.change(unit, |unit| unit.edit_wing(here, |wing| wing.facing = facing));
            }
        }
        // With no way to follow, its men find their own way to the rest.
        (None, _) => {
            lines::shift(&mut play.field, unit, from, goal);
            share_state(play, goal);
        }
    }
}
