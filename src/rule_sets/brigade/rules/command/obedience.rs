//! 10.0a, 10.1g, 10.1h and 10.6a: holding a turn's moves to the orders in the ledger.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::binding::{Excused, bolted, is_engaged};
use super::closing::{Closing, Licence};
use super::compulsion::{Aim, Compulsion};
use super::moves::{Breach, Moves};
use super::plan::{Plan, Task};
use super::stance::{self, Stance};
use super::{Duty, Goal, Ledger, discipline, duty, effort, hidden};
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Action, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Optional, UnitId, chain, movement, special,
};
use crate::rules::{CounterKind, Mistake, refuse};

/// The mover's commands and armies that their orders bind.
pub(super) fn holders(field: &Field<'_>, excused: &Excused) -> Vec<FormationId> {
    let is_bound = |holder: &FormationId| {
        let card = field.formation(*holder);
        card.side == field.position.side
            && (card.level == Level::Army || chain::is_command(field, *holder))
            && !excused.contains(holder)
            && !field.battle.plays(Optional::RadiusOnly)
    };
    field.battle.roster.formations().filter(is_bound).collect_vec()
}

/// 10.0a: the first line by which a command's leader has been in its headquarters' hex, if he has.
pub(super) fn base_touched(moves: &Moves<'_, '_>, command: FormationId) -> Option<usize> {
    let field = moves.before;
    let hq = field.headquarters(command)?;
    let base = field[hq].hex?;
    let away = |leader: &UnitId| field[*leader].hex.is_some_and(|hex| hex != base);
    let Some(leader) = field.formation(command).leader.filter(away) else { return Some(0) };
    let (rode, left) = (moves.line(leader), moves.line(hq));
    if moves.path(leader).contains(&base) && left.is_none_or(|left| rode < Some(left)) {
        return rode;
    }
    let end = moves.sent_to(hq)?;
    let met =
        moves.sent_to(leader) == Some(end) || (rode > left && moves.path(leader).contains(&end));
    rode.max(left).filter(|_| met).map(|line| line.saturating_add(1))
}

/// One command's orders, held against a turn.
pub(super) struct Inspection<'l> {
    pub command: FormationId,
    /// The ledger as movement begins, and once the leader has touched base.
    ledgers: [Cow<'l, Ledger>; 2],
    touched: Option<usize>,
    licences: [OnceCell<Licence>; 2],
}

impl<'l> Inspection<'l> {
    /// `moves` is the steady run.
    pub fn of(moves: &Moves<'_, '_>, ledger: &'l Ledger, command: FormationId) -> Self {
        let field = moves.before;
        let (mut after, mut touched) = (Cow::Borrowed(ledger), Some(0));
        if ledger.book(field, command).is_some_and(|book| book.unimplemented) {
            after.to_mut().book_mut(field, command).implement();
            touched = base_touched(moves, command);
        }
        Inspection {
            command,
            ledgers: [Cow::Borrowed(ledger), after],
            touched,
            licences: Default::default(),
        }
    }

    /// Which of the two ledgers binds a line, or the units that have none.
    fn stage(&self, line: Option<usize>) -> usize {
        usize::from(self.touched.is_some_and(|touched| line.is_none_or(|line| touched <= line)))
    }

    pub fn ledger(&self, line: Option<usize>) -> &Ledger {
        &self.ledgers[self.stage(line)]
    }

    fn licence(&self, field: &Field<'_>, stage: usize) -> &Licence {
        self.licences[stage].get_or_init(|| Licence::of(field, &self.ledgers[stage], self.command))
    }

    pub fn allows(&self, field: &Field<'_>, line: Option<usize>, deed: &Closing) -> bool {
        self.licence(field, self.stage(line)).allows(field, deed)
    }

    /// 10.2g: how much a loose cannon's headquarters must gain; none for any other.
    pub fn gusto(&self, field: &Field<'_>) -> Option<Mp> {
        let loose = self.ledgers[0].book(field, self.command)?.for_one_turn;
        loose.then(|| Mp::whole(field.battle.tables.command.emergency_retreat.min(99)))
    }

