//! Rules 8.7 and 8.9: holding a turn's moves to the orders in the ledger.
//!
//! An order compels only a move that exists, so there is always a legal turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plan::{Plan, Task};
use super::stance::{self, Stance};
use super::{Duty, Goal, Ledger};
use crate::dice::Dice;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::revision_1;
use crate::rule_sets::brigade::rules::turn::{Action, March, Movement, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, State, UnitId, chain, movement, special,
};
use crate::rules::{At, CounterKind, Mistake, refuse};

impl<'a> Rehearsal<'a> {
    /// The field as the command phase leaves it: the claims made, and nobody moved.
    pub fn commanded(&self) -> Arc<Field<'a>> {
        Arc::clone(self.commanded.get_or_init(|| Arc::new(self.play_command_phase())))
    }

    fn play_command_phase(&self) -> Field<'a> {
        let mut play = Play::new(self.before.clone(), Dice::fixed([]));
        for (_, claim) in self.orders().filter(|(_, order)| matches!(order, Order::Claim(_))) {
            // Some claims put counters on the map. Each has been accepted once already.
            play.obey(claim).ok();
        }
        let mut field = play.field;
        field.position.formations.clone_from(&self.field().position.formations);
        field.position.assigned.clone_from(&self.field().position.assigned);
        field.reorganise();
        field
    }
}

/// A side's commands that have a headquarters on the map.
pub fn commands(field: &Field<'_>, side: crate::side::Side) -> Vec<FormationId> {
    let formations = field.battle.roster.formations();
    let own = formations.filter(|formation| field.formation(*formation).side == side);
    own.filter(|formation| {
        chain::is_command(field, *formation) && field.headquarters_hex(*formation).is_some()
    })
    .collect()
}

/// Whether any of a command's units is within small-arms range of the enemy.
pub(crate) fn is_engaged(field: &Field<'_>, command: FormationId) -> bool {
    chain::followers(field, command)
        .any(|unit| field.gap_to_enemy(unit) <= field.battle.tables.command.engaged_within)
}

/// The hexes that a unit could step to from that one, clear of the enemy and with room.
pub(super) fn safe_steps(field: &Field<'_>, unit: UnitId, from: Hex) -> impl Iterator<Item = Hex> {
    let able = field[unit].state != State::Routed;
    Direction::ALL.into_iter().filter(move |_| able).filter_map(move |way| {
        let to = from.step(way);
        let open = movement::step_toll(field, unit, field[unit].form, from, way, false).is_ok();
        (open && !movement::is_pinned_in(field, unit, to) && field.fits(&[unit], to)).then_some(to)
    })
}

/// One command's duty, held against one run of a rehearsal.
struct Inspection<'a, 'b> {
    ledger: &'a Ledger,
    command: FormationId,
    duty: Duty,
    before: &'a Field<'b>,
    after: &'a Field<'b>,
    moves: &'a BTreeMap<UnitId, Movement>,
}

/// A breach, with a move that would mend it if it is one of standing still.
struct Breach {
    line: Option<usize>,
    refusal: Box<Mistake>,
    mend: Option<March>,
}

impl Inspection<'_, '_> {
    /// Such as ``17 Corps holds the order `attack 28.17` ``.
    fn bond(&self) -> String {
        let (field, name) = (self.before, &self.before.formation(self.command).name);
        let book = self.ledger.book(field, self.command);
        let label = |plan: &Plan| plan.label(&field.battle.board);
        let bond = match book.and_then(|book| book.accepted.as_ref()) {
            _ if self.duty.goal == Goal::PullBack => format!("the attack of {name} has stopped"),
            Some(plan) => format!("{name} holds the order `{}`", label(plan)),
            None => format!("{name} has no order"),
        };
        match book.and_then(|book| book.pending().last()) {
            Some(plan) => format!("{bond}, and has not accepted `{}` yet", label(plan)),
            None => bond,
        }
    }

    fn breach(
        &self,
        rule: &'static str,
        line: Option<usize>,
        deed: String,
        remedy: String,
        mend: Option<March>,
    ) -> Breach {
        Breach { line, refusal: refuse(rule, format!("{deed}: {}", self.bond()), remedy), mend }
    }

    /// As [`Duty::allows`]; one that supports another may also keep up with its move in this turn.
    fn allows(&self, from: Hex, path: &[Hex]) -> bool {
        let keeps_up = match (&self.duty.goal, self.supported_hex(), path.last()) {
            (Goal::Zone(_, within), Some(led), Some(to)) => led.distance(*to) <= *within,
            _ => false,
        };
        keeps_up || self.duty.allows(self.before, from, path)
    }

