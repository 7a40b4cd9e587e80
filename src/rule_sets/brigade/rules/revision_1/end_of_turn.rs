//! Rules 8.1 and 8.8: what is judged or rolled for when all have moved.

use super::radius::{awaits_corps, gives_ground};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{
    Condition, March, Movement, Order, Play, Rehearsal, Strain,
};
use crate::rule_sets::brigade::rules::{Field, FormationId, State, UnitId, chain, fire, radius};
use crate::rules::{At, Mistake, refuse};
use crate::sorted::SortedMap;

/// Rule 8.8.
pub(super) fn shed_stragglers(play: &mut Play<'_>, orders: &[Order]) {
    for order in orders {
        let Order::Retreat(formation) = order else { continue };
        for unit in chain::followers(&play.field, *formation).collect_vec() {
            fire::check_stragglers(play, unit, Strain::EmergencyRetreat);
        }
    }
}

/// Rules 8.1 and 8.8.
pub(super) fn check(rehearsal: &Rehearsal<'_>) -> Vec<Mistake> {
    let on_line = |line: usize, refusal: Box<Mistake>| Mistake { at: At::Public(line), ..*refusal };
    let mut mistakes = Vec::new();
    let runs = rehearsal.movements();
    for (field, moves) in &runs {
        for (unit, from, line) in bound_by_radius(rehearsal, field, moves) {
            mistakes.extend(
                check_radius(field, unit, from).err().map(|refusal| on_line(line, refusal)),
            );
        }
    }
    for (line, order) in rehearsal.orders() {
        if let Order::March(march) = order {
            let taken = matches!(march.condition, Some(Condition::Taken(_)));
            let (field, moves) = &runs[usize::from(taken)];
            let stray = check_standing_assault(rehearsal, field, moves, march).err();
            mistakes.extend(stray.map(|refusal| on_line(line, refusal)));
        }
    }
    for (line, formation) in rehearsal.retreats() {
        mistakes.extend(
            check_retreat(rehearsal, formation).err().map(|refusal| on_line(line, refusal)),
        );
    }
    mistakes
}

/// Rule 8.1: the units that moved on the map, and the leaders whom those carried off, each with
/// where it began and the line to blame.
fn bound_by_radius(
    rehearsal: &Rehearsal<'_>,
    field: &Field<'_>,
    moves: &SortedMap<UnitId, Movement>,
) -> Vec<(UnitId, Hex, usize)> {
    let before = &rehearsal.before;
    let blame = |unit: UnitId, from: Hex| match moves.get(&unit) {
        Some(own) => Some(own.line),
        None if radius::rides_with_troops(field, unit) && field[unit].hex != Some(from) => {
            let own = |other: &UnitId| {
                field.chain(*other).any(|above| above == field.card(unit).formation)
                    && chain::command_of(field, *other) == chain::command_of(field, unit)
            };
            let free = |escort: &UnitId| {
                let ends = before[*escort].hex.zip(field[*escort].hex);
                ends.is_some_and(|(from, to)| gives_ground(field, *escort, from, to))
            };
            let mut escorts = before.fighters(from).filter(own).filter(|escort| !free(escort));
            escorts.find_map(|escort| Some(moves.get(&escort)?.line))
        }
        None => None,
    };
    let units =
        field.present(before.position.side).filter(|unit| field[*unit].state != State::Routed);
    let started = units.filter_map(|unit| {
        let whole = field.card(unit).detachment_of.and_then(|whole| before[whole].hex);
        Some((unit, before[unit].hex.or(whole)?))
    });
    started.filter_map(|(unit, from)| Some((unit, from, blame(unit, from)?))).collect_vec()
}

/// Rule 8.1: troops that assault from where they stand must be in radius there.
fn check_standing_assault(
    rehearsal: &Rehearsal<'_>,
    field: &Field<'_>,
    moves: &SortedMap<UnitId, Movement>,
    march: &March,
) -> Result<(), Box<Mistake>> {
    let strays = |unit: &&UnitId| {
        let hexes = rehearsal.before[**unit].hexes().collect_vec();
        field.card(**unit).is_troops()
            && !moves.contains_key(*unit)
            && !radius::in_radius_at(field, **unit, &hexes)
    };
    march.target().and_then(|_| march.units.iter().find(strays)).map_or(Ok(()), |unit| {
        let cause = format!("{} is out of command radius", field.name(*unit));
        Err(refuse("8.1", cause, "it may fire, but assaults only with its leader near"))
    })
}

/// Rule 8.8.
fn check_retreat(rehearsal: &Rehearsal<'_>, formation: FormationId) -> Result<(), Box<Mistake>> {
    let (before, after) = (&rehearsal.before, rehearsal.field());
    let (card, least) =
        (before.formation(formation), before.battle.tables.command.emergency_retreat);
    let ends = before.headquarters_hex(formation).zip(after.headquarters_hex(formation));
    let back = ends.is_some_and(|(from, to)| {
        from.distance(to) >= least
            && before.enemy_distance(card.side, to) > before.enemy_distance(card.side, from)
    });
    if back {
        return Ok(());
    }
    let hq = before.headquarters(formation).map_or("its HQ", |hq| before.name(hq));
    let remedy = format!("move {hq} {least} hexes or more, to end further from the enemy");
    Err(refuse("8.8", format!("{} has not retreated far enough", card.name), remedy))
}

/// Rule 8.1, for a unit that has moved here from that hex.
fn check_radius(field: &Field<'_>, unit: UnitId, from: Hex) -> Result<(), Box<Mistake>> {
    let hexes = field[unit].hexes().collect_vec();
    if awaits_corps(field, unit) && hexes != [from] {
        let (name, here) = (field.name(unit), field.label(from));
        let cause = format!("{name} must wait in {here} for the headquarters of his corps");
        let remedy = "keep a brigade with him there, or give his division an order of its own";
        return Err(refuse("3.7", cause, remedy));
    }
    let link = radius::links(field, unit)
        .first()
        .copied()
        .filter(|_| !radius::keeps_radius(field, unit, from, &hexes));
    let (Some(link), Some(&here)) = (link, hexes.first()) else { return Ok(()) };
    let (leader, there) = (field.name(link.to), field.label(link.hex));
    let cause = format!(
        "{} would end in {}, out of the radius of {leader} in {there}",
        field.name(unit),
        field.label(here)
    );
    let radius = match radius::least_radius(field, link) {
        0 => format!("{} leader MP", link.radius),
        hexes => format!("{hexes} hexes"),
    };
    let remedy = format!(
        "end within {radius} of {leader} or nearer to {there} than before, or move {leader} too"
    );
    Err(refuse("8.1", cause, remedy).marking(here, ""))
}
