//! Champion Hill between two players, through the binary.

use adjutant::game::Post;
use adjutant::limits;
use adjutant::protocol::{canon, toml_text};
use serde_json::{Value, json};

use crate::disputes::forge;
use crate::players::forged_value;
use crate::support::{Home, Seat, mail};

const BATTLE: &str = "champion-hill/5.1";
/// The 17th Corps is under orders to attack, so neither its headquarters nor its van may stand still.
const COMPELLED: &str = "17-corps/hq move 17.16\ncomply\n";

fn unit(seat: &Seat<'_>, id: &str) -> Value {
    let units = seat.status()["units"].take();
    units.as_array().unwrap().iter().find(|unit| unit["id"] == id).unwrap().clone()
}

#[test]
fn a_team_drafts_checks_and_signs_one_turn() {
    let home = Home::new();
    let (union, rebel) = home.battle(BATTLE, "");
    rebel.unmoved_by("draft", 1, &["not your move"]);
    union.unmoved_by("roll \"d6 luck\"", 1, &["for a dice game"]);
    union.run("draft --formation Hovey").ok().says(&["union/orders-hovey.txt"]);
    let part = union.read("orders-hovey.txt");
    assert!(part.contains("McGinnis") && !part.contains("Leggett"), "{part}");

    home.copy("union", "copy");
    home.write("hovey.txt", "McGinnis move 19.15\nSlak move 19.18\nSlack move 30.30\n");
    let told = ["hovey.txt:2:", "Slack", "hovey.txt:3:", "2 mistakes"];
    home.run("-C copy check hovey.txt").exits(1).says(&told);
    home.write("hovey.txt", "McGinnis move 19.15\n");
    home.run("-C copy check hovey.txt").ok().says(&["not held to its sealed orders"]);
    home.run("check hovey.txt --state rebel/state.toml").ok();

    home.write("corps.txt", COMPELLED);
    union.unmoved_by("sign hovey.txt", 1, &["17 Corps"]);
    union.run("sign hovey.txt corps.txt").ok();
    rebel.hear(&union);
    let moved = unit(&rebel, "1-12-13");
    assert_eq!((&moved["hex"], &moved["side"]), (&json!("19.15"), &json!("union")));
    assert_eq!((&moved["kind"], &moved["strength"]), (&json!("infantry"), &json!(24)));
    assert_eq!(unit(&rebel, "R-S")["hex"], json!(null));
    let status = rebel.status();
    assert_eq!((&status["time"], &status["next"]), (&json!("10:30"), &json!("confederate")));
    // The Confederates hold the hill (3), both bridges (2 each) and the crossroads (1).
    assert_eq!((&status["vp"], &status["scenario"]), (&json!(-8), &json!(BATTLE)));
}

#[test]
fn secrets_reach_their_owner_alone_until_the_reveal() {
    const SECRET: &str = "Zanzibar";
    let home = Home::new();
    let (union, rebel) = home.battle(BATTLE, "--option override");
    let orders =
        format!("override 17-corps \"Mud\"\norder 13-corps attack 33.04 by aide \"{SECRET}\"");
    union.sign(&orders).ok();
    union.run("status").ok().says(&["FOR YOUR EYES ONLY", SECRET]);
    rebel.hear(&union);
    rebel.run("draft").ok();
    rebel.run("sign").ok();
    let on_its_way = "attack 33.04";
    let secret_part = |text: &str| text.split("FOR YOUR EYES ONLY").nth(1).unwrap().to_owned();
    let before = secret_part(&union.hear(&rebel).stdout);
    assert!(before.matches(on_its_way).count() >= 2, "{before}");

    let public = ["outbox", "outbox --format eml", "export", "report 3", "map", "verify --json"];
    for line in public {
        assert!(!union.run(line).ok().stdout.contains(SECRET), "{line}");
    }
    for keyless in ["-C union status", "-C union --key rebel.key status"] {
        assert!(!home.run(keyless).ok().stdout.contains("EYES ONLY"), "{keyless}");
    }
    union.run("replay --out union/replay.html").ok();
    let files = home.files(".").into_iter();
    let holding = files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(SECRET));
    assert_eq!(holding.map(|(name, _)| name).collect::<Vec<_>>(), ["union/orders.txt"]);
    assert_eq!(union.run("verify --json").ok().json()["sealed_steps"], 4);

    rebel.run("resign").ok();
    rebel.run("status").ok().says(&[
        "Union wins",
        "(provisional)",
        "Union player has not yet revealed",
    ]);
    union.hear(&rebel).says(&["Confederate player's sealed orders are now revealed"]);
    rebel.hear(&union);
    assert_eq!(rebel.status()["provisional"], false);
    assert_eq!(rebel.run("verify --json").ok().json()["sealed_steps"], 0);
    rebel.run("verify").ok().says(&["ON HONOUR Step 3, Union:", "Mud"]);
    rebel.run("replay --out replay.html").ok();
    assert!(home.read("replay.html").contains(SECRET));
}

