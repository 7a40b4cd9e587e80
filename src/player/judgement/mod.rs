//! What somebody with no key is told of a thread, by `verify` and by the page alike.

mod beacon;
mod game;
mod rolls;

use super::{Error, Evidence, Exhibits, Findings, RolledTurn, Settlement, Warning};
use crate::game::Progress;
use crate::rule_sets::dice::rules::RULES as DICE;
use crate::rule_sets::{Rules, under_rules};

pub use beacon::TIME_UNPROVED;

/// Why a reader should believe this, and not a post.
pub const WORDS_UNPROVED: &str = "These come from the signed blocks. The words around a block can be \
                              edited, and prove nothing: where they differ, this is right.";

/// A verified game, ready to be told.
pub struct Judgement {
    /// What holds.
    pub findings: Findings,
    /// A dice game's requests; a battle has none.
    pub turns: Vec<RolledTurn>,
    /// Whether it is a dice game.
    pub is_dice: bool,
}

impl Exhibits {
    /// A thread may hold a game, beacon rolls or both. The game is picked as by [`Exhibits::about`].
    pub fn sort(
        self,
        id: Option<&str>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Option<Evidence>, Option<Settlement>), Error> {
        let settlement = self.settle(warnings)?;
        if settlement.is_some() && !self.has_game() {
            return Ok((None, settlement));
        }
        match self.about(id, warnings) {
            // A stray mail of some game is no reason to leave the rolls unchecked.
            Err(why) if settlement.is_some() && !why.is_failed_proof() => {
                warnings.push(Warning::Despite(why));
                Ok((None, settlement))
            }
            evidence => Ok((Some(evidence?), settlement)),
        }
    }
}

impl Evidence {
    /// Verifies the game, whatever its rules. A battle's results are told only with `retell`.
    pub fn judge(
        &self,
        retell: bool,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Judgement, Error> {
        fn examine<R: Rules>(
            evidence: &Evidence,
            retell: bool,
            progress: &mut dyn FnMut(Progress),
        ) -> Result<Findings, Error> {
            evidence.examine::<R>(retell, progress)
        }
        let is_dice = self.rules() == DICE;
        let mut findings = under_rules!(self.rules(), examine(self, retell && !is_dice, progress))?;
        let turns = if is_dice { self.rolls()? } else { Vec::new() };
        if is_dice {
            // A card is picked by a die of as many sides as there are cards left.
            let rolled = rolls::sides_rolled(&turns);
            findings.tallies.retain(|tally| rolled.contains(&tally.sides));
        }
        Ok(Judgement { findings, turns, is_dice })
    }
}
