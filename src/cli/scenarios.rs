//! `adjutant scenarios`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::{Value, json};

use super::advice::quoted;
use super::console::Reply;
use super::context::Context;
use super::subject::{load, rules_of};
use super::{files, paragraphs};
use crate::collect::CollectVec;
use crate::rule_sets::{Rules, under_rules};
use crate::rules::Fact;
use crate::scenario::{Estimates, Sheet, Source};
use crate::side::Side;
use crate::store::Access;
use crate::text::{excerpt, plain};
use crate::view::count;
use crate::view::report::title;
use crate::view::{Entry, Section};

/// List the built-in scenarios, or check and describe one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant scenarios
  adjutant scenarios champion-hill/5.1
  adjutant scenarios champion-hill/5.1 --export mine
  adjutant scenarios mine/champion-hill/5.1.toml")]
pub struct Args {
    /// A built-in scenario's id, or a scenario file
    #[arg(value_name = "ID|FILE")]
    scenario: Option<String>,
    /// Write a built-in scenario's files into this folder to edit, with its units as CSV
    #[arg(long, value_name = "DIR", requires = "scenario")]
    export: Option<PathBuf>,
}

/// A scenario that its rules have accepted.
struct Checked {
    source: Source,
    length: Option<(usize, Side)>,
    side: Side,
    facts: Vec<Fact>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        match (&self.scenario, &self.export) {
            (None, _) => list(cx),
            (Some(scenario), None) => Ok(describe(cx, scenario, &Checked::read(scenario)?)),
            (Some(scenario), Some(folder)) => export(cx, scenario, folder),
        }
    }
}

impl Checked {
    fn read(scenario: &str) -> Result<Checked> {
        fn check<R: Rules>(source: Source) -> Result<Checked> {
            let rules: R = load(&source)?;
            let (length, [side, _], facts) = (rules.length(), rules.sides(), rules.describe());
            Ok(Checked { source, length, side, facts })
        }
        let source = files::scenario(scenario)?;
        under_rules!(rules_of(&source.table), check(source))
    }

    fn json(&self) -> Value {
        let table = &self.source.table;
        json!({
            "id": table["id"],
            "title": title(table),
            "rules": table["rules"],
            "turns": self.length.map(|(turns, _)| turns),
            "first_player": self.length.map(|(_, first)| first),
        })
    }
}

fn list(cx: &Context) -> Result<Reply> {
    let (mut rows, mut json) = (vec![format!("{:<20} {:>5}  TITLE", "ID", "TURNS")], Vec::new());
    for id in Source::built_in_ids() {
        let checked = Checked::read(id)?;
        let turns = checked.length.map_or("-".into(), |(turns, _)| turns.to_string());
        rows.push(format!("{id:<20} {turns:>5}  {}", plain(title(&checked.source.table))));
        json.push(checked.json());
    }
    let mut page = cx.console.page();
    page.code(&rows.join("\n"));
    let next = "`adjutant scenarios ID` describes one, and `adjutant new` starts it.";
    Ok(Reply::words(page, json.into(), next))
}

fn describe(cx: &Context, scenario: &str, checked: &Checked) -> Reply {
    let table = &checked.source.table;
    let mut page = cx.console.page();
    page.title(title(table));
    page.paragraph(&format!("This scenario is in order under the rules `{}`.", rules_of(table)));
    let entry = |(heading, words): &Fact| Entry {
        line: format!("{heading}: {words}"),
        details: Vec::new(),
    };
    let estimates = Estimates::of(&checked.source);
    let mut facts = checked.facts.clone();
    facts.extend(checked.source.sheet.iter().map(sheet_fact));
    facts.extend(estimates.iter().map(|count| ("The battle".to_owned(), count.to_string())));
    let entries = facts.iter().map(entry).collect_vec();
    let migrated = &checked.source.migrated;
    page.sections(&[Section { heading: String::new(), entries }, paragraphs::migrated(migrated)]);
    let mut json = checked.json();
    (json["facts"], json["migrated"]) = (json!(facts), json!(migrated));
    json["unit_figures"] = json!(estimates);
    let (scenario, side) = (quoted(Path::new(scenario)), checked.side.id());
    let next = format!("`adjutant new DIR --scenario {scenario} --side {side}` starts it.");
    Reply::words(page, json!([json]), next)
}

/// Where the figures were read from, and what was passed over there.
fn sheet_fact(sheet: &Sheet) -> Fact {
    let unread = match sheet.unread.is_empty() {
        true => String::new(),
        false => format!(" These columns are not read: {}.", excerpt(&sheet.unread.join(", "))),
    };
    ("Units".into(), format!("Their figures are from {}.{unread}", sheet.path.display()))
}

fn export(cx: &Context, id: &str, folder: &Path) -> Result<Reply> {
    ensure!(!Path::new(id).is_file(), "{id} is a file already; --export is for built-in scenarios");
    let exported = files::scenario(id)?.export()?;
    let paths = exported.iter().map(|file| folder.join(&file.path)).collect_vec();
    let (mut wanted, mut sheet, mut kept) = (Vec::new(), None, None);
    for (path, file) in paths.iter().zip(&exported) {
        let differs = path.exists() && !fs::read(path).is_ok_and(|present| present == file.bytes);
        match (differs, file.is_sheet && path.is_file()) {
            // Written again, it would seem newer than a workbook that holds his corrections.
            (false, true) => {}
            (false, false) => wanted.push((path.as_path(), file.bytes.as_slice())),
            // All the scenarios of a battle share his corrections.
            (true, true) => kept = Some(path.display().to_string()),
            (true, false) => bail!(
                "{} is there already and differs, so nothing was written; export into another \
                 folder",
                path.display()
            ),
        }
        sheet = sheet.or(file.is_sheet.then_some(path));
    }
    for parent in paths.iter().filter_map(|path| path.parent()) {
        fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    }
    files::write(&wanted, Access::Shared)?;

    let names = wanted.iter().map(|(path, _)| path.display().to_string()).collect_vec();
    let mut page = cx.console.page();
    page.paragraph(&format!("Wrote {}:", count(names.len(), "file")));
    page.lines(&names);
    if let Some(kept) = &kept {
        page.paragraph("Kept your own sheet of units, which this scenario reads too:");
        page.lines(std::slice::from_ref(kept));
    } else if let Some(name) = sheet.and_then(|path| path.file_name()) {
        page.paragraph(&format!(
            "{} has a row for each unit and leader. Correct it in a spreadsheet, and save it as \
             CSV under the same name. Leave the square brackets, which keep an id from becoming \
             a date.",
            name.display()
        ));
    }
    let main = paths.first().map(|path| quoted(path)).unwrap_or_default();
    let next = format!("edit, and check your work with `adjutant scenarios {main}`.");
    Ok(Reply::words(page, json!({ "files": names, "kept": kept }), next))
}
