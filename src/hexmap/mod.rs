//! Hexes, terrain, paths and line of sight.

use crate::sorted::SortedMap;

mod area;
mod file;
mod ground;
mod hex;
mod line;
mod path;
mod set;
mod sight;

pub use area::Area;
pub use file::MapFile;
pub use ground::{Cell, Crossing, CrossingKind, Edge, EdgeKind, FeatureKind, Hexside};
pub use ground::{Place, PlaceKind, Road, RoadKind, Run, Terrain};
pub use hex::{Direction, Hex};
pub use path::Reach;
pub use set::HexSet;
pub use sight::{Obstacle, ObstacleKind};

/// One printed sheet of a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// The letter before its hex numbers; empty on a map of one sheet.
    pub name: String,
    /// The hex that is its 01.01.
    pub first: Hex,
    /// Its south-east corner.
    pub last: Hex,
}

impl Sheet {
    #[inline]
    pub(crate) fn holds(&self, hex: Hex) -> bool {
        (self.first.row..=self.last.row).contains(&hex.row)
            && (self.first.column..=self.last.column).contains(&hex.column)
    }
}

/// A checked map.
#[derive(Clone, Debug)]
pub struct Board {
    /// The battlefield's name.
    pub name: String,
    /// Its sheets.
    pub sheets: Vec<Sheet>,
    /// Roads, trails and railroads.
    pub roads: Vec<Road>,
    /// Water, slopes and walls.
    pub edges: Vec<Edge>,
    /// Water too small to matter.
    pub runs: Vec<Run>,
    /// Bridges and fords.
    pub crossings: Vec<Crossing>,
    /// Named places.
    pub places: Vec<Place>,
    /// Where reinforcements come on, by letter.
    pub entries: SortedMap<String, Hex>,
    /// The part that a scenario is played on, if not all of it.
    pub fence: Option<Area>,
    /// The last row and column of any sheet.
    corner: Hex,
    cells: Vec<Option<Cell>>,
}

impl Board {
    /// The last row and the last column of any sheet.
    pub fn corner(&self) -> Hex {
        self.corner
    }

    /// How many hexes the rectangle around the sheets holds.
    pub(crate) fn area(&self) -> usize {
        self.cells.len()
    }

    /// The ground in a hex; none off the map.
    #[inline]
    pub fn cell(&self, hex: Hex) -> Option<&Cell> {
        self.cells[self.index(hex)?].as_ref()
    }

    /// Whether the hex is on the map.
    #[inline]
    pub fn holds(&self, hex: Hex) -> bool {
        self.cell(hex).is_some()
    }

    /// Whether the hex is open water.
    #[inline]
    pub fn is_water(&self, hex: Hex) -> bool {
        self.cell(hex).is_some_and(|cell| cell.terrain == Terrain::Water)
    }

    /// Whether the hex is on the map, and inside its fence.
    pub fn in_play(&self, hex: Hex) -> bool {
        self.holds(hex) && self.fence.as_ref().is_none_or(|fence| fence.contains(hex))
    }

    /// Every hex on the map, row by row.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + '_ {
        Hex::new(1, 1).through(self.corner).filter(|hex| self.holds(*hex))
    }

    /// A hex's level; 0 off the map.
    pub fn height(&self, hex: Hex) -> u8 {
        self.cell(hex).map_or(0, |cell| cell.height)
    }

    /// A hex's number as it is printed, with its sheet's letter.
    pub fn label(&self, hex: Hex) -> String {
        match self.sheets.iter().find(|sheet| sheet.holds(hex)) {
            Some(Sheet { name, first, .. }) => {
                let local = Hex::new(hex.row - first.row + 1, hex.column - first.column + 1);
                format!("{name}{local}")
            }
            None => hex.to_string(),
        }
    }

    /// Reads a hex as people type it: `24.15`, `2415` or `B12.07`.
    pub fn parse(&self, word: &str) -> Result<Hex, String> {
        let digits = word.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let letters = &word[..word.len() - digits.len()];
        let local: Hex = match digits.split_at_checked(2) {
            Some((row, column)) if digits.len() == 4 && !digits.contains('.') => {
                format!("{row}.{column}").parse()
            }
            _ => digits.parse(),
        }
        .map_err(|_| format!("`{word}` is no hex: write the row and column, like 24.15"))?;
        let sheet = self.sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(letters));
        let Some(sheet) = sheet else {
            if letters.is_empty()
                && let Some(other) = self.sheets.first()
            {
                return Err(format!(
                    "`{word}` needs the letter of its sheet, as in {}{local}",
                    other.name
                ));
            }

            let first = self.sheets.first().map(|sheet| self.label(sheet.first));
            return Err(format!(
                "`{word}` names no sheet of this map, whose hexes read like {}",
                first.unwrap_or_default()
            ));
        };
        let hex = Hex::new(local.row + sheet.first.row - 1, local.column + sheet.first.column - 1);
        if sheet.holds(hex) {
            Ok(hex)
        } else {
            Err(format!("{word} is off the map, which ends at {}", self.label(sheet.last)))
        }
    }

    /// Reads a list of hexes with spaces between them.
    pub fn parse_all(&self, words: &str) -> Result<Vec<Hex>, String> {
        words.split_whitespace().map(|word| self.parse(word)).collect()
    }

    /// A hex's place in a table of [`Board::area`] entries.
    #[inline]
    pub(crate) fn index(&self, hex: Hex) -> Option<usize> {
        hex.index_within(self.corner)
    }
}
