//! What typed lines mean. On the drill ground every hex is clear and costs 1 MP.

use adjutant::orders::Language;
use adjutant::rule_sets::brigade::rules::turn::Claim;
use adjutant::side::Side;
use adjutant::view::layout::{Format, render};
use adjutant::view::{Account, Section};

use super::{Table, file};
use crate::players::assert_says;

const LINES: &str = "u1 10.10 e\nu2 12.10 e\nug 14.10 e\nuc 16.10 e\nc1 10.13 w\nc2 12.12 w";

#[track_caller]
pub fn assert_means(table: &Table, meanings: &[(&str, &str)]) {
    for (typed, strict) in meanings {
        assert_eq!(table.orders(typed).public.join("\n"), *strict, "{typed}");
        assert_eq!(table.orders(strict).public.join("\n"), *strict, "as it is signed");
    }
}

pub fn shown(sections: Vec<Section>) -> String {
    render(&Account { sections, ..Account::default() }, Format::Text)
}

#[test]
fn every_action_has_its_verb() {
    assert_means(
        &Table::unbound(LINES),
        &[
            ("u1 move 10.09, 10.08 face north-west", "u1 move 10.09 10.08 face nw"),
            ("u1 move to 10.06", "u1 move 10.09 10.08 10.07 10.06"),
            ("u1 move 10.07", "u1 move 10.09 10.08 10.07"),
            ("u1 move to 08.09 via 10.08", "u1 move 10.09 10.08 09.09 08.09"),
            ("u1 form column", "u1 column"),
            ("u2 extend to 11.10 and 13.11", "u2 extend 11.10 13.11"),
            ("u2 contract, on top", "u2 contract top"),
            ("u1 face 10.05", "u1 face w"),
            ("u1 assault c1", "u1 move 10.11 10.12 assault 10.13"),
            ("uc mount", "uc mounted"),
            ("ug limber up", "ug limbered"),
            ("ug move to 14.09 then unlimber", "ug limbered move 14.09 unlimbered"),
            ("ug split 2\nug/2 move to 14.09", "ug split 2\nug/2 limbered move 14.09"),
            ("u1 stand", ""),
            ("pause", "pause"),
        ],
    );
    let rested = Table::drill("u1 10.10 e stragglers=2\nu2 12.10 e");
    assert_means(&rested, &[("1d recover stragglers", "u1 recover")]);
}

#[test]
fn a_line_reads_the_same_however_it_is_typed() {
    let table = Table { keyless: true, ..Table::champion_hill() };
    let wanted = table.orders("17-corps/hq move 17.16\n13b-3 limbered move 17.16");
    for guns in [
        "13B-3 LIMBER, MOVE TO 1716.",
        "13b@18.16 limber; move 17.16",
        "guns @ 1816 move to 17.16",
        "18.16 move to 17.16",
        "Hovey\u{2019}s guns move to 17.16  # at once",
        "- 13b\u{2013}3\u{a0}limber -> move\t17.16",
    ] {
        assert_eq!(table.orders(&format!("XVII Corps HQ move 17.16\n{guns}")), wanted, "{guns}");
    }
}

#[test]
fn the_subject_is_on_one_s_own_side_and_the_target_on_the_other() {
    let table = Table { keyless: true, ..Table::champion_hill() };
    let orders = table.orders("17-corps/hq move 17.16\nStevenson fire Stevenson else nearest");
    assert_eq!(orders.public[1], "doctrine 3-3-17 fire B-S C-S L-S Det Sb-1 Sb-2");
}

#[test]
fn a_formation_s_line_leaves_alone_the_units_with_lines_of_their_own() {
    let table = Table::unbound(LINES);
    assert_means(&table, &[("Clark face w\nu2 stand\nug face ne", "u1 face w\nug face ne")]);
    let public = table.orders("1d advance to 12.05\nu1 move 10.11").public;
    let of = |unit| public.iter().filter(|line| line.starts_with(unit)).count();
    assert_eq!((of("u1 "), of("u2 ")), (1, 1));
    assert_eq!(public.last().unwrap(), "u1 move 10.11");
}

