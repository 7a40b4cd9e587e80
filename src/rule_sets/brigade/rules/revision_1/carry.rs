//! A position of revision 1, as the rulebook's procedures hold it.

use crate::rule_sets::brigade::rules::{Battle, Formation, Position, Unit};
use crate::rules::by_id;

impl Battle {
    /// The position for this battle's roster, and what that changes for the players.
    pub(crate) fn carried(&self, old: Position) -> Result<(Position, Vec<String>), String> {
        let roster = &self.roster;
        let unit = |id: &str| Unit { id: id.into(), ..Unit::default() };
        let formation = |id: &str| Formation { id: id.into(), ..Formation::default() };
        let position = Position {
            units: by_id(&roster.units, old.units, |state| &state.id, unit)?,
            formations: by_id(&roster.formations, old.formations, |state| &state.id, formation)?,
            ..old
        };
        Ok((position, Vec::new()))
    }
}
