//! Nobody gets a step resolved twice, and no honest player can sign a fork, through the binary.

use std::fs;

use serde_json::json;

use crate::disputes::forge;
use crate::players::{alter, forged_value};
use crate::support::{Home, Seat, mail};

fn has_state(seat: &Seat<'_>, step: u64) -> bool {
    seat.home.path(&format!("{}/journal/{step:04}-state.toml", seat.name)).exists()
}

/// The guest's turn 3 is `first.txt`, and the host's answer `sent.txt`. The guest then signs
/// another from a backup: `second.txt`, with his export.
fn second_try<'a>(host: &Seat<'a>, guest: &Seat<'a>, orders: [&str; 2]) {
    let home = host.home;
    home.copy(&guest.name, "backup");
    guest.sign(orders[0]).ok();
    home.write("first.txt", guest.read("outbox.txt"));
    host.hear(guest);
    home.write("sent.txt", host.read("outbox.txt"));
    home.copy("backup", &guest.name);
    guest.forget();
    guest.sign(orders[1]).ok();
    home.write("second.txt", guest.run("export").ok().stdout + &guest.read("outbox.txt"));
}

fn dice_second_try(home: &Home) -> (Seat<'_>, Seat<'_>) {
    let (host, guest) = home.dice_game();
    host.play("pass", &guest);
    second_try(&host, &guest, ["d100 attack\nd100 ammunition", "d100 ammunition\nd100 attack"]);
    (host, guest)
}

#[test]
fn a_rebuilt_folder_resolves_no_second_turn() {
    let home = Home::new();
    let (host, _) = dice_second_try(&home);
    let state = host.read("journal/0003-state.toml");
    host.lose_folder();
    host.forget();
    let refused = ["already signed another result for step 3"];
    host.unmoved_by("receive second.txt sent.txt", 1, &refused);
    // Having been shown it once is enough.
    host.unmoved_by("receive second.txt", 1, &refused);
    host.run("receive second.txt sent.txt first.txt").exits(3).says(&["two different turns"]);
    assert_eq!(host.read("journal/0003-state.toml"), state);
}

#[test]
fn a_rebuilt_battle_resolves_no_second_turn() {
    let home = Home::new();
    let (union, rebel) = home.battle("champion-hill/5.1", "");
    second_try(&rebel, &union, ["comply", "Hovey advance to 22.16 face se\ncomply"]);
    rebel.lose_folder();
    rebel.forget();
    rebel.unmoved_by("receive second.txt sent.txt", 1, &["another result for step 3"]);
}

#[test]
fn the_record_alone_refuses_a_second_turn_in_a_folder_or_on_loose_files() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.play("pass", &guest);
    home.copy("host", "old");
    second_try(&host, &guest, ["d100 attack", "d100 feint"]);
    home.copy("old", "host");
    let resolve =
        |mail| format!("resolve {mail} --state old/state.toml --out s.toml --report r.txt");
    for line in ["receive second.txt".into(), resolve("second.txt")] {
        let refused = host.unmoved_by(&line, 1, &["another result for step 3"]);
        assert!(!refused.stdout.contains("feint") && !home.path("r.txt").exists());
    }
    host.run(&resolve("first.txt")).ok();
    host.run("receive first.txt").ok();
    assert_eq!(host.read("outbox.txt"), home.read("sent.txt"));
}

#[test]
fn a_junk_turn_hides_no_gap() {
    type Junk = fn(&mut serde_json::Value);
    let junks: [(Junk, i32); 2] =
        [(|body| alter(&mut body["parent"]), 1), (|body| alter(&mut body["seed"]), 3)];
    for (junk, code) in junks {
        let home = Home::new();
        let (host, guest) = home.dice_game();
        home.write("short.txt", guest.run("export").ok().stdout);
        host.play("2d6 fire", &guest);
        guest.play("d6 reply", &host);
        host.run("roll \"d6 again\"").ok();
        home.write("sent.txt", host.read("outbox.txt"));
        home.write(
            "junk.txt",
            mail([forged_value(&host.document("0002-turn"), &guest.key(), junk)]),
        );
        host.lose_folder();
        host.forget();
        host.run("receive short.txt junk.txt sent.txt").exits(code);
        host.run("receive short.txt").ok();
        host.unmoved_by("roll \"2d6 other\"", 1, &["behind the game", "the turn of step 4"]);
    }
}

