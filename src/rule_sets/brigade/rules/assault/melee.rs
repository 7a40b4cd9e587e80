//! 23.0b to 23.0e: the rounds of a close combat.

use super::{Fight, Round, contest};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::{self, Body, Volley};
use crate::rule_sets::brigade::rules::morale::{self, Ordeal, Rear, Role, Upshot};
use crate::rule_sets::brigade::rules::turn::{Incident, Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, State, command};

/// A close combat under way.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Melee {
    attackers: Body,
    defenders: Body,
    /// Whether the attack has come in by the defenders' flank.
    flanked: bool,
    /// Whether the defenders could fire, and then whether the attackers could.
    fired: [bool; 2],
    /// What has come of it for the defenders so far.
    defence: Upshot,
}

pub(super) fn volley(field: &Field<'_>, firing: &Body, target: &Body) -> Option<Volley> {
    let (firing, target) = (morale::survivors(field, firing), morale::survivors(field, target));
    let firers = fire::firers_among(field, firing.hex, firing.units);
    let shots = firers
        .into_iter()
        .filter_map(|firer| fire::shot_at_range(field, firer, 0).ok())
        .collect_vec();
    (!shots.is_empty() && !target.units.is_empty()).then(|| fire::volley(field, shots, target))
}

/// Says whether the attackers are still there to take the hex.
pub(super) fn fight(play: &mut Play<'_>, attackers: &Body, defenders: &Body) -> bool {
    let mut melee = Melee::join(play, attackers, defenders);
    Melee::ROUNDS.into_iter().find_map(|round| melee.fight(play, round)) == Some(true)
}

impl Melee {
    /// 23.1m: the attackers go back the way they came.
    fn attackers_rear(&self) -> Rear {
        Rear::from(vec![self.defenders.hex])
    }

    /// The defenders go on the way that the attackers were going.
    fn defenders_rear(&self) -> Rear {
        let from = self.attackers.hex;
        Rear { threats: vec![from], driven: from.side_to(self.defenders.hex) }
    }

    fn exchange(&mut self, play: &mut Play<'_>, occasion: Occasion) {
        let attack = occasion == Occasion::Attack;
        let (firing, target) = match attack {
            true => (&self.attackers, &self.defenders),
            false => (&self.defenders, &self.attackers),
        };
        if let Some(volley) = volley(&play.field, firing, target) {
            fire::fire(play, volley, occasion);
            self.fired[usize::from(attack)] = true;
        }
    }

    /// 23.1i: those who were fired on may form line, once all the fire is over.
    fn form_lines(&self, play: &mut Play<'_>) {
        let bodies = [&self.attackers, &self.defenders].into_iter().zip(self.fired);
        for (body, _) in bodies.filter(|(_, fired_on)| *fired_on) {
            body.units.iter().for_each(|unit| fire::form_line(play, *unit, body.charging));
        }
    }

    /// 23.0e. Says whether the attackers won.
    fn settle(&mut self, play: &mut Play<'_>) -> bool {
        let [attackers, defenders] =
            [&self.attackers, &self.defenders].map(|body| morale::survivors(&play.field, body));
        let Some(&top) = defenders.units.first() else { return true };
        let tables = &play.field.battle.tables;
        if play.field[top].wing(defenders.hex).state == State::Routed {
            play.tell(top, Incident::Overwhelmed);
            let rout = tables.morale.results[tables.morale.results.len() - 1];
            self.defence = morale::suffer(play, &defenders, rout, &self.defenders_rear());
        } else if contest::roll(play, &attackers, &defenders) {
            let hexes = play.shorten_retreat(&defenders, tables.assault.loser_retreats);
            if hexes > 0 {
                let end = morale::retreat(play, &defenders, hexes.into(), &self.defenders_rear());
                self.defence = Upshot::GaveWay(end);
            }
        } else {
            morale::retreat(play, &attackers, 1, &self.attackers_rear());
            return false;
        }
        // 23.0: the winner is left alone in the hex, whatever a booklet takes off a retreat.
        if self.is_open() {
            play.note_works_stormed(&defenders);
            let end = morale::retreat(play, &defenders, 1, &self.defenders_rear());
            self.defence = Upshot::GaveWay(end);
        }
        true
    }

