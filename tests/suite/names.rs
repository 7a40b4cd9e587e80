//! One name means one thing, in orders and in every command that looks at the field.

use std::collections::BTreeSet;

use adjutant::names::spelling::key;
use adjutant::orders::{Desk, OrderFile, quote};
use adjutant::rule_sets::{Rules, UnknownRules, brigade, fire_and_fury, under_rules};
use adjutant::rules::{Counter, Orders, RuleSet};
use adjutant::scenario::Source;
use adjutant::side::Side;
use adjutant::view::{Illustrator, Narrator};

use crate::cases::{arranged, scenario};
use crate::players::assert_says;
use crate::support::Home;

fn compile<R: Rules>(rules: &R, position: &R::Position, text: &str) -> Result<Orders, String> {
    let desk = Desk { position, ledger: None, news: &[], standing: &[], memo: &[] };
    let compiled = rules.compile(&desk, &[OrderFile { name: "o".into(), text: text.into() }]);
    compiled.map(|it| it.orders).map_err(|all| all.iter().map(quote::render).collect())
}

/// The word for its subject in each line of `standing ID range 0`.
fn subjects(standing: &[String]) -> Vec<&str> {
    standing.iter().map(|line| line.split(' ').rev().nth(2).unwrap()).collect()
}

fn everything_answers<R: Rules>(id: &str) -> Result<(), UnknownRules> {
    let rules = R::load(&scenario(id), &[], R::REVISION).unwrap();
    for side in Side::ARMIES {
        let position = rules.opening(side);
        let Some(scene) = rules.scene(&position) else { return Ok(()) };
        let mover = rules.to_move(&position).unwrap();
        let own: Vec<_> = scene.counters.iter().filter(|unit| unit.side == mover).collect();
        let subject = |name: &str| scene.names.subject(scene.board, name);
        let wholes: BTreeSet<_> = own.iter().flat_map(|unit| &unit.chain).collect();
        let wholes = wholes.into_iter().map(|whole| {
            let json = rules.inspect(&position, whole).unwrap().json;
            assert_eq!(json["id"], **whole, "{id}");
            (whole.clone(), json["name"].as_str().unwrap().to_owned(), true)
        });
        let units = own.iter().map(|unit| (unit.id.clone(), unit.name.clone(), unit.kind.fights()));
        let all: Vec<_> = wholes.chain(units).collect();
        let distinct: BTreeSet<_> =
            all.iter().map(|one| format!("{:?}", subject(&one.0))).collect();
        assert_eq!(distinct.len(), all.len(), "{id}");

        let mut typed = Vec::new();
        for (own_id, name, takes_orders) in &all {
            let is_his = |unit: &&Counter| unit.id == *own_id || unit.chain.contains(own_id);
            let hexes: Vec<_> =
                own.iter().copied().filter(is_his).flat_map(Counter::covered).collect();
            assert_eq!(scene.locate(own_id).unwrap_or_default(), hexes, "{id}: {own_id}");
            // A name that is also an id, as a lone man's may be his formation's, goes to the id.
            let by_id = all.iter().find(|other| other.0.eq_ignore_ascii_case(name));
            let bearer = by_id.map_or(own_id, |other| &other.0);
            match subject(name) {
                Ok(found) => assert_eq!(Ok(found), subject(bearer), "{id}: {name}"),
                Err(why) => assert!(why.cause.contains("could be"), "{id}: {why}"),
            }
            let namesakes = all
                .iter()
                .filter(|other| [key(&other.0), key(&other.1)].contains(&key(name)))
                .count();
            if *takes_orders {
                typed.push((own_id, own_id.clone()));
                typed.extend((namesakes == 1).then(|| (own_id, format!("\"{name}\""))));
            }
        }
        // By id and then by name, so that each is told twice.
        for part in typed.chunks(60) {
            let text: String =
                part.iter().map(|(_, who)| format!("standing {who} hold-fire\n")).collect();
            let orders =
                compile(&rules, &position, &text).unwrap_or_else(|why| panic!("{id}: {why}"));
            let mut ids: Vec<_> = part.iter().map(|(own_id, _)| own_id.as_str()).collect();
            ids.dedup();
            assert_eq!(subjects(&orders.standing), ids, "{id}");
            let by_handle = rules.recite(&position, mover, &orders.standing).join("\n");
            // Orders to a unit lapse with it, and some are lost before a later day's scenario opens.
            let is_lost = |unit: &&Counter| unit.marks.contains(&"destroyed");
            ids.retain(|id| !own.iter().any(|unit| unit.id == *id && is_lost(unit)));
            let again = compile(&rules, &position, &by_handle).unwrap().standing;
            assert_eq!(subjects(&again), ids, "{id}");
            assert!(again.iter().all(|line| orders.standing.contains(line)), "{id}");
        }
    }
    Ok(())
}

