//! 10.3 and page 26: the roll that stops an attack, or breaks a defence.

use super::rolling::Rolling;
use super::{Plan, Secret, Signal, Stage, Start, Task, roll};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Optional, Status, chain, radius, special, wrecking,
};

/// Which roll a command makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    Attack,
    /// With what it adds to the dice.
    Defence(i8),
}

/// Whether stoppage is rolled for in this turn, as the regimental rules do so only in some.
pub(crate) fn is_stoppage_turn(field: &Field<'_>) -> bool {
    let every = field.battle.tables.command.stoppage.every_minutes;
    every.is_none_or(|minutes| field.position.time.falls_on(minutes))
}

/// R7: a command rolls after each turn in which it has taken small-arms fire.
pub(super) fn due(rolling: &Rolling<'_, '_>, command: FormationId) -> Option<Check> {
    let field = rolling.field;
    let tried = field.position[command].under_fire && chain::is_command(field, command);
    if !tried || !is_stoppage_turn(field) || special::stoppage_waived(field, command) {
        return None;
    }
    let duty = rolling.ledger.duty(field, command);
    if duty.attacking {
        return Some(Check::Attack);
    }
    let optional = field.battle.plays(Optional::DefensiveOrders);
    let usual = optional.then_some(field.battle.tables.command.defensive.failure);
    special::defence_check(field).or(usual).filter(|_| duty.defending).map(Check::Defence)
}

/// 10.3d: whether a corps' headquarters has yet to come onto the map.
fn awaits_headquarters(field: &Field<'_>, corps: FormationId) -> bool {
    let hq = field.formation(corps).hq;
    hq.is_some_and(|hq| matches!(field[hq].status, Status::Due | Status::Ready))
}

/// 10.3a, 10.3d and 10.3e: a command's divisions, and how many count as wrecked.
fn divisions(field: &Field<'_>, command: FormationId) -> (usize, usize) {
    let early = awaits_headquarters(field, command);
    let counts = |status| match status {
        Status::Absent => false,
        Status::Due | Status::Ready => !early,
        _ => true,
    };
    let divisions = field.parts(command).filter(|part| {
        let mut troops = field.members(*part).filter(|unit| field.card(*unit).is_troops());
        field.formation(*part).level == Level::Division
            && troops.any(|unit| counts(field[unit].status))
    });
    let mut divisions = divisions.collect_vec();
    if divisions.is_empty() {
        divisions.push(command);
    }
    let is_wrecked = |part: &&FormationId| match field.formation(**part).lone {
        Some(unit) => field.is_wrecked(unit),
        None => wrecking::is_broken(field, **part),
    };
    let fallen = |part: &FormationId| field.position[*part].leader_fallen;
    let leader_lost = fallen(&command) || (early && divisions.iter().any(fallen));
    (divisions.len(), divisions.iter().filter(is_wrecked).count() + usize::from(leader_lost))
}

/// 10.3d: the divisions that have come before their headquarters stop, and its order stands. Each
/// waits on a goal until it comes, and then must regain its radius before it can attack again. Says
/// whether there are any.
fn stop_divisions(rolling: &mut Rolling<'_, '_>, corps: FormationId) -> bool {
    let (field, id) = (rolling.field, &rolling.field.formation(corps).id);
    let ahead = field.parts(corps).filter(|part| radius::is_ahead(field, *part)).collect_vec();
    for &formation in &ahead {
        let start = Some(Start::When(id.clone(), Signal::Arrives));
        let plan = Plan(vec![Stage { start, task: Task::Attach(id.clone()) }]);
        rolling.book(formation).accepted = Some(plan.clone());
        rolling.news.push(Secret::Detached { formation, plan });
    }
    !ahead.is_empty()
}

pub(super) fn roll(
    rolling: &mut Rolling<'_, '_>,
    formation: FormationId,
    check: Check,
    dice: [u32; 2],
) {
    let (field, table) = (rolling.field, &rolling.field.battle.tables.command);
    let (size, wrecked) = divisions(field, formation);
    let stress = *table.stoppage.stress.rung(size as i32 - 1).rung(wrecked as i32);
    let needed = table.stoppage.needed.rung(roll::rating(field, formation).into());
    let needed = needed.cell(stress.into());
    let mut modifiers = Modifiers::default();
    if let Check::Defence(shift) = check {
        modifiers.add_by("page 26", &[(true, "defending")], shift);
    } else {
        modifiers.add("caution", special::attack_shifts(field, formation).1);
        modifiers.add_by("10.3f", &[(field.is_night(), "night")], table.stoppage.night);
    }
    let stopped = (dice[0] + dice[1]) as i32 + modifiers.total() < needed.into();
    let defence = check != Check::Attack;
    if stopped {
        let early =
            !defence && awaits_headquarters(field, formation) && stop_divisions(rolling, formation);
        let book = rolling.book(formation);
        // An order that has not been implemented is not the one that failed.
        book.accepted.take_if(|_| !book.unimplemented && !early);
        (book.former, book.failed_defence) = (None, defence);
        book.pulling_back = if defence { 0 } else { table.pull_back_turns };
        rolling.stand_down(formation);
    }
    let roll = Secret::Stoppage { formation, dice, modifiers, stress, needed, stopped, defence };
    rolling.news.push(roll);
}
