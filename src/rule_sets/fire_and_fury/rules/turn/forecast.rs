//! The exact chances of a volley and a charge, found by playing every way that the dice can fall.

use super::grammar::March;
use super::{D10, Play};
use crate::chance::Chance;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::rule_sets::fire_and_fury::rules::charge::{self, Contest};
use crate::rule_sets::fire_and_fury::rules::fire::{self, Volley};
use crate::rule_sets::fire_and_fury::rules::tables::{ChargeRow, FireRow};
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Form, Phase, Status};
use crate::rules::UnitId;
use crate::side::Side;

fn tenths(chance: Chance, ways: usize) -> Chance {
    chance.share(ways as u32, D10).unwrap_or_default()
}

/// The chance of each result of a volley that has one, the worst first.
pub(crate) fn of_fire<'a>(field: &Field<'a>, volley: &Volley) -> Vec<(&'a FireRow, Chance)> {
    let table = &field.battle.tables.fire;
    let result = |face| table.result(volley.points(), table.roll(face, volley.modifiers.total()));
    let faces = |row| (1..=D10).filter_map(result).filter(|got| std::ptr::eq(*got, row)).count();
    let rows = table.results.iter().map(|row| (row, faces(row))).filter(|(_, faces)| *faces > 0);
    rows.map(|(row, faces)| (row, tenths(Chance::CERTAIN, faces))).collect_vec()
}

/// The field as it would be if that side were to move, with a full move for everyone.
pub(crate) fn supposing_turn<'a>(field: &Field<'a>, side: Side) -> Field<'a> {
    let mut position = field.position.clone();
    (position.side, position.phase) = (side, Phase::Maneuver);
    for unit in &mut position.units {
        (unit.maneuver, unit.unaware) = (None, false);
        if unit.status == Status::Camped {
            unit.status = Status::Present;
        }
    }
    Field::new(field.battle, &position)
}

/// Stands a unit in a hex that it may end in, formed to fight and facing another.
pub(crate) fn suppose(field: &mut Field<'_>, unit: UnitId, hex: Hex, toward: Hex) {
    let fighting = Form::of(field.card(unit).arm).first().copied();
    let state = field.unit_mut(unit);
    if matches!(state.form, Some(Form::March | Form::Limbered)) {
        state.form = fighting;
    }
    state.facing = state.facing.map(|_| hex.sides_toward(toward)[0]);
    field.place(unit, hex);
}

/// What may come of a charge's first round.
pub struct ChargeForecast<'a> {
    /// The fire on the largest attacker, and then that on the defender.
    pub volleys: Vec<Volley>,
    /// Each result that it can have, the attacker's best first.
    pub results: Vec<(&'a ChargeRow, Chance)>,
    /// The chance that fire leaves no defender.
    pub unopposed: Chance,
    /// The chance that fire leaves no attacker.
    pub shot_down: Chance,
}

impl<'a> Play<'a> {
    /// The first round of the charge that an order would start or join, were no fire to tell.
    pub fn foresee(&self, march: &March) -> Option<Contest> {
        let mut trial = Play { onsets: self.onsets.clone(), ..Play::on(self.field.clone()) };
        trial.march(march).ok()?;
        trial.contests().into_iter().find(|contest| contest.attackers.units.contains(&march.unit))
    }

    /// One of [`Play::contests`], with the fire that each side's largest unit takes before it.
    pub fn forecast_charge(&self, contest: &Contest) -> ChargeForecast<'a> {
        let parties = [&contest.attackers, &contest.defenders];
        let on_chief = parties.iter().filter_map(|party| {
            let chief = *party.units.first()?;
            let fire = self.volleys(self.field.card(chief).side.opponent());
            fire.into_iter().find(|volley| volley.target == chief)
        });
        let volleys = on_chief.collect_vec();
        let mut fields = vec![(self.field.clone(), Chance::CERTAIN)];
        for volley in &volleys {
            fields = fields
                .iter()
                .flat_map(|(field, chance)| outcomes(field, volley, *chance))
                .collect_vec();
        }
        let onsets =
            self.onsets.iter().filter(|onset| contest.attackers.units.contains(&onset.unit));
        let onsets = onsets.copied().collect_vec();
        let table = &self.field.battle.tables.charge.results;
        let nothing = Chance::default();
        let mut results = table.iter().map(|row| (row, nothing)).collect_vec();
        let (mut unopposed, mut shot_down) = (nothing, nothing);
        for (field, chance) in fields {
            let onsets =
                onsets.iter().map(|onset| charge::redirected(&field, *onset)).collect_vec();
            let Some(edge) = charge::contest(&field, &onsets, false).map(|contest| contest.edge())
            else {
                let lives = onsets.iter().any(|onset| field[onset.unit].hex.is_some());
                *(if lives { &mut unopposed } else { &mut shot_down }) += chance;
                continue;
            };
            let sides = D10 as i32;
            for lead in 1 - sides..sides {
                let pairs = (sides - lead.abs()) as usize;
                let row = table.at(edge + lead);
                for (_, total) in results.iter_mut().filter(|(known, _)| std::ptr::eq(*known, row))
                {
                    *total += tenths(tenths(chance, pairs), 1);
                }
            }
        }
        results.retain(|(_, chance)| *chance > nothing);
        ChargeForecast { volleys, results, unopposed, shot_down }
    }
}

/// Every field that a volley can leave, as its firers now stand.
fn outcomes<'a>(field: &Field<'a>, planned: &Volley, chance: Chance) -> Vec<(Field<'a>, Chance)> {
    let aims = |unit: UnitId, from| {
        planned.shots.iter().any(|shot| (shot.firer.unit, shot.firer.from) == (unit, from))
    };
    let side = field.card(planned.target).side.opponent();
    let firers = field.army(side).filter(|unit| field.card(*unit).arm != Arm::Leader);
    let firers = firers
        .flat_map(|unit| fire::firers(field, unit))
        .filter(|firer| aims(firer.unit, firer.from));
    let shots = firers.filter_map(|firer| fire::shot(field, firer, planned.target)).collect_vec();
    let volley = fire::volley(field, planned.target, shots);
    let after = |dice: [u32; 2]| {
        let mut play = Play { dice: Dice::fixed(dice), ..Play::on(field.clone()) };
        play.fire(volley.clone());
        (play.dice.rolls().len(), play.field)
    };
    let mut all = Vec::new();
    for face in 1..=D10 {
        match after([face, 1]) {
            (1, field) => all.push((field, tenths(chance, 1))),
            _ => all.extend(
                (1..=D10).map(|risk| (after([face, risk]).1, tenths(tenths(chance, 1), 1))),
            ),
        }
    }
    all
}
