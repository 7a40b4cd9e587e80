//! What one key has signed in one game, kept apart from every copy of that game.
//!
//! A journal can be restored from a backup, so it cannot be trusted to remember. The record can
//! only grow, and nothing is signed that contradicts it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Error, Journal, Post, Refusal, Slot, journal};
use crate::collect::CollectVec;
use crate::protocol::{Digest, Document, Key, PublicKey, Signed, Turn};

/// How many turns that were taken back are remembered.
const TAKEN_BACK: usize = 32;

/// One key's signing record for one game. Store it before any signature is let out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The game is known to have come so far.
    reached: Option<Slot>,
    /// The opponent's word alone says that it has come so far.
    claimed: Option<Slot>,
    /// The digest of each turn and state.
    signed: BTreeMap<Slot, Digest>,
    /// Turns that were taken back, in case one slipped out and is answered, or lies among the
    /// player's saved mail. Without their signatures they prove nothing.
    taken_back: Vec<Turn>,
}

impl Record {
    /// Enters whatever a player's journal holds that the record lacks. This rebuilds a lost one.
    pub fn follow(&mut self, journal: &dyn Journal, player: &PublicKey) -> Result<(), Error> {
        let mut answered = false;
        // A loose state file has no journal behind it, so the chain may stop short.
        for document in journal::backwards(journal)?.map_while(Result::ok) {
            let Some(slot) = Slot::of(&document).filter(|slot| *slot != Slot::Invite) else {
                break;
            };
            if let Slot::State(_) = slot {
                self.reach(slot);
            }
            if document.signer() != *player {
                answered = true;
                continue;
            }
            match self.signed.get(&slot) {
                Some(digest) if *digest == document.digest() => break,
                Some(_) if !(answered && is_settled_by_answer(slot)) => {}
                _ => self.enter(&document),
            }
        }
        Ok(())
    }

    /// Checks that a turn or state may be let out as the next document of a journal, or its last.
    pub(super) fn permit(&self, journal: &dyn Journal, document: &Document) -> Result<(), Error> {
        match self.repeats(document)? {
            true => Ok(()),
            false => self.caught_up(journal),
        }
    }

    /// Whether this very document was signed before. Another in its place is a refusal.
    pub(super) fn repeats(&self, document: &Document) -> Result<bool, Refusal> {
        match Slot::of(document).and_then(|slot| self.signed.get_key_value(&slot)) {
            Some((_, digest)) if *digest == document.digest() => Ok(true),
            Some((Slot::Turn(step), _)) => Err(Refusal::SignedElsewhere(*step)),
            Some((Slot::State(0), _)) => Err(Refusal::JoinedBefore),
            Some((slot, _)) => Err(Refusal::ResolvedOtherwise(slot.step())),
            None => Ok(false),
        }
    }

    /// Checks that a journal holds all that has been signed, and all that its owner has been shown.
    pub fn caught_up(&self, journal: &dyn Journal) -> Result<(), Error> {
        let last = journal::last_slot(journal)?;
        // Each document names the one before it, so the latest that both know settles the rest.
        let mut binding = self.signed.range(..=last).rev();
        if let Some((slot, digest)) =
            binding.find(|(slot, _)| **slot == last || !is_settled_by_answer(**slot))
            && journal.document(*slot)?.is_some_and(|kept| kept.digest() != *digest)
        {
            return Err(match *slot {
                Slot::Turn(step) => Refusal::Superseded(step),
                slot => Refusal::Unjoined(slot),
            }
            .into());
        }
        match (self.furthest(), self.claimed) {
            (Some(slot), _) if slot > last => Err(Refusal::Behind(slot).into()),
            (_, Some(slot)) if slot > last => Err(Refusal::SaidToBeBehind(slot).into()),
            _ => Ok(()),
        }
    }

    fn furthest(&self) -> Option<Slot> {
        self.signed.keys().next_back().copied().max(self.reached)
    }

    /// Notes one of the player's own documents as the one for its place.
    pub(super) fn enter(&mut self, document: &Document) {
        self.signed.extend(Slot::of(document).zip(Some(document.digest())));
        if let Document::Turn(turn) = document {
            self.taken_back.retain(|old| *old != **turn);
        }
    }

    /// Notes one that came in the mail, unless its place is taken.
    pub(super) fn notice(&mut self, document: &Document) {
        if Slot::of(document).is_some_and(|slot| !self.signed.contains_key(&slot)) {
            self.enter(document);
        }
    }

    /// Notes that the turn of a step is the one with this digest, which the journal lacks.
    pub(super) fn supersede(&mut self, step: u64, turn: Digest) {
        self.signed.insert(Slot::Turn(step), turn);
    }

    pub(super) fn reach(&mut self, slot: Slot) {
        self.reached = self.reached.max(Some(slot));
    }

    pub(super) fn claim(&mut self, slot: Slot) {
        self.claimed = self.claimed.max(Some(slot));
    }

    pub(super) fn disregard_claims(&mut self) {
        self.claimed = None;
    }

    /// Frees a step for another turn. `waiting` is the one in the journal, unless that was lost.
    pub(super) fn take_back(
        &mut self,
        step: u64,
        waiting: Option<&Signed<Turn>>,
    ) -> Result<(), Refusal> {
        let slot = Slot::Turn(step);
        if self.furthest() > Some(slot) {
            return Err(Refusal::Answered(step));
        }
        let recorded = self.signed.get(&slot).copied();
        let digest = waiting.map(Signed::digest).or(recorded).ok_or(Refusal::NothingToUnsign)?;
        if recorded == Some(digest) {
            self.signed.remove(&slot);
        }
        waiting.into_iter().for_each(|turn| self.set_aside(turn));
        Ok(())
    }

    /// Keeps the unsigned body of a turn that was taken back.
    pub fn set_aside(&mut self, turn: &Turn) {
        if !self.has_taken_back(turn) {
            self.taken_back.push(turn.clone());
            self.taken_back.drain(..self.taken_back.len().saturating_sub(TAKEN_BACK));
        }
    }

    /// Whether that turn was taken back, from any copy of the game.
    pub fn has_taken_back(&self, turn: &Turn) -> bool {
        self.taken_back.contains(turn)
    }

    /// Takes out of a post each turn that was taken back and signed anew, unless the opponent has
    /// answered it. Gives their steps.
    pub fn clear_replaced(&self, post: &mut Post) -> Vec<u64> {
        let is_answered = |turn: Digest| {
            post.documents()
                .iter()
                .any(|it| matches!(it, Document::State(state) if state.turn == turn))
        };
        let is_replaced = |it: &&Document| {
            matches!(it, Document::Turn(turn) if self.has_taken_back(turn))
                && self.repeats(it).is_err()
                && !is_answered(it.digest())
        };
        let replaced = post.documents().iter().filter(is_replaced).cloned().collect_vec();
        replaced.iter().for_each(|turn| post.remove(turn));
        replaced.iter().map(Document::step).collect_vec()
    }

    /// Those turns as they were when they were signed.
    pub(super) fn taken_back(&self, key: &Key) -> Vec<Signed<Turn>> {
        self.taken_back.iter().filter_map(|turn| Signed::new(turn.clone(), key).ok()).collect_vec()
    }
}

/// Of two turns or offers to join, the one that the opponent answers is the game's. A state is
/// never given up for another: that would let him choose between two sets of dice.
fn is_settled_by_answer(slot: Slot) -> bool {
    matches!(slot, Slot::Turn(_) | Slot::State(0))
}
