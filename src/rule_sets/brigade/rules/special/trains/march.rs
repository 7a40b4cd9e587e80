//! How an army's trains march: by the better roads, well apart, and each filling the road around
//! it.

use super::base_rule;
use super::change_of_base::ChangeOfBase;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{CrossingKind, Direction, Hex, Reach, RoadKind};
use crate::rule_sets::brigade::rules::command::Ledger;
use crate::rule_sets::brigade::rules::movement::{self, Toll};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, UnitId};
use crate::sorted::SortedSet;

/// What a side knows of its own change of base.
pub struct WayOut {
    /// Where each train is that has yet to leave; the depot until they form.
    pub trains: Vec<Hex>,
    /// Where they may leave the map.
    pub exits: Vec<Hex>,
    formed: bool,
}

impl WayOut {
    /// A train that marches by itself enters no hex this near to the enemy.
    pub const HALT: u32 = 2;

    /// How far a hex is from the nearest exit.
    pub fn range(&self, hex: Hex) -> u32 {
        self.exits.iter().map(|exit| exit.distance(hex)).min().unwrap_or(0)
    }
}

/// The mover's change of base, once he has chosen it.
pub(crate) fn way_out(field: &Field<'_>, ledger: &Ledger) -> Option<WayOut> {
    let (rule, base) = base_rule(field).filter(|(rule, _)| ledger.marks.contains_key(&rule.id))?;
    let formed = field.position.flags.contains(&rule.id) || !ledger.trains.is_empty();
    let hidden = ledger.trains.iter().filter(|train| !train.left).map(|train| train.hex);
    let trains = base.standing(field).chain(hidden).chain((!formed).then_some(base.depot));
    Some(WayOut { trains: trains.collect_vec(), exits: base.exits.clone(), formed })
}

/// So many hexes of the road in front of each train, with those beside them that it needs empty.
pub(crate) fn road_ahead(field: &Field<'_>, way: &WayOut, hexes: usize) -> SortedSet<Hex> {
    let Some((_, base)) = base_rule(field).filter(|_| way.formed) else {
        return SortedSet::new();
    };
    let ahead = |train: &Hex| base.road_to(field, *train, &way.exits).0.into_iter().take(hexes);
    let needed = |hex: Hex| {
        hex.within(base.needs_clear_road.into()).filter(move |near| fills(field, hex, *near))
    };
    way.trains.iter().flat_map(ahead).flat_map(needed).collect()
}

/// Whether a unit keeps a train out of its hex.
pub(crate) fn blocks_trains(field: &Field<'_>, unit: UnitId) -> bool {
    let card = field.card(unit);
    !card.kind.is_staff()
        && !card.train
        && base_rule(field).is_some_and(|(_, base)| base.guard != Some(unit))
}

/// Whether a train in one hex takes up another: its own, and each road hex beside it.
pub(super) fn fills(field: &Field<'_>, train: Hex, hex: Hex) -> bool {
    hex == train
        || (hex.distance(train) == 1
            && field.battle.board.cell(hex).is_some_and(|cell| cell.on_road()))
}

/// The steps by road from one hex to another, or 3 if there are that many or more.
fn road_steps(field: &Field<'_>, from: Hex, to: Hex) -> u32 {
    let joined = |one: Hex, other: Hex| {
        one.side_to(other).is_some_and(|way| movement::hexside(field, one, way).road.is_some())
    };
    match from.distance(to) {
        0 => 0,
        1 if joined(from, to) => 1,
        1 | 2 if from.neighbours().any(|between| joined(from, between) && joined(between, to)) => 2,
        _ => 3,
    }
}

impl ChangeOfBase {
    /// What the road out of a hex costs a train; none if it is no road for one.
    pub(super) fn toll(&self, field: &Field<'_>, from: Hex, way: Direction) -> Option<Toll> {
        let side = movement::hexside(field, from, way);
        side.road.filter(|road| matches!(road, RoadKind::Main | RoadKind::Road))?;
        let road = movement::road_toll(field, &field.battle.tables.movement.wagon, from, way)?;
        let (more, why) = match side.crossing {
            Some(CrossingKind::Bridge) => (self.bridge, "bridge"),
            Some(CrossingKind::Ford) => (self.ford, "ford"),
            None => (Mp::default(), ""),
        };
        Some(Toll { cost: road.cost + more, reasons: [road.reasons[0], why, "", "", ""], ..road })
    }

    /// Whether a train could march out of a hex.
    pub(super) fn is_road(&self, field: &Field<'_>, hex: Hex) -> bool {
        Direction::ALL.into_iter().any(|way| self.toll(field, hex, way).is_some())
    }

