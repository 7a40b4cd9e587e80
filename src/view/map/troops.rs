//! Counters and stacks. The units of a stack lie one below another, so that each can be read.

use super::canvas::{Canvas, width};
use super::geometry::{Point, centre, point, polygons, spoke};
use super::{Layer, Piece};
use crate::arrange::Arrange;
use crate::hexmap::{Direction, Hex};
use crate::rules::{Counter, CounterKind};
use crate::side::Side;
use crate::sorted::SortedMap;

/// Half the width of a counter.
const HALF_WIDE: f32 = 27.0;
/// The height of a counter with two lines, and with one.
const TALL: f32 = 30.0;
const SLIM: f32 = 13.5;
/// The height of a stack that needs no shrinking.
const ROOM: f32 = 58.0;
/// The most counters that are shown in one hex.
const MOST: usize = 6;

/// A unit in one of its hexes.
#[derive(Clone, Copy)]
pub(super) struct Standing<'a> {
    /// Its place in the scene's list.
    pub index: usize,
    pub unit: &'a Counter,
    /// Whether this is only a wing of its extended line.
    pub is_wing: bool,
    /// Those of the part in this hex.
    pub facing: Option<Direction>,
    pub state: &'static str,
}

/// Who stands in each hex, from the top down.
pub(super) fn stacks(counters: &[Counter]) -> SortedMap<Hex, Vec<Standing<'_>>> {
    let mut stacks: SortedMap<Hex, Vec<_>> = SortedMap::new();
    for (index, unit) in counters.iter().enumerate() {
        for hex in unit.covered() {
            let is_wing = Some(hex) != unit.hex;
            let (facing, state) = unit.bearing_in(hex);
            stacks.entry(hex).or_default().push(Standing { index, unit, is_wing, facing, state });
        }
    }
    for (hex, stack) in stacks.iter_mut() {
        stack.arrange_by(|standing| !standing.unit.kind.fights());
        // A wing has a place of its own in its stack.
        let own = |it: &Standing<'_>| {
            it.unit.wings.iter().find(|wing| wing.hex == *hex).map(|wing| wing.place)
        };
        if let Some((at, place)) =
            stack.iter().enumerate().find_map(|(at, it)| Some((at, own(it)?)))
        {
            let wing = stack.remove(at);
            stack.insert(place.min(stack.len()), wing);
        }
    }
    stacks
}

/// Whether a unit is formed to travel and not to fight.
pub(super) fn is_marching(unit: &Counter) -> bool {
    unit.form.contains("column") || matches!(unit.form, "mounted" | "limbered")
}

/// The word for an arm, which is also the id of its symbol.
pub(crate) fn arm(kind: CounterKind) -> &'static str {
    match kind {
        CounterKind::Infantry => "infantry",
        CounterKind::Cavalry => "cavalry",
        CounterKind::Artillery => "artillery",
        CounterKind::Leader => "leader",
        CounterKind::Hq => "headquarters",
        CounterKind::Wagon => "wagon",
    }
}

