//! Section 23: close combat.

mod contest;
mod melee;

pub use contest::Odds;

use super::fire::{self, Body, Volley};
use super::morale;
use super::procedures::procedures;
use super::turn::forecast::{self, AssaultForecast};
use super::turn::{Assault, Event, Luck, Play};
use super::{Field, State, Unit, UnitId, fieldworks, leaders, lines, special};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::Choice;
use melee::Melee;

procedures! { assault:
    /// 23.1: whether a unit, gathered in its parent's hex, may start a close combat.
    pub(crate) fn may_assault(field: &Field<'_>, unit: UnitId) -> bool = is_fit;
    /// Units in a hex face the one that they assault. Gives them and the defenders.
    pub(crate) fn form_up(play: &mut Play<'_>, units: &[UnitId], from: Hex, way: Direction)
        -> (Body, Body) = face_the_enemy;
    /// 23.0b: the fire of one side of a close combat on the other, if it has any.
    pub(crate) fn close_volley(field: &Field<'_>, firing: &Body, target: &Body) -> Option<Volley>
        = melee::volley;
    /// 23.0e.
    pub(crate) fn odds(field: &Field<'_>, attackers: &Body, defenders: &Body) -> Odds
        = contest::terms;
    /// What may come of an assault by units that go in by that side of their hex.
    pub(crate) fn forecast(field: &Field<'_>, units: &[UnitId], from: Hex, way: Direction)
        -> Option<AssaultForecast> = forecast::of_melee::<Melee>;
}

/// The parts of a close combat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    DefenceFire,
    AttackFire,
    AttackMorale,
    DefenceMorale,
    Contest,
    /// A beaten defender's additional check.
    Aftermath,
}

/// A close combat under way, which a forecast can take a round at a time.
pub(crate) trait Fight: Clone + PartialEq {
    /// Their order.
    const ROUNDS: [Round; 6];

    fn join(play: &mut Play<'_>, attackers: &Body, defenders: &Body) -> Self;

    /// If the round ends the fight, says whether the attackers are still there to take the hex.
    fn fight(&mut self, play: &mut Play<'_>, round: Round) -> Option<bool>;

    /// Whether neither side has given way.
    fn is_open(&self) -> bool;

    /// A strength that nothing after the fire can use up, so that more of it changes no chance.
    fn ample_strength(&self, play: &mut Play<'_>) -> u32;
}

/// 23.1a, 23.1c and 23.1i: why the part of a unit in that hex may not attack, with the rule.
pub fn unfitness(
    field: &Field<'_>,
    unit: UnitId,
    hex: Hex,
) -> Option<(&'static str, &'static str)> {
    let (card, state) = (field.card(unit), field[unit].wing(hex).state);
    match () {
        () if card.is_guns() => Some(("23.1i", "artillery")),
        () if !card.is_troops() => Some(("23.0", "not a fighting unit")),
        () if state > State::Normal => Some(("23.1a", state.name())),
        () if field.is_wrecked(unit) => Some(("23.1c", "wrecked")),
        () if special::is_spent(field, unit) => Some(("booklet", "worn out")),
        () => None,
    }
}

fn is_fit(field: &Field<'_>, unit: UnitId) -> bool {
    let mut hexes = field[unit].hexes().chain(field[unit].entries.first().copied()).peekable();
    hexes.peek().is_some() && hexes.all(|hex| unfitness(field, unit, hex).is_none())
}

/// These units as they go in from a hex, in the order of their stack.
pub(crate) fn storming_party(field: &Field<'_>, from: Hex, units: &[UnitId]) -> Body {
    let mut body = Body { charging: true, ..fire::body(field, from) };
    body.units.retain(|unit| units.contains(unit));
    body.leaders.retain(|leader| units.contains(leader));
    body
}

/// Whether any of the attackers are left, and the hex is clear for them.
pub(crate) fn may_advance(field: &Field<'_>, attackers: &Body, hex: Hex) -> bool {
    attackers.units.iter().any(|unit| field[*unit].hex.is_some()) && field.holder(hex).is_none()
}

fn face_the_enemy(
    play: &mut Play<'_>,
    units: &[UnitId],
    from: Hex,
    way: Direction,
) -> (Body, Body) {
    for &unit in units {
        play.field.change(unit, |unit| {
            unit.edit_wing(from, |wing| wing.facing = wing.facing.and(Some(way)))
        });
    }
    (storming_party(&play.field, from, units), fire::body(&play.field, from.step(way)))
}

/// Fights a close combat for what these units have in a hex, and says whether they took the next.
pub fn assault(play: &mut Play<'_>, units: &[UnitId], from: Hex, way: Direction) -> bool {
    let hex = from.step(way);
    let (attackers, defenders) = face_the_enemy(play, units, from, way);
    let (taken, course) = play.nested(|play| {
        let stood = match play.luck {
            Luck::Rolled => {
                defenders.units.is_empty() || melee::fight(play, &attackers, &defenders)
            }
            Luck::Steady => false,
            Luck::Hopeful => {
                defenders.units.iter().for_each(|unit| play.field.change(*unit, Unit::remove));
                true
            }
        };
        let left = morale::survivors(&play.field, &attackers);
        let taken = stood && !left.units.is_empty() && play.field.holder(hex).is_none();
        if !defenders.units.is_empty() && play.field.holder(hex).is_none() {
            fieldworks::raze(play, hex, &defenders.units);
        }
        if taken {
            advance(play, &left, hex);
        }
        if play.luck == Luck::Rolled {
            regroup(play, &attackers, &defenders, taken);
        }
        taken
    });
    let (attackers, defenders) = (attackers.units, defenders.units);
    play.events.push(Event::Assault(Box::new(Assault {
        attackers,
        defenders,
        from,
        hex,
        course,
        taken,
    })));
    taken
}

fn advance(play: &mut Play<'_>, attackers: &Body, hex: Hex) {
    play.chain_left = morale::LONGEST_CHAIN;
    for &unit in attackers.units.iter().chain(&attackers.leaders) {
        leaders::overrun(play, unit, hex);
        lines::shift(&mut play.field, unit, attackers.hex, hex);
        play.occupy(unit, &[hex]);
    }
    for &unit in &attackers.units {
        morale::keep_touch(play, unit, hex, None);
    }
    morale::share_state(play, hex);
}

/// 17.2d and 23.0: lines shrink to their strength, and whoever holds the hex turns and restacks.
fn regroup(play: &mut Play<'_>, attackers: &Body, defenders: &Body, taken: bool) {
    for &unit in attackers.units.iter().chain(&defenders.units) {
        lines::shrink(play, unit);
    }
    let holders = if taken { attackers } else { defenders };
    // A defender who was taken in the flank turns square to where the attack came from.
    let flanked = |top: &UnitId| fire::is_flanked(&play.field, *top, defenders.hex, attackers.hex);
    let turns = !taken && play.field.fighters(defenders.hex).next().as_ref().is_some_and(flanked);
    let usual = defenders.hex.side_to(attackers.hex).filter(|_| turns);
    morale::reface(play, &holders.units, defenders.hex, usual);
    for body in [attackers, defenders] {
        if body.units.iter().all(|unit| play.field[*unit].hex.is_none()) {
            leaders::leave_the_fallen(play, body.hex);
        }
        let place = body
            .units
            .iter()
            .find_map(|unit| play.field[*unit].hexes().min_by_key(|at| at.distance(body.hex)));
        place.into_iter().for_each(|hex| restack(play, &body.units, hex));
    }
}

/// 12.1: those told to take the top do. Otherwise the wrecked go under those who are not.
fn restack(play: &mut Play<'_>, units: &[UnitId], hex: Hex) {
    let field = &play.field;
    let old = field.fighters(hex).filter(|unit| units.contains(unit)).collect_vec();
    let told = |unit: &UnitId| play.chooses(*unit, Choice::TakeTop);
    let mut new = old.clone();
    new.arrange_by(|unit| match told(unit) {
        Some(true) => 0,
        _ if field.card(*unit).is_guns() && !field[*unit].among_troops => 4,
        Some(false) => 3,
        None => 1 + u8::from(field.is_wrecked(*unit)),
    });
    let raised = new
        .iter()
        .map(|unit| told(unit) == Some(true) && field.card(*unit).is_guns())
        .collect_vec();
    let top = old.iter().map(|unit| field[*unit].wing(hex).depth).min().unwrap_or(0);
    for ((&unit, raised), place) in new.iter().zip(raised).zip(0..).filter(|_| new != old) {
        play.field.change(unit, |unit| {
            unit.among_troops |= raised;
            unit.edit_wing(hex, |wing| wing.depth = top.saturating_add(place));
        });
    }
}
