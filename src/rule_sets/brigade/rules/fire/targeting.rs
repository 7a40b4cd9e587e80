//! 20.3 and section 15: who fires on what. Nobody is asked, so standing orders decide (R3).

use std::cmp::Reverse;

use super::volley::{self, Body, Firer, Shot, Volley};
use super::{massing, supply};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::battle::UNLIMITED_ROUNDS;
use crate::rule_sets::brigade::rules::turn::{Action, Occasion, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, UnitId, morale, special};
use crate::rules::{Choice, CounterKind, Doctrine, Target};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// 20.3e: one of the two attacks that a hex may take in a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Aim {
    hex: Hex,
    /// Whether it is at guns under the top unit.
    at_guns: bool,
}

/// Whether a unit can be named as a target. 25.0 and 28.2e add leaders and wagons that are alone.
pub(crate) fn is_target(field: &Field<'_>, unit: UnitId) -> bool {
    let kind = field.card(unit).kind;
    kind.fights() || (kind != CounterKind::Hq && field.procedures().offers_choices)
}

/// Whether a hex has anything of that side to fire on.
fn holds_target(field: &Field<'_>, side: Side, hex: Hex) -> bool {
    let card = |unit: &UnitId| field.card(*unit);
    let shot_at = |unit: &UnitId| card(unit).kind == CounterKind::Wagon || card(unit).kind.fights();
    let mut targets = field.stack(hex).iter().copied().filter(shot_at).chain(field.leaders(hex));
    targets.next().is_some_and(|unit| card(&unit).side == side)
}

/// 20.3c: whether a hex has guns that only other guns can single out.
pub(crate) fn hides_guns(field: &Field<'_>, hex: Hex) -> bool {
    let mut guns = field.fighters(hex).map(|unit| field.card(unit).is_guns());
    guns.next() == Some(false) && guns.any(|guns| guns)
}

/// Those in a hex, as the target of fire on its top unit or on the guns beneath.
pub fn aimed_at(field: &Field<'_>, hex: Hex, at_guns: bool) -> Body {
    let guns = field.fighters(hex).filter(|unit| at_guns && field.card(*unit).is_guns());
    Body { singled_out: guns.collect_vec(), ..volley::body(field, hex) }
}

/// How far a side's guns fire unbidden.
fn usual_gun_range(field: &Field<'_>, side: Side) -> u32 {
    let table = &field.battle.tables.fire;
    let plenty = supply::rounds(field, side) == UNLIMITED_ROUNDS;
    table.unstinted_gun_range.filter(|_| plenty).unwrap_or(table.usual_gun_range)
}

/// The furthest that a unit fires on a target of its own choosing.
pub(crate) fn chosen_range(field: &Field<'_>, unit: UnitId, doctrine: &Doctrine) -> u32 {
    let ordered = doctrine.range(field, unit);
    let usual = field.card(unit).is_guns().then(|| usual_gun_range(field, field.card(unit).side));
    ordered.or(usual).unwrap_or(u32::MAX).min(volley::longest_range(field, unit))
}

pub(super) fn choose_hex(
    field: &Field<'_>,
    firer: Firer,
    doctrine: &Doctrine,
    spared: &SortedSet<Hex>,
) -> Option<Hex> {
    choose(field, firer, doctrine, |aim| spared.contains(&aim.hex)).map(|aim| aim.hex)
}

