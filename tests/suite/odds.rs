//! The odds against the dice, thrown one way after another through the whole of the real rules.

use std::collections::BTreeMap;

use adjutant::chance::Chance;
use adjutant::dice::Dice;
use adjutant::hexmap::{Direction, Hex};
use adjutant::rule_sets::brigade::rules::turn::forecast::{
    self, AssaultForecast, FireForecast, Hurt,
};
use adjutant::rule_sets::brigade::rules::turn::{Event, Fate, Occasion, Play};
use adjutant::rule_sets::brigade::rules::{Battle, Field, UnitId, assault, fire};
use adjutant::rules::{Doctrine, RuleSet};
use adjutant::side::Side;
use adjutant::view::{Attack, Oddsmaker, Question};
use serde_json::json;

use crate::cases::{arranged, scenario};
use crate::support::Home;

/// Faces, and how many of the throws of so many dice they stand for.
type Throws = Vec<(Vec<u32>, u32)>;

fn hex(label: &str) -> Hex {
    label.parse().unwrap()
}

fn drill() -> Battle {
    Battle::load(&scenario("drill/brigade"), &[], Battle::REVISION).unwrap()
}

/// Every face of a die, and every total of two that are added.
fn every_throw(purpose: &str) -> Throws {
    match purpose.split(' ').next().unwrap() {
        "fire" => {
            (2..=12u32).map(|sum| (vec![sum / 2, sum - sum / 2], 6 - sum.abs_diff(7))).collect()
        }
        _ => (1..=6).map(|face| (vec![face], 1)).collect(),
    }
}

/// Tables that tell few throws apart, so that a whole assault can be played in every way.
fn coarse_drill() -> Battle {
    let mut table = scenario("drill/brigade");
    let tables = &mut table["tables"];
    for (place, column) in tables["fire"]["columns"].as_array_mut().unwrap().iter_mut().enumerate()
    {
        let [low, middle, high] = [place / 3, place / 2, place / 2 + 1];
        let cells = [format!("{low} ").repeat(5), format!("{middle} ").repeat(4)].concat();
        column["results"] = json!(format!("{cells}{high}+1/2 {high}+1/2"));
    }
    tables["stragglers"]["light"] = json!(vec!["0 0 0 0 0 0 0 0"; 5]);
    tables["stragglers"]["heavy"] = json!(vec!["1 1 1 1 1 1 1 1"; 5]);
    tables["fire"]["gun_loss"] = json!("0 0 0 2 2 2");
    let rows = ["31 11 - - - - -", "- 11 - - 51 - -", "- 11 31 - - - 51", "- - 11 - - 31 51"];
    tables["morale"]["rows"] = (0..15).map(|row| rows[row / 4]).collect();
    tables["morale"]["blood_lust_ends"] = json!(51);
    Battle::load(&table, &[], Battle::REVISION).unwrap()
}

fn coarse_throw(purpose: &str) -> Throws {
    match purpose.split(' ').next().unwrap() {
        "fire" => vec![(vec![1, 1], 15), (vec![3, 4], 18), (vec![6, 6], 3)],
        "leader" => vec![(vec![3, 4], 32), (vec![6, 6], 4)],
        "morale" => vec![(vec![1, 1], 12), (vec![3, 1], 12), (vec![5, 1], 12)],
        "stragglers" => vec![(vec![1], 6)],
        "half" | "gun" => vec![(vec![1], 3), (vec![6], 3)],
        _ => every_throw(purpose),
    }
}

