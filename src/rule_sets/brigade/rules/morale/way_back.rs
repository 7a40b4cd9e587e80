//! 5.2 and 23.1m: the way that a retreat takes. Nobody is asked, so fixed preferences choose among
//! those that the rules allow (R3).

use std::cmp::Reverse;

use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::Body;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, movement};
use crate::sorted::SortedMap;

/// What a retreat is from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rear {
    /// The hexes of those who caused it.
    pub threats: Vec<Hex>,
    /// For a defender in close combat, the side opposite that by which the attacker came in.
    pub driven: Option<Direction>,
}

impl From<Vec<Hex>> for Rear {
    fn from(threats: Vec<Hex>) -> Rear {
        Rear { threats, driven: None }
    }
}

/// How far a retreat can go.
pub(super) struct WayBack {
    /// Shorter than it should be, if it is blocked.
    pub path: Vec<Hex>,
    /// Whether the edge of the map is the only way on.
    pub off_map: bool,
}

/// Whether the ground and the enemy let a unit retreat by that side of a hex. Guns limber to do so.
pub(crate) fn is_open(field: &Field<'_>, unit: UnitId, from: Hex, way: Direction) -> bool {
    let form =
        field[unit].form.map(|form| if form == Form::Unlimbered { Form::Limbered } else { form });
    movement::ground_toll(field, unit, form, from, way, false).is_ok()
        && !movement::is_shut_out(field, unit, from.step(way))
        && field.marks.stormed != Some(from.step(way))
}

/// The square of the distance between two hexes' centres, which is longest for a straight line.
fn span(one: Hex, other: Hex) -> i32 {
    let ((x, y), (east, south)) = (one.plane(), other.plane());
    (x - east).pow(2) + 3 * (y - south).pow(2)
}

/// The sides by which a defender may leave: the one opposite the attacker's, or else the nearest
/// to it that are open.
fn ways_out(driven: Direction, open: impl Fn(Direction) -> bool) -> Vec<Direction> {
    let nearest_first = [[0, 0], [1, 5], [2, 4]].into_iter().map(|sixths| {
        sixths.into_iter().map(|by| driven.turned(by)).filter(|way| open(*way)).collect_vec()
    });
    nearest_first.into_iter().find(|ways| !ways.is_empty()).unwrap_or_default()
}

/// The path by which these units go back so many hexes, each further from one who drove them. It
/// avoids overstacking first, then the enemy's zones and routed friends. Then it goes `toward`
/// the hex of their standing order, keeps a line in touch, keeps clear of friends and out of the
/// enemy's small-arms range, and is as straight as it can be.
pub(super) fn way_back(
    field: &Field<'_>,
    units: &[UnitId],
    (start, hexes): (Hex, u32),
    rear: &Rear,
    toward: Option<Hex>,
) -> WayBack {
    let (board, mut best) = (&field.battle.board, WayBack { path: Vec::new(), off_map: false });
    let Some(side) = units.first().map(|unit| field.card(*unit).side) else { return best };
    let open = |from, way| units.iter().all(|unit| is_open(field, *unit, from, way));
    let first = rear.driven.map(|driven| ways_out(driven, |way| open(start, way)));
    let friends = |hex: Hex| field.fighters(hex).filter(|other| !units.contains(other));
    let faults = |hex: Hex| {
        let routed = friends(hex).any(|other| field[other].state == State::Routed);
        let feared = u32::from(field.in_enemy_zone(side, hex)) + u32::from(routed);
        [feared, field.holder(hex).is_some().into()]
    };
    let parts = units.iter().map(|unit| (*unit, field.strength_in(*unit, start))).collect_vec();
    // 17.2b: a longer retreat could keep touch only by circling the rest of its line.
    let drags = |end: Hex| {
        let parted = |unit: &UnitId| {
            let state = &field[*unit];
            let neighbours =
                state.hexes().filter(|hex| [Some(start), Some(*hex)].contains(&state.hex));
            neighbours.filter(|hex| *hex != start && hex.distance(end) > 1).count()
        };
        units.iter().filter(|_| hexes == 1).map(parted).sum::<usize>()
    };
    let safe = field.battle.tables.command.engaged_within + 1;
    // Each way keeps its back to one and the same threat.
    let mut ring: SortedMap<(Hex, Hex), ([u32; 2], Vec<Hex>)> =
        rear.threats.iter().map(|threat| ((start, *threat), Default::default())).collect();
    for length in 1..=hexes {
        let mut next: SortedMap<_, ([u32; 2], Vec<Hex>)> = SortedMap::new();
        let mut meets_edge = false;
        for (&(from, threat), (so_far, path)) in &ring {
            for way in Direction::ALL {
                let to = from.step(way);
                let away = threat.distance(to) > threat.distance(from);
                meets_edge |= away && !board.in_play(to);
                let allowed = match first.as_ref().filter(|_| length == 1) {
                    Some(ways) => ways.contains(&way),
                    None => away && start.distance(to) == length && open(from, way),
                };
                if allowed {
                    let more = faults(to);
                    let way =
                        ([so_far[0] + more[0], so_far[1] + more[1]], [&path[..], &[to]].concat());
                    if next.get(&(to, threat)).is_none_or(|old| way < *old) {
                        next.insert((to, threat), way);
                    }
                }
            }
        }
        let chosen = next.iter().min_by_key(|((end, _), ([feared, crowded], _))| {
            let threats = || rear.threats.iter();
            let gap = threats().map(|threat| end.distance(*threat)).min();
            let straight = threats().map(|threat| span(*end, *threat)).min();
            let ordered = toward.map(|goal| goal.distance(*end));
            let clear = field.enemy_distance(side, *end);
            (
                !field.has_room(*end, &parts),
                *feared,
                ordered,
                drags(*end),
                *crowded,
                Reverse((gap, clear.min(safe), straight, clear)),
            )
        });
        let Some((_, (_, path))) = chosen else {
            return WayBack { off_map: meets_edge, ..best };
        };
        best.path = path.clone();
        ring = next;
    }
    best
}

/// Whether nothing could keep a body from going back so many hexes.
pub(crate) fn can_give_ground(field: &Field<'_>, body: &Body, hexes: u32, rear: &Rear) -> bool {
    way_back(field, &body.units, (body.hex, hexes), rear, None).path.len() as u32 == hexes
}
