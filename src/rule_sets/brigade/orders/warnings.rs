//! What a legal turn will bring on its owner that he may not have meant.

use super::stations::Station;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::report::words::{Naming, cited};
use crate::rule_sets::brigade::rules::fire::{self, Body, Volley};
use crate::rule_sets::brigade::rules::movement::{self, Reaction};
use crate::rule_sets::brigade::rules::special::{self, Deed};
use crate::rule_sets::brigade::rules::turn::{
    Action, Event, Incident, Occasion, Rehearsal, forecast,
};
use crate::rule_sets::brigade::rules::{Field, Form, State, Status, UnitId, assault, morale};
use crate::rules::{Doctrine, Lineup};
use crate::view::Entry;
use crate::view::prospect::Prospect;
use crate::view::words::{capital, count, distinct, entry, few, grouped, line, list};

/// `volleys` are the mover's own.
pub fn warnings(turn: &Rehearsal<'_>, stations: &[Station<'_>], volleys: &[Volley]) -> Vec<Entry> {
    let field = turn.field();
    let changes = stations
        .iter()
        .flat_map(|station| station.units.iter().filter_map(|unit| change_of_form(station, *unit)));
    let mut all = changes.collect_vec();
    all.extend(special_rules(turn, stations, volleys));
    all.extend(worse_states(turn).into_iter().chain(brought_on(turn)).map(line));
    if field.offers_choices() {
        all.extend(overstacked(field).into_iter().chain(unsupplied(field)).map(line));
    }
    all.iter_mut().for_each(|warning| warning.line = capital(&warning.line));
    all
}

fn names(field: &Field<'_>, units: impl IntoIterator<Item = UnitId>) -> String {
    few(distinct(units).into_iter().map(|unit| field.called(unit)))
}

/// 15.0b and 15.0d.
fn change_of_form(station: &Station<'_>, unit: UnitId) -> Option<Entry> {
    let &Station { ref field, hex, action: Action::Form(form), .. } = station else { return None };
    let [_, marching] = Form::of(field.card(unit).kind).filter(|all| all.contains(&form))?;
    if field[unit].form == Some(form)
        || movement::reaction(field, unit, hex, form) != Reaction::Fire
    {
        return None;
    }
    let (name, place) = (field.called(unit), field.label(hex));
    let (deed, occasion, rule) = match form {
        _ if !field.offers_choices() => {
            return Some(line(format!("{name} will draw fire by changing formation in {place}")));
        }
        Form::Limbered => return gun_loss(field, unit, hex),
        Form::Unlimbered => ("unlimbering", Occasion::Unlimbering, "15.0d"),
        _ => ("changing formation", Occasion::ChangeOfForm, "15.0b"),
    };
    let field = forecast::placed(field, &[(unit, Some(marching))], hex);
    let target = Body { singled_out: vec![unit], ..fire::body(&field, hex) };
    let volley = fire::reacting(&field, target, occasion, &Doctrine::default())?;
    let odds = Prospect::of_fire(&field, &volley).line();
    Some(entry(format!("{name} will draw fire by {deed} in {place} ({rule})"), vec![odds]))
}

/// 26.6b.
fn gun_loss(field: &Field<'_>, unit: UnitId, hex: Hex) -> Option<Entry> {
    let tables = &field.battle.tables;
    let shift = fire::gun_loss_modifiers(field, Some(hex)).total();
    let lost =
        |face: i32| u32::from(tables.fire.gun_loss.cell(face + shift)).min(field.strength(unit));
    let losses = (1..=6).map(lost).filter(|lost| *lost > 0).collect_vec();
    let most = count(losses.iter().max()?, tables.gun_noun());
    let (name, place, faces) = (field.called(unit), field.label(hex), losses.len());
    Some(line(format!(
        "{name} will limber in a zone of control at {place}: {faces} chances in 6 of losing up to \
         {most} (26.6b)"
    )))
}

