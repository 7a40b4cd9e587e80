//! `adjutant resign` and `adjutant reveal`

use anyhow::Result;
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use crate::player::Notice;
use crate::rule_sets::{Rules, under_rules};
use crate::store::{GameFiles, OUTBOX};

/// Give up the game, and reveal your sealed orders
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant resign")]
pub struct Resign {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

/// Open your sealed orders before the end; at the end they open by themselves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant reveal")]
pub struct Reveal {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Resign {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, give(cx, folder, Notice::Resign, self.yes))
    }
}

impl Reveal {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, give(cx, folder, Notice::Reveal, self.yes))
    }
}

fn give<R: Rules>(cx: &Context, folder: GameFiles, notice: Notice, sure: bool) -> Result<Reply> {
    let mut player = cx.play::<R>(folder)?;
    let (question, done) = match notice {
        Notice::Resign => ("Resign this game?", "You have resigned"),
        Notice::Reveal if player.game()?.rules().most_pledges() > 0 => (
            "Show your opponent all your secrets, and all that you ever draw from your present decks?",
            "You have revealed all your secrets, and any private deck of yours is private no more",
        ),
        Notice::Reveal => (
            "Show your opponent your present orders and your next secret rolls?",
            "You have revealed all the orders that you sealed",
        ),
    };
    let step =
        player.give_notice(notice, || if sure { Ok(()) } else { cx.console.confirm(question) })?;
    let mut page = cx.console.page();
    page.paragraph(&format!("{done}, at step {step}."));
    let next = format!("send {} to your opponent.", cx.advisor().file(OUTBOX));
    Ok(Reply::words(page, json!({ "step": step, "resigned": notice == Notice::Resign }), next))
}
