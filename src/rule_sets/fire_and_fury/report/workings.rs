//! Each event with its dice and modifiers, so that a player with the tables can follow it.

use super::words::{called, forms, label, labels, names};
use crate::collect::CollectVec;
use crate::rule_sets::fire_and_fury::rules::Field;
use crate::rule_sets::fire_and_fury::rules::charge::{Contest, Party};
use crate::rule_sets::fire_and_fury::rules::fire::Volley;
use crate::rule_sets::fire_and_fury::rules::turn::{End, Event, Fire, Move, Round, Test};
use crate::view::Entry;
use crate::view::words::{
    at, capital, count, die, distinct, entry, grouped, line, modified, shifts,
};

pub fn event(field: &Field<'_>, event: &Event) -> Entry {
    match event {
        Event::Maneuver(test) | Event::Surprise(test) => tested(field, test),
        Event::Fire(fire) => fired(field, fire),
        Event::Charge(round) => fought(field, round),
        _ => line(capital(&happening(field, event))),
    }
}

fn effects(field: &Field<'_>, events: &[Event]) -> impl Iterator<Item = String> {
    events.iter().map(|event| happening(field, event))
}

/// An event that has no workings of its own.
pub fn happening(field: &Field<'_>, event: &Event) -> String {
    let name = |unit| called(field, unit);
    match *event {
        Event::Moved(ref made) => moved(field, made),
        Event::Arrived(unit) => format!("{} arrives", name(unit)),
        Event::Released(unit) => format!("{} may leave camp", name(unit)),
        Event::Replaced(unit, hex) => {
            format!(
                "a successor to {} takes command at {}",
                field.card(unit).name,
                label(field, hex)
            )
        }
        Event::Looted(unit, ref camp) => format!("{} stops to loot {camp}", name(unit)),
        Event::Resupplied(unit) => format!("{} is out of range, and draws ammunition", name(unit)),
        Event::Unopposed(unit) => format!("{} finds nobody left to fight", name(unit)),
        Event::Advanced { unit, ref path, breakthrough } => {
            let onward = labels(field, path.iter().skip(1).copied());
            match (breakthrough, onward.is_empty()) {
                (false, _) => format!("{} takes {onward}", name(unit)),
                (true, false) => format!("{} breaks through: {onward}", name(unit)),
                (true, true) => format!("{} presses on from where it stands", name(unit)),
            }
        }
        Event::Retreated { unit, ref path } => {
            let end = path.last().map(|hex| label(field, *hex)).unwrap_or_default();
            format!(
                "{} falls back {} to {end}",
                name(unit),
                count(path.len().saturating_sub(1), "hex")
            )
        }
        Event::Escaped(unit, hex) => {
            format!("{} is overrun, and gets away to {}", name(unit), label(field, hex))
        }
        Event::Lost { unit, stands, left, .. } if left <= field.battle.tables.stands.removed_at => {
            format!("{} loses {}", name(unit), count(stands, "stand"))
        }
        Event::Lost { unit, stands, left, now } => {
            format!("{} loses {}: {left} left, {}", name(unit), count(stands, "stand"), now.name())
        }
        Event::Disordered(unit) => format!("{} is disordered", name(unit)),
        Event::Silenced(unit) => format!("{} is silenced", name(unit)),
        Event::Damaged(unit) => format!("{} is damaged", name(unit)),
        Event::LowAmmunition(unit) => format!("{} is low on ammunition", name(unit)),
        Event::Risked(unit, rolled) => {
            let falls = field.battle.tables.fire.leader_falls;
            format!("{} is under fire, and falls on 1-{falls}; {}", name(unit), die(rolled))
        }
        Event::Removed(unit, end) => format!("{} {}", name(unit), ending(end)),
        Event::Maneuver(_) | Event::Surprise(_) | Event::Fire(_) | Event::Charge(_) => {
            String::new()
        }
    }
}

pub fn ending(end: End) -> &'static str {
    match end {
        End::Destroyed => "is destroyed",
        End::Quit => "quits the field",
        End::Trapped => "has no way back, and is taken",
        End::Wrecked => "is wrecked",
        End::Captured => "is captured",
        End::Fell => "falls",
    }
}

