//! The brigade rules in words and pictures.

use adjutant::dice::Dice;
use adjutant::hexmap::{Direction, Hex};
use adjutant::rule_sets::brigade::bot::Proposal;
use adjutant::rule_sets::brigade::rules::{Battle, State, Wing};
use adjutant::rules::{Orders, RuleSet};
use adjutant::side::Side;
use adjutant::view::layout::{Format, render};
use adjutant::view::{Account, ArrowKind, Illustrator, Narrator, Played, ZoneKind};

use crate::cases::{arranged, scenario};
use crate::players::assert_says;

fn drill() -> Battle {
    Battle::load(&scenario("drill/brigade"), &[], Battle::REVISION).unwrap()
}

/// The report of a Union turn, with each wrapped line joined again.
fn report(given: &str, orders: &[&str], faces: &[u32], only: Option<&str>) -> String {
    let battle = drill();
    let before = arranged(&battle, given);
    let orders: Vec<_> = orders.iter().map(|order| order.to_string()).collect();
    battle.check(&before, &orders).unwrap();
    let mut dice = Dice::fixed(faces.iter().copied());
    let (after, events) = battle.resolve(&before, &orders, &[], &mut dice);
    assert_eq!(dice.rolls().len(), faces.len());
    let step = Played { mover: Side::Union, before: &before, after: &after, events: &events };
    render(&battle.narrate(&step, only).unwrap(), Format::Text).replace("\n    ", " ")
}

fn assert_tells(report: &str, lines: &str) {
    assert!(report.contains(lines), "{report}\nshould hold\n{lines}");
}

#[test]
fn a_volley_can_be_followed_on_the_printed_tables() {
    let given = "u1 10.10 e\nc1 10.11 e\nsd/leader 10.11";
    let report = report(given, &[], &[3, 4, 5, 6, 5, 2, 5, 2], None);
    assert_tells(
        &report,
        "UNION FIRE: FIRST DIVISION
U1 on c1 at 10.11
  4 fire points at range 1, column 3-4, flank +2 (20.4b): column 7-8
  dice 1-2: 3+4 = 7 -> 1 1/2; die 3: 5 rounds up -> 2
  c1 takes 2 casualties
  leader Hale; dice 4-5: 6+5 = 11 -> wounded
  Hale's replacement, rated 1, takes over Southern division
  stragglers, heavy fire, morale C; die 6: 2, flank +1 (21.1) = 3 -> 1
  c1, morale C, flank -6 (13.0a): row 12; dice 7-8: 52 -> ",
    );
    assert_tells(&report, "Confederate: 2 casualties and 1 straggler\n  strength: c1 10 to 7\n");
    let summary = report.split("\n\n").nth(1).unwrap().replace('\n', " ");
    assert_eq!(
        summary,
        "The heaviest fire fell on c1 (Confederate) at 10.11. The Confederate general Hale was \
         wounded. C1 (Confederate) was driven back by fire. \
         Union casualties 0, Confederate 2. Score 0: Draw if it ended now."
    );
}

#[test]
fn a_formations_report_has_its_whole_paths_and_nobody_elses() {
    let given = "u1 10.02 e\nu4 14.02 e\nc1 10.20 w";
    let orders = ["u1 move 10.03 10.04 face se", "u4 move 14.03"];
    let whole = report(given, &orders, &[], None);
    assert_tells(&whole, "First division and Second division advanced.");
    assert_tells(&whole, "\n  u1 10.02 to 10.04, facing se\n");
    let part = report(given, &orders, &[], Some("first DIVISION"));
    assert_tells(&part, "u1 10.02 by 10.03 to 10.04, 2 movement points, in line, facing se");
    assert!(whole.contains("u4") && !part.contains("u4") && !part.contains("Second"));
}

#[test]
fn the_score_is_given_with_its_parts() {
    let given = "c1 10.20 w casualties=5\nc2 12.20 w casualties=9\nc3 14.20 w stragglers=2";
    assert_tells(
        &report(given, &[], &[], None),
        "SCORE
+5, Union points less Confederate: Union victory
  Union 5 1/2: 14 Confederate casualties 3; c1 and c2 wrecked 1 each; c3 wrecked with stragglers 1/2
  Confederate 0
",
    );
}

