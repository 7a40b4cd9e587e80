//! From what a player asks of a unit to the path that is signed.

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::orders::reader::Facing;
use crate::rule_sets::fire_and_fury::rules::movement::{self, Allowance, Mover};
use crate::rule_sets::fire_and_fury::rules::tables::Pace;
use crate::rule_sets::fire_and_fury::rules::turn::March;
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Form, leaders, maneuver};
use crate::rules::{Mistake, Target, UnitId, refuse};

/// Within so many hexes of the enemy, a line that is given no facing turns toward him.
const WARY: u32 = 8;

/// A brigade that is further than this from all its fellows has no place in their line.
const STRAYED: u32 = 6;

/// What a unit is to do, with its path still to be found. With nothing in it, the unit stands.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Errand {
    pub before: Option<Form>,
    pub way: Option<Way>,
    pub after: Option<Form>,
    pub face: Option<Facing>,
    pub attach: Option<UnitId>,
    pub detach: bool,
    pub charge: Option<Target>,
    pub breakthrough: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Way {
    /// Exactly these hexes.
    Path(Vec<Hex>),
    /// The cheapest path through these, ending in the last; with none, just onto the map.
    Through(Vec<Hex>),
    /// As near to the goal as this turn allows; `by_road` in march column.
    Toward { goal: Hex, by_road: bool },
}

/// The order that carries out an errand; none if it comes to standing still. Where no legal path
/// exists it takes the likeliest, so that the rules can say what is wrong with it.
pub fn plot(
    field: &Field<'_>,
    unit: UnitId,
    errand: &Errand,
) -> Result<Option<March>, Box<Mistake>> {
    if *errand == Errand::default() {
        return Ok(None);
    }
    let (state, arm) = (&field[unit], field.card(unit).arm);
    let mut march =
        March { attach: errand.attach, breakthrough: errand.breakthrough, ..March::of(unit) };
    march.before = errand.before.filter(|form| state.form != Some(*form));
    if let (None, Some(way)) = (errand.before, &errand.way) {
        let by_road = matches!(way, Way::Toward { by_road: true, .. });
        let may_change = maneuver::pace(field, unit).is_ok_and(|pace| pace == Pace::Full);
        let marching = Form::of(arm).last().copied().filter(|form| state.form != Some(*form));
        march.before = marching.filter(|_| (by_road && may_change) || arm == Arm::Battery);
    }
    march.after = errand.after.filter(|form| march.before.or(state.form) != Some(*form));
    let allowance = movement::allowance(field, &march)?;
    let charging = errand.charge.is_some();
    march.path = match (&errand.way, errand.attach) {
        (Some(Way::Path(path)), _) => path.clone(),
        (Some(Way::Through(points)), _) => through(field, unit, allowance, points, charging)?,
        (Some(Way::Toward { goal, .. }), _) => toward(field, unit, allowance, *goal, |_| true),
        (None, Some(brigade)) if arm == Arm::Leader => join(field, unit, allowance, brigade)?,
        (None, _) => Vec::new(),
    };
    if march.path.is_empty() {
        let waits = errand.way.is_some() && errand.before.is_none() && arm == Arm::Battery;
        march.before =
            march.after.take().or(march.before).filter(|form| !waits && state.form != Some(*form));
    }
    if let Some(target) = errand.charge {
        strike(field, &mut march, allowance, target, errand.way.is_some())?;
    }
    march.face = facing(field, &march, errand.face);
    Ok((march != March::of(unit) || errand.detach).then_some(march))
}

