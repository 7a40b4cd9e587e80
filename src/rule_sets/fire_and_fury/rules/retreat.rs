//! Rules 5.1 and 7.4: forced moves away from the enemy.

use std::cmp::Reverse;

use super::tables::Back;
use super::turn::{End, Event, Play};
use super::{Arm, Field, Form, leaders};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex, Reach};
use crate::rules::UnitId;
use crate::side::Side;

/// The hexes that a unit may go beyond its distance, to find room behind its friends.
const OVERSHOOT: u32 = 3;
/// The least distance from the enemy that is out of contact with him.
const CLEAR: u32 = 2;

/// The field as one who gives way sees it.
struct Flight<'f, 'a> {
    field: &'f Field<'a>,
    side: Side,
    start: Hex,
    /// Where he would be.
    rear: Hex,
    enemies: Vec<Hex>,
}

impl<'f, 'a> Flight<'f, 'a> {
    fn new(field: &'f Field<'a>, unit: UnitId, start: Hex, told: Option<Hex>) -> Self {
        let side = field.card(unit).side;
        let rear = told.unwrap_or(field.battle.rear(side));
        Flight { field, side, start, rear, enemies: field.hostile_hexes(side).collect_vec() }
    }

    /// How far the nearest enemy is from a hex.
    fn gap(&self, hex: Hex) -> u32 {
        self.enemies.iter().map(|enemy| hex.distance(*enemy)).min().unwrap_or(u32::MAX)
    }

    fn is_in_range(&self, hex: Hex) -> bool {
        self.field.is_in_range(hex, self.side)
    }

    /// Whether a move leads away from his own rear and toward the enemy's.
    fn is_forward(&self, from: Hex, to: Hex) -> bool {
        let theirs = self.field.battle.rear(self.side.opponent());
        to.distance(self.rear) > from.distance(self.rear)
            && to.distance(theirs) < from.distance(theirs)
    }

    /// Whether the enemy stands on the straight line to a hex.
    fn is_beyond_enemy(&self, hex: Hex) -> bool {
        let hostile = |hex| self.field.is_hostile(hex, self.side);
        self.start.between(hex).any(|pair| pair.into_iter().all(hostile))
    }

    /// Whether a step has the enemy neither in its way nor on both hands.
    fn skirts(&self, hex: Hex, way: Direction) -> bool {
        let next = hex.step(way);
        let hostile = |hex| self.field.is_hostile(hex, self.side);
        let on = |hand: [usize; 2]| hand.iter().any(|turn| hostile(next.step(way.turned(*turn))));
        !(hostile(next) || hostile(next.step(way)) || (on([1, 2]) && on([4, 5])))
    }

    /// Every way back of so many hexes. The ground costs nothing. The first hex may be forward, or
    /// a brigade that is struck from behind could never give ground; and it may skirt the enemy if
    /// all six touch him, or one that is struck on both flanks could not.
    fn ways(&self, hexes: u32) -> Reach {
        let battle = self.field.battle;
        let away = |hex: Hex, way| self.gap(hex.step(way)) >= self.gap(hex).max(CLEAR);
        let hemmed_in = self.gap(self.start) < CLEAR
            && self.start.neighbours().all(|hex| self.gap(hex) < CLEAR);
        battle.board.reach(self.start, hexes, |hex, way| {
            let open = match hex == self.start {
                true if hemmed_in => self.skirts(hex, way),
                true => away(hex, way),
                false => away(hex, way) && !self.is_forward(hex, hex.step(way)),
            };
            (open && battle.barrier(hex, way).is_none()).then_some(1)
        })
    }
}

/// Rule 7.4: drives a unit from the enemy in `threat`.
pub(super) fn retreat(play: &mut Play<'_>, unit: UnitId, threat: Hex, back: Back) {
    let (field, battle) = (&play.field, play.field.battle);
    let (card, state) = (field.card(unit), &field[unit]);
    let Some(start) = state.hex else { return };
    let told = play.doctrine(unit).and_then(|told| told.rear(field, unit));
    let flight = Flight::new(field, unit, start, told);
    let full = battle.tables.hexes(battle.gait(card.arm, state.form).rate.inches);
    let distance = if back == Back::Step { 1 } else { full.max(1) };
    let ways = flight.ways(distance + OVERSHOOT);
    let mut ends = ways.hexes().to_vec();
    ends.retain(|hex| {
        threat.distance(*hex) > threat.distance(start)
            && flight.gap(*hex) >= CLEAR
            && !flight.is_beyond_enemy(*hex)
    });
    let steps = |hex: Hex| ways.cost(hex).unwrap_or(0);
    let far_enough =
        |hex: Hex| steps(hex) >= distance || (back == Back::Clear && !flight.is_in_range(hex));

    // The edge of the map and a crowd of friends stop a retreat, but trap nobody.
    let at_edge = |hex: Hex| hex.neighbours().any(|next| !battle.board.holds(next));
    let escapes = !field.is_engaged(unit)
        || ends.iter().any(|hex| far_enough(*hex) || !flight.is_in_range(*hex) || at_edge(*hex));
    if !escapes && (state.disordered || card.arm == Arm::Battery) {
        return play.remove(unit, End::Trapped);
    }

    let end =
        ends.into_iter().filter(|hex| field.crowder(unit, *hex).is_none()).min_by_key(|&hex| {
            let (exposed, way_home) = (flight.is_in_range(hex), hex.distance(flight.rear));
            let spare = far_enough(hex).then(|| steps(hex));
            (spare.unwrap_or(u32::MAX), exposed, Reverse(steps(hex)), way_home, hex)
        });
    if let Some((end, path)) = end.and_then(|end| Some((end, ways.path(end)?))) {
        form_up(&mut play.field, unit, end, threat);
        play.events.push(Event::Retreated { unit, path: [vec![start], path].concat() });
        play.clear_leaders();
    }
}

/// Stands a unit where its retreat ends, facing the nearest enemy. Guns are limbered, and a column
/// has lost its order of march.
fn form_up(field: &mut Field<'_>, unit: UnitId, end: Hex, threat: Hex) {
    let card = field.card(unit);
    let nearer = |enemy: &Hex| end.distance(*enemy) < end.distance(threat);
    let enemy = field.nearest_enemy(end, card.side).filter(nearer).unwrap_or(threat);
    let state = field.unit_mut(unit);
    state.facing = Some(end.sides_toward(enemy)[0]);
    if card.arm == Arm::Battery {
        state.form = Some(Form::Limbered);
    } else if state.form.is_some_and(Form::is_column) {
        state.form = Form::of(card.arm).first().copied();
    }
    field.place(unit, end);
}

/// Rule 5.1: the brigade that an overrun leader rides to, of those that he is not cut off from.
pub(super) fn escape(field: &Field<'_>, leader: UnitId, from: Hex) -> Option<Hex> {
    let flight = Flight::new(field, leader, from, None);
    leaders::refuges(field, leader)
        .filter(|(_, hex)| !flight.is_beyond_enemy(*hex))
        .min_by_key(|&(stranger, hex)| (flight.is_forward(from, hex), stranger, from.distance(hex)))
        .map(|(_, hex)| hex)
}
