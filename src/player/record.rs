//! Every change that may hold a signature goes through the key's record first.

use super::{Error, Player, Warning};
use crate::game::{self, Journal, Record, Slot};
use crate::protocol::{Digest, Document, Key};
use crate::rule_sets::Rules;
use crate::store;

/// What a player may say out of turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// He gives up, and opens his sealed orders.
    Resign,
    /// He only opens them.
    Reveal,
}

impl<R: Rules> Player<'_, R> {
    /// Gives a notice, if `agreed` still says so once it is known that he may. Returns its step.
    pub fn give_notice<E: From<Error>>(
        &mut self,
        notice: Notice,
        agreed: impl FnOnce() -> Result<(), E>,
    ) -> Result<u64, E> {
        // Nobody is asked while the record is locked.
        let notice = self.recorded(self.game()?.id(), |player, key, record| {
            Ok(match notice {
                Notice::Resign => player.game()?.resign(&player.files, key, record)?,
                Notice::Reveal => player.game()?.reveal(&player.files, key, record)?,
            })
        })?;
        agreed()?;
        self.files.keep(&notice);
        self.save()?;
        Ok(notice.step())
    }

    /// Brings the record up to the journal, and rebuilds any file that is missing or stale. A copy
    /// that cannot be written can still be read, so that is only a warning.
    pub fn refresh(&mut self, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        self.count_reports()?;
        let saved = match (self.id()?, self.key()) {
            (Some(id), Some(_)) => self.recorded(id, |_, _, _| Ok(())),
            (Some(_), None) => self.save(),
            (None, _) => Ok(()),
        };
        match saved {
            Err(why @ (Error::Store(_) | Error::Record(_))) => warnings.push(Warning::Despite(why)),
            saved => saved?,
        }
        Ok(())
    }

    /// The game's id; none in vacant files.
    pub(super) fn id(&self) -> Result<Option<Digest>, Error> {
        Ok(match &self.game {
            Some(game) => Some(game.id()),
            None => game::invitation(&self.files)?.map(|invitation| invitation.game()),
        })
    }

    /// Does some work under the record's lock, and saves the record before the files. What the
    /// record has learnt is kept even if the work is refused.
    pub(super) fn recorded<T>(
        &mut self,
        game: Digest,
        work: impl FnOnce(&mut Self, &Key, &mut Record) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let signer = self.signer()?;
        let (key, mut open) = (signer.key(), signer.open(game)?);
        self.reconcile(key, &mut open.record)?;
        let before = open.record.clone();
        let outcome = work(self, key, &mut open.record);
        open.save()?;
        let outcome = outcome?;
        self.behind = match open.record.caught_up(&self.files) {
            Err(game::Error::Refused(refusal)) => Some(refusal),
            other => other.map(|()| None)?,
        };
        let saved = self.save();
        if let Err(Error::Store(store::Error::Write(..) | store::Error::TooLarge(_))) = saved {
            // No signature has been let out. If this fails too, the record errs on the safe side.
            open.record = before;
            let _ = open.save();
        }
        saved.map(|()| outcome)
    }

    /// Takes out of the files every turn that was taken back, and enters the rest in the record.
    fn reconcile(&mut self, key: &Key, record: &mut Record) -> Result<(), Error> {
        for turn in self.files.clear_withdrawn(&key.public()) {
            record.set_aside(&turn);
        }
        if let Some(game) = &self.game
            && let Some(Document::Turn(turn)) = self.files.document(Slot::Turn(game.step() + 1))?
            && record.has_taken_back(&turn)
        {
            self.files.withdraw(&Document::Turn(turn));
        }
        Ok(record.follow(&self.files, &key.public())?)
    }
}
