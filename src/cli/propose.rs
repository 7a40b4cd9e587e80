//! `adjutant propose`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::{files, turn};
use crate::limits::DOCUMENT_BYTES;
use crate::player::Mending;
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;
use crate::view::Section;

/// On your move, ask your opponent to agree to mend a slip
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant propose rewind 6 --note \"I mistyped Hovey's hex.\"
  adjutant propose amend fix.toml --dry-run")]
pub struct Args {
    #[command(subcommand)]
    proposal: Proposal,
    /// A word to your opponent, signed with the proposal
    #[arg(long, global = true, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// Show what would change, and sign nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(clap::Subcommand)]
enum Proposal {
    /// Go back to the end of an earlier step
    #[command(after_help = "Example:\n  adjutant propose rewind 6")]
    Rewind {
        /// The last step to keep
        step: u64,
    },
    /// Change the position or the scenario, such as a unit's hex or a hex of the map
    #[command(after_help = "Example:\n  adjutant propose amend fix.toml")]
    Amend {
        /// An edited copy of state.toml, or only the values to set
        file: PathBuf,
    },
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, propose(&self, cx, folder))
    }
}

fn propose<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Reply> {
    let mut player = cx.play::<R>(folder)?;
    let mending = match &args.proposal {
        Proposal::Rewind { step } => Mending::Rewind(*step),
        Proposal::Amend { file } => Mending::Amend(files::read(file, DOCUMENT_BYTES)?),
    };
    if args.dry_run {
        let (changes, mut page) = (player.preview(&mending)?, cx.console.page());
        page.sections(&[Section::listing("If your opponent accepts", &changes)]);
        let next = "nothing was signed; to propose this, run it again without --dry-run.";
        return Ok(Reply::words(page, json!({ "changes": changes }), next));
    }
    let signed = player.propose(&mending, args.note.clone())?;
    turn::tell(cx, &player, &signed)
}
