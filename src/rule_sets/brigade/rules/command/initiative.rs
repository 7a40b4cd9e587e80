//! 10.2: a leader gives himself an order.

use super::plan::{Plan, Task};
use super::rolling::{Rolling, own_formations};
use super::{Ledger, Secret, cannon, goals, roll};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::Claim;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Optional, chain, special};
use crate::rules::{Mistake, refuse};

/// 10.2d, and pages 26 and 27 for the orders that no anti-initiative hinders.
pub(super) fn needed(field: &Field<'_>, formation: FormationId, plan: &Plan) -> u8 {
    let defends = plan.0.iter().all(|stage| matches!(stage.task, Task::Defend { .. }));
    let unhindered = plan.errand() == Some(&Task::Entrench)
        || (defends && field.battle.plays(Optional::DefensiveOrders));
    let mut points = i32::from(roll::rating(field, formation));
    if !unhindered {
        points += special::anti_initiative_over(field, formation);
    }
    if plan.attacks() {
        points += i32::from(special::attack_shifts(field, formation).0);
    }
    *field.battle.tables.command.initiative.rung(points)
}

/// Page 26: what the leader of a formation adds to his dice.
pub(crate) fn initiative_bonus(field: &Field<'_>, ledger: &Ledger, formation: FormationId) -> u8 {
    let bonus = field.battle.tables.command.defensive.idle_initiative;
    if roll::is_idle(field, ledger, formation) { bonus } else { 0 }
}

/// 10.2f: whether two orders come to the same thing. They do if they open with one verb and one
/// objective, give or take a few hexes, or if each attacks it at some stage.
fn is_alike(field: &Field<'_>, one: &Plan, other: &Plan) -> bool {
    let deeds = |plan: &Plan| -> Vec<_> {
        let tasks = plan.without_detachments().0.into_iter().map(|stage| stage.task);
        tasks.filter(|task| *task != Task::Await).collect_vec()
    };
    let same = |one: &Task, other: &Task| match (one.hexes().last(), other.hexes().last()) {
        (Some(here), Some(there)) => {
            one.overt().is_attack() == other.overt().is_attack()
                && here.distance(*there) <= field.battle.tables.command.follow_within
        }
        _ => one == other,
    };
    let (one, other) = (deeds(one), deeds(other));
    one.first().zip(other.first()).is_some_and(|(one, other)| same(one, other))
        || one.iter().any(|task| task.overt().is_attack() && other.iter().any(|it| same(task, it)))
}

/// The formation for which a leader has written an order in this turn, and that order.
fn attempt<'l>(
    field: &Field<'_>,
    ledger: &'l Ledger,
    leader: FormationId,
) -> Option<(FormationId, &'l Plan)> {
    let book = ledger.book(field, leader)?;
    let urged = book.urges.as_ref().and_then(|id| field.battle.roster.formation(id).ok());
    Some((urged.unwrap_or(leader), book.initiative.as_ref()?))
}

pub(super) fn check(
    field: &Field<'_>,
    ledger: &Ledger,
    senior: FormationId,
    holder: FormationId,
    plan: &Plan,
) -> Result<(), Box<Mistake>> {
    let (card, name) = (field.formation(holder), &field.formation(holder).name);
    if field.formation(senior).level == Level::Army {
        let cause = "an army's commander has no initiative";
        return Err(refuse("10.2c", cause, format!("write `order {} ...`", card.id)));
    }
    if plan.detachments().next().is_some() {
        let remedy = "send it as an order; for a goal, a leader may `urge` one whom he stands with";
        return Err(refuse("10.5b", "only the army's commander writes `detach`", remedy));
    }
    let host = plan.joins().and_then(|id| field.battle.roster.formation(id).ok());
    if card.level == Level::Division && host.is_some() && host != field.parent(holder) {
        let cause = "only the army's commander lends a division";
        return Err(refuse("10.5c", cause, "send it as an order"));
    }
    if [senior, holder].into_iter().any(|it| cannon::is_loose(field, ledger, it)) {
        let cause = format!("{name} is in the hands of a loose cannon");
        return Err(refuse("10.2g", cause, "try again in the turn after the enemy's order"));
    }
    let delayed = ledger.book(field, holder).and_then(|book| book.delayed.as_ref());
    if let Some((delayed, _)) = delayed.filter(|(delayed, _)| is_alike(field, delayed, plan)) {
        let cause = format!("{name} has `{}` in delay", delayed.label(&field.battle.board));
        return Err(refuse("10.2f", cause, "wait for it to clear, or try a different order"));
    }
    check_turn_is_open(field, ledger, senior, holder, plan)
}

