//! The ground and the losses that give points.

use serde::Deserialize;

use crate::fraction::Vp;
use crate::hexmap::Hex;
use crate::side::Side;
use crate::sorted::SortedMap;

/// Ground that is worth points to the side that last entered all of it.
#[derive(Clone, Debug)]
pub struct Objective {
    /// Its name.
    pub name: String,
    /// Its hexes.
    pub hexes: Vec<Hex>,
    /// Its worth to each side.
    pub worth: SortedMap<Side, Vp>,
    /// Who counts as holding it at the start.
    pub held: Option<Side>,
}

/// The points that a side's losses give to the other.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct LossTable {
    /// For each side, the least casualties that give each award.
    pub casualties: SortedMap<Side, Vec<LossStep>>,
    /// For each brigade wrecked by its casualties alone.
    pub wrecked: Vp,
    /// For each brigade wrecked only with its stragglers counted.
    pub wrecked_with_stragglers: Vp,
}

/// One row of a [`LossTable`].
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LossStep {
    /// The least casualties.
    pub from: u32,
    /// The award.
    pub vp: Vp,
}
