//! The page's requests, one a line, to the host of `adjutant.html`. The heading says what it holds:
//! `keyless`, a `practice` game, or one of the [games](super::games) before its mail of some number.
//!
//! In a request `#game`, `#mark` and `#draft` stand for what the page would put there, and `#key`,
//! `#mail` and `#thread` for the base64 of the key file, of that mail, and of all before it.

use adjutant::game::Moment;
use adjutant::page::{Browser, Host, Row, answer};
use adjutant::protocol::Document;
use adjutant::protocol::beacon::Round;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::games::{arrivals, guest_key, letter};
use super::{Kept, assert_harmless, input};

const REQUESTS: usize = 6;
/// These store what they have done before they look further, or go on to the next step.
const IN_STAGES: [&str; 2] = ["game", "spar"];

/// What is stored under a heading, and the mail that goes with it.
#[derive(Default)]
struct Start {
    rows: Vec<Row>,
    mail: String,
    thread: String,
}

thread_local!(static STARTS: Kept<Start> = const { Kept::new() });

fn browser(has_key: bool) -> Browser {
    let host = Browser::new(|| Moment { now: Round(1_000).time(), random: [7; 32] }, |_| {});
    has_key.then(|| host.keep_key(&guest_key().to_file_text()).unwrap());
    host
}

fn value(host: &Browser, request: Value) -> Value {
    answer(host, request.to_string().as_bytes())["value"].take()
}

fn start(heading: &str) -> Start {
    let (host, mut start) = (browser(true), Start::default());
    let (game, number) = heading.split_once(' ').unwrap_or((heading, ""));
    let mails = arrivals(game);
    if game == "practice" {
        let ask = json!({ "ask": "start", "scenario": "shiloh/1", "side": "confederate", "practice": true });
        let game = value(&host, ask)["game"].take();
        while value(&host, json!({ "ask": "spar", "game": game })) == true {}
    } else if let Some(arrival) = number.parse().ok().and_then(|at: usize| mails.get(at)) {
        let journal = arrival.files.iter().filter(|(name, _)| name.starts_with("journal/"));
        let read = |(_, file): (_, &Vec<u8>)| Document::from_toml(str::from_utf8(file).unwrap());
        let before: Vec<_> = journal.map(read).map(Result::unwrap).collect();
        start.mail = BASE64_STANDARD.encode(letter(&arrival.documents).text());
        start.thread = BASE64_STANDARD.encode(letter(&before).text());
        let files = json!([{ "name": "thread", "base64": start.thread }]);
        let restored = value(&host, json!({ "ask": "restore", "files": files }));
        assert_eq!(restored.is_null(), before.is_empty());
    }
    start.rows = host.take_changes().unwrap();
    start.rows.retain(|row| row.sealed.is_some());
    start
}

