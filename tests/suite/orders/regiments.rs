//! Orders, drafts and views at the size of Gettysburg.

use adjutant::hexmap::Hex;
use adjutant::rule_sets::brigade::rules::turn::Rehearsal;
use adjutant::rule_sets::brigade::rules::{Field, command};
use adjutant::view::{Illustrator, Narrator};

use super::Table;
use crate::cases::arranged;
use crate::players::assert_says;

const EXAMPLE: &str = include_str!("../../../examples/gettysburg-turn/orders.txt");

impl Table {
    /// The first turn of a scenario of Gettysburg.
    fn gettysburg(number: &str) -> Table {
        let mut table = Table::new(&format!("hallowed-ground/{number}"));
        table.play("");
        table.play("");
        table
    }

    fn regiments(given: &str) -> Table {
        let mut table = Table { keyless: true, ..Table::new("drill/regimental") };
        table.position = arranged(&table.battle, given);
        table
    }

    /// Where these units stand once the orders have moved them.
    fn after(&self, orders: &str, ids: &str) -> Vec<Hex> {
        let turn =
            Rehearsal::of(&self.battle, &self.position, &self.orders(orders).public).unwrap();
        let hex = |id| turn.field()[self.battle.roster.unit(id).unwrap()].hex.unwrap();
        ids.split(' ').map(hex).collect()
    }
}

#[test]
fn twenty_lines_open_the_second_day() {
    assert!(EXAMPLE.lines().count() <= 22);
    let mut table = Table::gettysburg("6.9");
    let orders = table.orders(EXAMPLE);
    let turn = Rehearsal::of(&table.battle, &table.position, &orders.public).unwrap();
    let (before, after) = (&turn.before, turn.field());
    for id in ["H-1", "K-M-1", "Wx-A-3", "J-2", "H-E-2", "R-R-2"] {
        let members = before.members(table.battle.roster.formation(id).unwrap());
        let troops: Vec<_> = members
            .filter(|unit| before.card(*unit).is_troops() && before[*unit].hex.is_some())
            .collect();
        let moved = troops.iter().filter(|unit| before[**unit].hex != after[**unit].hex).count();
        assert!(4 * moved >= 3 * troops.len(), "{id}: {moved} of {} moved", troops.len());
    }
    drop(turn);
    assert_eq!((table.play(EXAMPLE).secret.len(), orders.memo.len()), (1, 2));
}

#[test]
fn a_division_moves_by_one_line_and_keeps_its_order_of_regiments() {
    let table = Table::regiments(
        "u3 05.05; u1 06.05; u4 07.05; u5 08.05; uc 09.05; 1b/leader 06.05; 2b/leader 08.05; 1d/leader 07.05; I/hq 07.03",
    );
    let line = table.after("Clark advance to 07.09 face e", "u3 u1 u4 u5 uc");
    assert!(
        line.windows(2)
            .all(|pair| pair[0].row + 1 == pair[1].row && pair[0].distance(pair[1]) == 1),
        "{line:?}"
    );
    assert_eq!(line[2], Hex::new(7, 9));
}

#[test]
fn guns_in_action_support_an_advance_and_follow_a_withdrawal() {
    let mut table =
        Table::regiments("u1 10.04 e; c1 10.12 w; cg1 11.10 w; sd/leader 10.12; sb/leader 10.12");
    (table.position.side, table.keyless) = (adjutant::side::Side::Confederate, true);
    assert_eq!(table.after("Hale advance to 10.08", "c1 cg1"), [Hex::new(10, 8), Hex::new(11, 10)]);
    assert!(table.after("Hale advance to 10.17", "cg1")[0].column > 10);
}

#[test]
fn regiments_and_batteries_answer_to_their_spoken_names() {
    let table = Table::gettysburg("6.1");
    let orders = table
        .orders(&format!("{}\n4th Georgia move to B11.21\nEarly's guns hold fire", table.draft()));
    let subjects = ["4GA ", "doctrine Carrington ", "doctrine Green ", "doctrine Garber "];
    for subject in subjects {
        assert!(
            orders.public.iter().any(|line| line.starts_with(subject)),
            "{subject}: {orders:?}"
        );
    }
    table.refuses(
        &format!("{}\n4GA move to 11.21", table.draft()),
        &["needs the letter of its sheet"],
    );
}

