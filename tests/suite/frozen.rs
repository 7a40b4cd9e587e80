//! Games, keys and scenario files as each release stored them. Nothing under tests/frozen is ever
//! changed: docs/compatibility.md says what to do instead.

use std::fs;

use adjutant::protocol::{Digest, Document};
use adjutant::{Answer, Key, Mail};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Home, Seat};

/// Each has a whole game, a half-played one, and their scenario's files. A number is the revision
/// of the rules, where that is not the first.
const HALF_PLAYED: [&str; 8] = [
    "brigade",
    "regimental",
    "fire-and-fury",
    "dice",
    "brigade-2",
    "regimental-2",
    "fire-and-fury-2",
    "dice-2",
];
/// These have only a whole game, for the special rules that it uses.
const FINISHED_ONLY: [&str; 3] = ["antietam", "seven-days", "gettysburg-day-two"];

/// The values in a game's `expected.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    finished: Finished,
    half_played: Option<HalfPlayed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Finished {
    game: String,
    steps: u64,
    last_state: String,
    /// The SHA-256 of `STEP:SIDES:FACE ` for every public die.
    dice: String,
    winner: Option<String>,
}

/// A player's folder in `half-played`, and the mail with his opponent's next turn.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HalfPlayed {
    scenario: String,
    step: u64,
    next_state: String,
}

fn expected(folder: &str) -> Expected {
    toml::from_str(&fs::read_to_string(stored(folder, "expected.toml")).unwrap()).unwrap()
}

fn finished() -> impl Iterator<Item = (&'static str, Finished)> {
    let all = HALF_PLAYED.into_iter().chain(FINISHED_ONLY);
    all.map(|folder| (folder, expected(folder).finished))
}

