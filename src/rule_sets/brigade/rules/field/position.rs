//! Everything public that changes in play.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::Shared;
use super::unit::Unit;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::command::{Setback, Stance};
use crate::rule_sets::brigade::rules::{Burst, Fieldwork, FormationId, Tables, UnitId};
use crate::rules::{CounterKind, ensure, is_default};
use crate::scenario::Time;
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// What the next step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The guest deploys.
    FirstDeployment,
    /// The host deploys.
    SecondDeployment,
    /// A player-turn begins.
    Command,
    /// A player-turn goes on after its pause.
    Resumed,
    /// The battle is over.
    Over,
}

impl Phase {
    /// Whether the side to move is to deploy.
    pub fn is_deployment(self) -> bool {
        matches!(self, Phase::FirstDeployment | Phase::SecondDeployment)
    }
}

/// Where a unit is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Not in this game.
    #[default]
    Absent,
    /// On its way to the field.
    Due,
    /// At the edge, and free to enter.
    Ready,
    /// On the map.
    Present,
    /// Destroyed or dissolved.
    Gone,
    /// Marched off the map.
    Exited,
}

/// How a fighting unit is drawn up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Form {
    Line,
    Column,
    Dismounted,
    Mounted,
    Unlimbered,
    Limbered,
}

impl Form {
    /// Every form.
    pub const ALL: [Form; 6] = [
        Self::Line,
        Self::Column,
        Self::Dismounted,
        Self::Mounted,
        Self::Unlimbered,
        Self::Limbered,
    ];

    /// The form in which an arm fires, and the one in which it marches.
    pub fn of(kind: CounterKind) -> Option<[Form; 2]> {
        match kind {
            CounterKind::Infantry => Some([Form::Line, Form::Column]),
            CounterKind::Cavalry => Some([Form::Dismounted, Form::Mounted]),
            CounterKind::Artillery => Some([Form::Unlimbered, Form::Limbered]),
            _ => None,
        }
    }

    /// Whether a unit can fire in it.
    pub fn fires(self) -> bool {
        matches!(self, Form::Line | Form::Dismounted | Form::Unlimbered)
    }

    /// Its name, in orders and in sentences.
    pub fn name(self) -> &'static str {
        ["line", "column", "dismounted", "mounted", "unlimbered", "limbered"][self as usize]
    }
}

/// A unit's state of morale, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum State {
    BloodLust,
    #[default]
    Normal,
    Shaken,
    Disorganized,
    Routed,
}

impl State {
    /// The next worse.
    pub(crate) fn worsened(self) -> State {
        use State::*;
        [Normal, Shaken, Disorganized, Routed, Routed][self as usize]
    }

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["blood lust", "normal", "shaken", "disorganized", "routed"][self as usize]
    }
}

/// The man who holds a leader's post, where he is not the one printed on its counter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Officer {
    /// His name.
    pub name: String,
    /// His rating.
    pub rating: u8,
}

impl Officer {
    /// The best rating that a leader can have.
    pub(crate) const BEST: u8 = 4;

    /// Checks a rating that a scenario gives.
    pub(crate) fn check_rating(rating: u8) -> Result<(), String> {
        ensure(rating <= Self::BEST, || format!("a leader is rated 0 to {}", Self::BEST))
    }

    /// The nameless man who stands in for that one.
    pub(crate) fn replacing(name: &str, tables: &Tables) -> Officer {
        Officer { name: format!("{name}'s replacement"), rating: tables.leaders.replacement }
    }
}

