//! 12.3, 20.1, 20.4 and 26.3: who can fire on whom, and on which column. No dice are rolled here.

use super::cover::{self, Cover, cover};
use super::supply;
use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::{FeatureKind, Hex, Obstacle};
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, fieldworks, sight, special};
use crate::rules::CounterKind;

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
    /// Why that is less than the chart gives.
    pub halved: Halved,
}

/// The reasons for which a firer's points are halved, once for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Halved {
    /// 20.1.
    pub disorganized: bool,
    /// 27.0 and 27.1: guns with no ammunition, or no path to it.
    pub unsupplied: bool,
    /// 26.3a: guns far off, on another target than guns or a wagon.
    pub long_range: bool,
}

impl Halved {
    fn apply(self, points: FirePoints) -> FirePoints {
        let causes = [self.disorganized, self.unsupplied, self.long_range];
        causes.into_iter().filter(|cause| *cause).fold(points, |points, _| points.half())
    }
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
    /// Those of them that the fire is aimed at, if not the top one.
    pub singled_out: Vec<UnitId>,
    /// The leaders with them.
    pub leaders: Vec<UnitId>,
    /// Whether they have left the hex's cover to make an assault.
    pub charging: bool,
    /// Whether all that strikes them comes across the face of earthworks.
    pub behind_works: bool,
    /// Page 27: whether all of it comes across breastworks, and they have nothing better.
    pub behind_breastworks: bool,
    /// The lighter cover that all of it comes across.
    pub cover: Option<Cover>,
}

impl Body {
    /// 12.3, 26.2 and 28.2e: who takes the casualties, in turn. That is the top unit alone, but
    /// guns share theirs, and wagons are hit where nobody else is.
    pub fn struck(&self, field: &Field<'_>) -> Vec<UnitId> {
        let of_kind = |all: &[UnitId], kind| {
            all.iter().copied().filter(|unit| field.card(*unit).kind == kind).collect_vec()
        };
        match self.units.first() {
            _ if !self.singled_out.is_empty() => self.singled_out.clone(),
            Some(top) if field.card(*top).is_guns() => of_kind(&self.units, CounterKind::Artillery),
            Some(top) => vec![*top],
            None => of_kind(field.stack(self.hex), CounterKind::Wagon),
        }
    }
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

impl Volley {
    /// Page 27: the row of the Fire Table that a throw is read on.
    pub fn row(&self, roll: u32) -> u32 {
        roll.saturating_sub(self.target.behind_breastworks.into())
    }
}

/// Everyone in a hex, standing in its cover.
pub(crate) fn body(field: &Field<'_>, hex: Hex) -> Body {
    Body {
        hex,
        units: field.fighters(hex).collect_vec(),
        singled_out: Vec::new(),
        leaders: field.leaders(hex).collect_vec(),
        charging: false,
        behind_works: false,
        behind_breastworks: false,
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
    let behind_works = from.clone().all(|hex| body.hex.sides_toward(hex).into_iter().any(faced))
        || fieldworks::is_trenched(field, body.hex, from.clone());
    let body = Body { behind_works, cover: cover(field, body.hex, from.clone()), ..body };
    let exposed = !body.charging && !is_entrenched(field, &body);
    Body { behind_breastworks: exposed && fieldworks::is_covered(field, body.hex, from), ..body }
}

/// 12.3: which of these units fire out of their hex, from the top until its limits are met.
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
            false => (&mut small_arms, field.fire_points(unit, strength)),
        };
        let weight = offered.min(*left);
        *left = left.less(weight);
        Firer { unit, from: hex, weight }
    });
    firers.filter(|firer| firer.weight.0 > 0).collect_vec()
}

/// Who fires out of a hex.
pub(crate) fn firers(field: &Field<'_>, hex: Hex) -> Vec<Firer> {
    firers_among(field, hex, field.fighters(hex))
}

/// The furthest that a unit's weapon carries.
pub(crate) fn longest_range(field: &Field<'_>, unit: UnitId) -> u32 {
    field.card(unit).weapon.range()
}

