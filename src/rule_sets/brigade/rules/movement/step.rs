//! Sections 14 and 16 for a single step: whether a unit may take it, and what it costs.

use super::ground::{self, Toll};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::tables::Gait;
use crate::rule_sets::brigade::rules::{
    Field, Form, Level, State, UnitId, burst, lines, morale, special,
};
use crate::rules::{CounterKind, Mistake, refuse};

/// Why a step cannot be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Barrier {
    /// The ground, by name.
    Ground(&'static str),
    /// The enemy is in the hex.
    Enemy,
    /// Guns must limber first.
    Unlimbered,
    /// An army's train keeps to the roads.
    OffRoad,
    /// It would go from one zone of control into another.
    ZoneToZone,
    /// It is routed.
    Routed,
    /// Those ahead of it leave it no time to come onto the map.
    Queue,
    /// A special rule, with its reason.
    Special(String),
}

/// The row of the movement table for a unit in that form.
pub fn gait<'a>(field: &Field<'a>, unit: UnitId, form: Option<Form>) -> &'a Gait {
    let table = &field.battle.tables.movement;
    match form {
        Some(Form::Line | Form::Dismounted) => &table.line,
        Some(Form::Column) => &table.column,
        Some(Form::Mounted) => &table.mounted,
        Some(Form::Limbered | Form::Unlimbered) => &table.limbered,
        None if field.card(unit).kind == CounterKind::Wagon => &table.wagon,
        None => &table.leader,
    }
}

/// 16.1c and page 34: the points that a unit may spend in that form.
pub fn allowance(field: &Field<'_>, unit: UnitId, form: Option<Form>) -> Mp {
    let full = full_allowance(field, unit, form);
    if field[unit].state == State::Disorganized { full.half() } else { full }
}

/// The same before any halving for disorder.
pub(super) fn full_allowance(field: &Field<'_>, unit: UnitId, form: Option<Form>) -> Mp {
    let usual = special::allowance(field, unit).unwrap_or(gait(field, unit, form).allowance);
    burst::allowance(field, unit, usual)
}

/// 18.0a: a forced march is for a unit that is in column already. 12.5 leaves the routed one hex.
pub(super) fn points_at_most(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    forced: bool,
) -> Mp {
    let (state, set) = (&field[unit], field.battle.tables.movement.forced_march);
    let in_column = form == Some(Form::Column) && (state.form == form || state.hex.is_none());
    let fit = in_column && state.state < State::Disorganized && special::may_force(field, unit);
    match state.state {
        State::Routed => Mp::default(),
        _ if forced && fit => allowance(field, unit, form) + set + set,
        _ => allowance(field, unit, form),
    }
}

/// The routed move only to break up an overstacked hex.
pub(super) fn is_steady(field: &Field<'_>, unit: UnitId) -> bool {
    let state = &field[unit];
    state.state != State::Routed || state.hex.is_some_and(|hex| morale::is_overstacked(field, hex))
}

pub(super) fn holds_routed(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let (card, is_routed) = (field.card(unit), |unit: UnitId| field[unit].state == State::Routed);
    let mut friends = field.fighters(hex).filter(|other| field.card(*other).side == card.side);
    card.kind.fights() && !is_routed(unit) && friends.any(is_routed)
}

pub(super) fn never(_: &Field<'_>, _: UnitId, _: Hex) -> bool {
    false
}

/// 12.2: another unit that has come to a hex by road, and is still formed to march.
pub(super) fn road_marcher(field: &Field<'_>, unit: UnitId, hex: Hex) -> Option<UnitId> {
    let marching = |other: &UnitId| {
        field.marks.on_road.contains(other) && !field[*other].form.is_some_and(Form::fires)
    };
    field.fighters(hex).filter(|other| *other != unit).find(marching)
}

/// Whether the ground of a hex lets a unit be there, however it comes.
pub(crate) fn can_stand_in(field: &Field<'_>, unit: UnitId, hex: Hex) -> Result<(), Barrier> {
    let (board, form) = (&field.battle.board, field[unit].form);
    let cell =
        board.cell(hex).filter(|_| board.in_play(hex)).ok_or(Barrier::Ground("edge of the map"))?;
    let gait = gait(field, unit, form);
    if let Some(bar) = cell.features().find(|kind| gait.barred.contains(kind)) {
        return Err(Barrier::Ground(bar.name()));
    }
    gait.terrain.get(&cell.terrain).ok_or(Barrier::Ground(cell.terrain.name()))?;
    special::bar(field, unit, form, hex).map_or(Ok(()), |reason| Err(Barrier::Special(reason)))
}

/// Whether an enemy zone of control in a hex holds this unit.
pub fn is_pinned_in(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let card = field.card(unit);
    field.in_enemy_zone(card.side, hex)
        && !special::is_midstream(field, hex)
        && !super::is_shielded(field, unit, hex)
}

