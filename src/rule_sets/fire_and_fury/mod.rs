//! Fire and Fury, adapted to hexes.

pub mod bot;
pub mod orders;
pub mod report;
pub mod rules;
mod scenario;

use serde_json::Value;

use crate::dice::Dice;
use crate::fault::Fault;
use crate::rules::{At, Counter, Fact, Mistake, Orders, Revision, RuleSet, Score, refuse};
use crate::side::Side;
use rules::turn::{self, Event, Play};
use rules::{Battle, Field, Ledger, Phase, Position, counters, victory};

impl RuleSet for Battle {
    const REVISION: Revision = Revision::SECOND;

    type Position = Position;
    type Event = Event;
    type Ledger = Ledger;
    type Secret = ();

    fn load(scenario: &Value, options: &[String], revision: Revision) -> Result<Self, Fault> {
        Battle::read(scenario, options, revision)
    }

    fn first_tables(_: &str) -> Option<&'static str> {
        Some(include_str!("rules/revision_1/fire-and-fury.toml"))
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
        Position { side: guest, ..self.set_up.clone() }
    }

    fn continuing(&self, position: &Position, guest: Side) -> Position {
        let resumes = match position.phase {
            Phase::Over => return position.clone(),
            Phase::Maneuver => Some(position.side),
            Phase::FirstDeployment | Phase::SecondDeployment => position.resumes,
        };
        Position { phase: Phase::FirstDeployment, side: guest, resumes, ..position.clone() }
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

    fn counters(&self, position: &Position) -> Vec<Counter> {
        counters::all(&Field::new(self, position))
    }

    fn check(&self, position: &Position, orders: &[String]) -> Result<(), Vec<Mistake>> {
        let mistakes = Play::new(self, position).rehearse(orders);
        if mistakes.is_empty() { Ok(()) } else { Err(mistakes) }
    }

    fn opens_standing(&self, position: &Position, _: &[String]) -> bool {
        position.phase == Phase::Maneuver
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

    fn first_ledger(&self, _: Side) -> Ledger {
        Ledger {}
    }

    fn roll(&self, _: &Ledger, _: &Position, _: &mut Dice) -> (Ledger, Vec<()>) {
        (Ledger {}, Vec::new())
    }

    fn write(&self, _: &Ledger, _: &Position, orders: &Orders) -> Result<Ledger, Vec<Mistake>> {
        let refusal = refuse("1.3", "these rules have no secret orders", "leave them out");
        match orders.secret.is_empty() {
            true => Ok(Ledger {}),
            false => Err(vec![Mistake { at: At::Secret(0), ..*refusal }]),
        }
    }
}
