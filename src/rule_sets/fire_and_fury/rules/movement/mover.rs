//! Rules 4.1 to 4.3 for a unit on the move: what a step costs it, where it must stop, and the search
//! over that. The check of an order and all that look for one ask here, so they cannot disagree.

use std::collections::BTreeMap;

use super::Allowance;
use super::ground::{Gait, Toll};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::Parts;
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::fire_and_fury::rules::tables::Inches;
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Form, maneuver, special};
use crate::rules::UnitId;

/// Why a move ends in a hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// That enemy is next to it.
    Contact(UnitId),
    /// The camp in that hex is to be looted.
    Camp(Hex),
}

/// Why a step cannot be taken.
pub(super) enum Barrier {
    /// The ground, by name.
    Ground(&'static str),
    /// That enemy is in the hex.
    Enemy(UnitId),
}

/// A way that a unit can go this turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// The hexes entered.
    pub path: Vec<Hex>,
    /// What they cost.
    pub cost: Inches,
}

/// A unit with so much to move, in one formation.
pub struct Mover<'f, 'a> {
    field: &'f Field<'a>,
    unit: UnitId,
    gait: Gait<'a>,
    inches: Inches,
    charging: bool,
}

impl<'f, 'a> Mover<'f, 'a> {
    /// A unit as it sets out; `charging` if the move is to end in a charge.
    pub fn new(field: &'f Field<'a>, unit: UnitId, allowance: Allowance, charging: bool) -> Self {
        let gait = field.battle.gait(field.card(unit).arm, allowance.form);
        Mover { field, unit, gait, inches: allowance.inches, charging }
    }

    /// Rule 4.1: what it costs to enter a hex from a neighbour or from off the map, friends in the
    /// way included.
    fn toll(&self, from: Option<Hex>, to: Hex) -> Toll {
        let (field, card) = (self.field, self.field.card(self.unit));
        let mut toll = field.battle.toll(self.gait, from, to);
        toll.passes = field.brigade_at(to).filter(|other| {
            card.arm.is_brigade()
                && *other != self.unit
                && field.card(*other).side == card.side
                && from.and_then(|hex| field.brigade_at(hex)) != Some(*other)
        });
        if toll.passes.is_some() {
            toll.cost += Inches::whole(self.gait.rate.friends.into());
        }
        toll
    }

    /// The price of a step, or what stops it. `way` is the side that it leaves its last hex by, and
    /// none from off the map. The enemy stops none that `strikes` him.
    pub(super) fn step(
        &self,
        way: Option<Direction>,
        to: Hex,
        strikes: bool,
    ) -> Result<Toll, Barrier> {
        let (field, from) = (self.field, way.map(|way| to.step(way.opposite())));
        if let Some(what) = from.zip(way).and_then(|(from, way)| field.battle.barrier(from, way)) {
            return Err(Barrier::Ground(what));
        }
        let hostile = |other: &UnitId| field.card(*other).side != field.card(self.unit).side;
        match field.occupant(to).filter(hostile) {
            Some(enemy) if !strikes => Err(Barrier::Enemy(enemy)),
            _ => Ok(self.toll(from, to)),
        }
    }

    /// What it pays of a toll: the `first` hex of a move never costs more than it has.
    pub(super) fn pays(&self, toll: Toll, first: bool) -> Inches {
        if first { toll.cost.min(self.inches) } else { toll.cost }
    }

    /// Why it can go no further once it has entered a hex.
    pub(super) fn halt(&self, hex: Hex) -> Option<Halt> {
        halt(self.field, self.unit, hex, self.charging)
    }

