//! The mail that a command is given: files, folders, wildcards and the standard input.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::console::Console;
use super::files;
use crate::limits::MAIL_BYTES;
use crate::player::{Delivery, Warning};
use crate::store::{Folder, JOURNAL};

/// How deep to look in a folder of mails; a mail program's own is two or three deep.
const DEPTH: usize = 3;

/// Reads saved mails, loose documents and folders of either.
pub fn read(console: &Console, paths: &[PathBuf]) -> Result<Delivery> {
    let mut mail = Delivery::default();
    let (folders, named): (Vec<_>, Vec<_>) =
        expand(paths)?.into_iter().partition(|path| path.is_dir());
    console.heed(|warnings| {
        for folder in &folders {
            let found = contents(folder, &|_| false)?;
            found.iter().try_for_each(|path| add_found(console, &mut mail, path, warnings))?;
        }
        add_named(console, &mut mail, &named, warnings)
    })?;
    ensure!(
        mail.has_mail() || folders.is_empty(),
        "there is no adjutant mail in {}; save the messages there, or name their files",
        files::names(&folders).join(" or ")
    );
    Ok(mail)
}

/// Adds files that were named.
pub fn add_named(
    console: &Console,
    mail: &mut Delivery,
    paths: &[PathBuf],
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let read = |path: &PathBuf| {
        if files::is_standard(path) && io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            console.aside(&format!("Paste the mail, then press Enter and {end}.\n"));
        }
        files::read(path, MAIL_BYTES)
    };
    mail.add_named(paths.iter().map(read), warnings)
}

/// Adds a file that lay in a folder, unless it cannot be read.
pub fn add_found(
    console: &Console,
    mail: &mut Delivery,
    path: &Path,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    match files::read(path, MAIL_BYTES) {
        Ok(file) => mail.add_found(&file, warnings)?,
        Err(error) => console.warn(&error.to_string()),
    }
    Ok(())
}

/// The paths, with what each wildcard matches in its place. Windows leaves that to the program.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for path in paths {
        let pattern = path.to_str().filter(|name| name.contains(['*', '?']) && !path.exists());
        let Some(pattern) = pattern else {
            expanded.push(path.clone());
            continue;
        };
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            require_literal_leading_dot: true,
        };
        // Square brackets are common in the names of saved mails, and no wildcard on Windows.
        let matches = glob::glob_with(&pattern.replace('[', "[[]"), options)
            .with_context(|| format!("cannot read {pattern}"))?
            .collect::<Result<Vec<_>, _>>()?;
        ensure!(!matches.is_empty(), "no file matches {pattern}; check its name and folder");
        expanded.extend(matches);
    }
    Ok(expanded)
}

/// The files in a folder and its subfolders, in order. A folder that `is_whole` is given as itself.
pub fn contents(root: &Path, is_whole: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let (mut found, mut waiting) = (Vec::new(), vec![(root.to_owned(), 0)]);
    while let Some((path, depth)) = waiting.pop() {
        let is_open = depth == 0 || (depth < DEPTH && path.is_dir() && !path.is_symlink());
        if path.is_file() || (is_open && is_whole(&path)) {
            found.push(path);
        } else if is_open {
            let listed = fs::read_dir(&path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
            let mut inside: Vec<PathBuf> =
                listed.with_context(|| format!("cannot read {}", path.display()))?;
            // The other subfolders of a game may hold turns that were never sent.
            if Folder::is_game(&path) {
                inside.retain(|entry| entry.is_file() || entry.ends_with(JOURNAL));
            }
            inside.sort();
            waiting.extend(inside.into_iter().rev().map(|entry| (entry, depth + 1)));
        }
    }
    Ok(found)
}
