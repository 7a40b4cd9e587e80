//! The trains of a change of base march in their owner's ledger, until the enemy comes beside one.
//!
//! The position notes the hexes that the enemy entered in his last move. The owner's next turn must
//! then claim where every train is, and the reveal shows whether he did.

use serde::Deserialize;

use super::base_rule;
use super::change_of_base::ChangeOfBase;
use super::march::fills;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::limits;
use crate::rule_sets::brigade::rules::command::{self, Goal, HiddenTrain, Ledger};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Claim, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, chain, movement};
use crate::rules::{At, Mistake, refuse};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HiddenTrains {}

pub(super) fn hides_trains(field: &Field<'_>) -> bool {
    in_force::<HiddenTrains>(field).next().is_some()
}

impl ChangeOfBase {
    /// Each train marches in turn, toward the next point of its route or else the nearest exit.
    pub(super) fn march_unseen(&self, field: &Field<'_>, trains: &mut [HiddenTrain]) {
        for number in 0..trains.len() {
            let others =
                trains.iter().enumerate().filter(|(other, train)| *other != number && !train.left);
            let others = others.map(|(_, train)| train.hex).collect_vec();
            let Some(train) = trains.get_mut(number).filter(|train| !train.left) else { continue };
            let goals = train.route.get(..1).unwrap_or(&self.exits);
            train.hex =
                self.next_hexes(field, train.hex, goals, &others).pop().unwrap_or(train.hex);
            if train.route.first() == Some(&train.hex) {
                train.route.remove(0);
            }
            train.left = train.route.is_empty() && self.exits.contains(&train.hex);
        }
    }

    /// The claims that put the trains on the map. The guard is with the last that is safe; if none
    /// is, it has gone with those that left, or is lost with the rest.
    pub(super) fn showing(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        trains: &[HiddenTrain],
    ) -> Vec<Claim> {
        let claim = |unit: UnitId, train: &HiddenTrain| {
            Claim::Train(self.army, unit, train.hex, train.left)
        };
        let guard = self.guard.and_then(|guard| {
            let rank = |train: &&HiddenTrain| {
                let safe = !train.left && !self.is_found(rule, field, train.hex);
                (safe && field.fits(&[guard], train.hex), safe, train.left)
            };
            Some(claim(guard, trains.iter().max_by_key(rank)?))
        });
        self.trains
            .iter()
            .zip(trains)
            .map(|(unit, train)| claim(*unit, train))
            .chain(guard)
            .collect_vec()
    }

    /// The field as the score sees it once a change of base that never showed has been revealed.
    pub(super) fn unveiled<'a>(
        &self,
        rule: &SpecialRule,
        field: &Field<'a>,
        ledger: &Ledger,
    ) -> Field<'a> {
        let mut unveiled = field.clone();
        unveiled.position.flags.insert(rule.id.clone());
        for claim in self.showing(rule, field, &ledger.trains) {
            if let Claim::Train(_, unit, hex, true) = claim {
                movement::march_off(&mut unveiled, unit, hex);
            }
        }
        unveiled
    }
}

impl Ledger {
    /// Gives a hidden train, or each of them, points to pass before it makes for an exit. Until
    /// they form, the one point of all their routes is where they do so.
    pub(crate) fn route_trains(
        &mut self,
        field: &Field<'_>,
        army: FormationId,
        only: Option<UnitId>,
        points: &[Hex],
    ) -> Result<(), Box<Mistake>> {
        let base = base_rule(field).filter(|(_, base)| base.army == army);
        if let Some((rule, base)) = base.filter(|(_, base)| base.may_form_beside && only.is_none())
            && self.marks.contains_key(&rule.id)
            && self.trains.is_empty()
            && !field.position.flags.contains(&rule.id)
        {
            return base.choose_place(rule, field, self, points);
        }
        let base = base.filter(|_| !self.trains.is_empty());
        let Some((_, base)) =
            base.filter(|(_, base)| only.is_none_or(|unit| base.trains.contains(&unit)))
        else {
            let remedy = "a route is for trains that have formed and are hidden; move those on the map like any unit";
            return Err(refuse("booklet", "there is no such hidden train", remedy));
        };
        if points.len() > limits::ROUTE_POINTS
            || !points.iter().all(|hex| base.is_road(field, *hex))
        {
            let remedy = format!(
                "name up to {} hexes, each on a road that trains can use",
                limits::ROUTE_POINTS
            );
            return Err(refuse("booklet", "the trains cannot take that route", remedy));
        }
        for (unit, train) in base.trains.iter().zip(&mut self.trains) {
            if !train.left && only.is_none_or(|only| only == *unit) {
                train.route = points.to_vec();
            }
        }
        Ok(())
    }

    /// Whether a hidden train fills the road in a hex.
    pub(crate) fn hides_train_in(&self, field: &Field<'_>, hex: Hex) -> bool {
        self.trains.iter().any(|train| !train.left && fills(field, train.hex, hex))
    }

    /// The moves of a turn that run into a hidden train. Those that are compulsory are excused.
    pub(crate) fn jostled_trains(&self, rehearsal: &Rehearsal<'_>) -> Vec<Mistake> {
        if self.trains.is_empty() {
            return Vec::new();
        }
        let field = &rehearsal.commanded();
        let taken = |hex: &&Hex| self.hides_train_in(field, **hex);
        let is_excused = |unit: UnitId| {
            field.card(unit).kind.is_staff()
                || chain::command_of(field, unit).is_some_and(|command| {
                    field.headquarters(command) == Some(unit)
                        || self.duty(field, command).goal == Goal::PullBack
                })
        };
        let moves = rehearsal.movements().into_iter().flat_map(|(_, moves)| moves);
        let mistakes = moves.filter(|(unit, _)| !is_excused(*unit)).filter_map(|(unit, moved)| {
            let hex = *moved
                .path
                .iter()
                .find(taken)
                .filter(|_| !command::is_compelled(rehearsal, unit))?;
            let cause = format!(
                "{} cannot enter {}: a hidden train fills the road there",
                field.name(unit),
                field.label(hex)
            );
            Some(Mistake {
                at: At::Public(moved.line),
                ..*refuse("booklet", cause, "go round, or wait").marking(hex, "")
            })
        });
        mistakes.collect_vec()
    }
}
