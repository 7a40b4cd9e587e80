//! The host of adjutant.html without a browser: what it gives to be stored, and what it takes back.

use std::collections::BTreeMap;

use adjutant::game::Moment;
use adjutant::page::Browser;
use chrono::DateTime;
use serde_json::{Value, json};

use crate::dice_game::beacon::ROUNDS;
use crate::page::{InMemory, files};

type Storage = BTreeMap<String, Vec<u8>>;

fn frozen(file: &str) -> String {
    let path = format!("{}/tests/frozen/{file}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn store(host: &InMemory, storage: &mut Storage) {
    for row in host.0.take_changes().unwrap() {
        match row.sealed {
            Some(sealed) => storage.insert(row.name, sealed),
            None => storage.remove(&row.name),
        };
    }
}

fn with_a_finished_game() -> (InMemory, Storage) {
    let (host, mut storage) = (InMemory::with_key(&frozen("dice/owner.key")), Storage::new());
    // What is dropped on the first screen is taken for an invitation.
    let mail = files(&[&frozen("dice/finished.txt")]);
    assert_eq!(host.value(json!({ "ask": "join", "files": mail }))["isRestored"], true);
    store(&host, &mut storage);
    (host, storage)
}

fn refusal(host: &InMemory, request: Value) -> String {
    host.reply(request)["error"].as_str().unwrap().into()
}

#[test]
fn what_was_stored_gives_the_same_games_and_looking_changes_nothing() {
    let (host, storage) = with_a_finished_game();
    let later = InMemory::with_key(&frozen("dice/owner.key"));
    storage.iter().for_each(|(name, sealed)| later.0.load(name, sealed).unwrap());
    for ask in ["home", "game", "copy"] {
        let request = json!({ "ask": ask, "game": "dice-1" });
        assert_eq!(later.value(request.clone()), host.value(request));
    }
    assert!(later.0.take_changes().unwrap().is_empty());
    later.0.forget();
    assert_eq!(later.value(json!({ "ask": "home" }))["games"], json!([]));
    assert!(later.0.take_changes().unwrap().is_empty());
}

#[test]
fn a_row_that_is_altered_renamed_or_another_keys_is_left_out() {
    let (host, storage) = with_a_finished_game();
    let (name, sealed) = ("dice-1:state.toml", &storage["dice-1:state.toml"]);
    let mut altered = sealed.clone();
    altered[20] ^= 1;
    let stranger = InMemory::with_key(&frozen("dice/opponent.key"));
    assert_eq!(host.0.load(name, sealed), Some(()));
    assert_eq!(host.0.load(name, &altered), None);
    assert_eq!(host.0.load(name, &sealed[..5]), None);
    assert_eq!(host.0.load("dice-2:state.toml", sealed), None);
    assert_eq!(stranger.0.load(name, sealed), None);
    assert_ne!(stranger.0.storage_name(), host.0.storage_name());
}

#[test]
fn removing_a_game_leaves_only_the_record_of_what_was_signed() {
    let (host, mut storage) = with_a_finished_game();
    host.value(json!({ "ask": "remove", "game": "dice-1" }));
    store(&host, &mut storage);
    let places: Vec<_> = storage.keys().map(|name| name.split(':').next().unwrap()).collect();
    assert_eq!(places, [".signed"]);
    assert!(refusal(&host, json!({ "ask": "remove", "game": ".signed" })).contains("no game"));
}

#[test]
fn a_new_key_is_not_open_until_its_file_comes_back() {
    let host = InMemory::keyless();
    let file = host.value(json!({ "ask": "keygen", "name": "Ann" }));
    assert_eq!(host.value(json!({ "ask": "home" }))["key"], Value::Null);
    let as_notepad_saves = format!("\u{feff}{}", file.as_str().unwrap().replace('\n', "\r\n"));
    host.value(json!({ "ask": "key", "files": files(&[&as_notepad_saves]) }));
    assert_eq!(host.value(json!({ "ask": "home" }))["key"]["name"], "Ann");
    assert!(host.0.take_changes().unwrap().is_empty());
}

#[test]
fn mail_that_gives_no_seat_is_refused_in_the_pages_words() {
    let key = InMemory::keyless().value(json!({ "ask": "keygen", "name": "Ann" }));
    let host = InMemory::with_key(key.as_str().unwrap());
    for (ask, file, cause) in [
        ("join", "dice/finished.txt", "neither seat"),
        ("join", "dice/next-mail.txt", "no invitation"),
        ("restore", "dice/next-mail.txt", "no invitation"),
    ] {
        let told = refusal(&host, json!({ "ask": ask, "files": files(&[&frozen(file)]) }));
        assert!(told.contains(cause), "{told}");
    }
    assert!(host.0.take_changes().unwrap().is_empty());
}

#[test]
fn a_beacon_roll_is_settled_by_its_round() {
    // Quicknet began at 1692803367 and has a round every 3 seconds. A request is for 10 minutes on.
    fn moment() -> Moment {
        let seconds = 1_692_803_367 + 3 * (i64::from(ROUNDS[2].0) - 1) - 600;
        Moment { now: DateTime::from_timestamp(seconds, 0).unwrap(), random: [7; 32] }
    }
    let host = InMemory(Browser::new(moment, |_| {}));
    let key = host.value(json!({ "ask": "keygen", "name": "Ann" }));
    host.value(json!({ "ask": "key", "files": files(&[key.as_str().unwrap()]) }));
    let ask = |text| json!({ "ask": "beacon", "text": text, "note": "", "format": "bbcode" });
    assert!(refusal(&host, ask("2q6 fire")).contains("2q6"));
    let post = host.value(ask("2d6 fire"))["post"].as_str().unwrap().to_owned();

    let verify = |texts: &[&str]| {
        InMemory::keyless().value(json!({ "ask": "verify", "files": files(texts) }))["beacon"]
            .take()
    };
    let round = json!({ "round": ROUNDS[2].0, "signature": ROUNDS[2].1 }).to_string();
    assert_eq!(verify(&[&post])["lacking"].as_array().unwrap().len(), 1);
    let settled = verify(&[&post, &round]);
    assert_eq!((&settled["lacking"], &settled["fault"]), (&json!([]), &Value::Null));
    assert_eq!(verify(&[settled["posts"][0].as_str().unwrap()])["lacking"], json!([]));
}

#[test]
fn a_message_that_names_a_command_says_how_the_page_does_it() {
    let verify = |file| {
        refusal(&InMemory::keyless(), json!({ "ask": "verify", "files": files(&[&frozen(file)]) }))
    };
    assert!(verify("dice/next-mail.txt").ends_with("Save a copy of the game, under Game)"));
    assert!(verify("dice/owner.key").contains("key file"));
}

#[test]
fn two_turns_for_one_step_restore_nothing_and_a_stale_page_resigns_nothing() {
    let (host, game) = (InMemory::with_key(&frozen("dice/owner.key")), "dice-1");
    let half_played = crate::frozen::copy_of("dice");
    let mail = [
        half_played.run("-C stored/half-played export").ok().stdout,
        half_played.read("stored/half-played/outbox.txt"),
        frozen("dice/next-mail.txt"),
    ];
    host.value(json!({ "ask": "restore", "files": files(&mail.each_ref().map(String::as_str)) }));
    let look = || host.value(json!({ "ask": "game", "game": game }));
    let first_mark = look()["pulse"]["mark"].take();
    let copies = ["first", "second"].map(|note| {
        let seen = look();
        let (mark, text) = (&seen["pulse"]["mark"], &seen["draft"]);
        host.value(json!({ "ask": "sign", "game": game, "mark": mark, "text": text, "note": note, "neverSent": true }));
        let stale = host.reply(json!({ "ask": "resign", "game": game, "mark": first_mark }));
        assert_eq!(stale["stale"], true);
        let copy = host.value(json!({ "ask": "copy", "game": game })).as_str().unwrap().to_owned();
        host.value(json!({ "ask": "unsign", "game": game, "mark": look()["pulse"]["mark"] }));
        copy
    });
    let later = InMemory::with_key(&frozen("dice/owner.key"));
    let both = files(&[&copies[0], &copies[1]]);
    assert!(
        refusal(&later, json!({ "ask": "restore", "files": both })).contains("two turns of yours")
    );
    assert!(later.0.take_changes().unwrap().is_empty());
}
