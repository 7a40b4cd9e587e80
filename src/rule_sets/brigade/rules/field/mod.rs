//! A position laid out on its map, and who is where in it.

mod formations;
mod marks;
pub(super) mod position;
pub(crate) mod roster;
mod shared;
pub(super) mod unit;
mod validate;

pub(super) use marks::{Marks, Unfinished};
pub(super) use shared::Shared;

use std::ops::Index;
use std::sync::Arc;

use smallvec::SmallVec;

use super::special::{self, SpecialRule};
use super::tables::FireLevel;
use super::{Battle, Form, FormationId, Position, Status, Unit, UnitCard, UnitId, fire, lines};
use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::{Direction, Hex, HexSet};
use crate::rules::CounterKind;
use crate::side::Side;

/// A position with its stacks, chain of command and special rules at hand.
#[derive(Clone)]
pub struct Field<'a> {
    /// The scenario.
    pub battle: &'a Battle,
    /// Units in it are changed only through [`Field::change`], which keeps the stacks right.
    pub(super) position: Position,
    /// For each hex of the board, its place in `stacks`; the first stack stays empty.
    slots: Vec<u32>,
    stacks: Vec<SmallVec<[UnitId; 4]>>,
    /// The hexes that the troops and guns of each of [`Side::ARMIES`] stand in.
    held: [HexSet; 2],
    parents: Vec<Option<FormationId>>,
    independent: Vec<bool>,
    /// For each unit, the smallest formation that it serves in.
    postings: Vec<FormationId>,
    /// The units that serve in each formation, at any depth.
    members: Arc<[Vec<UnitId>]>,
    /// The formations that serve directly in each.
    parts: Arc<[Vec<FormationId>]>,
    pub(super) specials: Vec<&'a SpecialRule>,
    /// Those of them that can keep a unit out of a hex, which a search asks at every step.
    pub(super) barriers: Vec<&'a SpecialRule>,
    /// What this player-turn has done that the position does not keep.
    pub(super) marks: Marks,
    /// Units as they were before each change since the last [`Field::checkpoint`].
    undo: Vec<(UnitId, Shared<Unit>)>,
}

impl Index<UnitId> for Field<'_> {
    type Output = Unit;

    #[inline]
    fn index(&self, unit: UnitId) -> &Unit {
        &self.position[unit]
    }
}

impl<'a> Field<'a> {
    /// Lays out a position of that battle.
    pub fn new(battle: &'a Battle, position: &Position) -> Self {
        let mut field = Field {
            battle,
            position: position.clone(),
            slots: vec![0; battle.board.area()],
            stacks: vec![SmallVec::new()],
            held: Side::ARMIES.map(|_| HexSet::new(&battle.board)),
            parents: Vec::new(),
            independent: Vec::new(),
            postings: Vec::new(),
            members: Arc::default(),
            parts: Arc::default(),
            specials: Vec::new(),
            barriers: Vec::new(),
            marks: Marks::default(),
            undo: Vec::new(),
        };
        battle.roster.units().for_each(|unit| field.lay(unit));
        field.reorganise();
        field
    }

