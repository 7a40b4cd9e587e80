//! Checking a whole game without a key, from documents in any order.

use super::audit::Audit;
use super::chain::{Candidates, Choice};
use super::sorting::{self, Sorted};
use super::{
    Disclosure, Error, Game, MemoryJournal, Post, Proof, Refusal, Skip, Skipped, Slot, Step, Tally,
    Verdict, journal,
};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::Roll;
use crate::parallel;
use crate::protocol::{Digest, Document, Revealed};
use crate::rules::RuleSet;
use crate::side::Side;

/// How far a verification has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Steps checked.
    pub done: u64,
    /// Steps that there seem to be.
    pub total: u64,
}

/// A public die.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicRoll {
    /// Its step.
    pub step: u64,
    /// Whose turn that was.
    pub mover: Side,
    /// The die; its purpose is untrusted text.
    pub roll: Roll,
}

/// All that a pile of documents proves about one game.
pub struct Verification<R: RuleSet> {
    /// The game at the last state that holds; none if nobody has joined.
    pub game: Option<Game<R>>,
    /// The chain that holds, for its [`history`](super::history()) or its [`Game::status`].
    pub journal: MemoryJournal,
    /// Every public die, in the order drawn.
    pub rolls: Vec<PublicRoll>,
    /// Those dice by side and kind.
    pub tallies: Vec<Tally>,
    /// The step and owner of each envelope that is still sealed.
    pub sealed: Vec<(u64, Side)>,
    /// The envelopes that are open and in order, by step.
    pub disclosures: Vec<Disclosure<R>>,
    /// What was passed over.
    pub skipped: Vec<Skipped>,
    /// The result, if the game is over or forfeit.
    pub verdict: Option<Verdict>,
    /// The first thing that went wrong: a failed proof, or a seat's documents that do not join.
    pub error: Option<Error>,
}

impl<R: RuleSet> Verification<R> {
    /// Whether everything that the players signed holds.
    pub fn ok(&self) -> bool {
        self.error.is_none()
    }

    /// The number of steps that hold.
    pub fn steps(&self) -> u64 {
        self.game.as_ref().map_or(0, Game::step)
    }
}

/// Checks the game with that id, one of [`Post::invitations`], in time linear in the post.
/// `watch` sees each step as it passes. An error means that the game cannot be read at all.
pub fn verify<R: RuleSet>(
    post: &Post,
    id: Digest,
    watch: &mut dyn FnMut(&Step<R>, Progress),
) -> Result<Verification<R>, Error> {
    let states = post.documents().iter().filter(|doc| doc.game() == id && doc.kind() == "state");
    let total = states.count().saturating_sub(1) as u64;
    let (mut rolls, mut audit, mut audited) = (Vec::new(), None, Ok(()));
    let follow = |to_audit: &mut dyn FnMut(Step<R>)| {
        examine::<R>(post, id, &mut |mut step| {
            let (number, mover) = (step.number(), step.mover());
            watch(&step, Progress { done: number, total: total.max(number) });
            let public = |roll| PublicRoll { step: number, mover, roll };
            rolls.extend(step.dice.rolls.drain(..).map(public));
            to_audit(step);
        })
    };
    // No step waits for the audit of the one before it.
    let chain = parallel::relay(follow, &mut |step| {
        if audited.is_ok() {
            let keys = || Audit::new(step.before.revealed_in(post));
            audited = audit.get_or_insert_with(keys).take(step);
        }
    });
    let mut chain = audited.and(chain)?;
    let mut audit = audit.unwrap_or_else(|| Audit::new(Revealed::new()));

    let mut sorted = chain.sort_post(post, id)?;
    let unjoined = chain.unjoined(&sorted);
    let mut verdict = None;
    if let Some(game) = &chain.game {
        let notices = game.notices_in(post);
        verdict = game.verdict(&notices, &audit, chain.proof.as_ref());
        notices.into_iter().for_each(|notice| chain.journal.keep(Document::Notice(notice)));
    }
    // What does not join could hold another ending.
    if let Some(verdict) = verdict.as_mut().filter(|_| chain.proof.is_none()) {
        verdict.provisional |= unjoined.is_some();
    }
    sorted.skipped.extend(sorting::replaced(&chain.replaced));
    let proof = chain.proof.into_iter().chain(audit.breach.take()).min_by_key(|p| p.step);
    Ok(Verification {
        game: chain.game,
        journal: chain.journal,
        tallies: Tally::of(&rolls),
        rolls,
        sealed: audit.sealed,
        disclosures: audit.disclosures,
        skipped: sorted.skipped,
        verdict,
        error: proof.map(Error::from).or(unjoined.map(Error::from)),
    })
}

