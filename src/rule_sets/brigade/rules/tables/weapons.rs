//! What a weapon's fire is worth at each range: the Fire Determination Chart of page 35.

use std::sync::Arc;

use serde::Deserialize;

use super::Ladder;
use crate::fraction::FirePoints;

/// How a unit's fire points are found.
#[derive(Clone, Debug)]
pub enum Weapon {
    /// What each of its points is worth in close combat, at one hex, at two and so on.
    Factors(Vec<FirePoints>),
    /// By a chart.
    Chart(Arc<Chart>),
}

impl Default for Weapon {
    fn default() -> Self {
        Weapon::Factors(Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    /// The longest range of each column; 0 is close combat.
    pub ranges: Ladder<u8>,
    /// The heaviest first.
    pub rows: Ladder<ChartRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChartRow {
    /// The gun points, or the fire level's weight.
    pub weight: FirePoints,
    pub points: Ladder<FirePoints>,
}

impl Chart {
    /// The column for a range, if it carries so far.
    pub fn column(&self, range: u32) -> Option<usize> {
        self.ranges.all().iter().position(|longest| range <= u32::from(*longest))
    }

    /// The points of so much weight, taken a row at a time from the heaviest.
    fn points(&self, mut weight: FirePoints, column: usize) -> FirePoints {
        let rows = self.rows.all().iter().filter(|row| row.weight.0 > 0);
        rows.map(|row| {
            let times = weight.0 / row.weight.0;
            weight.0 %= row.weight.0;
            row.points.rung(column as i32).times(FirePoints::whole(times))
        })
        .sum()
    }
}

impl Weapon {
    /// The furthest that it carries.
    pub fn range(&self) -> u32 {
        match self {
            Weapon::Factors(factors) => factors.len().saturating_sub(1) as u32,
            Weapon::Chart(chart) => chart.ranges.all().iter().copied().max().unwrap_or(0).into(),
        }
    }

    /// What one point is worth at a range, where there is no chart.
    pub fn factor(&self, range: u32) -> Option<FirePoints> {
        match self {
            Weapon::Factors(factors) => factors.get(range as usize).copied(),
            Weapon::Chart(_) => None,
        }
    }

    /// 20.1: the fire points of so much weight at a range; none if it does not carry so far.
    pub fn points(&self, weight: FirePoints, range: u32) -> Option<FirePoints> {
        match self {
            Weapon::Chart(chart) => Some(chart.points(weight, chart.column(range)?)),
            _ => Some(weight.times(self.factor(range).filter(|factor| factor.0 > 0)?)),
        }
    }

    /// 26.3: whether guns at these two ranges are counted together.
    pub fn pools(&self, range: u32, other: &Weapon, other_range: u32) -> bool {
        matches!((self, other), (Weapon::Chart(one), Weapon::Chart(other))
            if one == other && one.column(range) == one.column(other_range))
    }
}
