//! Sections 24.1, 24.2 and 24.4: the morale check, and the states that it leaves.

mod dragging;
mod retreat;
mod way_back;

pub(super) use dragging::keep_touch;
pub(super) use retreat::{LONGEST_CHAIN, reface, retreat, run};
pub(super) use way_back::{Rear, can_give_ground, is_open};

use super::fire::{self, Body, Cover};
use super::tables::MoraleResult;
use super::turn::{Event, Incident, Modifiers, MoraleCheck, Play};
use super::{Field, Form, State, Unit, UnitId, leaders, lines, special, wrecking};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::Choice;

/// A stack's part in a close combat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Defending,
    Attacking,
}

/// What a stack has just been through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ordeal {
    /// Whether it was struck in the flank.
    pub flanked: bool,
    /// The rows by which the fire table eased the check.
    pub eased: u8,
    pub role: Option<Role>,
}

/// What came of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Upshot {
    /// It is where it was, or is no more.
    Stood,
    /// It had to retreat, and ended in that hex if any of it is left.
    GaveWay(Option<Hex>),
}

fn has_unlimbered_guns(field: &Field<'_>, body: &Body) -> bool {
    body.units.iter().any(|unit| field[*unit].form == Some(Form::Unlimbered))
}

/// 24.2: the shifts of a check by that top unit, and the row that they lead to, from 1.
fn morale_row(play: &Play<'_>, top: UnitId, body: &Body, ordeal: &Ordeal) -> (Modifiers, usize) {
    let field = &play.field;
    let table = &field.battle.tables.morale;
    let (shifts, state, form) = (&table.shifts, field[top].wing(body.hex).state, field[top].form);
    let mut all = Modifiers::default();
    all.add_by("20.5a", &[(true, "light fire")], ordeal.eased);
    let entrenched = (fire::is_entrenched(field, body), fire::shelter_name(field, body.hex));
    all.add_by("page 37", &[entrenched], shifts.trench);
    all.add_by("page 27", &[(body.behind_breastworks, "breastworks")], 1);
    if let Some((name, shelter)) = fire::shelter(field, body) {
        all.add_by(fire::source(name), &[(true, name)], shelter.morale);
    }
    special::morale_shifts(field, body, &mut all);
    let in_line = field.card(top).is_troops() && form.is_some_and(Form::fires);
    all.add_by(
        "24.2b",
        &[(in_line && has_unlimbered_guns(field, body), "with guns")],
        shifts.with_guns,
    );
    if let Some(senior) = leaders::senior(play, &body.leaders) {
        all.add_by("25.3a", &[(true, "leader")], i32::from(field.rating(senior)) - 1);
    }
    all.add_by("28.1", &[(field.is_low(top, body.hex), "low ammunition")], shifts.low_ammunition);
    all.add_by("24.1", &[(state == State::Shaken, "shaken")], shifts.shaken);
    all.add_by("24.1", &[(state == State::Disorganized, "disorganized")], shifts.disorganized);
    all.add_by("24.1", &[(state == State::Routed, "routed")], shifts.routed);
    all.add_by("29.0a", &[(field.is_night(), "night")], shifts.night);
    if wrecking::is_doubly_wrecked(field, top) {
        let of_brigade = wrecking::wrecked_whole(field, top) == "brigade";
        let causes = [(of_brigade, "brigade wrecked"), (true, "division wrecked")];
        all.add_by("22.0", &causes, shifts.division_wrecked);
    } else {
        all.add_by("22.0", &[(field.is_wrecked(top), "wrecked")], shifts.wrecked);
    }
    all.add_by("23.0d", &[(ordeal.role == Some(Role::Defending), "defending")], shifts.defending);
    all.add_by("23.0c", &[(ordeal.role == Some(Role::Attacking), "attacking")], shifts.attacking);
    let strung_out =
        [(form == Some(Form::Column), "in column"), (form == Some(Form::Limbered), "limbered")];
    match field.is_strung_out(top) {
        true => all.add_by("11.4", &strung_out, shifts.exposed),
        false => all.add_by("13.0a", &[(ordeal.flanked, "flank")], shifts.exposed),
    }
    let start = i32::from(table.start[field.card(top).morale as usize]);
    let row = table.rows.hold(start - all.total() - 1) + 1;
    (all, row)
}

