//! An event with its dice and modifiers, so that it can be followed on the printed tables.

use super::incidents::{incident, occasion};
use super::words::{Naming, cited, two_dice};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::assault::Odds;
use crate::rule_sets::brigade::rules::fire::{Halved, Shot, Volley};
use crate::rule_sets::brigade::rules::tables::{FireResult, MoraleResult};
use crate::rule_sets::brigade::rules::turn::{
    Assault, Event, Fate, Fire, Harm, MoraleCheck, Occasion, Strain,
};
use crate::rule_sets::brigade::rules::{Field, State, UnitId};
use crate::view::Entry;
use crate::view::words::{count, die, distinct, entry, grouped, list, modified, shifts};

/// A volley outside close combat. One that did nothing takes a single line.
pub fn fire(field: &Field<'_>, fire: &Fire) -> Entry {
    let line = who_fires(field, &fire.volley) + &occasion(field, fire.occasion);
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
    let named = match [&target.singled_out, &target.units, &target.leaders]
        .into_iter()
        .find(|all| !all.is_empty())
    {
        Some(units) => titles(field, units),
        None => "a wagon".to_owned(),
    };
    let under =
        target.singled_out.first().zip(target.units.first()).filter(|(aim, top)| aim != top);
    let under = under.map(|(_, top)| format!(", under {},", field.called(*top)));
    format!("{firers} on {named}{} at {}", under.unwrap_or_default(), field.label(target.hex))
}

pub fn titles(field: &Field<'_>, units: &[UnitId]) -> String {
    list(units.iter().map(|unit| field.titled(*unit)))
}

/// How a volley comes to its column: `8 fire points (...), column 7-8, flank +2: column 12-14`.
pub fn column(field: &Field<'_>, volley: &Volley) -> String {
    let table = &field.battle.tables.fire;
    let source = match &volley.shots[..] {
        [shot] => terms(field, shot),
        shots => {
            let parts =
                grouped(pools(field, shots).into_iter().map(|(units, shot)| {
                    (units, format!("{}{}", shot.points, terms(field, &shot)))
                }));
            let parts = parts.into_iter().map(|(units, each)| {
                let pooled = if units.len() > 1 { " pooled (26.3)" } else { "" };
                let names = list(units.iter().map(|unit| field.name(*unit)));
                format!("{names}{pooled} {}", list(each))
            });
            format!(" ({})", parts.collect_vec().join("; "))
        }
    };
    let (points, base) = (count(volley.points, "fire point"), table.heading(volley.base_column));
    let mut text = format!("{points}{source}, column {base}");
    if !volley.shifts.0.is_empty() {
        text += &format!("{}: column {}", shifts(&volley.shifts), table.heading(volley.column));
    }
    if volley.target.behind_breastworks {
        text += ", with -1 on the dice for breastworks (page 27)";
    }
    text
}

/// 26.3: the shots, with those of guns that are counted together as one, at their longest range.
fn pools(field: &Field<'_>, shots: &[Shot]) -> Vec<(Vec<UnitId>, Shot)> {
    let weapon = |shot: &Shot| &field.card(shot.firer.unit).weapon;
    let mut pools: Vec<(Vec<UnitId>, Shot)> = Vec::new();
    for shot in shots {
        let alike = |(_, pool): &&mut (_, Shot)| {
            field.card(shot.firer.unit).is_guns()
                && pool.halved == shot.halved
                && weapon(shot).pools(shot.range, weapon(pool), pool.range)
        };
        match pools.iter_mut().find(alike) {
            Some((units, pool)) => {
                units.push(shot.firer.unit);
                (pool.points, pool.range) = (pool.points + shot.points, pool.range.max(shot.range));
            }
            None => pools.push((vec![shot.firer.unit], *shot)),
        }
    }
    pools
}

