//! The ground that gives points, as a scenario writes it.

use serde::Deserialize;

use crate::fault::{Fault, Within, require};
use crate::fraction::Vp;
use crate::hexmap::Board;
use crate::rule_sets::brigade::rules::battle::Objective;
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectiveFile {
    name: String,
    hexes: String,
    #[serde(default)]
    union: Vp,
    #[serde(default)]
    confederate: Vp,
    held: Option<Side>,
}

impl ObjectiveFile {
    pub fn build(&self, board: &Board) -> Result<Objective, Fault> {
        let hexes = board.parse_all(&self.hexes).within("hexes")?;
        require(!hexes.is_empty(), || "an objective needs a hex".into()).within("hexes")?;
        require(self.held.is_none_or(|side| Side::ARMIES.contains(&side)), || {
            "it is held by the union or the confederate side".into()
        })
        .within("held")?;
        let worth =
            SortedMap::from([(Side::Union, self.union), (Side::Confederate, self.confederate)]);
        Ok(Objective { name: self.name.clone(), hexes, worth, held: self.held })
    }
}
