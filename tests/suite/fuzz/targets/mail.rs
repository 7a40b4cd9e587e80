//! What `join`, `receive` and `verify` read. The heading names one of the [games](super::games), a
//! mail of it that the input takes the place of, and what the input is:
//!
//! - `file`: a saved mail, as it stands;
//! - `block`: what a block inflates to, since no mutation passes its checksum;
//! - `signed`: documents as JSON, which the host signs again, as a cheat could. `"#3"` stands for the
//!   mail's fourth hash or ciphertext.

use adjutant::game::Post;
use adjutant::mail;
use adjutant::player::{self, Delivery, Exhibits, File, Joining, Player, Requests, Warning};
use adjutant::protocol::beacon::Round;
use adjutant::protocol::{Document, Invitation, canon};
use adjutant::rule_sets::{Rules, UnknownRules, under_rules};
use adjutant::store::{GameFiles, Memory};
use adjutant::view::layout::Format;
use serde_json::Value;

use super::games::{Arrival, accepting, arrivals, guest_key, host_key, letter, signer, stored};
use super::{assert_harmless, input, read};
use crate::mangle;

/// Round 1000 of the beacon, as it was published.
const ROUND: &str = r#"{"round":1000,"signature":"b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39"}"#;

pub fn run(heading: &str, body: &[u8]) -> bool {
    let [game, number, form] = heading.split(' ').collect::<Vec<_>>()[..] else { return false };
    let all = arrivals(game);
    let Some(arrival) = number.parse().ok().and_then(|at: usize| all.get(at)) else { return false };
    let bytes = match form {
        "file" => body.to_vec(),
        "block" => mail::armor(body).into(),
        _ => match signed_again(body, arrival) {
            Some(payload) => mail::armor(payload.as_bytes()).into(),
            None => return false,
        },
    };
    let file = || [Ok::<_, player::Error>(File { name: "mail".into(), bytes: bytes.clone() })];
    let (mut exhibits, warnings) = (Exhibits::with_beacon(), &mut Vec::new());
    if exhibits.mail.add_named(file(), warnings).is_err() {
        return false;
    }
    let settled = exhibits.settle(warnings).ok().flatten().into_iter().flat_map(|it| it.rolls);
    let posts: Vec<_> = settled.filter_map(|roll| roll.post(Format::Markdown)).collect();
    posts.iter().for_each(|post| assert_harmless(post));
    if !exhibits.has_game() {
        return !posts.is_empty();
    }
    if form != "file" {
        assert_can_be_sent_on(&bytes);
    }
    let mail = exhibits.mail;
    let rules = match mail.on_offer(None, warnings) {
        Ok(invitation) if arrival.files.is_empty() => invitation.terms.rules.clone(),
        _ => (if game == "dice" { "dice" } else { "brigade" }).into(),
    };
    under_rules!(rules, take(mail, arrival, warnings)).unwrap_or(false)
}

/// What is refused changes nothing. What is taken leaves a game that opens, and that a judge verifies
/// as far as its owner has it, unless he finds a proof.
fn take<R: Rules>(
    mail: Delivery,
    arrival: &Arrival,
    warnings: &mut Vec<Warning>,
) -> Result<bool, UnknownRules> {
    let (files, record) = (stored(&arrival.files), stored(&arrival.record));
    let key = signer(guest_key(), &record);
    let open = || GameFiles::open(files.clone()).unwrap();
    let join = |invitation: Invitation| {
        let joining = Joining { accept_custom: true, continues: None };
        Player::<R>::join(GameFiles::vacant(files.clone())?, &key, &invitation, joining).map(drop)
    };
    let taken = match arrival.files.is_empty() {
        true => mail.on_offer(None, warnings).and_then(join),
        false => {
            Player::<R>::play(open(), &key).unwrap().receive(mail, accepting(), warnings).map(drop)
        }
    };
    warnings.iter().for_each(|warning| assert!(!warning.to_string().is_empty()));
    if let Err(error) = taken {
        assert!(!error.to_string().is_empty());
        assert!(files.files() == arrival.files, "`{error}` has changed the game");
        return Ok(false);
    }
    let player = Player::<R>::play(open(), &key).unwrap();
    player.overview().unwrap();
    assert_harmless(&player.letter(Format::Text).map_or("none".into(), |it| it.text()));
    let mut exhibits = Exhibits::default();
    exhibits.add_game(player.files()).unwrap();
    let found = exhibits.about(None, warnings).unwrap().examine::<R>(false, &mut |_| ()).unwrap();
    match found.error {
        Some(error) => assert!(error.is_failed_proof(), "a judge says: {error}"),
        None => assert_eq!(found.steps, player.game().unwrap().step()),
    }
    Ok(true)
}

