//! Scenario files and positions of revision 1, under the newest revision.

use std::collections::BTreeSet;

use adjutant::game::Offer;
use adjutant::protocol::{Continues, Digest, canon};
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rule_sets::fire_and_fury;
use adjutant::rules::migration::{migrate, released_tables};
use adjutant::rules::{Revision, RuleSet};
use adjutant::side::Side;
use adjutant::under_rules;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use crate::cases::{arranged, scenario};
use crate::corpus::files::{FIRST, Record};
use crate::frozen::copy_of;
use crate::players::{assert_says, refusal};
use crate::support::{Home, Seat};

/// A position of a revision 1 scenario, as `new --from` would offer it.
fn carried<R: RuleSet>(
    old: &Value,
    options: &[String],
    field: Value,
) -> Result<Offer, adjutant::game::Error> {
    let continues = Continues { game: Digest::of(""), step: 0, state: Digest::of(""), field };
    let (revision, options, continues) = (Some(1), options.to_vec(), Some(continues));
    let offer = Offer { revision, options, continues, ..Offer::new(old.clone(), Side::Union) };
    Ok(offer.carried::<R>()?.0)
}

fn goes_on<R: RuleSet>(old: &Value, record: &Record) -> Result<()> {
    let opening =
        || Ok(canon::to_value(&R::load(old, &[], Revision::FIRST)?.opening(Side::Union))?);
    let field = record.continues.clone().map_or_else(opening, anyhow::Ok)?;
    let offer = carried::<R>(old, &record.options, field)?;
    let rules = R::load(&offer.scenario, &record.options, R::REVISION)?;
    let position = canon::from_value(&offer.continues.unwrap().field)?;
    rules.validate(&position).map_err(|why| anyhow!(why))?;
    if record.continues.is_none() && released_tables::<R>(old).as_ref() == Some(&old["tables"]) {
        let today = scenario(old["id"].as_str().unwrap());
        ensure!(offer.scenario["tables"] == today["tables"], "its tables are not today's");
    }
    Ok(())
}

/// Carries the first position of these games of the corpus, and counts their scenarios.
fn scenarios_carried(names: impl Iterator<Item = String>) -> usize {
    let mut ids = BTreeSet::new();
    for name in names {
        let record = FIRST.record(&name);
        let old = FIRST.scenario(&record.scenario);
        let went: Result<()> = under_rules!(old["rules"].as_str().unwrap(), goes_on(&old, &record));
        went.context(name).unwrap();
        ids.insert(old["id"].to_string());
    }
    ids.len()
}

