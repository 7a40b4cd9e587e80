//! What every command is given: the console, the game folder, the key and the moment.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result, anyhow, ensure};
use zeroize::Zeroizing;

use super::advice::quoted;
use super::console::Console;
use super::files;
use crate::collect::CollectVec;
use crate::game::Moment;
use crate::limits::TYPED_FILE_BYTES;
use crate::player::{Player, Signer};
use crate::rule_sets::Rules;
use crate::store::{self, Folder, GameFiles, SystemDisk};

/// The global options, and what they lead to.
pub struct Context {
    /// The output streams.
    pub console: Console,
    /// The game folder.
    pub root: PathBuf,
    key_flag: Option<PathBuf>,
    signer: OnceCell<Signer>,
}

impl Context {
    /// Nothing is read until a command asks for it.
    pub fn new(console: Console, root: PathBuf, key_flag: Option<PathBuf>) -> Context {
        Context { console, root, key_flag, signer: OnceCell::new() }
    }

    /// The key file that was named on the command line.
    pub fn key_flag(&self) -> Option<&Path> {
        self.key_flag.as_deref()
    }

    /// Where the player's key file is, or belongs.
    pub fn key_path(&self) -> Result<PathBuf> {
        let from_environment = std::env::var_os("ADJUTANT_KEY").filter(|path| !path.is_empty());
        (self.key_flag.clone())
            .or(from_environment.map(PathBuf::from))
            .or_else(|| usual_key_path(dirs::config_local_dir(), dirs::config_dir()))
            .context("this system has no configuration folder; name a key file with --key")
    }

    /// The player's key, with its signing records.
    pub fn signer(&self) -> Result<&Signer> {
        if let Some(loaded) = self.signer.get() {
            return Ok(loaded);
        }
        let path = self.key_path()?;
        ensure!(
            path.exists(),
            "there is no key file at {}; make one with `adjutant keygen --name \"Your name\"`, or \
             name yours with --key",
            path.display()
        );
        let (file, name) =
            (Zeroizing::new(files::bytes(&path, TYPED_FILE_BYTES)?), files::name(&path));
        let spare = dirs::config_local_dir().map(|folder| folder.join("adjutant").join("signed"));
        let records =
            move || Folder::beside_key(&path, spare.as_deref(), Rc::new(SystemDisk::Durable));
        let signer = Signer::read(&file, records).context(name)?;
        Ok(self.signer.get_or_init(|| signer))
    }

    /// The key of somebody who may only be looking, and so need not have one.
    pub fn signer_if_any(&self) -> Result<Option<&Signer>> {
        let expected = self.key_flag.is_some() || self.key_path().is_ok_and(|path| path.exists());
        expected.then(|| self.signer()).transpose()
    }

    /// Locks the game folder.
    pub fn folder(&self) -> Result<GameFiles> {
        self.folder_at(&self.root)
    }

    /// Locks another game's folder.
    pub fn folder_at(&self, root: &Path) -> Result<GameFiles> {
        ensure!(Folder::is_game(root), no_game(root));
        Ok(GameFiles::open(self.store(root))?)
    }

    /// Takes a folder for a new game.
    pub fn vacant(&self, root: &Path) -> Result<GameFiles> {
        Ok(GameFiles::vacant(self.store(root))?)
    }

    fn store(&self, root: &Path) -> Folder {
        let console = self.console;
        Folder::at(root, Rc::new(SystemDisk::Durable))
            .on_waiting(move || console.aside("Waiting for another adjutant command to end...\n"))
    }

    /// Takes up a game as its player.
    pub fn play<R: Rules>(&self, folder: GameFiles) -> Result<Player<'_, R>> {
        Ok(Player::play(folder, self.signer()?)?)
    }

    /// Takes up a game to look at it, and rebuilds any of its files that are missing or stale.
    pub fn watch<R: Rules>(&self, folder: GameFiles) -> Result<Player<'_, R>> {
        let mut player = Player::watch(folder, self.signer_if_any()?)?;
        self.console.heed(|warnings| player.refresh(warnings))?;
        Ok(player)
    }
}

/// A new key goes in the local profile, for Windows copies the roaming one to other machines and
/// to a server. The first release put it in the roaming one, where it is still found.
fn usual_key_path(local: Option<PathBuf>, roaming: Option<PathBuf>) -> Option<PathBuf> {
    let [local, roaming] = [local, roaming].map(|it| Some(it?.join("adjutant").join("key.toml")));
    let exists = |path: &PathBuf| path.exists();
    local.clone().filter(exists).or(roaming.filter(exists)).or(local)
}

/// The refusal of a folder that holds no game, with the games that lie just in it or around it.
pub fn no_game(root: &Path) -> anyhow::Error {
    let inside = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let near = inside.chain([root.join("..")]).filter(|path| Folder::is_game(path));
    let mut near = near.map(|path| quoted(path.strip_prefix(".").unwrap_or(&path))).collect_vec();
    near.sort();
    let refusal = store::Error::NoGame(root.to_owned());
    match near.is_empty() {
        true => refusal.into(),
        false => anyhow!("{refusal}. Did you mean -C {}?", near.join(" or -C ")),
    }
}

/// The time, and fresh randomness.
pub fn moment() -> Result<Moment> {
    Ok(Moment { now: chrono::Utc::now(), random: random()? })
}

/// Bytes from the system's source of randomness.
pub fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|why| anyhow!("the system gives no randomness: {why}"))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_key_is_local_and_an_old_one_is_found_where_it_roams() {
        let home = tempfile::tempdir().unwrap();
        let [local, roaming] = ["Local", "Roaming"].map(|name| home.path().join(name));
        let found = || usual_key_path(Some(local.clone()), Some(roaming.clone())).unwrap();
        assert_eq!(found(), local.join("adjutant/key.toml"));
        files::write_secret(&roaming.join("adjutant/key.toml"), "").unwrap();
        assert_eq!(found(), roaming.join("adjutant/key.toml"));
    }
}
