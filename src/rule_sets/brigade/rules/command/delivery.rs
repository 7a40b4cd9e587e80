//! 10.1a, 10.1b and 10.1e: an order's type, its price and its time on the road.

use super::plan::{Plan, Task};
use super::{Delivery, Dispatch, Ledger, army};
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, chain, movement, special};
use crate::rules::{CounterKind, Mistake, refuse};
use crate::side::Side;

/// 10.1b: an army commander's command points for one turn.
pub(crate) fn command_points(field: &Field<'_>, army: FormationId) -> u32 {
    (*field.battle.tables.command.points.rung(chain::leader_rating(field, army).into())).into()
}

/// The counter that takes a formation's orders, and its hex.
pub(crate) fn find_receiver(
    field: &Field<'_>,
    formation: FormationId,
) -> Result<(UnitId, Hex), Box<Mistake>> {
    let receiver = chain::receiver(field, formation);
    receiver.and_then(|unit| Some((unit, field[unit].hex?))).ok_or_else(|| {
        let name = &field.formation(formation).name;
        let cause = format!("{name} has nobody on the map to take an order");
        refuse("10.1c", cause, "wait until its leader has entered")
    })
}

/// Page 28 and R4: whether a side holds a hex or held it last. The position says so of an
/// objective. Other ground is held by troops, guns or a headquarters that stand near it, if no
/// enemy stands as near.
fn is_friendly_ground(field: &Field<'_>, side: Side, hex: Hex) -> bool {
    let table = &field.battle.tables.command;
    let enemy = field.enemy_distance(side, hex);
    if field.holder(hex) == Some(side) {
        return true;
    }
    if field.battle.objectives.iter().any(|objective| objective.hexes.contains(&hex)) {
        return field.position.control.get(&hex) == Some(&side) && enemy > table.engaged_within;
    }
    let posts = field.present(side).filter(|unit| field.card(*unit).kind == CounterKind::Hq);
    let posts = posts.filter_map(|hq| field[hq].hex).map(|post| post.distance(hex));
    let friend = posts.fold(field.enemy_distance(side.opponent(), hex), u32::min);
    friend <= table.follow_within && friend < enemy
}

/// Page 28: whether the quickest way between two hexes runs into the enemy, past his flank or over
/// an objective that he holds.
fn is_barred(field: &Field<'_>, side: Side, from: Hex, to: Hex) -> bool {
    let way = movement::rides(field, to, from).path(from).unwrap_or_default();
    let mut ahead = way.into_iter().chain([to]).filter(|hex| *hex != from);
    let is_his = |hex: Hex| {
        field.enemy_distance(side, hex) <= 1
            || field.position.control.get(&hex) == Some(&side.opponent())
    };
    ahead.any(|hex| is_his(hex) && field.holder(hex) != Some(side))
}

/// 10.1a: why an order is complex; none if it is simple.
pub(crate) fn complexity(field: &Field<'_>, formation: FormationId, plan: &Plan) -> Option<String> {
    let (side, mut here) = (field.formation(formation).side, field.headquarters_hex(formation));
    plan.0.iter().find_map(|stage| match stage.task.overt() {
        Task::Attack { .. } => Some("it attacks".to_owned()),
        Task::Support(_) => Some("it may have to join an attack".to_owned()),
        Task::Detach(part, goal) => {
            complexity(field, field.battle.roster.formation(part).ok()?, goal)
        }
        task => {
            let points = task.hexes();
            let end = points.last().filter(|end| Some(**end) != here);
            if let Some(end) = end.filter(|end| !is_friendly_ground(field, side, **end)) {
                return Some(format!("your side does not hold {}", field.label(*end)));
            }
            let barred =
                |to: &Hex| here.replace(*to).is_some_and(|from| is_barred(field, side, from, *to));
            let point = points.into_iter().find(barred)?;
            Some(format!("the enemy bars the way to {}", field.label(point)))
        }
    })
}

/// 10.1b.
pub(super) fn price(field: &Field<'_>, by: Delivery, complex: bool) -> u32 {
    let costs = &field.battle.tables.command.cost;
    let method = if by == Delivery::Written { costs.written } else { costs.oral };
    u32::from(method) + u32::from(if complex { costs.complex } else { costs.simple })
}

/// 10.1e: the turns that an aide takes, who rides as a leader would round the enemy and his zones.
fn ride(field: &Field<'_>, side: Side, from: Hex, to: Hex, beyond: Mp) -> Option<u8> {
    let open = |hex| match field.holder(hex) {
        Some(holder) => holder == side,
        None => hex == to || !field.in_enemy_zone(side, hex),
    };
    let step = |hex: Hex, way| movement::ride_cost(field, hex, way).filter(|_| open(hex.step(way)));
    let cost = field.battle.board.reach_until(from, u32::MAX, step, |hex| hex == to).cost(to)?;
    let turns = cost.saturating_add(beyond.0).div_ceil(field.battle.tables.command.aide.0.max(1));
    Some(turns.try_into().unwrap_or(u8::MAX))
}

pub(super) fn dispatch(
    field: &Field<'_>,
    ledger: &Ledger,
    formation: FormationId,
    by: Delivery,
    plan: &Plan,
) -> Result<(Dispatch, u32), Box<Mistake>> {
    special::check_open_to_orders(field, formation, false)?;
    let (card, army) = (field.formation(formation), field.formation(formation).army);
    let Ok((commander, from)) = find_receiver(field, army) else {
        let cause = format!("the commander of {} is not on the map", field.formation(army).name);
        return Err(refuse("10.1b", cause, "wait for him, or try initiative"));
    };
    let (receiver, there) = find_receiver(field, formation)?;
    if ledger.book(field, formation).is_some_and(|book| book.confused) {
        let cause = format!("{} is still confused by a distorted order", card.name);
        return Err(refuse("page 32", cause, "wait until its die shows 6, or try initiative"));
    }
    army::check_may_issue(field, ledger, formation, by)?;
    let by_aide = matches!(by, Delivery::Written | Delivery::Oral);
    if !by_aide && from != there {
        let (commander, receiver) = (field.name(commander), field.name(receiver));
        let cause = format!("{commander} is not in the same hex as {receiver}");
        let remedy = "give it next turn when they have met, or send an aide from the army's HQ";
        return Err(refuse("10.1e", cause, remedy));
    }
    let to = field.headquarters_hex(formation).filter(|_| by_aide).unwrap_or(there);
    let turns =
        ride(field, card.side, from, to, ledger.head_start(field, formation)).ok_or_else(|| {
            let cause = format!("no aide can get through to {} in {}", card.name, field.label(to));
            refuse("10.1e", cause, "open a way to it, or try initiative")
        })?;
    let complex = complexity(field, formation, plan).is_some();
    let paid = if by == Delivery::Conference {
        army::conference_paid(field, ledger, army, plan)?
    } else {
        0
    };
    let rating = field.rating(commander);
    let dispatch = Dispatch { plan: plan.clone(), by, complex, rating, aide: None, turns };
    Ok((dispatch, price(field, by, complex).saturating_sub(paid)))
}

pub(super) fn turns_to_arrive(_: &Field<'_>, _: FormationId, sent: &Dispatch) -> Option<usize> {
    Some(sent.turns.into())
}
