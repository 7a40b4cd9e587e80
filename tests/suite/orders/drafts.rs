//! A draft tells the player what he needs, and is a legal turn as it stands.

use adjutant::orders::Language;
use adjutant::rule_sets::brigade::bot::random::RandomPlayer;
use adjutant::rule_sets::brigade::rules::Field;
use adjutant::rule_sets::brigade::rules::command::Book;
use adjutant::rules::RuleSet;
use adjutant::scenario::Source;
use adjutant::side::Side;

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
            "16 command points",
            "17 Corps: attack 28.17 via 24.15",
            "ARRIVED at 31.35: Carr, Benton, Lawler",
            "#14-13 march to 27.26 until arrived",
            "due at 13:30: Crocker",
        ],
    );
    assert_eq!(live(&draft), ["comply"]);
    assert_says(&draft, &["`comply` moves 17 Corps HQ to "]);
    let step = table.orders(&draft).public.into_iter().find(|line| line.starts_with("17-corps/hq"));
    let orders = table.orders(&accepted(&draft)).public;
    assert!(orders.iter().any(|line| line.contains("1-14-13") && line.contains("enter 31.35")));
    assert!(!orders.contains(&step.unwrap()), "it yields to the advance");
}

#[test]
fn a_commander_gets_the_part_for_his_formation() {
    let table = Table::champion_hill();
    let part = |name| table.battle.draft(&table.desk(), Some(name));
    let logan = part("logan").unwrap();
    assert!(logan.contains("Leggett") && !logan.contains("Slack"));
    assert!(live(&logan).iter().all(|line| line.starts_with("comply ")), "{logan}");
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

/// Gives I Corps a page in the Union's ledger.
fn holds(table: &mut Table, book: Book) {
    table.sides.get_mut(&Side::Union).unwrap().0.books.insert("I".into(), book);
}

fn hex_after(table: &mut Table, text: &str, unit: &str) -> String {
    table.play(text);
    table.position[table.battle.roster.unit(unit).unwrap()].hex.unwrap().to_string()
}

#[test]
fn comply_follows_the_lines_that_the_player_adds() {
    let given = "north/hq 10.01\nI/hq 10.05\n1d/leader 10.05\nu2 10.05\nu1 10.12";
    let mut table = Table::drill(given);
    let draft = table.draft();
    assert_eq!(live(&draft), ["comply"]);
    assert_says(&draft, &["`comply` moves u1 to 10.09"]);
    table.refuses("", &["10.5a", "`u1 move to 10.09`", "`comply I`"]);
    table.refuses("comply north", &["u1 must get back"]);
    table.refuses("comply\nu1 stand", &["u1 must get back"]);
    assert_eq!(hex_after(&mut table, &draft, "u1"), "10.09");
    let nearer = format!("{draft}u2 + Clark move to 10.07");
    assert_eq!(hex_after(&mut Table::drill(given), &nearer, "u1"), "10.11");
}

#[test]
fn a_leader_touches_base_before_his_corps_advances() {
    for text in ["I advance to 10.13", "u1 move to 10.11\ncomply"] {
        let mut table =
            Table::drill("I/hq 10.05\nI/leader 10.01\n1d/leader 10.10\nu1 10.10\nc1 10.13");
        let accepted = "attack 10.13".parse().ok();
        holds(&mut table, Book { accepted, unimplemented: true, ..Book::default() });
        let orders = table.orders(text).public;
        assert!(
            orders[0].starts_with("I/leader move") && orders[0].ends_with("10.05"),
            "{orders:?}"
        );
        assert!(
            orders.iter().any(|line| line.starts_with("u1") && line.contains("10.11")),
            "{orders:?}"
        );
    }
}

#[test]
fn an_advance_with_no_order_stops_short_of_the_enemy() {
    let mut table = Table::drill("I/hq 10.05\n1d/leader 10.07\nu1 10.07\nc1 10.13 w");
    assert_eq!(hex_after(&mut table, "1d advance to 10.13", "u1"), "10.10");
}

#[test]
fn a_refusal_s_order_can_be_typed() {
    let table = Table::drill(
        "north/leader 10.02\nnorth/hq 10.02\nI/leader 10.05\nI/hq 10.05\nu1 10.10\nc1 10.13 w",
    );
    table.refuses("u1 move to 10.11", &["10.1a", "`order I attack 10.13` would allow it"]);
    assert_eq!(table.orders("order I attack 10.13").secret, ["order I written attack 10.13"]);
}

/// What a draft marks `may recover`.
fn recoveries(table: &Table, draft: &str) -> Vec<String> {
    let field = Field::new(&table.battle, &table.position);
    let marked = |name: &str| {
        draft.lines().any(|line| match line.split_once("may recover") {
            Some((_, names)) if names.starts_with(": ") => {
                names.split(' ').any(|word| word == name)
            }
            Some((row, _)) => {
                row.trim_start_matches(['#', ' ']).starts_with(&format!("{name:<11} "))
            }
            None => false,
        })
    };
    let own = field.present(table.position.side).filter(|unit| field[*unit].stragglers > 0);
    let own = own.filter(|unit| marked(field.name(*unit)));
    own.map(|unit| format!("{} recover", field.card(unit).id)).collect()
}

#[test]
fn recovery_is_offered_only_where_it_would_pass() {
    let given = "I/hq 10.05\n1d/leader 10.12\nu1 10.12 stragglers=2\nc1 10.19 w";
    let mut table = Table::drill(given);
    holds(&mut table, Book { accepted: "attack 10.20".parse().ok(), ..Book::default() });
    let draft = table.draft();
    assert_eq!(recoveries(&table, &draft), ["u1 recover"]);
    table.orders(&format!("{draft}u1 recover"));
    // It has to follow its headquarters.
    let table = Table::drill(&format!("{given}\nI/hq 10.08\nI overrun=true"));
    assert!(recoveries(&table, &table.draft()).is_empty());
}

/// `STEPS=200` plays further than is usual.
#[test]
fn a_draft_and_all_that_it_offers_are_legal_in_every_position_of_random_play() {
    let steps = std::env::var("STEPS").ok().map(|steps| steps.parse().unwrap());
    let games: [(&str, &[&str], u32); 5] = [
        ("champion-hill/5.1", &[], 24),
        ("champion-hill/5.3", &["defensive-orders", "attack-intensity"], 16),
        ("quiet-fields/2", &[], 8),
        ("malvern-hill/7.5", &[], 6),
        ("hallowed-ground/6.1", &[], 6),
    ];
    for (seed, (id, options, usual)) in (1..).zip(games) {
        let (mut table, mut player) =
            (Table::with_options(id, options), RandomPlayer::reckless(seed));
        for _ in 0..steps.unwrap_or(usual) {
            let Some(side) = table.battle.to_move(&table.position) else { break };
            let draft = table.draft();
            table.orders(&draft);
            if !table.position.phase.is_deployment() {
                table.orders(&(accepted(&draft) + &recoveries(&table, &draft).join("\n")));
            }
            let orders = player.turn(&table.battle, &table.position, &table.sides[&side].0);
            table.sign(orders);
        }
    }
}
