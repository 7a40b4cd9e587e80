//! Gettysburg's stone walls, sunken roads, railroad cuts and boulders.

use serde::Deserialize;

use super::volley::{self, Body};
use crate::hexmap::{Direction, FeatureKind, Hex, RoadKind};
use crate::rule_sets::brigade::rules::tables::Shelter;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, State, UnitId, movement, special};

/// Shelter along a hexside that is less than a trench's. It counts where the tables list it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    /// A stone wall, or breastworks.
    Wall,
    /// The bank of a sunken road.
    SunkenRoad,
}

fn has_feature(field: &Field<'_>, hex: Hex, kind: FeatureKind) -> bool {
    field.battle.board.cell(hex).is_some_and(|cell| cell.has(kind))
}

fn has_wall(field: &Field<'_>, hex: Hex, side: Direction) -> bool {
    field.battle.board.cell(hex).is_some_and(|cell| cell.side(side).wall)
}

/// What a unit that comes to a hex now would note as its `at_wall`.
pub(crate) fn hour_at_wall(field: &Field<'_>, unit: UnitId, hex: Hex) -> u16 {
    let (battle, position) = (field.battle, &field.position);
    // Its line may yet spread to a wall beside the hex.
    let walled = |near: Hex| Direction::ALL.into_iter().any(|side| has_wall(field, near, side));
    let counts = battle.tables.cover.contains_key(&Cover::Wall)
        && field.card(unit).kind.fights()
        && !position.phase.is_deployment()
        && hex.neighbours().any(walled);
    let turn = battle.track.number(position.time).filter(|_| counts);
    turn.map_or(0, |turn| {
        2 * turn as u16 + 1 + u16::from(position.side != battle.track.first_player())
    })
}

/// Whether a wall runs along that side, and no enemy across it was there first.
fn mans_wall(field: &Field<'_>, hex: Hex, side: Direction) -> bool {
    let since = |hex| field.fighters(hex).map(|unit| field[unit].at_wall).min();
    let across = hex.step(side);
    has_wall(field, hex, side)
        && (field.holder(across) == field.holder(hex)
            || since(across).is_none_or(|theirs| since(hex) <= Some(theirs)))
}

/// Whether that side of a sunken road is a bank: one that it does not run through, nor would if
/// it went on from its end.
fn is_bank(field: &Field<'_>, hex: Hex, side: Direction) -> bool {
    let sunken = |hex| has_feature(field, hex, FeatureKind::SunkenRoad);
    let ends_here = || {
        sunken(hex.step(side.opposite()))
            && hex.neighbours().filter(|next| sunken(*next)).count() == 1
    };
    sunken(hex) && !sunken(hex.step(side)) && !ends_here()
}

/// The cover that lies between a hex and each of these. A line through a corner counts in its
/// favour.
pub(super) fn cover(
    field: &Field<'_>,
    hex: Hex,
    from: impl Iterator<Item = Hex> + Clone,
) -> Option<Cover> {
    field.battle.tables.cover.keys().rev().copied().find(|cover| {
        let shelters = |side| match cover {
            Cover::Wall => {
                mans_wall(field, hex, side)
                    || special::breastwork_sides(field, hex).any(|dug| dug == side)
            }
            Cover::SunkenRoad => is_bank(field, hex, side),
        };
        from.clone().all(|enemy| hex.sides_toward(enemy).into_iter().any(shelters))
    })
}

/// Whether troops in a hex have cover against the nearest of the enemy.
pub(crate) fn has_cover(field: &Field<'_>, hex: Hex) -> bool {
    let enemy = field.holder(hex).and_then(|side| field.held(side.opponent()).nearest(hex));
    enemy.is_some_and(|(_, from)| cover(field, hex, [from].into_iter()).is_some())
}

/// The name and worth of a body's cover, unless it has left it or has a trench instead.
pub(crate) fn shelter<'a>(field: &Field<'a>, body: &Body) -> Option<(&'static str, &'a Shelter)> {
    let cover = body.cover.filter(|_| !body.charging && !volley::is_entrenched(field, body))?;
    let is_dug = special::breastwork_sides(field, body.hex).next().is_some();
    let wall = if is_dug { "breastworks" } else { "stone wall" };
    Some(([wall, "sunken road"][cover as usize], field.battle.tables.cover.get(&cover)?))
}

/// Where the worth of the cover of that name is printed.
pub(crate) fn source(shelter: &str) -> &'static str {
    if shelter == "breastworks" { "page 27" } else { "booklet" }
}

/// Page 27: whether all that strikes a body comes across its breastworks.
pub(crate) fn is_behind_breastworks(field: &Field<'_>, body: &Body) -> bool {
    let is_dug = || special::breastwork_sides(field, body.hex).next().is_some();
    body.behind_breastworks || (body.cover == Some(Cover::Wall) && is_dug())
}

/// Whether fire on a target would have to climb out of a railroad cut.
pub(super) fn is_hemmed_in(field: &Field<'_>, from: Hex, target: Hex) -> bool {
    let along = |side| movement::hexside(field, from, side).road == Some(RoadKind::Railroad);
    has_feature(field, from, FeatureKind::RailroadCut)
        && !from.sides_toward(target).into_iter().any(along)
}

/// Whether any of these hexes has boulders.
pub(crate) fn is_among_boulders(field: &Field<'_>, mut hexes: impl Iterator<Item = Hex>) -> bool {
    hexes.any(|hex| has_feature(field, hex, FeatureKind::Boulders))
}

impl Play<'_> {
    /// Troops or guns that have gone into or through boulders are shaken.
    pub(crate) fn stumble(&mut self, unit: UnitId, hexes: &[Hex]) {
        let state = &self.field[unit];
        if state.hex.is_some()
            && state.state < State::Shaken
            && is_among_boulders(&self.field, hexes.iter().copied())
        {
            self.set_state(unit, State::Shaken);
        }
    }
}
