//! The chances of a volley or a charge, in a line and in full.

use serde_json::{Value, json};

use super::names::names;
use super::words::{called, label};
use super::workings::{party, points, who_charges, who_fires};
use crate::chance::Chance;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::names::{Among, Names};
use crate::rule_sets::fire_and_fury::rules::charge::Contest;
use crate::rule_sets::fire_and_fury::rules::fire::{self, Volley};
use crate::rule_sets::fire_and_fury::rules::tables::Sequel;
use crate::rule_sets::fire_and_fury::rules::turn::{March, Order, Play, forecast};
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Battle, Bearing, Field, Form, Position, movement, special,
};
use crate::rules::UnitId;
use crate::view::prospect::Prospect;
use crate::view::words::{count, distinct, entry, line, section, shifts};
use crate::view::{Answer, Attack, Oddsmaker, Question, Section};

fn ids<'a>(field: &Field<'a>, units: &[UnitId]) -> Vec<&'a str> {
    units.iter().map(|unit| &field.card(*unit).id[..]).collect_vec()
}

fn chances_json(chances: &[(&str, Chance)]) -> Value {
    chances.iter().map(|(name, chance)| json!({ "result": name, "chance": chance })).collect()
}

fn of_fire(field: &Field<'_>, volley: &Volley) -> Prospect {
    let forecast = forecast::of_fire(field, volley);
    let effect: Chance = forecast.iter().map(|(_, chance)| *chance).sum();
    let rows = forecast.iter().rev().map(|(row, chance)| (&row.name[..], *chance));
    let chances = [("no effect", effect.complement())].into_iter().chain(rows).collect_vec();
    let weight = format!("{}{}", count(volley.points(), "fire point"), shifts(&volley.modifiers));
    let gist = match field.card(volley.target).arm.is_brigade() {
        true => {
            let lost: Chance =
                forecast.iter().map(|(row, chance)| chance.times(row.loses.into())).sum();
            format!("{weight}; disordered {effect}, {} stands lost on average", lost.decimal(1))
        }
        false => format!("{weight}; silenced or worse {effect}"),
    };
    let told = chances.iter().map(|(name, chance)| format!("{name}: {chance}"));
    let json = json!({
        "attack": "fire",
        "by": ids(field, &distinct(volley.shots.iter().map(|shot| shot.firer.unit))),
        "on": ids(field, &[volley.target]),
        "fire_points": volley.points().to_string(),
        "modifier": volley.modifiers.total(),
        "chances": chances_json(&chances),
    });
    let workings =
        vec![entry("Fire points", points(field, volley)), entry("Results", told.collect_vec())];
    Prospect { attack: who_fires(field, volley), gist, workings, json }
}

/// The odds of a charge that a step's moves have begun.
pub fn of_charge(play: &Play<'_>, contest: &Contest) -> Prospect {
    let (field, forecast) = (&play.field, play.forecast_charge(contest));
    let sum = |wanted: fn(Option<Sequel>) -> bool| {
        let rows = forecast.results.iter().filter(|(row, _)| wanted(row.then));
        rows.map(|(_, chance)| *chance).sum::<Chance>()
    };
    let carried = sum(|then| then > Some(Sequel::Again)) + forecast.unopposed;
    let (again, failed) = (sum(|then| then == Some(Sequel::Again)), sum(|then| then.is_none()));
    let surprise = if special::may_surprise(field) { ", if nobody is surprised" } else { "" };
    let gist = format!(
        "carried {carried}, fought again {again}, repulsed {}{surprise}",
        failed + forecast.shot_down
    );
    let mut chances = vec![("fire leaves no defender", forecast.unopposed)];
    chances.extend(forecast.results.iter().map(|(row, chance)| (&row.name[..], *chance)));
    chances.push(("fire leaves no attacker", forecast.shot_down));
    chances.retain(|(_, chance)| *chance > Chance::default());
    let sides = vec![party("attack", &contest.attackers), party("defence", &contest.defenders)];
    let mut workings = vec![entry("Before any fire", sides)];
    workings.extend(forecast.volleys.iter().map(|volley| line(of_fire(field, volley).line())));
    let told = chances.iter().map(|(name, chance)| format!("{name}: {chance}"));
    workings.push(entry("The first round, after that fire", told.collect_vec()));
    let json = json!({
        "attack": "charge",
        "by": ids(field, &contest.attackers.units),
        "on": ids(field, &contest.defenders.units),
        "from": label(field, contest.from),
        "hex": label(field, contest.hex),
        "modifier": contest.edge(),
        "carried": carried,
        "chances": chances_json(&chances),
    });
    Prospect { attack: who_charges(field, contest), gist, workings, json }
}

