//! `adjutant sign`

use std::path::PathBuf;

use anyhow::Result;

use super::console::Reply;
use super::context::Context;
use super::turn::{self, EnclosureFlags};
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;
use crate::view::Section;

/// Sign your turn, and write outbox.txt to send
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant sign
  adjutant sign hovey.txt logan.txt --note \"Away until Monday.\"")]
pub struct Args {
    /// Files of orders, one for each commander of a team [default: orders.txt]
    orders: Vec<PathBuf>,
    #[command(flatten)]
    enclosures: EnclosureFlags,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, sign(&self, cx, folder))
    }
}

fn sign<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Reply> {
    let mut player = cx.play::<R>(folder)?;
    let typed = turn::order_files(cx, &player, &args.orders)?;
    let mut signed = player.sign(&typed, args.enclosures.read()?)?;
    if player.game()?.rules().deploys() {
        // The preview tells of moves in words, and leaves out what needs none.
        let public = &signed.draft.orders.public;
        let none = public.is_empty().then(|| "None: no unit moves.".to_owned());
        let lines = public.iter().cloned().chain(none);
        signed.preview.push(Section::listing("Public orders, as signed", lines));
    }
    signed.preview.push(Section::listing("Read from", typed.iter().map(|file| &file.name)));
    turn::tell(cx, &player, &signed)
}