    fn supported_hex(&self) -> Option<Hex> {
        let Task::Support(other) = self.ledger.task(self.before, self.command)? else {
            return None;
        };
        self.after.headquarters_hex(self.before.battle.roster.formation(other).ok()?)
    }

    /// `compelling` is false for the run in which only the `if taken` lines are judged.
    fn check_headquarters(&self, compelling: bool) -> Option<Breach> {
        let (before, after) = (self.before, self.after);
        let hq = before.headquarters(self.command)?;
        let (from, to, name) = (before[hq].hex?, after.last_seen(hq)?, before.name(hq));
        let moved = self.moves.get(&hq);
        let line = moved.map(|moved| moved.line);
        if let Some(moved) = moved.filter(|_| to != from) {
            if self.allows(from, &moved.path) {
                return None;
            }
            let remedy = match (&self.duty.goal, self.duty.bound_for(from)) {
                (_, Some(goal)) => {
                    // The quickest way is often by a road that seems to lead elsewhere.
                    let way = movement::rides(before, goal, from).path(from).unwrap_or_default();
                    let ahead = way
                        .iter()
                        .rev()
                        .take(4)
                        .skip(1)
                        .map(|hex| format!(" {}", before.label(*hex)));
                    let ahead: String = ahead.collect();
                    let by =
                        if ahead.is_empty() { "" } else { ", and its quickest way there is by" };
                    format!("it may move only nearer {}{by}{ahead}", before.label(goal))
                }
                (Goal::Zone(centre, within @ 1..), _) => {
                    format!("it may move within {within} hexes of {}", before.label(*centre))
                }
                (Goal::PullBack, _) => "it may move only away from the enemy".to_owned(),
                _ => format!("it stays in {} until another order is accepted", before.label(from)),
            };
            let deed = format!("{name} cannot move to {}", before.label(to));
            return Some(self.breach("8.9", line, deed, remedy, None));
        }
        if compelling && stance::stance(before, self.command) == Some(Stance::Withdrawing) {
            let step = stance::step_back(after, self.command)?;
            let remedy = format!("move it at least to {}", before.label(step));
            let mend = March::of(hq, vec![Action::Move(vec![step])]);
            return Some(self.breach(
                "10.2",
                line,
                format!("{name} must withdraw"),
                remedy,
                Some(mend),
            ));
        }
        let halted = self.duty.attacking
            && (is_engaged(before, self.command) || is_engaged(after, self.command));
        let goal = self
            .duty
            .bound_for(from)
            .filter(|_| compelling && !halted && after[hq].hex.is_some())?;
        let rides = movement::rides(before, goal, from);
        let nearer = safe_steps(after, hq, from).filter_map(|hex| Some((rides.cost(hex)?, hex)));
        let (_, step) = nearer
            .filter(|(cost, hex)| {
                rides.cost(from).is_none_or(|own| *cost < own) && self.allows(from, &[*hex])
            })
            .min()?;
        let deed = format!("{name} must come nearer {}", before.label(goal));
        let remedy = format!("move it at least to {}", before.label(step));
        Some(self.breach(
            "8.9",
            line,
            deed,
            remedy,
            Some(March::of(hq, vec![Action::Move(vec![step])])),
        ))
    }

