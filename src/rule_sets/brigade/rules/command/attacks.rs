//! The public record of who has attacked whom, for stoppage (10.3a), defensive orders (page 26) and
//! counterattacks (page 28).

use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Battle, Formation, UnitId, burst, chain};
use crate::rules::ensure;

/// Notes a volley, or an assault at range 0, before its result is applied.
pub fn note_attack(
    play: &mut Play<'_>,
    attackers: &[UnitId],
    defenders: &[UnitId],
    small_arms: bool,
    range: u32,
) {
    let field = &mut play.field;
    let alarming = burst::is_alarming(field, range);
    let cannonade = range > field.battle.tables.command.defensive.guns_engage_within;
    for &unit in attackers.iter().chain(defenders).filter(|_| small_arms || !cannonade) {
        if let Some(command) = chain::command_of(field, unit) {
            field.position.formations[command.0].engaged = true;
        }
    }
    let troops = attackers.iter().map(|unit| field.card(*unit)).filter(|card| card.is_troops());
    let troops = troops.map(|card| card.id.clone()).collect_vec();
    for &unit in defenders {
        let Some(command) = chain::command_of(field, unit) else { continue };
        let (card, hexes) = (field.card(unit), field[unit].hexes().collect_vec());
        let provoked = card.side != field.position.side;
        let state = &mut field.position.formations[command.0];
        state.under_fire |= small_arms;
        if provoked {
            state.alarmed |= alarming && card.kind.fights();
            state.attacked_by.extend(troops.iter().cloned());
            state.attacked_in.extend(hexes.into_iter().filter(|_| card.kind.fights()));
        }
    }
}

pub(super) fn check_record(battle: &Battle, state: &Formation) -> Result<(), String> {
    state.attacked_by.iter().try_for_each(|id| battle.roster.unit(id).map(drop))?;
    ensure(state.attacked_in.iter().all(|hex| battle.board.holds(*hex)), || {
        format!("{} was attacked in a hex that is off the map", state.id)
    })
}