fn moved(field: &Field<'_>, made: &Move) -> String {
    let route = made.path.last().map(|end| {
        let start = match made.from {
            Some(from) => format!("moves from {} to", label(field, from)),
            None if made.path.len() == 1 => "enters at".to_owned(),
            None => format!("enters at {} and moves to", label(field, made.path[0])),
        };
        let spent =
            if made.charge.is_some() { String::new() } else { format!(" ({}\")", made.cost) };
        format!("{start} {}{spent}", label(field, *end))
    });
    let parts = [
        made.before.map(forms),
        route,
        made.after.map(forms),
        made.facing.filter(|_| made.charge.is_none()).map(|way| format!("faces {way}")),
        made.attach.map(|brigade| format!("joins {}", field.name(brigade))),
        made.charge.map(|target| format!("charges {}", called(field, target))),
    ];
    let parts = parts.into_iter().flatten().collect_vec();
    let deeds = if parts.is_empty() { "leaves his brigade".to_owned() } else { parts.join(", ") };
    format!("{} {deeds}", called(field, made.unit))
}

fn tested(field: &Field<'_>, test: &Test) -> Entry {
    let roll = modified(test.die, &test.modifiers);
    let line = format!("{}, {roll}: {}", field.name(test.unit), test.result);
    entry(line, effects(field, &test.effects).collect_vec())
}

/// Such as `Miller and battery Prentiss 2 on Gladden at 45.19 (Spain field)`.
pub fn who_fires(field: &Field<'_>, volley: &Volley) -> String {
    let firers = distinct(volley.shots.iter().map(|shot| shot.firer.unit));
    let place = volley.shots.first().map(|shot| at(&field.battle.board, shot.at, None));
    format!(
        "{} on {} {}",
        names(field, &firers),
        called(field, volley.target),
        place.unwrap_or_default()
    )
}

/// Where a volley's fire points come from.
pub fn points(field: &Field<'_>, volley: &Volley) -> Vec<String> {
    let alike =
        volley.shots.iter().map(|shot| ((shot.firer.unit, shot.range, &shot.factors), shot));
    let told = grouped(alike).into_iter().map(|((unit, range, factors), shots)| {
        let stands: u32 = shots.iter().map(|shot| u32::from(shot.firer.stands)).sum();
        let points: crate::fraction::FirePoints = shots.iter().map(|shot| shot.points).sum();
        let who = match field.card(unit).arm.is_brigade() {
            true => format!("{}, {}", field.name(unit), count(stands, "stand")),
            false => called(field, unit),
        };
        let factors: String = factors.iter().map(|factor| format!(", {factor}")).collect();
        format!("{who} at {}\"{factors}: {points}", field.battle.tables.inches(range))
    });
    told.collect_vec()
}

fn fired(field: &Field<'_>, fire: &Fire) -> Entry {
    let volley = &fire.volley;
    let mut roll = modified(fire.die, &volley.modifiers);
    if fire.roll != fire.die.face as i32 + volley.modifiers.total() {
        roll += &format!(", read as {}", fire.roll);
    }
    let result = fire.result.as_deref().unwrap_or("no effect");
    let mut details = points(field, volley);
    details.push(format!("{}; {roll} -> {result}", count(volley.points(), "fire point")));
    details.extend(effects(field, &fire.effects));
    entry(capital(&who_fires(field, volley)), details)
}

/// Such as `Gladden against Miller at 43.19 (near Spain field)`.
pub fn who_charges(field: &Field<'_>, contest: &Contest) -> String {
    let (by, on) = (names(field, &contest.attackers.units), names(field, &contest.defenders.units));
    format!("{by} against {on} {}", at(&field.battle.board, contest.hex, None))
}

/// Such as `attack, 10 stands, fresh +2: +2`.
pub fn party(role: &str, party: &Party) -> String {
    let modifiers = &party.modifiers;
    format!(
        "{role}, {}{}: {:+}",
        count(party.stands, "stand"),
        shifts(modifiers),
        modifiers.total()
    )
}

fn fought(field: &Field<'_>, round: &Round) -> Entry {
    let contest = &round.contest;
    let sides = [("attack", &contest.attackers), ("defence", &contest.defenders)];
    let rolls = sides.into_iter().zip(round.dice).map(|((role, side), rolled)| {
        format!("{role}, {}; {}", count(side.stands, "stand"), modified(rolled, &side.modifiers))
    });
    let mut details = rolls.collect_vec();
    details.push(format!("difference {} -> {}", round.difference, round.result));
    details.extend(effects(field, &round.effects));
    entry(who_charges(field, contest), details)
}
