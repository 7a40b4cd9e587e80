//! Rule 4.8: who fires on which hex in a fire phase.

use std::cmp::Reverse;

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::{
    self, Body, Firer, Shot, Volley, all_firers, chosen_range, is_worth_firing, volley,
};
use crate::rule_sets::brigade::rules::turn::{Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, UnitId};
use crate::rules::{Doctrine, Target};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// Whether a side's instructions leave its guns a round for this firer.
fn may_spend_round(field: &Field<'_>, firer: Firer, doctrine: &Doctrine, promised: usize) -> bool {
    let card = field.card(firer.unit);
    let floor = doctrine.rounds_kept(field, firer.unit);
    !card.is_guns()
        || usize::from(fire::rounds(field, card.side)) > usize::from(floor.unwrap_or(0)) + promised
}

/// The hex that a firer fires on, of those not in `spared`: the first that it was told to and
/// can, or else the best it has.
pub(super) fn choose_target(
    field: &Field<'_>,
    firer: Firer,
    doctrine: &Doctrine,
    spared: &SortedSet<Hex>,
) -> Option<Hex> {
    let enemy = field.card(firer.unit).side.opponent();
    let open = |hex: &Hex| {
        field.holder(*hex) == Some(enemy)
            && !spared.contains(hex)
            && fire::shot(field, firer, *hex).is_ok()
    };
    if let Some((targets, only)) = doctrine.targets(field, firer.unit) {
        let found = targets.iter().find_map(|target| match target {
            Target::Hex(hex) => Some(*hex).filter(open),
            Target::Unit(unit) => {
                field[*unit].hexes().filter(open).min_by_key(|hex| firer.from.distance(*hex))
            }
        });
        if found.is_some() || only {
            return found;
        }
    }
    let preferred = doctrine.preferred(field, firer.unit);
    let range = chosen_range(field, firer.unit, doctrine);
    let unwanted = |hex: Hex| {
        preferred.is_some_and(|arm| {
            field.fighters(hex).next().is_some_and(|top| field.card(top).kind != arm)
        })
    };
    let near = field.held(enemy).within(firer.from, range);
    let mut near = near.map(|hex| ((unwanted(hex), firer.from.distance(hex)), hex)).collect_vec();
    near.sort_unstable();
    // Sight is dear to work out, so it is tried a range at a time.
    near.chunk_by(|one, other| one.0 == other.0).find_map(|alike| {
        alike.iter().map(|(_, hex)| *hex).filter(open).min_by_key(|hex| {
            let volley = volley(
                field,
                fire::shot(field, firer, *hex).into_iter().collect_vec(),
                fire::body(field, *hex),
            );
            Reverse(volley.shifts.total())
        })
    })
}

/// The shots of these firers at a hex. Guns in one hex share a round; once the rounds that may
/// be spent run out, the rest hold their fire.
fn shots(field: &Field<'_>, firers: &[Firer], target: Hex, doctrine: &Doctrine) -> Vec<Shot> {
    let mut loaded = SortedSet::new();
    let mut has_round = |firer: &&Firer| {
        !field.card(firer.unit).is_guns()
            || loaded.contains(&firer.from)
            || (may_spend_round(field, **firer, doctrine, loaded.len())
                && loaded.insert(firer.from))
    };
    firers
        .iter()
        .filter(&mut has_round)
        .filter_map(|firer| fire::shot(field, *firer, target).ok())
        .collect_vec()
}

/// The volleys that a side would fire as things stand, if no target gave way and the `resting`
/// held their fire.
pub(super) fn likely_volleys(
    field: &Field<'_>,
    side: Side,
    doctrine: &Doctrine,
    resting: &SortedSet<UnitId>,
) -> Vec<Volley> {
    let mut phase = FirePhase::new(field, side, doctrine, resting);
    let mut volleys = std::iter::from_fn(|| phase.next_volley(field)).collect_vec();
    volleys.arrange_by(|volley| volley.target.hex);
    volleys
}

/// One side's fire under way: who has yet to fire, and on what.
struct FirePhase<'d> {
    side: Side,
    doctrine: &'d Doctrine,
    firers: Vec<Firer>,
    /// For each target, the numbers of those who have chosen it.
    aimed: SortedMap<Hex, SortedSet<usize>>,
    /// The same choices by range and number. The nearest targets come first, so that scarce rounds
    /// go where they tell.
    queue: SortedSet<(u32, usize, Hex)>,
    /// Those who have to choose before the next volley.
    idle: Vec<usize>,
    fired_on: SortedSet<Hex>,
}

