//! Units on a duty of their own, who keep no radius while they are at their post.
//!
//! With `until_rejoined`, the rule's flag is set once they are back with their leader.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Area, Board, Hex};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Roster, UnitId, deployment, radius};
use crate::rules::CounterKind;
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    units: String,
    /// The only arm among those that counts, if not all do.
    arm: Option<CounterKind>,
    /// Their post, if it is more than the hex that each sets up in.
    area: Option<String>,
    /// Whether the duty ends with the first turn after which they are in radius.
    #[serde(default)]
    until_rejoined: bool,
}

pub(crate) struct Picket {
    units: Vec<UnitId>,
    area: Option<Area>,
    until_rejoined: bool,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Picket, Fault> {
        let mut units = roster.units_named(&self.units).within("units")?;
        units.retain(|unit| self.arm.is_none_or(|arm| roster[*unit].kind == arm));
        let area = self.area.as_ref().map(|area| board.parse_area(area)).transpose();
        Ok(Picket { units, area: area.within("area")?, until_rejoined: self.until_rejoined })
    }
}

impl Picket {
    pub fn roams(&self, rule: &SpecialRule, field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
        let sets_up_there = || {
            let force = deployment::force_of(field, unit);
            force.is_some_and(|force| matches!(force.start, Start::At(post, _) if post == hex))
        };
        self.units.binary_search(&unit).is_ok()
            && !field.position.flags.contains(&rule.id)
            && self.area.as_ref().map_or_else(sets_up_there, |area| area.contains(hex))
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let field = &play.field;
        if !self.until_rejoined || field.position.flags.contains(&rule.id) {
            return;
        }
        let is_out = |unit: &UnitId| field.card(*unit).side == side && field[*unit].hex.is_some();
        let out = self.units.iter().copied().filter(is_out).collect_vec();
        let is_back = |unit: &UnitId| {
            let hexes = field[*unit].hexes().collect_vec();
            let mut links = radius::links(field, *unit).into_iter();
            links.any(|link| radius::within_radius(field, link, &hexes))
        };
        if !out.is_empty() && out.iter().all(is_back) {
            play.field.position.flags.insert(rule.id.clone());
            play.announce(rule, &out, "back with the command, and bound by its radius");
        }
    }
}
