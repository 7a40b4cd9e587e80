//! The units that a scope covers, and the word for it.

use crate::collect::CollectVec;
use crate::names::kind_words;
use crate::rule_sets::fire_and_fury::rules::{Field, Status};
use crate::rules::{Scope, UnitId};

/// The mover's units that a scope covers, of those that are on the field or may enter it.
pub fn covered(field: &Field<'_>, scope: Scope) -> Vec<UnitId> {
    let in_play = |unit: &UnitId| {
        field[*unit].hex.is_some() || matches!(field[*unit].status, Status::Ready | Status::Afloat)
    };
    let own = field.army(field.position.side).filter(in_play);
    match scope {
        Scope::Unit(unit) => vec![unit],
        Scope::All => own.collect_vec(),
        Scope::Arm(kind) => own.filter(|unit| field.card(*unit).arm.kind() == kind).collect_vec(),
        Scope::Formation(whole) => {
            own.filter(|unit| field.battle.roster.serves_in(*unit, whole)).collect_vec()
        }
    }
}

/// The word that names a scope in an order.
pub fn handle(field: &Field<'_>, scope: Scope) -> String {
    match scope {
        Scope::Unit(unit) => field.card(unit).id.clone(),
        Scope::Formation(formation) => field.battle.roster[formation].id.clone(),
        Scope::Arm(kind) => kind_words(kind)[0].to_owned(),
        Scope::All => "all".to_owned(),
    }
}
