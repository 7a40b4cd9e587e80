//! `adjutant receive`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::console::{Reply, sections_json};
use super::context::{Context, no_game};
use super::{files, mails, paragraphs, report};
use crate::game::{self, Answers, Receipt};
use crate::player::{Delivery, Received};
use crate::protocol::Document;
use crate::rule_sets::{Rules, under_rules};
use crate::sorted::SortedSet;
use crate::store::{Folder, GameFiles};
use crate::view::layout::Page;
use crate::view::{count, standing};

/// A folder that catches up on many steps prints only the latest reports.
const REPORTS_SHOWN: usize = 4;

/// Take in mail: check it, resolve your opponent's turn and print the reports
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant receive ~/Downloads/reply.eml
  adjutant receive --accept
  adjutant -C rebuilt receive inbox.mbox sent.mbox")]
pub struct Args {
    /// Saved mails, mailboxes, forum pages or folders of them, in any order; - is the standard input
    #[arg(value_name = "MAIL", required_unless_present_any = ["accept", "decline"])]
    mails: Vec<PathBuf>,
    #[command(flatten)]
    answers: AnswerFlags,
}

/// What a reader brings beside the mail.
#[derive(clap::Args)]
pub struct AnswerFlags {
    /// Agree to your opponent's proposal
    #[arg(long, conflicts_with = "decline")]
    accept: bool,
    /// Turn down your opponent's proposal
    #[arg(long)]
    decline: bool,
    /// A file that your opponent bound to the turn
    #[arg(long, value_name = "FILE")]
    pub attach: Vec<PathBuf>,
    /// Pass over your opponent's mail from further on, if you are sure that the game never came so far
    #[arg(long)]
    disregard_later: bool,
}

impl AnswerFlags {
    /// The answers, with each attached file's hash.
    pub fn read(&self) -> Result<Answers> {
        Ok(Answers {
            accept: (self.accept || self.decline).then_some(self.accept),
            no_dice: self.decline,
            disregard_later: self.disregard_later,
            attachments: self.attach.iter().map(|path| files::hash(path)).collect::<Result<_>>()?,
        })
    }
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let (mail, answers) = (mails::read(&cx.console, &self.mails)?, self.answers.read()?);
        let (rules, folder) = if Folder::is_game(&cx.root) {
            let folder = cx.folder()?;
            (folder.rules()?, folder)
        } else {
            ensure!(
                !mail.lacks_invitation(),
                "{}\nTo rebuild a lost folder, give all the game's mails, from the invitation on",
                no_game(&cx.root)
            );
            let invitation = mail.invitation_for(&cx.signer()?.key().public())?;
            (invitation.terms.rules.clone(), cx.vacant(&cx.root)?)
        };
        let mail = Some(mail).filter(Delivery::has_mail);
        under_rules!(rules, receive(cx, folder, mail, answers))
    }
}

fn receive<R: Rules>(
    cx: &Context,
    folder: GameFiles,
    mail: Option<Delivery>,
    answers: Answers,
) -> Result<Reply> {
    let mut player = cx.play::<R>(folder)?;
    let Received { receipt, reports, was_unjoined, secrets, overrides } =
        cx.console.heed(|warnings| match mail {
            Some(mail) => player.receive(mail, answers, warnings),
            None => player.answer(answers, warnings),
        })?;

    let mut page = cx.console.page();
    if let Some(game) = receipt.game.as_ref().filter(|_| was_unjoined) {
        paragraphs::introductions(&mut page, game.state());
    }
    let (earlier, shown) = reports.split_at(reports.len().saturating_sub(REPORTS_SHOWN));
    if !earlier.is_empty() {
        page.paragraph(&format!("Checked {} before these.", count(earlier.len(), "step")));
    }
    shown.iter().for_each(|report| page.laid_out(&report.render(cx.console.format())));
    paragraphs::secrets(&mut page, &secrets);
    receipt.waiting.iter().for_each(|proposal| paragraphs::proposal(&mut page, proposal));
    page.sections(&[standing::result(receipt.verdict.as_ref()), standing::overrides(&overrides)]);
    tell_the_rest(&mut page, &receipt);

    let json = json!({
        "step": receipt.game.as_ref().map(|game| game.step()),
        "changed": !receipt.keep.is_empty(),
        "reports": reports.iter().map(report::json).collect::<Value>(),
        "secrets": sections_json(&secrets),
        "proposal": receipt.waiting.map(|proposal| proposal.changes),
        "result": receipt.verdict.as_ref().map(ToString::to_string),
        "overrides": paragraphs::overrides_json(&overrides),
        "resend": receipt.resend,
    });
    let next = cx.advisor().next(&player)?;
    Ok(Reply::words(page, json, next).failing(receipt.proof.map(game::Error::from)))
}

/// What a mail did beside completing steps.
fn tell_the_rest<R: Rules>(page: &mut Page, receipt: &Receipt<R>) {
    if receipt.proof.is_some() {
        return;
    }
    if receipt.steps.is_empty() && receipt.waiting.is_none() {
        page.paragraph(&match receipt.keep.len() {
            0 => "This mail was received before, and nothing has changed.".to_owned(),
            kept => format!("Added {} to the journal.", count(kept, "document")),
        });
    }
    let revealers = receipt.keep.iter().filter_map(|document| match document {
        Document::Notice(notice) if !notice.reveal.is_empty() => Some(notice.side),
        _ => None,
    });
    let has_pledges = receipt.game.as_ref().is_some_and(|game| game.rules().most_pledges() > 0);
    let (what, how) =
        if has_pledges { ("secrets", "verify --rolls") } else { ("sealed orders", "replay") };
    for side in revealers.collect::<SortedSet<_>>() {
        page.paragraph(&format!(
            "The {side} player's {what} are now revealed, and `adjutant {how}` shows them."
        ));
    }
    if receipt.resend {
        page.paragraph("If your answer was lost, send outbox.txt again.");
    }
}