/// The first target that a firer was told to fire on and can. Else it takes the nearest, and of
/// those the most exposed; small arms with nothing better take a lone leader or wagon.
fn choose(
    field: &Field<'_>,
    firer: Firer,
    doctrine: &Doctrine,
    spent: impl Fn(Aim) -> bool,
) -> Option<Aim> {
    let (card, range_to) = (field.card(firer.unit), |hex: Hex| firer.from.distance(hex));
    let enemy = card.side.opponent();
    // Guns take the guns of a stack where their fire on its troops would be halved.
    let usually =
        |hex| field.battle.tables.fire.long_range.is_some_and(|long| range_to(hex) >= long);
    let counters = doctrine.chooses(field, firer.unit, Choice::CounterBattery);
    let aim_at = |hex: Hex, named: Option<bool>| {
        let can = card.is_guns() && hides_guns(field, hex);
        let wanted = can && named.or(counters).unwrap_or_else(|| usually(hex));
        let other = (can && named.or(counters).is_none()).then_some(!wanted);
        let mut aims = [wanted].into_iter().chain(other).map(|at_guns| Aim { hex, at_guns });
        aims.find(|aim| !spent(*aim))
            .filter(|_| holds_target(field, enemy, hex) && volley::shot(field, firer, hex).is_ok())
    };
    if let Some((targets, only)) = doctrine.targets(field, firer.unit) {
        let found = targets.iter().find_map(|target| match *target {
            Target::Hex(hex) => aim_at(hex, None),
            Target::Unit(unit) => {
                let aims = field[unit]
                    .hexes()
                    .filter_map(|hex| aim_at(hex, Some(field.card(unit).is_guns())));
                aims.min_by_key(|aim| range_to(aim.hex))
            }
        });
        if found.is_some() || only {
            return found;
        }
    }
    let (preferred, range) =
        (doctrine.preferred(field, firer.unit), chosen_range(field, firer.unit, doctrine));
    let hunts_guns = card.is_guns() && preferred == Some(CounterKind::Artillery);
    let unwanted = |hex: Hex| {
        let other_arm =
            |arm| field.fighters(hex).next().is_some_and(|top| field.card(top).kind != arm);
        preferred.is_some_and(other_arm) && !(hunts_guns && hides_guns(field, hex))
    };
    let near = field.held(enemy).within(firer.from, range);
    let mut near = near.map(|hex| ((unwanted(hex), range_to(hex)), hex)).collect_vec();
    near.sort_unstable();
    // Sight is dear to work out, so it is tried a range at a time.
    let best = near.chunk_by(|one, other| one.0 == other.0).find_map(|alike| {
        let aims = alike.iter().filter_map(|(_, hex)| aim_at(*hex, hunts_guns.then_some(true)));
        aims.min_by_key(|aim| {
            let shots = Vec::from_iter(volley::shot(field, firer, aim.hex));
            Reverse(volley::shifts(field, &shots, aimed_at(field, aim.hex, aim.at_guns)).2.total())
        })
    });
    best.or_else(|| {
        let around = firer.from.within(if card.is_troops() { range } else { 0 });
        let lone =
            around.filter(|hex| !field.stack(*hex).is_empty() && field.holder(*hex).is_none());
        lone.filter_map(|hex| aim_at(hex, None)).min_by_key(|aim| range_to(aim.hex))
    })
}

/// Whether a unit has a target where it stands, at the range that it would choose by itself if
/// rounds were scarce.
pub(crate) fn has_shot(field: &Field<'_>, unit: UnitId) -> bool {
    let firers = field[unit].hexes().flat_map(|hex| volley::firers(field, hex));
    firers.filter(|firer| firer.unit == unit).any(|firer| {
        let target = super::choose_target(field, firer, &Doctrine::default(), &SortedSet::new());
        target
            .is_some_and(|hex| firer.from.distance(hex) <= field.battle.tables.fire.usual_gun_range)
    })
}

/// Whether these shots are enough to be fired, or near enough, or asked for.
pub(crate) fn is_worth_firing(field: &Field<'_>, shots: &[Shot], doctrine: &Doctrine) -> bool {
    let bidden = |shot: &Shot| {
        let unit = shot.firer.unit;
        doctrine.targets(field, unit).is_some() || doctrine.range(field, unit).is_some()
    };
    let enough = shots.iter().map(|shot| shot.points).sum::<FirePoints>()
        >= field.battle.tables.fire.least_volley;
    shots.iter().any(|shot| enough || shot.range <= 1 || bidden(shot))
}

