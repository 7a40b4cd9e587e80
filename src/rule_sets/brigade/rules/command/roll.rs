//! 8.2: the secret rolls of a command phase, in the order of play.
//!
//! Every formation of the side draws the same dice, in the order of battle, whether it needs
//! them or not. So nothing that a player writes can move a die from one check to another.

use super::plan::{Plan, Task};
use super::rolling::{Rolling, own_formations, reception};
use super::{
    Delivery, Dispatch, Ledger, Secret, Stance, army, cannon, goals, hidden, initiative, printed,
    stance, stoppage, support, upkeep,
};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rule_sets::brigade::rules::tables::Reception;
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Optional, Phase, Status, chain, special,
};

/// 10.1f: an order that is to be acted on within so many minutes is read without ado.
const SOON: u32 = 60;

/// Page 32: the face that ends confusion.
const CLEARS_CONFUSION: u32 = 6;

/// One formation's dice.
struct Hand {
    formation: FormationId,
    stoppage: [u32; 2],
    initiative: [u32; 2],
    delay: u32,
    /// For the first two orders that arrive together. Any more wait for the next turn.
    acceptance: [[u32; 2]; 2],
    /// Drawn only where the tables have delays that need it.
    long_delay: Option<u32>,
    /// Drawn only with that optional rule.
    confusion: Option<u32>,
}

impl Hand {
    fn draw(field: &Field<'_>, formation: FormationId, dice: &mut Dice) -> Hand {
        let (battle, id) = (field.battle, &field.formation(formation).id);
        let mut die = |purpose| dice.roll(6, format!("{purpose} {id}")).face;
        Hand {
            formation,
            stoppage: [die("stoppage"), die("stoppage")],
            initiative: [die("initiative"), die("initiative")],
            delay: die("delay"),
            acceptance: ["acceptance", "second acceptance"].map(|roll| [die(roll), die(roll)]),
            long_delay: (!battle.tables.command.second_die.is_empty()).then(|| die("long delay")),
            confusion: battle.plays(Optional::Confusion).then(|| die("confusion")),
        }
    }
}

pub(super) fn rolled(field: &Field<'_>, ledger: &Ledger, dice: &mut Dice) -> (Ledger, Vec<Secret>) {
    let hands = own_formations(field).map(|own| Hand::draw(field, own, dice)).collect_vec();
    let mut rolling = Rolling::new(field, ledger, accept);
    let fresh = field.position.phase == Phase::Command;
    if fresh {
        rolling.ledger.note_signals(field, &|_| &[]);
        for hand in &hands {
            begin_turn(&mut rolling, hand.formation, ledger.own_opening);
        }
        support::review(&mut rolling);
        // A supporter rolls even if the attack that it supports is about to stop.
        let due =
            hands.iter().filter_map(|hand| Some((stoppage::due(&rolling, hand.formation)?, hand)));
        for (check, hand) in due.collect_vec() {
            stoppage::roll(&mut rolling, hand.formation, check, hand.stoppage);
        }
        hands.iter().for_each(|hand| cannon::take_imposed(&mut rolling, hand.formation));
    }
    let tries = hands.iter().map(|hand| (hand.formation, hand.initiative));
    let prompted = initiative::roll_all(&mut rolling, tries);
    for hand in hands.iter().filter(|_| fresh) {
        if !printed::is_too_soon(&rolling, hand.formation) {
            rolling.reduce_delay(hand.formation, hand.delay, hand.long_delay);
        }
        reduce_confusion(&mut rolling, hand);
    }
    for hand in &hands {
        receive(&mut rolling, hand, prompted.contains(&hand.formation));
    }
    cannon::cancel_orders(&mut rolling);
    rolling.ledger.note_signals(field, &|_| &[]);
    support::review(&mut rolling);
    let (mut ledger, mut news) = rolling.finish(dice);
    upkeep::after_rolls(field, &mut ledger, &mut news);
    hidden::roll(field, &mut ledger, &mut news, dice);
    (ledger, news)
}

