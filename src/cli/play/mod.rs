//! `adjutant play`

mod double_click;
mod games;
mod server;

use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use crate::store::Folder;
pub use double_click::{after_double_click, is_double_click};
use games::Games;
use server::Server;

/// Play in your web browser, by pointing and clicking
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant play
  adjutant play --no-open

In a game's folder it opens that game. Anywhere else it lists the games in that folder, and makes
new ones there.")]
pub struct Args {
    /// Print the page's address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        ensure!(cx.root.is_dir(), "there is no folder {}; make it first", cx.root.display());
        // A key that is not there yet is made on the page, but a damaged one is refused at once.
        cx.key_path()?.exists().then(|| cx.signer()).transpose()?;
        let server = Server::bind()?;
        let told = match cx.console.is_json() {
            true => json!({ "url": server.url() }).to_string(),
            false => format!(
                "The board is at {}\nWhoever has that address can sign with your key, so keep it \
                 to yourself.\nLeave this window open while you play. Ctrl+C ends it.",
                server.url()
            ),
        };
        writeln!(std::io::stdout(), "{told}")?;
        if !self.no_open
            && let Err(why) = open::that_detached(server.ticket_url())
        {
            cx.console.warn(&format!("cannot open a browser ({why}); open that address in one"));
        }
        let (console, root, key) = (cx.console, cx.root.as_path(), cx.key_flag());
        let is_one_game = Folder::is_game(root);
        Err(server.serve(&|request| {
            let cx = Context::new(console, root.to_owned(), key.map(ToOwned::to_owned));
            crate::page::answer(&Games { cx, is_one_game }, request).to_string()
        }))
    }
}
