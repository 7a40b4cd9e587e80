//! The mail that a player hands over at one time, and which game it is about.

use super::{Error, File, Warning};
use crate::collect::CollectVec;
use crate::game::{self, Post, Refusal};
use crate::mail::{Damage, MailError, ReadError, Reader, Unfinished, Whose};
use crate::protocol::{Digest, Document, Invitation, PublicKey};
use crate::text::excerpt;
use crate::view::report::title;

/// A message names at most so many games, or mails that lack parts.
const NAMED: usize = 10;

/// All that some files hold.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    pub(crate) post: Post,
    pub(super) reader: Reader,
    /// Whether beacon rolls and their rounds count as mail.
    pub(super) takes_beacon: bool,
    /// The hash of each file, for a turn may be bound to it.
    pub(super) hashes: Vec<Digest>,
    /// The names of those that held a whole block or a document.
    mails: Vec<String>,
}

impl From<Post> for Delivery {
    fn from(post: Post) -> Delivery {
        Delivery { post, ..Delivery::default() }
    }
}

impl Delivery {
    /// Adds files that were named, reading one at a time. One that holds no mail is passed over
    /// with a warning, unless there is no mail at all, or a turn is bound to it.
    pub fn add_named<E: From<Error>>(
        &mut self,
        files: impl IntoIterator<Item = Result<File, E>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), E> {
        let mut useless = Vec::new();
        for file in files {
            let file = file?;
            let why = self.add(&file, warnings)?;
            useless
                .extend(why.map(|why| (Digest::of(file.bytes), Error::in_file(&file.name, why))));
        }
        useless.retain(|(hash, _)| !self.post.binds(hash));
        let refusal = useless.pop_if(|_| !(self.has_mail() || self.has_beacon_roll()));
        warnings.extend(useless.into_iter().map(|(_, error)| Warning::Despite(error)));
        refusal.map_or(Ok(()), |(_, error)| Err(error.into()))
    }

    /// Adds a file of a folder, where those that hold no mail are expected and pass in silence.
    pub fn add_found(&mut self, file: &File, warnings: &mut Vec<Warning>) -> Result<(), Error> {
        match self.add(file, warnings)? {
            None
            | Some(ReadError::Mail(
                MailError::NoBlock | MailError::Beacon | MailError::NotText(_),
            )) => {}
            Some(why) => warnings.push(Warning::Despite(Error::in_file(&file.name, why))),
        }
        Ok(())
    }

