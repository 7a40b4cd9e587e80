//! Rules 5.2 and 6.4: the rally phase.

use super::march::Progress;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::rally::recoverable;
use crate::rule_sets::brigade::rules::turn::{Event, Modifiers, Play};
use crate::rule_sets::brigade::rules::{Field, Level, State, UnitId, chain, fire, radius, special};
use crate::rules::{Mistake, refuse};
use crate::side::Side;

/// Rule 5.2: whether a unit may recover stragglers where it stands, as far as anyone can see.
/// Its orders may still forbid it.
pub(super) fn check_recovery(field: &Field<'_>, unit: UnitId) -> Result<(), Box<Mistake>> {
    let refused = |why: String, remedy: &str| {
        Err(refuse("5.2", format!("{} cannot recover stragglers: {why}", field.name(unit)), remedy))
    };
    let least = field.battle.tables.recovery.enemy_distance;
    let command = chain::command_of(field, unit).map(|command| field.formation(command));
    if recoverable(field, unit) == 0 || field[unit].hex.is_none() {
        refused("it has none to recover".into(), "leave it out")
    } else if field.gap_to_enemy(unit) < least {
        refused(
            "the enemy is too near".into(),
            &format!("draw it back to {least} hexes from him first"),
        )
    } else if !radius::in_radius(field, unit) {
        refused("it is out of command radius".into(), "bring it and its leader together first")
    } else if command
        .is_some_and(|card| card.level < Level::Corps && !card.customs.recover_on_goals)
    {
        refused("it is on a divisional goal".into(), "attach its division to a corps first")
    } else {
        Ok(())
    }
}

impl Play<'_> {
    pub(super) fn mark_for_recovery(&mut self, progress: &Progress) -> Result<(), Box<Mistake>> {
        progress.units.iter().try_for_each(|unit| check_recovery(&self.field, *unit))?;
        self.recovering.extend(&progress.units);
        Ok(())
    }

    /// The mover's stragglers come back, and each of his units takes one step toward good order.
    pub(super) fn rally_phase(&mut self, side: Side) {
        for unit in std::mem::take(&mut self.recovering) {
            self.recover(unit);
        }
        for unit in self.field.present(side).collect_vec() {
            let from = self.field[unit].state;
            let to = match from {
                State::BloodLust if self.field.gap_to_enemy(unit) > 1 => State::Normal,
                State::Shaken
                    if !fire::is_among_boulders(&self.field, self.field[unit].hexes()) =>
                {
                    State::Normal
                }
                State::Disorganized => State::Shaken,
                State::Routed if self.check_rally(unit) => State::Disorganized,
                _ => continue,
            };
            self.field.change(unit, |unit| unit.state = to);
            self.events.push(Event::Rallied { unit, from, to });
        }
    }

    fn recover(&mut self, unit: UnitId) {
        let table = &self.field.battle.tables.recovery;
        let mut modifiers = Modifiers::default();
        modifiers.add_once(&[(self.field.is_night(), "night")], table.night);
        let die = self.die("straggler recovery", unit);
        let due = table.results[self.field.card(unit).morale as usize]
            .cell(die.face as i32 + modifiers.total());
        let recovered = u32::from(due).min(recoverable(&self.field, unit));
        self.field.change(unit, |unit| unit.stragglers -= recovered as u16);
        self.events.push(Event::Recovery { unit, die, modifiers, recovered });
    }

    fn check_rally(&mut self, unit: UnitId) -> bool {
        let field = &self.field;
        let best = field[unit]
            .hexes()
            .flat_map(|hex| field.leaders(hex))
            .filter(|leader| !special::is_civilian(field, *leader))
            .map(|leader| field.rating(leader))
            .max();
        let mut modifiers = Modifiers::default();
        modifiers.add("leader", -i32::from(best.unwrap_or(0)));
        let die = self.die("rally", unit);
        let rallied =
            die.face as i32 + modifiers.total() <= self.field.battle.tables.morale.rally.into();
        self.events.push(Event::RallyCheck { unit, die, modifiers, rallied });
        rallied
    }
}
