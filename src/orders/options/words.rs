//! What a unit could do, in few enough lines for a terminal.

use super::{Cost, Move, Options};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::view::prospect::Prospect;
use crate::view::words::{capital, count, entry, grouped, line, list, section};
use crate::view::{Entry, Section};

/// The most kinds of move, or attacks of one kind, that are told.
const ENTRIES: usize = 8;
/// More hexes than this are told row by row, which is shorter, and not by cost.
const BY_COST: usize = 60;
/// The most groups that costs fall into.
const BANDS: u32 = 6;
/// The most runs of hexes that one list has.
const RUNS: usize = 40;

impl Options<'_> {
    /// The same in words. What would be too long is counted, and left to [`Options::json`].
    pub fn sections(&self) -> Vec<Section> {
        let hindrance = self.hindrance.iter().map(|why| line(format!("{}.", capital(why))));
        let fire = self.fire.iter().map(|fire| attack(format!("`{}`", fire.line), &fire.odds));
        // One way to each target comes before a second way to any.
        let targets = grouped(self.assaults.iter().map(|assault| (assault.target, assault)));
        let mut assaults =
            targets.into_iter().flat_map(|(_, ways)| ways.into_iter().enumerate()).collect_vec();
        assaults.arrange_by(|(rank, _)| *rank);
        let assaults = assaults
            .iter()
            .map(|(_, assault)| attack(self.priced(&assault.approach), &assault.odds));
        let mut sections = vec![
            section("", hindrance.collect_vec()),
            section("It could move", self.move_entries()),
            section("Where it stands", self.on_the_spot()),
            section("It could fire", first_few(fire.collect_vec(), "target")),
            section("It could attack", first_few(assaults.collect_vec(), "way")),
            section("Ruled out", self.forbidden_entries()),
        ];
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    /// Such as `` `Slack column` (1 MP) ``.
    fn priced(&self, way: &Move) -> String {
        let cost = (way.cost.0 > 0).then(|| format!("{} {}", way.cost, self.measure));
        let notes = cost.into_iter().chain(way.risk.map(str::to_owned)).collect_vec();
        match notes.is_empty() {
            true => format!("`{}`", way.line),
            false => format!("`{}` ({})", way.line, notes.join("; ")),
        }
    }

    /// The moves, gathered under the line that they share but for their last hex.
    fn move_entries(&self) -> Vec<Entry> {
        let pattern = |way: &Move| match way.line.rsplit_once(&self.board.label(way.hex)) {
            Some((before, after)) => format!("{before}HEX{after}"),
            None => way.line.clone(),
        };
        let mut kinds = grouped(self.moves.iter().map(|way| ((pattern(way), way.risk), way)));
        kinds.arrange_by(|((pattern, risk), _)| (risk.is_some(), pattern.split(' ').count()));
        let untold: usize = kinds.iter().skip(ENTRIES).map(|(_, ways)| ways.len()).sum();
        let tell = |((pattern, risk), ways): ((String, Option<&str>), Vec<&Move>)| {
            if let [way] = ways[..] {
                return line(self.priced(way));
            }
            let risk = risk.map(|risk| format!(" ({risk})")).unwrap_or_default();
            entry(format!("`{pattern}`{risk}: {}", count(ways.len(), "hex")), self.by_cost(&ways))
        };
        let mut entries = kinds.into_iter().take(ENTRIES).map(tell).collect_vec();
        entries.extend((untold > 0).then(|| more(untold, "move")));
        entries
    }

    fn by_cost(&self, ways: &[&Move]) -> Vec<String> {
        let whole = |way: &Move| way.cost.ceil().max(1);
        let costs = || ways.iter().map(|way| whole(way));
        let (least, most) = (costs().min().unwrap_or(0), costs().max().unwrap_or(0));
        let width = (most - least + 1).div_ceil(if ways.len() > BY_COST { 1 } else { BANDS });
        let mut bands = grouped(ways.iter().map(|way| ((whole(way) - least) / width, *way)));
        bands.arrange_by(|(band, _)| *band);
        let tell = |(_, ways): (u32, Vec<&Move>)| {
            let most: Cost = ways.iter().map(|way| way.cost).max().unwrap_or_default();
            let bound = if ways.iter().all(|way| way.cost == most) { "" } else { "up to " };
            let hexes = self.runs(ways.iter().map(|way| way.hex).collect_vec());
            format!("{bound}{most} {}: {hexes}", self.measure)
        };
        bands.into_iter().map(tell).collect_vec()
    }

    /// Such as `20.11-20.14 21.12`.
    fn runs(&self, mut hexes: Vec<Hex>) -> String {
        hexes.arrange_by(|hex| (hex.row, hex.column));
        let runs = hexes.chunk_by(|a, b| a.row == b.row && a.column + 1 == b.column).collect_vec();
        let label = |hex: &Hex| self.board.label(*hex);
        let spell = |run: &&[Hex]| match run {
            [first, _, .., last] => format!("{}-{}", label(first), label(last)),
            _ => run.iter().map(label).collect_vec().join(" "),
        };
        let mut words = runs.iter().take(RUNS).map(spell).collect_vec();
        let untold: usize = runs.iter().skip(RUNS).map(|run| run.len()).sum();
        words.extend((untold > 0).then(|| format!("and {untold} more, which --json lists")));
        words.join(" ")
    }

    fn on_the_spot(&self) -> Vec<Entry> {
        let facings = self.facings.split_first().map(|(first, others)| {
            let others = list(others.iter().map(|facing| facing.side));
            let also = if others.is_empty() { "" } else { ", and likewise " };
            format!("`{}`{also}{others}", first.line)
        });
        self.forms.iter().map(|form| self.priced(form)).chain(facings).map(line).collect_vec()
    }

    /// One example for each rule.
    fn forbidden_entries(&self) -> Vec<Entry> {
        let rules = grouped(self.forbidden.iter().map(|one| (one.mistake.rule, &one.mistake)));
        let entries = rules.into_iter().filter_map(|(rule, mistakes)| {
            let (first, hexes) = (mistakes.first()?, count(mistakes.len(), "hex"));
            let example = if mistakes.len() > 1 { ", for example" } else { "" };
            let words =
                format!("{hexes} by {}{example}: {}", crate::rules::citation(rule), first.cause);
            Some(entry(words, vec![first.remedy.clone()]))
        });
        entries.collect_vec()
    }
}

fn attack(line: String, odds: &Option<Prospect>) -> Entry {
    entry(line, odds.iter().map(Prospect::line).collect_vec())
}

fn first_few(mut entries: Vec<Entry>, noun: &str) -> Vec<Entry> {
    let untold = entries.len().saturating_sub(ENTRIES);
    entries.truncate(ENTRIES);
    entries.extend((untold > 0).then(|| more(untold, noun)));
    entries
}

fn more(untold: usize, noun: &str) -> Entry {
    line(format!("and {}, which --json lists", count(untold, &format!("other {noun}"))))
}
