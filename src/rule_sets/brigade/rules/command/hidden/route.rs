//! Page 30: the way that a hidden march takes, the hex that blocks it, and the points that it may
//! therefore spend.

use super::HiddenMarch;
use crate::collect::CollectVec;
use crate::fraction::{Mp, Parts};
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{
    Burst, Field, FormationId, UnitId, chain, movement, radius, sight,
};
use crate::rules::CounterKind;
use crate::sorted::SortedSet;

/// How a hidden march would go as things stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// From its headquarters through the points of its order, by the quickest way.
    pub hexes: Vec<Hex>,
    /// The first of them that is blocked.
    pub blocked: Option<Hex>,
    /// The points that it may spend.
    pub burst: Burst,
    /// The place among the hexes that the saved points bring its headquarters to.
    pub halt: usize,
    /// The points that it passes. The last is as far as its head can get, or is blocked.
    pub waypoints: Vec<Hex>,
}

/// Pages 30 and 31: whether a hex is among the enemy's pickets, or in sight of his units or leaders
/// within twenty hexes, on the brigade maps.
fn is_blocked(field: &Field<'_>, hex: Hex) -> bool {
    let (side, pickets) = (field.position.side, field.battle.tables.command.engaged_within);
    let sees = |from: Hex| {
        from.distance(hex) <= pickets.saturating_mul(10)
            && sight::check_visibility(field, from.distance(hex)).is_ok()
            && sight::obstacle(field, Some(side.opponent()), from, hex).is_none()
    };
    let mut watchers = field.present(side.opponent()).filter(|unit| {
        let kind = field.card(*unit).kind;
        kind.fights() || kind == CounterKind::Leader
    });
    field.enemy_distance(side, hex) <= pickets || watchers.any(|unit| field[unit].hexes().any(sees))
}

fn step_cost(field: &Field<'_>, from: Hex, way: Direction) -> Option<u32> {
    movement::step_cost(field, &field.battle.tables.movement.column, from, way)
}

/// What a column has paid on reaching each of these hexes from the first.
fn costs(field: &Field<'_>, hexes: &[Hex]) -> Vec<Mp> {
    let steps = hexes.windows(2).map(|pair| {
        let way = pair[0].side_to(pair[1])?;
        step_cost(field, pair[0], way).or_else(|| movement::ride_cost(field, pair[0], way))
    });
    let totals = steps.scan(Mp::default(), |total, step| {
        *total += Parts(step.unwrap_or(0));
        Some(*total)
    });
    [Mp::default()].into_iter().chain(totals).collect_vec()
}

/// R3: the open way between the ends of a stretch, if it is no more than a turn's march longer.
fn detour(field: &Field<'_>, stretch: &[Hex]) -> Option<Vec<Hex>> {
    let (&from, &to) = stretch.first().zip(stretch.last())?;
    let most = *costs(field, stretch).last()? + field.battle.tables.movement.column.allowance;
    let step =
        |hex: Hex, way| step_cost(field, hex, way).filter(|_| !is_blocked(field, hex.step(way)));
    field.battle.board.reach_until(from, most.0, step, |hex| hex == to).path(to)
}

fn nearest(hexes: &[Hex], hex: Hex) -> (u32, usize) {
    let ranges = hexes.iter().enumerate().map(|(place, on)| (on.distance(hex), place));
    ranges.min().unwrap_or((0, 0))
}

impl Route {
    /// The range from a hex to the route, and the nearest place on it.
    pub fn nearest(&self, hex: Hex) -> (u32, usize) {
        nearest(&self.hexes, hex)
    }

    pub(super) fn of(field: &Field<'_>, command: FormationId, march: &HiddenMarch) -> Route {
        let Some(start) = field.headquarters_hex(command) else { return Route::default() };
        let points = march.terms().map(|(task, _)| task.hexes()).unwrap_or_default();
        let mut hexes = vec![start];
        for &point in &points {
            let from = hexes[hexes.len() - 1];
            let back = movement::rides(field, point, from).path(from).unwrap_or_default();
            hexes.extend(back.iter().rev().chain([&point]).skip(1));
        }
        // Its lead element is the furthest along, of those that set out and are in radius.
        let leads = |unit: &UnitId| march.includes(field, *unit) && radius::in_radius(field, *unit);
        let beside =
            chain::followers(field, command).filter(leads).filter_map(|unit| field[unit].hex);
        let beside = beside.map(|hex| nearest(&hexes, hex));
        let beside =
            beside.filter(|(range, _)| *range <= field.battle.tables.command.engaged_within);
        let lead = beside.map(|(_, place)| place).max().unwrap_or(0);

        let (mut marks, mut open, mut detours) =
            (SortedSet::from_iter(points), lead, march.detours);
        let blocked = loop {
            let first = (open + 1..hexes.len()).find(|at| is_blocked(field, hexes[*at]));
            let Some(first) = first.filter(|_| detours > 0 && !march.flushed) else { break first };
            // It goes round no point that the order names.
            let regains =
                |at: &usize| marks.contains(&hexes[*at]) || !is_blocked(field, hexes[*at]);
            let last = (first..hexes.len()).find(regains).unwrap_or(first);
            let Some(way) = detour(field, &hexes[first - 1..=last]) else { break Some(first) };
            marks.extend(way.iter().step_by(3));
            (open, detours) = (first - 1 + way.len(), detours - 1);
            hexes.splice(first..=last, way);
        };

        let (gait, paid) = (&field.battle.tables.movement.column, costs(field, &hexes));
        let change = field.battle.tables.movement.line.change;
        let [usual, forced] =
            march.savings(field).map(|all| if march.flushed { all.half() } else { all });
        let this_turn = if march.flushed { Mp::default() } else { gait.allowance };
        let to_block = blocked.map(|at| change + paid[at].less(paid[lead]));
        let saved = to_block.map_or(usual + forced, |cost| cost.min(usual + forced));
        let whole = |points: Mp| u8::try_from(points.ceil()).unwrap_or(u8::MAX);
        let points = whole(saved.min(usual) + this_turn);
        let burst = Burst { points, forced: whole(saved + this_turn).saturating_sub(points) };

        let reached =
            |points: Mp| paid.iter().rposition(|cost| *cost + change <= points).unwrap_or(0);
        let last = blocked.unwrap_or(hexes.len() - 1);
        let head = reached(paid[lead] + saved + this_turn).min(last);
        let passed = hexes[..head].iter().skip(1).filter(|hex| marks.contains(hex));
        Route {
            blocked: blocked.map(|at| hexes[at]),
            burst,
            halt: reached(saved).min(last - usize::from(blocked.is_some())),
            waypoints: passed.chain([&hexes[head]]).copied().collect_vec(),
            hexes,
        }
    }
}
