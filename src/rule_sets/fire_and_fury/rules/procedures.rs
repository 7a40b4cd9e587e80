//! The one place where a game's revision picks the procedures that decide it.

use super::tables::Back;
use super::turn::Play;
use super::{Field, retreat, revision_1};
use crate::hexmap::Hex;
use crate::rules::{Revision, UnitId};

/// All that differs between revisions.
pub(crate) struct Procedures {
    /// Rule 7.4: drives a unit from the enemy in a hex.
    pub retreat: fn(&mut Play<'_>, UnitId, Hex, Back),
    /// Rule 5.1: where a leader who is overrun in a hex gets away to.
    pub escape: fn(&Field<'_>, UnitId, Hex) -> Option<Hex>,
}

impl Procedures {
    const CURRENT: Procedures = Procedures { retreat: retreat::retreat, escape: retreat::escape };

    pub fn of(revision: Revision) -> &'static Procedures {
        if revision == Revision::FIRST { &revision_1::PROCEDURES } else { &Self::CURRENT }
    }
}

impl Play<'_> {
    pub(super) fn retreat(&mut self, unit: UnitId, threat: Hex, back: Back) {
        (self.field.battle.procedures.retreat)(self, unit, threat, back);
    }
}
