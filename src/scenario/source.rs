//! A scenario file with the files that it includes, joined into one table.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Sheet;
use super::lineup::{ARMIES, Place};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::limits::{self};
use crate::protocol::toml_text::{self, document_table, within_limits};
use crate::text::line_at;

/// Each built-in file's path under `scenarios/`, and its text.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scenario_files.rs"));

/// A fault in a scenario, by file and line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    /// The file.
    pub file: String,
    /// The line, from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// The cause and the way out.
    pub message: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// One of the files that make up a scenario.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path; for a built-in file, the path under `scenarios/`.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
    /// The key under which it is included; none for the scenario's own file.
    key: Option<String>,
}

/// A scenario as read, before its rule set has checked it.
#[derive(Clone, Debug)]
pub struct Source {
    /// The table that a game signs, with each included file under its key.
    pub table: Value,
    /// The scenario's own file, then those that it includes.
    pub files: Vec<SourceFile>,
    /// How the table has been brought up to date since it was read, if it has.
    pub migrated: Vec<String>,
    /// The CSV file that gave the figures of its armies, if one did.
    pub sheet: Option<Sheet>,
}

impl Source {
    /// The ids of the built-in scenarios, each battle's in the order of its booklet.
    pub fn built_in_ids() -> Vec<&'static str> {
        let mut ids = BUILT_IN
            .iter()
            .filter(|(_, text)| text.lines().any(|line| line.starts_with("rules = ")))
            .filter_map(|(name, _)| name.strip_suffix(".toml"))
            .collect_vec();
        // Shorter first puts 6.9 before 6.10.
        ids.arrange_by(|id| (id.split('/').next(), id.len(), *id));
        ids
    }

    /// The built-in scenario with that id, if there is one.
    pub fn built_in(id: &str) -> Option<Result<Source, FileError>> {
        let find = |path: &Path| {
            let file = BUILT_IN.iter().find(|(name, _)| Path::new(name) == path);
            file.map(|(_, text)| (*text).to_owned()).ok_or_else(|| "it is not built in".to_owned())
        };
        Self::built_in_ids()
            .contains(&id)
            .then(|| Source::read(Path::new(&format!("{id}.toml")), find))
    }

    /// The tables that the built-in scenarios of those rules include.
    pub(crate) fn built_in_tables(rules: &str) -> Option<Value> {
        let (_, text) =
            BUILT_IN.iter().find(|(name, _)| *name == format!("tables/{rules}.toml"))?;
        toml_text::parse(text).ok()
    }

    /// Reads a scenario file and those that its `[include]` table names. `open` gives a file's
    /// decoded text, or says why it cannot.
    pub fn read(
        path: &Path,
        open: impl Fn(&Path) -> Result<String, String>,
    ) -> Result<Source, FileError> {
        Self::read_with_sheet(path, &open, |path| open(path).map(String::into_bytes))
    }

    /// The same, where `open_sheet` gives the bytes of a CSV file that the armies name.
    pub fn read_with_sheet(
        path: &Path,
        open: impl Fn(&Path) -> Result<String, String>,
        open_sheet: impl Fn(&Path) -> Result<Vec<u8>, String>,
    ) -> Result<Source, FileError> {
        let text = open(path).map_err(|message| FileError {
            file: path.display().to_string(),
            line: None,
            message,
        })?;
        let main = SourceFile { path: path.to_owned(), text, key: None };
        let mut table = main.parse()?;
        let mut files = vec![main.clone()];
        let includes = match table.remove("include") {
            None => Map::new(),
            Some(Value::Object(includes)) if includes.len() <= limits::SCENARIO_INCLUDES => {
                includes
            }
            Some(_) => {
                let most = limits::SCENARIO_INCLUDES;
                let message = format!("[include] is a table of at most {most} file names");
                return Err(main.error(&["include".into()], message));
            }
        };
        for (key, name) in includes {
            let refuse = |message| main.error(&["include".into(), key.clone()], message);
            let name =
                name.as_str().ok_or_else(|| refuse("give a file's name in quotes".into()))?;
            if table.contains_key(&key) {
                return Err(refuse(format!("`{key}` is both included and written here")));
            }
            let path = beside(path, name);
            let text = open(&path).map_err(|why| refuse(format!("cannot read {name}: {why}")))?;
            let file = SourceFile { path, text, key: Some(key.clone()) };
            table.insert(key, Value::Object(file.parse()?));
            files.push(file);
        }
        let table = crate::protocol::canon::sorted(Value::Object(table));
        let mut source = Source { table, files, migrated: Vec::new(), sheet: None };
        source.fold_sheet(open_sheet).map(|()| source)
    }

    /// Finds the file and line of a fault in [`Source::table`].
    pub fn locate(&self, fault: &Fault) -> FileError {
        if let Some(in_sheet) = self.sheet.as_ref().and_then(|sheet| sheet.locate(fault)) {
            return in_sheet;
        }
        let key = fault.path.first();
        let included = self.files.iter().find(|file| key.is_some() && file.key.as_ref() == key);
        match (included, self.files.first()) {
            (Some(file), _) => file.error(&fault.path[1..], fault.message.clone()),
            (None, Some(main)) => main.error(&fault.path, fault.message.clone()),
            (None, None) => {
                FileError { file: "scenario".into(), line: None, message: fault.to_string() }
            }
        }
    }

    /// The file that the armies are written in, and the way to them in it.
    pub(super) fn armies_file(&self) -> Option<(&SourceFile, Place)> {
        let included = self.files.iter().find(|file| file.key.as_deref() == Some(ARMIES));
        let in_place = || Some((self.files.first()?, vec![ARMIES.to_owned()]));
        included.map(|file| (file, Place::new())).or_else(in_place)
    }

    /// For each of those tables of the armies, the comment on the line of its id.
    pub(super) fn comments_at_ids<'a>(
        &self,
        tables: impl Iterator<Item = &'a Place>,
    ) -> BTreeMap<Place, String> {
        let Some((file, way)) = self.armies_file() else { return BTreeMap::new() };
        let Some(root) = file.tree() else { return BTreeMap::new() };
        let comment = |place: &Place| {
            let table = way.iter().chain(place).try_fold(&root, |value, key| child(value, key))?;
            let line = file.text.get(child(table, "id")?.span().end..)?.lines().next()?;
            Some((place.clone(), line.split_once('#')?.1.to_owned()))
        };
        tables.filter_map(comment).collect()
    }
}

