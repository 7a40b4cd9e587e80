//! Regiments and their brigades as people speak of them.

use std::cmp::Reverse;

use super::statement::Step;
use super::verbs::Predicate;
use crate::collect::CollectVec;
use crate::orders::subjects::with_his_men;
use crate::rule_sets::brigade::rules::{Field, UnitId, assault};
use crate::rules::{Scope, Target};

/// Who is meant when a brigade of regiments, or its leader, is told to stand or to assault: all of it
/// stands, and the stack that is nearest the target goes in, with the leader if he is there.
pub fn meant_by(field: &Field<'_>, scope: Scope, predicate: &Predicate) -> Option<Vec<Scope>> {
    let whole @ Scope::Formation(brigade) = with_his_men(field, scope) else { return None };
    let target = match predicate.steps[..] {
        _ if !field.is_led_brigade(brigade) || predicate.journey.is_some() => return None,
        [] if predicate.stands => return Some(vec![whole]),
        [Step::Assault(Target::Hex(hex))] => hex,
        [Step::Assault(Target::Unit(enemy))] => field[enemy].hex?,
        _ => return None,
    };
    let fit = || {
        field
            .members(brigade)
            .filter(|unit| assault::may_assault(field, *unit) && field[*unit].hex.is_some())
    };
    let rank = |unit: &UnitId| {
        (
            field[*unit].hex.map(|hex| hex.distance(target)),
            field.is_wrecked(*unit),
            Reverse(field.strength(*unit)),
        )
    };
    let from = field[fit().min_by_key(rank)?].hex;
    let party =
        fit().chain(field.formation(brigade).leader).filter(|unit| field[*unit].hex == from);
    Some(party.map(Scope::Unit).collect_vec())
}