    /// 23.0d and 23.1p: a beaten defender checks again where he has come to.
    fn rattle(&self, play: &mut Play<'_>, refuge: Hex) {
        let rear = Rear::from(vec![self.defenders.hex]);
        morale::check(play, &fire::body(&play.field, refuge), &Ordeal::default(), &rear);
    }

    fn play_round(&mut self, play: &mut Play<'_>, round: Round) -> Option<bool> {
        let is_gone = |play: &Play<'_>, body| morale::survivors(&play.field, body).units.is_empty();
        match round {
            Round::DefenceFire => {
                self.exchange(play, Occasion::Defence);
                is_gone(play, &self.attackers).then_some(false)
            }
            Round::AttackFire => {
                self.exchange(play, Occasion::Attack);
                self.form_lines(play);
                None
            }
            // 23.0c: he is spared the check if the defender could not fire.
            Round::AttackMorale if !self.fired[0] => None,
            Round::AttackMorale => {
                let ordeal = Ordeal { role: Some(Role::Attacking), ..Ordeal::default() };
                let upshot = morale::check(play, &self.attackers, &ordeal, &self.attackers_rear());
                (upshot != Upshot::Stood || is_gone(play, &self.attackers)).then_some(false)
            }
            Round::DefenceMorale => {
                let ordeal =
                    Ordeal { flanked: self.flanked, eased: 0, role: Some(Role::Defending) };
                self.defence =
                    morale::check(play, &self.defenders, &ordeal, &self.defenders_rear());
                (self.is_open() && is_gone(play, &self.defenders)).then_some(true)
            }
            Round::Contest => (self.is_open() && !self.settle(play)).then_some(false),
            Round::Aftermath => {
                if let Upshot::GaveWay(Some(refuge)) = self.defence {
                    self.rattle(play, refuge);
                }
                Some(true)
            }
        }
    }
}

impl Fight for Melee {
    /// 8.3.
    const ROUNDS: [Round; 6] = [
        Round::DefenceFire,
        Round::AttackFire,
        Round::AttackMorale,
        Round::DefenceMorale,
        Round::Contest,
        Round::Aftermath,
    ];

    fn join(play: &mut Play<'_>, attackers: &Body, defenders: &Body) -> Melee {
        let field = &play.field;
        let defenders = fire::struck_from(field, defenders.clone(), [attackers.hex].into_iter());
        let flanked = |top: &_| fire::is_flanked(field, *top, defenders.hex, attackers.hex);
        let flanked = defenders.units.first().is_some_and(flanked);
        play.note_assault(attackers, &defenders);
        command::note_attack(play, &attackers.units, &defenders.units, false, 0);
        Melee {
            attackers: attackers.clone(),
            defenders,
            flanked,
            fired: [false; 2],
            defence: Upshot::Stood,
        }
    }

    fn fight(&mut self, play: &mut Play<'_>, round: Round) -> Option<bool> {
        play.chain_left = morale::LONGEST_CHAIN;
        play.field.marks.stormed = Some(self.defenders.hex);
        let end = self.play_round(play, round);
        play.field.marks.stormed = None;
        end
    }

    fn is_open(&self) -> bool {
        self.defence == Upshot::Stood
    }

    /// A side may lose stragglers twice. One with no way out may lose all that it has.
    fn ample_strength(&self, play: &mut Play<'_>) -> u32 {
        let (field, results) = (&play.field, play.field.battle.tables.morale.results);
        let back = results.iter().map(|result| u32::from(result.back)).max().unwrap_or(0);
        let free = morale::can_give_ground(field, &self.attackers, back, &self.attackers_rear())
            && morale::can_give_ground(field, &self.defenders, 2 * back, &self.defenders_rear());
        let stays = results.iter().any(|result| {
            result.stragglers > 0
                && (result.back <= 1 || play.shorten_retreat(&self.defenders, result.back) == 0)
        });
        let worst = results.iter().map(|result| u32::from(result.stragglers)).max().unwrap_or(0);
        if free && !stays { 2 * worst + 2 } else { u32::MAX }
    }
}