    /// Spreads out from a hex that has cost so much, as far as a `goal`, which the enemy may hold.
    /// Only a `lawful` search keeps within the move and stops where it must.
    fn search(&self, start: (Hex, Inches), goal: Option<Hex>, lawful: bool) -> Reach {
        let home = self.field[self.unit].hex;
        // The search asks about a hex's six sides together, so a halt is looked for once.
        let (mut latest, mut halted) = (None, false);
        let step = |hex: Hex, way| {
            let (first, to) = (Some(hex) == home, hex.step(way));
            if latest.replace(hex) != Some(hex) {
                halted = lawful && !first && self.halt(hex).is_some();
            }
            let toll = (!halted).then(|| self.step(Some(way), to, Some(to) == goal).ok())??;
            Some(self.pays(toll, first && lawful).0.max(1))
        };
        let budget = if lawful { self.inches.0 } else { u32::MAX };
        let starts = [(start.0, start.1.0)];
        self.field.battle.board.reach_from(&starts, budget, step, |hex| Some(hex) == goal)
    }

    /// The cheapest path between two hexes: one that is short enough and has no halt on it, or else
    /// any, for the rules to say what is wrong with it.
    pub fn likeliest_path(&self, from: Hex, to: Hex) -> Option<Vec<Hex>> {
        let path = |lawful| self.search((from, Inches::default()), Some(to), lawful).path(to);
        path(true).or_else(|| path(false))
    }

    /// The cheapest way to each hex that it can end in, its own included.
    fn routes(&self) -> BTreeMap<Hex, Route> {
        let (field, home) = (self.field, self.field[self.unit].hex);
        let entries = maneuver::entries(field, self.unit).iter().filter(|_| home.is_none());
        let entries = entries
            .filter_map(|&hex| Some((hex, self.pays(self.step(None, hex, false).ok()?, true))));
        let mut routes: BTreeMap<Hex, Route> = BTreeMap::new();
        for start in home.map(|hex| (hex, Inches::default())).into_iter().chain(entries) {
            let reach = self.search(start, None, true);
            let entry = home.is_none().then_some(start.0);
            for &hex in reach.hexes().iter().filter(|hex| field.crowder(self.unit, **hex).is_none())
            {
                let cost = Parts(reach.cost(hex).unwrap_or(0));
                if routes.get(&hex).is_none_or(|known| cost < known.cost) {
                    let path = entry.into_iter().chain(reach.path(hex).unwrap_or_default());
                    routes.insert(hex, Route { path: path.collect_vec(), cost });
                }
            }
        }
        routes
    }
}

/// Rules 4.3 and 9.3: why a unit that enters a hex can go no further.
pub(crate) fn halt(field: &Field<'_>, unit: UnitId, hex: Hex, charging: bool) -> Option<Halt> {
    let card = field.card(unit);
    if card.arm == Arm::Leader {
        return None;
    }
    let mut near = hex.neighbours().filter_map(|next| field.occupant(next));
    let contact = near.find(|other| field.card(*other).side != card.side).map(Halt::Contact);
    contact.or_else(|| {
        special::tempting(field, unit, hex).next().filter(|_| !charging).map(Halt::Camp)
    })
}

/// The cheapest way to each hex that a unit can end in, its own included.
pub(crate) fn routes(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    inches: Inches,
    charging: bool,
) -> BTreeMap<Hex, Route> {
    Mover::new(field, unit, Allowance { form, inches }, charging).routes()
}

/// Every charge that a brigade can make: the way to the hex before the enemy's, at the cost of
/// the whole, and the enemy's hex. The cheapest come first.
pub(crate) fn charges(
    field: &Field<'_>,
    unit: UnitId,
    form: Option<Form>,
    inches: Inches,
) -> Vec<(Route, Hex)> {
    let mover = Mover::new(field, unit, Allowance { form, inches }, true);
    let mut charges = Vec::new();
    for (end, route) in mover.routes() {
        for way in Direction::ALL {
            let hex = end.step(way);
            if inches.0 > 0
                && field.is_hostile(hex, field.card(unit).side)
                && let Ok(toll) = mover.step(Some(way), hex, true)
            {
                let cost = route.cost + mover.pays(toll, route.path.is_empty());
                charges.extend((cost <= inches).then(|| (Route { cost, ..route.clone() }, hex)));
            }
        }
    }
    charges.arrange_by(|(route, hex)| (route.cost, route.path.len(), *hex));
    charges
}