/// The pieces for the stack in one hex.
pub(super) fn draw(hex: Hex, stack: &[Standing<'_>], pieces: &mut Vec<Piece>) {
    let mut put = |layer, at, art, unit| pieces.push(Piece { layer, at, art, unit });
    let middle = centre(hex);
    let fighters = || stack.iter().filter(|standing| standing.unit.kind.fights());
    if let Some(Standing { unit, .. }) = fighters().next() {
        let facing = fighters().find_map(|standing| standing.facing);
        put(Layer::Fronts, middle, front(unit.side, facing), None);
        if let Some(facing) = facing {
            put(Layer::Facings, middle, pointer(unit.side, facing), None);
        }
    }
    for Standing { unit, .. } in stack.iter().filter(|standing| standing.is_wing) {
        let inward = unit.covered().filter(|other| other.distance(hex) == 1);
        if let Some(next) = inward.min_by_key(|other| Some(*other) != unit.hex) {
            put(Layer::Links, middle, link(unit.side, centre(next) - middle), None);
        }
    }

    let shown = if stack.len() > MOST { MOST - 1 } else { stack.len() };
    let rows = stack.len().min(MOST) as f32;
    let is_roomy = rows * SLIM + fighters().count() as f32 * (TALL - SLIM) <= TALL + SLIM;
    let high = |unit: &Counter| if is_roomy && unit.kind.fights() { TALL } else { SLIM };
    let total: f32 = stack.iter().take(MOST).map(|standing| high(standing.unit)).sum();
    let scale = (ROOM / total).min(1.0);
    let scaled = |art: String| match scale < 1.0 {
        true => format!(r#"<g transform="scale({scale:.2})">{art}</g>"#),
        false => art,
    };
    let mut top = -total / 2.0;
    for standing in stack.iter().take(shown) {
        let high = high(standing.unit);
        let at = middle + point(0.0, (top + high / 2.0) * scale);
        let art = counter(standing.unit, high == TALL, standing.is_wing, standing.state);
        put(Layer::Counters, at, scaled(art), Some(standing.index));
        top += high;
    }
    if let Some(next) = stack.get(shown) {
        let mut art = plate(next.unit.side, "plate", &outline(next.unit.side, SLIM));
        art.text("mid", point(0.0, 3.5), 10.0, 48.0, &format!("{} more", stack.len() - shown));
        write!(art, "</g>");
        let at = middle + point(0.0, (top + SLIM / 2.0) * scale);
        put(Layer::Counters, at, scaled(art.finish()), None);
    }
}

/// The tint of a held hex, with a line along the three hexsides of its front.
pub(super) fn front(side: Side, facing: Option<Direction>) -> String {
    let corner = |direction: Direction| spoke(direction) * 0.94;
    let mut art = Canvas::default();
    write!(art, r#"<g class="{}">"#, side.id());
    art.paths(&["held"], &polygons(&[Direction::ALL.map(corner).to_vec()]));
    if let Some(facing) = facing {
        let [a, b, c, d] = [5, 0, 1, 2].map(|sixths| corner(facing.turned(sixths)));
        art.paths(&["front"], &format!("M{a}L{b}L{c}L{d}"));
    }
    write!(art, "</g>");
    art.finish()
}

/// The arrowhead on the hexside that a stack faces.
pub(super) fn pointer(side: Side, facing: Direction) -> String {
    let turn = 60 * facing as usize;
    let shape = "M21-7 38 0 21 7 25 0Z";
    format!(r#"<path class="{} pointer" d="{shape}" transform="rotate({turn})"/>"#, side.id())
}

/// The band from a wing to the rest of its line.
fn link(side: Side, to: Point) -> String {
    format!(r#"<path class="{} link" d="M0 0L{to}"/>"#, side.id())
}

/// Union counters are square, and Confederate ones have their corners cut.
fn outline(side: Side, high: f32) -> String {
    let (x, y) = (HALF_WIDE, high / 2.0 - 0.25);
    let cut = if high == TALL { 5.0 } else { 3.0 };
    let (inner_x, inner_y) = (x - cut, y - cut);
    match side {
        Side::Confederate => format!(
            "M-{inner_x}-{y}H{inner_x}L{x}-{inner_y}V{inner_y}L{inner_x} {y}H-{inner_x}\
             L-{x} {inner_y}V-{inner_y}Z"
        ),
        _ => format!("M-{x}-{y}H{x}V{y}H-{x}Z"),
    }
}

/// Opens the group of a counter, and draws its card.
fn plate(side: Side, class: &str, shape: &str) -> Canvas {
    let mut art = Canvas::default();
    write!(art, r#"<g class="{} counter">"#, side.id());
    art.paths(&[class], shape);
    art
}

/// One counter in that state, drawn about the origin.
pub(super) fn counter(unit: &Counter, is_tall: bool, is_wing: bool, state: &str) -> String {
    let class = match (unit.kind.fights(), is_wing) {
        (false, _) => "plate staff",
        (true, true) => "plate wing",
        (true, false) => "plate",
    };
    let high = if is_tall { TALL } else { SLIM };
    let mut art = plate(unit.side, class, &outline(unit.side, high));
    let figure = match (is_wing, unit.kind.fights()) {
        (true, _) => String::new(),
        // One with no letter is a single stand of guns, and a 1 would only run into its name.
        (false, true) if unit.quality.is_empty() => String::new(),
        (false, true) => unit.strength.to_string(),
        (false, false) => unit.quality.clone(),
    };
    let symbol = match (is_wing, is_marching(unit) && unit.kind.fights()) {
        (true, _) => "wing".to_owned(),
        (false, true) => format!("{}-march", arm(unit.kind)),
        (false, false) => arm(unit.kind).to_owned(),
    };
    if is_tall {
        art.text("mid", point(0.0, -3.5), 11.5, 48.0, &unit.name);
        let at = point(if is_wing { 0.0 } else { -15.0 }, 6.3);
        write!(art, r##"<use href="#{symbol}" transform="translate({at}) scale(1.5)"/>"##);
        if !is_wing {
            art.text("mid", point(4.0, 11.7), 15.0, 18.0, &figure);
            art.text("mid", point(19.0, 11.0), 10.0, 9.0, &unit.quality);
        }
    } else {
        let figure_room = width(&figure, 10.5).min(11.0);
        art.symbol(&symbol, point(-20.3, 0.0));
        art.text("", point(-14.0, 3.4), 10.0, 37.5 - figure_room, &short_name(unit));
        if !figure.is_empty() {
            art.text("end", point(25.0, 3.7), 10.5, 11.0, &figure);
        }
    }
    // Badges hang on the edges, the state on the right and the marks on the left.
    let badge_y = if is_tall { -TALL / 2.0 } else { 0.0 };
    let badge_x = if is_tall { HALF_WIDE - 2.0 } else { HALF_WIDE + 4.0 };
    if !state.is_empty() {
        art.group(point(badge_x, badge_y - if is_tall { 2.0 } else { 0.0 }), &state_badge(state));
    }
    for (place, mark) in unit.marks.iter().enumerate().filter(|_| !is_wing) {
        let step = place as f32 * 10.0;
        let at = match is_tall {
            true => point(3.0 - HALF_WIDE + step, badge_y - 3.0),
            false => point(-badge_x - step, 0.0),
        };
        art.group(at, &mark_badge(mark));
    }
    write!(art, "</g>");
    art.finish()
}

/// An army's name would fill its staff's counters before it said what they are.
fn short_name(unit: &Counter) -> String {
    match unit.kind {
        CounterKind::Hq if unit.name.starts_with("Army of") => "Army HQ".to_owned(),
        CounterKind::Wagon if unit.name.starts_with("Army of") => "Army wagon".to_owned(),
        CounterKind::Wagon => unit.name.trim_end_matches(" wagon").to_owned(),
        _ => unit.name.clone(),
    }
}

fn initial(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).collect()
}

/// A round badge with the first letter of a morale state.
pub(super) fn state_badge(state: &str) -> String {
    let class = match state {
        "blood lust" => "eager",
        "shaken" => "shaken",
        "routed" => "routed",
        _ => "disordered",
    };
    let letter = initial(state);
    format!(r#"<g class="state {class}"><circle r="6.5"/><text y="3.8">{letter}</text></g>"#)
}

/// A square badge with the first letter of a mark.
pub(super) fn mark_badge(mark: &str) -> String {
    let letter = initial(mark);
    format!(r#"<g class="mark"><path d="M-5-5H5V5H-5Z"/><text y="3.2">{letter}</text></g>"#)
}
