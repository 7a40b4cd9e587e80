//! Rules 8.1 and 8.2: points, and who wins.

use serde::Deserialize;

use super::{Arm, Battle, Effectiveness, Field, Status};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::{Score, UnitId};
use crate::side::Side;

/// A way to win: all that it asks for must hold at the end.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Victory {
    /// Such as `Union victory`.
    pub name: String,
    /// Who wins by it.
    pub winner: Side,
    /// The points that he needs.
    #[serde(default)]
    pub least_points: u16,
    /// The least ratio of his points to the other side's.
    pub ratio: Option<[u8; 2]>,
    /// Whether he needs more points than the other side.
    #[serde(default)]
    pub more_points: bool,
    /// A hex that an infantry brigade of his must cover, without being spent.
    pub occupies: Option<Hex>,
}

/// Rule 8.1: what a unit's state is worth to the enemy.
pub(crate) fn worth(field: &Field<'_>, unit: UnitId) -> u32 {
    let (points, state) = (&field.battle.tables.points, &field[unit]);
    let gone = state.status == Status::Gone;
    match field.card(unit).arm {
        Arm::Leader => u32::from(points.leader) * u32::from(state.lost),
        Arm::Battery | Arm::Gunboat if gone => points.battery.into(),
        Arm::Battery | Arm::Gunboat => 0,
        _ if gone => points.destroyed.into(),
        _ => match field.effectiveness(unit) {
            Effectiveness::Fresh => 0,
            Effectiveness::Worn => points.worn.into(),
            Effectiveness::Spent => points.spent.into(),
        },
    }
}

/// The points that a side has won.
pub(crate) fn points(field: &Field<'_>, side: Side) -> u32 {
    field.army(side.opponent()).map(|unit| worth(field, unit)).sum()
}

fn achieves(field: &Field<'_>, victory: &Victory) -> bool {
    let side = victory.winner;
    let (own, other) = (u64::from(points(field, side)), u64::from(points(field, side.opponent())));
    let occupier = |unit: UnitId| {
        let card = field.card(unit);
        (card.side, card.arm) == (side, Arm::Infantry)
            && field.effectiveness(unit) != Effectiveness::Spent
    };
    own >= victory.least_points.into()
        && victory.ratio.is_none_or(|[more, less]| own * u64::from(less) >= other * u64::from(more))
        && (!victory.more_points || own > other)
        && victory.occupies.is_none_or(|hex| field.brigade_at(hex).is_some_and(occupier))
}

/// Rule 8.2: the result, were the battle to end now.
pub(crate) fn score(field: &Field<'_>) -> Score {
    let points = |side| i32::try_from(points(field, side)).unwrap_or(i32::MAX);
    let victory = field.battle.victories.iter().find(|victory| achieves(field, victory));
    Score {
        on_points: true,
        vp: points(Side::Union) - points(Side::Confederate),
        level: victory.map_or("Draw".to_owned(), |victory| victory.name.clone()),
        winner: victory.map(|victory| victory.winner),
    }
}

impl Battle {
    /// A way to win, in words.
    pub fn terms(&self, victory: &Victory) -> String {
        let holds = |hex| format!("infantry that is not spent in {}", self.board.label(hex));
        let needs = [
            victory.occupies.map(holds),
            (victory.least_points > 0).then(|| format!("{} points", victory.least_points)),
            victory.ratio.map(|[more, less]| format!("a lead of {more}:{less}")),
            victory.more_points.then(|| "more points".to_owned()),
        ];
        let needs = needs.into_iter().flatten().collect_vec();
        match needs.is_empty() {
            true => format!("{} otherwise", victory.name),
            false => format!("{}, with {}", victory.name, needs.join(" and ")),
        }
    }
}