#[test]
fn every_id_name_and_handle_of_every_scenario_means_its_bearer() {
    for id in Source::built_in_ids() {
        let rules = scenario(id)["rules"].as_str().unwrap().to_owned();
        under_rules!(rules, everything_answers(id)).unwrap();
    }
}

#[test]
fn every_command_takes_the_names_of_orders_and_refuses_in_the_same_words() {
    let home = Home::new();
    let (union, _) = home.battle("champion-hill/5.1", "");
    let id = |name: &str| union.run(&format!("status {name} --json")).ok().json()["id"].clone();
    assert_eq!(
        [id("XIII Corps"), id("Hovey's guns"), id("guns@18.16")],
        ["13-corps", "13b-3", "13b-3"]
    );
    assert_eq!([id("hoveys division"), id("11213")], ["12-13", "1-12-13"]);
    union.run("map --around \"XIII Corps\"").ok().says(&["McGinnis"]);
    union.run("report --formation \"XIII Corps\"").ok();
    union.run("los \"Hovey's guns\" Slack").ok().says(&["18.16 sees 18.17"]);
    union.run("odds \"Hovey's guns\" fire Cumming --from 23.15").ok().says(&["13b-3"]);

    let misspelt = ["called `McGinis`; did you mean McGinnis (1-12-13)?"];
    let shared = ["`Smith` could be", "G. Smith (1-2-15)", "E. Smith (1-3-17)", "`1-3-17`"];
    for command in
        ["status", "los 18.16", "map --around", "report --formation", "draft --formation"]
    {
        union.run(&format!("{command} McGinis")).exits(1).says(&misspelt);
    }
    union.sign("McGinis face w").exits(1).says(&["called `McGinis`", "mean McGinnis (1-12-13)?"]);
    union.run("status Smith").exits(1).says(&shared);
    union.sign("Smith face w").exits(1).says(&shared);
    union.run("status Stevenson").exits(1).says(&["the Union Stevenson (3-3-17)", "Confederate"]);
}

#[test]
fn a_general_s_guns_are_his_own_batteries() {
    let home = Home::new();
    home.run("demo --scenario shiloh/1 --seed 1 --steps 6").ok();
    let rebel = home.seat("demo/confederate");
    let check = |orders: &str| {
        home.write("orders.txt", orders);
        rebel.run("check orders.txt")
    };
    let his = check("Withers' guns unlimber").ok().stdout;
    let by_name = check("Withers 1 + Withers 2 unlimber").ok().stdout;
    assert_eq!(his, by_name);
    assert_ne!(his, check("guns unlimber").ok().stdout);
    check("Chalmers' guns unlimber").exits(1).says(&["name both Chalmers and guns"]);
}

#[test]
fn a_leader_moves_with_a_brigade_that_has_a_facing() {
    let home = Home::new();
    let (union, rebel) = (home.player("union"), home.player("rebel"));
    union.run("new union --scenario champion-hill/5.1 --side union").ok();
    rebel.run("join rebel union/outbox.txt").ok();
    // The hill's guns see where he goes, and could drive him back.
    rebel.play("standing all hold fire", &union);
    union.play("", &rebel);
    union.play("McGinnis + Hovey move to 21.15 face se\n17 Corps HQ move to 17.16", &rebel);
    let unit = |name: &str| union.run(&format!("status {name} --json")).ok().json();
    assert_eq!([&unit("McGinnis")["hex"], &unit("McGinnis")["facing"]], ["21.15", "se"]);
    assert_eq!([&unit("Hovey")["hex"], &unit("Slack")["hex"]], ["21.15", "18.17"]);
}

fn shiloh() -> fire_and_fury::rules::Battle {
    fire_and_fury::rules::Battle::load(
        &scenario("shiloh/1"),
        &[],
        fire_and_fury::rules::Battle::REVISION,
    )
    .unwrap()
}

