//! Questions about a game.

use serde_json::{Value, json};

use super::{Call, Error, Host, Request, document, judge, other, practice, words};
use crate::game::{Debt, Owed};
use crate::hexmap::Hex;
use crate::limits::{MAIL_BYTES, TYPED_FILE_BYTES};
use crate::player::{self, Exhibits, Player};
use crate::protocol::Digest;
use crate::rule_sets::Rules;
use crate::store::{GameFiles, JOURNAL, ORDERS, OUTBOX};
use crate::text::plain;
use crate::view::replay::{self, Replay, sections};
use crate::view::report::title;
use crate::view::{Section, caption};

/// Changes whenever a document is added or taken back.
pub fn mark(files: &GameFiles) -> Result<String, Error> {
    let outbox = files.read(OUTBOX, MAIL_BYTES)?.unwrap_or_default();
    Ok(Digest::of([files.list(JOURNAL)?.concat().into_bytes(), outbox].concat()).to_string())
}

/// What tells an open page that a command or another tab has been at work.
pub fn pulse(files: &GameFiles) -> Result<Value, Error> {
    let draft = files.read(ORDERS, TYPED_FILE_BYTES)?.unwrap_or_default();
    Ok(json!({ "mark": mark(files)?, "draft": Digest::of(draft) }))
}

/// A game's line in the list. `waits` is what it waits for.
pub fn summary<R: Rules>(
    host: &dyn Host,
    name: &str,
    player: &Player<'_, R>,
) -> Result<Value, Error> {
    let mut summary = json!({ "name": name, "isPractice": practice::is_practice(host, name) });
    let Ok(game) = player.game() else {
        let invitation = player.files().invitation()?;
        summary["title"] = plain(title(invitation.scenario())).into();
        summary["side"] = json!(invitation.terms.host.side);
        (summary["waits"], summary["players"]) = ("guest".into(), json!([]));
        return Ok(summary);
    };
    let waits = match game.owed(player.files())? {
        None => "nothing",
        Some(_) if player.key().is_none() => "key",
        Some(owed) if Some(owed.side) != player.side() => "opponent",
        Some(Owed { debt: Debt::Turn, .. }) => "turn",
        Some(Owed { debt: Debt::State, .. }) => "state",
        Some(Owed { debt: Debt::Answer(_), .. }) => "answer",
    };
    let players = game.state().seats.iter().map(|(side, seat)| {
        json!({ "side": side, "name": plain(&seat.name), "fingerprint": seat.key.fingerprint() })
    });
    summary["title"] = plain(title(game.scenario())).into();
    summary["caption"] = plain(&caption(game)).into();
    (summary["side"], summary["step"]) = (json!(player.side()), game.step().into());
    (summary["waits"], summary["players"]) = (waits.into(), players.collect());
    Ok(summary)
}

/// All that the page needs to show where a game stands. On the player's move there is a draft.
pub fn game<R: Rules>(call: &mut Call<'_>, player: &mut Player<'_, R>) -> Result<Value, Error> {
    player.refresh(&mut call.warnings)?;
    let mut all = summary(call.host, &call.game()?, player)?;
    if all["waits"] == "turn" {
        all["draft"] = player.open_draft()?.into();
    }
    all["pulse"] = pulse(player.files())?;
    all["isRebuilt"] = player.is_rebuilt().into();
    all["hasMail"] = (!player.outbox()?.is_empty()).into();
    all["behind"] = json!(player.behind().map(|refusal| words(refusal)));
    let Ok(game) = player.game() else { return Ok(all) };
    let mut overview = player.overview()?;
    let overrides = overview.overrides.iter();
    let overrides = overrides.map(|it| format!("Step {}, {}: {}", it.step, it.side, it.order));
    let breach = overview.status.breach.iter().map(|proof| proof.charge());
    let forks = overview.disputes.iter().map(|it| {
        format!("The key {} signed this for step {}.", it.signer().fingerprint(), it.step())
    });
    let grave = [
        Section::listing("Breach", breach),
        Section::listing("Forks", forks),
        Section::listing("Orders departed from by override, on honour", overrides),
    ];
    overview.survey.splice(..0, grave);
    (all["survey"], all["secrets"]) = (sections(&overview.survey), sections(&overview.secrets));
    all["result"] = json!(overview.status.verdict.as_ref().map(replay::result));
    if let Some(Owed { debt, side, .. }) = &overview.status.owed {
        all["isSigned"] = (*debt != Debt::Turn && Some(*side) != player.side()).into();
        if let Debt::Answer(waiting) = debt {
            let changes: Value = waiting.changes.iter().map(|line| plain(line)).collect();
            all["proposal"] = json!({ "changes": changes, "note": plain(&waiting.note) });
        }
    }
    all["field"] = json!(game.rules().scene(game.position()).map(|scene| Replay::still(&scene)));
    Ok(all)
}