/// Plays an attack to its end once for each run of throws, without the fire that the odds leave out.
fn each_end<'a>(
    field: &Field<'a>,
    throws: fn(&str) -> Throws,
    attack: impl Fn(&mut Play<'a>),
    mut seen: impl FnMut(&Play<'a>, Chance),
) {
    let (mut open, mut total) = (vec![(Vec::new(), Chance::CERTAIN)], Chance::default());
    while let Some((faces, chance)) = open.pop() {
        let mut play = Play::new(field.clone(), Dice::fixed(faces.clone()));
        play.fires_on_retreats = false;
        attack(&mut play);
        let Some(next) = play.dice.rolls().get(faces.len()) else {
            seen(&play, chance);
            total += chance;
            continue;
        };
        for (throw, ways) in throws(&next.purpose) {
            let share = chance.share(ways, 6u32.pow(throw.len() as u32)).unwrap();
            open.push(([&faces[..], &throw].concat(), share));
        }
    }
    assert_eq!(total, Chance::CERTAIN);
}

/// Adds what the events say that the units of a hex suffered, and gives their casualties.
fn tally(hurt: &mut Hurt, stack: &[UnitId], play: &Play<'_>, chance: Chance) -> u32 {
    let mut casualties = 0;
    for event in play.events.iter().flat_map(Event::with_parts) {
        match event {
            Event::Casualties { unit, points, .. } if stack.contains(unit) => casualties += points,
            Event::Straggled { unit, points }
            | Event::StragglerCheck { unit, lost: points, .. }
                if stack.contains(unit) =>
            {
                hurt.stragglers += chance.times(*points);
            }
            Event::LeaderCheck { leader, fate, .. } if stack.contains(leader) => {
                hurt.leaders += chance.times((*fate != Fate::Unhurt).into());
            }
            _ => {}
        }
    }
    hurt.casualties += chance.times(casualties);
    let top = &play.field[stack[0]];
    if top.hex.is_some() {
        *hurt.states.entry(top.state).or_default() += chance;
    }
    casualties
}

fn fire_agrees(battle: &Battle, throws: fn(&str) -> Throws, given: &str) {
    let field = Field::new(battle, &arranged(battle, given));
    let [volley] =
        &fire::likely_volleys(&field, Side::Union, &Doctrine::default(), &Default::default())[..]
    else {
        panic!()
    };
    let (mut counted, target) = (FireForecast::default(), volley.target.hex);
    let fire = |play: &mut Play<'_>| fire::fire(play, volley.clone(), Occasion::FirePhase);
    each_end(&field, throws, fire, |play, chance| {
        let lost = tally(&mut counted.target, field.stack(target), play, chance);
        *counted.losses.entry(lost).or_default() += chance;
        counted.cleared += chance.times(play.field.holder(target).is_none().into());
    });
    assert_eq!(forecast::of_fire(&field, volley), Some(counted), "{given}");
}

#[test]
fn the_odds_of_a_volley_are_those_of_every_throw() {
    fire_agrees(&drill(), every_throw, "u3 10.10 e\nc3 10.12 w");
    let coarse = coarse_drill();
    for target in ["c1 10.11 ne\nsd/leader 10.11", "cg 10.11 w", "c2 10.11 w blood-lust"] {
        fire_agrees(&coarse, coarse_throw, &format!("u1 10.10 e\nug 10.08 e\n{target}"));
    }
}

#[test]
fn the_odds_of_a_leader_s_fall_follow_the_special_rules() {
    let battle = Battle::load(&scenario("drill/gettysburg"), &[], Battle::REVISION).unwrap();
    // Snipers wound on 11 too, so 4 throws of 36 fell a leader. A civilian falls only on 2.
    for (side, given, one_in) in [
        (Side::Union, "1MASS 55.45 e; 11NC 55.46 w; P-H-3/leader 55.46", 9),
        (Side::Confederate, "7IN 55.45 e; Burns/leader 55.45; 11NC 55.46 w", 36),
    ] {
        let field = Field::new(&battle, &arranged(&battle, given));
        let volleys = fire::likely_volleys(&field, side, &Doctrine::default(), &Default::default());
        let forecast = forecast::of_fire(&field, &volleys[0]).unwrap();
        let hit: Chance =
            forecast.losses.iter().filter(|(lost, _)| **lost > 0).map(|(_, chance)| *chance).sum();
        assert!(hit > Chance::default(), "{given}");
        assert_eq!(forecast.target.leaders.times(one_in), hit, "{given}");
    }
}

/// The assault of all in 10.10 on 10.11: whether it took the hex, and whether it came to a contest.
fn outcome(play: &Play<'_>) -> [bool; 2] {
    let Some(Event::Assault(assault)) = play.events.last() else { panic!("no assault") };
    [assault.taken, assault.course.iter().any(|event| matches!(event, Event::Contest { .. }))]
}

#[test]
fn the_odds_of_an_assault_are_those_of_every_throw() {
    let battle = coarse_drill();
    let (from, target) = (hex("10.10"), hex("10.11"));
    for given in [
        "u2 10.10 e\n1d/leader 10.10\nc1 10.11 w\nsd/leader 10.11",
        // Losses of one or two points cross a fire level and a wreck number on each side.
        "u2 10.10 e casualties=5\nc2 10.11 w casualties=6",
        "u3 10.10 e\nc3 10.11 w\ncg 10.11 w",
        "u1 10.10 e blood-lust\nc2 10.11+09.11+11.12 w casualties=4",
        // No way out.
        "u1 10.10 e\nu2 10.12 w\nu4 09.12 sw\nu3 11.12 nw\nu5 09.11 se\nuc 11.11 ne\nc3 10.11 w",
    ] {
        let field = Field::new(&battle, &arranged(&battle, given));
        let (units, mut counted) = (field.stack(from), AssaultForecast::default());
        let assault = |play: &mut Play<'_>| _ = assault::assault(play, units, from, Direction::E);
        each_end(&field, coarse_throw, assault, |play, chance| {
            let [taken, contested] = outcome(play);
            counted.taken += chance.times(taken.into());
            counted.contested += chance.times(contested.into());
            tally(&mut counted.attackers, units, play, chance);
            tally(&mut counted.defenders, field.stack(target), play, chance);
        });
        assert!(counted.taken > Chance::default() && counted.taken < Chance::CERTAIN, "{given}");
        assert_eq!(
            forecast::of_assault(&field, units, from, Direction::E),
            Some(counted),
            "{given}"
        );
    }
}

/// The printed tables have too many throws to play them all, so these are sampled.
#[test]
fn on_the_printed_tables_assaults_succeed_as_often_as_the_odds_say() {
    const TRIALS: u32 = 2_500;
    let (battle, from) = (drill(), hex("10.10"));
    let given = "u2 10.10 e\n1d/leader 10.10\nc1 10.11 w\ncg 10.11 w";
    let field = Field::new(&battle, &arranged(&battle, given));
    let (mut dice, mut taken) = (Dice::from_key(&[7; 32]), 0);
    for _ in 0..TRIALS {
        let mut play = Play::new(field.clone(), dice);
        assault::assault(&mut play, field.stack(from), from, Direction::E);
        taken += u32::from(outcome(&play)[0]);
        dice = play.dice;
    }
    let forecast = forecast::of_assault(&field, field.stack(from), from, Direction::E).unwrap();
    let (expected, of) = forecast.taken.times(TRIALS).fraction();
    // Three standard deviations are at most 75.
    assert!((expected / of).abs_diff(taken.into()) < 75, "{taken} taken: {}", forecast.taken);
}

fn ask(
    given: &str,
    by: &str,
    attack: Attack,
    from: Option<&str>,
) -> Result<serde_json::Value, String> {
    let (battle, from) = (drill(), from.map(String::from));
    let question = Question { by: vec![by.into()], attack, on: "c1".into(), from };
    battle.odds(&arranged(&battle, given), &question).map(|answer| answer.json)
}

#[test]
fn a_volleys_losses_are_those_of_the_printed_column() {
    // Column 3-4 reads: m+1 m 1/2 1/2 1/2 1 1 1 1+1/2 1+1/2 2.
    let answer = ask("u1 10.10 e\nc1 10.11 w", "u1", Attack::Fire, None).unwrap();
    let losses = answer["chances"]["losses"].as_object().unwrap().iter();
    let losses: BTreeMap<_, _> =
        losses.map(|(lost, chance)| (&lost[..], &chance["exact"])).collect();
    assert_eq!(json!(losses), json!({"0": "1/4", "1": "47/72", "2": "7/72"}));
}

#[test]
fn the_odds_name_their_rules_and_take_any_target() {
    let battle = drill();
    let given =
        "u1 12.10 e; ug 10.06 e; c1 10.11 e; cg 10.11 e; south/wagon 12.11; south/leader 12.12";
    let position = arranged(&battle, given);
    let ask = |by: &str, on: &str| {
        let question =
            Question { by: vec![by.into()], attack: Attack::Fire, on: on.into(), from: None };
        battle.odds(&position, &question).unwrap()
    };
    let (troops, guns) = (ask("ug", "c1"), ask("ug", "cg").json);
    assert_eq!(
        troops.json["shots"][0]["halved"],
        json!([{ "label": "long range", "rule": "26.3a" }])
    );
    assert_eq!(troops.json["shifts"], json!([{ "label": "flank", "value": 2, "rule": "20.4b" }]));
    let told =
        adjutant::view::layout::render(&troops.account, adjutant::view::layout::Format::Text);
    crate::players::assert_says(
        told,
        &["halved for long range (26.3a)", "leave out any fire that a retreat"],
    );
    assert_eq!((&guns["struck"], &guns["shots"][0]["halved"]), (&json!(["cg"]), &json!([])));
    // Column 3-4 takes no step on 1 throw in 4, counting the halves that round down.
    assert_eq!(ask("u1", "south/wagon").json["chances"]["wagon_lost"]["exact"], "3/4");
    assert_eq!(ask("u1", "Grey").json["on"], json!(["south/leader"]));
}

#[test]
fn an_attack_that_cannot_be_made_says_why_and_can_be_supposed() {
    let given = "u1 10.05 w column\nc1 10.11 w";
    assert!(ask(given, "u1", Attack::Fire, None).unwrap_err().contains("it is in column"));
    assert!(ask(given, "u1", Attack::Assault, Some("10.09")).unwrap_err().contains("beside"));
    assert!(ask(given, "u1", Attack::Fire, Some("10.08")).unwrap_err().contains("carries 2 hexes"));
    assert!(ask(given, "u1", Attack::Fire, Some("10.11")).unwrap_err().contains("enemy stands"));
    assert!(ask(given, "u2", Attack::Fire, None).unwrap_err().contains("u2 is not on the map"));
    // From behind: 4 points, and two columns for the flank.
    assert_eq!(ask(given, "u1", Attack::Fire, Some("10.12")).unwrap()["column"], "7-8");
}

#[test]
fn the_command_tells_the_sides_by_the_whole_question() {
    let home = Home::new();
    let odds = |words: &str| home.run(&format!("odds --scenario champion-hill/5.1 {words}"));
    // The Union has a brigade called Stevenson, and the Confederates a general.
    let answer = odds("stevenson assault Lee --from 24.12 --json").ok().json();
    assert_eq!((&answer["by"], &answer["hex"]), (&json!(["3-3-17"]), &json!("25.12")));
    odds("Lee fires on Stevenson --from 19.09").ok().says(&["Lee (L-S) on Stevenson (3-3-17)"]);
    odds("Cummings fire Slack").exits(1).says(&["did you mean Cumming (C-S)?"]);
    odds("Slack Cumming").exits(1).says(&["`fire`, `assault` or `charge`"]);
    home.run("odds a fire b --scenario dice").exits(1).says(&["no attacks"]);
}
