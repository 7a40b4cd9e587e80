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

fn at_the_set_up() -> (InMemory, Value) {
    let key = InMemory::keyless().value(json!({ "ask": "keygen", "name": "Ann" }));
    let host = InMemory::with_key(key.as_str().unwrap());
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
