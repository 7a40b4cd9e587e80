//! `adjutant report`

use anyhow::Result;
use serde_json::{Value, json};

use super::console::{Reply, sections_json};
use super::context::Context;
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;
use crate::view::layout::Format;
use crate::view::report::Report;

/// Print a step's battle report again
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant report
  adjutant report 7 --formation Hovey
  adjutant report --format bbcode")]
pub struct Args {
    /// The step [default: the latest]
    step: Option<u64>,
    /// How to lay it out
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Layout,
    /// Tell only what concerns this formation
    #[arg(long, value_name = "NAME")]
    formation: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Layout {
    Text,
    Markdown,
    Bbcode,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        let (report, next) = under_rules!(folder.rules()?, report(&self, cx, folder))?;
        let format = match self.format {
            Layout::Text => cx.console.format(),
            Layout::Markdown => Format::Markdown,
            Layout::Bbcode => Format::BbCode,
        };
        Ok(Reply::product(report.render(format), json(&report), next))
    }
}

fn report<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<(Report, String)> {
    let player = cx.watch::<R>(folder)?;
    Ok((player.report(args.step, args.formation.as_deref())?, cx.advisor().next(&player)?))
}

/// A report as JSON.
pub fn json(report: &Report) -> Value {
    json_with_text(report, &report.render(Format::Text))
}

/// The same, where its plain text is at hand.
pub fn json_with_text(report: &Report, text: &str) -> Value {
    json!({
        "step": report.step,
        "title": report.account.title,
        "summary": report.account.summary,
        "note": report.note.as_ref().map(|(_, note)| note),
        "sections": sections_json(&report.account.sections),
        "text": text,
    })
}
