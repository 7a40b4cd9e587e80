//! Ground by which either side's troops may leave the map for good.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Area, Board, Hex};
use crate::rule_sets::brigade::rules::special::trains::base_rule;
use crate::rule_sets::brigade::rules::{Field, Level, Roster, Status, UnitId};
use crate::scenario::Time;
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    area: String,
    /// Those who may leave, if not all.
    units: Option<String>,
    /// When the way opens, if not at the start.
    from: Option<Time>,
    limit: Option<Limit>,
}

/// Until a time, or until any of the enemy has left, a side sends off only so many divisions, each
/// on a goal of its own.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    side: Side,
    divisions: u64,
    until: Time,
}

pub(crate) struct Exits {
    area: Area,
    units: Option<Vec<UnitId>>,
    from: Option<Time>,
    limit: Option<Limit>,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Exits, Fault> {
        let units =
            self.units.as_ref().map(|ids| roster.units_named(ids)).transpose().within("units")?;
        Ok(Exits {
            area: board.parse_area(&self.area).within("area")?,
            units,
            from: self.from,
            limit: self.limit,
        })
    }
}

impl Limit {
    fn allows(self, field: &Field<'_>, unit: UnitId) -> bool {
        let gone = field
            .battle
            .roster
            .units()
            .filter(|unit| field[*unit].status == Status::Exited)
            .collect_vec();
        let lifted = field.position.time >= self.until
            || gone
                .iter()
                .any(|unit| field.card(*unit).side != self.side && field.card(*unit).kind.fights());
        let is_guard = base_rule(field).is_some_and(|(_, base)| base.guard == Some(unit));
        let division = field.posting(unit);
        let mut others = gone.iter().map(|unit| field.posting(*unit)).collect_vec();
        others.retain(|other| {
            let card = field.formation(*other);
            *other != division && card.level == Level::Division && card.side == self.side
        });
        others.sort();
        others.dedup();
        let detached =
            field.formation(division).level == Level::Division && field.position[division].on_goal;
        field.card(unit).side != self.side
            || lifted
            || is_guard
            || (detached && (others.len() as u64) < self.divisions)
    }
}

impl Exits {
    pub fn exit(&self, field: &Field<'_>, unit: UnitId, hex: Hex) -> Option<Result<(), String>> {
        let whole = field.card(unit).detachment_of.unwrap_or(unit);
        let named = self.units.as_ref().is_none_or(|units| units.contains(&whole));
        (named && self.area.contains(hex) && !field.card(unit).train).then(|| {
            if let Some(from) = self.from.filter(|from| field.position.time < *from) {
                return Err(format!("nobody goes before {from}"));
            }
            match self.limit.filter(|limit| !limit.allows(field, unit)) {
                Some(Limit { divisions, until, .. }) => Err(format!(
                    "before {until} only divisions on goals of their own may go, \
                     and no more than {divisions}"
                )),
                None => Ok(()),
            }
        })
    }
}
