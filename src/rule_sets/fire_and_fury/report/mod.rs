//! Fire and Fury in words and pictures.

mod beats;
mod inspect;
mod losses;
pub mod names;
pub(crate) mod odds;
mod picture;
mod story;
mod survey;
pub(crate) mod words;
mod workings;

pub(crate) use story::by_formation;

use super::rules::{Battle, Field, Ledger, Position};
use crate::names::Among;
use crate::view::losses::LossChart;
use crate::view::{Account, Answer, Narrator, Played, Section};

impl Narrator for Battle {
    fn narrate(&self, step: &Played<'_, Self>, formation: Option<&str>) -> Result<Account, String> {
        let find = |name| {
            let names = names::names(&Field::new(self, step.after));
            names.find(&self.board, name, Among::Armies)?.formation()
        };
        let only = formation.map(find).transpose()?;
        Ok(story::Story::new(self, step, only).account())
    }

    fn survey(&self, position: &Position) -> Vec<Section> {
        survey::survey(&Field::new(self, position))
    }

    fn inspect(&self, position: &Position, name: &str) -> Result<Answer, String> {
        inspect::inspect(&Field::new(self, position), name)
    }

    fn losses(&self, position: &Position, name: Option<&str>) -> Result<LossChart, String> {
        losses::chart(&Field::new(self, position), name)
    }

    fn tell_secrets(&self, _: &Position, _: &Ledger, _: &[()]) -> Vec<Section> {
        Vec::new()
    }

    fn disclose(&self, secret_order: &str) -> String {
        secret_order.to_owned()
    }
}
