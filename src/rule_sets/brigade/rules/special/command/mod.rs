//! The special rules of orders, initiative and radius, and what several of them decide.

pub(super) mod anti_initiative;
pub(super) mod command_budget;
pub(super) mod commitment;
pub(super) mod defensive_orders;
pub(super) mod escort;
pub(super) mod frozen_orders;
pub(super) mod gun_chief;
pub(super) mod independent;
pub(super) mod loan;
pub(super) mod no_orders;
pub(super) mod no_stoppage;
pub(super) mod opening_orders;
pub(super) mod picket;
pub(super) mod roving;
pub(super) mod senior_initiative;
pub(super) mod signal;
pub(super) mod timid_army;
pub(super) mod wide_radius;
pub(super) mod wing_commander;
pub(super) mod wings;

use super::{Kind, in_force};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, FormationId, Optional, UnitId};
use crate::rules::{Mistake, refuse};
use commitment::Commitment;

/// Works that out for every formation.
pub(crate) fn independence(field: &Field<'_>) -> Vec<bool> {
    let freed = field
        .specials
        .iter()
        .flat_map(|rule| match &rule.kind {
            Kind::Civilian(it) => std::slice::from_ref(&it.formation),
            Kind::Independent(it) => &it.0,
            _ => &[],
        })
        .collect_vec();
    let is_free = |formation| field.upwards(formation).any(|above| freed.contains(&&above));
    field.battle.roster.formations().map(is_free).collect_vec()
}

/// Rule 8.1: the radius of a formation's leader or headquarters; none where it has no limit.
pub(crate) fn radius_of(field: &Field<'_>, formation: FormationId) -> Option<Mp> {
    let usual = field.battle.tables.command.radius.get(&field.formation(formation).level);
    let special = in_force::<Commitment>(field).find_map(|(_, it)| it.radius(field, formation));
    special.or(usual.copied()).filter(|_| !field.is_independent(formation))
}

/// Whether a unit standing in these hexes is free of its radius and of its command's orders.
pub(crate) fn roams(field: &Field<'_>, unit: UnitId, hexes: &[Hex]) -> bool {
    let roams_in = |hex| {
        field.specials.iter().any(|rule| match &rule.kind {
            Kind::Excursion(it) => it.roams(rule, field, unit),
            Kind::GunChief(it) => it.roams(field, unit),
            Kind::Picket(it) => it.roams(rule, field, unit, hex),
            Kind::Roving(it) => it.roams(field, unit, hex),
            _ => false,
        })
    };
    hexes.iter().copied().any(roams_in)
}

/// The same where it stands.
pub(crate) fn is_roaming(field: &Field<'_>, unit: UnitId) -> bool {
    roams(field, unit, field[unit].hex.as_slice())
}

/// Whether a formation may have a new order: from its commander, or of its leader's `own`.
pub(crate) fn check_open_to_orders(
    field: &Field<'_>,
    formation: FormationId,
    own: bool,
) -> Result<(), Box<Mistake>> {
    let name = &field.formation(formation).name;
    if field.battle.plays(Optional::RadiusOnly) {
        let cause = "this game is played without written orders";
        return Err(refuse("10.0", cause, "move your headquarters and troops as you like"));
    }
    if field.is_independent(formation) {
        let cause = format!("{name} needs no orders");
        return Err(refuse("booklet", cause, "move its units as you like"));
    }
    let deed = if own { "try initiative" } else { "be sent an order" };
    let ban = field.specials.iter().find_map(|rule| match &rule.kind {
        Kind::Commitment(it) => it.bans_order(field, formation, own),
        Kind::NoOrders(it) => it.bans_order(field, formation, own),
        _ => None,
    });
    ban.map_or(Ok(()), |why| {
        Err(refuse("booklet", format!("{name} cannot {deed}: {why}"), "leave the order out"))
    })
}

pub(crate) fn stoppage_waived(field: &Field<'_>, formation: FormationId) -> bool {
    field.specials.iter().any(|rule| match &rule.kind {
        Kind::Commitment(it) => it.waives_stoppage(field, formation),
        Kind::NoStoppage(it) => it.waives_stoppage(field, formation),
        _ => false,
    })
}

/// The orders that special rules open to the side to move, each after its rule's title.
pub(crate) fn hints(field: &Field<'_>) -> impl Iterator<Item = String> {
    field.specials.iter().filter_map(|rule| {
        let hint = match &rule.kind {
            Kind::Breastworks(_) => Some("initiative FORMATION entrench".into()),
            Kind::Excursion(it) => it.hint(rule, field),
            Kind::GunChief(it) => it.hint(field),
            _ => None,
        };
        Some(format!("{}: {}", rule.title, hint?))
    })
}
