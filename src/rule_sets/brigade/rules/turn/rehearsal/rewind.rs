//! Moves that are tried in a rehearsal and taken back. Copying the field for each would cost more
//! than judging it.

use super::Rehearsal;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::field::{Marks, Shared};
use crate::rule_sets::brigade::rules::turn::play::Play;
use crate::rule_sets::brigade::rules::{Position, Unit, UnitId};
use crate::sorted::{SortedMap, SortedSet};

/// A point in the movement phase of a rehearsal.
pub struct Mark {
    steady: Run,
    hopeful: Option<Run>,
    orders: usize,
    next_line: usize,
    lines: [SortedMap<UnitId, usize>; 2],
    assaulted: SortedSet<Hex>,
}

/// All that moves can change in one run.
struct Run {
    units: Vec<Shared<Unit>>,
    /// The position without those.
    rest: Position,
    events: usize,
    moved: SortedSet<UnitId>,
    recovering: SortedSet<UnitId>,
    marks: Marks,
}

impl Run {
    fn of(play: &Play<'_>) -> Run {
        let mut rest = play.field.position.clone();
        Run {
            units: std::mem::take(&mut rest.units),
            rest,
            events: play.events.len(),
            moved: play.moved.clone(),
            recovering: play.recovering.clone(),
            marks: play.field.marks.clone(),
        }
    }

    fn restore(&self, play: &mut Play<'_>) {
        let field = &mut play.field;
        for (unit, was) in field.battle.roster.units().zip(&self.units) {
            if field.position.units[unit.0] != *was {
                field.restore(unit, was);
            }
        }
        if field.position.without_units(|rest| *rest != self.rest) {
            field.position.without_units(|rest| rest.clone_from(&self.rest));
            field.reorganise();
        }
        play.field.marks.clone_from(&self.marks);
        play.events.truncate(self.events);
        play.moved.clone_from(&self.moved);
        play.recovering.clone_from(&self.recovering);
    }
}

impl Rehearsal<'_> {
    /// The point that it has come to.
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            steady: Run::of(&self.steady),
            hopeful: self.hopeful.as_ref().map(Run::of),
            orders: self.orders.len(),
            next_line: self.next_line,
            lines: self.lines.clone(),
            assaulted: self.assaulted.clone(),
        }
    }

    /// Takes back the moves since a mark, and the end of the turn.
    pub(crate) fn rewind(&mut self, mark: &Mark) {
        mark.steady.restore(&mut self.steady);
        match (&mark.hopeful, &mut self.hopeful) {
            (Some(run), Some(play)) => run.restore(play),
            _ => self.hopeful = None,
        }
        self.orders.truncate(mark.orders);
        self.numbers.truncate(mark.orders);
        self.next_line = mark.next_line;
        self.lines.clone_from(&mark.lines);
        self.assaulted.clone_from(&mark.assaulted);
    }
}