    /// What keeps a train from a step while the others stand in those hexes. One that is too near
    /// another already, as when they first form, may only draw away from it.
    fn hindrance(
        &self,
        field: &Field<'_>,
        [from, to]: [Hex; 2],
        mut others: impl Iterator<Item = Hex>,
    ) -> Option<&'static str> {
        let crowds = |other: Hex| {
            let steps = road_steps(field, to, other);
            steps < 3 && steps <= road_steps(field, from, other)
        };
        let is_ours = |unit: &UnitId| field.card(*unit).side == self.side;
        let is_taken = |hex: Hex| {
            fills(field, to, hex)
                && !fills(field, from, hex)
                && field.stack(hex).iter().any(|unit| is_ours(unit) && blocks_trains(field, *unit))
        };
        if field.stack(to).iter().any(|unit| blocks_trains(field, *unit)) {
            Some("a train shares a hex with nobody but its guard")
        } else if self.needs_clear_road && to.neighbours().any(is_taken) {
            Some("a train needs the road hexes beside it to be empty of all but its guard")
        } else {
            others.any(crowds).then_some("two road hexes must lie between one train and the next")
        }
    }

    /// The price of a step for a train on the map, or why it cannot take it.
    pub(super) fn step(
        &self,
        field: &Field<'_>,
        train: UnitId,
        from: Hex,
        way: Direction,
    ) -> Result<Toll, String> {
        let toll = self
            .toll(field, from, way)
            .ok_or("a train keeps to roads, and off trails and railroads")?;
        let others = self
            .trains
            .iter()
            .filter(|other| **other != train)
            .filter_map(|other| field[*other].hex);
        self.hindrance(field, [from, from.step(way)], others)
            .map_or(Ok(toll), |why| Err(why.to_owned()))
    }

    /// The cheapest road to any of the goals, and what each hex of it costs; empty if none leads
    /// there.
    fn road_to(&self, field: &Field<'_>, from: Hex, goals: &[Hex]) -> (Vec<Hex>, Reach) {
        let step = |hex, way| self.toll(field, hex, way).map(|toll| toll.cost.0);
        let roads =
            field.battle.board.reach_until(from, u32::MAX, step, |hex| goals.contains(&hex));
        let goal = roads.hexes().last().filter(|hex| goals.contains(hex));
        (goal.and_then(|goal| roads.path(*goal)).unwrap_or_default(), roads)
    }

    /// One turn's march by the cheapest road to any of the goals, stopping well short of the enemy.
    pub(super) fn next_hexes(
        &self,
        field: &Field<'_>,
        from: Hex,
        goals: &[Hex],
        others: &[Hex],
    ) -> Vec<Hex> {
        let (path, roads) = self.road_to(field, from, goals);
        let mut march: Vec<Hex> = Vec::new();
        for to in path {
            let here = march.last().copied().unwrap_or(from);
            let affordable = march.is_empty() || roads.cost(to) <= Some(self.allowance.0);
            let clear = field.enemy_distance(self.side, to) > WayOut::HALT
                && field.stack(to).iter().all(|unit| field.card(*unit).side == self.side);
            if !affordable
                || !clear
                || self.hindrance(field, [here, to], others.iter().copied()).is_some()
            {
                break;
            }
            march.push(to);
        }
        march
    }
}

impl Rehearsal<'_> {
    /// Sends each of the mover's trains that has no move yet toward the nearest exit, and gives
    /// their lines.
    pub fn march_trains(&mut self) -> Vec<March> {
        let base =
            base_rule(self.field()).filter(|(_, base)| base.side == self.field().position.side);
        let Some((_, base)) = base else { return Vec::new() };
        let mut marches = Vec::new();
        for &train in &base.trains {
            let field = self.field();
            let Some(from) = field[train].hex else { continue };
            let others = base.trains.iter().filter(|other| **other != train);
            let others = others.filter_map(|other| field[*other].hex).collect_vec();
            let path = base.next_hexes(field, from, &base.exits, &others);
            let exit = base.exits.contains(path.last().unwrap_or(&from)).then_some(Action::Exit);
            let actions = (!path.is_empty())
                .then_some(Action::Move(path))
                .into_iter()
                .chain(exit)
                .collect_vec();
            let march = March::of(train, actions);
            if !march.actions.is_empty() && self.add(Order::March(march.clone())).is_ok() {
                marches.push(march);
            }
        }
        marches
    }
}