/// The price of the ground for a unit in that form. `crowded` denies it the road, as when it
/// moves with others.
pub(crate) fn ground_toll(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    from: Hex,
    direction: Direction,
    crowded: bool,
) -> Result<Toll, Barrier> {
    let (battle, to) = (field.battle, from.step(direction));
    if form == Some(Form::Unlimbered) {
        return Err(Barrier::Unlimbered);
    }
    if let Some(toll) = special::toll(field, unit, from, direction) {
        return toll.map_err(Barrier::Special);
    }
    let gait = gait(field, unit, form);
    let road = ground::road_toll(field, gait, from, direction);
    if keeps_to_roads(field, unit) && (road.is_none() || turns_off(field, from, direction)) {
        return Err(Barrier::OffRoad);
    }
    if let Some(reason) = special::bar(field, unit, form, to) {
        return Err(Barrier::Special(reason));
    }
    if battle.board.is_water(to) && special::is_ford(field, from, to) {
        return Ok(Toll::of(allowance(field, unit, form), "the ford"));
    }
    if battle.board.is_water(from) && special::is_midstream(field, from) {
        let toll = Toll::of(Mp::default(), "the ford");
        return special::is_ford(field, to, from).then_some(toll).ok_or(Barrier::Ground("water"));
    }
    let country = ground::country_toll(field, gait, from, direction)
        .map(|toll| special::muddied(field, unit, toll));
    match (road.filter(|_| !crowded && !super::road_is_taken(field, unit, to)), country) {
        (Some(road), Ok(country)) if country.cost < road.cost => Ok(country),
        (Some(road), _) => Ok(road),
        (None, country) => country.map_err(Barrier::Ground),
    }
}

/// Whether the enemy keeps a unit out of a hex: any of his counters if it does not fight.
pub(crate) fn is_shut_out(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let card = field.card(unit);
    field.stack(hex).first().is_some_and(|top| {
        field.card(*top).side != card.side
            && (field.card(*top).kind.fights() || !card.kind.fights())
    })
}

/// The price of a step for a unit in that form, or what stops it.
pub fn step_toll(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    from: Hex,
    direction: Direction,
    crowded: bool,
) -> Result<Toll, Barrier> {
    let to = from.step(direction);
    let toll = toll_out_of_zone(field, unit, form, from, direction, crowded)?;
    // Where its parts do not move by themselves, a line is in each of its hexes already.
    let gathering = field[unit].hex == Some(from)
        && field[unit].extension.contains(&to)
        && lines::trailing(field, unit).is_empty();
    if !gathering && is_pinned_in(field, unit, from) && is_pinned_in(field, unit, to) {
        return Err(Barrier::ZoneToZone);
    }
    Ok(toll)
}

/// The same from a hex that is known to be in no zone of control.
pub(super) fn toll_out_of_zone(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    from: Hex,
    direction: Direction,
    crowded: bool,
) -> Result<Toll, Barrier> {
    let toll = ground_toll(field, unit, form, from, direction, crowded)?;
    if special::is_spent(field, unit) {
        return Err(Barrier::Special("it is too worn out to move".into()));
    }
    if let Some(hour) = special::held_until(field, unit) {
        let why = format!("it is in reserve until {hour}, unless initiative gives it a goal");
        return Err(Barrier::Special(why));
    }
    if !super::may_move(field, unit) {
        return Err(Barrier::Routed);
    }
    if is_shut_out(field, unit, from.step(direction)) {
        return Err(Barrier::Enemy);
    }
    Ok(toll)
}

/// Whether a step over dry land into an empty hex costs a unit just what the table says.
pub(super) fn goes_by_the_table(field: &Field<'_>, unit: UnitId, form: Option<Form>) -> bool {
    let mud = special::muddied(field, unit, Toll::of(Mp::default(), "")).cost;
    let bound = field.card(unit).train || keeps_to_roads(field, unit);
    form != Some(Form::Unlimbered)
        && !bound
        && mud.0 == 0
        && !special::is_spent(field, unit)
        && special::held_until(field, unit).is_none()
        && super::may_move(field, unit)
}

/// 28.3a: whether a unit is an army's wagon, of an army that allows it no other way.
pub(super) fn keeps_to_roads(field: &Field<'_>, unit: UnitId) -> bool {
    let (card, army) = (field.card(unit), field.formation(field.card(unit).formation));
    card.kind == CounterKind::Wagon && army.level == Level::Army && !army.customs.trains_off_road
}

/// 28.3a: whether a step leaves the roads that a train keeps to, for a lesser one. A train that
/// stands on a lesser one may follow it.
fn turns_off(field: &Field<'_>, from: Hex, direction: Direction) -> bool {
    let kinds = &field.battle.tables.supply.train_roads;
    let is_fit =
        |way| super::hexside(field, from, way).road.is_some_and(|road| kinds.contains(&road));
    !is_fit(direction) && Direction::ALL.into_iter().any(is_fit)
}