fn half_played() -> [(&'static str, HalfPlayed); 8] {
    HALF_PLAYED.map(|folder| (folder, expected(folder).half_played.unwrap()))
}

fn stored(folder: &str, file: &str) -> String {
    format!("{}/tests/frozen/{folder}/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn mail(folder: &str, file: &str) -> Mail {
    let mut mail = Mail::new();
    mail.add(&fs::read(stored(folder, file)).unwrap()).unwrap();
    mail
}

fn state_digest(seat: &Seat<'_>, step: u64) -> String {
    seat.document(&format!("{step:04}-state")).digest().to_string()
}

/// A copy to play in, since every command takes a folder's lock.
pub fn copy_of(folder: &str) -> Home {
    let home = Home::new();
    home.copy(&stored(folder, ""), "stored");
    for key in ["owner.key", "opponent.key"] {
        home.write(key, home.read(&format!("stored/{key}")));
    }
    home
}

#[test]
fn each_finished_game_verifies_with_the_same_dice_and_result() {
    for (folder, kept) in finished() {
        let found = adjutant::verify(&mail(folder, "finished.txt")).unwrap();
        assert!(found.fault.is_none(), "{folder}: {:?}", found.fault);
        let dice = found.dice.iter().map(|die| format!("{}:{}:{} ", die.step, die.sides, die.face));
        let dice = Digest::of(dice.collect::<String>()).to_string();
        assert_eq!((&found.game, found.steps, dice), (&kept.game, kept.steps, kept.dice));
        assert_eq!((found.sealed_steps, found.provisional), (0, false), "{folder}");
        assert!(found.result.is_some() && found.winner == kept.winner, "{found:?}");
    }
}

#[test]
fn a_finished_games_folder_is_rebuilt_from_its_export() {
    for (folder, kept) in finished() {
        let home = copy_of(folder);
        let owner = home.seat("owner");
        owner.run("receive stored/finished.txt").ok();
        assert_eq!(state_digest(&owner, kept.steps), kept.last_state, "{folder}");
        assert_eq!(owner.status()["over"], true);
    }
}

#[test]
fn each_half_played_game_opens_verifies_and_goes_on() {
    for (folder, kept) in half_played() {
        let home = copy_of(folder);
        home.copy("stored/half-played", "owner");
        let (owner, opponent) = (home.seat("owner"), home.seat("opponent"));
        assert_eq!(home.run("verify owner --json").ok().json()["steps"], kept.step);
        owner.run("receive stored/next-mail.txt").ok();
        assert_eq!(state_digest(&owner, kept.step + 1), kept.next_state, "{folder}");

        // A new turn, on the ledger that the stored envelope holds.
        owner.run("draft --suggest").ok();
        owner.run("sign").ok();
        home.write("export.txt", owner.run("export").ok().stdout + &owner.read("outbox.txt"));
        opponent.run("receive export.txt").ok();
        owner.hear(&opponent);
        opponent.run("resign").ok();
        owner.hear(&opponent);
        let found = home.run("verify owner opponent --json").ok().json();
        assert_eq!((&found["steps"], &found["sealed_steps"]), (&(kept.step + 2).into(), &0.into()));
    }
}

#[test]
fn each_stored_scenario_file_still_means_the_same_but_for_todays_tables() {
    for (folder, kept) in half_played() {
        let home = copy_of(folder);
        home.copy("stored/half-played", "owner");
        let is_dice = folder.starts_with("dice");
        let side = if is_dice { "host" } else { "union" };
        let new = format!("new host --scenario stored/scenario/{} --side {side}", kept.scenario);
        home.player("host").run(&new).ok();
        let [mut then, now] = ["owner", "host"].map(|name| {
            let Document::Invite(invite) = home.seat(name).document("0000-invite") else {
                panic!()
            };
            Value::clone(invite.scenario())
        });
        if !is_dice && then["tables"]["revision"].is_null() {
            then["tables"] = crate::cases::scenario(then["id"].as_str().unwrap())["tables"].take();
        }
        assert!(then == now, "{folder}");
    }
}

#[test]
fn stored_secrets_cards_and_beacon_rolls_give_the_same_results() {
    let home = copy_of("dice-2");
    for (files, kept) in [
        ("stored/finished.txt", "stored/results.json"),
        ("stored/beacon-request.txt stored/beacon-round.json", "stored/beacon-results.json"),
        ("stored/beacon-result.txt", "stored/beacon-results.json"),
    ] {
        let found = home.run(&format!("verify {files} --json")).ok().json();
        let results = found["results"].as_array().unwrap().iter().map(|result| {
            json!({ "step": result["step"], "request": result["request"], "value": result["value"] })
        });
        let kept: Vec<Value> = serde_json::from_str(&home.read(kept)).unwrap();
        assert_eq!(results.collect::<Vec<_>>(), kept, "{files}");
    }
}

#[test]
fn the_library_resolves_a_stored_turn_and_tells_cheating_from_a_refusal() {
    let read = |folder, file| fs::read_to_string(stored(folder, file)).unwrap();
    let resolve = |folder, state: &str, key| {
        let key = Key::read(read(folder, key).as_bytes()).unwrap();
        adjutant::resolve(state.as_bytes(), &mail(folder, "next-mail.txt"), &key, Answer::Ask)
    };
    for (folder, HalfPlayed { step, next_state, .. }) in half_played() {
        let state = read(folder, "half-played/state.toml");
        let resolved = resolve(folder, &state, "owner.key").unwrap();
        let file = adjutant::protocol::StateFile::from_toml(&resolved.state_file).unwrap();
        assert_eq!((resolved.step, file.state().digest().to_string()), (step + 1, next_state));
        assert!(!resolved.dice.is_empty() && resolved.report.contains("HOW TO CHECK THE DICE"));

        assert!(!resolve(folder, &state, "opponent.key").unwrap_err().is_failed_proof());
        let altered = state.replacen(&format!("\nstep = {step}\n"), "\nstep = 1\n", 1);
        assert!(resolve(folder, &altered, "owner.key").unwrap_err().is_failed_proof());
    }
    let junk = Mail::new().add(b"\x1b[2J no block here").unwrap_err();
    assert!(!junk.is_failed_proof() && !junk.to_string().contains('\x1b'));
    assert!(adjutant::verify(&Mail::new()).is_err() && Key::read(b"name = 1").is_err());
}
