//! Units that keep near certain others, in place of their own leader.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::rule_sets::brigade::rules::radius::Link;
use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::{Field, Level, Roster, UnitId, chain};
use crate::rules::CounterKind;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    units: String,
    near: String,
    /// The only arm among those that counts, if not all do.
    arm: Option<CounterKind>,
}

pub(crate) struct Escort {
    units: Vec<UnitId>,
    near: Vec<UnitId>,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<Escort, Fault> {
        let units = roster.units_named(&self.units).within("units")?;
        let mut near = roster.units_named(&self.near).within("near")?;
        near.retain(|unit| self.arm.is_none_or(|arm| roster[*unit].kind == arm));
        Ok(Escort { units, near })
    }
}

/// What an escort traces its radius to, the nearest first. With none of them left on the map, it
/// goes back to its own leader.
pub(crate) fn escort_links(field: &Field<'_>, unit: UnitId) -> Option<Vec<Link>> {
    let (_, escort) = in_force::<Escort>(field).find(|(_, it)| it.units.contains(&unit))?;
    let level = match field.card(unit).kind {
        CounterKind::Leader if chain::is_command(field, field.posting(unit)) => return None,
        CounterKind::Leader => Level::Division,
        _ => Level::Brigade,
    };
    let radius = *field.battle.tables.command.radius.get(&level)?;
    let (side, here) = (field.card(unit).side, field[unit].hex?);
    // A chain of links must end, so none leads to a leader who is an escort or serves under one.
    let is_escort =
        |other: UnitId| in_force::<Escort>(field).any(|(_, it)| it.units.contains(&other));
    let follows_one = |to: UnitId| {
        is_escort(to) || field.chain(to).filter_map(|at| field.formation(at).leader).any(is_escort)
    };
    let fit = escort.near.iter().filter(|to| field.card(**to).side == side && !follows_one(**to));
    let mut links =
        fit.filter_map(|&to| Some(Link { to, hex: field[to].hex?, radius })).collect_vec();
    links.sort_by_key(|link| here.distance(link.hex));
    Some(links).filter(|links| !links.is_empty())
}