#[test]
fn a_line_under_if_taken_finds_its_way_through_the_hex_that_was_taken() {
    let table = Table::drill("u1 10.10 e\nu2 10.09 e\nc1 10.11 w");
    assert_means(
        &table,
        &[(
            "u1 assault 10.11\nif 10.11 is taken: u2 move to 10.12\nif held 10.11: u2 face ne",
            "u1 assault 10.11\nif taken 10.11 u2 move 10.10 10.11 10.12\nif held 10.11 u2 face ne",
        )],
    );
}

#[test]
fn a_line_that_yields_covers_the_case_that_if_taken_leaves_open() {
    assert_means(
        &Table::drill("u1 10.10 e\nu2 10.09 e\nc1 10.11 w"),
        &[(
            "u2 move 10.08 unless moved\nu1 assault 10.11\nif taken 10.11: u2 move 10.10",
            "u1 assault 10.11\nif taken 10.11 u2 move 10.10\nif held 10.11 u2 move 10.08",
        )],
    );
}

#[test]
fn fire_has_priorities_and_fallbacks() {
    assert_means(
        &Table::unbound(LINES),
        &[
            ("u2 fire at c2", "doctrine u2 fire c2"),
            ("u2 fire c1 else 12.12 else nearest", "doctrine u2 fire c1 12.12"),
            ("u2 fire c1 else hold", "doctrine u2 fire c1 only"),
            ("Clark hold fire", "doctrine 1d range 0"),
            ("u1 move 10.11, fire c1", "u1 move 10.11\ndoctrine u1 fire c1"),
            (
                "guns keep 5 ammo; prefer cavalry",
                "doctrine guns keep 5\ndoctrine guns prefer cavalry",
            ),
        ],
    );
}

#[test]
fn a_leader_fires_with_his_men_unless_he_is_one_of_a_stack() {
    assert_means(
        &Table::drill("u1 10.10 e\n1d/leader 10.10\nuc 16.10 e"),
        &[
            ("10.10 hold fire", "doctrine u1 range 0"),
            ("Clark + uc hold fire", "doctrine 1d range 0\ndoctrine uc range 0"),
        ],
    );
}

#[test]
fn standing_orders_last_until_they_are_changed() {
    let mut table = Table::drill("u1 10.02 e\nc1 10.23 w");
    let first =
        table.play("standing Clark hold-fire beyond 1; retreat toward 10.01\nstanding keep 4");
    assert_eq!(first.standing, ["1d range 1", "1d retreat 10.01", "all keep 4"]);
    table.play("");
    assert_eq!(table.orders("").standing, first.standing);
    assert_says(table.draft(), &["standing 1d hold-fire beyond 1; retreat toward 10.01"]);
    let standing = |text| table.orders(text).standing;
    assert_eq!(standing("standing 1d hold fire"), ["1d retreat 10.01", "all keep 4", "1d range 0"]);
    assert_eq!(standing("standing Clark clear"), ["all keep 4"]);
    assert!(standing("standing clear").is_empty());
}

#[test]
fn a_turn_shows_only_the_standing_orders_that_could_bear_on_it() {
    let table = Table::drill("u1 10.10 e\nu2 20.02 e\nc1 10.12 w");
    let both = "standing u1 hold-fire beyond 1\nstanding u2 hold-fire";
    assert_eq!(table.orders(both).public, ["doctrine u1 range 1"]);
    let today = table.orders(&format!("u1 fire within 2\n{both}"));
    assert_eq!(today.public, ["doctrine u1 range 2"]);
    assert_eq!(today.standing, ["u1 range 1", "u2 range 0"]);
}

