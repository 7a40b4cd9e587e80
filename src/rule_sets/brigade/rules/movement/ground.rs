//! What the ground costs to cross, whoever stands on it.

use super::bridges;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{CrossingKind, Direction, EdgeKind, Hex};
use crate::rule_sets::brigade::rules::Field;
use crate::rule_sets::brigade::rules::tables::Gait;

/// The price of one step, and what makes it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Toll {
    /// The movement points.
    pub cost: Mp,
    /// The road, or else the terrain, its feature, the water, the climb and earthworks; any may be empty.
    pub reasons: [&'static str; 5],
    /// Whether it goes from hex to hex by neither a road nor a river's ford.
    pub across_country: bool,
}

impl Toll {
    /// A price with one reason.
    pub fn of(cost: Mp, reason: &'static str) -> Toll {
        Toll { cost, reasons: [reason, "", "", "", ""], across_country: false }
    }

    /// Such as `woods, uphill: 3 MP`.
    pub fn describe(&self) -> String {
        let reasons = self.reasons.into_iter().filter(|reason| !reason.is_empty()).collect_vec();
        format!("{}: {} MP", reasons.join(", "), self.cost)
    }
}

/// 16.2a: the rate along a road out of a hex by that side, if one helps this mover.
pub(crate) fn road_toll(
    field: &Field<'_>,
    gait: &Gait,
    from: Hex,
    direction: Direction,
) -> Option<Toll> {
    let road = bridges::hexside(field, from, direction).road?;
    field.battle.board.in_play(from.step(direction)).then_some(())?;
    Some(Toll::of(*gait.roads.get(&road)?, road.name()))
}

/// 16.2: the price of a step across country, or the name of what bars it.
pub(super) fn country_toll(
    field: &Field<'_>,
    gait: &Gait,
    from: Hex,
    direction: Direction,
) -> Result<Toll, &'static str> {
    let (Some(here), Some(there)) =
        (field.battle.board.cell(from), field.battle.board.cell(from.step(direction)))
    else {
        return Err("edge of the map");
    };
    if !field.battle.board.in_play(from.step(direction)) {
        return Err("ground out of play");
    }
    let side = bridges::hexside(field, from, direction);
    let terrain = *gait.terrain.get(&there.terrain).ok_or(there.terrain.name())?;
    let water = match (side.water, side.crossing) {
        (None, _) => (Mp::default(), ""),
        (_, Some(CrossingKind::Bridge)) if !gait.no_bridges => (Mp::default(), ""),
        (Some(EdgeKind::Stream), _) => (gait.stream, "stream"),
        (Some(_), Some(CrossingKind::Ford)) => (gait.ford, "ford"),
        (Some(_), Some(CrossingKind::Bridge)) => return Err("bridge"),
        (Some(water), None) => return Err(water.name()),
    };
    let levels = u32::from(there.height.saturating_sub(here.height));
    let slope = match side.slope {
        Some(EdgeKind::ExtremeSlope) => {
            (gait.extreme_slope.ok_or("extreme slope")?, "extreme slope")
        }
        Some(_) if levels > 0 => (gait.slope, "up a slope"),
        _ => (Mp::default(), ""),
    };
    let uphill = (gait.level.times(Mp::whole(levels)), "uphill");
    let climb = if slope.0 >= uphill.0 { slope } else { uphill };
    let dug = here.is_dug(direction) || there.is_dug(direction.opposite());
    let works =
        (if dug { field.battle.tables.movement.earthworks } else { Mp::default() }, "earthworks");
    if let Some(bar) = there.features().find(|kind| gait.barred.contains(kind)) {
        return Err(bar.name());
    }
    // Of several features only the dearest counts.
    let rough = there.features().filter_map(|kind| Some((*gait.features.get(&kind)?, kind.name())));
    let rough = rough.max().unwrap_or_default();
    let named = |(cost, name): (Mp, &'static str)| if cost.0 > 0 { name } else { "" };
    Ok(Toll {
        cost: terrain + rough.0 + water.0 + climb.0 + works.0,
        reasons: [there.terrain.name(), named(rough), named(water), named(climb), named(works)],
        across_country: true,
    })
}

/// The cheaper of road and country.
pub fn toll(
    field: &Field<'_>,
    gait: &Gait,
    from: Hex,
    direction: Direction,
) -> Result<Toll, &'static str> {
    match (road_toll(field, gait, from, direction), country_toll(field, gait, from, direction)) {
        (Some(road), Ok(country)) if country.cost < road.cost => Ok(country),
        (Some(road), _) => Ok(road),
        (None, country) => country,
    }
}
