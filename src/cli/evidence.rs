//! Where `verify` and `replay` look for a game.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::context::Context;
use super::{files, mails};
use crate::limits::DOCUMENT_BYTES;
use crate::player::{Evidence, Exhibits, Warning};
use crate::protocol::{StateFile, StateFileError};
use crate::store::Folder;

/// Where a game's documents are.
#[derive(clap::Args)]
pub struct Sources {
    /// Game folders, mails, mailboxes, saved threads or folders of them [default: the game folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which game, where there are several: the first digits of its id
    #[arg(long, value_name = "ID")]
    pub game: Option<String>,
}

impl Sources {
    /// Reads them all.
    pub fn gather(&self, cx: &Context) -> Result<Evidence> {
        cx.console.heed(|warnings| {
            let exhibits = self.read(cx, Exhibits::default(), warnings)?;
            Ok(exhibits.about(self.game.as_deref(), warnings)?)
        })
    }

    /// Adds them all to some exhibits.
    pub fn read(
        &self,
        cx: &Context,
        mut exhibits: Exhibits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Exhibits> {
        if self.paths.is_empty() {
            exhibits.add_game(&cx.folder()?)?;
        }
        let (folders, named): (Vec<_>, Vec<_>) =
            mails::expand(&self.paths)?.into_iter().partition(|path| path.is_dir());
        for folder in &folders {
            for path in mails::contents(folder, &Folder::is_game)? {
                match path.is_dir() {
                    true => exhibits.add_game(&cx.folder_at(&path)?)?,
                    false => mails::add_found(&cx.console, &mut exhibits.mail, &path, warnings)?,
                }
            }
        }
        named.iter().try_for_each(|path| refuse_altered_state(path))?;
        mails::add_named(&cx.console, &mut exhibits.mail, &named, warnings)?;
        Ok(exhibits)
    }
}

/// An altered state file that is named is a failed proof, and not a stranger's junk.
fn refuse_altered_state(path: &Path) -> Result<()> {
    let is_toml = path.extension().is_some_and(|ending| ending == "toml");
    // Whatever else is wrong with it is told when it is read as mail.
    let text = is_toml.then(|| files::text(path, DOCUMENT_BYTES).ok()).flatten();
    match text.map(|text| StateFile::from_toml(&text)) {
        Some(Err(error @ StateFileError::Altered(_))) => Err(error).context(files::name(path)),
        _ => Ok(()),
    }
}
