//! Reads a sheet into the armies that name it.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::credit::Credit;
use super::grid::{self, Row};
use super::{Column, KEY, Sheet, cell, error, letters, put};
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::limits;
use crate::protocol::canon;
use crate::provenance::Provenance;
use crate::scenario::lineup::{ARMIES, Counter, Figure, counters};
use crate::scenario::source::beside;
use crate::scenario::standing::{Standings, revised};
use crate::scenario::{FileError, Source};
use crate::sorted::SortedMap;
use crate::text::{self, NotText};

fn not_a_sheet(why: NotText) -> String {
    let what = match why {
        NotText::Format(_) => "a workbook (.xlsx, .xls, .ods) or other document, not CSV",
        NotText::Garbled => "not text in any one encoding",
    };
    format!(
        "this is {what}; in the spreadsheet choose Save As, and the type CSV (CSV UTF-8 in Excel)"
    )
}

/// A sheet as it is being read.
struct Folding<'a> {
    sheet: Sheet,
    /// The name of the armies' file.
    toml: String,
    figures: &'static [Figure],
    counters: SortedMap<&'a str, &'a Counter>,
    /// How many cells the row of headings has.
    width: usize,
    /// The row of each id so far, and what it says of its sources.
    seen: BTreeMap<&'a str, (usize, Credit)>,
}

impl Source {
    /// Puts in the figures of the armies' sheet, if they have one.
    pub(in crate::scenario) fn fold_sheet(
        &mut self,
        open: impl Fn(&Path) -> Result<Vec<u8>, String>,
    ) -> Result<(), FileError> {
        let armies = self.table.get_mut(ARMIES).and_then(Value::as_object_mut);
        let Some(name) = armies.and_then(|armies| armies.remove(KEY)) else { return Ok(()) };
        let at_key = |message: String| self.in_armies(&[KEY.to_owned()], message);
        let (Some(name), Some((file, _))) = (name.as_str(), self.armies_file()) else {
            return Err(at_key("give the name of a CSV file, in quotes".into()));
        };
        let figures = Figure::all(&self.table);
        if figures.is_empty() {
            // Its `rules` are at fault, which is for the caller to say.
            return Ok(());
        }
        let path = beside(&file.path, name);
        let toml = file.path.file_name().unwrap_or_default().display().to_string();
        let counters = counters(&self.table);
        self.check_outline(&counters, name)?;
        let bytes = open(&path).map_err(|why| error(&path, why))?;
        if bytes.len() > limits::SCENARIO_FILE_BYTES {
            let most = limits::SCENARIO_FILE_BYTES;
            return Err(error(&path, format!("a scenario file may hold {most} bytes")));
        }
        let text = text::decode(&bytes).map_err(|why| error(&path, not_a_sheet(why)))?;
        let columns = Column::all(&self.table);
        let headings = columns.iter().map(|column| column.heading()).collect_vec();
        let Some((first, rows)) = grid::read(&text, &headings) else {
            let message = format!(
                "no row near the top has the headings, each in a cell of its own: {}. If all is in \
                 column A, open the file again with the comma as its separator",
                headings.join(", ")
            );
            return Err(error(&path, message));
        };
        let mut folding = Folding {
            sheet: Sheet::headed(&path, &first, &columns)?,
            counters: counters.iter().map(|counter| (counter.id.as_str(), counter)).collect(),
            width: first.cells.len(),
            seen: BTreeMap::new(),
            toml,
            figures,
        };
        for row in rows {
            folding.row(&row, &mut self.table[ARMIES])?;
        }
        let (sheet, credits) = folding.finish(&counters)?;
        self.credit(&counters, &credits);
        self.table = canon::sorted(self.table.take());
        sheet.check_succession(&self.table)?;
        self.sheet = Some(sheet);
        Ok(())
    }

    fn in_armies(&self, place: &[String], message: String) -> FileError {
        self.locate(&Fault { path: [&[ARMIES.to_owned()], place].concat(), message })
    }

