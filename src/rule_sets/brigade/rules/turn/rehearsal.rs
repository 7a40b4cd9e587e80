//! The public check: a turn played through without dice.
//!
//! No turn's legality may hang on its dice, so it is played twice. In the steady run every assault
//! fails, and all lines but those under `if taken` must be legal. In the hopeful run every assault
//! succeeds, and those lines must be.

pub(crate) mod rewind;

use std::sync::OnceLock;

use super::event::Event;
use super::grammar::{Action, Claim, Condition, March, Order};
use super::play::{Luck, Play};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::limits;
use crate::rule_sets::brigade::rules::command::{self, Outset};
use crate::rule_sets::brigade::rules::procedures::Procedures;
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Phase, Position, UnitId, chain, deployment, morale, movement,
};
use crate::rules::{At, Mistake, refuse};
use crate::sorted::{SortedMap, SortedSet};

/// A turn being tried, a line at a time.
pub struct Rehearsal<'a> {
    /// The field before any line.
    pub before: Field<'a>,
    pub(crate) steady: Play<'a>,
    /// Made at the first assault, as the two runs are alike until then.
    pub(crate) hopeful: Option<Play<'a>>,
    /// Made when it is first asked for, and kept until the command phase has another line.
    pub(crate) outset: OnceLock<Outset<'a>>,
    orders: Vec<Order>,
    /// The line that moves each unit, in the steady run and under `if taken`.
    pub(crate) lines: [SortedMap<UnitId, usize>; 2],
    assaulted: SortedSet<Hex>,
    /// The number that the next line has in the turn, refused lines counted.
    next_line: usize,
    numbers: Vec<usize>,
}

/// One unit's move in a rehearsal.
#[derive(Clone, Debug)]
pub struct Movement {
    /// Its line in the turn, from 0.
    pub line: usize,
    /// The hexes it entered.
    pub path: Vec<Hex>,
}

impl<'a> Rehearsal<'a> {
    /// A turn with no orders yet.
    pub fn new(battle: &'a Battle, position: &Position) -> Self {
        let before = Field::new(battle, position);
        let steady = Play { luck: Luck::Steady, ..Play::new(before.clone(), Dice::fixed([])) };
        Rehearsal {
            before,
            steady,
            hopeful: None,
            outset: OnceLock::new(),
            orders: Vec::new(),
            lines: Default::default(),
            assaulted: SortedSet::new(),
            next_line: 0,
            numbers: Vec::new(),
        }
    }

