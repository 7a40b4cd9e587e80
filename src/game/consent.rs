//! All in an invitation that a guest cannot take for granted, and must agree to.

use super::{Edition, Error, Game, Journal, Offer, journal, terrain};
use crate::collect::CollectVec;
use crate::protocol::{Continues, Document, Invitation, Key, Patch};
use crate::rules::RuleSet;
use crate::side::Side;

/// What a guest agrees to beyond a built-in scenario.
pub struct Consent<'a, R: RuleSet> {
    /// He has read what differs, and plays all the same.
    pub accept_custom: bool,
    /// His own copy of the game that the invitation continues.
    pub continues: Option<Predecessor<'a, R>>,
}

/// A guest's own copy of a game that is to be continued.
pub struct Predecessor<'a, R: RuleSet> {
    /// The game at its latest state.
    pub game: &'a Game<R>,
    /// Its journal.
    pub journal: &'a dyn Journal,
    /// The side that was played from this copy, if that is known.
    pub side: Option<Side>,
    /// Both documents of any fork that it has met.
    pub disputes: Vec<Document>,
}

/// An invitation beside what the guest can check, in harmless lines.
pub(super) struct Comparison {
    /// What he must agree to.
    pub differences: Vec<String>,
    /// What his own program does too, when it carries his copy into the newest revision.
    pub carried: Vec<String>,
    /// Its scenario beside the built-in one, unless it is compared with his own copy.
    pub edition: Edition,
}

pub(super) fn compare<R: RuleSet>(
    invitation: &Invitation,
    key: &Key,
    consent: &Consent<'_, R>,
) -> Result<Comparison, Error> {
    let doubt = match (&invitation.terms.continues, &consent.continues) {
        (Some(from), Some(old)) => return old.compare(invitation, from, key),
        (None, None) => None,
        (None, Some(_)) => Some("it starts a new game, and does not continue yours".into()),
        (Some(from), None) => Some(format!(
            "it continues game {} from step {}, in a position that only the host vouches for; \
             --continues DIR compares it with your own copy",
            from.game.short(),
            from.step
        )),
    };
    let edition = Edition::of::<R>(invitation.scenario());
    let differences = doubt.into_iter().chain(edition.differences()).collect_vec();
    Ok(Comparison { differences, carried: Vec::new(), edition })
}

impl<R: RuleSet> Predecessor<'_, R> {
    /// How an invitation to continue this game departs from it.
    fn compare(
        &self,
        invitation: &Invitation,
        from: &Continues,
        guest: &Key,
    ) -> Result<Comparison, Error> {
        let (game, terms, step) = (self.game, &invitation.terms, self.game.step());
        let mut found = Vec::new();
        if from.game != game.id() {
            found.push(format!("it continues game {}, which is not yours", from.game.short()));
        } else if (from.step, from.state) != (step, game.state().digest()) {
            let from = from.step;
            found.push(format!("it starts from step {from}, not from your latest state ({step})"));
        }
        found.extend(self.left_open()?);
        // Either player may have a new key, so any one of these tells who played which side.
        let own = (game.side_of(&guest.public()).or(self.side))
            .or(game.side_of(&terms.host.key).map(Side::opponent));
        let taken = terms.host.side;
        if own == Some(taken) {
            found.push(format!("the host takes the {taken} side, which was yours"));
        } else if own.is_none() {
            found.push(format!(
                "the host takes the {taken} side; both keys are new, so check that it was his"
            ));
        }
        if (&terms.options, terms.sealed_orders)
            != (&game.terms().options, game.terms().sealed_orders)
        {
            found.push("its options, or whether orders are sealed, differ from your game's".into());
        }
        // The offer that he would have made himself. An older program keeps the game's revision.
        let kept = Offer::continuing(&game.file, taken);
        let newest = (terms.revision == R::REVISION.number()).then(|| kept.clone().carried::<R>());
        let (own, carried) = newest.and_then(Result::ok).unwrap_or((kept, Vec::new()));
        if own.revision != Some(terms.revision) {
            found.push(format!("it is played under revision {} of the rules", terms.revision));
        }
        let field = own.continues.map(|own| own.field).unwrap_or_default();
        for (name, lines) in [
            ("scenario", terrain::differences(&own.scenario, invitation.scenario())),
            ("position", Patch::describe(&field, &from.field)),
        ] {
            let lines = lines.into_iter();
            found.extend(lines.map(|line| format!("its {name} differs from yours in {line}")));
        }
        Ok(Comparison { differences: found, carried, edition: Edition::default() })
    }

    /// What a new start would wipe from the slate.
    fn left_open(&self) -> Result<Vec<String>, Error> {
        let (game, journal) = (self.game, self.journal);
        let resignations = game.notices(journal)?.into_iter().filter(|notice| notice.resign);
        let mut found = resignations
            .map(|it| {
                format!("your game is over: the {} player resigned at step {}", it.side, it.step)
            })
            .collect_vec();
        let forks =
            self.disputes.iter().filter_map(|it| Some((game.side_of(&it.signer())?, it.step())));
        found.extend(forks.map(|(side, step)| {
            format!("the {side} player forfeited your game by a fork at step {step}")
        }));
        found.dedup();
        if let Some(turn) = journal::turn(journal, game.next_step())? {
            found.push(format!(
                "the {} turn of step {} was left unanswered, and its dice may have been seen",
                turn.side, turn.step
            ));
        }
        let audit = game.audit(journal)?;
        found.extend(audit.breach.map(|proof| format!("in your game {}", proof.charge())));
        for side in game.rules.sides() {
            let steps = audit.sealed.iter().filter(|(_, owner)| *owner == side).count();
            if steps > 0 {
                found.push(format!(
                    "{steps} {side} steps are unrevealed, so nobody has checked them"
                ));
            }
        }
        Ok(found)
    }
}
