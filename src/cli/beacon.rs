//! What `roll --beacon` and `verify` print of beacon rolls.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::console::{Reply, sections_json};
use super::context::Context;
use super::output::{self, Kind};
use super::verify::Checked;
use super::{files, results};
use crate::collect::CollectVec;
use crate::player::{Asked, BeaconRoll, Settlement, TIME_UNPROVED};
use crate::store::Access;
use crate::view::layout::{Format, Page};

const CUT: &str = "- - - - - - - - - - - - - the result to post - - - - - - - - - - - - - -";

/// Where a post will be read.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Layout {
    /// Plain text
    #[default]
    Text,
    /// For a chat or a newer forum
    Markdown,
    /// For an older forum
    Bbcode,
}

impl From<Layout> for Format {
    fn from(layout: Layout) -> Format {
        match layout {
            Layout::Text => Format::Text,
            Layout::Markdown => Format::Markdown,
            Layout::Bbcode => Format::BbCode,
        }
    }
}

fn request_json(asked: &Asked) -> Value {
    let request = asked.request();
    json!({
        "id": asked.id(),
        "digest": request.digest(),
        "name": request.name,
        "key": request.key,
        "fingerprint": request.key.fingerprint(),
        "round": request.round,
        "time": request.round.time().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
        "address": request.round.address(),
        "orders": request.orders,
        "note": request.note,
    })
}

/// Writes a post, unless it is meant for the standard output. Gives the file's name.
fn write(cx: &Context, text: &str, out: Option<&Path>) -> Result<Option<String>> {
    let Some(path) = out.filter(|path| !files::is_standard(path)) else { return Ok(None) };
    output::vet(cx, path, Kind::Post(text), &[])?;
    files::write(&[(path, text.as_bytes())], Access::Shared)?;
    Ok(Some(path.display().to_string()))
}

/// Prints or writes a request's post.
pub fn tell_request(
    cx: &Context,
    asked: &Asked,
    layout: Layout,
    out: Option<&Path>,
) -> Result<Reply> {
    let (text, preview) = (asked.post(layout.into()), [asked.preview()]);
    let file = write(cx, &text, out)?;
    let mut json = request_json(asked);
    (json["text"], json["preview"], json["file"]) =
        (json!(text), sections_json(&preview), json!(file));
    let next = format!(
        "post all of {} before {}; it counts only if it is public by then. Afterwards save {} and \
         run `adjutant verify POST ROUND`.",
        file.as_deref().unwrap_or("this"),
        asked.deadline(),
        asked.request().round.address()
    );
    let Some(file) = file else { return Ok(Reply::product(text, json, next)) };
    let mut page = cx.console.page();
    page.sections(&preview);
    page.lines(&[format!("Wrote {file}.")]);
    Ok(Reply::words(page, json, next))
}

/// Adds every request to the page. With `posting`, it also gives the results that nobody has posted.
pub fn tell_settlement(
    cx: &Context,
    settlement: &Settlement,
    posting: Option<(Layout, Option<&Path>)>,
    page: &mut Page,
) -> Result<Checked> {
    let rolls = &settlement.rolls;
    page.sections(&[settlement.results()]);
    settlement.summary().iter().for_each(|words| page.paragraph(words));

    let (layout, out) = posting.unwrap_or_default();
    let unposted = rolls.iter().filter(|roll| !roll.has_result_post || out.is_some());
    let posts = unposted.filter_map(|roll| roll.post(layout.into())).collect_vec();
    let text = posting.filter(|_| !posts.is_empty()).map(|_| posts.join("\n"));
    let file = text.as_ref().map(|text| write(cx, text, out)).transpose()?.flatten();
    match &file {
        Some(file) => page.lines(&[format!("Wrote the result to {file}.")]),
        None => posts
            .iter()
            .filter(|_| text.is_some())
            .for_each(|it| page.laid_out(&format!("{CUT}\n\n{it}"))),
    }
    let next = match (rolls.iter().find(|roll| roll.signature.is_none()), &text) {
        (Some(roll), _) => {
            let (time, address) = (roll.asked.deadline(), roll.asked.request().round.address());
            format!("after {time}, save {address} and verify again with that file too.")
        }
        (None, Some(_)) => "post the result, which anyone can verify by itself.".into(),
        (None, None) => "check on the forum that each request was posted before its time.".into(),
    };
    let error = settlement.complaint().map(|why| anyhow!(why));
    let mut json = json(rolls);
    (json["text"], json["file"]) = (json!(text), json!(file));
    Ok(Checked { json, next, error })
}

fn json(rolls: &[BeaconRoll]) -> Value {
    let (mut requests, mut results, mut dice) = (Vec::new(), Vec::new(), Vec::new());
    for roll in rolls {
        let (signed, mut request) = (roll.asked.request(), request_json(&roll.asked));
        request["settled"] = roll.signature.is_some().into();
        request["dice_key"] = json!(roll.signature.as_ref().map(|round| signed.dice_key(round)));
        request["request_posted"] = roll.has_request_post.into();
        request["repeats"] = json!(roll.repeats);
        requests.push(request);
        let common = json!({ "step": null, "mover": signed.name, "id": roll.asked.id(), "round": signed.round });
        results.extend(roll.lines.iter().flat_map(|line| results::line_json(line, &common)));
        dice.extend(roll.dice.iter().map(|die| {
            json!({
                "step": null, "mover": signed.name, "sides": die.sides, "face": die.face,
                "purpose": die.purpose,
            })
        }));
    }
    json!({ "ok": true, "requests": requests, "results": results, "rolls": dice, "unproved": TIME_UNPROVED })
}
