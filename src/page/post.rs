//! Mail going out and coming in.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Call, Error, Request, other, turn, words};
use crate::game::{self, Answers};
use crate::player::{self, File, Player, Received, Warning};
use crate::rule_sets::Rules;
use crate::side::Side;
use crate::text::plain_lines;
use crate::view::layout::Format;
use crate::view::map;

pub fn format(request: &Request) -> Result<Format, Error> {
    Ok(match request.text("format")? {
        "markdown" => Format::Markdown,
        "bbcode" => Format::BbCode,
        _ => Format::Text,
    })
}

/// The outbox in a `format`, in parts of at most `limit` characters if that is given. An `eml` has
/// the PNG in `picture`, if there is one.
pub fn letter<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let letter = player.letter(format(request)?)?;
    let parts = match request.number("limit") {
        _ if request.text("format")? == "eml" => {
            let picture = request.files("picture").next().transpose()?;
            vec![letter.eml(picture.as_ref().map(|file| &file.bytes[..]))]
        }
        Ok(limit) => {
            let parts = letter.parts(limit.try_into().unwrap_or(usize::MAX), player.key());
            parts.map_err(other)?
        }
        Err(_) => vec![letter.text()],
    };
    Ok(parts.into())
}

/// The last fighting as SVG, for the browser to make a PNG of.
pub fn picture<R: Rules>(player: &Player<'_, R>) -> Result<Value, Error> {
    Ok(player.with_last_action(map::svg)?.into())
}

/// The files that must go with the outbox.
pub fn attachments<R: Rules>(player: &Player<'_, R>) -> Result<Value, Error> {
    let one =
        |file: &File| json!({ "name": file.name, "base64": BASE64_STANDARD.encode(&file.bytes) });
    Ok(player.attached_files()?.iter().map(one).collect())
}

/// All that rebuilds the game with the key. An export alone lacks a turn that waits for its answer,
/// and whoever rebuilt from that could sign a second.
pub fn copy<R: Rules>(call: &mut Call<'_>, player: &Player<'_, R>) -> Result<Value, Error> {
    let mut letters = vec![player::export(player.files(), &mut call.warnings)?.text()];
    if player.owner().is_some() {
        call.warnings.retain(|warning| !matches!(warning, Warning::TurnLeftOut));
        letters.push(player.letter(Format::Text)?.text());
    }
    Ok(letters.join("\n").into())
}

pub fn receive<R: Rules>(call: &mut Call<'_>, player: &mut Player<'_, R>) -> Result<Value, Error> {
    let mail = call.request.mail(&mut call.warnings)?;
    let disregard_later = call.request.flag("disregardLater");
    let answers = Answers { disregard_later, ..Answers::default() };
    Ok(news(player.receive(mail, answers, &mut call.warnings)?, player.side()))
}

/// Accepts or declines the proposal that the page showed.
pub fn answer<R: Rules>(call: &mut Call<'_>, player: &mut Player<'_, R>) -> Result<Value, Error> {
    turn::check_signing(&call.request, player)?;
    let accept = call.request.flag("accept");
    let answers = Answers { accept: Some(accept), no_dice: !accept, ..Answers::default() };
    Ok(news(player.answer(answers, &mut call.warnings)?, player.side()))
}

/// What came of some mail, with the opponent's notes, which must not go unread.
fn news<R: Rules>(Received { receipt, reports, .. }: Received<R>, reader: Option<Side>) -> Value {
    let his = receipt.steps.iter().zip(&reports).filter(|(step, _)| Some(step.mover()) != reader);
    let notes = his.filter_map(|(_, report)| Some(plain_lines(&report.note.as_ref()?.1, "\n")));
    json!({
        "isNew": !receipt.keep.is_empty(),
        "resend": receipt.resend,
        "notes": notes.collect::<Value>(),
        "proof": receipt.proof.map(|proof| words(&game::Error::from(proof))),
    })
}
