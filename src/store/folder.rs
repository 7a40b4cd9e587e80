//! A store on disk, changed all together or not at all, by one command at a time.
//!
//! New files are written under `.staging`. Renaming that to `.commit` makes the change; they are
//! then moved into place, by the next command if this one dies first.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use chrono::{DateTime, Utc};

use super::{Access, Changes, Disk, Error, JOURNAL, ORDERS, OWN, Store, patiently, read_file};

const LOCK: &str = ".lock";
const STAGING: &str = ".staging";
const COMMIT: &str = ".commit";
const PUT: &str = "put";
const DROP: &str = "drop";

const LOCK_TRIES: u32 = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

/// A folder, which is not made until it is locked or changed.
pub struct Folder {
    root: PathBuf,
    disk: Rc<dyn Disk>,
    waiting: Box<dyn Fn()>,
    is_locked: bool,
    /// The system lets go of it when the process ends, however it ends.
    _lock: Option<File>,
}

impl Store for Folder {
    fn path(&self, name: &str) -> PathBuf {
        match name {
            "" => self.root.clone(),
            _ if self.root == Path::new(".") => name.into(),
            _ => self.root.join(name),
        }
    }

    fn has_game(&self) -> bool {
        Folder::is_game(&self.root)
    }

    fn holds(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        let path = self.path(name);
        match read_file(&path, limit) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::Read(path, error)),
        }
    }

    fn list(&self, subfolder: &str) -> Result<Vec<String>, Error> {
        let path = self.path(subfolder);
        names(&path).map_err(|error| Error::Read(path, error))
    }

    fn stored_at(&self, name: &str) -> Option<DateTime<Utc>> {
        let age = self.path(name).metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH);
        DateTime::from_timestamp(age.ok()?.as_secs().try_into().ok()?, 0)
    }

    /// It also finishes any change that was left half made.
    fn lock(&mut self) -> Result<(), Error> {
        if self.is_locked {
            return Ok(());
        }
        fs::create_dir_all(&self.root).map_err(|error| Error::Write(self.root.clone(), error))?;
        (self._lock, self.is_locked) = (lock(&self.root, &self.waiting)?, true);
        if self.path(COMMIT).is_dir() { self.finish() } else { Ok(()) }
    }

    /// A file that already has its content is left alone.
    fn commit(&mut self, mut changes: Changes) -> Result<(), Error> {
        self.lock()?;
        changes.0.retain(|name, content| {
            let content = content.as_ref().map(|(bytes, _)| bytes);
            !self
                .read(name, content.map_or(0, Vec::len))
                .is_ok_and(|present| present.as_ref() == content)
        });
        let failed = |error| {
            // What cannot be cleared now is cleared before the next change.
            let _ = self.disk.remove(&self.path(STAGING));
            Error::Write(self.root.clone(), error)
        };
        match changes.0.first_key_value() {
            None => Ok(()),
            // One file beside the lock needs only its own rename.
            Some((name, Some((bytes, access)))) if changes.0.len() == 1 && !name.contains('/') => {
                self.replace(name, bytes, *access).map_err(failed)
            }
            _ => self.stage(&changes).map_err(failed).and_then(|()| self.finish()),
        }
    }
}

impl Folder {
    /// The folder at that place, which need not exist.
    pub fn at(root: &Path, disk: Rc<dyn Disk>) -> Folder {
        let (root, waiting) = (root.to_owned(), Box::new(|| ()));
        Folder { root, disk, waiting, is_locked: false, _lock: None }
    }

    /// The same, with something to call once if another command has the lock.
    pub fn on_waiting(self, waiting: impl Fn() + 'static) -> Folder {
        Folder { waiting: Box::new(waiting), ..self }
    }

    /// The folder for a key's signing records: beside its file, or else at `spare`, as for a key
    /// that comes through a pipe.
    pub fn beside_key(file: &Path, spare: Option<&Path>, disk: Rc<dyn Disk>) -> Folder {
        let beside = file.canonicalize().ok().filter(|file| file.is_file()).map(|file| {
            let mut name = file.into_os_string();
            name.push(".signed");
            PathBuf::from(name)
        });
        let usable = beside.as_deref().filter(|place| fs::create_dir_all(place).is_ok());
        Folder::at(usable.or(spare).or(beside.as_deref()).unwrap_or(file), disk)
    }

