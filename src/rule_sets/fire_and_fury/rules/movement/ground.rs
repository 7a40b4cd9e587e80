//! Rules 4.1 and 4.2: what ground costs and what it shelters, whoever stands on it.

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, EdgeKind, Hex, Reach};
use crate::rule_sets::fire_and_fury::rules::tables::{Ground, Inches, Rate};
use crate::rule_sets::fire_and_fury::rules::{Arm, Battle, Field, Form};
use crate::rules::UnitId;

/// How a unit travels in some formation.
#[derive(Clone, Copy)]
pub struct Gait<'a> {
    /// Its row of the movement table.
    pub rate: &'a Rate,
    by_road: bool,
}

/// The price of entering one hex.
#[derive(Clone, Copy, Debug)]
pub struct Toll {
    /// The whole of it.
    pub cost: Inches,
    /// The ground that is paid for.
    pub ground: &'static str,
    /// Whether a stream is forded.
    pub fords: bool,
    /// The friendly brigade that is passed through.
    pub passes: Option<UnitId>,
}

impl Battle {
    fn ground(&self, hex: Hex) -> Ground {
        let terrain = self.board.cell(hex).map(|cell| cell.terrain);
        terrain.and_then(|kind| self.tables.ground.terrain.get(&kind)).copied().unwrap_or_default()
    }

    /// What shelters a hex: its works, or else its terrain.
    pub fn shelter(&self, hex: Hex) -> (&'static str, Ground) {
        let Some(cell) = self.board.cell(hex) else { return ("", Ground::default()) };
        let features = &self.tables.ground.features;
        let works = cell.features().find_map(|kind| Some((kind.name(), *features.get(&kind)?)));
        works.unwrap_or((cell.terrain.name(), self.ground(hex)))
    }

    /// Rule 4.2: why nobody can stand in a hex.
    pub fn impassable(&self, hex: Hex) -> Option<&'static str> {
        match self.board.cell(hex) {
            None => Some("the edge of the map"),
            Some(cell) => self.ground(hex).impassable.then(|| cell.terrain.name()),
        }
    }

    /// Rule 4.2: why nobody can leave a hex by that side.
    pub fn barrier(&self, from: Hex, way: Direction) -> Option<&'static str> {
        let side = self.board.cell(from).map(|cell| cell.side(way)).unwrap_or_default();
        let deep = side.water.filter(|water| *water != EdgeKind::Stream && side.crossing.is_none());
        self.impassable(from.step(way)).or(deep.map(EdgeKind::name))
    }

    /// How an arm travels in a formation.
    pub fn gait(&self, arm: Arm, form: Option<Form>) -> Gait<'_> {
        let movement = &self.tables.movement;
        let rate = match (arm, form) {
            (Arm::Infantry, _) | (_, Some(Form::Dismounted)) => &movement.foot,
            (Arm::Battery, _) => &movement.guns,
            _ => &movement.horse,
        };
        Gait { rate, by_road: matches!(form, None | Some(Form::March | Form::Limbered)) }
    }

    /// Rule 4.1: the price of the ground alone, in entering a hex from a neighbour or from off the
    /// map.
    pub fn toll(&self, gait: Gait<'_>, from: Option<Hex>, to: Hex) -> Toll {
        let cell = self.board.cell(to);
        let side = from.and_then(|from| Some(cell?.side(to.side_to(from)?)));
        let road = side.map_or(cell.is_some_and(|cell| cell.on_road()), |side| side.road.is_some());
        let (ground, factor) = match cell {
            _ if road && gait.by_road => ("road", gait.rate.road),
            Some(cell) if self.ground(to).rough => (cell.terrain.name(), gait.rate.rough),
            _ => ("open ground", Inches::whole(1)),
        };
        let wet = side.is_some_and(|side| side.water.is_some() && side.crossing.is_none());
        let fords = wet && !(road && gait.by_road);
        let mut cost = self.tables.hex_cost(factor);
        if fords {
            cost += Inches::whole(gait.rate.ford.into());
        }
        Toll { cost, ground, fords, passes: None }
    }

    /// How far the hexes around are from a goal over the bare ground, out as far as `until`.
    pub fn distances(&self, gait: Gait<'_>, goal: Hex, until: Option<Hex>) -> Reach {
        let step = |hex: Hex, way| {
            let open = self.barrier(hex, way).is_none();
            open.then(|| self.toll(gait, Some(hex.step(way)), hex).cost.0)
        };
        self.board.reach_until(goal, u32::MAX, step, |hex| Some(hex) == until)
    }

    /// Rule 3.2: the hexes within a leader's reach, riding with no gain from roads.
    pub fn command_radius(&self, leader: Hex) -> Reach {
        let gait = self.gait(Arm::Leader, None);
        let radius = Inches::whole(self.tables.maneuver.command_radius.into());
        let open = Inches::whole(self.tables.hex.into());
        self.board.reach(leader, radius.0, |hex, way| {
            let toll = self.toll(gait, Some(hex), hex.step(way));
            self.barrier(hex, way).is_none().then(|| toll.cost.max(open).0)
        })
    }
}

/// The cover that at least half of a unit's hexes have.
pub(crate) fn cover(field: &Field<'_>, unit: UnitId) -> (&'static str, Ground) {
    let mut all = field[unit].hexes().map(|hex| field.battle.shelter(hex)).collect_vec();
    all.arrange_by(|(name, ground)| (ground.fire, -i32::from(ground.charge), *name));
    all.get(all.len().saturating_sub(1) / 2).copied().unwrap_or_default()
}
