//! From typed orders to a signed turn: what `draft`, `check`, `sign`, `roll` and `propose` share.

use std::path::{Path, PathBuf};

use adjutant::folder::{ORDERS, Sitting};
use adjutant::game::{Draft, Game, Papers, Refusal};
use adjutant::mail;
use adjutant::orders::{Compiled, Desk, OrderFile};
use adjutant::protocol::Key;
use adjutant::rule_sets::Rules;
use adjutant::side::Side;
use adjutant::view::Section;
use anyhow::{Result, bail};
use serde_json::json;

use super::console::{Reply, sections_json};
use super::context::{self, Context};
use super::failure::Mistakes;
use super::files;

/// What may go with a turn beside its orders.
#[derive(clap::Args)]
pub struct Enclosures {
    /// A word to your opponent, signed with the turn
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// Bind a file, such as a VASSAL log, which your opponent must hold before any die is rolled
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
}

impl Enclosures {
    /// The draft with these added.
    pub fn around(&self, draft: impl Into<Draft>) -> Result<Draft> {
        let attachments = files::attachments(&self.attach)?;
        Ok(Draft { note: self.note.clone(), attachments, ..draft.into() })
    }
}

/// The side to move, with its secrets if its key is at hand.
pub struct Mover<'a, R: Rules> {
    game: &'a Game<R>,
    papers: Option<Papers<R>>,
}

impl<'a, R: Rules> Mover<'a, R> {
    /// The mover of a game; `key` must be his.
    pub fn of(game: &'a Game<R>, key: Option<&Key>) -> Result<Self> {
        Ok(Mover { game, papers: key.map(|key| game.papers(key)).transpose()? })
    }

    /// The player of a folder, or a commander with a copy of it, if it is their move.
    pub fn at(sitting: &'a Sitting<'_, R>) -> Result<Self> {
        let game = sitting.game()?;
        let over = game.is_over(sitting.folder())?;
        let mover = game.to_move().filter(|_| !over).ok_or(Refusal::Over)?;
        if sitting.side().is_some_and(|side| side != mover) {
            bail!(Refusal::NotYourMove(mover));
        }
        Mover::of(game, sitting.key())
    }

    /// All that he knows.
    pub fn desk(&self) -> Desk<'_, R> {
        let papers = self.papers.as_ref();
        Desk {
            position: self.game.position(),
            ledger: papers.map(|papers| &papers.ledger),
            news: papers.map_or(&[], |papers| &papers.news),
            standing: papers.map_or(&[], |papers| &papers.standing),
            memo: papers.map_or(&[], |papers| &papers.memo),
        }
    }

    /// His typed orders, checked and in the strict grammar.
    pub fn compile(&self, files: &[OrderFile]) -> Result<Compiled> {
        Ok(self.game.rules().compile(&self.desk(), files).map_err(Mistakes)?)
    }
}

/// Files of typed orders.
pub fn read(paths: &[PathBuf]) -> Result<Vec<OrderFile>> {
    paths.iter().map(|path| read_one(path)).collect()
}

fn read_one(path: &Path) -> Result<OrderFile> {
    let (name, text) = (files::name(path), files::typed(path)?);
    // A complaint quotes its line, and this one must never reach a screen or a forum.
    if text.lines().filter_map(|line| line.split_once('=')).any(|(key, _)| key.trim() == "secret") {
        bail!("{name} is a key file, not orders; a key is given with --key");
    }
    if mail::find(text.as_bytes()).is_ok() {
        bail!("{name} is a mail, not orders; a mail is given to `adjutant receive`");
    }
    Ok(OrderFile { name, text })
}

/// The files named, or else the folder's draft, unless that is left over from an earlier turn.
pub fn order_files<R: Rules>(
    cx: &Context,
    sitting: &Sitting<'_, R>,
    named: &[PathBuf],
) -> Result<Vec<OrderFile>> {
    if !named.is_empty() {
        // With -C, a bare name is as likely to mean a file in the game folder.
        let placed = |path: &PathBuf| {
            let inside = cx.root.join(path);
            if !path.exists() && inside.is_file() { inside } else { path.clone() }
        };
        return read(&named.iter().map(placed).collect::<Vec<_>>());
    }
    let (path, draft) = (sitting.folder().path(ORDERS), cx.advisor().command("draft"));
    if !path.exists() {
        bail!("there is no {}; {draft} writes one to edit", path.display());
    }
    let file = read_one(&path)?;
    if let Some(step) = sitting.spent(ORDERS, &file.text) {
        bail!(
            "{} is left over from step {step}; {draft} writes this turn's. To give the same orders \
             again, name the file",
            file.name
        );
    }
    Ok(vec![file])
}

/// Signs a draft into the journal and the outbox, and tells of it with these sections.
pub fn sign<R: Rules>(
    cx: &Context,
    sitting: &mut Sitting<'_, R>,
    key: &Key,
    draft: &Draft,
    sections: &[Section],
) -> Result<Reply> {
    let signed = sitting.sign(key, draft, &context::moment()?)?;
    let side = sitting.game()?.side_played_by(key)?;
    Ok(tell(cx, side, &signed, draft, sections))
}

fn tell(
    cx: &Context,
    side: Side,
    signed: &adjutant::game::SignedTurn,
    draft: &Draft,
    sections: &[Section],
) -> Reply {
    let step = signed.turn.step();
    let what = if draft.proposal.is_some() { "proposal" } else { "turn" };
    let mut page = cx.console.page();
    page.sections(sections);
    page.paragraph(&match signed.repeated {
        true => {
            format!("The {side} {what} for step {step} was already signed, and stays as it is.")
        }
        false => format!("Signed the {side} {what} for step {step}."),
    });
    let files = draft.attachments.iter().map(|file| &file.name);
    page.sections(&[Section::listing("Send these files with it", files)]);
    let json = json!({
        "step": step,
        "side": side,
        "turn": signed.turn.digest(),
        "repeated": signed.repeated,
        "orders": draft.orders.public,
        "preview": sections_json(sections),
    });
    Reply::words(page, json, cx.advisor().send())
}

/// The owner's secret rolls and written orders; nothing without his key.
pub fn secrets<R: Rules>(sitting: &Sitting<'_, R>) -> Result<Vec<Section>> {
    let (game, Some(key)) = (sitting.game()?, sitting.key()) else { return Ok(Vec::new()) };
    let Papers { ledger, news, mut standing, .. } = game.papers(key)?;
    let mut sections = game.rules().confide(game.position(), &ledger, &news);
    let signed = game.waiting_draft(sitting.folder(), key)?;
    if let Some(Draft { orders, proposal: None, .. }) = signed {
        let written = orders.secret.iter().map(|order| game.rules().disclose(order));
        sections.push(Section::listing("Written in the turn that you have signed", written));
        standing = orders.standing;
    }
    let standing = game.rules().recite(game.position(), game.side_played_by(key)?, &standing);
    sections.push(Section::listing("Your standing orders", standing));
    Ok(sections)
}
