//! Hidden marches in a typed turn: `unmask`, the guns that keep quiet, and the line that goes.

use super::compile::Turn;
use super::manoeuvre::{Manoeuvre, Pace};
use super::reader::handle;
use super::statement::{Statement, spell_manoeuvre};
use crate::collect::CollectVec;
use crate::orders::Desk;
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::rules::command::{HiddenMarch, Ledger, Secret};
use crate::rule_sets::brigade::rules::turn::{Claim, Order};
use crate::rule_sets::brigade::rules::{Battle, Field, FormationId};
use crate::rules::{Scope, refuse};

fn marches<'d>(
    field: &Field<'_>,
    desk: &'d Desk<'_, Battle>,
) -> Vec<(FormationId, &'d HiddenMarch)> {
    let march = |command| Some((command, desk.ledger?.hidden_march(field, command)?));
    field.battle.roster.formations().filter_map(march).collect_vec()
}

/// The line that takes a command as far along its route as it can go.
fn march_line(field: &Field<'_>, command: FormationId, march: &HiddenMarch) -> Option<String> {
    let manoeuvre = Manoeuvre::of(command, *march.route.waypoints.last()?, Pace::March);
    Some(spell_manoeuvre(field, &handle(&names(field), manoeuvre.who), &manoeuvre))
}

/// Those lines for the marches that go in this step, whatever the player writes.
pub fn due(field: &Field<'_>, desk: &Desk<'_, Battle>) -> Vec<String> {
    let is_due = |(command, march): &(FormationId, &HiddenMarch)| {
        let claim = Claim::March(*command, march.route.burst);
        field.position()[*command].burst.is_some()
            || desk.ledger.is_some_and(|ledger| ledger.claims.contains(&claim))
    };
    let going = marches(field, desk).into_iter().filter(is_due);
    going.filter_map(|(command, march)| march_line(field, command, march)).collect_vec()
}

/// The lines that would send off a march that can stay hidden.
pub fn offers(field: &Field<'_>, desk: &Desk<'_, Battle>, command: FormationId) -> Vec<String> {
    let march = desk.ledger.and_then(|ledger| ledger.hidden_march(field, command));
    let Some(march) = march.filter(|it| it.saved > 0 && field.position()[command].burst.is_none())
    else {
        return Vec::new();
    };
    let who = handle(&names(field), Scope::Formation(command));
    [format!("unmask {who}")].into_iter().chain(march_line(field, command, march)).collect_vec()
}

impl Turn<'_, '_> {
    /// Drops the standing orders that earlier steps added for hidden marches.
    pub fn end_silence(&mut self) {
        let field = &self.rehearsal.before;
        let ended = self.desk.news.iter().filter_map(|secret| match secret {
            Secret::March { formation, over: true, .. } => Some(*formation),
            _ => None,
        });
        for command in marches(field, self.desk).into_iter().map(|(it, _)| it).chain(ended) {
            let added = Ledger::silence(field, command);
            self.standing.0.retain(|order| !added.contains(order));
        }
    }

    /// Makes the claims of the marches that are unmasked, and keeps the guns of the rest quiet.
    pub fn unmask(&mut self) {
        let (desk, statements) = (self.desk, self.statements);
        for (line, statement) in statements {
            let Statement::Unmask(command) = *statement else { continue };
            let field = self.rehearsal.field();
            match desk.ledger.and_then(|ledger| ledger.hidden_march(field, command)) {
                Some(_) if field.position()[command].burst.is_some() => {}
                Some(march) => {
                    march.claims(command).for_each(|it| self.add(Some(line), Order::Claim(it)))
                }
                None => {
                    let cause = format!("{} is on no hidden march", field.formation(command).name);
                    let remedy = "one begins once an order that ends in `secretly` operates";
                    self.refuse(Some(line), *refuse("page 30", cause, remedy));
                }
            }
        }
        let field = self.rehearsal.field();
        for (command, _) in marches(field, desk) {
            let stays = field.position()[command].burst.is_none();
            let orders = Ledger::silence(field, command).into_iter().filter(|_| stays);
            orders.for_each(|order| self.standing.add(&order));
        }
    }
}
