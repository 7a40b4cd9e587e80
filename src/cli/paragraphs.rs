//! The paragraphs that several commands print.

use serde_json::{Value, json};

use crate::game::{Override, Waiting};
use crate::protocol::{Digest, State, Terms};
use crate::side::Side;
use crate::view::layout::Page;
use crate::view::{Section, count, standing};

/// Adds a game's title and id.
pub fn heading(page: &mut Page, scenario: &Value, game: Digest) {
    page.title(&standing::heading(scenario, game));
}

/// Adds the players, for a reader who has just met his opponent.
pub fn introductions(page: &mut Page, state: &State) {
    page.sections(&[standing::players(state)]);
    page.paragraph("Compare these fingerprints by some other route than the game's mail.");
}

/// What a game's terms hold beyond its scenario.
pub fn terms(terms: &Terms) -> Section {
    let orders = match terms.sealed_orders {
        true => "Secret orders are sealed until the end.",
        false => "Orders are open: each turn shows its secrets.",
    };
    let lines = [
        (terms.host.side != Side::Host).then(|| orders.to_owned()),
        (!terms.options.is_empty()).then(|| format!("Options: {}.", terms.options.join(", "))),
        terms.deadline_days.map(|days| format!("Each mail is due in {}.", count(days, "day"))),
        terms.opponent.map(|key| format!("Only the key {} may join.", key.fingerprint())),
        (terms.continues.as_ref()).map(|from| {
            format!("It continues game {} from step {}.", from.game.short(), from.step)
        }),
    ];
    Section::listing("Terms", lines.into_iter().flatten())
}

/// What was changed to play an old scenario or position under the newest rules.
pub fn migrated(notes: &[String]) -> Section {
    Section::listing("Brought up to date", notes)
}

/// Adds a proposal that waits for its answer.
pub fn proposal(page: &mut Page, proposal: &Waiting) {
    let heading = format!("The proposal at step {} would change this", proposal.step);
    page.sections(&[Section::listing(&heading, &proposal.changes)]);
    page.quotation("Note with the proposal", &proposal.note);
}

/// Each use of `override`, as JSON.
pub fn overrides_json(overrides: &[Override]) -> Value {
    let one = |it: &Override| json!({ "step": it.step, "side": it.side, "order": it.order });
    overrides.iter().map(one).collect()
}

/// Adds what only the folder's player may see.
pub fn secrets(page: &mut Page, secrets: &[Section]) {
    if secrets.iter().any(|section| !section.entries.is_empty()) {
        page.title("For your eyes only - no report, map or mail holds this");
        page.sections(secrets);
    }
}
