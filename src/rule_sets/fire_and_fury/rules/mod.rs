//! Fire and Fury, adapted to hexes. The numbers in comments and mistakes are those of the manual's
//! page on it.

pub mod battle;
pub mod charge;
pub(super) mod counters;
mod field;
pub mod fire;
pub mod leaders;
pub mod maneuver;
pub mod movement;
pub(super) mod procedures;
mod retreat;
mod revision_1;
pub mod special;
pub mod tables;
pub mod turn;
pub mod victory;

use serde::{Deserialize, Serialize};

pub use battle::Battle;
pub use field::position::{Form, Maneuver, Phase, Position, Status, Unit};
pub use field::roster::{Arm, FormationCard, Roster, UnitCard};
pub use field::{Bearing, Effectiveness, Field};
pub use tables::Tables;

/// These rules have no written orders: an envelope hides only the standing ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ledger {}
