//! What `check`, `sign`, `roll` and `propose` share: their files, and the word on a signed turn.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::console::{Reply, sections_json};
use super::context::Context;
use super::files;
use crate::collect::CollectVec;
use crate::limits::{ATTACHMENTS, MAIL_BYTES};
use crate::orders::OrderFile;
use crate::player::{Enclosures, Player, Signed};
use crate::rule_sets::Rules;
use crate::store::ORDERS;
use crate::view::Section;

/// What may go with a turn beside its orders.
#[derive(clap::Args)]
pub struct EnclosureFlags {
    /// A word to your opponent, signed with the turn
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// Bind a file, such as a VASSAL log, which your opponent must hold before any die is rolled
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
}

impl EnclosureFlags {
    /// Reads the files, or just enough of them to be refused as too many.
    pub fn read(&self) -> Result<Enclosures> {
        let files = self.attach.iter().take(ATTACHMENTS + 1).map(|it| files::read(it, MAIL_BYTES));
        Ok(Enclosures { note: self.note.clone(), files: files.collect::<Result<_>>()? })
    }
}

/// The files named, or else the folder's draft.
pub fn order_files<R: Rules>(
    cx: &Context,
    player: &Player<'_, R>,
    named: &[PathBuf],
) -> Result<Vec<OrderFile>> {
    // With -C, a file is as likely to have been saved in either folder.
    if named.is_empty() {
        let here = files::orders(&[ORDERS.into()]).ok().and_then(|mut here| here.pop());
        return Ok(vec![player.own_draft(here)?]);
    }
    let placed = |path: &PathBuf| {
        let inside = cx.root.join(path);
        if !path.exists() && inside.is_file() { inside } else { path.clone() }
    };
    files::orders(&named.iter().map(placed).collect_vec())
}

/// Tells what was signed.
pub fn tell<R: Rules>(cx: &Context, player: &Player<'_, R>, signed: &Signed) -> Result<Reply> {
    let Signed { turn, side, draft, preview } = signed;
    let (step, what) =
        (turn.turn.step(), if draft.proposal.is_some() { "proposal" } else { "turn" });
    let mut page = cx.console.page();
    page.sections(preview);
    page.quotation("Your note", &draft.note);
    page.paragraph(&match turn.repeated {
        true => {
            format!("The {side} {what} for step {step} was already signed, and stays as it is.")
        }
        false => format!("Signed the {side} {what} for step {step}."),
    });
    let names = draft.attachments.iter().map(|file| &file.name);
    page.sections(&[Section::listing("Send these files with it", names)]);
    let json = json!({
        "step": step,
        "side": side,
        "turn": turn.turn.digest(),
        "repeated": turn.repeated,
        "orders": draft.orders.public,
        "preview": sections_json(preview),
        "attachments": files::names(&player.attachments()?),
    });
    Ok(Reply::words(page, json, cx.advisor().next(player)?))
}
