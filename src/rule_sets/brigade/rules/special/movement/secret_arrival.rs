//! Forces that come on a secret roll, and that their owner may then keep back to deceive the enemy.
//!
//! The forces name this rule under `awaits`. The first comes with the claim, and the rest a turn
//! later.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::fault::{Fault, Within, require};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::command::{Ledger, Secret};
use crate::rule_sets::brigade::rules::special::{Choice, SpecialRule};
use crate::rule_sets::brigade::rules::turn::{Claim, Event, Play};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Phase, Roster, Status, chain, deployment, movement,
};
use crate::rules::Mistake;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// A formation of the force that comes first.
    first: String,
    /// What two dice must reach.
    roll: u32,
    /// The minutes between rolls, from the first turn.
    every: u32,
    /// The names of the choice that keeps them back, and of the one that lets them come.
    hold: String,
    release: String,
}

pub(crate) struct SecretArrival {
    terms: File,
    first: FormationId,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<SecretArrival, Fault> {
        require(self.every > 0, || "give the minutes between rolls".into()).within("every")?;
        Ok(SecretArrival {
            terms: self.clone(),
            first: roster.formation(&self.first).within("first")?,
        })
    }
}

impl SecretArrival {
    /// The number of the first force, while it has yet to come.
    fn force(&self, field: &Field<'_>) -> Option<usize> {
        let leader = &field[chain::receiver(field, self.first)?];
        leader.force.filter(|_| leader.status == Status::Due).map(|force| force as usize)
    }

    pub fn choices(&self, field: &Field<'_>) -> Vec<Choice> {
        let card = field.formation(self.first);
        let both = [
            (
                &self.terms.hold,
                format!("keep {} and those behind off the map once their roll succeeds", card.name),
            ),
            (&self.terms.release, "let them come after all".to_owned()),
        ];
        let choice = |(name, title): (&String, _)| Choice {
            army: card.army,
            name: name.clone(),
            title,
            gives_up: None,
        };
        both.into_iter().filter(|_| self.force(field).is_some()).map(choice).collect_vec()
    }

    pub fn roll_secretly(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        ledger: &mut Ledger,
        news: &mut Vec<Secret>,
        dice: &mut Dice,
    ) {
        let (terms, position) = (&self.terms, &field.position);
        if field.formation(self.first).side != position.side || self.force(field).is_none() {
            return;
        }
        let roll: u32 = (0..2).map(|_| dice.roll(6, format!("arrival {}", terms.first)).face).sum();
        let on_the_hour =
            position.time.minutes_since(field.battle.track.first()).is_multiple_of(terms.every);
        if position.phase == Phase::Command && on_the_hour && !ledger.marks.contains_key(&rule.id) {
            let outcome = if roll >= terms.roll { "they have come" } else { "not yet" };
            news.push(rule.secret(format!("roll {roll}, needs {}: {outcome}", terms.roll)));
            ledger.marks.extend((roll >= terms.roll).then(|| (rule.id.clone(), position.time)));
        }
        let marked = |name: &String| ledger.marks.contains_key(name);
        if marked(&rule.id) && (!marked(&terms.hold) || marked(&terms.release)) {
            ledger.claims.push(Claim::Arrival(self.first));
        }
    }

    pub fn on_claim(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        claim: Claim,
    ) -> Option<Result<(), Box<Mistake>>> {
        let force = self.force(&play.field).filter(|_| claim == Claim::Arrival(self.first))?;
        let mut due = movement::arrivals_due(&play.field, play.field.position.side).into_iter();
        let (_, arrival, units) = due.find(|(number, ..)| *number == force)?;
        let entries = arrival.entries.first()?.clone();
        for unit in units {
            play.field.change(unit, |unit| {
                (unit.status, unit.entries) = (Status::Ready, entries.clone())
            });
        }
        play.field.position.flags.insert(rule.id.clone());
        play.events.push(Event::Arrived { force, die: None, entries });
        Some(Ok(()))
    }
}

/// Whether a formation has come by a secret roll, and is being kept off the map.
pub(crate) fn waits_unseen(field: &Field<'_>, ledger: &Ledger, formation: FormationId) -> bool {
    let leader =
        chain::receiver(field, formation).filter(|leader| field[*leader].status == Status::Due);
    leader.and_then(|leader| deployment::force_of(field, leader)).is_some_and(|force| {
        matches!(&force.start, Start::Arrives(arrival)
            if arrival.awaits.as_ref().is_some_and(|rule| ledger.marks.contains_key(rule)))
    })
}