#[test]
fn a_draft_folds_a_quiet_brigade_and_lists_one_in_a_fight() {
    let table = Table::regiments(
        "u1 05.05; u3 06.05; 1b/leader 05.05; u5 15.10; uc 16.05; 2b/leader 15.10; c1 15.14 w",
    );
    let draft = table.draft();
    assert_says(
        &draft,
        &["First brigade (1b): at 05.05, 16 strong, line", "u5", "uc", "4 from c1 15.14"],
    );
    assert!(!draft.contains("u3"), "{draft}");
}

#[test]
fn the_draft_of_the_whole_battle_names_no_regiment_that_is_days_away() {
    let draft = Table::gettysburg("6.12").draft();
    assert!(
        draft.lines().count() < 100 && !draft.contains("20ME") && !draft.contains("57VA"),
        "{draft}"
    );
}

#[test]
fn status_lists_only_the_regiments_near_the_enemy() {
    let table = Table::regiments(
        "u1 05.05; u3 06.05; 1b/leader 05.05; u5 15.10; uc 16.08; 2b/leader 15.10; c1 15.14 w",
    );
    let status = format!("{:?}", table.battle.survey(&table.position));
    assert_says(
        &status,
        &["Davis at 05.05", "Second brigade (2b): 12 strength points", "- u5 15.10"],
    );
    assert!(!status.contains("u3 06.05") && !status.contains("uc 16.08"), "{status}");
}

#[test]
fn the_map_follows_a_formation_by_its_name_its_id_or_its_leader() {
    let table = Table::gettysburg("6.1");
    let (scene, field) =
        (table.battle.scene(&table.position).unwrap(), Field::new(&table.battle, &table.position));
    let brigade = field.members(table.battle.roster.formation("Do-R-2").unwrap());
    let hexes: std::collections::BTreeSet<_> = brigade.filter_map(|unit| field[unit].hex).collect();
    for name in ["Doles's brigade", "do-r-2", "Doles"] {
        assert_eq!(hexes, scene.locate(name).unwrap().into_iter().collect(), "{name}");
    }
}

#[test]
fn a_brigade_stands_whole_and_assaults_with_its_nearest_stack() {
    let mut table = Table::regiments(
        "u1 10.08; u3 11.06; 1b/leader 10.08; u5 13.07; 2b/leader 13.07; 1d/leader 13.07; I/hq 12.04; c1 10.11 w",
    );
    table.keyless = true;
    assert_eq!(
        table.orders("Davis assault c1").public,
        ["u1+1b/leader move 10.09 10.10 assault 10.11"]
    );
    let ends = table.after("Clark advance to 14.12\nDavis stand", "u1 u3 u5");
    assert_eq!(ends, [Hex::new(10, 8), Hex::new(11, 6), Hex::new(14, 12)]);
}

#[test]
fn a_move_chosen_for_a_formation_is_never_refused_for_its_radius() {
    let mut table = Table::gettysburg("6.9");
    for _ in 0..6 {
        let (field, side) = (Field::new(&table.battle, &table.position), table.position.side);
        let line = |command| {
            let from = field.headquarters_hex(command)?;
            let to = field.held_hexes(side.opponent()).min_by_key(|hex| from.distance(*hex))?;
            Some(format!("{} advance to {}\n", field.formation(command).id, field.label(to)))
        };
        let lines: String = command::commands(&field, side).into_iter().filter_map(line).collect();
        match table.compile(&lines) {
            Ok(turn) => assert!(turn.orders.public.len() > 50),
            // What a written order compels is still the player's to add.
            Err(faults) => assert!(faults.iter().all(|it| it.rule != Some("8.1")), "{faults:?}"),
        }
        table.play(&table.suggestion());
    }
}
