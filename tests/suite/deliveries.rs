//! Mail that is mangled, lost, repeated or out of order, through the binary.

use adjutant::limits;
use serde_json::json;

use crate::mangle;
use crate::support::{Home, Seat, mail};

/// Plays steps 2 to `last`, and keeps the mail that carries turn N as `mail/N.txt`.
pub fn correspond(home: &Home, last: u64) -> (Seat<'_>, Seat<'_>) {
    let (host, guest) = (home.player("host"), home.player("guest"));
    host.run("new host --scenario dice").ok();
    home.write("mail/0.txt", host.read("outbox.txt"));
    guest.run("join guest mail/0.txt").ok();
    home.write("mail/1.txt", guest.read("outbox.txt"));
    for step in 2..=last {
        let mover = if step % 2 == 0 { &host } else { &guest };
        mover.run(&format!("receive mail/{}.txt", step - 1)).ok();
        mover.run(&format!("roll \"2d6 step {step}\"")).ok();
        home.write(&format!("mail/{step}.txt"), mover.read("outbox.txt"));
        home.copy(&mover.name, &format!("backup-{step}"));
    }
    (host, guest)
}

#[test]
fn every_kind_of_delivery_is_received_like_the_original() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 3);
    let laid_out = ["eml", "markdown", "bbcode"]
        .map(|format| (format, guest.run(&format!("outbox --format {format}")).ok().stdout.into()));
    host.run("receive mail/3.txt").ok();
    let expected = home.files("host");
    for (name, copy) in mangle::copies(&home.read("mail/3.txt")).into_iter().chain(laid_out) {
        home.copy("backup-2", "host");
        home.feed(&host.line("receive -"), &copy).ok().says(&["2d6 step 3"]);
        assert!(home.files("host") == expected, "{name}");
    }
}

#[test]
fn keys_orders_and_scenarios_read_as_windows_saves_them() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.run("scenarios dice --export .").ok();
    let ways: [fn(&str) -> Vec<u8>; 2] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let clean = [home.read("host.key"), home.read("dice.toml"), "2D6 + 1 caf\u{e9}\n".into()];
    for (number, save) in ways.into_iter().enumerate() {
        for (name, text) in ["host.key", "dice.toml", "typed.txt"].iter().zip(&clean) {
            home.write(name, save(&text.replace('\n', "\r\n")));
        }
        assert_eq!(host.run("check typed.txt --json").json()["orders"], json!(["2d6+1 caf\u{e9}"]));
        host.run(&format!("new a{number} --scenario dice.toml")).ok();
        guest
            .run(&format!("join b{number} a{number}/outbox.txt"))
            .ok()
            .says(&["exactly the built-in"]);
    }
    for (name, text) in ["host.key", "dice.toml"].iter().zip(&clean) {
        home.write(name, format!("```toml\n{}```\n", text.replace(' ', "\u{a0}")));
    }
    host.run("new pasted --scenario dice.toml").ok();
    guest.run("join same pasted/outbox.txt").ok().says(&["exactly the built-in"]);
    home.write("typed.txt", "{\\rtf1\\ansi 2d6 fire}");
    host.unmoved_by("sign typed.txt", 1, &["typed.txt", "rich text", "save it as plain text"]);
    host.unmoved_by("sign typed", 1, &["did you mean typed.txt?"]);
}

#[test]
fn damage_is_told_from_a_newer_format_and_blames_nobody() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 2);
    let (letter, turn) = (home.read("mail/2.txt"), host.read("journal/0002-turn.toml"));
    let mut newer = host.document("0002-turn").to_value();
    newer["format"] = 2.into();
    newer["body"]["weather"] = "rain".into();
    let cases: [(String, &[&str]); 7] = [
        (mangle::damaged(&letter), &["the mail is damaged", "sent again"]),
        (letter[..letter.len() - 200].into(), &["cut short"]),
        ("Lunch?".into(), &["holds no adjutant mail"]),
        (String::new(), &["holds no adjutant mail"]),
        (turn[..turn.len() / 2].into(), &["not a whole adjutant document"]),
        (turn.replace("step = 2", "step = = 2"), &["is not TOML"]),
        (mail([newer]), &["format 2", "format 1", "upgrade adjutant"]),
    ];
    for (content, parts) in cases {
        home.write("bad.txt", content);
        guest.unmoved_by("receive bad.txt", 1, parts);
    }
    home.write("bad.txt", "Lunch?");
    guest.run("receive bad.txt mail/2.txt").ok().says(&["warning: bad.txt", "2d6 step 2"]);
}

