//! A store read as a game. Its documents are read only when they are asked for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{DateTime, Utc};

use super::{ATTACHMENTS, Changes, DISPUTES, Error, JOURNAL, OWN, STATE, Store};
use crate::collect::CollectVec;
use crate::game::{self, Journal, Slot};
use crate::limits::DOCUMENT_BYTES;
use crate::protocol::toml_text::within_limits;
use crate::protocol::{Document, DocumentError, Invitation, PublicKey, Signed, StateFile, Turn};
use crate::{parallel, text};

/// Where the first release kept turns that were taken back, signatures and all.
const WITHDRAWN: &str = "withdrawn";

/// How many files [`GameFiles::read_ahead`] holds at a time.
const READ_TOGETHER: usize = 64;

/// The part that a document plays in a game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    Chain,
    Notices,
    Disputes,
}

/// Where a document is kept. Places sort by shelf and then by step, so that nothing has to look
/// through the whole of a long game.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    shelf: Shelf,
    step: u64,
    path: String,
}

impl Place {
    /// None for whatever else lies in a subfolder.
    fn of(subfolder: &str, name: &str) -> Option<Place> {
        let (step, kind) = name.strip_suffix(".toml")?.split_once('-')?;
        let shelf = match (subfolder, kind) {
            (JOURNAL, "invite" | "turn" | "state") => Shelf::Chain,
            (JOURNAL, _) => kind.starts_with("notice-").then_some(Shelf::Notices)?,
            _ => Shelf::Disputes,
        };
        Some(Place { shelf, step: step.parse().ok()?, path: format!("{subfolder}/{name}") })
    }
}

/// A game's files under their lock, or the place for a new game's.
pub struct GameFiles {
    store: Box<dyn Store>,
    /// A new game's store is left alone until its first change, so that a refusal leaves nothing.
    is_vacant: bool,
    /// Every document, those not yet stored included.
    documents: BTreeMap<Place, OnceCell<Document>>,
    state_file: Option<StateFile>,
    /// What the next commit writes.
    pub(crate) changes: Changes,
}

impl GameFiles {
    /// Locks a store that has a game in it.
    pub fn open(mut store: impl Store + 'static) -> Result<GameFiles, Error> {
        if !store.has_game() {
            return Err(Error::NoGame(store.path("")));
        }
        store.lock()?;
        GameFiles::unread(Box::new(store), false).indexed()
    }

    /// Takes a store for a new game.
    pub fn vacant(store: impl Store + 'static) -> Result<GameFiles, Error> {
        check_vacant(&store)?;
        Ok(GameFiles::unread(Box::new(store), true))
    }

    fn unread(store: Box<dyn Store>, is_vacant: bool) -> GameFiles {
        let (documents, changes) = Default::default();
        GameFiles { store, is_vacant, documents, state_file: None, changes }
    }

    fn indexed(mut self) -> Result<GameFiles, Error> {
        for subfolder in [JOURNAL, DISPUTES] {
            let names = self.store.list(subfolder)?;
            let places = names.iter().filter_map(|name| Place::of(subfolder, name));
            self.documents.extend(places.map(|place| (place, OnceCell::new())));
        }
        if let Some(bytes) = self.store.read(STATE, DOCUMENT_BYTES)? {
            let path = self.path(STATE);
            let text =
                text::decode(&bytes).map_err(|why| Error::StateNotText(path.clone(), why))?;
            let file = StateFile::from_toml(&text).map_err(|why| Error::StateFile(path, why))?;
            self.state_file = Some(file);
        }
        Ok(self)
    }

    /// Whether nothing has been stored yet.
    pub fn is_vacant(&self) -> bool {
        self.is_vacant
    }