/// The aides ride on, and what a formation has done is struck out of its order.
fn begin_turn(rolling: &mut Rolling<'_, '_>, formation: FormationId, first: bool) {
    let field = rolling.field;
    if field.formation(formation).level == Level::Army {
        return army::begin_turn(rolling, formation);
    }
    printed::follow_headquarters(rolling, formation);
    let Some(book) = rolling.ledger.books.get_mut(&field.formation(formation).id) else { return };
    book.sent.iter_mut().for_each(|sent| sent.turns = sent.turns.saturating_sub(1));
    if chain::receiver(field, formation).is_none_or(|unit| field[unit].status == Status::Gone) {
        (book.sent, book.delayed) = (Vec::new(), None);
    }
    if field.headquarters_hex(formation).is_some() && is_at_base(field, formation) {
        (book.unimplemented, book.former) = (false, None);
    }
    // Booklet: a corps that marches without being committed stops as soon as it has come near enough.
    if stance(field, formation) == Some(Stance::Marching)
        && let Some(Task::Defend { at, within }) = book.operative().and_then(|it| it.current(field))
        && field.headquarters_hex(formation).is_some_and(|hq| hq.distance(*at) <= *within)
    {
        book.accepted = None;
    }
    // A pre-set goal has yet to be claimed.
    if !first || chain::is_command(field, formation) {
        rolling.note_progress(formation);
    }
}

/// 10.0a: whether a formation's leader need not ride anywhere to implement an order.
pub(super) fn is_at_base(field: &Field<'_>, formation: FormationId) -> bool {
    let card = field.formation(formation);
    let leader = card.leader.and_then(|leader| field[leader].hex);
    let hexes = leader.zip(field.headquarters_hex(formation));
    card.level == Level::Army || hexes.is_none_or(|(leader, hq)| leader == hq)
}

/// 10.0a and 10.1f: a formation takes up an order. A stoppage of this turn still holds (10.3b).
pub(super) fn accept(rolling: &mut Rolling<'_, '_>, formation: FormationId, plan: Plan) {
    for (part, goal) in plan.detachments() {
        goals::detach(rolling, formation, part, goal);
    }
    let Some(plan) = rolling.run_errands(formation, plan.without_detachments()) else { return };
    let field = rolling.field;
    support::release(rolling, formation);
    if field.headquarters_hex(formation).is_some() {
        // 10.5a C: the order does not reach a division that has yet to come into the radius.
        let ahead = field.parts(formation).filter(|part| field.position[*part].ahead);
        ahead.for_each(|part| goals::leave_out(rolling, formation, part));
    }
    let away = !is_at_base(field, formation);
    let book = rolling.book(formation);
    let held = book.accepted.replace(plan).filter(|_| book.awaits.is_none());
    let operating = if book.unimplemented { book.former.take() } else { held };
    (book.unimplemented, book.former, book.awaits) = (away, operating.filter(|_| away), None);
}

fn reduce_confusion(rolling: &mut Rolling<'_, '_>, hand: &Hand) {
    let formation = hand.formation;
    let confused = rolling.ledger.book(rolling.field, formation).is_some_and(|book| book.confused);
    if let Some(die) = hand.confusion.filter(|_| confused) {
        let cleared = die == CLEARS_CONFUSION;
        rolling.book(formation).confused = !cleared;
        rolling.news.push(Secret::Confusion { formation, die, cleared });
    }
}

/// 10.1f: whether the optional rule lets a leader put off reading that order.
pub(super) fn is_put_off(field: &Field<'_>, plan: &Plan) -> bool {
    let first_deed = plan.0.iter().find(|stage| stage.task != Task::Await);
    let hour = first_deed.and_then(|stage| stage.start.as_ref()?.time());
    field.battle.plays(Optional::Procrastination)
        && hour.is_some_and(|hour| hour.minutes_since(field.position.time) > SOON)
}