impl<'d> FirePhase<'d> {
    fn new(
        field: &Field<'_>,
        side: Side,
        doctrine: &'d Doctrine,
        resting: &SortedSet<UnitId>,
    ) -> Self {
        let mut firers = all_firers(field, side);
        firers.retain(|firer| !resting.contains(&firer.unit));
        let idle = (0..firers.len()).collect_vec();
        FirePhase {
            side,
            doctrine,
            firers,
            aimed: SortedMap::new(),
            queue: SortedSet::new(),
            idle,
            fired_on: SortedSet::new(),
        }
    }

    /// Strikes out every choice of that target, and gives who made it.
    fn release(&mut self, hex: Hex) -> SortedSet<usize> {
        let numbers = self.aimed.remove(&hex).unwrap_or_default();
        for &number in &numbers {
            self.queue.remove(&(self.firers[number].from.distance(hex), number, hex));
        }
        numbers
    }

    /// Whoever aims at one of these hexes chooses again if the enemy has left it.
    fn look_again(&mut self, field: &Field<'_>, hexes: Vec<Hex>) {
        for hex in hexes {
            if field.holder(hex) != Some(self.side.opponent()) {
                let numbers = self.release(hex);
                self.idle.extend(numbers);
            }
        }
    }

    fn next_volley(&mut self, field: &Field<'_>) -> Option<Volley> {
        loop {
            for number in self.idle.drain(..) {
                let firer = self.firers[number];
                if let Some(hex) = choose_target(field, firer, self.doctrine, &self.fired_on) {
                    self.aimed.entry(hex).or_default().insert(number);
                    self.queue.insert((firer.from.distance(hex), number, hex));
                }
            }
            let &(.., hex) = self.queue.first()?;
            let numbers = self.release(hex);
            let mut together = numbers.iter().map(|number| self.firers[*number]).collect_vec();
            let surplus = fire::thin_out(field, &mut together, hex);
            let shots = shots(field, &together, hex, self.doctrine);
            if is_worth_firing(field, &shots, self.doctrine) {
                self.fired_on.insert(hex);
                self.idle.extend(
                    numbers.into_iter().filter(|number| surplus.contains(&self.firers[*number])),
                );
                return Some(volley(field, shots, fire::body(field, hex)));
            }
        }
    }
}

impl Play<'_> {
    /// Rule 4.1: one side's fire. Each result applies at once, and a firer whose target has gone
    /// chooses again.
    pub(super) fn fire_phase(&mut self, side: Side) {
        let doctrine = self.doctrines.get(&side).cloned().unwrap_or_default();
        let mut busy = self.recovering.clone();
        self.snipe(side, &doctrine, &mut busy);
        let mut phase = FirePhase::new(&self.field, side, &doctrine, &busy);
        while let Some(volley) = phase.next_volley(&self.field) {
            self.field.checkpoint();
            self.fire(volley, Occasion::FirePhase);
            phase.look_again(&self.field, self.field.hexes_disturbed().collect_vec());
        }
    }

    /// Rule 3.4: all whose zone of control covers a unit's hex fire on that unit, unless told to
    /// hold their fire.
    pub(super) fn fire_from_zone(&mut self, unit: UnitId, hex: Hex, occasion: Occasion) {
        let field = &self.field;
        let side = field.card(unit).side;
        let doctrine = self.doctrines.get(&side.opponent()).cloned().unwrap_or_default();
        let firers = field.controllers(side, hex).filter_map(|(enemy, from)| {
            fire::firers(field, from).into_iter().find(|firer| firer.unit == enemy)
        });
        let mut firers =
            firers.filter(|firer| chosen_range(field, firer.unit, &doctrine) > 0).collect_vec();
        fire::thin_out(field, &mut firers, hex);
        let shots = shots(field, &firers, hex, &doctrine);
        if !shots.is_empty() && field[unit].hex == Some(hex) {
            let volley = volley(field, shots, Body { units: vec![unit], ..fire::body(field, hex) });
            self.fire(volley, occasion);
        }
    }
}