#[test]
fn written_orders_are_sealed_with_their_prose() {
    let table = Table::drill(
        "north/leader 05.05\nI/leader 05.05\n1d/leader 05.06\nII/leader 05.20\nu1 05.06 e\nc1 20.20 w",
    );
    for (typed, sealed) in [
        ("order Baker await", "order I in-person await"),
        ("order Baker await by aide", "order I written await"),
        (
            "order II Corps attack c1 via 1010, 1515",
            "order II written attack 20.20 via 10.10 15.15",
        ),
        (
            "order Evans move to 10.10 until enemy within 3, orally by aide \u{201c}No. #1: go\u{201d}",
            "order II oral move 10.10 until enemy within 3 : No. #1: go",
        ),
        (
            "order 2nd corps hold 10.10 within 2 then at 14:00 support Baker in writing",
            "order II written defend 10.10 within 2 then at 14:00 support I",
        ),
        ("initiative Evans attack 20.20 'Go'", "initiative II attack 20.20 : Go"),
        ("order Baker lend Clark to II Corps", "order I in-person detach 1d attach II"),
        (
            "order Baker attack 20.20 and detach Clark to defend 05.06",
            "order I in-person detach 1d defend 05.06 then attack 20.20",
        ),
        ("order II oral await : as it is sealed", "order II oral await : as it is sealed"),
    ] {
        assert_eq!(table.orders(typed).secret, [sealed], "{typed}");
    }
}

#[test]
fn an_order_goes_by_a_way_that_is_open_where_the_commander_stands() {
    let staff = "north/hq 05.05\nI/leader 05.05\nII/leader 05.05\n1d/leader 05.09\nnorth/leader";
    let (home, away) =
        (Table::drill(&format!("{staff} 05.05")), Table::drill(&format!("{staff} 05.09")));
    assert_eq!(home.orders("order Baker await").secret, ["order I written await"]);
    assert_eq!(home.orders("order Adams move to 05.06").secret, ["order north oral move 05.06"]);
    assert_eq!(away.orders("order Clark await").secret, ["order 1d in-person await"]);
    away.refuses("order Baker await", &["not in the same hex", "send an aide from the army's HQ"]);

    let conference = home.compiled("conference Baker and Evans attack 20.20");
    let sealed = ["order I conference attack 20.20", "order II conference attack 20.20"];
    assert_eq!(conference.orders.secret, sealed);
    assert_says(shown(conference.preview), &["complex, 6 of 12", "complex, 0 of 12"]);
    let preview = home.compiled("order Baker move to 20.20").preview;
    assert_says(shown(preview), &["complex as your side does not hold 20.20"]);
}

#[test]
fn goals_are_dropped_and_guns_attached_in_plain_words() {
    let table = Table::drill(
        "I/hq 10.05\n1d on_goal=true\n1d/leader 10.06\nu1 10.06\n2d/leader 10.07\nuc 10.07\nug2 10.07",
    );
    assert_eq!(table.orders("rejoin Clark").public, ["claim rejoin 1d"]);
    assert_eq!(
        table.orders("assign uc and ug2 to Clark").public,
        ["assign uc 1d", "assign ug2 1d"]
    );
    table.refuses("override Baker \"The ford is lost\"", &["no `override` option"]);
}

#[test]
fn a_standing_order_sends_a_loose_cannon_whose_order_is_not_written() {
    let mut table = Table::drill("u1 10.02 e\nc1 10.20 w\nsd/leader 10.20\nsd loose_cannon=true");
    table.sides.get_mut(&Side::Union).unwrap().1.standing = vec!["all loose-cannon 01.24".into()];
    table.play("");
    let division = table.battle.roster.formation("sd").unwrap();
    assert_eq!(table.position[division].imposed.as_deref(), Some("move 01.24"));
}

#[test]
fn the_claims_that_the_ledger_owes_come_first_and_once() {
    let mut table = Table::drill("u1 10.10 e\n1d/leader 10.10");
    let division = table.battle.roster.formation("1d").unwrap();
    table.sides.get_mut(&Side::Union).unwrap().0.claims.push(Claim::Goal(division));
    for typed in ["u1 face w", "u1 face w\nclaim goal 1d"] {
        assert_eq!(table.orders(typed).public, ["claim goal 1d", "u1 face w"]);
    }
}

