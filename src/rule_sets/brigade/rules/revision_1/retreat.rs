//! Rule 6.3: retreats. Nobody is asked, so the way is chosen by fixed preferences.

use std::cmp::Reverse;

use super::morale::survivors;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::Body;
use crate::rule_sets::brigade::rules::turn::{Event, Harm, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, movement, special};
use crate::sorted::SortedMap;

/// How much further than ordered a unit goes to find a hex with room.
const OVERSHOOT: u32 = 2;

/// The path of a retreat of so many hexes: shorter if there is no way out, longer if the hexes
/// at its end are full.
fn way_back(
    field: &Field<'_>,
    unit: UnitId,
    start: Hex,
    hexes: u32,
    threats: &[Hex],
    toward: Option<Hex>,
) -> Vec<Hex> {
    let side = field.card(unit).side;
    let danger = |hex: Hex| threats.iter().map(|threat| hex.distance(*threat)).min().unwrap_or(0);
    let open = |from: Hex, way: Direction| {
        let to = from.step(way);
        start.distance(to) > start.distance(from)
            && danger(to) >= danger(from)
            && movement::ground_toll(field, unit, field[unit].form, from, way, false).is_ok()
            && !movement::is_shut_out(field, unit, to)
            && (field.holder(to) == Some(side) || !field.in_enemy_zone(side, to))
    };
    let mut ring: SortedMap<Hex, Vec<Hex>> = SortedMap::from([(start, Vec::new())]);
    let mut best = Vec::new();
    for length in 1..=hexes + OVERSHOOT {
        let mut next = SortedMap::new();
        for (from, path) in &ring {
            for to in
                Direction::ALL.into_iter().filter(|way| open(*from, *way)).map(|way| from.step(way))
            {
                next.entry(to).or_insert_with(|| [&path[..], &[to]].concat());
            }
        }
        let ends = next.iter().filter(|(end, _)| field.fits(&[unit], **end));
        let end = ends.min_by_key(|(end, _)| {
            let pinned = field.in_enemy_zone(side, **end);
            (pinned, Reverse(danger(**end)), toward.map(|goal| goal.distance(**end)))
        });
        if let Some((_, path)) = end {
            best = path.clone();
            if length >= hexes {
                break;
            }
        }
        ring = next;
    }
    best
}

impl Play<'_> {
    /// Each unit of a stack goes back so many hexes from the threats, and its leaders with the top
    /// one.
    pub(super) fn retreat(&mut self, body: &Body, hexes: u32, threats: &[Hex]) {
        if hexes == 0 {
            return;
        }
        let units = survivors(&self.field, body).units;
        // All give way to the same point, so that the stack stays together if it can.
        let toward = units.first().and_then(|top| self.rallying_point(*top));
        let line = units.iter().flat_map(|unit| self.field[*unit].hexes()).collect_vec();
        units.iter().for_each(|unit| self.fall_back(*unit, hexes, threats, toward));
        let refuge = units.iter().find_map(|unit| self.field[*unit].hex);
        if let Some(to) = refuge.filter(|to| *to != body.hex) {
            // An extended line takes along the leaders of every hex that it leaves empty.
            let emptied = |hex: &Hex| *hex != body.hex && self.field.holder(*hex).is_none();
            let others = line.into_iter().filter(emptied).flat_map(|hex| self.field.leaders(hex));
            for leader in body.leaders.iter().copied().chain(others).collect_vec() {
                self.field.put(leader, to);
            }
        }
    }

    /// Where a unit's orders say to fall back to; else to its leader, or to his if he is with it.
    fn rallying_point(&self, unit: UnitId) -> Option<Hex> {
        let field = &self.field;
        let doctrine = self.doctrines.get(&field.card(unit).side);
        let ordered = doctrine.and_then(|doctrine| doctrine.rear(field, unit));
        let mut superiors =
            field.chain(unit).filter_map(|formation| field.headquarters_hex(formation));
        ordered.or_else(|| superiors.find(|hex| field[unit].hexes().all(|own| own != *hex)))
    }

    fn fall_back(&mut self, unit: UnitId, hexes: u32, threats: &[Hex], toward: Option<Hex>) {
        let card = self.field.card(unit);
        let Some(from) = self.field[unit].hex else { return };
        if self.is_lost_in_retreat(unit) {
            return;
        }
        self.field.change(unit, |unit| match unit.form {
            Some(Form::Column) => unit.form = Some(Form::Line),
            Some(Form::Unlimbered) => unit.form = Some(Form::Limbered),
            _ => {}
        });
        if card.is_guns() {
            self.check_gun_loss(unit);
            if self.field[unit].hex.is_none() {
                return;
            }
        }
        let mut path = way_back(&self.field, unit, from, hexes, threats, toward);
        let state = self.field[unit].state;
        if path.len() < hexes as usize && special::has_trains(&self.field, card.side) {
            // Only a rout gets through a road that a train fills.
            self.field.change(unit, |unit| unit.state = State::Routed);
            let through = way_back(&self.field, unit, from, hexes, threats, toward);
            if through.len() > path.len() {
                self.events.push(Event::StateChanged { unit, from: state, to: State::Routed });
                path = through;
            } else {
                self.field.change(unit, |unit| unit.state = state);
            }
        }
        let short = hexes.saturating_sub(path.len() as u32);
        if let Some(&end) = path.last() {
            path.iter().for_each(|hex| self.overrun(unit, *hex));
            // It turns to face what drove it back, unless it joins a stack that has a front.
            let front = self
                .field
                .fighters(end)
                .find(|other| *other != unit && self.field[*other].can_fire());
            let threat = threats.iter().min_by_key(|threat| end.distance(**threat));
            let turned = threat.map(|threat| end.sides_toward(*threat)[0]);
            let facing = front.and_then(|other| self.field[other].facing).or(turned);
            self.field.put(unit, end);
            self.field.change(unit, |unit| unit.facing = facing.or(unit.facing));
            self.occupy(unit, &path);
            self.events.push(Event::Retreated { unit, from, path });
        }
        self.take_casualties(unit, short, Harm::NoWayOut);
    }
}
