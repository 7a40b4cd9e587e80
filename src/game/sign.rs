//! Signing a turn, and taking one back.

use serde_json::json;

use super::sealed::Contents;
use super::{Error, Game, Journal, Record, Refusal, draw, journal};
use crate::limits;
use crate::protocol::{
    Attachment, Commitment, Digest, Document, Envelope, Key, Nonce, Overflow, Packing, Proposal,
    Salt, SealKey, Signed, Standing, Turn, canon,
};
use crate::rules::{Orders, RuleSet};
use crate::side::Side;

/// All that a mover chooses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    /// His orders, in the strict grammar; none with a proposal.
    pub orders: Orders,
    /// What he proposes in their place.
    pub proposal: Option<Proposal>,
    /// A word to the opponent.
    pub note: String,
    /// The files that the opponent must hold before he rolls.
    pub attachments: Vec<Attachment>,
}

impl Draft {
    /// A hash of all that it says, on the state with that digest.
    fn digest(&self, parent: Digest) -> Digest {
        let Draft { orders, proposal, note, attachments } = self;
        let Orders { public, secret, standing, memo } = orders;
        let all = json!([parent, public, secret, standing, memo, proposal, note, attachments]);
        canon::digest("draft", &all)
    }
}

impl From<Orders> for Draft {
    fn from(orders: Orders) -> Draft {
        Draft { orders, ..Draft::default() }
    }
}

impl From<Proposal> for Draft {
    fn from(proposal: Proposal) -> Draft {
        Draft { proposal: Some(proposal), ..Draft::default() }
    }
}

/// The outcome of [`Game::sign`].
#[derive(Clone, Debug)]
pub struct SignedTurn {
    /// The turn, for the journal.
    pub turn: Document,
    /// Whether the journal already holds it, waiting for its answer.
    pub repeated: bool,
}

impl<R: RuleSet> Game<R> {
    /// The side that this key plays, if it may write a turn now.
    pub fn mover(&self, journal: &dyn Journal, key: &Key) -> Result<Side, Error> {
        let side = self.side_played_by(key)?;
        match self.to_move() {
            None => Err(Refusal::Over.into()),
            Some(_) if self.is_over(journal)? => Err(Refusal::Over.into()),
            Some(mover) if mover != side => Err(Refusal::NotYourMove(mover).into()),
            Some(_) => Ok(side),
        }
    }

    /// Makes every check that signing these orders would, and signs nothing.
    pub fn check(&self, journal: &dyn Journal, key: &Key, orders: &Orders) -> Result<(), Error> {
        self.write_turn(journal, key, self.mover(journal, key)?, &orders.clone().into()).map(drop)
    }

    /// Signs the next turn, and enters it in the record. The same draft always gives the same
    /// turn, from any copy of the game, and the record lets no second one out.
    pub fn sign(
        &self,
        journal: &dyn Journal,
        key: &Key,
        record: &mut Record,
        draft: &Draft,
    ) -> Result<SignedTurn, Error> {
        let side = self.mover(journal, key)?;
        let same = |turn: &Signed<Turn>| self.draft_of(turn, key).as_ref() == Some(draft);
        let waiting = journal::turn(journal, self.next_step())?;
        if waiting.as_ref().is_some_and(|turn| !same(turn)) {
            return Err(Refusal::AlreadySigned(self.next_step()).into());
        }
        let repeated = waiting.is_some();
        // A turn that the first release signed had fresh randomness, and cannot be written again.
        let turn = match waiting.or_else(|| record.taken_back(key).into_iter().find(same)) {
            Some(turn) => Document::Turn(turn),
            None => {
                draft.proposal.iter().try_for_each(|it| self.preview(journal, it).map(drop))?;
                let turn = self.write_turn(journal, key, side, draft)?;
                let turn = Document::Turn(Signed::new(turn, key).map_err(Error::Position)?);
                // A turn that the opponent's program could not read must not reach the journal.
                Document::from_value(&turn.to_value())?
            }
        };
        record.permit(journal, &turn)?;
        record.enter(&turn);
        Ok(SignedTurn { turn, repeated })
    }

    /// Frees the next step for another turn. Gives the turn to take out of the journal; none if it
    /// was signed in a copy of the game that is lost.
    pub fn unsign(
        &self,
        journal: &dyn Journal,
        key: &Key,
        record: &mut Record,
    ) -> Result<Option<Document>, Error> {
        if self.to_move() != Some(self.side_played_by(key)?) {
            return Err(Refusal::NothingToUnsign.into());
        }
        let waiting = journal::turn(journal, self.next_step())?;
        record.take_back(self.next_step(), waiting.as_ref())?;
        Ok(waiting.map(Document::Turn))
    }

    /// What the player chose in his turn that waits for its answer, if there is one.
    pub fn waiting_draft(&self, journal: &dyn Journal, key: &Key) -> Result<Option<Draft>, Error> {
        Ok(journal::turn(journal, self.next_step())?.and_then(|turn| self.draft_of(&turn, key)))
    }

