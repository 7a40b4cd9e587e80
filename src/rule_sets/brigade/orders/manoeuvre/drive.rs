//! Moves a manoeuvre's units one by one: headquarters first, so that each radius is known before
//! anyone has to keep it.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::course::{ALERT, costs_to, most_central, start};
use super::places::Place;
use super::{Pace, Posture};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex, Reach};
use crate::rule_sets::brigade::rules::command::{Ledger, Leeway};
use crate::rule_sets::brigade::rules::movement::{self, End, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, UnitId, chain, radius};
use crate::rules::CounterKind;
use crate::sorted::{SortedMap, SortedSet};

/// The best ends that are tried before a unit is left where it is.
const TRIES: usize = 120;

/// How many more ends are tried once the rules have refused one.
const RETRIES: usize = 2;

/// A manoeuvre under way.
pub(super) struct Drive<'r, 'a> {
    rehearsal: &'r mut Rehearsal<'a>,
    ledger: Option<&'r Ledger>,
    /// The facing that was ordered.
    facing: Option<Direction>,
    /// The units that have yet to move.
    waiting: SortedMap<UnitId, Place>,
    /// What it costs each kind of unit to reach a place at a pace.
    pulls: SortedMap<(Hex, Pace, CounterKind), Reach>,
    /// The troops behind whom the sheltered keep.
    line: Vec<UnitId>,
    made: Vec<March>,
}

impl<'r, 'a> Drive<'r, 'a> {
    pub fn new(
        rehearsal: &'r mut Rehearsal<'a>,
        ledger: Option<&'r Ledger>,
        facing: Option<Direction>,
        waiting: SortedMap<UnitId, Place>,
    ) -> Self {
        let fit = waiting
            .iter()
            .filter(|(unit, place)| !place.sheltered && rehearsal.field().card(**unit).is_troops());
        let line = fit.map(|(unit, _)| *unit).collect_vec();
        Drive {
            line,
            rehearsal,
            ledger,
            facing,
            waiting,
            pulls: SortedMap::new(),
            made: Vec::new(),
        }
    }

    /// Moves them all, and gives the lines.
    pub fn run(mut self) -> Vec<March> {
        self.touch_base();
        let field = self.rehearsal.field();
        let mut queue = self.waiting.iter().map(|(unit, place)| (*unit, *place)).collect_vec();
        queue.arrange_by(|&(unit, place)| {
            let (card, range) = (
                field.card(unit),
                start(field, unit, place.hex).map(|hex| hex.distance(place.hex)),
            );
            let turn = match card.kind {
                CounterKind::Hq | CounterKind::Leader
                    if !radius::rides_with_troops(field, unit) =>
                {
                    0
                }
                // In a column the guns keep their place on the road.
                CounterKind::Artillery if place.pace == Pace::Advance => 2,
                _ if place.sheltered => 2,
                CounterKind::Infantry | CounterKind::Cavalry | CounterKind::Artillery => 1,
                _ => 3,
            };
            let rank = (turn == 0)
                .then(|| (Reverse(field.formation(card.formation).level), Reverse(card.kind)));
            // In falling back, those behind make room first.
            let depth = (place.pace == Pace::FallBack).then(|| Reverse(field.gap_to_enemy(unit)));
            (turn, rank, depth, range, card.kind)
        });
        for (unit, _) in queue {
            self.place_leaders_of(unit);
            self.go(unit, &[]);
        }
        self.made
    }

    /// 10.0a: a leader with a new order takes it to his headquarters before the troops move.
    fn touch_base(&mut self) {
        let (Some(ledger), field) = (self.ledger, self.rehearsal.commanded()) else { return };
        let brings_order = |unit: &UnitId| {
            chain::command_of(&field, *unit).is_some_and(|command| {
                field.formation(command).leader == Some(*unit)
                    && field.headquarters(command) != Some(*unit)
                    && ledger.book(&field, command).is_some_and(|book| book.unimplemented)
            })
        };
        let leaders = self.waiting.keys().copied().filter(brings_order).collect_vec();
        if !leaders.is_empty() {
            let among = |unit| leaders.contains(&unit);
            self.made.extend(ledger.compel_among(self.rehearsal, &SortedSet::new(), &among));
            self.waiting.retain(|unit, _| !self.rehearsal.has_moved(*unit));
        }
    }

    /// 25.5: from the top down, each leader over a unit who rides with his troops goes with
    /// the one of them that is best placed to command from.
    fn place_leaders_of(&mut self, unit: UnitId) {
        let mut leaders = self.riders(unit);
        while let Some(leader) = leaders.pop() {
            let Some(escort) =
                self.waiting.contains_key(&leader).then(|| self.escort(leader)).flatten()
            else {
                continue;
            };
            let riders = self.riders(escort);
            self.go(escort, &riders);
            for rider in riders {
                match self.rehearsal.field()[escort].hex {
                    Some(hex) if self.waiting.remove(&rider).is_some() => self.ride(rider, hex),
                    _ => {}
                }
            }
        }
    }

