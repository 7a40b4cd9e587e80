//! Everything public that changes in play.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::hexmap::{Direction, Hex};
use crate::rule_sets::fire_and_fury::rules::Arm;
use crate::rules::{UnitId, is_default};
use crate::scenario::Time;
use crate::side::Side;
use crate::sorted::SortedSet;

/// What the next step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The guest gives his standing orders.
    FirstDeployment,
    /// The host gives his.
    SecondDeployment,
    /// A player-turn, whose maneuver dice have been rolled.
    Maneuver,
    /// The battle is over.
    Over,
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
    /// On the map, in the camp that it has not yet left.
    Camped,
    /// On the map.
    Present,
    /// A gunboat on the river.
    Afloat,
    /// A leader who has just been lost.
    Fallen,
    /// A leader's post that will be filled next turn.
    Vacant,
    /// Lost for good.
    Gone,
}

/// How a brigade or a battery is drawn up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// One rank.
    Line,
    /// Two ranks, of which the front fires.
    Supported,
    /// A field column.
    Column,
    /// A march column, which alone gains by roads.
    March,
    /// Cavalry in line, on horseback.
    Mounted,
    /// Cavalry in line, on foot.
    Dismounted,
    /// Guns ready to move.
    Limbered,
    /// Guns ready to fire.
    Unlimbered,
}

impl Form {
    /// Every form.
    pub const ALL: [Form; 8] = [
        Self::Line,
        Self::Supported,
        Self::Column,
        Self::March,
        Self::Mounted,
        Self::Dismounted,
        Self::Limbered,
        Self::Unlimbered,
    ];

    /// The forms of an arm: first the one that it waits in, and last the one that it marches in.
    pub fn of(arm: Arm) -> &'static [Form] {
        match arm {
            Arm::Infantry => &[Form::Supported, Form::Line, Form::Column, Form::March],
            Arm::Cavalry => &[Form::Mounted, Form::Dismounted, Form::March],
            Arm::Battery => &[Form::Unlimbered, Form::Limbered],
            Arm::Gunboat | Arm::Leader => &[],
        }
    }

    /// Its word in orders.
    pub fn id(self) -> &'static str {
        ["line", "supported", "column", "march", "mounted", "dismounted", "limbered", "unlimbered"]
            [self as usize]
    }

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Form::Supported => "supported line",
            Form::Column => "field column",
            Form::March => "march column",
            _ => self.id(),
        }
    }

    /// Whether it is a column of either kind.
    pub fn is_column(self) -> bool {
        matches!(self, Form::Column | Form::March)
    }
}

/// A brigade's roll on the maneuver table, which holds for one player-turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Maneuver {
    /// The die and its modifiers.
    pub roll: i32,
    /// Whether it was read in the column for disordered brigades.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disordered: bool,
}

/// A brigade, a battery, a gunboat or a leader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Unit {
    /// Its id in the roster.
    pub id: String,
    /// Where it is in its life.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Status,
    /// Its hex; the centre of a line.
    #[serde(skip_serializing_if = "is_default")]
    pub hex: Option<Hex>,
    /// The other hexes of its line, from the centre outwards.
    #[serde(skip_serializing_if = "is_default")]
    pub wings: Vec<Hex>,
    /// How it is drawn up.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<Form>,
    /// The hexside it faces.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: Option<Direction>,
    /// The stands that a brigade has lost, or the men who have been lost in a leader's post.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: u8,
    /// Whether a brigade is disordered.
    #[serde(skip_serializing_if = "is_default")]
    pub disordered: bool,
    /// Whether a brigade is low on ammunition.
    #[serde(skip_serializing_if = "is_default")]
    pub low_ammunition: bool,
    /// Whether a battery is damaged.
    #[serde(skip_serializing_if = "is_default")]
    pub damaged: bool,
    /// Whether a battery misses its next fire phase.
    #[serde(skip_serializing_if = "is_default")]
    pub silenced: bool,
    /// The id of the brigade that a leader rides with.
    #[serde(skip_serializing_if = "is_default")]
    pub attached: Option<String>,
    /// A brigade's roll for this player-turn; none if it moves without one.
    #[serde(skip_serializing_if = "is_default")]
    pub maneuver: Option<Maneuver>,
    /// Whether it stands for this player-turn because its army is taken by surprise.
    #[serde(skip_serializing_if = "is_default")]
    pub unaware: bool,
}

impl Unit {
    /// Its centre, then its wings.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + '_ {
        self.hex.into_iter().chain(self.wings.iter().copied())
    }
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
    /// The camps that have been looted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub looted: SortedSet<Hex>,
    /// The units, in the roster's order.
    pub units: Vec<Unit>,
}

impl Index<UnitId> for Position {
    type Output = Unit;

    fn index(&self, unit: UnitId) -> &Unit {
        &self.units[unit.0]
    }
}