/// The facing that is asked for. Unasked, a line or guns that move or form near the enemy face him.
pub fn facing(field: &Field<'_>, march: &March, asked: Option<Facing>) -> Option<Direction> {
    let state = &field[march.unit];
    let end = march.path.last().copied().or(state.hex)?;
    let form = march.after.or(march.before).or(state.form);
    let toward = match asked {
        Some(Facing::Side(way)) => return Some(way),
        Some(Facing::Toward(target)) => target
            .hexes(|unit| field[unit].hexes())
            .into_iter()
            .min_by_key(|hex| end.distance(*hex)),
        None => {
            let fights = form.is_some_and(|form| !matches!(form, Form::March | Form::Limbered));
            let stirs =
                march.charge.is_none() && (!march.path.is_empty() || march.before.is_some());
            let enemy = field.nearest_enemy(end, field.card(march.unit).side);
            enemy.filter(|hex| fights && stirs && end.distance(*hex) <= WARY)
        }
    };
    toward.map(|hex| end.sides_toward(hex)[0])
}

/// The path that ends nearest to a goal, of those that end in a hex that `suits`. Guns, leaders
/// and march columns keep from the enemy's side.
pub fn toward(
    field: &Field<'_>,
    unit: UnitId,
    allowance: Allowance,
    goal: Hex,
    suits: impl Fn(Hex) -> bool,
) -> Vec<Hex> {
    let (card, home) = (field.card(unit), field[unit].hex);
    let shy = !card.arm.is_brigade() || allowance.form == Some(Form::March);
    let touches = |hex: Hex| hex.neighbours().any(|next| field.is_hostile(next, card.side));
    let distances = field.battle.distances(field.battle.gait(card.arm, allowance.form), goal, home);
    let routes = movement::routes(field, unit, allowance.form, allowance.inches, false).into_iter();
    let ends =
        routes.filter(|(hex, _)| Some(*hex) == home || (suits(*hex) && !(shy && touches(*hex))));
    let left = |hex: Hex| (distances.cost(hex).unwrap_or(u32::MAX), hex.distance(goal));
    ends.min_by_key(|(hex, route)| (left(*hex), route.cost))
        .map(|(_, route)| route.path)
        .unwrap_or_default()
}

fn through(
    field: &Field<'_>,
    unit: UnitId,
    allowance: Allowance,
    points: &[Hex],
    charging: bool,
) -> Result<Vec<Hex>, Box<Mistake>> {
    if let [end] = points
        && let Some(route) =
            movement::routes(field, unit, allowance.form, allowance.inches, charging).remove(end)
    {
        return Ok(route.path);
    }
    let first = points.first().copied();
    let entries =
        maneuver::entries(field, unit).iter().copied().filter(|_| field[unit].hex.is_none());
    let mut path =
        entries.min_by_key(|hex| first.map(|to| hex.distance(to))).into_iter().collect_vec();
    for &to in points {
        let Some(from) = path.last().copied().or(field[unit].hex) else { break };
        path.extend(likeliest(field, unit, allowance, from, to, charging)?);
    }
    Ok(path)
}

/// The cheapest way between two hexes, however long.
fn likeliest(
    field: &Field<'_>,
    unit: UnitId,
    allowance: Allowance,
    from: Hex,
    to: Hex,
    charging: bool,
) -> Result<Vec<Hex>, Box<Mistake>> {
    let battle = field.battle;
    Mover::new(field, unit, allowance, charging).likeliest_path(from, to).ok_or_else(|| {
        let what = battle
            .impassable(to)
            .map_or("no way there".to_owned(), |what| format!("{what}: impassable"));
        let cause = format!("{} cannot get to {}", field.name(unit), battle.board.label(to));
        refuse("4.2", cause, "choose another hex").marking(to, what)
    })
}

/// A leader's ride to the nearest hex of a brigade.
fn join(
    field: &Field<'_>,
    leader: UnitId,
    allowance: Allowance,
    brigade: UnitId,
) -> Result<Vec<Hex>, Box<Mistake>> {
    leaders::check_attachment(field, leader, brigade, field[brigade].hex)?;
    let mut routes = movement::routes(field, leader, allowance.form, allowance.inches, false);
    let reached =
        field[brigade].hexes().filter_map(|hex| routes.remove(&hex)).min_by_key(|route| route.cost);
    match reached {
        Some(route) => Ok(route.path),
        None => through(field, leader, allowance, field[brigade].hex.as_slice(), false),
    }
}

