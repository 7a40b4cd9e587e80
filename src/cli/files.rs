//! The loose files that a command is told to read or write. Every error names its file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use sha2::{Digest as _, Sha256};
use tempfile::{NamedTempFile, PathPersistError, TempPath};

use super::console::Console;
use super::sheet;
use crate::collect::CollectVec;
use crate::limits::{DOCUMENT_BYTES, SCENARIO_FILE_BYTES, TYPED_FILE_BYTES};
use crate::orders::OrderFile;
use crate::player;
use crate::protocol::{Digest, StateFile};
use crate::rule_sets::under_rules;
use crate::rules::{RuleSet, migration};
use crate::scenario::{FileError, Source};
use crate::store::{self, Access, patiently, read_at_most, read_file};
use crate::text::{self, excerpt};

/// A file that is read, as messages name it.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

/// The same for several.
pub fn names(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| name(path)).collect_vec()
}

/// Whether a path is `-`, the standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file's bytes; `-` is the standard input.
pub fn bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = match is_standard(path) {
        true => read_at_most(io::stdin(), limit),
        false => read_file(path, limit),
    };
    read.map_err(|error| anyhow!("cannot read {}: {}", name(path), cause(path, &error)))
}

/// The same with its name.
pub fn read(path: &Path, limit: usize) -> Result<player::File> {
    Ok(player::File { name: name(path), bytes: bytes(path, limit)? })
}

/// Why a file cannot be read, and the way out.
pub fn cause(path: &Path, error: &io::Error) -> String {
    // Windows editors add the extension, and Explorer hides it.
    let as_saved = PathBuf::from(format!("{}.txt", path.display()));
    match error.kind() {
        _ if path.is_dir() => "it is a folder; name a file in it".into(),
        io::ErrorKind::NotFound if as_saved.is_file() => {
            format!("there is no such file; did you mean {}?", as_saved.display())
        }
        io::ErrorKind::NotFound => "there is no such file; check its name and folder".into(),
        _ => error.to_string(),
    }
}

/// A file's text, however an editor saved it.
pub fn text(path: &Path, limit: usize) -> Result<String> {
    text::decode(&bytes(path, limit)?).with_context(|| name(path))
}

/// Files of orders that a person typed.
pub fn orders(paths: &[PathBuf]) -> Result<Vec<OrderFile>> {
    let read =
        |path: &PathBuf| Ok(OrderFile { name: name(path), text: text(path, TYPED_FILE_BYTES)? });
    paths.iter().map(read).collect()
}

/// A state file, or that of a game folder.
pub fn state_file(path: &Path) -> Result<StateFile> {
    let path = if path.is_dir() { path.join(store::STATE) } else { path.to_owned() };
    StateFile::from_toml(&text(&path, DOCUMENT_BYTES)?).with_context(|| name(&path))
}

/// The hash of a file of any size.
pub fn hash(path: &Path) -> Result<Digest> {
    let mut hash = Sha256::new();
    let copied = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    copied.map_err(|error| anyhow!("cannot read {}: {}", name(path), cause(path, &error)))?;
    Ok(Digest(hash.finalize().into()))
}

