//! An event with its dice and modifiers, so that it can be followed on the printed tables.

use super::words::{Naming, two_dice};
use crate::rule_sets::brigade::rules::assault::Odds;
use crate::rule_sets::brigade::rules::fire::{Shot, Volley};
use crate::rule_sets::brigade::rules::tables::{FireResult, MoraleResult};
use crate::rule_sets::brigade::rules::turn::{
    Assault, Event, Fate, Fire, Harm, Incident, MoraleCheck, Occasion, Strain,
};
use crate::rule_sets::brigade::rules::{Field, State, UnitId};
use crate::view::Entry;
use crate::view::words::{count, die, distinct, entry, grouped, list, modified, shifts};

/// A volley outside close combat. One that did nothing takes a single line.
pub fn fire(field: &Field<'_>, fire: &Fire) -> Entry {
    let mut line = who_fires(field, &fire.volley);
    if fire.occasion == Occasion::ChangeOfForm {
        line += ", for changing formation in a zone of control";
    }
    let details = fire_lines(field, fire);
    if fire.effects.is_empty() {
        return entry(format!("{line}: {}", details.join("; ")), Vec::new());
    }
    entry(line, details)
}

/// Such as `Slack (2-12-13) on Cumming (C-S) at 24.15`.
pub fn who_fires(field: &Field<'_>, volley: &Volley) -> String {
    let firers = distinct(volley.shots.iter().map(|shot| shot.firer.unit));
    let (firers, target) = (titles(field, &firers), &volley.target);
    format!("{firers} on {} at {}", titles(field, &target.units), field.label(target.hex))
}

pub fn titles(field: &Field<'_>, units: &[UnitId]) -> String {
    list(units.iter().map(|unit| field.titled(*unit)))
}

/// How a volley comes to its column: `8 fire points (...), column 7-8, flank +2: column 12-14`.
pub fn column(field: &Field<'_>, volley: &Volley) -> String {
    let table = &field.battle.tables.fire;
    let source = match &volley.shots[..] {
        [shot] => terms(shot),
        shots => {
            let parts = grouped(shots.iter().map(|shot| (shot.firer.unit, shot)));
            let parts = parts.into_iter().map(|(unit, shots)| {
                let each = shots.iter().map(|shot| format!("{}{}", shot.points, terms(shot)));
                format!("{} {}", field.name(unit), list(each))
            });
            format!(" ({})", parts.collect::<Vec<_>>().join("; "))
        }
    };
    let (points, base) = (count(volley.points, "fire point"), table.heading(volley.base_column));
    let mut text = format!("{points}{source}, column {base}");
    if !volley.shifts.0.is_empty() {
        text += &format!("{}: column {}", shifts(&volley.shifts), table.heading(volley.column));
    }
    text
}

/// What made a firer's points what they are.
fn terms(shot: &Shot) -> String {
    let halved = shot.halved.disorganized;
    let range = (shot.range > 0).then(|| format!(" at range {}", shot.range));
    range.unwrap_or_default() + if halved { " when halved for disorder" } else { "" }
}

fn fire_lines(field: &Field<'_>, fire: &Fire) -> Vec<String> {
    let mut roll = format!("{} -> {}", two_dice(fire.dice), fire.result);
    if let FireResult::Check(_) = fire.result {
        let later = matches!(fire.occasion, Occasion::Attack | Occasion::Defence);
        roll += if later { ", no loss" } else { ", a morale check" };
    }
    if let Some(rounding) = fire.rounding {
        let up = rounding.face >= field.battle.tables.fire.half_rounds_up;
        let way = if up { "up" } else { "down" };
        roll += &format!("; {} rounds {way} -> {}", die(rounding), fire.hits);
    }
    [vec![column(field, &fire.volley), roll], lines(field, &fire.effects)].concat()
}

/// A close combat, blow by blow.
pub fn assault(field: &Field<'_>, assault: &Assault) -> Entry {
    let Assault { attackers, defenders, from, hex, course, taken } = assault;
    let enemy = if defenders.is_empty() { "nobody".into() } else { titles(field, defenders) };
    let (from, hex) = (field.label(*from), field.label(*hex));
    let end = if *taken { "taken" } else { "not taken" };
    let line = format!("{} from {from} against {enemy} at {hex}: {end}", titles(field, attackers));
    let mut details = lines(field, course);
    let left = |event: &Event| {
        matches!(event, Event::Retreated { unit, .. } | Event::Destroyed { unit, .. }
            if attackers.contains(unit))
    };
    if *taken {
        details.push(format!("the attacker advances into {hex}"));
    } else if !course.iter().flat_map(Event::with_parts).any(left) {
        details.push(format!("the attacker falls back to {from}, where he began"));
    }
    entry(line, details)
}