#[test]
fn a_sides_own_orders_and_secret_rolls_are_told_to_it() {
    let battle = drill();
    let position = arranged(&battle, "north/leader 10.02\nI/leader 10.05\nI/hq 10.05\nu1 10.06 e");
    let secret = vec!["order I written attack 10.20".to_owned()];
    let orders = Orders { secret, ..Orders::default() };
    let sent = battle.write(&battle.first_ledger(Side::Union), &position, &orders).unwrap();
    let (rolled, news) = battle.roll(&sent, &position, &mut Dice::fixed([4; 99]));
    let sections = battle.tell_secrets(&position, &rolled, &news);
    let told = render(&Account { sections, ..Account::default() }, Format::Text);
    // An 8 on the row for 2 and 3 is the delay D1.
    assert_tells(
        &told,
        "I Corps (I) puts off (D1): attack 10.20
  acceptance, sender +2 (10.1f), receiver +3 (10.1f), complex -2
    (10.1f): total 3; dice 4+4 = 8
",
    );
    assert_tells(&told, "\n  delayed (D1, clears on 1-2): attack 10.20\n");
}

#[test]
fn status_finds_a_unit_a_formation_or_a_hex_and_mends_a_spelling() {
    let battle = drill();
    let position = arranged(&battle, "u1 10.10 e shaken casualties=2\n1d/leader 10.10");
    let json = |name| battle.inspect(&position, name).map(|answer| answer.json);
    assert_eq!(json("U1").unwrap()["strength"], 8);
    assert_eq!(json("clark").unwrap()["id"], "1d/leader");
    assert_eq!(json("I Corps").unwrap()["units"].as_array().unwrap().len(), 2);
    assert_eq!(json("1010").unwrap()["units"][0]["state"], "shaken");
    assert!(json("Clarke").unwrap_err().ends_with("did you mean Clark (1d/leader)?"));
    assert!(json("90.90").unwrap_err().contains("24.24"));
}

#[test]
fn a_revealed_order_is_told_in_words() {
    assert_eq!(
        drill().disclose("order II written support I : Keep close"),
        "To II Corps, in writing: support I Corps. \"Keep close\""
    );
}

/// Every die that a report cites, by its number.
fn dice_cited(report: &str) -> Vec<(usize, u32)> {
    let words: Vec<_> = report.split([' ', '\n', '(']).filter(|word| !word.is_empty()).collect();
    let mut cited = Vec::new();
    for three in words.windows(3).filter(|three| ["die", "dice"].contains(&three[0])) {
        let numbers = three[1].trim_end_matches(':').split('-').map(|n| n.parse().unwrap());
        cited.extend(numbers.zip(three[2].chars().filter_map(|face| face.to_digit(10))));
    }
    cited.sort();
    cited
}

#[test]
fn every_die_of_a_battle_is_in_its_report_once() {
    // This one has forces that roll to arrive.
    let battle = Battle::load(&scenario("champion-hill/5.4"), &[], Battle::REVISION).unwrap();
    let mut position = battle.opening(Side::Confederate);
    let mut ledgers = Side::ARMIES.map(|side| battle.first_ledger(side));
    let mut rolled = 0;
    for step in 1..=46 {
        let mover = battle.to_move(&position).unwrap();
        let ledger = &mut ledgers[usize::from(mover == Side::Confederate)];
        if step > 2 {
            *ledger = battle.roll(ledger, &position, &mut Dice::from_key(&[100 + step; 32])).0;
        }
        let orders = Proposal::new(&battle, &position, ledger).orders(&battle);
        *ledger = battle.write(ledger, &position, &orders).unwrap();
        let mut dice = Dice::from_key(&[step; 32]);
        let (after, events) = battle.resolve(&position, &orders.public, &[], &mut dice);
        let played = Played { mover, before: &position, after: &after, events: &events };
        let report = render(&battle.narrate(&played, None).unwrap(), Format::Text);
        let faces: Vec<_> = (1..).zip(dice.rolls().iter().map(|roll| roll.face)).collect();
        assert_eq!(dice_cited(&report), faces, "{report}");
        rolled += faces.len();
        position = after;
    }
    assert!(rolled > 100, "only {rolled} dice");
}

