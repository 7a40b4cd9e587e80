//! An army that gives ground: when it changes its base, where it falls back to, and how it keeps
//! the road open for its trains.

use super::survey::{
    FRONT, NEIGHBOURHOOD, Prize, PrizeKind, ZONE, is_outmatched, is_spent, power_near,
};
use crate::collect::CollectVec;
use crate::fraction::Vp;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::battle::Objective;
use crate::rule_sets::brigade::rules::command::{self, Ledger, SecretOrder, Task};
use crate::rule_sets::brigade::rules::movement::{self, Ways};
use crate::rule_sets::brigade::rules::special::{self, WayOut};
use crate::rule_sets::brigade::rules::turn::{March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, chain, radius, victory};
use crate::rules::CounterKind;
use crate::sorted::SortedSet;

/// A base is given up once that would take this much from what the enemy's ground is worth.
const SAVING: Vp = Vp::whole(5);

/// With fewer turns left, the trains could not get away.
const TURNS_TO_MOVE_BASE: usize = 80;

/// The worth of a train, in half points.
const TRAIN: u32 = 10;

/// The trains are guarded against any enemy within this range, by commands within it, up to
/// `GUARD` of strength.
const RAID: u32 = 50;
const GUARD: u32 = 300;

/// Their road is guarded against any enemy within this range of it.
const AMBUSH: u32 = 20;

/// The hexes of road in front of a train that it will want in this turn or the next.
const AHEAD: usize = 7;

/// The rear guard stands this far behind the last train.
const REAR_GUARD: u32 = 20;

/// Ground this near an exit is never given up.
const LAST_STAND: u32 = 26;

/// The change of base, when the enemy has taken or threatens enough to make it worth while.
pub(super) fn change_of_base(field: &Field<'_>, ledger: &Ledger) -> Option<SecretOrder> {
    let choice = special::open_choices(field, ledger)
        .into_iter()
        .find(|choice| choice.gives_up.is_some())?;
    let (track, enemy) = (&field.battle.track, field.position().side.opponent());
    let is_lost = |goal: &Objective| {
        victory::owner(field, goal) == Some(enemy)
            || goal.hexes.iter().any(|hex| is_outmatched(field, *hex, FRONT))
    };
    let lost = |decided: &[&String]| -> Vp {
        let stakes = field.battle.objectives.iter().zip(victory::stakes(field, decided));
        stakes.filter(|(goal, _)| is_lost(goal)).filter_map(|(_, vp)| vp).sum()
    };
    let in_time = track.number(field.position().time)? + TURNS_TO_MOVE_BASE <= track.count();
    (in_time && lost(&[]).less(lost(&[&choice.name])) >= SAVING)
        .then(|| SecretOrder::Choose(choice.army, choice.name, String::new()))
}

/// The commands of the side to move, as far as they must give ground.
pub(super) struct Retirement<'c, 'a> {
    field: &'c Field<'a>,
    ledger: &'c Ledger,
    way_out: Option<WayOut>,
}

impl<'c, 'a> Retirement<'c, 'a> {
    pub fn new(field: &'c Field<'a>, ledger: &'c Ledger) -> Self {
        Retirement { field, ledger, way_out: special::way_out(field, ledger) }
    }

    /// Whether the trains no longer need a hex to be held.
    pub fn has_given_up(&self, hex: Hex) -> bool {
        self.way_out.as_ref().is_some_and(|way| {
            let last = way.trains.iter().map(|train| way.range(*train) + REAR_GUARD).max();
            way.range(hex) > last.unwrap_or(0).max(LAST_STAND)
        })
    }

    /// What the trains need held, while any has yet to leave: the place of the last, and the hex
    /// of their road that the enemy is nearest to. If he has cut it there, it is his.
    pub fn baggage(&self) -> Vec<Prize> {
        let (field, side) = (self.field, self.field.position().side);
        let Some(way) = &self.way_out else { return Vec::new() };
        let prize = |hex, range, ours| Prize {
            hex,
            worth: TRAIN * way.trains.len() as u32,
            ours,
            kind: PrizeKind::Baggage,
            foes: power_near(field, side.opponent(), hex, range),
            friends: power_near(field, side, hex, NEIGHBOURHOOD),
            attackers: 0,
            foes_beyond: 0,
        };
        let last = way.trains.iter().max_by_key(|hex| way.range(**hex));
        let road = special::road_ahead(field, way, usize::MAX).into_iter();
        let exposed = road.map(|hex| (field.enemy_distance(side, hex), hex)).min();
        let exposed = exposed.map(|(gap, hex)| prize(hex, AMBUSH, gap > WayOut::HALT));
        last.map(|hex| prize(*hex, RAID, true)).into_iter().chain(exposed).collect_vec()
    }

