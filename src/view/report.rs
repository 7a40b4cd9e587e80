//! The whole report of a step: its story, the mover's note, and how to check its dice.

use super::layout::{Format, Page};
use super::{Account, Entry, Narrator, Played, Section};
use crate::collect::CollectVec;
use crate::game::{Ruling, Step, StepDice};
use crate::protocol::Digest;
use crate::side::Side;

/// ChaCha20 in Perl, which a reader finds on macOS as on Linux. It guards nothing: it is his second
/// opinion on the dice. It takes the key and a count of words.
const KEYSTREAM: &str = concat!(
    r#"$m=2**32-1;for$n(0..pop()-1){@x=@s=(unpack("V*","expand 32-byte k".pack"H*",$ARGV[0]),"#,
    r#"$n>>4,0,0,0);for$r(0..79){@q=map{4*$_+($r+$_*($r>>2&1))%4}0..3;for(16,12,8,7){"#,
    r#"($p,$u,$v,$w)=@q;$t=$x[$w]^($x[$p]=$x[$p]+$x[$u]&$m);$x[$w]=($t<<$_|$t>>32-$_)&$m;"#,
    r#"@q=($v,$w,$p,$u)}}print(($x[$n%16]+$s[$n%16])&$m)}"#,
);

/// The sections that say how things stand after a step, and not how they came about.
const OUTCOME: [&str; 5] = ["Losses", "Score", "Points", "Arrivals", WRITTEN];
const WRITTEN: &str = "Written orders";

/// How much of a report is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// All of it.
    Whole,
    /// Every move and roll, without the commands that check the dice.
    Story,
    /// The summary and the note, with the losses, the score, arrivals and any open orders.
    Outcome,
}

/// What anyone needs to draw a step's dice again without this program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceProof {
    /// The game's id.
    pub game: [u8; 32],
    /// The seed of the side that moved.
    pub mover_seed: [u8; 32],
    /// The seed of the side that resolved.
    pub resolver_seed: [u8; 32],
    /// The dice key that they give.
    pub key: [u8; 32],
    /// How many bytes of its keystream the dice took.
    pub bytes: usize,
}

/// One step, ready to be laid out. It holds nothing that is sealed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The step's number.
    pub step: u64,
    /// What happened.
    pub account: Account,
    /// The mover's name and his note.
    pub note: Option<(String, String)>,
    /// None if no die was rolled.
    pub proof: Option<DiceProof>,
}

impl Report {
    /// The report of a step; with `formation`, only what concerns the formation of that name.
    pub fn of<R: Narrator>(step: &Step<R>, formation: Option<&str>) -> Result<Report, String> {
        let rules = step.after.rules();
        let mut account = match &step.ruling {
            Some(ruling) => proposal(title(step.after.scenario()), step.mover(), ruling),
            None => rules.narrate(&Played::of(step), formation)?,
        };
        let open_orders = step.disclosure.iter().flat_map(|open| &open.orders.secret);
        let files = step.turn.attachments.iter().map(|file| Entry {
            line: format!("File \"{}\", with the SHA-256", file.name),
            details: vec![file.sha256.to_string()],
        });
        account.sections.extend([
            Section::listing(WRITTEN, open_orders.map(|order| rules.disclose(order))),
            Section { heading: "Bound to this turn".into(), entries: files.collect_vec() },
        ]);
        let seat = step.after.state().seats.get(&step.mover());
        let noted = seat.filter(|_| !step.turn.note.is_empty());
        Ok(Report {
            step: step.number(),
            account,
            note: noted.map(|seat| (seat.name.clone(), step.turn.note.clone())),
            proof: DiceProof::of(step.after.id(), &step.dice),
        })
    }

    /// The report with no more than that in it.
    pub fn abridged(&self, detail: Detail) -> Report {
        let mut report = self.clone();
        report.proof.take_if(|_| detail != Detail::Whole);
        if detail == Detail::Outcome {
            report.account.sections.retain(|section| OUTCOME.contains(&section.heading.as_str()));
        }
        report
    }

    /// The report as it is read.
    pub fn render(&self, format: Format) -> String {
        let mut page = Page::new(format);
        page.title(&format!("{} (step {})", self.account.title, self.step));
        page.paragraph(&self.account.summary);
        if let Some((name, note)) = &self.note {
            page.quotation(&format!("Note from \"{name}\""), note);
        }
        page.sections(&self.account.sections);
        if let Some(proof) = &self.proof {
            page.sections(&[how_to_check()]);
            page.code(&proof.commands(self.step));
        }
        page.finish()
    }
}

fn how_to_check() -> Section {
    let lines = [
        "The first command below gives the dice key from both players' seeds.",
        "The second runs ChaCha20 on it, for one number for each die, in order.",
        "A die of d sides shows (number mod d) + 1. Skip a number that is at least \
         2^32 - (2^32 mod d).",
        "They run on macOS, on Linux, and in Git Bash on Windows.",
    ];
    Section::listing("How to check the dice", lines)
}

impl DiceProof {
    fn of(game: Digest, dice: &StepDice) -> Option<DiceProof> {
        (!dice.rolls.is_empty()).then_some(DiceProof {
            game: game.0,
            mover_seed: dice.mover_seed.0,
            resolver_seed: dice.resolver_seed.0,
            key: dice.key.0,
            bytes: dice.bytes,
        })
    }

    /// Each command stays on one line, however long, so that it can be pasted into any shell.
    fn commands(&self, step: u64) -> String {
        let [game, mover, resolver, key] =
            [self.game, self.mover_seed, self.resolver_seed, self.key].map(hex::encode);
        format!(
            "printf 'adjutant/1/dice %s %s %s %s' {game} {step} {mover} {resolver} | shasum -a 256\n\
             perl -le '{KEYSTREAM}' {key} {}",
            self.bytes / size_of::<u32>(),
        )
    }
}

fn proposal(title: &str, mover: Side, ruling: &Ruling) -> Account {
    let (answer, heading) =
        if ruling.accepted { ("accepted", "Changed") } else { ("declined", "Not changed") };
    Account {
        title: format!("{title} - {mover} proposal"),
        summary: format!(
            "The {} player {answer} the {mover} player's proposal. No die was rolled.",
            mover.opponent()
        ),
        sections: vec![Section::listing(heading, &ruling.changes)],
    }
}

/// What a scenario table calls itself; untrusted text.
pub fn title(scenario: &serde_json::Value) -> &str {
    scenario["title"].as_str().or(scenario["id"].as_str()).unwrap_or("Untitled")
}

/// Whether a file is a report in plain text, which opens with a title that ends in its step.
pub fn is_report(file: &str) -> bool {
    let title = crate::text::plain(file.split("\n\n").next().unwrap_or_default());
    let step = title.strip_suffix(')').and_then(|title| title.rsplit_once(" (step "));
    step.is_some_and(|(title, step)| title.contains(" - ") && step.parse::<u64>().is_ok())
}
