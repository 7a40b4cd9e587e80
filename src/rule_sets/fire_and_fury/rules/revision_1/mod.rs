//! The procedures of revision 1. Stored games are decided by them, so they never change.

mod retreat;

use super::leaders;
use super::procedures::Procedures;

pub(super) const PROCEDURES: Procedures =
    Procedures { retreat: retreat::retreat, escape: leaders::refuge };
