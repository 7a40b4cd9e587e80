//! One unit, formation or hex, found by whatever a player calls it.

use serde_json::{Value, json};

use super::names::names;
use super::standing::Losses;
use super::survey::{strength, unit_line};
use super::words::{Naming, can_be_rebuilt};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::names::{Among, Subject};
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::{
    Breastwork, Field, FormationId, Status, UnitId, counters, fire, movement, radius, victory,
    wrecking,
};
use crate::rules::{CounterKind, Lineup};
use crate::side::Side;
use crate::view::Answer;
use crate::view::inspect::{self, answer};
use crate::view::map::{facts, troops};
use crate::view::words::{count, entry, grouped, line, list};

/// The formation of that name, or whose leader has it.
pub fn formation_named(field: &Field<'_>, typed: &str) -> Result<FormationId, String> {
    let names = names(field);
    let meaning = names.find(&field.battle.board, typed, Among::Armies)?;
    meaning.bearers().try_for_each(|bearer| bearer.in_battle().map(drop))?;
    Ok(meaning.formation()?)
}

pub fn inspect(field: &Field<'_>, typed: &str) -> Result<Answer, String> {
    Ok(match names(field).subject(&field.battle.board, typed)? {
        Subject::Unit(one) => unit(field, one),
        Subject::Formation(one) => formation(field, one),
        Subject::Hex(place) => hex(field, place),
    })
}

fn unit_json(field: &Field<'_>, unit: UnitId) -> Value {
    let mut json = inspect::unit_json(&field.battle.board, &counters::of(field, unit));
    (json["form"], json["state"]) = (json!(field[unit].form), json!(field[unit].state));
    let parts = field[unit].parts().into_iter().map(|part| {
        json!({
            "hex": field.label(part.hex),
            "facing": part.wing.facing.map(|facing| facing.to_string()),
            "state": part.wing.state,
            "low_ammunition": part.low,
        })
    });
    json["parts"] = parts.collect();
    (json["loads"], json["supplied"]) =
        (json!(fire::loads(field, unit)), json!(is_supplied(field, unit)));
    json
}

/// 27.1: whether guns on the map have a path to their ammunition, where the rules ask for one.
fn is_supplied(field: &Field<'_>, unit: UnitId) -> Option<bool> {
    let card = field.card(unit);
    let hex = field[unit].hex.filter(|_| card.is_guns() && field.offers_choices())?;
    Some(fire::is_supplied(field, card.side, hex))
}

fn units_json(field: &Field<'_>, units: &[UnitId]) -> Value {
    units.iter().map(|unit| unit_json(field, *unit)).collect()
}

fn serves_in(field: &Field<'_>, from: FormationId) -> String {
    let chain = field.upwards(from).map(|above| field.formation_titled(above)).collect_vec();
    chain.join(", ")
}

fn unit(field: &Field<'_>, unit: UnitId) -> Answer {
    let (card, state) = (field.card(unit), &field[unit]);
    let verb = if card.kind == CounterKind::Leader { "Leads" } else { "Serves in" };
    let mut facts = vec![format!("{verb} {}", serves_in(field, field.posting(unit)))];
    if card.kind.fights() {
        let lost = Losses::of(field, [unit]).words(field).unwrap_or("nothing".to_owned());
        let wreck = card.wrecked_at.map(|limit| format!("; wrecked when it has lost {limit}"));
        let (printed, wreck) = (card.strength, wreck.unwrap_or_default());
        facts.push(format!("Full strength {printed}; it has lost {lost}{wreck}"));
    }
    for hex in state.hexes() {
        let level = field.level_of(unit, field.strength_in(unit, hex));
        let level =
            level.filter(|_| card.is_troops()).map(|level| format!("fire level {}; ", level.name));
        let ground = facts::ground(&field.battle.board, hex);
        let wing = state.wing(hex);
        let part = wing.facing.filter(|_| !state.extension.is_empty()).map(|facing| {
            let low = if field.is_low(unit, hex) { ", low on ammunition" } else { "" };
            format!("facing {facing}, {}{low}; ", wing.state.name())
        });
        let (part, level) = (part.unwrap_or_default(), level.unwrap_or_default());
        facts.push(format!("In {}: {part}{level}{ground}", field.label(hex)));
    }
    facts.extend(is_supplied(field, unit).map(|supplied| {
        match (supplied, fire::rounds(field, card.side)) {
            (_, 0) => "The army has no artillery ammunition, so it fires at half strength (27.0)",
            (true, _) => "It has a path to the army's ammunition (27.1)",
            (false, _) => "It has no path to the army's train, so it fires at half strength (27.1)",
        }
        .to_owned()
    }));
    facts.extend(can_be_rebuilt(field, unit).then(|| {
        format!("`{} recover at HEX` may rebuild it from its stragglers (21.2)", card.id)
    }));
    if state.hex.is_some() {
        let allowance = count(movement::allowance(field, unit, state.form), "movement point");
        let gap = Some(field.gap_to_enemy(unit)).filter(|gap| *gap < u32::MAX);
        let gap = gap.map(|gap| format!("; the nearest enemy is {} away", count(gap, "hex")));
        facts.push(format!("It has {allowance}{}", gap.unwrap_or_default()));
        facts.extend(radius::links(field, unit).first().map(|link| {
            let (to, hex) = (field.name(link.to), field.label(link.hex));
            format!(
                "Its command radius is {} from {to} at {hex}",
                count(link.radius, "movement point")
            )
        }));
    }
    let title = format!("{} - {} {}", field.name(unit), card.side, troops::arm(card.kind));
    let entries = facts.into_iter().map(line).collect_vec();
    answer(title, unit_line(field, unit), entries, unit_json(field, unit))
}

