//! Who has won, and whether that is final.

use std::cmp::Ordering;
use std::fmt;

use super::audit::Audit;
use super::{Disclosure, Game, Proof};
use crate::collect::CollectVec;
use crate::protocol::{Notice, Signed};
use crate::rules::{RuleSet, Score};
use crate::side::Side;
use crate::text::plain;

/// The result of a game that is over. It prints as a harmless phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// None for a draw.
    pub winner: Option<Side>,
    /// Why.
    pub ground: Ground,
    /// Whether something that could change it has yet to verify: the winner's ledger, both in a
    /// draw, or one that the score depends on.
    pub provisional: bool,
    /// The sides that have not revealed all their envelopes.
    pub holding_back: Vec<Side>,
    /// Each override in the envelopes that are open.
    pub overrides: Vec<Override>,
}

/// A command's departure from its order, which the rules allow on its owner's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    /// The step of its turn.
    pub step: u64,
    /// Who gave it.
    pub side: Side,
    /// The secret order in the strict grammar; untrusted text.
    pub order: String,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ground {
    /// It was played out, to this score where points are kept.
    Played(Option<Score>),
    /// The loser resigned; in a draw, both did at the same step.
    Resignation,
    /// The loser signed a fork or a breach at this step.
    Forfeit(u64),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.ground, self.winner) {
            (Ground::Played(Some(score)), _) => f.write_str(&plain(&score.level)),
            (Ground::Played(None), _) => f.write_str("played to the end"),
            (Ground::Resignation, Some(side)) => {
                write!(f, "{side} wins: the {} player resigned", side.opponent())
            }
            (Ground::Forfeit(step), Some(side)) => {
                write!(f, "{side} wins: the {} player forfeits at step {step}", side.opponent())
            }
            (_, None) => f.write_str("a draw: both players resigned at the same step"),
        }
    }
}

impl<R: RuleSet> Game<R> {
    /// The result, if there is one. `fork` is a failed proof in the chain itself.
    pub(super) fn verdict(
        &self,
        notices: &[Signed<Notice>],
        audit: &Audit<R>,
        fork: Option<&Proof>,
    ) -> Option<Verdict> {
        let proofs = fork.into_iter().chain(&audit.breach).filter(|proof| proof.forfeits());
        let (winner, ground) = if let Some(proof) = proofs.min_by_key(|proof| proof.step) {
            (proof.culprit.map(Side::opponent), Ground::Forfeit(proof.step))
        } else if self.to_move().is_none() {
            let score = self.rules.final_score(self.position(), &audit.ledgers(self));
            (score.as_ref().and_then(|score| score.winner), Ground::Played(score))
        } else {
            (self.winner_by_resignation(notices)?, Ground::Resignation)
        };
        let sides = self.rules.sides().into_iter();
        let holds_back = |side: &Side| audit.sealed.iter().any(|(_, owner)| owner == side);
        let scored = match ground {
            Ground::Played(_) => self.rules.score_waits_for(self.position()),
            _ => None,
        };
        let could_change =
            |side: &Side| winner.is_none_or(|won| won == *side) || scored == Some(*side);
        Some(Verdict {
            winner,
            ground,
            provisional: audit.unproved.iter().any(could_change),
            holding_back: sides.filter(holds_back).collect_vec(),
            overrides: self.overrides(&audit.disclosures),
        })
    }

    /// The overrides in these envelopes, in the order given.
    pub fn overrides(&self, disclosures: &[Disclosure<R>]) -> Vec<Override> {
        let mut found = Vec::new();
        for Disclosure { step, side, orders, .. } in disclosures {
            let own = orders.secret.iter().filter(|order| self.rules.is_override(order));
            found.extend(own.map(|order| Override {
                step: *step,
                side: *side,
                order: order.clone(),
            }));
        }
        found
    }

    /// None if nobody has resigned; then the winner, or none for a tie.
    fn winner_by_resignation(&self, notices: &[Signed<Notice>]) -> Option<Option<Side>> {
        let resigned_at = |side| {
            let his = notices.iter().filter(|notice| notice.resign && notice.side == side);
            his.map(|notice| notice.step).min()
        };
        let [one, other] = self.rules.sides();
        match (resigned_at(one), resigned_at(other)) {
            (None, None) => None,
            (first, second) => {
                Some(match first.unwrap_or(u64::MAX).cmp(&second.unwrap_or(u64::MAX)) {
                    Ordering::Less => Some(other),
                    Ordering::Equal => None,
                    Ordering::Greater => Some(one),
                })
            }
        }
    }
}