/// A firer's points if it fired alone. Those of guns are settled with the whole volley.
pub(super) fn lone_shot(field: &Field<'_>, firer: Firer, range: u32) -> Result<Shot, NoShot> {
    let points =
        field.card(firer.unit).weapon.points(firer.weight, range).ok_or(NoShot::OutOfRange)?;
    if range > 1 && field.is_low(firer.unit, firer.from) {
        return Err(NoShot::LowAmmunition);
    }
    let disorganized = field[firer.unit].wing(firer.from).state == State::Disorganized;
    let halved = Halved { disorganized, ..Halved::default() };
    Ok(Shot { firer, range, points: halved.apply(points), halved })
}

/// A firer's shot at a hex in the fire phase.
pub(crate) fn shot(field: &Field<'_>, firer: Firer, target: Hex) -> Result<Shot, NoShot> {
    let shot = super::shot_at_range(field, firer, firer.from.distance(target))?;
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
    if range == 0 || !super::is_ahead(field, unit, from, target) {
        return Err(NoShot::NotInFront);
    }
    if cover::is_hemmed_in(field, from, target) {
        return Err(NoShot::InCut);
    }
    sight::check_visibility(field, range)?;
    sight::obstacle(field, Some(field.card(unit).side), from, target)
        .map_or(Ok(()), |obstacle| Err(NoShot::Hidden(obstacle)))
}

/// The line between front and flank belongs to the flank.
pub(super) fn lies_ahead(field: &Field<'_>, unit: UnitId, hex: Hex, other: Hex) -> bool {
    hex.sides_toward(other).into_iter().all(|side| field.fronts(unit, hex, side))
}

/// 13.0a: whether a unit in one hex is struck in the flank from another.
pub(crate) fn is_flanked(field: &Field<'_>, unit: UnitId, hex: Hex, from: Hex) -> bool {
    !super::is_ahead(field, unit, hex, from)
}

/// Whether these units have the shelter of a trench.
pub(crate) fn is_entrenched(field: &Field<'_>, body: &Body) -> bool {
    let cell = field.battle.board.cell(body.hex);
    let has = |kind| cell.is_some_and(|cell| cell.has(kind));
    !body.charging && (body.behind_works || has(FeatureKind::Trench) || has(FeatureKind::Fort))
}

/// Whether a hex is a sunken road.
pub(crate) fn is_sunken(field: &Field<'_>, hex: Hex) -> bool {
    field.battle.board.cell(hex).is_some_and(|cell| cell.has(FeatureKind::SunkenRoad))
}

