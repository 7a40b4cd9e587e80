//! Gathering a game's documents from anywhere, for somebody who needs no key to check them.

use super::delivery::describe;
use super::{Delivery, Error, Warning};
use crate::arrange::Arrange;
use crate::game::{self, Journal, Post, Progress, Refusal, Step, Verification};
use crate::mail::Whose;
use crate::protocol::{Document, Invitation};
use crate::rule_sets::Rules;
use crate::store::GameFiles;

/// Mail and players' copies, of any number of games.
#[derive(Default)]
pub struct Exhibits {
    /// The mail.
    pub mail: Delivery,
    journals: Vec<Document>,
}

/// Those documents, and the game to look for in them.
pub struct Evidence {
    /// The game's invitation.
    pub invitation: Invitation,
    /// Whether any came in mail, whose words around a block could have been edited.
    pub has_mail: bool,
    pub(super) post: Post,
    /// What players' copies hold as accepted, all of which must be in the chain.
    journals: Vec<Document>,
    /// The parts that one of the game's mails lacks.
    missing: Option<Refusal>,
}

impl Exhibits {
    /// Exhibits that will take beacon rolls and their rounds too.
    pub fn with_beacon() -> Exhibits {
        let mut exhibits = Exhibits::default();
        exhibits.mail.takes_beacon = true;
        exhibits
    }

    /// Whether there is anything of a game among them.
    pub fn has_game(&self) -> bool {
        self.mail.has_mail() || !self.journals.is_empty()
    }

    /// Adds a player's copy of a game.
    pub fn add_game(&mut self, files: &GameFiles) -> Result<(), Error> {
        files.state_file().map(|file| game::matches_journal(file, files)).transpose()?;
        files.read_ahead();
        let (journal, post) = (game::documents(files)?, &mut self.mail.post);
        journal.iter().cloned().chain(files.disputes()?).for_each(|each| post.push(each));
        self.journals.extend(journal);
        Ok(())
    }

    /// Picks the game whose id starts so, else that of the first copy, else the likeliest.
    pub fn about(self, id: Option<&str>, warnings: &mut Vec<Warning>) -> Result<Evidence, Error> {
        let Exhibits { mail, journals } = self;
        let (mut games, own) = (mail.games(id)?, journals.first().map(Document::game));
        games.arrange_by(|invitation| Some(invitation.game()) != own);
        let mut games = games.into_iter();
        let invitation = games.next().ok_or(Refusal::NoInvitation)?;
        if own.is_none() && id.is_none() && mail.post.is_intruder(invitation.game()) {
            let why = mail.or_missing_part(Refusal::NoInvitation);
            return Err(Error::OnlyIntruder(why, describe(&invitation)));
        }
        warnings.extend(games.map(|other| Warning::OtherGame(describe(&other))));
        let missing = mail.missing_part(invitation.game(), &[], Whose::may_await, warnings);
        Ok(Evidence { invitation, has_mail: mail.has_mail(), post: mail.post, journals, missing })
    }
}

impl Evidence {
    /// The name of the game's rule set.
    pub fn rules(&self) -> &str {
        &self.invitation.terms.rules
    }

    /// Checks the game. `watch` sees each step that holds.
    pub(super) fn verify<R: Rules>(
        &self,
        watch: &mut dyn FnMut(&Step<R>, Progress),
    ) -> Result<Verification<R>, Error> {
        let id = self.invitation.game();
        let mut found = game::verify::<R>(&self.post, id, watch)?;
        if !found.error.as_ref().is_some_and(game::Error::is_failed_proof) {
            let own = self.journals.iter().filter(|document| document.game() == id);
            let missing = self.missing.clone().map(game::Error::from);
            found.error = stray(own, &found.journal)?.or(missing).or(found.error);
        }
        Ok(found)
    }
}

/// The first document in a copy's journal that is not in the chain that holds.
fn stray<'a>(
    kept: impl Iterator<Item = &'a Document>,
    chain: &dyn Journal,
) -> Result<Option<game::Error>, Error> {
    for document in kept {
        if !chain.contains(document)? {
            let what = format!("journal/{} is not part of this game", game::file_name(document));
            return Ok(Some(game::Error::Altered(what)));
        }
    }
    Ok(None)
}
