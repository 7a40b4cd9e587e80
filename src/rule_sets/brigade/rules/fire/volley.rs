//! Rules 4.1 to 4.4 and 4.7: who can fire on whom, and on which column. No dice are rolled here.

use super::cover::{self, Cover, cover};
use crate::fraction::FirePoints;
use crate::hexmap::{FeatureKind, Hex, Obstacle};
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, sight, special};
use crate::side::Side;

/// The part of a unit that may fire out of one hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Firer {
    /// The unit.
    pub unit: UnitId,
    /// The hex.
    pub from: Hex,
    /// Its fire points or gun points, within the hex's limit and before range and disorder.
    pub weight: FirePoints,
}

/// One firer's part in a volley.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// Who fires.
    pub firer: Firer,
    /// The range; 0 in close combat.
    pub range: u32,
    /// What it adds to the total.
    pub points: FirePoints,
}

/// Why a firer cannot fire on a hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoShot {
    /// Its weapon does not carry so far.
    OutOfRange,
    /// It is low on ammunition, and the target is not adjacent.
    LowAmmunition,

    /// It stands in a railroad cut, and the target is not along it.
    InCut,
    /// The army has no artillery ammunition.
    NoRounds,
    /// The hex is not to its front.
    NotInFront,
    /// It is night.
    Dark,
    /// The weather hides the hex.
    Weather,
    /// Something is in the way.
    Hidden(Obstacle),
}

/// The units that take a volley or check morale together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    /// Their hex.
    pub hex: Hex,
    /// Those that fight, from the top down.
    pub units: Vec<UnitId>,
    /// The leaders with them.
    pub leaders: Vec<UnitId>,
    /// Whether they have left the hex's cover to make an assault.
    pub charging: bool,
    /// Whether all that strikes them comes across the face of earthworks.
    pub behind_works: bool,
    /// The lighter cover that all of it comes across.
    pub cover: Option<Cover>,
}

/// All fire on one hex, worked out as far as the dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volley {
    /// Who fires.
    pub shots: Vec<Shot>,
    /// On whom.
    pub target: Body,
    /// Whether any of it strikes the top unit's flank.
    pub flanked: bool,
    /// The total.
    pub points: FirePoints,
    /// The column for that total, counted from 0.
    pub base_column: usize,
    /// The column shifts.
    pub shifts: Modifiers,
    /// The column that is rolled on.
    pub column: usize,
}

/// Everyone in a hex, standing in its cover.
pub(crate) fn body(field: &Field<'_>, hex: Hex) -> Body {
    Body {
        hex,
        units: field.fighters(hex).collect(),
        leaders: field.leaders(hex).collect(),
        charging: false,
        behind_works: false,
        cover: None,
    }
}

/// The same units, as struck from those hexes. A line through a corner counts in their favour.
pub(crate) fn struck_from(
    field: &Field<'_>,
    body: Body,
    from: impl Iterator<Item = Hex> + Clone,
) -> Body {
    let cell = field.battle.board.cell(body.hex);
    let faced = |side| cell.is_some_and(|cell| cell.side(side).earthworks);
    let behind_works = from.clone().all(|hex| body.hex.sides_toward(hex).into_iter().any(faced));
    Body { behind_works, cover: cover(field, body.hex, from), ..body }
}

/// A side's artillery ammunition.
pub fn rounds(field: &Field<'_>, side: Side) -> u16 {
    field.position.ammunition.get(&side).copied().unwrap_or(0)
}

/// Rule 4.1: which of these units fire out of their hex, from the top until its limits are met.
pub(crate) fn firers_among(
    field: &Field<'_>,
    hex: Hex,
    units: impl IntoIterator<Item = UnitId>,
) -> Vec<Firer> {
    let limits = &field.battle.tables.stacking;
    let (mut small_arms, mut guns) = (limits.firing_points, FirePoints::whole(limits.firing_guns));
    let able = |unit: &UnitId| field[*unit].can_fire() && !field[*unit].no_ammunition;
    let firers = units.into_iter().filter(able).map(|unit| {
        let strength = field.strength_in(unit, hex);
        let (left, offered) = match field.card(unit).is_guns() {
            true => (&mut guns, FirePoints::whole(strength)),
            false => (&mut small_arms, field.battle.tables.fire_points(strength)),
        };
        let weight = offered.min(*left);
        *left = left.less(weight);
        Firer { unit, from: hex, weight }
    });
    firers.filter(|firer| firer.weight.0 > 0).collect()
}

/// Rule 4.1: who fires out of a hex.
pub(crate) fn firers(field: &Field<'_>, hex: Hex) -> Vec<Firer> {
    firers_among(field, hex, field.fighters(hex))
}

/// The furthest that a unit's weapon carries.
pub(crate) fn longest_range(field: &Field<'_>, unit: UnitId) -> u32 {
    field.card(unit).weapon.len().saturating_sub(1) as u32
}

/// Rules 4.2 and 4.3: a firer's points at a range, whatever lies between.
pub(crate) fn shot_at_range(field: &Field<'_>, firer: Firer, range: u32) -> Result<Shot, NoShot> {
    let card = field.card(firer.unit);
    let factor = card.weapon.get(range as usize).filter(|factor| factor.0 > 0);
    let points = firer.weight.times(*factor.ok_or(NoShot::OutOfRange)?);
    if card.is_guns() && rounds(field, card.side) == 0 {
        return Err(NoShot::NoRounds);
    }
    if range > 1 && field.is_low(firer.unit, firer.from) {
        return Err(NoShot::LowAmmunition);
    }
    let disorganized = field[firer.unit].state == State::Disorganized;
    Ok(Shot { firer, range, points: if disorganized { points.half() } else { points } })
}

