//! The host of `adjutant.html`: games in memory, which the page mirrors in the browser's storage.
//!
//! Any page that is opened from disk may be able to read that storage. So the key is never in it,
//! and each file goes there sealed under the key. The page must store what [`Browser::take_changes`]
//! gives before it shows the reply, and if it cannot, [`Browser::forget`] and load all again.

#[cfg(feature = "browser")]
mod wasm;

use std::cell::{OnceCell, RefCell};

use chrono::DateTime;

use super::{Error, Host, Keeping, other, practice};
use crate::collect::CollectVec;
use crate::game::{Moment, Progress};
use crate::player::Signer;
use crate::protocol::Vault;
use crate::sorted::SortedMap;
use crate::store::{GameFiles, Memory, REBUILT, Store};

/// The place of the key's signing records. No game has a name like it.
const RECORDS: &str = ".signed";
/// Between a game's name and its file's, in the name of a row.
const WITHIN: char = ':';

/// One file as the browser keeps it.
pub struct Row {
    /// Such as `shiloh-1:journal/0001-turn.toml`.
    pub name: String,
    /// When it was stored and its bytes, sealed; none if it is to be removed.
    pub sealed: Option<Vec<u8>>,
}

/// The games of the one key that is open.
pub struct Browser {
    stores: RefCell<SortedMap<String, Memory>>,
    records: Memory,
    owner: OnceCell<(Signer, Vault)>,
    moment: fn() -> Moment,
    progress: fn(Progress),
}

impl Browser {
    /// With no key and no game. It is given the time and randomness, and tells of long work.
    pub fn new(moment: fn() -> Moment, progress: fn(Progress)) -> Browser {
        let (stores, records, owner) = Default::default();
        Browser { stores, records, owner, moment, progress }
    }

    /// The name of the storage that belongs to the key, once one is open.
    pub fn storage_name(&self) -> Option<String> {
        self.owner.get().map(|(signer, _)| format!("adjutant {}", signer.key().public()))
    }

    /// Drops every file, so that they can be loaded afresh. The key stays open.
    pub fn forget(&self) {
        self.stores.take();
        self.records.empty();
        self.records.take_changes();
    }

    /// Makes every file a change, for storage that has been cleared. Another tab may have gone
    /// further, so each real game counts as rebuilt.
    pub fn store_afresh(&self) {
        let stores = self.stores.borrow();
        for name in self.games().unwrap_or_default() {
            let real = stores.get(&name).filter(|_| !practice::is_practice(self, &name));
            real.inspect(|store| store.restore(REBUILT, Vec::new(), None));
        }
        stores.values().chain([&self.records]).for_each(Memory::touch_all);
    }

    /// Takes in a stored row, unless somebody without the key has written it.
    pub fn load(&self, name: &str, sealed: &[u8]) -> Option<()> {
        let ((_, vault), (store, file)) = (self.owner.get()?, name.split_once(WITHIN)?);
        let content = vault.open(name, sealed)?;
        let (seconds, bytes) = content.split_first_chunk()?;
        let stored_at = DateTime::from_timestamp(i64::from_be_bytes(*seconds), 0);
        let store = if store == RECORDS { self.records.clone() } else { self.store(store) };
        store.restore(file, bytes.into(), stored_at);
        Some(())
    }

    /// The rows that have changed since the last call.
    pub fn take_changes(&self) -> Result<Vec<Row>, Error> {
        let Some((_, vault)) = self.owner.get() else { return Ok(Vec::new()) };
        let (games, mut rows) = (self.stores.borrow(), Vec::new());
        let games = games.iter().map(|(game, store)| (game.as_str(), store));
        for (game, store) in games.chain([(RECORDS, &self.records)]) {
            for (file, bytes) in store.take_changes() {
                let name = format!("{game}{WITHIN}{file}");
                let seconds = store.stored_at(&file).unwrap_or_default().timestamp().to_be_bytes();
                let seal = |bytes: Vec<u8>| {
                    let sealed = vault.seal(&name, &[&seconds, &bytes[..]].concat());
                    sealed.ok_or_else(|| other(format!("{name} is too large to be kept")))
                };
                rows.push(Row { sealed: bytes.map(seal).transpose()?, name });
            }
        }
        Ok(rows)
    }

    fn store(&self, name: &str) -> Memory {
        self.stores.borrow_mut().entry(name.into()).or_default().clone()
    }

    fn dated(&self, name: &str) -> Memory {
        let store = self.store(name);
        store.set_time((self.moment)().now);
        store
    }
}

impl Host for Browser {
    fn keeping(&self) -> Keeping {
        Keeping::Browser
    }

    fn games(&self) -> Result<Vec<String>, Error> {
        let stores = self.stores.borrow();
        let games = stores.iter().filter(|(name, store)| !name.contains('/') && store.has_game());
        Ok(games.map(|(name, _)| name.clone()).collect_vec())
    }

    fn is_taken(&self, name: &str) -> bool {
        self.stores.borrow().get(name).is_some_and(|store| !store.is_empty())
    }

    fn open(&self, name: &str) -> Result<GameFiles, Error> {
        Ok(GameFiles::open(self.dated(name))?)
    }

    fn vacant(&self, name: &str) -> Result<GameFiles, Error> {
        Ok(GameFiles::vacant(self.dated(name))?)
    }

    /// The key's record stays, so a game that is restored later still cannot be signed twice.
    fn remove(&self, name: &str) -> Result<(), Error> {
        let stores = self.stores.borrow();
        let own = stores.iter().filter(|(store, _)| store.split('/').next() == Some(name));
        own.for_each(|(_, store)| store.empty());
        Ok(())
    }

    fn signer(&self) -> Result<Option<&Signer>, Error> {
        Ok(self.owner.get().map(|(signer, _)| signer))
    }

    fn keep_key(&self, file: &str) -> Result<(), Error> {
        let records = self.records.clone();
        let signer = Signer::read(file.as_bytes(), move || records.clone())?;
        let vault = Vault::of(signer.key());
        self.owner.set((signer, vault)).map_err(|_| other("a key is open already"))
    }

    fn key_place(&self) -> Result<Option<String>, Error> {
        Ok(None)
    }

    fn moment(&self) -> Result<Moment, Error> {
        Ok((self.moment)())
    }

    fn progress(&self, so_far: Progress) {
        (self.progress)(so_far);
    }
}
