//! Rule 4.7: line of sight.

use crate::collect::CollectVec;
use crate::hexmap::{Hex, Obstacle};
use crate::rule_sets::brigade::rules::{Field, sight};
use crate::side::Side;

pub(super) const PROCEDURES: sight::Procedures = sight::Procedures { obstacle, line };

fn obstacle(field: &Field<'_>, _: Option<Side>, from: Hex, to: Hex) -> Option<Obstacle> {
    let orchards = field.battle.tables.fire.orchards_ignored;
    field.battle.board.obstacle_beyond(orchards, from, to, |hex| field.holder(hex).is_some())
}

fn line(_: &Field<'_>, from: Hex, to: Hex) -> Vec<[Hex; 2]> {
    from.between(to).collect_vec()
}
