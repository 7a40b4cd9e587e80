//! `adjutant resolve`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::output::{self, Kind};
use super::receive::AnswerFlags;
use super::{files, mails, report};
use crate::collect::CollectVec;
use crate::game::Answers;
use crate::parallel;
use crate::player::{self, Delivery};
use crate::protocol::StateFile;
use crate::rule_sets::{Rules, under_rules};
use crate::store::Access;
use crate::view::layout::Format;
use crate::view::report::Report;

/// Resolve a turn on loose files: signed turn + state -> new signed state + battle report
#[derive(clap::Args)]
#[command(after_help = "Example:
  adjutant resolve turn.toml --state state.toml --out next.toml --report report.txt

The record beside your key file refuses a second, different turn for a step.")]
pub struct Args {
    /// Your opponent's turn, and any documents that come before it: TOML files, mail or folders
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
        self.vet_outputs(cx)?;
        let file = files::state_file(&self.state)?;
        let (mail, answers) = (mails::read(&cx.console, &self.files)?, self.answers.read()?);
        let (state, report) = under_rules!(&file.terms().rules, resolve(cx, file, mail, answers))?;
        let text = report.render(Format::Text);
        let outputs = [(&*self.report, text.as_bytes()), (&*self.out, state.as_bytes())];
        let (printed, written): (Vec<_>, Vec<_>) =
            outputs.into_iter().partition(|(path, _)| files::is_standard(path));
        files::write(&written, Access::Shared)?;

        let (out, reported) = (self.out.display().to_string(), self.report.display());
        let mut json = json!({ "step": report.step, "state": out, "report": report::json_with_text(&report, &text) });
        if let Some((_, bytes)) = printed.first() {
            json["text"] = String::from_utf8_lossy(bytes).into();
            return Ok(Reply::product(*bytes, json, "send the new state file to your opponent."));
        }
        let mut page = cx.console.page();
        match cx.console.format() {
            Format::Text => page.laid_out(&text),
            format => page.laid_out(&report.render(format)),
        }
        page.lines(&[format!(
            "Wrote the state of step {} to {out}, and its report to {reported}.",
            report.step
        )]);
        Ok(Reply::words(page, json, format!("send {out} to your opponent.")))
    }

    /// Done first, so that a refusal here leaves no signature in the record.
    fn vet_outputs(&self, cx: &Context) -> Result<()> {
        ensure!(
            !(files::is_standard(&self.out) && files::is_standard(&self.report)),
            "only one of --out and --report can be the standard output; name a file for the other"
        );
        let inputs = self.files.iter().chain(&self.answers.attach).chain([&self.state]);
        let mut taken = inputs.map(PathBuf::as_path).collect_vec();
        output::vet(cx, &self.out, Kind::State, &taken)?;
        taken.push(&self.out);
        output::vet(cx, &self.report, Kind::Report, &taken)
    }
}

fn resolve<R: Rules>(
    cx: &Context,
    file: StateFile,
    mail: Delivery,
    answers: Answers,
) -> Result<(String, Report)> {
    let signer = cx.signer()?;
    let step =
        cx.console.heed(|warnings| player::resolve::<R>(file, signer, mail, answers, warnings))?;
    let (after, key) = (&step.after, signer.key());
    let (report, state) =
        parallel::both(|| Report::of(&step, None), || after.state_file(Some(key)));
    let (report, state) = (report.map_err(|why| anyhow!(why))?, state?);
    // It holds no secret, and the process is about to end: freeing a large battle only takes time.
    std::mem::forget(step);
    Ok((state, report))
}
