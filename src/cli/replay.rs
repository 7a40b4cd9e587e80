//! `adjutant replay`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::console::Reply;
use super::context::Context;
use super::evidence::Sources;
use super::files;
use super::output::{Kind, Product};
use crate::player::Evidence;
use crate::rule_sets::{Rules, under_rules};

/// Write the whole game as one web page that needs no network
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant replay --out game.html
  adjutant replay thread.html --out game.html")]
pub struct Args {
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    #[command(flatten)]
    sources: Sources,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let ending = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        ensure!(
            ending == "html" || ending == "htm" || files::is_standard(&self.out),
            "{}: end the name with .html",
            self.out.display()
        );
        let evidence = self.sources.gather(cx)?;
        let page = under_rules!(evidence.rules(), replay(cx, &evidence))?;
        let next =
            "open it in a browser. It shows nothing that is still sealed, so it can be shared.";
        Product::new(Kind::Replay, page).deliver(cx, Some(&self.out), next)
    }
}

fn replay<R: Rules>(cx: &Context, evidence: &Evidence) -> Result<String> {
    let console = &cx.console;
    let draw = |warnings: &mut _| evidence.replay::<R>(&mut console.progress("Drawing"), warnings);
    Ok(crate::page::replay(&console.heed(draw)?))
}
