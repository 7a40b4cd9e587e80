//! What `verify`, `status` and `join` must tell, and must not be talked into.

use std::fs;

use adjutant::protocol::Document;
use serde_json::json;

use crate::disputes::forge;
use crate::players::{alter, forged_value};
use crate::support::{Home, Seat, mail};

/// A dice game of five steps, and its export's documents.
fn game(home: &Home) -> (Seat<'_>, Seat<'_>, Vec<Document>) {
    let (host, guest) = home.dice_game();
    for (mover, resolver) in [(&host, &guest), (&guest, &host)].repeat(2) {
        mover.play("d100 attack", resolver);
    }
    let names = home.files("host/journal").into_keys();
    let documents = names.map(|name| host.document(name.trim_end_matches(".toml"))).collect();
    (host, guest, documents)
}

#[test]
fn a_thread_with_one_post_replaced_is_not_proved() {
    let home = Home::new();
    let (host, guest, documents) = game(&home);
    let thread = |replaced: &Document, by: serde_json::Value| {
        let posts =
            documents.iter().map(|it| if it == replaced { by.clone() } else { it.to_value() });
        home.write("thread.txt", posts.map(|post| mail([post])).collect::<String>());
    };
    for (signer, step) in [(&guest, 3), (&guest, 5), (&host, 2)] {
        let turn = host.document(&format!("000{step}-turn"));
        thread(
            &turn,
            forged_value(&turn, &signer.key(), |body| body["orders"] = json!(["d6 other"])),
        );
        let named = format!("state of step {step}");
        home.run("verify thread.txt").exits(1).says(&["NOT VERIFIED", "do not join", &named]);
        assert_eq!(home.run("verify thread.txt --json").json()["ok"], false);

        // A resignation of that date does not explain the rest away.
        let notice =
            json!({ "game": turn.game(), "side": signer.name, "step": step - 1, "resign": true });
        let notice =
            adjutant::protocol::Signed::new(serde_json::from_value(notice).unwrap(), &signer.key());
        home.write("notice.txt", mail([Document::Notice(notice.unwrap()).to_value()]));
        let found = home.run("verify thread.txt notice.txt --json").exits(1).json();
        assert_eq!((&found["ok"], &found["provisional"]), (&json!(false), &json!(true)));
    }
    let state = host.document("0002-state");
    let other =
        |body: &mut serde_json::Value| alter(&mut body["seats"]["guest"]["commitment"]["basis"]);
    thread(&state, forged_value(&state, &guest.key(), other));
    home.run("verify thread.txt").exits(1).says(&["do not join", "guest turn of step 3"]);
}

#[test]
fn a_stray_document_after_a_resignation_fails_no_finished_game() {
    let home = Home::new();
    let (host, guest, _) = game(&home);
    let tip = host.document("0005-state").digest();
    home.copy("guest", "unaware");
    host.run("resign").ok();
    guest.hear(&host);
    for (name, parent) in [("0004-turn", None), ("0004-turn", Some(tip)), ("0005-state", None)] {
        forge(&host, &host.document(name), |body| {
            body["step"] = json!(999);
            parent.iter().for_each(|parent| body["parent"] = json!(parent));
        });
        let found = home.run("verify guest forged.txt --json").ok().json();
        assert_eq!((&found["winner"], &found["provisional"]), (&json!("guest"), &json!(false)));
        home.copy("unaware", "guest");
        guest.run("receive host/outbox.txt forged.txt").ok().says(&["guest wins"]);
    }
}

#[test]
fn a_strangers_documents_for_an_open_invitation_spoil_nothing() {
    let home = Home::new();
    let (host, stranger) = (home.player("host"), home.player("stranger"));
    host.run("new host --scenario dice").ok();
    stranger.run("join stranger host/outbox.txt").ok();
    for (name, field) in [("0001-turn", "step"), ("0000-state", "position")] {
        forge(&stranger, &stranger.document(name), |body| alter(&mut body[field]));
        home.run("verify host/outbox.txt forged.txt").ok().says(&["nobody has joined"]);
    }
}

