//! The army's plan: which commands go together against which ground, and which are kept in hand.

use super::candidate::Candidate;
use super::council::Council;
use super::prices::Gain;
use super::survey::{FRONT, NEIGHBOURHOOD, Prize, ZONE, power_between, power_near, scaled};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::command::{self, Plan, Stage, Task};
use crate::rule_sets::brigade::rules::{FormationId, movement, special};

/// The least gain that is worth an order.
const TRIFLE: Gain = 300;

/// In tenths, the odds at which an attack needs no more troops, and the least at which the nearest
/// commands begin it without the rest.
const AMPLE: u32 = 19;
const ENOUGH: u32 = 13;

/// Commands arrive together if one has no more than this further to go.
const ABREAST: u32 = 10;

/// The delay of an order, as hexes that could be marched meanwhile.
const DELAY: u32 = 15;

/// An attack goes on to so many further objectives, each within `NEXT` hexes of the last.
const SEQUELS: usize = 2;
const NEXT: u32 = 12;

/// Commands that are sent to one prize.
struct Operation {
    prize: usize,
    /// Their numbers among the candidates, the nearest first.
    members: Vec<usize>,
    /// What it should gain, for the time and troops that it takes.
    rate: Gain,
    /// The strength that it is to meet.
    foes: u32,
}

impl Council<'_, '_> {
    /// New orders for those of these free commands that should have one, the most pressing first.
    pub fn plan(&mut self, free: &[FormationId]) -> Vec<(FormationId, Plan)> {
        let mut hand = free.iter().filter_map(|it| Candidate::of(self, *it)).collect_vec();
        let mut orders = Vec::new();
        loop {
            let all = (0..self.prizes.len()).filter_map(|prize| self.operation(prize, &hand));
            let Some(operation) = all.max_by_key(|operation| operation.rate) else { break };
            let members = operation.members.iter().map(|number| &hand[*number]).collect_vec();
            orders.extend(self.orders_for(&operation, &members));
            let goal = self.prizes[operation.prize].hex;
            members.iter().for_each(|it| self.count(it.here, goal, it.power));
            let sent = members.iter().map(|it| it.command).collect_vec();
            hand.retain(|it| !sent.contains(&it.command));
        }
        orders.extend(hand.iter().filter_map(|it| Some((it.command, Plan::of(self.reserve(it)?)))));
        let field = self.field;
        orders.retain(|(command, plan)| self.ledger.task(field, *command) != plan.current(field));
        orders
    }

    /// The half points that turn on the fight for a prize: the ground about it, and for an attack a
    /// share of what it opens the way to.
    fn at_stake(&self, prize: &Prize) -> u32 {
        let alike = self.prizes.iter().filter(|it| it.is_ground() && it.ours == prize.ours);
        let within = |range: u32| -> u32 {
            let near = |it: &&Prize| it.hex.distance(prize.hex) <= scaled(self.field, range);
            alike.clone().filter(near).map(|it| it.worth).sum()
        };
        let beyond = if prize.ours { 0 } else { within(2 * NEIGHBOURHOOD) - within(ZONE) };
        // Enemy troops are worth only the losses that they can be made to take.
        let own = if prize.is_ground() { 0 } else { prize.worth.saturating_sub(1) };
        let worth = own + within(ZONE) + beyond * 3 / 10;
        // Ground may change hands again in the days to come, and losses stay.
        if self.patient && prize.foes > 0 { worth / 2 } else { worth }
    }

    /// The strength that troops from a hex would meet at a prize. Those further off come to the
    /// sound of the guns, and all of them do where there is time.
    fn opposition(&self, from: Hex, prize: &Prize) -> u32 {
        let coming = if self.patient { prize.foes_beyond } else { prize.foes_beyond / 2 };
        let on_the_way = if prize.ours { 0 } else { power_between(self.field, from, prize.hex) };
        (prize.foes + coming).max(on_the_way)
    }