#[test]
fn all_released_scenarios_load_with_todays_tables_and_their_openings_are_carried() {
    assert_eq!(scenarios_carried(FIRST.names().into_iter().filter(|it| it.ends_with("-bot"))), 31);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn every_staged_position_and_altered_scenario_of_the_corpus_is_carried() {
    let battles = FIRST.names().into_iter().filter(|name| !name.starts_with("dice"));
    assert_eq!(scenarios_carried(battles), 31);
}

fn released(game: &str) -> Value {
    FIRST.scenario(&FIRST.record(game).scenario)
}

#[test]
fn the_tables_kept_for_revision_1_are_the_released_ones() {
    for old in ["ch-5.1-bot", "hg-6.1-bot"].map(released) {
        assert_eq!(released_tables::<Battle>(&old).unwrap(), old["tables"]);
    }
    let old = released("shiloh-1-bot");
    assert_eq!(released_tables::<fire_and_fury::rules::Battle>(&old).unwrap(), old["tables"]);
}

#[test]
fn each_revision_refuses_the_others_tables() {
    fn check<R: RuleSet>(old: &Value) {
        let refused = |table: &Value, revision| R::load(table, &[], revision).err().unwrap();
        assert_says(refused(old, Revision::SECOND), &["tables.revision", "needs `revision = 2`"]);
        let mut marked = old.clone();
        for number in [1, 2] {
            marked["tables"]["revision"] = json!(number);
            assert_eq!(refused(&marked, Revision::FIRST).path, ["tables", "revision"]);
        }
        assert!(migrate::<R>(&marked).is_none());
    }
    check::<Battle>(&released("ch-5.1-bot"));
    check::<fire_and_fury::rules::Battle>(&released("shiloh-1-bot"));
}

#[test]
fn a_position_is_carried_by_id_and_loses_nobody() {
    let mut old = released("ch-5.1-bot");
    let field = json!(Battle::load(&old, &[], Revision::FIRST).unwrap().opening(Side::Union));
    let units = |field: &Value| {
        field["units"].as_array().unwrap().iter().map(Value::to_string).collect::<BTreeSet<_>>()
    };
    let hoveys = old["armies"]["formations"][4]["units"].as_array_mut().unwrap();
    hoveys.reverse();
    hoveys.push(json!({ "id": "new", "morale": "C", "strength": 5 }));
    old["absent"] = json!("new");
    let now = carried::<Battle>(&old, &[], field.clone()).unwrap().continues.unwrap().field;
    let ids: Vec<_> = now["units"].as_array().unwrap().iter().map(|unit| &unit["id"]).collect();
    let place = |id: &str| ids.iter().position(|one| *one == id).unwrap();
    assert!(place("2-12-13") < place("1-12-13") && place("1-12-13") < place("new"));
    assert_eq!(units(&now).len(), units(&field).len() + 1);

    let mut stranger = field;
    stranger["units"].as_array_mut().unwrap().push(json!({ "id": "ghost", "casualties": 1 }));
    assert_says(refusal(carried::<Battle>(&old, &[], stranger)), &["`ghost` is in play"]);
}

#[test]
fn a_carried_stack_takes_its_worst_state_and_says_so() {
    let battle = Battle::load(&scenario("drill/brigade"), &[], Battle::REVISION).unwrap();
    let old = arranged(&battle, "u1 10.10 e disorganized; u3 10.10 e; u2 10.12 e shaken");
    let (now, notes) = battle.carry(old).unwrap();
    let shared = "u1 10.10 e disorganized; u3 10.10 e disorganized; u2 10.12 e shaken";
    assert_eq!(now, arranged(&battle, shared));
    assert_eq!(notes, ["u3 takes the worst state in its stack (12.4): disorganized."]);
}

#[test]
fn an_old_file_starts_a_game_with_its_authors_figures() {
    let (home, tables) = (copy_of("brigade"), "stored/scenario/tables/brigade.toml");
    let file = "stored/scenario/champion-hill/5.1.toml";
    home.run(&format!("scenarios {file}")).ok().says(&["now those of revision 2", "no figure"]);
    home.edit(tables, "allowance = 13", "allowance = 14");
    home.run(&format!("map --scenario {file}")).ok().says(&["brought up to date"]);

    let new = format!("new host --scenario {file} --side union");
    home.player("host")
        .run(&new)
        .ok()
        .says(&["Kept movement.leader.allowance: 14, in place of 13"]);
    let guest = home.player("guest");
    let refused =
        guest.run("join guest host/outbox.txt").exits(1).says(&["allowance: 13 becomes 14"]);
    assert_eq!(refused.stderr.matches("tables.").count(), 1, "{}", refused.stderr);

    home.edit(tables, "dusk = ", "dusky = ");
    home.run(&format!("scenarios {file}")).exits(1).says(&["brigade.toml:", "dusky"]);
}

/// The two players of a frozen game that is half played, with both sides' orders revealed.
fn half_played(home: &Home) -> (Seat<'_>, Seat<'_>, String) {
    home.copy("stored/half-played", "owner");
    let (owner, opponent) = (home.seat("owner"), home.seat("opponent"));
    owner.run("receive stored/next-mail.txt").ok();
    home.write("export.txt", owner.run("export").ok().stdout);
    opponent.run("receive export.txt").ok();
    let side = owner.status()["side"].as_str().unwrap().to_owned();
    (owner, opponent, side)
}

/// What a guest must accept, but for the old game's sealed orders, which nobody has checked.
fn doubts(joined: &Value) -> Vec<&str> {
    let lines = joined["differences"].as_array().unwrap().iter().filter_map(Value::as_str);
    lines.filter(|line| !line.contains("unrevealed")).collect()
}

#[test]
fn each_half_played_game_is_carried_into_revision_2_and_verifies() {
    for folder in ["brigade", "regimental", "fire-and-fury"] {
        let home = copy_of(folder);
        let (owner, _, side) = half_played(&home);
        let (host, guest) = (home.player("host"), home.player("guest"));
        let new = host.run(&format!("new host --from owner --side {side} --json")).ok().json();
        assert_says(&new["migrated"][0], &["from revision 1 of the rules into revision 2"]);
        let join = "join guest host/outbox.txt --continues opponent --accept-custom --json";
        let joined = guest.run(join).ok().json();
        assert_eq!((doubts(&joined), &joined["migrated"]), (vec![], &new["migrated"]), "{folder}");

        let step = |mover: &Seat<'_>, other: &Seat<'_>| {
            mover.run("draft --suggest").ok();
            mover.run("sign").ok();
            other.hear(mover);
            mover.hear(other);
        };
        guest.play("", &host);
        host.play("", &guest);
        let losses = |seat: &Seat<'_>| seat.run("status --losses --json").ok().json();
        assert_eq!(losses(&host)["units"], losses(&owner)["units"], "{folder}");
        step(&host, &guest);
        assert_eq!(home.run("verify host guest --json").ok().json()["steps"], 3);
        assert!(host.read("state.toml").contains("\nrevision = 2\n"));
    }
}

#[test]
fn a_change_that_is_slipped_in_with_the_migration_is_told_apart() {
    let home = copy_of("brigade");
    let (_, _, side) = half_played(&home);
    home.edit("stored/scenario/tables/brigade.toml", "allowance = 13", "allowance = 14");
    let edition = "--scenario stored/scenario/champion-hill/5.1.toml";
    home.player("host").run(&format!("new host --from owner --side {side} {edition}")).ok();
    let join = "join guest host/outbox.txt --continues opponent --accept-custom --json";
    assert_eq!(
        doubts(&home.player("guest").run(join).ok().json()),
        ["its scenario differs from yours in tables.movement.leader.allowance: 13 becomes 14"]
    );
}
