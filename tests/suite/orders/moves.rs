//! The rulebook's moves as they are typed, and the moves that are found for a formation.

use adjutant::hexmap::Hex;
use adjutant::rule_sets::brigade::rules::turn::Rehearsal;
use adjutant::rule_sets::brigade::rules::{Form, Unit};

use super::Table;
use super::typed::{assert_means, shown};
use crate::players::assert_says;

/// A creek down the east side of column 10, with a bridge in row 10.
fn creek() -> String {
    let sides = (1..=24).map(|row| {
        let sides = if row % 2 == 0 { "ne,e,se" } else { "e" };
        format!("creek {row:02}.10:{sides}")
    });
    let road = "road 10.08 10.09 10.10 10.11 10.12; bridge 10.10:e";
    format!("{}; {road}", sides.collect::<Vec<_>>().join("; "))
}

impl Table {
    /// A unit as these orders leave it if every assault fails, with its range to the enemy.
    fn left(&self, text: &str, id: &str) -> (Unit, u32) {
        let turn = Rehearsal::of(&self.battle, &self.position, &self.orders(text).public).unwrap();
        let unit = self.battle.roster.unit(id).unwrap();
        (turn.field()[unit].clone(), turn.field().gap_to_enemy(unit))
    }
}

fn hex(label: &str) -> Option<Hex> {
    label.parse().ok()
}

#[test]
fn a_part_of_a_line_acts_alone_when_told_or_when_the_rest_is_pinned() {
    assert_means(
        &Table::unbound("u2 10.10+11.10 e; ug 11.10 e; c1 10.14 w"),
        &[
            ("u2 part 11.10 face se", "u2 part 11.10 face se"),
            ("u2 wing at 11.10 face 14.10, on top", "u2 part 11.10 face se top"),
            ("u2 assault c1", "u2 move 10.11 10.12 10.13 assault 10.14"),
        ],
    );
    // Each part is in a zone of control, so neither can join the other.
    assert_means(
        &Table::unbound("u2 10.10+11.10 e; c1 10.11 w; c3 12.10 nw"),
        &[
            ("u2 assault c3", "u2 part 11.10 assault 12.10"),
            ("u2 part 10.10 assault c1", "u2 part 10.10 assault 10.11"),
        ],
    );
}

#[test]
fn a_line_moves_and_extends_in_one_go() {
    let typed = "u2 move to 10.13 extend 11.13";
    for given in ["u2 10.10 e", "u2 10.10+11.10 e", "u2 10.10 e; c1 10.14 w"] {
        assert_eq!(
            Table::unbound(given).orders(typed).public,
            ["u2 move 10.11 10.12 10.13 extend 11.13"]
        );
    }
    Table::unbound("u2 10.10 e").refuses("u2 move to 10.16 extend 10.17", &["cannot reach 10.17"]);
}

#[test]
fn troops_go_on_after_an_assault() {
    let table = Table::unbound("u1 10.10 e; c1 10.11 w; c3 10.13 e");
    assert_means(
        &table,
        &[
            ("u1 assault c1, move to 10.12", "u1 assault 10.11 move 10.12"),
            ("u1 assault c1, assault c1 again", "u1 assault 10.11 assault 10.11"),
            ("u1 assault c1 then assault c3", "u1 assault 10.11 move 10.12 assault 10.13"),
            (
                "u1 assault c1\nif taken 10.11: u1 move to 10.12\nif held 10.11: u1 move to 10.09",
                "u1 assault 10.11\nif taken 10.11 u1 move 10.12\nif held 10.11 u1 move 10.09",
            ),
        ],
    );
    let typed = "u1 assault c1 then assault c3";
    assert_says(shown(table.compiled(typed).preview), &["goes on by 10.12, assaults 10.13"]);
    assert_says(table.prospects(typed), &["from 10.10 against c1", "from 10.12 against c3"]);
    // 2 MP to go in, and five hexes more.
    table.refuses("u1 assault c1, move to 10.06", &["costs 7 MP and it has 6"]);
}

#[test]
fn a_leader_rides_up_to_join_an_assault_and_a_column_may_make_one() {
    assert_means(
        &Table::unbound("u1 10.09 e column; 1d/leader 10.07; u2 10.07 e; I/hq 10.07; c1 10.11 w"),
        &[
            ("Clark + u1 assault c1", "u1+1d/leader move 10.10 assault 10.11"),
            ("u1 assault c1 with Clark", "u1+1d/leader move 10.10 assault 10.11"),
        ],
    );
}

#[test]
fn a_destroyed_brigade_gathers_its_stragglers() {
    let table = Table::unbound("u1 gone casualties=6 stragglers=4; c1 10.20 w");
    assert_means(&table, &[("u1 recover at 10.05", "u1 place 10.05 recover")]);
    table.refuses("u1 recover", &["`recover at HEX`"]);
}

