//! The rule tables, as the scenario carries them. Distances are inches of the table.

#![allow(missing_docs)]

use serde::Deserialize;

use crate::fault::{Fault, Within, require};
use crate::fraction::{FirePoints, Parts};
use crate::hexmap::{FeatureKind, Terrain};
use crate::provenance::Provenance;
use crate::scenario::TrackFile;
use crate::side::Side;
use crate::sorted::SortedMap;

/// A distance on the table, or a factor of one, in twelfths.
pub type Inches = Parts<12>;

/// A row of a table that is read by a roll.
pub trait Row {
    /// The lowest roll that gives it; none for the last row, which takes all the rest.
    fn from(&self) -> Option<i8>;
}

/// Rows from the highest roll down, so that every roll falls in exactly one.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<R>", bound = "R: Row + Deserialize<'de>")]
pub struct Rows<R> {
    upper: Vec<R>,
    last: R,
}

impl<R: Row> TryFrom<Vec<R>> for Rows<R> {
    type Error = &'static str;

    fn try_from(mut upper: Vec<R>) -> Result<Self, Self::Error> {
        let descends = upper.is_sorted_by(|above, below| above.from() > below.from());
        let last = upper.pop().filter(|last| descends && last.from().is_none());
        let advice = "list the rows from the highest `from` down, and end with one that has none";
        Ok(Rows { upper, last: last.ok_or(advice)? })
    }
}

impl<R: Row> Rows<R> {
    /// The row that a roll falls in.
    pub fn at(&self, roll: i32) -> &R {
        let reached = |row: &&R| row.from().map(i32::from) <= Some(roll);
        self.upper.iter().find(reached).unwrap_or(&self.last)
    }

    /// Every row, from the highest down.
    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.upper.iter().chain([&self.last])
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    /// None in revision 1.
    pub revision: Option<u32>,
    pub sources: SortedMap<String, Provenance>,
    /// The width of a hex.
    pub hex: u8,
    /// Musket range, as the maneuver and charge tables mean it.
    pub engaged: u8,
    pub turns: TrackFile,
    pub stands: Stands,
    pub maneuver: ManeuverTable,
    pub movement: Movement,
    pub ground: GroundTable,
    pub fire: FireTable,
    pub charge: ChargeTable,
    pub points: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stands {
    pub per_hex: u8,
    pub column_front: u8,
    pub removed_at: u8,
    pub grades: SortedMap<String, Grade>,
}

/// The shares of its stands at which a brigade is worn and spent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub worn: Parts<300>,
    pub spent: Parts<300>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ManeuverTable {
    pub command_radius: u8,
    pub leader: i8,
    pub attached: i8,
    pub exceptional: i8,
    pub column: i8,
    pub fresh: i8,
    pub spent: i8,
    pub good_order: Rows<ManeuverRow>,
    pub disordered: Rows<ManeuverRow>,
}

/// How far a unit may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    /// Half a move, with no change of formation.
    Half,
    Full,
}

/// How far a unit is driven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Back {
    /// One hex.
    Step,
    /// Out of musket range.
    Clear,
    /// A full move.
    Full,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ManeuverRow {
    from: Option<i8>,
    pub name: String,
    pub pace: Option<Pace>,
    pub back: Option<Back>,
    #[serde(default)]
    pub loses: u8,
    #[serde(default)]
    pub recovers: bool,
    #[serde(default)]
    pub quits: bool,
}

