//! A line of battle: each unit's place in it, in the order in which they stand now.

use super::course::{Course, start};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{Field, FormationId, UnitId, lines, movement};
use crate::sorted::{SortedMap, SortedSet};

/// Units drawn up in rows.
#[derive(Default)]
struct Block {
    width: i32,
    depth: i32,
    /// Each unit, with how far along the line and how far back its centre is.
    places: Vec<(UnitId, i32, i32)>,
}

/// How many hexes a unit covers in line: those it has, or two if they would fire half as much again.
pub(super) fn frontage(field: &Field<'_>, unit: UnitId) -> usize {
    let tables = &field.battle.tables;
    let most = tables.stacking.firing_points;
    let fire = |part| {
        u64::from(field.fire_points(unit, lines::strength_in(field, unit, part, 2)).min(most).0)
    };
    let fills_two = || 2 * (fire(0) + fire(1)) >= 3 * u64::from(most.0);
    // The hexes of a column that fills its road are no line.
    match if field[unit].can_fire() { field[unit].extension.len() } else { 0 } {
        0 if field.card(unit).is_troops() && !field.is_wrecked(unit) && fills_two() => 2,
        wings => wings + 1,
    }
}

/// How far one hex lies from another in the direction of a third.
fn along(origin: Hex, toward: Hex, hex: Hex) -> i32 {
    let offset = |to: Hex| (to.plane().0 - origin.plane().0, to.plane().1 - origin.plane().1);
    let (way, place) = (offset(toward), offset(hex));
    // A row is √3 half hexes high.
    way.0 * place.0 + 3 * way.1 * place.1
}

fn walk(from: Hex, way: Direction, hexes: i32) -> Hex {
    let way = if hexes < 0 { way.opposite() } else { way };
    (0..hexes.abs()).fold(from, |hex, _| hex.step(way))
}

/// The line that a course ends in.
pub(super) struct Line<'c, 'a> {
    field: &'c Field<'a>,
    course: &'c Course,
    /// The way it runs.
    pub axis: Direction,
}

impl<'c, 'a> Line<'c, 'a> {
    /// Of the two straight lines across its facing, the one that the troops are nearer to forming.
    pub fn of(field: &'c Field<'a>, course: &'c Course) -> Self {
        let fit = |axis: &Direction| {
            let reach = |hex| along(course.centre, course.centre.step(*axis), hex);
            let deployed = course.front.iter().filter(|unit| field[**unit].can_fire());
            let ends = deployed.flat_map(|unit| field[*unit].hexes()).map(reach).collect_vec();
            let span = ends.iter().max().zip(ends.iter().min()).map(|(most, least)| most - least);
            (span, -reach(course.toward).abs())
        };
        let axes = [course.facing.turned(1), course.facing.turned(2)];
        Line { field, course, axis: axes.into_iter().max_by_key(fit).unwrap_or(axes[0]) }
    }

    /// The hex of each unit of the course's front, on ground that the centre is joined to.
    pub fn places(&self, formation: FormationId) -> SortedMap<UnitId, Hex> {
        let (battle, centre) = (self.field.battle, self.course.centre);
        let block = self.block(formation);
        let span = Mp::whole(2 * (block.width + block.depth).unsigned_abs() + 4);
        let places = block.places.iter().map(|&(unit, along, back)| {
            let abreast = walk(centre, self.axis, along - (block.width - 1) / 2);
            (unit, walk(abreast, self.course.facing, -back))
        });
        let mut unreached: SortedSet<_> = places.clone().map(|(_, hex)| hex).collect();
        let step = |from, way| movement::ride_cost(self.field, from, way);
        let ground = battle.board.reach_until(centre, span.0, step, |hex| {
            unreached.remove(&hex) && unreached.is_empty()
        });
        let on_the_ground = |(unit, hex): (UnitId, Hex)| {
            let nearest = || ground.hexes().iter().copied().min_by_key(|near| near.distance(hex));
            (unit, ground.cost(hex).map(|_| hex).or_else(nearest).unwrap_or(centre))
        };
        places.map(on_the_ground).collect()
    }

    /// How far a block's units now are in that direction, on average.
    fn mean(&self, block: &Block, way: Direction) -> i32 {
        let centre = self.course.centre;
        let hexes = block.places.iter().filter_map(|(unit, ..)| start(self.field, *unit, centre));
        hexes.map(|hex| along(centre, centre.step(way), hex)).sum::<i32>()
            / (block.places.len() as i32).max(1)
    }

    /// A formation's parts side by side, as many as its radius spans, and the rest behind them.
    fn block(&self, formation: FormationId) -> Block {
        let (field, battle) = (self.field, self.field.battle);
        let own = self.course.front.iter().filter(|unit| field.posting(**unit) == formation);
        let units = own.map(|&unit| {
            let width = frontage(field, unit) as i32;
            Block { width, depth: 1, places: vec![(unit, (width - 1) / 2, 0)] }
        });
        let below = field.parts(formation).filter(|part| field.formation(*part).lone.is_none());
        let mut parts = units.chain(below.map(|part| self.block(part))).collect_vec();
        parts.retain(|part| part.width > 0);
        parts.arrange_by(|part| self.mean(part, self.course.facing.opposite()));
        let radius = battle.tables.command.radius.get(&field.formation(formation).level);
        let middle = u32::from(field.is_led_brigade(formation));
        let widest = radius.map_or(u32::MAX, |radius| radius.floor().saturating_mul(2) + middle);
        let mut rows: Vec<Vec<Block>> = Vec::new();
        let width = |row: &[Block]| row.iter().map(|part| part.width).sum::<i32>();
        for part in parts {
            match rows.last_mut() {
                Some(row) if (width(row) + part.width).unsigned_abs() <= widest => row.push(part),
                _ => rows.push(vec![part]),
            }
        }
        let mut block = Block {
            width: rows.iter().map(|row| width(row)).max().unwrap_or(0),
            ..Block::default()
        };
        for mut row in rows {
            row.arrange_by(|part| self.mean(part, self.axis));
            let (mut left, top) = ((block.width - width(&row)) / 2, block.depth);
            for part in row {
                let places = part.places.iter();
                block
                    .places
                    .extend(places.map(|(unit, along, back)| (*unit, left + along, top + back)));
                block.depth = block.depth.max(top + part.depth);
                left += part.width;
            }
        }
        block
    }
}