    /// Such as ``17 Corps holds the order `attack 28.17` ``.
    pub fn bond(&self, field: &Field<'_>, line: Option<usize>) -> String {
        let name = &field.formation(self.command).name;
        let book = self.ledger(line).book(field, self.command);
        let label = |plan: &Plan| plan.label(&field.battle.board);
        let bond = match book.and_then(|book| book.operative()) {
            _ if self.ledger(line).duty(field, self.command).goal == Goal::PullBack => {
                format!("the attack of {name} has stopped")
            }
            Some(plan) => format!("{name} holds the order `{}`", label(plan)),
            None => format!("{name} has no order"),
        };
        let waiting =
            book.filter(|book| book.unimplemented).and_then(|book| book.accepted.as_ref());
        match (waiting, book.and_then(|book| book.pending().last())) {
            (Some(plan), _) => format!("{bond} until its leader brings it `{}`", label(plan)),
            (None, Some(plan)) => format!("{bond}, and has not accepted `{}` yet", label(plan)),
            (None, None) => bond,
        }
    }

    /// The line to type that would allow a deed: the leader's ride, if the order that he has
    /// accepted is `enough`, or else a new order for that task.
    fn way_out(&self, field: &Field<'_>, line: Option<usize>, enough: bool, task: Task) -> String {
        let card = field.formation(self.command);
        let ride = card.leader.zip(field.headquarters_hex(self.command));
        if let Some((leader, base)) = ride.filter(|_| enough && self.stage(line) == 0) {
            let (id, hex) = (&field.card(leader).id, field.label(base));
            return format!("`{id} move to {hex}` on an earlier line would allow it");
        }
        let commander = field.formation(card.army).leader.and_then(|leader| field[leader].hex);
        let sent = commander.is_some()
            && special::check_open_to_orders(field, self.command, false).is_ok();
        let verb = if sent || card.level == Level::Army { "order" } else { "initiative" };
        let plan = Plan::of(task).label(&field.battle.board);
        format!("`{verb} {} {plan}` would allow it, once accepted", card.id)
    }

    /// 10.0a: a leader who has accepted an order rides to his headquarters.
    pub fn check_base(&self, moves: &Moves<'_, '_>) -> Option<Breach> {
        let field = moves.before;
        let leader = field.formation(self.command).leader.filter(|_| self.touched.is_none())?;
        let hq = field.headquarters(self.command)?;
        let (aim, or) = (Aim::Base(moves.sent_to(hq)?), Aim::Base(field[hq].hex?));
        Compulsion::of(leader, aim).or(or).check(moves, &|_| true, "10.0a", || {
            let (name, hq) = (field.name(leader), field.name(hq));
            format!("{name} must ride to {hq}, or as near as he can: {}", self.bond(field, None))
        })
    }

    /// The duty of a headquarters under one of the two ledgers. No points are struck out of the
    /// order for a division that is ahead of its corps, so its own are found afresh.
    fn duty_of(&self, field: &Field<'_>, stage: usize, hq: UnitId, from: Hex) -> Duty {
        let mut duty = self.ledgers[stage].duty(field, self.command);
        if let Goal::Route(points) = &mut duty.goal
            && field.headquarters(self.command) != Some(hq)
        {
            points.drain(..duty::points_passed(points, &[from]));
        }
        duty
    }

    fn allows_path(&self, moves: &Moves<'_, '_>, stage: usize, hq: UnitId, path: &[Hex]) -> bool {
        let field = moves.before;
        let Some((from, &to)) = field[hq].hex.zip(path.last()) else { return true };
        let duty = self.duty_of(field, stage, hq, from);
        // One that supports another may keep up with its move in this turn.
        let keeps_up = match (&duty.goal, self.ledgers[stage].task(field, self.command)) {
            (Goal::Zone(_, within), Some(Task::Support(other))) => {
                let other = field.battle.roster.formation(other).ok();
                let led = other.and_then(|other| moves.after.headquarters_hex(other));
                led.is_some_and(|led| led.distance(to) <= *within)
            }
            _ => false,
        };
        let corps = field
            .headquarters_hex(self.command)
            .filter(|_| field.headquarters(self.command) != Some(hq));
        // 10.0c: behind a fight it goes where its troops need it, so long as it gives no ground.
        let shifts = |goal: Hex| {
            duty.attacking
                && goal.distance(to) <= goal.distance(from)
                && is_engaged(field, self.command)
        };
        to == from
            || keeps_up
            || duty.bound_for(from).is_some_and(shifts)
            || duty.allows(field, from, path)
            || corps.is_some_and(|corps| movement::is_nearer(field, corps, to, from))
    }

    /// Whether a headquarters may take that path on the next line.
    pub fn may_take(&self, moves: &Moves<'_, '_>, hq: UnitId, path: &[Hex]) -> bool {
        self.allows_path(moves, self.stage(None), hq, path)
    }

