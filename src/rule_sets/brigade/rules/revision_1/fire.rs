//! Rules 4.4 to 4.6: the roll for a volley, and what it does.

use super::morale::Ordeal;
use crate::collect::CollectVec;
use crate::fraction::Parts;
use crate::rule_sets::brigade::rules::battle::UNLIMITED_ROUNDS;
use crate::rule_sets::brigade::rules::fire::Volley;
use crate::rule_sets::brigade::rules::tables::FireResult;
use crate::rule_sets::brigade::rules::turn::{Event, Fire, Harm, Occasion, Play, Strain};
use crate::rule_sets::brigade::rules::{chain, special};
use crate::rules::CounterKind;
use crate::side::Side;
use crate::sorted::SortedSet;

impl Play<'_> {
    /// Rolls a volley and applies it. In close combat the morale check comes later; for it, this
    /// gives the best rating among the leaders who fell.
    pub(super) fn fire(&mut self, volley: Volley, occasion: Occasion) -> Option<u8> {
        let table = &self.field.battle.tables.fire;
        let purpose = format!("fire on {}", self.field.label(volley.target.hex));
        let (dice, roll) = self.two_dice(&purpose);
        let result = table.columns.rung(volley.column as i32).result(roll);
        let due = if let FireResult::Hits(due) = result { due } else { Parts(0) };
        let rounding = due.has_fraction().then(|| self.dice.roll(6, format!("half of {purpose}")));
        let hits =
            due.floor() + u32::from(rounding.is_some_and(|die| die.face >= table.half_rounds_up));
        let (fallen, effects) = self.nested(|play| {
            play.spend_ammunition(&volley, roll);
            play.come_under_fire(&volley);
            let fallen = play.strike(&volley, due, hits);
            let eased = match result {
                FireResult::Miss => None,
                FireResult::Check(eased) => Some(eased),
                FireResult::Hits(_) => Some(0),
            };
            if let Some(eased) =
                eased.filter(|_| !matches!(occasion, Occasion::Attack | Occasion::Defence))
            {
                let threats = volley.shots.iter().map(|shot| shot.firer.from).collect_vec();
                let ordeal = Ordeal { flanked: volley.flanked, eased, fallen, ..Ordeal::default() };
                play.check_morale(&volley.target, &ordeal, &threats);
            }
            fallen
        });
        self.events.push(Event::Fire(Box::new(Fire {
            occasion,
            volley,
            dice,
            result,
            rounding,
            hits,
            effects,
        })));
        fallen
    }

    /// Rule 4.6.
    fn spend_ammunition(&mut self, volley: &Volley, roll: u32) {
        let (table, mut gun_hexes) = (&self.field.battle.tables.fire, SortedSet::new());
        for firer in volley.shots.iter().map(|shot| shot.firer) {
            let (unit, hex, card) = (firer.unit, firer.from, self.field.card(firer.unit));
            if card.is_guns() {
                let rounds = self.field.position.ammunition.entry(card.side).or_default();
                if gun_hexes.insert(hex) && (1..UNLIMITED_ROUNDS).contains(rounds) {
                    *rounds -= 1;
                    self.events.extend((*rounds == 0).then_some(Event::OutOfRounds(card.side)));
                }
            } else if roll < table.low_ammunition {
                continue;
            } else if self.field.is_low(unit, hex) {
                if table.runs_out && !self.field[unit].no_ammunition {
                    self.field.change(unit, |unit| unit.no_ammunition = true);
                    self.events.push(Event::OutOfAmmunition(unit));
                }
            } else {
                self.field.change(unit, |unit| {
                    let part = unit.hexes().position(|own| own == hex).unwrap_or(0);
                    unit.low_ammunition.insert(part as u8);
                });
                self.events.push(Event::LowOnAmmunition { unit, hex });
            }
        }
    }

    /// What later rules need to know of any fire, whatever its result.
    fn come_under_fire(&mut self, volley: &Volley) {
        let small_arms =
            volley.shots.iter().any(|shot| self.field.card(shot.firer.unit).is_troops());
        for &unit in &volley.target.units {
            self.recovering.remove(&unit);
            if let Some(command) = chain::command_of(&self.field, unit).filter(|_| small_arms) {
                self.field.position.formations[command.0].under_fire = true;
            }
        }
        self.note_volley(volley);
    }

    /// Rule 4.5: casualties from the top down, stragglers, and the leaders' rolls.
    fn strike(&mut self, volley: &Volley, due: Parts<2>, hits: u32) -> Option<u8> {
        let target = &volley.target;
        let mut left = hits;
        for &unit in &target.units {
            left -= self.take_casualties(unit, left, Harm::Fire);
        }
        if let Some(&top) = target.units.first().filter(|_| due.0 > 0) {
            let steadied = special::steadiness(&self.field, target);
            self.check_stragglers(top, Strain::Fire, due > Parts::whole(1), steadied);
        }
        let exposed = target
            .leaders
            .iter()
            .filter(|leader| hits > 0 && !special::is_spared(&self.field, **leader));
        let exposed = exposed.collect_vec();
        let wounds_on = special::sniping_in(&self.field, volley);
        exposed.into_iter().filter_map(|leader| self.check_leader(*leader, wounds_on)).max()
    }

    /// Rule 4.6: each of a side's units that ends its movement near a wagon fills its boxes.
    pub(super) fn resupply(&mut self, side: Side) {
        let field = &self.field;
        let wagons = field.present(side).filter(|unit| {
            field.card(*unit).kind == CounterKind::Wagon && !field.card(*unit).train
        });
        let wagons = wagons.filter_map(|wagon| field[wagon].hex).collect_vec();
        let range = field.battle.tables.fire.resupply_range;
        let near =
            |hex: crate::hexmap::Hex| wagons.iter().any(|wagon| wagon.distance(hex) <= range);
        let supplied = field
            .present(side)
            .filter(|unit| field[*unit].wants_ammunition() && field[*unit].hexes().any(near));
        for unit in supplied.collect_vec() {
            self.field.change(unit, |unit| {
                unit.low_ammunition.clear();
                unit.no_ammunition = false;
            });
            self.events.push(Event::Resupplied(unit));
        }
    }
}
