//! The rule tables, as a scenario carries them. Each field is named as in the table file, whose
//! comments and the manual explain it.

#![allow(missing_docs)]

mod cells;
mod command;
mod weapons;

use std::sync::Arc;

use serde::Deserialize;

pub use cells::{FireResult, Ladder, Lowest, Reception, Row, Victor};
pub use command::Command;

pub use weapons::{Chart, Weapon};

use super::fire::Cover;
use super::movement::KnownSteps;
use super::{Morale, Officer, State};
use crate::fault::{Fault, Within, require};
use crate::fraction::{FirePoints, Mp};
use crate::hexmap::{FeatureKind, RoadKind, Terrain};
use crate::provenance::Provenance;
use crate::scenario::TrackFile;
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    /// None in revision 1.
    pub revision: Option<u32>,
    pub sources: SortedMap<String, Provenance>,
    pub turns: TrackFile,
    /// Where there are none, each strength point counts by itself.
    pub levels: Option<Ladder<FireLevel>>,
    pub stacking: Stacking,
    pub movement: Movement,
    pub fire: Fire,
    #[serde(default)]
    pub cover: SortedMap<Cover, Shelter>,
    #[serde(default)]
    pub supply: Supply,
    pub leaders: Leaders,
    pub stragglers: Stragglers,
    pub recovery: Recovery,
    pub morale: MoraleTable,
    pub assault: Assault,
    pub command: Command,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireLevel {
    pub name: String,
    pub from: u32,
    pub fire: FirePoints,
    pub assault: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stacking {
    pub fire_points: FirePoints,
    /// Where there is no limit for guns apart, each counts as a point of troops.
    pub gun_points: Option<u32>,
    pub firing_points: FirePoints,
    pub firing_guns: u32,
    /// In each hex of an extended line, where there are no fire levels to go by.
    pub least_part: u32,
    /// Where there is none, guns do not split.
    pub least_detachment: Option<u32>,
    pub most_detachment: Option<u32>,
    /// The most gun points that joining may give a battery.
    pub most_battery: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    pub forced_march: Mp,
    pub blocked_entry: u8,
    pub earthworks: Mp,
    pub line: Gait,
    pub column: Gait,
    pub mounted: Gait,
    pub limbered: Gait,
    pub wagon: Gait,
    pub leader: Gait,
}

/// One row of the movement table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gait {
    pub allowance: Mp,
    #[serde(default)]
    pub change: Mp,
    pub terrain: SortedMap<Terrain, Mp>,
    #[serde(default)]
    pub roads: SortedMap<RoadKind, Mp>,
    #[serde(default)]
    pub features: SortedMap<FeatureKind, Mp>,
    #[serde(default)]
    pub barred: Vec<FeatureKind>,
    /// Whether bridges are of no use to it.
    #[serde(default)]
    pub no_bridges: bool,
    pub stream: Mp,
    pub ford: Mp,
    pub level: Mp,
    pub slope: Mp,
    pub extreme_slope: Option<Mp>,
    #[serde(skip)]
    pub(crate) known: KnownSteps,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fire {
    pub half_rounds_up: u32,
    pub low_ammunition: u32,
    #[serde(default)]
    pub runs_out: bool,
    #[serde(default)]
    pub orchards_ignored: u8,
    #[serde(default)]
    pub batteries: SortedMap<Side, u64>,
    pub resupply_range: u32,
    pub night_sight: u32,
    /// 19.4: the visibility of the day turns on either side of night, the darkest first.
    #[serde(default)]
    pub twilight_sight: Vec<u32>,
    pub usual_gun_range: u32,
    pub unstinted_gun_range: Option<u32>,
    #[serde(default)]
    pub least_volley: FirePoints,
    pub gun_loss: Row<u8, 6>,
    /// What the ground that a battery stands on adds to that die.
    #[serde(default)]
    pub gun_loss_ground: SortedMap<FeatureKind, i8>,
    pub columns: Ladder<Column<u16, FireResult>>,
    #[serde(default)]
    pub weapons: SortedMap<String, Ladder<FirePoints>>,
    #[serde(default)]
    pub charts: SortedMap<String, Chart>,
    /// The range from which guns fire at half on all but guns and wagons.
    pub long_range: Option<u32>,
    pub shifts: FireShifts,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Supply {
    pub guns_per_round: u8,
    /// The hexes of a battery's supply path that need not be road.
    pub off_road: u8,
    pub wagon_load: u8,
    /// Where none are listed, any road will do.
    pub train_roads: Vec<RoadKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shelter {
    pub fire: i8,
    pub morale: i8,
}

/// The results of two dice, for totals of `from` and more.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "N: Deserialize<'de>, T: std::str::FromStr"))]
pub struct Column<N, T> {
    pub from: N,
    results: Row<T, 11>,
}

impl<N, T: Copy> Column<N, T> {
    pub fn result(&self, two_dice: u32) -> T {
        self.results.cell(two_dice as i32 - 1)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireShifts {
    pub up_slope: i8,
    pub low_ammunition: i8,
    pub from_swamp: i8,
    pub night: i8,
    pub trench: i8,
    pub exposed: i8,
    pub mounted: i8,
    pub to_flank: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leaders {
    pub killed: u32,
    pub wounded: u32,
    pub replacement: u8,
    #[serde(default)]
    pub seniors_take_over: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stragglers {
    pub disordered: i8,
    pub broken: i8,
    /// The last points of a unit, which never straggle.
    #[serde(default)]
    pub colour_guard: u8,
    pub light: [Row<u8, 8>; 5],
    pub heavy: [Row<u8, 8>; 5],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recovery {
    pub enemy_distance: u32,
    pub night: i8,
    pub results: [Row<u8, 6>; 5],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoraleTable {
    pub guns: Morale,
    pub start: [u8; 5],
    pub blood_lust_ends: u32,
    pub rally: i8,
    /// How far from the enemy a routed unit runs.
    #[serde(default)]
    pub flight: u8,
    pub results: [MoraleResult; 7],
    pub rows: Ladder<Row<Lowest, 7>>,
    pub shifts: MoraleShifts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoraleResult {
    pub state: State,
    #[serde(default)]
    pub back: u8,
    #[serde(default)]
    pub stragglers: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoraleShifts {
    pub trench: i8,
    pub with_guns: i8,
    pub shaken: i8,
    pub low_ammunition: i8,
    pub disorganized: i8,
    pub night: i8,
    pub wrecked: i8,
    pub division_wrecked: i8,
    pub defending: i8,
    pub attacking: i8,
    #[serde(default)]
    pub routed: i8,
    /// Revision 1 has this in place of `attacking`, against guns or a trench.
    #[serde(default)]
    pub attacking_works: i8,
    pub exposed: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assault {
    pub cost: Mp,
    /// For a whole unit of guns; where there is no figure, each gun counts.
    pub gun_points: Option<u8>,
    pub most_points: u8,
    pub against_wrecked: i8,
    pub against_wrecked_division: i8,
    /// The defender's fire may wreck one that went in sound.
    pub wrecked_attacker: i8,
    pub doubt_won_on: u32,
    pub loser_retreats: u8,
    /// The rows for 1:2, 1:1, 2:1 and so on.
    pub odds: Ladder<Row<Victor, 6>>,
}

impl Tables {
    /// Refuses the figures that would leave a unit in a state that cannot be, or take for ever.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let back = self.morale.results.iter().map(|result| result.back).max().unwrap_or(0);
        let figures = [
            ("stacking", "least_part", self.stacking.least_part, 1..=100),
            ("stacking", "least_detachment", self.stacking.least_detachment.unwrap_or(1), 1..=100),
            ("movement", "blocked_entry", self.movement.blocked_entry.into(), 0..=20),
            ("leaders", "replacement", self.leaders.replacement.into(), 0..=Officer::BEST.into()),
            ("morale", "flight", self.morale.flight.into(), 0..=24),
            ("supply", "off_road", self.supply.off_road.into(), 0..=20),
            ("morale", "results", back.into(), 0..=12),
            ("assault", "loser_retreats", self.assault.loser_retreats.into(), 0..=12),
        ];
        figures.into_iter().try_for_each(|(table, key, figure, range)| {
            let (least, most) = (range.start(), range.end());
            let fault = || format!("{figure} is out of range here: use {least} to {most}");
            require(range.contains(&figure), fault).within(key).within(table)
        })
    }

    /// The fire level of so many strength points; none for no men, or where there are no levels.
    pub fn level(&self, strength: u32) -> Option<&FireLevel> {
        self.levels.as_ref()?.all().iter().rfind(|level| level.from <= strength)
    }

    /// What so many strength points count for in firing and stacking.
    pub fn fire_points(&self, strength: u32) -> FirePoints {
        match self.levels {
            Some(_) => self.level(strength).map(|level| level.fire).unwrap_or_default(),
            None => FirePoints::whole(strength),
        }
    }

    /// What they count for in close combat.
    pub fn assault_points(&self, strength: u32) -> u32 {
        match self.levels {
            Some(_) => self.level(strength).map_or(0, |level| level.assault.into()),
            None => strength,
        }
    }

    /// What a point of artillery is called.
    pub fn gun_noun(&self) -> &'static str {
        if self.levels.is_some() { "gun point" } else { "gun" }
    }
}

impl Fire {
    /// The weapon of that name.
    pub fn weapon(&self, name: &str) -> Option<Weapon> {
        let chart = self.charts.get(name).map(|chart| Weapon::Chart(Arc::new(chart.clone())));
        chart.or_else(|| Some(Weapon::Factors(self.weapons.get(name)?.all().to_vec())))
    }

    /// The heading of a column, such as `7-8`.
    pub fn heading(&self, column: usize) -> String {
        let from = |column: usize| self.columns.all().get(column).map(|column| column.from);
        match (from(column).unwrap_or(0), from(column + 1)) {
            (from, None) => format!("{from}+"),
            (0, Some(next)) => format!("under {next}"),
            (from, Some(next)) if next.saturating_sub(1) <= from => from.to_string(),
            (from, Some(next)) => format!("{from}-{}", next - 1),
        }
    }
}

impl MoraleTable {
    /// The result of a roll, read as tens and units, on a row counted from 1.
    pub fn result(&self, row: usize, roll: u32) -> MoraleResult {
        let cells = &self.rows.rung(row as i32 - 1).0;
        let reached = cells.iter().rposition(|cell| cell.0.is_some_and(|lowest| lowest <= roll));
        reached.map(|column| self.results[column]).unwrap_or_default()
    }
}
