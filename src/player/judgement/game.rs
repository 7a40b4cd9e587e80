//! What a game's verification found, in words.

use super::{Judgement, rolls};
use crate::collect::CollectVec;
use crate::game::{self, PublicRoll, Tally};
use crate::player::Findings;
use crate::side::Side;
use crate::view::report::Report;
use crate::view::words::section;
use crate::view::{Entry, Section, count, standing};

const LUCK: &str = "A tally only shows luck: the seeds prove that nobody chose the dice.";
const RESULTS: &str = "The true results";
/// An opponent or a stranger can make a list as long as he likes.
const MOST_LINES: usize = 10;

impl Findings {
    /// What is proved, in a few sentences.
    pub fn summary(&self) -> String {
        let dice = match self.rolls.len() {
            1 => "1 public die".to_owned(),
            many => format!("{many} public dice"),
        };
        let held = format!("{} and {dice}", count(self.steps, "step"));
        let Some(error) = &self.error else {
            if self.state.is_none() {
                return "The invitation is in order, and nobody has joined yet.".into();
            }
            let opened = match self.opened {
                0 => String::new(),
                turns => format!(
                    " The secret orders and rolls of {} are open, and were kept to.",
                    count(turns, "turn")
                ),
            };
            return format!(
                "Verified {held}. Every signature holds, each seed matches its commitment, and \
                 every result is the one that the rules give.{opened}"
            );
        };
        match error {
            game::Error::Failed(proof) => {
                format!("NOT VERIFIED: {}. Checked {held}.", proof.charge())
            }
            _ => format!("NOT VERIFIED beyond its first {held}."),
        }
    }
}

impl Judgement {
    /// What came of each step that rolled dice.
    pub fn results(&self) -> Section {
        let told = self.turns.iter().filter_map(rolls::retold);
        section(RESULTS, told.chain(self.findings.reports.iter().map(retold)).collect_vec())
    }

    /// Each step's requests or dice, with their faces.
    pub fn every_roll(&self) -> Section {
        let steps = self.findings.rolls.chunk_by(|a, b| a.step == b.step);
        match self.is_dice {
            true => section(RESULTS, self.turns.iter().map(rolls::listed).collect_vec()),
            false => section(RESULTS, steps.map(dice_of).collect_vec()),
        }
    }

    /// What else a reader should know before he trusts the result.
    pub fn details(&self) -> Vec<Section> {
        let Judgement { findings, turns, .. } = self;
        let agreed = |(step, changes): &(u64, Vec<String>)| Entry {
            line: format!("At step {step} both players agreed to this:"),
            details: at_most(changes),
        };
        let edition = findings.edition.map(|release| {
            format!("The scenario is that of adjutant {release}, which has been corrected since.")
        });
        let held = Side::ARMIES.iter().filter_map(|side| held_by(findings, *side));
        vec![
            standing::overrides(&findings.overrides),
            Section::listing("Edition", edition),
            Section::listing("This is not the built-in scenario", at_most(&findings.differences)),
            section("Changed by agreement", findings.agreed.iter().map(agreed).collect_vec()),
            findings.state.as_ref().map(|state| standing::players(state)).unwrap_or_default(),
            Section::listing("Still sealed", held.chain(rolls::still_sealed(turns))),
            section("Dice", findings.tallies.iter().map(tally).collect_vec()),
            Section::listing("", (!findings.tallies.is_empty()).then_some(LUCK)),
            Section::listing("Passed over, and held against nobody", at_most(&findings.skipped)),
        ]
    }
}

/// The gist of a battle's step, as its proof gives it.
fn retold((mover, report): &(Side, Report)) -> Entry {
    let line = format!("Step {}, {mover}: {}", report.step, report.account.summary);
    Entry { line, details: Vec::new() }
}

/// The dice of one of a battle's steps.
fn dice_of(rolls: &[PublicRoll]) -> Entry {
    let line = rolls.iter().take(1).map(|it| format!("Step {}, {}", it.step, it.mover)).collect();
    let throws = rolls.chunk_by(|a, b| a.roll.purpose == b.roll.purpose).map(|dice| {
        let faces = dice.iter().map(|die| die.roll.face.to_string()).collect_vec();
        format!("faces {}: {}", faces.join(" "), dice[0].roll.purpose)
    });
    Entry { line, details: throws.collect_vec() }
}

/// The first of some lines, and how many more there are.
fn at_most(lines: &[impl ToString]) -> Vec<String> {
    let more = lines.len().checked_sub(MOST_LINES).filter(|more| *more > 0);
    let shown = lines.iter().take(MOST_LINES).map(ToString::to_string);
    shown.chain(more.map(|more| format!("and {more} more"))).collect_vec()
}

fn held_by(findings: &Findings, side: Side) -> Option<String> {
    let steps = findings.sealed.iter().filter(|(_, owner)| *owner == side).collect_vec();
    let ((first, _), (last, _)) = (steps.first()?, steps.last()?);
    let span =
        if first == last { format!("step {first}") } else { format!("steps {first} to {last}") };
    let turns = count(steps.len(), "turn");
    Some(format!("The {side} secret orders of {turns} ({span}), unchecked until revealed."))
}

fn tally(tally: &Tally) -> Entry {
    let counts =
        (1..).zip(&tally.faces).map(|(face, count)| format!("{face}:{count}")).collect_vec();
    let expected = tally.dice as f64 / f64::from(tally.sides);
    let faces = format!("faces {}; chance gives {expected:.1} of each", counts.join(" "));
    Entry {
        line: tally.to_string(),
        details: (!counts.is_empty()).then_some(faces).into_iter().collect_vec(),
    }
}
