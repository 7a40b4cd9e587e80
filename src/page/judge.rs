//! With no game of one's own: checking a thread, watching its battle, and asking the beacon.

use serde_json::{Value, json};

use super::{Call, Error, other, post, words};
use crate::collect::CollectVec;
use crate::game::{self, Refusal};
use crate::limits::USUAL_BEACON_MINUTES;
use crate::player::{
    self, Evidence, Exhibits, Requests, Settlement, WORDS_UNPROVED, ask_beacon, holds_key,
};
use crate::rule_sets::{Rules, under_rules};
use crate::text::plain;
use crate::view::layout::Format;
use crate::view::replay::sections;
use crate::view::standing;

/// Anything larger is a thread, in which a key would be only somebody's junk.
const KEY_FILE_BYTES: usize = 2_000;

fn is_key_file(bytes: &[u8]) -> bool {
    bytes.len() <= KEY_FILE_BYTES && holds_key(bytes)
}

fn read(call: &mut Call<'_>) -> Result<(Option<Evidence>, Option<Settlement>), Error> {
    let files = call.request.files("files").map(|file| match file {
        Ok(file) if is_key_file(&file.bytes) => {
            Err(other("that is a key file, which no check needs; to play, open it under Play"))
        }
        file => file,
    });
    let mut exhibits = Exhibits::with_beacon();
    exhibits.mail.add_named(files, &mut call.warnings)?;
    Ok(exhibits.sort(call.request.text("id").ok(), &mut call.warnings)?)
}

/// What the `files` prove of a game, of beacon rolls, or of both.
pub fn verify(call: &mut Call<'_>) -> Result<Value, Error> {
    let (evidence, settlement) = read(call)?;
    let game = evidence.map(|evidence| game(call, &evidence)).transpose()?;
    let beacon = settlement.as_ref().map(settled);
    Ok(json!({ "game": game, "beacon": beacon, "notes": call.take_warnings() }))
}

fn game(call: &Call<'_>, evidence: &Evidence) -> Result<Value, Error> {
    let judged = evidence.judge(true, &mut |so_far| call.host.progress(so_far))?;
    let (findings, invitation) = (&judged.findings, &evidence.invitation);
    Ok(json!({
        "title": plain(&standing::heading(invitation.scenario(), invitation.game())),
        "summary": plain(&findings.summary()),
        "fault": findings.error.as_ref().map(|error| words(error)),
        "lastState": findings.state.as_ref().map(|state| state.digest()),
        "result": sections(&[standing::result(findings.verdict.as_ref())]),
        "details": sections(&judged.details()),
        "results": sections(&[judged.results()]),
        "rolls": sections(&[judged.every_roll()]),
        "caution": WORDS_UNPROVED,
        "isOnOffer": findings.state.is_none() && findings.error.is_none(),
        "hasReplay": !judged.is_dice && findings.state.is_some(),
    }))
}

fn settled(settlement: &Settlement) -> Value {
    let lacking = settlement.rolls.iter().filter(|roll| roll.signature.is_none());
    let mut lacking = lacking.map(|roll| roll.asked.request().round.address()).collect_vec();
    lacking.dedup();
    let unposted = settlement.rolls.iter().filter(|roll| !roll.has_result_post);
    json!({
        "summary": settlement.summary(),
        "fault": settlement.complaint(),
        "results": sections(&[settlement.results()]),
        "lacking": lacking,
        "posts": unposted.filter_map(|roll| roll.post(Format::Text)).collect::<Value>(),
    })
}

/// The recording of the battle in the `files`.
pub fn watch(call: &mut Call<'_>) -> Result<Value, Error> {
    let evidence = read(call)?.0.ok_or(game::Error::from(Refusal::NoInvitation))?;
    under_rules!(evidence.rules(), recording(call, &evidence))
}

/// Verifies a whole game, and records it.
pub fn recording<R: Rules>(call: &mut Call<'_>, evidence: &Evidence) -> Result<Value, Error> {
    Ok(evidence.replay::<R>(&mut |so_far| call.host.progress(so_far), &mut call.warnings)?)
}

/// Signs the requests in `text` for a round of the public beacon, and gives the post.
pub fn beacon(call: &Call<'_>) -> Result<Value, Error> {
    let requests = Requests { files: call.request.orders()?.into(), ..Requests::default() };
    let (note, now) = (call.request.text("note")?.into(), call.host.moment()?.now);
    let asked = match ask_beacon(call.signer()?, requests, note, now, USUAL_BEACON_MINUTES) {
        Err(player::Error::Mistakes(all)) => {
            let told = all.iter().map(|it| format!("{}. {}", plain(&it.cause), it.remedy));
            return Err(Error::Other(told.collect_vec().join("\n")));
        }
        asked => asked?,
    };
    Ok(json!({
        "post": asked.post(post::format(&call.request)?),
        "preview": sections(&[asked.preview()]),
        "deadline": asked.deadline(),
    }))
}
