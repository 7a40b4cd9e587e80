//! Rules 8.3 and 8.4: the price of an order, and the aide who rides after its receiver.

use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{
    Delivery, Dispatch, Ledger, Plan, Task, find_receiver,
};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Phase, Status, chain, movement, special,
};
use crate::rules::{Mistake, refuse};

/// The most turns ahead that an aide's ride is reckoned.
const LONGEST_RIDE: usize = 20;

/// Rule 8.3: whether an order attacks, supports, or sends a formation to where the enemy is.
fn is_complex(field: &Field<'_>, formation: FormationId, plan: &Plan) -> bool {
    let (side, near) =
        (field.formation(formation).side, field.battle.tables.command.engaged_within);
    plan.0.iter().any(|stage| match &stage.task {
        Task::Attack { .. } | Task::Support(_) => true,
        task => task.hexes().into_iter().any(|hex| {
            field.headquarters_hex(formation) != Some(hex)
                && field.enemy_distance(side, hex) <= near
        }),
    })
}

/// Rule 8.3: an order as it would leave its commander now, and the points that it costs him.
pub(super) fn dispatch(
    field: &Field<'_>,
    formation: FormationId,
    by: Delivery,
    plan: &Plan,
) -> Result<(Dispatch, u32), Box<Mistake>> {
    if by == Delivery::Conference {
        return Err(refuse(
            "8.3",
            "`conference` is no way to send an order",
            "write the order again",
        ));
    }
    special::check_open_to_orders(field, formation, false)?;
    let card = field.formation(formation);
    let commander = field.formation(card.army).leader;
    let Some((commander, from)) = commander.and_then(|leader| Some((leader, field[leader].hex?)))
    else {
        let cause =
            format!("the commander of {} is not on the map", field.formation(card.army).name);
        return Err(refuse("8.3", cause, "wait for him, or try initiative"));
    };
    let (receiver, to) = find_receiver(field, formation)?;
    if by == Delivery::InPerson && from != to {
        let cause =
            format!("{} is not in the same hex as {}", field.name(commander), field.name(receiver));
        let remedy =
            format!("send an aide, or ride to {} and give the order next turn", field.label(to));
        return Err(refuse("8.4", cause, remedy));
    }
    let (costs, complex) = (&field.battle.tables.command.cost, is_complex(field, formation, plan));
    let form = if by == Delivery::Written { costs.written } else { costs.oral };
    let cost = u32::from(form) + u32::from(if complex { costs.complex } else { costs.simple });
    let aide = (by != Delivery::InPerson).then_some(from);
    Ok((
        Dispatch {
            plan: plan.clone(),
            by,
            complex,
            rating: field.rating(commander),
            aide,
            turns: 0,
        },
        cost,
    ))
}

/// Rule 8.4: where an aide is after a turn's ride toward a formation; none once he is there.
/// He finds his way round the enemy, so only the ground slows him.
fn ride(field: &Field<'_>, aide: Hex, formation: FormationId) -> Option<Hex> {
    let Ok((_, to)) = find_receiver(field, formation) else { return Some(aide) };
    let rides = movement::rides(field, aide, to);
    let Some(path) = rides.path(to) else { return Some(aide) };
    let day = field.battle.tables.command.aide.0;
    let reached =
        path.iter().take_while(|hex| rides.cost(**hex).is_some_and(|cost| cost <= day)).last();
    reached.or(path.first()).copied().filter(|hex| *hex != to)
}

/// Rule 8.4: each aide rides once in a player-turn.
pub(super) fn ride_on(field: &Field<'_>, ledger: &mut Ledger) {
    if field.position.phase != Phase::Command {
        return;
    }
    for (id, book) in ledger.books.iter_mut() {
        let Ok(formation) = field.battle.roster.formation(id) else { continue };
        if chain::receiver(field, formation).is_none_or(|unit| field[unit].status == Status::Gone) {
            book.sent.clear();
        }
        for dispatch in &mut book.sent {
            dispatch.aide = dispatch.aide.and_then(|aide| ride(field, aide, formation));
        }
    }
}

pub(super) fn turns_to_arrive(
    field: &Field<'_>,
    to: FormationId,
    sent: &Dispatch,
) -> Option<usize> {
    let ride = std::iter::successors(sent.aide, |at| ride(field, *at, to));
    Some(ride.take(LONGEST_RIDE).count()).filter(|turns| *turns < LONGEST_RIDE)
}

pub(super) fn usual_delivery(field: &Field<'_>, to: FormationId) -> Delivery {
    let face_to_face = dispatch(field, to, Delivery::InPerson, &Plan::of(Task::Await)).is_ok();
    if face_to_face { Delivery::InPerson } else { Delivery::Written }
}
