//! Rule 1.1: a step, in the order of play.

mod event;
pub mod forecast;
mod grammar;

pub use event::{End, Event, Fire, Move, Round, Test};
pub(crate) use grammar::KEYWORDS;
pub use grammar::{March, Order};

use super::battle::Start;
use super::charge::Onset;
use super::{Arm, Battle, Field, Phase, Position, Status};
use crate::dice::{Dice, Die};
use crate::limits;
use crate::rules::{At, Doctrine, Instruction, Mistake, Precept, Scope, Target, UnitId, refuse};
use crate::side::Side;
use crate::sorted::SortedMap;

/// The sides of every die.
pub const D10: u32 = 10;

/// A step being played. No die falls until the moves are done, so the same moves are the check.
pub struct Play<'a> {
    /// The field as it now stands.
    pub field: Field<'a>,
    /// What has happened so far.
    pub events: Vec<Event>,
    pub(super) dice: Dice,
    pub(super) doctrines: SortedMap<Side, Doctrine>,
    /// The charges that have yet to be fought.
    pub(super) onsets: Vec<Onset>,
}

/// Plays a step whose orders have been checked, against the opponent's standing orders.
pub(crate) fn resolve(
    battle: &Battle,
    position: &Position,
    orders: &[String],
    standing: &[String],
    dice: &mut Dice,
) -> (Position, Vec<Event>) {
    let mut play = Play::new(battle, position);
    play.doctrines.insert(position.side.opponent(), Doctrine::standing(standing, battle));
    play.rehearse(orders);
    std::mem::swap(dice, &mut play.dice);
    play.finish();
    *dice = play.dice;
    (play.field.position, play.events)
}

impl<'a> Play<'a> {
    /// A step with no orders yet.
    pub fn new(battle: &'a Battle, position: &Position) -> Self {
        Play::on(Field::new(battle, position))
    }

    /// Play on a field as it stands, with no orders yet.
    pub fn on(field: Field<'a>) -> Self {
        let (doctrines, dice) = (SortedMap::new(), Dice::fixed([]));
        Play { field, events: Vec::new(), dice, doctrines, onsets: Vec::new() }
    }