/// The word for a trench's shelter in that hex.
pub(crate) fn shelter_name(field: &Field<'_>, hex: Hex) -> &'static str {
    if is_sunken(field, hex) { FeatureKind::SunkenRoad } else { FeatureKind::Trench }.name()
}

/// 26.3 and 27.0: settles the guns' points. Those in one column of the chart are counted together,
/// and each is credited with what it adds. The last rounds go to the first guns.
fn pool_guns(field: &Field<'_>, shots: &mut [Shot], target: &Body) {
    let struck = target.struck(field).first().map(|unit| field.card(*unit).kind);
    let large = matches!(struck, Some(CounterKind::Artillery | CounterKind::Wagon));
    let (long, mut loaded) = (field.battle.tables.fire.long_range, 0);
    for place in 0..shots.len() {
        let (Shot { firer, range, mut halved, .. }, card) =
            (shots[place], field.card(shots[place].firer.unit));
        if !card.is_guns() {
            continue;
        }
        loaded += firer.weight.floor();
        halved.long_range = !large && long.is_some_and(|long| range >= long);
        halved.unsupplied = supply::rounds_for(field, loaded)
            > supply::rounds(field, card.side).into()
            || !supply::is_supplied(field, card.side, firer.from);
        let pooled = shots[..place].iter().filter(|other| {
            let theirs = field.card(other.firer.unit);
            theirs.is_guns()
                && other.halved == halved
                && card.weapon.pools(range, &theirs.weapon, other.range)
        });
        let before: FirePoints = pooled.map(|other| other.firer.weight).sum();
        let points = |weight| card.weapon.points(weight, range).unwrap_or_default();
        let points = halved.apply(points(before + firer.weight).less(points(before)));
        shots[place] = Shot { firer, range, points, halved };
    }
}

pub(super) fn work_out(field: &Field<'_>, mut shots: Vec<Shot>, target: Body) -> Volley {
    pool_guns(field, &mut shots, &target);
    let (target, flanked, shifts) = shifts(field, &shots, target);
    let columns = &field.battle.tables.fire.columns;
    let points: FirePoints = shots.iter().map(|shot| shot.points).sum();
    let base = columns.climb(|column| u32::from(column.from) <= points.floor());
    let column = columns.hold(base + shifts.total());
    Volley { shots, target, flanked, points, base_column: base as usize, shifts, column }
}

/// Page 35: the target with its cover, whether it is flanked, and the column shifts. Each line of
/// the chart counts once.
pub(super) fn shifts(field: &Field<'_>, shots: &[Shot], target: Body) -> (Body, bool, Modifiers) {
    let target = struck_from(field, target, shots.iter().map(|shot| shot.firer.from));
    let (table, hex) = (&field.battle.tables.fire.shifts, target.hex);
    let top = target.singled_out.first().or(target.units.first()).copied();
    let struck = |top| shots.iter().any(|shot| is_flanked(field, top, hex, shot.firer.from));
    let flanked = !target.charging && top.is_some_and(struck);
    let mut shifts = firer_shifts(field, shots, &target);
    shifts.add_by(
        "20.4c",
        &[(is_entrenched(field, &target), shelter_name(field, hex))],
        table.trench,
    );
    if let Some((name, shelter)) = cover::shelter(field, &target) {
        shifts.add_by(cover::source(name), &[(true, name)], shelter.fire);
    }
    special::fire_shifts(field, shots, &target, &mut shifts);
    if let Some(top) = top {
        let (form, state) = (field[top].form, field[top].wing(hex).state);
        let causes = [
            (form == Some(Form::Column), "in column"),
            (form == Some(Form::Limbered), "limbered"),
            (flanked, "flank"),
            (state == State::Disorganized, "disorganized"),
            (state == State::Routed, "routed"),
        ];
        shifts.add_by("20.4b", &causes, table.exposed);
        shifts.add_by("20.4b", &[(form == Some(Form::Mounted), "mounted")], table.mounted);
    }
    (target, flanked, shifts)
}

fn firer_shifts(field: &Field<'_>, shots: &[Shot], target: &Body) -> Modifiers {
    let (board, table) = (&field.battle.board, &field.battle.tables.fire.shifts);
    let firers = || shots.iter().map(|shot| shot.firer);
    let up_slope = |firer: Firer| {
        let sloped =
            |side| board.cell(target.hex).is_some_and(|cell| cell.side(side).slope.is_some());
        board.height(firer.from) < board.height(target.hex)
            && target.hex.sides_toward(firer.from).into_iter().any(sloped)
    };
    let in_swamp =
        |firer: Firer| board.cell(firer.from).is_some_and(|cell| cell.terrain.is_swamp());
    let to_flank = |firer: Firer| is_flanked(field, firer.unit, firer.from, target.hex);
    let mut shifts = Modifiers::default();
    // 23.1h: in close combat the attacker counts as in the hex that he came from.
    shifts.add_by("20.4c", &[(firers().all(up_slope), "up a slope")], table.up_slope);
    let low = firers().any(|firer| field.is_low(firer.unit, firer.from));
    shifts.add_by("28.1", &[(low, "low ammunition")], table.low_ammunition);
    shifts.add_by("booklet", &[(firers().any(in_swamp), "from a swamp")], table.from_swamp);
    shifts.add_by("29.0a", &[(field.is_night(), "night")], table.night);
    let turned = target.charging && firers().next().is_some_and(to_flank);
    shifts.add_by("23.1k", &[(turned, "to its flank")], table.to_flank);
    shifts
}
