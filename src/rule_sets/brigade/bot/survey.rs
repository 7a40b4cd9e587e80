//! How things stand: the strength of each side about a hex, and the ground that is worth a fight.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{self, Task};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, State, Status, UnitId, chain, movement, victory,
};
use crate::side::Side;
use crate::sorted::SortedSet;

/// Troops within this range of a hex count in the fight for it.
pub(super) const NEIGHBOURHOOD: u32 = 6;

/// Troops within this range of a command are on its front.
pub(super) const FRONT: u32 = 14;

/// How far a formation that is sent to hold a hex may range from it.
pub(super) const ZONE: u32 = 4;

/// The worth of ground that decides the battle without points.
const TESTED: u32 = 8;

/// A command is spent with no more than this share of its troops to count on, in percent.
const SPENT: u32 = 50;

/// Ground that is worth a fight.
pub(super) struct Prize {
    pub hex: Hex,
    /// In half points: what the score would swing by.
    pub worth: u32,
    pub ours: bool,
    pub kind: PrizeKind,
    /// The enemy's strength around it.
    pub foes: u32,
    /// Our strength around it or on its way there.
    pub friends: u32,
    /// The part of that which is to attack it.
    pub attackers: u32,
    /// The enemy's strength further out, less what our own troops there would keep busy.
    pub foes_beyond: u32,
}

/// What a prize is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PrizeKind {
    Ground,
    Troops,
    Baggage,
}

impl Prize {
    pub fn is_ground(&self) -> bool {
        self.kind == PrizeKind::Ground
    }

    /// How strongly it draws troops who have so far to go.
    pub fn appeal(&self, range: u32) -> u32 {
        self.worth * 1_000 / (range + 10)
    }

    /// The order to take it, or to hold it `within` that range if it is ours.
    pub fn task(&self, within: u32) -> Task {
        match self.ours {
            true => Task::Defend { at: self.hex, within },
            false => Task::attack(self.hex),
        }
    }
}

/// A range in hexes of the brigade rules' map, on this one. Small arms carry as far on any.
pub(super) fn scaled(field: &Field<'_>, hexes: u32) -> u32 {
    hexes * field.battle.tables.command.engaged_within.clamp(2, 8) / 2
}

/// The strength of a unit that can still be counted on.
pub(super) fn power(field: &Field<'_>, unit: UnitId) -> u32 {
    let spent = field.is_wrecked(unit) || field[unit].state == State::Routed;
    if spent { field.strength(unit) / 3 } else { field.strength(unit) }
}

pub(super) fn power_near(field: &Field<'_>, side: Side, hex: Hex, range: u32) -> u32 {
    let near = field.held(side).within(hex, scaled(field, range));
    let units: SortedSet<_> = near.flat_map(|hex| field.fighters(hex)).collect();
    units.into_iter().map(|unit| power(field, unit)).sum()
}

/// The enemy's strength along the straight way from one hex to another.
pub(super) fn power_between(field: &Field<'_>, from: Hex, to: Hex) -> u32 {
    let on_the_way = |hex: Hex| from.distance(hex) + hex.distance(to) <= from.distance(to) + 2;
    let foes = field.present(field.position().side.opponent());
    foes.filter(|unit| field[*unit].hex.is_some_and(on_the_way))
        .map(|unit| power(field, unit))
        .sum()
}

/// Whether the enemy is the stronger within that range of a hex.
pub(super) fn is_outmatched(field: &Field<'_>, hex: Hex, range: u32) -> bool {
    let side = field.position().side;
    power_near(field, side.opponent(), hex, range) > power_near(field, side, hex, range)
}

