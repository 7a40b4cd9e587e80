//! Taking in mail, and answering a proposal.

use super::look::told_overrides;
use super::{Delivery, Error, Player, Warning};
use crate::game::{self, Answers, Debt, Override, Receipt};
use crate::protocol::Document;
use crate::rule_sets::Rules;
use crate::store::REBUILT;
use crate::view::Section;
use crate::view::report::Report;

/// What came of some mail. Its receipt may hold a failed proof, with all before that saved.
pub struct Received<R: Rules> {
    /// What was stored, resolved and found.
    pub receipt: Receipt<R>,
    /// The report of each of its steps.
    pub reports: Vec<Report>,
    /// Whether this copy knew of no second player before.
    pub was_unjoined: bool,
    /// The reader's secret rolls and written orders, if the mail gave him the move.
    pub secrets: Vec<Section>,
    /// The uses of `override` that go with a result.
    pub overrides: Vec<Override>,
}

impl<R: Rules> Player<'_, R> {
    /// Checks mail, resolves the opponent's turn and saves it all. Vacant files are rebuilt from it.
    pub fn receive(
        &mut self,
        mut mail: Delivery,
        mut answers: Answers,
        warnings: &mut Vec<Warning>,
    ) -> Result<Received<R>, Error> {
        let (was_vacant, was_unjoined) = (self.files.is_vacant(), self.game.is_none());
        let reader = self.signer()?.key();
        let id = match self.id()? {
            Some(id) => id,
            None => mail.invitation_for(&reader.public())?.game(),
        };
        // Usual mail raises no question that is worth reading the whole journal for.
        if !mail.is_sound() {
            let held = if was_vacant { Vec::new() } else { game::documents(&self.files)? };
            mail.narrow_to(id, &held, warnings)?;
        }
        answers.attachments.append(&mut mail.hashes);
        let received = self.recorded(id, |player, key, record| {
            warnings
                .extend(record.clear_replaced(&mut mail.post).into_iter().map(Warning::Replaced));
            let (game, before) = (player.game.clone(), record.clone());
            let receipt = game::receive(game, &player.files, key, record, &mail.post, &answers)?;
            for document in receipt.keep.iter().filter(|it| it.signer() == key.public()) {
                let Document::Turn(turn) = document else { continue };
                warnings
                    .extend(before.has_taken_back(turn).then_some(Warning::Restored(turn.step)));
                player.outdate_draft(turn.step);
            }
            receipt.withdraw.iter().for_each(|turn| player.files.withdraw(turn));
            receipt.disputes.iter().for_each(|evidence| player.files.dispute(evidence));
            let reports = receipt.steps.iter().map(|step| player.file_report(step));
            let reports = reports.collect::<Result<_, _>>()?;
            receipt.steps.last().map(|last| player.file_map(last)).transpose()?;
            player.game.clone_from(&receipt.game);
            if was_vacant {
                player.files.changes.put(REBUILT, []);
            }
            receipt.keep.iter().for_each(|document| player.files.keep(document));
            Ok((receipt, reports))
        });
        let (receipt, reports) = received.map_err(|error| mail.naming(error))?;

        warnings.extend(receipt.skipped.iter().cloned().map(Warning::Skipped));
        if self.is_rebuilt() && self.behind.is_none() && self.game.is_some() {
            let owed = self.owed_by_owner()?.filter(|owed| owed.debt == Debt::Turn);
            warnings.extend(owed.map(|owed| Warning::Rebuilt(owed.step)));
        }
        warnings.extend(receipt.withdraw.as_ref().map(|turn| Warning::Withdrawn(turn.step())));
        let may_move = self.game.as_ref().is_some_and(|it| it.mover(&self.files, reader).is_ok());
        // A pledged roll is news when its state comes, whoever moves next.
        let has_pledges = self.game.as_ref().is_some_and(|it| it.rules().most_pledges() > 0);
        let secrets = if (may_move || has_pledges) && !receipt.steps.is_empty() {
            self.secrets()?
        } else {
            vec![]
        };
        let result = receipt.game.as_ref().zip(receipt.verdict.as_ref());
        let overrides = result.map_or(vec![], |(game, it)| told_overrides(game, &it.overrides));
        Ok(Received { receipt, reports, was_unjoined, secrets, overrides })
    }

    /// Whether he may have signed more elsewhere than this copy and his key's record know of.
    pub fn is_rebuilt(&self) -> bool {
        self.files.holds(REBUILT)
    }

    /// Accepts or declines the proposal that waits in the journal.
    pub fn answer(
        &mut self,
        answers: Answers,
        warnings: &mut Vec<Warning>,
    ) -> Result<Received<R>, Error> {
        match self.owed_by_owner()?.map(|owed| owed.debt) {
            Some(Debt::Answer(_)) => self.receive(Delivery::default(), answers, warnings),
            _ => Err(Error::NoProposal),
        }
    }
}
