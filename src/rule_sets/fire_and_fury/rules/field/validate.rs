//! Checks on a position that these rules did not compute: an amendment, or a game to continue.

use crate::collect::CollectVec;
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Battle, Field, Form, Phase, Position, Status, leaders,
};
use crate::rules::{UnitId, ensure};
use crate::side::Side;

impl Battle {
    pub(crate) fn check_position(&self, position: &Position) -> Result<(), String> {
        let ids = position.units.iter().map(|unit| &unit.id);
        ensure(ids.eq(self.roster.units.iter().map(|card| &card.id)), || {
            "it must list the scenario's units, in their order".into()
        })?;
        ensure(self.track.number(position.time).is_some(), || {
            format!("no turn begins at {}", position.time)
        })?;
        let mut sides = [position.side].into_iter().chain(position.resumes);
        ensure(sides.all(|side| Side::ARMIES.contains(&side)), || {
            "its sides must be union and confederate".into()
        })?;
        ensure(position.resumes.is_none() || position.phase != Phase::Maneuver, || {
            "only a deployment can have a player-turn that `resumes` after it".into()
        })?;
        let field = Field::new(self, position);
        self.roster.units().try_for_each(|unit| {
            check_unit(&field, unit).map_err(|why| format!("{} {why}", self.roster[unit].id))
        })
    }

    /// An amendment may mend the field, but not the clock, who moves, or what dice have settled.
    pub(crate) fn check_amendment(
        &self,
        before: &Position,
        after: &Position,
    ) -> Result<(), String> {
        let clock = |at: &Position| (at.time, at.phase, at.side, at.resumes);
        ensure(clock(before) == clock(after), || {
            "an amendment cannot change the time or who moves".into()
        })?;
        before.units.iter().zip(&after.units).try_for_each(|(old, new)| {
            ensure(old.maneuver == new.maneuver, || {
                format!("the maneuver roll of {} has been made, and stands", old.id)
            })
        })
    }
}

fn check_unit(field: &Field<'_>, unit: UnitId) -> Result<(), String> {
    let (state, card) = (&field[unit], field.card(unit));
    let fits = match state.status {
        Status::Absent | Status::Due | Status::Gone => true,
        Status::Afloat => card.arm == Arm::Gunboat,
        Status::Fallen | Status::Vacant => card.arm == Arm::Leader,
        Status::Ready | Status::Camped | Status::Present => card.arm != Arm::Gunboat,
    };
    ensure(fits, || "cannot have that status".into())?;
    let on_map = matches!(state.status, Status::Camped | Status::Present);
    ensure(state.hex.is_some() == on_map, || {
        "needs a hex exactly when its status is present or camped".into()
    })?;
    ensure(state.hexes().all(|hex| field.battle.impassable(hex).is_none()), || {
        "is off the map, or on impassable ground".into()
    })?;
    let forms = Form::of(card.arm);
    let in_play = on_map || matches!(state.status, Status::Due | Status::Ready);
    if in_play && !forms.is_empty() {
        let formed = state.form.is_some_and(|form| forms.contains(&form));
        ensure(formed && state.facing.is_some(), || {
            let known = forms.iter().map(|form| form.id()).collect_vec();
            format!("needs a facing, and one of the forms {}", known.join(", "))
        })?;
    } else {
        ensure(state.form.is_none() && state.facing.is_none(), || "has no form or facing".into())?;
    }
    if card.arm.is_brigade() && in_play {
        ensure(field.stands(unit) > field.battle.tables.stands.removed_at, || {
            "has too few stands left, so its status must be gone".into()
        })?;
    }
    check_room(field, unit)?;
    if state.attached.is_some() {
        let joined = leaders::brigade_of(field, unit).is_some_and(|brigade| {
            leaders::leader_with(field, brigade) == Some(unit)
                && on_map
                && field[brigade].hex == state.hex
        });
        ensure(joined, || {
            "can be attached only as the one leader with a brigade of his own, in its hex".into()
        })?;
    }
    Ok(())
}

fn check_room(field: &Field<'_>, unit: UnitId) -> Result<(), String> {
    let state = &field[unit];
    let joined = state.wings.len() <= field.wings_wanted(unit)
        && state.wings.iter().enumerate().all(|(place, wing)| {
            let inner = || state.hexes().take(place + usize::from(state.hex.is_some()));
            inner().any(|hex| hex.distance(*wing) == 1) && inner().all(|hex| hex != *wing)
        });
    ensure(joined, || {
        "must have no more wings than its front rank fills, each next to its line".into()
    })?;
    let crowder = state.hexes().find_map(|hex| field.crowder(unit, hex));
    match crowder.filter(|_| field.card(unit).arm != Arm::Leader) {
        Some(other) => Err(format!("cannot share a hex with {}", field.card(other).id)),
        None => Ok(()),
    }
}
