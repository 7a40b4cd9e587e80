//! Checks that the scenarios of every rule set make.

use crate::fault::{Fault, require};
use crate::side::Side;

/// The side, unless it is a seat of a dice game.
pub fn army(side: Side) -> Result<Side, Fault> {
    require(Side::ARMIES.contains(&side), || "choose union or confederate".into()).map(|()| side)
}

/// Checks the room for a turn's secrets.
pub fn check_envelope(bytes: u64) -> Result<(), Fault> {
    require((2_048..=65_536).contains(&bytes), || "an envelope holds 2048 to 65536 bytes".into())
}