    fn rule(&self, field: &Field<'_>, hq: UnitId, usual: &'static str) -> &'static str {
        match field.card(hq).kind {
            _ if field.formation(self.command).level == Level::Army => "10.6a",
            _ if self.gusto(field).is_some() => "10.2g",
            CounterKind::Hq => usual,
            _ => "10.5d",
        }
    }

    /// 10.1h: a headquarters moves only as its order says.
    fn check_path(&self, moves: &Moves<'_, '_>, hq: UnitId) -> Option<Breach> {
        let (field, line, path) = (moves.before, moves.line(hq), moves.path(hq));
        let (from, to) = field[hq].hex.zip(path.last().copied())?;
        if self.allows_path(moves, self.stage(line), hq, path) {
            return None;
        }
        let duty = self.duty_of(field, self.stage(line), hq, from);
        let leave = match (&duty.goal, duty.bound_for(from)) {
            (_, Some(goal)) => {
                // The quickest way is often by a road that seems to lead elsewhere.
                let way = movement::rides(field, goal, from).path(from).unwrap_or_default();
                let ahead = way.iter().rev().take(4).skip(1);
                let ahead: String = ahead.map(|hex| format!(" {}", field.label(*hex))).collect();
                let by = if ahead.is_empty() { "" } else { ", and its quickest way there is by" };
                format!("it may move only nearer {}{by}{ahead}", field.label(goal))
            }
            (Goal::Zone(centre, within @ 1..), _) => {
                format!("it may move within {within} hexes of {}", field.label(*centre))
            }
            (Goal::PullBack, _) => "it may move only away from the enemy".to_owned(),
            _ => format!("it stays in {}", field.label(from)),
        };
        let task = Task::Move { to, via: Vec::new(), until_enemy: None };
        let way_out = self.way_out(field, line, self.allows_path(moves, 1, hq, path), task);
        let (name, hex) = (field.name(hq), field.label(to));
        let cause = format!("{name} cannot move to {hex}: {}", self.bond(field, line));
        let rule =
            self.rule(field, hq, if duty.goal == Goal::PullBack { "10.3b" } else { "10.1h" });
        Some(Breach::on(line?, refuse(rule, cause, format!("{leave}; {way_out}"))))
    }

    /// 10.1g: the move that its order demands of a headquarters that goes by that path.
    pub fn compulsion(
        &self,
        moves: &Moves<'_, '_>,
        hq: UnitId,
        path: &[Hex],
    ) -> Option<Compulsion> {
        let field = moves.before;
        let from = field[hq].hex?;
        if stance::stance(field, self.command) == Some(Stance::Withdrawing) {
            let stands = !field.card(hq).kind.fights() && path.is_empty();
            return stands.then(|| Compulsion::of(hq, Aim::Away(Parts(1))));
        }
        let duty = self.duty_of(field, self.stage(moves.line(hq)), hq, from);
        let (goal, gusto) = (duty.bound_for(from)?, self.gusto(field));
        let arrives = |hex: &Hex| hex.distance(goal) <= 1 || duty.bound_for(*hex).is_none();
        let obeys = path.last().is_some_and(|to| *to != from && gusto.is_none());
        let halts = || {
            duty.attacking
                && (is_engaged(field, self.command) || is_engaged(moves.after, self.command))
        };
        (!obeys && !path.iter().any(arrives) && !halts())
            .then(|| Compulsion::of(hq, Aim::Toward(goal, gusto.unwrap_or(Parts(1)))))
    }

    /// The same, checked.
    pub fn check_advance(&self, moves: &Moves<'_, '_>, hq: UnitId) -> Option<Breach> {
        if let Some(breach) = hidden::check_headquarters(self, moves, hq) {
            return Some(breach);
        }
        let (field, compulsion) = (moves.before, self.compulsion(moves, hq, moves.path(hq))?);
        let (rule, deed) = match compulsion.aim {
            Aim::Toward(goal, by) => {
                let by = self.gusto(field).map(|_| format!("{by} MP ")).unwrap_or_default();
                (self.rule(field, hq, "10.1g"), format!("come {by}nearer {}", field.label(goal)))
            }
            _ => ("booklet", "withdraw".to_owned()),
        };
        compulsion.check(moves, &|path| self.may_take(moves, hq, path), rule, || {
            format!("{} must {deed}: {}", field.name(hq), self.bond(field, moves.line(hq)))
        })
    }

    /// The counters that the order steers. An emergency retreat has rules of its own.
    pub fn steered(&self, moves: &Moves<'_, '_>) -> Vec<UnitId> {
        let mut all = bolted(moves.before, self.command);
        all.retain(|_| !moves.outset.retreating.contains(&self.command));
        all
    }

    pub fn binds(&self, field: &Field<'_>, unit: UnitId) -> bool {
        field.card(unit).kind != CounterKind::Wagon
            && chain::command_of(field, unit) == Some(self.command)
            && !special::is_roaming(field, unit)
            && !field.is_independent(field.posting(unit))
    }

    /// 10.1a: only an attack order allows an offensive.
    fn check_closing(
        &self,
        field: &Field<'_>,
        line: usize,
        unit: UnitId,
        deed: &Closing,
    ) -> Option<Breach> {
        if !self.binds(field, unit) || self.allows(field, Some(line), deed) {
            return None;
        }
        let task = Task::attack(deed.goal());
        let way_out =
            self.way_out(field, Some(line), self.licence(field, 1).allows(field, deed), task);
        let leave = match self.ledger(Some(line)).duty(field, self.command).attacking {
            true => {
                format!("it attacks within {} hexes of its route", super::closing::breadth(field))
            }
            false => "it may only counterattack for its own ground".to_owned(),
        };
        let cause = format!("{}: {}", deed.denial(field, unit), self.bond(field, Some(line)));
        let refusal = refuse("10.1a", cause, format!("{leave}; {way_out}"));
        Some(Breach::on(line, refusal.marking(deed.hex(), "")))
    }

    fn check_exits(&self, moves: &Moves<'_, '_>) -> Vec<Breach> {
        let field = moves.before;
        let exits = moves.rehearsal.orders().filter_map(|(line, order)| {
            let Order::March(march) = order else { return None };
            march.actions.contains(&Action::Exit).then_some(())?;
            let unit = *march.units.iter().find(|unit| self.binds(field, **unit))?;
            let to = moves.sent_to(unit)?;
            (!self.ledger(Some(line)).may_leave(field, self.command)).then_some(())?;
            let cause = format!(
                "{} cannot leave the map: {}",
                field.name(unit),
                self.bond(field, Some(line))
            );
            let enough = self.ledgers[1].may_leave(field, self.command);
            let remedy =
                self.way_out(field, Some(line), enough, Task::Leave { to, via: Vec::new() });
            Some(Breach::on(line, refuse("10.1g", cause, remedy)))
        });
        exits.collect_vec()
    }
}

