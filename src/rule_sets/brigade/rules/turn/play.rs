//! A step being played: the field, the dice, and the record of what happens.

use std::collections::{BTreeMap, BTreeSet};

use super::event::Event;
use crate::dice::{Dice, Die};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, Position, UnitId};
use crate::rules::{Choice, Doctrine, Heading};
use crate::side::Side;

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
    pub(crate) doctrines: BTreeMap<Side, Doctrine>,
    /// Units that have had their move.
    pub(crate) moved: BTreeSet<UnitId>,
    /// Units that stand still to recover stragglers, until they are fired on.
    pub(crate) recovering: BTreeSet<UnitId>,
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
            doctrines: BTreeMap::new(),
            moved: BTreeSet::new(),
            recovering: BTreeSet::new(),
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

    /// Runs part of the step, and takes its events out of the record to be told as one.
    pub(crate) fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> (T, Vec<Event>) {
        let first = self.events.len();
        let outcome = part(self);
        (outcome, self.events.split_off(first))
    }

    /// Rules 9.1 and 11.9: troops or guns have stood in, or passed through, these hexes.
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