/// The odds of all that a turn's moves lead to.
pub fn prospects(play: &Play<'_>) -> Vec<Section> {
    let (field, side) = (&play.field, play.field.position.side);
    let fire =
        |side| play.volleys(side).iter().map(|volley| of_fire(field, volley).entry()).collect_vec();
    let charges =
        play.contests().iter().map(|contest| of_charge(play, contest).entry()).collect_vec();
    let mut sections = vec![
        section(
            "The enemy's fire, unless his standing orders say otherwise",
            fire(side.opponent()),
        ),
        section("Your fire, if his has no effect", fire(side)),
        section("Charges", charges),
    ];
    sections.retain(|section| !section.entries.is_empty());
    sections
}

/// Why a unit cannot fire on a target; none if it can.
pub fn hindrance(field: &Field<'_>, unit: UnitId, target: UnitId) -> Option<String> {
    let (firers, state) = (fire::firers(field, unit), &field[unit]);
    if firers.iter().any(|firer| fire::shot(field, *firer, target).is_some()) {
        return None;
    }
    let lines = firers.iter().filter_map(|firer| firer.from);
    let lines = lines.flat_map(|from| field[target].hexes().map(move |to| (from, to)));
    let in_arc = |(from, to): (Hex, Hex)| {
        state.facing.is_some_and(|way| Bearing::of(to, from, way) == Bearing::InArc)
    };
    let best = lines.min_by_key(|line| (!in_arc(*line), line.0.distance(line.1)));
    Some(match (best, state.form) {
        _ if field[target].hex.is_none() => "the target is not on the map".to_owned(),
        (Some((from, to)), _) if fire::stand_fire(field, unit, from.distance(to)).is_none() => {
            format!("at {}\" it is out of range", field.battle.tables.inches(from.distance(to)))
        }
        (Some(line), _) if !in_arc(line) => "it faces another way".to_owned(),
        (Some((from, to)), _) => {
            let hex = fire::obstacle(field, from, to).map(|obstacle| label(field, obstacle.hex));
            format!("the sight is blocked at {}", hex.unwrap_or_default())
        }
        _ if !firers.is_empty() => "the target is too far from the river".to_owned(),
        _ if field.card(unit).arm == Arm::Leader => "a leader does not fire".to_owned(),
        _ if state.hex.is_none() => "it is not on the field".to_owned(),
        _ if state.silenced => "it is silenced".to_owned(),
        (_, Some(Form::Unlimbered)) => "it has had its two actions".to_owned(),
        (_, form) => {
            format!("it does not fire in its formation, {}", form.map_or("", |form| form.name()))
        }
    })
}

/// The unit with that name, or the brigade and the battery in that hex.
fn named(field: &Field<'_>, names: &Names, name: &str) -> Result<Vec<UnitId>, String> {
    match field.battle.board.parse(name) {
        Ok(hex) if field.occupant(hex).is_none() => {
            Err(format!("no troops or guns stand in {}", label(field, hex)))
        }
        Ok(hex) => Ok(field.brigade_at(hex).into_iter().chain(field.battery_at(hex)).collect_vec()),
        Err(why) if name.parse::<Hex>().is_ok() => Err(why),
        Err(_) => Ok(names.find(&field.battle.board, name, Among::Armies)?.units()?),
    }
}

