//! A command that marches to an exit under an order to leave goes off the map as it gets there.

use std::cmp::Reverse;

use super::Manoeuvre;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::command::Ledger;
use crate::rule_sets::brigade::rules::movement::{End, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, chain, special};
use crate::rules::Scope;

impl Manoeuvre {
    /// Whether its headquarters has gone off the map at its goal, for the rest to follow.
    pub(super) fn is_leaving(&self, field: &Field<'_>) -> bool {
        let Scope::Formation(formation) = self.who else { return false };
        let left = field.headquarters(formation).and_then(|hq| field[hq].left);
        left.is_some_and(|(hex, _)| hex == self.to)
    }

    /// Sends off each of these units that can reach the exit and may take it, and gives the lines.
    pub(super) fn leave(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: &Ledger,
        units: &[UnitId],
    ) -> Vec<March> {
        let field = rehearsal.field();
        let is_sent = |unit: &UnitId| {
            field[*unit].hex.is_some()
                && special::exit(field, *unit, self.to).is_some()
                && chain::command_of(field, *unit)
                    .is_some_and(|command| ledger.may_leave(field, command))
        };
        let mut going = units.iter().copied().filter(is_sent).collect_vec();
        // From the top down, as each must be in radius at the exit.
        going.arrange_by(|unit| {
            let card = field.card(*unit);
            (card.kind.fights(), Reverse(field.formation(card.formation).level), Reverse(card.kind))
        });
        let mut made = Vec::new();
        for unit in going {
            let march = self.way_off(rehearsal.field(), ledger, unit);
            made.extend(march.filter(|march| rehearsal.add(Order::March(march.clone())).is_ok()));
        }
        made
    }

    fn way_off(&self, field: &Field<'_>, ledger: &Ledger, unit: UnitId) -> Option<March> {
        let (ways, command) = (Ways::of(field, unit), chain::command_of(field, unit)?);
        let fit = |end: &&End| end.hex == self.to && end.form != Some(Form::Unlimbered);
        let end = *ways.ends.iter().filter(fit).min_by_key(|end| end.spent)?;
        let from = field[unit].hex?;
        let obeys = field.headquarters(command) != Some(unit)
            || from == self.to
            || ledger.duty(field, command).allows(field, from, &ways.path(end));
        obeys.then(|| March::of(unit, [ways.actions(end), vec![Action::Exit]].concat()))
    }
}
