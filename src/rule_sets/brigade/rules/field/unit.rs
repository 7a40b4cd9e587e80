//! One counter, and the parts of its line.

use serde::{Deserialize, Serialize};

use super::position::{Form, Officer, State, Status};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::is_default;
use crate::scenario::Time;
use crate::sorted::SortedSet;

/// 17.2a: what an extended line has of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Wing {
    /// The hexside it faces.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: Option<Direction>,
    /// Its state of morale.
    #[serde(skip_serializing_if = "is_default")]
    pub state: State,
    /// Its place in a stack.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: i16,
}

/// What a unit has in one hex: the parent, or an extended line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The hex.
    pub hex: Hex,
    /// How it stands there.
    pub wing: Wing,
    /// Whether it is low on ammunition.
    pub low: bool,
}

impl Part {
    /// 17.2a and 17.2e: takes in another part, with its state and its want of ammunition.
    pub(crate) fn absorb(&mut self, other: Part) {
        self.wing.state = self.wing.state.max(other.wing.state);
        self.low |= other.low;
    }
}

/// One counter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Unit {
    /// Its id in the roster.
    pub id: String,
    /// Where it is in its life.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Status,
    /// Its hex, while it is present.
    #[serde(skip_serializing_if = "is_default")]
    pub hex: Option<Hex>,
    /// The other hexes of its line.
    #[serde(skip_serializing_if = "is_default")]
    pub extension: Vec<Hex>,
    /// How the parts in those hexes stand; empty while all stand as the parent does.
    #[serde(skip_serializing_if = "is_default")]
    pub wings: Vec<Wing>,
    /// How it is drawn up, if it fights.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<Form>,
    /// The hexside it faces, if it fights.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: Option<Direction>,
    /// Its place in a stack: the lowest is on top.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: i16,
    /// Whether guns have been put among the troops of their stack, and not under them all.
    #[serde(skip_serializing_if = "is_default")]
    pub among_troops: bool,
    /// Its state of morale.
    #[serde(skip_serializing_if = "is_default")]
    pub state: State,
    /// Points lost for good.
    #[serde(skip_serializing_if = "is_default")]
    pub casualties: u16,
    /// Points that may come back.
    #[serde(skip_serializing_if = "is_default")]
    pub stragglers: u16,
    /// Gun points taken over from another part of its unit, or given to one.
    #[serde(skip_serializing_if = "is_default")]
    pub borrowed: i16,
    /// The parts that are low on ammunition: 0 is the centre, 1 and 2 the extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub low_ammunition: SortedSet<u8>,
    /// The supply points that a wagon has issued since it was last filled.
    #[serde(skip_serializing_if = "is_default")]
    pub issued: u8,
    /// Whether it has no ammunition at all.
    #[serde(skip_serializing_if = "is_default")]
    pub no_ammunition: bool,
    /// The player-turn in which it came to a stone wall, counted from 1; 0 if it set up there.
    #[serde(skip_serializing_if = "is_default")]
    pub at_wall: u16,
    /// Who holds a leader's post now.
    #[serde(skip_serializing_if = "is_default")]
    pub officer: Option<Officer>,
    /// The men who have fallen in a leader's post.
    #[serde(skip_serializing_if = "is_default")]
    pub fallen: Vec<String>,
    /// The scenario's force that it is to arrive with, counted from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub force: Option<u32>,
    /// Where it may enter, once it is ready.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: Vec<Hex>,
    /// Where and when it marched off the map.
    #[serde(skip_serializing_if = "is_default")]
    pub left: Option<(Hex, Time)>,
}

impl Unit {
    /// Its centre, then its extensions.
    #[inline]
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + '_ {
        self.hex.into_iter().chain(self.extension.iter().copied())
    }

    /// How the part in that hex stands; the parent, for a hex that it is not in.
    #[inline]
    pub fn wing(&self, hex: Hex) -> Wing {
        let own = self.wings.iter().zip(&self.extension).find(|(_, at)| **at == hex);
        let parent = Wing { facing: self.facing, state: self.state, depth: self.depth };
        own.map_or(parent, |(wing, _)| *wing)
    }

    /// Its parts, the parent first.
    pub fn parts(&self) -> Vec<Part> {
        let part = |(hex, number)| Part {
            hex,
            wing: self.wing(hex),
            low: self.low_ammunition.contains(&number),
        };
        self.hexes().zip(0..).map(part).collect_vec()
    }

    /// Stands as these parts do, the parent first.
    pub(crate) fn set_parts(&mut self, parts: &[Part]) {
        let Some((parent, wings)) = parts.split_first() else { return };
        self.hex = Some(parent.hex);
        Wing { facing: self.facing, state: self.state, depth: self.depth } = parent.wing;
        self.extension = wings.iter().map(|part| part.hex).collect_vec();
        let differ = wings.iter().any(|part| part.wing != parent.wing);
        self.wings = wings.iter().filter(|_| differ).map(|part| part.wing).collect_vec();
        let low = parts.iter().zip(0..).filter(|(part, _)| part.low);
        self.low_ammunition = low.map(|(_, number)| number).collect();
    }

    /// Changes the part in that hex alone.
    pub(crate) fn edit_wing(&mut self, hex: Hex, edit: impl FnOnce(&mut Wing)) {
        let mut parts = self.parts();
        if let Some(part) = parts.iter_mut().find(|part| part.hex == hex) {
            edit(&mut part.wing);
            self.set_parts(&parts);
        }
    }

    /// The worst state of any of its parts.
    pub fn worst_state(&self) -> State {
        self.wings.iter().map(|wing| wing.state).fold(self.state, State::max)
    }

    /// Whether it is drawn up to fire and has not run.
    pub fn can_fire(&self) -> bool {
        self.form.is_some_and(Form::fires) && self.state != State::Routed
    }

    /// Whether any part of it is low on ammunition, or has none.
    pub fn wants_ammunition(&self) -> bool {
        self.no_ammunition || !self.low_ammunition.is_empty()
    }

    /// Draws in its extensions. The whole has the worst state of any part, and is low on
    /// ammunition if any was.
    pub(crate) fn contract(&mut self) {
        self.state = self.worst_state();
        self.extension.clear();
        self.wings.clear();
        if !self.low_ammunition.is_empty() {
            self.low_ammunition = SortedSet::from([0]);
        }
    }

    /// Spreads into those hexes, and shares out its want of ammunition.
    pub(crate) fn extend(&mut self, hexes: &[Hex]) {
        self.extension = hexes.to_vec();
        self.wings.clear();
        if !self.low_ammunition.is_empty() {
            self.low_ammunition = (0..=hexes.len() as u8).collect();
        }
    }

    /// Takes it off the map for good, keeping its losses.
    pub(crate) fn remove(&mut self) {
        *self = Unit {
            id: std::mem::take(&mut self.id),
            status: Status::Gone,
            casualties: self.casualties,
            stragglers: self.stragglers,
            borrowed: self.borrowed,
            officer: self.officer.take(),
            fallen: std::mem::take(&mut self.fallen),
            ..Unit::default()
        };
    }
}