/// Each reason for which a shot's points were halved, with its rule.
pub fn halvings(
    Halved { disorganized, unsupplied, long_range }: Halved,
) -> Vec<(&'static str, &'static str)> {
    let causes = [
        (disorganized, "disorder", "20.1"),
        (long_range, "long range", "26.3a"),
        (unsupplied, "want of ammunition", "27.1"),
    ];
    causes.into_iter().filter(|(holds, ..)| *holds).map(|(_, why, rule)| (why, rule)).collect_vec()
}

/// What made a firer's points what they are.
fn terms(field: &Field<'_>, shot: &Shot) -> String {
    let range = (shot.range > 0).then(|| format!(" at range {}", shot.range));
    let causes = halvings(shot.halved).into_iter();
    match list(causes.map(|(why, rule)| format!("for {why}{}", cited(field, rule)))) {
        causes if causes.is_empty() => range.unwrap_or_default(),
        causes => format!("{} when halved {causes}", range.unwrap_or_default()),
    }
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
    let events = events.into_iter().collect_vec();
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
                let by = match fire.occasion {
                    Occasion::Defence => "the defender fires".to_owned(),
                    Occasion::Attack => "the attacker fires".to_owned(),
                    other => who_fires(field, &fire.volley) + &occasion(field, other),
                };
                if let Some(first) = told.first_mut() {
                    *first = format!("{by}: {first}");
                }
                lines.extend(told);
            }
            // The result of a unit's own check has said these.
            Event::StateChanged { unit, to, .. } if checked == Some((*unit, *to)) => {}
            Event::Casualties { harm: Harm::Abandoned, .. } => {}
            Event::Straggled { unit, points } if checked.is_none_or(|(top, _)| top != *unit) => {
                lines.push(format!("{} loses {}", field.called(*unit), count(points, "straggler")));
            }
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
    let parts = [state, back, stragglers].into_iter().flatten().collect_vec();
    if parts.is_empty() { "no effect".to_owned() } else { parts.join(", ") }
}

fn morale(field: &Field<'_>, check: &MoraleCheck, changes: bool) -> String {
    let MoraleCheck { unit, morale, modifiers, row, dice: [tens, units], result } = check;
    let ends = field.battle.tables.morale.blood_lust_ends;
    let result = match *result {
        None => {
            let end = if tens.face * 10 + units.face >= ends { "it ends" } else { "it lasts" };
            let dice =
                format!("dice {}-{}: {}{}", tens.number, units.number, tens.face, units.face);
            return format!(
                "{}, in blood lust, which {ends}+ ends; {dice} -> {end}",
                field.called(*unit)
            );
        }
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
            let why = match harm {
                Harm::NoWayOut => ", having no way to retreat",
                Harm::OffMap => ", being forced off the map (1.1b)",
                Harm::Fire | Harm::Abandoned => "",
            };
            let verb = if field.card(*unit).is_guns() { "lose" } else { "takes" };
            format!("{} {verb} {}{why}", name(unit), loss(field, *unit, *points))
        }
        Event::StragglerCheck { unit, strain, morale, heavy, modifiers, die, lost } => {
            let cause = match strain {
                Strain::Fire if *heavy => "stragglers, heavy fire".to_owned(),
                Strain::Fire => "stragglers".to_owned(),
                Strain::ForcedMarch => format!(
                    "{}, forced march{}: stragglers",
                    name(unit),
                    cited(field, if *heavy { "18.0c" } else { "18.0b" })
                ),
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
        Event::GunCheck { unit, die: rolled, modifiers, lost } => {
            let lost = count(lost, field.battle.tables.gun_noun());
            format!(
                "{}, gun loss{}; {} -> {lost} left behind",
                name(unit),
                cited(field, "26.6b"),
                modified(*rolled, modifiers)
            )
        }
        Event::StateChanged { unit, to, .. } | Event::Rallied { unit, to, .. } => {
            format!("{}: now {}", name(unit), to.name())
        }
        Event::Retreated { unit, path, .. } => {
            format!("{}: back to {}", name(unit), field.label(*path.last()?))
        }
        Event::Contracted(unit) => {
            format!("{} has to shorten its line", name(unit))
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
        Event::Incident(unit, what) => incident(field, *unit, *what),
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
