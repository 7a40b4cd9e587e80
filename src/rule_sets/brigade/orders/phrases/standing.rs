//! The phrases for fire, and for the choices that come up in the enemy's turn.

use crate::orders::phrase::{Menu, Phrases, Row};
use crate::rule_sets::brigade::rules::{Field, UnitId};
use crate::rules::CounterKind::{self, Artillery, Cavalry, Hq, Infantry, Leader, Wagon};
use crate::rules::Lineup;

const FIGHTERS: &[CounterKind] = &[Infantry, Cavalry, Artillery];
const TROOPS: &[CounterKind] = &[Infantry, Cavalry];

/// Each choice: whom it concerns, when it comes up, and the answers.
const CHOICES: &[(&[CounterKind], &str, &[Row])] = &[
    (
        FIGHTERS,
        "Defensive fire",
        &[
            ("Fire before others", "standing @ fire-first"),
            ("In its turn", "standing @ never fire-first"),
        ],
    ),
    (
        &[Artillery],
        "Guns in a stack",
        &[
            ("Single them out", "standing @ counter-battery"),
            ("Fire on the top", "standing @ never counter-battery"),
        ],
    ),
    (
        FIGHTERS,
        "He forms or retreats",
        &[("Fire at him", "standing @ react"), ("Let him be", "standing @ never react")],
    ),
    (
        TROOPS,
        "Shot at on the march",
        &[
            ("Form line", "standing @ form-line under fire"),
            ("Keep marching", "standing @ never form-line under fire"),
        ],
    ),
    (
        FIGHTERS,
        "Told to go back 1",
        &[("Stand fast", "standing @ stand-fast"), ("Give ground", "standing @ never stand-fast")],
    ),
    (
        FIGHTERS,
        "Retreated through",
        &[("Make way", "standing @ make-way"), ("Stay put", "standing @ never make-way")],
    ),
    (
        FIGHTERS,
        "After a fight",
        &[
            ("Take the top", "standing @ take-top"),
            ("Go under", "standing @ never take-top"),
            ("Face", "standing @ reface {side:Facing}"),
        ],
    ),
    (
        &[Hq, Wagon, Artillery],
        "Its stack retreats",
        &[("Go along", "standing @ go-along"), ("Stay behind", "standing @ never go-along")],
    ),
    (TROOPS, "Its line shrinks", &[("Shrink toward", "standing @ shrink toward {hex}")]),
    (&[Leader, Hq], "Overrun", &[("Flee toward", "standing @ refuge toward {hex}")]),
    (FIGHTERS, "Its attack stops", &[("Pull back toward", "standing @ push toward {hex}")]),
];

pub fn add(phrases: &mut Phrases, field: &Field<'_>, units: &[UnitId], is_whole: bool) {
    let has = |kinds: &[_]| units.iter().any(|unit| kinds.contains(&field.card(*unit).kind));
    if has(FIGHTERS) {
        phrases.add_fire(!field.position().phase.is_deployment());
    }
    if has(&[Artillery]) {
        let rounds =
            [5, 10, 25, 50, 100, 200].map(|rounds| (rounds.to_string(), rounds.to_string()));
        phrases.list_named("rounds", rounds.into());
        let line = "standing @ keep {rounds:Rounds} ammo";
        phrases.add(Menu::Standing, "Other", &[("Keep ammunition", line)]);
    }
    if !field.offers_choices() {
        return;
    }
    for (_, topic, rows) in CHOICES.iter().filter(|(kinds, ..)| has(kinds)) {
        phrases.add(Menu::Defence, topic, rows);
    }
    if !is_whole && has(&[Leader]) {
        let rows =
            [("Take the post", "standing @ senior"), ("Yield it", "standing @ never senior")];
        phrases.add(Menu::Defence, "A tie of rank", &rows);
    }
}

pub fn add_army(phrases: &mut Phrases, field: &Field<'_>) {
    phrases.add_army();
    if field.offers_choices() {
        let line = "standing loose-cannon toward {hex}";
        phrases.add(Menu::Army, "Standing", &[("Send his loose cannons toward", line)]);
    }
}
