//! A start from Explorer or the Finder, in a window that no shell of the player's keeps open.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, panic};

use anyhow::{Context as _, Result};

use super::Args;
use crate::cli::console::{Console, Reply};
use crate::cli::context::Context;
use crate::collect::CollectVec;

/// In the home folder. The program's own may be an archive, and a cloud may copy Documents.
const GAMES: &str = "adjutant-games";

/// How the program was started.
struct Start {
    /// Its arguments, the first of which is its own name.
    arguments: Vec<PathBuf>,
    /// Whether no stream is a pipe or a file.
    has_terminal: bool,
    /// Whether the working folder is the home folder.
    is_at_home: bool,
    /// What the process that started it calls itself.
    parent: String,
}

impl Start {
    /// The Finder has Terminal type the whole path into a new login shell, whose name begins with
    /// a dash. A script's parent is its interpreter.
    fn is_double_click(&self) -> bool {
        let [program] = &self.arguments[..] else { return false };
        let by_finder = self.parent.starts_with('-') && self.is_at_home && program.has_root();
        self.has_terminal && (self.parent.eq_ignore_ascii_case("explorer.exe") || by_finder)
    }
}

#[cfg(any(windows, target_os = "macos"))]
fn parent() -> Option<String> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    let parent = system.process(own)?.parent()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[parent]), false, wanted);
    let parent = system.process(parent)?;
    let name = if cfg!(windows) { parent.name() } else { parent.cmd().first()? };
    Some(name.to_string_lossy().into_owned())
}

/// A file manager here gives a program no window, in which it could be stopped.
#[cfg(not(any(windows, target_os = "macos")))]
fn parent() -> Option<String> {
    None
}

/// Whether that is how this process was started.
pub fn is_double_click() -> bool {
    // Looking up the parent takes time, which no command should pay.
    let start = || Start {
        arguments: env::args_os().map(PathBuf::from).collect_vec(),
        has_terminal: io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && io::stderr().is_terminal(),
        is_at_home: env::current_dir().ok() == dirs::home_dir(),
        parent: parent().unwrap_or_default(),
    };
    env::args_os().len() == 1 && start().is_double_click()
}

/// Opens the board on the player's folder of games. It returns only with an error.
pub fn after_double_click() -> ExitCode {
    let tell = panic::take_hook();
    panic::set_hook(Box::new(move |fault| {
        tell(fault);
        wait_to_close();
    }));
    let console = Console::new(false);
    let code = console.conclude(play(console));
    wait_to_close();
    code
}

fn play(console: Console) -> Result<Reply> {
    let way_out = "open a terminal in a folder of your own, and run `adjutant play` there";
    let home = dirs::home_dir().with_context(|| format!("there is no home folder; {way_out}"))?;
    let games = home.join(GAMES);
    let place = games.display();
    fs::create_dir_all(&games)
        .map_err(|why| anyhow::anyhow!("cannot make {place}: {why}; {way_out}"))?;
    console.aside(&format!("Your games are kept in {place}\n"));
    Args { no_open: false }.run(&Context::new(console, games, None))
}

/// The window goes when the program ends, and its words with it.
fn wait_to_close() {
    Console::new(false).aside("Press Enter to close this window.\n");
    io::stdin().lines().next();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(parent: &str, arguments: &[&str]) -> Start {
        let arguments = arguments.iter().map(PathBuf::from).collect();
        Start { arguments, has_terminal: true, is_at_home: true, parent: parent.into() }
    }

    #[test]
    fn only_explorer_and_the_finder_open_the_board() {
        let explorer = Start { is_at_home: false, ..started("Explorer.EXE", &["adjutant.exe"]) };
        let finder = started("-zsh", &["/Users/ann/Downloads/adjutant"]);
        assert!(explorer.is_double_click() && finder.is_double_click());
        for other in [
            started("cmd.exe", &["adjutant.exe"]),
            started("explorer.exe", &["adjutant.exe", "status"]),
            started("/bin/bash", &["/usr/local/bin/adjutant"]),
            started("-zsh", &["adjutant"]),
            started("-zsh", &["./adjutant"]),
            Start { has_terminal: false, ..explorer },
            Start { is_at_home: false, ..finder },
        ] {
            assert!(!other.is_double_click(), "{} {:?}", other.parent, other.arguments);
        }
    }
}
