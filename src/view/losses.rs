//! The loss chart: a row of boxes for each unit, under its formation.
//!
//! ```text
//! Hovey's division: Xo| 1 to wreck
//!  McGinnis C 19 AA  4  AAB XXX AA //ooo AB o|oooo A ooooo B ooo C ooo
//! ```

use std::iter::repeat_n;

use serde_json::{Value, json};

use super::layout::{Page, WIDTH, wrap};
use crate::collect::CollectVec;
use crate::rules::CounterKind;
use crate::side::Side;
use crate::text::{excerpt, plain};

/// In a chart of more units than this, a formation with no losses takes one line.
const UNFOLDED_UNITS: usize = 200;
/// A longer name has a line to itself.
const NAME_WIDTH: usize = 20;
/// Boxes that no fire level divides are set in groups of this many.
const GROUP: usize = 5;
/// No counter has more points, whatever losses a position may claim.
const MOST_BOXES: u32 = u8::MAX as u32;

/// The losses of both armies, or of part of one. Its names are untrusted text.
pub struct LossChart {
    /// Such as `Loss chart - 11:30`.
    pub title: String,
    /// What its marks mean.
    pub key: String,
    /// The states that losses bring a unit to, such as `wrecked`, in order.
    pub states: &'static [&'static str],
    /// What a [`Row::level`] is called.
    pub level: &'static str,
    /// The armies, or the one formation that was asked for.
    pub formations: Vec<Block>,
}

/// A formation's part of the chart.
pub struct Block {
    /// The id that orders use.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its army.
    pub side: Side,
    /// What it has lost in all, in words; none for nothing.
    pub lost: Option<String>,
    /// Its own boxes, where its parts can be wrecked.
    pub wreckage: Option<Wreckage>,
    /// The units that serve in it directly.
    pub units: Vec<Row>,
    /// The formations that do.
    pub parts: Vec<Block>,
}

/// A formation's boxes, of which each stands for one of its parts.
pub struct Wreckage {
    /// How many there are.
    pub parts: u32,
    /// How many of them are wrecked.
    pub wrecked: u32,
    /// How many wreck the whole, if any number does.
    pub limit: Option<u64>,
}

/// A unit's line.
pub struct Row {
    /// The id that orders use.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its arm.
    pub kind: CounterKind,
    /// Its morale, where that is printed.
    pub morale: Option<String>,
    /// The points lost for good.
    pub casualties: u32,
    /// The points that may come back.
    pub stragglers: u32,
    /// The points in the ranks.
    pub strength: u32,
    /// The points that have not joined it, and are no loss.
    pub away: u32,
    /// Its fire level, or its effectiveness.
    pub level: Option<String>,
    /// Each fire level of its chart with its number of boxes, from the left.
    pub bands: Vec<(String, u32)>,
    /// The losses that bring it to each of [`LossChart::states`]; empty if none do.
    pub limits: Vec<u32>,
    /// Such as `destroyed` or `to arrive`.
    pub note: Option<&'static str>,
}

/// The refusal of a hex or a place as the subject of a chart.
pub(crate) fn not_a_formation(typed: &str) -> String {
    format!("`{}` is a place, and has no loss chart; name a formation or a side", excerpt(typed))
}

impl LossChart {
    /// Writes it in ASCII, but for what the names hold, within the page's width.
    pub fn lay_out(&self, page: &mut Page) {
        let rows = self.formations.iter().flat_map(Block::rows).collect_vec();
        let widest =
            |width: fn(&Row) -> usize| rows.iter().map(|row| width(row)).max().unwrap_or(0);
        let sheet = Sheet {
            chart: self,
            name: widest(|row| {
                Some(length(&plain(&row.name))).filter(|it| *it <= NAME_WIDTH).unwrap_or(0)
            }),
            morale: widest(|row| row.morale.as_deref().map_or(0, length)),
            level: widest(|row| length(&label(row.level.as_deref()))),
            folds: rows.len() > UNFOLDED_UNITS,
        };
        page.title(&self.title);
        page.paragraph(&self.key);
        if sheet.folds {
            page.paragraph("A formation with no losses takes one line; name it to see its boxes.");
        }
        for top in &self.formations {
            page.title(&format!("{} - {}", top.name, top.side));
            page.paragraph(&format!("It has lost {}.", top.lost.as_deref().unwrap_or("nothing")));
            let mut lines = sheet.headings();
            lines.extend(top.wreckage.as_ref().map(|_| top.heading(0, false)));
            sheet.contents(top, 0, &mut lines);
            page.code(&lines.join("\n"));
        }
    }

