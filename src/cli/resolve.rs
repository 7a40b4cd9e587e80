//! `adjutant resolve`

use std::path::PathBuf;

use adjutant::game::{self, Answers, Post};
use adjutant::protocol::StateFile;
use adjutant::rule_sets::{Rules, under_rules};
use adjutant::view::layout::Format;
use adjutant::view::report::Report;
use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::receive::AnswerFlags;
use super::{files, report};

/// Resolve a turn on loose files: signed turn + state -> new signed state + battle report
#[derive(clap::Args)]
#[command(after_help = "Example:
  adjutant resolve turn.toml --state state.toml --out next.toml --report report.txt

Nothing is remembered between runs, so never resolve two different turns for one step.")]
pub struct Args {
    /// Your opponent's turn, and any documents that come before it: TOML files or mail
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A state file that your own program wrote, with the seed commitments
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    /// Where to write the new signed state file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to write the battle report
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    #[command(flatten)]
    answers: AnswerFlags,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        self.spare_inputs(cx)?;
        let file = files::state_file(&self.state)?;
        let (post, bound) = files::delivery(&cx.console, &self.files)?;
        let answers = self.answers.read(bound)?;
        let resolved = under_rules!(&file.terms().rules, resolve(cx, file, &post, &answers));
        let (state, report) = resolved.map_err(|error| files::naming(&self.files, error))?;
        let text = report.render(Format::Text);
        files::write(&[(&self.report, text.as_bytes()), (&self.out, state.as_bytes())])?;

        let (out, written) = (self.out.display().to_string(), self.report.display());
        let mut page = cx.console.page();
        match cx.console.format() {
            Format::Text => page.laid_out(&text),
            format => page.laid_out(&report.render(format)),
        }
        page.lines(&[format!(
            "Wrote the state of step {} to {out}, and its report to {written}.",
            report.step
        )]);
        let json = json!({ "step": report.step, "state": out, "report": report::json_with_text(&report, &text) });
        Ok(Reply::words(page, json, format!("send {out} to your opponent.")))
    }

    /// Only the old state may be written over, and only by the new one.
    fn spare_inputs(&self, cx: &Context) -> Result<()> {
        let key = cx.key_path()?;
        for (output, other) in [(&self.out, &self.report), (&self.report, &self.state)] {
            let mut needed = self.files.iter().chain([&key, other]);
            ensure!(
                !needed.any(|path| files::same(output, path))
                    || (output.exists() && !output.is_file()),
                "{} is named twice, and would be overwritten; give --out and --report files of \
                 their own",
                output.display()
            );
        }
        Ok(())
    }
}

fn resolve<R: Rules>(
    cx: &Context,
    file: StateFile,
    post: &Post,
    answers: &Answers,
) -> Result<(String, Report)> {
    let key = cx.key()?;
    let step = game::resolve::<R>(file, key, post, answers)?;
    let report = Report::of(&step, None).map_err(|why| anyhow!(why))?;
    let state = step.after.state_file(Some(key))?;
    // It holds no secret, and the process is about to end: freeing a large battle only takes time.
    std::mem::forget(step);
    Ok((state, report))
}
