//! Rules 5.1 to 5.3: leaders attach, fall and are replaced.

use super::turn::{End, Event, Play};
use super::{Arm, Field, Status};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::{Mistake, UnitId, refuse};
use crate::side::Side;

/// The brigade that a leader rides with.
pub fn brigade_of(field: &Field<'_>, leader: UnitId) -> Option<UnitId> {
    field.battle.roster.unit(field[leader].attached.as_ref()?).ok()
}

/// The leader who rides with a brigade.
pub(super) fn leader_with(field: &Field<'_>, brigade: UnitId) -> Option<UnitId> {
    let (roster, id) = (&field.battle.roster, &field.card(brigade).id);
    let mut leaders = roster.chain(brigade).filter_map(|whole| roster[whole].leader);
    leaders.find(|leader| field[*leader].attached.as_ref() == Some(id))
}

/// Whether a leader is exceptional; a successor never is.
pub(crate) fn is_exceptional(field: &Field<'_>, leader: UnitId) -> bool {
    field.card(leader).exceptional && field[leader].lost == 0
}

/// Whether a leader has a brigade in his command.
pub(crate) fn commands(field: &Field<'_>, leader: UnitId, brigade: UnitId) -> bool {
    field.card(brigade).arm.is_brigade()
        && field.battle.roster.serves_in(brigade, field.card(leader).formation)
}

/// Rule 5.2: whether a leader who ends in that hex may join a brigade.
pub(crate) fn check_attachment(
    field: &Field<'_>,
    leader: UnitId,
    brigade: UnitId,
    end: Option<Hex>,
) -> Result<(), Box<Mistake>> {
    let (name, other) = (field.name(leader), field.name(brigade));
    let (cause, remedy) = if !commands(field, leader, brigade) {
        let own =
            field.troops(field.card(leader).side).filter(|unit| commands(field, leader, *unit));
        let own = own.map(|unit| field.name(unit)).collect_vec();
        let remedy = match own.is_empty() {
            true => "he has none on the field".to_owned(),
            false => format!("he may join {}", own.join(", ")),
        };
        (format!("{other} is no brigade of {name}'s command"), remedy)
    } else if let Some(rider) = leader_with(field, brigade).filter(|rider| *rider != leader) {
        let cause = format!("{} already rides with {other}", field.name(rider));
        (cause, "a brigade takes one leader: order the other away first".to_owned())
    } else if !field[brigade].hexes().any(|hex| Some(hex) == end) {
        (format!("{name} does not reach {other}"), "end his move in one of its hexes".to_owned())
    } else {
        return Ok(());
    };
    Err(refuse("5.2", cause, remedy).marking(&field.card(brigade).id, ""))
}

/// The centre of each brigade of a leader's army, with whether it is a stranger to his command.
pub(super) fn refuges(field: &Field<'_>, leader: UnitId) -> impl Iterator<Item = (bool, Hex)> {
    let brigades =
        field.troops(field.card(leader).side).filter(|unit| field.card(*unit).arm.is_brigade());
    brigades.filter_map(move |unit| Some((!commands(field, leader, unit), field[unit].hex?)))
}

/// The brigade that a leader is best off with: one of his own if any is left, and the nearest.
pub(super) fn refuge(field: &Field<'_>, leader: UnitId, near: Hex) -> Option<Hex> {
    let hexes = refuges(field, leader);
    hexes.min_by_key(|(stranger, hex)| (*stranger, near.distance(*hex))).map(|(_, hex)| hex)
}

impl Play<'_> {
    /// Rule 5.1: a leader whose hex the enemy now covers rides to a friendly brigade.
    pub(super) fn clear_leaders(&mut self) {
        let roster = &self.field.battle.roster;
        for leader in roster.units().filter(|unit| roster[*unit].arm == Arm::Leader) {
            let overrun = |hex: &Hex| self.field.is_hostile(*hex, roster[leader].side);
            let Some(hex) = self.field[leader].hex.filter(overrun) else { continue };
            match (self.field.battle.procedures.escape)(&self.field, leader, hex) {
                Some(refuge) => {
                    self.field.place(leader, refuge);
                    self.events.push(Event::Escaped(leader, refuge));
                }
                None => self.remove(leader, End::Captured),
            }
        }
    }

    /// Rule 5.3: a post stays empty for one of its side's player-turns.
    pub(super) fn replace_leaders(&mut self, side: Side) {
        for leader in self.field.army(side) {
            match self.field[leader].status {
                Status::Fallen => self.field.unit_mut(leader).status = Status::Vacant,
                Status::Vacant => {
                    let Some(hex) = refuge(&self.field, leader, self.field.battle.rear(side))
                    else {
                        continue;
                    };
                    self.field.unit_mut(leader).status = Status::Present;
                    self.field.place(leader, hex);
                    self.events.push(Event::Replaced(leader, hex));
                }
                _ => {}
            }
        }
    }
}
