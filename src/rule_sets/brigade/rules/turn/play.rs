//! A step being played: the field, the dice, and the record of what happens.

use super::event::{Event, Incident};
use crate::dice::{Dice, Die};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, Position, State, Unit, UnitId};
use crate::rules::{Choice, Doctrine, Heading, Mistake};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// What decides the matters that dice decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Luck {
    /// The dice.
    Rolled,
    /// Nothing is rolled or lost, and every assault fails.
    Steady,
    /// Nothing is rolled, and every assault clears its hex.
    Hopeful,
}

/// A step being played.
pub struct Play<'a> {
    /// The field as it now stands.
    pub field: Field<'a>,
    /// The dice.
    pub dice: Dice,
    /// What has happened so far.
    pub events: Vec<Event>,
    pub(crate) luck: Luck,
    pub(crate) doctrines: SortedMap<Side, Doctrine>,
    /// Units that have had their move.
    pub(crate) moved: SortedSet<UnitId>,
    /// Units that stand still to recover stragglers, until they are fired on.
    pub(crate) recovering: SortedSet<UnitId>,
    /// How many more fires and displacements the retreat under way may set off. Only tables that
    /// would never let it end come near the limit.
    pub(crate) chain_left: u8,
    /// Whether retreats draw fire. A forecast leaves that out, as it could go on without end.
    pub fires_on_retreats: bool,
    /// Without dice, the position as the latest line found it, less its units.
    pub(super) before_line: Option<Position>,
}

impl<'a> Play<'a> {
    /// Play on that field with those dice, and no instructions for either side.
    pub fn new(field: Field<'a>, dice: Dice) -> Self {
        Play {
            field,
            dice,
            events: Vec::new(),
            luck: Luck::Rolled,
            doctrines: SortedMap::new(),
            moved: SortedSet::new(),
            recovering: SortedSet::new(),
            chain_left: 0,
            fires_on_retreats: true,
            before_line: None,
        }
    }

    /// What a unit's owner has told it of a choice that he cannot be asked about.
    pub(crate) fn chooses(&self, unit: UnitId, choice: Choice) -> Option<bool> {
        self.doctrines.get(&self.field.card(unit).side)?.chooses(&self.field, unit, choice)
    }

    /// The hex that he has given it for that purpose.
    pub(crate) fn heading(&self, unit: UnitId, heading: Heading) -> Option<Hex> {
        self.doctrines.get(&self.field.card(unit).side)?.heading(&self.field, unit, heading)
    }

    /// One die, for a purpose that concerns a unit.
    pub(crate) fn die(&mut self, purpose: &str, unit: UnitId) -> Die {
        self.dice.roll(6, format!("{purpose} {}", self.field.card(unit).id))
    }

    /// Two dice, and their sum.
    pub(crate) fn two_dice(&mut self, purpose: &str) -> ([Die; 2], u32) {
        let dice = [self.dice.roll(6, purpose), self.dice.roll(6, purpose)];
        (dice, dice[0].face + dice[1].face)
    }

    /// Tells that units could not do as they were ordered.
    pub(crate) fn lapse(&mut self, units: &[UnitId], refusal: &Mistake) {
        self.events.push(Event::Lapsed { units: units.to_vec(), reason: refusal.cause.clone() });
    }

    pub(crate) fn tell(&mut self, unit: UnitId, incident: Incident) {
        self.events.push(Event::Incident(unit, incident));
    }

    /// Gives a unit that state; its parent alone, if its parts stand apart.
    pub(crate) fn set_state(&mut self, unit: UnitId, to: State) {
        let from = self.field[unit].state;
        if from != to {
            self.field.change(unit, |unit| unit.state = to);
            self.events.push(Event::StateChanged { unit, from, to });
        }
    }

    /// Takes a unit out of the game.
    pub(crate) fn destroy(&mut self, unit: UnitId) {
        let hex = self.field[unit].hex;
        self.field.change(unit, Unit::remove);
        self.events.push(Event::Destroyed { unit, hex });
    }

    /// Runs part of the step, and takes its events out of the record to be told as one.
    pub(crate) fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> (T, Vec<Event>) {
        let first = self.events.len();
        let outcome = part(self);
        (outcome, self.events.split_off(first))
    }

    /// Troops or guns have stood in, or passed through, these hexes.
    pub(crate) fn occupy(&mut self, unit: UnitId, hexes: &[Hex]) {
        let card = self.field.card(unit);
        if !card.kind.fights() {
            return;
        }
        self.stumble(unit, hexes);
        let objectives = self.field.battle.objectives.iter().flat_map(|goal| &goal.hexes);
        for hex in objectives.filter(|hex| hexes.contains(hex)) {
            self.field.position.control.insert(*hex, card.side);
        }
    }
}
