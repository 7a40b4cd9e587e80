//! What a unit or a formation may be told by pointing, beside its exact options.

use super::scope::{covered, handle};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::phrase::{Menu, Phrases, Sequel};
use crate::rule_sets::fire_and_fury::rules::turn::{self, March};
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Form, movement};
use crate::rules::{Scope, UnitId};
use crate::sorted::SortedSet;

const CHARGE: Sequel = Sequel { needs: &["charge"], shuns: &["breakthrough"] };

pub fn phrases(field: &Field<'_>, id: &str) -> Option<Phrases> {
    let roster = &field.battle.roster;
    let scope = roster.unit(id).map(Scope::Unit).or(roster.formation(id).map(Scope::Formation));
    let scope = scope.ok()?;
    let mut phrases = Phrases::new(handle(field, scope));
    let (moves, units) = (turn::check_phase(field).is_ok(), covered(field, scope));
    let is_army = matches!(scope, Scope::Formation(whole) if roster[whole].parent.is_none());
    match scope {
        _ if !moves || is_army => {}
        Scope::Unit(unit) if field.card(unit).arm == Arm::Leader => {
            rides(&mut phrases, field, unit)
        }
        Scope::Unit(_) => {
            phrases.add_journeys();
            phrases.add(Menu::MoreMoves, "Go", &[("By way of", "@ move to {route}")]);
            phrases.add_sequels("Then", CHARGE, &[("Break through if it can", "breakthrough")]);
        }
        _ => whole(&mut phrases, field, &units),
    }
    if !matches!(scope, Scope::Unit(unit) if field.card(unit).arm == Arm::Leader) {
        phrases.add_fire(moves);
    }
    if is_army {
        phrases.add_army();
    }
    Some(phrases)
}

fn rides(phrases: &mut Phrases, field: &Field<'_>, leader: UnitId) {
    let own = covered(field, Scope::Formation(field.card(leader).formation));
    let own = own.into_iter().filter(|unit| field.card(*unit).arm.is_brigade());
    let named = own.map(|unit| (field.name(unit), handle(field, Scope::Unit(unit))));
    phrases.list_named("brigade", named.collect_vec());
    if !phrases.lists["brigade"].is_empty() {
        phrases.add(Menu::Move, "", &[("Attach", "@ attach {brigade:To}")]);
    }
    phrases.add(Menu::Move, "", &[("Detach", "@ detach"), ("Stand", "@ stand")]);
}

fn whole(phrases: &mut Phrases, field: &Field<'_>, units: &[UnitId]) {
    phrases.add_journeys();
    let advance = reach(field, units, None);
    phrases.shade("Advance", &advance);
    phrases.shade("Fall back", &advance);
    phrases.shade("March", &reach(field, units, Some(Form::March)));
    let has = |arm| units.iter().any(|unit| field.card(*unit).arm == arm);
    let infantry = [
        ("Line", "@ form line"),
        ("Supported line", "@ form supported line"),
        ("Field column", "@ form field column"),
        ("March column", "@ form march column"),
    ];
    let forms: [(Arm, &[_]); 3] = [
        (Arm::Infantry, &infantry),
        (Arm::Cavalry, &[("Mount", "@ mount"), ("Dismount", "@ dismount")]),
        (Arm::Battery, &[("Limber", "@ limber"), ("Unlimber", "@ unlimber")]),
    ];
    for (_, rows) in forms.into_iter().filter(|(arm, _)| has(*arm)) {
        phrases.add(Menu::MoreMoves, "Here", rows);
    }
}

/// The hexes that any of the brigades could end in, in that formation if it can take it.
fn reach(field: &Field<'_>, units: &[UnitId], form: Option<Form>) -> Vec<String> {
    let mut hexes = SortedSet::<Hex>::new();
    for &unit in units.iter().filter(|unit| field.card(**unit).arm.is_brigade()) {
        let left = |before| movement::allowance(field, &March { before, ..March::of(unit) });
        if let Ok(left) = left(form).or_else(|_| left(None)) {
            hexes.extend(movement::routes(field, unit, left.form, left.inches, false).into_keys());
        }
    }
    hexes.into_iter().map(|hex| field.battle.board.label(hex)).collect_vec()
}