pub fn ground<R: Rules>(player: &Player<'_, R>) -> Result<Value, Error> {
    let game = player.game()?;
    let scene = game.rules().scene(game.position()).ok_or(player::Error::NoMap)?;
    let mut replay = Replay::new(&scene);
    replay.sample(&scene);
    Ok(replay.ground())
}

/// A past step's report.
pub fn step<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    Ok(json!({ "report": replay::told(&player.report(Some(request.number("step")?), None)?) }))
}

/// Which of some hexes the enemy could fire on: with small arms, and with guns alone.
pub fn dangers<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let (rules, position) = player.game().map(|game| (game.rules(), game.position()))?;
    let board = rules.scene(position).ok_or(player::Error::NoMap)?.board;
    let hexes = request.texts("hexes").into_iter().map(|hex| board.parse(&hex).map_err(other));
    let mut hexes = hexes.collect::<Result<Vec<Hex>, _>>()?;
    hexes.sort();
    hexes.dedup();
    let dangers = rules.dangers(position, &hexes).into_iter();
    let arm = |is_close| if is_close { "musketry" } else { "cannonade" };
    Ok(dangers.map(|(hex, is_close)| json!([board.label(hex), arm(is_close)])).collect())
}

pub fn inspect<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let game = player.game()?;
    let answer = game.rules().inspect(game.position(), request.text("id")?);
    let account = answer.map_err(Error::Other)?.account;
    Ok(json!({ "summary": plain(&account.summary), "sections": sections(&account.sections) }))
}

pub fn losses<R: Rules>(player: &Player<'_, R>) -> Result<Value, Error> {
    let game = player.game()?;
    let chart = game.rules().losses(game.position(), None).map_err(Error::Other)?;
    let mut json = chart.json();
    json["states"] = json!(chart.states);
    Ok(json)
}

pub fn sight<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let (rules, position) = player.game().map(|game| (game.rules(), game.position()))?;
    let board = rules.scene(position).ok_or(player::Error::NoMap)?.board;
    let hex = |field| -> Result<Hex, Error> { board.parse(request.text(field)?).map_err(other) };
    let (from, to) = (hex("from")?, hex("to")?);
    let obstacle = rules.obstacle(position, from, to);
    Ok(json!({
        "range": from.distance(to),
        "visibility": rules.visibility(position),
        "obstacle": obstacle.map(|it| json!({ "hex": board.label(it.hex), "kind": it.kind.name() })),
    }))
}

/// Verifies the whole game, and gives the page that `adjutant replay` writes.
pub fn replay<R: Rules>(call: &mut Call<'_>, player: &Player<'_, R>) -> Result<Value, Error> {
    let mut exhibits = Exhibits::default();
    exhibits.add_game(player.files())?;
    let evidence = exhibits.about(None, &mut call.warnings)?;
    Ok(document::replay(&judge::recording::<R>(call, &evidence)?).into())
}