/// All who may fire for a side, in the order of battle.
pub(crate) fn all_firers(field: &Field<'_>, side: Side) -> Vec<Firer> {
    let mut seen = SortedSet::new();
    field
        .held_hexes(side)
        .filter(|hex| seen.insert(*hex))
        .flat_map(|hex| volley::firers(field, hex))
        .filter(|firer| side != field.position.side || !special::is_spent(field, firer.unit))
        .collect_vec()
}

/// The volley of these firers, if it comes to anything. Guns that would go below the rounds that
/// they are to keep hold their fire.
fn volley_of(
    field: &Field<'_>,
    firers: &[Firer],
    target: Body,
    doctrine: &Doctrine,
) -> Option<Volley> {
    let mut loaded = 0;
    let shots = firers.iter().filter_map(|firer| volley::shot(field, *firer, target.hex).ok());
    let shots = shots.filter(|Shot { firer, .. }| {
        let card = field.card(firer.unit);
        let with = loaded + if card.is_guns() { firer.weight.floor() } else { 0 };
        let floor =
            doctrine.rounds_kept(field, firer.unit).filter(|floor| card.is_guns() && *floor > 0);
        let left = u32::from(supply::rounds(field, card.side));
        let fires =
            floor.is_none_or(|floor| left >= u32::from(floor) + supply::rounds_for(field, with));
        loaded = if fires { with } else { loaded };
        fires
    });
    let shots = shots.collect_vec();
    (!shots.is_empty())
        .then(|| volley::work_out(field, shots, target))
        .filter(|volley| volley.points.0 > 0)
}

pub(super) fn foresee(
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

impl Rehearsal<'_> {
    /// The mover's fire as his lines direct it. Those who recover stragglers take no part.
    pub fn own_volleys(&self) -> Vec<Volley> {
        let (mut doctrine, mut resting) = (Doctrine::default(), SortedSet::new());
        for (_, order) in self.orders() {
            match order {
                Order::Doctrine(instruction) => doctrine.add(instruction.clone()),
                Order::March(march) if march.actions.contains(&Action::Recover) => {
                    resting.extend(&march.units);
                }
                _ => {}
            }
        }
        super::likely_volleys(self.field(), self.before.position().side, &doctrine, &resting)
    }
}

/// One side's fire under way: who has yet to fire, and on what.
struct FirePhase<'d> {
    side: Side,
    doctrine: &'d Doctrine,
    firers: Vec<Firer>,
    /// For each target, the numbers of those who have chosen it.
    aimed: SortedMap<Aim, SortedSet<usize>>,
    /// The same choices in their order. Those told to fire first do, and then the nearest targets
    /// are fired on, so that scarce rounds go where they tell.
    queue: SortedSet<(bool, u32, usize, Aim)>,
    /// Those who have to choose before the next volley.
    idle: Vec<usize>,
    fired_on: SortedSet<Aim>,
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
        let (aimed, queue, fired_on) = Default::default();
        FirePhase { side, doctrine, firers, aimed, queue, idle, fired_on }
    }

    fn place(&self, field: &Field<'_>, number: usize, aim: Aim) -> (bool, u32, usize, Aim) {
        let Firer { unit, from, .. } = self.firers[number];
        let first = self.doctrine.chooses(field, unit, Choice::FireFirst) == Some(true);
        (!first, from.distance(aim.hex), number, aim)
    }

    /// Strikes out every choice of that target, and gives who made it.
    fn release(&mut self, field: &Field<'_>, aim: Aim) -> SortedSet<usize> {
        let numbers = self.aimed.remove(&aim).unwrap_or_default();
        for &number in &numbers {
            self.queue.remove(&self.place(field, number, aim));
        }
        numbers
    }

    /// 15.0: whoever aims at one of these hexes chooses again if his target has left it.
    fn look_again(&mut self, field: &Field<'_>, hexes: Vec<Hex>) {
        for hex in hexes {
            let left = [field.holder(hex) != Some(self.side.opponent()), !hides_guns(field, hex)];
            for (at_guns, _) in [false, true].into_iter().zip(left).filter(|(_, left)| *left) {
                let numbers = self.release(field, Aim { hex, at_guns });
                self.idle.extend(numbers);
            }
        }
    }

    fn next_volley(&mut self, field: &Field<'_>) -> Option<Volley> {
        loop {
            for number in std::mem::take(&mut self.idle) {
                let spent = |aim| self.fired_on.contains(&aim);
                if let Some(aim) = choose(field, self.firers[number], self.doctrine, spent) {
                    self.aimed.entry(aim).or_default().insert(number);
                    self.queue.insert(self.place(field, number, aim));
                }
            }
            let &(.., aim) = self.queue.first()?;
            let numbers = self.release(field, aim);
            let mut together = numbers.iter().map(|number| self.firers[*number]).collect_vec();
            let surplus = massing::thin_out(field, &mut together, aim.hex);
            let volley =
                volley_of(field, &together, aimed_at(field, aim.hex, aim.at_guns), self.doctrine);
            if let Some(volley) =
                volley.filter(|volley| is_worth_firing(field, &volley.shots, self.doctrine))
            {
                // Fire on guns at the top of a stack is the one attack on its guns.
                let on_guns =
                    volley.target.struck(field).iter().any(|unit| field.card(*unit).is_guns());
                self.fired_on.extend([aim, Aim { at_guns: aim.at_guns || on_guns, ..aim }]);
                self.idle.extend(
                    numbers.into_iter().filter(|number| surplus.contains(&self.firers[*number])),
                );
                return Some(volley);
            }
        }
    }
}