/// A request as the page would send it.
fn filled(host: &Browser, start: &Start, line: &str) -> String {
    let game = host.games().unwrap().pop().unwrap_or_default();
    let within = |value: &Value| {
        let quoted = json!(value.as_str().unwrap_or_default()).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let ask = |what: &str| value(host, json!({ "ask": what, "game": game }));
    let stand_ins: [(&str, &dyn Fn() -> String); 6] = [
        ("#game", &|| game.clone()),
        ("#draft", &|| within(&ask("game")["draft"])),
        ("#mark", &|| within(&ask("pulse")["mark"])),
        ("#key", &|| BASE64_STANDARD.encode(guest_key().to_file_text())),
        ("#mail", &|| start.mail.clone()),
        ("#thread", &|| start.thread.clone()),
    ];
    stand_ins.into_iter().fold(line.to_owned(), |line, (name, by)| match line.contains(name) {
        true => line.replacen(name, &by(), 4),
        false => line,
    })
}

pub fn run(heading: &str, body: &[u8]) -> bool {
    let start = STARTS.with(|kept| kept.get(heading, || start(heading)));
    let host = browser(heading != "keyless");
    start.rows.iter().for_each(|row| host.load(&row.name, row.sealed.as_ref().unwrap()).unwrap());
    let (key, body) = (guest_key(), String::from_utf8_lossy(body));
    let mut is_accepted = !body.is_empty();
    for line in body.lines().take(REQUESTS) {
        let request = filled(&host, &start, line);
        host.take_changes().unwrap();
        let reply = answer(&host, request.as_bytes());
        let told = reply.to_string();
        assert!(!key.is_exposed_in(&told), "a reply holds the key");
        // One that quotes the request's own base64 tells its sender nothing.
        let encoded = BASE64_STANDARD.encode(key.to_file_text());
        assert!(!told.contains(&encoded) || request.contains(&encoded), "a reply holds the key");
        reply["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .for_each(|it| assert_harmless(it.as_str().unwrap()));
        assert_ne!(reply.get("value").is_some(), reply.get("error").is_some());

        let Some(error) = reply["error"].as_str() else { continue };
        assert_harmless(error);
        // The signing record is stored first, on purpose.
        let rows = host.take_changes().unwrap().into_iter().map(|row| row.name);
        let changed: Vec<_> = rows.filter(|name| !name.starts_with(".signed")).collect();
        let ask = serde_json::from_str::<Value>(&request).unwrap_or_default()["ask"].clone();
        let is_staged = IN_STAGES.iter().any(|it| ask == *it);
        assert!(changed.is_empty() || is_staged, "`{error}` has changed {changed:?}");
        is_accepted = false;
    }
    // Whatever was asked, every game still opens.
    let games = value(&host, json!({ "ask": "home" }))["games"].take();
    assert!(games.as_array().unwrap().iter().all(|game| game["error"].is_null()), "{games}");
    is_accepted
}

/// A request's `ask` and its other fields. A blank line ends a seed, which is tried under each of the
/// headings in its first.
const SEEDS: &str = r##"keyless
keygen "name":"Ann"
key "files":[{"name":"key.toml","base64":"#key"}]
scenario "scenario":"dice"
start "scenario":"dice","side":"host","options":[],"openOrders":true,"practice":false
letter "format":"markdown","limit":1000

dice 1
beacon "text":"2d6+1 fire\n4d6kh3 rally","note":"Here goes","format":"bbcode"
home

dice 0,battle 0
join "files":[{"name":"a.eml","base64":"#mail"}],"acceptCustom":true,"id":""
letter "format":"eml","picture":[{"name":"map.png","base64":"AAAA"}]
remove

dice 2,dice 6,battle 3
verify "files":[{"name":"page","base64":"#thread"},{"name":"post","base64":"#mail"}],"id":""

battle 2
watch "files":[{"name":"page","base64":"#thread"}]
remove
restore "files":[{"name":"page","base64":"#thread"}]

dice 1,dice 4,dice 6,battle 3,battle 7
receive "files":[{"name":"post.txt","base64":"#mail"}]
game
step "step":2
copy

dice 3,dice 5,battle 4,battle 6
receive "files":[{"name":"post.txt","base64":"#mail"}]
answer "mark":"#mark","neverSent":true,"accept":true

dice 2
receive "files":[{"name":"post.txt","base64":"#mail"}]
write "mark":"#mark","base":"#draft","text":"2d6 fire\nseal plan: wait"
sign "mark":"#mark","neverSent":true,"text":"#draft","note":"Yours","attach":[{"name":"log.vlog","base64":"bG9n"}]
attachments
unsign "mark":"#mark"

dice 2,battle 3
receive "files":[{"name":"post.txt","base64":"#mail"}]
rewind "mark":"#mark","neverSent":true,"step":2,"sign":true,"note":"A slip"
letter "format":"bbcode","limit":2000

battle 3
receive "files":[{"name":"post.txt","base64":"#mail"}]
check "text":"c2 move to 07.08\nguard fire nearest","draw":true
phrases "id":"guard"
options "text":"c2 move to 07.08","id":"c1","odds":true

battle 3
inspect "id":"c1"
sight "from":"05.07","to":"04.10"
losses "id":"guard"

battle 3
ground
picture
replay

dice 2,battle 3
reveal "mark":"#mark"
resign "mark":"#mark"
pulse

practice
suggest
sign "mark":"#mark","neverSent":true,"text":"#draft","note":""
spar

practice
inspect "id":"Hardee"
phrases "id":"Cleburne"
sight "from":"39.05","to":"40.07""##;

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = SEEDS.split("\n\n").filter_map(|seed| seed.split_once('\n'));
    let each = seeds.flat_map(|(headings, lines)| {
        let request = |line: &str| {
            let (ask, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
            format!("{{\"game\":\"#game\",\"ask\":\"{ask}\"{}}}\n", rest.replacen(' ', ",", 1))
        };
        let body: String = lines.lines().map(request).collect();
        headings.split(',').map(move |heading| input(heading, &body))
    });
    each.collect()
}
