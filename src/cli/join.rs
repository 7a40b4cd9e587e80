//! `adjutant join`

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::{mails, paragraphs};
use crate::game::{self, Joined};
use crate::player::{self, Joining, Player};
use crate::protocol::Invitation;
use crate::rule_sets::{Rules, under_rules};
use crate::view::Section;

/// Take the other seat in the game that an invitation offers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant join vicksburg ~/Downloads/invitation.eml")]
pub struct Args {
    /// The folder to make for the game
    dir: PathBuf,
    /// The saved invitation, or all its parts, or a folder of them; - is the standard input
    #[arg(value_name = "MAIL", required = true)]
    mails: Vec<PathBuf>,
    /// Play although the scenario is another edition, or it or the position differs from yours
    #[arg(long)]
    accept_custom: bool,
    /// Your own folder of the game that this one continues, to compare it with
    #[arg(long, value_name = "DIR")]
    continues: Option<PathBuf>,
    /// Which game, where the mail holds several: the first digits of its id
    #[arg(long, value_name = "ID")]
    game: Option<String>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let mail = mails::read(&cx.console, &self.mails)?;
        let invitation =
            &cx.console.heed(|warnings| mail.on_offer(self.game.as_deref(), warnings))?;
        under_rules!(&invitation.terms.rules, join(&self, cx, invitation))
    }
}

fn join<R: Rules>(args: &Args, cx: &Context, invitation: &Invitation) -> Result<Reply> {
    let (folder, signer) = (cx.vacant(&args.dir)?, cx.signer()?);
    let continues = args.continues.as_ref().map(|root| cx.folder_at(root)).transpose()?;
    let joining = Joining { accept_custom: args.accept_custom, continues };
    let (player, joined) = match Player::<R>::join(folder, signer, invitation, joining) {
        Err(error @ player::Error::Game(game::Error::Scenario(_))) => Err(error).context(
            "the host has an edition that this program cannot read. If he has a later release, \
             upgrade adjutant and join again",
        ),
        joined => Ok(joined?),
    }?;
    let Joined { game, differences, edition, carried, warning, older_revision, .. } = joined;
    if let Some(older) = older_revision {
        cx.console.warn(&older.to_string());
    }

    let side = invitation.terms.host.side.opponent();
    let scenario = match (differences.is_empty(), args.continues.is_some()) {
        (true, true) if !carried.is_empty() => {
            "The scenario and position are those of your own copy, brought up to date as below."
        }
        (true, true) => "The scenario and position are exactly those of your own copy.",
        (true, false) => "The scenario is exactly the built-in one.",
        (false, _) => "You have accepted the differences below.",
    };
    let mut page = cx.console.page();
    paragraphs::heading(&mut page, game.scenario(), game.id());
    page.paragraph(&format!(
        "You play the {side} side. {scenario} {}",
        warning.unwrap_or_default()
    ));
    page.sections(&[
        Section::listing("Differences", &differences),
        paragraphs::terms(game.terms()),
        paragraphs::migrated(&carried),
    ]);
    paragraphs::introductions(&mut page, game.state());
    let json = json!({
        "game": game.id(),
        "scenario": game.scenario()["id"],
        "side": side,
        "differences": differences,
        "edition": edition,
        "migrated": carried,
        "older_revision": older_revision,
        "fingerprint": signer.key().public().fingerprint(),
        "host_fingerprint": invitation.signer().fingerprint(),
    });
    Ok(Reply::words(page, json, cx.advisor_at(&args.dir).next(&player)?))
}
