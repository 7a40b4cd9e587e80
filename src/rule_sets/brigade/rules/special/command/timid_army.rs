//! An army that is slow to start an attack and quick to give one up, whoever leads it.

use serde::Deserialize;

use crate::fault::{Fault, Within};
use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::{Field, FormationId, Roster};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    army: String,
    /// Its commander's anti-initiative, for attacks alone.
    initiative: i8,
    stoppage: i8,
}

pub(crate) struct TimidArmy {
    army: FormationId,
    initiative: i8,
    stoppage: i8,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<TimidArmy, Fault> {
        let army = roster.formation(&self.army).within("army")?;
        Ok(TimidArmy { army, initiative: self.initiative, stoppage: self.stoppage })
    }
}

/// What a formation adds to its initiative for an attack, and to an attack's stoppage roll.
pub(crate) fn attack_shifts(field: &Field<'_>, formation: FormationId) -> (i8, i8) {
    let army = field.formation(formation).army;
    let timid = in_force::<TimidArmy>(field).find(|(_, it)| it.army == army);
    timid.map_or((0, 0), |(_, it)| (it.initiative, it.stoppage))
}

/// Whether a formation's attacks are quicker to stop than the tables say.
pub(crate) fn is_timid(field: &Field<'_>, formation: FormationId) -> bool {
    attack_shifts(field, formation).1 < 0
}
