//! Rules 2.1 to 2.4: the field as it stands, and the room that each unit takes on it.

pub(super) mod position;
pub(super) mod roster;
mod validate;

use std::ops::Index;

use super::special::Alarm;
use super::{Arm, Battle, Form, Position, Status, Unit, UnitCard, leaders};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::{Chain, Scope, UnitId};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// How much fight a brigade has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Effectiveness {
    Fresh,
    Worn,
    Spent,
}

impl Effectiveness {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["fresh", "worn", "spent"][self as usize]
    }
}

/// What has happened in this player-turn that bears on the rest of it.
#[derive(Clone, Debug, Default)]
pub(super) struct SoFar {
    pub moved: SortedSet<UnitId>,
    pub changed_form: SortedSet<UnitId>,
    /// Batteries that have no action left to fire with.
    pub busy: SortedSet<UnitId>,
    pub attacked: SortedSet<UnitId>,
    pub lost_to_fire: SortedMap<UnitId, u8>,
    pub alarms: SortedMap<UnitId, Alarm>,
}

/// A position with its scenario, indexed by hex.
#[derive(Clone)]
pub struct Field<'a> {
    /// The scenario.
    pub battle: &'a Battle,
    /// The position.
    pub position: Position,
    pub(super) so_far: SoFar,
    brigades: SortedMap<Hex, UnitId>,
    batteries: SortedMap<Hex, UnitId>,
}

impl Index<UnitId> for Field<'_> {
    type Output = Unit;

    fn index(&self, unit: UnitId) -> &Unit {
        &self.position[unit]
    }
}

impl Chain for Field<'_> {
    fn scopes(&self, unit: UnitId) -> impl Iterator<Item = Scope> {
        let above = self.battle.roster.chain(unit).map(Scope::Formation);
        [Scope::Unit(unit)].into_iter().chain(above).chain([Scope::Arm(self.card(unit).arm.kind())])
    }
}

/// Where a hex lies for a unit that faces some way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// Within 60 degrees of straight ahead.
    InArc,
    /// Outside that, but ahead of its front.
    Oblique,
    /// Level with its front, or behind it.
    Flank,
}

impl Bearing {
    /// Rule 2.3.
    pub fn of(to: Hex, from: Hex, facing: Direction) -> Bearing {
        let offset = |hex: Hex| (hex.plane().0 - from.plane().0, hex.plane().1 - from.plane().1);
        // A row is √3 half hexes high, hence the 3; a step to a neighbour then has length 2.
        let dot = |a: (i32, i32), b: (i32, i32)| a.0 * b.0 + 3 * a.1 * b.1;
        let (line, ahead) = (offset(to), offset(from.step(facing)));
        match dot(line, ahead) {
            ..=0 => Bearing::Flank,
            along if along * along >= dot(line, line) => Bearing::InArc,
            _ => Bearing::Oblique,
        }
    }
}

impl<'a> Field<'a> {
    /// The field of a position that these rules computed or validated.
    pub fn new(battle: &'a Battle, position: &Position) -> Self {
        let mut field = Field {
            battle,
            position: position.clone(),
            so_far: SoFar::default(),
            brigades: SortedMap::new(),
            batteries: SortedMap::new(),
        };
        battle.roster.units().for_each(|unit| field.register(unit));
        field
    }

