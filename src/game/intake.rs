//! Following a post from the end of a player's journal, and resolving his opponent's turn.
//!
//! States are signed here in memory. Only [`Intake::run`] lets them out, once all of the post has
//! been accounted for and the signing record agrees.

use std::collections::BTreeMap;

use super::chain::{Candidates, Choice};
use super::journal::{self, Extended};
use super::step::Admitted;
use super::{
    Answers, Error, Game, Journal, Offence, Post, Proof, Receipt, Record, Refusal, Slot, Step,
    Waiting, sorting,
};
use crate::collect::CollectVec;
use crate::limits;
use crate::protocol::{Digest, Document, Key, Notice, Signed, Turn};
use crate::rules::RuleSet;
use crate::text::excerpt;

pub(super) struct Intake<'a, R: RuleSet> {
    pub journal: Extended<'a>,
    pub key: &'a Key,
    pub record: &'a mut Record,
    pub post: &'a Post,
    pub answers: &'a Answers,
    /// Faulty documents that correct ones replace.
    pub replaced: Vec<Proof>,
    /// Why the player may sign nothing, where a failed proof is told in place of that.
    pub barred: Option<Error>,
    /// The states that he has signed here.
    resolved: Vec<Document>,
    pub receipt: Receipt<R>,
}

impl<'a, R: RuleSet> Intake<'a, R> {
    pub fn new(
        journal: &'a dyn Journal,
        key: &'a Key,
        record: &'a mut Record,
        post: &'a Post,
        answers: &'a Answers,
    ) -> Self {
        let (journal, receipt) = (Extended::new(journal), Receipt::default());
        let (replaced, barred, resolved) = Default::default();
        Intake { journal, key, record, post, answers, replaced, barred, resolved, receipt }
    }

    /// Takes in the post for the game with that id, and gives the game afterwards.
    pub fn run(&mut self, id: Digest, game: Option<Game<R>>) -> Result<Option<Game<R>>, Error> {
        if self.answers.disregard_later {
            self.record.disregard_claims();
        }
        let game = self.advance(game).and_then(|game| {
            game.iter().try_for_each(|game| self.account(game))?;
            Ok(game)
        });
        self.remember(id);
        let game = game?;
        if let Err(refusal) = self.permit_resolved() {
            return Err(self.receipt.proof.take().map_or(refusal, Error::from));
        }
        self.record.follow(&self.journal, &self.key.public())?;
        Ok(game)
    }

    fn permit_resolved(&mut self) -> Result<(), Error> {
        if let Some(refusal) = self.barred.take_if(|_| !self.resolved.is_empty()) {
            return Err(refusal);
        }
        let last = journal::last_slot(&self.journal)?;
        self.resolved.iter().try_for_each(|state| match Slot::of(state) == Some(last) {
            true => self.record.permit(&self.journal, state),
            // The post builds on it, so it has been let out before.
            false => Ok(self.record.repeats(state).map(drop)?),
        })
    }

    pub fn into_receipt(self, game: Option<Game<R>>) -> Receipt<R> {
        // Nobody's folder keeps the proof of a fork against himself.
        let fork = self.receipt.proof.iter().filter(|proof| proof.offence == Offence::Fork);
        let evidence = fork.flat_map(|proof| proof.evidence.clone());
        let disputes =
            evidence.filter(|document| document.signer() != self.key.public()).collect_vec();
        Receipt { game, keep: self.journal.added, disputes, ..self.receipt }
    }

    /// Whether the mail has so far brought nothing to store, to blame or to decide.
    pub fn is_idle(&self) -> bool {
        let Receipt { proof, waiting, .. } = &self.receipt;
        self.journal.added.is_empty() && proof.is_none() && waiting.is_none()
    }

    /// Notes a failed proof unless one at an earlier step is known.
    pub fn fail(&mut self, proof: Option<Proof>) {
        let all = self.receipt.proof.take().into_iter().chain(proof);
        self.receipt.proof = all.min_by_key(|proof| proof.step);
    }

