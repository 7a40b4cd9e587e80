//! Taking back a line that is refused.

use std::mem;

use super::play::{Luck, Play};
use crate::rule_sets::brigade::rules::field::Marks;
use crate::rule_sets::brigade::rules::{Position, UnitId};
use crate::sorted::SortedSet;

/// What a [`Play`] held before a line, beside its field.
pub(crate) struct Checkpoint {
    events: usize,
    recovering: SortedSet<UnitId>,
    marks: Marks,
}

impl Position {
    /// Works on all of it but its units, which a field can take back one by one.
    pub(super) fn without_units<T>(&mut self, work: impl FnOnce(&mut Position) -> T) -> T {
        let units = mem::take(&mut self.units);
        let outcome = work(self);
        self.units = units;
        outcome
    }
}

impl Play<'_> {
    /// Marks the start of a line.
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        // Every field is named, so that a new one needs a decision. Of those passed over, `moved`
        // changes only once a line has been accepted, and the others in no march without dice.
        let Play {
            field,
            events,
            luck,
            recovering,
            before_line,
            dice: _,
            doctrines: _,
            moved: _,
            chain_left: _,
            fires_on_retreats: _,
        } = self;
        field.checkpoint();
        // The position is kept whole, whatever fields it has. Few lines change more than units, so
        // the last copy mostly serves again.
        if *luck != Luck::Rolled {
            field.position.without_units(|rest| {
                if before_line.as_ref() != Some(rest) {
                    *before_line = Some(rest.clone());
                }
            });
        }
        Checkpoint {
            events: events.len(),
            recovering: recovering.clone(),
            marks: field.marks.clone(),
        }
    }

    /// Takes back all that a line without dice has done.
    pub(crate) fn roll_back(&mut self, Checkpoint { events, recovering, marks }: Checkpoint) {
        self.field.marks = marks;
        self.field.roll_back();
        self.events.truncate(events);
        self.recovering = recovering;
        let Some(before) = &self.before_line else { return };
        if self.field.position.without_units(|rest| rest != before) {
            self.field.position.without_units(|rest| rest.clone_from(before));
            self.field.reorganise();
        }
    }
}
