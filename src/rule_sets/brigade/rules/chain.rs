//! The chain of command: whose orders bind a formation or a unit, and who receives them.

use super::{Field, FormationId, Level, UnitId};

/// 10.5b: whether a formation follows orders of its own, as one does that answers directly
/// to its army or is on a goal.
pub(crate) fn is_command(field: &Field<'_>, formation: FormationId) -> bool {
    let lone = field.formation(formation).lone;
    let floats = lone.is_some_and(|unit| field.card(unit).traces_to.is_some());
    let under_army = |parent| field.formation(parent).level == Level::Army;
    !field.is_independent(formation)
        && (field.position[formation].on_goal
            || (field.parent(formation).is_some_and(under_army) && !floats))
}

/// The formation whose orders bind this one: itself, or the nearest command above it.
pub(crate) fn command_over(field: &Field<'_>, formation: FormationId) -> Option<FormationId> {
    field.upwards(formation).find(|above| is_command(field, *above))
}

/// The formation whose orders bind a unit; none for an army's own units.
pub fn command_of(field: &Field<'_>, unit: UnitId) -> Option<FormationId> {
    let own = field.chain(unit).find(|above| is_command(field, *above));
    own.or_else(|| command_over(field, hosts(field, unit).min()?.1))
}

/// The formations on the map that a unit could serve without an order, each with its range.
pub(super) fn hosts(field: &Field<'_>, unit: UnitId) -> impl Iterator<Item = (u32, FormationId)> {
    let (card, state) = (field.card(unit), &field[unit]);
    let wanted = card.traces_to.zip(state.hex.or(state.entries.first().copied()));
    wanted.into_iter().flat_map(move |(level, hex)| {
        field.battle.roster.formations().filter_map(move |host| {
            let other = field.formation(host);
            let fits = other.side == card.side && other.level == level;
            Some((field.last_seen(field.headquarters(host).filter(|_| fits)?)?.distance(hex), host))
        })
    })
}

/// The troops and guns on the map that follow a command's orders, or make up an independent
/// formation.
pub(crate) fn followers(field: &Field<'_>, command: FormationId) -> impl Iterator<Item = UnitId> {
    let free = field.is_independent(command);
    let follows = move |unit| match free {
        true => field.chain(unit).any(|above| above == command),
        false => command_of(field, unit) == Some(command),
    };
    field
        .present(field.formation(command).side)
        .filter(move |unit| field.card(*unit).kind.fights() && follows(*unit))
}

/// The counter that receives a formation's orders.
pub(crate) fn receiver(field: &Field<'_>, formation: FormationId) -> Option<UnitId> {
    field.formation(formation).leader.or(field.formation(formation).lone)
}

/// The rating of whoever leads a formation. A brigade that has none has a replacement's.
pub(super) fn leader_rating(field: &Field<'_>, formation: FormationId) -> u8 {
    let leader = field.formation(formation).leader;
    let rated = field.formation(formation).lone.filter(|unit| field.card(*unit).rating > 0);
    leader.or(rated).map_or(field.battle.tables.leaders.replacement, |one| field.rating(one))
}
