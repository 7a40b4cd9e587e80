//! 10.1i: orders written at deployment.

use super::plan::Plan;
use super::{Ledger, binding, phase};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, special};
use crate::rules::{Mistake, refuse};

/// A side has a free hand unless its booklet limits its pre-set orders, or prints them.
pub(super) fn may_preset(field: &Field<'_>) -> bool {
    let (battle, position) = (field.battle, &field.position);
    let printed = battle.printed_orders.iter().map(|(holder, _)| holder);
    let mut printed = printed.chain(battle.delayed_orders.iter().map(|(holder, ..)| holder));
    position.phase.is_deployment()
        && position.resumes.is_none()
        && special::opening_orders(field, position.side).is_none()
        && printed.all(|holder| field.formation(*holder).side != position.side)
}

pub(super) fn preset(
    field: &Field<'_>,
    ledger: &mut Ledger,
    holder: FormationId,
    plan: &Plan,
) -> Result<bool, Box<Mistake>> {
    let (position, card) = (&field.position, field.formation(holder));
    if position.resumes.is_some() && card.level == Level::Army {
        // The headquarters was on its way in the game that this one continues.
        phase::vet(field, ledger, holder, plan)?;
    } else if may_preset(field) {
        special::check_open_to_orders(field, holder, false)?;
        phase::vet(field, ledger, holder, plan)?;
        if plan.leads().is_some() || !field.in_play(holder) {
            let cause = format!("{} cannot begin with that order", card.name);
            return Err(refuse("10.1i", cause, "write it when the battle has begun"));
        }
        if ledger.book(field, holder).is_some_and(|book| book.accepted.is_some()) {
            let cause = format!("{} has a pre-set order already", card.name);
            return Err(refuse("10.1i", cause, "join the two with `then`"));
        }
        ledger.own_opening = true;
    } else if position.phase.is_deployment()
        && position.resumes.is_none()
        && special::opening_orders(field, position.side).is_none()
    {
        let cause = "this scenario prints the orders that your side begins with";
        return Err(refuse("10.1i", cause, "write new ones when the battle has begun"));
    } else {
        return Ok(false);
    }
    ledger.book_mut(field, holder).accepted = Some(plan.clone());
    Ok(true)
}

impl Ledger {
    /// Enters one that a special rule allows. The first wipes the printed orders of every formation on the map.
    pub(super) fn open_with(
        &mut self,
        field: &Field<'_>,
        formation: FormationId,
        plan: Plan,
        accepted: bool,
    ) -> Result<(), Box<Mistake>> {
        let (side, name) = (field.position.side, &field.formation(formation).name);
        let allowed =
            special::opening_orders(field, side).filter(|_| field.position.resumes.is_none());
        let Some(allowed) = allowed else {
            let remedy = "write orders when the battle has begun";
            return Err(refuse("10.1c", "this is the deployment", remedy));
        };
        let on_map = binding::commands(field, side);
        if !on_map.contains(&formation) {
            let remedy = "name a corps, or a division directly under the army, that is on the map";
            return Err(refuse("10.1i", format!("{name} can have no order yet"), remedy));
        }
        let mut ledger = self.clone();
        if !std::mem::replace(&mut ledger.own_opening, true) {
            on_map
                .iter()
                .for_each(|command| *ledger.book_mut(field, *command) = Default::default());
        }
        let has = |command: &FormationId| {
            let book = ledger.book(field, *command);
            book.is_some_and(|book| {
                if accepted { book.accepted.is_some() } else { book.delayed.is_some() }
            })
        };
        let most = if accepted { allowed.accepted } else { allowed.delayed };
        if has(&formation) || on_map.iter().filter(|command| has(command)).count() as u64 >= most {
            let remedy = format!(
                "before the battle you may write {} accepted and {} delayed",
                allowed.accepted, allowed.delayed
            );
            return Err(refuse("10.1i", format!("the order to {name} is one too many"), remedy));
        }
        let book = ledger.book_mut(field, formation);
        if accepted {
            book.accepted = Some(plan);
        } else {
            let shortest = field.battle.tables.command.delays.keys().next();
            book.delayed = Some((plan, shortest.copied().unwrap_or(1)));
        }
        *self = ledger;
        Ok(())
    }
}