#[test]
fn guns_go_on_top_and_a_detachment_joins_the_battery_that_it_names() {
    let table = Table::unbound("u1 10.10 e; ug 10.10 e; ug2 10.11 e limbered casualties=4");
    assert_means(
        &table,
        &[
            ("ug top", "ug top"),
            ("ug split 2\nug/2 join ug2", "ug split 2\nug/2 limbered move 10.11 join"),
        ],
    );
    table.refuses("ug split 2\nug/2 join u1", &["u1 is no battery"]);
}

#[test]
fn a_forced_march_is_for_those_already_in_column() {
    let table = Table::unbound("u1 10.12 e column; u2 12.12 e");
    assert_eq!(table.left("u1 force-march to 10.02", "u1").0.hex, hex("10.02"));
    table.refuses("u1 force-march to 10.01", &["costs 11 MP and it has 10"]);
    table.refuses("u2 force-march to 12.05", &["rule 18.0a"]);
}

#[test]
fn a_line_forms_column_to_cross_a_bridge() {
    let table = Table::on(&creek(), "u1 10.09 e");
    assert_means(&table, &[("u1 move to 10.12", "u1 column move 10.10 10.11 10.12 line")]);
    table.refuses("u1 move 10.10 10.11", &["a line cannot use a bridge"]);
    for verb in ["advance", "march"] {
        let (unit, _) = table.left(&format!("1d {verb} to 10.13 face e"), "u1");
        assert!(unit.hex.unwrap().column > 10, "{verb}: {unit:?}");
    }
}

#[test]
fn road_marchers_and_arrivals_string_out() {
    let road: Vec<_> = (1..=20).map(|column| format!("10.{column:02}")).collect();
    let road = format!("road {}", road.join(" "));
    let table = Table::on(&road, "u1 10.02 e column; u3 10.02 e column");
    table.refuses("u1 move to 10.12\nu3 move to 10.12", &["has come by road too", "rule 12.2"]);
    let ends = |table: &Table| ["u1", "u3"].map(|id| table.left("1d march to 10.20", id).0.hex);
    // Twelve hexes at half a point each; one less for the entry hex, and one for the queue.
    let sorted = |mut ends: [_; 2]| (ends.sort(), ends).1;
    assert_eq!(sorted(ends(&table)), [hex("10.13"), hex("10.14")]);
    let waiting =
        Table::on(&road, "u1 ready e column entries=[10.01]; u3 ready e column entries=[10.01]");
    assert_eq!(sorted(ends(&waiting)), [hex("10.11"), hex("10.12")]);
}

#[test]
fn an_advance_extends_its_line_and_keeps_guns_and_the_wrecked_behind_it() {
    let given = "u1 09.09 e casualties=5; u2 10.08 e; u3 12.08 e; ug 10.09 e limbered\n\
                 1d/leader 10.08; I/hq 10.06; c1 10.13 w; c2 12.13 w";
    let table = Table::unbound(given);
    let left = |id| table.left("Clark advance to 10.13", id);
    assert!(left("u2").1 <= 2 && left("u2").0.extension.len() == 1);
    assert!(left("u1").1 > 2 && left("ug").1 > 2, "{:?} {:?}", left("u1"), left("ug"));
}

#[test]
fn a_formation_falls_back_in_line_and_facing_the_enemy() {
    let given = "u1 10.10 e; u2 12.10+11.10 e; ug 10.10 e; 1d/leader 10.10; I/hq 10.05
c1 10.11 w; c2 12.11 w";
    let table = Table::drill(given);
    for (typed, gap) in
        [("Clark fall back", 3), ("Clark withdraw 3 hexes", 4), ("1d fall back to 10.07", 4)]
    {
        for id in ["u1", "u2", "ug"] {
            let (unit, left) = table.left(typed, id);
            assert!((gap - 1..=gap + 1).contains(&left) && left > 2, "{typed}: {id} is {left} off");
            let fronts = unit.facing.unwrap().front().contains(&"e".parse().unwrap());
            assert!(id == "ug" || (unit.form == Some(Form::Line) && fronts), "{typed}: {unit:?}");
        }
        assert_eq!(table.left(typed, "u2").0.extension.len(), 1, "{typed}");
    }
    assert_eq!(table.left("u1 fall back 1", "u1").1, 2);
    let lasting = table.orders("Clark fall back to 10.01 until arrived");
    assert_eq!(lasting.memo, ["1d fall back to 10.01 until arrived"]);
    Table::drill("u1 10.10 e").refuses("u1 fall back", &["fall back to HEX"]);
}
