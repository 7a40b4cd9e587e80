//! Marching off the map, where a special rule allows it.

use super::step;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::special::{self, SpecialRule};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Form, FormationId, State, Status, UnitId, radius};
use crate::rules::{Mistake, refuse};

/// Whether a formation's headquarters has left the map.
pub(crate) fn has_left(field: &Field<'_>, formation: FormationId) -> bool {
    field.headquarters(formation).is_some_and(|hq| field[hq].status == Status::Exited)
}

/// The rule by which a unit standing in that hex may leave the map. Its orders may still forbid
/// it.
fn check_exit<'a>(
    field: &Field<'a>,
    unit: UnitId,
    hex: Hex,
) -> Result<&'a SpecialRule, Box<Mistake>> {
    let refused = |why: &str, remedy: &str| {
        let cause =
            format!("{} cannot leave the map at {}: {why}", field.name(unit), field.label(hex));
        Err(refuse("booklet", cause, remedy))
    };
    match special::exit(field, unit, hex) {
        None => refused("that is no exit for it", "see the scenario's special rules"),
        Some((_, Err(why))) => refused(&why, "wait, or send others"),
        _ if field[unit].state == State::Routed => refused("it is routed", "let it rally first"),
        _ if field[unit].form == Some(Form::Unlimbered) => {
            refused("it is unlimbered", "limber first")
        }
        _ if step::is_pinned_in(field, unit, hex) => {
            refused("it is in an enemy zone of control", "leave from another hex")
        }
        _ if !radius::in_radius_at(field, unit, &[hex]) => {
            refused("it is out of command radius", "bring its leader up on an earlier line")
        }
        Some((rule, Ok(()))) => Ok(rule),
    }
}

impl Play<'_> {
    /// The exit that ends a line.
    pub(crate) fn leave(
        &mut self,
        units: &[UnitId],
        here: Option<Hex>,
    ) -> Result<(), Box<Mistake>> {
        let Some(hex) = here else { return Ok(()) };
        for &unit in units {
            if self.field[unit].hex == Some(hex) {
                let rule = check_exit(&self.field, unit, hex)?;
                march_off(&mut self.field, unit, hex);
                let what = format!(
                    "{} leaves the map at {}",
                    self.field.name(unit),
                    self.field.label(hex)
                );
                self.announce(rule, &[unit], what);
            }
        }
        Ok(())
    }
}

pub(crate) fn march_off(field: &mut Field<'_>, unit: UnitId, hex: Hex) {
    let time = field.position.time;
    field.change(unit, |unit| {
        unit.remove();
        (unit.status, unit.left) = (Status::Exited, Some((hex, time)));
    });
}

/// A unit that marched off is at the edge again, formed to march and free to enter.
pub(crate) fn march_back(field: &mut Field<'_>, unit: UnitId, entries: &[Hex], facing: Direction) {
    let form = Form::of(field.card(unit).kind).map(|[_, marching]| marching);
    field.change(unit, |unit| {
        (unit.status, unit.left, unit.entries) = (Status::Ready, None, entries.to_vec());
        (unit.form, unit.facing) = (form, form.and(Some(facing)));
    });
}
