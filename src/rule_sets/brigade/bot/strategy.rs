//! This turn's written orders: which commands get one, and how it reaches them.

use std::cmp::Reverse;

use super::council::Council;
use super::prices::Prices;
use super::retirement::{Retirement, change_of_base};
use super::staff::new_seat;
use super::survey::{is_spent, power_of, prizes};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::command::{
    self, Delivery, Ledger, Plan, SecretOrder, Stance,
};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Optional, Phase, special};
use crate::sorted::{SortedMap, SortedSet};

/// A leader tries initiative only if he needs no more than this, for a 2 makes him a loose cannon.
const LONGEST_ODDS: u8 = 11;

/// The orders for all commands but those that have `fled` this turn. Where they are pre-set
/// (10.1i), or there are no written orders, each is held at once.
pub(super) fn new_orders(
    field: &Field<'_>,
    ledger: &Ledger,
    prices: &Prices,
    fled: &SortedSet<FormationId>,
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
    let (busy, free): (Vec<_>, Vec<_>) = commands.partition(is_busy);
    let mut points = SortedMap::new();
    let mut send = |command, plan: Plan| {
        let army = field.formation(command).army;
        command::vet(field, ledger, command, &plan).ok()?;
        if preset || field.battle.plays(Optional::RadiusOnly) {
            return Some(SecretOrder::Holds(command, plan, String::new()));
        }
        let left = points.entry(army).or_insert_with(|| command::command_points(field, army));
        send(field, ledger, command, plan, left)
    };
    let halts =
        busy.iter().filter_map(|command| send(*command, Plan::of(council.halt_for(*command)?)));
    let halts = halts.collect_vec();
    busy.into_iter().for_each(|command| council.count_on(command));
    let plans = assign(&mut council, &retirement, free);
    let mut orders = plans
        .into_iter()
        .filter_map(|(command, plan)| send(command, plan))
        .chain(halts)
        .collect_vec();
    if !preset {
        let armies = command::own_formations(field).filter(|it| field.formation(*it).army == *it);
        orders
            .extend(armies.filter_map(|army| send(army, Plan::of(new_seat(field, ledger, army)?))));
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

/// What the free commands are to do: give ground if they must, fight if that pays, or else rest.
fn assign(
    council: &mut Council<'_, '_>,
    retirement: &Retirement<'_, '_>,
    mut free: Vec<FormationId>,
) -> Vec<(FormationId, Plan)> {
    let field = council.field;
    free.arrange_by(|command| Reverse(power_of(field, *command)));
    // Where each committed corps costs points, the strongest are set going, one at a time.
    let is_asleep =
        |it: &FormationId| command::stance(field, *it).is_some_and(|it| !it.is_roused());
    let next = free.iter().copied().find(|it| is_asleep(it) && !is_spent(field, *it));
    let next = next.filter(|_| !is_any_committed(field, council.ledger));
    free.retain(|command| !is_asleep(command) || next == Some(*command));

    let mut plans = Vec::from_iter(retirement.escort(&free).map(|(it, task)| (it, Plan::of(task))));
    let left = |plans: &[(FormationId, Plan)]| -> Vec<_> {
        free.iter().copied().filter(|it| plans.iter().all(|(other, _)| other != it)).collect_vec()
    };
    for command in left(&plans) {
        let retires = retirement.task_for(command, &council.prizes);
        if let Some((here, (prize, task))) = field.headquarters_hex(command).zip(retires) {
            council.count(here, council.prizes[prize].hex, power_of(field, command));
            plans.push((command, Plan::of(task)));
        }
    }
    if !field.is_night() {
        plans.extend(council.plan(&left(&plans)));
    }
    let rest = |command| Some((command, Plan::of(council.rest_for(command)?)));
    plans.extend(left(&plans).into_iter().filter_map(rest));
    plans
}

/// Whether a corps that must be committed to fight is attacking, or has an order on its way. One
/// whose leader has yet to stir does not count.
fn is_any_committed(field: &Field<'_>, ledger: &Ledger) -> bool {
    command::commands(field, field.position().side).into_iter().any(|command| {
        let awaited = ledger.book(field, command).is_some_and(|it| it.pending().next().is_some());
        command::stance(field, command).is_some_and(|stance| stance != Stance::Partial)
            && (awaited || ledger.duty(field, command).attacking)
    })
}

/// 10.1f: an order in a long delay, which is worth sending again for another roll, unless orders
/// have a price beyond the turn's points.
fn overdue(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> Option<Plan> {
    let (book, army) = (ledger.book(field, command)?, field.formation(command).army);
    let is_new = |(plan, _): &(Plan, u8)| book.accepted.as_ref() != Some(plan);
    let (plan, delay) = book.delayed.clone().filter(|_| book.sent.is_empty()).filter(is_new)?;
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
