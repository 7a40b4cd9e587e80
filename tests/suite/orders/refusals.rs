//! Each mistake is laid at its word, with the cause and the way out.

use adjutant::orders::{Desk, Language};

use super::{Table, file, rendered};
use crate::players::assert_says;

/// What the Union's first turn at Champion Hill must do in any case.
const COMPELLED: &str = "17-corps/hq move 17.16 unless moved\n1-12-13 move to 19.15 unless moved";

#[test]
fn a_slip_of_the_pen_is_underlined_and_explained() {
    let table = Table::champion_hill();
    let slips: [(&str, &str, &[&str]); 14] = [
        ("McGinis move to 20.15", "McGinis", &["did you mean McGinnis (1-12-13)?"]),
        ("Smith face w", "Smith", &["G. Smith (1-2-15)", "E. Smith (1-3-17)"]),
        ("Cumming face w", "Cumming", &["is the enemy's"]),
        ("Slack fire Leggett", "Leggett", &["is your own"]),
        ("move Slack to 20.17", "move", &["name the unit first"]),
        ("Slack mvoe to 20.17", "mvoe", &["did you mean `move`?"]),
        ("Slack attack 24.15", "attack", &["`Slack assault HEX`", "order FORMATION attack"]),
        ("Slack retreat to 17.17", "retreat", &["fall back to HEX"]),
        ("Slack face south", "south", &["face se or sw"]),
        ("Slack move to 99.10", "99.10", &["off the map"]),
        ("13b@18.17 limber", "13b@18.17", &["it holds Slack (2-12-13)"]),
        ("oder Logan await", "oder", &["did you mean `order`?"]),
        ("order Sherman await", "Sherman", &["15 Corps is not in this battle"]),
        ("order Slack await", "Slack", &["it serves in Hovey's division (12-13)"]),
    ];
    for (line, word, parts) in slips {
        assert_eq!(table.refuses(&format!("{line}\n{COMPELLED}"), parts), word);
    }
    table.refuses(&format!("Crocker march to 15.16\n{COMPELLED}"), &["due at 13:30"]);
}

#[test]
fn a_move_that_is_too_long_says_how_far_it_gets() {
    let table = Table::drill("u1 10.10 e\nc1 10.20 w");
    let typed = "u1 move 1009 1008 1007 1006 1005 1004 1003";
    assert_eq!(table.refuses(typed, &["7 MP and it has 6 (rule 16.1)", "reach 10.04"]), "1003");
    let found = ["the cheapest way costs 9 MP and it has 6", "it can reach 10.05"];
    assert_eq!(table.refuses("u1 column, move to 10.02", &found), "10.02");
    // Nine hexes to come up, and one more and 1 MP to go in.
    assert_eq!(table.refuses("u1 assault c1", &["cannot assault 10.20", "costs 11 MP"]), "c1");
    assert_eq!(table.refuses("u1 fire c1", &["the range is 10, and it carries 2"]), "c1");
    table.refuses("u1 move 10.11\nu1 face w", &["orders.txt:2", "its move already, on line 1"]);
}

#[test]
fn a_breach_of_command_names_the_order_that_binds() {
    let table = Table::champion_hill();
    let bound =
        ["holds the order `defend 27.26 within 2`", "rule 10.1h", "within 2 hexes of 27.26"];
    table.refuses(&format!("13 Corps HQ move to 27.30\n{COMPELLED}"), &bound);
    let idle = ["must come nearer 24.15", "`attack 28.17 via 24.15", "17.16"];
    table.refuses("1-12-13 move to 19.15", &idle);
    table.refuses(&format!("17 Corps HQ stand\n{COMPELLED}"), &idle);
}

#[test]
fn every_mistake_comes_at_once_in_the_order_of_its_lines() {
    let orders = "order Sherman attack 28.17\n13 Corps HQ move to 27.30\nSlak face w\n\
                  Leggett move to 30.13\ninitiative Grant await\nHovey advance to 20.16";
    let complaints = Table::champion_hill().compile(orders).err().unwrap();
    let lines: Vec<_> =
        complaints.iter().map(|each| each.quote.as_ref().map(|at| at.line)).collect();
    assert_eq!(lines, [Some(1), Some(2), Some(3), Some(4), Some(5)], "{}", rendered(&complaints));
}

#[test]
fn a_commander_without_the_key_is_held_to_all_that_is_public() {
    let table = Table::champion_hill();
    let desk = Desk { ledger: None, ..table.desk() };
    let check = |text| table.battle.compile(&desk, &[file("logan.txt", text)]);
    assert!(check("Logan advance to 21.11").is_ok());
    let complaints = check("order Logan await in person").err().unwrap();
    assert_says(rendered(&complaints), &["logan.txt:1", "no order in person at his headquarters"]);
}
