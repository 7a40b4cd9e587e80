//! The brigade rules, which with other tables also play the regimental ones.

pub mod bot;
pub mod orders;
pub mod report;
pub mod rules;
mod scenario;

use serde_json::Value;

use crate::dice::Dice;
use crate::fault::Fault;
use crate::rules::{Counter, Fact, Mistake, Orders, Revision, RuleSet, Score};
use crate::side::Side;
use rules::command::{Ledger, Secret, SecretOrder};
use rules::turn::{self, Event, Order, Rehearsal};
use rules::{Battle, Field, Phase, Position, counters, special, victory};

impl RuleSet for Battle {
    const REVISION: Revision = Revision::SECOND;

    type Position = Position;
    type Event = Event;
    type Ledger = Ledger;
    type Secret = Secret;

    fn load(scenario: &Value, options: &[String], revision: Revision) -> Result<Self, Fault> {
        Battle::read(scenario, options, revision)
    }

    fn first_tables(rules: &str) -> Option<&'static str> {
        match rules {
            "brigade" => Some(include_str!("rules/revision_1/brigade.toml")),
            "regimental" => Some(include_str!("rules/revision_1/regimental.toml")),
            _ => None,
        }
    }

    fn carry(&self, old: Position) -> Result<(Position, Vec<String>), String> {
        self.carried(old)
    }

    fn sides(&self) -> [Side; 2] {
        Side::ARMIES
    }

    fn describe(&self) -> Vec<Fact> {
        self.facts()
    }

    fn length(&self) -> Option<(usize, Side)> {
        Some((self.track.count(), self.track.first_player()))
    }

    fn opening(&self, guest: Side) -> Position {
        self.set_up(guest)
    }

    fn continuing(&self, position: &Position, guest: Side) -> Position {
        let resumes = match position.phase {
            Phase::Over => return position.clone(),
            Phase::Command | Phase::Resumed => position.side,
            Phase::FirstDeployment | Phase::SecondDeployment => match position.resumes {
                Some(side) => side,
                None => return self.set_up(guest),
            },
        };
        Position {
            phase: Phase::FirstDeployment,
            side: guest,
            resumes: Some(resumes),
            ..position.clone()
        }
    }

    fn validate(&self, position: &Position) -> Result<(), String> {
        self.check_position(position)
    }

    fn may_amend(&self, before: &Position, after: &Position) -> Result<(), String> {
        self.check_amendment(before, after)
    }

    fn to_move(&self, position: &Position) -> Option<Side> {
        (position.phase != Phase::Over).then_some(position.side)
    }

    fn time(&self, position: &Position) -> String {
        position.time.to_string()
    }

    fn score(&self, position: &Position) -> Option<Score> {
        Some(victory::score(&Field::new(self, position)))
    }

    fn final_score(&self, position: &Position, revealed: &[(Side, &Ledger)]) -> Option<Score> {
        Some(special::final_score(&Field::new(self, position), revealed))
    }

    fn score_waits_for(&self, position: &Position) -> Option<Side> {
        special::score_waits_for(&Field::new(self, position))
    }

    fn is_override(&self, secret_order: &str) -> bool {
        matches!(SecretOrder::read(secret_order, &self.roster), Ok(SecretOrder::Override(..)))
    }

    fn counters(&self, position: &Position) -> Vec<Counter> {
        counters::all(&Field::new(self, position))
    }

    fn check(&self, position: &Position, orders: &[String]) -> Result<(), Vec<Mistake>> {
        Rehearsal::of(self, position, orders).map(drop).map_err(|all| self.cited(all))
    }

    fn opens_standing(&self, position: &Position, orders: &[String]) -> bool {
        let pause = Order::Pause.spell(&self.roster);
        !position.phase.is_deployment() && !orders.contains(&pause)
    }

    fn resolve(
        &self,
        position: &Position,
        orders: &[String],
        standing: &[String],
        dice: &mut Dice,
    ) -> (Position, Vec<Event>) {
        turn::resolve(self, position, orders, standing, dice)
    }

    fn envelope_bytes(&self) -> Option<usize> {
        Some(self.envelope_bytes)
    }

    fn first_ledger(&self, side: Side) -> Ledger {
        self.printed_ledger(side)
    }

    fn roll(&self, ledger: &Ledger, position: &Position, dice: &mut Dice) -> (Ledger, Vec<Secret>) {
        rules::command::rolled(&Field::new(self, position), ledger, dice)
    }

    fn write(
        &self,
        rolled: &Ledger,
        position: &Position,
        orders: &Orders,
    ) -> Result<Ledger, Vec<Mistake>> {
        let rehearsal = Rehearsal::of(self, position, &orders.public);
        rehearsal.and_then(|it| self.write_ledger(rolled, &it, orders)).map_err(|it| self.cited(it))
    }

    fn write_checked(
        &self,
        rolled: &Ledger,
        position: &Position,
        orders: &Orders,
    ) -> Result<Ledger, Vec<Mistake>> {
        let rehearsal = Rehearsal::again(self, position, &orders.public);
        self.write_ledger(rolled, &rehearsal, orders).map_err(|all| self.cited(all))
    }
}