/// A value of a file, with where it stands in the text.
pub(super) type Written<'a> = Spanned<DeValue<'a>>;

/// The entry of a table, or the item of an array.
pub(super) fn child<'a, 'i>(value: &'a Written<'i>, key: &str) -> Option<&'a Written<'i>> {
    match value.get_ref() {
        DeValue::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
        DeValue::Table(table) => table.get(key),
        _ => None,
    }
}

/// The path of a file named in another, with either kind of slash.
pub(super) fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = file.parent().map(Path::to_owned).unwrap_or_default();
    for part in Path::new(&name.replace('\\', "/")).components() {
        let in_folder = matches!(path.components().next_back(), Some(Component::Normal(_)));
        if part == Component::ParentDir && in_folder {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}

impl SourceFile {
    fn parse(&self) -> Result<Map<String, Value>, FileError> {
        if self.text.len() > limits::SCENARIO_FILE_BYTES {
            let most = limits::SCENARIO_FILE_BYTES;
            return Err(self.error_at(None, format!("a scenario file may hold {most} bytes")));
        }
        let within = within_limits(&self.text);
        within.map_err(|fault| self.error_at(None, fault.message))?;
        let table = DeTable::parse(&self.text).map_err(|error| {
            let offset = error.span().map(|span| span.start);
            let line = offset.map(|offset| line_at(&self.text, offset));
            let curly = line
                .and_then(|line| self.text.lines().nth(line - 1))
                .is_some_and(|line| line.contains(['“', '”']));
            let advice = if curly { "; use straight quotes (\") around text" } else { "" };
            self.error_at(offset, format!("this is not TOML: {}{advice}", error.message()))
        })?;
        document_table(table.into_inner()).map_err(|fault| self.error(&fault.path, fault.message))
    }

    /// All that it holds, if it is TOML.
    pub(super) fn tree(&self) -> Option<Written<'_>> {
        let root = DeTable::parse(&self.text).ok()?;
        Some(Spanned::new(root.span(), DeValue::Table(root.into_inner())))
    }

    /// An error at the deepest part of the path that the file has.
    fn error(&self, path: &[String], message: String) -> FileError {
        let Some(root) = self.tree() else { return self.error_at(None, message) };
        let (mut value, mut offset) = (&root, None);
        for key in path {
            let Some(child) = child(value, key) else { break };
            (value, offset) = (child, Some(child.span().start));
        }
        self.error_at(offset, message)
    }

    fn error_at(&self, offset: Option<usize>, message: String) -> FileError {
        let line = offset.map(|offset| line_at(&self.text, offset));
        FileError { file: self.path.display().to_string(), line, message }
    }
}
