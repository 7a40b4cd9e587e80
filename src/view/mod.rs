//! Events and positions as people read them: reports, maps and the data of the web page.

pub(crate) mod inspect;
pub mod layout;
pub mod losses;
pub mod map;
mod moment;
pub mod prospect;
pub mod replay;
pub mod report;
mod scene;
pub mod standing;
pub(crate) mod words;

use serde_json::Value;

use crate::rules::RuleSet;
use crate::side::Side;
use losses::LossChart;

pub use moment::caption;
pub use scene::{
    Act, Arrow, ArrowKind, Barrier, Beat, Illustrator, Objective, Scene, Zone, ZoneKind,
};
pub use words::count;

/// One step as the rules played it.
pub struct Played<'a, R: RuleSet> {
    /// Whose turn it was.
    pub mover: Side,
    /// The position before it.
    pub before: &'a R::Position,
    /// The position after it.
    pub after: &'a R::Position,
    /// What happened in public.
    pub events: &'a [R::Event],
}

/// What a rule set has to say of a step or a position, before it is laid out as text or markup.
/// Every string in it is untrusted text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// Such as `Champion Hill 5.1 - 11:30, Union turn`.
    pub title: String,
    /// A few sentences on what mattered.
    pub summary: String,
    /// The details.
    pub sections: Vec<Section>,
}

/// A headed part of an [`Account`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    /// Such as `Union fire`.
    pub heading: String,
    /// What it tells.
    pub entries: Vec<Entry>,
}

/// One happening or fact, with its workings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The line that says what it is.
    pub line: String,
    /// The lines indented under it.
    pub details: Vec<String>,
}

/// The answer to a question about a position, in words and as JSON.
pub struct Answer {
    /// For the terminal.
    pub account: Account,
    /// For `--json`.
    pub json: Value,
}

/// The words of a rule set.
pub trait Narrator: RuleSet {
    /// The public story of a step; with `formation`, only what concerns the formation of that name.
    fn narrate(&self, step: &Played<'_, Self>, formation: Option<&str>) -> Result<Account, String>;

    /// The public state of the field: forces, score, arrivals due.
    fn survey(&self, position: &Self::Position) -> Vec<Section>;

    /// One unit, formation or hex, as a player typed its name.
    fn inspect(&self, position: &Self::Position, name: &str) -> Result<Answer, String>;

    /// The loss chart of both armies, or of the side or formation that a player has named.
    fn losses(&self, position: &Self::Position, name: Option<&str>) -> Result<LossChart, String>;

    /// A side's secret rolls and the orders in its ledger, for its owner's terminal alone.
    fn tell_secrets(
        &self,
        position: &Self::Position,
        ledger: &Self::Ledger,
        news: &[Self::Secret],
    ) -> Vec<Section>;

    /// One revealed secret order in words.
    fn disclose(&self, secret_order: &str) -> String;
}

/// A kind of attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// Musketry or cannon fire.
    Fire,
    /// An assault or a charge.
    Assault,
}

/// An attack that a player has in mind, in his own words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The attackers: units, or hexes for all that stand in them.
    pub by: Vec<String>,
    /// What they would do.
    pub attack: Attack,
    /// The unit or hex attacked.
    pub on: String,
    /// The hex that they would do it from, if not where they stand.
    pub from: Option<String>,
}

/// The exact chances of a rule set's attacks. One that has none implements nothing.
pub trait Oddsmaker: RuleSet {
    /// What may come of an attack, or why it cannot be made.
    fn odds(&self, _position: &Self::Position, _question: &Question) -> Result<Answer, String> {
        Err("this game has no attacks to give odds on".into())
    }
}