/// 10.1f: the orders that have arrived are read, oldest first. A leader whom his initiative has
/// `prompted` puts none off.
fn receive(rolling: &mut Rolling<'_, '_>, hand: &Hand, prompted: bool) {
    let (field, formation) = (rolling.field, hand.formation);
    let Some(book) = rolling.ledger.books.get_mut(&field.formation(formation).id) else { return };
    let arrived = book.sent.extract_if(.., |sent| sent.turns == 0).collect_vec();
    let (mut rolls, mut unread) = (hand.acceptance.into_iter(), Vec::new());
    for dispatch in arrived {
        let plan = dispatch.plan.clone();
        let roll = match special::freeze_on(field, formation) {
            Some(rule) => Err(rule.title.as_str()),
            None if cannon::is_loose(field, &rolling.ledger, formation) => {
                Err("a loose cannon heeds nobody (10.2g)")
            }
            None if !prompted && is_put_off(field, &plan) => {
                Err("it is for over an hour ahead; his initiative could make him read it (10.1f)")
            }
            None if rolling.is_void(formation, &plan, false) => continue,
            None => rolls.next().ok_or("two orders are read in a turn (R2)"),
        };
        match roll {
            Ok(dice) => read(rolling, formation, dispatch, dice),
            Err(why) => {
                rolling.news.push(Secret::Frozen { formation, plan, title: why.to_owned() });
                unread.push(Dispatch { turns: 1, ..dispatch });
            }
        }
    }
    rolling.book(formation).sent.splice(..0, unread);
}

fn read(rolling: &mut Rolling<'_, '_>, formation: FormationId, order: Dispatch, dice: [u32; 2]) {
    let field = rolling.field;
    let (modifiers, shifted) = acceptance_modifiers(field, &rolling.ledger, formation, &order);
    if rolling.read(formation, order.plan, dice, modifiers, shifted) == Reception::Distorted {
        rolling.book(formation).confused |= field.battle.plays(Optional::Confusion);
    }
}

/// 10.1f: what each throw of two dice would make of an order, if it were read now.
pub(super) fn receptions(
    field: &Field<'_>,
    ledger: &Ledger,
    formation: FormationId,
    order: &Dispatch,
) -> Vec<Reception> {
    let (modifiers, shifted) = acceptance_modifiers(field, ledger, formation, order);
    let sums = (1..=6).flat_map(|one| (1..=6).map(move |other| one + other));
    sums.map(|sum| reception(field, &modifiers, shifted, sum)).collect_vec()
}

/// 10.1f: the modifiers of an order's roll, and whether it is made a column to the left.
fn acceptance_modifiers(
    field: &Field<'_>,
    ledger: &Ledger,
    formation: FormationId,
    order: &Dispatch,
) -> (Modifiers, bool) {
    let table = &field.battle.tables.command;
    let face_to_face = matches!(order.by, Delivery::InPerson | Delivery::Conference);
    let mut modifiers = Modifiers::default();
    modifiers.add_by("10.1f", &[(true, "sender")], order.rating);
    modifiers.add_by("10.1f", &[(true, "receiver")], rating(field, formation));
    modifiers.add_by("10.1f", &[(face_to_face, "in person")], table.shifts.in_person);
    modifiers.add_by("10.1f", &[(order.by == Delivery::Oral, "oral")], table.shifts.oral_by_aide);
    modifiers.add_by("10.1f", &[(order.complex, "complex")], table.shifts.complex);
    let idle = is_idle(field, ledger, formation);
    modifiers.add_by("page 26", &[(idle, "no orders")], table.defensive.idle_acceptance);
    let shifted = has_order(field, ledger, formation)
        || ledger.book(field, formation).is_some_and(|book| book.delayed.is_some());
    (modifiers, shifted)
}

/// 10.5b and 10.6a: the rating of whoever takes a formation's orders.
pub(super) fn rating(field: &Field<'_>, formation: FormationId) -> u8 {
    let card = field.formation(formation);
    let rated = card.lone.filter(|unit| field.card(*unit).rating > 0);
    let leader = card.leader.filter(|_| card.level < Level::Army).or(rated);
    leader.map_or(field.battle.tables.command.leaderless, |leader| field.rating(leader))
}

/// Whether a formation, or the command that it is part of, has accepted an order to do anything.
pub(super) fn has_order(field: &Field<'_>, ledger: &Ledger, formation: FormationId) -> bool {
    let holders = [formation].into_iter().chain(chain::command_over(field, formation));
    let mut orders = holders.filter_map(|holder| ledger.book(field, holder)?.accepted.as_ref());
    orders.any(|plan| *plan != Plan::of(Task::Await))
}

/// Page 26: whether the optional rule favours a force for having neither an order nor a fight.
pub(super) fn is_idle(field: &Field<'_>, ledger: &Ledger, formation: FormationId) -> bool {
    field.battle.plays(Optional::DefensiveOrders)
        && !has_order(field, ledger, formation)
        && chain::command_over(field, formation)
            .is_some_and(|command| !field.position[command].engaged)
}
