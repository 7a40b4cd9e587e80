//! `adjutant roll`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use chrono::Utc;

use super::advice::quoted;
use super::beacon::{self, Layout};
use super::console::Reply;
use super::context::{Context, no_game};
use super::files;
use super::turn::{self, EnclosureFlags};
use crate::limits::{BEACON_MINUTES, USUAL_BEACON_MINUTES};
use crate::player::{Error, Requests, ask_beacon};
use crate::rule_sets::dice::rules::{RULES, Rolls};
use crate::store::Folder;

/// Sign a dice game's turn of requests, or pass the move with none; or roll by the public beacon
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant roll \"2d6 fire on 24.15\" \"d66 morale of the 5th\"
  adjutant roll \"4x 2d6 rally, north to south\" --again
  adjutant roll --file rolls.txt --attach turn7.vlog
  adjutant roll --beacon \"2d6 fire\" --in 30

Rolls, each followed by its purpose (all after a colon is purpose):
  2d6+3   2d6 DRM -1   1d8+1d6   2d6*10   3d6/2 round up   1d20+6, 1d8+3
  4d6kh3   2d20kl1   d20 adv   3d6!   2d6ro1   4d6rr1   4x 2d6
  12@3   8d10>=7   10d6 4+   d66   d%   d10 (0-9)   4dF   d{hit, miss, miss}

Secrets and cards:
  secret 2d6 ambush          seal plan: hold the bridge    open plan
  deck events: 1-55          draw 2 events                 shuffle events
  deck cup: Ney, 3x Lull     return Ney to cup
  private deck army: 1-65    draw 7 army                   play 23 from army")]
pub struct Args {
    /// Each in quotes: the dice or a bundle's name, then the purpose
    #[arg(value_name = "REQUEST")]
    requests: Vec<String>,
    /// Read requests from a file, one to a line, after those given here
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Keep the move, to ask for more once you have seen these
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    enclosures: EnclosureFlags,
    /// Need no game or opponent: print a signed post, which a later round of the drand beacon settles
    #[arg(long, conflicts_with_all = ["again", "attach"])]
    beacon: bool,
    /// How long you have to post it [default: 10]
    #[arg(long = "in", value_name = "MINUTES", requires = "beacon")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(BEACON_MINUTES)))]
    minutes: Option<u32>,
    /// How to lay that post out [default: text]
    #[arg(long, value_enum, ignore_case = true, requires = "beacon")]
    format: Option<Layout>,
    /// Write that post to this file
    #[arg(long, value_name = "FILE", requires = "beacon")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let unquoted = self.requests.len() > 1 && !self.requests.iter().any(|r| r.contains(' '));
        ensure!(
            !unquoted,
            "put each request in quotes, with its purpose: adjutant roll \"{}\"",
            self.requests.join(" ")
        );
        let files = files::orders(&self.file)?;
        let requests = Requests { typed: self.requests, files, again: self.again };
        if self.beacon {
            let (note, minutes) =
                (self.enclosures.read()?.note, self.minutes.unwrap_or(USUAL_BEACON_MINUTES));
            let asked = ask_beacon(cx.signer()?, requests, note, Utc::now(), minutes)?;
            return beacon::tell_request(
                cx,
                &asked,
                self.format.unwrap_or_default(),
                self.out.as_deref(),
            );
        }
        ensure!(
            Folder::is_game(&cx.root),
            "{}\nTo roll with no game and no opponent, add --beacon",
            no_game(&cx.root)
        );
        let folder = cx.folder()?;
        ensure!(
            folder.rules()? == RULES,
            "`roll` is for a dice game; in a battle the rules roll the dice, so write your orders \
             with {}",
            cx.advisor().command("draft")
        );
        let mut player = cx.play::<Rolls>(folder)?;
        match player.roll(requests, self.enclosures.read()?) {
            Err(ref error @ Error::WouldPass(ref file)) => bail!(
                "{error}; sign them with {}, or pass with {}",
                cx.advisor().command(&format!("roll --file {}", quoted(file))),
                cx.advisor().command("roll pass")
            ),
            signed => turn::tell(cx, &player, &signed?),
        }
    }
}
