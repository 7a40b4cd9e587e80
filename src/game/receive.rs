//! Taking in mail, into a journal or on loose files.

use super::intake::Intake;
use super::{
    Error, Game, Journal, MemoryJournal, Post, Proof, Record, Refusal, Skipped, Step, Verdict,
    journal,
};
use crate::protocol::{Digest, Document, Key, StateFile};
use crate::rules::RuleSet;
use crate::sorted::SortedMap;

/// What the reader brings beside the mail.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// His answer to a proposal, in this mail or waiting in the journal.
    pub accept: Option<bool>,
    /// He means only to answer a proposal, so a turn of orders is refused.
    pub no_dice: bool,
    /// He vouches that the game has gone no further than this, whatever his opponent has signed.
    pub disregard_later: bool,
    /// The SHA-256 of each attached file that he holds.
    pub attachments: Vec<Digest>,
}

/// A proposal that is in the journal and waits for `--accept` or `--decline`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiting {
    /// Its step.
    pub step: u64,
    /// What it would change, in harmless lines.
    pub changes: Vec<String>,
    /// The mover's note; untrusted text.
    pub note: String,
}

/// What [`receive`] made of some mail. Store `withdraw`, `keep` and `disputes` in one transaction,
/// even when there is a `proof`: all that came before it was sound.
pub struct Receipt<R: RuleSet> {
    /// The game afterwards; none while nobody has joined.
    pub game: Option<Game<R>>,
    /// The player's own waiting turn, to take out of the journal first: the opponent has
    /// answered another that he signed for that step. Warn him that sending both is a fork.
    pub withdraw: Option<Document>,
    /// New documents for the journal, in order, with the player's own new state and notice.
    pub keep: Vec<Document>,
    /// Both documents of a fork, for `disputes/`.
    pub disputes: Vec<Document>,
    /// The steps completed, to report.
    pub steps: Vec<Step<R>>,
    /// A proposal to show.
    pub waiting: Option<Waiting>,
    /// What was passed over, to mention.
    pub skipped: Vec<Skipped>,
    /// Nothing was new, and our answer has not been built upon: say "send outbox.txt again".
    pub resend: bool,
    /// The result, if the game is over and this mail brought anything.
    pub verdict: Option<Verdict>,
    /// A failed proof, for exit code 3.
    pub proof: Option<Proof>,
}

impl<R: RuleSet> Default for Receipt<R> {
    fn default() -> Self {
        Receipt {
            game: None,
            withdraw: None,
            keep: Vec::new(),
            disputes: Vec::new(),
            steps: Vec::new(),
            waiting: None,
            skipped: Vec::new(),
            resend: false,
            verdict: None,
            proof: None,
        }
    }
}

/// Extends a player's journal with whatever in the post follows on it, his own sent mail included.
/// `game` is what [`open`](super::open) gave; with an empty journal the post must hold the
/// invitation. An error means that no seed has been revealed, and only the record is to be stored.
pub fn receive<R: RuleSet>(
    game: Option<Game<R>>,
    journal: &dyn Journal,
    key: &Key,
    record: &mut Record,
    post: &Post,
    answers: &Answers,
) -> Result<Receipt<R>, Error> {
    let id = match &game {
        Some(game) => game.id(),
        None => journal::invitation(journal)?
            .map_or_else(|| post.invitation_for(&key.public()), Ok)?
            .game(),
    };
    let mut intake = Intake::new(journal, key, record, post, answers);
    let game = intake.run(id, game)?;
    game.iter().try_for_each(|game| intake.conclude(game))?;
    intake.receipt.resend =
        intake.is_idle() && !journal::outbox(journal, &key.public())?.is_empty();
    Ok(intake.into_receipt(game))
}

/// [`receive`] on loose files: checks what comes before the opponent's turn and resolves it.
pub fn resolve<R: RuleSet>(
    file: StateFile,
    key: &Key,
    record: &mut Record,
    post: &Post,
    answers: &Answers,
) -> Result<Step<R>, Error> {
    let vouched = file.vouched_for_by(&key.public());
    let game = Game::<R>::from_state_file(file)?;
    let side = game.side_played_by(key)?;
    if !vouched {
        return Err(Refusal::Unvouched.into());
    }
    let journal = ancestors(&game, post);
    let mut intake = Intake::new(&journal, key, record, post, answers);
    let game = intake.run(game.id(), Some(game.clone()))?.unwrap_or(game);
    let Receipt { steps, waiting, proof, .. } = intake.into_receipt(None);
    if let Some(proof) = proof {
        return Err(proof.into());
    }
    if let Some(Waiting { step, changes, .. }) = waiting {
        return Err(Refusal::Undecided { step, changes }.into());
    }
    let resolved = steps.into_iter().rfind(|step| step.mover() != side);
    Ok(resolved.ok_or(Refusal::NothingToResolve(game.step()))?)
}

/// A state and as much of the chain behind it as the post holds, found by digest.
fn ancestors<R: RuleSet>(game: &Game<R>, post: &Post) -> MemoryJournal {
    let seated = post.documents().iter().filter(|doc| game.side_of(&doc.signer()).is_some());
    let by_digest: SortedMap<_, _> = seated.map(|document| (document.digest(), document)).collect();
    let mut journal = MemoryJournal::default();
    let mut next = Some(Document::State(game.state().clone()));
    while let Some(document) = next {
        next = document.predecessor().and_then(|digest| by_digest.get(&digest).copied().cloned());
        journal.keep(document);
    }
    journal
}