#[test]
fn a_strength_or_a_table_edited_in_mid_game_is_caught() {
    let home = Home::new();
    let (union, rebel) = home.battle(BATTLE, "");
    union.sign(COMPELLED).ok();
    let honest = rebel.read("state.toml");
    for (old, new, part) in [
        ("stragglers = 3", "stragglers = 0", "position"),
        ("strength = 24", "strength = 42", "scenario"),
    ] {
        home.edit("rebel/state.toml", old, new);
        let told = format!("its {part} is not what was signed");
        rebel.unmoved_by("receive union/outbox.txt", 3, &[&told]);
        home.write("rebel/state.toml", &honest);
    }

    // A cheat with his own program signs the edited tables instead.
    rebel.hear(&union);
    let edited = |edit: &dyn Fn(&mut Value), table: &str| {
        let mut file = toml_text::parse(&rebel.read("state.toml")).unwrap();
        edit(&mut file[table]);
        let digest = canon::digest(table, &file[table]);
        let signed = forged_value(&rebel.document("0003-state"), &rebel.key(), |body| {
            body[table] = json!(digest);
        });
        home.write("forged.txt", mail([signed.clone()]));
        (file["body"], file["signature"]) = (signed["body"].clone(), signed["signature"].clone());
        home.write("forged.toml", toml_text::write(&file));
    };
    edited(&|scenario| scenario["tables"]["fire"] = json!({}), "scenario");
    union.unmoved_by(
        "receive forged.txt",
        3,
        &["Confederate player", "step 3", "not the agreed one"],
    );
    edited(&|position| position["field"]["units"][0]["hex"] = json!("15.17"), "position");
    union.unmoved_by("receive forged.txt", 3, &["not the one that the orders and dice lead to"]);

    // Nor does `resolve` build on that position, with a turn to match.
    let parent = json!(
        adjutant::protocol::StateFile::from_toml(&home.read("forged.toml"))
            .unwrap()
            .state()
            .digest()
    );
    rebel.sign("").ok();
    forge(&rebel, &rebel.document("0004-turn"), |body| body["parent"] = parent);
    let line = "resolve forged.txt --state forged.toml --out s.toml --report r.txt";
    union.unmoved_by(line, 1, &["may be forged"]);
    assert!(!home.path("s.toml").exists());

    forge(&rebel, &rebel.document("0004-turn"), |body| body["orders"] = json!(["C-B move 01.01"]));
    let line = "receive rebel/journal/0003-state.toml forged.txt";
    union.run(line).exits(3).says(&["illegal turn for step 4", "\"C-B move 01.01\" breaks rule"]);
    assert_eq!(union.step(), 3);
    forge(&rebel, &rebel.document("0004-turn"), |body| {
        body["orders"] = json!(vec!["pause"; limits::ORDER_LINES + 1]);
    });
    union.unmoved_by("receive forged.txt", 3, &["4000 lines of orders at most"]);
}

#[test]
fn a_slip_is_mended_by_agreement_and_no_answer_changes_a_secret_roll() {
    let home = Home::new();
    let (union, rebel) = home.battle(BATTLE, "");
    union.play(
        &format!("{COMPELLED}McGinnis move 19.15\norder 17-corps defend 18.15 by aide"),
        &rebel,
    );
    rebel.play("", &union);
    let secrets = union.status()["secrets"].take();
    assert!(secrets.to_string().contains("secret rolls"), "{secrets}");
    let propose = |what: &str, answer: &str| {
        union.run(&format!("propose {what}")).ok();
        let answered = rebel.run(&format!("receive union/outbox.txt {answer}")).ok();
        union.hear(&rebel);
        answered
    };
    propose("rewind 2", "--decline");
    assert_eq!(union.status()["secrets"], secrets);

    home.write(
        "fix.toml",
        "[position.units.2-9-13]\nhex = \"25.25\"\n[hexes.\"21.16\"]\nheight = 1\n",
    );
    union.run("los 24.14 20.16").ok().says(&["cannot see", "the crest in 23.15"]);
    propose("amend fix.toml", "--accept")
        .says(&["\"25.24\" becomes \"25.25\"", "height 3 becomes 1"]);
    assert_eq!(unit(&rebel, "2-9-13")["hex"], "25.25");
    assert_eq!(rebel.run("los 21.16 21.16").ok().stdout.matches("level 1").count(), 1);
    assert_eq!(union.status()["secrets"][0], secrets[0]);

    propose("rewind 2", "--accept");
    assert_eq!((unit(&union, "1-12-13")["hex"].as_str(), union.step()), (Some("18.14"), 7));
    union.play(COMPELLED, &rebel);
    home.run("verify union rebel").ok().says(&["Verified 8 steps"]);
}