#[test]
fn a_repeated_mail_changes_nothing_and_a_lost_answer_is_asked_for_again() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 4);
    // The guest never got mail 4, and sends his own again.
    guest.unmoved_by("receive mail/2.txt", 0, &["received before", "send outbox.txt again"]);
    host.unmoved_by("receive guest/outbox.txt", 0, &["send outbox.txt again"]);
    guest.hear(&host);
    assert_eq!(guest.step(), 4);
    guest.unmoved_by("receive mail/4.txt", 0, &["received before", "roll"]);
}

#[test]
fn two_mails_out_of_order_come_to_the_same() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 2);
    // He answers at once, to show the dice, and sends his own turn later.
    guest.hear(&host);
    home.write("first.txt", guest.read("outbox.txt"));
    guest.run("roll \"d6 later\"").ok();
    host.unmoved_by(
        "receive guest/journal/0003-turn.toml",
        1,
        &["further on", "the state of step 2"],
    );
    host.run("receive guest/journal/0003-turn.toml first.txt").ok().says(&["d6 later"]);
    let together = home.files("host");

    home.copy("backup-2", "host");
    host.hear(&guest);
    host.unmoved_by("receive first.txt", 0, &["received before"]);
    assert_eq!(home.files("host"), together);
}

#[test]
fn a_reply_that_quotes_the_last_three_mails_brings_only_what_is_new() {
    let home = Home::new();
    let (host, _) = correspond(&home, 5);
    let quoting = |older: String, step| {
        let quoted: String = older.lines().map(|line| format!("> {line}\n")).collect();
        format!("{}\nOn Monday you wrote:\n{quoted}", home.read(&format!("mail/{step}.txt")))
    };
    home.write("reply.txt", (2..=5).fold(String::new(), quoting));
    let received = host.run("receive reply.txt --json").ok();
    assert_eq!(received.stderr, "");
    let reports = received.json()["reports"].clone();
    assert_eq!((&reports[0]["step"], &reports[1]["step"]), (&json!(4), &json!(5)));
    assert_eq!((host.step(), &reports[2]), (5, &json!(null)));
}

#[test]
fn a_folder_restored_from_three_steps_back_catches_up_on_its_own_mail() {
    let home = Home::new();
    let (host, _) = correspond(&home, 7);
    host.run("receive mail/7.txt").ok();
    let current = home.files("host");
    home.copy("backup-4", "host");
    host.unmoved_by("receive mail/7.txt", 1, &["further on", "state of step 4", "turn of step 6"]);
    host.unmoved_by("receive mail/5.txt mail/7.txt", 1, &["your own sent mail"]);
    host.run("receive mail/7.txt mail/6.txt mail/5.txt").ok();
    assert_eq!(home.files("host"), current);
}

#[test]
fn a_lost_folder_is_rebuilt_from_the_key_and_the_mails_or_an_export() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 4);
    guest.hear(&host);
    home.write("export.txt", guest.run("export").ok().stdout);
    host.hear(&guest);
    let (hosts, guests) = (home.files("host"), home.files("guest"));
    for seat in [&host, &guest] {
        std::fs::remove_dir_all(home.path(&seat.name)).unwrap();
    }
    guest.unmoved_by("join guest export.txt", 1, &["has begun", "receive"]);
    home.player("judge").unmoved_by("receive export.txt", 1, &["no game that your key plays in"]);
    host.run("receive export.txt").ok();
    guest.run("receive mail/4.txt mail/0.txt mail/2.txt mail/3.txt mail/1.txt").ok();
    for (folder, mut files) in [("host", hosts), ("guest", guests)] {
        files.insert(".rebuilt".into(), Vec::new());
        assert!(home.files(folder) == files, "{folder}");
    }
}