#[test]
fn no_qualifier_widens_an_order() {
    let battle = shiloh();
    let position = arranged(&battle, "");
    let told = |who: &str| {
        let orders = compile(&battle, &position, &format!("standing {who} hold-fire"))?;
        Ok::<_, String>(subjects(&orders.standing).join(" "))
    };
    for (who, ids) in [
        ("Withers guns", "withers-1 withers-2"),
        ("Bragg's artillery", "ruggles-1 ruggles-2 withers-1 withers-2"),
        ("Clark's battery", "clark-1"),
        ("Clark's Division's infantry", "russell stewart"),
        ("Withers + guns", "withers-division guns"),
        ("Chalmers, guns", "chalmers guns"),
        ("infantry cavalry", "infantry cavalry"),
        ("Chalmers + Withers", "chalmers"),
        ("Chalmers + Clark", "chalmers clark-division"),
    ] {
        assert_eq!(told(who).as_deref(), Ok(ids), "{who}");
    }
    for (who, words) in [
        ("Withers' cavalry", "Withers' Division has no cavalry"),
        ("Withers' battery", "write `withers-1` or `withers-2`"),
        ("Withers, guns", "one name or two"),
        ("Sherman's guns", "is the enemy's"),
        ("all Withers' guns", "name both all and Withers 1"),
        ("guns Chalmers", "name both guns and Chalmers"),
        ("49.18 guns", "and guns"),
        ("Bragg's Chalmers", "name both Bragg and Chalmers"),
    ] {
        assert_says(told(who).unwrap_err(), &[words]);
    }
    let aimed = compile(&battle, &position, "standing Wood fire Prentiss's guns").unwrap();
    assert_says(aimed.standing.concat(), &["prentiss-1", "prentiss-2"]);
}

#[test]
fn units_named_together_each_do_their_part_in_fire_and_fury() {
    let battle = fire_and_fury::rules::Battle::load(
        &scenario("drill/fire-and-fury"),
        &[],
        fire_and_fury::rules::Battle::REVISION,
    )
    .unwrap();
    let position = arranged(&battle, "c1 10.10; c2 14.10; cdiv 10.09; u1 10.14");
    let signed = |text| compile(&battle, &position, text).unwrap().public;
    assert_eq!(
        signed("c1 + cdiv move to 10.11 face se"),
        ["c1 move 10.11 face se", "cdiv move 10.10 10.11"]
    );
    assert_eq!(
        signed("cdiv + c1 charge u1"),
        ["c1 move 10.11 10.12 10.13 charge 10.14", "cdiv move 10.10 10.11 10.12 10.13 attach c1"]
    );
    assert!(signed("c1 + cdiv advance to 10.07").iter().all(|line| !line.starts_with("c2")));
}

#[test]
fn a_name_outlives_its_bearer() {
    let battle = brigade::rules::Battle::load(
        &scenario("champion-hill/5.1"),
        &[],
        brigade::rules::Battle::REVISION,
    )
    .unwrap();
    let mut position = battle.opening(Side::Union);
    let leader = battle.roster.unit("12-13/leader").unwrap();
    let successor = serde_json::json!({ "name": "Repl", "rating": 0 });
    let index = battle.roster.units().position(|unit| unit == leader).unwrap();
    position.units[index].officer = serde_json::from_value(successor).unwrap();
    let id = |name| battle.inspect(&position, name).unwrap().json["id"].clone();
    assert_eq!([id("Hovey"), id("Repl")], ["12-13/leader"; 2]);
    assert_eq!([id("Hovey's guns"), id("Repl's guns")], ["13b-3"; 2]);
    let scene = battle.scene(&position).unwrap();
    let hexes = |name| BTreeSet::from_iter(scene.locate(name).unwrap());
    assert_eq!(hexes("Hovey"), hexes("12-13"));
}

#[test]
fn the_map_finds_a_hex_or_a_place_and_says_who_is_not_on_it() {
    let battle = shiloh();
    let scene = battle.scene(&battle.opening(Side::Union)).unwrap();
    let place = &scene.board.places[0];
    assert_eq!(scene.locate(&place.name.to_uppercase()), Ok(vec![place.hex]));
    assert_eq!(scene.locate("0405"), Ok(vec!["04.05".parse().unwrap()]));
    assert_says(scene.locate("Ammen").unwrap_err().cause, &["Ammen is not on the map"]);
    assert_says(scene.locate("99.99").unwrap_err().remedy, &["shows the hexes"]);
}
