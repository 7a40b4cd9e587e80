//! Why a player cannot do what he asked, and what he should hear of when he can.

use std::path::PathBuf;

use crate::collect::CollectVec;
use crate::game::{self, Refusal, Skipped};
use crate::limits::ATTACHMENTS;
use crate::mail::{Damage, ReadError};
use crate::orders::{OtherTurn, QuotedMistake};
use crate::protocol::KeyError;
use crate::rule_sets::UnknownRules;
use crate::store;
use crate::text::NotText;
use crate::view::count;

/// Why nothing was done. Each message names the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The game's files.
    #[error(transparent)]
    Store(store::Error),
    /// The game in them.
    #[error(transparent)]
    Game(#[from] game::Error),
    /// Its rules.
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    /// A file that was given as mail.
    #[error(transparent)]
    Mail(#[from] ReadError),
    /// A file that was given as text.
    #[error(transparent)]
    NotText(#[from] NotText),
    /// A file that was given as a key.
    #[error(transparent)]
    Key(#[from] KeyError),
    /// One of the others, in the file of that name.
    #[error("{0}: {1}")]
    InFile(String, Box<Error>),
    /// A name or a question that the rules cannot answer, in their words.
    #[error("{0}")]
    Unanswered(String),
    /// A picture or a line of sight in a dice game.
    #[error("this game is played without a map; `adjutant report` shows its rolls")]
    NoMap,
    /// The report of step 0.
    #[error("reports begin with step 1, once it has been resolved")]
    NoReport,

    /// Nothing is signed without the key.
    #[error("this needs the key of the folder's player; give it with --key")]
    NoKey,
    /// Nobody is known to play from this copy.
    #[error("an outbox is one player's; give your key file with --key")]
    NoOwner,
    /// The key given is not the one that plays from it.
    #[error(
        "this folder belongs to the player whose key is {owner}, and this is the wrong key \
         ({yours}); give your own key file with --key"
    )]
    OtherKey {
        /// The owner's fingerprint.
        owner: String,
        /// The given key's.
        yours: String,
    },
    /// A real game would be played with a key that is no secret.
    #[error(
        "this is a demonstration's key, which anyone can work out, so it would protect neither \
         your dice nor your orders; make your own with `adjutant keygen --name \"Your name\"`"
    )]
    DemoKey,
    /// The key's signing record cannot be read.
    #[error(
        "{} is your key's record of what it has signed in this game, and is damaged. Delete it, and \
         it is rebuilt from the journal; then receive the latest mails, those you sent too, before \
         you sign", .0.display()
    )]
    Record(PathBuf),

    /// The seat would be kept for the host's own secret.
    #[error(
        "that is your own key's secret, which the invitation would publish; --opponent takes the \
         `public` line of your opponent's key"
    )]
    SecretAsOpponent,
    /// A game would be continued under another scenario than this, its own.
    #[error("this is a game of the scenario {0}; name that one, or leave out --scenario")]
    OtherScenario(String),
    /// The guest's copy of the old game is under other rules than the invitation.
    #[error("{} is a game under other rules than this invitation's", .0.display())]
    OtherRules(PathBuf),
    /// The mail to join with holds no invitation.
    #[error(
        "this is a later mail of a game, not its invitation; join with the host's first mail, or \
         `receive` this one in the game's folder"
    )]
    LaterMail,
    /// The mail offers each of these games.
    #[error("this mail holds several games; choose with --game ID:\n{0}")]
    SeveralGames(String),
    /// It holds these games, and not the one that was asked for.
    #[error("no game here has the id {0}; there is\n{1}")]
    NoSuchGame(String, String),
    /// The only game that can be read is a stranger's, posted in one mail.
    #[error("{0}\nOne mail here holds another game, for --game: {1}")]
    OnlyIntruder(game::Error, String),
    /// The invitation has been taken up.
    #[error(
        "this game has begun, and both its seats are taken. If one is yours, rebuild your folder \
         with `adjutant -C FOLDER receive FILE`; to watch, use `adjutant verify`"
    )]
    UnderWay,
    /// An answer came with no proposal to answer.
    #[error("no proposal is waiting for your answer; name the mail that holds one")]
    NoProposal,

    /// Every mistake in typed orders.
    #[error("{} in the orders; nothing was signed. Mend and try again", count(.0.len(), "mistake"))]
    Mistakes(Vec<QuotedMistake>),
    /// Orders are stamped for another turn.
    #[error(transparent)]
    OtherTurn(#[from] OtherTurn),
    /// A key file was given as orders.
    #[error("{0} is a key file, not orders; a key is given with --key")]
    KeyAsOrders(String),
    /// A mail was given as orders.
    #[error("{0} is a mail, not orders; a mail is given to `adjutant receive`")]
    MailAsOrders(String),
    /// There is no draft, though perhaps that other file holds orders.
    #[error(
        "there is no {}; `adjutant draft` writes one to edit{}", .0.display(),
        .1.as_ref().map(|name| format!(". To use {name}, name it")).unwrap_or_default()
    )]
    NoDraft(PathBuf, Option<String>),
    /// A draft would overwrite the player's work.
    #[error(
        "{} holds edits that have not been signed, and was left alone; sign it, or delete or \
         rename it to get a fresh draft", .0.display()
    )]
    Edited(PathBuf),
    /// The draft is as it was at that past step.
    #[error(
        "{} is left over from step {}; `adjutant draft` writes this turn's. To give the same orders \
         again, name the file", .0.display(), .1
    )]
    Spent(PathBuf, u64),
    /// Signing the draft alone would leave out orders that lie beside it.
    #[error(
        "{} seems to hold orders for this turn that are not in {}, so nothing was signed; name the \
         file or files that you mean", .beside.display(), .draft.display()
    )]
    Overlooked {
        /// The other file.
        beside: PathBuf,
        /// The game's own draft.
        draft: PathBuf,
    },
    /// A request is blank or a comment, and the move would pass unnoticed.
    #[error(
        "a request starts with what to roll, as in \"2d6 fire on 24.15\"; to pass the move, give none"
    )]
    VoidRequest,
    /// The same of a whole file.
    #[error(
        "{0} holds no request, so nothing was signed; save your requests in it, or pass the move \
         with `adjutant roll pass`"
    )]
    NoRequest(String),
    /// The move would pass while that file holds requests.
    #[error("{} holds requests, and a bare `roll` would pass the move without them", .0.display())]
    WouldPass(PathBuf),

    /// A beacon roll cannot be made or read, for this reason.
    #[error("{0}")]
    Beacon(String),

    /// The turn would publish the key.
    #[error(
        "this turn's words hold your key's secret, and whoever reads it can play as you; take it out"
    )]
    SecretInTurn,
    /// So would that attachment.
    #[error("{0} holds a key's secret, and whoever gets it can play as you; attach another file")]
    KeyAttached(String),
    /// That attachment would publish secret orders.
    #[error(
        "{0} is a draft or tells of one, with your secret and standing orders in the clear; your opponent gets the \
         public ones with the turn, so leave it out"
    )]
    DraftAttached(String),
    /// There are too many.
    #[error("a turn may hold {ATTACHMENTS} attachments at most")]
    TooManyAttached,
}