#[test]
fn a_rebuilt_folder_warns_of_turns_sent_before_until_one_is_signed_in_it() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    host.run("roll \"d6 fire\"").ok();
    home.write("copy.txt", host.run("export").ok().stdout + &host.read("outbox.txt"));
    host.lose_folder();
    host.forget();
    host.run("receive copy.txt").ok();
    let answered = || {
        guest.hear(&host);
        guest.run("roll \"d6 fire\"").ok();
        host.hear(&guest)
    };
    answered().says(&["already sent a turn for step 4"]);
    host.run("roll \"d6 fire\"").ok();
    assert!(!answered().stderr.contains("already sent"));
}

#[test]
fn a_judge_verifies_a_thread_with_repeats_and_junk_and_is_told_of_a_gap() {
    let home = Home::new();
    let (host, _) = correspond(&home, 5);
    let stranger = home.player("stranger");
    stranger.run("new stranger --scenario dice").ok();
    let mut unsigned = host.document("0004-turn").to_value();
    unsigned["body"]["orders"] = json!(["d6 never asked for"]);
    let junk = [mail([unsigned]), mail([json!(7)]), stranger.read("outbox.txt")].concat();
    let thread = |steps: &[u64]| {
        let posts = steps.iter().map(|step| home.read(&format!("mail/{step}.txt")));
        let posts: String = posts.map(|post| format!("<div><pre>{post}</pre></div>")).collect();
        home.write("thread.html", format!("{junk}{posts}"));
        home.run("verify thread.html")
    };
    thread(&[5, 2, 2, 0, 4, 1, 3, 5]).ok().says(&[
        "Verified 4 steps and 6 public dice",
        "host turns: 4 d6",
        "guest turns: 2 d6",
        "HELD AGAINST NOBODY",
        "another game here",
    ]);
    thread(&[0, 1, 2, 4, 5]).exits(1).says(&["NOT VERIFIED beyond", "gap", "state of step 2"]);
    home.run("verify mail/3.txt").exits(1).says(&["no invitation", "export"]);
    home.run("verify thread.html --game ffffffffff").exits(1).says(&["no game here has the id"]);
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let home = Home::new();
    let (host, _) = home.dice_game();
    let huge = std::fs::File::create(home.path("huge.eml")).unwrap();
    huge.set_len(limits::MAIL_BYTES as u64 + 1).unwrap();
    host.unmoved_by("receive huge.eml", 1, &["limit of 64 MiB"]);
    host.unmoved_by("sign huge.eml", 1, &["limit of 1 MiB"]);
    host.unmoved_by("scenarios huge.eml", 1, &["limit of 2 MiB"]);

    home.write("bomb.txt", adjutant::mail::armor(&vec![b' '; limits::BLOCK_BYTES + 1]));
    host.unmoved_by("receive bomb.txt", 1, &["inflates past the limit of 32 MiB"]);
    let deep = (0..limits::NESTING).fold(json!(1), |inner, _| json!([inner]));
    home.write("deep.txt", mail([json!({ "kind": "turn", "format": 1, "body": deep })]));
    host.unmoved_by("receive deep.txt", 1, &["32"]);
    let tables = format!("[[{}[]]]", "[],".repeat(limits::TABLES));
    home.write("tables.txt", adjutant::mail::armor(tables.as_bytes()));
    host.unmoved_by("receive tables.txt", 1, &["50000 tables and arrays"]);
    host.unmoved_by("roll \"1000d6 a\" \"1000d6 b\" \"d6 c\"", 1, &["2000 dice at most"]);
    let note = "n".repeat(limits::NOTE_CHARS + 1);
    host.unmoved_by(&format!("roll --note {note}"), 1, &["4000 characters at most"]);
}

#[test]
fn a_folder_rebuilt_without_the_last_sent_turn_is_warned_of_a_fork() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    guest.run("export --out short.txt").ok();
    host.run("roll \"2d6 fire\"").ok();
    host.forget();
    let rebuild = |folder, mails| home.run(&format!("-C {folder} --key host.key receive {mails}"));
    rebuild("short", "short.txt").ok().says(&["already sent a turn for step 2", "fork"]);
    assert_eq!(rebuild("whole", "short.txt host/outbox.txt").ok().stderr, "");
}
