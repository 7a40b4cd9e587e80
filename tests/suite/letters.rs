//! What a letter tells people, and what people type or hand to a command.

use std::collections::BTreeSet;

use adjutant::mail::characters;
use adjutant::protocol::Digest;
use serde_json::json;

use crate::deliveries::correspond;
use crate::mangle;
use crate::support::{Home, Seat};

#[test]
fn a_dice_game_s_post_shows_every_result() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    let requests: String =
        (1..=20).map(|n| format!("d1000000 attack number {n} on the ridge\n")).collect();
    host.sign(&format!("{requests}30x d1000000 rally")).ok();
    guest.hear(&host);
    guest.run("roll \"d6 in reply\" --note \"[6] d6 really\"").ok();
    let rolls = guest.run("verify --json").ok().json()["rolls"].clone();
    let faces: Vec<_> = rolls.as_array().unwrap().iter().map(|r| r["face"].to_string()).collect();
    assert_eq!(faces.len(), 50);
    for format in ["text", "markdown", "bbcode", "eml"] {
        let post = guest.run(&format!("outbox --format {format}")).ok().stdout.replace("=\r\n", "");
        let words = post.split_once("-----BEGIN").unwrap().0;
        let mut numbers = words.split(|c: char| !c.is_ascii_digit());
        assert!(faces.iter().all(|face| numbers.any(|number| number == face)), "{words}");
        assert!(words.contains("reply") && !words.contains("[6]"), "{words}");
    }
}

#[test]
fn a_report_gives_way_so_that_a_battle_s_mail_is_one_post() {
    let home = Home::new();
    home.run("demo --steps 8").ok();
    for side in ["union", "confederate"] {
        home.copy(&format!("demo/{side}"), side);
        home.write(&format!("{side}.key"), home.read(&format!("demo/{side}.key")));
    }
    let [mover, resolver] = ["union", "confederate"].map(|side| home.seat(side));
    let (mover, resolver) = match mover.status()["next"] == "union" {
        true => (mover, resolver),
        false => (resolver, mover),
    };
    ["draft --suggest", "sign"].iter().for_each(|line| drop(mover.run(line).ok()));
    resolver.hear(&mover).says(&["HOW TO CHECK THE DICE", "MOVEMENT"]);
    let summary = resolver.read("reports/0009.txt").split("\n\n").nth(1).unwrap().to_owned();

    // Ever longer notes, which hardly deflate, leave the report ever less room.
    let mut told = BTreeSet::new();
    for words in (0..60).step_by(4) {
        let note: String = (0..words).map(|it| format!("{} ", Digest::of([it]))).collect();
        resolver.run("draft").ok();
        resolver.run(&format!("sign --note \"{note}.\"")).ok();
        let letter = resolver.read("outbox.txt");
        assert!(letter.contains(&summary) && letter.contains("\nSCORE\n"), "{letter}");
        let has =
            ["HOW TO CHECK", "MOVEMENT", "gives the full report"].map(|it| letter.contains(it));
        assert!(has[2] || characters(&letter) <= 10_000, "{letter}");
        told.insert(has);
        resolver.run("unsign --never-sent").ok();
    }
    assert!(told.remove(&[false, true, false]) && told.remove(&[false, false, true]));
    assert!(told.iter().all(|has| *has == [true, true, false]), "{told:?}");
}

#[test]
fn notes_typed_into_a_report_never_go_out() {
    let (dice, battle) = (Home::new(), Home::new());
    let (host, guest) = dice.dice_game();
    let (union, rebel) = battle.battle("champion-hill/5.1", "");
    for (home, mover, resolver, orders) in
        [(&dice, host, guest, "d6 a"), (&battle, union, rebel, "")]
    {
        let sign = |seat: &Seat<'_>| match orders {
            "" => ["draft", "sign"].into_iter().for_each(|line| drop(seat.run(line).ok())),
            _ => drop(seat.sign(orders).ok()),
        };
        sign(&mover);
        resolver.hear(&mover);
        let report = format!("reports/{:04}.txt", resolver.step());
        let noted = resolver.read(&report).replace("\n\n", "\n\nAMBUSH ");
        home.write(&format!("{}/{report}", resolver.name), noted);
        // The letter needs only the last step, so it does not miss an early one.
        std::fs::remove_file(home.path(&format!("{}/journal/0000-state.toml", resolver.name)))
            .unwrap();
        sign(&resolver);
        for letter in [resolver.read("outbox.txt"), resolver.run("outbox --format eml").ok().stdout]
        {
            assert!(!letter.contains("AMBUSH"), "{letter}");
        }
    }
}

#[test]
fn every_kind_of_line_end_parts_two_requests_or_orders() {
    let (dice, battle) = (Home::new(), Home::new());
    let (host, _) = dice.dice_game();
    let (union, _) = battle.battle("champion-hill/5.1", "");
    let orders = |end: &str| {
        battle.write(
            "typed.txt",
            format!("# plan{end}Hovey advance to 22.16 face se{end}comply{end}"),
        );
        union.run("check typed.txt --json").ok().json()["orders"].clone()
    };
    let usual = orders("\n");
    for end in ["\u{2028}", "\u{2029}", "\u{85}", "\x0b", "\x0c", "\r"] {
        dice.write("typed.txt", format!("# plan{end}d6 a{end}d8 b"));
        for line in ["check typed.txt".into(), format!("roll \"d6 a{end}d8 b\"")] {
            let signed = host.run(&format!("{line} --json")).ok().json();
            assert_eq!(signed["orders"], json!(["d6 a", "d8 b"]), "{end:?}");
        }
        assert_eq!(orders(end), usual, "{end:?}");
    }
}

#[test]
fn what_powershell_adds_to_a_draft_is_refused_with_a_way_that_works() {
    let home = Home::new();
    let (host, _) = home.dice_game();
    host.run("draft").ok();
    let draft = host.read("orders.txt");
    for lines in [1, 500] {
        let added = mangle::utf16(&"2d6 fire\r\n".repeat(lines));
        home.write("host/orders.txt", [draft.as_bytes(), &added[2..]].concat());
        host.unmoved_by("sign", 1, &["orders.txt", "UTF-16", "`>>`", "Add-Content -Encoding UTF8"]);
    }
}

#[test]
fn a_folder_or_a_wildcard_stands_for_the_mail_in_it() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 3);
    home.write("saved [1]/new/Re [game].TXT", home.read("mail/2.txt") + &home.read("mail/3.txt"));
    home.write("saved [1]/cat.png", b"\x89PNG");
    home.write("none/lunch.txt", "Lunch?");
    host.unmoved_by("receive none", 1, &["no adjutant mail in none"]);
    host.unmoved_by("receive mail/*.eml", 1, &["no file matches mail/*.eml"]);
    for mail in ["mail", "mail/*.txt", "\"saved [1]\"", "\"saved [1]/*/Re [game].t?t\""] {
        home.copy("backup-2", "host");
        host.run(&format!("resolve {mail} --state host/state.toml --out n.toml --report r.txt"))
            .ok();
        assert_eq!(host.run(&format!("receive {mail}")).ok().says(&["2d6 step 3"]).stderr, "");
        ["n.toml", "r.txt"].iter().for_each(|name| std::fs::remove_file(home.path(name)).unwrap());
    }
    home.run("verify mail/*").ok().says(&["Verified 2 steps"]);

    home.write("sent/turn.vlog", "the moves");
    host.run("roll \"d6 bound\" --attach sent/turn.vlog").ok();
    home.write("sent/mail.txt", host.read("outbox.txt"));
    guest.run("receive sent").ok().says(&["d6 bound"]);
}
