//! `adjutant check`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::advice::quoted;
use super::console::{Reply, sections_json};
use super::context::Context;
use super::{files, turn};
use crate::player::{Checked, Player, check_against};
use crate::rule_sets::{Rules, under_rules};
use crate::store::GameFiles;

/// Try your orders without dice: every mistake at once, and the odds of each attack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant check
  adjutant check hovey.txt logan.txt
  adjutant check hovey.txt --state state.toml")]
pub struct Args {
    /// Files of orders, one for each commander of a team [default: orders.txt]
    orders: Vec<PathBuf>,
    /// Check against this state file, with no game folder and no key
    #[arg(long, value_name = "FILE", requires = "orders")]
    state: Option<PathBuf>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let Checked { compiled, step, is_whole } = match &self.state {
            Some(path) => {
                let (file, typed) = (files::state_file(path)?, files::orders(&self.orders)?);
                under_rules!(&file.terms().rules, check_against(file, &typed))?
            }
            None => {
                let folder = cx.folder()?;
                under_rules!(folder.rules()?, in_folder(&self, cx, folder))?
            }
        };
        let mut page = cx.console.page();
        page.sections(&compiled.preview);
        page.paragraph(&format!("These orders are legal for step {step}. Nothing was signed."));
        let named: String = self.orders.iter().map(|path| format!(" {}", quoted(path))).collect();
        let next = if is_whole {
            format!("run {}.", cx.advisor().command(&format!("sign{named}")))
        } else {
            page.paragraph("Without the side's key, they were not held to its sealed orders.");
            "give the file to the player who holds the key, to `sign` with the others.".into()
        };
        let json = json!({
            "ok": true,
            "step": step,
            "orders": compiled.orders.public,
            "preview": sections_json(&compiled.preview),
        });
        Ok(Reply::words(page, json, next))
    }
}

fn in_folder<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Checked> {
    let player = Player::<R>::watch(folder, cx.signer_if_any()?)?;
    Ok(player.check(&turn::order_files(cx, &player, &args.orders)?)?)
}
