//! The state of the field for `status`: each army by formation, with the quiet ones folded.

use super::standing::{Losses, army, expected, force_name, rounds_left, score};
use super::words::{Naming, any_of, staff};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Phase, State, Status, UnitId, command, counters, fire, movement, radius,
    special, wrecking,
};
use crate::side::Side;
use crate::view::map::facts;
use crate::view::words::{capital, count, entry, grouped, line, list, section};
use crate::view::{Entry, Section};

pub fn survey(field: &Field<'_>) -> Vec<Section> {
    let mut sections: Vec<_> = Side::ARMIES.map(|side| forces(field, side)).into();
    let fatigue = special::fatigue_chart(field).into_iter().map(line).collect_vec();
    sections.extend((!fatigue.is_empty()).then(|| section("Fatigue", fatigue)));
    sections.extend(super::works::survey(field));
    sections.push(score(field));
    if field.position().phase != Phase::Over {
        sections.push(section("To come", to_come(field)));
    }
    sections
}

/// Such as `42 strength points and 4 gun points`, of those units that are on the map.
pub fn strength(field: &Field<'_>, units: &[UnitId]) -> String {
    let total = |guns: bool| {
        let present = units.iter().filter(|unit| field[**unit].hex.is_some());
        let arm = present.filter(|unit| field.card(**unit).is_guns() == guns);
        arm.map(|unit| field.strength(*unit)).sum::<u32>()
    };
    let parts = [(total(false), "strength point"), (total(true), field.battle.tables.gun_noun())];
    let parts = parts.iter().filter(|(points, _)| *points > 0);
    let text = list(parts.map(|(points, noun)| count(points, noun)));
    if text.is_empty() { "no troops on the map".to_owned() } else { text }
}

/// A unit in a line: its name, hexes, strength and bearing.
pub fn unit_line(field: &Field<'_>, unit: UnitId) -> String {
    let counter = counters::of(field, unit);
    let hexes =
        counter.covered().map(|hex| format!(" {}{}", field.label(hex), facts::wing(&counter, hex)));
    let facts = [
        counter.kind.fights().then(|| format!("strength {}", counter.strength)),
        Some(facts::bearing(&counter)).filter(|bearing| !bearing.is_empty()),
        fire::loads(field, unit).map(|loads| count(loads, "load")),
        is_astray(field, unit).then(|| "out of radius".to_owned()),
    ];
    let facts = facts.into_iter().flatten().collect_vec().join(", ");
    let colon = if facts.is_empty() { "" } else { ": " };
    format!("{}{}{colon}{facts}", field.titled(unit), hexes.collect::<String>())
}

fn is_astray(field: &Field<'_>, unit: UnitId) -> bool {
    field[unit].hex.is_some() && !radius::in_radius(field, unit)
}

fn forces(field: &Field<'_>, side: Side) -> Section {
    let all = army(field, side);
    let lost = Losses::of(field, all.iter().copied()).words(field);
    let total = format!(
        "On the map: {}. Artillery ammunition: {}. Lost: {}.",
        strength(field, &all),
        rounds_left(field, side),
        lost.as_deref().unwrap_or("nothing")
    );
    let mut groups = grouped(field.present(side).map(|unit| (field.group(unit), unit)));
    // Each formation follows the one that it now serves in.
    groups.arrange_by(|(group, _)| {
        field.upwards(*group).collect_vec().into_iter().rev().collect_vec()
    });
    let formations = groups.iter().map(|(group, units)| formation(field, *group, units));
    section(format!("{side} forces"), [line(total)].into_iter().chain(formations).collect_vec())
}

/// One line, unless some of its units are near the enemy or in trouble.
fn formation(field: &Field<'_>, group: FormationId, units: &[UnitId]) -> Entry {
    let (fighters, others): (Vec<_>, Vec<_>) =
        units.iter().partition(|unit| field.card(**unit).kind.fights());
    let places = others.iter().filter_map(|unit| Some((field[*unit].hex?, *unit)));
    let mut facts = staff(field, "at", places.collect_vec());
    if !fighters.is_empty() {
        facts.push(strength(field, &fighters));
    }
    facts.extend(field.position()[group].on_goal.then(|| "on its own orders".to_owned()));
    facts.extend(command::stance(field, group).map(|stance| stance.name().to_owned()));
    facts.extend(wrecking::is_broken(field, group).then(|| "wrecked".to_owned()));
    let troubled = |unit: &UnitId| {
        field[*unit].parts().iter().any(|part| part.wing.state != State::Normal)
            || field[*unit].wants_ammunition()
            || field.gap_to_enemy(*unit)
                <= field.battle.tables.command.engaged_within.saturating_add(1)
    };
    let stirring = |unit: &UnitId| troubled(unit) || is_astray(field, *unit);
    let brigade = |unit: UnitId| {
        Some(field.posting(unit)).filter(|own| *own != group && field.is_led_brigade(*own))
    };
    let mut details = Vec::new();
    for (brigade, units) in grouped(fighters.iter().map(|unit| (brigade(*unit), *unit))) {
        let lines = units.iter().map(|unit| unit_line(field, *unit));
        match brigade {
            None => details.extend(lines.filter(|_| units.iter().any(stirring))),
            // Of a brigade of regiments, only those are listed that are in a fight or the worse for one.
            Some(brigade) if units.iter().any(troubled) => {
                let wrecked = if wrecking::is_broken(field, brigade) { "; wrecked" } else { "" };
                details.push(format!(
                    "{}: {}{wrecked}",
                    capital(&field.formation_titled(brigade)),
                    strength(field, &units)
                ));
                details.extend(
                    units
                        .iter()
                        .filter(|unit| stirring(unit))
                        .map(|unit| format!("- {}", unit_line(field, *unit))),
                );
            }
            Some(_) => {}
        }
    }
    entry(capital(&format!("{}: {}", field.formation_titled(group), facts.join("; "))), details)
}

fn to_come(field: &Field<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for side in Side::ARMIES {
        let ready =
            army(field, side).into_iter().filter(|unit| field[*unit].status == Status::Ready);
        for (hexes, units) in grouped(ready.map(|unit| (&field[unit].entries, unit))) {
            let hexes = any_of(field, hexes.clone());
            entries.push(line(format!("{side}: {} now, by {hexes}", force_name(field, &units))));
        }
        let mut due = movement::arrivals_due(field, side);
        due.arrange_by(|(_, arrival, _)| arrival.time);
        entries.extend(due.iter().map(|(_, arrival, units)| expected(field, side, arrival, units)));
    }
    entries
}
