//! The loss chart: each brigade's stands, and how near it is to being worn and spent.

use super::names::names;
use super::words::{called, losses};
use crate::collect::CollectVec;
use crate::names::Subject;
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Status};
use crate::rules::{FormationId, UnitId};
use crate::side::Side;
use crate::view::losses::{Block, LossChart, Row, not_a_formation};

pub fn chart(field: &Field<'_>, name: Option<&str>) -> Result<LossChart, String> {
    let roster = &field.battle.roster;
    let armies = roster.formations().filter(|army| roster[*army].parent.is_none());
    let tops: Vec<_> = match name.map(|name| (name, name.parse::<Side>())) {
        None => armies.collect_vec(),
        Some((_, Ok(side))) if Side::ARMIES.contains(&side) => {
            armies.filter(|army| roster[*army].side == side).collect_vec()
        }
        Some((name, _)) => match names(field).subject(&field.battle.board, name)? {
            Subject::Formation(formation) => vec![formation],
            Subject::Unit(unit) => vec![roster[unit].formation],
            Subject::Hex(_) => return Err(not_a_formation(name)),
        },
    };
    let blocks = tops.into_iter().map(|top| block(field, top));
    Ok(LossChart {
        title: format!("Loss chart - {}", field.position.time),
        key: "X is a stand lost, and o one in the ranks. A brigade is worn once every box to the \
              left of its first | is marked, and spent at its second. A battery has one box."
            .into(),
        states: &["worn", "spent"],
        level: "effectiveness",
        formations: blocks.filter(|block| !block.is_empty() || name.is_some()).collect_vec(),
    })
}

fn block(field: &Field<'_>, formation: FormationId) -> Block {
    let (roster, card) = (&field.battle.roster, &field.battle.roster[formation]);
    let members = roster.members(formation).collect_vec();
    let own = members.iter().copied().filter(|unit| {
        let card = field.card(*unit);
        card.formation == formation
            && (card.arm.is_brigade() || card.arm == Arm::Battery)
            && field[*unit].status != Status::Absent
    });
    let parts = roster.formations().filter(|part| roster[*part].parent == Some(formation));
    Block {
        id: card.id.clone(),
        name: card.name.clone(),
        side: card.side,
        lost: losses(field, None, &members),
        wreckage: None,
        units: own.map(|unit| row(field, unit)).collect_vec(),
        parts: parts.map(|part| block(field, part)).filter(|part| !part.is_empty()).collect_vec(),
    }
}

fn row(field: &Field<'_>, unit: UnitId) -> Row {
    let (card, state) = (field.card(unit), &field[unit]);
    let (is_brigade, is_gone) = (card.arm.is_brigade(), state.status == Status::Gone);
    let (full, left) = if is_brigade { (card.stands, field.stands(unit)) } else { (1, 1) };
    let left = if is_gone { 0 } else { left };
    let limits = [card.worn, card.spent].map(|stands| full.saturating_sub(stands).into());
    Row {
        id: card.id.clone(),
        name: called(field, unit),
        kind: card.arm.kind(),
        morale: None,
        casualties: (full - left).into(),
        stragglers: 0,
        strength: left.into(),
        away: 0,
        level: (is_brigade && !is_gone).then(|| field.effectiveness(unit).name().into()),
        bands: Vec::new(),
        limits: if is_brigade { limits.into() } else { Vec::new() },
        note: match state.status {
            Status::Gone => Some("destroyed"),
            Status::Due | Status::Ready => Some("due"),
            _ => state.damaged.then_some("damaged"),
        },
    }
}
