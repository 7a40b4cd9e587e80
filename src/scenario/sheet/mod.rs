//! The figures of the armies as a CSV file, which an owner corrects in a spreadsheet.
//!
//! The armies' TOML then keeps only who belongs where, so that each figure is written once. The
//! sheet is folded into the table as it is read, and no game knows that there was one.

mod cell;
mod credit;
mod export;
mod fold;
mod grid;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::lineup::{ARMIES, Counter, Figure, counters, pointer};
use super::{FileError, Source};
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::sorted::SortedMap;
pub use export::ExportedFile;

/// The key of the armies that names their sheet.
const KEY: &str = "figures";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Side,
    Formation,
    Kind,
    Id,
    Figure(Figure),
    Source,
}

impl Column {
    fn all(scenario: &Value) -> Vec<Column> {
        let figures = Figure::all(scenario).iter().copied().map(Column::Figure);
        let first = [Column::Side, Column::Formation, Column::Kind, Column::Id];
        first.into_iter().chain(figures).chain([Column::Source]).collect_vec()
    }

    fn heading(self) -> String {
        let key = match self {
            Column::Side => "side",
            Column::Formation => "formation",
            Column::Kind => "kind",
            Column::Id => "id",
            Column::Figure(figure) => figure.key(),
            Column::Source => "source",
        };
        key.replace('_', " ")
    }

    /// What it shows of a counter, if it is there only to find a row by.
    fn guide(self, counter: &Counter) -> Option<&str> {
        match self {
            Column::Side => Some(&counter.side),
            Column::Formation => counter.formations.first().map(|[_, name]| name.as_str()),
            Column::Kind => Some(&counter.kind),
            _ => None,
        }
    }

    fn is_guide(self) -> bool {
        self < Column::Id
    }
}

/// Where a scenario's figures were read from.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its file.
    pub path: PathBuf,
    /// The columns that are the owner's own, and were not read.
    pub unread: Vec<String>,
    /// Where each column is, from 0.
    columns: SortedMap<Column, usize>,
    /// Each counter, and the number of its row.
    rows: Vec<(Counter, usize)>,
}

/// What a spreadsheet calls the column of that index.
fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

fn error(path: &Path, message: String) -> FileError {
    FileError { file: path.display().to_string(), line: None, message }
}

/// One cell of a sheet.
#[derive(Clone, Copy)]
struct Cell<'a> {
    counter: &'a Counter,
    row: usize,
    figure: Figure,
}

impl Sheet {
    /// Such as `row 7, column F (strength)`.
    fn address(&self, row: usize, columns: &[Column]) -> String {
        let named = columns.iter().filter_map(|column| {
            Some(format!("{} ({})", letters(*self.columns.get(column)?), column.heading()))
        });
        let plural = if columns.len() == 1 { "" } else { "s" };
        format!("row {row}, column{plural} {}", named.collect_vec().join(", "))
    }

    fn error(&self, row: usize, columns: &[Column], message: &str) -> FileError {
        error(&self.path, format!("{}: {message}", self.address(row, columns)))
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.rows.iter().flat_map(|(counter, row)| {
            counter.figures.iter().map(move |(figure, _)| Cell {
                counter,
                row: *row,
                figure: *figure,
            })
        })
    }

    /// The row and column of a fault that the rules have found in a figure.
    pub(super) fn locate(&self, fault: &Fault) -> Option<FileError> {
        let path = fault.path.strip_prefix(&[ARMIES.to_owned()])?;
        let is_at = |cell: &Cell<'_>| {
            let place = cell.counter.place_of(cell.figure).unwrap_or_default();
            let named = place.last().is_some_and(|key| fault.message.contains(&format!("`{key}`")));
            path.starts_with(&place) || (path == cell.counter.place && named)
        };
        let cells = self.cells().filter(is_at).collect_vec();
        let columns = cells.iter().map(|cell| Column::Figure(cell.figure)).collect_vec();
        let message = match fault.message.starts_with("missing field") {
            true => "this cell cannot be empty",
            false => &fault.message,
        };
        Some(self.error(cells.first()?.row, &columns, message))
    }

    /// Each cell that departs from the built-in scenario of the same id, and what that has there.
    fn changes(&self, scenario: &Value) -> Vec<(Cell<'_>, Option<Value>)> {
        let Some(Ok(Source { table: ours, .. })) =
            scenario["id"].as_str().and_then(Source::built_in)
        else {
            return Vec::new();
        };
        let known = counters(&ours);
        let known: SortedMap<_, _> = known.iter().map(|counter| (&counter.id, counter)).collect();
        let changes = self.cells().filter_map(|cell| {
            let was = known.get(&cell.counter.id)?.value(&ours[ARMIES], cell.figure);
            (was != cell.counter.value(&scenario[ARMIES], cell.figure))
                .then(|| (cell, was.cloned()))
        });
        changes.collect_vec()
    }
}

/// Writes a figure into the armies, or takes it out.
fn put(armies: &mut Value, counter: &Counter, figure: Figure, value: Option<Value>) {
    let table = armies.pointer_mut(&pointer(&counter.place)).and_then(Value::as_object_mut);
    let key = counter.place_of(figure).and_then(|mut place| place.pop());
    match (table, key, value) {
        (Some(table), Some(key), Some(value)) => drop(table.insert(key, value)),
        (Some(table), Some(key), None) => drop(table.remove(&key)),
        _ => {}
    }
}

impl Source {
    /// Like [`Source::locate`], but a fault that a corrected figure causes elsewhere, as in a
    /// set-up, is traced to its cell. `check` gives the first fault of a table.
    pub fn trace(&self, fault: &Fault, check: impl Fn(&Value) -> Option<Fault>) -> FileError {
        let found = self.locate(fault);
        let Some(sheet) = self.sheet.as_ref().filter(|sheet| sheet.locate(fault).is_none()) else {
            return found;
        };
        let changes = sheet.changes(&self.table);
        let fails_with = |kept: usize| {
            let mut table = self.table.clone();
            for (cell, was) in &changes[kept..] {
                put(&mut table[ARMIES], cell.counter, cell.figure, was.clone());
            }
            check(&table).is_some_and(|other| other.path == fault.path)
        };
        // The change with which the fault first appears, as they are made one by one.
        let counts = (0..changes.len()).collect_vec();
        let needed = counts.partition_point(|kept| !fails_with(*kept));
        match needed.checked_sub(1).map(|last| changes[last].0) {
            Some(Cell { row, figure, .. }) => {
                let name = Path::new(&found.file).file_name().unwrap_or_default();
                let found = FileError { file: name.display().to_string(), ..found.clone() };
                sheet.error(row, &[Column::Figure(figure)], &format!("this does not fit {found}"))
            }
            None => found,
        }
    }
}
