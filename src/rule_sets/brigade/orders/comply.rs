//! `comply`: the moves that the rules compel, found when the player's own lines are known.

use super::compile::Turn;
use super::statement::{Statement, covered};
use crate::collect::CollectVec;
use crate::orders::line::Line;
use crate::rule_sets::brigade::rules::command::Ledger;
use crate::rule_sets::brigade::rules::turn::March;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, UnitId, chain};
use crate::rules::Scope;
use crate::sorted::SortedSet;

/// The command whose order binds a unit, or else the formation that it belongs to.
pub fn holder(field: &Field<'_>, unit: UnitId) -> FormationId {
    chain::command_of(field, unit).unwrap_or(field.card(unit).formation)
}

/// Whether `comply FORMATION` covers a unit. An army's commands answer for themselves.
pub fn answers_for(field: &Field<'_>, formation: FormationId, unit: UnitId) -> bool {
    holder(field, unit) == formation
        || (field.formation(formation).level < Level::Army
            && field.chain(unit).any(|above| above == formation))
}

impl<'l> Turn<'l, '_> {
    /// Adds the compulsory moves of some units. Without the ledger, those are the public ones.
    pub fn compel(&mut self, among: &dyn Fn(UnitId) -> bool) -> Vec<March> {
        if self.desk.position.phase.is_deployment() || self.rehearsal.is_paused() {
            return Vec::new();
        }
        let excused = match self.desk.ledger {
            Some(_) => self.overridden(),
            None => self.rehearsal.before.battle.roster.formations().collect(),
        };
        let blank = Ledger::default();
        self.desk.ledger.unwrap_or(&blank).compel_among(&mut self.rehearsal, &excused, among)
    }

    /// The lines that ask for compulsory moves, each with its units. A formation's `advance` or
    /// `march` is one, for those that it has left standing.
    fn compliance(&self, field: &Field<'_>) -> Vec<(&'l Line<'l>, SortedSet<UnitId>)> {
        let own = || field.present(field.position().side);
        let lines = self.statements.iter().filter_map(|(line, statement)| {
            let units = match statement {
                Statement::Comply(None) => own().collect(),
                Statement::Comply(Some(whole)) => {
                    own().filter(|unit| answers_for(field, *whole, *unit)).collect()
                }
                Statement::Manoeuvre { manoeuvre, .. } => match manoeuvre.who {
                    Scope::Formation(_) => manoeuvre.units(field).into_iter().collect(),
                    _ => return None,
                },
                _ => return None,
            };
            Some((*line, units))
        });
        lines.collect_vec()
    }

    /// Carries those lines out for the units that are `due`, but for any that are told to stand.
    pub fn comply(&mut self, due: &dyn Fn(UnitId) -> bool) {
        let field = self.rehearsal.commanded();
        let lines = self.compliance(&field);
        let standing = self.statements.iter().flat_map(|(_, statement)| match statement {
            Statement::Sortie(sortie) if sortie.steps.is_empty() => &sortie.who[..],
            _ => &[],
        });
        let standing: SortedSet<_> = standing.flat_map(|scope| covered(&field, *scope)).collect();
        let asked = |unit: &UnitId| lines.iter().find(|(_, units)| units.contains(unit));
        let among = |unit| due(unit) && !standing.contains(&unit) && asked(&unit).is_some();
        if field.present(field.position().side).any(among) {
            let made = self.compel(&among);
            let source = |march: &March| Some(march.units.iter().find_map(asked)?.0);
            self.sources.extend(made.iter().map(source));
        }
    }

    /// Makes the compulsory moves of the commands in which a line was refused, as what they then
    /// fail to do is no further mistake.
    pub fn excuse_the_thwarted(&mut self) {
        let field = self.rehearsal.commanded();
        let commands: SortedSet<_> =
            self.thwarted.iter().map(|unit| holder(&field, *unit)).collect();
        if !commands.is_empty() {
            self.compel(&|unit| commands.contains(&holder(&field, unit)));
            self.sources.resize(self.rehearsal.orders().count(), None);
        }
    }
}
