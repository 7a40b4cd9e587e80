//! 10.3b and 10.4: commands that must give way.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::own_formations;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Event, Order, Play, Strain};
use crate::rule_sets::brigade::rules::{
    Field, Form, FormationId, Optional, UnitId, chain, fire, movement, special,
};
use crate::rules::Heading;
use crate::sorted::SortedSet;

/// The most hexes that a unit is pushed, whatever the tables give as small-arms range.
const LONGEST_PUSH: u32 = 12;

/// What the ledger has done to a command, and all can see in its next movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setback {
    /// 10.3b: its attack has stopped.
    Stopped,
    /// Page 26: its defence has failed.
    Beaten,
    /// Page 26: it has fought too long with no order.
    Orderless,
}

impl Setback {
    /// Every setback.
    pub const ALL: [Setback; 3] = [Self::Stopped, Self::Beaten, Self::Orderless];

    /// Its word in the grammar.
    pub fn name(self) -> &'static str {
        ["stopped", "beaten", "orderless"][self as usize]
    }
}

/// 10.0c and page 26: why a command must make an emergency retreat in this turn, if it must.
pub fn forced_retreat(field: &Field<'_>, command: FormationId) -> Option<&'static str> {
    let state = &field.position[command];
    let why = match state.setback {
        Some(Setback::Beaten) => "its defence has failed",
        Some(Setback::Orderless) => "it has fought too long with no order",
        _ if state.overrun && !field.battle.plays(Optional::RadiusOnly) => {
            "its headquarters has been overrun"
        }
        _ => return None,
    };
    chain::is_command(field, command).then_some(why)
}

/// The mover's commands that retreat in a step with these orders.
pub(super) fn retreating<'o>(
    field: &Field<'_>,
    orders: impl Iterator<Item = &'o Order>,
) -> SortedSet<FormationId> {
    let chosen = orders.filter_map(|order| match order {
        Order::Retreat(command) => Some(*command),
        _ => None,
    });
    let forced = own_formations(field).filter(|command| forced_retreat(field, *command).is_some());
    chosen.chain(forced).collect()
}

/// 10.4: every brigade checks for stragglers upon the decision to retreat. The last player-turn's
/// attacks have now been answered, and are forgotten.
pub(super) fn sound_retreats(play: &mut Play<'_>, orders: &[Order]) {
    for command in retreating(&play.field, orders.iter()) {
        if !orders.contains(&Order::Retreat(command)) {
            play.events.push(Event::EmergencyRetreat(command));
        }
        for unit in chain::followers(&play.field, command).collect_vec() {
            fire::check_stragglers(play, unit, Strain::EmergencyRetreat);
        }
    }
    for formation in own_formations(&play.field).collect_vec() {
        let state = &mut play.field.position.formations[formation.0];
        (state.overrun, state.engaged) = (false, false);
        state.attacked_by.clear();
        state.attacked_in.clear();
    }
}

/// The shortest way out of small-arms range to an empty hex, never nearer the enemy. Of those it
/// takes the one nearest `toward`, or else the furthest from the `threat`.
fn way_out(field: &Field<'_>, unit: UnitId, threat: Hex, toward: Option<Hex>) -> Option<Vec<Hex>> {
    let (side, range) = (field.card(unit).side, field.battle.tables.command.engaged_within);
    let (from, gap) = (field[unit].hex?, |hex| field.enemy_distance(side, hex));
    let form =
        field[unit].form.map(|form| if form == Form::Unlimbered { Form::Limbered } else { form });
    let step = |hex: Hex, way| {
        let to = hex.step(way);
        let open = movement::ground_toll(field, unit, form, hex, way, false).is_ok()
            && field.stack(to).iter().all(|other| field.card(*other).side == side);
        (open && gap(to) >= gap(hex)).then_some(1)
    };
    let ways = field.battle.board.reach(from, range.saturating_add(2).min(LONGEST_PUSH), step);
    let is_clear = |hex: &&Hex| {
        gap(**hex) > range
            && field.fighters(**hex).all(|other| other == unit)
            && field.fits(&[unit], **hex)
    };
    let end = ways.hexes().iter().filter(is_clear).min_by_key(|hex| {
        let (from, to) = (threat.plane(), hex.plane());
        let off = (to.0 - from.0).pow(2) + 3 * (to.1 - from.1).pow(2);
        (ways.cost(**hex), toward.map(|goal| goal.distance(**hex)), Reverse(off), **hex)
    })?;
    ways.path(*end)
}

/// 10.3b: the enemy pushes back the units of a stopped attack that are still in small-arms range.
pub(super) fn push_back(play: &mut Play<'_>, _: &[Order]) {
    let (side, range) = (play.field.position.side, play.field.battle.tables.command.engaged_within);
    for command in own_formations(&play.field).collect_vec() {
        if play.field.position.formations[command.0].setback.take() != Some(Setback::Stopped) {
            continue;
        }
        for unit in chain::followers(&play.field, command).collect_vec() {
            let field = &play.field;
            let near =
                field[unit].hexes().filter_map(|hex| field.held(side.opponent()).nearest(hex));
            let bound = !special::is_roaming(field, unit)
                && !special::is_outpost(field, unit)
                && !field.is_independent(field.posting(unit));
            let Some((_, threat)) = near.min().filter(|(gap, _)| bound && *gap <= range) else {
                continue;
            };
            let toward = field.fighters(threat).find_map(|foe| play.heading(foe, Heading::Push));
            let Some((from, path)) = field[unit].hex.zip(way_out(field, unit, threat, toward))
            else {
                continue;
            };
            if field[unit].form == Some(Form::Unlimbered) {
                // 26.6b.
                if field.in_enemy_zone(side, from) {
                    fire::check_gun_loss(play, unit);
                }
                if play.field[unit].hex.is_none() {
                    continue;
                }
                play.field.change(unit, |unit| unit.form = Some(Form::Limbered));
            }
            play.field.put(unit, path.last().copied().unwrap_or(from));
            if path.is_empty() {
                play.events.push(Event::Contracted(unit));
                continue;
            }
            play.occupy(unit, &path);
            play.events.push(Event::Retreated { unit, from, path });
        }
    }
}
