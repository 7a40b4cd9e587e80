//! A game as a chain of signed steps, for any [`RuleSet`]. It touches no disk, clock or source of
//! randomness: the caller lends it a [`Journal`] and a [`Record`], and stores what comes back.
//!
//! | to | call |
//! |---|---|
//! | start a game | [`invite`], [`join`] |
//! | learn which rule set to use | `terms.rules` of the journal's [`invitation`], of a state file, of [`Post::invitations`] or of [`Post::invitation_for`] |
//! | pick up a folder | [`open`], and write [`Game::state_file`] if the one there is stale |
//! | write a turn | [`Game::papers`], [`Game::check`], [`Game::sign`], [`Game::unsign`] |
//! | propose | [`Game::rewind`] or [`Game::amendment`], then [`Game::sign`] |
//! | take in mail | [`Post`], [`receive()`]; on loose files, [`resolve`] |
//! | send | [`outbox`]; the whole game, [`export`] |
//! | end it | [`Game::resign`], [`Game::reveal`] |
//! | look | [`Game::status`], [`history()`], [`Game::at`], [`verify()`] |

mod amend;
mod audit;
mod chain;
mod consent;
mod edition;
mod error;
mod history;
mod intake;
mod journal;
mod leftovers;
mod notice;
mod opening;
mod position;
mod post;
mod proof;
mod proposal;
mod receive;
mod record;
mod sealed;
mod sign;
mod sorting;
mod status;
mod step;
mod tally;
mod terrain;
mod verdict;
mod verify;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::collect::CollectVec;
use crate::protocol::{Digest, Key, PublicKey, Seat, Signed, State, StateFile, Terms};
use crate::rules::{Revision, RuleSet};
use crate::side::Side;
use crate::{fault, parallel};
use position::Position;

pub use consent::{Consent, Predecessor};
pub use edition::Edition;
pub use error::{Error, Refusal};
pub use history::{History, history, matches_journal, open, resume};
pub use journal::{
    Journal, MemoryJournal, Slot, documents, export, file_name, invitation, last_signed, outbox,
    spare_name,
};
pub use opening::{Joined, Offer, OlderRevision, invite, join};
pub use post::{Post, Skip, Skipped};
pub use proof::{Offence, Proof};
pub use receive::{Answers, Receipt, Waiting, receive, resolve};
pub use record::Record;
pub use sealed::{Disclosure, Papers};
pub use sign::{Draft, SignedTurn};
pub use status::{Debt, Owed, Status};
pub use step::{Ruling, Step, StepDice};
pub use tally::Tally;
pub use verdict::{Ground, Override, Verdict};
pub use verify::{Progress, PublicRoll, Verification, verify};

/// The clock and the randomness for an invitation. No later document takes either, so that
/// signing the same thing twice gives the same bytes.
pub struct Moment {
    /// The time to write into the document.
    pub now: DateTime<Utc>,
    /// Fresh random bytes, never used twice.
    pub random: [u8; 32],
}

/// Bytes for one purpose, which only the key's owner can foresee. They are the same for the same
/// occasion, and unrelated for any other.
fn draw(key: &Key, purpose: &str, occasion: &Digest) -> [u8; 32] {
    key.derive(&format!("adjutant/1/fresh {purpose} {occasion}"))
}

/// A game at one signed state. Clones are cheap.
pub struct Game<R: RuleSet> {
    file: StateFile,
    rules: Arc<R>,
    position: Arc<Position<R::Position>>,
}

impl<R: RuleSet> Clone for Game<R> {
    fn clone(&self) -> Self {
        let (rules, position) = (Arc::clone(&self.rules), Arc::clone(&self.position));
        Game { file: self.file.clone(), rules, position }
    }
}

impl<R: RuleSet> Game<R> {
    /// The game that a state file claims, to look at or to continue as a new game. Nothing but its
    /// signer's word backs it: [`open`] and [`resolve`] ask for more before they build on one.
    pub fn from_state_file(file: StateFile) -> Result<Game<R>, Error> {
        let (rules, position) = parallel::both(
            || load_rules::<R>(&file.terms, &file.scenario),
            || fault::read::<Position<R::Position>>(&file.position),
        );
        let rules = rules?;
        let position = position.and_then(|it| it.validated(&rules)).map_err(Error::Position)?;
        let seated = rules.sides().iter().all(|side| file.state.seats.contains_key(side));
        if !seated || file.state.seats.len() != 2 {
            return Err(Error::Altered("the state file does not seat this game's sides".into()));
        }
        Ok(Game { file, rules: Arc::new(rules), position: Arc::new(position) })
    }

    /// The text of `state.toml`. With a seat's key it says that he has checked the state, so pass
    /// one only for a game that came from [`open`], [`join`], [`receive`] or [`resolve`] with it.
    pub fn state_file(&self, key: Option<&Key>) -> Result<String, Error> {
        let mut file = self.file.clone();
        if let Some(key) = key.filter(|key| self.side_of(&key.public()).is_some()) {
            file.vouch(key);
        }
        file.to_toml().map_err(Error::Position)
    }

    /// The game's id.
    pub fn id(&self) -> Digest {
        self.file.state.game
    }

    /// The step of its state.
    pub fn step(&self) -> u64 {
        self.file.state.step
    }

    /// That state, with both seats.
    pub fn state(&self) -> &Signed<State> {
        &self.file.state
    }

    /// What is fixed for its length.
    pub fn terms(&self) -> &Terms {
        &self.file.terms
    }

    /// The scenario table, with any amendments.
    pub fn scenario(&self) -> &Value {
        &self.file.scenario
    }

    /// The rules, loaded with that scenario.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The public position.
    pub fn position(&self) -> &R::Position {
        &self.position.field
    }

    /// The side that the rules name to move; a resignation does not change it.
    pub fn to_move(&self) -> Option<Side> {
        self.rules.to_move(self.position())
    }

    /// The side whose seat has that key.
    pub fn side_of(&self, key: &PublicKey) -> Option<Side> {
        self.file.state.side_of(key)
    }

    /// The side that this key plays, or a refusal that names the keys that do play.
    pub fn side_played_by(&self, key: &Key) -> Result<Side, Error> {
        self.side_of(&key.public()).ok_or_else(|| {
            let seats = self.file.state.seats.iter().map(|(side, seat)| proof::who(*side, seat));
            let seats = seats.collect_vec().join(" and ");
            Refusal::NotSeated { yours: key.public().fingerprint(), seats }.into()
        })
    }

    fn seat(&self, side: Side) -> Result<&Seat, Error> {
        let seat = self.file.state.seats.get(&side);
        seat.ok_or_else(|| Error::Altered(format!("the state has no {side} seat")))
    }

    /// The step that the next turn opens.
    fn next_step(&self) -> u64 {
        self.step() + 1
    }
}

/// The rules of a game, if this program has the revision that its terms pin.
pub fn load_rules<R: RuleSet>(terms: &Terms, scenario: &Value) -> Result<R, Error> {
    let (theirs, ours) = (terms.revision, R::REVISION.number());
    if theirs > ours {
        return Err(Error::NewerRevision { theirs, ours });
    }
    let revision = Revision::new(theirs).filter(|_| scenario["rules"] == terms.rules.as_str());
    let Some(revision) = revision else {
        return Err(Refusal::Terms("they name other rules than its scenario is for".into()).into());
    };
    R::load(scenario, &terms.options, revision).map_err(Error::Scenario)
}