    /// One of its files, as a message names it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.store.path(name)
    }

    /// The game's invitation.
    pub fn invitation(&self) -> Result<Invitation, Error> {
        let lost = || game::Error::Altered("journal/0000-invite.toml is missing".into());
        Ok(game::invitation(self)?.ok_or_else(lost)?)
    }

    /// The name of the game's rule set.
    pub fn rules(&self) -> Result<String, Error> {
        match &self.state_file {
            Some(file) => Ok(file.terms().rules.clone()),
            None => Ok(self.invitation()?.terms.rules.clone()),
        }
    }

    /// Whether somebody has taken the second seat.
    pub fn is_joined(&self) -> bool {
        self.places(Shelf::Chain).any(|place| place.path.ends_with("-state.toml"))
    }

    /// Its `state.toml` as it was found.
    pub fn state_file(&self) -> Option<&StateFile> {
        self.state_file.as_ref()
    }

    /// The documents of every fork that was met.
    pub fn disputes(&self) -> Result<Vec<Document>, game::Error> {
        self.all(Shelf::Disputes)
    }

    /// Reads every document on all processors, for a caller who will ask for them all. It stops at
    /// a faulty one, which says what is wrong when it is asked for.
    pub(crate) fn read_ahead(&self) {
        let unread = self.documents.iter().filter(|(_, it)| it.get().is_none()).collect_vec();
        for batch in unread.chunks(READ_TOGETHER) {
            let read = |(place, _): &(&Place, _)| self.read(&place.path, DOCUMENT_BYTES).ok()?;
            let files = batch.iter().map_while(read).collect_vec();
            let parse = |file: &Vec<u8>| Document::from_toml(&text::decode(file).ok()?).ok();
            let mut documents = parallel::map(&files, parse).into_iter();
            for (_, cell) in batch {
                let Some(document) = documents.next().flatten() else { return };
                cell.get_or_init(|| document);
            }
        }
    }

    pub(crate) fn keep(&mut self, document: &Document) {
        self.add(JOURNAL, &game::file_name(document), document);
    }

    pub(crate) fn withdraw(&mut self, turn: &Document) {
        self.remove(JOURNAL, &game::file_name(turn));
    }

    /// Removes a player's turns from `withdrawn/`, where they would prove a fork against him to
    /// anyone who was shown the folder, and gives them.
    pub(crate) fn clear_withdrawn(&mut self, player: &PublicKey) -> Vec<Signed<Turn>> {
        let mut turns = Vec::new();
        for name in self.list(WITHDRAWN).unwrap_or_default() {
            let path = format!("{WITHDRAWN}/{name}");
            let text = self.read(&path, DOCUMENT_BYTES).ok().flatten().map(|it| text::decode(&it));
            if let Some(Ok(Ok(Document::Turn(turn)))) =
                text.map(|it| it.map(|it| Document::from_toml(&it)))
                && turn.signer() == *player
            {
                self.changes.remove(path);
                turns.push(turn);
            }
        }
        turns
    }

    pub(crate) fn dispute(&mut self, evidence: &Document) {
        self.add(DISPUTES, &game::spare_name(evidence), evidence);
    }

    fn add(&mut self, subfolder: &str, name: &str, document: &Document) {
        self.changes.put(format!("{subfolder}/{name}"), document.to_toml());
        self.documents.extend(Place::of(subfolder, name).zip(Some(document.clone().into())));
    }

    fn remove(&mut self, subfolder: &str, name: &str) {
        let kept = Place::of(subfolder, name).and_then(|place| self.documents.remove_entry(&place));
        kept.into_iter().for_each(|(place, _)| self.changes.remove(place.path));
    }

    /// A file as it will be after the next commit.
    pub(crate) fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        match self.changes.get(name) {
            Some(content) => Ok(content.map(<[u8]>::to_vec)),
            None => self.store.read(name, limit),
        }
    }

    pub(crate) fn holds(&self, name: &str) -> bool {
        self.changes.get(name).map_or_else(|| self.store.holds(name), |file| file.is_some())
    }

    pub(crate) fn list(&self, subfolder: &str) -> Result<Vec<String>, Error> {
        self.store.list(subfolder)
    }

    pub(crate) fn commit(&mut self) -> Result<(), Error> {
        // A file takes more room than its mail did, and one that cannot be read back ends the game.
        let is_unreadable = |(name, bytes): &(&str, &[u8])| {
            let is_document = name.ends_with(".toml") && !name.starts_with(ATTACHMENTS);
            is_document && within_limits(&String::from_utf8_lossy(bytes)).is_err()
        };
        if let Some((name, _)) = self.changes.written().find(is_unreadable) {
            return Err(Error::TooLarge(name.to_owned()));
        }
        if self.is_vacant {
            self.store.lock()?;
            // Another command may have made a game here since this one looked.
            check_vacant(&*self.store)?;
            self.is_vacant = false;
        }
        self.store.commit(std::mem::take(&mut self.changes))
    }

    fn places(&self, shelf: Shelf) -> impl DoubleEndedIterator<Item = &Place> {
        let bound = |step| Place { shelf, step, path: String::new() };
        self.documents.range(bound(0)..bound(u64::MAX)).map(|(place, _)| place)
    }

    fn all(&self, shelf: Shelf) -> Result<Vec<Document>, game::Error> {
        self.places(shelf).filter_map(|place| self.load(place).transpose()).collect()
    }

    fn load(&self, place: &Place) -> Result<Option<Document>, game::Error> {
        let (Some(cell), path) = (self.documents.get(place), &place.path) else { return Ok(None) };
        if let Some(document) = cell.get() {
            return Ok(Some(document.clone()));
        }
        let read = self.read(path, DOCUMENT_BYTES);
        let Some(bytes) = read.map_err(|error| game::Error::Journal(error.into()))? else {
            return Ok(None);
        };
        let altered = |what| game::Error::Altered(format!("{} {what}", text::plain(path)));
        let text = text::decode(&bytes).map_err(|_| altered("is no longer text"))?;
        let document = Document::from_toml(&text).map_err(|error| match error {
            DocumentError::Newer(_) => error.into(),
            DocumentError::Malformed(_) => altered("is no longer a whole document"),
            _ => altered("does not match its signature"),
        })?;
        Ok(Some(cell.get_or_init(|| document).clone()))
    }
}

fn check_vacant(store: &dyn Store) -> Result<(), Error> {
    if store.has_game() {
        return Err(Error::Occupied(store.path("")));
    }
    let taken = OWN.iter().find(|own| store.holds(own));
    taken.map_or(Ok(()), |own| Err(Error::InTheWay(store.path(own))))
}

impl Journal for GameFiles {
    fn document(&self, slot: Slot) -> Result<Option<Document>, game::Error> {
        Place::of(JOURNAL, &slot.file_name()).map_or(Ok(None), |place| self.load(&place))
    }

    fn latest_step(&self) -> Result<u64, game::Error> {
        Ok(self.places(Shelf::Chain).next_back().map_or(0, |place| place.step))
    }

    fn notices(&self) -> Result<Vec<Document>, game::Error> {
        self.all(Shelf::Notices)
    }

    fn stored_at(&self, slot: Slot) -> Option<DateTime<Utc>> {
        self.store.stored_at(&format!("{JOURNAL}/{}", slot.file_name()))
    }
}