/// A run of events, a line for each roll. What follows from a roll without dice shares its line.
pub fn lines<'a>(field: &Field<'_>, events: impl IntoIterator<Item = &'a Event>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let events: Vec<_> = events.into_iter().collect();
    let mut checked = None;
    for (at, event) in events.iter().enumerate() {
        match event {
            Event::Morale(check) => {
                let changes = matches!(events.get(at + 1),
                    Some(Event::StateChanged { unit, .. }) if *unit == check.unit);
                lines.push(morale(field, check, changes));
                checked = check.result.map(|result| (check.unit, result.state));
            }
            Event::Fire(fire) => {
                let mut told = fire_lines(field, fire);
                let by = if fire.occasion == Occasion::Defence { "defender" } else { "attacker" };
                if let Some(first) = told.first_mut() {
                    *first = format!("the {by} fires: {first}");
                }
                lines.extend(told);
            }
            // The result of a unit's own check has said these.
            Event::StateChanged { unit, to, .. } if checked == Some((*unit, *to)) => {}
            Event::Casualties { harm: Harm::Abandoned, .. } => {}
            _ => lines.extend(sentence(field, event)),
        }
    }
    lines
}

/// Such as `disorganized, back 2, 1 straggler`.
pub fn morale_result(result: MoraleResult) -> String {
    let state = (result.state != State::Normal).then(|| result.state.name().to_owned());
    let back = (result.back > 0).then(|| format!("back {}", result.back));
    let stragglers = (result.stragglers > 0).then(|| count(result.stragglers, "straggler"));
    let parts: Vec<_> = [state, back, stragglers].into_iter().flatten().collect();
    if parts.is_empty() { "no effect".to_owned() } else { parts.join(", ") }
}

fn morale(field: &Field<'_>, check: &MoraleCheck, changes: bool) -> String {
    let MoraleCheck { unit, morale, modifiers, row, dice: [tens, units], result } = check;
    let ends = field.battle.tables.morale.blood_lust_ends;
    let result = match *result {
        None => format!("ignored in blood lust, which {ends}+ ends"),
        Some(result) if changes || result.state == State::Normal => morale_result(result),
        Some(result) => format!("{} (its state stays as it was)", morale_result(result)),
    };
    format!(
        "{}, morale {morale}{}: row {row}; dice {}-{}: {}{} -> {result}",
        field.called(*unit),
        shifts(modifiers),
        tens.number,
        units.number,
        tens.face,
        units.face
    )
}

/// Such as `6 points to 4, odds 2:1`.
pub fn odds(odds: &Odds) -> String {
    format!("{} to {}, odds {}", count(odds.attack, "point"), odds.defence, odds.ratio())
}

/// The noun for what a unit's strength is counted in.
fn loss(field: &Field<'_>, unit: UnitId, points: u32) -> String {
    count(
        points,
        if field.card(unit).is_guns() { field.battle.tables.gun_noun() } else { "casualty" },
    )
}

/// What befell a unit, with the rule.
fn incident(field: &Field<'_>, unit: UnitId, incident: Incident) -> String {
    let (words, rule) = match incident {
        Incident::FormedLine if field.card(unit).kind == crate::rules::CounterKind::Cavalry => {
            ("dismounts under fire", "15.0c")
        }
        Incident::FormedLine => ("forms line under fire", "15.0c"),
        Incident::StoodFast => ("stands fast, and does not go back", "page 37"),
        Incident::Blocked => ("cannot retreat so far, and routs", "24.3"),
        Incident::MadeWay => ("makes way for the retreat", "24.3c"),
        Incident::SweptAlong => ("is swept along in the retreat", "24.3d"),
        Incident::Dragged => ("is dragged back by the rest of its line", "17.2b"),
        Incident::Collapsed => ("collapses into one hex", "17.2a"),
        Incident::Overwhelmed => ("is routed already, and breaks without a roll", "23.0"),
        Incident::Overstacked => ("is in an overstacked hex", "12.5"),
        Incident::Flees => ("is still routed, and runs", "24.1b"),
        Incident::RecoverySpoilt => ("is disturbed, and recovers no stragglers", "21.2"),
        Incident::Rebuilt => ("is rebuilt from its stragglers", "21.2"),
        Incident::Reloaded => ("fills up at the train", "28.2b"),
        Incident::BroughtOn => ("may not wait, and comes onto the map", "16.6"),
        Incident::TakesPost => ("is replaced by a man who begins elsewhere", "25.4c"),
        Incident::NoCommand => ("has nobody left to lead, and leaves play", "10.0a"),
    };
    format!("{words} ({rule})")
}

