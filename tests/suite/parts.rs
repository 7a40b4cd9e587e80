//! Mail that is split for a forum, and put together again.

use adjutant::game::Post;
use adjutant::mail::{Letter, Reader, characters};
use adjutant::view::Section;
use adjutant::view::layout::{Format, Page};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::deliveries::correspond;
use crate::mangle;
use crate::support::{Home, Outcome, Seat};

const FORMATS: [&str; 4] = ["text", "markdown", "bbcode", "eml"];

fn parts_of(outcome: Outcome) -> Vec<String> {
    serde_json::from_value(outcome.ok().json()["parts"].clone()).unwrap()
}

fn parts(seat: &Seat<'_>, flags: &str) -> Vec<String> {
    parts_of(seat.run(&format!("outbox --json {flags}")))
}

/// The length by a forum that stores UTF-16 with CRLF, counted apart from the program.
fn length(part: &str) -> usize {
    part.replace("\r\n", "\n").replace('\n', "\r\n").encode_utf16().count()
}

#[track_caller]
fn assert_balanced(part: &str) {
    assert_eq!(part.lines().filter(|line| *line == "```").count() % 2, 0, "{part}");
    let mut open = Vec::new();
    for tag in part.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)) {
        match tag {
            "list" | "code" | "quote" | "b" => open.push(tag),
            "/list" | "/code" | "/quote" | "/b" => {
                assert_eq!(open.pop(), Some(&tag[1..]), "{part}")
            }
            "*" => assert_eq!(open.last(), Some(&"list"), "{part}"),
            _ => {}
        }
    }
    assert!(open.is_empty(), "{part}");
}

/// The letters and digits that a reader sees above the blocks.
fn readable(parts: &[String]) -> String {
    let lines = parts.iter().flat_map(|part| part.lines().take_while(|l| !l.contains("--BEGIN")));
    let mut text: String = lines.filter(|line| !line.starts_with("Part ")).collect();
    for tag in ["list]", "code]", "quote]", "b]"] {
        text = text.replace(tag, "");
    }
    text.replace(|c: char| !c.is_alphanumeric(), "")
}

fn without(parts: &[String], number: usize) -> String {
    [&parts[..number - 1], &parts[number..]].concat().concat()
}

/// The part with a byte of its block changed, under a checksum that holds.
fn forged(part: &str, from_end: usize, change: u8) -> String {
    let (words, block) = part.split_once("-----BEGIN ADJUTANT PART-----").unwrap();
    let letters = block.split_once("-----END").unwrap().0.replace('\n', "");
    let mut bytes = BASE64_STANDARD_NO_PAD.decode(letters).unwrap();
    bytes.truncate(bytes.len() - 4);
    *bytes.iter_mut().nth_back(from_end).unwrap() ^= change;
    bytes.extend(&Sha256::digest(&bytes)[..4]);
    let letters = BASE64_STANDARD_NO_PAD.encode(bytes);
    format!("{words}-----BEGIN ADJUTANT PART-----\n{letters}\n-----END ADJUTANT PART-----\n")
}

#[test]
fn a_battle_s_mail_fits_any_forum_in_every_format_and_loses_nothing() {
    let home = Home::new();
    home.run("demo game --scenario champion-hill/5.1 --seed 1 --steps 6").ok();
    let (union, rebel) = (home.seat("game/union"), home.seat("game/confederate"));
    union.run("draft --suggest").ok();
    union.run("sign").ok();
    rebel.hear(&union);
    rebel.run("draft").ok();
    rebel.run(&format!("sign --note \"{}\"", "\u{1f600}*[b]<- ".repeat(490))).ok();
    home.copy("game/union", "before");
    union.hear(&rebel);
    let expected = home.files("game/union");
    for (format, limit) in FORMATS.into_iter().flat_map(|f| [(f, 2_000), (f, 10_000)]) {
        let split = parts(&rebel, &format!("--format {format} --limit {limit}"));
        assert!(split.len() > 1 && split.iter().all(|part| length(part) <= limit), "{format}");
        // The first release knows a block by these words, and so finds none.
        assert!(!split.concat().contains("ADJUTANT MAIL"));
        if format != "eml" {
            let whole = parts(&rebel, &format!("--format {format}"));
            assert!(readable(&split) == readable(&whole), "{format} {limit}");
        }
        if format == "markdown" || format == "bbcode" {
            split.iter().for_each(|part| assert_balanced(part));
        }
        home.copy("before", "game/union");
        home.write("thread.txt", split.into_iter().rev().collect::<String>());
        assert_eq!(union.run("receive thread.txt").ok().stderr, "");
        assert!(home.files("game/union") == expected, "{format} {limit}");
    }
}

