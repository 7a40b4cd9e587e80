//! A draft tells the player what he needs, and is a legal turn as it stands.

use adjutant::orders::Language;
use adjutant::rules::RuleSet;
use adjutant::scenario::Source;

use super::Table;
use crate::players::assert_says;

fn live(draft: &str) -> Vec<&str> {
    let lines = draft.lines().map(|line| line.split('#').next().unwrap().trim());
    lines.filter(|line| !line.is_empty()).collect()
}

/// The draft with every line that it offers made live.
fn accepted(draft: &str) -> String {
    let offer = |line| str::strip_prefix(line, '#').filter(|rest| !rest.starts_with(' '));
    draft.lines().flat_map(|line| [offer(line).unwrap_or(line), "\n"]).collect()
}

#[test]
fn the_first_draft_has_orders_points_arrivals_and_what_is_compelled() {
    let table = Table::champion_hill();
    let draft = table.draft();
    assert_says(
        &draft,
        &[
            "21 command points",
            "17 Corps: attack 28.17 via 24.15",
            "ARRIVED at 31.35: Carr, Benton, Lawler",
            "#14-13 march to 27.26 until arrived",
            "due at 13:30: Crocker",
        ],
    );
    assert_eq!(live(&draft), ["17-corps/hq move 17.16 unless moved"]);
    let orders = table.orders(&accepted(&draft)).public;
    assert!(orders.iter().any(|line| line.contains("1-14-13") && line.contains("enter 31.35")));
    assert!(!orders.contains(&"17-corps/hq move 17.16".to_owned()), "it yields to the advance");
}

#[test]
fn a_commander_gets_the_part_for_his_formation() {
    let table = Table::champion_hill();
    let part = |name| table.battle.draft(&table.desk(), Some(name));
    let logan = part("logan").unwrap();
    assert!(logan.contains("Leggett") && !logan.contains("Slack") && live(&logan).is_empty());
    assert_says(part("Logon").unwrap_err(), &["did you mean Logan"]);
}

#[test]
fn an_until_order_is_carried_forward_to_its_end_and_over_a_pause() {
    let mut table = Table::drill("u1 10.02 e");
    let line = "u1 advance to 10.17 until arrived";
    table.play(line);
    table.play("");
    assert!(table.orders("").memo.is_empty(), "striking the line out ends it");
    let overruled = table.orders(&format!("{}u1 face w", table.draft()));
    assert_eq!(overruled, table.orders("u1 face w"), "and so does another move");
    table.play(&format!("{}pause", table.draft()));
    // Fifteen hexes at six a turn.
    for _ in 0..2 {
        assert_eq!(live(&table.draft()), [line]);
        table.play(&table.draft());
        table.play("");
    }
    let unit = table.battle.roster.unit("u1").unwrap();
    assert_eq!(table.position[unit].hex.unwrap().to_string(), "10.17");
    assert!(live(&table.draft()).is_empty());
}

#[test]
fn a_loose_cannon_s_order_is_offered() {
    let mut table = Table::drill("u1 10.02 e\nc1 10.20 w\nsd/leader 10.20");
    table.position.formations.iter_mut().find(|it| it.id == "sd").unwrap().loose_cannon = true;
    assert_eq!(table.orders(&accepted(&table.draft())).public, ["cannon sd defend 10.20"]);
    assert_eq!(table.orders("cannon Hale move to 01.24").public, ["cannon sd move 01.24"]);
}

#[test]
fn every_deployment_s_draft_is_legal_with_or_without_its_set_up_lines() {
    let brigade = |id: &&str| crate::cases::on_the_brigade_engine(&crate::cases::scenario(id));
    for id in Source::built_in_ids().into_iter().filter(brigade) {
        let mut table = Table::new(id);
        for _ in 0..2 {
            let draft = table.draft();
            table.orders(&accepted(&draft.replace("#variant", "# variant")));
            table.play(&draft);
        }
        table.orders(&table.draft());
    }
}

/// The Union takes every line that its draft offers, and the built-in player answers.
#[test]
fn the_draft_is_legal_all_through_a_battle() {
    let mut table = Table::champion_hill();
    while let Some(side) = table.battle.to_move(&table.position) {
        let draft = table.draft();
        table.orders(&draft);
        let offers = side == table.battle.track.first_player();
        table.play(&if offers { accepted(&draft) } else { table.suggestion() });
    }
}
