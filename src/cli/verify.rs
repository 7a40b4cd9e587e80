//! `adjutant verify`

use adjutant::game::{self, Disclosure, PublicRoll, Skipped, Tally, Verdict, Verification};
use adjutant::protocol::Invitation;
use adjutant::rule_sets::{Rules, under_rules};
use adjutant::side::Side;
use adjutant::view::layout::Page;
use adjutant::view::{Entry, Section};
use anyhow::Result;
use serde_json::{Value, json};

use super::console::{Console, Reply, WARNINGS, counted};
use super::context::Context;
use super::evidence::{Evidence, Sources};
use super::passages;

const LUCK: &str = "A tally only shows luck: the seeds prove that nobody chose the dice.";

/// Check a whole game, with no key: signatures, dice and every step's result
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant verify
  adjutant verify thread.html
  adjutant verify my-folder his-export.txt")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
}

/// What a verification found, whatever the rules.
pub struct Findings {
    /// The steps that hold.
    pub steps: u64,
    /// The result, if there is one.
    pub verdict: Option<Verdict>,
    /// The first thing that went wrong.
    pub fault: Option<game::Error>,
    /// None while nobody has joined.
    players: Option<Section>,
    rolls: Vec<PublicRoll>,
    tallies: Vec<Tally>,
    sealed: Vec<(u64, Side)>,
    opened: usize,
    /// What revealed orders admit to, without being a breach.
    overrides: Vec<String>,
    skipped: Vec<Skipped>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let evidence = self.sources.gather(cx)?;
        let findings = under_rules!(evidence.rules(), examine(&cx.console, &evidence))?;
        let mut page = cx.console.page();
        passages::heading(&mut page, evidence.invitation.scenario(), evidence.invitation.game());
        page.paragraph(&findings.summary());
        findings.details(&mut page);
        let json = findings.json(&evidence.invitation);
        let next = match (findings.sealed.is_empty(), &findings.verdict) {
            (true, Some(_)) => "nothing; the game is over, and all of it is proved.",
            (false, Some(_)) => "ask for the mail with the missing reveal, and verify again.",
            (_, None) => "verify again when there is more mail.",
        };
        Ok(Reply::words(page, json, next).failing(findings.fault))
    }
}

/// Verifies a game under its rules.
pub fn examine<R: Rules>(console: &Console, evidence: &Evidence) -> Result<Findings> {
    let found: Verification<R> = evidence.verify(console)?;
    let mut overrides = Vec::new();
    if let Some(game) = &found.game {
        for Disclosure { step, side, orders, .. } in &found.disclosures {
            for order in orders.secret.iter().filter(|order| order.starts_with("override")) {
                overrides.push(format!("Step {step}, {side}: {}", game.rules().disclose(order)));
            }
        }
    }
    Ok(Findings {
        steps: found.steps(),
        players: found.game.as_ref().map(|game| passages::players(game.state())),
        opened: found.disclosures.len(),
        overrides,
        verdict: found.verdict,
        fault: found.fault,
        rolls: found.rolls,
        tallies: found.tallies,
        sealed: found.sealed,
        skipped: found.skipped,
    })
}

impl Findings {
    /// What is proved, in a few sentences.
    pub fn summary(&self) -> String {
        let dice = match self.rolls.len() {
            1 => "1 public die".to_owned(),
            count => format!("{count} public dice"),
        };
        let held = format!("{} and {dice}", counted(self.steps, "step"));
        let Some(fault) = &self.fault else {
            if self.players.is_none() {
                return "The invitation is in order, and nobody has joined yet.".into();
            }
            let opened = match self.opened {
                0 => String::new(),
                count => format!(
                    " The secret orders and rolls of {} are open, and were kept to.",
                    counted(count, "turn")
                ),
            };
            return format!(
                "Verified {held}. Every signature holds, each seed matches its commitment, and \
                 every result is the one that the rules give.{opened}"
            );
        };
        match fault {
            game::Error::Failed(proof) => {
                format!("NOT VERIFIED: {}. Checked {held}.", proof.charge())
            }
            _ => format!("NOT VERIFIED beyond its first {held}."),
        }
    }

    fn details(&self, page: &mut Page) {
        self.verdict.iter().for_each(|verdict| passages::verdict(page, verdict));
        let mut skipped: Vec<_> =
            self.skipped.iter().take(WARNINGS).map(Skipped::to_string).collect();
        skipped.extend(
            (self.skipped.len() > WARNINGS)
                .then(|| format!("and {} more", self.skipped.len() - WARNINGS)),
        );
        page.sections(self.players.as_slice());
        page.sections(&[
            Section::listing(
                "Still sealed",
                Side::ARMIES.iter().filter_map(|side| self.held_by(*side)),
            ),
            Section::listing("Orders departed from, on honour", &self.overrides),
            Section { heading: "Dice".into(), entries: self.tallies.iter().map(tally).collect() },
            Section::listing("", (!self.tallies.is_empty()).then_some(LUCK)),
            Section::listing("Passed over, and held against nobody", skipped),
        ]);
    }

    fn held_by(&self, side: Side) -> Option<String> {
        let steps: Vec<_> = self.sealed.iter().filter(|(_, owner)| *owner == side).collect();
        let ((first, _), (last, _)) = (steps.first()?, steps.last()?);
        let span = if first == last {
            format!("step {first}")
        } else {
            format!("steps {first} to {last}")
        };
        let turns = counted(steps.len(), "turn");
        Some(format!("The {side} secret orders of {turns} ({span}), unchecked until revealed."))
    }

    fn json(&self, invitation: &Invitation) -> Value {
        let roll = |PublicRoll { step, mover, roll }: &PublicRoll| {
            json!({
                "step": step, "mover": mover, "sides": roll.sides, "face": roll.face,
                "purpose": roll.purpose,
            })
        };
        let tally = |tally: &Tally| {
            let Tally { side, sides, dice, sum, faces } = tally;
            json!({ "side": side, "sides": sides, "dice": dice, "sum": sum, "faces": faces })
        };
        let proof = match &self.fault {
            Some(game::Error::Failed(proof)) => Some(proof),
            _ => None,
        };
        json!({
            "ok": self.fault.is_none(),
            "game": invitation.game(),
            "scenario": invitation.scenario()["id"],
            "steps": self.steps,
            "sealed_steps": self.sealed.len(),
            "result": self.verdict.as_ref().map(ToString::to_string),
            "winner": self.verdict.as_ref().and_then(|verdict| verdict.winner),
            "provisional": self.verdict.as_ref().is_some_and(|verdict| verdict.provisional),
            "blame": proof.map(|proof| json!({ "side": proof.culprit, "step": proof.step })),
            "skipped": self.skipped.len(),
            "tallies": self.tallies.iter().map(tally).collect::<Value>(),
            "rolls": self.rolls.iter().map(roll).collect::<Value>(),
        })
    }
}

fn tally(tally: &Tally) -> Entry {
    let counts: Vec<_> =
        (1..).zip(&tally.faces).map(|(face, count)| format!("{face}:{count}")).collect();
    let expected = tally.dice as f64 / f64::from(tally.sides);
    let faces = format!("faces {}; chance gives {expected:.1} of each", counts.join(" "));
    Entry {
        line: tally.to_string(),
        details: (!counts.is_empty()).then_some(faces).into_iter().collect(),
    }
}
