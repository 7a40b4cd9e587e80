//! The map in plain characters, 80 columns wide.

use super::troops::{self, Standing};
use super::{Window, facts};
use crate::collect::CollectVec;
use crate::hexmap::{Board, Cell, Direction, EdgeKind, Hex, RoadKind, Terrain};
use crate::rules::Counter;
use crate::sorted::{SortedMap, SortedSet};
use crate::text::plain;
use crate::view::Scene;

const WIDTH: usize = 80;
/// The most hexes across that fit with four characters each, and with two.
const CLOSE: usize = 18;
const FAR: usize = 36;
const CLOSE_NOTE: &str = "A digit is the hex's level. The letters after U or C are the facing.";
const FAR_NOTE: &str = "Even rows sit half a hex east of their column's number.";

/// Whether a file is a map that [`text`] wrote.
pub fn is_text(file: &str) -> bool {
    file.lines().any(|line| line == CLOSE_NOTE || line == FAR_NOTE)
}

fn cover(terrain: Terrain) -> char {
    match terrain {
        Terrain::Clear => '.',
        Terrain::Field => ',',
        Terrain::Woods => '"',
        Terrain::RoughWoods => '^',
        Terrain::Orchard => 'o',
        Terrain::Town => '#',
        Terrain::Swamp => '_',
        Terrain::WoodedSwamp => '%',
        Terrain::Water => '~',
    }
}

fn way(road: RoadKind) -> char {
    match road {
        RoadKind::Main | RoadKind::Road => '=',
        RoadKind::Trail => '-',
        RoadKind::Railroad => '+',
    }
}

/// The characters of a map, and the meaning of each that has been used.
struct Typesetter<'a> {
    scene: &'a Scene<'a>,
    stacks: SortedMap<Hex, Vec<Standing<'a>>>,
    /// Whether each hex has four characters.
    is_close: bool,
    key: SortedSet<String>,
}

impl Typesetter<'_> {
    fn sign(&mut self, sign: char, meaning: &str) -> char {
        self.key.insert(format!("{sign} {meaning}"));
        sign
    }

    fn hex(&mut self, hex: Hex) -> String {
        let Some(cell) = self.scene.board.cell(hex) else { return String::new() };
        let water = self.water(cell);
        if let Some(top) = self.stacks.get(&hex).and_then(|stack| stack.first()) {
            let (side, facing) = (top.unit.side, top.facing);
            let initial = side.to_string().chars().next().unwrap_or('?');
            let letter = match top.unit.kind.fights() {
                true => self.sign(initial, &format!("{side} troops")),
                false => self.sign(initial.to_ascii_lowercase(), &format!("{side} staff or wagon")),
            };
            let facing = facing.map(|facing| facing.to_string()).unwrap_or_default();
            return match self.is_close {
                true => format!("{letter}{facing:2}{water}"),
                false => format!("{letter}{water}"),
            };
        }
        let road = Direction::ALL.into_iter().filter_map(|side| cell.side(side).road).min();
        let is_goal = self.scene.objectives.iter().any(|goal| goal.hexes.contains(&hex));
        let over = match road {
            _ if is_goal => Some(self.sign('*', "objective")),
            Some(RoadKind::Main) => Some(self.sign(way(RoadKind::Main), RoadKind::Road.name())),
            road => road.map(|road| self.sign(way(road), road.name())),
        };
        match over {
            Some(over) if !self.is_close => format!("{over}{water}"),
            _ => {
                let cover = self.sign(cover(cell.terrain), cell.terrain.name());
                let level = char::from_digit(cell.height.into(), 36).unwrap_or('?');
                match self.is_close {
                    true => format!("{cover}{level}{}{water}", over.unwrap_or(' ')),
                    false => format!("{cover}{water}"),
                }
            }
        }
    }

    /// What stands between a hex and the next: only water to its east or south-east can be shown.
    fn water(&mut self, cell: &Cell) -> char {
        let sides = [Direction::E, Direction::Se].map(|side| cell.side(side));
        match sides.iter().filter_map(|side| side.water).max() {
            _ if sides.iter().any(|side| side.crossing.is_some()) => {
                self.sign('H', "bridge or ford")
            }
            Some(EdgeKind::Stream) if self.is_close => self.sign(':', "stream"),
            Some(EdgeKind::Creek | EdgeKind::River) => self.sign('|', "creek or river"),
            _ => ' ',
        }
    }

    /// One block of the map with its row and column numbers.
    fn block(&mut self, window: Window, lines: &mut Vec<String>) {
        let board = self.scene.board;
        let wide = if self.is_close { 4 } else { 2 };
        let mut sheets_above = Vec::new();
        for row in window.rows() {
            let hexes = || window.columns().map(|column| Hex::new(row, column));
            let Some(first) = hexes().find(|hex| board.holds(*hex)) else { continue };
            let sheets = hexes().map(|hex| parts(board, hex).0).collect_vec();
            if sheets != sheets_above {
                lines.extend(ruler(board, hexes(), wide));
                sheets_above = sheets;
            }
            let indent = if row % 2 == 0 { wide / 2 } else { 0 };
            let cells: String = hexes().map(|hex| format!("{:wide$}", self.hex(hex))).collect();
            lines.push(format!("{:>3} {:indent$}{cells}", parts(board, first).1, ""));
        }
    }
}