/// The chain that the candidates hold.
pub(super) struct Chain<R: RuleSet> {
    game: Option<Game<R>>,
    journal: MemoryJournal,
    /// The first fork, or faulty document that nothing replaces.
    pub proof: Option<Proof>,
    /// Faulty documents that correct ones replace.
    pub replaced: Vec<Proof>,
}

impl<R: RuleSet> Chain<R> {
    fn take<T>(&mut self, choice: Choice<T>) -> Option<T> {
        self.proof = self.proof.take().or(choice.proof);
        self.replaced.extend(choice.replaced);
        choice.chosen
    }

    /// Sorts the rest of the post, and sets aside all that is held against nobody.
    fn sort_post(&mut self, post: &Post, id: Digest) -> Result<Sorted, Error> {
        let Some(game) = &self.game else {
            let invitation = journal::invitation(&self.journal)?.ok_or(Refusal::NoInvitation)?;
            let (host, invited) = (invitation.signer(), invitation.terms.opponent);
            let is_seats = |it: &Document| it.signer() == host || Some(it.signer()) == invited;
            // A stranger's faulty offer takes no seat, and spoils no thread.
            self.proof.take_if(|proof| !proof.evidence.iter().any(is_seats));
            return Ok(sorting::sort_unjoined(post, id, is_seats));
        };
        let mut sorted =
            game.sort_post(post, &self.journal, self.replaced.iter().chain(&self.proof))?;
        if !game.notices_in(post).iter().any(|notice| notice.resign && notice.step <= game.step()) {
            return Ok(sorted);
        }
        sorted.skipped.extend(sorting::excuse(&mut self.proof, game.step()));
        // One player alone cannot carry a game on past a resignation. If both have, or one has
        // answered a turn that is not here, the resignation is not how the game went.
        let is_past = |document: &Document| document.step() > game.step();
        let mut past =
            sorted.strays.iter().chain(&sorted.later).filter(|it| is_past(it)).peekable();
        let signer = past.peek().map(|document| document.signer());
        let answer = Some(Slot::State(game.next_step()));
        if past.all(|it| Some(it.signer()) == signer && Slot::of(it) != answer) {
            let mut past = std::mem::take(&mut sorted.later);
            past.extend(sorted.strays.extract_if(.., |document| is_past(document)));
            sorted.skipped.extend(sorting::skipped(&past, Skip::AfterTheEnd));
        }
        Ok(sorted)
    }

    /// The finding, if the seats have signed anything that does not join.
    fn unjoined(&self, sorted: &Sorted) -> Option<Refusal> {
        const NAMED: usize = 4;
        if sorted.strays.is_empty() && sorted.rivals.is_empty() {
            return sorted.missing().map(Refusal::Gap);
        }
        let mut all =
            [&sorted.rivals, &sorted.strays, &sorted.later].into_iter().flatten().collect_vec();
        all.arrange_by(|document| Slot::before(document));
        let name = |document: &&Document| {
            let side = self.game.as_ref().and_then(|game| game.side_of(&document.signer()));
            let side = side.map(|side| format!("{side} ")).unwrap_or_default();
            format!("the {side}{} of step {}", document.kind(), document.step())
        };
        let named = all.iter().take(NAMED).map(name);
        let more = (all.len() > NAMED).then(|| format!("and {} more", all.len() - NAMED));
        Some(Refusal::Strays(named.chain(more).collect_vec().join(", ")))
    }
}

/// Follows a game through a post, and hands over each step that holds.
pub(super) fn examine<R: RuleSet>(
    post: &Post,
    id: Digest,
    each: &mut dyn FnMut(Step<R>),
) -> Result<Chain<R>, Error> {
    let candidates = Candidates::of(id, post.documents());
    let journal = MemoryJournal::default();
    let mut chain = Chain { game: None, journal, proof: None, replaced: Vec::new() };
    let Some((invitation, mut game)) = chain.take(candidates.opening::<R>(None)?) else {
        let invite = post.documents().iter().find(|doc| doc.game() == id && doc.kind() == "invite");
        chain.journal.keep(invite.ok_or(Refusal::NoInvitation)?.clone());
        return Ok(chain);
    };
    chain.journal.keep(Document::Invite(invitation));
    chain.journal.keep(Document::State(game.state().clone()));
    while game.to_move().is_some() {
        let Some(mut admitted) = chain.take(candidates.turn(&game, &chain.journal, None)?) else {
            break;
        };
        chain.journal.keep(Document::Turn(admitted.turn.clone()));
        let Some(step) = chain.take(candidates.step(&game, &mut admitted)?) else { break };
        game = step.after.clone();
        chain.journal.keep(Document::State(game.state().clone()));
        each(step);
    }
    chain.game = Some(game);
    Ok(chain)
}