    /// Each counter must have an id of its own, and no figure but in the sheet.
    fn check_outline(&self, counters: &[Counter], sheet: &str) -> Result<(), FileError> {
        let most = limits::UNITS;
        if let Some(extra) = counters.iter().filter(|it| it.kind != "deputy").nth(most) {
            return Err(self.in_armies(&extra.place, format!("the armies may have {most} units")));
        }
        let mut ids = BTreeMap::new();
        for counter in counters {
            if counter.id.is_empty() || ids.insert(&counter.id, ()).is_some() {
                let message = format!("this needs an `id` of its own, for its row in {sheet}");
                return Err(self.in_armies(&counter.place, message));
            }
            for (figure, key) in &counter.figures {
                if counter.value(&self.table[ARMIES], *figure).is_some() {
                    let message = format!(
                        "`{key}` is kept in {sheet}, in the column `{}` of [{}]; put it there, and \
                         take it out here",
                        Column::Figure(*figure).heading(),
                        counter.id
                    );
                    let place = counter.place_of(*figure).unwrap_or_default();
                    return Err(self.in_armies(&place, message));
                }
            }
        }
        Ok(())
    }

    /// Adds a key to the armies' `sources` wherever the sheet says otherwise than they do.
    fn credit(&mut self, counters: &[Counter], credits: &[Credit]) {
        let standings = Standings::of(self, counters);
        let mut changed = SortedMap::<_, Vec<&str>>::new();
        for (counter, credit) in counters.iter().zip(credits) {
            for (figure, value, was) in standings.figures(counter) {
                let now = credit.of(figure, value);
                if now != was.unwrap_or(Provenance::Estimated) {
                    changed.entry((figure, now)).or_default().push(&counter.id);
                }
            }
        }
        let Some(Value::Object(sources)) = self.table[ARMIES].get_mut("sources") else { return };
        for ((figure, source), ids) in changed {
            sources.insert(revised(figure, &ids), source.to_string().into());
        }
    }
}

impl Sheet {
    fn headed(path: &Path, first: &Row, columns: &[Column]) -> Result<Sheet, FileError> {
        let (unread, rows) = (Vec::new(), Vec::new());
        let mut sheet = Sheet { path: path.to_owned(), unread, columns: SortedMap::new(), rows };
        for (index, cell) in first.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let heading = grid::heading(cell);
            let Some(column) = columns.iter().find(|column| column.heading() == heading) else {
                sheet.unread.push(format!("{} ({cell})", letters(index)));
                continue;
            };
            if let Some(other) = sheet.columns.insert(*column, index) {
                let other = letters(other);
                let message = format!("column {other} has this heading too; rename or delete one");
                return Err(sheet.error(first.number, &[*column], &message));
            }
        }
        match columns.iter().find(|it| !it.is_guide() && !sheet.columns.contains_key(it)) {
            None => Ok(sheet),
            Some(missing) => Err(error(
                path,
                format!(
                    "row {}: no column is headed `{}`; put it back, even if it is empty",
                    first.number,
                    missing.heading()
                ),
            )),
        }
    }

    /// A list of successors passes over a name that nobody has, so a renamed leader would lose his
    /// place in it unnoticed.
    fn check_succession(&self, scenario: &Value) -> Result<(), FileError> {
        let armies = &scenario[ARMIES];
        let formations = armies["formations"].as_array().into_iter().flatten();
        let listed = formations.filter_map(|formation| formation["succession"].as_array());
        let leaders = self.rows.iter().filter(|(counter, _)| counter.kind == "leader");
        let names = leaders.filter_map(|(it, _)| it.value(armies, Figure::Name)).collect_vec();
        let lost = listed.flatten().filter(|name| !names.contains(name)).collect_vec();
        let changes = if lost.is_empty() { Vec::new() } else { self.changes(scenario) };
        for (cell, was) in changes.iter().filter(|(cell, _)| cell.counter.kind == "leader") {
            if let Some(name) = was.as_ref().filter(|was| lost.contains(was)) {
                let message =
                    format!("a `succession` of the armies still calls him {name}; change it too");
                return Err(self.error(cell.row, &[Column::Figure(cell.figure)], &message));
            }
        }
        Ok(())
    }
}