pub(super) fn check(rehearsal: &Rehearsal<'_>, ledger: &Ledger, excused: &Excused) -> Vec<Mistake> {
    let (steady, hopeful) = (Moves::steady(rehearsal), Moves::hopeful(rehearsal));
    let field = steady.before;
    let runs = || [&steady].into_iter().chain(&hopeful);
    let mut closings = runs().flat_map(discipline::closings).collect_vec();
    // The public check has refused those already.
    closings.retain(|(_, unit, _)| discipline::plight(&steady, *unit).is_none());
    let mut all = Vec::new();
    for (line, command) in rehearsal.retreats().filter(|(_, it)| !ledger.may_retreat(field, *it)) {
        let cause =
            format!("{} cannot retreat: it is a loose cannon's", field.formation(command).name);
        all.push(Breach::on(line, refuse("10.2g", cause, "follow the enemy's order in this turn")));
    }
    for holder in holders(field, excused) {
        let inspection = Inspection::of(&steady, ledger, holder);
        all.extend(inspection.check_base(&steady));
        all.extend(hidden::check_conduct(&inspection, &steady));
        all.extend(
            hopeful
                .iter()
                .flat_map(|moves| hidden::check_conduct(&inspection, moves))
                .filter(|it| it.line.is_some()),
        );
        for hq in inspection.steered(&steady) {
            let astray = runs().find_map(|moves| inspection.check_path(moves, hq));
            all.extend(astray.or_else(|| inspection.check_advance(&steady, hq)));
        }
        for (line, unit, deed) in &closings {
            all.extend(inspection.check_closing(field, *line, *unit, deed));
        }
        all.extend(inspection.check_exits(&steady));
        all.extend(effort::check_restraint(&inspection, field, &closings));
        all.extend(effort::check(&inspection, &steady));
    }
    Breach::mistakes(all)
}