    /// Every formation, each after the one that it serves in, and every unit.
    pub fn json(&self) -> Value {
        let (mut formations, mut units) = (Vec::new(), Vec::new());
        let mut waiting = self.formations.iter().rev().map(|top| (top, None)).collect_vec();
        while let Some((block, parent)) = waiting.pop() {
            formations.push(block.json(parent));
            units.extend(block.units.iter().map(|row| row.json(block, self.states)));
            waiting.extend(block.parts.iter().rev().map(|part| (part, Some(&block.id[..]))));
        }
        json!({ "formations": formations, "units": units })
    }
}

impl Block {
    /// Whether no unit serves in it.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.parts.is_empty()
    }

    fn rows(&self) -> Vec<&Row> {
        self.units.iter().chain(self.parts.iter().flat_map(Block::rows)).collect_vec()
    }

    fn heading(&self, depth: usize, folded: bool) -> String {
        let name = if depth == 1 && !self.parts.is_empty() {
            self.name.to_uppercase()
        } else {
            self.name.clone()
        };
        let boxes = self.wreckage.as_ref().map(Wreckage::words);
        let facts = boxes.into_iter().chain(folded.then(|| "no losses".into())).collect_vec();
        let colon = if facts.is_empty() { "" } else { ": " };
        wrap(&format!("{name}{colon}{}", facts.join(", ")), "", "    ")
    }

    fn json(&self, parent: Option<&str>) -> Value {
        let wreckage = self.wreckage.as_ref();
        let to_go = wreckage.and_then(Wreckage::to_go);
        json!({
            "id": self.id,
            "name": self.name,
            "side": self.side,
            "parent": parent,
            "parts": wreckage.map(|it| it.parts),
            "wrecked_parts": wreckage.map(|it| it.wrecked),
            "to_wrecked": to_go,
        })
    }
}

impl Wreckage {
    fn to_go(&self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_sub(self.wrecked.into()))
    }

    fn words(&self) -> String {
        let mut boxes = String::new();
        for place in 1..=self.parts {
            boxes.push(if place <= self.wrecked { 'X' } else { 'o' });
            boxes.extend((Some(place.into()) == self.limit).then_some('|'));
        }
        match self.to_go() {
            Some(0) => format!("{boxes} WRECKED"),
            Some(more) => format!("{boxes} {more} to wreck"),
            None => format!("{boxes} {} of {} wrecked", self.wrecked, self.parts),
        }
    }
}

impl Row {
    /// How many more losses bring it to the state in that place of the chart's.
    fn to_go(&self, state: usize) -> Option<u32> {
        Some(self.limits.get(state)?.saturating_sub(self.casualties + self.stragglers))
    }

    /// Its boxes in the groups that a line may break between. Casualties stand to the left of
    /// stragglers.
    fn boxes(&self) -> Vec<String> {
        let marks = [
            ('X', self.casualties),
            ('/', self.stragglers),
            ('o', self.strength),
            ('-', self.away),
        ];
        let marks = marks.map(|(mark, number)| repeat_n(mark, number.min(MOST_BOXES) as usize));
        let mut boxes = marks.into_iter().flatten().zip(1..).map(|(mark, place)| {
            let bars = self.limits.iter().filter(|limit| **limit == place).count();
            format!("{mark}{}", "|".repeat(bars))
        });
        let mut groups = Vec::new();
        for (level, size) in &self.bands {
            let band = boxes.by_ref().take(*size as usize).collect_vec();
            let mut pieces = band.chunks(3 * GROUP).map(|piece| piece.concat());
            groups.extend(pieces.next().map(|first| format!("{} {first}", label(Some(level)))));
            groups.extend(pieces);
        }
        for part in boxes.collect::<String>().split_inclusive('|') {
            let marks = part.trim_end_matches('|').chars().collect_vec();
            groups.extend(marks.chunks(GROUP).map(String::from_iter));
            groups.extend(part.ends_with('|').then(|| "|".to_owned()));
        }
        groups
    }

