//! The built-in player of Fire and Fury. It decides one unit at a time, those nearest the enemy
//! first, on the field as its earlier orders have left it.

mod brigades;
pub mod random;
mod support;

use super::rules::movement::{self, Allowance};
use super::rules::turn::{March, Order, Play};
use super::rules::{Arm, Battle, Field, Phase, maneuver};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::Desk;
use crate::orders::bot::Bot;
use crate::rules::UnitId;
use crate::side::Side;

/// A defender minds only those enemies who are within so many hexes of being nearest the prize.
const SPEARHEAD: u32 = 8;

impl Bot for Battle {
    fn suggest(&self, desk: &Desk<'_, Self>) -> String {
        if desk.position.phase != Phase::Maneuver {
            return "standing all prefer infantry\n".to_owned();
        }
        let mut general = General::new(Play::new(self, desk.position));
        let field = &general.play.field;
        let mut units = field
            .army(general.side)
            .filter(|unit| maneuver::pace(field, *unit).is_ok())
            .collect_vec();
        units
            .arrange_by(|unit| (field.card(*unit).arm.kind(), general.gap(general.station(*unit))));
        let mut text = String::new();
        general.waiting.clone_from(&units);
        for unit in units {
            general.waiting.retain(|other| *other != unit);
            let Some(march) = general.decide(unit).filter(|march| *march != March::of(unit)) else {
                continue;
            };
            if general.play.obey(&Order::March(march.clone())).is_ok() {
                text += &typed(self, &march);
            }
        }
        text
    }
}

/// An order as a person would type it.
fn typed(battle: &Battle, march: &March) -> String {
    let line = Order::March(march.clone()).spell(&battle.roster);
    let word = |word: &str| word.parse().map_or(word.to_owned(), |hex| battle.board.label(hex));
    line.split(' ').map(word).collect_vec().join(" ") + "\n"
}

struct General<'a> {
    play: Play<'a>,
    side: Side,
    /// Whether he must attack: he would lose a battle in which nothing happened.
    attacks: bool,
    /// The ground that the battle is for.
    prize: Hex,
    /// The units that he has yet to decide on.
    waiting: Vec<UnitId>,
}

impl<'a> General<'a> {
    fn new(play: Play<'a>) -> Self {
        let (battle, side) = (play.field.battle, play.field.position.side);
        let content = battle
            .victories
            .last()
            .map_or(battle.track.first_player().opponent(), |last| last.winner);
        let prize = battle.victories.iter().find_map(|victory| victory.occupies);
        General {
            play,
            side,
            waiting: Vec::new(),
            attacks: side != content,
            prize: prize.unwrap_or(battle.rear(content)),
        }
    }

    fn field(&self) -> &Field<'a> {
        &self.play.field
    }

    /// Where a unit is, or will enter.
    fn station(&self, unit: UnitId) -> Hex {
        let field = self.field();
        field[unit].hex.or(maneuver::entries(field, unit).first().copied()).unwrap_or(self.prize)
    }

    /// How far the enemy is from a hex.
    fn gap(&self, hex: Hex) -> u32 {
        self.field().nearest_enemy(hex, self.side).map_or(u32::MAX, |enemy| hex.distance(enemy))
    }

    /// Where a unit is wanted: at the enemy who is near it and near the prize, or at the prize.
    fn goal(&self, from: Hex) -> Hex {
        let urgency = |hex: &Hex| (2 * from.distance(*hex) + hex.distance(self.prize), *hex);
        let prize = self.attacks.then_some(self.prize);
        let front = self.gap(self.prize).saturating_add(SPEARHEAD);
        let enemies = self.field().hostile_hexes(self.side);
        let threats = enemies.filter(|hex| self.attacks || hex.distance(self.prize) <= front);
        threats.chain(prize).min_by_key(urgency).unwrap_or(self.prize)
    }

    fn allowance(&self, march: &March) -> Option<Allowance> {
        movement::allowance(self.field(), march).ok()
    }

    fn decide(&self, unit: UnitId) -> Option<March> {
        match self.field().card(unit).arm {
            Arm::Infantry | Arm::Cavalry => self.lead_brigade(unit),
            Arm::Battery => self.serve_guns(unit),
            Arm::Leader => self.post_leader(unit),
            Arm::Gunboat => None,
        }
    }
}
