//! What losses cost in this scenario, so that a fight can be weighed against the ground it is for.

use super::survey::power;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::forecast;
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, chain, victory};
use crate::rules::CounterKind;
use crate::side::Side;

/// Prices and gains are in thousandths of the half points in which ground is valued.
pub(super) type Gain = i64;
const MILLS: u64 = 1_000;

/// In tenths, the attacker's strength that it takes to match a point of the defender's.
const DEFENCE: u64 = 14;

/// In tenths, how much of the strength that is beaten in a fight ends wrecked.
const WRECKED: u64 = 7;

/// What each side gives the other for a point of strength that is fought until it is wrecked.
pub(super) struct Prices {
    own: u64,
    enemy: u64,
    cavalry: u64,
}

impl Prices {
    /// As the side to move sees them.
    pub fn of(field: &Field<'_>) -> Prices {
        let (side, score) = (field.position().side, victory::score(field).vp);
        let price = |side: Side, arm: CounterKind| {
            let sound = |unit: &UnitId| field.card(*unit).kind == arm && !field.is_wrecked(*unit);
            let units = field.present(side).filter(sound).collect_vec();
            let strength: u32 = units.iter().map(|unit| power(field, *unit)).sum();
            let points = victory::score(&forecast::with_wrecked(field, &units)).vp.abs_diff(score);
            2 * MILLS * u64::from(points) / u64::from(strength.max(1))
        };
        Prices {
            own: price(side, CounterKind::Infantry),
            enemy: price(side.opponent(), CounterKind::Infantry),
            cavalry: price(side, CounterKind::Cavalry),
        }
    }

    /// Whether a unit is cavalry that costs far more than any infantry that it could trade blows with.
    pub fn is_too_dear(&self, field: &Field<'_>, unit: UnitId) -> bool {
        field.card(unit).kind == CounterKind::Cavalry && self.cavalry > 2 * self.own.max(self.enemy)
    }

    /// Whether all of a command's troops are too dear to fight.
    pub fn is_shy(&self, field: &Field<'_>, command: FormationId) -> bool {
        let mut troops = chain::followers(field, command)
            .filter(|unit| field.card(*unit).is_troops())
            .peekable();
        troops.peek().is_some() && troops.all(|unit| self.is_too_dear(field, unit))
    }

    /// What it costs to have so much strength wrecked, in half points.
    pub fn of_losing(&self, strength: u32) -> u32 {
        u32::try_from(self.own * u64::from(strength) / MILLS).unwrap_or(u32::MAX)
    }

    /// The gain that so many victory points are.
    pub fn of_points(points: u32) -> Gain {
        (2 * MILLS * u64::from(points)) as Gain
    }

    /// What an attack at these strengths should gain, with ground of that worth at stake.
    pub fn gain(&self, friends: u32, foes: u32, worth: u32) -> Gain {
        outcome([friends, foes], [self.own, self.enemy], worth)
    }

    /// The same for the enemy, if he attacks.
    pub fn enemy_gain(&self, foes: u32, friends: u32, worth: u32) -> Gain {
        outcome([foes, friends], [self.enemy, self.own], worth)
    }
}

/// The attacker's gain. Each pair has his figure first.
fn outcome(strengths: [u32; 2], prices: [u64; 2], worth: u32) -> Gain {
    let ([attack, defence], ground) = (strengths.map(u64::from), MILLS * u64::from(worth));
    if attack == 0 || defence == 0 {
        return if attack == 0 { 0 } else { ground as Gain };
    }
    let (engaged, held) = (attack.min(defence), (defence * DEFENCE).div_ceil(10));
    let lost = (engaged * held / attack).min(attack);
    let taken = (engaged * attack / held).min(defence);
    // Numbers tell by their square.
    let chance = 100 * attack * attack / (attack * attack + held * held);
    (ground * chance / 100 + WRECKED * prices[1] * taken / 10) as Gain
        - (WRECKED * prices[0] * lost / 10) as Gain
}
