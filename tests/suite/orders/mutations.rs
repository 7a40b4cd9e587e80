//! Damaged orders are refused or are legal, and nothing else happens.

use adjutant::rules::RuleSet;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Table, rendered};

const SOUND: &str =
    "order Baker attack 10.13 via 10.11 then at 14:00 defend 10.13 within 2 orally \"Go\"
initiative Clark move c1 until enemy within 3
u1 + Clark face c1, assault 10.11
if taken 10.11: u2 move to 12.08 face e extend 11.08
guns@14.10 split 2, limber, move to 14.11, unlimber fire c2 else nearest
Davis advance to 16.14 face se until arrived
u5 force-march to 20.16 via 21.12 unless moved
standing Clark hold-fire beyond 1; retreat toward 10.01; keep 3 ammo; prefer guns";

const STRAYS: &str = "pause retreat cannon variant claim goal override holds urge enter place join \
    recover all sd north Adams Hale ug/2 I/hq + @ # : \" ' \u{201c} \n \n 0 255 99999999999 00.00 \
    400.400 24.24 B1.1 \u{e9}1.1 \u{130} \u{202e} \u{0} - . 25:61 xxxviii";

#[test]
fn mutated_orders_are_refused_or_legal() {
    let table = Table::drill(
        "north/leader 05.05\nI/leader 06.06\nu1 10.10 e\n1d/leader 10.10\nu2 12.10 e\nug 14.10 e\n\
         uc 16.10 e\n2d/leader 16.10\nu5 20.10 e column\nc1 10.11 w\nc2 14.14 w\nsd/leader 14.14",
    );
    let sound: Vec<_> = SOUND.split_inclusive([' ', '\n']).map(str::to_owned).collect();
    let strays = STRAYS.split(' ').flat_map(|stray| [stray.to_owned(), format!("{stray} ")]);
    let word = prop_oneof![4 => select(sound.clone()), 4 => select(strays.collect::<Vec<_>>()), 1 => ".{0,6}"];
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, prop::option::of(word)), 1..5);
    let rng_seed = RngSeed::Fixed(1863);
    let config = Config { cases: 600, rng_seed, failure_persistence: None, ..Config::default() };
    table.orders(SOUND);
    let outcome = TestRunner::new(config).run(&edits, |edits| {
        let mut words = sound.clone();
        for (at, cut, word) in edits {
            let at = at.index(words.len());
            words.splice(at..(at + cut).min(words.len()), word);
        }
        match table.compile(&words.concat()) {
            Ok(compiled) => {
                let ledger = table.desk().ledger.unwrap();
                prop_assert!(table.battle.write(ledger, &table.position, &compiled.orders).is_ok());
            }
            Err(complaints) => {
                prop_assert!(!complaints.is_empty());
                prop_assert!(
                    complaints.iter().all(|each| !each.cause.is_empty() && !each.remedy.is_empty())
                );
                prop_assert!(!rendered(&complaints).contains(adjutant::text::is_invisible));
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn endless_lines_and_files_are_refused() {
    let table = Table::drill("u1 10.10 e");
    table.refuses(&"u1 face w ".repeat(50_000), &["the line is too long"]);
    table.refuses(&"u1 face w\n".repeat(50_000), &["orders.txt:4001", "too many orders"]);
    table.refuses(&"x".repeat(500_000), &["the line is too long"]);
}
