//! Checks on a position that these rules did not compute: an amendment, or a game to continue.

use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::command::{self, Plan};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Form, Officer, Phase, Position, State, Status, UnitId, burst, fieldworks, lines,
};
use crate::rules::ensure;
use crate::side::Side;

impl Battle {
    pub(crate) fn check_position(&self, position: &Position) -> Result<(), String> {
        let roster = &self.roster;
        let same_units =
            position.units.iter().map(|unit| &unit.id).eq(roster.units.iter().map(|card| &card.id));
        let same_formations = position
            .formations
            .iter()
            .map(|state| &state.id)
            .eq(roster.formations.iter().map(|card| &card.id));
        ensure(same_units && same_formations, || {
            "it must list the scenario's units and formations, in their order".into()
        })?;
        ensure(self.track.number(position.time).is_some(), || {
            format!("no turn begins at {}", position.time)
        })?;
        let sides = [position.side]
            .into_iter()
            .chain(position.resumes)
            .chain(position.control.values().copied());
        let armies = sides.into_iter().all(|side| Side::ARMIES.contains(&side))
            && position.ammunition.keys().eq(&Side::ARMIES);
        ensure(armies, || "its sides must be union and confederate".into())?;
        ensure(position.resumes.is_none() || position.phase.is_deployment(), || {
            "only a deployment can have a player-turn that `resumes` after it".into()
        })?;
        ensure(position.variants.iter().all(|name| self.variants.contains_key(name)), || {
            "it names a variant that the scenario lacks".into()
        })?;
        let noted = position.noted.values().flatten();
        let mut hexes = position.control.keys().chain(position.breastworks.keys()).chain(noted);
        ensure(hexes.all(|hex| self.board.holds(*hex)), || {
            "it names a hex that is off the map".into()
        })?;
        burst::check_position(self, position)?;
        fieldworks::check_markers(self, position)?;
        let printed = |side| self.board.crossings.iter().any(|crossing| crossing.side == side);
        ensure(position.bridgework.iter().copied().all(printed), || {
            "its bridgework must name the map's bridges and fords as the map does".into()
        })?;
        for formation in roster.formations() {
            let state = &position[formation];
            command::check_record(self, state)?;
            if let Some(corps) = &state.attached_to {
                let whole = roster.formation(corps)?;
                ensure(roster.may_be_lent(formation, whole), || {
                    format!("{} cannot be attached to {corps}", state.id)
                })?;
            }
            ensure(!state.on_goal || roster[formation].parent.is_some(), || {
                format!("{} cannot be on a goal", state.id)
            })?;
            if let Some(text) = &state.imposed {
                let plan = text.parse::<Plan>()?;
                ensure(!plan.is_secret(), || "no loose cannon marches secretly".into())?;
                plan.check(formation, &self.board, roster)?;
            }
        }
        for (unit, formation) in &position.assigned {
            ensure(roster.may_serve(roster.unit(unit)?, roster.formation(formation)?), || {
                format!("{unit} cannot serve in {formation}")
            })?;
        }
        let field = Field::new(self, position);
        roster.units().try_for_each(|unit| {
            check_unit(&field, unit).map_err(|why| format!("{} {why}", roster[unit].id))
        })
    }

    /// An amendment may mend the field, but not the clock, who moves, or what dice have settled.
    pub(crate) fn check_amendment(
        &self,
        before: &Position,
        after: &Position,
    ) -> Result<(), String> {
        let clock =
            |position: &Position| (position.time, position.phase, position.side, position.resumes);
        ensure(clock(before) == clock(after), || {
            "an amendment cannot change the time or who moves".into()
        })?;
        for (old, new) in before.units.iter().zip(&after.units) {
            let start = old
                .force
                .and_then(|force| self.forces.get(force as usize))
                .map(|force| &force.start);
            let rolled = match start {
                Some(Start::Arrives(due)) => {
                    due.roll.or(due.chance).is_some()
                        || due.follows.is_some()
                        || due.entries.len() > 1
                }
                _ => false,
            };
            let same = (old.status, &old.entries) == (new.status, &new.entries)
                || new.status == Status::Present;
            ensure(!rolled || same || before.phase == Phase::Over, || {
                format!("the dice decide when and where {} arrives", old.id)
            })?;
        }
        let orders = |position: &Position| {
            let formations = position.formations.iter();
            formations
                .map(|state| {
                    (
                        state.on_goal,
                        state.attached_to.clone(),
                        state.loose_cannon,
                        state.stance,
                        state.setback,
                        state.imposed.clone(),
                    )
                })
                .collect_vec()
        };
        ensure(before.came == after.came, || "the dice decided when forces came".into())?;
        ensure(orders(before) == orders(after) && before.assigned == after.assigned, || {
            "goals, attachments, commitments and loose cannons follow from the sealed orders".into()
        })
    }
}

fn check_unit(field: &Field<'_>, unit: UnitId) -> Result<(), String> {
    let (state, card, battle) = (&field[unit], field.card(unit), field.battle);
    ensure(state.hex.is_some() == (state.status == Status::Present), || {
        "needs a hex exactly when its status is present".into()
    })?;
    ensure(
        state.hexes().chain(state.entries.iter().copied()).all(|hex| battle.board.holds(hex)),
        || "is off the map".into(),
    )?;
    let left = state.left.is_some_and(|(hex, _)| battle.board.holds(hex));
    ensure(left == (state.status == Status::Exited) && left == state.left.is_some(), || {
        "needs the hex and time that it left by exactly when its status is exited".into()
    })?;
    ensure(state.entries.len() <= crate::limits::ENTRY_HEXES, || "has too many entries".into())?;
    ensure(state.force.is_none_or(|force| (force as usize) < battle.forces.len()), || {
        "belongs to no force of the scenario".into()
    })?;
    ensure(state.officer.as_ref().is_none_or(|officer| officer.rating <= Officer::BEST), || {
        format!("must be rated 0 to {}", Officer::BEST)
    })?;
    let in_play = matches!(state.status, Status::Due | Status::Ready | Status::Present);
    match Form::of(card.kind).filter(|_| in_play) {
        Some(forms) => {
            let formed =
                state.form.is_some_and(|form| forms.contains(&form)) && state.facing.is_some();
            ensure(formed, || {
                format!("needs a facing, and the form {} or {}", forms[0].name(), forms[1].name())
            })?;
            ensure(field.strength(unit) > 0, || {
                "has no strength left, so its status must be gone".into()
            })?;
        }
        None => ensure(
            state.form.is_none() && state.facing.is_none() && state.state == State::Normal,
            || "has no form, facing or morale".into(),
        )?,
    }
    let apart = !state.wings.is_empty() || state.among_troops || state.issued > 0;
    ensure(!apart || battle.procedures().offers_choices, || {
        "has a field of a later revision".into()
    })?;
    ensure(!state.among_troops || card.is_guns(), || "is no battery, to be among troops".into())?;
    let faced = state.wings.iter().all(|wing| wing.facing.is_some());
    ensure(faced && [0, state.extension.len()].contains(&state.wings.len()), || {
        "needs a facing for each of its `wings`, one to each hex of its extension".into()
    })?;
    ensure(
        state.extension.is_empty() || (card.is_troops() && lines::is_whole(field, state)),
        || "must extend into one or two hexes that make a line with its own".into(),
    )?;
    let mut neighbours = state.hexes().flat_map(|hex| field.stack(hex));
    ensure(neighbours.all(|other| field.card(*other).side == card.side), || {
        "shares a hex with the enemy".into()
    })
}
