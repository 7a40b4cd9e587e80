//! `adjutant draft`

use anyhow::Result;
use serde_json::json;

use super::advice::quoted;
use super::console::Reply;
use super::context::Context;
use crate::player::{Drafted, Drafting, Player};
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;

/// Write orders.txt for you to edit; it never overwrites your edits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant draft
  adjutant draft --suggest
  adjutant draft --formation Hovey")]
pub struct Args {
    /// Write the orders that the built-in player would give
    #[arg(long)]
    suggest: bool,
    /// Write only this formation's part, as orders-NAME.txt, for its commander in a team
    #[arg(long, value_name = "NAME", conflicts_with = "suggest")]
    formation: Option<String>,
    /// Print the draft, and write no file
    #[arg(long)]
    print: bool,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, draft(&self, cx, folder))
    }
}

fn draft<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Reply> {
    let (mut player, what) = match &args.formation {
        Some(name) => (Player::<R>::watch(folder, cx.signer_if_any()?)?, Drafting::Formation(name)),
        None if args.suggest => (cx.play(folder)?, Drafting::Suggested),
        None => (cx.play(folder)?, Drafting::Whole),
    };
    cx.console.heed(|warnings| player.refresh(warnings))?;
    player.behind().iter().for_each(|refusal| cx.console.warn(&refusal.to_string()));
    let (drafted, advisor) = (player.draft(what)?, cx.advisor());
    let Drafted { step, name, text } = &drafted;
    if args.print {
        let next = format!("save and edit this, and run {}.", advisor.command("check FILE"));
        return Ok(Reply::product(text.clone(), json!({ "step": step, "text": text }), next));
    }
    player.write_draft(&drafted)?;

    let (file, mut page) = (advisor.file(name), cx.console.page());
    page.lines(&[format!(
        "Wrote {file} for step {step}. It is secret: never send it to your opponent."
    )]);
    let check = match args.formation {
        None => advisor.command("check"),
        Some(_) => advisor.command(&format!("check {}", quoted(file.as_ref()))),
    };
    let json = json!({ "step": step, "file": file, "text": text });
    Ok(Reply::words(page, json, format!("edit {file}, and run {check}.")))
}