    /// Whether a timid army's command is on its way to ground that it is to hold.
    pub fn is_under_way(&self, command: FormationId) -> bool {
        let duty = self.ledger.duty(self.field, command);
        let goal = self.field.headquarters_hex(command).and_then(|hex| duty.bound_for(hex));
        special::is_timid(self.field, command)
            && duty.defending
            && goal.is_some_and(|goal| !self.has_given_up(goal))
    }

    /// Where a command falls back to, with the number of that prize; none if it may stay.
    pub fn task_for(&self, command: FormationId, prizes: &[Prize]) -> Option<(usize, Task)> {
        let field = self.field;
        let (here, side) = (field.headquarters_hex(command)?, field.position().side);
        let unguarded = |prize: &Prize| {
            let range = here.distance(prize.hex);
            let (wanted, there) = match prize.ours {
                true => (prize.foes, range <= NEIGHBOURHOOD),
                false => (2 * prize.foes, false),
            };
            prize.kind == PrizeKind::Baggage
                && !there
                && range <= RAID
                && prize.friends < wanted.min(GUARD)
        };
        if let Some(number) =
            prizes.iter().rposition(unguarded).filter(|_| !is_spent(field, command))
        {
            return Some((number, prizes[number].task(ZONE)));
        }
        let outmatched = field.is_night()
            && special::is_timid(field, command)
            && is_outmatched(field, here, FRONT);
        let safe = |prize: &Prize| {
            prize.ours
                && prize.is_ground()
                && here.distance(prize.hex) > FRONT
                && power_near(field, side.opponent(), prize.hex, FRONT) <= prize.friends
        };
        let prizes = prizes.iter().enumerate().filter(|(_, prize)| safe(prize));
        let (number, prize) = match self.has_given_up(here) {
            true => prizes.max_by_key(|(_, prize)| {
                prize.worth * 1_000_000 / (prize.friends + 60) / (here.distance(prize.hex) + 10)
            }),
            false => prizes
                .filter(|(_, prize)| outmatched && prize.worth > 0)
                .min_by_key(|(_, prize)| here.distance(prize.hex)),
        }?;
        Some((number, prize.task(ZONE)))
    }

    /// The command that follows the trains off the map, as brigades there make them count.
    pub fn escort(&self, free: &[FormationId]) -> Option<(FormationId, Task)> {
        let (field, side) = (self.field, self.field.position().side);
        let way = self.way_out.as_ref().filter(|way| way.trains.is_empty())?;
        let is_going = |command: FormationId| {
            let book = self.ledger.book(field, command).into_iter();
            let mut plans = book.flat_map(|book| book.pending().chain(&book.accepted));
            (field.formation(command).side == side && movement::has_left(field, command))
                || plans.any(|plan| matches!(plan.current(field), Some(Task::Leave { .. })))
        };
        if field.battle.roster.formations().any(is_going) {
            return None;
        }
        let sound = |unit: &UnitId| {
            field.card(*unit).kind == CounterKind::Infantry && !field.is_wrecked(*unit)
        };
        let able = free.iter().filter(|command| {
            chain::followers(field, **command).filter(sound).count() > 1
                && !command::is_engaged(field, **command)
        });
        let ways = able.filter_map(|command| {
            let here = field.headquarters_hex(*command)?;
            way.exits.iter().map(|exit| (here.distance(*exit), *command, *exit)).min()
        });
        ways.min().map(|(_, command, to)| (command, Task::Leave { to, via: Vec::new() }))
    }
}

/// Moves whoever stands in the way of the trains aside, and then the trains.
pub(super) fn clear_the_road(rehearsal: &mut Rehearsal<'_>, ledger: &Ledger) {
    let field = rehearsal.field();
    let Some(way) = special::way_out(field, ledger) else { return };
    let road: SortedSet<Hex> = special::road_ahead(field, &way, AHEAD);
    let in_the_way = |unit: &UnitId| {
        special::blocks_trains(field, *unit) && field[*unit].hexes().any(|hex| road.contains(&hex))
    };
    for unit in field.present(field.position().side).filter(in_the_way).collect_vec() {
        let field = rehearsal.field();
        let (ways, Some(here)) = (Ways::of(field, unit), field[unit].hex) else { continue };
        let ends = ways.ends.iter().filter(|end| {
            end.hex != here
                && !road.contains(&end.hex)
                && field.fits(&[unit], end.hex)
                && radius::keeps_radius(field, unit, here, &[end.hex])
        });
        if let Some(end) = ends.min_by_key(|end| end.spent) {
            rehearsal.add(Order::March(March::of(unit, ways.actions(*end)))).ok();
        }
    }
    rehearsal.march_trains();
}
