//! 24.5 and 24.1b: the rally phase.

mod recovery;

pub(crate) use recovery::{LEAST_TO_REBUILD, recoverable};
pub(super) use recovery::{mark_for_rebuilding, mark_for_recovery};

use super::fire::{self, Body};
use super::morale::{self, Rear};
use super::procedures::procedures;
use super::turn::{Event, Harm, Incident, Modifiers, MoraleCheck, Play};
use super::{Field, State, UnitId, leaders, special};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::Mistake;
use crate::side::Side;
use crate::sorted::SortedSet;

procedures! { rally:
    /// 21.2: whether a unit may recover stragglers where it stands, as far as anyone can see.
    pub(crate) fn check_recovery(field: &Field<'_>, unit: UnitId) -> Result<(), Box<Mistake>>
        = recovery::check;
    /// The mover's stragglers come back, and each of his stacks takes a step toward good order.
    pub(crate) fn rally_phase(play: &mut Play<'_>, side: Side) = rally_all;
}

fn rally_all(play: &mut Play<'_>, side: Side) {
    recovery::recover_all(play);
    let mut seen = SortedSet::new();
    let stacks = play.field.held_hexes(side).filter(|hex| seen.insert(*hex)).collect_vec();
    let routed = stacks.into_iter().filter(|hex| !rally(play, *hex)).collect_vec();
    for hex in routed {
        flee(play, hex);
    }
    morale::enforce_stacking(play, []);
}

/// One stack's step. Says whether it is not routed after it.
fn rally(play: &mut Play<'_>, hex: Hex) -> bool {
    let units = play.field.fighters(hex).collect_vec();
    let states = units.iter().map(|unit| play.field[*unit].wing(hex).state).collect_vec();
    let first =
        |state| units.iter().zip(&states).find(|(_, own)| **own == state).map(|(unit, _)| *unit);
    let calms = first(State::BloodLust).is_some_and(|top| calms_down(play, top, hex));
    let rallies = first(State::Routed).is_none_or(|top| check_rally(play, top, hex));
    let rough = fire::is_among_boulders(&play.field, [hex].into_iter());
    for (&unit, &from) in units.iter().zip(&states) {
        let to = match from {
            State::BloodLust if calms => State::Normal,
            State::Shaken if !rough => State::Normal,
            State::Disorganized => State::Shaken,
            State::Routed if rallies => State::Disorganized,
            _ => continue,
        };
        play.field.change(unit, |unit| unit.edit_wing(hex, |wing| wing.state = to));
        let event = Event::Rallied { unit, from, to };
        play.events.extend((!play.events.contains(&event)).then_some(event));
    }
    rallies
}

/// 24.5 A and B: blood lust ends away from the enemy, and beside him on a roll.
fn calms_down(play: &mut Play<'_>, unit: UnitId, hex: Hex) -> bool {
    let card = play.field.card(unit);
    if play.field.enemy_distance(card.side, hex) > 1 {
        return true;
    }
    let (dice, _) = play.two_dice(&format!("blood lust {}", card.id));
    let (morale, modifiers) = (card.morale, Modifiers::default());
    play.events.push(Event::Morale(MoraleCheck {
        unit,
        morale,
        modifiers,
        row: 1,
        dice,
        result: None,
    }));
    dice[0].face * 10 + dice[1].face >= play.field.battle.tables.morale.blood_lust_ends
}

/// 24.5 E.
fn check_rally(play: &mut Play<'_>, unit: UnitId, hex: Hex) -> bool {
    let field = &play.field;
    let leaders = field.leaders(hex).filter(|leader| !special::is_civilian(field, *leader));
    let best = leaders.map(|leader| field.rating(leader)).max();
    let mut modifiers = Modifiers::default();
    modifiers.add_by("24.5", &[(true, "leader")], -i32::from(best.unwrap_or(0)));
    let die = play.die("rally", unit);
    let rallied =
        die.face as i32 + modifiers.total() <= play.field.battle.tables.morale.rally.into();
    play.events.push(Event::RallyCheck { unit, die, modifiers, rallied });
    rallied
}

/// The shortest way to a hex far enough from the enemy. It comes nearer him only to pass him with
/// its back to the `threat` (5.2), and keeps out of his zones and of friends' hexes if it can.
fn way_to_safety(field: &Field<'_>, body: &Body, threat: Hex) -> Option<Vec<Hex>> {
    let (side, safe) =
        (field.card(*body.units.first()?).side, field.battle.tables.morale.flight.into());
    let gap = |hex| field.enemy_distance(side, hex);
    let step = |from: Hex, way| {
        let to = from.step(way);
        let nearer = gap(to) < gap(from);
        let open = (!nearer || threat.distance(to) > threat.distance(from))
            && body.hex.distance(to) <= 3 * safe
            && body.units.iter().all(|unit| morale::is_open(field, *unit, from, way));
        open.then(|| {
            1 + 4 * u32::from(nearer)
                + 8 * u32::from(field.holder(to).is_some())
                + 16 * u32::from(field.in_enemy_zone(side, to))
        })
    };
    let reach = field.battle.board.reach_until(body.hex, u32::MAX, step, |hex| gap(hex) >= safe);
    reach.path(*reach.hexes().last().filter(|end| gap(**end) >= safe)?)
}

/// 24.1b: a stack that is still routed runs until it is far from the enemy, or is eliminated.
fn flee(play: &mut Play<'_>, hex: Hex) {
    let mut body = fire::body(&play.field, hex);
    body.units.retain(|unit| play.field[*unit].state == State::Routed);
    let Some(side) = body.units.first().map(|top| play.field.card(*top).side) else { return };
    let nearest = play.field.held(side.opponent()).nearest(hex);
    let near = |(range, _): &(u32, Hex)| *range < play.field.battle.tables.morale.flight.into();
    let Some((_, threat)) = nearest.filter(near) else { return };
    body.units.retain(|unit| !play.is_lost_in_retreat(*unit));
    let bodies = match way_to_safety(&play.field, &body, threat) {
        Some(_) => vec![body],
        None => {
            body.units.iter().map(|unit| Body { units: vec![*unit], ..body.clone() }).collect_vec()
        }
    };
    for body in bodies.into_iter().filter(|body| !body.units.is_empty()) {
        play.chain_left = morale::LONGEST_CHAIN;
        play.tell(body.units[0], Incident::Flees);
        match way_to_safety(&play.field, &body, threat) {
            Some(path) => drop(morale::run(play, &body, &path, &Rear::from(vec![threat]))),
            None => body.units.iter().for_each(|unit| fire::eliminate(play, *unit, Harm::NoWayOut)),
        }
    }
    leaders::leave_the_fallen(play, hex);
}