    /// The best that could be done about a prize with the nearest of these commands.
    fn operation(&self, number: usize, hand: &[Candidate]) -> Option<Operation> {
        let (field, prize) = (self.field, &self.prizes[number]);
        let range = |it: &Candidate| it.here.distance(prize.hex);
        let mut able = (0..hand.len()).filter(|it| hand[*it].may_go(self, prize)).collect_vec();
        // A command that is dear for its size counts as further off.
        able.arrange_by(|it| {
            let it = &hand[*it];
            Gain::from(range(it)) + it.fee / 10 / Gain::from(it.power + 1)
        });
        let (worth, foes) =
            (self.at_stake(prize), self.opposition(hand[*able.first()?].here, prize));
        if !prize.ours && prize.attackers > 0 && 10 * prize.attackers >= AMPLE * foes {
            return None;
        }
        // The enemy may not attack at all, and friends under other orders only half join in ours.
        let value = |friends: u32, idle: u32| match prize.ours {
            true => -self.prices.enemy_gain(foes, friends, worth).max(0) / 2,
            false => self.prices.gain(friends - idle / 2, foes, worth),
        };
        let (mut friends, mut idle) =
            (prize.friends, prize.friends.saturating_sub(prize.attackers));
        let mut cost = if prize.ours || prize.attackers > 0 { value(friends, idle) } else { 0 };
        let (about, mut sent, mut best) = (scaled(field, NEIGHBOURHOOD), 0, None::<Operation>);
        for (place, it) in able.iter().map(|number| &hand[*number]).enumerate() {
            match range(it) <= about {
                true => idle = idle.saturating_sub(it.power),
                false => friends += it.power,
            }
            sent += it.power;
            cost += it.fee + if range(it) > about + 2 { it.uncovers } else { 0 };
            let gain = value(friends, idle) - cost;
            let time = Gain::from(range(it) + scaled(field, DELAY));
            let rate = 1_000 * gain / time / Gain::from(sent + self.army + 1);
            let has_odds = prize.ours || 10 * friends >= self.odds() * foes;
            if has_odds && gain >= TRIFLE && best.as_ref().is_none_or(|best| rate > best.rate) {
                best =
                    Some(Operation { prize: number, members: able[..=place].to_vec(), rate, foes });
            }
        }
        best
    }

    /// The orders of an operation. The nearer commands wait for the further, unless they are enough.
    /// The first goes straight at the enemy, and the others for his flank.
    fn orders_for(
        &self,
        operation: &Operation,
        members: &[&Candidate],
    ) -> Vec<(FormationId, Plan)> {
        let (field, prize) = (self.field, &self.prizes[operation.prize]);
        let range = |it: &Candidate| it.here.distance(prize.hex);
        let order = |(place, it): (usize, &&Candidate)| {
            let hold = Plan::of(prize.task(scaled(field, ZONE)));
            // Ground that the enemy is nearer to has to be won before it can be held.
            if prize.ours && command::vet(field, self.ledger, it.command, &hold).is_ok() {
                return Some((it.command, hold));
            }
            let (abreast, behind): (Vec<&Candidate>, Vec<_>) = members
                .iter()
                .partition(|other| range(other) <= range(it) + scaled(field, ABREAST));
            let power = prize.attackers + abreast.iter().map(|other| other.power).sum::<u32>();
            let is_enough = 10 * power >= self.odds().max(ENOUGH) * operation.foes;
            (prize.ours || behind.is_empty() || is_enough).then_some(())?;
            let is_pinned = prize.foes > 0 && (place > 0 || prize.attackers > 0);
            let via = Vec::from_iter(is_pinned.then(|| self.flank(it.here, prize.hex)).flatten());
            let first = Task::Attack { to: prize.hex, via, intensity: None };
            let sequels = self.sequels(it, prize, power).into_iter().map(Task::attack);
            let stages = [first].into_iter().chain(sequels).map(|task| Stage { start: None, task });
            Some((it.command, Plan(stages.collect_vec())))
        };
        members.iter().enumerate().filter_map(order).collect_vec()
    }