/// One event that contains no others; none for those that the report tells in its own places.
fn sentence(field: &Field<'_>, event: &Event) -> Option<String> {
    let name = |unit: &UnitId| field.called(*unit);
    let names = |units: &[UnitId]| list(units.iter().map(name));
    Some(match event {
        Event::Contest { odds: terms, die: first, doubt, attacker_wins } => {
            let doubt =
                doubt.map_or(String::new(), |again| format!("in doubt; {} -> ", die(again)));
            let winner = if *attacker_wins { "attacker" } else { "defender" };
            let roll = modified(*first, &terms.modifiers);
            format!("hand to hand: {}; {roll} -> {doubt}the {winner} wins", odds(terms))
        }
        Event::Casualties { unit, points, harm } => {
            let why = if *harm == Harm::NoWayOut { ", having no way to retreat" } else { "" };
            let verb = if field.card(*unit).is_guns() { "lose" } else { "takes" };
            format!("{} {verb} {}{why}", name(unit), loss(field, *unit, *points))
        }
        Event::StragglerCheck { unit, strain, morale, heavy, modifiers, die, lost } => {
            let cause = match strain {
                Strain::Fire if *heavy => "stragglers, heavy fire".to_owned(),
                Strain::Fire => "stragglers".to_owned(),
                Strain::ForcedMarch => format!("{}, forced march: stragglers", name(unit)),
                Strain::EmergencyRetreat => format!("{}, in retreat: stragglers", name(unit)),
            };
            format!("{cause}, morale {morale}; {} -> {lost}", modified(*die, modifiers))
        }
        Event::LowOnAmmunition { unit, hex } => {
            format!("{} runs low on ammunition at {}", name(unit), field.label(*hex))
        }
        Event::OutOfAmmunition(unit) => format!("{} runs out of ammunition", name(unit)),
        Event::OutOfRounds(side) => format!("the {side} guns have fired their last round"),
        Event::LeaderCheck { name, dice, fate, .. } => {
            let fate = match fate {
                Fate::Unhurt => "unhurt",
                Fate::Wounded => "wounded",
                Fate::Killed => "killed",
            };
            format!("leader {name}; {} -> {fate}", two_dice(*dice))
        }
        Event::Succeeded { leader, name, rating } => {
            let post = &field.formation(field.card(*leader).formation).name;
            format!("{name}, rated {rating}, takes over {post}")
        }
        Event::GunCheck { unit, die: rolled, lost } => {
            let lost = count(lost, field.battle.tables.gun_noun());
            format!("{}, gun loss; {} -> {lost} left behind", name(unit), die(*rolled))
        }
        Event::StateChanged { unit, to, .. } | Event::Rallied { unit, to, .. } => {
            format!("{}: now {}", name(unit), to.name())
        }
        Event::Retreated { unit, path, .. } => {
            format!("{}: back to {}", name(unit), field.label(*path.last()?))
        }
        Event::Contracted(unit) => {
            format!("{} has too few men for its line, and shortens it", name(unit))
        }
        Event::Wrecked(unit) => format!("{} is wrecked", name(unit)),
        Event::Destroyed { unit, .. } => format!("{}: destroyed", name(unit)),
        Event::Displaced { unit, from, to, by_enemy } => {
            let verb = if *by_enemy { "is driven" } else { "rides to his troops" };
            format!("{} {verb} from {} to {}", name(unit), field.label(*from), field.label(*to))
        }
        Event::Lapsed { units, reason } => format!("{}, order cut short: {reason}", names(units)),
        Event::Split { unit, detachment, points } => {
            let points = count(points, "gun point");
            format!("{} leave {points} behind as {}", name(unit), field.card(*detachment).id)
        }
        Event::Joined { detachment, unit } => format!("{} join {}", name(detachment), name(unit)),
        Event::Incident(unit, what) => format!("{} {}", name(unit), incident(field, *unit, *what)),
        Event::Resupplied(unit) => format!("{} draws ammunition", name(unit)),
        Event::Recovery { unit, die, modifiers, recovered } => format!(
            "{}, straggler recovery, morale {}; {} -> {recovered} back",
            name(unit),
            field.card(*unit).morale,
            modified(*die, modifiers)
        ),
        Event::RallyCheck { unit, die, modifiers, rallied } => format!(
            "{}, routed, rallies on {} or less; {} -> {}",
            name(unit),
            field.battle.tables.morale.rally,
            modified(*die, modifiers),
            if *rallied { "rallies" } else { "still routed" }
        ),
        Event::Special { title, units, what }
            if units.iter().all(|unit| what.contains(field.name(*unit))) =>
        {
            format!("{title}: {what}")
        }
        Event::Special { title, units, what } => format!("{title} ({}): {what}", names(units)),
        Event::Straggled { .. }
        | Event::Morale(_)
        | Event::Fire(_)
        | Event::Assault(_)
        | Event::Moved { .. }
        | Event::VariantChosen(_)
        | Event::Claimed(_)
        | Event::Imposed(..)
        | Event::EmergencyRetreat(_)
        | Event::Paused
        | Event::Commitment { .. }
        | Event::ArrivalCheck { .. }
        | Event::Arrived { .. }
        | Event::TurnedBack { .. } => return None,
    })
}
