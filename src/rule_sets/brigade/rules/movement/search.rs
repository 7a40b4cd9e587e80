//! Long searches over the bare ground, and what is remembered to make them short. Nothing that is remembered changes an answer.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::ground;
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::Field;
use crate::rule_sets::brigade::rules::tables::Gait;
use crate::sorted::SortedSet;

/// What each step on the board costs one kind of mover, noted as it is first asked: a cost plus one, or one of these two.
#[derive(Default)]
pub struct KnownSteps(OnceLock<Box<[AtomicU8]>>);

const UNKNOWN: u8 = 0;
const BARRED: u8 = u8::MAX;

/// The latest searches out from a goal. Troops make for the same few hexes turn after turn.
#[derive(Default)]
pub(crate) struct KnownRides(Mutex<VecDeque<Search>>);

struct Search {
    goal: Hex,
    bridgework: SortedSet<(Hex, Direction)>,
    reach: Arc<Reach>,
}

const SEARCHES_KEPT: usize = 48;

/// The cost of [`ground::toll`] alone, in half points.
#[inline]
pub(crate) fn step_cost(
    field: &Field<'_>,
    gait: &Gait,
    from: Hex,
    direction: Direction,
) -> Option<u32> {
    let notes = gait.known.0.get().filter(|_| field.position.bridgework.is_empty());
    let note = notes.zip(field.battle.board.index(from));
    match note.map(|(notes, index)| notes[6 * index + direction as usize].load(Relaxed)) {
        None | Some(UNKNOWN) => look_up(field, gait, from, direction),
        Some(BARRED) => None,
        Some(noted) => Some(u32::from(noted) - 1),
    }
}

/// The same where a crossing may have changed, or the cost has yet to be noted.
fn look_up(field: &Field<'_>, gait: &Gait, from: Hex, direction: Direction) -> Option<u32> {
    let board = &field.battle.board;
    let work_out = || ground::toll(field, gait, from, direction).ok().map(|toll| toll.cost.0);
    if !field.position.bridgework.is_empty() && board.cell(from)?.side(direction).crossing.is_some()
    {
        return work_out();
    }
    let blank = || (0..6 * board.area()).map(|_| AtomicU8::new(UNKNOWN)).collect();
    let note = &gait.known.0.get_or_init(blank)[6 * board.index(from)? + direction as usize];
    match note.load(Relaxed) {
        BARRED => None,
        UNKNOWN => {
            let cost = work_out();
            let small = |cost: u32| u8::try_from(cost).ok().filter(|cost| *cost < BARRED - 1);
            note.store(
                cost.map_or(BARRED, |cost| small(cost).map_or(UNKNOWN, |cost| cost + 1)),
                Relaxed,
            );
            cost
        }
        noted => Some(u32::from(noted) - 1),
    }
}

/// What a step costs a leader, in half points.
#[inline]
pub(crate) fn ride_cost(field: &Field<'_>, from: Hex, direction: Direction) -> Option<u32> {
    step_cost(field, &field.battle.tables.movement.leader, from, direction)
}

/// A leader's rides out from a goal, at least as far as one hex. Every hex that is nearer the goal than that one has its true cost, and no other has a lower cost than it.
pub(crate) fn rides(field: &Field<'_>, goal: Hex, as_far_as: Hex) -> Arc<Reach> {
    let known = || field.battle.known_rides.0.lock().unwrap_or_else(PoisonError::into_inner);
    let bridgework = &field.position.bridgework;
    // The lock is not held through a search, which would keep other threads waiting.
    let old = {
        let mut known = known();
        let place = known.iter().position(|old| old.goal == goal && old.bridgework == *bridgework);
        place.and_then(|place| known.remove(place))
    };
    let search = old.filter(|old| old.reach.has_settled(as_far_as)).unwrap_or_else(|| {
        let step = |from, way| ride_cost(field, from, way);
        let reach = field.battle.board.reach_until(goal, u32::MAX, step, |hex| hex == as_far_as);
        Search { goal, bridgework: bridgework.clone(), reach: Arc::new(reach) }
    });
    let reach = Arc::clone(&search.reach);
    let mut known = known();
    known.push_front(search);
    known.truncate(SEARCHES_KEPT);
    reach
}

/// Whether one hex is nearer a goal than another, by a leader's path over the bare ground.
pub(crate) fn is_nearer(field: &Field<'_>, goal: Hex, this: Hex, than: Hex) -> bool {
    let rides = rides(field, goal, than);
    rides.cost(this).is_some_and(|cost| rides.cost(than).is_none_or(|other| cost < other))
}
