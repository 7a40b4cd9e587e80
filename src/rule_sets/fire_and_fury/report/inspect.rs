//! One unit, formation or hex, found by whatever a player calls it.

use serde_json::{Value, json};

use super::names::names;
use super::survey::listing;
use super::words::{label, leave, losses, strength, unit_line};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::names::Subject;
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Field, Status, counters, maneuver, movement, special,
};
use crate::rules::{FormationId, Lineup, UnitId};
use crate::sorted::SortedMap;
use crate::view::Answer;
use crate::view::inspect::{self, answer};
use crate::view::map::facts;
use crate::view::words::{entry, line, shifts};

pub fn inspect(field: &Field<'_>, typed: &str) -> Result<Answer, String> {
    Ok(match names(field).subject(&field.battle.board, typed)? {
        Subject::Unit(one) => unit(field, one),
        Subject::Formation(one) => formation(field, one),
        Subject::Hex(place) => hex(field, place),
    })
}

fn unit_json(field: &Field<'_>, unit: UnitId) -> Value {
    let mut json = inspect::unit_json(&field.battle.board, &counters::of(field, unit));
    json["form"] = json!(field[unit].form);
    json["disordered"] = json!(field[unit].disordered);
    json["maneuver"] = json!(field[unit].maneuver.map(|maneuver| maneuver.roll));
    json
}

fn units_json(field: &Field<'_>, units: &[UnitId]) -> Value {
    units.iter().map(|unit| unit_json(field, *unit)).collect()
}

fn unit(field: &Field<'_>, unit: UnitId) -> Answer {
    let (roster, card) = (&field.battle.roster, field.card(unit));
    let chain = roster.chain(unit).map(|whole| &roster[whole].name[..]).collect_vec();
    let verb = if card.arm == Arm::Leader { "Leads" } else { "Serves in" };
    let mut facts = vec![format!("{verb} {}", chain.join(", "))];
    facts.extend(leave(field, unit).map(|leave| format!("This turn: {leave}")));
    if card.arm.is_brigade() && field[unit].hex.is_some() {
        let modifiers = maneuver::modifiers_of(field, unit, &mut SortedMap::new());
        let (total, parts) = (modifiers.total(), shifts(&modifiers));
        facts.push(format!("Its next maneuver roll, as things stand: {total:+}{parts}"));
        let (name, cover) = movement::cover(field, unit);
        facts.push(format!(
            "Its cover is {name}: {:+} to fire on it, {:+} against a charge",
            cover.fire, cover.charge
        ));
    }
    let ground =
        |hex| format!("In {}: {}", label(field, hex), facts::ground(&field.battle.board, hex));
    facts.extend(field[unit].hexes().map(ground));
    let title = format!("{} - {}", field.name(unit), card.side);
    let entries = facts.into_iter().map(line).collect_vec();
    answer(title, unit_line(field, unit), entries, unit_json(field, unit))
}

fn formation(field: &Field<'_>, formation: FormationId) -> Answer {
    let (roster, card) = (&field.battle.roster, &field.battle.roster[formation]);
    let members = roster
        .members(formation)
        .filter(|unit| field[*unit].status != Status::Absent)
        .collect_vec();
    let lost = losses(field, None, &members).unwrap_or("nothing".to_owned());
    let summary = format!("It has {}, and has lost {lost}.", strength(field, &members));
    let json = json!({
        "id": card.id,
        "name": card.name,
        "side": card.side,
        "parent": card.parent.map(|parent| &roster[parent].id),
        "units": units_json(field, &members),
    });
    answer(
        format!("{} - {}", card.name, card.side),
        summary,
        listing(field, members.into_iter()),
        json,
    )
}

fn hex(field: &Field<'_>, hex: Hex) -> Answer {
    let (battle, there) = (field.battle, field.units_in(hex));
    let (_, cover) = battle.shelter(hex);
    let mut entries = vec![line(match battle.impassable(hex) {
        Some(_) => "It cannot be entered".to_owned(),
        None => {
            format!("Cover: {:+} to fire on it, {:+} against a charge", cover.fire, cover.charge)
        }
    })];
    let camp = special::camps(field).find(|camp| *camp == hex);
    entries
        .extend(camp.map(|camp| line(format!("{} stands here", battle.special.camp_name(camp)))));
    if !there.is_empty() {
        entries
            .push(entry("Units", there.iter().map(|unit| unit_line(field, *unit)).collect_vec()));
    }
    let (title, mut json) = inspect::hex_facts(&battle.board, hex, None);
    json["units"] = units_json(field, &there);
    answer(title, facts::ground(&battle.board, hex), entries, json)
}