#[test]
fn verify_prints_the_true_results_whatever_the_words_say() {
    let home = Home::new();
    let (host, guest, _) = game(&home);
    host.play("20x d100 volley", &guest);
    let edited = "[99] d100 attack.\n".to_owned() + &host.run("export").ok().stdout;
    home.write("thread.txt", edited);
    let rolls = home.run("verify thread.txt --json").ok().json()["rolls"].clone();
    let told = home.run("verify thread.txt").ok().says(&["prove nothing"]);
    let rolls = rolls.as_array().unwrap();
    let attacks = rolls[..4].iter().map(|it| {
        format!(
            "Step {}, {}: [{}] d100 attack",
            it["step"],
            it["mover"].as_str().unwrap(),
            it["face"]
        )
    });
    let volleys =
        (1..).zip(&rolls[4..]).map(|(die, it)| format!("die {die}: {}, #{die}", it["face"]));
    let expected: Vec<_> = attacks.chain(volleys).collect();
    assert_eq!(expected.len(), 24);
    told.says(&expected.iter().map(String::as_str).collect::<Vec<_>>());

    home.run("demo battle --steps 4").ok();
    let report = home.run("-C battle/union report 3 --json").ok().json();
    home.run("verify battle/mail")
        .ok()
        .says(&["Step 3, Union:", report["summary"].as_str().unwrap()]);
}

#[test]
fn each_override_is_shown_with_the_verdict() {
    let home = Home::new();
    let (union, rebel) = home.battle("champion-hill/5.1", "--option override");
    union.play(
        "17-corps/hq move 17.16\ncomply\noverride McClernand \"the ford is unguarded\"",
        &rebel,
    );
    assert_eq!(rebel.status()["overrides"], json!([]));
    union.run("resign").ok();
    let shown = ["ON HONOUR Step 3, Union:", "the ford is unguarded"];
    rebel.hear(&union).says(&shown);
    for command in ["status", "verify"] {
        rebel.run(command).ok().says(&shown);
        let overrides = rebel.run(&format!("{command} --json")).ok().json()["overrides"].clone();
        assert_eq!(
            (&overrides[0]["step"], &overrides[0]["side"], &overrides[1]),
            (&json!(3), &json!("union"), &json!(null))
        );
    }
}

#[test]
fn a_continuation_shows_swapped_sides_under_any_keys_and_a_game_that_was_over() {
    let home = Home::new();
    let (union, rebel) = home.battle("champion-hill/5.1", "--open-orders");
    let (heir, other) = (home.player("heir"), home.player("other"));
    for (number, (host, guest)) in
        [(&heir, &rebel), (&union, &other), (&heir, &other)].into_iter().enumerate()
    {
        let join = |side: &str| {
            let name = format!("{side}{number}");
            host.run(&format!("new {name} --from union/state.toml --side {side}")).ok();
            guest.run(&format!("join {name}-guest {name}/outbox.txt --continues rebel"))
        };
        join("confederate").exits(1).says(&["takes the Confederate side, which was yours"]);
        join("union").ok();
    }
    union.run("resign").ok();
    rebel.hear(&union);
    union.run("new again --from union/state.toml --side union").ok();
    let refused = rebel.run("join sequel again/outbox.txt --continues rebel");
    refused.exits(1).says(&["the Union player resigned at step 2", "--accept-custom"]);
}

#[test]
fn verify_says_when_a_game_is_not_the_built_in_one() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    assert_eq!(home.run("verify host --json").ok().json()["built_in"], true);
    home.write("fix.toml", "[scenario.bundles.fire.0]\nroll = \"3d6\"\n");
    host.run("propose amend fix.toml").ok();
    guest.run("receive host/outbox.txt --accept").ok();
    home.run("verify guest")
        .ok()
        .says(&["At step 2 both players agreed", "\"2d6\" becomes \"3d6\""]);

    home.run("scenarios dice --export .").ok();
    home.edit("dice.toml", "\"d66\"", "\"d6\"");
    host.run("new custom --scenario dice.toml").ok();
    home.run("verify custom").ok().says(&["NOT THE BUILT-IN SCENARIO", "\"d66\" becomes \"d6\""]);
    assert_eq!(home.run("verify custom --json").ok().json()["built_in"], false);
}

#[test]
fn a_mail_is_overdue_by_the_readers_own_clock_and_never_by_the_senders() {
    let home = Home::new();
    let (host, guest) = (home.player("host"), home.player("guest"));
    host.run("new host --scenario dice --deadline 3").ok();
    guest.run("join guest host/outbox.txt").ok();
    host.hear(&guest);
    guest.hear(&host);
    host.run("roll \"d6 fire\"").ok();
    forge(&host, &host.document("0002-turn"), |body| {
        body["signed_at"] = json!("2001-01-01T00:00:00Z")
    });
    guest.run("receive forged.txt").ok();
    assert!(!guest.run("status").ok().says(&["It is due on"]).stdout.contains("2001"));

    let stored = fs::File::options().write(true).open(home.path("guest/journal/0002-state.toml"));
    let ten_days = std::time::Duration::from_secs(10 * 86_400 + 60);
    stored.unwrap().set_modified(std::time::SystemTime::now() - ten_days).unwrap();
    guest.run("status").ok().says(&["(10 days)", "overdue"]);
}
