//! What `check` warns of in a legal turn.

use super::Table;
use crate::cases::arranged;
use crate::players::assert_says;

#[test]
fn the_fire_that_a_change_of_formation_draws_is_told_with_its_odds() {
    let table = Table::unbound("u1 10.10 e column; ug 12.10 e limbered; c1 10.11 w; c2 12.12 w");
    // An A at one hex is 4 points, on column 3-4, and a column is two worse.
    let line = ["U1 will draw fire by changing formation in 10.10 (15.0b)", "column 7-8"];
    assert_says(table.prospects("u1 line"), &line);
    assert_says(
        table.prospects("ug unlimber"),
        &["by unlimbering in 12.10 (15.0d)", "C1 and c2 on guns ug"],
    );
    let afar = Table::unbound("u1 10.08 e column; c1 10.11 w");
    assert!(!afar.prospects("u1 move to 10.09, line, move to 10.10").contains("WARNINGS"));
    // The Gun Loss Table reads 0 0 1 1 2 3.
    let pinned = Table::unbound("ug 10.10 e; c1 10.11 w");
    assert_says(pinned.prospects("ug move to 10.09"), &["4 chances in 6 of losing up to 3"]);
}

#[test]
fn a_shot_or_an_assault_that_lifts_a_freeze_is_told() {
    let mut table = Table { keyless: true, ..Table::champion_hill() };
    let cumming = &table.position[table.battle.roster.unit("C-S").unwrap()];
    let ahead = cumming.hex.unwrap().step(cumming.facing.unwrap());
    table.position = arranged(&table.battle, &format!("position side=confederate; 1-9-13 {ahead}"));
    let told = |line: &str| table.prospects(&format!("{}\n{line}", table.draft()));
    assert_says(told(""), &["before 14:00", "the attack lifts it", "by the fire of Cumming"]);
    assert!(!told("all hold-fire").contains("lifts it"));
    assert_says(
        told(&format!("all hold-fire\nCumming assault {ahead}")),
        &["by the assault of Cumming"],
    );
}

#[test]
fn what_stacking_will_do_is_told() {
    let shaken = Table::unbound("u1 10.10 e; u3 10.11 e shaken");
    assert_says(
        shaken.prospects("u1 move 10.11"),
        &["U1 will be shaken by stacking with u3 (12.4)"],
    );
    let crowded = Table::unbound("u1 10.10 e routed; u2 10.10 e routed; u4 10.10 e routed");
    assert_says(crowded.prospects(""), &["10.10 is left overstacked", "will be routed (12.5)"]);
    assert!(!crowded.prospects("u4 move 10.11").contains("overstacked"));
}

#[test]
fn guns_with_no_path_to_the_train_are_told() {
    let cut_off = |train| Table::unbound(&format!("ug 10.10 e; north/wagon {train}")).prospects("");
    assert_says(cut_off("10.04"), &["half strength (27.1): ug"]);
    assert!(!cut_off("10.05").contains("27.1"));
}

#[test]
fn reinforcements_that_are_given_no_line_are_told() {
    let mut table = Table::new("champion-hill/5.1");
    let brought = (0..30).any(|_| {
        let draft = table.draft();
        let brought =
            draft.contains("ARRIVED") && table.prospects(&draft).contains("will bring on");
        table.play(&draft);
        brought
    });
    assert!(brought);
}
