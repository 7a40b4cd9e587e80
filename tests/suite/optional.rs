//! The optional breastworks and hidden marches, through the real program.

use adjutant::rule_sets::brigade::rules::turn::forecast;
use adjutant::rule_sets::brigade::rules::{Battle, Field, fire};
use adjutant::rules::{Doctrine, Revision, RuleSet};
use adjutant::side::Side;
use serde_json::json;

use crate::cases::{arranged, scenario};
use crate::support::{Home, Seat};

/// The drill's armies, with I Corps in the north-west and the enemy too far off to see its road.
fn drill(home: &Home, options: &str) -> String {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/drill/");
    let forces = r#"forces = [
      { units = "u1 1d/leader I/leader I/hq", hex = "01.02", face = "e" },
      { units = "u3 ug", hex = "01.01", face = "e" },
      { units = "c1 sd/leader", hex = "24.24", face = "w" },
    ]"#;
    let text = std::fs::read_to_string(format!("{cases}brigade.toml")).unwrap();
    let text = text.replace("forces = []", forces).replace("../../../scenarios/tables/", "");
    let text = text.replace("[battle]\n", "[battle]\ndate = \"1863-05-02\"\n");
    home.write("drill/drill.toml", text);
    home.write("drill/map.toml", std::fs::read(format!("{cases}map.toml")).unwrap());
    home.write("drill/brigade.toml", include_str!("../../scenarios/tables/brigade.toml"));
    format!("new union --scenario drill/drill.toml --side union {options}")
}

fn deployed<'h>(home: &'h Home, options: &str, orders: &str) -> (Seat<'h>, Seat<'h>) {
    let (union, rebel) = (home.player("union"), home.player("rebel"));
    union.run(&drill(home, options)).ok();
    rebel.run("join rebel union/outbox.txt --accept-custom").ok();
    rebel.play("", &union);
    union.play(orders, &rebel);
    (union, rebel)
}

fn draft(seat: &Seat<'_>) -> String {
    seat.run("draft --print").ok().stdout
}

#[test]
fn breastworks_are_offered_by_the_date_and_the_booklet() {
    let offers = |table: &_, option: &str, revision| {
        Battle::load(table, &[option.to_owned()], revision).is_ok()
    };
    for (name, offered) in [
        ("champion-hill/5.1", true),
        ("hallowed-ground/6.1", false),
        ("malvern-hill/7.1", false),
        ("quiet-fields/1", false),
        ("drill/brigade", false),
    ] {
        for option in ["breastworks", "breastworks-initiative"] {
            assert_eq!(offers(&scenario(name), option, Revision::SECOND), offered, "{name}");
        }
    }
    let mut table = scenario("drill/brigade");
    for (date, plain, led) in
        [("1862-12-31", false, false), ("1864-01-01", true, false), ("1863-13-01", false, false)]
    {
        table["battle"]["date"] = json!(date);
        assert_eq!(offers(&table, "breastworks", Revision::SECOND), plain, "{date}");
        assert_eq!(offers(&table, "breastworks-initiative", Revision::SECOND), led, "{date}");
    }
}

/// On column 3-4 with one off the dice, 2 to 4 cost nothing, 5 to 7 a half, 8 to 10 a point, and 11
/// and 12 one and a half.
#[test]
fn the_odds_count_breastworks() {
    let mut table = scenario("drill/brigade");
    table["battle"]["date"] = json!("1863-05-16");
    let battle = Battle::load(&table, &["breastworks".to_owned()], Revision::SECOND).unwrap();
    let works = "position fieldworks/10.11/progress='built' fieldworks/10.11/facing='w'";
    let field =
        Field::new(&battle, &arranged(&battle, &format!("u1 10.10 e; c1 10.11 w; {works}")));
    let volleys =
        fire::likely_volleys(&field, Side::Union, &Doctrine::default(), &Default::default());
    let losses = forecast::of_fire(&field, &volleys[0]).unwrap().losses;
    let losses: Vec<_> = losses.values().map(|chance| chance.fraction()).collect();
    assert_eq!(losses, [(3, 8), (7, 12), (1, 24)]);
}

#[test]
fn a_division_digs_and_both_players_see_it() {
    let home = Home::new();
    let (union, rebel) = deployed(&home, "--option breastworks", "");
    union.sign("ug dig").says(&["only infantry", "page 27"]);
    union.sign("u1 move to 01.03 dig").says(&["goes only with `face`"]);
    union.play("1d dig face se", &rebel).says(&["begun in 01.02, facing se", "begun in 01.01"]);
    rebel.run("status").ok().says(&["Unfinished breastworks in 01.02 face se"]);
    rebel.play("", &union).says(&["finished in 01.02, facing se"]);
    union.play("u1 dig face e", &rebel);
    rebel.run("status").ok().says(&["Breastworks in 01.02 face e", "Breastworks in 01.01 face se"]);
    rebel.run("map --out map.svg").ok();
    assert!(home.read("map.svg").contains("breastworks"));
}

#[test]
fn a_hidden_march_is_played_from_its_order_to_the_reveal() {
    let home = Home::new();
    let order = "order I move to 01.14 via 01.08 secretly forced";
    let (union, rebel) = deployed(&home, "--option hidden-marches", order);
    union.sign("u1 move to 01.03").says(&["must keep still", "`unmask I`"]);
    // No roll fails in the first turn, and the enemy learns nothing of it.
    let told = union.play(&draft(&union), &rebel).stdout;
    assert!(!told.contains("hidden") && !told.contains("secret"), "{told}");
    rebel.play("", &union);

    // Whatever the second roll, it goes with 6 points saved, 4 forced, and this turn's 6.
    let orders = draft(&union).replace("#unmask", "unmask").replace("#I march", "I march");
    union.play(&orders, &rebel).says(&["hidden march, and goes with 16 MP", "stragglers"]);
    let place = |unit: &str| rebel.run(&format!("status {unit} --json")).ok().json()["hex"].clone();
    assert_eq!([place("u1"), place("u3")], ["01.14", "01.13"]);
    rebel.play("", &union);
    assert!(!draft(&union).contains("standing ug hold-fire"));

    union.run("resign --yes").ok();
    rebel.hear(&union);
    union.hear(&rebel);
    rebel.run("verify").ok().says(&["were kept to"]);
    rebel.run("replay --out replay.html").ok();
    assert!(home.read("replay.html").contains("move 01.14 via 01.08 secretly forced"));
}
