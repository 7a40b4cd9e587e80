//! The phrases of the command phase: written orders, and what else a commander decides.

use super::listed;
use crate::collect::CollectVec;
use crate::orders::phrase::{Menu, Phrases, Row};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Optional, UnitId, chain, special,
};
use crate::rules::{CounterKind, Lineup};

/// How many hours ahead an order may be told to wait, by pointing.
const HOURS: u16 = 24;
/// What follows the task of every written order.
const REST: &str = "{start:Begin} {then:Then} {remark:Remark}";

const USUAL: &[Row] = &[
    ("Attack", "attack {route:Objective} {intensity:Pressed by} {secrecy:March}"),
    ("Move", "move to {route:Objective} {caution:Halt} {secrecy:March}"),
    ("Defend", "defend {hex:Position} {zone:Keep}"),
    ("Await orders", "await"),
];

/// Formations of a side that are in the game, and of which this holds, as the entries of a list.
fn formations(field: &Field<'_>, holds: impl Fn(FormationId) -> bool) -> Vec<(String, String)> {
    let all = field.battle.roster.formations().filter(|it| holds(*it) && field.in_play(*it));
    all.map(|it| field.formation(it)).map(|card| (card.name.clone(), card.id.clone())).collect_vec()
}

pub fn add(phrases: &mut Phrases, field: &Field<'_>, own: FormationId) {
    let (battle, card) = (field.battle, field.formation(own));
    if battle.plays(Optional::RadiusOnly) || field.is_independent(own) {
        return;
    }
    let deploying = field.position().phase.is_deployment();
    if card.level == Level::Army {
        let rows = [("Move the headquarters", "order @ move {hex}")];
        return phrases.add(Menu::Written, "", &rows[..usize::from(!deploying)]);
    }
    let tasks = tasks(phrases, field, own);
    terms(phrases, field, &tasks);
    senders(phrases, field, own);
    for (label, task) in tasks {
        phrases.add(Menu::Written, "", &[(label, &format!("{{sender:Given}} {task} {REST}"))]);
    }
    if deploying {
        return;
    }
    let others = [
        (field.position()[own].on_goal, ("Drop its goal", "rejoin @")),
        (chain::is_command(field, own), ("Emergency retreat", "retreat @")),
        (battle.plays(Optional::HiddenMarches), ("Unmask its march", "unmask @")),
        (battle.plays(Optional::Override), ("Depart from its order", "override @ {remark:Reason}")),
        (
            !phrases.lists["battery"].is_empty(),
            ("Attach a battery", "assign {battery:Battery} to @"),
        ),
    ];
    for (_, row) in others.into_iter().filter(|(applies, _)| *applies) {
        phrases.add(Menu::Written, "At once", &[row]);
    }
}

/// The tasks that this game has for a formation, with the lists that they need.
fn tasks(phrases: &mut Phrases, field: &Field<'_>, own: FormationId) -> Vec<Row> {
    let (roster, card) = (&field.battle.roster, field.formation(own));
    let is_peer = |other: FormationId| {
        let it = field.formation(other);
        it.side == card.side
            && it.level < Level::Army
            && (it.level > Level::Brigade || chain::is_command(field, other))
    };
    let is_lent = |unit: &UnitId| {
        let it = field.card(*unit);
        it.is_guns() || (it.kind == CounterKind::Cavalry && !field.is_led_brigade(it.formation))
    };
    let parts = |part| field.parent(part) == Some(own) && field.formation(part).lone.is_none();
    let lists = [
        ("peer", formations(field, |other| other != own && is_peer(other))),
        ("anyone", formations(field, |other| other == own || is_peer(other))),
        ("host", formations(field, |whole| roster.may_join(own, whole))),
        ("part", formations(field, parts)),
        ("battery", listed(field, field.present(card.side).filter(is_lent))),
    ];
    let [peers, _, hosts, parts, guns] = [0, 1, 2, 3, 4].map(|at| !lists[at].1.is_empty());
    lists.into_iter().for_each(|(kind, entries)| phrases.list_named(kind, entries));
    phrases.list("peers", &[("no more", ""), ("another", "and {peer:Formation} {peers:And}")]);
    phrases.list("guns", &[("no more", ""), ("another", "and {battery:Battery} {guns:And}")]);
    phrases.list("goal", &USUAL[..3]);
    let digs = field.battle.plays(Optional::LeadersDig)
        || special::hints(field).any(|hint| hint.ends_with("entrench"));
    let rare = [
        (peers, ("Support", "support {peer:Formation}")),
        (hosts, ("Join", "attach {host:Formation}")),
        (parts, ("Detach a part", "detach {part:Part} to {goal:Its goal}")),
        (parts && peers, ("Lend a part", "lend {part:Part} to {peer:To}")),
        (guns, ("Assign batteries", "assign {battery:Battery} {guns:And} to {anyone:To}")),
        (peers && special::has_wings(field), ("Lead a wing", "lead {peer:Formation} {peers:And}")),
        (special::has_exits(field), ("Leave the map", "leave {route:Exit}")),
        (digs, ("Entrench", "entrench")),
    ];
    let rare = rare.into_iter().filter(|(applies, _)| *applies).map(|(_, row)| row);
    USUAL.iter().copied().chain(rare).collect_vec()
}