/// A built-in scenario by its id, or a scenario file, for the newest revision of its rules.
pub fn scenario(id_or_file: &str) -> Result<Source> {
    fn updated<R: RuleSet>(source: Source) -> Result<Source> {
        Ok(migration::up_to_date::<R>(source))
    }
    let id = id_or_file.trim().to_lowercase().replace('\\', "/");
    let path = Path::new(id_or_file);
    let open = |path: &Path| {
        let bytes = read_file(path, SCENARIO_FILE_BYTES).map_err(|error| cause(path, &error))?;
        Ok(text::as_before_pasting(&text::decode(&bytes).map_err(|why| why.to_string())?))
    };
    let source = match Source::built_in(&id) {
        Some(built_in) => built_in,
        None if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) => bail!(
            "{id_or_file} is a sheet of units; name the scenario's .toml file beside it, which \
             reads the sheet"
        ),
        None if path.is_file() => Source::read_with_sheet(path, open, sheet::open),
        None => {
            let gap = |known: &&str| match known.contains(&id) {
                true => 0,
                false => strsim::osa_distance(known, &id),
            };
            let nearest = Source::built_in_ids().into_iter().min_by_key(gap);
            let hint = nearest.filter(|id| gap(id) <= 3).map(|id| format!(" Did you mean {id}?"));
            bail!(
                "\"{id_or_file}\" is neither a built-in scenario nor a file; `adjutant scenarios` \
                 lists the built-in ones.{}",
                hint.unwrap_or_default()
            )
        }
    };
    let source = source.map_err(scenario_error)?;
    let Some(rules) = source.table["rules"].as_str() else {
        bail!(
            "{id_or_file} has no `rules` line, so it is no scenario, though it may be part of one"
        );
    };
    under_rules!(rules, updated(source))
}

/// The same, for a command that has no room to tell how an old file was brought up to date.
pub fn scenario_to_try(console: &Console, id_or_file: &str) -> Result<Source> {
    let source = scenario(id_or_file)?;
    if !source.migrated.is_empty() {
        console.warn(
            "this scenario's tables are of an earlier revision of the rules, and have been brought \
             up to date; `adjutant scenarios FILE` says how",
        );
    }
    Ok(source)
}

/// A fault in a scenario, which may quote a stranger's file.
pub fn scenario_error(error: FileError) -> anyhow::Error {
    FileError { message: excerpt(&error.message), ..error }.into()
}

/// Writes files whole. None is replaced until all have been written beside their places.
pub fn write(files: &[(&Path, &[u8])], access: Access) -> Result<()> {
    let failed = |path: &Path, error| anyhow!("cannot write {}: {error}", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in files {
        staged.push(stage(path, bytes, access).map_err(|error| failed(path, error))?);
    }
    for ((path, bytes), staged) in files.iter().zip(staged) {
        let placed = match staged {
            Some((file, place)) => persist(file, |file| file.persist(&place)),
            None => fs::write(path, bytes),
        };
        placed.map_err(|error| failed(path, error))?;
    }
    Ok(())
}

/// None for a device or a pipe, which is written to and never replaced.
#[cfg_attr(not(unix), allow(unused_variables))]
fn stage(path: &Path, bytes: &[u8], access: Access) -> io::Result<Option<(TempPath, PathBuf)>> {
    match path.metadata() {
        Ok(there) if there.is_dir() => return Err(io::Error::other("it is a folder")),
        Ok(there) if !there.is_file() => return Ok(None),
        _ => {}
    }
    let place = place(path);
    if !parent(&place).is_dir() {
        return Err(io::Error::other("its folder does not exist"));
    }
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access.mode()));
    let mut file = builder.tempfile_in(parent(&place))?;
    file.write_all(bytes)?;
    Ok(Some((file.into_temp_path(), place)))
}

/// Writes a file that only its owner may read, and never over another.
pub fn write_secret(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(parent(path))?;
    let mut file = NamedTempFile::new_in(parent(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    persist(file.into_temp_path(), |file| file.persist_noclobber(path))
}

/// Gives a temporary file its name, waiting for whatever holds it open.
fn persist(
    file: TempPath,
    rename: impl Fn(TempPath) -> Result<(), PathPersistError>,
) -> io::Result<()> {
    let mut unnamed = Some(file);
    patiently(|| {
        unnamed.take().map_or(Ok(()), &rename).map_err(|failed| {
            unnamed = Some(failed.path);
            failed.error
        })
    })
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same(one: &Path, other: &Path) -> bool {
    place(one) == place(other)
}

/// Where a path leads, through any links, as far as its folder exists.
pub fn place(path: &Path) -> PathBuf {
    let unmade = || Some(parent(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unmade).unwrap_or_else(|| path.to_owned())
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
