//! A store with no disk behind it, for tests and for a browser.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use chrono::{DateTime, Utc};

use super::{Changes, Error, JOURNAL, Store, read_at_most};
use crate::collect::CollectVec;
use crate::sorted::SortedSet;

/// A handle on files in memory. Its clones share the files, but not its lock.
#[derive(Default)]
pub struct Memory {
    shared: Rc<RefCell<Shared>>,
    has_lock: bool,
}

#[derive(Default)]
struct Shared {
    files: BTreeMap<String, (Vec<u8>, Option<DateTime<Utc>>)>,
    /// The names written or removed since they were last taken.
    changed: BTreeSet<String>,
    now: Option<DateTime<Utc>>,
    is_locked: bool,
}

impl Memory {
    /// Gives the time at which files are stored from now on.
    pub fn set_time(&self, now: DateTime<Utc>) {
        self.shared.borrow_mut().now = Some(now);
    }

    /// Every file by its name.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let files = &self.shared.borrow().files;
        files.iter().map(|(name, (bytes, _))| (name.clone(), bytes.clone())).collect()
    }

    /// Puts in a file as it was once stored, which is no change.
    pub fn restore(&self, name: &str, bytes: Vec<u8>, stored_at: Option<DateTime<Utc>>) {
        self.shared.borrow_mut().files.insert(name.into(), (bytes, stored_at));
    }

    /// Whether it has no file.
    pub fn is_empty(&self) -> bool {
        self.shared.borrow().files.is_empty()
    }

    /// Counts every file as changed.
    pub fn touch_all(&self) {
        let Shared { files, changed, .. } = &mut *self.shared.borrow_mut();
        changed.extend(files.keys().cloned());
    }

    /// Removes every file.
    pub fn empty(&self) {
        let Shared { files, changed, .. } = &mut *self.shared.borrow_mut();
        changed.extend(std::mem::take(files).into_keys());
    }

    /// Each file that has changed since the last call, with its bytes unless it is gone.
    pub fn take_changes(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let Shared { files, changed, .. } = &mut *self.shared.borrow_mut();
        let with_bytes = |name: String| {
            let bytes = files.get(&name).map(|(bytes, _)| bytes.clone());
            (name, bytes)
        };
        std::mem::take(changed).into_iter().map(with_bytes).collect_vec()
    }
}

impl Store for Memory {
    fn path(&self, name: &str) -> PathBuf {
        if name.is_empty() { "this game's files" } else { name }.into()
    }

    fn has_game(&self) -> bool {
        self.holds(JOURNAL)
    }

    fn holds(&self, name: &str) -> bool {
        let (files, inside) = (&self.shared.borrow().files, format!("{name}/"));
        let first = files.range(inside.clone()..).next();
        files.contains_key(name) || first.is_some_and(|(first, _)| first.starts_with(&inside))
    }

    fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        let files = &self.shared.borrow().files;
        let read = files.get(name).map(|(bytes, _)| read_at_most(&bytes[..], limit));
        read.transpose().map_err(|error| Error::Read(self.path(name), error))
    }

    fn list(&self, subfolder: &str) -> Result<Vec<String>, Error> {
        let inside = if subfolder.is_empty() { String::new() } else { format!("{subfolder}/") };
        let files = &self.shared.borrow().files;
        let names = files.keys().filter_map(|name| name.strip_prefix(&inside)?.split('/').next());
        Ok(names.collect::<SortedSet<_>>().into_iter().map(str::to_owned).collect_vec())
    }

    fn stored_at(&self, name: &str) -> Option<DateTime<Utc>> {
        self.shared.borrow().files.get(name)?.1
    }

    fn lock(&mut self) -> Result<(), Error> {
        if !self.has_lock && std::mem::replace(&mut self.shared.borrow_mut().is_locked, true) {
            return Err(Error::Busy(self.path("")));
        }
        self.has_lock = true;
        Ok(())
    }

    fn commit(&mut self, changes: Changes) -> Result<(), Error> {
        self.lock()?;
        let Shared { files, changed, now, .. } = &mut *self.shared.borrow_mut();
        for (name, content) in changes.0 {
            let content = content.map(|(bytes, _)| bytes);
            if files.get(&name).map(|(old, _)| old) == content.as_ref() {
                continue;
            }
            changed.insert(name.clone());
            match content {
                None => files.remove(&name),
                Some(bytes) => files.insert(name, (bytes, *now)),
            };
        }
        Ok(())
    }
}

impl Clone for Memory {
    fn clone(&self) -> Memory {
        Memory { shared: Rc::clone(&self.shared), has_lock: false }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.has_lock {
            self.shared.borrow_mut().is_locked = false;
        }
    }
}
