//! The loss chart (6.6, 20.7 and 22.0).

use super::inspect::formation_named;
use super::names::names;
use super::standing::Losses;
use super::words::Naming;
use crate::collect::CollectVec;
use crate::names::Subject;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Status, UnitId, wrecking};
use crate::side::Side;
use crate::view::losses::{Block, LossChart, Row, Wreckage, not_a_formation};

pub fn chart(field: &Field<'_>, name: Option<&str>) -> Result<LossChart, String> {
    let armies = field.battle.roster.formations().filter(|army| field.parent(*army).is_none());
    let tops: Vec<_> = match name.map(|name| (name, name.parse::<Side>())) {
        None => armies.collect_vec(),
        Some((_, Ok(side))) if Side::ARMIES.contains(&side) => {
            armies.filter(|army| field.formation(*army).side == side).collect_vec()
        }
        Some((name, _)) => vec![named(field, name)?],
    };
    let blocks = tops.into_iter().map(|top| block(field, top));
    let levels = match field.battle.tables.levels {
        Some(_) => " Each fire level stands before its boxes.",
        None => "",
    };
    let any_short = field.battle.roster.units().any(|unit| field.card(unit).short.is_some());
    let away = if any_short { " A point that is away, and no loss, is -." } else { "" };
    Ok(LossChart {
        title: format!("Loss chart - {}", field.position().time),
        key: format!(
            "X is a casualty, / a straggler, and o a point in the ranks or a {}.{away}{levels} A \
             unit is wrecked once every box to the left of | is marked (20.7a). So is a \
             formation, which has a box for each of its parts (20.7b).",
            field.battle.tables.gun_noun()
        ),
        states: &["wrecked"],
        level: "fire level",
        formations: blocks.filter(|block| !block.is_empty() || name.is_some()).collect_vec(),
    })
}

/// The formation of that name, or the one in which the unit of that name serves.
fn named(field: &Field<'_>, typed: &str) -> Result<FormationId, String> {
    let subject = formation_named(field, typed).map(Subject::Formation);
    match subject.or_else(|_| names(field).subject(&field.battle.board, typed))? {
        Subject::Unit(unit) => Ok(field.posting(unit)),
        Subject::Formation(one) => {
            Ok(field.formation(one).lone.map_or(one, |unit| field.posting(unit)))
        }
        Subject::Hex(_) => Err(not_a_formation(typed)),
    }
}

fn block(field: &Field<'_>, formation: FormationId) -> Block {
    let card = field.formation(formation);
    let mut units = field.own_units(formation);
    units.retain(|unit| is_charted(field, *unit));
    let parts = field.parts(formation).filter(|part| field.formation(*part).lone.is_none());
    let boxes = wrecking::wreckage(field, formation);
    let wreckage = (card.level < Level::Army && !boxes.is_empty()).then(|| Wreckage {
        parts: boxes.len() as u32,
        wrecked: boxes.iter().filter(|wrecked| **wrecked).count() as u32,
        limit: wrecking::limit(field, formation, boxes.len()),
    });
    Block {
        id: card.id.clone(),
        name: card.name.clone(),
        side: card.side,
        lost: Losses::of(field, field.members(formation)).words(field),
        wreckage,
        units: units.into_iter().map(|unit| row(field, unit)).collect_vec(),
        parts: parts.map(|part| block(field, part)).filter(|part| !part.is_empty()).collect_vec(),
    }
}

/// Whether a unit has a line. Guns that have all joined another battery leave none.
fn is_charted(field: &Field<'_>, unit: UnitId) -> bool {
    let state = &field[unit];
    let has_boxes = field.strength(unit) > 0 || state.casualties > 0 || state.stragglers > 0;
    field.card(unit).kind.fights() && state.status != Status::Absent && has_boxes
}

fn row(field: &Field<'_>, unit: UnitId) -> Row {
    let (card, state, strength) = (field.card(unit), &field[unit], field.strength(unit));
    let (casualties, stragglers) = (u32::from(state.casualties), u32::from(state.stragglers));
    let boxes = strength + casualties + stragglers;
    let level = |points| {
        let level = field.level_of(unit, points).filter(|_| card.is_troops());
        level.map(|level| level.name.clone())
    };
    let levels = (1..=boxes.min(card.strength.into())).rev().filter_map(level).collect_vec();
    let bands = levels.chunk_by(|one, next| one == next);
    let away = if card.is_troops() { u32::from(card.strength).saturating_sub(boxes) } else { 0 };
    Row {
        id: card.id.clone(),
        name: field.called(unit),
        kind: card.kind,
        morale: card.is_troops().then(|| card.morale.to_string()),
        casualties,
        stragglers,
        strength,
        away,
        level: level(strength),
        bands: bands.map(|band| (band[0].clone(), band.len() as u32)).collect_vec(),
        limits: card.wrecked_at.map(u32::from).into_iter().collect_vec(),
        note: match state.status {
            Status::Gone if strength == 0 => Some("destroyed"),
            Status::Gone => Some("out of play"),
            Status::Exited => Some("left the map"),
            Status::Due | Status::Ready => Some("due"),
            Status::Present | Status::Absent => None,
        },
    }
}