#[test]
fn every_receive_leaves_the_map_up_to_date_and_a_mail_draft_has_its_picture() {
    let home = Home::new();
    let (union, rebel) = home.battle(BATTLE, "");
    let opening = rebel.read("map.svg");
    home.write("plan.txt", format!("{COMPELLED}McGinnis move 19.15\n"));
    union.unmoved_by("map --orders plan.txt --out plan.svg --around Hovey", 0, &["your plans"]);
    assert!(home.read("plan.svg").contains("not yet resolved"));
    union.play(&home.read("plan.txt"), &rebel);
    let latest = rebel.read("map.svg");
    assert!(latest.contains("After step 3") && union.read("map.svg") == latest);
    for (flags, expected) in [("", &latest), ("--step 2", &opening)] {
        rebel.run(&format!("map --out field.SVG {flags}")).ok();
        assert!(home.read("field.SVG") == *expected, "{flags}");
    }
    std::fs::remove_file(home.path("rebel/map.svg")).unwrap();
    home.write("rebel/.previous.toml", "spoilt");
    rebel.run("status").ok();
    assert!(rebel.read("map.svg") == latest);
    rebel.unmoved_by("map --out field.gif", 1, &[".svg, .png or .txt"]);
    rebel.unmoved_by("map --around Hovy", 1, &["did you mean Hovey (12-13/leader)?"]);
    let text = home.run(&format!("map --scenario {BATTLE}")).ok().stdout;
    assert!(text.contains("McGinnis") && text.lines().all(|line| line.chars().count() <= 80));

    let eml = rebel.run("outbox --format eml").ok().stdout;
    let message = mail_parser::MessageParser::default().parse(&eml).unwrap();
    assert!(message.subject().unwrap().contains("result of step 3"));
    assert!(message.attachment(0).unwrap().contents().starts_with(b"\x89PNG"));
    assert_eq!(adjutant::mail::read_into(&mut Post::default(), eml.as_bytes()).unwrap(), []);
}

#[test]
fn a_scenario_past_a_limit_or_a_side_left_out_is_refused() {
    let home = Home::new();
    let union = home.player("union");
    union.unmoved_by(&format!("new union --scenario {BATTLE}"), 1, &["--side union"]);
    let new = format!("new union --scenario {BATTLE} --side usa");
    union.unmoved_by(&format!("{new} --option fog"), 1, &["fog"]);
    home.run(&format!("scenarios {BATTLE} --export .")).ok();
    let rows = "\"1 1\", ".repeat(limits::MAP_SPAN as usize + 1);
    let huge = format!(
        "name = \"Huge\"\nsource = \"estimated\"\n[[sheets]]\nterrain = [{}]\nheight = [{rows}]",
        rows.replace('1', ".")
    );
    let (map, armies) = ("champion-hill/map.toml", "champion-hill/armies.toml");
    let real = home.read(map);
    home.write(map, huge);
    home.run("scenarios champion-hill/5.1.toml").exits(1).says(&["map.toml:", "400"]);
    home.write(map, real);
    let unit = |number| format!("{{ id = \"x{number}\", kind = \"artillery\", strength = 1 }},");
    let more: String = (0..limits::UNITS).map(unit).collect();
    home.edit(armies, "units = [", &format!("units = [{more}"));
    home.run("scenarios champion-hill/5.1.toml").exits(1).says(&["armies.toml:", "2000"]);
}

#[test]
fn a_demonstration_is_the_same_battle_for_the_same_seed() {
    let home = Home::new();
    for folder in ["one", "two"] {
        let played = home.run(&format!("demo {folder} --seed 3 --steps 4 --open-orders --json"));
        assert_eq!(played.ok().json()["steps"], 4);
    }
    assert!(home.files("one") == home.files("two"));
    assert!(home.read("one/confederate/map.svg").contains("After step 4"));
    assert_eq!(home.run("verify one --json").ok().json()["sealed_steps"], 0);
    let union = home.seat("one/union");
    union.run("draft --suggest").ok();
    union.run("sign").ok();
    assert_eq!(home.seat("one/confederate").hear(&union).stderr, "");
}