/// Gives an order the enemy hex that it charges and, unless its path is `fixed`, the way there.
fn strike(
    field: &Field<'_>,
    march: &mut March,
    allowance: Allowance,
    target: Target,
    fixed: bool,
) -> Result<(), Box<Mistake>> {
    let (unit, hexes) = (march.unit, target.hexes(|unit| field[unit].hexes()));
    let end = march.path.last().copied().or(field[unit].hex);
    let nearest = hexes.iter().copied().min_by_key(|hex| end.map(|end| end.distance(*hex)));
    march.charge = nearest;
    if fixed || !field.card(unit).arm.is_brigade() {
        return Ok(());
    }
    let charges = movement::charges(field, unit, allowance.form, allowance.inches);
    if let Some((route, hex)) = charges.into_iter().find(|(_, hex)| hexes.contains(hex)) {
        (march.path, march.charge) = (route.path, Some(hex));
    } else if let Some(hex) = nearest {
        march.path = through(field, unit, allowance, &[hex], true)?;
        march.path.pop();
    }
    Ok(())
}

/// Units that go toward a goal together, in the order in which they move, each with its own goal.
/// In an advance they keep their places about their middle; leaders follow the troops.
pub fn places(field: &Field<'_>, units: &[UnitId], goal: Hex, by_road: bool) -> Vec<(UnitId, Hex)> {
    let brigades = units.iter().filter(|unit| field.card(**unit).arm.is_brigade());
    let hexes = brigades.filter_map(|unit| field[*unit].hex).collect_vec();
    let spread = |hex: &Hex| hexes.iter().map(|other| hex.distance(*other)).sum::<u32>();
    let middle = hexes.iter().copied().min_by_key(spread).filter(|_| !by_road);
    let place = |unit: UnitId| {
        let fellow =
            |own: &Hex| hexes.iter().any(|hex| (1..=STRAYED).contains(&hex.distance(*own)));
        let offset = middle
            .zip(field[unit].hex.filter(fellow))
            .map(|(middle, hex)| goal.shifted(middle, hex));
        (unit, offset.filter(|hex| field.battle.impassable(*hex).is_none()).unwrap_or(goal))
    };
    let mut places = units.iter().copied().map(place).collect_vec();
    places.arrange_by(|(unit, _)| {
        (field.card(*unit).arm.kind(), field[*unit].hex.map_or(u32::MAX, |hex| hex.distance(goal)))
    });
    places
}

/// Where guns go that travel with other units: to the nearest brigade among them, and one with no
/// guns if they can. By themselves they would outrun the infantry on any road.
pub fn escort(field: &Field<'_>, guns: UnitId, company: &[UnitId]) -> Option<Hex> {
    let here = field[guns].hex.or(maneuver::entries(field, guns).first().copied())?;
    let brigades = company.iter().filter(|unit| field.card(**unit).arm.is_brigade());
    let places = brigades.flat_map(|unit| {
        let stranger = field.card(*unit).formation != field.card(guns).formation;
        field[*unit].hexes().map(move |hex| (stranger, hex))
    });
    let merit = |&(stranger, hex): &(bool, Hex)| {
        (stranger, field.crowder(guns, hex).is_some(), here.distance(hex))
    };
    places.min_by_key(merit).map(|(_, hex)| hex)
}

/// Where a leader does best to be: with the brigade that is in the middle of his command.
pub fn post(field: &Field<'_>, leader: UnitId) -> Option<Hex> {
    let own = field
        .troops(field.card(leader).side)
        .filter(|unit| leaders::commands(field, leader, *unit));
    let hexes = own.filter_map(|unit| field[unit].hex).collect_vec();
    hexes
        .iter()
        .copied()
        .min_by_key(|hex| hexes.iter().map(|other| hex.distance(*other)).sum::<u32>())
}
