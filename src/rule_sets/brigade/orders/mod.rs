//! The order language of the brigade rules.
//!
//! A typed line is read into statements, and those are tried in a rehearsal, which gives the strict
//! orders. A new verb is one row of `verbs::VERBS`.

mod compile;
mod comply;
mod digging;
mod draft;
mod fire;
pub mod manoeuvre;
mod movement;
mod options;
mod parse;
mod phrases;
mod preview;
mod prospects;
mod reader;
mod regiments;
mod roll_call;
mod route;
mod statement;
mod stations;
mod unmasking;
mod verbs;
mod warnings;
mod written;

use super::report::names::names;
use super::rules::turn::Rehearsal;
use super::rules::{Battle, Field, Position};
use crate::orders::options::{Odds, Options};
use crate::orders::phrase::Phrases;
use crate::orders::standing::Standing;
use crate::orders::{Compiled, Desk, Language, OrderFile, QuotedMistake};
use crate::side::Side;
use crate::view::Section;

impl Language for Battle {
    fn compile(
        &self,
        desk: &Desk<'_, Self>,
        files: &[OrderFile],
    ) -> Result<Compiled, Vec<QuotedMistake>> {
        compile::compile(self, desk, files).map_err(|mut mistakes| {
            mistakes.iter_mut().for_each(|one| one.rule = one.rule.map(self.procedures().cite));
            mistakes
        })
    }

    fn prospects(&self, position: &Position, orders: &[String]) -> Vec<Section> {
        prospects::prospects(&Rehearsal::again(self, position, orders))
    }

    fn phrases(&self, desk: &Desk<'_, Self>, id: &str) -> Option<Phrases> {
        phrases::phrases(&Field::new(self, desk.position), desk.ledger, id)
    }

    fn options(
        &self,
        desk: &Desk<'_, Self>,
        files: &[OrderFile],
        unit: &str,
        odds: Odds,
    ) -> Option<Options<'_>> {
        let mut options = options::options(self, desk, files, self.roster.unit(unit).ok()?, odds);
        for forbidden in &mut options.forbidden {
            forbidden.mistake.rule = (self.procedures().cite)(forbidden.mistake.rule);
        }
        Some(options)
    }

    fn is_choice(line: &str) -> bool {
        line.split_whitespace().next() != Some("comply")
    }

    fn recite(&self, position: &Position, _: Side, standing: &[String]) -> Vec<String> {
        let field = Field::new(self, position);
        let (names, standing) = (names(&field), Standing::read(standing, &field));
        crate::orders::standing::lines(&field, &standing.0, |scope| reader::handle(&names, scope))
    }

    fn draft(&self, desk: &Desk<'_, Self>, formation: Option<&str>) -> Result<String, String> {
        draft::draft(self, desk, formation)
    }
}
