//! The special rules of marching, coming and leaving, and what several of them decide.

pub(super) mod bridging;
pub(super) mod cautious_roads;
pub(super) mod detour;
pub(super) mod excursion;
pub(super) mod exits;
pub(super) mod fatigue;
pub(super) mod fence;
pub(super) mod reserve;
pub(super) mod river_ford;
pub(super) mod secret_arrival;
pub(super) mod weather;
pub(super) mod withdrawal;

use super::leaders::civilian;
use super::trains::base_rule;
use super::{Kind, SpecialRule};
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Form, UnitId};

impl SpecialRule {
    /// Whether [`bar`] asks it.
    pub(crate) fn is_barrier(&self) -> bool {
        use Kind::{Bystander, CautiousRoads, ChangeOfBase, Commitment, Fence, Outpost};
        matches!(
            self.kind,
            Bystander(_)
                | CautiousRoads(_)
                | ChangeOfBase(_)
                | Commitment(_)
                | Fence(_)
                | Outpost(_)
        )
    }
}

/// Why a special rule keeps a unit in that form out of a hex.
pub(crate) fn bar(field: &Field<'_>, unit: UnitId, form: Option<Form>, to: Hex) -> Option<String> {
    field.barriers.iter().find_map(|rule| match &rule.kind {
        Kind::Bystander(it) => it.bar(rule, field, unit, to),
        Kind::CautiousRoads(it) => it.bar(rule, field, unit, form, to),
        Kind::ChangeOfBase(it) => it.bar(rule, field, unit, to),
        Kind::Commitment(it) => it.bar(field, unit, to),
        Kind::Fence(it) => it.bar(rule, field, unit, to),
        Kind::Outpost(it) => it.bar(unit),
        _ => None,
    })
}

/// The rule that makes a hex an exit for a unit, and whether it may take it now.
pub(crate) fn exit<'a>(
    field: &Field<'a>,
    unit: UnitId,
    hex: Hex,
) -> Option<(&'a SpecialRule, Result<(), String>)> {
    field.specials.iter().find_map(|&rule| {
        let allowed = match &rule.kind {
            Kind::ChangeOfBase(it) => it.exit(unit, hex),
            Kind::Detour(it) => it.exit(field, unit, hex),
            Kind::Excursion(it) => it.exit(rule, field, unit, hex),
            Kind::Exits(it) => it.exit(field, unit, hex),
            _ => None,
        };
        Some((rule, allowed?))
    })
}

pub(crate) fn allowance(field: &Field<'_>, unit: UnitId) -> Option<Mp> {
    match field.card(unit).train {
        true => base_rule(field).map(|(_, base)| base.allowance),
        false => civilian::pace(field, unit),
    }
}

impl Play<'_> {
    pub(crate) fn note_passage(&mut self, unit: UnitId, hexes: &[Hex]) {
        self.for_specials(|rule, play| match &rule.kind {
            Kind::CautiousRoads(it) => it.on_passage(rule, play, unit, hexes),
            Kind::ChangeOfBase(it) => it.on_passage(rule, play, unit, hexes),
            Kind::Signal(it) => it.on_passage(rule, play, unit, hexes),
            _ => {}
        });
    }
}