    /// What the player chose in a turn of his own on this state.
    fn draft_of(&self, turn: &Signed<Turn>, key: &Key) -> Option<Draft> {
        if turn.parent != self.state().digest() || turn.signer() != key.public() {
            return None;
        }
        let orders = match &turn.sealed {
            None => Orders { public: turn.orders.clone(), ..Orders::default() },
            Some(envelope) => {
                let seal = SealKey::derive(key, &turn.game, turn.step, &turn.parent);
                let contents = self.contents(envelope, &seal, turn.step, turn.side)?;
                contents.with_public(&turn.orders)
            }
        };
        let Turn { proposal, note, attachments, .. } = Turn::clone(turn);
        Some(Draft { orders, proposal, note, attachments })
    }

    fn write_turn(
        &self,
        journal: &dyn Journal,
        key: &Key,
        side: Side,
        draft: &Draft,
    ) -> Result<Turn, Error> {
        let (game, step) = (self.id(), self.next_step());
        let seed = self.seat(side)?.commitment.seed(key, &game, step);
        let occasion = draft.digest(self.state().digest());
        // A clock would make two turns of the same orders, so each repeats the time before it.
        let before = journal::turn(journal, self.step())?;
        let signed_at = before.as_ref().map_or(&self.terms().created, |turn| &turn.signed_at);
        let mut turn = Turn {
            game,
            step,
            parent: self.state().digest(),
            side,
            seed: seed.ok_or(Refusal::CannotOpen("commitment"))?,
            commitment: Commitment::new(key, &game, step + 1, Salt(draw(key, "basis", &occasion))),
            orders: draft.orders.public.clone(),
            signed_at: signed_at.clone(),
            note: draft.note.clone(),
            attachments: draft.attachments.clone(),
            sealed: None,
            standing: None,
            proposal: draft.proposal.clone(),
        };
        within_limits(&turn)?;
        lines_within_limits(&draft.orders.standing)?;
        if draft.proposal.is_some() {
            if draft.orders != Orders::default() {
                return Err(Refusal::Proposal("a proposal stands in place of orders".into()).into());
            }
            return Ok(turn);
        }
        self.rules.check(self.position(), &turn.orders).map_err(Error::Illegal)?;
        match self.rules.envelope_bytes() {
            Some(room) => self.seal(&mut turn, key, &draft.orders, room, &occasion)?,
            None if draft.orders
                == (Orders { public: turn.orders.clone(), ..Orders::default() }) => {}
            None => return Err(Refusal::NoSecrets.into()),
        }
        Ok(turn)
    }

    /// Makes the owner's check, and gives the turn its envelope.
    fn seal(
        &self,
        turn: &mut Turn,
        key: &Key,
        orders: &Orders,
        room: usize,
        occasion: &Digest,
    ) -> Result<(), Error> {
        let rolled = self.papers(key)?.ledger;
        let ledger =
            self.rules.write_checked(&rolled, self.position(), orders).map_err(Error::Illegal)?;
        let salt = Salt(draw(key, "standing", occasion));
        let contents = Contents {
            orders: orders.secret.clone(),
            ledger: canon::to_value(&ledger).map_err(Error::Position)?,
            standing: Standing { salt, orders: orders.standing.clone() },
            memo: orders.memo.clone(),
        };
        let text = contents.text().map_err(Error::Position)?;
        let seal = SealKey::derive(key, &turn.game, turn.step, &turn.parent);
        let full = |Overflow { needed, size }| Refusal::EnvelopeFull { needed, size };
        let padded = self.packing().pack(&text, room).map_err(full)?;
        // Taken from what is sealed, a nonce never serves for two plaintexts under one seal key,
        // even if two programs should deflate one text differently.
        let sealed = match self.packing() {
            Packing::Plain => text.as_bytes(),
            Packing::Deflated => &padded,
        };
        let drawn = draw(key, "envelope", &Digest::of(sealed));
        let nonce = Nonce(std::array::from_fn(|index| drawn[index]));
        let envelope = Envelope::seal(&seal, self.address(turn.step, turn.side), nonce, &padded)
            .ok_or(Refusal::EnvelopeFull { needed: text.len(), size: room })?;
        let key = (!self.terms().sealed_orders).then(|| seal.reveal());
        turn.sealed = Some(Envelope { key, ..envelope });
        turn.standing = Some(contents.standing.hash());
        Ok(())
    }
}

fn at_most(count: usize, most: usize, what: &'static str, unit: &str) -> Result<(), Refusal> {
    if count <= most {
        Ok(())
    } else {
        Err(Refusal::Limit { what, most: format!("{most} {unit}") })
    }
}

pub(super) fn lines_within_limits(lines: &[String]) -> Result<(), Refusal> {
    at_most(lines.len(), limits::ORDER_LINES, "a turn", "lines of orders")?;
    let longest = lines.iter().map(String::len).max().unwrap_or(0);
    at_most(longest, limits::ORDER_LINE_BYTES, "a line of orders", "bytes")
}

pub(super) fn within_limits(turn: &Turn) -> Result<(), Refusal> {
    lines_within_limits(&turn.orders)?;
    at_most(turn.note.chars().count(), limits::NOTE_CHARS, "a note", "characters")?;
    at_most(turn.attachments.len(), limits::ATTACHMENTS, "a turn", "attachments")?;
    let longest = turn.attachments.iter().map(|file| file.name.chars().count()).max().unwrap_or(0);
    at_most(longest, limits::NAME_CHARS, "an attachment's name", "characters")
}