#[test]
fn a_draft_is_drawn_with_its_paths_its_fire_and_its_radius() {
    let battle = drill();
    let position = arranged(&battle, "u1 10.08 e\n1d/leader 10.08\nI/hq 10.06\nc1 10.12 w");
    let public = vec!["u1+1d/leader move 10.09 10.10".to_owned()];
    let plan = battle.plan(&position, &Orders { public, ..Orders::default() }).unwrap();
    let labels = |hexes: &[Hex]| hexes.iter().map(Hex::to_string).collect::<Vec<_>>().join(" ");
    let arrows: Vec<_> =
        plan.arrows.iter().map(|arrow| (arrow.kind, labels(&arrow.path))).collect();
    let expected = [(ArrowKind::Plan, "10.08 10.09 10.10"), (ArrowKind::Fire, "10.10 10.12")];
    assert_eq!(arrows, expected.map(|(kind, path)| (kind, path.to_owned())));
    // Three hexes ahead and five beyond them; of the 61 within four of the leader, all but the
    // enemy's own and the four that his zone screens.
    let zones: Vec<_> = plan.zones.iter().map(|zone| (zone.kind, zone.hexes.len())).collect();
    assert_eq!(zones, [(ZoneKind::FieldOfFire, 8), (ZoneKind::CommandRadius, 56)]);
}

#[test]
fn pooled_guns_and_halvings_are_told_with_their_rules() {
    let given = "ug 10.06 e; ug2 09.06 e casualties=3; c3 10.11 w";
    let orders = ["doctrine guns fire c3"];
    let told = ["ug and ug2 pooled (26.3)", "when halved for long range (26.3a)"];
    assert_says(report(given, &orders, &[1, 1], None), &told);
}

#[test]
fn every_move_of_a_leader_or_a_headquarters_is_told() {
    let ridden = report("u1 10.10 e; 1d/leader 10.10; I/hq 10.08", &["u1 move 10.11"], &[], None);
    assert_says(ridden, &["Clark rides to his troops from 10.10 to 10.11"]);
    // Two casualties, Grey unhurt, a straggler, and a morale roll of 66.
    let given = "u1 10.10 e; c1 10.11 e; south/leader 10.11; south/hq 10.11";
    let driven = report(given, &[], &[3, 4, 5, 3, 4, 2, 6, 6], None);
    let told =
        ["LEADERS AND STAFF MOVED BY THE RULES", "Grey and", "from 10.11 to", "going back with c1"];
    assert_says(driven, &told);
}

#[test]
fn what_follows_a_failed_rally_is_told_with_it() {
    let report = report("u1 10.10 e routed; c1 10.14 w", &[], &[6], None);
    let (_, rally) = report.split_once("UNION RALLY").unwrap();
    assert_says(rally, &["U1 is still routed, and runs (24.1b)", "U1: back to"]);
    assert!(!report.contains("MOVEMENT") && !report.contains("by fire"), "{report}");
}

#[test]
fn status_shows_each_part_a_wagon_s_loads_and_a_battery_s_supply() {
    let battle = drill();
    let given = "u2 10.10+11.10 e; I/wagon 10.05 issued=2; ug 10.09 e; north/wagon 20.20";
    let mut position = arranged(&battle, given);
    let wing = Wing { facing: Some(Direction::Se), state: State::Shaken, depth: 0 };
    let line = position.units.iter_mut().find(|unit| unit.id == "u2").unwrap();
    line.wings = vec![wing];
    let ask = |name| battle.inspect(&position, name).unwrap();
    let words = |name| render(&ask(name).account, Format::Text);
    assert_says(
        words("u2"),
        &["11.10 (facing se, shaken)", "In 11.10: facing se, shaken; fire level"],
    );
    assert_eq!(ask("u2").json["parts"][1]["state"], "shaken");
    assert_says(words("I/wagon"), &["3 loads"]);
    assert_says(words("ug"), &["no path to the army's train"]);
    assert_eq!(ask("ug").json["supplied"], false);
}