/// Each result applies at once, and a firer whose target has gone chooses again.
pub(super) fn fire_all(play: &mut Play<'_>, side: Side) {
    let doctrine = play.doctrines.get(&side).cloned().unwrap_or_default();
    let mut busy = play.recovering.clone();
    play.snipe(side, &doctrine, &mut busy);
    let mut phase = FirePhase::new(&play.field, side, &doctrine, &busy);
    while let Some(volley) = phase.next_volley(&play.field) {
        play.field.checkpoint();
        super::resolve(play, volley, Occasion::FirePhase);
        phase.look_again(&play.field, play.field.hexes_disturbed().collect_vec());
    }
    morale::enforce_stacking(play, []);
}

/// 15.0a, 15.0b and 15.0d: the fire that a body would draw from all whose zones cover its hex, or
/// from all near enough if it unlimbers. Those told to hold their fire do.
pub fn reacting(
    field: &Field<'_>,
    target: Body,
    occasion: Occasion,
    doctrine: &Doctrine,
) -> Option<Volley> {
    let (hex, side) = (target.hex, field.card(*target.units.first()?).side);
    let reach = if occasion == Occasion::Unlimbering {
        field.battle.tables.command.engaged_within
    } else {
        1
    };
    let near =
        field.held(side.opponent()).within(hex, reach).flat_map(|from| volley::firers(field, from));
    let willing = |firer: &Firer| {
        doctrine.chooses(field, firer.unit, Choice::React) != Some(false)
            && chosen_range(field, firer.unit, doctrine) >= firer.from.distance(hex)
            && volley::shot(field, *firer, hex).is_ok()
    };
    let mut firers = near.filter(willing).collect_vec();
    massing::thin_out(field, &mut firers, hex);
    volley_of(field, &firers, target, doctrine)
}

/// Rolls that fire. It does not use up the firers' fire phase.
pub(crate) fn react(play: &mut Play<'_>, target: Body, occasion: Occasion) {
    let Some(side) = play.field.holder(target.hex) else { return };
    let unbidden = Doctrine::default();
    let doctrine = play.doctrines.get(&side.opponent()).unwrap_or(&unbidden);
    if let Some(volley) = reacting(&play.field, target, occasion, doctrine) {
        super::resolve(play, volley, occasion);
    }
}
