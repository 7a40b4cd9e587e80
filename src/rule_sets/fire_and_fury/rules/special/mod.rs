//! Rules 9.1 to 9.5: the kinds of special rule. A scenario switches one on by giving its
//! parameters under `special`.

mod commander;
mod free_move;
mod gunboats;
mod looting;
mod surprise;

use serde::Deserialize;

pub(crate) use gunboats::gunboat_shot;
pub use looting::camps;
pub(crate) use looting::tempting;
pub use surprise::Alarm;
pub(crate) use surprise::may_surprise;

use super::Roster;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::Board;

/// The `special` table of a scenario.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpecialFile {
    free_move: Option<free_move::FreeMove>,
    surprise: Option<surprise::File>,
    looting: Option<looting::File>,
    army_commander: Option<commander::File>,
    gunboats: Option<gunboats::File>,
}

/// The special rules in force.
pub struct Specials {
    free_move: Option<free_move::FreeMove>,
    surprise: Option<surprise::Surprise>,
    looting: Option<looting::Looting>,
    commander: Option<commander::Commander>,
    gunboats: Option<gunboats::Gunboats>,
}

impl SpecialFile {
    pub fn build(self, board: &Board, roster: &Roster) -> Result<Specials, Fault> {
        let surprise = self.surprise.map(|file| file.build(roster));
        let looting = self.looting.map(|file| file.build(board));
        let commander = self.army_commander.map(|file| file.build(roster));
        Ok(Specials {
            free_move: self.free_move,
            surprise: surprise.transpose().within("surprise")?,
            looting: looting.transpose().within("looting")?,
            commander: commander.transpose().within("army_commander")?,
            gunboats: self.gunboats.map(|file| file.build(board)),
        })
    }
}

impl Specials {
    /// Each in a few words.
    pub(crate) fn titles(&self, roster: &Roster) -> Vec<String> {
        let titles = [
            self.free_move.as_ref().map(|rule| rule.title()),
            self.surprise.as_ref().map(|rule| rule.title(roster)),
            self.looting.as_ref().map(|rule| rule.title()),
            self.commander.as_ref().map(|rule| rule.title(roster)),
            self.gunboats.as_ref().map(|rule| rule.title()),
        ];
        titles.into_iter().flatten().collect_vec()
    }
}