/// How far from its entry a unit that is off the map may go as it enters.
pub(crate) fn entry_limit(field: &Field<'_>, unit: UnitId) -> Option<u32> {
    match &field.battle.forces.get(field[unit].force? as usize)?.start {
        Start::Arrives(arrival) => arrival.halts_within,
        _ => None,
    }
}

/// The price of the hex that a unit enters the map by: its best road's, or else its terrain's.
/// 16.6: it pays that again for each unit ahead of it in the column.
pub(crate) fn entry_toll(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    hex: Hex,
) -> Result<Toll, Barrier> {
    if form == Some(Form::Unlimbered) {
        return Err(Barrier::Unlimbered);
    }
    if let Some(reason) = special::bar(field, unit, form, hex) {
        return Err(Barrier::Special(reason));
    }
    let gait = gait(field, unit, form);
    let terrain = field.battle.board.cell(hex).ok_or(Barrier::Ground("edge of the map"))?.terrain;
    let roads =
        Direction::ALL.into_iter().filter_map(|way| ground::road_toll(field, gait, hex, way));
    let country = gait.terrain.get(&terrain).map(|cost| Toll::of(*cost, terrain.name()));
    let tolls = roads.filter(|_| !super::road_is_taken(field, unit, hex)).chain(country);
    let toll = tolls.min_by_key(|toll| toll.cost).ok_or(Barrier::Ground(terrain.name()))?;
    let ahead = field.marks.queues.get(&hex).filter(|_| !field.card(unit).kind.is_staff());
    let Some(ahead) = ahead.filter(|ahead| **ahead > 0) else { return Ok(toll) };
    let cost = toll.cost.times(Mp::whole(ahead + 1));
    let reasons = [toll.reasons[0], "behind others", "", "", ""];
    (cost <= allowance(field, unit, form))
        .then_some(Toll { cost, reasons, ..toll })
        .ok_or(Barrier::Queue)
}

/// A barrier in words.
pub(crate) fn barred(field: &Field<'_>, unit: UnitId, to: Hex, barrier: Barrier) -> Box<Mistake> {
    let (name, hex) = (field.name(unit), field.label(to));
    let (rule, why, remedy) = match barrier {
        Barrier::Ground(what @ ("creek" | "river")) => {
            ("16.2", format!("a {what} is in the way"), "cross at a bridge or a ford")
        }
        Barrier::Ground("bridge") => {
            ("11.2", "a line cannot use a bridge".into(), "form column, or cross at a ford")
        }
        Barrier::Ground(what) => {
            ("16.2", format!("the {what} is barred to it"), "go round, or by a road")
        }
        Barrier::Enemy => ("16.3a", "the enemy is there".into(), "stop beside it, or assault it"),
        Barrier::Unlimbered => ("11.1", "unlimbered guns do not move".into(), "limber first"),
        Barrier::OffRoad => ("28.3a", "an army's train keeps to the roads".into(), "follow a road"),
        Barrier::ZoneToZone => (
            "14.1",
            "that is a step from one enemy zone of control into another".into(),
            "step back out of the zone first, or assault",
        ),
        Barrier::Routed => ("24.1b", "routed units do not move".into(), "let it rally first"),
        Barrier::Queue => {
            ("16.6", "too many have come in ahead of it".into(), "bring it on next turn")
        }
        Barrier::Special(reason) => ("booklet", reason, "see the scenario's special rules"),
    };
    refuse(rule, format!("{name} cannot enter {hex}: {why}"), remedy).marking(to, "")
}

pub(crate) fn overstacked(field: &Field<'_>, unit: UnitId, hex: Hex) -> Box<Mistake> {
    if special::is_midstream(field, hex) {
        let cause = format!("{} cannot stop in the ford at {}", field.name(unit), field.label(hex));
        return refuse("booklet", cause, "cross from bank to bank in one move").marking(hex, "");
    }
    let limits = &field.battle.tables.stacking;
    let there = field
        .fighters(hex)
        .filter(|other| *other != unit)
        .map(|other| field.name(other))
        .collect_vec();
    let (name, place) = (field.name(unit), field.label(hex));
    let cause = format!("{name} has no room in {place}, with {} there", there.join(" and "));
    let most = limits.fire_points;
    let room = match limits.gun_points {
        Some(guns) => format!("troops of {most} fire points and {guns} gun points"),
        None => format!("{most} strength points, each gun among them"),
    };
    let swap =
        if field.procedures().offers_choices { " (to change places, add `relieve`)" } else { "" };
    let remedy =
        format!("a hex holds {room}: stop elsewhere, or move the others on an earlier line{swap}");
    refuse("12.1", cause, remedy).marking(hex, "")
}
