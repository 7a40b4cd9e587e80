//! The web page, and the one function that answers it.
//!
//! The page in `web/` holds no rules. It sends one JSON request to [`answer`], and draws the reply.
//! Whoever carries the request is its [`Host`], and supplies the games, the key and the time.

mod browser;
mod document;
mod home;
mod judge;
mod key;
mod look;
mod post;
mod practice;
mod request;
mod turn;
mod wording;

use serde_json::{Value, json};

use crate::game::{self, Moment, Progress};
use crate::player::{self, Player, Signer, Warning};
use crate::rule_sets::{Rules, UnknownRules, under_rules};
use crate::store::{self, GameFiles};
use crate::text::excerpt;
use request::Request;
use wording::words;

pub use browser::{Browser, Row};
pub use document::{board, is_replay, replay, standalone};

/// How a host keeps games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Each in a folder, which the commands use too.
    Folders,
    /// One such folder, with no room for another.
    OneFolder,
    /// In the browser's storage, which may be cleared at any time. The player keeps the key.
    Browser,
}

/// Where the games and the key are kept. A game's name is never a request's own words: it is one
/// that [`Host::games`] gave, or a new one of letters, digits and dashes. A practice game keeps the
/// other side's copy under its name, a slash and one more word.
pub trait Host {
    /// How it keeps games.
    fn keeping(&self) -> Keeping;

    /// The names of the player's games.
    fn games(&self) -> Result<Vec<String>, Error>;

    /// Whether anything at all is kept under that name.
    fn is_taken(&self, name: &str) -> bool;

    /// Locks a game's files.
    fn open(&self, name: &str) -> Result<GameFiles, Error>;

    /// Takes the place for a new game.
    fn vacant(&self, name: &str) -> Result<GameFiles, Error>;

    /// Throws a game away.
    fn remove(&self, name: &str) -> Result<(), Error>;

    /// The player's key, if he has one.
    fn signer(&self) -> Result<Option<&Signer>, Error>;

    /// Keeps his first key, from the text of its file.
    fn keep_key(&self, file: &str) -> Result<(), Error>;

    /// Where the key is kept, for him to copy it from; none if he keeps it himself.
    fn key_place(&self) -> Result<Option<String>, Error>;

    /// The time, and fresh randomness.
    fn moment(&self) -> Result<Moment, Error>;

    /// Hears how far some long work has come.
    fn progress(&self, _so_far: Progress) {}
}

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// As a command would have failed.
    #[error(transparent)]
    Player(#[from] player::Error),
    /// The game or its draft is no longer as the page saw it.
    #[error("a command or another tab has changed this game, so nothing was done; look again")]
    Stale,
    /// Any other cause, with its way out.
    #[error("{0}")]
    Other(String),
}

impl From<game::Error> for Error {
    fn from(error: game::Error) -> Error {
        Error::Player(error.into())
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Error {
        Error::Player(error.into())
    }
}

impl From<UnknownRules> for Error {
    fn from(error: UnknownRules) -> Error {
        Error::Other(error.to_string())
    }
}

/// One request, with who carries it and what is to be said beside the reply.
struct Call<'a> {
    host: &'a dyn Host,
    request: Request,
    warnings: Vec<Warning>,
}

/// Carries out one request, whose `ask` says what is wanted. The reply has `value` or `error`, and
/// `warnings`. A game is locked only until this returns, and no reply holds a key that the host
/// keeps.
pub fn answer(host: &dyn Host, request: &[u8]) -> Value {
    let mut call = Call { host, request: Request::read(request), warnings: Vec::new() };
    let mut reply = match call.carry_out() {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": words(&error), "stale": matches!(error, Error::Stale) }),
    };
    reply["warnings"] = call.take_warnings();
    reply
}

fn other(why: impl std::fmt::Display) -> Error {
    Error::Other(why.to_string())
}

impl<'a> Call<'a> {
    fn carry_out(&mut self) -> Result<Value, Error> {
        match self.request.text("ask")? {
            "home" => home::home(self.host),
            "keygen" => key::make(self),
            "key" => key::take(self),
            "verify" => judge::verify(self),
            "watch" => judge::watch(self),
            "beacon" => judge::beacon(self),
            "scenarios" => home::scenarios(),
            "scenario" => home::scenario(self),
            "start" => home::start(self),
            "join" => home::join(self),
            "restore" => home::restore(self),
            "remove" => self.host.remove(&self.game()?).map(|()| Value::Null),
            "pulse" => look::pulse(&self.host.open(&self.game()?)?),
            _ => {
                let files = self.host.open(&self.game()?)?;
                under_rules!(files.rules()?, in_game(self, files))
            }
        }
    }

    /// The game that the request names, which must be one of the host's.
    fn game(&self) -> Result<String, Error> {
        let name = self.request.text("game")?;
        let known = self.host.games()?.into_iter().find(|game| game == name);
        known.ok_or_else(|| Error::Other(format!("there is no game \"{}\" here", excerpt(name))))
    }

    /// For a reply that shows them itself, and not for a moment only.
    fn take_warnings(&mut self) -> Value {
        Warning::in_words(std::mem::take(&mut self.warnings)).iter().map(|it| words(it)).collect()
    }

    fn signer(&self) -> Result<&'a Signer, Error> {
        Ok(self.host.signer()?.ok_or(player::Error::NoKey)?)
    }
}

fn in_game<R: Rules>(call: &mut Call<'_>, files: GameFiles) -> Result<Value, Error> {
    let player = &mut Player::<R>::watch(files, call.host.signer()?)?;
    // Only a folder has a reader for `map.svg`.
    player.hurry(call.host.keeping() == Keeping::Browser);
    match call.request.text("ask")? {
        "game" => look::game(call, player),
        "ground" => look::ground(player),
        "step" => look::step(&call.request, player),
        "passage" => Ok(player.passage(call.request.number("step")?)?),
        "dangers" => look::dangers(&call.request, player),
        "inspect" => look::inspect(&call.request, player),
        "losses" => look::losses(player),
        "sight" => look::sight(&call.request, player),
        "replay" => look::replay(call, player),
        "write" => turn::write(&call.request, player),
        "suggest" => turn::suggest(player),
        "check" => turn::check(&call.request, player),
        "phrases" => turn::phrases(&call.request, player),
        "options" => turn::options(&call.request, player),
        "sign" => turn::sign(&call.request, player),
        "unsign" => turn::unsign(&call.request, player),
        "rewind" => turn::rewind(&call.request, player),
        "resign" => turn::notice(player::Notice::Resign, &call.request, player),
        "reveal" => turn::notice(player::Notice::Reveal, &call.request, player),
        "letter" => post::letter(&call.request, player),
        "picture" => post::picture(player),
        "attachments" => post::attachments(player),
        "copy" => post::copy(call, player),
        "receive" => post::receive(call, player),
        "answer" => post::answer(call, player),
        "spar" => practice::spar(call, player),
        other => Err(Error::Other(format!("nothing is called \"{}\"", excerpt(other)))),
    }
}