/// 10.2c: one leader tries for a formation in a turn, and the tries come in the order written.
/// Errands are apart from this (page 27), and so are the seniors whom a booklet lets try too.
fn check_turn_is_open(
    field: &Field<'_>,
    ledger: &Ledger,
    senior: FormationId,
    holder: FormationId,
    plan: &Plan,
) -> Result<(), Box<Mistake>> {
    let closes = |other: &FormationId| {
        let Some((tried_for, order)) = attempt(field, ledger, *other) else { return false };
        let covered = field.upwards(holder).any(|above| above == tried_for);
        let shared = [senior, *other].into_iter().any(|it| special::is_partner(field, it));
        *other != senior && covered && !shared && !order.is_errand() && !plan.is_errand()
    };
    own_formations(field).find(closes).map_or(Ok(()), |other| {
        let leader = chain::receiver(field, other).map_or("", |leader| field.name(leader));
        let cause = format!("{leader} has tried for {} in this turn", field.formation(holder).name);
        let remedy = "keep one of the lines; or put the junior's first, and a senior who tries for \
                      his whole command then acts only for the rest";
        Err(refuse("10.2c", cause, remedy))
    })
}

/// Rolls each try, and gives the leaders who have thereby been prompted to read an order that they
/// had put off (10.1f).
pub(super) fn roll_all(
    rolling: &mut Rolling<'_, '_>,
    dice: impl Iterator<Item = (FormationId, [u32; 2])>,
) -> Vec<FormationId> {
    let field = rolling.field;
    let tries = dice.filter_map(|(leader, dice)| {
        let (holder, plan) = attempt(field, &rolling.ledger, leader)?;
        Some((leader, holder, plan.clone(), dice))
    });
    let mut tries = tries.collect_vec();
    // From the bottom up; for one formation, a senior who urges it comes before its own leader.
    tries.arrange_by(|(leader, holder, ..)| (field.formation(*holder).level, leader == holder));
    let (mut prompted, mut ordered, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    for (leader, holder, plan, dice) in tries {
        let book = rolling.book(leader);
        (book.initiative, book.urges) = (None, None);
        let overtaken = ordered.contains(&holder) && !plan.is_errand();
        if overtaken || cannon::is_loose(field, &rolling.ledger, holder) {
            continue;
        }
        if rolling.is_void(holder, &plan, true) {
            continue;
        }
        let taken = roll_one(rolling, leader, holder, &plan, dice);
        let unread =
            rolling.book(holder).sent.iter().any(|sent| sent.turns == 0 && sent.plan == plan);
        match (taken, plan.is_errand()) {
            (false, true) => {}
            (false, false) => failed.push(holder),
            (true, true) => roll::accept(rolling, holder, plan),
            (true, false) if unread && roll::is_put_off(field, &plan) => prompted.push(holder),
            (true, false) => {
                // 10.2c: he acts only for the parts for which no other leader has tried.
                failed.iter().for_each(|part| goals::leave_out(rolling, holder, *part));
                rolling.book(holder).delayed = None;
                roll::accept(rolling, holder, plan);
                ordered.push(holder);
            }
        }
    }
    prompted
}

/// 10.2d and 10.2g: whether a leader has the initiative.
fn roll_one(
    rolling: &mut Rolling<'_, '_>,
    senior: FormationId,
    holder: FormationId,
    plan: &Plan,
    dice: [u32; 2],
) -> bool {
    let (field, roll) = (rolling.field, dice[0] + dice[1]);
    let needed = needed(field, senior, plan);
    let bonus = initiative_bonus(field, &rolling.ledger, senior);
    let loose_cannon = roll <= field.battle.tables.command.loose_cannon;
    let taken = !loose_cannon && roll + u32::from(bonus) >= needed.into();
    let formation = if loose_cannon { cannon::carried_off(field, senior, holder) } else { holder };
    rolling.ledger.claims.extend(loose_cannon.then_some(Claim::LooseCannon(formation)));
    rolling.news.extend((senior != holder).then_some(Secret::Urged { senior, formation: holder }));
    let plan = plan.clone();
    let news = Secret::Initiative { formation, plan, dice, bonus, needed, taken, loose_cannon };
    rolling.news.push(news);
    taken
}
