//! What mail that did not join a player's journal means for him: noise, a fork, or a sign that his
//! journal is behind the game.

use super::intake::Intake;
use super::sorting::{self, Sorted};
use super::verify::examine;
use super::{Error, Game, Journal, Post, Refusal, Skip, Skipped, Slot, journal};
use crate::protocol::{Digest, Document, DocumentError, Key};
use crate::rules::RuleSet;
use crate::sorted::SortedMap;

/// Whether a state bears the key's commitment for the following step. Nobody else can make that,
/// so it proves that the key has signed its half of the state's step.
fn bears_commitment(document: &Document, key: &Key) -> bool {
    let Document::State(state) = document else { return false };
    let own = state.seats.values().find(|seat| seat.key == key.public());
    own.is_some_and(|seat| seat.commitment.seed(key, &state.game, state.step + 1).is_some())
}

impl<R: RuleSet> Intake<'_, R> {
    /// Accounts for the rest of the post, once the journal has taken all that it can.
    pub fn account(&mut self, game: &Game<R>) -> Result<(), Error> {
        let judged = self.replaced.iter().chain(&self.receipt.proof);
        let mut sorted = game.sort_post(self.post, &self.journal, judged)?;
        let over = game.is_over(&self.journal)?;
        if over {
            sorted.skipped.extend(sorting::excuse(&mut self.receipt.proof, game.step()));
        }
        self.weed_later(&mut sorted, over)?;

        let me = self.key.public();
        let own = sorted.strays.iter().chain(&sorted.rivals).filter(|doc| doc.signer() == me);
        let unjoined = own.filter_map(Slot::of).min().map(|slot| match slot {
            Slot::State(step) => Refusal::ResolvedOtherwise(step),
            _ => Refusal::Unjoined(slot),
        });
        let barred = unjoined.or(self.answered_another(&sorted)?).map(Error::from);

        let rivals = std::mem::take(&mut sorted.rivals);
        if !rivals.is_empty() && journal::invitation(&self.journal)?.is_some() {
            self.judge_rivals(game, rivals)?;
        } else {
            sorted.strays.extend(rivals);
        }
        self.settle(sorted, Some(game.step()), barred)
    }

    /// Drops the documents from further on that show nothing about the game, and notes the claim
    /// of those that may.
    fn weed_later(&mut self, sorted: &mut Sorted, over: bool) -> Result<(), Error> {
        if sorted.later.is_empty() {
            return Ok(());
        }
        let kept = journal::backwards(&self.journal)?.map_while(Result::ok);
        let seated = sorted.later.iter().chain(&sorted.strays).cloned();
        let places: SortedMap<Digest, _> =
            kept.chain(seated).map(|doc| (doc.digest(), Slot::of(&doc))).collect();
        for document in std::mem::take(&mut sorted.later) {
            let follows = document.predecessor().and_then(|digest| places.get(&digest));
            let misnumbered = follows.is_some_and(|place| *place != Some(Slot::before(&document)));
            if document.signer() == self.key.public() || bears_commitment(&document, self.key) {
                sorted.later.push(document);
            } else if over {
                sorted.skipped.push(Skipped::new(&document, Skip::AfterTheEnd));
            } else if misnumbered || document.kind() == "state" || self.answers.disregard_later {
                sorted.strays.push(document);
            } else {
                self.record.claim(Slot::before(&document));
                sorted.later.push(document);
            }
        }
        Ok(())
    }

    /// The refusal of an answer to a turn of the player's that is not the one waiting here.
    fn answered_another(&mut self, sorted: &Sorted) -> Result<Option<Refusal>, Error> {
        let Some(waiting) = journal::turn(&self.journal, sorted.next.step())? else {
            return Ok(None);
        };
        let is_for_another = |document: &Document| match document {
            Document::State(state) if state.step == waiting.step => {
                bears_commitment(document, self.key)
                    && state.seats.values().all(|seat| seat.commitment != waiting.commitment)
            }
            _ => false,
        };
        let answer = sorted.strays.iter().find(|it| is_for_another(it));
        let answered = answer.filter(|_| waiting.signer() == self.key.public());
        let Some(turn) = answered.and_then(Document::predecessor) else { return Ok(None) };
        self.record.supersede(waiting.step, turn);
        Ok(Some(Refusal::AnsweredAnother(waiting.step)))
    }

    /// Tells a fork of an old step from a faulty document, which takes the whole history.
    fn judge_rivals(&mut self, game: &Game<R>, rivals: Vec<Document>) -> Result<(), Error> {
        let all: Post = journal::documents(&self.journal)?.into_iter().chain(rivals).collect();
        let found = examine::<R>(&all, game.id(), &mut drop)?;
        self.fail(found.proof);
        for proof in found.replaced {
            let kept = proof.evidence.first().and_then(Slot::of).map(|s| self.journal.document(s));
            let quoted = kept.transpose()?.flatten().is_some_and(|kept| self.post.holds(&kept));
            if quoted || !self.journal.added.is_empty() {
                self.replaced.push(proof);
            } else {
                self.fail(Some(proof));
            }
        }
        Ok(())
    }

    /// Refuses mail from further on, and mail that should have brought something and did not.
    /// `barred` is a reason, found already, for the player to sign nothing.
    pub fn settle(
        &mut self,
        sorted: Sorted,
        step: Option<u64>,
        barred: Option<Error>,
    ) -> Result<(), Error> {
        // Going part of the way would let a restored folder sign a step that it has signed before.
        let barred = barred.or_else(|| {
            let missing = sorted.missing()?;
            Some(match self.post.unreadable().iter().find(|skipped| skipped.step > step) {
                Some(skipped) => useless(skipped),
                None => Refusal::FurtherOn(missing).into(),
            })
        });
        match barred {
            Some(refusal) if self.receipt.proof.is_none() => return Err(refusal),
            barred => self.barred = barred,
        }
        let Sorted { known, strays, mut skipped, .. } = sorted;
        skipped.extend(sorting::skipped(&strays, Skip::Stray));
        if self.is_idle() && !self.answers.disregard_later {
            let is_news = |skipped: &&Skipped| match skipped.reason {
                _ if !known => true,
                Skip::OtherGame(_) | Skip::AfterTheEnd => false,
                Skip::Unreadable(_) if skipped.step.is_none() => true,
                _ => skipped.step > step,
            };
            let is_newer = |skipped: &&Skipped| {
                matches!(skipped.reason, Skip::Unreadable(DocumentError::Newer(_)))
            };
            if let Some(skipped) = skipped.iter().find(is_newer).or(skipped.iter().find(is_news)) {
                return Err(useless(skipped));
            }
            if !known && self.replaced.is_empty() {
                return Err(Refusal::Empty.into());
            }
        }
        skipped.extend(sorting::replaced(&self.replaced));
        self.receipt.skipped = skipped;
        Ok(())
    }

    /// Enters what the post proves that the player has signed, whether or not it is kept.
    pub fn remember(&mut self, game: Digest) {
        let proof = self.receipt.proof.iter().filter(|proof| !proof.forfeits());
        let faulty: Post =
            proof.chain(&self.replaced).flat_map(|proof| proof.evidence.clone()).collect();
        for document in self.post.documents().iter().filter(|doc| doc.game() == game) {
            if document.step() == 0 || sorting::is_part_of_offer(document) || faulty.holds(document)
            {
                continue;
            }
            if document.signer() == self.key.public() {
                self.record.notice(document);
            } else if bears_commitment(document, self.key) {
                self.record.reach(Slot::Turn(document.step()));
            }
        }
    }
}

fn useless(skipped: &Skipped) -> Error {
    match &skipped.reason {
        Skip::Unreadable(error) => error.clone().into(),
        _ => Refusal::Useless(skipped.clone()).into(),
    }
}
