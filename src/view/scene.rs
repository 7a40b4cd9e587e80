//! What a picture of a battle shows, whatever the rules, and how a rule set supplies it.

use super::Played;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Direction, Hex, Obstacle};
use crate::names::{self, Among, Bearer, Named, Names};
use crate::rules::{Counter, CounterKind, Orders, RuleSet, Scope};
use crate::side::Side;
use crate::sorted::SortedSet;

/// One moment of a battle, ready to draw. Every string in it is untrusted text.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The ground.
    pub board: &'a Board,
    /// The scenario's name.
    pub title: String,
    /// The line under it: the time, who moves, the score.
    pub caption: String,
    /// Every unit, each stack from the top down. Those off the map are not drawn.
    pub counters: Vec<Counter>,
    /// What its units, formations and places answer to.
    pub names: Names,
    /// The ground that scores.
    pub objectives: Vec<Objective>,
    /// What the scenario or the troops have put on hexsides.
    pub barriers: Vec<Barrier>,
    /// What happened last, or what is planned.
    pub arrows: Vec<Arrow>,
    /// Tinted areas.
    pub zones: Vec<Zone>,
    /// The Union and Confederate casualties so far, where they are not just the counters' sum.
    pub casualties: Option<[u32; 2]>,
}

impl<'a> Scene<'a> {
    /// The bare ground.
    pub fn of(board: &'a Board) -> Self {
        let hexes = board.hexes().filter(|hex| !board.in_play(*hex)).collect_vec();
        let fenced = (!hexes.is_empty()).then_some(Zone { kind: ZoneKind::OutOfPlay, hexes });
        Scene {
            board,
            title: board.name.clone(),
            caption: String::new(),
            counters: Vec::new(),
            names: Names::new(board, []),
            objectives: Vec::new(),
            barriers: Vec::new(),
            arrows: Vec::new(),
            zones: fenced.into_iter().collect_vec(),
            casualties: None,
        }
    }

    /// The hexes of a hex, unit, formation or place as a player typed it; never none. A leader's
    /// name stands for him and then his whole command, and his id for him alone.
    pub fn locate(&self, typed: &str) -> Result<Vec<Hex>, names::Error> {
        let typed = typed.trim();
        if let Ok(hex) = self.board.parse(typed) {
            return Ok(vec![hex]);
        }
        let meaning = self.names.find(self.board, typed, Among::Everything)?;
        let meaning = meaning.prefer(|one| one.scope().is_some()).prefer(Bearer::is_label);
        // A road or a stream may have its name in several places.
        if meaning.bearers().all(Bearer::is_label) {
            return Ok(meaning.bearers().flat_map(|label| self.hexes_of(label)).collect_vec());
        }
        let meaning = meaning.prefer(|one| !self.hexes_of(one).is_empty());
        let leads = |leader: &Bearer, unit: &Bearer| {
            leader.kind == Some(CounterKind::Leader)
                && leader.formation.is_some_and(|led| unit.serves_in.contains(&led))
        };
        // Units that bear their own leader's name are shown with him.
        let leads_all = |one: &Bearer| meaning.bearers().all(|unit| leads(one, unit));
        let meant = meaning.clone().prefer(leads_all).all()?;
        let mut hexes = meant.iter().flat_map(|one| self.hexes_of(one)).collect_vec();
        if let [one] = meant[..]
            && leads(one, one)
            && !one.id.eq_ignore_ascii_case(typed)
        {
            let command = one.formation.and_then(|led| self.names.bearer(Scope::Formation(led)));
            hexes.extend(command.into_iter().flat_map(|command| self.hexes_of(command)));
        }
        meant.first().filter(|_| hexes.is_empty()).map_or(Ok(hexes), |one| Err(one.off_map()))
    }

    fn hexes_of(&self, bearer: &Bearer) -> Vec<Hex> {
        if let Named::Place(hex) = bearer.named {
            return vec![hex];
        }
        let is_meant = |unit: &&Counter| unit.id == bearer.id || unit.chain.contains(&bearer.id);
        self.counters.iter().filter(is_meant).flat_map(Counter::covered).collect_vec()
    }

    /// The hexes of troops and objectives, which the map's names keep clear of.
    pub(super) fn occupied(&self) -> SortedSet<Hex> {
        let goals = self.objectives.iter().flat_map(|goal| goal.hexes.iter().copied());
        self.counters.iter().flat_map(Counter::covered).chain(goals).collect()
    }
}