#[test]
fn the_same_orders_from_any_copy_are_the_same_turn() {
    let home = Home::new();
    let (union, rebel) = home.battle("champion-hill/5.1", "");
    let orders = "17-corps/hq move 17.16\nMcGinnis move 19.15\norder McClernand attack the Crossroads\nstanding guns hold-fire";
    home.copy("union", "backup");
    union.sign(orders).ok();
    let first = union.read("outbox.txt");
    rebel.hear(&union);
    for is_another_computer in [false, true] {
        home.copy("backup", "union");
        if is_another_computer {
            union.forget();
        }
        union.sign(orders).ok();
        assert_eq!(union.read("outbox.txt"), first);
        rebel.hear(&union);
    }
    union.hear(&rebel);
    home.run("verify union rebel").ok();
}

#[test]
fn joining_twice_is_one_offer() {
    let home = Home::new();
    let (host, guest) = (home.player("host"), home.player("guest"));
    host.run("new host --scenario dice").ok();
    guest.run("join guest host/outbox.txt").ok();
    host.hear(&guest);
    guest.lose_folder();
    guest.forget();
    guest.run("join guest host/journal/0000-invite.toml").ok();
    guest.hear(&host);
    assert_eq!(guest.step(), 1);
}

#[test]
fn a_restored_backup_signs_no_other_turn_and_is_told_how_to_catch_up() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.copy("host", "backup");
    host.run("roll \"2d6 fire\"").ok();
    home.write("sent.txt", host.read("outbox.txt"));
    // A lost record is rebuilt by the next command.
    host.forget();
    host.run("status").ok();
    home.copy("backup", "host");
    for line in ["roll \"2d6 other\"", "roll", "propose rewind 0"] {
        host.unmoved_by(line, 1, &["already signed another turn for step 2", "Catch up"]);
    }
    host.unmoved_by("resign", 1, &["behind the game"]);
    assert!(host.status()["behind"].is_string());
    guest.run("receive sent.txt").ok();
    host.run("receive sent.txt guest/outbox.txt").ok();
    assert!(host.status()["behind"].is_null());

    home.copy("backup", "host");
    host.unmoved_by("unsign --never-sent", 1, &["has been answered"]);
}

#[test]
fn a_turn_that_was_lost_with_its_folder_can_be_taken_back() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.copy("host", "backup");
    host.run("roll \"2d6 lost\"").ok();
    home.copy("host", "stale");
    home.copy("backup", "host");
    host.unmoved_by("roll \"2d6 other\"", 1, &["unsign --never-sent"]);
    host.run("unsign --never-sent").ok();
    host.play("2d6 other", &guest);
    home.run("-C stale --key host.key status").ok().says(&["left out of the outbox"]);
    guest.unmoved_by("receive stale/outbox.txt", 0, &["received before"]);
}

#[test]
fn a_folder_shown_later_mail_signs_nothing_until_it_has_caught_up() {
    for guests in ["d6 reply", "d6 reply\nagain"] {
        let home = Home::new();
        let (host, guest) = home.dice_game();
        home.copy("host", "laptop");
        host.play("2d6 fire", &guest);
        guest.sign(guests).ok();
        if guests.ends_with("again") {
            host.hear(&guest);
            guest.hear(&host);
            guest.run("roll \"d6 alone\"").ok();
        }
        home.copy("laptop", "host");
        host.forget();
        host.unmoved_by("receive guest/outbox.txt", 1, &["further on"]);
        for line in ["roll \"2d6 other\"", "resign", "propose rewind 0"] {
            host.unmoved_by(line, 1, &["signs nothing until it has caught up"]);
        }
        home.write("export.txt", guest.run("export").ok().stdout);
        host.run("receive export.txt guest/outbox.txt").ok();
        host.run("roll \"d6 at last\"").ok();
        guest.hear(&host);
    }
}

#[test]
fn an_opponents_junk_from_further_on_cannot_lock_the_folder() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.play("2d6 fire", &guest);
    guest.play("d6 reply", &host);
    // These show themselves false: one builds on an old state, and one lacks the host's commitment.
    for name in ["0003-turn", "0002-state"] {
        forge(&guest, &guest.document(name), |body| body["step"] = json!(999));
        host.unmoved_by("receive forged.txt", 1, &["step 999", "does not follow"]);
        assert!(host.status()["behind"].is_null());
    }
    forge(&guest, &guest.document("0003-turn"), |body| {
        body["step"] = json!(999);
        alter(&mut body["parent"]);
    });
    host.unmoved_by("receive forged.txt", 1, &["further on"]);
    host.unmoved_by("roll", 1, &["--disregard-later"]);
    host.run("receive forged.txt --disregard-later").ok();
    host.play("d6 on we go", &guest);
}

