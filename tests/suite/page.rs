//! The page's requests on a store with no disk, clock or randomness. tests/browser has the page itself.

use adjutant::game::Moment;
use adjutant::page::{Browser, answer};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub struct InMemory(pub Browser);

const GAME: &str = "practice-champion-hill-1";

/// Texts as a request carries files.
pub fn files(texts: &[&str]) -> Value {
    texts
        .iter()
        .map(|text| json!({ "name": "x", "base64": BASE64_STANDARD.encode(text) }))
        .collect()
}

impl InMemory {
    pub fn keyless() -> InMemory {
        InMemory(Browser::new(|| Moment { now: Default::default(), random: [7; 32] }, |_| {}))
    }

    pub fn with_key(file: &str) -> InMemory {
        let host = InMemory::keyless();
        host.value(json!({ "ask": "key", "files": files(&[file]) }));
        host
    }

    pub fn reply(&self, mut request: Value) -> Value {
        request["game"] = request.get("game").cloned().unwrap_or(GAME.into());
        answer(&self.0, request.to_string().as_bytes())
    }

    pub fn value(&self, request: Value) -> Value {
        let mut reply = self.reply(request);
        assert!(reply["error"].is_null(), "{reply}");
        reply["value"].take()
    }

    /// The game once the built-in player has done all that he owes.
    fn settled(&self) -> Value {
        while self.value(json!({ "ask": "spar" })) == true {}
        self.value(json!({ "ask": "game" }))
    }
}

fn with_new_key() -> InMemory {
    let key = InMemory::keyless().value(json!({ "ask": "keygen", "name": "Ann" }));
    InMemory::with_key(key.as_str().unwrap())
}

fn at_the_set_up() -> (InMemory, Value) {
    let host = with_new_key();
    let start = json!({ "ask": "start", "scenario": "champion-hill/5.1", "side": "union", "practice": true });
    assert_eq!(host.value(start)["game"], GAME);
    let game = host.settled();
    (host, game)
}

#[test]
fn a_practice_game_is_played_in_memory_and_nothing_stale_is_written_or_signed() {
    let (host, set_up) = at_the_set_up();
    let sign = |game: &Value| json!({ "ask": "sign", "mark": game["pulse"]["mark"], "text": game["draft"], "note": "" });
    host.value(sign(&set_up));
    let mut game = host.settled();
    assert_eq!((&game["step"], &game["waits"]), (&json!(2), &json!("turn")));
    assert_eq!(host.reply(sign(&set_up))["stale"], true);

    let text = format!("{}12-13 advance to 22.16\n", game["draft"].as_str().unwrap());
    let write = json!({ "ask": "write", "mark": game["pulse"]["mark"], "base": game["draft"], "text": text });
    host.value(write.clone());
    assert_eq!(host.reply(write)["stale"], true);
    assert_eq!(host.reply(sign(&game))["stale"], true);
    game["draft"] = text.into();
    host.value(sign(&game));
    assert_eq!(host.settled()["step"], 4);
    let report = host.value(json!({ "ask": "step", "step": 3 }))["report"].to_string();
    assert!(report.contains("Hovey's division"), "{report}");
}

#[test]
fn a_faulty_request_is_refused_with_its_cause() {
    let (host, game) = at_the_set_up();
    let mark = &game["pulse"]["mark"];
    for (request, cause) in [
        (json!({}), "`ask`"),
        (json!({ "ask": "dance" }), "nothing is called"),
        (json!({ "ask": "keygen", "name": "Bob" }), "never overwritten"),
        (json!({ "ask": "start", "scenario": "../key", "side": "union" }), "no scenario"),
        (json!({ "ask": "step", "step": u64::MAX }), "step"),
        (json!({ "ask": "phrases", "id": "nobody" }), "takes no orders"),
        (json!({ "ask": "receive", "files": [{ "name": "x", "base64": "!" }] }), "`files`"),
        (json!({ "ask": "write", "mark": mark, "base": "", "text": "x".repeat(2 << 20) }), "MiB"),
    ] {
        let reply = host.reply(request);
        assert!(reply["error"].as_str().is_some_and(|it| it.contains(cause)), "{cause}: {reply}");
    }
    assert_eq!(host.value(json!({ "ask": "game" }))["draft"], game["draft"]);
}

/// A practice game of any battle.
struct Practice {
    host: InMemory,
    name: Value,
}

impl Practice {
    fn new(scenario: &str, side: &str) -> Practice {
        let host = with_new_key();
        let start = json!({ "ask": "start", "scenario": scenario, "side": side, "practice": true });
        let name = host.value(start)["game"].take();
        Practice { host, name }
    }

    fn ask(&self, mut request: Value) -> Value {
        request["game"] = self.name.clone();
        self.host.value(request)
    }

    fn settled(&self) -> Value {
        while self.ask(json!({ "ask": "spar" })) == true {}
        self.ask(json!({ "ask": "game" }))
    }

    /// Signs the draft with these lines after it, and gives the step.
    fn sign(&self, lines: &str) -> u64 {
        let game = self.settled();
        let (mark, base) = (&game["pulse"]["mark"], game["draft"].as_str().unwrap());
        let text = format!("{base}{lines}");
        self.ask(json!({ "ask": "write", "mark": mark, "base": base, "text": text }));
        self.ask(json!({ "ask": "sign", "mark": mark, "text": text, "note": "" }));
        self.settled();
        game["step"].as_u64().unwrap() + 1
    }

    fn phrases(&self, id: &str) -> Value {
        self.ask(json!({ "ask": "phrases", "id": id }))
    }

