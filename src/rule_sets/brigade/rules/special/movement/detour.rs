//! A formation may leave the map at one hex, and comes back at another some turns later.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Board, Hex};
use crate::rule_sets::brigade::rules::command::{Plan, Task};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, FormationId, Roster, UnitId, chain, movement};
use crate::rules::{Mistake, refuse};
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    formation: String,
    leaves: String,
    returns: String,
    turns: u8,
    /// Whether the turns count from when the last of its brigades has left, and all return at once.
    #[serde(default)]
    together: bool,
    /// What a die must then reach, each turn.
    roll: Option<u32>,
    /// Whether it is taken on initiative alone.
    #[serde(default)]
    by_initiative: bool,
}

pub(crate) struct Detour {
    formation: FormationId,
    leaves: Hex,
    returns: Hex,
    turns: usize,
    together: bool,
    roll: Option<u32>,
    by_initiative: bool,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Detour, Fault> {
        Ok(Detour {
            formation: roster.formation(&self.formation).within("formation")?,
            leaves: board.parse(&self.leaves).within("leaves")?,
            returns: board.parse(&self.returns).within("returns")?,
            turns: self.turns.into(),
            together: self.together,
            roll: self.roll,
            by_initiative: self.by_initiative,
        })
    }
}

impl Detour {
    /// Those who are away, and have been long enough.
    fn due_back(&self, field: &Field<'_>) -> Vec<UnitId> {
        let turn = |time| field.battle.track.number(time).unwrap_or(0);
        let is_due = |unit: &UnitId| {
            field[*unit]
                .left
                .is_some_and(|(_, time)| turn(time) + self.turns <= turn(field.position.time))
        };
        let units = field.battle.roster.units();
        let away =
            units.filter(|unit| field[*unit].left.is_some_and(|(hex, _)| hex == self.leaves));
        let (due, late): (Vec<_>, Vec<_>) = away.partition(is_due);
        let lags = |unit: UnitId| {
            field.card(unit).is_troops()
                && field[unit].hex.is_some()
                && chain::command_of(field, unit) == Some(self.formation)
        };
        let waits = self.together && (!late.is_empty() || field.members(self.formation).any(lags));
        if waits { Vec::new() } else { due }
    }

    pub fn exit(&self, field: &Field<'_>, unit: UnitId, hex: Hex) -> Option<Result<(), String>> {
        let serves = || {
            field
                .chain(unit)
                .chain(chain::command_of(field, unit))
                .any(|above| above == self.formation)
        };
        (hex == self.leaves && serves()).then_some(Ok(()))
    }

    pub fn on_start_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let card = play.field.formation(self.formation);
        let units = if card.side == side { self.due_back(&play.field) } else { Vec::new() };
        let Some(&first) = units.first() else { return };
        if let Some(needed) = self.roll {
            let face = play.die("return", first).face;
            play.announce(
                rule,
                &[first],
                format!("{} rolls {face} to return, and needs {needed}", card.name),
            );
            if face < needed {
                return;
            }
        }
        let way = self.returns.sides_toward(self.leaves)[0];
        for &unit in &units {
            movement::march_back(&mut play.field, unit, &[self.returns], way);
        }
        let names = units.iter().map(|unit| play.field.name(*unit)).collect_vec();
        let what = format!("{} may enter at {}", names.join(", "), play.field.label(self.returns));
        play.announce(rule, &units, what);
    }
}

/// Refuses to send an order that a leader may only give himself.
pub(crate) fn check_may_be_sent(field: &Field<'_>, plan: &Plan) -> Result<(), Box<Mistake>> {
    let takes = |detour: &Detour| {
        let mut tasks = plan.0.iter().map(|stage| &stage.task);
        tasks.any(|task| matches!(task, Task::Leave { to, .. } if *to == detour.leaves))
    };
    let barred = in_force::<Detour>(field).find(|(_, it)| it.by_initiative && takes(it));
    barred.map_or(Ok(()), |(rule, _)| {
        let cause = format!("that cannot be ordered ({})", rule.title);
        Err(refuse("booklet", cause, "try initiative"))
    })
}