/// A firer's shot at a hex in the fire phase.
pub(crate) fn shot(field: &Field<'_>, firer: Firer, target: Hex) -> Result<Shot, NoShot> {
    let shot = shot_at_range(field, firer, firer.from.distance(target))?;
    check_sight(field, firer.unit, firer.from, target).map(|()| shot)
}

/// Whether a unit in one hex has another before it, and can see it.
pub(crate) fn check_sight(
    field: &Field<'_>,
    unit: UnitId,
    from: Hex,
    target: Hex,
) -> Result<(), NoShot> {
    let range = from.distance(target);
    let ahead = from.sides_toward(target).into_iter().any(|side| field.fronts(unit, side));
    if range == 0 || !ahead {
        return Err(NoShot::NotInFront);
    }
    if cover::is_hemmed_in(field, from, target) {
        return Err(NoShot::InCut);
    }
    sight::check_visibility(field, range)?;
    sight::obstacle(field, Some(field.card(unit).side), from, target)
        .map_or(Ok(()), |obstacle| Err(NoShot::Hidden(obstacle)))
}

/// Rule 2.5: whether a unit in one hex is struck in the flank from another. A line through a
/// corner counts in its favour.
pub(crate) fn is_flanked(field: &Field<'_>, unit: UnitId, hex: Hex, from: Hex) -> bool {
    !hex.sides_toward(from).into_iter().any(|side| field.fronts(unit, side))
}

/// Whether these units have the shelter of a trench.
pub(crate) fn is_entrenched(field: &Field<'_>, body: &Body) -> bool {
    let cell = field.battle.board.cell(body.hex);
    let has = |kind| cell.is_some_and(|cell| cell.has(kind));
    !body.charging && (body.behind_works || has(FeatureKind::Trench) || has(FeatureKind::Fort))
}

/// Whether a hex is a sunken road, whose bank helps against fire and fear but not in a melee.
pub(crate) fn is_sunken(field: &Field<'_>, hex: Hex) -> bool {
    field.battle.board.cell(hex).is_some_and(|cell| cell.has(FeatureKind::SunkenRoad))
}

/// The word for a trench's shelter in that hex.
pub(crate) fn shelter_name(field: &Field<'_>, hex: Hex) -> &'static str {
    if is_sunken(field, hex) { FeatureKind::SunkenRoad } else { FeatureKind::Trench }.name()
}

/// Rule 4.4: the total, the shifts and the column.
pub(crate) fn volley(field: &Field<'_>, shots: Vec<Shot>, target: Body) -> Volley {
    let target = struck_from(field, target, shots.iter().map(|shot| shot.firer.from));
    let table = &field.battle.tables.fire;
    let struck = |top: &UnitId| {
        shots.iter().any(|shot| is_flanked(field, *top, target.hex, shot.firer.from))
    };
    let flanked = !target.charging && target.units.first().is_some_and(struck);
    let mut shifts = firer_shifts(field, &shots, &target);
    if is_entrenched(field, &target) {
        shifts.add(shelter_name(field, target.hex), table.shifts.trench);
    }
    if let Some((name, shelter)) = cover::shelter(field, &target) {
        shifts.add(name, shelter.fire);
    }
    special::fire_shifts(field, &shots, &target, &mut shifts);
    if let Some(&top) = target.units.first() {
        let (form, state) = (field[top].form, field[top].state);
        if form == Some(Form::Mounted) {
            shifts.add("mounted", table.shifts.mounted);
        } else {
            let causes = [
                (form == Some(Form::Column), "in column"),
                (form == Some(Form::Limbered), "limbered"),
                (flanked, "flank"),
                (state == State::Disorganized, "disorganized"),
                (state == State::Routed, "routed"),
            ];
            shifts.add_once(&causes, table.shifts.exposed);
        }
    }
    let points: FirePoints = shots.iter().map(|shot| shot.points).sum();
    let base = table.columns.climb(|column| u32::from(column.from) <= points.floor());
    let column = table.columns.hold(base + shifts.total());
    Volley { shots, target, flanked, points, base_column: base as usize, shifts, column }
}

fn firer_shifts(field: &Field<'_>, shots: &[Shot], target: &Body) -> Modifiers {
    let (board, table) = (&field.battle.board, &field.battle.tables.fire.shifts);
    let firers = || shots.iter().map(|shot| shot.firer);
    let up_slope = |firer: Firer| {
        target.hex.sides_toward(firer.from).into_iter().any(|side| {
            board.cell(target.hex).is_some_and(|cell| cell.side(side).slope.is_some())
                && board.height(target.hex) > board.height(target.hex.step(side))
        })
    };
    let in_swamp =
        |firer: Firer| board.cell(firer.from).is_some_and(|cell| cell.terrain.is_swamp());
    let to_flank = |firer: Firer| is_flanked(field, firer.unit, firer.from, target.hex);
    let mut shifts = Modifiers::default();
    shifts.add_once(&[(firers().all(up_slope), "up a slope")], table.up_slope);
    let low = firers().any(|firer| field.is_low(firer.unit, firer.from));
    shifts.add_once(&[(low, "low ammunition")], table.low_ammunition);
    shifts.add_once(&[(firers().any(in_swamp), "from a swamp")], table.from_swamp);
    shifts.add_once(&[(field.is_night(), "night")], table.night);
    let turned = target.charging && firers().next().is_some_and(to_flank);
    shifts.add_once(&[(turned, "to its flank")], table.to_flank);
    shifts
}
