//! Who plays a game, and how it has come out.

use serde_json::Value;

use super::Section;
use super::report::title;
use crate::game::{Ground, Override, Verdict};
use crate::protocol::{Digest, Seat, State};
use crate::side::Side;

/// A game's title and id.
pub fn heading(scenario: &Value, game: Digest) -> String {
    format!("{} - game {}", title(scenario), game.short())
}

/// Each player with his side and fingerprint.
pub fn players(state: &State) -> Section {
    let player = |(side, seat): (&Side, &Seat)| {
        format!("{side}: key {}, \"{}\"", seat.key.fingerprint(), seat.name)
    };
    Section::listing("Players", state.seats.iter().map(player))
}

/// The result, if there is one, and who is holding back.
pub fn result(verdict: Option<&Verdict>) -> Section {
    let Some(verdict) = verdict else { return Section::default() };
    let provisional = if verdict.provisional { " (provisional)" } else { "" };
    let points = match &verdict.ground {
        Ground::Played(Some(score)) if score.on_points => format!(", at {:+} points", score.vp),
        _ => String::new(),
    };
    let held = verdict.holding_back.iter();
    let held =
        held.map(|side| format!("The {side} player has not yet revealed his sealed orders."));
    let result = [format!("{verdict}{points}{provisional}.")];
    Section::listing("Result", result.into_iter().chain(held))
}

/// Each use of `override`. It is no breach, but a reader of the result should know.
pub fn overrides(overrides: &[Override]) -> Section {
    let line = |Override { step, side, order }: &Override| format!("Step {step}, {side}: {order}");
    Section::listing("Orders departed from by override, on honour", overrides.iter().map(line))
}
