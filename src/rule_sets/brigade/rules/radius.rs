//! 10.5 and 25.5: whom a unit must keep near, and whether it does.

use super::procedures::procedures;
use super::{Field, FormationId, Level, Status, UnitId, chain, movement, special};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rules::CounterKind;
use crate::side::Side;
use crate::sorted::SortedMap;

/// Whom a unit must keep near, and how near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The leader or headquarters.
    pub to: UnitId,
    /// Its hex.
    pub hex: Hex,
    /// The radius, in a leader's movement points.
    pub radius: Mp,
}

procedures! { radius:
    /// 10.5a and 14.1b: whether an enemy zone of control in a hex blocks that side's radius.
    fn zone_blocks(field: &Field<'_>, side: Side, hex: Hex) -> bool = is_unguarded_zone;
    /// 10.3d and 10.5d: whether a division is on the map ahead of its corps' headquarters, so that
    /// its leader acts as one.
    pub(crate) fn is_ahead(field: &Field<'_>, division: FormationId) -> bool = leads_the_way;
    /// 10.5a: whether a unit that set out from one hex may end its move in these.
    pub(crate) fn keeps_radius(field: &Field<'_>, unit: UnitId, from: Hex, hexes: &[Hex])
        -> bool = ends_in_or_nearer;
}

/// The link to a formation's leader or headquarters, if it has a radius.
fn link_to(field: &Field<'_>, formation: FormationId) -> Option<Link> {
    let radius = special::radius_of(field, formation)?;
    let to = field.headquarters(formation)?;
    // One who is about to come onto the map holds his troops to the entry.
    let hex = field.last_seen(to).or(field[to].entries.first().copied())?;
    Some(Link { to, hex, radius })
}

/// 10.5a: the leaders and headquarters that a unit may trace its radius to, its own first. There
/// are none for a unit that is exempt.
pub(crate) fn links(field: &Field<'_>, unit: UnitId) -> Vec<Link> {
    if let Some(links) = special::escort_links(field, unit) {
        return links;
    }
    let card = field.card(unit);
    let own = field.posting(unit);
    let link = |formation| link_to(field, formation);
    match card.kind {
        CounterKind::Hq | CounterKind::Wagon => Vec::new(),
        CounterKind::Leader if chain::is_command(field, own) || is_ahead(field, own) => Vec::new(),
        CounterKind::Leader => field.parent(own).and_then(link).into_iter().collect_vec(),
        _ if card.alone.is_some_and(|alone| field.position[alone].on_goal) => Vec::new(),
        _ if card.traces_to.is_some() && own == card.formation => {
            let mut hosts = chain::hosts(field, unit).collect_vec();
            hosts.sort();
            hosts.into_iter().filter_map(|(_, host)| link(host)).collect_vec()
        }
        // 10.5c: a division's guns may be detached to its corps at any time.
        CounterKind::Artillery => {
            let command = chain::command_over(field, own).filter(|command| *command != own);
            // Guns may go with a brigade of their division that has a goal of its own.
            let detached = field.formation(own).units.iter().filter_map(|to| {
                field.card(*to).alone.filter(|alone| field.position[*alone].on_goal)?;
                Some(Link {
                    to: *to,
                    hex: field[*to].hex?,
                    radius: special::radius_of(field, own)?,
                })
            });
            [Some(own), command]
                .into_iter()
                .flatten()
                .filter_map(link)
                .chain(detached)
                .collect_vec()
        }
        _ => link(own).into_iter().collect_vec(),
    }
}

/// A radius being traced.
struct Trace<'t, 'a> {
    field: &'t Field<'a>,
    link: Link,
    /// Hexes in which a zone of control does not block it, as the unit itself will stand there.
    spared: &'t [Hex],
    /// The one hex of the enemy's that it may enter.
    assaulted: Option<Hex>,
}

impl Trace<'_, '_> {
    /// 10.5a: what it costs a leader to ride out of a hex by that side, if the ground, the enemy and
    /// his zones allow.
    fn ride(&self, from: Hex, direction: Direction) -> Option<u32> {
        let (field, to) = (self.field, from.step(direction));
        let side = field.card(self.link.to).side;
        movement::ride_cost(field, from, direction).filter(|_| {
            (field.holder(to) != Some(side.opponent()) || self.assaulted == Some(to))
                && (self.spared.contains(&to) || !zone_blocks(field, side, to))
        })
    }

    fn reaches(&self, hexes: &[Hex]) -> bool {
        let Trace { field, link, .. } = *self;
        if hexes.iter().all(|hex| special::radius_stops_short(field, link, *hex)) {
            return false;
        }
        let least = least_radius(field, link);
        let reached = |hex: &Hex| {
            link.hex.distance(*hex) <= least
                || self.goes_straight_to(*hex)
                || special::radius_widened(field, link, *hex)
        };
        if hexes.iter().any(reached) {
            return true;
        }
        // No hex is worth passing from which even the best of roads would be too long a way.
        let gait = &field.battle.tables.movement.leader;
        let best = gait.terrain.values().chain(gait.roads.values()).min().map_or(0, |cost| cost.0);
        let hopeful = |hex: Hex| {
            hexes.iter().any(|to| {
                (link.hex.distance(hex) + hex.distance(*to)).saturating_mul(best) <= link.radius.0
            })
        };
        let step = |from: Hex, way| hopeful(from.step(way)).then(|| self.ride(from, way))?;
        let wanted = |hex| hexes.contains(&hex);
        let ride = field.battle.board.reach_until(link.hex, link.radius.0, step, wanted);
        ride.hexes().last().is_some_and(|hex| wanted(*hex))
    }

    /// Whether the straight way to a hex is short enough, as it mostly is, which saves looking for
    /// a better.
    fn goes_straight_to(&self, to: Hex) -> bool {
        let (mut here, mut left) = (self.link.hex, Some(self.link.radius.0));
        while let Some(points) = left.filter(|_| here != to) {
            let way = here.sides_toward(to)[0];
            left = self.ride(here, way).and_then(|cost| points.checked_sub(cost));
            here = here.step(way);
        }
        left.is_some()
    }
}

/// The hexes in which a unit would be within a link's radius, before any special rule widens it.
pub(crate) fn hexes_within(field: &Field<'_>, link: Link) -> Vec<Hex> {
    let (board, side) = (&field.battle.board, field.card(link.to).side);
    // A zone can be entered, since a unit there would lift it, but not passed.
    let ride = |from: Hex, way| {
        let trace = Trace { field, link, spared: &[from.step(way)], assaulted: None };
        trace.ride(from, way).filter(|_| from == link.hex || !zone_blocks(field, side, from))
    };
    let rides = board.reach(link.hex, link.radius.0, ride);
    let near = link
        .hex
        .within(least_radius(field, link))
        .filter(|hex| board.holds(*hex) && rides.cost(*hex).is_none());
    let all = rides.hexes().iter().copied().chain(near);
    all.filter(|hex| !special::radius_stops_short(field, link, *hex)).collect_vec()
}

/// The hexes that a link's radius spans whatever the ground, by the regimental booklet.
pub(super) fn least_radius(field: &Field<'_>, link: Link) -> u32 {
    let level = field.formation(field.card(link.to).formation).level;
    field.battle.tables.command.least_radius.get(&level).map_or(0, |hexes| (*hexes).into())
}

/// 10.5a: whether any of these hexes is within a link's radius, with friends standing in them.
pub(super) fn within_radius(field: &Field<'_>, link: Link, hexes: &[Hex]) -> bool {
    Trace { field, link, spared: hexes, assaulted: None }.reaches(hexes)
}

/// Whether a unit would be in radius standing in these hexes.
pub(super) fn in_radius_at(field: &Field<'_>, unit: UnitId, hexes: &[Hex]) -> bool {
    let links = links(field, unit);
    links.is_empty()
        || links.into_iter().any(|link| within_radius(field, link, hexes))
        || special::roams(field, unit, hexes)
}

/// Whether a unit is in radius where it stands.
pub fn in_radius(field: &Field<'_>, unit: UnitId) -> bool {
    let hexes = field[unit].hexes().collect_vec();
    special::is_outpost(field, unit) || in_radius_at(field, unit, &hexes)
}

/// 10.5a: the link that cuts a unit in these hexes off from its command, if any does. Where its
/// leader is cut off too, that is his link.
pub(crate) fn broken_link(field: &Field<'_>, unit: UnitId, hexes: &[Hex]) -> Option<Link> {
    first_break(field, unit, hexes, &mut |link| break_above(field, link))
}

/// The same, given what cuts off the leader at the upper end of each link.
fn first_break(
    field: &Field<'_>,
    unit: UnitId,
    hexes: &[Hex],
    above: &mut dyn FnMut(Link) -> Option<Link>,
) -> Option<Link> {
    if special::is_outpost(field, unit) || special::roams(field, unit, hexes) {
        return None;
    }
    let mut first = None;
    for link in links(field, unit) {
        let broken = above(link)
            .or_else(|| Some(link).filter(|link| !within_radius(field, *link, hexes)))?;
        first = first.or(Some(broken));
    }
    first
}

/// The same for the leader at the upper end of a link.
fn break_above(field: &Field<'_>, link: Link) -> Option<Link> {
    let leads = field.card(link.to).kind == CounterKind::Leader && field[link.to].hex.is_some();
    leads.then(|| broken_link(field, link.to, &[link.hex]))?
}

/// 10.5a: the same where the unit stands. One that is cut off as movement begins is a stray.
pub fn stray_from(field: &Field<'_>, unit: UnitId) -> Option<Link> {
    field[unit].hex?;
    broken_link(field, unit, &field[unit].hexes().collect_vec())
}

/// The same for a whole side. Each leader's links are traced once, and not for each of his units.
pub(crate) fn strays(field: &Field<'_>, side: Side) -> SortedMap<UnitId, Link> {
    let mut known = SortedMap::new();
    let mut above =
        |link: Link| *known.entry((link.to, link.hex)).or_insert_with(|| break_above(field, link));
    let stray = |unit: UnitId| {
        let hexes = field[unit].hexes().collect_vec();
        Some((unit, first_break(field, unit, &hexes, &mut above)?))
    };
    field.present(side).filter_map(stray).collect()
}

/// The link by which a unit's chain of leaders holds to its command's headquarters.
pub(crate) fn last_link(field: &Field<'_>, unit: UnitId) -> Option<Link> {
    let above = |link: &Link| {
        let leads = field.card(link.to).kind == CounterKind::Leader;
        links(field, link.to).first().copied().filter(|_| leads)
    };
    std::iter::successors(links(field, unit).first().copied(), above).last()
}

/// 23.1b and 14.1b: whether a unit's radius reaches into the hex that it assaults from another.
pub fn reaches_assault(field: &Field<'_>, unit: UnitId, from: Hex, target: Hex) -> bool {
    let links = links(field, unit);
    let reaches = |link: Link| {
        let trace = Trace { field, link, spared: &[from, target], assaulted: Some(target) };
        trace.reaches(&[target]) && break_above(field, link).is_none()
    };
    links.is_empty() || special::roams(field, unit, &[from]) || links.into_iter().any(reaches)
}

/// 21.2c: whether a unit is in radius as if nobody had a goal, as far as its chain of command is on
/// the map.
pub fn in_normal_radius(field: &Field<'_>, unit: UnitId) -> bool {
    let holds = |part: FormationId| {
        let own = field.headquarters(part).map(|own| field[own].hexes().collect_vec());
        let link = field.parent(part).and_then(|whole| link_to(field, whole));
        let ends = link.filter(|link| field[link.to].hex.is_some()).zip(own);
        ends.is_none_or(|(link, own)| own.is_empty() || within_radius(field, link, &own))
    };
    let excused = |part: FormationId| {
        field.position[part].on_goal && field.formation(part).customs.recover_on_goals
    };
    let apart = |part: &FormationId| field.position[*part].on_goal || is_ahead(field, *part);
    stray_from(field, unit).is_none_or(|link| field[link.to].hex.is_none())
        && field.chain(unit).filter(apart).all(|part| excused(part) || holds(part))
}

/// 10.5a: nobody leaves his radius on purpose, but one whose leader rides off may follow him.
fn ends_in_or_nearer(field: &Field<'_>, unit: UnitId, from: Hex, hexes: &[Hex]) -> bool {
    let nearer = |link: Link| {
        hexes.first().is_some_and(|to| movement::is_nearer(field, link.hex, *to, from))
    };
    in_radius_at(field, unit, hexes) || links(field, unit).into_iter().any(nearer)
}

pub(super) fn is_unguarded_zone(field: &Field<'_>, side: Side, hex: Hex) -> bool {
    field.holder(hex) != Some(side) && field.in_enemy_zone(side, hex)
}

/// The headquarters of the corps whose orders a formation follows directly.
fn corps_headquarters(field: &Field<'_>, part: FormationId) -> Option<UnitId> {
    let corps = field.parent(part).filter(|corps| field.formation(*corps).level == Level::Corps)?;
    field.headquarters(corps).filter(|_| !field.position[part].on_goal)
}

fn leads_the_way(field: &Field<'_>, part: FormationId) -> bool {
    let away = |hq: UnitId| matches!(field[hq].status, Status::Due | Status::Absent);
    field.formation(part).leader.is_some_and(|leader| field[leader].hex.is_some())
        && corps_headquarters(field, part).is_some_and(|hq| field.position[part].ahead || away(hq))
}

/// 10.3d: as its player-turn begins, whether a division that came before its corps' headquarters
/// has yet to be brought within its radius.
pub(super) fn stays_ahead(field: &Field<'_>, part: FormationId) -> bool {
    let leader = field.formation(part).leader.and_then(|leader| field[leader].hex);
    let Some((here, hq)) = leader.zip(corps_headquarters(field, part)) else { return false };
    let link = field.parent(part).and_then(|corps| link_to(field, corps));
    field.last_seen(hq).is_none()
        || (field.position[part].ahead
            && link.is_some_and(|link| !within_radius(field, link, &[here])))
}

/// 25.5: whether a leader has to stay with one of his units. By 10.5d one who acts as a
/// headquarters does not.
pub(crate) fn rides_with_troops(field: &Field<'_>, leader: UnitId) -> bool {
    let card = field.card(leader);
    card.kind == CounterKind::Leader
        && field.formation(card.formation).level < Level::Corps
        && !chain::is_command(field, card.formation)
        && !is_ahead(field, card.formation)
}