/// When a task begins, how it is carried out, and what follows it.
fn terms(phrases: &mut Phrases, field: &Field<'_>, tasks: &[Row]) {
    let (battle, now) = (field.battle, field.position().time);
    phrases.list(
        "start",
        &[
            ("at once", ""),
            ("at an hour", "at {time:Hour}"),
            ("on a signal", "when {anyone:When} {signal:Does this}"),
        ],
    );
    let ahead = (1..=4 * HOURS).map(|quarters| now.plus(15 * quarters));
    let hours = ahead.filter(|time| time.falls_on(30)).map(|it| (it.to_string(), it.to_string()));
    phrases.list_named("time", hours.collect_vec());
    let signals =
        [("engages", "engages"), ("arrives", "arrives"), ("reaches", "reaches {hex:Hex}")];
    phrases.list("signal", &signals);
    phrases.list("then", &[("nothing more", "")]);
    let next = |(label, task): &Row| {
        (label.to_lowercase(), format!("then {task} {{start:Begin}} {{then:Then}}"))
    };
    phrases.list_named("then", tasks.iter().map(next).collect_vec());
    let near = "until enemy within {range:Range}";
    phrases.list("caution", &[("at the objective", ""), ("when the enemy is near", near)]);
    let zone = |hexes: u8| (format!("within {hexes}"), format!("within {hexes}"));
    phrases.list_named("zone", [3, 0, 1, 2, 4, 5, 6].map(zone).into());
    match battle.plays(Optional::AttackIntensity) {
        true => phrases.list(
            "intensity",
            &[("half", "intensity 2"), ("one brigade", "intensity 1"), ("all", "intensity 3")],
        ),
        false => phrases.list("intensity", &[("", "")]),
    }
    phrases.list("secrecy", &[("openly", "")]);
    if battle.plays(Optional::HiddenMarches) {
        let hidden = [
            ("secretly", "secretly"),
            ("secretly, half forced", "secretly half-forced"),
            ("secretly, forced", "secretly forced"),
        ];
        phrases.list("secrecy", &hidden);
    }
}

/// Who gives the order, and how it travels.
fn senders(phrases: &mut Phrases, field: &Field<'_>, own: FormationId) {
    phrases.list("sender", &[("by the commander", "order @")]);
    if field.position().phase.is_deployment() {
        let held = ("held from the start", "holds @");
        if field.position().resumes.is_some() {
            phrases.lists.remove("sender");
            phrases.list("sender", &[held]);
        } else if special::opening_orders(field, field.position().side).is_some() {
            phrases.list("sender", &[held]);
        }
        return;
    }
    phrases.list(
        "sender",
        &[
            ("on its leader's initiative", "initiative @"),
            ("in writing", "order @ in writing"),
            ("orally", "order @ orally"),
            ("in person", "order @ in person"),
        ],
    );
    if !phrases.lists["peer"].is_empty() {
        let conference = "conference @ and {peer:With} {peers:And}";
        phrases.list("sender", &[("in conference", conference)]);
    }
    let army = field.formation(own).army;
    let seniors = formations(field, |senior| {
        let it = field.formation(senior);
        it.army == army && senior != army && it.level > field.formation(own).level
    });
    if !seniors.is_empty() {
        phrases.list_named("senior", seniors);
        phrases.list("sender", &[("urged by a senior in his hex", "urge {senior:Senior of} @")]);
    }
}

pub fn add_army(phrases: &mut Phrases, field: &Field<'_>) {
    let (position, side) = (field.position(), field.mover());
    if position.phase.is_deployment() {
        return;
    }
    phrases.add(
        Menu::Army,
        "This turn",
        &[
            ("Make the compulsory moves", "comply"),
            ("All recover stragglers", "all recover"),
            ("Pause before moving", "pause"),
        ],
    );
    let loose =
        formations(field, |it| field.formation(it).side != side && position[it].loose_cannon);
    if !loose.is_empty() {
        phrases.list_named("loose", loose);
        let errands = [
            ("attack", "attack {route:Objective}"),
            ("move", "move to {route:Objective}"),
            ("defend", "defend {hex:Position}"),
        ];
        phrases.list("errand", &errands);
        let line = "cannon {loose:Formation} {errand:Is to}";
        phrases.add(Menu::Army, "This turn", &[("Order his loose cannon", line)]);
    }
    let is_train = |unit: &UnitId| field.card(*unit).train && field.card(*unit).side == side;
    let trains = field.battle.roster.units().filter(is_train).count();
    if special::has_trains(field, side) && trains > 0 {
        phrases.list("train", &[("all", "trains")]);
        let each = (1..=trains).map(|number| (number.to_string(), format!("train {number}")));
        phrases.list_named("train", each.collect_vec());
        let line = "route {train:Train} via {hex:By way of}";
        phrases.add(Menu::Army, "This turn", &[("Route the trains", line)]);
    }
}
