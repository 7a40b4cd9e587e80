//! `adjutant unsign`

use anyhow::Result;
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;

/// Take back a signed turn that has not left this machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant unsign --never-sent")]
pub struct Args {
    /// Say that nobody has seen the turn: sending two for one step is a provable fork
    #[arg(long, required = true)]
    never_sent: bool,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, unsign(cx, folder))
    }
}

fn unsign<R: Rules>(cx: &Context, folder: GameFiles) -> Result<Reply> {
    let mut player = cx.play::<R>(folder)?;
    let step = player.unsign()?;
    cx.console.warn(
        "if that turn did leave this machine, sending another is a provable fork, and forfeits \
         the game",
    );
    let mut page = cx.console.page();
    page.paragraph(&format!(
        "Took back your turn for step {step}. Its signature is gone from this folder; delete \
         any copy of its mail."
    ));
    let (check, sign) = (cx.advisor().command("check"), cx.advisor().command("sign"));
    let next = match player.game()?.rules().deploys() {
        true => format!("change your orders, then run {check} and {sign}."),
        false => cx.advisor().next(&player)?,
    };
    Ok(Reply::words(page, json!({ "step": step }), next))
}
