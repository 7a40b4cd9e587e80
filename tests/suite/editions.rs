//! Invitations and games that carry another edition of a built-in scenario.

use std::collections::BTreeSet;

use adjutant::game::{Edition, Offer};
use adjutant::protocol::{Document, canon};
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rules::migration::migrate;
use adjutant::scenario::{Source, release_of};
use adjutant::side::Side;
use serde_json::{Value, json};

use crate::corpus::files::{FIRST, SECOND};
use crate::frozen::copy_of;
use crate::players::{Player, forged_value, key};
use crate::support::{Home, mail};

const JOIN: &str = "join guest invitation.txt";

fn released() -> Value {
    FIRST.scenario(&FIRST.record("ch-5.1-bot").scenario)
}

fn invitation(scenario: Value, revision: u32) -> Document {
    let offer = Offer { revision: Some(revision), ..Offer::new(scenario, Side::Union) };
    Player::<Battle>::hosting(1, offer).outbox().remove(0)
}

/// What `join` says as it refuses that invitation.
fn refusal(invitation: Value, parts: &[&str]) -> String {
    let home = Home::new();
    home.write("invitation.txt", mail([invitation]));
    home.player("guest").unmoved_by(JOIN, 1, parts).stderr
}

#[test]
fn each_released_scenario_is_known_and_none_with_a_change() {
    for (corpus, release) in [(FIRST, "0.1.0"), (SECOND, "0.2.0")] {
        let names = corpus.names().into_iter().filter(|name| name.ends_with("-bot"));
        let scenarios: BTreeSet<_> = names.map(|name| corpus.record(&name).scenario).collect();
        let mut known = BTreeSet::new();
        for mut scenario in scenarios.iter().map(|name| corpus.scenario(name)) {
            if release_of(&scenario) == Some(release) {
                known.insert(scenario["id"].to_string());
            }
            scenario["armies"]["formations"][0]["name"] = json!("Another");
            assert_eq!(release_of(&scenario), None);
        }
        assert_eq!(known.len(), 31);
    }
}

#[test]
fn a_guest_is_told_in_a_few_lines_that_the_host_has_the_released_edition() {
    for folder in ["brigade", "regimental"] {
        let home = copy_of(folder);
        home.write("invitation.txt", home.read("stored/half-played/journal/0000-invite.toml"));
        let guest = home.player("guest");
        let told = [
            "from adjutant 0.1.0, with no figure changed",
            "you have a later edition",
            "the two editions differ in the",
            "played to its end by the host's edition",
        ];
        let ways = ["ask the host to upgrade", "--accept-custom"];
        let refused = guest.unmoved_by(JOIN, 1, &told).says(&ways);
        assert_eq!(refused.stderr.lines().count(), 7, "{}", refused.stderr);
        let joined = guest.run(&format!("{JOIN} --accept-custom --json")).ok().says(&told).json();
        assert_eq!(joined["edition"], "0.1.0");

        let verified = home.run("verify stored/half-played --json").ok().json();
        let found = ["built_in", "differences", "edition"].map(|key| &verified[key]);
        assert_eq!(found, [&json!(true), &json!([]), &json!("0.1.0")]);
    }
}

#[test]
fn an_altered_figure_cannot_pass_for_the_released_edition() {
    let mut altered = released();
    altered["armies"]["formations"][0]["leader"] = json!("Napoleon");
    let told = ["becomes \"Napoleon\"", "no edition that this program knows: he has changed"];
    assert!(!refusal(invitation(altered, 1).to_value(), &told).contains("from adjutant 0.1.0"));

    let mut altered = released();
    altered["tables"]["movement"]["leader"]["allowance"] = json!(14);
    assert_eq!(Edition::of::<Battle>(&altered).own.len(), 1);
    let told = ["not the released ones", "tables.movement.leader.allowance: 13 becomes 14"];
    assert!(!refusal(invitation(altered, 1).to_value(), &told).contains("no figure changed"));
}

#[test]
fn the_released_edition_is_known_under_todays_tables() {
    let scenario = migrate::<Battle>(&released()).unwrap().scenario;
    refusal(invitation(scenario, 2).to_value(), &["0.1.0, with no figure changed"]);
}

#[test]
fn a_later_edition_is_listed_in_full_with_the_way_to_check_it() {
    let mut later = Source::built_in("champion-hill/5.1").unwrap().unwrap().table;
    later["ammunition"]["union"] = json!(999);
    let told = ["becomes 999", "differs from yours in the set-up", "upgrade adjutant and join"];
    let honest = invitation(later.clone(), 2);
    refusal(honest.to_value(), &told);

    later["balloons"] = json!(1);
    let digest = json!(canon::digest("scenario", &later));
    let mut unreadable = forged_value(&honest, &key(1), |body| body["terms"]["scenario"] = digest);
    unreadable["scenario"] = later;
    refusal(unreadable, &["If he has a later release, upgrade adjutant", "`balloons`"]);
}
