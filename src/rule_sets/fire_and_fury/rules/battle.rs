//! A battle as the rules read it: what a scenario comes to once it is checked.

use super::procedures::Procedures;
use super::special::Specials;
use super::victory::Victory;
use super::{Position, Roster, Tables};
use crate::hexmap::{Board, Hex};
use crate::provenance::Provenance;
use crate::rules::{Card, Revision, Setting, UnitId};
use crate::scenario::{Time, TurnTrack};
use crate::side::Side;
use crate::sorted::SortedMap;

/// A checked scenario.
pub struct Battle {
    /// The revision of the rules that the game is played under.
    pub revision: Revision,
    /// Its title.
    pub title: String,
    /// The map.
    pub board: Board,
    /// The rule tables.
    pub tables: Tables,
    /// The armies.
    pub roster: Roster,
    /// The turns.
    pub track: TurnTrack,
    /// The special rules in force.
    pub special: Specials,
    /// The ways to win. The first that holds at the end decides.
    pub victories: Vec<Victory>,
    pub(crate) procedures: &'static Procedures,
    pub(crate) set_up: Position,
    pub(crate) envelope_bytes: usize,
    pub(crate) starts: SortedMap<UnitId, Start>,
    pub(crate) rear: [Hex; 2],
    pub(crate) about: String,
    pub(crate) history: String,
    pub(crate) map_note: String,
    pub(crate) sources: Vec<(&'static str, SortedMap<String, Provenance>)>,
}

/// How a unit comes into the battle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// It stands on the map.
    Placed {
        /// Its centre.
        hex: Hex,
        /// The turn until which it is in camp.
        released: Option<Time>,
    },
    /// It comes later.
    Arrives {
        /// The first turn in which it may enter.
        time: Time,
        /// Where; nowhere for a gunboat.
        entries: Vec<Hex>,
        /// Whether it may enter in any formation.
        any_form: bool,
    },
}

impl Battle {
    /// How a unit comes into the battle; none if it does not.
    pub fn start(&self, unit: UnitId) -> Option<&Start> {
        self.starts.get(&unit)
    }

    /// The turn until which a unit is in camp.
    pub fn release(&self, unit: UnitId) -> Option<Time> {
        match self.start(unit)? {
            Start::Placed { released, .. } => *released,
            Start::Arrives { .. } => None,
        }
    }

    /// Where a side falls back, unless it is told otherwise.
    pub fn rear(&self, side: Side) -> Hex {
        self.rear[usize::from(side != Side::Union)]
    }
}

impl Setting for Battle {
    fn board(&self) -> &Board {
        &self.board
    }

    fn roster(&self) -> &crate::rules::Roster<impl Card, impl Card> {
        &self.roster
    }
}
