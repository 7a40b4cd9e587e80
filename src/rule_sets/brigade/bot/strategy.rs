//! This turn's written orders: which commands get one, and how it reaches them.

use std::collections::{BTreeMap, BTreeSet};

use super::council::Council;
use super::prices::Prices;
use super::retirement::{Retirement, change_of_base};
use super::staff::new_seat;
use super::survey::{power_of, prizes};
use crate::arrange::Arrange;
use crate::rule_sets::brigade::rules::command::{self, Delivery, Ledger, Plan, SecretOrder, Task};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Optional, Phase, special};

/// A leader tries initiative only if he needs no more than this, for a 2 makes him a loose cannon.
const LONGEST_ODDS: u8 = 11;

/// Where each committed corps costs points, no more than this many are set going at once.
const COMMITTED: usize = 2;

/// The orders for all commands but those that have `fled` this turn. Where they are pre-set
/// (10.1i), or there are no written orders, each is held at once.
pub(super) fn new_orders(
    field: &Field<'_>,
    ledger: &Ledger,
    prices: &Prices,
    fled: &BTreeSet<FormationId>,
) -> Vec<SecretOrder> {
    let side = field.position().side;
    let preset = command::may_preset(field);
    if field.position().phase != Phase::Command && !preset {
        return Vec::new();
    }
    let retirement = Retirement::new(field, ledger);
    let mut prizes = prizes(field, side, &Vec::from_iter(ledger.marks.keys()));
    prizes.retain(|prize| !retirement.has_given_up(prize.hex));
    prizes.extend(retirement.baggage());
    let mut council = Council::new(field, ledger, prices, prizes);
    let is_busy = |command: &_| council.is_busy(*command) || retirement.is_under_way(*command);
    let commands =
        command::commands(field, side).into_iter().filter(|command| !fled.contains(command));
    let (busy, mut free): (Vec<_>, Vec<_>) = commands.partition(is_busy);
    let mut points = BTreeMap::new();
    let mut send = |command, task| {
        let army = field.formation(command).army;
        command::vet(field, ledger, command, &Plan::of(Task::clone(&task))).ok()?;
        if preset || field.battle.plays(Optional::RadiusOnly) {
            return Some(SecretOrder::Holds(command, Plan::of(task), String::new()));
        }
        let left = points.entry(army).or_insert_with(|| command::command_points(field, army));
        send(field, ledger, command, Plan::of(task), left)
    };
    let halts = busy.iter().filter_map(|command| send(*command, council.halt_for(*command)?));
    let halts: Vec<_> = halts.collect();
    busy.into_iter().for_each(|command| council.count_on(command));
    free.arrange_by(|command| std::cmp::Reverse(power_of(field, *command)));
    council.call_up(&free);
    let mut roused = roused(field, ledger);
    let escort = retirement.escort(&free);
    let order = |command| {
        let rouses = command::stance(field, command).is_some_and(|stance| !stance.is_roused());
        let by_day = || council.task_for(command).filter(|_| !field.is_night());
        let (prize, task) = match escort.clone().filter(|(going, _)| *going == command) {
            Some((_, task)) => (None, task),
            None => (retirement.task_for(command, &council.prizes).or_else(by_day))
                .map(|(prize, task)| (Some(prize), task))
                .or_else(|| council.rest_for(command).map(|task| (None, task)))
                .filter(|_| !rouses || roused < COMMITTED)?,
        };
        let order = send(command, task)?;
        roused += usize::from(rouses);
        council.commit(command, prize);
        Some(order)
    };
    let mut orders: Vec<_> = free.into_iter().filter_map(order).chain(halts).collect();
    if !preset {
        let armies = command::own_formations(field).filter(|it| field.formation(*it).army == *it);
        orders.extend(armies.filter_map(|army| send(army, new_seat(field, ledger, army)?)));
        orders.extend(change_of_base(field, ledger));
        for command in command::commands(field, side) {
            let army = field.formation(command).army;
            let left = points.entry(army).or_insert_with(|| command::command_points(field, army));
            let plan = overdue(field, ledger, command);
            orders.extend(plan.and_then(|plan| dispatch(field, ledger, command, &plan, left)));
        }
    }
    orders
}

/// How many corps are committed, or have an order on its way that will commit them.
fn roused(field: &Field<'_>, ledger: &Ledger) -> usize {
    let roused = |command: &FormationId| {
        let book = ledger.book(field, *command);
        let awaited = book.is_some_and(|book| book.pending().next().is_some());
        command::stance(field, *command).is_some_and(|stance| stance.is_roused() || awaited)
    };
    command::commands(field, field.position().side).into_iter().filter(roused).count()
}

/// 10.1f: an order in a long delay, which is worth sending again for another roll, unless orders
/// have a price beyond the turn's points.
fn overdue(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> Option<Plan> {
    let (book, army) = (ledger.book(field, command)?, field.formation(command).army);
    let (plan, delay) = book.delayed.clone().filter(|_| book.sent.is_empty())?;
    let free =
        !special::counts_orders(field, army) && special::command_budget(field, army).is_none();
    let long = field.battle.tables.command.delays.keys().next().is_some_and(|least| delay > *least);
    (free && long && command::vet(field, ledger, command, &plan).is_ok()).then_some(plan)
}

/// The surest way of giving an order that the commander has points `left` for.
fn dispatch(
    field: &Field<'_>,
    ledger: &Ledger,
    command: FormationId,
    plan: &Plan,
    left: &mut u32,
) -> Option<SecretOrder> {
    [Delivery::InPerson, Delivery::Written, Delivery::Oral].into_iter().find_map(|by| {
        let (_, cost) = command::dispatch(field, ledger, command, by, plan).ok()?;
        *left = left.checked_sub(cost)?;
        Some(SecretOrder::Send(command, by, plan.clone(), String::new()))
    })
}

/// The same, or else by initiative.
fn send(
    field: &Field<'_>,
    ledger: &Ledger,
    command: FormationId,
    plan: Plan,
    left: &mut u32,
) -> Option<SecretOrder> {
    if let Some(order) = dispatch(field, ledger, command, &plan, left) {
        return Some(order);
    }
    // 10.2c: an army's headquarters has no initiative.
    field.parent(command)?;
    let mut seniors = field.battle.roster.formations();
    if let Some(senior) = seniors.find(|senior| {
        field.formation(*senior).level < Level::Army
            && command::check_urging(field, ledger, *senior, command).is_ok()
    }) {
        return Some(SecretOrder::Urge(senior, command, plan, String::new()));
    }
    let able = field.formation(command).leader.is_some()
        && special::check_open_to_orders(field, command, true).is_ok()
        && command::initiative_needed(field, command, &plan) <= LONGEST_ODDS;
    able.then(|| SecretOrder::Initiative(command, plan, String::new()))
}