/// What is public about a formation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Formation {
    /// Its id in the roster.
    pub id: String,
    /// The corps it is lent to.
    #[serde(skip_serializing_if = "is_default")]
    pub attached_to: Option<String>,
    /// Whether it has left its parent for a goal of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub on_goal: bool,
    /// Whether it has taken small-arms fire since the last turn for stoppage.
    #[serde(skip_serializing_if = "is_default")]
    pub under_fire: bool,
    /// Whether it has lost a leader.
    #[serde(skip_serializing_if = "is_default")]
    pub leader_fallen: bool,
    /// Whether its headquarters has been overrun since its last player-turn (10.0c).
    #[serde(skip_serializing_if = "is_default")]
    pub overrun: bool,
    /// The enemy's troops that assaulted it or fired on it in their last player-turn, by id.
    #[serde(skip_serializing_if = "is_default")]
    pub attacked_by: SortedSet<String>,
    /// The hexes in which its troops were attacked in that player-turn, by anything.
    #[serde(skip_serializing_if = "is_default")]
    pub attacked_in: SortedSet<Hex>,
    /// Whether it has fought since it last began to move, distant cannonades apart (page 26).
    #[serde(skip_serializing_if = "is_default")]
    pub engaged: bool,
    /// What it must do in this player-turn's movement, whatever its order.
    #[serde(skip_serializing_if = "is_default")]
    pub setback: Option<Setback>,
    /// Whether it came onto the map before its corps' headquarters, and has not been within its
    /// radius since (10.3d).
    #[serde(skip_serializing_if = "is_default")]
    pub ahead: bool,
    /// The points of its hidden march, in the player-turn in which that goes (page 30).
    #[serde(skip_serializing_if = "is_default")]
    pub burst: Option<Burst>,
    /// Whether the enemy has just come or fired near enough to set a hidden march going.
    #[serde(skip_serializing_if = "is_default")]
    pub alarmed: bool,
    /// Whether the opponent may write its next order.
    #[serde(skip_serializing_if = "is_default")]
    pub loose_cannon: bool,
    /// The order that he wrote.
    #[serde(skip_serializing_if = "is_default")]
    pub imposed: Option<String>,
    /// How far it is committed, where a special rule asks.
    #[serde(skip_serializing_if = "is_default")]
    pub stance: Stance,
    /// The turn in which it was last committed, wholly or in part.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Time>,
    /// Whether it has ever been fully committed.
    #[serde(skip_serializing_if = "is_default")]
    pub was_committed: bool,
    /// Whether the scenario's points already hold the price of its commitment.
    #[serde(skip_serializing_if = "is_default")]
    pub prepaid: bool,
}

/// One line of the fatigue chart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Fatigue {
    /// The boxes marked.
    pub boxes: u8,
    /// How many of them were marked in this turn.
    #[serde(skip_serializing_if = "is_default")]
    pub this_turn: u8,
    /// Whether it has waded a swamp in this turn.
    #[serde(skip_serializing_if = "is_default")]
    pub waded: bool,
    /// Whether its orders have kept it from resting in this turn.
    #[serde(skip_serializing_if = "is_default")]
    pub on_duty: bool,
}

/// How far the breastworks of a hex have got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Breastwork {
    /// So many minutes of work are done.
    Begun(u16),
    /// They stand, and face that way.
    Built(Direction),
}

/// A battle at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// The turn.
    pub time: Time,
    /// What the next step is.
    pub phase: Phase,
    /// Who takes it.
    pub side: Side,
    /// In a game that continues another, whose player-turn follows the deployments.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resumes: Option<Side>,
    /// Each side's artillery ammunition.
    pub ammunition: SortedMap<Side, u16>,
    /// The variants that were chosen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: SortedSet<String>,
    /// Who last entered each hex of an objective.
    #[serde(default, skip_serializing_if = "is_default")]
    pub control: SortedMap<Hex, Side>,
    /// The special rules whose event has happened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: SortedSet<String>,
    /// The hexes that each special rule has noted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noted: SortedMap<String, SortedSet<Hex>>,
    /// The figure that each special rule keeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tallies: SortedMap<String, u32>,
    /// The most that each count with a deadline has been.
    #[serde(default, skip_serializing_if = "is_default")]
    pub best: SortedMap<String, u32>,
    /// The units that serve in a formation other than their own, both by id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assigned: SortedMap<String, String>,
    /// When each unit came that another force follows onto the map, by id; and when each special
    /// rule's clock was started.
    #[serde(default, skip_serializing_if = "is_default")]
    pub came: SortedMap<String, Time>,
    /// The bridges that are down and the fords that are bridged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bridgework: SortedSet<(Hex, Direction)>,
    /// How worn each division and separate brigade is, where that is played.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fatigue: SortedMap<String, Fatigue>,
    /// The breastworks, finished or not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub breastworks: SortedMap<Hex, Breastwork>,
    /// Those of the rulebook's optional rule (page 27).
    #[serde(default, skip_serializing_if = "is_default")]
    pub fieldworks: SortedMap<Hex, Fieldwork>,
    /// The trenches that they have become, each with its facing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trenches: SortedMap<Hex, Direction>,
    /// The formations, in the roster's order.
    pub formations: Vec<Shared<Formation>>,
    /// The units, in the roster's order.
    pub units: Vec<Shared<Unit>>,
}

impl Index<UnitId> for Position {
    type Output = Unit;

    fn index(&self, unit: UnitId) -> &Unit {
        &self.units[unit.0]
    }
}

impl Index<FormationId> for Position {
    type Output = Formation;

    fn index(&self, formation: FormationId) -> &Formation {
        &self.formations[formation.0]
    }
}