/// The sheet, row and column of a hex's label; nothing off the map.
fn parts(board: &Board, hex: Hex) -> (String, String, String) {
    let label = if board.holds(hex) { board.label(hex) } else { String::new() };
    let number = label.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let (row, column) = number.split_once('.').unwrap_or_default();
    (label.replace(number, ""), row.to_owned(), column.to_owned())
}

/// The lines that name the sheets and number the columns below them.
fn ruler(board: &Board, hexes: impl Iterator<Item = Hex>, wide: usize) -> Vec<String> {
    let (mut sheets, mut tens, mut units) = (String::new(), String::new(), String::new());
    let mut last_sheet = String::new();
    for (sheet, _, column) in hexes.map(|hex| parts(board, hex)) {
        let new_sheet = if sheet == last_sheet { "" } else { &sheet };
        sheets += &format!("{new_sheet:wide$.wide$}");
        let split = if wide > 2 { 0 } else { column.len().saturating_sub(1) };
        let (high, low) = column.split_at(split);
        tens += &format!("{high:wide$}");
        units += &format!("{low:wide$}");
        last_sheet = sheet;
    }
    let lines = [sheets, tens, units].into_iter().filter(|line| !line.trim().is_empty());
    lines.map(|line| format!("    {line}")).collect_vec()
}

/// Pieces of text joined into lines, with all but the first indented.
fn flow(pieces: impl Iterator<Item = String>, gap: &str, indent: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces.map(|piece| piece.chars().take(WIDTH - indent).collect::<String>()) {
        match lines.last_mut() {
            None => lines.push(piece),
            Some(line) if line.chars().count() + gap.len() + piece.chars().count() <= WIDTH => {
                *line += &format!("{gap}{piece}");
            }
            Some(_) => lines.push(format!("{:indent$}{piece}", "")),
        }
    }
    lines
}

/// A heading, then untrusted text wrapped beside it.
fn hang(heading: String, words: &str) -> Vec<String> {
    let (words, indent) = (plain(words), (heading.len() + 3).min(WIDTH / 2));
    let heading = (!heading.is_empty()).then_some(heading);
    flow(heading.into_iter().chain(words.split(' ').map(str::to_owned)), " ", indent)
}

/// A line for each unit of a stack that fights, and one for all the rest.
fn roll_call<'a>(board: &Board, stack: impl Iterator<Item = &'a Counter>) -> Vec<String> {
    let (fighters, staff): (Vec<_>, Vec<_>) = stack.partition(|unit| unit.kind.fights());
    let fighters = fighters.into_iter().map(|unit| {
        let wings = unit
            .extension
            .iter()
            .map(|hex| format!(", +{}{}", board.label(*hex), facts::wing(unit, *hex)));
        facts::unit(unit) + &wings.collect::<String>()
    });
    let staff = staff.into_iter().map(|unit| match &unit.quality[..] {
        "" => unit.name.clone(),
        rating => format!("{} (rated {rating})", unit.name),
    });
    let staff = staff.collect_vec().join(", ");
    fighters.chain((!staff.is_empty()).then_some(staff)).collect_vec()
}

/// A scene as text. A window of up to 18 columns also shows levels and facings.
pub fn text(scene: &Scene<'_>, window: Window) -> String {
    let board = scene.board;
    let mut stacks = troops::stacks(&scene.counters);
    stacks.retain(|hex, _| window.holds(*hex));
    let is_close = window.columns().len() <= CLOSE;
    let mut setter = Typesetter { scene, stacks, is_close, key: SortedSet::new() };
    let mut lines =
        [hang(String::new(), &scene.title), hang(String::new(), &scene.caption)].concat();
    for west in window.columns().step_by(FAR) {
        let east = window.last.column.min(west + FAR as i16 - 1);
        let (first, last) = (Hex::new(window.first.row, west), Hex::new(window.last.row, east));
        lines.push(String::new());
        setter.block(Window { first, last }, &mut lines);
    }
    lines.push(String::new());
    lines.extend(flow(setter.key.into_iter(), "   ", 0));
    lines.push(match is_close {
        true => CLOSE_NOTE.to_owned(),
        false => FAR_NOTE.to_owned(),
    });

    if setter.stacks.values().flatten().any(|standing| standing.is_wing) {
        lines.push("In the lists, + marks a hex that a unit's line extends to.".to_owned());
    }

    for side in crate::side::Side::ARMIES {
        let mut heading = vec![String::new(), side.to_string().to_uppercase()];
        for (hex, stack) in &setter.stacks {
            let own = stack.iter().filter(|it| it.unit.side == side && !it.is_wing);
            for words in roll_call(board, own.map(|standing| standing.unit)) {
                lines.append(&mut heading);
                lines.extend(hang(format!("{} ", board.label(*hex)), &words));
            }
        }
    }
    let mut heading = vec![String::new(), "OBJECTIVES".to_owned()];
    for objective in &scene.objectives {
        if let Some(hex) = objective.hexes.iter().find(|hex| window.holds(**hex)) {
            let holder = objective.holder.map_or("nobody".to_owned(), |side| side.to_string());
            lines.append(&mut heading);
            lines.extend(hang(
                format!("{} ", board.label(*hex)),
                &format!("{}: {holder}", objective.name),
            ));
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