    fn take<T>(&mut self, choice: Choice<T>) -> Option<T> {
        self.fail(choice.proof);
        self.replaced.extend(choice.replaced);
        choice.chosen
    }

    /// Follows the post as far as it leads.
    fn advance(&mut self, game: Option<Game<R>>) -> Result<Option<Game<R>>, Error> {
        let Some(mut game) = game.map_or_else(|| self.seat_guest(), |game| Ok(Some(game)))? else {
            return Ok(None);
        };
        let side = game.side_played_by(self.key)?;
        let mut candidates = Candidates::of(game.id(), self.post.documents());
        let opponent = game.seat(side.opponent())?.key;
        for turn in self.record.taken_back(self.key).into_iter().map(Document::Turn) {
            if candidates.answer(turn.digest(), opponent).is_some() && !self.post.holds(&turn) {
                candidates.add(&turn);
            }
        }
        let notices = game.notices_in(self.post);
        let resigned = game.is_over(&self.journal)? || notices.iter().any(|notice| notice.resign);

        while game.to_move().is_some() {
            let Some(mut admitted) = self.next_turn(&game, &candidates)? else { break };
            let answered = candidates.step(&game, &mut admitted)?;
            let disputed = answered.proof.is_some();
            let step = match self.take(answered) {
                Some(step) => step,
                None if admitted.turn.side == side || resigned || disputed => break,
                None => match self.answer(&game, admitted)? {
                    Some(step) => step,
                    None => break,
                },
            };
            game = step.after.clone();
            self.journal.keep(Document::State(game.state().clone()));
            self.receipt.steps.push(step);
        }

        self.keep_notices(notices, game.step())?;
        Ok(Some(game))
    }

    /// Every command reads all the notices in a journal, so no seat may fill it with them.
    fn keep_notices(&mut self, notices: Vec<Signed<Notice>>, step: u64) -> Result<(), Error> {
        let known: Post = self.journal.notices()?.into_iter().collect();
        let mut given = BTreeMap::<_, u64>::new();
        known.documents().iter().for_each(|kept| *given.entry(kept.signer()).or_default() += 1);
        let due = notices.into_iter().filter(|notice| notice.step <= step);
        for notice in due.map(Document::Notice).filter(|notice| !known.holds(notice)) {
            let count = given.entry(notice.signer()).or_default();
            if *count < step + limits::SPARE_NOTICES {
                *count += 1;
                self.journal.keep(notice);
            }
        }
        Ok(())
    }

    /// Opens the game for a host who has only his invitation, or for a player with nothing at all.
    fn seat_guest(&mut self) -> Result<Option<Game<R>>, Error> {
        let me = self.key.public();
        let kept = journal::invitation(&self.journal)?;
        let invitation = kept.clone().map_or_else(|| self.post.invitation_for(&me), Ok)?;
        let host = &invitation.terms.host;
        if kept.is_some() && host.key != me {
            let seats = format!("the key {} and whoever joins", host.key.fingerprint());
            return Err(Refusal::NotSeated { yours: me.fingerprint(), seats }.into());
        }
        let own = Document::Invite(invitation.clone());
        let others = self.post.documents().iter().filter(|doc| !matches!(doc, Document::Invite(_)));
        let candidates = Candidates::of(invitation.game(), others.chain([&own]));
        let opened = self.take(candidates.opening::<R>((host.key != me).then_some(me))?);
        if opened.is_none() && host.key != me {
            return Err(Refusal::NotJoined.into());
        }
        if kept.is_none() {
            self.journal.keep(own);
        }
        let Some((_, game)) = opened else {
            // Until there is an offer, whoever has written may be the guest.
            let offered = self.post.documents().iter().any(|doc| {
                doc.game() == invitation.game() && Slot::of(doc) == Some(Slot::State(0))
            });
            let is_seats = |document: &Document| !offered || document.signer() == me;
            self.settle(
                sorting::sort_unjoined(self.post, invitation.game(), is_seats),
                None,
                None,
            )?;
            return Ok(None);
        };
        self.journal.keep(Document::State(game.state().clone()));
        Ok(Some(game))
    }

