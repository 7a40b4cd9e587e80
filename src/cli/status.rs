//! `adjutant status`

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::console::{Reply, sections_json};
use super::context::Context;
use super::paragraphs;
use crate::collect::CollectVec;
use crate::game::{Debt, Game, Owed, Status};
use crate::orders::options::Odds;
use crate::player::{Overview, Player};
use crate::protocol::{Document, Invitation, Next};
use crate::rule_sets::{Rules, under_rules};
use crate::rules::Counter;
use crate::side::Side;
use crate::store::GameFiles;
use crate::view::layout::Page;
use crate::view::{Section, caption, count, standing};

/// Show the time, who owes what, the score and your own orders; or one unit, formation or hex
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  adjutant status\n  adjutant status Hovey\n  adjutant status 24.15\n  \
                  adjutant status --losses\n  adjutant status --losses union"
)]
pub struct Args {
    /// A unit, formation or hex; with --losses, a formation or a side
    #[arg(value_name = "UNIT|HEX")]
    name: Vec<String>,
    /// Show the loss chart: boxes, stragglers, fire levels and how near each unit is to its wreck
    #[arg(long)]
    losses: bool,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, status(&self, cx, folder))
    }
}

fn status<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Reply> {
    let player = cx.watch::<R>(folder)?;
    let mut page = cx.console.page();
    let json = match player.game() {
        game if args.losses => {
            let (game, name) = (game?, args.name.join(" "));
            let name = Some(name.trim()).filter(|name| !name.is_empty());
            let chart = game.rules().losses(game.position(), name).map_err(|why| anyhow!(why))?;
            chart.lay_out(&mut page);
            chart.json()
        }
        Err(_) if args.name.is_empty() => unjoined(&mut page, &player.files().invitation()?),
        game if args.name.is_empty() => overview(&mut page, &player, game?)?,
        game => {
            let game = game?;
            let answer = game.rules().inspect(game.position(), &args.name.join(" "));
            let mut answer = answer.map_err(|why| anyhow!(why))?;
            page.account(&answer.account);
            // Of all that has an id, only a unit has a kind.
            if let Some(id) = answer.json["id"].as_str().filter(|_| answer.json["kind"].is_string())
            {
                let options = player.options(&[], id, Odds::Counted)?;
                options.iter().for_each(|options| page.sections(&options.sections()));
                answer.json["options"] = json!(options.map(|options| options.json()));
            }
            answer.json
        }
    };
    Ok(Reply::words(page, json, cx.advisor().next(&player)?))
}

fn unjoined(page: &mut Page, invitation: &Invitation) -> Value {
    let host = &invitation.terms.host;
    paragraphs::heading(page, invitation.scenario(), invitation.game());
    page.paragraph(&format!(
        "Nobody has joined yet. The {} side has the key {}, and signed the invitation on {}.",
        host.side,
        host.key.fingerprint(),
        day(invitation.terms.created.time())
    ));
    page.sections(&[paragraphs::terms(&invitation.terms)]);
    json!({
        "game": invitation.game(),
        "scenario": invitation.scenario()["id"],
        "step": 0,
        "joined": false,
        "next": host.side.opponent(),
        "over": false,
        "time": "",
        "vp": null,
        "result": null,
        "provisional": false,
        "units": [],
    })
}