/// Those of a body that are still in its hex.
pub(super) fn survivors(field: &Field<'_>, body: &Body) -> Body {
    let left = |all: &[UnitId]| {
        all.iter().copied().filter(|unit| lines::stands_in(field, *unit, body.hex)).collect_vec()
    };
    let (units, leaders) = (left(&body.units), left(&body.leaders));
    Body { units, leaders, singled_out: left(&body.singled_out), ..*body }
}

/// 24.4: a state, and a result on top of it.
fn added(state: State, result: State) -> State {
    match (state, result) {
        (State::Disorganized, State::Disorganized) => State::Routed,
        (State::Disorganized, State::BloodLust) => State::Normal,
        (State::Routed, State::BloodLust) => State::Shaken,
        (_, State::BloodLust) => State::BloodLust,
        (state, State::Normal) => state,
        (state, result) => state.max(result),
    }
}

/// 24.2: rolls a stack's check, by its top unit, and applies it.
pub(super) fn check(play: &mut Play<'_>, body: &Body, ordeal: &Ordeal, rear: &Rear) -> Upshot {
    let body = survivors(&play.field, body);
    let Some(&unit) = body.units.first() else { return Upshot::Stood };
    let (table, morale) = (&play.field.battle.tables.morale, play.field.card(unit).morale);
    let (mut modifiers, row) = morale_row(play, unit, &body, ordeal);
    let (dice, roll) = roll(play, unit);
    let lusting = play.field[unit].wing(body.hex).state == State::BloodLust;
    modifiers.0.retain(|_| !lusting);
    let result = (!lusting).then(|| table.result(row, roll));
    play.events.push(Event::Morale(MoraleCheck { unit, morale, modifiers, row, dice, result }));
    match result {
        Some(result) => suffer(play, &body, result, rear),
        None => {
            if roll >= table.blood_lust_ends {
                set_states(play, &body.units, body.hex, |state| state.max(State::Normal));
            }
            Upshot::Stood
        }
    }
}

/// Two dice, read as tens and units.
fn roll(play: &mut Play<'_>, unit: UnitId) -> ([crate::dice::Die; 2], u32) {
    let (dice, _) = play.two_dice(&format!("morale {}", play.field.card(unit).id));
    (dice, dice[0].face * 10 + dice[1].face)
}

/// Page 37: whether a stack that is to go back one hex may stay, and does. Unless told, it
/// does if it is not routed.
fn stands_fast(play: &Play<'_>, body: &Body) -> bool {
    let field = &play.field;
    let Some(&top) = body.units.first().filter(|_| !body.charging) else { return false };
    let troops = body.units.iter().any(|unit| field.card(*unit).is_troops());
    let dug_in = fire::is_entrenched(field, body)
        || body.cover == Some(Cover::SunkenRoad)
        || fire::is_behind_breastworks(field, body);
    let steady = field[top].wing(body.hex).state != State::Routed;
    (dug_in || (troops && has_unlimbered_guns(field, body)))
        && play.chooses(top, Choice::StandFast).unwrap_or(steady)
}

