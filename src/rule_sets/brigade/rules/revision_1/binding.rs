//! Rules 8.7 and 8.9: holding a turn's moves to the orders in the ledger.
//!
//! An order compels only a move that exists, so there is always a legal turn.

use super::end_of_turn;
use super::radius::gives_ground;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::binding::{self, Excused};
use crate::rule_sets::brigade::rules::command::{
    self, Duty, Goal, Ledger, Leeway, Plan, Stance, Task, is_engaged, safe_steps,
};
use crate::rule_sets::brigade::rules::turn::{Action, March, Movement, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Formation, FormationId, UnitId, chain, movement, special,
};
use crate::rules::{At, CounterKind, Mistake, ensure, refuse};
use crate::sorted::SortedMap;

pub(super) const PROCEDURES: binding::Procedures = binding::Procedures {
    check_moves: end_of_turn::check,
    check_obedience,
    compel_moves,
    may_end,
    may_assault: |leeway, _| {
        leeway.bound.is_none_or(|(ledger, command)| may_assault(leeway.field(), ledger, command))
    },
    is_compelled: |_, _| false,
    after_moves: |_, _| (),
    check_record,
    begin_turn: |_| (),
    begin_movement: |_, _| (),
    end_movement: end_of_turn::shed_stragglers,
};

/// Refuses what only a later revision records.
fn check_record(_: &Battle, state: &Formation) -> Result<(), String> {
    let Formation { overrun, attacked_by, attacked_in, engaged, setback, ahead, imposed, .. } =
        state;
    let imposed = imposed.as_deref().and_then(|text| text.parse::<Plan>().ok());
    let blank = attacked_by.is_empty() && attacked_in.is_empty() && setback.is_none();
    let plain = imposed.is_none_or(|plan| plan.intensity().is_none());
    ensure(blank && plain && !(overrun | engaged | ahead), || {
        format!("{} has a field that revision 1 does not know", state.id)
    })
}

/// Whether a command's units may start close combats.
fn may_assault(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> bool {
    let roams = field.headquarters(command).is_some_and(|hq| special::is_roaming(field, hq));
    match ledger.verb(field, command) {
        _ if roams => true,
        _ if ledger.duty(field, command).goal == Goal::PullBack => false,
        Some((_, Task::Move { .. } | Task::Leave { .. })) => false,
        // Far from its zone, a defence is still a march.
        Some((holder, Task::Defend { at, within })) => {
            let near = within.saturating_add(field.battle.tables.command.follow_within);
            field.headquarters_hex(holder).is_none_or(|hq| hq.distance(*at) <= near)
        }
        _ => true,
    }
}

/// One command's duty, held against one run of a rehearsal.
struct Inspection<'a, 'b> {
    ledger: &'a Ledger,
    command: FormationId,
    duty: Duty,
    before: &'a Field<'b>,
    after: &'a Field<'b>,
    moves: &'a SortedMap<UnitId, Movement>,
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
        if compelling && command::stance(before, self.command) == Some(Stance::Withdrawing) {
            let step = command::step_back(after, self.command)?;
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
        let back = |hex: &Hex| gives_ground(after, unit, from, *hex);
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
        if march.target().is_some() && !may_assault(field, self.ledger, self.command) {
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

fn inspect(rehearsal: &Rehearsal<'_>, ledger: &Ledger, excused: &Excused) -> Vec<Breach> {
    let before = rehearsal.commanded();
    let runs = rehearsal.movements();
    let mut breaches = Vec::new();
    let bindable =
        |action: &Action| matches!(action, Action::Assault(_) | Action::Recover | Action::Exit);
    let lines = rehearsal.orders().filter_map(|(line, order)| match order {
        Order::March(march) if march.actions.iter().any(bindable) => Some((line, march)),
        _ => None,
    });
    let lines = lines.collect_vec();
    for command in before.battle.roster.formations().filter(|formation| {
        before.formation(*formation).side == before.position.side
            && chain::is_command(&before, *formation)
            && !excused.contains(formation)
    }) {
        let retreating = rehearsal.retreats().any(|(_, formation)| formation == command);
        for (run, (after, moves)) in runs.iter().enumerate() {
            let duty = ledger.duty(&before, command);
            let inspection = Inspection { ledger, command, duty, before: &before, after, moves };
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

fn check_obedience(rehearsal: &Rehearsal<'_>, ledger: &Ledger, excused: &Excused) -> Vec<Mistake> {
    let mistake = |breach: Breach| Mistake {
        at: breach.line.map_or(At::Turn, At::Public),
        ..*breach.refusal
    };
    inspect(rehearsal, ledger, excused).into_iter().map(mistake).collect_vec()
}

fn compel_moves(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    excused: &Excused,
    among: &dyn Fn(UnitId) -> bool,
) -> Vec<March> {
    let mut compelled: Vec<March> = Vec::new();
    // One move can open or close the way for the next, so those that are left are found afresh.
    loop {
        let made = compelled.len();
        let mends =
            inspect(rehearsal, ledger, excused).into_iter().filter_map(|breach| breach.mend);
        let mends = mends.filter(|march| march.units.iter().all(|unit| among(*unit)));
        compelled.extend(mends.filter(|march| rehearsal.add(Order::March(march.clone())).is_ok()));
        if compelled.len() == made {
            return compelled;
        }
    }
}

fn may_end(leeway: &Leeway<'_, '_>, path: &[Hex], hexes: &[Hex]) -> bool {
    let (field, unit) = (leeway.field(), leeway.unit);
    let bound = leeway.bound.filter(|(_, command)| chain::is_command(field, *command));
    let Some(((ledger, command), from)) = bound.zip(field[unit].hex) else { return true };
    let duty = ledger.duty(field, command);
    if field.headquarters(command) == Some(unit) {
        return match path.last().is_none_or(|to| *to == from) {
            true => {
                duty.bound_for(from).is_none() || (duty.attacking && is_engaged(field, command))
            }
            false => duty.allows(field, from, path),
        };
    }
    let least = field.battle.tables.command.engaged_within.min(field.gap_to_enemy(unit));
    duty.goal != Goal::PullBack
        || !field.card(unit).kind.fights()
        || hexes.iter().all(|hex| field.enemy_distance(field.position.side, *hex) > least)
}