impl Row for ManeuverRow {
    fn from(&self) -> Option<i8> {
        self.from
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    pub foot: Rate,
    pub horse: Rate,
    pub guns: Rate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rate {
    pub inches: u8,
    pub road: Inches,
    pub rough: Inches,
    pub ford: u8,
    pub friends: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroundTable {
    pub terrain: SortedMap<Terrain, Ground>,
    pub features: SortedMap<FeatureKind, Ground>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ground {
    pub rough: bool,
    pub impassable: bool,
    pub fire: i8,
    pub charge: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireTable {
    pub ranges: Vec<u8>,
    pub exposed: i8,
    pub lowest_roll: i8,
    pub highest_roll: i8,
    pub mishap: u8,
    pub leader_falls: u8,
    pub columns: Vec<FirePoints>,
    pub union: Weapons,
    pub confederate: Weapons,
    /// The worst first.
    pub results: Vec<FireRow>,
}

/// The fire points of a stand or a battery, at each range.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapons {
    pub infantry: Vec<FirePoints>,
    pub cavalry: Vec<FirePoints>,
    pub battery: Vec<FirePoints>,
}

/// What befalls a battery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GunHarm {
    Silenced,
    Damaged,
    Wrecked,
    Captured,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireRow {
    pub name: String,
    pub loses: u8,
    pub battery: GunHarm,
    /// The lowest roll for it in each of the last columns.
    rolls: Vec<i8>,
}

impl FireTable {
    /// A die and its modifiers, held to the table.
    pub fn roll(&self, face: u32, modifier: i32) -> i32 {
        (face as i32 + modifier).max(self.lowest_roll.into()).min(self.highest_roll.into())
    }

    /// The result of a roll with so many points; none if it has no effect.
    pub fn result(&self, points: FirePoints, roll: i32) -> Option<&FireRow> {
        let beyond = self.columns.iter().filter(|least| **least > points).count();
        let least = |row: &FireRow| row.rolls.iter().rev().nth(beyond).copied();
        self.results.iter().find(|row| least(row).is_some_and(|least| roll >= least.into()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChargeTable {
    pub leader: i8,
    pub fresh: i8,
    pub spent: i8,
    /// The longest odds first.
    pub outnumbered: Vec<Outnumbered>,
    pub stand_lost: i8,
    pub disordered: i8,
    pub low_ammunition: i8,
    pub supported: i8,
    pub infantry_charging: SortedMap<Side, i8>,
    pub breakthrough: i8,
    pub mounted: i8,
    pub outflanked: i8,
    pub battery_stands: u8,
    pub results: Rows<ChargeRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outnumbered {
    pub ratio: [u8; 2],
    pub value: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChargeRow {
    from: Option<i8>,
    pub name: String,
    pub attacker: Option<Fate>,
    pub defender: Option<Fate>,
    pub then: Option<Sequel>,
}

impl Row for ChargeRow {
    fn from(&self) -> Option<i8> {
        self.from
    }
}

/// What a charge does to one side, besides disordering it.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Fate {
    pub back: Option<Back>,
    pub loses: u8,
    /// It loses one more stand for each point of difference beyond this.
    pub more_beyond: Option<u8>,
    pub leader_captured: bool,
    pub battery: Option<GunHarm>,
}

/// What follows a round of a charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sequel {
    /// Another round.
    Again,
    /// The attacker takes the ground.
    Advance,
    /// He takes it, and breaks through if his order says so.
    Choice,
    /// He takes it and must break through.
    Breakthrough,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Points {
    pub worn: u8,
    pub spent: u8,
    pub destroyed: u8,
    pub battery: u8,
    pub leader: u8,
}

impl Tables {
    /// What a hex costs where the ground multiplies the distance moved by a factor.
    pub fn hex_cost(&self, factor: Inches) -> Inches {
        Parts((Inches::whole(self.hex.into()).0 * Inches::whole(1).0).div_ceil(factor.0))
    }

    /// The whole hexes in so many inches.
    pub fn hexes(&self, inches: u8) -> u32 {
        u32::from(inches / self.hex.max(1))
    }

    /// A range in hexes, as inches.
    pub fn inches(&self, hexes: u32) -> u32 {
        hexes.saturating_mul(self.hex.into())
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let positive = |number: u32| require(number > 0, || "it must be more than 0".into());
        positive(self.hex.into()).within("hex")?;
        positive(self.stands.per_hex.into()).within("per_hex").within("stands")?;
        let Movement { foot, horse, guns } = &self.movement;
        for (key, rate) in [("foot", foot), ("horse", horse), ("guns", guns)] {
            let least = rate.road.min(rate.rough).0.min(rate.inches.into());
            positive(least).within(key).within("movement")?;
        }
        let fire = &self.fire;
        let rising = fire.ranges.is_sorted() && fire.columns.is_sorted();
        require(rising, || "list the ranges and the columns from the least up".into())
            .within("fire")?;
        for (number, row) in fire.results.iter().enumerate() {
            require(row.rolls.len() <= fire.columns.len(), || "it has too many rolls".into())
                .within(number)
                .within("results")
                .within("fire")?;
        }
        // Otherwise two brigades could struggle for ever.
        let bleeds = |row: &ChargeRow| row.attacker.as_ref().is_some_and(|fate| fate.loses > 0);
        let mut repeated = self.charge.results.iter().filter(|row| row.then == Some(Sequel::Again));
        require(repeated.all(bleeds), || {
            "a round that is fought again must cost the attacker a stand".into()
        })
        .within("results")
        .within("charge")
    }
}