#[test]
fn variants_and_free_set_ups_are_chosen_at_deployment() {
    let table = Table::new("champion-hill/5.1");
    assert_means(
        &table,
        &[(
            "Waul place 26.13 face nw\nvariant Waul\nBowen move to 39.15",
            "variant waul\nW-S place 26.13 face nw\nB-div/leader place 39.15",
        )],
    );
    table.refuses(
        "variant waul\nWaul place 35.15",
        &["orders.txt:2", "within 2 hexes of Stevenson"],
    );
    table.refuses("variant wall", &["you may choose forney"]);
}

#[test]
fn the_files_of_a_team_merge() {
    let table = Table::drill(LINES);
    let merge = |one, other| {
        table.battle.compile(&table.desk(), &[file("clark.txt", one), file("davis.txt", other)])
    };
    let merged = merge("u1 face w", "uc mount").ok().unwrap();
    assert_eq!(merged.orders.public, ["u1 face w", "uc mounted"]);
    for own in ["u1 face w", "1d advance to 12.05", "u1 hold fire"] {
        let complaints = merge(own, "uc mount\nu1 column").err().unwrap();
        let both = "two commanders order u1: clark.txt:1 and davis.txt:2";
        assert_says(super::rendered(&complaints), &[both]);
    }
}

#[test]
fn the_preview_tells_paths_orders_and_who_is_left_behind() {
    let table =
        Table::drill("north/leader 20.10\nI/leader 05.10\n1d/leader 10.10\nu1 10.10 e\nu2 10.14 e");
    let preview = table.compiled("order Baker attack 20.20\nu1 column, move to 10.08");
    assert_says(
        shown(preview.preview),
        &[
            // Written 5 and complex 3, of the 12 of a commander rated 2; 15 hexes at 10 a turn.
            "complex, 8 of 12 command points; acceptance is rolled at 11:00",
            "u1: 10.09 10.08 (3 MP), column",
            "u2, out of the radius of Clark in 10.08",
        ],
    );
}

#[test]
fn only_an_order_that_needs_no_ride_is_rolled_for_after_a_pause() {
    let table = Table::drill("north/leader 05.05\nI/leader 05.05\nI/hq 05.06");
    let preview = |by| shown(table.compiled(&format!("order Baker await {by}\npause")).preview);
    assert_says(preview("in person"), &["rolled after the pause"]);
    assert_says(preview("by aide"), &["rolled at"]);
}

#[test]
fn each_attack_has_its_odds() {
    let table = Table::unbound("u1 10.10 e\nu2 10.09 e\nc1 10.11 w\nc2 10.12 w");
    let orders = table.orders("u1 assault c1\nif taken 10.11: u2 assault c2");
    assert_says(
        shown(table.battle.prospects(&table.position, &orders.public)),
        &[
            "U1 from 10.10 against c1 at 10.11 taken",
            "U2 from 10.11 against c2 at 10.12 taken",
            // An A fire level at one hex is 4 points.
            "C1 on u1 at 10.10 column",
        ],
    );
}

#[test]
fn a_line_that_hangs_on_a_refused_assault_is_no_second_mistake() {
    let table = Table::drill("u1 10.02 e\nu2 10.09 e\nc1 10.11 w");
    table.refuses("u1 assault c1\nif taken 10.11: u2 move 10.10", &["cannot assault 10.11"]);
    table.refuses("if taken 10.11: u2 move 10.10", &["no earlier line assaults 10.11"]);
    table.refuses("u1 rally", &["rally by themselves"]);
    table.refuses("u1 resupply", &["near a wagon"]);
}

#[test]
fn the_preview_warns_of_an_order_that_will_lie_unread() {
    let table = Table::champion_hill();
    let preview = table.compiled(&format!("{}order McClernand attack 28.17", table.draft()));
    assert_says(shown(preview.preview), &["could be read at", "no order before 14:00"]);
}

#[test]
fn standing_orders_are_recited_as_they_are_typed_whoever_is_to_move() {
    let table = Table::champion_hill();
    let strict = ["C-S retreat 28.17".to_owned(), "C-S range 1".to_owned()];
    assert_eq!(
        table.battle.recite(&table.position, Side::Confederate, &strict),
        ["standing Cumming retreat toward 28.17; hold-fire beyond 1"]
    );
}