fn overview<R: Rules>(page: &mut Page, player: &Player<'_, R>, game: &Game<R>) -> Result<Value> {
    let (rules, position) = (game.rules(), game.position());
    let Overview { status, overrides, score, disputes, survey, units, secrets } =
        player.overview()?;
    let Status { owed, verdict, breach } = status;
    paragraphs::heading(page, game.scenario(), game.id());
    if owed.is_some() || game.to_move().is_none() {
        page.paragraph(&caption(game));
    }
    owed.iter().for_each(|owed| tell_debt(page, owed, player.side()));
    page.sections(&[
        standing::result(verdict.as_ref()),
        standing::overrides(&overrides),
        Section::listing("Breach", breach.map(|proof| proof.charge())),
        forks(&disputes),
        standing::players(game.state()),
        paragraphs::terms(game.terms()),
    ]);
    page.sections(&survey);
    if owed.is_none() && rules.most_pledges() > 0 {
        page.paragraph("`adjutant verify --rolls` shows all that was revealed at the end.");
    }
    paragraphs::secrets(page, &secrets);
    if player.key().is_none() && rules.envelope_bytes().is_some() {
        page.paragraph("Written orders are shown only with the key of this folder's player.");
    }

    Ok(json!({
        "game": game.id(),
        "scenario": game.scenario()["id"],
        "step": game.step(),
        "joined": true,
        "side": player.side(),
        "next": Next(game.to_move().filter(|_| owed.is_some())),
        "over": owed.is_none(),
        "time": rules.time(position),
        "vp": score.map(|score| score.vp),
        "result": verdict.as_ref().map(ToString::to_string),
        "winner": verdict.as_ref().and_then(|verdict| verdict.winner),
        "provisional": verdict.is_some_and(|verdict| verdict.provisional),
        "overrides": paragraphs::overrides_json(&overrides),
        "behind": player.behind().map(ToString::to_string),
        "owed": owed.as_ref().map(debt_json),
        "secrets": sections_json(&secrets),
        "table": (!rules.deploys()).then(|| sections_json(&survey)),
        "units": units.iter().map(unit_json).collect::<Value>(),
    }))
}

fn day(time: DateTime<Utc>) -> impl std::fmt::Display {
    time.format("%-d %B %Y")
}

fn tell_debt(page: &mut Page, owed: &Owed, reader: Option<Side>) {
    let who = match reader == Some(owed.side) {
        true => "You owe".to_owned(),
        false => format!("The {} player owes", owed.side),
    };
    let what = match owed.debt {
        Debt::Turn => "the turn for",
        Debt::State => "the result of",
        Debt::Answer(_) => "an answer to the proposal at",
    };
    let now = Utc::now();
    let deadline = owed.due.map(|due| match due < now {
        true => format!(" It was due on {}, and is overdue.", day(due)),
        false => format!(" It is due on {}.", day(due)),
    });
    let waited = Some((now - owed.since).num_days()).filter(|days| *days > 0);
    page.paragraph(&format!(
        "{who} {what} step {}, since {}{}.{}",
        owed.step,
        day(owed.since),
        waited.map(|days| format!(" ({})", count(days, "day"))).unwrap_or_default(),
        deadline.unwrap_or_default()
    ));
    if let Debt::Answer(proposal) = &owed.debt {
        paragraphs::proposal(page, proposal);
    }
}

fn forks(evidence: &[Document]) -> Section {
    let mut lines = (evidence.iter())
        .map(|document| {
            let (key, kind) = (document.signer().fingerprint(), document.kind());
            format!("The key {key} signed two {kind}s for step {}.", document.step())
        })
        .collect_vec();
    lines.dedup();
    if !lines.is_empty() {
        lines.push("The proof is in disputes/, and `adjutant verify` gives the verdict.".into());
    }
    Section::listing("Forks", lines)
}

fn debt_json(owed: &Owed) -> Value {
    let debt = match owed.debt {
        Debt::Turn => "turn",
        Debt::State => "state",
        Debt::Answer(_) => "answer",
    };
    json!({
        "side": owed.side,
        "step": owed.step,
        "what": debt,
        "since": owed.since.to_rfc3339(),
        "due": owed.due.map(|due| due.to_rfc3339()),
    })
}

fn unit_json((unit, hex): &(Counter, Option<String>)) -> Value {
    json!({
        "id": unit.id,
        "name": unit.name,
        "side": unit.side,
        "kind": unit.kind,
        "hex": hex,
        "facing": unit.facing.map(|facing| facing.to_string()),
        "form": unit.form,
        "state": unit.state,
        "strength": unit.strength,
        "casualties": unit.casualties,
        "stragglers": unit.stragglers,
    })
}
