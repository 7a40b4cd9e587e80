//! Over whole games, nobody is driven through the enemy or toward him.
//!
//! `GAMES=10 cargo test --test suite shiloh::retreats -- --nocapture` counts over so many games.

use std::collections::BTreeMap;

use adjutant::dice::Dice;
use adjutant::hexmap::Hex;
use adjutant::orders::bot::Bot;
use adjutant::orders::{Desk, Language, OrderFile};
use adjutant::protocol::Digest;
use adjutant::rule_sets::fire_and_fury::rules::turn::{End, Event};
use adjutant::rule_sets::fire_and_fury::rules::{Arm, Battle, Field, Form, Position};
use adjutant::rules::{Revision, RuleSet, UnitId};
use adjutant::side::Side;

use crate::cases::scenario;

const FAULTS: [&str; 6] = [
    "past the enemy's side",
    "beyond the enemy",
    "toward the enemy",
    "toward the enemy's rear",
    "left in column",
    "left with its flank to the enemy",
];

type Tally = BTreeMap<&'static str, u32>;

/// The unit that an event moves or removes, and where it leaves it.
fn displaced(event: &Event) -> Option<(UnitId, Option<Hex>)> {
    match event {
        Event::Moved(made) => Some((made.unit, made.path.last().copied().or(made.from))),
        Event::Advanced { unit, path, .. } | Event::Retreated { unit, path } => {
            Some((*unit, path.last().copied()))
        }
        Event::Removed(unit, _) => Some((*unit, None)),
        _ => None,
    }
}

/// Counts the forced moves of a step, and what is wrong with them.
fn judge(before: &Position, after: &Field<'_>, events: &[Event], tally: &mut Tally) {
    let battle = after.battle;
    let mut count = |what, holds: bool| *tally.entry(what).or_default() += u32::from(holds);
    let events: Vec<_> = Event::flatten(events).collect();
    let mut centres: BTreeMap<_, _> =
        battle.roster.units().map(|it| (it, before[it].hex)).collect();
    for (number, event) in events.iter().enumerate() {
        count("trapped", matches!(event, Event::Removed(_, End::Trapped)));
        let Some((unit, now)) = displaced(event) else { continue };
        centres.insert(unit, now);
        let Event::Retreated { path, .. } = event else { continue };
        let (side, start, end) = (after.card(unit).side, path[0], path[path.len() - 1]);

        // Events do not tell of wings, so only the centre is known of one that will move again.
        let later = || events[number + 1..].iter().filter_map(|event| displaced(event));
        let stays = |unit: UnitId| later().all(|(other, _)| other != unit);
        let troops = after.army(side.opponent()).filter(|it| after.card(*it).arm != Arm::Leader);
        let enemies: Vec<Hex> = troops
            .flat_map(|it| match stays(it) {
                true => after[it].hexes().collect(),
                false => Vec::from_iter(centres[&it]),
            })
            .collect();
        let gap = |hex: Hex| enemies.iter().map(|enemy| hex.distance(*enemy)).min();
        let hostile = |hex| enemies.contains(&hex);
        let forward = |step: &[Hex]| {
            let [own, theirs] = [side, side.opponent()].map(|side| battle.rear(side));
            step[1].distance(own) > step[0].distance(own)
                && step[1].distance(theirs) < step[0].distance(theirs)
        };
        // The maneuver dice end the step, so for their retreats every hex of the enemy's is known.
        let exact = events[..number].iter().any(|event| matches!(event, Event::Maneuver(_)));
        let nearest = || enemies.iter().filter(|enemy| Some(end.distance(**enemy)) == gap(end));
        let faults = [
            path[2..].iter().chain([&end]).any(|hex| gap(*hex).is_some_and(|gap| gap <= 1)),
            start.between(end).any(|pair| pair.into_iter().all(hostile)),
            exact && path.windows(2).any(|step| gap(step[1]) < gap(step[0])),
            path[1..].windows(2).any(forward),
            after[unit].form.is_some_and(Form::is_column),
            exact && nearest().all(|enemy| after.outflanks(*enemy, unit)),
        ];
        count("retreats", true);
        count("faulty", faults.contains(&true));
        FAULTS.into_iter().zip(faults).for_each(|(fault, holds)| count(fault, holds));
    }
}

/// The built-in player takes both sides of so many battles.
fn self_play(revision: Revision, usual_games: u32) -> Tally {
    let mut table = scenario("shiloh/1");
    if revision.number() == 1 {
        table["tables"].as_object_mut().unwrap().remove("revision");
    }
    let battle = Battle::load(&table, &[], revision).unwrap();
    let mut tally = Tally::new();
    for seed in 0..std::env::var("GAMES").map_or(usual_games, |games| games.parse().unwrap()) {
        let mut position = battle.opening(Side::Union);
        let mut dice = Dice::from_key(&Digest::of(format!("retreats {seed}")).0);
        while battle.to_move(&position).is_some() {
            let desk =
                Desk { position: &position, ledger: None, news: &[], standing: &[], memo: &[] };
            let file = OrderFile { name: String::new(), text: battle.suggest(&desk) };
            let orders = battle.compile(&desk, &[file]).unwrap().orders;
            let (after, events) = battle.resolve(&position, &orders.public, &[], &mut dice);
            judge(&position, &Field::new(&battle, &after), &events, &mut tally);
            position = after;
        }
        println!("game {seed}: {:?}", battle.score(&position));
    }
    println!("revision {}: {tally:?}", revision.number());
    tally
}

#[test]
fn no_retreat_passes_through_the_enemy_or_toward_him() {
    let tally = self_play(Battle::REVISION, 2);
    assert!(tally["retreats"] > 100 && tally["faulty"] == 0, "{tally:?}");
}

#[test]
fn revision_1_keeps_its_own_retreats() {
    let tally = self_play(Revision::FIRST, 1);
    assert!(tally["toward the enemy's rear"] > 0, "{tally:?}");
}
