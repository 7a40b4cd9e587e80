//! Replaying the ledgers and pledges as far as their keys have been revealed.

use std::collections::BTreeSet;

use super::proof::first_mistake;
use super::{Disclosure, Error, Game, Journal, Offence, Post, Proof, Slot, Step, history, journal};
use crate::collect::CollectVec;
use crate::parallel;
use crate::protocol::{Document, Notice, Revealed, SealKey, Signed};
use crate::rules::{Orders, RuleSet};
use crate::side::Side;
use crate::sorted::SortedSet;

/// What the revealed keys show, step by step.
pub(super) struct Audit<R: RuleSet> {
    keys: Revealed,
    /// The steps whose envelopes are in order.
    sound: BTreeSet<u64>,
    pub disclosures: Vec<Disclosure<R>>,
    /// The envelopes and pledges whose keys are held back.
    pub sealed: Vec<(u64, Side)>,
    /// The sides with an envelope that is not known to be in order.
    pub unproved: SortedSet<Side>,
    /// The first breach.
    pub breach: Option<Proof>,
}

impl<R: RuleSet> Audit<R> {
    pub fn new(keys: Revealed) -> Self {
        Audit {
            keys,
            sound: BTreeSet::new(),
            disclosures: Vec::new(),
            sealed: Vec::new(),
            unproved: SortedSet::new(),
            breach: None,
        }
    }

    pub fn take(&mut self, mut step: Step<R>) -> Result<(), Error> {
        self.hold_to_pledges(&step)?;
        let disclosure = match step.disclosure.take() {
            None => self.open(&step)?,
            open => open,
        };
        match disclosure {
            Some(disclosure) => {
                self.sound.insert(step.number());
                self.disclosures.push(disclosure);
            }
            None => self.unproved.extend(step.turn.sealed.as_ref().map(|_| step.mover())),
        }
        Ok(())
    }

    fn open(&mut self, step: &Step<R>) -> Result<Option<Disclosure<R>>, Error> {
        let (game, turn) = (&step.before, &step.turn);
        let Some(envelope) = &turn.sealed else { return Ok(None) };
        let key_of = |hash| self.keys.get(hash).copied().map(SealKey::from);
        let Some(seal) = key_of(&envelope.key_hash) else {
            self.sealed.push((turn.step, turn.side));
            return Ok(None);
        };
        let earlier = match game.position.sealed.get(&turn.side) {
            None => None,
            Some(held) if self.sound.contains(&held.step) => key_of(&held.envelope.key_hash),
            // The rules are never run on a ledger that they did not write.
            Some(_) => return Ok(None),
        };
        match game.disclose(turn, &seal, earlier.as_ref()) {
            Ok(disclosure) => return Ok(Some(disclosure)),
            Err(why) => self.blame(step, why)?,
        }
        Ok(None)
    }

    fn hold_to_pledges(&mut self, step: &Step<R>) -> Result<(), Error> {
        match step.before.rules.audit(step.before.position(), &step.events, &self.keys) {
            Ok(true) => return Ok(()),
            Ok(false) => self.sealed.push((step.number(), step.mover())),
            Err(mistake) => {
                let orders = Orders { public: step.turn.orders.clone(), ..Orders::default() };
                self.blame(step, first_mistake(&[*mistake], &orders))?;
            }
        }
        self.unproved.insert(step.mover());
        Ok(())
    }

    fn blame(&mut self, Step { before, turn, .. }: &Step<R>, why: String) -> Result<(), Error> {
        let (seat, evidence) = (before.seat(turn.side)?, Document::Turn(turn.clone()));
        let proof = || Proof::new(turn.side, seat, turn.step, Offence::Breach(why), evidence);
        self.breach.get_or_insert_with(proof);
        Ok(())
    }

    /// The ledgers in a game's position that are known to be in order.
    pub fn ledgers(&self, game: &Game<R>) -> Vec<(Side, &R::Ledger)> {
        let latest = |found: &&Disclosure<R>| {
            game.position.sealed.get(&found.side).is_some_and(|held| held.step == found.step)
        };
        self.disclosures
            .iter()
            .filter(latest)
            .map(|found| (found.side, &found.ledger))
            .collect_vec()
    }
}

impl<R: RuleSet> Game<R> {
    /// Audits a journal. Where there are secrets, this plays the whole game again.
    pub(super) fn audit(&self, journal: &dyn Journal) -> Result<Audit<R>, Error> {
        let mut audit = Audit::new(self.revealed(journal)?);
        if self.rules.envelope_bytes().is_some() || self.rules.most_pledges() > 0 {
            let (mut steps, mut audited) = (history::<R>(journal)?, Ok(()));
            let played = parallel::relay(
                |to_audit| steps.try_for_each(|step| step.map(&mut *to_audit)),
                &mut |step| {
                    if audited.is_ok() {
                        audited = audit.take(step);
                    }
                },
            );
            audited.and(played)?;
        }
        Ok(audit)
    }

    /// The seal keys and salts that a journal has published.
    pub(super) fn revealed(&self, journal: &dyn Journal) -> Result<Revealed, Error> {
        let has_pledges = self.rules.most_pledges() > 0;
        let steps = 1..=if has_pledges { journal.latest_step()? } else { 0 };
        let turn =
            |step| journal::turn(journal, step)?.ok_or_else(|| journal::lost(Slot::Turn(step)));
        let turns = steps.map(|step| turn(step).map(Document::Turn));
        Ok(self.keys_in(&self.notices(journal)?, &turns.collect::<Result<Vec<_>, _>>()?))
    }

    /// Those that a post has published. Each proves itself by its hash, whoever sent it.
    pub fn revealed_in(&self, post: &Post) -> Revealed {
        self.keys_in(&self.notices_in(post), post.documents())
    }

    fn keys_in(&self, notices: &[Signed<Notice>], documents: &[Document]) -> Revealed {
        let opened = documents.iter().flat_map(|document| match document {
            Document::Turn(turn) if turn.game == self.id() => self.rules.openings(&turn.orders),
            _ => Vec::new(),
        });
        let keys = notices.iter().flat_map(|notice| &notice.reveal).copied().chain(opened);
        keys.map(|key| (SealKey::from(key).hash(), key)).collect()
    }
}
