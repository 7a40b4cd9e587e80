//! A battle as the rules read it: what a scenario comes to once it is checked.

mod counts;
mod forces;
mod goals;

pub use counts::{Count, Outcome, Test};
pub(crate) use counts::{Filter, Holding, Measure, SIGNS};
pub use forces::{Arrival, Force, Start};
pub use goals::{LossStep, LossTable, Objective};

use super::command::Plan;
use super::movement::KnownRides;
use super::procedures::Procedures;
use super::special::SpecialRule;
use super::{FormationId, Officer, Optional, Roster, Tables, UnitId};
use crate::fraction::Vp;
use crate::hexmap::{Board, Direction, Hex};
use crate::provenance::Provenance;
use crate::rules::{Card, Mistake, Revision, Setting};
use crate::scenario::{Date, Time, TurnTrack, VictoryLevels};
use crate::side::Side;
use crate::sorted::SortedMap;

/// The artillery ammunition of a side that never runs short.
pub const UNLIMITED_ROUNDS: u16 = u16::MAX;

/// A checked scenario, with the options of one game.
pub struct Battle {
    /// The revision of the rules that the game is played under.
    pub revision: Revision,
    pub(in crate::rule_sets::brigade) procedures: &'static Procedures,
    /// The rulebook's optional rules that are played.
    pub(crate) optional: Vec<Optional>,
    /// Such as `champion-hill/5.1`.
    pub id: String,
    /// Its title.
    pub title: String,
    /// A sentence on the situation.
    pub about: String,
    /// What happened on the day, where it is known.
    pub history: Option<String>,
    /// Its first day, where the scenario gives it.
    pub date: Option<Date>,
    /// The map.
    pub board: Board,
    /// The rule tables.
    pub tables: Tables,
    /// The armies.
    pub roster: Roster,
    /// The turns.
    pub track: TurnTrack,
    /// The set-ups and arrivals.
    pub forces: Vec<Force>,
    /// The orders in force at the start.
    pub printed_orders: Vec<(FormationId, Plan)>,
    /// The orders that are delayed at the start, each with the number of its delay.
    pub delayed_orders: Vec<(FormationId, Plan, u8)>,
    /// The variants that a side may choose.
    pub variants: SortedMap<String, Variant>,
    /// The ground that gives points.
    pub objectives: Vec<Objective>,
    /// The points for losses.
    pub losses: LossTable,
    /// The other figures that give points or decide an outcome.
    pub counts: Vec<Count>,
    /// The results that come before the levels, each if its tests hold.
    pub outcomes: Vec<Outcome>,
    /// What a score means.
    pub levels: VictoryLevels,
    /// The special rules in force before any variant.
    pub specials: Vec<SpecialRule>,
    /// The variants that the scenario itself puts in force, for no points.
    pub(crate) given: Vec<Variant>,
    pub(crate) ammunition: SortedMap<Side, u16>,
    pub(crate) attached: Vec<(FormationId, FormationId)>,
    /// The units that begin in a formation other than their own, both by id.
    pub(crate) assigned: SortedMap<String, String>,
    pub(crate) envelope_bytes: usize,
    pub(crate) bridges_down: Vec<(Hex, Direction)>,
    /// The casualties and stragglers that units begin with, beside those of their force.
    pub(crate) losses_before: SortedMap<UnitId, (u16, u16)>,
    /// The leaders who fell before the start, in order.
    pub(crate) fallen: Vec<String>,
    /// What each side's loss track reads beyond the casualties marked on its units.
    pub(crate) carried: SortedMap<Side, i32>,
    /// How many more wrecked parts a formation's track reads than its units' losses make.
    pub(crate) carried_wrecks: SortedMap<FormationId, i32>,
    /// When the rolls for a formation's delayed order begin, if not at once.
    pub(crate) first_rolls: SortedMap<FormationId, Time>,
    /// The formations whose printed march is to their army's headquarters, and where it ends while
    /// there is none.
    pub(crate) joining: SortedMap<FormationId, Hex>,
    /// The formations whose leaders mass guns.
    pub(crate) gun_chiefs: Vec<FormationId>,
    pub(crate) known_rides: KnownRides,
    pub(crate) options: SortedMap<String, String>,
    pub(crate) sources: Vec<(&'static str, SortedMap<String, Provenance>)>,
    pub(crate) map_note: String,
}

impl Battle {
    /// These mistakes, with their rules numbered as the manual of this game's revision does.
    pub(crate) fn cited(&self, mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
        mistakes.iter_mut().for_each(|mistake| mistake.rule = (self.procedures.cite)(mistake.rule));
        mistakes
    }

    /// The casualties and stragglers that a unit of a force begins with.
    pub(crate) fn starting_losses(&self, unit: UnitId, force: &Force) -> (u16, u16) {
        let full = self.roster[unit].strength;
        let before = self.losses_before.get(&unit).copied().unwrap_or_default();
        let stragglers = force.losses.1.saturating_add(before.1);
        match force.strengths.iter().find(|(other, _)| *other == unit) {
            Some((_, left)) => {
                let lost = full.saturating_sub(*left);
                (lost.saturating_sub(stragglers), stragglers.min(lost))
            }
            None => {
                let casualties = force.losses.0.saturating_add(before.0).min(full);
                (casualties, stragglers.min(full - casualties))
            }
        }
    }
}

impl Setting for Battle {
    fn offers_choices(&self) -> bool {
        self.procedures.offers_choices
    }

    fn board(&self) -> &Board {
        &self.board
    }

    fn roster(&self) -> &crate::rules::Roster<impl Card, impl Card> {
        &self.roster
    }
}

/// A change to history that one side may choose at its deployment.
#[derive(Clone, Debug)]
pub struct Variant {
    /// What it does.
    pub title: String,
    /// Who may choose it.
    pub side: Side,
    /// The points that it gives the other side.
    pub cost: Vp,
    pub(crate) officers: Vec<(UnitId, Officer)>,
    pub(crate) drops: Vec<String>,
    /// The variants that cannot be chosen with it.
    pub(crate) excludes: Vec<String>,
    pub(crate) ends_goals: Vec<FormationId>,
}
