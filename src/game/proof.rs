//! Failed proofs: who signed what, at which step.

use std::fmt;

use crate::collect::CollectVec;
use crate::protocol::{Document, Seat};
use crate::rules::{At, Mistake, Orders};
use crate::side::Side;
use crate::text::{excerpt, plain};

/// Something that the protocol forbids, under a player's valid signature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Proof {
    /// His side, where the documents show it.
    pub culprit: Option<Side>,
    /// His side, name and fingerprint, as far as they are known.
    pub who: String,
    /// The step that went wrong.
    pub step: u64,
    /// What he did.
    pub offence: Offence,
    /// What he signed: both documents of a fork, otherwise one.
    pub evidence: Vec<Document>,
}

/// What a player did wrong. Its strings are harmless to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offence {
    /// He signed a document that was the other seat's to sign.
    WrongSeat,
    /// He revealed another seed than he had committed to.
    WrongSeed,
    /// His turn breaks the rules or the protocol, for this reason.
    IllegalTurn(String),
    /// His state is not the one that the rules give, in this respect.
    WrongState(String),
    /// His state leaves out standing orders that the step needs.
    StandingWithheld,
    /// His state opens other standing orders than he had signed.
    StandingChanged,
    /// He signed two documents where there may be one.
    Fork,
    /// His revealed envelope shows this breach of sealed orders.
    Breach(String),
}

impl Proof {
    pub(super) fn new(side: Side, seat: &Seat, step: u64, offence: Offence, of: Document) -> Proof {
        Proof { culprit: Some(side), who: who(side, seat), step, offence, evidence: vec![of] }
    }

    /// Whether it forfeits the game. Any other faulty document may still be replaced.
    pub fn forfeits(&self) -> bool {
        matches!(self.offence, Offence::Fork | Offence::Breach(_))
    }

    /// What he did, without the way out.
    pub fn charge(&self) -> String {
        let Proof { who, step, .. } = self;
        let kind = self.evidence.first().map_or("document", Document::kind);
        let deed = match &self.offence {
            Offence::WrongSeat => {
                format!("signed a {kind} for step {step} that is the other seat's to sign")
            }
            Offence::WrongSeed => format!(
                "signed a {kind} for step {step} with a wrong seed: it does not match the \
                 commitment made for that step"
            ),
            Offence::IllegalTurn(why) => format!("signed an illegal turn for step {step}: {why}"),
            Offence::WrongState(why) => {
                format!("signed a state for step {step} that the rules do not give: {why}")
            }
            Offence::StandingWithheld => format!(
                "signed a state for step {step} without opening the standing orders that it needs"
            ),
            Offence::StandingChanged => format!(
                "opened other standing orders at step {step} than those signed before the dice"
            ),
            Offence::Fork => {
                let both = self.evidence.iter().map(|doc| doc.digest().short()).collect_vec();
                let both = both.join(" and ");
                format!("signed two different {kind}s for step {step} ({both}), which is a fork")
            }
            Offence::Breach(why) => {
                format!("committed a breach of sealed orders at step {step}: {why}")
            }
        };
        format!("{who} {deed}")
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way_out = match self.offence {
            Offence::Fork => {
                "`adjutant verify` on the two documents shows this to anyone. It forfeits the \
                 game, unless the wronged player chooses to play on"
            }
            Offence::Breach(_) => {
                "`adjutant verify` on the game's mails shows this to anyone. It forfeits the game, \
                 unless the wronged player chooses to play on"
            }
            _ => {
                "Keep that mail as the proof. Play goes on once a correct document is sent in \
                 its place"
            }
        };
        write!(f, "{}. {way_out}", self.charge())
    }
}

/// A player as messages name him.
pub(super) fn who(side: Side, seat: &Seat) -> String {
    format!("the {side} player (\"{}\", key {})", plain(&seat.name), seat.key.fingerprint())
}

/// The first of a signed turn's mistakes, with the order that makes it.
pub(super) fn first_mistake(mistakes: &[Mistake], orders: &Orders) -> String {
    let Some(mistake) = mistakes.first() else { return "the rules refuse it".into() };
    let line = match mistake.at {
        At::Public(index) => orders.public.get(index).map(|line| ("order", line)),
        At::Secret(index) => orders.secret.get(index).map(|line| ("secret order", line)),
        At::Standing(index) => orders.standing.get(index).map(|line| ("standing order", line)),
        At::Turn => None,
    };
    let order = line.map(|(kind, line)| format!("the {kind} \"{}\"", excerpt(line)));
    let order = order.unwrap_or_else(|| "the turn".into());
    format!("{order} breaks {}: {}", crate::rules::citation(mistake.rule), excerpt(&mistake.cause))
}
