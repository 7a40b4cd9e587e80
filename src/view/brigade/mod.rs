//! The brigade rules in words and pictures.

mod confide;
mod inspect;
mod marches;
pub mod odds;
mod picture;
mod report;
mod standing;
mod summary;
mod survey;
pub(crate) mod words;
mod workings;

pub(crate) use confide::{page, turns_to_ride};
pub(crate) use standing::force_name;

use super::{Account, Answer, Narrator, Played, Section};
use crate::rules::brigade::{Battle, Field, Ledger, Position, Secret};

impl Narrator for Battle {
    fn narrate(&self, step: &Played<'_, Self>, formation: Option<&str>) -> Result<Account, String> {
        let mut story = report::Story::new(self, step);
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

    fn confide(&self, position: &Position, ledger: &Ledger, news: &[Secret]) -> Vec<Section> {
        confide::confide(&Field::new(self, position), ledger, news)
    }

    fn disclose(&self, secret_order: &str) -> String {
        confide::disclose(self, secret_order)
    }
}
