//! `adjutant demo`

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result, bail, ensure};
use chrono::DateTime;
use serde_json::json;

use super::advice::quoted;
use super::console::{Console, Reply};
use super::context::Context;
use super::subject::{load, rules_of};
use super::{files, mails};
use crate::game::{self, Answers, Moment, Offer, Progress};
use crate::player::{Delivery, Exhibits, Joining, Player, Signer, demo_bytes};
use crate::rule_sets::{Rules, under_rules};
use crate::scenario::Source;
use crate::side::Side;
use crate::store::{Folder, GameFiles, OUTBOX, SystemDisk};
use crate::view::{caption, count, standing};

/// How long a game with no end is played.
const ENDLESS_STEPS: u64 = 10;
/// The clock is part of a game's id, so a demonstration keeps its own: noon on 1 January 2025.
const START: i64 = 1_735_732_800;

/// Watch two built-in players fight a battle through real mail, and verify it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant demo
  adjutant demo sample --scenario champion-hill/5.2 --seed 7 --steps 10")]
pub struct Args {
    /// A new folder for both players' games and their mail [default: demo]
    dir: Option<PathBuf>,
    /// A built-in scenario's id, or a scenario file
    #[arg(long, value_name = "ID|FILE", default_value = "champion-hill/5.1")]
    scenario: String,
    /// The same seed gives the same game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop when both players hold this step's state
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Show written orders with each turn
    #[arg(long)]
    open_orders: bool,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let source = files::scenario_to_try(&cx.console, &self.scenario)?;
        let root = self.place()?;
        under_rules!(rules_of(&source.table), demo(&self, &cx.console, &source, &root))
    }

    fn place(&self) -> Result<PathBuf> {
        let Some(dir) = &self.dir else {
            let numbered = (2..u32::MAX).map(|number| format!("demo-{number}"));
            let mut names = ["demo".to_owned()].into_iter().chain(numbered).map(PathBuf::from);
            return names
                .find(|name| !name.exists())
                .context("name a folder for the demonstration");
        };
        let own = Side::ALL
            .iter()
            .flat_map(|side| ["", ".key", ".key.signed"].map(|end| format!("{}{end}", side.id())));
        match own.chain(["mail".into()]).find(|name| dir.join(name).exists()) {
            Some(name) => bail!("{} already holds {name}; name a new folder", dir.display()),
            None => Ok(dir.clone()),
        }
    }

    fn signer(&self, root: &Path, side: Side) -> Result<Signer> {
        let path = root.join(format!("{}.key", side.id()));
        let beside = path.clone();
        let records = move || Folder::beside_key(&beside, None, Rc::new(SystemDisk::Scratch));
        let (signer, file) = Signer::demo(self.seed, side, records)?;
        files::write_secret(&path, &file)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(signer)
    }

    fn moment(&self) -> Moment {
        let now = DateTime::from_timestamp(START, 0).unwrap_or_default();
        Moment { now, random: demo_bytes(self.seed, "invitation") }
    }
}

/// The mail between the two players.
struct Mails<'a> {
    console: &'a Console,
    folder: PathBuf,
    sent: Vec<PathBuf>,
}

impl Mails<'_> {
    /// Copies a player's outbox into the next mail, and reads that as his opponent does.
    fn carry(&mut self, from: &GameFiles) -> Result<Delivery> {
        let mail = self.folder.join(format!("{:04}.txt", self.sent.len()));
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::copy(from.path(OUTBOX), &mail))
            .with_context(|| format!("cannot write {}", mail.display()))?;
        self.sent.push(mail.clone());
        mails::read(self.console, &[mail])
    }
}

fn demo<R: Rules>(args: &Args, console: &Console, source: &Source, root: &Path) -> Result<Reply> {
    let rules: R = load(source)?;
    let [host, guest] = rules.sides();
    let usual_steps = rules.length().map(|(turns, _)| 2 + 2 * turns as u64);
    let last_step =
        args.steps.unwrap_or(if usual_steps.is_some() { u64::MAX } else { ENDLESS_STEPS });
    let (mut bar, total) =
        (console.progress("Playing"), last_step.min(usual_steps.unwrap_or(u64::MAX)));
    let (hosts, guests) = (args.signer(root, host)?, args.signer(root, guest)?);
    let mut mails = Mails { console, folder: root.join("mail"), sent: Vec::new() };
    let folder = |side: Side| {
        GameFiles::vacant(Folder::at(&root.join(side.id()), Rc::new(SystemDisk::Scratch)))
    };

    let offer =
        Offer { sealed_orders: !args.open_orders, ..Offer::new(source.table.clone(), host) };
    let mut reader = Player::<R>::host(folder(host)?, &hosts, offer, &args.moment())?;
    let invitation = mails.carry(reader.files())?.on_offer(None, &mut Vec::new())?;
    let joining = Joining { accept_custom: true, continues: None };
    let (mut writer, _) = Player::join(folder(guest)?, &guests, &invitation, joining)?;

    [&mut writer, &mut reader].into_iter().for_each(|player| player.hurry(true));
    let (mut has_news, mut busiest) = (true, None);
    while (writer.game()?.step() < last_step && writer.sign_suggested()?.is_some()) || has_news {
        let mail = mails.carry(writer.files())?;
        let received = reader.receive(mail, Answers::default(), &mut Vec::new())?;
        let receipt = received.receipt;
        if let Some(proof) = receipt.proof {
            bail!(game::Error::from(proof));
        }
        has_news = receipt.keep.iter().any(|document| Some(document.signer()) == reader.owner());
        let dice = receipt.steps.iter().map(|step| step.dice.rolls.len());
        busiest = dice.zip(received.reports).chain(busiest).max_by_key(|(dice, _)| *dice);
        bar(Progress { done: reader.game()?.step(), total });
        std::mem::swap(&mut writer, &mut reader);
    }
    for player in [&mut writer, &mut reader] {
        player.hurry(false);
        player.save()?;
    }
    drop(bar);

    let mut exhibits = Exhibits::default();
    exhibits.mail = mails::read(console, &mails.sent)?;
    let evidence = exhibits.about(None, &mut Vec::new())?;
    let findings = evidence.examine::<R>(false, &mut console.progress("Verifying"))?;
    let game = writer.game()?;
    ensure!(findings.steps == game.step(), "the mail holds only {} steps", findings.steps);
    let mut page = console.page();
    if let Some((_, report)) = &busiest {
        page.paragraph("This is the report of the game's busiest step.");
        page.laid_out(&report.render(console.format()));
    }
    page.title(&format!("The demonstration - seed {}", args.seed));
    let sent = count(mails.sent.len(), "mail");
    page.paragraph(&format!("Two built-in players exchanged {sent}. {}", caption(game)));
    page.paragraph(&findings.summary());
    let result = standing::result(findings.verdict.as_ref());
    page.sections(&[result, standing::overrides(&findings.overrides)]);

    let json = json!({
        "ok": findings.error.is_none(),
        "dir": root.display().to_string(),
        "game": game.id(),
        "seed": args.seed,
        "steps": findings.steps,
        "mails": mails.sent.len(),
        "vp": game.rules().score(game.position()).map(|score| score.vp),
        "result": findings.verdict.as_ref().map(ToString::to_string),
    });
    let own = quoted(&root.join(host.id()));
    let next = match game.rules().scene(game.position()) {
        Some(_) => format!("watch it with `adjutant -C {own} replay --out replay.html`."),
        None => format!("read the mail in {}.", mails.folder.display()),
    };
    Ok(Reply::words(page, json, next).failing(findings.error))
}