impl Oddsmaker for Battle {
    fn odds(&self, position: &Position, question: &Question) -> Result<Answer, String> {
        let field = Field::new(self, position);
        let names = names(&field);
        let units = question.by.iter().map(|name| named(&field, &names, name));
        let units = distinct(units.collect::<Result<Vec<_>, _>>()?.concat());
        let target = match named(&field, &names, &question.on)?[..] {
            [target] => target,
            [top, ..] if self.board.parse(&question.on).is_ok() => top,
            _ => return Err("the target is more than one unit; name one, or a hex".into()),
        };
        let (card, name) = (field.card(target), called(&field, target));
        let centre = field[target].hex.filter(|_| card.arm != Arm::Leader);
        let centre = centre.ok_or_else(|| format!("{name} is no brigade or battery on the map"))?;
        if let Some(friend) = units.iter().find(|unit| field.card(**unit).side == card.side) {
            return Err(format!("{} and {name} are on the same side", called(&field, *friend)));
        }
        let mut field = forecast::supposing_turn(&field, card.side.opponent());
        if let Some(from) = &question.from {
            let hex = self.board.parse(from)?;
            for &unit in &units {
                let other = field
                    .crowder(unit, hex)
                    .map(|other| format!("taken by {}", called(&field, other)));
                let away = field[unit]
                    .hex
                    .is_none()
                    .then(|| "not for a unit that is off the map".to_owned());
                if let Some(why) = self.impassable(hex).map(str::to_owned).or(other).or(away) {
                    return Err(format!(
                        "{} cannot stand in {}: it is {why}",
                        called(&field, unit),
                        label(&field, hex)
                    ));
                }
                forecast::suppose(&mut field, unit, hex, centre);
            }
        }
        let prospect = match question.attack {
            Attack::Fire => fire(&field, &units, target),
            Attack::Assault => charge(field, &units, target),
        };
        Ok(prospect?.answer())
    }
}

/// The odds of these units' fire on a target, or why they have none.
pub fn fire(field: &Field<'_>, units: &[UnitId], target: UnitId) -> Result<Prospect, String> {
    let hindered = units.iter().find_map(|unit| Some((*unit, hindrance(field, *unit, target)?)));
    if let Some((unit, why)) = hindered {
        return Err(Prospect::no_fire(&called(field, unit), &called(field, target), &why));
    }
    let firers = units.iter().flat_map(|unit| fire::firers(field, *unit));
    let shots = firers.filter_map(|firer| fire::shot(field, firer, target)).collect_vec();
    Ok(of_fire(field, &fire::volley(field, target, shots)))
}

fn charge(field: Field<'_>, units: &[UnitId], target: UnitId) -> Result<Prospect, String> {
    let mut play = Play::on(field);
    let brigades =
        units.iter().filter(|unit| play.field.card(**unit).arm.is_brigade()).collect_vec();
    for &unit in brigades {
        let (field, explain) = (&play.field, |mistake: Box<crate::rules::Mistake>| mistake.cause);
        let allowance = movement::allowance(field, &March::of(unit)).map_err(explain)?;
        let mut charges =
            movement::charges(field, unit, allowance.form, allowance.inches).into_iter();
        let strikes = |hex: Hex| field[target].hexes().any(|held| held == hex);
        let (route, hex) = charges.find(|(_, hex)| strikes(*hex)).ok_or_else(|| {
            let (by, on) = (called(field, unit), called(field, target));
            format!(
                "{by} cannot reach {on} with a full move; --from HEX asks of a charge from nearer"
            )
        })?;
        let march = March { path: route.path, charge: Some(hex), ..March::of(unit) };
        play.obey(&Order::March(march)).map_err(explain)?;
    }
    let contests = play.contests();
    let contest = contests.first().ok_or("only infantry and cavalry charge")?;
    Ok(of_charge(&play, contest))
}