impl<'a> Folding<'a> {
    fn cell<'r>(&self, row: &'r Row, column: Column) -> &'r str {
        self.sheet.columns.get(&column).map_or("", |index| row.cell(*index))
    }

    fn row(&mut self, row: &Row, armies: &mut Value) -> Result<(), FileError> {
        if let Some(index) = (self.width..row.cells.len()).find(|it| !row.cell(*it).is_empty()) {
            let message = format!(
                "row {}, column {}: this cell is past the last heading; give its column one, or \
                 look for a stray separator in the row",
                row.number,
                letters(index)
            );
            return Err(error(&self.sheet.path, message));
        }
        // A row that has only notes or a heading of the owner's own corrects nothing.
        let mut read = self.sheet.columns.keys().filter(|column| !column.is_guide());
        if read.all(|column| self.cell(row, *column).is_empty()) {
            return Ok(());
        }
        let refuse = |column, why: String| self.sheet.error(row.number, &[column], &why);
        let counter = self.counter(row).map_err(|why| refuse(Column::Id, why))?;
        for column in self.sheet.columns.keys() {
            let (cell, Some(guide)) = (self.cell(row, *column), column.guide(counter)) else {
                continue;
            };
            if !cell.is_empty() && !cell::are_alike(cell, guide) {
                let (id, toml) = (&counter.id, &self.toml);
                let why = format!(
                    "{toml} has `{guide}` for [{id}], and this column only repeats that; make the \
                     two agree, or empty this cell"
                );
                return Err(refuse(*column, why));
            }
        }
        for figure in self.figures {
            let column = Column::Figure(*figure);
            let cell = self.cell(row, column);
            if cell.is_empty() {
                continue;
            }
            if counter.place_of(*figure).is_none() {
                let why = format!("a {} has no such figure; empty this cell", counter.kind);
                return Err(refuse(column, why));
            }
            let value = cell::read(*figure, cell).map_err(|why| refuse(column, why))?;
            put(armies, counter, *figure, Some(value));
        }
        let credit = Credit::read(self.cell(row, Column::Source), self.figures);
        let credit = credit.map_err(|why| refuse(Column::Source, why))?;
        self.seen.insert(&counter.id, (row.number, credit));
        Ok(())
    }

    fn counter(&self, row: &Row) -> Result<&'a Counter, String> {
        let cell = self.cell(row, Column::Id);
        let id = match cell::within_brackets(cell) {
            Some(id) => id.trim(),
            None if cell.is_empty() => return Err("this row has figures, but no id".into()),
            // A spreadsheet can turn one such id into another.
            None if !cell.contains(char::is_alphabetic) => {
                return Err(format!(
                    "`{cell}` may be a date or number that the spreadsheet made of an id; type the \
                     id again in square brackets, like [1-12-13]"
                ));
            }
            None => cell,
        };
        if let Some((first, _)) = self.seen.get(id) {
            return Err(format!("[{id}] is in row {first} too; delete one of the two"));
        }
        self.counters.get(id).copied().ok_or_else(|| {
            format!(
                "{} has no unit or leader [{id}]; correct the id, or for a new unit add \
                 {{ id = \"{id}\" }} to its formation's `units` there",
                self.toml
            )
        })
    }

    /// The sheet, and what it credits for each counter in turn.
    fn finish(mut self, counters: &[Counter]) -> Result<(Sheet, Vec<Credit>), FileError> {
        let (lacking, mut credits) = (counters.len() - self.seen.len(), Vec::new());
        for counter in counters {
            let Some((row, credit)) = self.seen.remove(counter.id.as_str()) else {
                let others = match lacking - 1 {
                    0 => String::new(),
                    more => format!(", nor for {more} more"),
                };
                let message = format!(
                    "there is no row for [{}]{others}; each unit and leader in {} needs one, so \
                     put back what was deleted, filtered out or cut off",
                    counter.id, self.toml
                );
                return Err(error(&self.sheet.path, message));
            };
            self.sheet.rows.push((counter.clone(), row));
            credits.push(credit);
        }
        Ok((self.sheet, credits))
    }
}
