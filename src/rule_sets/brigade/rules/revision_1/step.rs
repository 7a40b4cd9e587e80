//! Rules 3.3, 3.5 and 3.7: roads, forced marches and entries.

use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::movement::{allowance, is_pinned_in, is_shut_out};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId, special};

/// Rule 3.5: its allowance with what a forced march adds, if it is `forced` and fit for one.
pub(super) fn most_points(field: &Field<'_>, unit: UnitId, form: Option<Form>, forced: bool) -> Mp {
    let hurries = forced && form == Some(Form::Column) && special::may_force(field, unit);
    let more = if hurries { field.battle.tables.movement.forced_march } else { Mp::default() };
    allowance(field, unit, form) + more
}

/// Whether troops, guns or a wagon other than this unit fill the road through a hex.
pub(super) fn road_is_taken(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let fills = |unit: UnitId| !field.card(unit).kind.is_staff();
    let side = field.card(unit).side;
    let mut others = field.stack(hex).iter().filter(|other| **other != unit);
    fills(unit) && others.any(|other| fills(*other) && field.card(*other).side == side)
}

/// Rule 3.7: the hexes where a unit that is ready may enter. If the enemy blocks all of its
/// entries, they are the free hexes along the edge near them.
pub(super) fn entries(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    let (board, named) = (&field.battle.board, &field[unit].entries);
    let free = |hex: &Hex| !is_shut_out(field, unit, *hex) && !is_pinned_in(field, unit, *hex);
    let mut open = named.iter().copied().filter(free).collect_vec();
    if open.is_empty() {
        let range = field.battle.tables.movement.blocked_entry.into();
        let on_edge =
            |hex: &Hex| board.in_play(*hex) && hex.neighbours().any(|next| !board.in_play(next));
        open.extend(
            named.iter().flat_map(|entry| entry.within(range)).filter(on_edge).filter(free),
        );
    }
    open
}