    /// The leaders over a fighting unit who ride with their troops and have yet to move, lowest first.
    fn riders(&self, unit: UnitId) -> Vec<UnitId> {
        let field = self.rehearsal.field();
        let leaders = field.chain(unit).filter_map(|formation| field.formation(formation).leader);
        let rides = |leader: &UnitId| {
            self.waiting.contains_key(leader) && radius::rides_with_troops(field, *leader)
        };
        leaders.filter(|_| field.card(unit).kind.fights()).filter(rides).collect_vec()
    }

    fn escort(&self, leader: UnitId) -> Option<UnitId> {
        let (field, Place { hex: place, pace, .. }) =
            (self.rehearsal.field(), *self.waiting.get(&leader)?);
        let (from, ride) =
            (start(field, leader, place)?, movement::allowance(field, leader, None).floor() / 2);
        let members = field.members(field.card(leader).formation);
        let near = |unit: &UnitId| {
            start(field, *unit, place).is_some_and(|hex| hex.distance(from) <= ride)
        };
        let mut units =
            members.filter(|unit| field.card(*unit).kind.fights()).filter(near).collect_vec();
        if units.iter().any(|unit| field.card(*unit).is_troops()) {
            units.retain(|unit| field.card(*unit).is_troops());
        }
        if units.iter().any(|unit| self.line.contains(unit)) {
            units.retain(|unit| self.waiting.get(unit).is_none_or(|it| !it.sheltered));
        }
        // One whom a later line may move would carry the leader off with it.
        let settled =
            |unit: &UnitId| self.waiting.contains_key(unit) || self.rehearsal.has_moved(*unit);
        if units.iter().any(settled) {
            units.retain(settled);
        }
        let marches =
            |unit: &UnitId| self.waiting.get(unit).is_some_and(|it| it.pace == Pace::March);
        if pace == Pace::March && units.iter().all(marches) {
            // The head of a column must move first, or it would block the road for the rest.
            let range = |unit: &UnitId| {
                Some(start(field, *unit, place)?.distance(self.waiting.get(unit)?.hex))
            };
            return units.into_iter().min_by_key(|unit| range(unit).unwrap_or(u32::MAX));
        }
        let bound = |unit: UnitId| {
            Some((unit, self.waiting.get(&unit).map(|it| it.hex).or(field[unit].hex)?))
        };
        most_central(&units.into_iter().filter_map(bound).collect_vec()).map(|(unit, _)| unit)
    }

    fn ride(&mut self, leader: UnitId, to: Hex) {
        let field = self.rehearsal.field();
        let actions = keeps_radius(field, leader, to).then(|| Ways::to(field, leader, to));
        if let Some(actions) = actions.flatten().filter(|actions| !actions.is_empty()) {
            self.add(March::of(leader, actions));
        }
    }

    fn add(&mut self, march: March) -> bool {
        let added = self.rehearsal.add(Order::March(march.clone())).is_ok();
        self.made.extend(added.then_some(march));
        added
    }

    /// What it costs units like this one to reach its place, from wherever they are.
    fn pull(&mut self, unit: UnitId, place: Place) -> (Hex, Pace, CounterKind) {
        let field = self.rehearsal.field();
        let key = |unit: UnitId, place: &Place| (place.hex, place.pace, field.card(unit).kind);
        self.pulls.entry(key(unit, &place)).or_insert_with_key(|own| {
            let alike = self.waiting.iter().filter(|(other, to)| key(**other, to) == *own);
            let starts = alike.filter_map(|(other, _)| start(field, *other, place.hex)).collect();
            costs_to(field, movement::gait(field, unit, place.pace.form(own.2)), place.hex, starts)
        });
        key(unit, &place)
    }

    /// The range from the enemy that a unit is to end beyond.
    fn clearance(&self, unit: UnitId, place: Place) -> u32 {
        let field = self.rehearsal.field();
        let musketry = field.battle.tables.command.engaged_within;
        let front = || self.line.iter().map(|unit| field.gap_to_enemy(*unit)).min().unwrap_or(0);
        match place.pace {
            Pace::FallBack => {
                let ordered = field.enemy_distance(field.card(unit).side, place.hex);
                // Guns that stopped to unlimber would be left in front.
                let least = if field.card(unit).is_guns() {
                    ALERT
                } else {
                    field.gap_to_enemy(unit).min(ALERT)
                };
                least.max(musketry).min(ordered.saturating_sub(1))
            }
            _ if place.sheltered => front().min(ALERT).max(musketry),
            _ => 0,
        }
    }

