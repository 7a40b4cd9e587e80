//! `adjutant verify`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::beacon::{self, Layout};
use super::console::Reply;
use super::context::Context;
use super::evidence::Sources;
use super::{paragraphs, results};
use crate::game::{self, PublicRoll, Refusal, Tally};
use crate::player::{Evidence, Exhibits, Findings, Judgement, WORDS_UNPROVED};
use crate::protocol::Invitation;
use crate::view::layout::Page;
use crate::view::standing;

/// Check a whole game, or beacon rolls, with no key: signatures, dice and every result
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant verify
  adjutant verify --rolls thread.html
  adjutant verify my-folder his-export.txt
  adjutant verify post.txt round.json")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// List every request with its faces and result, and little else
    #[arg(long)]
    rolls: bool,
    /// How to lay out the result of a beacon roll, for posting
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Layout,
    /// Write that result to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// What one part of the evidence comes to, beside its words.
pub struct Checked {
    pub json: Value,
    pub next: String,
    pub error: Option<anyhow::Error>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let (evidence, settlement) = cx.console.heed(|warnings| {
            let exhibits = self.sources.read(cx, Exhibits::with_beacon(), warnings)?;
            anyhow::Ok(exhibits.sort(self.sources.game.as_deref(), warnings)?)
        })?;
        ensure!(
            self.out.is_none() || settlement.is_some(),
            "--out is for the result of a beacon roll, and there is no such roll here"
        );
        let mut page = cx.console.page();
        let game = evidence.map(|evidence| self.game(cx, &evidence, &mut page)).transpose()?;
        let posting =
            (!self.rolls || self.out.is_some()).then_some((self.format, self.out.as_deref()));
        let beacon =
            settlement.map(|found| beacon::tell_settlement(cx, &found, posting, &mut page));
        let both = game.into_iter().chain(beacon.transpose()?).reduce(|mut game, mut beacon| {
            let results = [game.json["results"].take(), beacon.json["results"].take()];
            game.json["results"] =
                results.iter().filter_map(Value::as_array).flatten().cloned().collect();
            game.json["requests"] = beacon.json["requests"].take();
            Checked { error: game.error.or(beacon.error), ..game }
        });
        let Checked { json, next, error } = both.ok_or(game::Error::from(Refusal::Empty))?;
        Ok(Reply::words(page, json, next).failing(error))
    }

    fn game(&self, cx: &Context, evidence: &Evidence, page: &mut Page) -> Result<Checked> {
        // A battle's steps are told again only where words could have been edited.
        let retell = evidence.has_mail && !self.rolls;
        let judged = evidence.judge(retell, &mut cx.console.progress("Verifying"))?;
        let Judgement { findings, turns, .. } = &judged;
        paragraphs::heading(page, evidence.invitation.scenario(), evidence.invitation.game());
        let results = if self.rolls { judged.every_roll() } else { judged.results() };
        let has_results = !results.entries.is_empty();
        page.sections(&[results]);
        if evidence.has_mail && has_results {
            page.paragraph(WORDS_UNPROVED);
        }
        page.paragraph(&findings.summary());
        page.sections(&[standing::result(findings.verdict.as_ref())]);
        match self.rolls {
            true => findings.state.iter().for_each(|it| page.sections(&[standing::players(it)])),
            false => page.sections(&judged.details()),
        }
        let mut json = json(findings, &evidence.invitation);
        json["results"] = results::json(turns);
        json["secrets"] = results::secrets_json(turns);
        let next = match (findings.sealed.is_empty(), &findings.verdict) {
            (true, Some(_)) => "nothing; the game is over, and all of it is proved.",
            (false, Some(_)) => "ask for the mail with the missing reveal, and verify again.",
            (_, None) => "verify again when there is more mail.",
        };
        Ok(Checked { json, next: next.into(), error: judged.findings.error.map(Into::into) })
    }
}

fn json(findings: &Findings, invitation: &Invitation) -> Value {
    let roll = |PublicRoll { step, mover, roll }: &PublicRoll| {
        json!({
            "step": step, "mover": mover, "sides": roll.sides, "face": roll.face,
            "purpose": roll.purpose,
        })
    };
    let tally = |tally: &Tally| {
        let Tally { side, sides, dice, sum, faces } = tally;
        json!({ "side": side, "sides": sides, "dice": dice, "sum": sum, "faces": faces })
    };
    let proof = match &findings.error {
        Some(game::Error::Failed(proof)) => Some(proof),
        _ => None,
    };
    json!({
        "ok": findings.error.is_none(),
        "game": invitation.game(),
        "scenario": invitation.scenario()["id"],
        "steps": findings.steps,
        "sealed_steps": findings.sealed.len(),
        "result": findings.verdict.as_ref().map(ToString::to_string),
        "winner": findings.verdict.as_ref().and_then(|verdict| verdict.winner),
        "provisional": findings.verdict.as_ref().is_some_and(|verdict| verdict.provisional),
        "blame": proof.map(|proof| json!({ "side": proof.culprit, "step": proof.step })),
        "overrides": paragraphs::overrides_json(&findings.overrides),
        "built_in": findings.differences.is_empty(),
        "edition": findings.edition,
        "differences": findings.differences,
        "skipped": findings.skipped.len(),
        "tallies": findings.tallies.iter().map(tally).collect::<Value>(),
        "rolls": findings.rolls.iter().map(roll).collect::<Value>(),
    })
}
