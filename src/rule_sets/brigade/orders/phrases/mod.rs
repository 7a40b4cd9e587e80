//! What a unit or a formation may be told by pointing, beside its exact options.

mod moves;
mod standing;
mod written;

use super::reader::handle;
use crate::collect::CollectVec;
use crate::orders::phrase::Phrases;
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::report::{acceptance, page};
use crate::rule_sets::brigade::rules::command::{self, Ledger};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Status, UnitId};
use crate::rules::{Lineup, Scope};
use crate::view::Entry;
use crate::view::words::{count, line};

pub fn phrases(field: &Field<'_>, ledger: Option<&Ledger>, id: &str) -> Option<Phrases> {
    let roster = &field.battle.roster;
    let (scope, formation) = match roster.unit(id) {
        Ok(unit) => (Scope::Unit(unit), field.posting(unit)),
        Err(_) => roster.formation(id).map(|whole| (Scope::Formation(whole), whole)).ok()?,
    };
    let mut phrases = Phrases::new(handle(&names(field), scope));
    let is_whole = matches!(scope, Scope::Formation(_));
    let is_army = is_whole && field.formation(formation).level == Level::Army;
    if let Some(ledger) = ledger {
        phrases.in_force = in_force(field, ledger, formation, is_whole);
    }
    let mut units: Vec<_> = match scope {
        Scope::Unit(unit) => vec![unit],
        _ => field.units_of(formation),
    };
    units.retain(|unit| field[*unit].status != Status::Absent);
    match scope {
        Scope::Unit(unit) => moves::of_unit(&mut phrases, field, unit),
        _ if is_army => {}
        _ => moves::of_formation(&mut phrases, field, formation),
    }
    if is_whole {
        written::add(&mut phrases, field, formation);
    }
    standing::add(&mut phrases, field, &units, is_whole);
    if is_army {
        standing::add_army(&mut phrases, field);
        written::add_army(&mut phrases, field);
    }
    Some(phrases)
}

/// Units as the entries of a list.
fn listed(field: &Field<'_>, units: impl Iterator<Item = UnitId>) -> Vec<(String, String)> {
    units.map(|unit| (field.name(unit).to_owned(), field.card(unit).id.clone())).collect_vec()
}

/// The nearest order above some troops, and for a formation all that bears on sending it another.
fn in_force(field: &Field<'_>, ledger: &Ledger, own: FormationId, is_whole: bool) -> Vec<Entry> {
    let held = field.upwards(own).find_map(|holder| Some((holder, ledger.book(field, holder)?)));
    let mut entries = held.iter().map(|(holder, book)| page(field, *holder, book)).collect_vec();
    if !is_whole {
        entries.iter_mut().for_each(|entry| entry.details.clear());
        return entries;
    }
    if let (Some((holder, book)), Some(entry)) = (held, entries.first_mut()) {
        let chances = book.sent.iter().filter_map(|sent| acceptance(field, ledger, holder, sent));
        entry.details.extend(chances);
    }
    let points = command::command_points(field, field.formation(own).army);
    entries.push(line(format!("The army has {} a turn", count(points, "command point"))));
    entries
}
