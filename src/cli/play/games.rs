//! A folder of games, or one game's folder, as the page's host.

use std::path::PathBuf;

use crate::cli::context::{self, Context};
use crate::cli::files;
use crate::collect::CollectVec;
use crate::game::Moment;
use crate::page::{Error, Host, Keeping};
use crate::player::Signer;
use crate::store::{Folder, GameFiles};

/// The name of the game whose own folder is served.
const ONLY_GAME: &str = ".";

pub struct Games {
    pub cx: Context,
    pub is_one_game: bool,
}

fn told(error: impl Into<anyhow::Error>) -> Error {
    Error::Other(crate::cli::exit::message(&error.into()))
}

impl Games {
    fn path(&self, name: &str) -> PathBuf {
        self.cx.root.join(name)
    }
}

impl Host for Games {
    fn games(&self) -> Result<Vec<String>, Error> {
        if self.is_one_game {
            return Ok(vec![ONLY_GAME.into()]);
        }
        let entries = self.cx.root.read_dir().map_err(told)?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut games = names.filter(|name| Folder::is_game(&self.path(name))).collect_vec();
        games.sort();
        Ok(games)
    }

    fn keeping(&self) -> Keeping {
        if self.is_one_game { Keeping::OneFolder } else { Keeping::Folders }
    }

    fn is_taken(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    fn open(&self, name: &str) -> Result<GameFiles, Error> {
        self.cx.folder_at(&self.path(name)).map_err(told)
    }

    fn vacant(&self, name: &str) -> Result<GameFiles, Error> {
        self.cx.vacant(&self.path(name)).map_err(told)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        let folder = self.path(name);
        Err(Error::Other(format!("no page deletes a folder; delete {} yourself", folder.display())))
    }

    fn signer(&self) -> Result<Option<&Signer>, Error> {
        let exists = self.cx.key_path().map_err(told)?.exists();
        exists.then(|| self.cx.signer().map_err(told)).transpose()
    }

    fn keep_key(&self, file: &str) -> Result<(), Error> {
        let path = self.cx.key_path().map_err(told)?;
        files::write_secret(&path, file)
            .map_err(|why| Error::Other(format!("cannot write {}: {why}", path.display())))
    }

    fn key_place(&self) -> Result<Option<String>, Error> {
        let path = std::path::absolute(self.cx.key_path().map_err(told)?).map_err(told)?;
        Ok(Some(path.display().to_string()))
    }

    fn moment(&self) -> Result<Moment, Error> {
        context::moment().map_err(told)
    }
}