    /// The ground that an attack of that strength goes on to, as a new order would take hours.
    fn sequels(&self, it: &Candidate, first: &Prize, power: u32) -> Vec<Hex> {
        let (field, mut hexes) = (self.field, vec![first.hex]);
        while hexes.len() <= SEQUELS && !it.shy {
            let range = |prize: &Prize| hexes[hexes.len() - 1].distance(prize.hex);
            let follows = |prize: &&Prize| {
                let beaten =
                    if range(prize) > scaled(field, NEIGHBOURHOOD) { first.foes } else { 0 };
                prize.is_ground()
                    && !prize.ours
                    && range(prize) <= scaled(field, NEXT)
                    && hexes.iter().all(|hex| hex.distance(prize.hex) > 1)
                    && 10 * power >= self.odds() * (prize.foes + beaten / 2)
                    && it.may_go(self, prize)
            };
            let next = self.prizes.iter().filter(follows);
            let Some(next) = next.max_by_key(|prize| prize.appeal(3 * range(prize))) else { break };
            hexes.push(next.hex);
        }
        hexes.split_off(1)
    }

    /// A point beside a prize from which to come on it where the enemy is weakest, if that is no
    /// long way round.
    fn flank(&self, from: Hex, to: Hex) -> Option<Hex> {
        let (field, side) = (self.field, self.field.position().side);
        let (aside, rides) = (scaled(field, ZONE + 1), movement::rides(field, to, from));
        let straight = rides.cost(from).filter(|_| from.distance(to) > aside + 2)?;
        let point = |way: Direction| (0..aside).fold(to, |hex, _| hex.step(way));
        let is_open = |hex: &Hex| {
            field.battle.board.in_play(*hex)
                && field.enemy_distance(side, *hex) > scaled(field, 2)
                && from.distance(*hex) <= from.distance(to)
                && from.distance(*hex) + aside > from.distance(to) + 1
        };
        let is_short = |hex: &Hex| {
            let legs = rides.cost(*hex).zip(movement::rides(field, *hex, from).cost(from));
            legs.is_some_and(|(one, other)| one.saturating_add(other) / 3 <= straight / 2)
        };
        let points = Direction::ALL.into_iter().map(point).filter(is_open).filter(is_short);
        points.min_by_key(|hex| power_near(field, side.opponent(), *hex, ZONE))
    }

    /// A command that is not wanted yet comes up behind the heaviest fighting, to be at hand.
    fn reserve(&self, it: &Candidate) -> Option<Task> {
        let (field, side) = (self.field, self.field.position().side);
        let is_wanted = it.guns_only || (!it.shy && (it.large || self.patient));
        (is_wanted && !it.tied && it.fee == 0 && !special::is_timid(field, it.command))
            .then_some(())?;
        let weight = |prize: &&Prize| {
            let strength = prize.foes + prize.foes_beyond / 2 + prize.friends + 10 * prize.worth;
            let aside = self.heart.map_or(0, |heart| heart.distance(prize.hex));
            1_000 * u64::from(strength) / u64::from(aside + scaled(field, FRONT))
        };
        let is_front = |it: &&Prize| it.ours && (it.is_ground() || it.foes + it.foes_beyond > 0);
        let front = self.prizes.iter().filter(is_front).max_by_key(weight)?.hex;
        let about = scaled(field, NEIGHBOURHOOD);
        (it.here.distance(front) > scaled(field, NEIGHBOURHOOD + 3)).then_some(())?;
        let way = movement::rides(field, front, it.here).path(it.here)?;
        let at = way.into_iter().find(|hex| field.enemy_distance(side, *hex) >= about)?;
        (at.distance(it.here) > about && power_between(field, it.here, at) <= it.power / 4)
            .then(|| Task::Defend { at, within: scaled(field, ZONE) })
    }
}
