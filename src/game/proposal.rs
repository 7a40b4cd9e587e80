//! Rewinds and amendments: what may be proposed, and what it would change.

use std::sync::Arc;

use serde_json::Value;

use super::position::{FIELD, Position};
use super::step::Setting;
use super::{Error, Game, Journal, Refusal, journal, load_rules, terrain};
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::protocol::{Patch, Proposal, canon, lazy_table};
use crate::rules::RuleSet;
use crate::text::{excerpt, plain};

/// A proposal that the resolver may accept.
pub(super) struct Proposed<R: RuleSet> {
    /// The game if he does.
    pub setting: Setting<R>,
    pub changes: Vec<String>,
}

impl<R: RuleSet> Clone for Proposed<R> {
    fn clone(&self) -> Self {
        Proposed { setting: self.setting.clone(), changes: self.changes.clone() }
    }
}

pub(super) fn refuse(why: impl ToString) -> Error {
    Refusal::Proposal(excerpt(&why.to_string())).into()
}

impl<R: RuleSet> Game<R> {
    /// A proposal to go back to the state of an earlier step.
    pub fn rewind(&self, journal: &dyn Journal, step: u64) -> Result<Proposal, Error> {
        self.may_rewind_to(step)?;
        let then = Game::<R>::at(journal, step)?;
        Ok(Proposal {
            rewind: Some(step),
            position: Patch::between(&self.file.position, &then.file.position),
            scenario: Patch::between(self.scenario(), then.scenario()),
        })
    }

    /// Checks a proposal, and lists in harmless lines what the opponent will be told it changes.
    pub fn preview(
        &self,
        journal: &dyn Journal,
        proposal: &Proposal,
    ) -> Result<Vec<String>, Error> {
        Ok(self.weigh(proposal, journal)?.changes)
    }

    pub(super) fn weigh(
        &self,
        proposal: &Proposal,
        journal: &dyn Journal,
    ) -> Result<Proposed<R>, Error> {
        let table = proposal.position.apply(&self.file.position).map_err(refuse)?;
        let scenario = proposal.scenario.apply(self.scenario()).map_err(refuse)?;
        if let Some(step) = proposal.rewind {
            self.may_rewind_to(step)?;
            let then = journal::state(journal, step)?.ok_or(Refusal::RewindUnchecked(step))?;
            let digests = (canon::digest("position", &table), canon::digest("scenario", &scenario));
            if digests != (then.position, then.scenario) {
                return Err(refuse(format!("the rewind does not restore step {step} as it was")));
            }
        }
        let rules = load_rules::<R>(self.terms(), &scenario).map_err(refuse)?;
        let mut position = Position::read(&rules, &table).map_err(refuse)?;
        let mut changes = match proposal.rewind {
            Some(step) => {
                rules.may_rewind(self.position(), &position.field).map_err(refuse)?;
                self.describe_rewind(step, &rules, &position.field)
            }
            None => {
                self.may_amend(proposal, &rules, &position.field, &scenario)?;
                let field = canon::to_value(&position.field).map_err(refuse)?;
                self.keep_handover(&mut position, &field, &scenario).map_err(refuse)?;
                // A field that the rules ignore must not pass for a change, nor one be hidden.
                canon::from_value::<R::Position>(&table[FIELD]).map_err(refuse)?;
                labelled("position", Patch::describe(&self.file.position[FIELD], &field))
            }
        };
        changes.extend(labelled("scenario", terrain::differences(self.scenario(), &scenario)));
        if changes.is_empty() {
            return Err(refuse("it changes nothing"));
        }
        // The empty patch checks that the table, with its hand-over, nests no deeper than it may.
        let table = canon::to_value(&position).and_then(|table| Patch::default().apply(&table));
        let table = table.map_err(refuse)?;
        let setting = Setting {
            rules: Arc::new(rules),
            scenario: Arc::new(scenario),
            digest: canon::digest("position", &table),
            table: lazy_table(|| table),
            position: Arc::new(position),
        };
        Ok(Proposed { setting, changes })
    }

    fn may_rewind_to(&self, step: u64) -> Result<(), Error> {
        if step < self.step() {
            return Ok(());
        }
        Err(refuse(format!("a rewind goes to a step before the present one, {}", self.step())))
    }

    fn may_amend(
        &self,
        proposal: &Proposal,
        rules: &R,
        field: &R::Position,
        scenario: &Value,
    ) -> Result<(), Error> {
        if proposal.position.0.iter().any(|change| change.path.first().is_none_or(|k| k != FIELD)) {
            return Err(refuse("an amendment never touches envelopes or rolls already made"));
        }
        let same_game = scenario["id"] == self.scenario()["id"]
            && rules.sides() == self.rules.sides()
            && rules.envelope_bytes().is_some() == self.rules.envelope_bytes().is_some();
        if !same_game {
            return Err(refuse("an amendment cannot make it another scenario"));
        }
        if rules.to_move(field) != self.to_move()
            || rules.time(field) != self.rules.time(self.position())
        {
            return Err(refuse("an amendment never touches the clock or who moves"));
        }
        rules.may_amend(self.position(), field).map_err(refuse)
    }

    /// Records the way back from an amended field and scenario to those of the hand-over.
    fn keep_handover(
        &self,
        amended: &mut Position<R::Position>,
        field: &Value,
        scenario: &Value,
    ) -> Result<(), Fault> {
        if let Some(handover) = &mut amended.handover {
            let first_field = handover.field.apply(&self.file.position[FIELD])?;
            let first_scenario = handover.scenario.apply(self.scenario())?;
            handover.field = Patch::between(field, &first_field);
            handover.scenario = Patch::between(scenario, &first_scenario);
        }
        Ok(())
    }

    fn describe_rewind(&self, step: u64, rules: &R, field: &R::Position) -> Vec<String> {
        let time = plain(&rules.time(field));
        let time = if time.is_empty() { time } else { format!(" at {time}") };
        let mover =
            rules.to_move(field).map_or("nobody".into(), |side| format!("the {side} player"));
        let undone = match (step + 1, self.step()) {
            (first, last) if first == last => format!("step {first} is undone, and its dice"),
            (first, last) => format!("steps {first} to {last} are undone, and their dice"),
        };
        let mut lines = vec![
            format!("the game goes back to the end of step {step}, with {mover} to move{time}"),
            format!("{undone} will not come again: whatever is played again is rolled anew"),
        ];
        if let (Some(now), Some(then)) = (self.rules.score(self.position()), rules.score(field))
            && now.vp != then.vp
        {
            lines.push(format!("the score goes from {:+} back to {:+}", now.vp, then.vp));
        }
        lines
    }
}

fn labelled(label: &str, lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("{label}.{line}")).collect_vec()
}
