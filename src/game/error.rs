//! Why something was not done: unreadable, refused, or a failed proof.

use super::{Proof, Skipped, Slot};
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::limits;
use crate::protocol::{DocumentError, StateFileError};
use crate::rules::Mistake;
use crate::side::Side;
use crate::text::excerpt;

/// All that can go wrong in a game. Its message is harmless to print, and names the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Not a document, or one from a later release.
    #[error(transparent)]
    Document(#[from] DocumentError),
    /// Not a state file, or an altered one.
    #[error(transparent)]
    StateFile(#[from] StateFileError),
    /// The game pins rule code from a later release.
    #[error(
        "this game uses revision {theirs} of its rules, and this program has revision {ours}; \
         upgrade adjutant"
    )]
    NewerRevision {
        /// The game's revision.
        theirs: u32,
        /// This program's.
        ours: u32,
    },
    /// The rules do not take the scenario or the options.
    #[error("the scenario cannot be played: {}", excerpt(&.0.to_string()))]
    Scenario(Fault),
    /// The rules do not take a position.
    #[error("the position cannot be played: {}", excerpt(&.0.to_string()))]
    Position(Fault),
    /// The player's own orders are illegal.
    #[error("these orders are illegal: {}", list_mistakes(.0))]
    Illegal(Vec<Mistake>),
    /// Not now, not this, or not with that key.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The journal or the state file is not what this program wrote.
    #[error(
        "this game's files have been altered: {0}. If only state.toml was touched, delete it and \
         it is rebuilt; otherwise restore the folder, or receive the game's mails into an empty one"
    )]
    Altered(String),
    /// A seat has signed something that the protocol forbids.
    #[error(transparent)]
    Failed(#[from] Box<Proof>),
    /// The [`Journal`](super::Journal) could not be read.
    #[error(transparent)]
    Journal(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Whether a proof failed (exit code 3), as against a refusal (exit code 1).
    pub fn is_failed_proof(&self) -> bool {
        matches!(
            self,
            Error::Failed(_) | Error::Altered(_) | Error::StateFile(StateFileError::Altered(_))
        )
    }
}

impl From<Proof> for Error {
    fn from(proof: Proof) -> Error {
        Error::Failed(Box::new(proof))
    }
}

fn list_mistakes(mistakes: &[Mistake]) -> String {
    let told = mistakes.iter().map(|mistake| {
        excerpt(&format!(
            "{} ({}); {}",
            mistake.cause,
            crate::rules::citation(mistake.rule),
            mistake.remedy
        ))
    });
    told.collect_vec().join(". ")
}

fn indented(lines: &[String]) -> String {
    lines.iter().flat_map(|line| ["\n  ", line]).collect()
}

/// A refusal that blames nobody and changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Refusal {
    #[error("these terms cannot be played: {0}")]
    Terms(String),
    #[error(
        "this invitation is your own, and one key cannot hold both seats; send it to your \
         opponent, or join with another key (--key)"
    )]
    OwnInvitation,
    #[error(
        "this invitation is for the key {invited}, and yours is {yours}; join with that key \
         (--key), or ask the host for a new invitation"
    )]
    NotInvited { invited: String, yours: String },
    #[error(
        "this invitation needs a closer look:{}\nIf you agree to all of that, join again with \
         --accept-custom",
        indented(.0)
    )]
    Custom(Vec<String>),
    #[error(
        "this key ({yours}) has no seat in the game, which is between {seats}; give your own key \
         file with --key"
    )]
    NotSeated { yours: String, seats: String },
    #[error(
        "there is no invitation here, and a game is checked from its start; add the first mail, \
         or ask a player for `adjutant export`"
    )]
    NoInvitation,
    #[error(
        "this mail opens no game that your key plays in. To take up an invitation, use `adjutant \
         join`; to rebuild a lost folder, receive all the game's mails, your own sent ones too"
    )]
    NotJoined,
    #[error("nobody has joined this game yet; send outbox.txt, and receive the answer")]
    NobodyJoined,
    #[error("it is not your move: {0} moves next; receive that mail first")]
    NotYourMove(Side),
    #[error("the game is over; `adjutant status` gives the result")]
    Over,
    #[error(
        "you have already signed another turn for step {0}, and two would be a provable fork; \
         send outbox.txt, or if it never left this machine, run `adjutant unsign --never-sent`"
    )]
    AlreadySigned(u64),
    #[error(
        "you have already signed another turn for step {0}, in another copy of this game, and two \
         would be a provable fork. Catch up: receive the mail that you sent, with all that came \
         after it, or your opponent's `adjutant export`. Only if that turn never left your \
         machine, run `adjutant unsign --never-sent`"
    )]
    SignedElsewhere(u64),
    #[error(
        "you have already signed another result for step {0}, and no step is resolved twice, so \
         nothing was signed. If this is a proposal, give the answer that you gave before. \
         Otherwise your opponent may have changed his turn after seeing the dice: receive his \
         first mail for that step and your answer to it together with this, which proves it"
    )]
    ResolvedOtherwise(u64),
    #[error(
        "you have joined this game before. To rebuild its folder, `adjutant receive` the invitation \
         together with the mails that followed it, your own sent ones too"
    )]
    JoinedBefore,
    #[error(
        "you have signed {0} in a form that does not join this copy of the game, so nothing is \
         signed here. Receive all the game's mails, your own sent ones too, into an empty folder; \
         `adjutant verify` on them shows where they part"
    )]
    Unjoined(Slot),
    #[error(
        "this folder is behind the game, which has reached {0}, and signs nothing until it has \
         caught up. Receive all the later mails together, those you sent too, or your opponent's \
         `adjutant export` with the last mail of each of you"
    )]
    Behind(Slot),
    #[error(
        "by your opponent's mail from further on, the game has reached {0}, so this folder signs \
         nothing until it has caught up. Receive all the later mails together, those you sent \
         too. Only if you are sure that the game never came so far, receive his latest mail with \
         --disregard-later"
    )]
    SaidToBeBehind(Slot),
    #[error(
        "you signed the turn for step {0} that is in this mail, and another is waiting in this \
         folder; sending both would be a provable fork. If the one here was never sent, run \
         `adjutant unsign --never-sent` and receive this mail again"
    )]
    TwoOfYours(u64),
    #[error(
        "your opponent has answered another turn of yours for step {0} than the one waiting here. \
         Never send this folder's outbox.txt: that would be a fork. Receive this mail together \
         with the one that you sent, or with his `adjutant export`"
    )]
    AnsweredAnother(u64),
    #[error(
        "the turn that waits here is not the one that you signed for step {0} in another copy of \
         this game, and sending both would be a fork, so it is left out of the outbox. Receive the \
         mail that you sent, with all that came after it, or your opponent's `adjutant export`"
    )]
    Superseded(u64),
    #[error(
        "a turn of yours for step {0} has been answered, so it cannot be taken back; this folder \
         is behind the game. Receive all the later mails together, those you sent too"
    )]
    Answered(u64),
    #[error(
        "the turn for step {0} is no proposal, so there is nothing to decline, and no die was \
         rolled. To play it, leave out --decline; to undo it, `propose rewind` on your move"
    )]
    NoProposal(u64),
    #[error("you have no signed turn that is waiting for an answer, so there is none to take back")]
    NothingToUnsign,
    #[error("there is nothing to reveal: none of your orders is still sealed")]
    NothingToReveal,
    #[error("{what} may hold {most} at most; shorten it")]
    Limit { what: &'static str, most: String },
    #[error(
        "your secret orders, standing orders and `until` orders need {needed} bytes, and the \
         envelope holds {size}; shorten or drop some of them"
    )]
    EnvelopeFull { needed: usize, size: usize },
    #[error("these rules keep no secrets, so a turn has no sealed or standing orders")]
    NoSecrets,
    #[error(
        "your key does not give the {0} that you signed earlier, so nothing was revealed; that \
         document was not written by this program. `new --from` can continue the position"
    )]
    CannotOpen(&'static str),
    #[error("this cannot be proposed: {0}")]
    Proposal(String),
    #[error("the game has no step {wanted}; its latest is step {latest}")]
    NoSuchStep { wanted: u64, latest: u64 },
    #[error(
        "this mail is from further on in the game: it needs {0} first. Receive the missing mail \
         with it, your own sent mail too if this folder was restored, or ask your opponent for \
         `adjutant export`"
    )]
    FurtherOn(String),
    #[error("the game goes on after a gap: {0} must be added before the rest can be checked")]
    Gap(String),
    #[error(
        "the players have signed documents that do not join this chain: {0}. A post has been \
         replaced or left out, or a player has signed on a game of his own making; ask both for \
         `adjutant export`, and verify those with this"
    )]
    Strays(String),
    #[error(
        "the turn for step {step} is bound to the file \"{name}\" (SHA-256 {sha256}), and no die \
         is rolled until you hold it; receive the mail again with --attach FILE"
    )]
    AttachmentMissing { step: u64, name: String, sha256: String },
    #[error("{0}")]
    MissingPart(String),
    #[error("nothing here can be used: {0}")]
    Useless(Skipped),
    #[error("there is no document here; check that this is the mail you meant")]
    Empty,
    #[error(
        "this state file bears neither your signature nor your `checked` line, so its position \
         may be forged; use a state file that your own program wrote"
    )]
    Unvouched,
    #[error("these files hold no turn of your opponent's that follows on state {0}; add that mail")]
    NothingToResolve(u64),
    #[error(
        "the turn for step {step} is a proposal:{}\nRun the command again with --accept or \
         --decline",
        indented(.changes)
    )]
    Undecided { step: u64, changes: Vec<String> },
    #[error(
        "the turn proposes a rewind to step {0}, which is checked against the journal; add every \
         turn and state from that state on"
    )]
    RewindUnchecked(u64),
    #[error("one command reads {} documents at most; give it fewer mails", limits::DOCUMENTS)]
    TooManyDocuments,
}
