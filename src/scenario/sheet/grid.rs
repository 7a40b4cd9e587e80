//! The rows of a sheet, numbered as a spreadsheet shows them.

use csv::ReaderBuilder;

use crate::collect::CollectVec;
use crate::text::is_invisible;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Rows of titles and notes that may stand above the headings.
const MOST_ABOVE: usize = 20;

/// A row that is not blank.
pub struct Row {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }
}

/// A heading, however its words are written.
pub fn heading(cell: &str) -> String {
    cell.to_lowercase().replace(['_', '-'], " ").split_whitespace().collect_vec().join(" ")
}

/// The row of headings, which is the first to have one of those and some other, and those below it.
pub fn read<'a>(
    text: &'a str,
    headings: &[String],
) -> Option<(Row, impl Iterator<Item = Row> + use<'a>)> {
    // A spreadsheet takes this line as a hint, and does not show it.
    let is_hint = |line: &str| line.trim_start_matches('"').to_lowercase().starts_with("sep=");
    let text = text.split_once('\n').filter(|(line, _)| is_hint(line)).map_or(text, |it| it.1);
    let is_headings =
        |row: &Row| row.cells.iter().filter(|cell| headings.contains(&heading(cell))).count() > 1;
    SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = rows(text, separator);
        let first = rows.by_ref().take(MOST_ABOVE + 1).find(is_headings)?;
        Some((first, rows))
    })
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let mut number = 0;
    // Text in memory, with rows of any length, cannot fail to be read.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.filter_map(move |record| {
        // The reader passes over empty lines, which are rows too.
        let from = text.as_bytes().get(usize::try_from(record.position()?.byte()).ok()?..)?;
        number += 1 + from.iter().take_while(|byte| **byte == b'\n').count();
        let cells = record.iter().map(tidy).collect_vec();
        cells.iter().any(|cell| !cell.is_empty()).then_some(Row { number, cells })
    })
}

/// A cell without what pasting leaves in it.
fn tidy(cell: &str) -> String {
    cell.replace(is_invisible, "").replace('\u{a0}', " ").trim().to_owned()
}