    /// Moves one unit to the best end that the rules allow it and the leaders who ride with it.
    fn go(&mut self, unit: UnitId, riders: &[UnitId]) {
        let Some(&place) = self.waiting.get(&unit) else { return };
        let pull = self.pull(unit, place);
        self.waiting.remove(&unit);
        let mut refused = Vec::new();
        while let Some(hex) =
            self.try_end(unit, riders, (place, pull), &refused).filter(|_| refused.len() < RETRIES)
        {
            refused.push(hex);
        }
    }

    /// Tries the best end that has not been refused, and gives its hex if the rules refuse it too.
    fn try_end(
        &mut self,
        unit: UnitId,
        riders: &[UnitId],
        (place, pull): (Place, (Hex, Pace, CounterKind)),
        refused: &[Hex],
    ) -> Option<Hex> {
        let field = self.rehearsal.field();
        let from = start(field, unit, place.hex)?;
        // Guns that the troops leave in a zone of control must risk limbering there.
        let caught = place.pace == Pace::FallBack
            && field.card(unit).is_guns()
            && field.gap_to_enemy(unit) <= 1;
        let ways = if caught { Ways::all(field, unit) } else { Ways::of(field, unit) };
        let (posture, clear) = (Posture::of(field, unit, from), self.clearance(unit, place));
        let lag = |end: &End| {
            let stays = (field[unit].hex == Some(end.hex)).then_some(u32::MAX / 4);
            Some(self.pulls[&pull].cost(end.hex).or(stays)?.saturating_mul(2))
        };
        let settled = |other| !self.waiting.contains_key(&other);
        let ends = ways
            .best_first(lag, |end| posture.faults(*end, place.pace, place.last, clear, settled));
        let leeway = Leeway::of(self.rehearsal, self.ledger, unit);
        let obeys = |end: End, wings: &[Hex]| {
            let entry = ways.actions(end).into_iter().find_map(|action| match action {
                Action::Enter(hex) => Some(hex),
                _ => None,
            });
            let path = entry.into_iter().chain(ways.path(end)).collect_vec();
            let wings =
                if path.is_empty() && wings.is_empty() { &field[unit].extension } else { wings };
            leeway.may_end(&path, &[&[end.hex], wings].concat())
        };
        // The unit's own leader gives it its radius, so he must be able to join it.
        let distant = riders.first().filter(|rider| field[**rider].hex != field[unit].hex);
        let rides = OnceCell::new();
        let joins = |rider: &UnitId, to: Hex| {
            rides.get_or_init(|| Ways::of(field, *rider)).ends.iter().any(|end| end.hex == to)
        };
        let is_led =
            |to: Hex| distant.is_none_or(|rider| keeps_radius(field, unit, to) || joins(rider, to));
        let allowed = |end: &End| {
            let moves = field[unit].hex != Some(end.hex);
            let in_radius = || keeps_radius(field, riders.last().copied().unwrap_or(unit), end.hex);
            // 21.2: a newcomer would spoil a friend's recovery.
            let resting = &self.rehearsal.steady.recovering;
            let has_room = || {
                field.fits(&[unit], end.hex)
                    && !(field.card(unit).kind.fights()
                        && field.fighters(end.hex).any(|other| resting.contains(&other)))
            };
            (!moves || (has_room() && in_radius() && is_led(end.hex))) && obeys(*end, &[])
        };
        let end = ends.take(TRIES).filter(|end| !refused.contains(&end.hex)).find(allowed)?;
        let went =
            (from != end.hex).then(|| place.heading.unwrap_or(from.sides_toward(end.hex)[0]));
        let heading = went.or(field[unit].facing);
        let facing = self.facing.or(posture.best_facing(end.hex, heading)).or(heading);
        let mut stances = posture.stances(end, facing.unwrap_or(Direction::E), place.axis);
        stances.retain(|stance| match stance.last() {
            Some(Action::Extend(wings)) => obeys(end, wings),
            _ => true,
        });
        drop(leeway);
        // A rider from another hex comes on a line of his own.
        let aboard = |rider: &UnitId| {
            field[*rider].hex == field[unit].hex && field[unit].hex != Some(end.hex)
        };
        let party = [unit].into_iter().chain(riders.iter().copied().filter(aboard)).collect_vec();
        let way = ways.actions(end);
        for units in [party, vec![unit]] {
            for stance in &stances {
                // A stance that says where the line extends to need not be told twice.
                let spreads = matches!(stance.last(), Some(Action::Extend(_)));
                let way = &way[..way.len() - usize::from(spreads && !end.is_gathered())];
                let actions = [way, stance].concat();
                if actions.is_empty()
                    || self.add(March { condition: None, units: units.clone(), actions })
                {
                    units.iter().for_each(|unit| _ = self.waiting.remove(unit));
                    return None;
                }
            }
        }
        Some(end.hex)
    }
}

/// 10.5a, which does not bind a unit on the turn that it enters.
fn keeps_radius(field: &Field<'_>, unit: UnitId, to: Hex) -> bool {
    field[unit].hex.is_none_or(|from| radius::keeps_radius(field, unit, from, &[to]))
}
