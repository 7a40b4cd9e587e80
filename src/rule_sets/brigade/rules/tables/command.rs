//! Pages 32 and 33: the tables of orders, initiative and stoppage.

use serde::Deserialize;

use super::{Column, Ladder, Reception, Row};
use crate::fraction::Mp;
use crate::rule_sets::brigade::rules::Level;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub radius: SortedMap<Level, Mp>,
    #[serde(default)]
    pub least_radius: SortedMap<Level, u8>,
    pub points: Ladder<u8>,
    pub cost: OrderCosts,
    pub aide: Mp,
    pub engaged_within: u32,
    pub follow_within: u32,
    pub initiative: Ladder<u8>,
    pub loose_cannon: u32,
    /// The rating of an army's headquarters, a battery or a brigade that takes an order.
    #[serde(default = "usual_leaderless")]
    pub leaderless: u8,
    #[serde(default)]
    pub defensive: DefensiveOrders,
    pub emergency_retreat: u32,
    pub pull_back_turns: u8,
    pub delays: SortedMap<u8, u32>,
    #[serde(default)]
    pub second_die: SortedMap<u8, u32>,
    pub shifts: AcceptanceShifts,
    pub acceptance: Ladder<Column<i8, Reception>>,
    pub stoppage: Stoppage,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OrderCosts {
    pub oral: u8,
    pub written: u8,
    pub simple: u8,
    pub complex: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptanceShifts {
    pub in_person: i8,
    pub oral_by_aide: i8,
    pub complex: i8,
    /// Only revision 1 has this, in place of the shift of a column.
    #[serde(default)]
    pub has_order: i8,
}

fn usual_leaderless() -> u8 {
    2
}

/// The figures of that optional rule (page 26).
#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DefensiveOrders {
    pub failure: i8,
    pub idle_acceptance: i8,
    pub idle_initiative: u8,
    pub guns_engage_within: u32,
    /// The least that a headquarters retreats, in a leader's points, when its defence has failed.
    pub retreat: u8,
    /// For how many turns a command may fight with no order.
    pub orderless_turns: u8,
}

impl Default for DefensiveOrders {
    fn default() -> Self {
        Self {
            failure: 1,
            idle_acceptance: 2,
            idle_initiative: 1,
            guns_engage_within: 3,
            retreat: 12,
            orderless_turns: 2,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stoppage {
    pub every_minutes: Option<u16>,
    pub night: i8,
    pub stress: Ladder<Ladder<u8>>,
    pub needed: Ladder<Row<u8, 4>>,
}

impl Command {
    /// What a die may show at most to clear a delay, and a second die too if it is a long one.
    pub fn clears_on(&self, delay: u8) -> (u32, Option<u32>) {
        (self.delays.get(&delay).copied().unwrap_or(1), self.second_die.get(&delay).copied())
    }
}
