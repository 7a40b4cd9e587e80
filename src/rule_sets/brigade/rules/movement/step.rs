//! Rules 3.1 to 3.6 for a single step: whether a unit may take it, and what it costs.

use super::ground::{self, Toll};
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::battle::Start;
use crate::rule_sets::brigade::rules::tables::Gait;
use crate::rule_sets::brigade::rules::{Field, Form, Level, State, UnitId, special};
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

/// Rule 3.1: the points that a unit may spend in that form.
pub fn allowance(field: &Field<'_>, unit: UnitId, form: Option<Form>) -> Mp {
    let full = special::allowance(field, unit).unwrap_or(gait(field, unit, form).allowance);
    if field[unit].state == State::Disorganized { full.half() } else { full }
}

/// Rule 3.5: the same with what a forced march adds, if it is `forced` and fit for one.
pub(super) fn most_points(field: &Field<'_>, unit: UnitId, form: Option<Form>, forced: bool) -> Mp {
    let hurries = forced && form == Some(Form::Column) && special::may_force(field, unit);
    let more = if hurries { field.battle.tables.movement.forced_march } else { Mp::default() };
    allowance(field, unit, form) + more
}

/// Whether troops, guns or a wagon other than this unit fill the road through a hex.
fn road_is_taken(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let fills = |unit: UnitId| !field.card(unit).kind.is_staff();
    let side = field.card(unit).side;
    let mut others = field.stack(hex).iter().filter(|other| **other != unit);
    fills(unit) && others.any(|other| fills(*other) && field.card(*other).side == side)
}

/// Whether an enemy zone of control in a hex holds this unit. Friendly troops there shield one
/// that does not fight.
pub fn is_pinned_in(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    let card = field.card(unit);
    field.in_enemy_zone(card.side, hex)
        && !special::is_midstream(field, hex)
        && (card.kind.fights() || field.holder(hex) != Some(card.side))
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
    if road.is_none() && keeps_to_roads(field, unit) {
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
    match (road.filter(|_| !crowded && !road_is_taken(field, unit, to)), country) {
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
    // A line that gathers on one of its own hexes is there already.
    let gathering = field[unit].hex == Some(from) && field[unit].extension.contains(&to);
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
    if is_shut_out(field, unit, from.step(direction)) {
        return Err(Barrier::Enemy);
    }
    Ok(toll)
}

/// Whether a step over dry land into an empty hex costs a unit just what the table says.
pub(super) fn goes_by_the_table(field: &Field<'_>, unit: UnitId, form: Option<Form>) -> bool {
    let mud = special::muddied(field, unit, Toll::of(Mp::default(), "")).cost;
    let bound = field.card(unit).train || keeps_to_roads(field, unit);
    form != Some(Form::Unlimbered) && !bound && mud.0 == 0 && !special::is_spent(field, unit)
}

/// Rule 3.3: whether a unit is an army's wagon, of an army that allows it no other way.
fn keeps_to_roads(field: &Field<'_>, unit: UnitId) -> bool {
    let (card, army) = (field.card(unit), field.formation(field.card(unit).formation));
    card.kind == CounterKind::Wagon && army.level == Level::Army && !army.customs.trains_off_road
}

/// Rule 3.7: the hexes where a unit that is ready may enter. If the enemy blocks all of its
/// entries, they are the free hexes along the edge near them.
pub(crate) fn entries(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    let (board, named) = (&field.battle.board, &field[unit].entries);
    let free = |hex: &Hex| !is_shut_out(field, unit, *hex) && !is_pinned_in(field, unit, *hex);
    let mut open: Vec<Hex> = named.iter().copied().filter(free).collect();
    if open.is_empty() {
        let range = field.battle.tables.movement.blocked_entry.into();
        let on_edge =
            |hex: &Hex| board.in_play(*hex) && hex.neighbours().any(|next| !board.in_play(next));
        open.extend(
            named.iter().flat_map(|entry| entry.within(range)).filter(on_edge).filter(free),
        );
    }
    open
}

/// Rule 3.7: how far from its entry a unit that is off the map may go as it enters.
pub(super) fn entry_limit(field: &Field<'_>, unit: UnitId) -> Option<u32> {
    match &field.battle.forces.get(field[unit].force? as usize)?.start {
        Start::Arrives(arrival) => arrival.halts_within,
        _ => None,
    }
}

/// The price of the hex that a unit enters the map by: its best road's, or else its terrain's.
pub(super) fn entry_toll(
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
    let tolls = roads.filter(|_| !road_is_taken(field, unit, hex)).chain(country);
    tolls.min_by_key(|toll| toll.cost).ok_or(Barrier::Ground(terrain.name()))
}

/// A barrier in words.
pub(crate) fn barred(field: &Field<'_>, unit: UnitId, to: Hex, barrier: Barrier) -> Box<Mistake> {
    let (name, hex) = (field.name(unit), field.label(to));
    let (rule, why, remedy) = match barrier {
        Barrier::Ground(what @ ("creek" | "river")) => {
            ("16.2", format!("a {what} is in the way"), "cross at a bridge or a ford")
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
    let there: Vec<_> =
        field.fighters(hex).filter(|other| *other != unit).map(|other| field.name(other)).collect();
    let (name, place) = (field.name(unit), field.label(hex));
    let cause = format!("{name} has no room in {place}, with {} there", there.join(" and "));
    let most = limits.fire_points;
    let room = match limits.gun_points {
        Some(guns) => format!("troops of {most} fire points and {guns} gun points"),
        None => format!("{most} strength points, each gun among them"),
    };
    let remedy =
        format!("a hex holds {room}: stop elsewhere, or move the others on an earlier line");
    refuse("12.1", cause, remedy).marking(hex, "")
}
