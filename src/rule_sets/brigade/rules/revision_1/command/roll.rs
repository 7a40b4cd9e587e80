//! Rules 8.5 to 8.7: the secret rolls of a command phase.
//!
//! Every formation of the side draws the same dice, in the order of battle, whether it needs
//! them or not. So nothing that a player writes can move a die from one check to another.

use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rule_sets::brigade::rules::command::{
    self, Delivery, Dispatch, Ledger, Plan, Rolling, Secret, Task,
};
use crate::rule_sets::brigade::rules::turn::{Claim, Modifiers};
use crate::rule_sets::brigade::rules::{Field, FormationId, Phase, chain, special, wrecking};

/// One formation's dice.
struct Hand {
    stoppage: [u32; 2],
    initiative: [u32; 2],
    delay: u32,
    acceptance: [u32; 2],
    /// Drawn only where the tables have delays that need it.
    long_delay: Option<u32>,
}

impl Hand {
    fn draw(dice: &mut Dice, formation: &str, long_delays: bool) -> Hand {
        let mut die = |purpose| dice.roll(6, format!("{purpose} {formation}")).face;
        Hand {
            stoppage: [die("stoppage"), die("stoppage")],
            initiative: [die("initiative"), die("initiative")],
            delay: die("delay"),
            acceptance: [die("acceptance"), die("acceptance")],
            long_delay: long_delays.then(|| die("long delay")),
        }
    }
}

/// Rule 8.6: what a formation's leader must roll to act on his own.
pub(super) fn initiative_needed(field: &Field<'_>, formation: FormationId, plan: &Plan) -> u8 {
    let superior = field.parent(formation).and_then(|parent| field.formation(parent).leader);
    let shift = superior.map_or(0, |superior| special::initiative_shift(field, superior));
    let timid = plan.attacks() && field.parent(formation) == Some(field.formation(formation).army);
    let shift = shift + if timid { special::attack_shifts(field, formation).0.into() } else { 0 };
    *field
        .battle
        .tables
        .command
        .initiative
        .rung(i32::from(chain::leader_rating(field, formation)) + shift)
}

/// Rule 8.5: what adds up to the row for an order to that formation.
fn acceptance_modifiers(
    field: &Field<'_>,
    ledger: &Ledger,
    formation: FormationId,
    dispatch: &Dispatch,
) -> Modifiers {
    let shifts = &field.battle.tables.command.shifts;
    let held = chain::command_over(field, formation)
        .and_then(|command| ledger.book(field, command)?.accepted.as_ref());
    let busy = held.is_some_and(|plan| *plan != Plan::of(Task::Await));
    let mut all = Modifiers::default();
    all.add("sender", dispatch.rating);
    all.add("receiver", chain::leader_rating(field, formation));
    all.add_once(&[(dispatch.by == Delivery::InPerson, "in person")], shifts.in_person);
    all.add_once(&[(dispatch.by == Delivery::Oral, "oral")], shifts.oral_by_aide);
    all.add_once(&[(dispatch.complex, "complex")], shifts.complex);
    all.add_once(&[(busy, "has an order")], shifts.has_order);
    all
}

pub(super) fn rolled(field: &Field<'_>, ledger: &Ledger, dice: &mut Dice) -> (Ledger, Vec<Secret>) {
    let own = command::own_formations(field).collect_vec();
    let mut rolling = Rolling::new(field, ledger, accept);
    let fresh = field.position.phase == Phase::Command;
    let long_delays = !field.battle.tables.command.second_die.is_empty();
    if fresh {
        own.iter().for_each(|formation| rolling.note_progress(*formation));
    }
    // Stoppage is judged by the orders that held while the fire was taken.
    let duties = own.iter().map(|formation| rolling.ledger.duty(field, *formation)).collect_vec();
    for (&formation, duty) in own.iter().zip(duties) {
        let hand = Hand::draw(dice, &field.formation(formation).id, long_delays);
        if fresh {
            let shift = if duty.attacking {
                Some(0)
            } else {
                special::defence_check(field).filter(|_| duty.defending)
            };
            check_stoppage(&mut rolling, formation, shift, duty.attacking, hand.stoppage);
            take_imposed(&mut rolling, formation);
        }
        try_initiative(&mut rolling, formation, hand.initiative);
        if fresh {
            rolling.reduce_delay(formation, hand.delay, hand.long_delay);
        }
        receive(&mut rolling, formation, hand.acceptance, fresh);
    }
    rolling.finish(dice)
}

fn accept(rolling: &mut Rolling<'_, '_>, formation: FormationId, plan: Plan) {
    if let Some(plan) = rolling.run_errands(formation, plan) {
        let book = rolling.book(formation);
        (book.accepted, book.pulling_back, book.awaits) = (Some(plan), 0, None);
    }
}

