//! 10.1c: an order must have a limit, so one to support lasts for one operation.

use super::plan::{Plan, Task};
use super::rolling::{Rolling, own_formations};
use super::{Ledger, Secret};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::{Field, FormationId};

/// The command whose order a supporter follows, through any others that support.
fn principal(field: &Field<'_>, ledger: &Ledger, supporter: FormationId) -> Option<FormationId> {
    matches!(ledger.task(field, supporter), Some(Task::Support(_))).then_some(())?;
    ledger.principal(field, supporter).filter(|principal| *principal != supporter)
}

fn is_operation(plan: &Plan) -> bool {
    let mut tasks = plan.0.iter().map(|stage| stage.task.overt());
    tasks.any(|task| matches!(task, Task::Attack { .. } | Task::Move { .. } | Task::Leave { .. }))
}

/// The supporters that have joined an operation, each with the command that leads it.
fn joined(rolling: &Rolling<'_, '_>) -> Vec<(FormationId, FormationId)> {
    let (field, ledger) = (rolling.field, &rolling.ledger);
    let has_joined = |it: &FormationId| ledger.book(field, *it).is_some_and(|book| book.supporting);
    let all = own_formations(field).filter(has_joined);
    all.filter_map(|supporter| Some((supporter, principal(field, ledger, supporter)?)))
        .collect_vec()
}

/// A supporter goes on to its next task. With none, it holds the ground that has been won, or waits.
fn end(rolling: &mut Rolling<'_, '_>, formation: FormationId, won: bool) {
    let (hq, table) = (rolling.field.headquarters_hex(formation), &rolling.field.battle.tables);
    let book = rolling.book(formation);
    book.supporting = false;
    let held = book.operative_mut();
    let rest = held.take().map(|plan| Plan(plan.0.into_iter().skip(1).collect_vec()));
    let defence = |at| Plan::of(Task::Defend { at, within: table.command.follow_within });
    *held = rest.filter(|rest| !rest.0.is_empty()).or(hq.filter(|_| won).map(defence));
    let left = book.accepted.clone();
    rolling.news.push(Secret::Progress { formation, left });
}

/// A command is about to take a new order, which is no business of those who support its last.
pub(super) fn release(rolling: &mut Rolling<'_, '_>, command: FormationId) {
    for (supporter, _) in joined(rolling).into_iter().filter(|(_, led_by)| *led_by == command) {
        end(rolling, supporter, false);
    }
    rolling.book(command).supporting = false;
}

/// Ends the support of operations that are over, and notes who has joined one. An order that is
/// still on its way may be the one that the support was meant for, so nobody joins before it.
pub(super) fn review(rolling: &mut Rolling<'_, '_>) {
    let field = rolling.field;
    for (supporter, led_by) in joined(rolling) {
        let book = rolling.ledger.book(field, led_by);
        if !book.and_then(|book| book.operative()).is_some_and(is_operation) {
            let won = matches!(rolling.ledger.task(field, led_by), Some(Task::Defend { .. }));
            end(rolling, supporter, won);
        }
    }
    for supporter in own_formations(field) {
        let led_by = principal(field, &rolling.ledger, supporter);
        let begun = led_by.and_then(|it| rolling.ledger.book(field, it)).is_some_and(|book| {
            let settled = !book.unimplemented && book.pending().next().is_none();
            settled && book.accepted.as_ref().is_some_and(is_operation)
        });
        if let Some(book) = rolling.ledger.books.get_mut(&field.formation(supporter).id) {
            book.supporting = begun || (book.supporting && led_by.is_some());
        }
    }
}
