//! 23.0e and page 33: the Odds Table, which ends a close combat in which neither side gave way.

use crate::fraction::FirePoints;
use crate::rule_sets::brigade::rules::fire::{self, Body, Cover};
use crate::rule_sets::brigade::rules::tables::Victor;
use crate::rule_sets::brigade::rules::turn::{Event, Modifiers, Play};
use crate::rule_sets::brigade::rules::{Field, wrecking};

/// The terms of a roll on the Odds Table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The attacker's points.
    pub attack: u32,
    /// The defender's points.
    pub defence: u32,
    /// The row of the table: 0 for 1:2, 1 for 1:1, 2 for 2:1 and so on.
    pub row: usize,
    /// What is added to the die.
    pub modifiers: Modifiers,
}

impl Odds {
    /// Such as `2:1`.
    pub fn ratio(&self) -> String {
        if self.row == 0 { "1:2".to_owned() } else { format!("{}:1", self.row) }
    }
}

/// The points for a stack's fire levels taken together, from the highest level that they make.
fn troop_points(field: &Field<'_>, mut weight: FirePoints) -> u32 {
    let Some(levels) = &field.battle.tables.levels else { return weight.floor() };
    let levels = levels.all().iter().rev().filter(|level| level.fire.0 > 0);
    levels
        .map(|level| {
            let times = weight.0 / level.fire.0;
            weight.0 %= level.fire.0;
            times.saturating_mul(level.assault.into())
        })
        .fold(0, u32::saturating_add)
}

/// 23.1l: a side's points, which are doubled in a trench or a sunken road.
fn points(field: &Field<'_>, body: &Body) -> u32 {
    let table = &field.battle.tables.assault;
    let (mut weight, mut guns) = (FirePoints::default(), 0);
    for &unit in &body.units {
        let strength = field.strength_in(unit, body.hex);
        match field.card(unit).is_guns() {
            true => guns += table.gun_points.map_or(strength, u32::from),
            false => weight += field.fire_points(unit, strength),
        }
    }
    let points =
        troop_points(field, weight).saturating_add(guns).min(table.most_points.into()).max(1);
    let dug_in = fire::is_entrenched(field, body) || body.cover == Some(Cover::SunkenRoad);
    if dug_in { 2 * points } else { points }
}

/// The book does not say how odds are rounded: here, in favour of the larger side.
pub(super) fn terms(field: &Field<'_>, attackers: &Body, defenders: &Body) -> Odds {
    let defenders = &fire::struck_from(field, defenders.clone(), [attackers.hex].into_iter());
    let table = &field.battle.tables.assault;
    let (attack, defence) = (points(field, attackers), points(field, defenders));
    let row = table.odds.hold(if attack < defence { 0 } else { attack.div_ceil(defence) as i32 });
    let mut modifiers = Modifiers::default();
    match defenders.units.first().copied().filter(|top| field.is_wrecked(*top)) {
        Some(top) if wrecking::is_doubly_wrecked(field, top) => {
            let of_brigade = wrecking::wrecked_whole(field, top) == "brigade";
            let causes =
                [(of_brigade, "against a wrecked brigade"), (true, "against a wrecked division")];
            modifiers.add_by("page 33", &causes, table.against_wrecked_division);
        }
        top => modifiers.add_by(
            "page 33",
            &[(top.is_some(), "against a wrecked unit")],
            table.against_wrecked,
        ),
    }
    let wrecked = attackers.units.first().is_some_and(|top| field.is_wrecked(*top));
    modifiers.add_by("page 33", &[(wrecked, "wrecked attacker")], table.wrecked_attacker);
    Odds { attack, defence, row, modifiers }
}

/// Says whether the attackers win.
pub(super) fn roll(play: &mut Play<'_>, attackers: &Body, defenders: &Body) -> bool {
    let table = &play.field.battle.tables.assault;
    let odds = terms(&play.field, attackers, defenders);
    let purpose = format!("close combat in {}", play.field.label(defenders.hex));
    let die = play.dice.roll(6, &purpose);
    let victor = table.odds.rung(odds.row as i32).cell(die.face as i32 + odds.modifiers.total());
    let doubt = (victor == Victor::InDoubt).then(|| play.dice.roll(6, purpose));
    let attacker_wins =
        victor == Victor::Attacker || doubt.is_some_and(|die| die.face >= table.doubt_won_on);
    play.events.push(Event::Contest { odds, die, doubt, attacker_wins });
    attacker_wins
}