    /// Gives the reason if nothing was taken from the file, and fails only if no more can be read.
    fn add(
        &mut self,
        file: &File,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<ReadError>, Error> {
        self.hashes.push(Digest::of(&file.bytes));
        let damaged = match self.read(&file.bytes) {
            Ok(damaged) => damaged,
            Err(why) if why.is_overflow() => return Err(Error::in_file(&file.name, why)),
            Err(ReadError::Mail(MailError::Beacon)) if self.takes_beacon => return Ok(None),
            Err(why) => return Ok(Some(why)),
        };
        self.mails.push(file.name.clone());
        let warning = |first: &_| Warning::Damaged(file.name.clone(), damaged.len(), *first);
        warnings.extend(damaged.first().map(warning));
        Ok(None)
    }

    /// Takes the documents in a file's bytes, and gives the damage beside them.
    pub(crate) fn read(&mut self, file: &[u8]) -> Result<Vec<Damage>, ReadError> {
        self.reader.read(&mut self.post, file)
    }

    /// Whether any file held a whole block or a document.
    pub fn has_mail(&self) -> bool {
        !self.mails.is_empty()
    }

    fn has_beacon_roll(&self) -> bool {
        self.takes_beacon && !self.reader.beacon.rolls.is_empty()
    }

    /// Whether it has no invitation, and no missing part that might hold one.
    pub fn lacks_invitation(&self) -> bool {
        use game::Error::Refused;
        matches!(self.post.invitations(), Err(Refused(Refusal::NoInvitation | Refusal::Empty)))
            && !self.lacks_parts()
    }

    /// The invitation of the game in which that key has a seat.
    pub fn invitation_for(&self, player: &PublicKey) -> Result<Invitation, Error> {
        Ok(self.post.invitation_for(player).map_err(|error| self.or_missing_part(error))?)
    }

    /// The step for which a player has two turns here and no state has come, if there is one.
    pub fn unanswered_twins(&self, game: Digest, player: &PublicKey) -> Option<u64> {
        let own = self.post.documents().iter().filter(|it| it.game() == game);
        let resolved = own.clone().filter(|it| it.kind() == "state").map(Document::step).max();
        let step = resolved? + 1;
        let mut turns =
            own.filter(|it| (it.kind(), it.step(), it.signer()) == ("turn", step, *player));
        let first = turns.next()?.digest();
        turns.any(|turn| turn.digest() != first).then_some(step)
    }

    /// The one game that can be joined, of those whose ids start so.
    pub fn on_offer(
        &self,
        id: Option<&str>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Invitation, Error> {
        if self.lacks_invitation() && !self.post.documents().is_empty() {
            return Err(Error::LaterMail);
        }
        // Anyone can post a game that is under way, but then it comes in one block.
        let post = &self.post;
        let is_closed = |it: &Invitation| post.is_under_way(it) && post.is_in_one_mail(it.game());
        let (closed, open): (Vec<_>, Vec<_>) = self.games(id)?.into_iter().partition(is_closed);
        let invitation = match &open[..] {
            [] if self.lacks_parts() => return Err(self.or_missing_part(Refusal::Empty).into()),
            [] => return Err(Error::UnderWay),
            [only] if post.is_under_way(only) => return Err(Error::UnderWay),
            [only] => only,
            several => return Err(Error::SeveralGames(list(several))),
        };
        warnings.extend(closed.iter().map(|other| Warning::OtherGame(describe(other))));
        match self.missing_part(invitation.game(), &[], Whose::awaits, warnings) {
            Some(refusal) => Err(refusal.into()),
            None => Ok(invitation.clone()),
        }
    }

    /// The games whose ids start so, the likeliest first; never none.
    pub(super) fn games(&self, id: Option<&str>) -> Result<Vec<Invitation>, Error> {
        let all = self.post.invitations().map_err(|error| self.or_missing_part(error))?;
        let id = id.unwrap_or_default().trim().to_ascii_lowercase();
        let meant = |invitation: &&Invitation| invitation.game().to_string().starts_with(&id);
        let chosen = all.iter().filter(meant).cloned().collect_vec();
        match chosen.is_empty() {
            false => Ok(chosen),
            true if self.lacks_parts() => Err(self.or_missing_part(Refusal::NoInvitation).into()),
            true => Err(Error::NoSuchGame(id, list(&all))),
        }
    }

    /// Whether every document can be read, and every mail is whole.
    pub(super) fn is_sound(&self) -> bool {
        self.post.is_all_readable() && !self.lacks_parts()
    }

    /// Refuses a game's mail that lacks a part, and passes over strangers' junk. `held` is what the
    /// reader has of the game already.
    pub(super) fn narrow_to(
        &mut self,
        game: Digest,
        held: &[Document],
        warnings: &mut Vec<Warning>,
    ) -> Result<(), Error> {
        self.missing_part(game, held, Whose::may_await, warnings).map_or(Ok(()), Err)?;
        if !self.post.is_all_readable() {
            let players = Whose::new(game, &self.post, held).seats;
            warnings.extend(self.post.drop_junk(game, &players).into_iter().map(Warning::Skipped));
        }
        Ok(())
    }

    /// The refusal for the unfinished mails that `count` for a game. Any other is warned of.
    pub(crate) fn missing_part(
        &self,
        game: Digest,
        held: &[Document],
        count: fn(&Whose, &Unfinished) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Option<Refusal> {
        let unfinished = self.reader.unfinished(&self.post, held);
        let whose = (!unfinished.is_empty()).then(|| Whose::new(game, &self.post, held))?;
        let (own, others): (Vec<_>, Vec<_>) =
            unfinished.into_iter().partition(|mail| count(&whose, mail));
        // With nothing else to go on, whoever's it is, it is the mail that was meant.
        let is_all = self.post.digests().len() == 0;
        let (own, others) = if is_all && own.is_empty() { (others, own) } else { (own, others) };
        warnings.extend(others.iter().map(|mail| Warning::Unfinished(mail.lack())));
        refusal(&own)
    }

    fn lacks_parts(&self) -> bool {
        !self.reader.unfinished(&self.post, &[]).is_empty()
    }

    /// The reason why no game was found, unless missing parts are the likelier cause.
    pub(crate) fn or_missing_part(&self, error: impl Into<game::Error>) -> game::Error {
        match (error.into(), refusal(&self.reader.unfinished(&self.post, &[]))) {
            (error, Some(missing)) if !error.is_failed_proof() => missing.into(),
            (error, _) => error,
        }
    }

    /// Names the file of a document that could not be read, where there is only one.
    pub(super) fn naming(&self, error: Error) -> Error {
        match (&error, &self.mails[..]) {
            (Error::Game(game::Error::Document(_)), [name]) => Error::in_file(name, error),
            _ => error,
        }
    }
}

fn refusal(mails: &[&Unfinished]) -> Option<Refusal> {
    let (last, others) = mails[..mails.len().min(NAMED)].split_last()?;
    let others: String = others.iter().map(|mail| mail.lack() + ";\n").collect();
    Some(Refusal::MissingPart(format!("{others}{last}")))
}

fn list(invitations: &[Invitation]) -> String {
    invitations.iter().take(NAMED).map(describe).collect_vec().join("\n")
}

/// A game in one harmless line.
pub(super) fn describe(invitation: &Invitation) -> String {
    let (id, host) = (invitation.game().short(), &invitation.terms.host.name);
    excerpt(&format!("{id}, {}, from \"{host}\"", title(invitation.scenario())))
}