    /// Rule 8.7: troops in small-arms range fall back if they can, and none come into it.
    fn check_pull_back(&self, unit: UnitId, compelling: bool) -> Option<Breach> {
        let (before, after) = (self.before, self.after);
        let (side, range) = (before.position.side, before.battle.tables.command.engaged_within);
        // Both are measured to where the enemy stood, since no assault of this command moves him.
        let gap = |field: &Field<'_>| {
            field[unit].hexes().map(|hex| before.enemy_distance(side, hex)).min()
        };
        let (was, is) = (gap(before)?, gap(after)?);
        let (name, line) = (before.name(unit), self.moves.get(&unit).map(|moved| moved.line));
        if special::is_roaming(before, unit)
            || is > range
            || is > was
            || (!compelling && line.is_none())
        {
            return None;
        }
        if is < was {
            let remedy = format!("keep more than {range} hexes from him");
            return Some(self.breach(
                "8.7",
                line,
                format!("{name} cannot close with the enemy"),
                remedy,
                None,
            ));
        }
        let from = before[unit].hex.filter(|_| before.card(unit).is_troops())?;
        let back = |hex: &Hex| revision_1::radius::gives_ground(after, unit, from, *hex);
        let step = safe_steps(after, unit, from).filter(back).min()?;
        let remedy = format!("move it at least to {}", before.label(step));
        let mend = March::of(unit, vec![Action::Move(vec![step])]);
        Some(self.breach("8.7", line, format!("{name} must pull back"), remedy, Some(mend)))
    }

    fn check_line(&self, line: usize, march: &March) -> Option<Breach> {
        let field = self.before;
        let bound = |unit: &&UnitId| {
            field.card(**unit).kind != CounterKind::Wagon
                && !special::is_roaming(field, **unit)
                && chain::command_of(field, **unit) == Some(self.command)
        };
        if march.actions.contains(&Action::Exit)
            && !self.ledger.may_leave(field, self.command)
            && let Some(unit) = march.units.iter().find(bound)
        {
            let deed = format!("{} cannot leave the map", field.name(*unit));
            return Some(self.breach(
                "8.9",
                Some(line),
                deed,
                "it needs the order `leave HEX`".into(),
                None,
            ));
        }
        let unit =
            march.units.iter().find(|unit| field.card(**unit).kind.fights() && bound(unit))?;
        let name = field.name(*unit);
        if march.target().is_some() && !self.duty.may_assault {
            let rule = if self.duty.goal == Goal::PullBack { "8.7" } else { "8.9" };
            let remedy = "it may move and fire; a close combat needs an order to attack, \
                          or to defend ground that it has come near"
                .to_owned();
            return Some(self.breach(
                rule,
                Some(line),
                format!("{name} cannot assault"),
                remedy,
                None,
            ));
        }
        (march.actions.contains(&Action::Recover) && self.duty.attacking).then(|| {
            let remedy = "stragglers come back only when the attack is over".to_owned();
            self.breach(
                "5.2",
                Some(line),
                format!("{name} cannot recover stragglers"),
                remedy,
                None,
            )
        })
    }
}

impl Ledger {
    fn inspect(&self, rehearsal: &Rehearsal<'_>, excused: &BTreeSet<FormationId>) -> Vec<Breach> {
        let before = rehearsal.commanded();
        let runs = rehearsal.movements();
        let mut breaches = Vec::new();
        let bindable =
            |action: &Action| matches!(action, Action::Assault(_) | Action::Recover | Action::Exit);
        let lines = rehearsal.orders().filter_map(|(line, order)| match order {
            Order::March(march) if march.actions.iter().any(bindable) => Some((line, march)),
            _ => None,
        });
        let lines: Vec<_> = lines.collect();
        for command in before.battle.roster.formations().filter(|formation| {
            before.formation(*formation).side == before.position.side
                && chain::is_command(&before, *formation)
                && !excused.contains(formation)
        }) {
            let retreating = rehearsal.retreats().any(|(_, formation)| formation == command);
            for (run, (after, moves)) in runs.iter().enumerate() {
                let duty = self.duty(&before, command);
                let inspection =
                    Inspection { ledger: self, command, duty, before: &before, after, moves };
                if !retreating {
                    breaches.extend(inspection.check_headquarters(run == 0));
                }
                if inspection.duty.goal == Goal::PullBack {
                    breaches.extend(
                        chain::followers(&before, command)
                            .filter_map(|unit| inspection.check_pull_back(unit, run == 0)),
                    );
                }
                for (line, march) in lines.iter().filter(|_| run == 0) {
                    breaches.extend(inspection.check_line(*line, march));
                }
            }
        }
        breaches
    }

    /// How a finished rehearsal breaks the orders in this ledger, but for the `excused` commands'.
    pub fn breaches(
        &self,
        rehearsal: &Rehearsal<'_>,
        excused: &BTreeSet<FormationId>,
    ) -> Vec<Mistake> {
        let mistake = |breach: Breach| Mistake {
            at: breach.line.map_or(At::Turn, At::Public),
            ..*breach.refusal
        };
        let mut mistakes: Vec<_> =
            self.inspect(rehearsal, excused).into_iter().map(mistake).collect();
        mistakes.extend(self.jostled_trains(rehearsal));
        mistakes
    }

    /// Adds to a rehearsal the least moves that this ledger compels of units that have none yet,
    /// and gives them.
    pub fn compel(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        excused: &BTreeSet<FormationId>,
    ) -> Vec<March> {
        let mut compelled: Vec<March> = Vec::new();
        // One move can open or close the way for the next, so those that are left are found afresh.
        loop {
            let made = compelled.len();
            let mends =
                self.inspect(rehearsal, excused).into_iter().filter_map(|breach| breach.mend);
            compelled
                .extend(mends.filter(|march| rehearsal.add(Order::March(march.clone())).is_ok()));
            if compelled.len() == made {
                compelled.extend(rehearsal.march_trains());
                return compelled;
            }
        }
    }
}
