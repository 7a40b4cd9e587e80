//! Getting out of a fight that can only cost points,
//! by an order or by an emergency retreat.

use std::cmp::Reverse;

use super::prices::Prices;
use super::staff::ride;
use super::survey::{
    FRONT, NEIGHBOURHOOD, Prize, ZONE, gap_of, is_spent, power_between, power_near, power_of, rear,
    scaled, turns_left,
};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::{Manoeuvre, Pace};
use crate::rule_sets::brigade::rules::command::{self, Task};
use crate::rule_sets::brigade::rules::movement::Ways;
use crate::rule_sets::brigade::rules::turn::{Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, FormationId, chain, rally};
use crate::sorted::SortedSet;

/// With fewer turns left, a command would lose more in breaking off than it could get back.
const WORTH_WHILE: usize = 4;

/// A command that withdraws makes for an objective, if a safe one is within this range.
const FALLING_BACK: u32 = 30;

/// The commands of the side to move that are better off out of the line.
pub(super) struct Withdrawal<'c, 'a> {
    pub field: &'c Field<'a>,
    pub prices: &'c Prices,
}

impl Withdrawal<'_, '_> {
    /// Whether a command has more to lose where it is than the ground there is worth.
    fn is_wanted(&self, command: FormationId, here: Hex, prizes: &[Prize]) -> bool {
        let field = self.field;
        if self.prices.is_shy(field, command) {
            return true;
        }
        let men = chain::followers(field, command).filter(|unit| field.card(*unit).is_troops());
        let men = men.map(|unit| field.strength(unit) + rally::recoverable(field, unit)).sum();
        let guarded = prizes.iter().filter(|prize| {
            prize.ours && prize.is_ground() && here.distance(prize.hex) <= scaled(field, ZONE)
        });
        is_spent(field, command)
            && self.prices.of_losing(men) > guarded.map(|prize| prize.worth).sum()
    }

    /// The order that takes a command to the rear; none if it may stay.
    pub fn task_for(&self, command: FormationId, prizes: &[Prize]) -> Option<Task> {
        let (field, here) = (self.field, self.field.headquarters_hex(command)?);
        let rest = field.battle.tables.recovery.enemy_distance.min(FRONT);
        let wanted = gap_of(field, command)? < rest
            && turns_left(field) >= WORTH_WHILE
            && self.is_wanted(command, here, prizes);
        let side = field.position().side;
        let clear = rest + scaled(field, ZONE);
        let is_safe = |hex: &Hex| {
            field.enemy_distance(side, *hex) >= clear
                && here.distance(*hex) <= scaled(field, FALLING_BACK)
                && power_between(field, here, *hex) == 0
        };
        // It is safest among friends.
        let havens =
            prizes.iter().filter(|prize| (prize.is_ground() || prize.ours) && is_safe(&prize.hex));
        let safety = |prize: &&Prize| {
            let [friends, foes] =
                [side, side.opponent()].map(|side| power_near(field, side, prize.hex, FRONT));
            1_000 * (friends + 50) / (foes + 200) / (here.distance(prize.hex) + FALLING_BACK / 2)
        };
        let ground = || havens.max_by_key(safety).map(|prize| prize.hex);
        let at = wanted.then(|| ground().or_else(|| rear(field, here, clear)))??;
        Some(Task::Defend { at, within: scaled(field, ZONE) / 2 })
    }

    /// 10.4: sounds the retreat of each command that cannot wait for an order, and makes its moves
    /// and those of any that has no choice. Gives the commands that have gone.
    pub fn flee(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: &command::Ledger,
    ) -> SortedSet<FormationId> {
        let (field, side) = (self.field, self.field.position().side);
        let mut commands = command::commands(field, side);
        commands.retain(|command| ledger.may_retreat(field, *command));
        commands.retain(|command| {
            command::forced_retreat(field, *command).is_some()
                || (self.is_beset(*command) && rehearsal.add(Order::Retreat(*command)).is_ok())
        });
        let least = field.battle.tables.command.emergency_retreat;
        for &command in &commands {
            let ends = field.headquarters(command).zip(field.headquarters_hex(command));
            let Some((hq, here)) = ends else { continue };
            ride(rehearsal, None, hq, |field, end| {
                let gap = field.enemy_distance(side, end.hex).min(least.saturating_add(ZONE));
                (here.distance(end.hex) < least, Reverse(gap))
            });
            let to = rehearsal.field()[hq].hex.unwrap_or(here);
            Manoeuvre::of(command, to, Pace::March).carry_out(
                rehearsal,
                None,
                &SortedSet::from([hq]),
            );
        }
        commands.into_iter().collect()
    }

    /// Whether a command is too dear to fight, is about to be caught, and has room to run. Others
    /// lose more stragglers by such a retreat than they save.
    fn is_beset(&self, command: FormationId) -> bool {
        let (field, side) = (self.field, self.field.position().side);
        let ends = field.headquarters(command).zip(field.headquarters_hex(command));
        let Some((hq, here)) = ends else { return false };
        let is_way_out = |hex: Hex| {
            here.distance(hex) >= field.battle.tables.command.emergency_retreat
                && field.enemy_distance(side, hex)
                    > field.enemy_distance(side, here).saturating_add(2)
        };
        self.prices.is_shy(field, command)
            && gap_of(field, command).is_some_and(|gap| gap <= scaled(field, 2))
            && 2 * power_near(field, side.opponent(), here, NEIGHBOURHOOD)
                > power_of(field, command)
            && Ways::of(field, hq).ends.iter().any(|end| is_way_out(end.hex))
    }
}
