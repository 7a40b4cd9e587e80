//! 22.0: when the wreck of its parts wrecks a formation.

use super::{Field, FormationId, Level, Status, UnitId, special};
use crate::collect::CollectVec;

/// Whether each of a formation's parts is wrecked: its divisions, or else its brigades.
pub fn wreckage(field: &Field<'_>, formation: FormationId) -> Vec<bool> {
    wreckage_by(field, formation, true)
}

fn wreckage_by(field: &Field<'_>, formation: FormationId, stragglers: bool) -> Vec<bool> {
    let (roster, card) = (&field.battle.roster, field.formation(formation));
    let parts = field.parts(formation).filter(|part| {
        roster[*part].lone.is_none()
            && field.in_play(*part)
            && field.members(*part).any(|unit| field.card(unit).is_troops())
    });
    let lent = field.parts(formation).filter(|part| roster[*part].parent != Some(formation));
    let own = card.units.iter().filter(|unit| field.posting(**unit) == formation);
    let all = own.chain(lent.filter_map(|part| roster[part].lone.as_ref()));
    // A separate brigade is a part only of the division that it was raised in.
    let counted = all.filter(|unit| {
        let unit = field.card(**unit);
        !unit.separate || (unit.formation == formation && card.level == Level::Division)
    });
    let brigades = counted.chain(&card.lone).filter(|unit| {
        field.card(**unit).wrecked_at.is_some()
            && field[**unit].status != Status::Absent
            && special::counts_toward_wrecking(field, **unit)
    });
    let parts = parts.map(|part| is_broken_by(field, part, stragglers));
    let mut boxes =
        parts.chain(brigades.map(|unit| field.is_wrecked_by(*unit, stragglers))).collect_vec();
    // A booklet may begin the track with more or fewer marks than its units' losses make.
    let over = field.battle.carried_wrecks.get(&formation).copied().unwrap_or(0);
    let others = boxes.iter_mut().filter(|wrecked| **wrecked != (over > 0));
    others.take(over.unsigned_abs() as usize).for_each(|wrecked| *wrecked = over > 0);
    boxes
}

/// 20.7b: whether enough of a formation's parts are wrecked to wreck it.
pub(crate) fn is_broken(field: &Field<'_>, formation: FormationId) -> bool {
    is_broken_by(field, formation, true)
}

/// The same with stragglers counted, or without.
pub(super) fn is_broken_by(field: &Field<'_>, formation: FormationId, stragglers: bool) -> bool {
    field.formation(formation).wrecked_at.is_some() && {
        let parts = wreckage_by(field, formation, stragglers);
        let wrecked = parts.iter().filter(|wrecked| **wrecked).count() as u64;
        limit(field, formation, parts.len()).is_some_and(|limit| wrecked >= limit)
    }
}

/// How many wrecked parts wreck a formation while it has so many; none if it is never wrecked.
pub(crate) fn limit(field: &Field<'_>, formation: FormationId, parts: usize) -> Option<u64> {
    let card = field.formation(formation);
    let sized = card.wrecked_at_size.iter().find(|(size, _)| *size == parts as u64);
    card.wrecked_at.map(|usual| sized.map_or(usual, |size| size.1))
}

/// What the formation is called whose wreck makes a unit's own worse.
pub(super) fn wrecked_whole(field: &Field<'_>, unit: UnitId) -> &'static str {
    field.formation(field.posting(unit)).level.min(Level::Division).name()
}

/// Whether a unit is wrecked, and the division or brigade that it is part of too.
pub(super) fn is_doubly_wrecked(field: &Field<'_>, unit: UnitId) -> bool {
    let (formation, card) = (field.posting(unit), field.formation(field.posting(unit)));
    let apart = card.level > Level::Division && card.customs.separate_brigades_break;
    field.is_wrecked(unit) && (apart || is_broken(field, formation))
}