    fn json(&self, formation: &Block, states: &[&str]) -> Value {
        let bands =
            self.bands.iter().map(|(level, boxes)| json!({ "level": level, "boxes": boxes }));
        let mut json = json!({
            "id": self.id,
            "name": self.name,
            "side": formation.side,
            "formation": formation.id,
            "kind": self.kind,
            "morale": self.morale,
            "strength": self.strength,
            "casualties": self.casualties,
            "stragglers": self.stragglers,
            "away": self.away,
            "level": self.level,
            "levels": bands.collect::<Value>(),
            "note": self.note,
        });
        for (place, state) in states.iter().enumerate() {
            json[format!("to_{state}")] = json!(self.to_go(place));
        }
        json
    }
}

/// A chart with the widths of its columns.
struct Sheet<'a> {
    chart: &'a LossChart,
    name: usize,
    morale: usize,
    level: usize,
    folds: bool,
}

/// A column between a name and its boxes.
struct Column {
    heading: String,
    /// A colon where its entries begin or, for figures, end, padded to its width.
    rule: String,
    entry: String,
}

impl Sheet<'_> {
    /// The columns that the chart has, with the entries of that row.
    fn columns(&self, row: Option<&Row>) -> Vec<Column> {
        let word = |heading: &str, width: usize, word: Option<&String>| {
            let (rule, word) = (format!("{:<width$}", ':'), label(word.map(String::as_str)));
            (width > 0).then(|| Column {
                heading: heading.into(),
                rule,
                entry: format!("{word:<width$}"),
            })
        };
        let figure = |heading: &str, figure: Option<String>| {
            let entry = format!("{:>2}", figure.unwrap_or_default());
            Some(Column { heading: format!(" {heading}"), rule: " :".into(), entry })
        };
        let states = self.chart.states.iter().enumerate().map(|(place, state)| {
            let to_go = row.and_then(|row| row.to_go(place));
            let entry = to_go.map(|more| if more == 0 { "*".into() } else { more.to_string() });
            figure(&format!("losses until {state}; * if it is"), entry)
        });
        let columns = [
            word("morale", self.morale, row.and_then(|row| row.morale.as_ref())),
            figure("strength left", row.map(|row| row.strength.to_string())),
            word(self.chart.level, self.level, row.and_then(|row| row.level.as_ref())),
        ];
        columns.into_iter().chain(states).flatten().collect_vec()
    }

    /// The headings, as steps that each begin over their column.
    fn headings(&self) -> Vec<String> {
        let mut lead = " ".repeat(self.name + 2);
        let step = |Column { heading, rule, .. }| {
            let line = format!("{lead}{heading}");
            lead += &format!("{rule} ");
            line
        };
        self.columns(None).into_iter().map(step).collect_vec()
    }

    fn contents(&self, block: &Block, depth: usize, lines: &mut Vec<String>) {
        block.units.iter().for_each(|row| self.row(row, lines));
        for part in &block.parts {
            let folded = self.folds && part.lost.is_none();
            if depth == 0 || (!folded && !part.parts.is_empty()) {
                lines.push(String::new());
            }
            lines.push(part.heading(depth + 1, folded));
            if !folded {
                self.contents(part, depth + 1, lines);
            }
        }
    }

    fn row(&self, row: &Row, lines: &mut Vec<String>) {
        let mut name = plain(&row.name);
        if length(&name) > self.name {
            lines.push(wrap(&std::mem::take(&mut name), " ", "    "));
        }
        let mut line = format!(" {name:<0$} ", self.name);
        for Column { entry, .. } in self.columns(Some(row)) {
            line += &format!("{entry} ");
        }
        let margin = length(&line);
        for group in row.boxes().into_iter().chain(row.note.map(|note| format!("({note})"))) {
            if length(&line) + 1 + length(&group) > WIDTH {
                lines.push(std::mem::replace(&mut line, " ".repeat(margin)));
            }
            line += &format!(" {group}");
        }
        lines.push(line.trim_end().to_owned());
    }
}

fn length(text: &str) -> usize {
    text.chars().count()
}

/// A level as a scenario names it, cut to fit a column.
fn label(level: Option<&str>) -> String {
    plain(level.unwrap_or_default()).chars().take(7).collect()
}