/// Ground that is worth points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// Its name.
    pub name: String,
    /// Its hexes.
    pub hexes: Vec<Hex>,
    /// Who holds it now.
    pub holder: Option<Side>,
}

/// Marked hexsides that are no part of the map, such as a roadblock or breastworks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// What it is.
    pub name: String,
    /// Where it stands.
    pub sides: Vec<(Hex, Direction)>,
}

/// What an [`Arrow`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ArrowKind {
    /// A move that was made.
    Move,
    /// A move in a draft.
    Plan,
    /// A retreat or a rout.
    Retreat,
    /// Musketry or cannon fire.
    Fire,
    /// An assault or a charge.
    Assault,
}

/// A movement or an attack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// What it stands for.
    pub kind: ArrowKind,
    /// Whose troops acted.
    pub side: Side,
    /// Where it starts, each hex that it passes, and where it ends.
    pub path: Vec<Hex>,
}

/// One move or blow, for acting a step out on the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Act {
    /// What it is.
    pub kind: ArrowKind,
    /// The ids of those who go along the path, or who attack.
    pub units: Vec<String>,
    /// Where it starts, each hex that it passes, and where it ends; one hex for a turn on the spot.
    pub path: Vec<Hex>,
    /// The ids of those whom it is aimed at.
    pub struck: Vec<String>,
    /// What came of it, in a word or two; may be empty.
    pub outcome: String,
}

impl Act {
    /// One that is aimed at nobody, and has no outcome.
    pub fn new(kind: ArrowKind, units: Vec<String>, path: Vec<Hex>) -> Act {
        Act { kind, units, path, struck: Vec::new(), outcome: String::new() }
    }
}

/// What one entry of a step's report tells of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    /// The entry's line.
    pub line: String,
    /// Its moves and blows, in order.
    pub acts: Vec<Act>,
}

/// What a [`Zone`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ZoneKind {
    /// The hexes that troops can fire on.
    FieldOfFire,
    /// The hexes in which a leader's troops are in command.
    CommandRadius,
    /// The hexes that a scenario leaves out of play.
    OutOfPlay,
    /// Hexes with tents in them.
    Camp,
}

/// An area to tint or outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zone {
    /// What it stands for.
    pub kind: ZoneKind,
    /// Its hexes, in any order.
    pub hexes: Vec<Hex>,
}

/// The pictures of a rule set. One that is played without a map implements nothing.
pub trait Illustrator: RuleSet {
    /// A position, with no caption and no arrows; none where there is no map.
    fn scene(&self, _position: &Self::Position) -> Option<Scene<'_>> {
        None
    }

    /// The moves, retreats and attacks of a step.
    fn arrows(&self, _step: &Played<'_, Self>) -> Vec<Arrow> {
        Vec::new()
    }

    /// The same and the rides of the staff, under the entries of the report that tell of them.
    fn beats(&self, _step: &Played<'_, Self>) -> Vec<Beat> {
        Vec::new()
    }

    /// Those of these hexes that the mover's enemy could fire on as he stands, each with whether
    /// small arms could, and not only guns.
    fn dangers(&self, _position: &Self::Position, _hexes: &[Hex]) -> Vec<(Hex, bool)> {
        Vec::new()
    }

    /// The field as checked orders would leave it if no die fell: their paths and attacks, with the
    /// mover's fields of fire and command radii.
    fn plan(&self, position: &Self::Position, _orders: &Orders) -> Option<Scene<'_>> {
        self.scene(position)
    }

    /// The hexes between two others that bear on their sight. The two of a pair differ where the
    /// line runs along the side between them.
    fn sight_line(&self, _position: &Self::Position, from: Hex, to: Hex) -> Vec<[Hex; 2]> {
        from.between(to).collect_vec()
    }

    /// How many hexes anyone sees, if the light or the weather sets a limit.
    fn visibility(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// What blocks the sight between two hexes of the map, if anything.
    fn obstacle(&self, position: &Self::Position, from: Hex, to: Hex) -> Option<Obstacle> {
        let scene = self.scene(position)?;
        scene.board.obstacle(from, to, |hex| {
            let there = |unit: &&Counter| unit.covered().any(|covered| covered == hex);
            scene.counters.iter().filter(there).any(|unit| unit.kind.fights())
        })
    }
}