/// Rule 8.7; `shift` is none for a formation whose order calls for no check.
fn check_stoppage(
    rolling: &mut Rolling<'_, '_>,
    formation: FormationId,
    shift: Option<i8>,
    attacking: bool,
    dice: [u32; 2],
) {
    let (field, state) = (rolling.field, &rolling.field.position[formation]);
    let Some(shift) = shift.filter(|_| state.under_fire && chain::is_command(field, formation))
    else {
        return;
    };
    if !command::is_stoppage_turn(field) || special::stoppage_waived(field, formation) {
        return;
    }
    let table = &field.battle.tables.command;
    let parts = wrecking::wreckage(field, formation);
    let wrecked =
        parts.iter().filter(|wrecked| **wrecked).count() + usize::from(state.leader_fallen);
    let stress = *table.stoppage.stress.rung(parts.len() as i32 - 1).rung(wrecked as i32);
    let needed = table
        .stoppage
        .needed
        .rung(chain::leader_rating(field, formation).into())
        .cell(stress.into());
    let mut modifiers = Modifiers::default();
    modifiers.add("defending", shift);
    modifiers.add_once(&[(attacking, "caution")], special::attack_shifts(field, formation).1);
    modifiers.add_once(&[(field.is_night(), "night")], table.stoppage.night);
    let stopped = (dice[0] + dice[1]) as i32 + modifiers.total() < needed.into();
    if stopped {
        let book = rolling.ledger.book_mut(field, formation);
        (book.accepted, book.pulling_back) = (None, table.pull_back_turns);
        rolling.stand_down(formation);
    }
    rolling.news.push(Secret::Stoppage {
        formation,
        dice,
        modifiers,
        stress,
        needed,
        stopped,
        defence: false,
    });
}

fn take_imposed(rolling: &mut Rolling<'_, '_>, formation: FormationId) {
    let imposed = rolling.field.position[formation].imposed.as_deref();
    if let Some(plan) = imposed.and_then(|text| text.parse::<Plan>().ok()) {
        if rolling.is_void(formation, &plan, true) {
            return;
        }
        accept(rolling, formation, plan.clone());
        rolling.news.push(Secret::Imposed { formation, plan });
    }
}

/// Rule 8.6.
fn try_initiative(rolling: &mut Rolling<'_, '_>, senior: FormationId, dice: [u32; 2]) {
    let book = rolling.ledger.book_mut(rolling.field, senior);
    let Some(plan) = book.initiative.take() else { return };
    let urged = book.urges.take().and_then(|id| rolling.field.battle.roster.formation(&id).ok());
    let formation = urged.unwrap_or(senior);
    if rolling.is_void(formation, &plan, true) {
        return;
    }
    rolling.news.extend(urged.map(|formation| Secret::Urged { senior, formation }));
    let (roll, needed) = (dice[0] + dice[1], initiative_needed(rolling.field, senior, &plan));
    let loose_cannon = roll <= rolling.field.battle.tables.command.loose_cannon;
    let taken = !loose_cannon && roll >= needed.into();
    if taken {
        // The division's own leader tries only if his senior has failed.
        rolling.ledger.book_mut(rolling.field, formation).initiative = None;
        accept(rolling, formation, plan.clone());
    }
    rolling.ledger.claims.extend(loose_cannon.then_some(Claim::LooseCannon(formation)));
    rolling.news.push(Secret::Initiative {
        formation,
        plan,
        dice,
        bonus: 0,
        needed,
        taken,
        loose_cannon,
    });
}

/// Rule 8.5: the latest of the orders that have arrived is read, and the others are dropped.
fn receive(
    rolling: &mut Rolling<'_, '_>,
    formation: FormationId,
    dice: [u32; 2],
    by_aide_too: bool,
) {
    let field = rolling.field;
    let book = rolling.ledger.book_mut(field, formation);
    let is_here = |dispatch: &Dispatch| {
        dispatch.aide.is_none() && (by_aide_too || dispatch.by == Delivery::InPerson)
    };
    let mut arrived = book.sent.extract_if(.., |dispatch| is_here(dispatch)).collect_vec();
    let Some(dispatch) = arrived.pop() else { return };
    rolling
        .news
        .extend(arrived.into_iter().map(|old| Secret::Superseded { formation, plan: old.plan }));
    let plan = dispatch.plan.clone();
    if let Some(rule) = special::freeze_on(field, formation) {
        book.sent.insert(0, dispatch);
        rolling.news.push(Secret::Frozen { formation, plan, title: rule.title.clone() });
        return;
    }
    if rolling.is_void(formation, &plan, false) {
        return;
    }
    let modifiers = acceptance_modifiers(field, &rolling.ledger, formation, &dispatch);
    rolling.read(formation, plan, dice, modifiers, false);
}
