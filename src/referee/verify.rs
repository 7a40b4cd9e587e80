//! Checking a whole game with no key.

use super::{Die, Error, Mail};
use crate::collect::CollectVec;
use crate::game::{self, Override, Refusal};
use crate::protocol::Digest;
use crate::rule_sets::{Rules, under_rules};
use crate::text::plain;

/// What some mail proves about a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The game's id, in hex.
    pub game: String,
    /// How many steps hold.
    pub steps: u64,
    /// How many of them have secret orders that are not yet revealed, and so not yet checked.
    pub sealed_steps: usize,
    /// The public dice of those steps, in the order drawn.
    pub dice: Vec<Die>,
    /// The result in words, if the game is over or forfeit.
    pub result: Option<String>,
    /// The winning side, such as `union`; none in a draw, and while the game goes on.
    pub winner: Option<String>,
    /// Whether the result waits for the reveal of sealed orders.
    pub provisional: bool,
    /// Each revealed departure from written orders that rests on its owner's word, as one line.
    pub overrides: Vec<String>,
    /// The first thing that went wrong: a failed proof, or a player's documents that do not join.
    pub fault: Option<Error>,
}

/// Checks every signature, seed and result of a game, as `adjutant verify` does. Of several games
/// in the mail it takes the one that the most blocks carry.
///
/// An error means that there is no game to check. What is wrong with a game is its
/// [`fault`](Verification::fault).
// Inline for the same reason as `resolve`.
#[inline]
pub fn verify(mail: &Mail) -> Result<Verification, Error> {
    let found = mail.delivery.post.invitations();
    let invitations = found.map_err(|error| Error::of(mail.delivery.or_missing_part(error)))?;
    let invitation = invitations.first().ok_or_else(|| Error::of(Refusal::NoInvitation))?;
    under_rules!(&invitation.terms.rules, verify_under(mail, invitation.game()))
}

fn verify_under<R: Rules>(mail: &Mail, id: Digest) -> Result<Verification, Error> {
    let found = game::verify::<R>(&mail.delivery.post, id, &mut |_, _| ()).map_err(Error::of)?;
    let verdict = found.verdict.as_ref();
    let overrides = found.game.iter().flat_map(|game| {
        game.overrides(&found.disclosures).into_iter().map(|Override { step, side, order }| {
            plain(&format!("Step {step}, {side}: {}", game.rules().disclose(&order)))
        })
    });
    Ok(Verification {
        overrides: overrides.collect_vec(),
        game: id.to_string(),
        steps: found.steps(),
        sealed_steps: found.sealed.len(),
        dice: found.rolls.iter().map(|die| Die::new(die.step, &die.roll)).collect_vec(),
        result: verdict.map(ToString::to_string),
        winner: verdict.and_then(|verdict| Some(verdict.winner?.id().to_owned())),
        provisional: verdict.is_some_and(|verdict| verdict.provisional),
        fault: match found.error.map(Error::of) {
            Some(proof) if proof.is_failed_proof() => Some(proof),
            other => mail.missing_part(id, &[]).or(other),
        },
    })
}