    /// Takes up a change of attachments or variants.
    pub(super) fn reorganise(&mut self) {
        let (battle, position) = (self.battle, &self.position);
        let roster = &battle.roster;
        let parent = |formation: FormationId| {
            let lent = position[formation].attached_to.as_deref();
            lent.and_then(|corps| roster.formation(corps).ok()).or(roster[formation].parent)
        };
        let mut parents = roster.formations().map(parent).collect_vec();
        let posting =
            |unit: UnitId| roster[unit].alone.and_then(parent).unwrap_or(roster[unit].formation);
        let mut postings = roster.units().map(posting).collect_vec();
        for (unit, formation) in &position.assigned {
            if let (Ok(unit), Ok(formation)) = (roster.unit(unit), roster.formation(formation)) {
                // A battery's detachments follow it in the roster, and go where it goes.
                let parts = roster.units().skip(unit.0 + 1);
                let parts = parts.take_while(|part| roster[*part].detachment_of == Some(unit));
                parts.chain([unit]).for_each(|part| postings[part.0] = formation);
                if let Some(alone) = roster[unit].alone.filter(|_| roster[unit].is_guns()) {
                    parents[alone.0] = Some(formation);
                }
            }
        }
        let chosen = position.variants.iter().filter_map(|name| battle.variants.get(name));
        let dropped = chosen.chain(&battle.given).flat_map(|variant| &variant.drops).collect_vec();
        self.specials = battle
            .specials
            .iter()
            .filter(|rule| rule.is_chosen(position) && !dropped.contains(&&rule.id))
            .collect_vec();
        self.barriers =
            self.specials.iter().copied().filter(|rule| rule.is_barrier()).collect_vec();
        if parents != self.parents || postings != self.postings {
            (self.parents, self.postings) = (parents, postings);
            self.list_members();
        }
        self.independent = special::independence(self);
    }

    fn list_members(&mut self) {
        let roster = &self.battle.roster;
        let mut members = vec![Vec::new(); self.parents.len()];
        for unit in roster.units() {
            self.chain(unit).for_each(|formation| members[formation.0].push(unit));
        }
        self.members = members.into();
        let mut parts = vec![Vec::new(); self.parents.len()];
        for part in roster.formations() {
            self.parent(part).into_iter().for_each(|whole| parts[whole.0].push(part));
        }
        self.parts = parts.into();
    }

    /// The position as it now stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The special rules in force.
    pub fn specials(&self) -> &[&'a SpecialRule] {
        &self.specials
    }

    /// Changes a unit.
    pub(super) fn change(&mut self, unit: UnitId, edit: impl FnOnce(&mut Unit)) {
        self.undo.push((unit, self.position.units[unit.0].clone()));
        self.lift(unit);
        edit(&mut self.position.units[unit.0]);
        self.lay(unit);
    }

    /// Makes a unit as it is in another copy of the position.
    pub(super) fn restore(&mut self, unit: UnitId, state: &Shared<Unit>) {
        self.lift(unit);
        self.undo.push((unit, std::mem::replace(&mut self.position.units[unit.0], state.clone())));
        self.lay(unit);
    }

    /// Marks the point to which [`Field::roll_back`] returns the units.
    pub(super) fn checkpoint(&mut self) {
        self.undo.clear();
    }

