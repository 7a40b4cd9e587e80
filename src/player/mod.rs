//! What a player does, whether by commands or on a page.
//!
//! It works on [`GameFiles`] and a [`Signer`], is given the time and randomness where it needs
//! them, and returns data. What does not stop the work is added to the caller's [`Warning`]s.
//!
//! | to | call |
//! |---|---|
//! | start | [`Player::host`]; [`Delivery::on_offer`] and [`Player::join`] |
//! | take up a game | [`Player::play`] or [`Player::watch`], under the rules that [`GameFiles::rules`] names |
//! | take in mail | [`Delivery`], [`Player::receive`] |
//! | write a turn | [`Player::draft`], [`Player::check`], [`Player::sign`] or [`Player::roll`], [`Player::unsign`] |
//! | mend or end it | [`Player::propose`], [`Player::give_notice`] |
//! | send | [`Player::letter`]; the whole game, [`export`] |
//! | look | [`Player::overview`], [`Player::report`], [`Player::with_scene`] |
//! | judge, with no key | [`Exhibits::sort`], [`Evidence::judge`] |
//! | roll with no game | [`ask_beacon`], [`Exhibits::settle`] |
//! | work on loose files | [`check_against`], [`resolve`] |

mod attachments;
mod beacon;
mod delivery;
mod drafts;
mod error;
mod evidence;
mod findings;
mod judgement;
mod look;
mod loose;
mod mover;
mod notes;
mod outbox;
mod receive;
mod record;
mod replay;
mod rolls;
mod save;
mod signer;
mod spare;
mod start;
mod turn;

use crate::game::{self, Game, Refusal};
use crate::protocol::{Key, PublicKey};
use crate::rule_sets::Rules;
use crate::side::Side;
use crate::store::GameFiles;
use notes::Notes;
use save::Derived;

pub use attachments::Enclosures;
pub use beacon::{Asked, BeaconRoll, RoundFault, Settlement, ask_beacon};
pub use delivery::Delivery;
pub use drafts::{Drafted, Drafting};
pub use error::{Error, Warning};
pub use evidence::{Evidence, Exhibits};
pub use findings::Findings;
pub use judgement::{Judgement, TIME_UNPROVED, WORDS_UNPROVED};
pub use look::Overview;
pub use loose::{check_against, resolve};
pub use mover::Checked;
pub use outbox::export;
pub use receive::Received;
pub use record::Notice;
pub use rolls::RolledTurn;
pub use signer::{Signer, demo_bytes, holds_key};
pub use spare::is_spare_export;
pub use start::{Joining, continuing};
pub use turn::{Mending, Requests, Signed};

/// A file that a player hands over.
pub struct File {
    /// Its path or other name, for messages.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// One player's copy of a game, taken up for one command. Each change is saved whole, together
/// with all that follows from it; after an error, open the files again.
pub struct Player<'a, R: Rules> {
    files: GameFiles,
    notes: Notes,
    game: Option<Game<R>>,
    behind: Option<Refusal>,
    /// The owner's key, if that is the one that was given.
    signer: Option<&'a Signer>,
    derived: Derived,
}

impl<'a, R: Rules> Player<'a, R> {
    /// Takes up a game to play it, which needs its owner's key.
    pub fn play(files: GameFiles, signer: &'a Signer) -> Result<Self, Error> {
        let (player, key) = (Player::watch(files, Some(signer))?, signer.key());
        if let Some(game) = &player.game {
            game.side_played_by(key)?;
        }
        match player.notes.owner {
            Some(owner) if owner != key.public() => {
                let (owner, yours) = (owner.fingerprint(), key.public().fingerprint());
                Err(Error::OtherKey { owner, yours })
            }
            _ => Ok(player),
        }
    }

    /// Takes up a game to look at it. Any key but its owner's is ignored.
    pub fn watch(files: GameFiles, signer: Option<&'a Signer>) -> Result<Self, Error> {
        let mut notes = Notes::read(&files);
        let offered = signer.map(|signer| signer.key().public());
        let file = files.state_file().cloned();
        let game = game::open::<R>(&files, file, notes.owner.or(offered).as_ref())?;
        let seated =
            |key: &PublicKey| game.as_ref().is_some_and(|game| game.side_of(key).is_some());
        notes.owner = match &game {
            None => game::invitation(&files)?.map(|invite| invite.signer()).or(offered),
            Some(_) => notes.owner.filter(seated).or(offered.filter(seated)),
        };
        let signer = signer.filter(|_| notes.owner == offered);
        let step = game.as_ref().map_or(0, Game::step);
        let derived = Derived::found_in(&files, step, signer.map(Signer::key));
        Ok(Player { files, notes, game, behind: None, signer, derived })
    }

    /// The files, which are also the journal.
    pub fn files(&self) -> &GameFiles {
        &self.files
    }

    /// The game, once somebody has joined.
    pub fn game(&self) -> Result<&Game<R>, Error> {
        Ok(self.game.as_ref().ok_or(Refusal::NobodyJoined)?)
    }

    /// The owner's key, if it was given.
    pub fn key(&self) -> Option<&'a Key> {
        self.signer.map(Signer::key)
    }

    fn signer(&self) -> Result<&'a Signer, Error> {
        self.signer.ok_or(Error::NoKey)
    }

    /// The key that plays from this copy, if it is known.
    pub fn owner(&self) -> Option<PublicKey> {
        self.notes.owner
    }

    /// The side that plays from this copy, if it is known and somebody has joined.
    pub fn side(&self) -> Option<Side> {
        self.game.as_ref()?.side_of(&self.notes.owner?)
    }

    /// Why this copy may sign nothing new, as of its last change or refresh.
    pub fn behind(&self) -> Option<&Refusal> {
        self.behind.as_ref()
    }
}