impl Error {
    /// Whether a proof failed, as against a refusal.
    pub fn is_failed_proof(&self) -> bool {
        match self {
            Error::Store(error) => error.is_failed_proof(),
            Error::Game(error) | Error::Mail(ReadError::Game(error)) => error.is_failed_proof(),
            Error::InFile(_, error) => error.is_failed_proof(),
            _ => false,
        }
    }

    pub(super) fn in_file(name: &str, error: impl Into<Error>) -> Error {
        Error::InFile(name.to_owned(), Box::new(error.into()))
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Error {
        match error {
            store::Error::Game(error) => Error::Game(error),
            other => Error::Store(other),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        Error::Game(refusal.into())
    }
}

/// Something that did not stop the work. Its text may quote a stranger.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// A file gave no mail, or a copy that can be read could not be brought up to date.
    #[error(transparent)]
    Despite(Error),
    /// That file has so many damaged blocks beside whole ones, the first in this way.
    #[error("{0}: passed over {blocks} ({2}); the rest was read", blocks = count(*.1, "damaged block"))]
    Damaged(String, usize, Damage),
    /// A document is no seat's word in this game.
    #[error("passed over: {0}")]
    Skipped(Skipped),
    /// A beacon roll or a round does not count, for this reason.
    #[error("passed over: {0}")]
    Beacon(String),
    /// Somebody else's mail lacks these parts.
    #[error("passed over: {0}")]
    Unfinished(String),
    /// The mail holds that game too.
    #[error("there is another game here, for --game: {0}")]
    OtherGame(String),
    /// An opponent who has seen the dice can leave the player's turn for that step out of an export.
    #[error(
        "this folder knows only the mail that it was given. If you have already sent a turn for \
         step {0}, receive that sent mail before you sign: a second would be a fork"
    )]
    Rebuilt(u64),
    /// The waiting turn for that step has lost to another of the player's own.
    #[error(
        "your opponent has answered another turn of yours for step {0}, and that one stands. The \
         one that was waiting here is withdrawn: never send it, for two would be a fork"
    )]
    Withdrawn(u64),
    /// The mail holds a turn for that step which was taken back, and another has been signed.
    #[error(
        "passed over a turn for step {0} that you took back. Delete the file that holds it, and never \
         send it: beside your later one it would prove a fork"
    )]
    Replaced(u64),
    /// The same, where no other has been signed.
    #[error(
        "the turn for step {0} that you took back is in this mail, so it counts as sent, and stands \
         again. If it never left this machine, delete that file and run `adjutant unsign --never-sent`"
    )]
    Restored(u64),
    /// An export has no room for a fork.
    #[error("the proof of a fork is not in this; send the files in disputes/ too")]
    ForkLeftOut,
    /// Nor for a turn that may never have been sent.
    #[error("a turn that waits for its answer is not in this; only outbox.txt has it")]
    TurnLeftOut,
    /// A replay ends early.
    #[error("the replay shows only what holds: {0}")]
    CutShort(game::Error),
}

impl Warning {
    /// All that concern the player, after the first few about strangers' junk.
    pub fn in_words(warnings: Vec<Warning>) -> Vec<String> {
        use Warning::{Beacon, Damaged, OtherGame, Skipped, Unfinished};
        const MOST_JUNK: usize = 10;
        let is_junk = |it: &_| {
            matches!(it, Beacon(_) | Damaged(..) | OtherGame(_) | Skipped(_) | Unfinished(_))
        };
        let (junk, own): (Vec<_>, Vec<_>) = warnings.into_iter().partition(is_junk);
        let more = junk.len().checked_sub(MOST_JUNK).filter(|more| *more > 0);
        let shown = junk.iter().take(MOST_JUNK).map(Warning::to_string);
        let shown = shown.chain(more.map(|more| format!("passed over {more} more")));
        shown.chain(own.iter().map(Warning::to_string)).collect_vec()
    }
}
