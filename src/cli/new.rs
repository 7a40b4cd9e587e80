//! `adjutant new`

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::console::Reply;
use super::context::{self, Context};
use super::subject::{load, rules_of};
use super::{files, paragraphs};
use crate::game::Offer;
use crate::limits::DEADLINE_DAYS;
use crate::player::{self, Player};
use crate::protocol::{Invitation, KeyError, PublicKey};
use crate::rule_sets::{Rules, under_rules};
use crate::scenario::Source;
use crate::side::Side;

/// Start a game, and write the invitation to send
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant new vicksburg --scenario champion-hill/5.1 --side union
  adjutant new rolls --scenario dice
  adjutant new sequel --from vicksburg/state.toml --side union")]
pub struct Args {
    /// The folder to make for the game
    dir: PathBuf,
    /// A built-in scenario's id, or a scenario file
    #[arg(long, value_name = "ID|FILE", required_unless_present = "from")]
    scenario: Option<String>,
    /// Your side: union or confederate; in a dice game you are the host
    #[arg(long)]
    side: Option<Side>,
    /// Play with an optional rule; `adjutant scenarios ID` lists them
    #[arg(long = "option", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    options: Vec<String>,
    /// Show written orders with each turn, instead of sealing them until the end
    #[arg(long)]
    open_orders: bool,
    /// Keep the seat for the player with this public key
    #[arg(long, value_name = "KEY", value_parser = public_key)]
    opponent: Option<PublicKey>,
    /// The days that each player has to answer, as advice
    #[arg(long, value_name = "DAYS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(DEADLINE_DAYS)))]
    deadline: Option<u32>,
    /// Continue the position in this state file under the newest rules, as after a lost key
    #[arg(long, value_name = "STATE")]
    from: Option<PathBuf>,
}

fn public_key(typed: &str) -> Result<PublicKey, KeyError> {
    typed.trim().trim_matches('"').to_ascii_lowercase().parse()
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let source = self.scenario.as_deref().map(files::scenario).transpose()?;
        let named = source.as_ref().map(|source| source.table.clone());
        let offer = match &self.from {
            Some(state) => player::continuing(&files::state_file(state)?, named)
                .with_context(|| files::name(state))?,
            None => Offer::new(named.unwrap_or_default(), Side::Host),
        };
        let is_dice = rules_of(&offer.scenario) == crate::rule_sets::dice::rules::RULES;
        let side = self.side.or(is_dice.then_some(Side::Host));
        let offer = Offer {
            side: side.context("choose your army with --side union or --side confederate")?,
            options: [offer.options, self.options.clone()].concat(),
            sealed_orders: offer.sealed_orders && !self.open_orders,
            opponent: self.opponent,
            deadline_days: self.deadline.or(offer.deadline_days),
            ..offer
        };
        let (invitation, migrated) =
            under_rules!(rules_of(&offer.scenario), invite(&self, cx, offer, source))?;
        Ok(self.tell(cx, &invitation, &migrated))
    }

    fn tell(&self, cx: &Context, invitation: &Invitation, migrated: &[String]) -> Reply {
        let host = &invitation.terms.host;
        let mut page = cx.console.page();
        paragraphs::heading(&mut page, invitation.scenario(), invitation.game());
        page.paragraph(&format!(
            "You play the {} side. Tell your opponent your key's fingerprint by some other route \
             than the game's mail: {}.",
            host.side,
            host.key.fingerprint()
        ));
        page.sections(&[paragraphs::terms(&invitation.terms), paragraphs::migrated(migrated)]);
        let json = json!({
            "game": invitation.game(),
            "scenario": invitation.scenario()["id"],
            "side": host.side,
            "fingerprint": host.key.fingerprint(),
            "migrated": migrated,
        });
        Reply::words(page, json, cx.advisor_at(&self.dir).send())
    }
}

/// The invitation, and what was brought up to date for it.
fn invite<R: Rules>(
    args: &Args,
    cx: &Context,
    offer: Offer,
    source: Option<Source>,
) -> Result<(Invitation, Vec<String>)> {
    source.as_ref().map(load::<R>).transpose()?;
    let (offer, mut migrated) = offer.carried::<R>()?;
    migrated.extend(source.into_iter().flat_map(|source| source.migrated));
    let (folder, signer) = (cx.vacant(&args.dir)?, cx.signer()?);
    let host = Player::<R>::host(folder, signer, offer, &context::moment()?)?;
    Ok((host.files().invitation()?, migrated))
}