    /// A unit's label.
    pub fn card(&self, unit: UnitId) -> &'a UnitCard {
        &self.battle.roster[unit]
    }

    /// A unit's name; a leader's post is known by its first holder.
    pub fn name(&self, unit: UnitId) -> String {
        let card = self.card(unit);
        match card.arm {
            Arm::Leader if self[unit].lost > 0 && self[unit].hex.is_some() => {
                format!("{}'s successor", card.name)
            }
            _ => card.name.clone(),
        }
    }

    pub(crate) fn unit_mut(&mut self, unit: UnitId) -> &mut Unit {
        &mut self.position.units[unit.0]
    }

    /// A side's units, wherever they are.
    pub fn army(&self, side: Side) -> impl Iterator<Item = UnitId> + use<'a> {
        let roster = &self.battle.roster;
        roster.units().filter(move |unit| roster[*unit].side == side)
    }

    /// A side's brigades and batteries on the map.
    pub fn troops(&self, side: Side) -> impl Iterator<Item = UnitId> {
        self.army(side)
            .filter(|unit| self[*unit].hex.is_some() && self.card(*unit).arm != Arm::Leader)
    }

    /// The stands that a brigade has left.
    pub fn stands(&self, unit: UnitId) -> u8 {
        self.card(unit).stands.saturating_sub(self[unit].lost)
    }

    /// Rule 2.1.
    pub fn effectiveness(&self, unit: UnitId) -> Effectiveness {
        match self.stands(unit) {
            left if left <= self.card(unit).spent => Effectiveness::Spent,
            left if left <= self.card(unit).worn => Effectiveness::Worn,
            _ => Effectiveness::Fresh,
        }
    }

    /// Whether it is cavalry on horseback.
    pub fn is_mounted(&self, unit: UnitId) -> bool {
        self.card(unit).arm == Arm::Cavalry && self[unit].form != Some(Form::Dismounted)
    }

    /// Whether it has had its move in this player-turn.
    pub fn has_moved(&self, unit: UnitId) -> bool {
        self.so_far.moved.contains(&unit)
    }

    /// The brigade that covers a hex.
    pub fn brigade_at(&self, hex: Hex) -> Option<UnitId> {
        self.brigades.get(&hex).copied()
    }

    /// The battery in a hex.
    pub fn battery_at(&self, hex: Hex) -> Option<UnitId> {
        self.batteries.get(&hex).copied()
    }

    /// The brigade in a hex, or else its battery.
    pub fn occupant(&self, hex: Hex) -> Option<UnitId> {
        self.brigade_at(hex).or_else(|| self.battery_at(hex))
    }

    /// Whether the enemy of that side holds a hex.
    pub fn is_hostile(&self, hex: Hex, side: Side) -> bool {
        self.occupant(hex).is_some_and(|unit| self.card(unit).side != side)
    }

    /// The hexes that the enemy of that side holds.
    pub fn hostile_hexes(&self, side: Side) -> impl Iterator<Item = Hex> {
        let held = self.brigades.iter().chain(&self.batteries);
        held.filter(move |(_, unit)| self.card(**unit).side != side).map(|(hex, _)| *hex)
    }

    /// The enemy's hex that is nearest to this one.
    pub fn nearest_enemy(&self, hex: Hex, side: Side) -> Option<Hex> {
        self.hostile_hexes(side).min_by_key(|enemy| (hex.distance(*enemy), *enemy))
    }

    /// Whether a hex is within musket range of the enemy of that side.
    pub fn is_in_range(&self, hex: Hex, side: Side) -> bool {
        let range = self.battle.tables.hexes(self.battle.tables.engaged);
        self.hostile_hexes(side).any(|enemy| hex.distance(enemy) <= range)
    }

    /// Whether any part of a unit is within musket range of the enemy.
    pub fn is_engaged(&self, unit: UnitId) -> bool {
        self[unit].hexes().any(|hex| self.is_in_range(hex, self.card(unit).side))
    }

    /// Whether fire or a charge from a hex takes a unit in the flank or rear.
    pub fn outflanks(&self, from: Hex, unit: UnitId) -> bool {
        let stance = self[unit].hex.zip(self[unit].facing);
        stance.is_some_and(|(hex, facing)| Bearing::of(from, hex, facing) == Bearing::Flank)
    }

    /// Rule 2.4: who keeps a unit from ending its move in a hex.
    pub fn crowder(&self, unit: UnitId, hex: Hex) -> Option<UnitId> {
        let card = self.card(unit);
        let enemy = self.occupant(hex).filter(|other| self.card(*other).side != card.side);
        let fellow = match card.arm {
            Arm::Battery => self.battery_at(hex),
            arm if arm.is_brigade() => self.brigade_at(hex),
            _ => None,
        };
        enemy.or(fellow.filter(|other| *other != unit))
    }

    /// The batteries that stand in a brigade's hexes.
    pub fn guns_with(&self, brigade: UnitId) -> Vec<UnitId> {
        self[brigade].hexes().filter_map(|hex| self.battery_at(hex)).collect_vec()
    }

    /// Rule 2.2: the stands that would make a brigade's front rank, given room.
    pub fn front_rank(&self, unit: UnitId) -> u8 {
        let stands = self.stands(unit);
        match self[unit].form {
            Some(Form::Line | Form::Mounted | Form::Dismounted) => stands,
            Some(Form::Supported) => stands.div_ceil(2),
            Some(Form::Column) => stands.min(self.battle.tables.stands.column_front),
            _ => 0,
        }
    }

    /// The hexes that its front rank fills, besides its centre.
    pub(super) fn wings_wanted(&self, unit: UnitId) -> usize {
        usize::from(self.front_rank(unit).div_ceil(self.battle.tables.stands.per_hex)).max(1) - 1
    }

    /// The hexes that a line spreads into, right and left by turns, as far as it has room. No row
    /// of hexes runs square to a facing, so each wing zigzags: half a hex back, then level again.
    fn spread(&self, unit: UnitId, centre: Hex, facing: Direction) -> Vec<Hex> {
        let wanted = self.wings_wanted(unit);
        let mut ends = [(Some(centre), [2, 1]), (Some(centre), [4, 5])];
        let mut wings = Vec::new();
        for out in 0..=wanted / 2 {
            for (end, turns) in &mut ends {
                let way = facing.turned(turns[out % 2]);
                *end = end
                    .filter(|hex| self.battle.barrier(*hex, way).is_none())
                    .map(|hex| hex.step(way))
                    .filter(|hex| self.crowder(unit, *hex).is_none());
                wings.extend(*end);
            }
        }
        wings.truncate(wanted);
        wings
    }

    /// Stands a unit in a hex that it may end in. A line spreads, and its leader comes along.
    pub(crate) fn place(&mut self, unit: UnitId, hex: Hex) {
        self.lift(unit);
        let wings = self[unit].facing.map(|facing| self.spread(unit, hex, facing));
        let state = self.unit_mut(unit);
        (state.hex, state.wings) = (Some(hex), wings.unwrap_or_default());
        self.register(unit);
        if let Some(leader) = leaders::leader_with(self, unit) {
            self.unit_mut(leader).hex = Some(hex);
        }
    }

    /// Draws in the wings that a brigade no longer has the stands for.
    pub(super) fn close_ranks(&mut self, unit: UnitId) {
        let wanted = self.wings_wanted(unit).min(self[unit].wings.len());
        for hex in self.unit_mut(unit).wings.split_off(wanted) {
            self.brigades.remove(&hex);
        }
    }

    /// Takes a unit off the map, keeping its losses.
    pub(super) fn withdraw(&mut self, unit: UnitId, status: Status) {
        self.lift(unit);
        let state = self.unit_mut(unit);
        let (id, lost) = (std::mem::take(&mut state.id), state.lost);
        *state = Unit { id, status, lost, ..Unit::default() };
    }

    fn lift(&mut self, unit: UnitId) {
        for hex in self.position[unit].hexes() {
            for layer in [&mut self.brigades, &mut self.batteries] {
                if layer.get(&hex) == Some(&unit) {
                    layer.remove(&hex);
                }
            }
        }
    }

    fn register(&mut self, unit: UnitId) {
        let layer = match self.card(unit).arm {
            Arm::Battery => &mut self.batteries,
            arm if arm.is_brigade() => &mut self.brigades,
            _ => return,
        };
        layer.extend(self.position[unit].hexes().map(|hex| (hex, unit)));
    }
}