#[test]
fn disregarding_does_not_silence_proof_that_the_folder_is_behind() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.copy("host", "laptop");
    host.play("2d6 fire", &guest);
    home.copy("laptop", "host");
    host.forget();
    host.unmoved_by("receive guest/outbox.txt --disregard-later", 1, &["further on"]);
    host.unmoved_by("roll \"2d6 other\"", 1, &["behind the game"]);
}

#[test]
fn an_unsent_turn_on_a_second_computer_is_never_held_against_its_signer() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.copy("host", "laptop");
    host.run("roll \"2d6 sent\"").ok();
    home.write("sent.txt", host.read("outbox.txt"));
    guest.hear(&host);
    home.copy("laptop", "host");
    host.forget();
    host.run("roll \"2d6 unsent\"").ok();
    host.unmoved_by("receive guest/outbox.txt", 1, &["answered another turn", "Never send"]);
    host.unmoved_by("receive sent.txt", 1, &["unsign --never-sent"]);
    host.run("receive sent.txt guest/outbox.txt").ok().says(&["2d6 sent"]);
    assert!(has_state(&host, 2) && !home.path("host/disputes").exists());
    home.run("verify host guest").ok();
}

#[test]
fn no_turn_that_was_taken_back_stays_in_the_folder_or_an_export() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.run("roll \"d6 first\"").ok();
    let signature = host.document("0002-turn").to_value()["signature"].as_str().unwrap().to_owned();
    home.write("export.txt", host.run("export").ok().says(&["only outbox.txt has it"]).stdout);
    host.run("unsign --never-sent").ok();
    host.play("d6 second", &guest);
    let holds = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(&signature);
    assert!(!home.files(".").values().any(holds));
    home.run("verify export.txt host guest").ok();
}

#[test]
fn a_turn_withdrawn_by_the_first_release_is_cleared_and_its_answer_still_accepted() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.run("roll \"d6 first\"").ok();
    guest.hear(&host);
    home.write(
        "host/withdrawn/0002-turn-0123456789abcdef.toml",
        host.read("journal/0002-turn.toml"),
    );
    fs::remove_file(home.path("host/journal/0002-turn.toml")).unwrap();
    host.forget();
    host.run("status").ok();
    assert!(!home.path("host/withdrawn").exists());
    host.hear(&guest).says(&["d6 first"]);
}

#[test]
fn no_signature_is_let_out_unless_the_record_is_written() {
    let home = Home::new();
    let (host, _) = home.dice_game();
    let records = home.files("host.key.signed");
    let record =
        format!("host.key.signed/{}", records.keys().find(|it| it.ends_with(".json")).unwrap());
    home.write(&record, "{\"signed\": 7");
    host.unmoved_by("roll", 1, &[&record, "damaged", "Delete it"]);
    host.run("status").ok();

    // With a file in the way of the usual place, the record goes to the configuration folder.
    host.forget();
    home.write("host.key.signed", "");
    home.copy("host", "backup");
    host.run("roll \"d6 one\"").ok();
    home.copy("backup", "host");
    host.unmoved_by("roll \"d6 other\"", 1, &["already signed another turn"]);
}

#[test]
fn a_turn_that_was_taken_back_and_lies_among_the_mail_blames_nobody() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.run("roll \"d6 a\"").ok();
    home.write("mail/never-sent.txt", host.read("outbox.txt"));
    host.run("unsign --never-sent").ok();
    // With no other turn signed, it is safer to take it as sent.
    host.run("receive mail").ok().says(&["stands again"]);
    host.run("unsign --never-sent").ok();

    host.run("roll \"d6 b\"").ok();
    guest.hear(&host);
    guest.run("roll \"d6 c\"").ok();
    home.write("mail/3.txt", guest.read("outbox.txt"));
    host.run("receive mail").ok().says(&["step 2 that you took back", "d6 b", "d6 c"]);
    host.run("receive mail").ok().says(&["step 2 that you took back", "received before"]);
}
