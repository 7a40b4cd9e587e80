//! A hex that one side has fortified.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Board, Direction, Hex};
use crate::rule_sets::brigade::rules::Field;
use crate::rule_sets::brigade::rules::fire::{Body, Shot};
use crate::rule_sets::brigade::rules::special::{OfKind, SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Modifiers, Play};
use crate::side::Side;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// The word for it among modifiers.
    name: String,
    side: Side,
    /// The hexsides that it faces.
    sides: String,
    /// The column shift for fire that all comes across those.
    #[serde(default)]
    fire: i8,
    #[serde(default)]
    morale: i8,
    /// The letters by which morale is raised in a straggler check.
    #[serde(default)]
    stragglers: u8,
    /// The hexes taken off each retreat.
    #[serde(default)]
    retreat: u8,
}

pub(crate) struct Works {
    effects: File,
    sides: Vec<(Hex, Direction)>,
}

impl File {
    pub fn build(&self, board: &Board) -> Result<Works, Fault> {
        Ok(Works { effects: self.clone(), sides: board.parse_sides(&self.sides).within("sides")? })
    }
}

impl Works {
    fn shelters(&self, field: &Field<'_>, body: &Body) -> bool {
        !body.charging
            && self.sides.iter().any(|(hex, _)| *hex == body.hex)
            && body.units.first().is_some_and(|top| field.card(*top).side == self.effects.side)
    }

    pub fn morale_shifts(&self, field: &Field<'_>, body: &Body, shifts: &mut Modifiers) {
        if self.shelters(field, body) {
            shifts.add_special(self.effects.name.clone(), self.effects.morale);
        }
    }
}

impl SpecialRule {
    /// The hexsides that a map should mark for it.
    pub fn marked_sides(&self) -> Vec<(Hex, Direction)> {
        Works::of(self).map(|works| works.sides.clone()).unwrap_or_default()
    }
}

fn works_around<'a>(
    field: &Field<'a>,
    body: &Body,
) -> impl Iterator<Item = (&'a SpecialRule, &'a Works)> {
    in_force::<Works>(field).filter(|(_, works)| works.shelters(field, body))
}

pub(crate) fn fire_shifts(
    field: &Field<'_>,
    shots: &[Shot],
    target: &Body,
    shifts: &mut Modifiers,
) {
    for (_, works) in works_around(field, target) {
        let across = |shot: &Shot| {
            let mut sides = target.hex.sides_toward(shot.firer.from).into_iter();
            sides.any(|side| works.sides.contains(&(target.hex, side)))
        };
        if shots.iter().all(across) {
            shifts.add_special(works.effects.name.clone(), works.effects.fire);
        }
    }
}

/// The letters by which a stack's morale is raised in a straggler check.
pub(crate) fn steadiness(field: &Field<'_>, body: &Body) -> u8 {
    works_around(field, body).map(|(_, works)| works.effects.stragglers).max().unwrap_or(0)
}

impl Play<'_> {
    /// What is left of a retreat of so many hexes.
    pub(crate) fn shorten_retreat(&mut self, body: &Body, mut hexes: u8) -> u8 {
        for (rule, works) in works_around(&self.field, body).collect_vec() {
            let left = hexes.saturating_sub(works.effects.retreat);
            if left < hexes {
                self.announce(rule, &body.units, format!("a retreat of {hexes} becomes {left}"));
            }
            hexes = left;
        }
        hexes
    }

    /// Tells why a garrison goes back although its retreat has been cut to nothing.
    pub(crate) fn note_works_stormed(&mut self, body: &Body) {
        for (rule, _) in works_around(&self.field, body).collect_vec() {
            self.announce(rule, &body.units, "the loser of a close combat still gives up the hex");
        }
    }
}
