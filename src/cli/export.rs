//! `adjutant export`

use std::path::PathBuf;

use anyhow::Result;

use super::console::Reply;
use super::context::Context;
use super::outbox::{Limit, deliver};
use super::output::Kind;
use crate::player;

/// Print the whole game as one mail, for a spectator or to rebuild a lost folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant export --out game.txt")]
pub struct Args {
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limit: Limit,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        let letter = cx.console.heed(|warnings| player::export(&folder, warnings))?;
        let next =
            "anyone can `adjutant verify` it; a player can `receive` it into an empty folder.";
        deliver(
            cx,
            Kind::Export(&folder),
            self.out.as_deref(),
            self.limit.parts(cx, &letter)?,
            next,
        )
    }
}