/// Documents that were read come back the same from the journal, and from a mail in parts.
fn assert_can_be_sent_on(file: &[u8]) {
    let documents = |file: &[u8]| {
        let mut post = Post::default();
        mail::read_into(&mut post, file).unwrap();
        post.documents().to_vec()
    };
    let read = documents(file);
    if !read.is_empty() {
        read.iter().for_each(|it| assert_eq!(Document::from_toml(&it.to_toml()).as_ref(), Ok(it)));
        let parts = letter(&read).parts(2_000, None).unwrap();
        assert!(documents(parts.concat().as_bytes()) == read, "the parts hold other documents");
    }
}

fn as_json(arrival: &Arrival) -> String {
    format!("{:#}", arrival.documents.iter().map(Document::to_value).collect::<Value>())
}

/// Each hash and ciphertext of a mail, and what stands for it.
fn stand_ins(json: &str) -> impl Iterator<Item = (String, String)> {
    let long = json.split('"').filter(|text| text.len() >= 64 && !text.contains(' '));
    (0..).zip(long).map(|(number, text)| (format!("\"{text}\""), format!("\"#{number}\"")))
}

fn signed_again(body: &[u8], arrival: &Arrival) -> Option<String> {
    let (key, short) = (host_key(), str::from_utf8(body).ok()?.to_owned());
    let json =
        stand_ins(&as_json(arrival)).fold(short, |json, (long, short)| json.replace(&short, &long));
    let mut documents: Value = serde_json::from_str(&json).ok()?;
    canon::check(&documents).ok()?;
    for document in documents.as_array_mut()?.iter_mut().filter(|it| it.is_object()) {
        if document["signer"] == key.public().to_string() {
            let digest = canon::digest(document["kind"].as_str()?, &document["body"]);
            document["signature"] = key.sign(&digest).to_string().into();
        }
    }
    Some(canon::canon(&documents))
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for game in ["dice", "battle"] {
        for (number, arrival) in arrivals(game).iter().enumerate() {
            let mut add =
                |form, body: &[u8]| seeds.push(input(&format!("{game} {number} {form}"), body));
            let (json, letter) = (as_json(arrival), letter(&arrival.documents));
            let short =
                stand_ins(&json).fold(json.clone(), |it, (long, short)| it.replace(&long, &short));
            add("signed", short.as_bytes());
            add("block", &mail::find(letter.text().as_bytes()).unwrap().payloads[0]);
            add("file", letter.parts(1_000, Some(&host_key())).unwrap().concat().as_bytes());
            if game == "dice" {
                add("file", letter.eml(None).as_bytes());
                add("file", arrival.documents[0].to_toml().as_bytes());
            }
        }
    }
    let whole = letter(&arrivals("dice")[1].documents).text();
    seeds.extend(mangle::copies(&whole).into_iter().map(|(_, copy)| input("dice 1 file", copy)));
    seeds.push(input("dice 0 file", read("tests/frozen/dice/finished.txt")));

    let requests = Requests { typed: vec!["2d6 fire".into()], ..Requests::default() };
    let (key, before) = (signer(host_key(), &Memory::default()), Round(980).time());
    let asked = player::ask_beacon(&key, requests, String::new(), before, 1).unwrap();
    seeds.push(input("dice 1 file", asked.post(Format::Text) + ROUND));
    seeds
}