/// The objectives, and where each command stands, as losses score too.
pub(super) fn prizes(field: &Field<'_>, side: Side, decided: &[&String]) -> Vec<Prize> {
    let stakes = field.battle.objectives.iter().zip(victory::stakes(field, decided));
    let objectives = stakes.filter_map(|(objective, stake)| {
        let (owner, worth) = (victory::owner(field, objective), |side| {
            objective.worth.get(&side).map_or(0, |vp| vp.0)
        });
        let wanted = |hex: &&Hex| field.position().control.get(*hex) != Some(&side);
        let hex = objective.hexes.iter().find(wanted).or(objective.hexes.first())?;
        let theirs = if owner.is_some() { worth(side.opponent()) } else { 0 };
        // Ground that is worth no points is there because an outcome or a count turns on it.
        let tested = stake.is_none() && objective.worth.values().all(|vp| vp.0 == 0);
        let points = worth(side) + theirs + stake.unwrap_or_default().0;
        Some((*hex, if tested { TESTED } else { points }, owner == Some(side), PrizeKind::Ground))
    });
    let commands = Side::ARMIES.into_iter().flat_map(|side| command::commands(field, side));
    let commands = commands.filter_map(|command| {
        let troops = chain::followers(field, command).filter(|unit| field.card(*unit).is_troops());
        let ours = field.formation(command).side == side;
        Some((
            field[troops.max_by_key(|unit| power(field, *unit))?].hex?,
            1,
            ours,
            PrizeKind::Troops,
        ))
    });
    let beyond = |side, hex| {
        power_near(field, side, hex, 2 * NEIGHBOURHOOD)
            - power_near(field, side, hex, NEIGHBOURHOOD)
    };
    let prize = |(hex, worth, ours, kind)| Prize {
        hex,
        worth,
        ours,
        kind,
        foes: power_near(field, side.opponent(), hex, NEIGHBOURHOOD),
        friends: power_near(field, side, hex, NEIGHBOURHOOD),
        attackers: 0,
        foes_beyond: beyond(side.opponent(), hex).saturating_sub(beyond(side, hex) / 2),
    };
    objectives.chain(commands).filter(|(_, worth, ..)| *worth > 0).map(prize).collect_vec()
}

/// The hex that troops with no order yet would do best to head for.
pub(super) fn likely_goal(field: &Field<'_>, from: Hex) -> Option<Hex> {
    let prizes = prizes(field, field.position().side, &[])
        .into_iter()
        .filter(|prize| prize.is_ground() || !prize.ours);
    prizes.max_by_key(|prize| prize.appeal(from.distance(prize.hex))).map(|prize| prize.hex)
}

pub(super) fn power_of(field: &Field<'_>, command: FormationId) -> u32 {
    chain::followers(field, command).map(|unit| power(field, unit)).sum()
}

/// The range from a command's foremost unit to the enemy.
pub(super) fn gap_of(field: &Field<'_>, command: FormationId) -> Option<u32> {
    chain::followers(field, command).map(|unit| field.gap_to_enemy(unit)).min()
}

/// The share of a command's troops that can still be counted on, in percent. Its guns are left out:
/// they cannot take ground.
pub(super) fn freshness(field: &Field<'_>, command: FormationId) -> u32 {
    let fought = |unit: &UnitId| matches!(field[*unit].status, Status::Present | Status::Gone);
    let troops = field.members(command).filter(|unit| field.card(*unit).is_troops());
    let own = troops.filter(fought).filter(|unit| chain::command_of(field, *unit) == Some(command));
    let (left, printed) = own.fold((0, 0), |(left, printed), unit| {
        let present = if field[unit].hex.is_some() { power(field, unit) } else { 0 };
        (left + present, printed + u32::from(field.card(unit).strength))
    });
    100 * left / printed.max(1)
}

pub(super) fn is_spent(field: &Field<'_>, command: FormationId) -> bool {
    freshness(field, command) <= SPENT
}

/// The turns still to be played after this one.
pub(super) fn turns_left(field: &Field<'_>) -> usize {
    let track = &field.battle.track;
    track.count().saturating_sub(track.number(field.position().time).unwrap_or(0))
}

/// The strength of all of a side's troops on the map.
pub(super) fn power_of_side(field: &Field<'_>, side: Side) -> u32 {
    let troops = field.present(side).filter(|unit| field.card(*unit).is_troops());
    troops.map(|unit| power(field, unit)).sum()
}

/// The prize that is nearest to all the others, each counted by its worth.
pub(super) fn heart(prizes: &[Prize]) -> Option<Hex> {
    let spread = |hex: &Hex| {
        prizes.iter().map(|prize| u64::from(prize.worth * hex.distance(prize.hex))).sum::<u64>()
    };
    prizes.iter().map(|prize| prize.hex).min_by_key(spread)
}

/// The nearest hex by a leader's ride that is so far from the enemy, and has none of him between.
pub(super) fn rear(field: &Field<'_>, here: Hex, clear: u32) -> Option<Hex> {
    let side = field.position().side;
    let step = |from: Hex, way| {
        let risk = scaled(field, 2).saturating_sub(field.enemy_distance(side, from.step(way)));
        movement::ride_cost(field, from, way).map(|cost| cost + 4 * risk)
    };
    let is_clear = |hex: Hex| field.enemy_distance(side, hex) >= clear;
    let ride = field.battle.board.reach_until(here, 8 * clear, step, is_clear);
    ride.hexes().last().copied().filter(|hex| is_clear(*hex))
}
