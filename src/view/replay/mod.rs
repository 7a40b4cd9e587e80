//! A battle as data for the web page: its ground, and the field step by step.
//!
//! The terrain is drawn once and each different counter once. A step holds only what changed, and
//! the page's script puts the pieces in place.

mod pool;

use pool::Pool;
use serde_json::{Value, json};

use super::map::geometry::Point;
use super::map::svg::{pieces, terrain};
use super::map::{Window, facts, legend, troops};
use super::report::Report;
use super::{Account, Act, ArrowKind, Beat, Scene, Section, ZoneKind};
use crate::collect::CollectVec;
use crate::game::Verdict;
use crate::hexmap::{Board, Hex};
use crate::rules::Counter;
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};
use crate::text::plain;

const LEGEND_WIDTH: f32 = 420.0;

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

/// A replay, built one step at a time.
pub struct Replay<'a> {
    /// One of every kind of thing seen so far, for the legend.
    samples: Scene<'a>,
    /// Where names should not be written: the hexes of the opening's troops and of the objectives.
    busy: SortedSet<Hex>,
    art: Pool<String>,
    placements: Pool<Placement>,
    /// Each unit's id, name, side and arm.
    units: Pool<[String; 4]>,
    /// The name of each formation, by its id.
    formations: SortedMap<String, String>,
    placed: SortedSet<usize>,
    conditions: SortedMap<usize, Value>,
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
            formations: opening
                .names
                .formations()
                .map(|it| (plain(&it.id), plain(&it.name)))
                .collect(),
            placed: SortedSet::new(),
            conditions: SortedMap::new(),
            steps: Vec::new(),
        }
    }

    /// Adds the next step.
    pub fn push(&mut self, frame: &Frame<'_>) {
        let Frame { scene, vp, report, revealed } = frame;
        self.sample(scene);
        let numbers = scene.counters.iter().map(|unit| self.number(unit)).collect_vec();
        let mut placed = SortedSet::new();
        for piece in pieces(scene, Window::whole(scene.board)) {
            let (x, y) = piece.at.whole();
            let unit = piece.unit.and_then(|index| numbers.get(index).copied());
            let art = self.art.number(piece.art);
            placed.insert(self.placements.number((piece.layer as u8, art, x, y, unit)));
        }
        let toggled = placed.difference(&self.placed).chain(self.placed.difference(&placed));
        let toggled: SortedSet<&usize> = toggled.collect();

        let units = numbers.iter().zip(&scene.counters);
        let conditions: SortedMap<usize, Value> =
            units.map(|(number, unit)| (*number, condition(scene.board, unit))).collect();
        let known: SortedSet<&usize> = conditions.keys().chain(self.conditions.keys()).collect();
        let changed: SortedMap<&usize, Option<&Value>> = known
            .into_iter()
            .filter(|number| conditions.get(number) != self.conditions.get(number))
            .map(|number| (number, conditions.get(number)))
            .collect();

        let losses = scene.casualties.unwrap_or_else(|| {
            Side::ARMIES.map(|side| {
                let army = scene.counters.iter().filter(|unit| unit.side == side);
                army.map(|unit| unit.casualties).fold(0, u32::saturating_add)
            })
        });
        let fights = Window::fights(scene, 2).into_iter();
        let fights = fights.map(|fight| fight.bounds().map(Point::whole)).collect_vec();
        let mut step = told(report);
        step["caption"] = plain(&scene.caption).into();
        step["revealed"] = revealed.iter().map(|order| plain(order)).collect();
        (step["vp"], step["losses"]) = (json!(vp), json!(losses));
        (step["fights"], step["toggled"]) = (json!(fights), json!(toggled));
        step["changed"] = json!(changed);
        self.steps.push(step);
        (self.placed, self.conditions) = (placed, conditions);
    }

    /// Says how the step that was added last is acted out.
    pub fn enact(&mut self, beats: &[Beat]) {
        let board = self.samples.board;
        let act = |Act { kind, units, path, struck, outcome }: &Act| {
            let kind = match kind {
                ArrowKind::Move | ArrowKind::Plan => "move",
                ArrowKind::Retreat => "retreat",
                ArrowKind::Fire => "fire",
                ArrowKind::Assault => "assault",
            };
            let ids = |ids: &[String]| ids.iter().map(|id| plain(id)).collect::<Value>();
            let path: Value = path.iter().map(|hex| board.label(*hex)).collect();
            json!([kind, ids(units), path, ids(struck), plain(outcome)])
        };
        let beat = |it: &Beat| json!([plain(&it.line), it.acts.iter().map(act).collect::<Value>()]);
        if let Some(step) = self.steps.last_mut() {
            step["beats"] = beats.iter().filter(|it| !it.acts.is_empty()).map(beat).collect();
        }
    }

    /// One scene as a recording of one step, with no report and no ground.
    pub fn still(scene: &Scene<'a>) -> Value {
        Replay::opening_with(scene).into_recording()
    }

    /// One step as a recording of two: the field before it, and then the step. It has no ground.
    pub fn passage(before: &Scene<'a>, step: &Frame<'_>, beats: &[Beat]) -> Value {
        let mut replay = Replay::opening_with(before);
        replay.push(step);
        replay.enact(beats);
        replay.into_recording()
    }

    fn opening_with(scene: &Scene<'a>) -> Self {
        let mut replay = Replay::new(scene);
        let report = Report { step: 0, account: Account::default(), note: None, proof: None };
        replay.push(&Frame { scene: scene.clone(), vp: None, report, revealed: Vec::new() });
        replay
    }

    /// The whole recording, with its ground and how it ended.
    pub fn finish(self, verdict: Option<&Verdict>) -> Value {
        let (title, ground) = (plain(&self.samples.title), self.ground());
        let mut all = self.into_recording();
        (all["title"], all["ground"]) = (title.into(), ground);
        all["result"] = json!(verdict.map(result));
        all
    }

    /// All that never changes, and a legend for what has been seen on it.
    pub fn ground(&self) -> Value {
        let (board, mut grounds) = (self.samples.board, Pool::default());
        let fenced = self.samples.zones.iter().filter(|zone| zone.kind == ZoneKind::OutOfPlay);
        let fenced: SortedSet<Hex> = fenced.flat_map(|zone| zone.hexes.iter().copied()).collect();
        let in_play = board.hexes().filter(|hex| !fenced.contains(hex)).collect_vec();
        let window = Window::whole(board);
        let describe = |hex| {
            let (x, y) = super::map::geometry::centre(hex).whole();
            json!([x, y, board.label(hex), grounds.number(plain(&facts::ground(board, hex)))])
        };
        let hexes: Value = window.hexes().filter(|hex| board.holds(*hex)).map(describe).collect();
        let places = board.places.iter().map(|it| json!([plain(&it.name), board.label(it.hex)]));
        let (legend, height) = legend::draw(&self.samples, window, LEGEND_WIDTH);
        json!({
            "bounds": window.bounds().map(Point::whole),
            "inPlay": Window::around(board, &in_play, 0).bounds().map(Point::whole),
            "terrain": terrain(board, window, &self.busy, false),
            "hexes": hexes,
            "grounds": grounds.into_items(),
            "places": places.collect::<Value>(),
            "legend": legend,
            "legendBox": format!("-4 -4 {} {}", LEGEND_WIDTH + 8.0, height + 8.0),
        })
    }

    fn into_recording(self) -> Value {
        json!({
            "art": self.art.into_items(),
            "placements": self.placements.into_items(),
            "units": self.units.into_items(),
            "formations": self.formations,
            "steps": self.steps,
        })
    }

    fn number(&mut self, unit: &Counter) -> usize {
        let arm = troops::arm(unit.kind).to_owned();
        self.units.number([plain(&unit.id), plain(&unit.name), unit.side.to_string(), arm])
    }

    /// Notes what a scene has that the legend should explain.
    pub fn sample(&mut self, scene: &Scene<'_>) {
        let look = |unit: &Counter| {
            let states = unit.covered().map(|hex| unit.bearing_in(hex).1).collect_vec();
            (unit.side, unit.kind, unit.form, states, unit.marks.clone())
        };
        let mut seen: SortedSet<_> = self.samples.counters.iter().map(look).collect();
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
    let hexes = unit.covered().map(|hex| board.label(hex)).collect_vec();
    let figures = unit.kind.fights().then_some([unit.strength, unit.casualties, unit.stragglers]);
    json!([hexes, plain(&facts::bearing(unit)), unit.chain, figures])
}

/// A result in words, with what could still change it.
pub fn result(verdict: &Verdict) -> String {
    let provisional = if verdict.provisional { " (provisional)" } else { "" };
    let held = verdict.holding_back.iter();
    let held = held.map(|side| format!(" The {side} player has not revealed his sealed orders."));
    format!("{verdict}{provisional}.{}", held.collect::<String>())
}

/// A step's report.
pub fn told(report: &Report) -> Value {
    json!({
        "step": report.step,
        "title": plain(&report.account.title),
        "summary": plain(&report.account.summary),
        "note": report.note.as_ref().map(|(name, note)| [plain(name), plain(note)]),
        "sections": sections(&report.account.sections),
    })
}

/// Each section as its heading and entries, and each entry as its line and then its details.
pub fn sections(sections: &[Section]) -> Value {
    let told = sections.iter().filter(|section| !section.entries.is_empty());
    told.map(|section| {
        let entries = section.entries.iter().map(|entry| {
            [&entry.line].into_iter().chain(&entry.details).map(|it| plain(it)).collect::<Value>()
        });
        json!([plain(&section.heading), entries.collect::<Value>()])
    })
    .collect()
}