fn formation(field: &Field<'_>, formation: FormationId) -> Answer {
    let card = field.formation(formation);
    let members = field.members(formation).filter(|unit| field[*unit].status != Status::Absent);
    let members = members.collect_vec();
    let lost =
        Losses::of(field, members.iter().copied()).words(field).unwrap_or("nothing".to_owned());
    let mut summary = format!("It has {}, and has lost {lost}.", strength(field, &members));
    if let Some(parent) = field.parent(formation) {
        summary += &format!(" It serves in {}.", serves_in(field, parent));
    }
    if field.position()[formation].on_goal {
        summary += " It follows orders of its own.";
    }
    if wrecking::is_broken(field, formation) {
        summary += " It is wrecked.";
    }
    let parts = grouped(members.iter().map(|unit| (field.group(*unit), unit_line(field, *unit))));
    let parts = parts.into_iter().map(|(part, lines)| entry(field.formation_titled(part), lines));
    let json = json!({
        "id": card.id,
        "name": card.name,
        "side": card.side,
        "parent": field.parent(formation).map(|parent| &field.formation(parent).id),
        "on_goal": field.position()[formation].on_goal,
        "wrecked": wrecking::is_broken(field, formation),
        "units": units_json(field, &members),
    });
    answer(format!("{} - {}", card.name, card.side), summary, parts.collect_vec(), json)
}

fn hex(field: &Field<'_>, hex: Hex) -> Answer {
    let (board, stack) = (&field.battle.board, field.stack(hex));
    let mut entries = Vec::new();
    for goal in field.battle.objectives.iter().filter(|goal| goal.hexes.contains(&hex)) {
        let worth = list(goal.worth.iter().map(|(side, vp)| format!("{vp} to the {side} side")));
        let held =
            victory::owner(field, goal).map_or("neither".to_owned(), |side| format!("the {side}"));
        let hexes = field.labels(goal.hexes.iter().copied());
        entries
            .push(line(format!("{} ({hexes}) is worth {worth}; {held} side holds it", goal.name)));
    }
    entries.extend(field.position().breastworks.get(&hex).map(|work| {
        line(match work {
            Breastwork::Begun(minutes) => {
                format!("Breastworks are begun, with {minutes} minutes of work done")
            }
            Breastwork::Built(facing) => format!("Breastworks face {facing}"),
        })
    }));
    entries.extend(super::works::lines(field, Some(hex)));
    let marks = |rule: &&&SpecialRule| rule.marked_sides().iter().any(|(at, _)| *at == hex);
    entries.extend(field.specials().iter().filter(marks).map(|rule| line(rule.title.clone())));
    for side in Side::ARMIES {
        let zones = list(field.controllers(side, hex).map(|(unit, _)| field.called(unit)));
        entries.extend(
            (!zones.is_empty()).then(|| line(format!("In the zone of control of {zones}"))),
        );
    }
    if let Some(top) = stack.first() {
        let lines = stack.iter().map(|unit| unit_line(field, *unit)).collect_vec();
        entries.push(entry(format!("{} units, from the top down", field.card(*top).side), lines));
    }
    let (title, mut json) = inspect::hex_facts(board, hex, field.place(hex));
    json["units"] = units_json(field, stack);
    answer(title, facts::ground(board, hex), entries, json)
}
