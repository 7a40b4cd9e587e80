//! A step as moves and blows to act out, under the entries of its report.

use super::workings;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::fire_and_fury::rules::Field;
use crate::rule_sets::fire_and_fury::rules::turn::Event;
use crate::rules::UnitId;
use crate::view::words::grouped;
use crate::view::{Act, ArrowKind, Beat};

/// `field` is as it was before the events.
pub fn beats(field: &Field<'_>, events: &[Event]) -> Vec<Beat> {
    let moves = events.iter().filter_map(|event| match event {
        Event::Moved(made) => Some((field.card(made.unit).formation, acts(field, event))),
        _ => None,
    });
    let moves = grouped(moves).into_iter().map(|(formation, acts)| Beat {
        line: field.battle.roster[formation].name.clone(),
        acts: acts.concat(),
    });
    let others = events.iter().filter(|event| !matches!(event, Event::Moved(_))).map(|event| {
        let all = Event::flatten(std::slice::from_ref(event));
        let acts = all.flat_map(|event| acts(field, event)).collect_vec();
        Beat { line: workings::event(field, event).line, acts }
    });
    moves.chain(others).collect_vec()
}

fn acts(field: &Field<'_>, event: &Event) -> Vec<Act> {
    let ids =
        |units: &[UnitId]| units.iter().map(|unit| field.card(*unit).id.clone()).collect_vec();
    let act = |kind, units: &[UnitId], path: Vec<Hex>| Act::new(kind, ids(units), path);
    match event {
        Event::Moved(made) => {
            let path = made.from.iter().chain(&made.path).copied().collect_vec();
            vec![act(ArrowKind::Move, &[made.unit], path)]
        }
        Event::Advanced { unit, path, .. } => vec![act(ArrowKind::Move, &[*unit], path.clone())],
        Event::Retreated { unit, path } => vec![act(ArrowKind::Retreat, &[*unit], path.clone())],
        Event::Charge(round) => {
            let contest = &round.contest;
            vec![Act {
                struck: ids(&contest.defenders.units),
                outcome: if round.carried { "carried" } else { "not carried" }.to_owned(),
                ..act(ArrowKind::Assault, &contest.attackers.units, vec![contest.from, contest.hex])
            }]
        }
        Event::Fire(fire) => {
            // A gunboat fires from no hex.
            let shots = fire.volley.shots.iter().map(|shot| Act {
                struck: ids(&[fire.volley.target]),
                outcome: fire.result.clone().unwrap_or("no effect".to_owned()),
                ..act(
                    ArrowKind::Fire,
                    &[shot.firer.unit],
                    shot.firer.from.into_iter().chain([shot.at]).collect_vec(),
                )
            });
            shots.collect_vec()
        }
        _ => Vec::new(),
    }
}
