//! Rule 9.5: boats that fire from any point of the river, and need not see their target.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::{Board, Hex, Terrain};
use crate::rule_sets::fire_and_fury::rules::Field;
use crate::rule_sets::fire_and_fury::rules::fire::{Firer, Shot, obstacle};
use crate::rules::UnitId;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    fire: Vec<Band>,
}

/// A boat's fire out to so many inches from the bank.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Band {
    within: u8,
    points: FirePoints,
    /// Whether the boat must see its target for this.
    #[serde(default)]
    in_sight: bool,
}

pub(super) struct Gunboats {
    fire: Vec<Band>,
    /// The hexes of open water that touch the land.
    shore: Vec<Hex>,
}

impl File {
    pub fn build(self, board: &Board) -> Gunboats {
        let is_water = |hex| board.cell(hex).map(|cell| cell.terrain == Terrain::Water);
        let touches_land = |hex: Hex| hex.neighbours().any(|next| is_water(next) == Some(false));
        let shore = board.hexes().filter(|hex| is_water(*hex) == Some(true) && touches_land(*hex));
        Gunboats { fire: self.fire, shore: shore.collect_vec() }
    }
}

impl Gunboats {
    pub fn title(&self) -> String {
        let reach = self.fire.iter().map(|band| band.within).max().unwrap_or(0);
        format!("Gunboats fire on anything within {reach}\" of the river")
    }
}

/// A gunboat's shot, by the first band that bears, at the nearest part of a target.
pub(crate) fn gunboat_shot(field: &Field<'_>, firer: Firer, target: UnitId) -> Option<Shot> {
    let rule = field.battle.special.gunboats.as_ref()?;
    rule.fire.iter().find_map(|band| {
        let reach = field.battle.tables.hexes(band.within);
        let bears = |water: Hex, hex: Hex| {
            water.distance(hex) <= reach
                && !(band.in_sight && obstacle(field, water, hex).is_some())
        };
        let inland = |hex: Hex| {
            let berths = rule.shore.iter().filter(|water| bears(**water, hex));
            Some((berths.map(|water| water.distance(hex)).min()?, hex))
        };
        let (range, at) = field[target].hexes().filter_map(inland).min()?;
        Some(Shot { firer, at, range, points: band.points, factors: Vec::new() })
    })
}
