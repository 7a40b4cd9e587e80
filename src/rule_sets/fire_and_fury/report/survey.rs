//! The state of the field for `status`.

use super::words::{entries, leave, losses, names, strength, unit_line};
use crate::collect::CollectVec;
use crate::rule_sets::fire_and_fury::rules::battle::Start;
use crate::rule_sets::fire_and_fury::rules::{Field, Phase, Status, victory};
use crate::rules::UnitId;
use crate::side::Side;
use crate::view::words::{capital, entry, grouped, line, section};
use crate::view::{Entry, Section};

pub fn survey(field: &Field<'_>) -> Vec<Section> {
    let mut sections: Vec<_> = Side::ARMIES.map(|side| forces(field, side)).into();
    let mut score = score(field);
    let ways = field.battle.victories.iter().map(|victory| field.battle.terms(victory));
    score.entries.push(entry("The ways to win", ways.collect_vec()));
    sections.push(score);
    if field.position.phase != Phase::Over {
        sections.push(section("To come", to_come(field)));
    }
    sections.retain(|section| !section.entries.is_empty());
    sections
}

pub fn score(field: &Field<'_>) -> Section {
    let sides = Side::ARMIES.map(|side| {
        let worth = field.army(side.opponent()).filter(|unit| victory::worth(field, *unit) > 0);
        let parts = worth
            .map(|unit| format!("{} ({})", field.card(unit).name, victory::worth(field, unit)));
        let parts = parts.collect_vec().join(", ");
        let colon = if parts.is_empty() { "" } else { ", for " };
        format!("{side} {}{colon}{parts}", victory::points(field, side))
    });
    let over = field.position.phase == Phase::Over;
    let verdict =
        format!("{}{}", if over { "" } else { "As things stand: " }, victory::score(field).level);
    section("Points", vec![entry(verdict, sides.into())])
}

/// Units under their formations, each with what it may do.
pub fn listing(field: &Field<'_>, units: impl Iterator<Item = UnitId>) -> Vec<Entry> {
    let groups = grouped(units.map(|unit| (field.card(unit).formation, unit)));
    let formation = |(formation, units): (crate::rules::FormationId, Vec<UnitId>)| {
        let told = units.iter().map(|unit| match leave(field, *unit) {
            Some(leave) => format!("{}; {leave}", unit_line(field, *unit)),
            None => unit_line(field, *unit),
        });
        let card = &field.battle.roster[formation];
        entry(format!("{} ({})", card.name, card.id), told.collect_vec())
    };
    groups.into_iter().map(formation).collect_vec()
}

fn forces(field: &Field<'_>, side: Side) -> Section {
    let all = field.army(side).collect_vec();
    let lost = losses(field, None, &all).unwrap_or("nothing".to_owned());
    let total = line(format!("On the map: {}. Lost: {lost}.", strength(field, &all)));
    let here =
        |unit: &UnitId| !matches!(field[*unit].status, Status::Absent | Status::Due | Status::Gone);
    let formations = listing(field, all.iter().copied().filter(here));
    section(format!("{side} forces"), [total].into_iter().chain(formations).collect_vec())
}

/// The reinforcements of both sides, by the hour.
fn to_come(field: &Field<'_>) -> Vec<Entry> {
    let battle = field.battle;
    let due = battle.roster.units().filter_map(|unit| match battle.start(unit) {
        Some(Start::Arrives { time, .. }) if field[unit].status == Status::Due => {
            Some(((*time, field.card(unit).side, entries(field, unit)), unit))
        }
        _ => None,
    });
    let mut due = grouped(due);
    due.sort();
    let told = due.iter().map(|((time, side, place), units)| {
        line(capital(&format!("{time}, {side}: {} at {place}", names(field, units))))
    });
    told.collect_vec()
}