    fn reach(&self, id: &str, label: &str) -> Vec<Value> {
        let offer = self.phrases(id);
        let phrase = all(&offer["phrases"]).iter().find(|it| it["label"] == label).unwrap();
        all(&phrase["reach"]).to_vec()
    }

    /// Checks that the language can read every phrase for these, with every entry of every list.
    fn assert_all_read(&self, ids: &[&str], hex: &str) {
        for id in ids {
            let offer = self.phrases(id);
            let mut lines = Vec::new();
            for phrase in all(&offer["phrases"]) {
                let (handle, line) = (text(&offer["handle"]), text(&phrase["line"]));
                let line = match phrase["sequel"]["needs"][0].as_str() {
                    _ if phrase["sequel"].is_null() => line.to_owned(),
                    Some("advance") => format!("{handle} advance to {hex} {line}"),
                    Some(verb) => format!("{handle} {verb} {hex} {line}"),
                    None => format!("{handle} {line}"),
                };
                lines.extend(filled(&line, &offer["lists"], hex, 2));
            }
            assert!(!lines.is_empty(), "{id} has no phrases");
            let checked = self.ask(json!({ "ask": "check", "text": lines.join("\n") }));
            // A mistake that cites no rule is a slip of the pen.
            for slip in all(&checked["mistakes"]).iter().filter(|it| it["rule"].is_null()) {
                let line = &lines[slip["line"].as_u64().unwrap() as usize - 1];
                assert!(text(&slip["cause"]).contains("no enemy"), "`{line}`: {slip}");
            }
        }
    }
}

fn all(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(words: &Value) -> &str {
    words.as_str().unwrap()
}

/// A line with the usual entry in every blank, and then with each other entry in one blank.
fn filled(line: &str, lists: &Value, hex: &str, depth: u32) -> Vec<String> {
    let Some((before, rest)) = line.split_once('{') else { return vec![line.to_owned()] };
    let (blank, after) = rest.split_once('}').unwrap();
    let fillings = match blank.split(':').next().unwrap() {
        "hex" | "wings" | "assaulted" => vec![hex.to_owned()],
        "route" => vec![format!("{hex} via {hex}")],
        "remark" => vec!["\"why\"".to_owned()],
        kind => {
            let entries = all(&lists[kind]).iter().take(if depth == 0 { 1 } else { 12 });
            entries
                .flat_map(|it| filled(text(&it[1]), lists, hex, depth.saturating_sub(1)))
                .collect()
        }
    };
    let rests = filled(after, lists, hex, depth);
    let own = fillings.iter().map(|words| format!("{before}{words}{}", rests[0]));
    own.chain(rests[1..].iter().map(|rest| format!("{before}{}{rest}", fillings[0]))).collect()
}

#[test]
fn every_phrase_of_the_brigade_rules_can_be_read() {
    let game = Practice::new("champion-hill/5.1", "union");
    game.sign("");
    let ids = ["2-12-13", "13b-3", "12-13/leader", "17-corps/hq", "12-13", "17-corps", "a-tenn"];
    game.assert_all_read(&ids, "24.15");
}

#[test]
fn every_phrase_of_fire_and_fury_can_be_read() {
    let game = Practice::new("shiloh/1", "confederate");
    game.sign("");
    let field = game.settled()["field"].take();
    let mut ids = Vec::new();
    for arm in ["infantry", "artillery", "leader"] {
        let is_it = |unit: &&Value| unit[2] == "Confederate" && unit[3] == arm;
        ids.push(text(&all(&field["units"]).iter().find(is_it).unwrap()[0]));
    }
    ids.extend(["hindman-division", "mississippi"]);
    game.assert_all_read(&ids, "34.09");
}

#[test]
fn a_division_is_shaded_where_its_brigades_can_go_and_further_for_a_march() {
    let game = Practice::new("champion-hill/5.1", "union");
    game.sign("");
    let (advance, march) = (game.reach("12-13", "Advance"), game.reach("12-13", "March"));
    assert!(advance.iter().all(|hex| march.contains(hex)) && advance.len() < march.len());
    let options = game.ask(json!({ "ask": "options", "id": "2-12-13", "text": "" }));
    let in_line = |way: &&Value| way["form"] == "line" && way["risk"].is_null();
    let ways: Vec<_> = all(&options["moves"]).iter().filter(in_line).collect();
    assert!(ways.len() > 10);
    for way in ways.into_iter().filter(|way| !text(&way["line"]).contains("column")) {
        assert!(advance.contains(&way["hex"]), "{way}");
    }
}

#[test]
fn a_step_is_acted_out_under_the_lines_of_its_report() {
    for (scenario, side, line, id) in [
        ("champion-hill/5.1", "union", "Slack move to 19.17\n", "2-12-13"),
        ("shiloh/1", "confederate", "Russell move to 42.06\n", "russell"),
    ] {
        let game = Practice::new(scenario, side);
        game.sign("");
        let step = game.sign(line);
        let passage = game.ask(json!({ "ask": "passage", "step": step }));
        let [before, after] = all(&passage["steps"]) else { panic!("{passage}") };
        let entries = all(&after["sections"]).iter().flat_map(|section| all(&section[1]));
        let lines: Vec<_> = entries.map(|entry| &entry[0]).collect();
        assert!(all(&after["beats"]).iter().all(|beat| lines.contains(&&beat[0])), "{after}");
        let mut acts = all(&after["beats"]).iter().flat_map(|beat| all(&beat[1]));
        let act = acts.find(|act| act[0] == "move" && act[1] == json!([id])).unwrap();
        let number = all(&passage["units"]).iter().position(|unit| unit[0] == id).unwrap();
        assert_eq!(act[2][0], before["changed"][number.to_string()][0][0]);
        assert!(line.contains(text(all(&act[2]).last().unwrap())), "{act}");
    }
}