    /// Makes the moves of a signed turn, and gives every mistake in it.
    pub fn rehearse(&mut self, lines: &[String]) -> Vec<Mistake> {
        if lines.len() > limits::ORDER_LINES {
            let remedy = format!("a turn may have {} lines", limits::ORDER_LINES);
            return vec![*refuse("1.3", "the turn is too long", remedy)];
        }
        let mut mistakes = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            let order = Order::read(line, self.field.battle)
                .map_err(|why| refuse("1.3", why, "let `adjutant sign` write the line"));
            if let Err(refusal) = order.and_then(|order| self.obey(&order)) {
                mistakes.push(Mistake { at: At::Public(number), ..*refusal });
            }
        }
        self.end_moves();
        mistakes
    }

    /// Carries out one line. One that is refused changes nothing.
    pub fn obey(&mut self, order: &Order) -> Result<(), Box<Mistake>> {
        let side = self.field.position.side;
        check_phase(&self.field)?;
        match order {
            Order::March(march) => self.march(march),
            Order::Doctrine(instruction) => {
                check_instruction(&self.field, instruction, side)?;
                self.doctrines.entry(side).or_default().add(instruction.clone());
                Ok(())
            }
        }
    }

    /// All that follows the moves, up to the next player's maneuver dice.
    pub(super) fn finish(&mut self) {
        let (battle, side) = (self.field.battle, self.field.position.side);
        let position = &mut self.field.position;
        match position.phase {
            Phase::FirstDeployment => {
                (position.phase, position.side) = (Phase::SecondDeployment, side.opponent());
            }
            // A game that continues another keeps the rolls that were made for this player-turn.
            Phase::SecondDeployment => match position.resumes.take() {
                Some(side) => (position.phase, position.side) = (Phase::Maneuver, side),
                None => self.hand_move_to(battle.track.first_player()),
            },
            Phase::Maneuver => {
                self.roll_surprise();
                self.fire_phase(side.opponent());
                self.fire_phase(side);
                self.charge_phase();
                self.end_player_turn(side);
            }
            Phase::Over => {}
        }
    }

    fn end_player_turn(&mut self, side: Side) {
        let battle = self.field.battle;
        for unit in &mut self.field.position.units {
            (unit.maneuver, unit.unaware) = (None, false);
        }
        self.leave_unaware();
        match battle.track.after_player_turn(self.field.position.time, side) {
            Some(time) => {
                self.field.position.time = time;
                self.hand_move_to(side.opponent());
            }
            None => self.field.position.phase = Phase::Over,
        }
    }

    fn hand_move_to(&mut self, side: Side) {
        (self.field.position.phase, self.field.position.side) = (Phase::Maneuver, side);
        self.call_up(side);
        self.replace_leaders(side);
        self.roll_maneuvers(side);
    }

    /// Rules 4.6 and 4.7: reinforcements reach the edge, and camps are roused.
    fn call_up(&mut self, side: Side) {
        let (battle, now) = (self.field.battle, self.field.position.time);
        for unit in self.field.army(side) {
            match (self.field[unit].status, battle.start(unit)) {
                (Status::Due, Some(Start::Arrives { time, .. })) if *time <= now => {
                    let afloat = battle.roster[unit].arm == Arm::Gunboat;
                    self.field.unit_mut(unit).status =
                        if afloat { Status::Afloat } else { Status::Ready };
                    self.events.push(Event::Arrived(unit));
                }
                (Status::Camped, _) if battle.release(unit) == Some(now) => {
                    self.events.push(Event::Released(unit));
                }
                _ => {}
            }
        }
    }

    /// One die, for a purpose that concerns a unit.
    pub(super) fn die(&mut self, purpose: &str, unit: UnitId) -> Die {
        self.dice.roll(D10, format!("{purpose} {}", self.field.card(unit).id))
    }

    /// Runs part of the step, and takes its events out of the record to be told as its effects.
    pub(super) fn effects(&mut self, part: impl FnOnce(&mut Self)) -> Vec<Event> {
        let first = self.events.len();
        part(self);
        self.events.split_off(first)
    }

    /// The instructions of a unit's side, if it has any.
    pub(super) fn doctrine(&self, unit: UnitId) -> Option<&Doctrine> {
        self.doctrines.get(&self.field.card(unit).side)
    }
}

/// Rule 1.2: whether this step is a player-turn.
pub(crate) fn check_phase(field: &Field<'_>) -> Result<(), Box<Mistake>> {
    if field.position.phase == Phase::Maneuver {
        return Ok(());
    }
    let remedy = "give only standing orders now: the scenario places every unit";
    Err(refuse("1.2", "nobody moves or fires before the first turn", remedy))
}

/// Rule 1.4: whether an instruction is for that side's units, and against the other's.
pub(crate) fn check_instruction(
    field: &Field<'_>,
    instruction: &Instruction,
    side: Side,
) -> Result<(), Box<Mistake>> {
    let roster = &field.battle.roster;
    let addressee = match instruction.scope {
        Scope::Unit(unit) => Some((&roster[unit].name, roster[unit].side)),
        Scope::Formation(whole) => Some((&roster[whole].name, roster[whole].side)),
        _ => None,
    };
    if let Some((name, _)) = addressee.filter(|(_, army)| *army != side) {
        return Err(refuse("1.4", format!("{name} is the other side's"), "order your own units"));
    }
    let safe = |unit: UnitId| {
        roster[unit].side == side || matches!(roster[unit].arm, Arm::Leader | Arm::Gunboat)
    };
    match &instruction.precept {
        Precept::Keep(_) => {
            Err(refuse("1.4", "these rules count no artillery ammunition", "leave the order out"))
        }
        Precept::Fire(targets, _) => targets.iter().try_for_each(|target| match *target {
            Target::Unit(unit) if safe(unit) => {
                let cause = format!("{} is no target", roster[unit].name);
                let remedy = "name an enemy brigade or battery, or a hex";
                Err(refuse("6.1", cause, remedy).marking(&roster[unit].id, ""))
            }
            _ => Ok(()),
        }),
        _ => Ok(()),
    }
}