#[test]
fn a_mail_that_fits_is_one_part_and_a_limit_too_small_names_the_least() {
    let home = Home::new();
    let (host, _) = correspond(&home, 4);
    for flags in ["", "--limit 10000"] {
        assert_eq!(parts(&host, flags), [host.read("outbox.txt")]);
    }
    for format in FORMATS {
        let line = |limit: usize| format!("outbox --json --format {format} --limit {limit}");
        let refusal = host.run(&line(0)).exits(1).says(&["the least that works is"]).stderr;
        let least: usize = refusal.split_whitespace().last().unwrap().parse().unwrap();
        host.run(&line(least - 1)).exits(1).says(&[&format!("is {least}")]);
        assert!(parts_of(host.run(&line(least))).iter().all(|part| length(part) <= least));
    }
    let written = host.run("outbox --format eml --limit 1200 --out turn.eml --json").ok().json();
    assert_eq!(written["files"][1], "turn-2.eml");
    assert_eq!(written["parts"][1], home.read("turn-2.eml"));
}

#[test]
fn every_limit_is_kept_whatever_the_words() {
    let home = Home::new();
    let (host, _) = correspond(&home, 2);
    let odd = format!("{} {}", "<*\u{1f600}".repeat(200), "- a > ".repeat(100));
    for format in [Format::Text, Format::Markdown, Format::BbCode] {
        let mut page = Page::new(format);
        page.title(&odd);
        page.quotation("Note", &odd);
        page.sections(&[Section::listing("Fire", [&odd, "short", &odd])]);
        page.code("one\ntwo");
        let documents = vec![host.document("0002-turn")];
        let letter = Letter { subject: odd.clone(), body: page.finish(), format, documents };
        for limit in (700..1_400).step_by(7) {
            let split = letter.parts(limit, Some(&host.key())).unwrap();
            let (mut reader, mut post) = (Reader::default(), Post::default());
            for part in &split {
                assert!(length(part) == characters(part) && length(part) <= limit, "{part}");
                assert_balanced(part);
                let bare = part.replace("\\*", "");
                assert!(format != Format::Markdown || !bare.contains(['*', '<']), "{part}");
                assert_eq!(reader.read(&mut post, part.as_bytes()).unwrap(), []);
            }
            assert_eq!(post.digests().collect::<Vec<_>>(), [letter.documents[0].digest()]);
        }
    }
}

#[test]
fn parts_survive_all_that_whole_blocks_do() {
    let home = Home::new();
    let (_, guest) = correspond(&home, 3);
    let split = parts(&guest, "--limit 900");
    let copies: Vec<_> = split.iter().map(|part| mangle::copies(part)).collect();
    for kind in 0..copies[0].len() {
        let (mut reader, mut post) = (Reader::default(), Post::default());
        for (name, copy) in copies.iter().rev().map(|of_part| &of_part[kind]) {
            reader.read(&mut post, copy).unwrap_or_else(|why| panic!("{name}: {why}"));
        }
        assert_eq!(post.digests().len(), 2, "{}", copies[0][kind].0);
    }
}

#[test]
fn a_missing_part_is_named_by_every_reader_and_nothing_changes() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 3);
    let split = parts(&guest, "--limit 900");
    let older: String = (0..3).map(|step| home.read(&format!("mail/{step}.txt"))).collect();
    let resolve = "resolve thread.txt --state host/state.toml --out next.toml --report report.txt";
    for number in 1..=split.len() {
        let named = &[&*format!("part {number} of {} of mail", split.len()), "missing"];
        home.write("thread.txt", without(&split, number));
        host.unmoved_by("receive thread.txt", 1, named);
        home.write("thread.txt", format!("{older}{}", without(&split, number)));
        for line in ["receive thread.txt", "verify thread.txt", resolve] {
            host.unmoved_by(line, 1, named);
        }
        home.run("-C new --key host.key receive thread.txt").exits(1).says(named);
        assert!(!home.path("new").exists() && !home.path("next.toml").exists());

        let mut mail = adjutant::Mail::new();
        mail.add(home.read("thread.txt").as_bytes()).unwrap();
        let key = adjutant::Key::read(home.read("host.key").as_bytes()).unwrap();
        let resolve = |mail: &adjutant::Mail| {
            adjutant::resolve(host.read("state.toml").as_bytes(), mail, &key, adjutant::Answer::Ask)
        };
        for error in [resolve(&mail).unwrap_err(), adjutant::verify(&mail).unwrap().fault.unwrap()]
        {
            assert!(!error.is_failed_proof() && error.to_string().contains(named[0]), "{error}");
        }
        mail.add(split[number - 1].as_bytes()).unwrap();
        assert_eq!(resolve(&mail).unwrap().step, 3);
        assert!(adjutant::verify(&mail).unwrap().fault.is_none());
    }
    home.write("thread.txt", mangle::damaged(&split[0]) + &without(&split, 1));
    host.unmoved_by("receive thread.txt", 1, &["part 1 of", "missing or damaged"]);
    // With no key at hand the parts go unsigned, and are missed all the same.
    let unsigned = parts_of(home.run("-C guest outbox --json --limit 900"));
    home.write("thread.txt", format!("{older}{}", without(&unsigned, 2)));
    host.unmoved_by("receive thread.txt", 1, &["part 2 of"]);
}

