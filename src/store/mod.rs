//! A game's files, in a [`Folder`] on disk or in [`Memory`].
//!
//! A [`Store`] holds named bytes, and changes them all together or not at all. [`GameFiles`] reads
//! one as a game's journal, whatever the rules.

mod changes;
mod disk;
mod folder;
mod game_files;
mod memory;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};

use crate::game;
use crate::protocol::StateFileError;
use crate::text::NotText;

pub use changes::{Access, Changes};
pub use disk::{Disk, SystemDisk, patiently};
pub use folder::Folder;
pub use game_files::GameFiles;
pub use memory::Memory;

/// The subfolder of signed documents.
pub const JOURNAL: &str = "journal";
/// The picture of the latest position.
pub const MAP: &str = "map.svg";
/// The player's draft.
pub const ORDERS: &str = "orders.txt";
/// What he sends.
pub const OUTBOX: &str = "outbox.txt";
/// The latest state file.
pub const STATE: &str = "state.toml";
pub(crate) const REPORTS: &str = "reports";
pub(crate) const ATTACHMENTS: &str = "attachments";
const DISPUTES: &str = "disputes";
/// The state file before the latest, from which the last steps are played again to be shown.
pub(crate) const CHECKPOINT: &str = ".previous.toml";
/// Whose game it is, and what has become of his drafts.
pub(crate) const NOTES: &str = ".player.json";
/// There from when a copy is rebuilt from mail until its player signs a turn in it.
pub(crate) const REBUILT: &str = ".rebuilt";

/// All that a game writes without asking.
const OWN: [&str; 9] =
    [JOURNAL, STATE, OUTBOX, MAP, REPORTS, ATTACHMENTS, DISPUTES, CHECKPOINT, NOTES];

/// Files by their names, which may have one subfolder, as in `journal/0001-turn.toml`.
pub trait Store {
    /// A file as a message names it; for no name, the store itself.
    fn path(&self, name: &str) -> PathBuf;

    /// Whether there is a game in it, or the remains of one.
    fn has_game(&self) -> bool;

    /// Whether it has a file or a subfolder of that name.
    fn holds(&self, name: &str) -> bool;

    /// A file's bytes, if it exists.
    fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, Error>;

    /// The names in a subfolder, or for no name at the top, in order.
    fn list(&self, subfolder: &str) -> Result<Vec<String>, Error>;

    /// When a file was written.
    fn stored_at(&self, name: &str) -> Option<DateTime<Utc>>;

    /// Keeps everybody else out until the store is dropped.
    fn lock(&mut self) -> Result<(), Error>;

    /// Makes every change, or none. It takes the lock first.
    fn commit(&mut self, changes: Changes) -> Result<(), Error>;
}

/// Why a game's files cannot be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// A change failed before it was made.
    #[error("cannot write in {}: {}. Nothing was changed; mend that and try again", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// A change was made, but its files are not all in place.
    #[error(
        "cannot finish writing in {}: {}. Nothing is lost: close any program that holds its files \
         open, and the next adjutant command will finish the job", .0.display(), .1
    )]
    Unfinished(PathBuf, io::Error),
    /// Another command holds the lock.
    #[error("another adjutant command is still at work in {}; try again when it ends", .0.display())]
    Busy(PathBuf),
    /// There is no journal.
    #[error(
        "there is no game in {}; go to the game's folder or name it with -C, or start a game with \
         `adjutant new` or `adjutant join`", .0.display()
    )]
    NoGame(PathBuf),
    /// A new game would overwrite another.
    #[error("{} already holds a game; give each game a folder of its own", .0.display())]
    Occupied(PathBuf),
    /// A new game would overwrite something else.
    #[error(
        "{} is there already, and a game would write over it; give the game a new folder, or move \
         that away", .0.display()
    )]
    InTheWay(PathBuf),
    /// The state file is unsound.
    #[error("{}: {}. Delete it, and it is rebuilt from the journal", .0.display(), .1)]
    StateFile(PathBuf, StateFileError),
    /// The state file is not even text.
    #[error("{}: {}. Delete it, and it is rebuilt from the journal", .0.display(), .1)]
    StateNotText(PathBuf, NotText),
    /// A change would leave a file that no later command could read.
    #[error(
        "{0} would be larger than the limit for a document, so nothing was changed; no mail that \
         this program writes leads to that, so ask for another"
    )]
    TooLarge(String),
    /// The journal is unsound.
    #[error(transparent)]
    Game(#[from] game::Error),
}

impl Error {
    /// Whether a proof failed, as against a refusal.
    pub fn is_failed_proof(&self) -> bool {
        match self {
            Error::Game(error) => error.is_failed_proof(),
            Error::StateFile(_, error) => matches!(error, StateFileError::Altered(_)),
            _ => false,
        }
    }
}

/// Everything from a source, unless it is longer than the limit.
pub fn read_at_most(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    fill(Vec::new(), source, limit)
}

/// The same for a file. Room for all of it is made first, so that one call reads it.
pub fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata().map_or(0, |file| file.len().min(limit as u64));
    fill(Vec::with_capacity(length as usize + 1), file, limit)
}

fn fill(mut bytes: Vec<u8>, source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}
