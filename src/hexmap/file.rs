//! A map as it is written, and its checks.

use serde::Deserialize;

use super::{Board, Cell, Crossing, CrossingKind, Direction, Edge, EdgeKind, Hex, Hexside};
use super::{FeatureKind, Place, PlaceKind, Road, RoadKind, Run, Sheet, Terrain};
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each, require};
use crate::limits;
use crate::provenance::Provenance;
use crate::sorted::SortedMap;

/// The `map` table of a scenario.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    name: String,
    /// Where the map comes from.
    pub source: Provenance,
    /// What it rests on.
    #[serde(default)]
    pub note: String,
    sheets: Vec<SheetFile>,
    #[serde(default)]
    roads: Vec<RoadFile>,
    #[serde(default)]
    edges: Vec<EdgeFile>,
    #[serde(default)]
    runs: Vec<RunFile>,
    #[serde(default)]
    crossings: Vec<CrossingFile>,
    #[serde(default)]
    features: Vec<FeatureFile>,
    #[serde(default)]
    places: Vec<PlaceFile>,
    #[serde(default)]
    entries: SortedMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SheetFile {
    #[serde(default)]
    name: String,
    #[serde(default)]
    rows_above: u16,
    #[serde(default)]
    columns_before: u16,
    terrain: Vec<String>,
    height: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RoadFile {
    #[serde(default)]
    name: String,
    kind: RoadKind,
    hexes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EdgeFile {
    #[serde(default)]
    name: String,
    kind: EdgeKind,
    sides: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunFile {
    #[serde(default)]
    name: String,
    hexes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CrossingFile {
    #[serde(default)]
    name: String,
    kind: CrossingKind,
    side: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FeatureFile {
    kind: FeatureKind,
    hexes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaceFile {
    name: String,
    kind: PlaceKind,
    hex: String,
}

fn symbols(row: &str) -> impl Iterator<Item = char> {
    row.chars().filter(|symbol| !symbol.is_whitespace())
}

impl SheetFile {
    fn outline(&self) -> Result<Sheet, Fault> {
        let (rows, columns) =
            (self.terrain.len(), self.terrain.first().map_or(0, |row| symbols(row).count()));
        require(columns > 0, || "a sheet needs at least one hex".into()).within("terrain")?;
        require(self.height.len() == rows, || {
            format!("there are {} rows of heights for {rows} rows of terrain", self.height.len())
        })
        .within("height")?;
        require(self.rows_above.is_multiple_of(2), || {
            "it must be even, so that the sheet's even rows still sit further east".into()
        })
        .within("rows_above")?;
        require(self.name.bytes().all(|byte| byte.is_ascii_uppercase()), || {
            "name a sheet with capital letters".into()
        })
        .within("name")?;
        let (top, left) = (usize::from(self.rows_above), usize::from(self.columns_before));
        require((top + rows).max(left + columns) <= limits::MAP_SPAN as usize, || {
            format!("a map may span {} rows and as many columns", limits::MAP_SPAN)
        })?;
        Ok(Sheet {
            name: self.name.clone(),
            first: Hex::new(top as i16 + 1, left as i16 + 1),
            last: Hex::new((top + rows) as i16, (left + columns) as i16),
        })
    }

    fn cells(&self, sheet: &Sheet) -> Result<Vec<(Hex, Cell)>, Fault> {
        let columns = (sheet.last.column - sheet.first.column + 1) as usize;
        let terrain = grid("terrain", &self.terrain, columns, |symbol| {
            Terrain::ALL.into_iter().find(|terrain| terrain.symbol() == symbol).ok_or_else(|| {
                let known = Terrain::ALL.map(|kind| format!("`{}` {}", kind.symbol(), kind.name()));
                format!("`{symbol}` is no terrain: use {}", known.join(", "))
            })
        })?;
        let heights = grid("height", &self.height, columns, |symbol| {
            let level = symbol.to_digit(36).map(|level| level as u8);
            level.ok_or_else(|| format!("`{symbol}` is no height: use 0 to 9, then a to z"))
        })?;
        let cells = terrain.into_iter().zip(heights).map(|(terrain, height)| Cell {
            terrain,
            height,
            features: Default::default(),
            sides: [Hexside::default(); 6],
        });
        Ok(sheet.first.through(sheet.last).zip(cells).collect_vec())
    }
}

fn grid<T>(
    key: &str,
    rows: &[String],
    columns: usize,
    read: impl Fn(char) -> Result<T, String>,
) -> Result<Vec<T>, Fault> {
    let rows = each(key, rows, |row| {
        let row: Vec<T> = symbols(row).map(&read).collect::<Result<_, _>>()?;
        require(row.len() == columns, || {
            format!("this row has {} hexes, and the sheet's first has {columns}", row.len())
        })?;
        Ok(row)
    })?;
    Ok(rows.into_iter().flatten().collect_vec())
}

impl MapFile {
    /// Checks the map and lays it out.
    pub fn build(&self) -> Result<Board, Fault> {
        let mut board = self.lay_sheets()?;
        board.edges = each("edges", &self.edges, |edge| board.lay_edge(edge))?;
        board.crossings = each("crossings", &self.crossings, |file| board.lay_crossing(file))?;
        board.roads = each("roads", &self.roads, |road| board.lay_road(road))?;
        board.runs = each("runs", &self.runs, |run| {
            let hexes = each("hexes", &run.hexes, |line| Ok(board.parse_all(line)?))?.concat();
            Ok(Run { name: run.name.clone(), hexes })
        })?;
        each("features", &self.features, |feature| board.lay_feature(feature))?;
        board.places = each("places", &self.places, |place| {
            let hex = board.parse(&place.hex).within("hex")?;
            Ok(Place { name: place.name.clone(), kind: place.kind, hex })
        })?;
        for (letter, hex) in &self.entries {
            let hex = board.parse(hex).within(letter).within("entries")?;
            board.entries.insert(letter.clone(), hex);
        }
        Ok(board)
    }

    fn lay_sheets(&self) -> Result<Board, Fault> {
        require((1..=limits::MAP_SHEETS).contains(&self.sheets.len()), || {
            format!("a map has 1 to {} sheets", limits::MAP_SHEETS)
        })
        .within("sheets")?;
        let mut names = Vec::new();
        let sheets = each("sheets", &self.sheets, |sheet| {
            require(!names.contains(&&sheet.name), || "give each sheet a name of its own".into())?;
            names.push(&sheet.name);
            sheet.outline()
        })?;
        let corner = sheets.iter().fold(Hex::new(1, 1), |corner, sheet| {
            Hex::new(corner.row.max(sheet.last.row), corner.column.max(sheet.last.column))
        });
        let mut board = Board {
            name: self.name.clone(),
            sheets: sheets.clone(),
            roads: Vec::new(),
            edges: Vec::new(),
            runs: Vec::new(),
            crossings: Vec::new(),
            places: Vec::new(),
            entries: SortedMap::new(),
            fence: None,
            corner,
            cells: vec![None; corner.row as usize * corner.column as usize],
        };
        for (number, (file, sheet)) in self.sheets.iter().zip(&sheets).enumerate() {
            for (hex, cell) in file.cells(sheet).within(number).within("sheets")? {
                // Where sheets overlap, the one listed first lies on top.
                if let Some(index) = board.index(hex) {
                    board.cells[index].get_or_insert(cell);
                }
            }
        }
        Ok(board)
    }
}

impl Board {
    /// Reads hexsides written as `33.03:e,se 34.03:sw`.
    pub fn parse_sides(&self, words: &str) -> Result<Vec<(Hex, Direction)>, String> {
        let mut sides = Vec::new();
        for word in words.split_whitespace() {
            let (hex, directions) = word
                .split_once(':')
                .ok_or_else(|| format!("`{word}` is no hexside: write it like 24.15:se"))?;
            let hex = self.parse(hex)?;
            for direction in directions.split(',') {
                sides.push((hex, direction.parse()?));
            }
        }
        Ok(sides)
    }

    fn cell_mut(&mut self, hex: Hex) -> Option<&mut Cell> {
        let index = self.index(hex)?;
        self.cells[index].as_mut()
    }

    fn hexside(&self, (hex, direction): (Hex, Direction)) -> Hexside {
        self.cell(hex).map(|cell| cell.side(direction)).unwrap_or_default()
    }

    /// Changes a hexside as both of its hexes see it.
    fn mark(&mut self, (hex, direction): (Hex, Direction), change: impl Fn(&mut Hexside)) {
        for (hex, direction) in [(hex, direction), (hex.step(direction), direction.opposite())] {
            if let Some(cell) = self.cell_mut(hex) {
                change(&mut cell.sides[direction as usize]);
            }
        }
    }

    fn lay_edge(&mut self, file: &EdgeFile) -> Result<Edge, Fault> {
        let kind = file.kind;
        let sides = each("sides", &file.sides, |line| Ok(self.parse_sides(line)?))?.concat();
        for side in &sides {
            if let Some(cell) = self.cell_mut(side.0).filter(|_| kind == EdgeKind::Earthworks) {
                cell.sides[side.1 as usize].earthworks = true;
            }
            self.mark(*side, |side| match kind {
                EdgeKind::Wall => side.wall = true,
                EdgeKind::Earthworks => {}
                EdgeKind::Slope | EdgeKind::ExtremeSlope => side.slope = side.slope.max(Some(kind)),
                _ => side.water = side.water.max(Some(kind)),
            });
        }
        Ok(Edge { name: file.name.clone(), kind, sides })
    }

    fn lay_crossing(&mut self, file: &CrossingFile) -> Result<Crossing, Fault> {
        let side = match self.parse_sides(&file.side).within("side")?[..] {
            [side] if self.hexside(side).water.is_some() => Ok(side),
            _ => Err("name one hexside that a stream, creek or river runs along".to_owned()),
        }
        .within("side")?;
        self.mark(side, |side| side.crossing = Some(file.kind));
        Ok(Crossing { name: file.name.clone(), kind: file.kind, side })
    }

    fn lay_feature(&mut self, file: &FeatureFile) -> Result<(), Fault> {
        for hex in each("hexes", &file.hexes, |line| Ok(self.parse_all(line)?))?.concat() {
            if let Some(cell) = self.cell_mut(hex) {
                cell.features[file.kind as usize] = true;
            }
        }
        Ok(())
    }

    fn lay_road(&mut self, file: &RoadFile) -> Result<Road, Fault> {
        let mut hexes: Vec<Hex> = Vec::new();
        each("hexes", &file.hexes, |line| {
            for hex in self.parse_all(line)? {
                if let Some(&last) = hexes.last() {
                    self.pave(last, hex, file.kind)?;
                }
                hexes.push(hex);
            }
            Ok(())
        })?;
        Ok(Road { name: file.name.clone(), kind: file.kind, hexes })
    }

    fn pave(&mut self, from: Hex, to: Hex, kind: RoadKind) -> Result<(), String> {
        let ends = || format!("{} and {}", self.label(from), self.label(to));
        let direction = from
            .side_to(to)
            .ok_or_else(|| format!("{} do not touch: list the hexes between them", ends()))?;
        let side = self.hexside((from, direction));
        if side.water > Some(EdgeKind::Stream) && side.crossing.is_none() {
            return Err(format!("the road meets water between {}: add a bridge or a ford", ends()));
        }
        self.mark((from, direction), |side| {
            side.road = Some(side.road.map_or(kind, |other| other.min(kind)));
        });
        Ok(())
    }
}
