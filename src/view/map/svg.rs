//! The whole picture: heading, field and legend.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::canvas::Canvas;
use super::geometry::{Point, outline, point, polygons};
use super::{Window, facts, ground, legend, lines, names, overlay, troops};
use crate::arrange::Arrange;
use crate::hexmap::{Board, Hex};
use crate::sorted::SortedSet;
use crate::text;
use crate::view::Scene;

/// The typefaces, by the family names that the style sheet uses.
pub(super) const FONTS: [(&str, &[u8]); 2] = [
    ("Map Sans", include_bytes!("fonts/BarlowSemiCondensed.ttf")),
    ("Map Italic", include_bytes!("fonts/AlegreyaItalic.ttf")),
];
const STYLE: &str = include_str!("map.css");
/// The patterns and shapes that every picture refers to.
pub(crate) const SYMBOLS: &str = include_str!("symbols.svg");

const MARGIN: f32 = 18.0;
const HEADING: f32 = 76.0;
/// The least width of a page, which its heading and legend need.
const NARROWEST: f32 = 620.0;

/// The layers above the ground, from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Zones,
    Fronts,
    Moves,
    Links,
    Facings,
    Counters,
    Attacks,
    Flags,
}

/// Something above the ground. Its art is drawn about its own origin, so a replay keeps it once.
pub(crate) struct Piece {
    pub layer: Layer,
    pub at: Point,
    pub art: String,
    /// The counter that it shows, by its place in the scene.
    pub unit: Option<usize>,
}

/// All that lies above the ground, from the bottom up.
pub(crate) fn pieces(scene: &Scene<'_>, window: Window) -> Vec<Piece> {
    let mut pieces = Vec::new();
    overlay::draw(scene, window, &mut pieces);
    for (hex, stack) in troops::stacks(&scene.counters) {
        if window.widened(1).holds(hex) {
            troops::draw(hex, &stack, &mut pieces);
        }
    }
    pieces.arrange_by(|piece| piece.layer);
    pieces
}

/// All that never changes in a game. Names keep clear of the occupied hexes.
pub(crate) fn terrain(
    board: &Board,
    window: Window,
    occupied: &SortedSet<Hex>,
    is_numbered: bool,
) -> String {
    let mut canvas = Canvas::default();
    ground::draw(&mut canvas, board, window);
    let courses = lines::draw(&mut canvas, board, window);
    let on_map = window.widened(2).hexes().filter(|hex| board.holds(*hex));
    let rim = polygons(&outline(on_map));
    let [from, to] = window.widened(5).bounds();
    canvas.paths(&["paper"], &(rectangle(from, to) + &rim));
    canvas.paths(&["rim"], &rim);
    if is_numbered {
        ground::number(&mut canvas, board, window);
    }
    names::draw(&mut canvas, board, window, &courses, occupied);
    canvas.finish()
}

fn rectangle(from: Point, to: Point) -> String {
    format!("M{from}H{}V{}H{}Z", to.x, to.y, from.x)
}

/// The style sheet with its typefaces inside it.
pub(crate) fn style() -> String {
    let face = |(family, font): &(&str, &[u8])| {
        let data = BASE64_STANDARD.encode(font);
        format!("@font-face{{font-family:'{family}';src:url(data:font/ttf;base64,{data})}}\n")
    };
    FONTS.iter().map(face).collect::<String>() + STYLE
}

/// Who will draw the picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    /// It needs the typefaces, and shows a counter's facts under the pointer.
    Browser,
    /// It has the typefaces, and may draw too small for hex numbers.
    Rasteriser { is_numbered: bool },
}

/// A scene as an SVG file that needs no other.
pub fn svg(scene: &Scene<'_>, window: Window) -> String {
    document(scene, window, Reader::Browser)
}

/// The field alone, too small for hex numbers, as an SVG file.
pub(crate) fn thumbnail(scene: &Scene<'_>, window: Window) -> String {
    let ([from, to], mut page) = (window.bounds(), Canvas::default());
    write!(page, r#"{OPENING}viewBox="{from} {}"><style>{}</style>{SYMBOLS}"#, to - from, style());
    write!(page, "{}", terrain(scene.board, window, &scene.occupied(), false));
    pieces(scene, window).iter().for_each(|piece| page.group(piece.at, &piece.art));
    page.finish() + "</svg>"
}

pub(super) fn document(scene: &Scene<'_>, window: Window, reader: Reader) -> String {
    let [from, to] = window.bounds();
    let field = to - from;
    let wide = (field.x + 2.0 * MARGIN).max(NARROWEST);
    // A large map is seen from further off, so its heading and legend grow with it.
    let zoom = ((wide / 1300.0).max(1.0) * 10.0).round() / 10.0;
    let room = (wide - 2.0 * MARGIN) / zoom;
    let (legend, legend_high) = legend::draw(scene, window, room);
    let corner = point(((wide - field.x) / 2.0).round(), (HEADING * zoom).round());
    let foot = corner.y + field.y + 10.0;
    let high = (foot + legend_high * zoom + 10.0).ceil();

    let mut page = Canvas::default();
    write!(page, "{OPENING}");
    writeln!(page, r#"width="{wide}" height="{high}" viewBox="0 0 {wide} {high}">"#);
    writeln!(page, "<title>{}</title>", text::xml(&format!("{}. {}", scene.title, scene.caption)));
    let style = if reader == Reader::Browser { style() } else { STYLE.to_owned() };
    writeln!(page, "<style>{style}</style>\n{SYMBOLS}");

    let is_numbered = reader != Reader::Rasteriser { is_numbered: false };
    write!(page, r#"<g transform="translate({})">"#, corner - from);
    writeln!(page, "{}", terrain(scene.board, window, &scene.occupied(), is_numbered));
    for Piece { at, mut art, unit, .. } in pieces(scene, window) {
        if let Some(unit) = unit.and_then(|index| scene.counters.get(index)) {
            art.insert_str(0, &format!("<title>{}</title>", text::xml(&facts::unit(unit))));
        }
        page.group(at, &art);
        writeln!(page);
    }
    write!(page, "</g>");

    let frame = rectangle(corner, corner + field);
    page.paths(&["paper"], &(rectangle(point(-1.0, -1.0), point(wide + 1.0, high + 1.0)) + &frame));
    page.paths(&["frame"], &frame);
    write!(page, r#"<g transform="translate({MARGIN} 0) scale({zoom})">"#);
    page.text("title", point(0.0, 38.0), 30.0, room - 40.0, &scene.title);
    page.text("key", point(0.0, 63.0), 17.0, room - 40.0, &scene.caption);
    page.symbol("north", point(room - 12.0, 42.0));
    write!(page, r#"</g><g transform="translate({MARGIN} {foot}) scale({zoom})">{legend}</g>"#);
    writeln!(page, "</svg>");
    page.finish()
}

const OPENING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="map" role="img" "#;

/// Whether a file is a picture that [`svg`] wrote.
pub fn is_svg(file: &str) -> bool {
    file.starts_with(OPENING)
}
