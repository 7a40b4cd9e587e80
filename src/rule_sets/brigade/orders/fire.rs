//! Which standing orders a turn must show, and whether its orders to fire can be carried out.

use super::statement::covered;
use crate::arrange::Arrange;
use crate::orders::standing::{Standing, no_aim, same_matter};
use crate::rule_sets::brigade::report::odds::shots;
use crate::rule_sets::brigade::rules::turn::Rehearsal;
use crate::rule_sets::brigade::rules::{Field, Status, UnitId, fire, special};
use crate::rules::{Heading, Instruction, Mistake, Precept, Target};

/// How far the dice may move a unit and its target toward each other after the rehearsal.
const SLACK: u32 = 2;

impl Standing {
    /// Those of the last envelope that still have somebody to obey them.
    pub fn read(lines: &[String], field: &Field<'_>) -> Standing {
        Standing::of(lines, field.battle, |unit| field[unit].status == Status::Gone)
    }

    /// Those that could bear on this turn's fire, and that `own` lines do not replace. The turn
    /// shows them to the opponent, so the rest stay out of it.
    pub fn in_play(&self, field: &Field<'_>, own: &[&Instruction]) -> Vec<Instruction> {
        let enemy = field.present(field.position().side.opponent());
        let enemy_range = enemy.map(|unit| fire::longest_range(field, unit)).max().unwrap_or(0);
        let bears = |instruction: &&Instruction| {
            if matches!(instruction.precept, Precept::Toward(Heading::Cannon, _)) {
                return field.position().formations.iter().any(|state| state.loose_cannon);
            }
            let range = |unit: UnitId| match instruction.precept {
                Precept::Retreat(_) => Some(enemy_range),
                _ => field[unit].can_fire().then(|| fire::longest_range(field, unit) + SLACK),
            };
            let units = covered(field, instruction.scope).into_iter();
            units
                .filter(|unit| field.card(*unit).kind.fights())
                .any(|unit| Some(field.gap_to_enemy(unit)) <= range(unit))
        };
        let stands = |old: &&Instruction| !own.iter().any(|new| same_matter(old, new));
        self.0.iter().filter(stands).filter(bears).cloned().collect()
    }
}

/// Refuses an order to fire that nobody could carry out, whether the assaults succeed or fail.
pub fn check_aim(rehearsal: &Rehearsal<'_>, instruction: &Instruction) -> Result<(), Box<Mistake>> {
    let Precept::Fire(targets, _) = &instruction.precept else { return Ok(()) };
    let Some(&first) = targets.first() else { return Ok(()) };
    let field = rehearsal.field();
    let units = covered(field, instruction.scope);
    let can_hit = |field: &Field<'_>| {
        let mut pairs = units.iter().flat_map(|unit| targets.iter().map(move |at| (*unit, *at)));
        pairs.any(|(unit, target)| hindrance(field, unit, target).is_none())
    };
    if can_hit(field) || can_hit(rehearsal.hopeful_field()) {
        return Ok(());
    }
    let alone = match units[..] {
        [unit] => {
            Some((field.name(unit).to_owned(), hindrance(field, unit, first).unwrap_or_default()))
        }
        _ => None,
    };
    Err(no_aim("20.3", field, alone, first))
}

/// Why a unit cannot fire on a target; none if it can.
fn hindrance(field: &Field<'_>, unit: UnitId, target: Target) -> Option<String> {
    let enemy = field.card(unit).side.opponent();
    let mut hexes = target.hexes(|unit| field[unit].hexes());
    if hexes.iter().any(|hex| special::can_snipe(field, unit, *hex)) {
        return None;
    }
    hexes.retain(|hex| field.holder(*hex) == Some(enemy));
    hexes.arrange_by(|hex| field[unit].hexes().map(|own| own.distance(*hex)).min());
    let hindrances: Option<Vec<_>> =
        hexes.iter().map(|hex| shots(field, unit, *hex).err()).collect();
    Some(hindrances?.into_iter().next().unwrap_or("no enemy troops or guns are there".to_owned()))
}