    /// Rehearses a signed turn to its end, and gives every mistake in it.
    pub fn of(
        battle: &'a Battle,
        position: &Position,
        lines: &[String],
    ) -> Result<Self, Vec<Mistake>> {
        if lines.len() > limits::ORDER_LINES {
            let remedy = format!("a turn may have {} lines", limits::ORDER_LINES);
            return Err(vec![*refuse("R1", "the turn is too long", remedy)]);
        }
        let mut rehearsal = Rehearsal::new(battle, position);
        let mut mistakes = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            rehearsal.next_line = number;
            let order = Order::read(line, battle)
                .map_err(|why| refuse("R1", why, "let `adjutant sign` write the line"));
            if let Err(refusal) = order.and_then(|order| rehearsal.add(order)) {
                mistakes.push(Mistake { at: At::Public(number), ..*refusal });
            }
        }
        mistakes.extend(rehearsal.finish());
        mistakes.arrange_by(|mistake| mistake.at);
        if mistakes.is_empty() { Ok(rehearsal) } else { Err(mistakes) }
    }

    /// The same for a turn that has passed, without judging again what its end must satisfy.
    pub(crate) fn again(battle: &'a Battle, position: &Position, lines: &[String]) -> Self {
        let mut rehearsal = Rehearsal::new(battle, position);
        let orders = lines.iter().filter_map(|line| Order::read(line, battle).ok());
        orders.for_each(|order| _ = rehearsal.add(order));
        if !position.phase.is_deployment() {
            rehearsal.settle();
        }
        rehearsal
    }

    /// The field after the lines so far, if every assault fails.
    pub fn field(&self) -> &Field<'a> {
        &self.steady.field
    }

    /// The field after the lines so far, if every assault succeeds.
    pub fn hopeful_field(&self) -> &Field<'a> {
        &self.hopeful.as_ref().unwrap_or(&self.steady).field
    }

    /// What the lines so far do, if every assault fails.
    pub fn events(&self) -> &[Event] {
        &self.steady.events
    }

    /// What the lines from the first assault on do, if every assault succeeds.
    pub fn hopeful_events(&self) -> &[Event] {
        &self.hopeful.as_ref().unwrap_or(&self.steady).events
    }

    /// The lines that were accepted, each with its number.
    pub fn orders(&self) -> impl Iterator<Item = (usize, &Order)> {
        self.numbers.iter().copied().zip(&self.orders)
    }

    /// Whether a unit has had its move, if every assault fails.
    pub fn has_moved(&self, unit: UnitId) -> bool {
        self.steady.moved.contains(&unit)
    }

    /// Whether the turn ends after its command phase.
    pub fn is_paused(&self) -> bool {
        self.orders.contains(&Order::Pause)
    }

    /// The formations in emergency retreat, each with its line.
    pub fn retreats(&self) -> impl Iterator<Item = (usize, FormationId)> + '_ {
        self.orders().filter_map(|(line, order)| match order {
            Order::Retreat(formation) => Some((line, *formation)),
            _ => None,
        })
    }

    /// Adds a line. One that is refused changes nothing, and takes no number.
    pub fn add(&mut self, order: Order) -> Result<(), Box<Mistake>> {
        self.check_place_in_turn(&order)?;
        match &order {
            Order::March(march) if !self.before.position.phase.is_deployment() => {
                self.add_march(march)?
            }
            other => self.steady.obey(other)?,
        }
        if !matches!(order, Order::March(_) | Order::Doctrine(_)) {
            self.outset.take();
        }
        if let Order::March(march) = &order {
            let taken = matches!(march.condition, Some(Condition::Taken(_)));
            let lines = march.units.iter().map(|unit| (*unit, self.next_line));
            self.lines[usize::from(taken)].extend(lines.clone());
            self.lines[1].extend(lines.filter(|_| march.goes_on()));
        }
        self.orders.push(order);
        self.numbers.push(self.next_line);
        self.next_line += 1;
        Ok(())
    }

    /// 8.0: the command phase comes before movement, and a pause ends the step.
    fn check_place_in_turn(&self, order: &Order) -> Result<(), Box<Mistake>> {
        let phase = self.before.position.phase;
        let moving = self.lines.iter().any(|lines| !lines.is_empty());
        let pausable =
            || self.orders.iter().all(|order| matches!(order, Order::Claim(_) | Order::Cannon(..)));
        match order {
            _ if phase == Phase::Over => Err(refuse("8.0", "the battle is over", "start another")),
            _ if self.orders.last() == Some(&Order::Pause) => Err(refuse(
                "R2",
                "nothing can follow `pause`",
                "give this order in the step after the pause",
            )),
            Order::Variant(_) if !phase.is_deployment() => {
                Err(refuse("variant", "variants are chosen at deployment", "leave the line out"))
            }
            Order::Variant(_) | Order::March(_) => Ok(()),
            _ if phase.is_deployment() => Err(refuse(
                "1.4",
                "this is the deployment",
                "give that order when the battle has begun",
            )),
            Order::Pause if phase == Phase::Resumed => {
                Err(refuse("R2", "this player-turn has had its pause", "leave the line out"))
            }
            Order::Pause if !pausable() => Err(refuse(
                "R2",
                "a step that pauses has no moves or fire",
                "give those in the step after the pause",
            )),
            Order::Claim(_)
            | Order::Cannon(..)
            | Order::Retreat(_)
            | Order::Assign(..)
            | Order::Dig(..)
                if moving =>
            {
                Err(refuse("8.0", "the command phase is over", "put this line before any move"))
            }
            Order::Claim(Claim::Setback(..))
                if self.orders.iter().any(|order| matches!(order, Order::Assign(..))) =>
            {
                Err(refuse("8.2", "stoppage is rolled first", "put this line before `assign`"))
            }
            Order::Retreat(formation) if self.retreats().any(|(_, other)| other == *formation) => {
                Err(refuse("10.4", "that retreat is ordered twice", "leave one line out"))
            }
            _ => Ok(()),
        }
    }

    fn add_march(&mut self, march: &March) -> Result<(), Box<Mistake>> {
        let field = &self.steady.field;
        if let Some(Condition::Taken(hex) | Condition::Held(hex)) = march.condition
            && !self.assaulted.contains(&hex)
        {
            let cause = format!("no earlier line assaults {}", field.label(hex));
            return Err(refuse("R1", cause, "put the assault first, or drop the condition")
                .marking(hex, ""));
        }
        let retreating = |unit: &&UnitId| {
            self.retreats()
                .any(|(_, formation)| chain::command_of(field, **unit) == Some(formation))
        };
        if let Some(unit) = march.units.iter().filter(|_| march.target().is_some()).find(retreating)
        {
            let cause = format!("{} is in an emergency retreat", field.name(*unit));
            return Err(refuse("10.4", cause, "it may move and fire, but not assault"));
        }
        if let (None, Some(unit)) =
            (march.condition, march.units.iter().find(|unit| self.lines[1].contains_key(unit)))
        {
            let cause = format!("{} has a line under `if taken` already", field.name(*unit));
            return Err(refuse("16.1", cause, "put this one under `if held`"));
        }
        let fork = (march.target().is_some() && self.hopeful.is_none()).then(|| Play {
            luck: Luck::Hopeful,
            moved: self.steady.moved.clone(),
            ..Play::new(field.clone(), Dice::fixed([]))
        });
        // What follows an assault is tried only in the hopeful run, after the steady one.
        let mark = (march.goes_on() && march.condition.is_none()).then(|| self.mark());
        match (march.condition, &mut self.hopeful) {
            (Some(Condition::Taken(_)), Some(hopeful)) => movement::march(hopeful, march)?,
            (Some(_), _) if march.goes_on() && self.before.procedures().offers_choices => {
                let cause = "a line under `if held` ends with its assault";
                return Err(refuse("R1", cause, "put what follows on a line under `if taken`"));
            }
            (Some(_), _) => movement::march(&mut self.steady, march)?,
            (None, _) => {
                movement::march(&mut self.steady, march)?;
                self.hopeful = self.hopeful.take().or(fork);
                if let Some(hopeful) = &mut self.hopeful {
                    // Otherwise what success would make impossible lapses; it is no mistake.
                    let outcome = movement::march(hopeful, march);
                    hopeful.moved.extend(&march.units);
                    if let (Err(mistake), Some(mark)) = (outcome, mark) {
                        self.rewind(&mark);
                        return Err(mistake);
                    }
                }
            }
        }
        self.assaulted.extend(march.targets());
        Ok(())
    }

    /// Each unit's move in the steady run; then, in the hopeful run, those under `if taken`.
    pub fn movements(&self) -> [(&Field<'a>, SortedMap<UnitId, Movement>); 2] {
        let runs = [&self.steady, self.hopeful.as_ref().unwrap_or(&self.steady)];
        [0, 1].map(|run| {
            let mut moves = SortedMap::new();
            for event in &runs[run].events {
                let Event::Moved { units, path, .. } = event else { continue };
                for unit in units.iter().filter(|_| !path.is_empty()) {
                    // A move that goes on after an assault is told in several stretches.
                    if let Some(&line) = self.lines[run].get(unit) {
                        let whole =
                            moves.entry(*unit).or_insert(Movement { line, path: Vec::new() });
                        whole.path.extend(path);
                    }
                }
            }
            (&runs[run].field, moves)
        })
    }

    /// Ends the turn: leaders rejoin their troops, and what can be judged only now is judged.
    pub fn finish(&mut self) -> Vec<Mistake> {
        let side = self.before.position.side;
        let on_line = |line: Option<&usize>, refusal: Box<Mistake>| Mistake {
            at: line.map_or(At::Turn, |line| At::Public(*line)),
            ..*refusal
        };
        if self.before.position.phase.is_deployment() {
            let misplaced = deployment::misplaced(self.field(), side).into_iter();
            let mut mistakes = misplaced
                .map(|(unit, refusal)| on_line(self.lines[0].get(&unit), refusal))
                .collect_vec();
            // A unit left in its default place is at fault only if none that was moved is.
            if mistakes.iter().any(|mistake| mistake.at != At::Turn) {
                mistakes.retain(|mistake| mistake.at != At::Turn);
            }
            return mistakes;
        }
        self.settle();
        [self.check_reliefs(), command::check_moves(self)].concat()
    }

    /// 12.0: a hex that a line has overfilled must be within the limits by now.
    fn check_reliefs(&self) -> Vec<Mistake> {
        let reliefs = self.orders().filter_map(|(line, order)| match order {
            Order::March(march) if march.actions.contains(&Action::Relieve) => Some((line, march)),
            _ => None,
        });
        let overfull = |(line, march): (usize, &March)| {
            let taken = matches!(march.condition, Some(Condition::Taken(_)));
            let field = if taken || march.goes_on() { self.hopeful_field() } else { self.field() };
            let unit = *march.units.first()?;
            let hex = field[unit].hex.filter(|hex| morale::is_overstacked(field, *hex))?;
            let cause = format!("{} is still overstacked when all have moved", field.label(hex));
            let refusal = refuse("12.1", cause, "move the others out of it on a later line");
            Some(Mistake { at: At::Public(line), ..*refusal.marking(hex, "") })
        };
        reliefs.filter_map(overfull).collect_vec()
    }

    /// What the rules do when all have moved: reinforcements come on (16.6), and leaders rejoin
    /// their troops (25.5).
    pub(crate) fn settle(&mut self) {
        let (side, paused) = (self.before.position.side, self.is_paused());
        for play in [&mut self.steady].into_iter().chain(&mut self.hopeful) {
            if !paused {
                movement::end_movement(play);
            }
            play.gather_leaders(side);
        }
    }

    pub(in crate::rule_sets::brigade) fn procedures(&self) -> &'static Procedures {
        self.before.procedures()
    }
}
