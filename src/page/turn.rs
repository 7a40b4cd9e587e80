//! Writing, trying and signing a turn.

use serde_json::{Value, json};

use super::{Error, Request, look, other, words};
use crate::orders::QuotedMistake;
use crate::orders::options::Odds;
use crate::orders::phrase::Phrase;
use crate::player::{self, Drafting, Enclosures, Mending, Notice, Player};
use crate::rule_sets::Rules;
use crate::text::plain;
use crate::view::Section;
use crate::view::replay::{Replay, sections};

/// Checks that the game is as the page last saw it, so that nobody signs what he was not shown.
pub fn check_mark<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<(), Error> {
    (look::mark(player.files())? == request.text("mark")?).then_some(()).ok_or(Error::Stale)
}

/// The same before he signs. Only he knows what he has sent since the mail that a game was rebuilt from.
pub fn check_signing<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<(), Error> {
    check_mark(request, player)?;
    match player.is_rebuilt() && !request.flag("neverSent") {
        true => Err(other(
            "look through your sent mail first, and tick the box if this step is not there",
        )),
        false => Ok(()),
    }
}

/// Stores the draft, if it is still the `base` that the page began from.
pub fn write<R: Rules>(request: &Request, player: &mut Player<'_, R>) -> Result<Value, Error> {
    check_mark(request, player)?;
    let [orders] = request.orders()?;
    match player.revise_draft(request.text("base")?, &orders)? {
        true => look::pulse(player.files()),
        false => Err(Error::Stale),
    }
}

pub fn suggest<R: Rules>(player: &Player<'_, R>) -> Result<Value, Error> {
    Ok(player.draft(Drafting::Suggested)?.text.into())
}

/// The mistakes in some orders, or else what they would do; with `draw`, on the map too.
pub fn check<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let mistake = |it: &QuotedMistake| {
        json!({
            "line": it.quote.as_ref().map(|quote| quote.line),
            "rule": it.rule,
            "cause": plain(&it.cause),
            "remedy": words(&it.remedy),
        })
    };
    let orders = request.orders()?;
    let preview = match player.check(&orders) {
        Err(player::Error::Mistakes(all)) => {
            return Ok(
                json!({ "mistakes": all.iter().map(mistake).collect::<Value>(), "preview": [] }),
            );
        }
        checked => checked?.compiled.preview,
    };
    let field = match request.flag("draw").then(|| player.plan(&orders)) {
        None | Some(Err(player::Error::NoMap)) => None,
        Some(plan) => Some(Replay::still(&plan?)),
    };
    Ok(json!({ "mistakes": [], "preview": sections(&preview), "field": field }))
}

/// What a unit or a formation may be told. It is quick, as nothing is tried.
pub fn phrases<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let id = request.text("id")?;
    let phrases = player.phrases(id)?.ok_or_else(|| Error::Other("it takes no orders".into()))?;
    let phrase = |Phrase { menu, topic, label, line, sequel, reach }: &Phrase| {
        let sequel = sequel.map(|it| json!({ "needs": it.needs, "shuns": it.shuns }));
        json!({
            "menu": menu.name(), "topic": topic, "label": label, "line": line,
            "sequel": sequel, "reach": reach,
        })
    };
    Ok(json!({
        "handle": phrases.handle,
        "phrases": phrases.all.iter().map(phrase).collect::<Value>(),
        "lists": phrases.lists,
        "inForce": sections(&[Section { heading: String::new(), entries: phrases.in_force }]),
        "reach": phrases.reach,
    }))
}

/// Exactly what a unit could do after these orders.
pub fn options<R: Rules>(request: &Request, player: &Player<'_, R>) -> Result<Value, Error> {
    let odds = if request.flag("odds") { Odds::Counted } else { Odds::Skipped };
    let options = player.options(&request.orders()?, request.text("id")?, odds)?;
    Ok(options.map_or(Value::Null, |options| options.json()))
}

/// Signs the stored draft, if that is the `text` which the player has reviewed.
pub fn sign<R: Rules>(request: &Request, player: &mut Player<'_, R>) -> Result<Value, Error> {
    check_signing(request, player)?;
    let draft = player.own_draft(None)?;
    if draft.text != request.text("text")? {
        return Err(Error::Stale);
    }
    let files = request.files("attach").collect::<Result<_, _>>()?;
    player.sign(&[draft], Enclosures { note: request.text("note")?.into(), files })?;
    Ok(Value::Null)
}

pub fn unsign<R: Rules>(request: &Request, player: &mut Player<'_, R>) -> Result<Value, Error> {
    check_mark(request, player)?;
    Ok(player.unsign()?.into())
}

/// What going back to a step would change; with `sign`, proposes it.
pub fn rewind<R: Rules>(request: &Request, player: &mut Player<'_, R>) -> Result<Value, Error> {
    check_mark(request, player)?;
    let mending = Mending::Rewind(request.number("step")?);
    let changes = player.preview(&mending)?;
    if request.flag("sign") {
        check_signing(request, player)?;
        player.propose(&mending, request.text("note")?.into())?;
    }
    Ok(changes.into())
}

pub fn notice<R: Rules>(
    notice: Notice,
    request: &Request,
    player: &mut Player<'_, R>,
) -> Result<Value, Error> {
    check_mark(request, player)?;
    Ok(player.give_notice::<Error>(notice, || Ok(()))?.into())
}