/// Applies a result to a whole stack; its stragglers fall on the top troops.
pub(super) fn suffer(
    play: &mut Play<'_>,
    body: &Body,
    result: MoraleResult,
    rear: &Rear,
) -> Upshot {
    set_states(play, &body.units, body.hex, |state| added(state, result.state));
    let mut due = u32::from(result.stragglers);
    for &unit in &body.units {
        if due > 0 && play.field.card(unit).is_troops() {
            let points = fire::stragglers_of(&play.field, unit, due as u8);
            play.events.extend((points > 0).then_some(Event::Straggled { unit, points }));
            fire::take_stragglers(play, unit, points);
            due = if play.field[unit].hex.is_some() { 0 } else { due - points };
        }
    }
    let body = survivors(&play.field, body);
    let mut hexes = play.shorten_retreat(&body, result.back);
    if result.back == 1 && hexes == 1 && stands_fast(play, &body) {
        play.tell(body.units[0], Incident::StoodFast);
        hexes = 0;
    }
    // 17.2a: a routed line collapses on its parent, and runs from there.
    let mut apart = Vec::new();
    for &unit in &body.units {
        let parent = collapse(play, unit).filter(|parent| *parent != body.hex);
        apart.extend(parent.map(|hex| Body { units: vec![unit], ..fire::body(&play.field, hex) }));
    }
    if hexes == 0 {
        apart.iter().for_each(|line| share_state(play, line.hex));
        return Upshot::Stood;
    }
    let mut end = retreat(play, &body, hexes.into(), rear);
    for line in apart {
        share_state(play, line.hex);
        let hexes = u32::from(hexes) - u32::from(body.charging);
        end = end.or(retreat(play, &line, hexes, &Rear::from(rear.threats.clone())));
    }
    Upshot::GaveWay(end)
}

/// Changes the state of what these units have in one hex.
pub(super) fn set_states(
    play: &mut Play<'_>,
    units: &[UnitId],
    hex: Hex,
    change: impl Fn(State) -> State,
) {
    for &unit in units {
        let from = play.field[unit].wing(hex).state;
        let to = change(from);
        if from != to && lines::stands_in(&play.field, unit, hex) {
            play.field.change(unit, |unit| unit.edit_wing(hex, |wing| wing.state = to));
            play.field.marks.fled.extend((to == State::Routed).then_some(unit));
            play.events.push(Event::StateChanged { unit, from, to });
        }
    }
}

/// 17.2a: a line with a routed part collapses into its parent's hex, which is then given.
fn collapse(play: &mut Play<'_>, unit: UnitId) -> Option<Hex> {
    let state = &play.field[unit];
    let broken = !state.extension.is_empty() && state.worst_state() == State::Routed;
    let parent = state.hex.filter(|_| broken)?;
    play.field.change(unit, Unit::contract);
    play.tell(unit, Incident::Collapsed);
    Some(parent)
}

/// 12.4: all in a hex take the worst state of any.
pub(super) fn share_state(play: &mut Play<'_>, hex: Hex) {
    let units = play.field.fighters(hex).collect_vec();
    let worst = units.iter().map(|unit| play.field[*unit].wing(hex).state).max();
    set_states(play, &units, hex, |state| worst.unwrap_or(state));
    for unit in units {
        collapse(play, unit).into_iter().for_each(|parent| share_state(play, parent));
    }
}

/// The same in each of a unit's hexes.
pub(super) fn share_states(play: &mut Play<'_>, unit: UnitId) {
    for hex in play.field[unit].hexes().collect_vec() {
        share_state(play, hex);
    }
}

/// 12.5: any of these hexes that is overstacked is disorganized, or routed if it was that already.
pub(super) fn enforce_stacking(play: &mut Play<'_>, hexes: impl IntoIterator<Item = Hex>) {
    let mut all = std::mem::take(&mut play.field.marks.crowded);
    all.extend(hexes);
    all.retain(|hex| is_overstacked(&play.field, *hex));
    for hex in all {
        let units = play.field.fighters(hex).collect_vec();
        units.first().into_iter().for_each(|top| play.tell(*top, Incident::Overstacked));
        set_states(play, &units, hex, |state| added(state, State::Disorganized));
        share_state(play, hex);
    }
}

/// 12.1: whether a hex holds more than it may.
pub fn is_overstacked(field: &Field<'_>, hex: Hex) -> bool {
    let parts = field.fighters(hex).map(|unit| (unit, field.strength_in(unit, hex))).collect_vec();
    parts.len() > 1 && !field.has_room(hex, &parts)
}