    /// The next turn, from the journal or the post; afterwards it is in the journal.
    fn next_turn(
        &mut self,
        game: &Game<R>,
        candidates: &Candidates,
    ) -> Result<Option<Admitted<R>>, Error> {
        let held = journal::turn(&self.journal, game.next_step())?;
        let mut choice = candidates.turn(game, &self.journal, held.as_ref())?;
        let chosen = choice.chosen.as_ref().map(|admitted| Document::Turn(admitted.turn.clone()));
        let Some(held) = held.map(Document::Turn) else {
            chosen.into_iter().for_each(|turn| self.journal.keep(turn));
            return Ok(self.take(choice));
        };
        let chosen = chosen.ok_or_else(|| {
            let file = Slot::Turn(held.step()).file_name();
            Error::Altered(format!("journal/{file} is not the turn that was accepted"))
        })?;
        // His own turn that is in no mail may never have left the machine, and so is no fork yet.
        let is_own = held.signer() == self.key.public();
        let opponent = game.seat(game.side_played_by(self.key)?.opponent())?.key;
        let unsent = is_own
            && !self.post.holds(&held)
            && candidates.answer(held.digest(), opponent).is_none();
        let fork = choice.proof.take_if(|proof| unsent && proof.offence == Offence::Fork);
        if chosen != held {
            // A waiting turn gives way only to one that has been answered.
            self.receipt.withdraw = is_own.then_some(held);
            self.journal.keep(chosen);
        } else if let Some(mailed) = fork.iter().flat_map(|it| &it.evidence).find(|it| **it != held)
        {
            self.record.supersede(held.step(), mailed.digest());
            return Err(Refusal::TwoOfYours(held.step()).into());
        }
        Ok(self.take(choice))
    }

    /// Resolves the opponent's turn, unless it is a proposal that the player has yet to see.
    fn answer(&mut self, game: &Game<R>, admitted: Admitted<R>) -> Result<Option<Step<R>>, Error> {
        let turn = &admitted.turn;
        match (&admitted.proposed, self.answers.accept) {
            (Some(proposed), None) => {
                let (changes, note) = (proposed.changes.clone(), turn.note.clone());
                self.receipt.waiting = Some(Waiting { step: turn.step, changes, note });
                return Ok(None);
            }
            (None, _) if self.answers.no_dice => return Err(Refusal::NoProposal(turn.step).into()),
            _ => self.holds_attachments(turn)?,
        }
        let step = game.resolve_turn(admitted, self.key, self.answers.accept == Some(true))?;
        self.resolved.push(Document::State(step.after.state().clone()));
        Ok(Some(step))
    }

    fn holds_attachments(&self, turn: &Signed<Turn>) -> Result<(), Refusal> {
        let held = &self.answers.attachments;
        turn.attachments.iter().find(|file| !held.contains(&file.sha256)).map_or(Ok(()), |file| {
            let (name, sha256) = (excerpt(&file.name), file.sha256.to_string());
            Err(Refusal::AttachmentMissing { step: turn.step, name, sha256 })
        })
    }

    /// Reveals at the end of the game, and audits whatever has been revealed.
    pub fn conclude(&mut self, game: &Game<R>) -> Result<(), Error> {
        let over = game.is_over(&self.journal)?;
        let may_sign = || self.barred.is_none() && self.record.caught_up(&self.journal).is_ok();
        if over
            && may_sign()
            && let Some(reveal) = game.notice(&self.journal, self.key, false)?
        {
            self.journal.keep(reveal);
        }
        let added = &self.journal.added;
        let opens = |step: &Step<R>| game.rules.exposes_the_past(&step.events);
        let noticed = added.iter().any(|document| matches!(document, Document::Notice(_)));
        if noticed || self.receipt.steps.iter().any(opens) || (over && !added.is_empty()) {
            let audit = game.audit(&self.journal)?;
            if over {
                self.receipt.verdict =
                    game.verdict(&journal::notices(&self.journal)?, &audit, None);
            }
            self.fail(audit.breach);
        }
        Ok(())
    }
}
