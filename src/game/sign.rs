//! Signing a turn, and taking one back.

use super::sealed::Contents;
use super::{Error, Game, Journal, Moment, Refusal, journal};
use crate::limits;
use crate::protocol::{
    Attachment, Commitment, Document, Envelope, Key, Nonce, Proposal, Salt, SealKey, Signed,
    Standing, Turn, canon,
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
        let moment = Moment { now: chrono::DateTime::UNIX_EPOCH, random: [0; 32] };
        self.write_turn(key, self.mover(journal, key)?, &orders.clone().into(), &moment).map(drop)
    }

    /// Signs the next turn. The same draft gives the turn that is already waiting, or one that was
    /// taken back, and never a second one.
    pub fn sign(
        &self,
        journal: &dyn Journal,
        key: &Key,
        draft: &Draft,
        moment: &Moment,
    ) -> Result<SignedTurn, Error> {
        let side = self.mover(journal, key)?;
        if let Some(waiting) = journal::turn(journal, self.next_step())? {
            if self.draft_of(&waiting, key).as_ref() != Some(draft) {
                return Err(Refusal::AlreadySigned(waiting.step).into());
            }
            return Ok(SignedTurn { turn: Document::Turn(waiting), repeated: true });
        }
        let same = |document: &Document| match document {
            Document::Turn(old) => self.draft_of(old, key).as_ref() == Some(draft),
            _ => false,
        };
        if let Some(turn) = journal.withdrawn()?.into_iter().find(same) {
            return Ok(SignedTurn { turn, repeated: false });
        }
        if let Some(proposal) = &draft.proposal {
            self.preview(journal, proposal)?;
        }
        let turn = self.write_turn(key, side, draft, moment)?;
        let turn = Document::Turn(Signed::new(turn, key).map_err(Error::Position)?);
        // A turn that the opponent's program could not read must not reach the journal.
        Ok(SignedTurn { turn: Document::from_value(&turn.to_value())?, repeated: false })
    }

    /// The player's waiting turn, to move from the journal's chain to its withdrawn turns.
    pub fn unsign(&self, journal: &dyn Journal, key: &Key) -> Result<Document, Error> {
        self.side_played_by(key)?;
        let waiting = journal::turn(journal, self.next_step())?;
        let own = waiting.filter(|turn| turn.signer() == key.public());
        Ok(Document::Turn(own.ok_or(Refusal::NothingToUnsign)?))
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
                let contents = Contents::open(envelope, &seal, self.address(turn.step, turn.side))?;
                contents.with_public(&turn.orders)
            }
        };
        let Turn { proposal, note, attachments, .. } = Turn::clone(turn);
        Some(Draft { orders, proposal, note, attachments })
    }

    fn write_turn(
        &self,
        key: &Key,
        side: Side,
        draft: &Draft,
        moment: &Moment,
    ) -> Result<Turn, Error> {
        let (game, step) = (self.id(), self.next_step());
        let seed = self.seat(side)?.commitment.seed(key, &game, step);
        let mut turn = Turn {
            game,
            step,
            parent: self.state().digest(),
            side,
            seed: seed.ok_or(Refusal::CannotOpen("commitment"))?,
            commitment: Commitment::new(key, &game, step + 1, Salt(moment.draw(key, "basis"))),
            orders: draft.orders.public.clone(),
            signed_at: moment.now.into(),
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
            Some(size) => self.seal(&mut turn, key, &draft.orders, size, moment)?,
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
        size: usize,
        moment: &Moment,
    ) -> Result<(), Error> {
        let rolled = self.papers(key)?.ledger;
        let ledger = self.rules.write(&rolled, self.position(), orders).map_err(Error::Illegal)?;
        let salt = Salt(moment.draw(key, "standing"));
        let contents = Contents {
            orders: orders.secret.clone(),
            ledger: canon::to_value(&ledger).map_err(Error::Position)?,
            standing: Standing { salt, orders: orders.standing.clone() },
            memo: orders.memo.clone(),
        };
        let text = contents.text().map_err(Error::Position)?;
        let seal = SealKey::derive(key, &turn.game, turn.step, &turn.parent);
        let drawn = moment.draw(key, "envelope");
        let nonce = Nonce(std::array::from_fn(|index| drawn[index]));
        let envelope =
            Envelope::seal(&seal, self.address(turn.step, turn.side), nonce, &text, size)
                .ok_or(Refusal::EnvelopeFull { needed: text.len(), size })?;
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
