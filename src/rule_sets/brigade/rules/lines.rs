//! Section 17: extended lines. Each part stands, fires, checks morale and retreats by itself.

use super::movement::{self, Barrier};
use super::procedures::procedures;
use super::turn::{Event, Play};
use super::{Field, Form, Optional, Part, Unit, UnitId};
use crate::arrange::Arrange;
use crate::hexmap::Hex;
use crate::rules::{Heading, Mistake, refuse};

procedures! { lines:
    /// 17.1: the strength that one of so many parts counts for; part 0 is the parent.
    pub(crate) fn strength_in(field: &Field<'_>, unit: UnitId, part: u32, parts: u32) -> u32
        = share_of_levels;
    /// 17.0: whether a unit's hexes make a line.
    pub(crate) fn is_whole(field: &Field<'_>, unit: &Unit) -> bool = hangs_together;
    /// 17.2a: the hexes from which parts of a unit must come by their own points, if it gathers.
    pub(crate) fn trailing(field: &Field<'_>, unit: UnitId) -> Vec<Hex> = extensions;
    /// 17.1: whether a unit, as it stands, could hold these hexes too. What it costs to get there
    /// is left to the move that does it.
    pub fn check_extension(field: &Field<'_>, unit: UnitId, wings: &[Hex])
        -> Result<(), Box<Mistake>> = check_wings;
}

/// An even share of a unit's strength. Odd points go to the parent first.
pub(super) fn even_share(field: &Field<'_>, unit: UnitId, part: u32, parts: u32) -> u32 {
    (field.strength(unit) + parts - 1 - part) / parts
}

/// Each extended line has the highest fire level that an even share allows, and the parent the
/// rest. Where there are no levels, strength is shared.
fn share_of_levels(field: &Field<'_>, unit: UnitId, part: u32, parts: u32) -> u32 {
    if field.battle.tables.levels.is_none() {
        return even_share(field, unit, part, parts);
    }
    let at_most = |weight: u32| {
        let level = field.levels(unit).rfind(|(_, level)| level.fire.0 <= weight);
        level.map_or((0, 0), |(least, level)| (least, level.fire.0))
    };
    let whole = field.fire_points(unit, field.strength(unit)).0;
    let (wing, weight) = at_most(whole / parts);
    if part == 0 { at_most(whole - (parts - 1) * weight).0 } else { wing }
}

/// 17.1: how many hexes a unit has the men for, with the lowest fire level in each.
pub fn most_parts(field: &Field<'_>, unit: UnitId) -> u32 {
    let strength = field.strength(unit);
    let fills = match field.levels(unit).next() {
        Some((_, lowest)) => field.fire_points(unit, strength).0 / lowest.fire.0.max(1),
        None => strength / field.battle.tables.stacking.least_part.max(1),
    };
    fills.clamp(1, 3)
}

/// The option of 12.2: the hexes of road that a unit takes up. Troops need one for each of the
/// second fire level that they have.
pub(crate) fn road_length(field: &Field<'_>, unit: UnitId) -> u32 {
    if !field.battle.plays(Optional::RoadSpace) || !field.card(unit).is_troops() {
        return 1;
    }
    let whole = field.fire_points(unit, field.strength(unit)).0;
    field.levels(unit).nth(1).map_or(1, |(_, level)| (whole / level.fire.0.max(1)).max(1))
}

/// Whether a unit's other hexes are the tail of its column, and no line.
pub(crate) fn has_tail(field: &Field<'_>, unit: &Unit) -> bool {
    !unit.extension.is_empty()
        && !unit.form.is_some_and(Form::fires)
        && field.battle.plays(Optional::RoadSpace)
}

/// Those hexes, from the head back.
pub(crate) fn tail<'f>(field: &'f Field<'_>, unit: UnitId) -> &'f [Hex] {
    if has_tail(field, &field[unit]) { &field[unit].extension } else { &[] }
}

fn hangs_together(field: &Field<'_>, unit: &Unit) -> bool {
    if !has_tail(field, unit) {
        return touches_parent(unit);
    }
    let longest = field.battle.roster.unit(&unit.id).map_or(0, |unit| road_length(field, unit));
    unit.extension.len() < longest as usize
        && unit.hexes().zip(&unit.extension).all(|(ahead, hex)| ahead.distance(*hex) == 1)
        && unit.hexes().all(|hex| unit.hexes().filter(|other| *other == hex).count() == 1)
}

fn touches_parent(unit: &Unit) -> bool {
    let touch =
        unit.extension.iter().all(|wing| unit.hex.is_some_and(|at| at.distance(*wing) == 1));
    touch
        && !matches!(unit.extension[..], [_, _, _, ..])
        && unit.extension.first() != unit.extension.get(1)
}

fn extensions(field: &Field<'_>, unit: UnitId) -> Vec<Hex> {
    field[unit].extension.clone()
}

fn check_wings(field: &Field<'_>, unit: UnitId, wings: &[Hex]) -> Result<(), Box<Mistake>> {
    let (state, name) = (&field[unit], field.name(unit));
    let in_line = field.card(unit).is_troops() && state.can_fire();
    let Some(parent) = state.hex.filter(|_| in_line) else {
        let remedy = "only troops in line that are not routed can";
        return Err(refuse("17.1", format!("{name} cannot extend"), remedy));
    };
    let spread = Unit { hex: Some(parent), extension: wings.to_vec(), ..Unit::default() };
    if !touches_parent(&spread) {
        let remedy = format!("name one or two of the hexes beside {}", field.label(parent));
        return Err(refuse("17.0", format!("{name}'s line would be broken"), remedy));
    }
    let parts = wings.len() as u32 + 1;
    if parts > most_parts(field, unit) {
        let least = match field.levels(unit).next() {
            Some((_, lowest)) => format!("a fire level of {}", lowest.name),
            None => format!("{} strength points", field.battle.tables.stacking.least_part),
        };
        let cause = format!("{name} has too few men for {parts} hexes");
        return Err(refuse("17.1", cause, format!("each hex of a line needs {least}")));
    }
    for (part, &wing) in (1..).zip(wings) {
        movement::can_stand_in(field, unit, wing)
            .map_err(|why| movement::barred(field, unit, wing, why))?;
        if movement::is_shut_out(field, unit, wing) {
            return Err(movement::barred(field, unit, wing, Barrier::Enemy));
        }
        let mut others = field.fighters(wing).filter(|other| *other != unit);
        if let Some(other) = others.find(|other| field[*other].extension.contains(&wing)) {
            let cause =
                format!("{} has an extended line in {}", field.name(other), field.label(wing));
            return Err(refuse("17.1", cause, "extended lines do not stack: name another hex")
                .marking(wing, ""));
        }
        if !field.has_room(wing, &[(unit, share_of_levels(field, unit, part, parts))]) {
            return Err(movement::overstacked(field, unit, wing));
        }
    }
    Ok(())
}

/// Whether any part of a unit stands in that hex.
pub(crate) fn stands_in(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool {
    field[unit].hexes().any(|own| own == hex)
}

/// Moves one part of a unit to the bottom of another hex, where a part that is there absorbs it.
/// A column closes up on any part that is driven back.
pub(super) fn shift(field: &mut Field<'_>, unit: UnitId, from: Hex, to: Hex) {
    let mut parts = field[unit].parts();
    let place = |hex: Hex| parts.iter().position(|part| part.hex == hex);
    match (place(from), place(to)) {
        _ if from == to => return,
        (None, _) => return,
        (Some(_), _) if parts.len() == 1 || has_tail(field, &field[unit]) => {
            return field.put(unit, to);
        }
        (Some(moved), Some(met)) => {
            let mut whole = parts[met];
            whole.absorb(parts[moved]);
            parts[moved.min(met)] = whole;
            parts.remove(moved.max(met));
        }
        (Some(moved), None) => {
            (parts[moved].hex, parts[moved].wing.depth) = (to, field.bottom(unit, to))
        }
    }
    field.change(unit, |unit| unit.set_parts(&parts));
}

/// The parent absorbs any part that no longer touches it.
pub(super) fn close_ranks(field: &mut Field<'_>, unit: UnitId) {
    let Some(parent) = field[unit].hex else { return };
    for wing in field[unit].extension.clone() {
        if wing.distance(parent) > 1 {
            shift(field, unit, wing, parent);
        }
    }
}

/// 17.2d: a line that has too few men for its hexes gives some up. It keeps those nearest to its
/// standing order's hex, or else the parent's and the one nearest the enemy.
pub(super) fn shrink(play: &mut Play<'_>, unit: UnitId) {
    if has_tail(&play.field, &play.field[unit]) {
        return shorten_tail(play, unit);
    }
    let (field, most) = (&play.field, most_parts(&play.field, unit) as usize);
    let Some(parent) = field[unit].hex.filter(|_| field[unit].extension.len() >= most) else {
        return;
    };
    let (toward, side) = (play.heading(unit, Heading::Shrink), field.card(unit).side);
    let mut parts = field[unit].parts();
    parts.arrange_by(|part| {
        let ordered = toward.map(|hex| hex.distance(part.hex));
        (ordered, part.hex != parent, field.enemy_distance(side, part.hex))
    });
    let mut kept: Vec<Part> = vec![parts[0]];
    for &part in &parts[1..] {
        match kept.len() < most && part.hex.distance(kept[0].hex) == 1 {
            true => kept.push(part),
            false => kept[0].absorb(part),
        }
    }
    kept.arrange_by(|part| part.hex != parent);
    play.field.change(unit, |unit| unit.set_parts(&kept));
    play.events.push(Event::Contracted(unit));
    super::morale::share_states(play, unit);
}

/// A column that has too few men for its hexes gives up the last of them.
fn shorten_tail(play: &mut Play<'_>, unit: UnitId) {
    let (mut parts, most) = (play.field[unit].parts(), road_length(&play.field, unit) as usize);
    if parts.len() > most {
        parts.split_off(most).into_iter().for_each(|part| parts[most - 1].absorb(part));
        play.field.change(unit, |unit| unit.set_parts(&parts));
        super::morale::share_states(play, unit);
    }
}
