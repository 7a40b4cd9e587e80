//! The brigade rules in words and pictures.

mod beats;
mod escorts;
mod incidents;
mod inspect;
mod losses;
mod marches;
pub mod names;
pub mod odds;
mod picture;
mod secrets;
mod standing;
mod story;
mod summary;
mod survey;
pub(crate) mod words;
mod workings;
mod works;

pub(crate) use secrets::{acceptance, initiative_roll, page};
pub(crate) use standing::force_name;

use super::rules::command::{Ledger, Secret};
use super::rules::{Battle, Field, Position};
use crate::view::losses::LossChart;
use crate::view::{Account, Answer, Narrator, Played, Section};

impl Narrator for Battle {
    fn narrate(&self, step: &Played<'_, Self>, formation: Option<&str>) -> Result<Account, String> {
        let mut story = story::Story::new(self, step);
        if let Some(name) = formation {
            story.only = Some(inspect::formation_named(&story.after, name)?);
        }
        Ok(story.account())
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

    fn tell_secrets(&self, position: &Position, ledger: &Ledger, news: &[Secret]) -> Vec<Section> {
        secrets::secrets(&Field::new(self, position), ledger, news)
    }

    fn disclose(&self, secret_order: &str) -> String {
        secrets::disclose(self, secret_order)
    }
}