    /// Whether there is a game, or the remains of one, at that place.
    pub fn is_game(root: &Path) -> bool {
        root.join(JOURNAL).is_dir() || root.join(COMMIT).is_dir()
    }

    /// Whether a path is, or lies in, something that a game keeps in its folder.
    pub fn reserves(path: &Path) -> bool {
        path.ancestors().take(2).any(|entry| {
            let name = entry.file_name().unwrap_or_default();
            OWN.iter().chain([&ORDERS, &STAGING]).any(|own| name.eq_ignore_ascii_case(own))
                && entry.parent().is_some_and(Folder::is_game)
        })
    }

    fn replace(&self, name: &str, bytes: &[u8], access: Access) -> io::Result<()> {
        let staging = self.path(STAGING);
        self.disk.remove(&staging)?;
        self.disk.write(&staging, bytes, access)?;
        patiently(|| self.disk.rename(&staging, &self.path(name)))
    }

    fn stage(&self, changes: &Changes) -> io::Result<()> {
        let staging = self.path(STAGING);
        self.disk.remove(&staging)?;
        for (name, content) in &changes.0 {
            // Found out now, a file in the way refuses the change instead of stranding it.
            let target = self.path(name);
            if target.is_dir() || target.parent().is_some_and(Path::is_file) {
                return Err(io::Error::other(format!("something else is in the place of {name}")));
            }
            if let Some((subfolder, _)) = name.split_once('/')
                && self.path(subfolder).is_symlink()
            {
                return Err(io::Error::other(format!("{subfolder} is a link, not a folder")));
            }
            match content {
                Some((bytes, access)) => {
                    self.disk.write(&staging.join(PUT).join(name), bytes, *access)?
                }
                None => self.disk.write(&staging.join(DROP).join(name), &[], Access::Shared)?,
            }
        }
        patiently(|| self.disk.rename(&staging, &self.path(COMMIT)))
    }

    fn finish(&self) -> Result<(), Error> {
        let commit = self.path(COMMIT);
        let move_into_place = || {
            for name in self.files_under(&commit.join(PUT))? {
                patiently(|| {
                    self.disk.rename(&commit.join(PUT).join(&name), &self.root.join(&name))
                })?;
            }
            for name in self.files_under(&commit.join(DROP))? {
                patiently(|| self.disk.remove(&self.root.join(&name)))?;
                // A subfolder goes with its last file.
                if let Some(subfolder) = name.parent().filter(|it| *it != Path::new("")) {
                    let _ = fs::remove_dir(self.root.join(subfolder));
                }
            }
            patiently(|| self.disk.remove(&commit))
        };
        move_into_place().map_err(|error| Error::Unfinished(self.root.clone(), error))
    }

    /// The files one or two levels down. A judge may be handed a folder, so no link is followed.
    fn files_under(&self, top: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for name in names(top)? {
            let entry = top.join(&name);
            let on_the_way = [&self.path(COMMIT), top, &entry, &self.path(&name)];
            if entry.is_file() && !on_the_way.iter().take(2).any(|path| path.is_symlink()) {
                files.push(name.into());
            } else if on_the_way.iter().any(|path| path.is_symlink()) {
                return Err(io::Error::other(format!("{name} is reached by a link")));
            } else {
                files.extend(names(&entry)?.iter().map(|file| Path::new(&name).join(file)));
            }
        }
        Ok(files)
    }
}

fn names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// None for a folder that cannot be written, which needs no lock.
fn lock(root: &Path, waiting: &dyn Fn()) -> Result<Option<File>, Error> {
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
    let failed = |error| Error::Write(root.to_owned(), error);
    let path = root.join(LOCK);
    // Opening it would make a file wherever the folder's sender chose.
    if path.is_symlink() {
        return Err(failed(io::Error::other(format!("{LOCK} is a link; delete it"))));
    }
    let file = match File::options().append(true).read(true).create(true).open(path) {
        Ok(file) => file,
        Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => {
            return Ok(None);
        }
        Err(error) => return Err(failed(error)),
    };
    for attempt in 0..LOCK_TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Err(TryLockError::WouldBlock) if attempt == 0 => waiting(),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
        }
    }
    Err(Error::Busy(root.to_owned()))
}
