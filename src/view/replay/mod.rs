//! A whole game as one web page that needs no network.
//!
//! The terrain is drawn once and each different counter once. A step holds only what changed, and
//! the page's script puts the pieces in place.

mod page;
mod pool;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::map::geometry::Point;
use super::map::svg::pieces;
use super::map::{Window, facts, troops};
use super::report::Report;
use super::{Scene, Section};
use crate::arrange::Gather;
use crate::hexmap::{Board, Hex};
use crate::rules::Counter;
use crate::side::Side;
use crate::text::plain;
use pool::Pool;

pub use page::is_page;

/// One step of a replay. It must hold nothing that is still sealed.
pub struct Frame<'a> {
    /// The field after the step, with its arrows.
    pub scene: Scene<'a>,
    /// The score after it, where points are kept.
    pub vp: Option<i32>,
    /// What happened.
    pub report: Report,
    /// The secret orders written in it, once they have been revealed.
    pub revealed: Vec<String>,
}

/// A piece in its place: its layer, its art, where it lies, and the unit that it shows.
type Placement = (u8, usize, i32, i32, Option<usize>);

/// A replay page, built one step at a time.
pub struct Replay<'a> {
    /// One of every kind of thing seen so far, for the legend.
    samples: Scene<'a>,
    /// Where names should not be written: the hexes of the opening's troops and of the objectives.
    busy: BTreeSet<Hex>,
    art: Pool<String>,
    placements: Pool<Placement>,
    /// Each unit's id, name, side and arm.
    units: Pool<[String; 4]>,
    placed: BTreeSet<usize>,
    conditions: BTreeMap<usize, Value>,
    steps: Vec<Value>,
}

impl<'a> Replay<'a> {
    /// A replay with no steps yet of the battle that opens with this scene.
    pub fn new(opening: &Scene<'a>) -> Self {
        let mut samples = Scene { counters: Vec::new(), arrows: Vec::new(), ..opening.clone() };
        samples.objectives.iter_mut().for_each(|objective| objective.holder = None);
        Replay {
            samples,
            busy: opening.occupied(),
            art: Pool::default(),
            placements: Pool::default(),
            units: Pool::default(),
            placed: BTreeSet::new(),
            conditions: BTreeMap::new(),
            steps: Vec::new(),
        }
    }

    /// Adds the next step.
    pub fn push(&mut self, frame: &Frame<'_>) {
        let Frame { scene, vp, report, revealed } = frame;
        self.sample(scene);
        let numbers: Vec<usize> = scene.counters.iter().map(|unit| self.number(unit)).collect();
        let mut placed = BTreeSet::new();
        for piece in pieces(scene, Window::whole(scene.board)) {
            let (x, y) = piece.at.whole();
            let unit = piece.unit.and_then(|index| numbers.get(index).copied());
            let art = self.art.number(piece.art);
            placed.insert(self.placements.number((piece.layer as u8, art, x, y, unit)));
        }
        let toggled: Vec<&usize> = placed.symmetric_difference(&self.placed).collect();

        let units = numbers.iter().zip(&scene.counters);
        let conditions: BTreeMap<usize, Value> =
            units.map(|(number, unit)| (*number, condition(scene.board, unit))).gather();
        let known: BTreeSet<&usize> = conditions.keys().chain(self.conditions.keys()).gather();
        let changed: BTreeMap<&usize, Option<&Value>> = known
            .into_iter()
            .filter(|number| conditions.get(number) != self.conditions.get(number))
            .map(|number| (number, conditions.get(number)))
            .gather();

        let losses = scene.casualties.unwrap_or_else(|| {
            Side::ARMIES.map(|side| {
                let army = scene.counters.iter().filter(|unit| unit.side == side);
                army.map(|unit| unit.casualties).fold(0, u32::saturating_add)
            })
        });
        let fights = Window::fights(scene, 2).into_iter();
        let fights: Vec<_> = fights.map(|fight| fight.bounds().map(Point::whole)).collect();
        self.steps.push(json!({
            "step": report.step,
            "caption": plain(&scene.caption),
            "title": plain(&report.account.title),
            "summary": plain(&report.account.summary),
            "note": report.note.as_ref().map(|(name, note)| [plain(name), plain(note)]),
            "revealed": revealed.iter().map(|order| plain(order)).collect::<Vec<_>>(),
            "sections": sections(&report.account.sections),
            "vp": vp,
            "losses": losses,
            "fights": fights,
            "toggled": toggled,
            "changed": changed,
        }));
        (self.placed, self.conditions) = (placed, conditions);
    }

    /// The page.
    pub fn finish(self) -> String {
        let board = self.samples.board;
        let mut grounds = Pool::default();
        let describe = |hex| {
            let (x, y) = super::map::geometry::centre(hex).whole();
            json!([x, y, board.label(hex), grounds.number(plain(&facts::ground(board, hex)))])
        };
        let hexes: Vec<Value> = board.hexes().map(describe).collect();
        let data = json!({
            "bounds": Window::whole(board).bounds().map(|corner| corner.whole()),
            "hexes": hexes,
            "grounds": grounds.into_items(),
            "units": self.units.into_items(),
            "placements": self.placements.into_items(),
            "steps": self.steps,
        });
        page::assemble(&self.samples, &self.busy, &self.art.into_items(), &data)
    }

    fn number(&mut self, unit: &Counter) -> usize {
        let arm = troops::arm(unit.kind).to_owned();
        self.units.number([plain(&unit.id), plain(&unit.name), unit.side.to_string(), arm])
    }

    fn sample(&mut self, scene: &Scene<'_>) {
        let look = |unit: &Counter| {
            let states: Vec<_> = unit.covered().map(|hex| unit.bearing_in(hex).1).collect();
            (unit.side, unit.kind, unit.form, states, unit.marks.clone())
        };
        let mut seen: BTreeSet<_> = self.samples.counters.iter().map(look).gather();
        let on_map = scene.counters.iter().filter(|unit| unit.hex.is_some());
        self.samples.counters.extend(on_map.filter(|unit| seen.insert(look(unit))).cloned());
        for barrier in &scene.barriers {
            if self.samples.barriers.iter().all(|sample| sample.name != barrier.name) {
                self.samples.barriers.push(barrier.clone());
            }
        }
        for arrow in &scene.arrows {
            if self.samples.arrows.iter().all(|sample| sample.kind != arrow.kind) {
                self.samples.arrows.push(arrow.clone());
            }
        }
    }
}

/// What changes in a unit: its hexes, how it stands, its formations, and its strength and losses.
fn condition(board: &Board, unit: &Counter) -> Value {
    let hexes: Vec<String> = unit.covered().map(|hex| board.label(hex)).collect();
    let figures = unit.kind.fights().then_some([unit.strength, unit.casualties, unit.stragglers]);
    json!([hexes, plain(&facts::bearing(unit)), plain(&unit.chain.join(", ")), figures])
}

/// Each section as its heading and entries, and each entry as its line and then its details.
fn sections(sections: &[Section]) -> Vec<(String, Vec<Vec<String>>)> {
    let told = sections.iter().filter(|section| !section.entries.is_empty());
    told.map(|section| {
        let entries = section.entries.iter().map(|entry| {
            [&entry.line].into_iter().chain(&entry.details).map(|line| plain(line)).collect()
        });
        (plain(&section.heading), entries.collect())
    })
    .collect()
}
