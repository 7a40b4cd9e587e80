//! Pages 29 to 31, the optional extended movement: what both players see of a hidden march. The
//! march itself is in its owner's ledger, and in `command::hidden`.

use serde::{Deserialize, Serialize};

use super::turn::{Claim, Event, Order, Play};
use super::{Battle, Field, FormationId, Optional, Position, UnitId, chain, fire};
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::Hex;
use crate::rules::{CounterKind, Mistake, ensure, is_default};

/// Where a position notes the hexes that the last player-turn's hidden marches went through.
const TRODDEN: &str = "page 30";

/// The points that a hidden march spends in the turn in which it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Burst {
    /// The infantry's. The other arms have as many turns' worth of their own.
    pub points: u8,
    /// What forced marches add for the infantry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: u8,
}

/// A unit's allowance, given its usual one.
pub(crate) fn allowance(field: &Field<'_>, unit: UnitId, usual: Mp) -> Mp {
    let played = field.battle.plays(Optional::HiddenMarches);
    let command = played.then(|| chain::command_of(field, unit)).flatten();
    let Some(burst) = command.and_then(|command| field.position[command].burst) else {
        return usual;
    };
    let turn = field.battle.tables.movement.column.allowance.0.max(1);
    let forced = if field.card(unit).kind == CounterKind::Infantry { burst.forced } else { 0 };
    Parts(usual.0.saturating_mul(Mp::whole(burst.points.into()).0) / turn)
        + Mp::whole(forced.into())
}

/// Makes a claim about a hidden march, if this is one that is possible.
pub(super) fn declare(play: &mut Play<'_>, claim: Claim) -> Option<Result<(), Box<Mistake>>> {
    let (field, command) = (&play.field, claim.formation());
    field.battle.plays(Optional::HiddenMarches).then_some(())?;
    match claim {
        Claim::March(_, burst)
            if chain::is_command(field, command) && field.position[command].burst.is_none() =>
        {
            play.field.position.formations[command.0].burst = Some(burst);
        }
        Claim::Stragglers(..) if !play.events.iter().any(|told| is_strain(told, command)) => {}
        _ => return None,
    }
    play.events.push(Event::Claimed(claim));
    Some(Ok(()))
}

fn is_strain(event: &Event, of: FormationId) -> bool {
    matches!(event, Event::Claimed(Claim::Stragglers(formation, ..)) if *formation == of)
}

/// R5: losses are public, so the checks for secret forced marches are made once they are claimed.
pub(super) fn check_stragglers(play: &mut Play<'_>, orders: &[Order]) {
    for order in orders {
        let &Order::Claim(Claim::Stragglers(formation, light, heavy)) = order else { continue };
        let (field, command) = (&play.field, chain::command_over(&play.field, formation));
        let marched = |unit: &UnitId| {
            field.card(*unit).kind == CounterKind::Infantry
                && chain::command_of(field, *unit) == command
        };
        for unit in field.members(formation).filter(marched).collect_vec() {
            for heavy in (0..light).map(|_| false).chain((0..heavy).map(|_| true)) {
                if play.field[unit].hex.is_some() {
                    fire::check_marching(play, unit, heavy);
                }
            }
        }
    }
}

/// Page 30: whether an attack from so far off sets a hidden march going. That is four hexes, on
/// the brigade maps.
pub(super) fn is_alarming(field: &Field<'_>, range: u32) -> bool {
    field.battle.plays(Optional::HiddenMarches)
        && range <= field.battle.tables.command.engaged_within.saturating_mul(2)
}

/// Whether one of the enemy's hidden marches has just gone through a hex.
pub(super) fn is_trodden(field: &Field<'_>, hex: Hex) -> bool {
    field.position.noted.get(TRODDEN).is_some_and(|hexes| hexes.contains(&hex))
}

/// As a movement phase ends, the mover's marches are over and his opponent's may have been found.
pub(super) fn close_movement(play: &mut Play<'_>) {
    let (field, side) = (&play.field, play.field.position.side);
    if !field.battle.plays(Optional::HiddenMarches) {
        return;
    }
    let command =
        |unit: UnitId| chain::command_of(field, unit).filter(|_| field.card(unit).kind.fights());
    let burst = |unit: &UnitId| command(*unit).is_some_and(|it| field.position[it].burst.is_some());
    let paths = play.events.iter().filter_map(|event| match event {
        Event::Moved { units, path, .. } if units.iter().any(burst) => Some(path),
        _ => None,
    });
    let trodden = paths.flatten().copied().collect();
    let near =
        |unit: &UnitId| field.gap_to_enemy(*unit) <= field.battle.tables.command.engaged_within;
    let found = field.present(side.opponent()).filter(near).filter_map(command).collect_vec();
    play.for_formations(side, |state| (state.burst, state.alarmed) = (None, false));
    let position = &mut play.field.position;
    found.into_iter().for_each(|command| position.formations[command.0].alarmed = true);
    position.noted.insert(TRODDEN.to_owned(), trodden);
    position.noted.retain(|name, hexes| name != TRODDEN || !hexes.is_empty());
}

/// Checks a position that these rules did not compute.
pub(super) fn check_position(battle: &Battle, position: &Position) -> Result<(), String> {
    let plain = position.formations.iter().all(|state| state.burst.is_none() && !state.alarmed);
    ensure(plain || battle.plays(Optional::HiddenMarches), || {
        "`burst` and `alarmed` need the option `hidden-marches`".into()
    })
}