/// Each special rule that a move, an assault, a shot or the state that they leave will set off.
fn special_rules(turn: &Rehearsal<'_>, stations: &[Station<'_>], volleys: &[Volley]) -> Vec<Entry> {
    let field = turn.field();
    if field.specials().is_empty() {
        return Vec::new();
    }
    let assaults = stations.iter().filter_map(|Station { field, units, hex, action }| {
        let Action::Assault(target) = action else { return None };
        Some((assault::storming_party(field, *hex, units), fire::body(field, *target)))
    });
    let assaults = assaults.collect_vec();
    let mut deeds = assaults.iter().map(|(by, on)| Deed::Assault(by, on)).collect_vec();
    deeds.extend(volleys.iter().map(Deed::Volley).chain([Deed::EndOfTurn(turn.events())]));
    let answers = special::foresee(field, &deeds);
    let moves = [turn.events(), turn.hopeful_events()]
        .into_iter()
        .flat_map(|events| events.iter().skip_while(|event| !matches!(event, Event::Moved { .. })));
    let foreseen = deeds
        .iter()
        .zip(&answers)
        .flat_map(|(deed, events)| events.iter().map(move |event| (event, cause(field, deed))));
    let all = moves.flat_map(Event::with_parts).map(|event| (event, None)).chain(foreseen);
    let gone = |unit: &UnitId| field[*unit].status == Status::Exited;
    let told = all.filter_map(|(event, cause)| match event {
        // Those who leave the map were told to.
        Event::Special { title, units, what } if !units.iter().any(gone) => {
            Some((format!("{title}: {what}"), cause))
        }
        Event::Destroyed { unit, .. } if field.card(*unit).train => {
            Some((format!("{} will be overrun", field.name(*unit)), cause))
        }
        _ => None,
    });
    let tell = |(what, causes): (_, Vec<_>)| entry(what, distinct(causes.into_iter().flatten()));
    grouped(told).into_iter().map(tell).collect_vec()
}

fn cause(field: &Field<'_>, deed: &Deed<'_>) -> Option<String> {
    match deed {
        Deed::Volley(volley) => {
            let firers = names(field, volley.shots.iter().map(|shot| shot.firer.unit));
            let place = field.label(volley.target.hex);
            Some(format!("by the fire of {firers} on {place}, unless you order `hold-fire`"))
        }
        Deed::Assault(by, on) => {
            let attackers = names(field, by.units.iter().copied());
            Some(format!("by the assault of {attackers} on {}", field.label(on.hex)))
        }
        Deed::EndOfTurn(_) => None,
    }
}

/// 12.4 and 24.3, and the booklet's boulders.
fn worse_states(turn: &Rehearsal<'_>) -> Vec<String> {
    let (before, field) = (&turn.before, turn.field());
    let changes = turn.events().iter().filter_map(|event| {
        let &Event::StateChanged { unit, to, .. } = event else { return None };
        let stacked = field[unit].hexes().flat_map(|hex| field.fighters(hex));
        let worse = stacked.filter(|other| *other != unit && before[*other].worst_state() >= to);
        let why = match names(field, worse) {
            others if !others.is_empty() => {
                format!("by stacking with {others}{}", cited(field, "12.4"))
            }
            _ if to == State::Routed => format!("by passing routed troops{}", cited(field, "24.3")),
            _ => "by the ground on the way".to_owned(),
        };
        Some(((to, why), unit))
    });
    let tell = |((state, why), units): ((State, String), Vec<UnitId>)| {
        format!("{} will be {} {why}", names(field, units), state.name())
    };
    grouped(changes).into_iter().map(tell).collect_vec()
}

/// 16.6.
fn brought_on(turn: &Rehearsal<'_>) -> Option<String> {
    let field = turn.field();
    let places = turn.events().iter().filter_map(|event| match *event {
        Event::Incident(unit, Incident::BroughtOn) => {
            Some(format!("{} to {}", field.called(unit), field.label(field[unit].hex?)))
        }
        _ => None,
    });
    let places = Some(few(places)).filter(|places| !places.is_empty())?;
    Some(format!("reinforcements may not wait (16.6), so the rules will bring on {places}"))
}

/// 12.5.
fn overstacked(field: &Field<'_>) -> Vec<String> {
    let crowded = field.held_hexes(field.mover()).filter(|hex| morale::is_overstacked(field, *hex));
    let tell = |hex| {
        let worst = field.fighters(hex).map(|unit| field[unit].wing(hex).state).max();
        let fate = if worst >= Some(State::Disorganized) { "routed" } else { "disorganized" };
        let (place, units) = (field.label(hex), names(field, field.fighters(hex)));
        format!("{place} is left overstacked, so {units} will be {fate} (12.5)")
    };
    distinct(crowded).into_iter().map(tell).collect_vec()
}

/// 27.1.
fn unsupplied(field: &Field<'_>) -> Option<String> {
    let side = field.mover();
    let guns = field.present(side).filter(|unit| field[*unit].form == Some(Form::Unlimbered));
    let cut_off =
        guns.filter(|unit| field[*unit].hexes().any(|hex| !fire::is_supplied(field, side, hex)));
    let cut_off = Some(list(cut_off.map(|unit| field.name(unit)))).filter(|all| !all.is_empty())?;
    Some(format!("guns with no path to the army's train fire at half strength (27.1): {cut_off}"))
}
