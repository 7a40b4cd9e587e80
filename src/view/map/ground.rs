//! Relief, cover and the hex grid.

use super::Window;
use super::canvas::Canvas;
use super::geometry::{HALF, RADIUS, blobs, centre, outline, point};
use crate::collect::CollectVec;
use crate::hexmap::{Board, Cell, Hex, Terrain};
use crate::text;

/// The tints of the lowest ground, of the middle and of the highest.
const TINTS: [[f32; 3]; 3] = [[200., 224., 200.], [243., 232., 196.], [208., 162., 108.]];

/// The levels of a map.
#[derive(Clone, Copy)]
pub(super) struct Relief {
    lowest: u8,
    /// Half the map lies no higher. It gets the palest tint, so that a plateau is not all brown.
    pub usual: u8,
    highest: u8,
}

impl Relief {
    pub(super) fn of(board: &Board) -> Relief {
        let mut levels = board.hexes().map(|hex| board.height(hex)).collect_vec();
        levels.sort_unstable();
        let [lowest, usual, highest] =
            [levels.first(), levels.get(levels.len() / 2), levels.last()]
                .map(|level| level.copied().unwrap_or(0));
        Relief { lowest, usual, highest }
    }

    pub(super) fn tint(self, level: u8) -> String {
        let [low, from, high] = TINTS;
        // A gentle field is not painted as mountains and gorges.
        let (to, span) = match level < self.usual {
            true => (low, (self.usual - self.lowest).max(2)),
            false => (high, (self.highest - self.usual).max(3)),
        };
        let part = f32::from(level.abs_diff(self.usual)) / f32::from(span);
        let [red, green, blue] = [0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * part) as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The classes that paint a kind of cover: its wash, then its pattern.
pub(super) fn paint(terrain: Terrain) -> &'static [&'static str] {
    match terrain {
        Terrain::Clear => &[],
        Terrain::Field => &["field", "furrows"],
        Terrain::Woods => &["woods", "trees"],
        Terrain::RoughWoods => &["rough", "thickets"],
        Terrain::Orchard => &["orchard", "fruit"],
        Terrain::Town => &["town", "blocks"],
        Terrain::Swamp => &["swamp", "reeds"],
        Terrain::WoodedSwamp => &["bog", "reeds", "trees"],
        Terrain::Water => &["water"],
    }
}

/// Heights and cover, then the grid.
pub(super) fn draw(canvas: &mut Canvas, board: &Board, window: Window) {
    // The ground runs on under the margin, so that woods do not round off at the map's edge.
    let ground_at =
        |hex: Hex| board.cell(hex).or_else(|| hex.neighbours().find_map(|next| board.cell(next)));
    let cells =
        window.widened(2).hexes().filter_map(|hex| Some((hex, ground_at(hex)?))).collect_vec();
    let shape = |within: &dyn Fn(&Cell) -> bool, roughness: f32| {
        let hexes = cells.iter().filter(|(_, cell)| within(cell)).map(|(hex, _)| *hex);
        blobs(&outline(hexes), roughness)
    };

    let relief = Relief::of(board);
    let floor = cells.iter().map(|(_, cell)| cell.height).min().unwrap_or(0);
    let top = cells.iter().map(|(_, cell)| cell.height).max().unwrap_or(0);
    write!(canvas, r#"<path fill="{}" d="{}"/>"#, relief.tint(floor), shape(&|_| true, 0.0));
    let mut contours = Canvas::default();
    for level in floor + 1..=top {
        let data = shape(&|cell| cell.height >= level, 3.0);
        write!(canvas, r#"<defs><path id="level{level}" d="{data}"/></defs>"#);
        let terrace = format!(r##"<use href="#level{level}""##);
        write!(canvas, r#"{terrace} class="shade" x="7" y="8"/>"#);
        write!(canvas, r#"{terrace} class="shade" x="3" y="4"/>"#);
        write!(canvas, r#"{terrace} fill="{}"/>"#, relief.tint(level));
        write!(contours, r#"{terrace} class="contour"/>"#);
    }
    for terrain in Terrain::ALL.into_iter().filter(|terrain| !paint(*terrain).is_empty()) {
        let data = shape(&|cell| cell.terrain == terrain, 5.0);
        if !data.is_empty() {
            let id = terrain as usize;
            write!(canvas, r#"<defs><path id="cover{id}" d="{data}"/></defs>"#);
            for class in paint(terrain) {
                write!(canvas, r##"<use href="#cover{id}" class="{class}"/>"##);
            }
        }
    }
    write!(canvas, "{}", contours.finish());

    // Each hex draws three of its sides, and its neighbours the rest.
    let mut grid = Canvas::default();
    let half_side = RADIUS / 2.0;
    let sides = format!("l{HALF} -{half_side} {HALF} {half_side}v{RADIUS}");
    for (hex, _) in &cells {
        let start = centre(*hex) - point(HALF, half_side);
        write!(grid, "M{start}{sides}");
    }
    canvas.paths(&["grid"], &grid.finish());
}

/// Each hex's number at its top, and its level at its foot wherever the ground falls away.
pub(super) fn number(canvas: &mut Canvas, board: &Board, window: Window) {
    let (mut numbers, mut levels) = (Canvas::default(), Canvas::default());
    for hex in window.hexes().filter(|hex| board.holds(*hex)) {
        let (x, y) = centre(hex).whole();
        write!(numbers, r#"<text x="{x}" y="{}">{}</text>"#, y - 20, text::xml(&board.label(hex)));
        let level = board.height(hex);
        if hex.neighbours().filter_map(|next| board.cell(next)).any(|next| next.height < level) {
            write!(levels, r#"<text x="{x}" y="{}">{level}</text>"#, y + 27);
        }
    }
    write!(canvas, r#"<g class="numbers">{}</g>"#, numbers.finish());
    write!(canvas, r#"<g class="levels">{}</g>"#, levels.finish());
}
