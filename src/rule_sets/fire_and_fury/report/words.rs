//! A unit in a few words.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::fire_and_fury::rules::battle::Start;
use crate::rule_sets::fire_and_fury::rules::tables::{Inches, Pace};
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Field, Form, Phase, Status, counters, leaders, maneuver, movement,
};
use crate::rules::UnitId;
use crate::view::words::{count, list};

/// What a unit is called in a sentence. A battery is known by its general's name and a number.
pub fn called(field: &Field<'_>, unit: UnitId) -> String {
    match field.card(unit).arm {
        Arm::Battery => format!("battery {}", field.name(unit)),
        _ => field.name(unit),
    }
}

pub fn names(field: &Field<'_>, units: &[UnitId]) -> String {
    list(units.iter().map(|unit| called(field, *unit)))
}

pub fn label(field: &Field<'_>, hex: Hex) -> String {
    field.battle.board.label(hex)
}

pub fn labels(field: &Field<'_>, hexes: impl IntoIterator<Item = Hex>) -> String {
    hexes.into_iter().map(|hex| label(field, hex)).collect_vec().join(" ")
}

/// Such as `42 stands and 3 batteries`, of those units that are on the map.
pub fn strength(field: &Field<'_>, units: &[UnitId]) -> String {
    let present = || units.iter().copied().filter(|unit| field[*unit].hex.is_some());
    let stands: u32 = present()
        .filter(|unit| field.card(*unit).arm.is_brigade())
        .map(|unit| u32::from(field.stands(unit)))
        .sum();
    let guns = present().filter(|unit| field.card(*unit).arm == Arm::Battery).count() as u32;
    tally([(stands, "stand"), (guns, "battery")]).unwrap_or("no troops on the map".to_owned())
}

/// What these units have lost, beyond what they had lost on an `earlier` field.
pub fn losses(field: &Field<'_>, earlier: Option<&Field<'_>>, units: &[UnitId]) -> Option<String> {
    let total = |field: &Field<'_>, wanted: fn(Arm) -> bool| {
        let lost = |unit: &UnitId| match field.card(*unit).arm {
            Arm::Battery => u32::from(field[*unit].status == Status::Gone),
            _ => field[*unit].lost.into(),
        };
        units.iter().filter(|unit| wanted(field.card(**unit).arm)).map(lost).sum::<u32>()
    };
    let since =
        |wanted| total(field, wanted).saturating_sub(earlier.map_or(0, |old| total(old, wanted)));
    tally([
        (since(Arm::is_brigade), "stand"),
        (since(|arm| arm == Arm::Battery), "battery"),
        (since(|arm| arm == Arm::Leader), "leader"),
    ])
}

fn tally<const N: usize>(parts: [(u32, &str); N]) -> Option<String> {
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    Some(list(parts.map(|(number, noun)| count(number, noun)))).filter(|text| !text.is_empty())
}

/// A unit in a line: its name, hexes, strength and bearing.
pub fn unit_line(field: &Field<'_>, unit: UnitId) -> String {
    let (card, state, counter) = (field.card(unit), &field[unit], counters::of(field, unit));
    let mut facts = Vec::new();
    if card.arm.is_brigade() && state.status != Status::Gone {
        let (left, grade) = (field.stands(unit), field.effectiveness(unit).name());
        facts.push(format!("{left} of {}/{}/{}, {grade}", card.stands, card.worn, card.spent));
    }
    facts.extend((card.arm == Arm::Leader).then(|| "leader".to_owned()));
    facts.extend(leaders::is_exceptional(field, unit).then(|| "exceptional".to_owned()));
    let stance = state.form.zip(counter.facing);
    facts.extend(stance.map(|(form, facing)| format!("{} facing {facing}", form.name())));
    facts.extend(
        leaders::brigade_of(field, unit).map(|brigade| format!("with {}", field.name(brigade))),
    );
    let marks = [counter.state].into_iter().chain(counter.marks);
    facts.extend(marks.filter(|mark| !["", "attached"].contains(mark)).map(str::to_owned));
    let hexes = state.hex.map(|_| format!(" {}", labels(field, state.hexes())));
    format!("{}{}: {}", called(field, unit), hexes.unwrap_or_default(), facts.join(", "))
}

/// What one of the mover's brigades, or a unit that must wait, may do in this player-turn.
pub fn leave(field: &Field<'_>, unit: UnitId) -> Option<String> {
    let (battle, card, state) = (field.battle, field.card(unit), &field[unit]);
    if field.position.phase != Phase::Maneuver || card.side != field.position.side {
        return None;
    }
    let full = Inches::whole(battle.gait(card.arm, state.form).rate.inches.into());
    let forming = if movement::forms_up_freely(field, unit) { ", in any formation" } else { "" };
    Some(match (maneuver::pace(field, unit).ok(), state.maneuver, battle.start(unit)) {
        (pace, Some(maneuver), _) => {
            let allows = match pace {
                Some(Pace::Full) => format!("may move {full}\", charge or change formation"),
                Some(Pace::Half) => {
                    format!("may move {}\" or charge, in the same formation", full.half())
                }
                None => "may not move, but fires".to_owned(),
            };
            let result =
                battle.maneuver_row(maneuver).name.split(", no ").next().unwrap_or_default();
            format!("maneuver {} ({result}): {allows}", maneuver.roll)
        }
        (Some(_), None, _) if state.status == Status::Ready => {
            format!("may enter at {}{forming}, and move {full}\"", entries(field, unit))
        }
        (Some(_), None, _) if card.arm.is_brigade() => {
            format!("no roll: may move {full}\"{forming}")
        }
        (None, ..) if state.unaware => "not attacked, so it does not move this turn".to_owned(),
        (None, _, Some(Start::Placed { released: Some(time), .. }))
            if state.status == Status::Camped =>
        {
            format!("in camp until {time}")
        }
        _ => return None,
    })
}

/// Where a reinforcement comes on.
pub fn entries(field: &Field<'_>, unit: UnitId) -> String {
    let hexes = maneuver::entries(field, unit);
    match (hexes.iter().min(), hexes.iter().max()) {
        (Some(first), Some(last)) if hexes.len() > 2 => {
            format!("the edge from {} to {}", label(field, *first), label(field, *last))
        }
        (Some(_), _) => labels(field, hexes.iter().copied()).replace(' ', " or "),
        _ => "the river".to_owned(),
    }
}

/// Such as `forms supported line` or `limbers`.
pub fn forms(form: Form) -> String {
    match form {
        Form::Mounted => "mounts".to_owned(),
        Form::Dismounted => "dismounts".to_owned(),
        Form::Limbered => "limbers".to_owned(),
        Form::Unlimbered => "unlimbers".to_owned(),
        _ => format!("forms {}", form.name()),
    }
}
