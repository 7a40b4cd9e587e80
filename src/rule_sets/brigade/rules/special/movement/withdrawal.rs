//! Units that are taken off the map at an hour, wherever they stand.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Roster, UnitId, movement};
use crate::scenario::Time;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    units: String,
    at: Time,
    /// Whether they count as never having been in the game, in place of as they were when they
    /// left.
    #[serde(default)]
    forgotten: bool,
}

pub(crate) struct Withdrawal {
    units: Vec<UnitId>,
    at: Time,
    forgotten: bool,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<Withdrawal, Fault> {
        let named = roster.units_named(&self.units).within("units")?;
        let whole = |unit: &UnitId| roster[*unit].detachment_of.unwrap_or(*unit);
        let units = roster.units().filter(|unit| named.binary_search(&whole(unit)).is_ok());
        Ok(Withdrawal { units: units.collect_vec(), at: self.at, forgotten: self.forgotten })
    }
}

impl Withdrawal {
    pub fn on_start_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let field = &play.field;
        let due = self.units.iter().filter(|_| field.position.time >= self.at);
        let (units, hexes): (Vec<_>, Vec<_>) =
            due.filter_map(|unit| Some((*unit, field[*unit].hex?))).unzip();
        if units.is_empty() {
            return;
        }
        if self.forgotten {
            movement::stay_away(&mut play.field, &units);
        } else {
            units
                .iter()
                .zip(hexes)
                .for_each(|(unit, hex)| movement::march_off(&mut play.field, *unit, hex));
        }
        play.announce(rule, &units, "withdrawn from the map");
    }
}