#[test]
fn an_invitation_and_an_export_are_read_from_many_files() {
    let home = Home::new();
    let (union, rebel) = (home.player("union"), home.player("rebel"));
    union.run("new union --scenario champion-hill/5.1 --side union").ok();
    let invitation = parts(&union, "--format bbcode --limit 4000");
    for (number, part) in (1..).zip(&invitation) {
        home.write(&format!("posts/{number}.txt"), part);
    }
    rebel.unmoved_by("join rebel posts/3.txt posts/1.txt", 1, &["parts 2, 4", "are missing"]);
    rebel.run("join rebel posts/2.txt posts/?.txt").ok();
    home.write("reply.txt", without(&parts(&rebel, "--limit 900"), 2));
    union.unmoved_by("receive posts reply.txt", 1, &["part 2 of"]);
    union.hear(&rebel);
    rebel.play("", &union);

    let export = parts_of(union.run("export --limit 2000 --json --out game.txt"));
    assert!(export.iter().all(|part| length(part) <= 2_000));
    home.run("verify game.txt").ok().says(&["Verified 1 step"]);
    home.run("replay game.txt --out whole.html").ok();
    home.write("game.txt", without(&export, 4));
    home.run("verify game.txt").exits(1).says(&["part 4 of"]);
    home.run("replay posts game.txt --out short.html").exits(1).says(&["part 4 of"]);
    assert!(!home.path("short.html").exists());
}

#[test]
fn forged_broken_and_quoted_parts_spoil_no_thread() {
    let home = Home::new();
    let (host, guest) = correspond(&home, 3);
    let (real, other_split) = (parts(&guest, "--limit 900"), parts(&guest, "--limit 1000"));
    let stranger = home.player("stranger");
    stranger.run("new stranger --scenario dice").ok();
    // Tried in every combination, these would never end.
    let forgeries = real.iter().flat_map(|part| (1..=200).map(|n| forged(part, n, n as u8)));
    // He signs a turn of this game from further on, and sends only some of it.
    let mut body = guest.document("0003-turn").to_value()["body"].clone();
    body["step"] = json!(9);
    let turn =
        adjutant::protocol::Signed::new(serde_json::from_value(body).unwrap(), &stranger.key());
    let documents = vec![adjutant::protocol::Document::Turn(turn.unwrap())];
    let subject = "Mine. ".repeat(200);
    let letter = Letter { subject, body: String::new(), format: Format::Text, documents };
    let junk = [
        forgeries.collect(),
        without(&letter.parts(900, Some(&stranger.key())).unwrap(), 1),
        without(&parts(&stranger, "--limit 900"), 2),
        mangle::damaged(&real[1]),
        without(&other_split, 1),
        without(&parts(&host, "--limit 900"), 1),
    ]
    .concat();
    home.write("thread.txt", format!("{junk}{}", real.concat()));
    host.run("receive thread.txt").ok().says(&["2d6 step 3"]);
    host.unmoved_by("receive thread.txt", 0, &["received before"]);
    home.run("verify mail/0.txt mail/1.txt mail/2.txt thread.txt").ok().says(&["Verified 2 steps"]);

    home.write("quoted.txt", without(&real, 1) + &guest.read("outbox.txt"));
    assert_eq!(host.run("receive quoted.txt").ok().stderr, "");
    home.write(
        "offer.txt",
        without(&parts(&stranger, "--limit 900"), 2) + &home.read("mail/0.txt"),
    );
    home.player("late").run("join late offer.txt").ok().says(&["passed over: part 2"]);
}