    /// Where the units stood that have changed since the last [`Field::checkpoint`].
    pub(super) fn hexes_disturbed(&self) -> impl Iterator<Item = Hex> + '_ {
        self.undo.iter().flat_map(|(_, before)| before.hexes())
    }

    /// Those units, some perhaps more than once.
    pub(super) fn units_disturbed(&self) -> impl Iterator<Item = UnitId> + '_ {
        self.undo.iter().map(|(unit, _)| *unit)
    }

    pub(super) fn roll_back(&mut self) {
        while let Some((unit, before)) = self.undo.pop() {
            self.lift(unit);
            self.position.units[unit.0] = before;
            self.lay(unit);
        }
    }

    fn lift(&mut self, unit: UnitId) {
        let (board, roster) = (&self.battle.board, &self.battle.roster);
        let side = roster[unit].side;
        for hex in self.position[unit].hexes() {
            let Some(index) = board.index(hex) else { continue };
            let stack = &mut self.stacks[self.slots[index] as usize];
            stack.retain(|other| *other != unit);
            let holds =
                |other: &UnitId| roster[*other].side == side && roster[*other].kind.fights();
            self.held[usize::from(side != Side::Union)].set(hex, stack.iter().any(holds));
        }
    }

    fn lay(&mut self, unit: UnitId) {
        let (roster, position) = (&self.battle.roster, &self.position);
        for hex in position[unit].hexes() {
            let Some(index) = self.battle.board.index(hex) else { continue };
            if roster[unit].kind.fights() {
                self.held[usize::from(roster[unit].side != Side::Union)].set(hex, true);
            }
            if self.slots[index] == 0 {
                self.slots[index] = self.stacks.len() as u32;
                self.stacks.push(SmallVec::new());
            }
            let stack = &mut self.stacks[self.slots[index] as usize];
            // 12.1: guns are under the troops unless put among them, and above all the rest.
            let rank = |unit: &UnitId| {
                let state = &position[*unit];
                let kind = Some(roster[*unit].kind).filter(|_| !state.among_troops);
                (kind.max(Some(CounterKind::Cavalry)), state.wing(hex).depth, *unit)
            };
            stack.insert(stack.partition_point(|other| rank(other) < rank(&unit)), unit);
        }
    }

    /// The depth that puts a unit under the others in a hex.
    pub(super) fn bottom(&self, unit: UnitId, hex: Hex) -> i16 {
        let others = self.fighters(hex).filter(|other| *other != unit);
        let bottom = others.map(|other| self[other].wing(hex).depth.saturating_add(1)).max();
        bottom.filter(|_| self.card(unit).kind.fights()).unwrap_or(0)
    }

    /// Puts a unit, contracted, at the bottom of the stack in a hex.
    pub(super) fn put(&mut self, unit: UnitId, hex: Hex) {
        let depth = self.bottom(unit, hex);
        let came = fire::hour_at_wall(self, unit, hex);
        self.change(unit, |unit| {
            unit.contract();
            (unit.at_wall, unit.among_troops) = (came, false);
            (unit.status, unit.hex, unit.depth) = (Status::Present, Some(hex), depth);
            (unit.force, unit.entries) = (None, Vec::new());
        });
    }

    /// What is printed on a unit.
    #[inline]
    pub fn card(&self, unit: UnitId) -> &'a UnitCard {
        &self.battle.roster[unit]
    }

    /// A unit's name; for a leader, that of the man who now holds the post.
    pub fn name(&self, unit: UnitId) -> &str {
        self[unit].officer.as_ref().map_or(&self.card(unit).name, |officer| &officer.name)
    }

    /// A leader's rating.
    pub fn rating(&self, leader: UnitId) -> u8 {
        self[leader].officer.as_ref().map_or(self.card(leader).rating, |officer| officer.rating)
    }

    /// A hex's number as it is printed.
    pub fn label(&self, hex: Hex) -> String {
        self.battle.board.label(hex)
    }

    /// Whether this turn is played at night.
    pub fn is_night(&self) -> bool {
        self.battle.track.is_night(self.position.time)
    }

    /// A side's units on the map.
    pub fn present(&self, side: Side) -> impl Iterator<Item = UnitId> + '_ {
        let units = self.battle.roster.units();
        units.filter(move |unit| self.card(*unit).side == side && self[*unit].hex.is_some())
    }

    /// Where a counter stands, or where it left the map.
    pub fn last_seen(&self, unit: UnitId) -> Option<Hex> {
        self[unit].hex.or(self[unit].left.map(|(hex, _)| hex))
    }

    /// Every counter in a hex, from the top down.
    #[inline]
    pub fn stack(&self, hex: Hex) -> &[UnitId] {
        &self.stacks[self.battle.board.index(hex).map_or(0, |index| self.slots[index] as usize)]
    }

    /// The units in a hex that fight, from the top down.
    #[inline]
    pub fn fighters(&self, hex: Hex) -> impl Iterator<Item = UnitId> + '_ {
        self.stack(hex).iter().copied().take_while(|unit| self.card(*unit).kind.fights())
    }

    /// The leaders in a hex.
    pub fn leaders(&self, hex: Hex) -> impl Iterator<Item = UnitId> + '_ {
        self.stack(hex).iter().copied().filter(|unit| {
            self.card(*unit).kind == CounterKind::Leader && !special::is_sidelined(self, *unit)
        })
    }

    /// The side whose troops or guns stand in a hex.
    #[inline]
    pub fn holder(&self, hex: Hex) -> Option<Side> {
        self.fighters(hex).next().map(|unit| self.card(unit).side)
    }

    /// Every hex that a side's troops and guns stand in.
    pub fn held_hexes(&self, side: Side) -> impl Iterator<Item = Hex> + '_ {
        let fighters = self.present(side).filter(|unit| self.card(*unit).kind.fights());
        fighters.flat_map(|unit| self[unit].hexes())
    }

    /// The same hexes, to be searched by range.
    #[inline]
    pub fn held(&self, side: Side) -> &HexSet {
        &self.held[usize::from(side != Side::Union)]
    }

    /// The range from a hex to the nearest troops or guns opposed to that side.
    pub fn enemy_distance(&self, side: Side, hex: Hex) -> u32 {
        self.held(side.opponent()).nearest(hex).map_or(u32::MAX, |(range, _)| range)
    }

    /// The same from the nearest part of a unit.
    pub fn gap_to_enemy(&self, unit: UnitId) -> u32 {
        let side = self.card(unit).side;
        self[unit].hexes().map(|hex| self.enemy_distance(side, hex)).min().unwrap_or(u32::MAX)
    }

    /// The strength points or gun points present.
    pub fn strength(&self, unit: UnitId) -> u32 {
        let state = &self[unit];
        let lost = i32::from(state.casualties) + i32::from(state.stragglers) + self.missing(unit);
        (i32::from(self.card(unit).strength) + i32::from(state.borrowed) - lost).max(0) as u32
    }

    /// The points of a unit that have yet to join it. None join a unit that is gone.
    fn missing(&self, unit: UnitId) -> i32 {
        let (position, is_gone) = (&self.position, self[unit].status == Status::Gone);
        let short = self.card(unit).short.as_ref().filter(|short| {
            (is_gone || short.until.is_none_or(|time| position.time < time))
                && short.unless.as_ref().is_none_or(|name| !position.variants.contains(name))
        });
        short.map_or(0, |short| short.points.into())
    }

    /// 17.1: the strength that the part of a unit in that hex counts for.
    pub fn strength_in(&self, unit: UnitId, hex: Hex) -> u32 {
        let state = &self[unit];
        match state.hexes().position(|own| own == hex).unwrap_or(0) {
            _ if state.extension.is_empty() => self.strength(unit),
            part => lines::strength_in(self, unit, part as u32, state.extension.len() as u32 + 1),
        }
    }

    /// 6.6: the fire level of so many of a unit's points, by its own loss chart.
    pub fn level_of(&self, unit: UnitId, strength: u32) -> Option<&'a FireLevel> {
        let mut levels = self.levels(unit).filter(|(least, _)| *least <= strength);
        levels.next_back().map(|(_, level)| level)
    }

    /// The fire levels on a unit's loss chart, lowest first, each with its least strength.
    pub fn levels(&self, unit: UnitId) -> impl DoubleEndedIterator<Item = (u32, &'a FireLevel)> {
        let own = &self.card(unit).fire_levels;
        let all = self.battle.tables.levels.as_ref().map_or(&[][..], |levels| levels.all());
        all.iter().enumerate().filter_map(move |(place, level)| match own.is_empty() {
            true => Some((level.from, level)),
            false => Some((*own.get(place)?, level)),
        })
    }

    /// What so many of a unit's points count for in firing and stacking.
    pub fn fire_points(&self, unit: UnitId, strength: u32) -> FirePoints {
        match self.battle.tables.levels {
            Some(_) => self.level_of(unit, strength).map(|level| level.fire).unwrap_or_default(),
            None => FirePoints::whole(strength),
        }
    }

    /// 20.7a: whether casualties and stragglers have reached the unit's wreck number.
    pub fn is_wrecked(&self, unit: UnitId) -> bool {
        self.is_wrecked_by(unit, true)
    }

    /// The same with its stragglers counted, or without.
    pub fn is_wrecked_by(&self, unit: UnitId, stragglers: bool) -> bool {
        let stragglers = if stragglers { self[unit].stragglers } else { 0 };
        let lost = self[unit].casualties.saturating_add(stragglers);
        self.card(unit).wrecked_at.is_some_and(|limit| lost >= limit)
    }

    /// Whether the part of a unit in that hex is low on ammunition.
    pub fn is_low(&self, unit: UnitId, hex: Hex) -> bool {
        let part = self[unit].hexes().position(|own| own == hex).unwrap_or(0);
        self[unit].low_ammunition.contains(&(part as u8))
    }

    /// 13.0: whether that side of a hex is one of the three that the unit there fronts.
    pub fn fronts(&self, unit: UnitId, hex: Hex, side: Direction) -> bool {
        self[unit].wing(hex).facing.is_some_and(|facing| facing.front().contains(&side))
    }

    /// 14.0: each unit opposed to that side whose zone of control covers the hex, with the hex
    /// that it does so from.
    pub fn controllers(&self, side: Side, hex: Hex) -> impl Iterator<Item = (UnitId, Hex)> + '_ {
        Direction::ALL.into_iter().flat_map(move |direction| {
            let from = hex.step(direction);
            let controls = move |unit: &UnitId| {
                self.card(*unit).side != side
                    && self[*unit].can_fire()
                    && self.fronts(*unit, from, direction.opposite())
            };
            self.fighters(from).filter(controls).map(move |unit| (unit, from))
        })
    }

    /// Whether a hex lies in a zone of control of that side's enemy.
    pub fn in_enemy_zone(&self, side: Side, hex: Hex) -> bool {
        // Searches ask this of every hex, and few have any enemy beside them.
        self.held(side.opponent()).has_neighbour_of(hex)
            && self.controllers(side, hex).next().is_some()
    }

    /// 12.1: whether the hex is within the stacking limits with these units in it, each with
    /// that strength, beside the friends already there.
    pub fn has_room(&self, hex: Hex, arriving: &[(UnitId, u32)]) -> bool {
        let Some(side) = arriving.first().map(|(unit, _)| self.card(*unit).side) else {
            return true;
        };
        if special::is_midstream(self, hex) {
            return false;
        }
        let staying = self.fighters(hex).filter(|unit| {
            self.card(*unit).side == side && arriving.iter().all(|(other, _)| other != unit)
        });
        let staying = staying.map(|unit| (unit, self.strength_in(unit, hex)));
        let limits = &self.battle.tables.stacking;
        let apart = |unit: UnitId| limits.gun_points.is_some() && self.card(unit).is_guns();
        let (mut troops, mut guns) = (FirePoints::default(), 0);
        for (unit, strength) in staying.chain(arriving.iter().copied()) {
            if apart(unit) {
                guns += strength;
            } else {
                // A unit too large for any hex may still stand in one by itself.
                troops += self.fire_points(unit, strength).min(limits.fire_points);
            }
        }
        arriving.iter().all(|(unit, _)| match apart(*unit) {
            true => Some(guns) <= limits.gun_points,
            false => !self.card(*unit).kind.fights() || troops <= limits.fire_points,
        })
    }

    /// Whether these whole units can stand in a hex.
    pub fn fits(&self, units: &[UnitId], hex: Hex) -> bool {
        let whole = units.iter().map(|unit| (*unit, self.strength(*unit))).collect_vec();
        self.has_room(hex, &whole)
    }

    /// Whether a unit is in column or limbered, and so has no front to speak of.
    pub fn is_strung_out(&self, unit: UnitId) -> bool {
        matches!(self[unit].form, Some(Form::Column | Form::Limbered))
    }
}
