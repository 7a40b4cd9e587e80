//! What the binding of orders keeps from turn to turn.

use super::closing::{self, breadth};
use super::moves::Moves;
use super::obedience::base_touched;
use super::plan::{Plan, Task};
use super::{Goal, Ledger, Secret, Setback, own_formations, roll};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Claim, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Optional, Phase, chain, movement, radius,
};
use crate::sorted::SortedSet;

/// 10.3d.
pub(super) fn note_divisions_ahead(play: &mut Play<'_>) {
    for part in own_formations(&play.field).collect_vec() {
        play.field.position.formations[part.0].ahead = radius::stays_ahead(&play.field, part);
    }
}

/// Page 28: the hex in which a march has met the enemy, if it cannot go on without an attack. He
/// stands on its next point, or on its way there with no way round of less than a turn's ride.
fn roadblock(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> Option<Hex> {
    let marches =
        |task: &&Task| matches!(task, Task::Move { .. } | Task::Leave { .. } | Task::Defend { .. });
    ledger.task(field, command).filter(marches)?;
    ledger.hidden_march(field, command).is_none().then_some(())?;
    let (from, side) = (field.headquarters_hex(command)?, field.formation(command).side);
    let goal = ledger.duty(field, command).bound_for(from)?;
    let rides = movement::rides(field, goal, from);
    let is_held = |hex: &Hex| field.holder(*hex) == Some(side.opponent());
    let met = |hex: &Hex| {
        let stations = closing::stations(field, command).into_iter().chain([from]);
        stations.into_iter().any(|own| own.distance(*hex) <= breadth(field))
    };
    let block = rides.path(from)?.into_iter().rev().chain([goal]).filter(is_held).find(met)?;
    let step = |hex: Hex, way| {
        let open = !is_held(&hex) && (hex == goal || !radius::is_unguarded_zone(field, side, hex));
        movement::ride_cost(field, hex, way).filter(|_| open)
    };
    let most = rides.cost(from)?.saturating_add(field.battle.tables.movement.leader.allowance.0);
    let round = field.battle.board.reach_until(goal, most, step, |hex| hex == from);
    round.cost(from).is_none().then_some(block)
}

/// Page 26: whether a command is under attack with no order, where that matters.
fn fights_orderless(field: &Field<'_>, ledger: &Ledger, command: FormationId) -> bool {
    field.battle.plays(Optional::DefensiveOrders)
        && !field.battle.plays(Optional::RadiusOnly)
        && !field.position[command].attacked_by.is_empty()
        && !roll::has_order(field, ledger, command)
}

/// 10.3b: a command that must give way does so before it joins another, whose orders would free it
/// of that. Says whether it joins one now.
fn joins_now(field: &Field<'_>, ledger: &mut Ledger, command: FormationId) -> bool {
    let found = ledger.claims.iter().enumerate().find_map(|(place, claim)| match claim {
        Claim::Attach(part, whole) if *part == command => Some((place, *whole)),
        _ => None,
    });
    let Some((place, whole)) = found else { return false };
    let book = ledger.book_mut(field, command);
    if book.pulling_back == 0 && !book.failed_defence {
        return true;
    }
    book.accepted = Some(Plan::of(Task::Attach(field.formation(whole).id.clone())));
    ledger.claims.remove(place);
    false
}

/// 10.3b: a part that leaves its command in the turn of a setback shares that. One that is lent
/// does so on a goal, and joins its new corps in the next turn.
fn share_setback(field: &Field<'_>, ledger: &mut Ledger, command: FormationId, setback: Setback) {
    let is_under = |part| chain::command_over(field, part) == Some(command);
    let pulling_back = ledger.book(field, command).map_or(0, |book| book.pulling_back);
    for place in 0..ledger.claims.len() {
        let (part, host) = match ledger.claims[place] {
            Claim::Goal(part) => (part, None),
            Claim::Attach(part, host) if !is_under(host) => (part, Some(host)),
            _ => continue,
        };
        if part == command || !is_under(part) {
            continue;
        }
        let book = ledger.book_mut(field, part);
        if let Some(host) = host {
            book.accepted = Some(Plan::of(Task::Attach(field.formation(host).id.clone())));
        }
        book.pulling_back = pulling_back;
        ledger.claims[place] = Claim::Goal(part);
        ledger.claims.push(Claim::Setback(part, setback));
    }
}

/// Claims this turn's setbacks, and ends the marches that the enemy has barred.
pub(super) fn after_rolls(field: &Field<'_>, ledger: &mut Ledger, news: &mut Vec<Secret>) {
    for command in own_formations(field).filter(|it| chain::is_command(field, *it)) {
        if joins_now(field, ledger, command) {
            continue;
        }
        let book = ledger.book(field, command).cloned().unwrap_or_default();
        let stopped = |secret: &Secret| matches!(secret, Secret::Stoppage { formation, stopped: true, .. } if *formation == command);
        let setback = if book.failed_defence {
            Some(Setback::Beaten)
        } else if news.iter().any(stopped) {
            Some(Setback::Stopped)
        } else {
            let spent = book.fought >= field.battle.tables.command.defensive.orderless_turns;
            (spent && fights_orderless(field, ledger, command)).then_some(Setback::Orderless)
        };
        let fresh = setback.filter(|_| field.position.phase == Phase::Command);
        ledger.claims.extend(fresh.map(|setback| Claim::Setback(command, setback)));
        // An order of its own is the cure for having none.
        let shared = fresh.or(field.position[command].setback);
        if let Some(setback) = shared.filter(|it| *it != Setback::Orderless) {
            share_setback(field, ledger, command, setback);
        }
        while let Some(block) = roadblock(field, ledger, command).filter(|_| !book.for_one_turn) {
            let held = ledger.book_mut(field, command).operative_mut();
            let Some(plan) = held.as_mut().map(|plan| Plan(plan.0.drain(..1).collect_vec())) else {
                break;
            };
            held.take_if(|rest| rest.0.is_empty());
            let (id, hex) = (&field.formation(command).id, field.label(block));
            let why = format!(
                "the enemy in {hex} bars the way; going on takes `order {id} attack {hex}`"
            );
            news.push(Secret::Void { formation: command, plan, why });
        }
    }
    ledger.tidy();
}

/// The posts that a command keeps after its moves: those that the enemy is near, and wherever its
/// troops now stand out of his range. So a counterattack wins no new ground. None need be kept while
/// he is far off, or while the command is attacking or giving way.
fn posts_kept(moves: &Moves<'_, '_>, ledger: &Ledger, command: FormationId) -> SortedSet<Hex> {
    let (field, duty) = (moves.before, ledger.duty(moves.before, command));
    let range = field.battle.tables.command.engaged_within;
    let gap = |hex: &Hex| field.enemy_distance(field.position.side, *hex);
    let mut posts = closing::posts(field, ledger, command);
    let foremost = posts.iter().copied().min_by_key(gap);
    posts.retain(|post| gap(post) <= range.saturating_add(1));
    if closing::stations(field, command).iter().any(|hex| gap(hex) <= range) {
        // Troops that have followed him far from their ground have taken no post there.
        posts.extend(foremost);
    }
    let gives_way = duty.goal == Goal::PullBack || moves.outset.retreating.contains(&command);
    if posts.is_empty() || duty.attacking || gives_way {
        return SortedSet::new();
    }
    posts
        .extend(closing::stations(moves.after, command).into_iter().filter(|hex| gap(hex) > range));
    posts
}

/// Notes who has touched base, where each command's ground is, and what the turn has ended.
pub(super) fn after_moves(rehearsal: &Rehearsal<'_>, ledger: &mut Ledger) {
    let moves = Moves::steady(rehearsal);
    let field = moves.before;
    for formation in own_formations(field) {
        let book = ledger.book_mut(field, formation);
        if book.unimplemented
            && (book.accepted.is_none() || base_touched(&moves, formation).is_some())
        {
            book.implement();
        }
        let bound =
            chain::is_command(field, formation) && !field.battle.plays(Optional::RadiusOnly);
        let posts = if bound { posts_kept(&moves, ledger, formation) } else { SortedSet::new() };
        let retreats = moves.outset.retreating.contains(&formation);
        let fights = bound && !retreats && fights_orderless(field, ledger, formation);
        let book = ledger.book_mut(field, formation);
        if retreats || book.for_one_turn {
            book.implement();
            (book.accepted, book.awaits) = (None, None);
        }
        book.delayed.take_if(|_| retreats);
        book.fought = if fights { book.fought.saturating_add(1) } else { 0 };
        (book.posts, book.pulling_back) = (posts, 0);
        (book.for_one_turn, book.failed_defence) = (false, false);
    }
    ledger.note_signals(moves.after, &|unit| moves.path(unit));
    ledger.tidy();
    if !ledger.fits(field.battle) {
        // Each command's ground is then where its troops stand.
        ledger.books.values_mut().for_each(|book| book.posts.clear());
    }
}
