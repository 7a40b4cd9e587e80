//! `UNIT dig`, for units and formations.

use super::statement::{Step, covered};
use super::verbs::Predicate;
use crate::collect::CollectVec;
use crate::orders::subjects::addressed;
use crate::rule_sets::brigade::rules::turn::{Action, Order};
use crate::rule_sets::brigade::rules::{Field, UnitId, fieldworks};
use crate::rules::{Mistake, Scope, refuse};

/// The strict orders of a line that digs. Those of a formation who cannot are left out, unless none
/// can: the rules then say why.
pub fn orders(
    field: &Field<'_>,
    who: &[Scope],
    predicate: &Predicate,
    conditional: bool,
) -> Result<Vec<Order>, Box<Mistake>> {
    let turns = |step: &Step| matches!(step, Step::Face(_) | Step::Do(Action::Face(_)));
    if conditional || predicate.journey.is_some() || !predicate.steps.iter().all(turns) {
        let cause = "troops dig as they begin the turn, so `dig` goes only with `face`";
        return Err(refuse("page 27", cause, "move or form line now, and dig in the next turn"));
    }
    let facing = |unit: UnitId| match predicate.steps.last()? {
        Step::Do(Action::Face(way)) => Some(*way),
        Step::Face(target) => {
            let toward = *target.hexes(|other| field[other].hexes()).first()?;
            Some(field[unit].hex?.sides_toward(toward)[0])
        }
        _ => None,
    };
    let mut all = Vec::new();
    for scope in who {
        let units = covered(field, addressed(field, who, *scope));
        let able = units.iter().filter(|unit| fieldworks::sites(field, **unit).is_ok());
        let mut able = able.copied().collect_vec();
        if able.is_empty() {
            let likeliest = units.iter().min_by_key(|unit| field.card(**unit).kind);
            let nobody = || refuse("page 27", "none of those is on the map", "leave the line out");
            able.push(*likeliest.ok_or_else(nobody)?);
        }
        all.extend(able.into_iter().map(|unit| Order::Dig(unit, facing(unit))));
    }
    Ok(all)
}
