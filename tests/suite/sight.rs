//! Sight on a real map, against the six steps of 19.2c taken one by one.

use adjutant::hexmap::{Board, Hex, Terrain};
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rules::RuleSet;
use adjutant::side::Side;
use adjutant::view::Illustrator;
use serde_json::json;

use crate::cases::scenario;
use crate::support::Home;

/// The step that blocks a line from `a` down to `b`, which runs along no hexside.
fn blocking_step(board: &Board, a: Hex, b: Hex) -> Option<u8> {
    let ground = |hex: &Hex| board.height(*hex);
    let top = |hex: &Hex| ground(hex) + u8::from(board.cell(*hex).unwrap().terrain.screens());
    let (high, low) = (ground(&a), ground(&b));
    let line = |to: Hex| a.crossed(to).map(|[hex, _]| hex).collect::<Vec<_>>();
    let (between, past) = (line(b), line(a.shifted(b, a)));
    let dips = |at: usize| between[..at].iter().any(|hex| ground(hex) < top(&between[at]));
    let any = |holds: &dyn Fn(&Hex) -> bool| {
        between.iter().enumerate().any(|(at, hex)| holds(hex) && dips(at))
    };
    if between.iter().any(|hex| top(hex) > high) {
        return Some(1);
    }
    if high == low {
        return None;
    }
    if between.iter().any(|hex| top(hex) == high) {
        if any(&|hex| top(hex) == high) {
            return Some(4);
        }
        let brow = between.iter().position(|hex| ground(hex) < high).unwrap_or(between.len());
        let change = past.iter().position(|hex| ground(hex) != high);
        if change.is_some_and(|at| ground(&past[at]) < high && at < brow) {
            return Some(5);
        }
    }
    any(&|hex| (low + 1..high).contains(&top(hex)) && hex.distance(b) < hex.distance(a))
        .then_some(6)
}

#[test]
fn over_gettysburgs_empty_field_sight_is_mutual_and_follows_the_six_steps() {
    let battle = Battle::load(&scenario("drill/gettysburg"), &[], Battle::REVISION).unwrap();
    let (board, position) = (&battle.board, battle.opening(Side::Union));
    let sees = |from, to| battle.obstacle(&position, from, to).is_none();
    let mut steps = std::collections::BTreeSet::new();
    let inland = |hex: &Hex| hex.within(8).all(|near| board.holds(near));
    for a in board.hexes().step_by(701).filter(inland) {
        for b in a.within(7).filter(|b| board.height(*b) <= board.height(a)) {
            assert_eq!(sees(a, b), sees(b, a), "{a} {b}");
            // The booklet has its own rule for orchards.
            let plain = |[one, other]: [Hex; 2]| {
                one == other && board.cell(one).unwrap().terrain != Terrain::Orchard
            };
            if a.crossed(b).all(plain) {
                let step = blocking_step(board, a, b);
                assert_eq!(sees(a, b), step.is_none(), "{a} {b} {step:?}");
                steps.insert(step);
            }
        }
    }
    assert_eq!(Vec::from_iter(steps), [None, Some(1), Some(4), Some(5), Some(6)]);
}

#[test]
fn los_lists_a_clipped_hex_and_gives_the_turns_visibility() {
    let home = Home::new();
    home.run("los 10.10 11.16 --scenario champion-hill/5.1").ok().says(&["10.13", "11.13"]);
    let visibility = |scenario: &str, hexes: &str| {
        home.run(&format!("los {hexes} --scenario {scenario} --json")).ok().json()["visibility"]
            .clone()
    };
    assert_eq!(visibility("champion-hill/5.1", "10.10 10.11"), json!(null));
    // It begins at dawn.
    assert_eq!(visibility("hallowed-ground/6.8", "B10.10 B10.11"), json!(6));
}
