//! 21.2: straggler recovery, and destroyed brigades that come back by it.

use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Event, Incident, Modifiers, Play};
use crate::rule_sets::brigade::rules::{
    Field, Form, State, Status, UnitId, movement, radius, special,
};
use crate::rules::{Mistake, refuse};

/// The stragglers from which a destroyed brigade can be rebuilt.
pub(crate) const LEAST_TO_REBUILD: u32 = 2;

/// The stragglers that a unit could get back.
pub(crate) fn recoverable(field: &Field<'_>, unit: UnitId) -> u32 {
    u32::from(field[unit].stragglers).saturating_sub(special::stragglers_detained(field, unit))
}

fn refusal(field: &Field<'_>, unit: UnitId, why: &str, remedy: &str) -> Box<Mistake> {
    refuse("21.2", format!("{} cannot recover stragglers: {why}", field.name(unit)), remedy)
}

pub(super) fn check(field: &Field<'_>, unit: UnitId) -> Result<(), Box<Mistake>> {
    let refused = |why: &str, remedy: &str| Err(refusal(field, unit, why, remedy));
    let (least, state) = (field.battle.tables.recovery.enemy_distance, &field[unit]);
    let upset =
        state.parts().into_iter().map(|part| part.wing.state).find(|state| *state != State::Normal);
    if recoverable(field, unit) == 0 || state.hex.is_none() {
        refused("it has none to recover", "leave it out")
    } else if !field.position.time.falls_on(60) {
        refused("this turn is not on the hour", "wait for one that is")
    } else if field.gap_to_enemy(unit) < least {
        refused("the enemy is too near", &format!("draw it back to {least} hexes from him first"))
    } else if let Some(state) = upset {
        refused(&format!("its state is {}", state.name()), "let it return to normal first")
    } else if !radius::in_normal_radius(field, unit) {
        refused(
            "it is out of command radius",
            "bring it, its leader and their headquarters together a turn before",
        )
    } else if state.hexes().any(|hex| field.marks.joined.contains(&hex)) {
        refused("another unit has moved into its hex", "keep the others out of it for this turn")
    } else {
        Ok(())
    }
}

/// 8.1: the markers are placed before anyone moves, so a leader who rides up later is no help.
/// This is the field with the leaders and headquarters back where they began, if any has moved.
fn with_staff_unmoved<'a>(play: &Play<'a>) -> Option<Field<'a>> {
    let mut field = None;
    for event in play.events.iter().rev() {
        let Event::Moved { units, from: Some(from), .. } = event else { continue };
        for &unit in units.iter().filter(|unit| play.field.card(**unit).kind.is_staff()) {
            field.get_or_insert_with(|| play.field.clone()).put(unit, *from);
        }
    }
    field
}

pub(crate) fn mark_for_recovery(play: &mut Play<'_>, units: &[UnitId]) -> Result<(), Box<Mistake>> {
    let at_first = with_staff_unmoved(play);
    for field in [&play.field].into_iter().chain(&at_first) {
        units.iter().try_for_each(|unit| check(field, *unit))?;
    }
    play.recovering.extend(units);
    Ok(())
}

/// A destroyed brigade stands in a hex again, in line and facing the enemy.
fn raise(field: &mut Field<'_>, unit: UnitId, hex: Hex) {
    let card = field.card(unit);
    let enemy = field.held(card.side.opponent()).nearest(hex).map_or(hex, |(_, enemy)| enemy);
    field.put(unit, hex);
    field.change(unit, |unit| {
        unit.form = Form::of(card.kind).map(|[line, _]| line);
        unit.facing = Some(hex.sides_toward(enemy)[0]);
    });
}

fn check_rebuilding(field: &Field<'_>, unit: UnitId, hex: Hex) -> Result<(), Box<Mistake>> {
    let refused = |why: &str, remedy: &str| Err(refusal(field, unit, why, remedy).marking(hex, ""));
    if field[unit].status != Status::Gone
        || !field.card(unit).is_troops()
        || special::is_outpost(field, unit)
    {
        return refused(
            "only a destroyed brigade gathers in a new hex",
            "order `recover` by itself",
        );
    }
    if recoverable(field, unit) < LEAST_TO_REBUILD {
        return refused("too few are left to rebuild it", "leave it out");
    }
    let mut rebuilt = field.clone();
    raise(&mut rebuilt, unit, hex);
    if field.holder(hex).is_some()
        || field.stack(hex).iter().any(|other| field.card(*other).side != field.card(unit).side)
        || field.marks.rebuilding.iter().any(|(other, at)| *other != unit && *at == hex)
        || movement::can_stand_in(&rebuilt, unit, hex).is_err()
    {
        return refused(
            &format!("it cannot gather in {}", field.label(hex)),
            "name an empty hex that it could enter",
        );
    }
    check(&rebuilt, unit)
}

pub(crate) fn mark_for_rebuilding(
    play: &mut Play<'_>,
    unit: UnitId,
    hex: Hex,
) -> Result<(), Box<Mistake>> {
    check_rebuilding(&play.field, unit, hex)?;
    with_staff_unmoved(play).map_or(Ok(()), |field| check_rebuilding(&field, unit, hex))?;
    play.field.marks.rebuilding.insert(unit, hex);
    Ok(())
}

/// Rolls for each marker whose conditions still hold.
pub(super) fn recover_all(play: &mut Play<'_>) {
    for unit in std::mem::take(&mut play.recovering) {
        match check(&play.field, unit) {
            Ok(()) => drop(roll(play, unit)),
            Err(_) => play.tell(unit, Incident::RecoverySpoilt),
        }
    }
    for (unit, hex) in std::mem::take(&mut play.field.marks.rebuilding) {
        if check_rebuilding(&play.field, unit, hex).is_err() {
            play.tell(unit, Incident::RecoverySpoilt);
        } else if roll(play, unit) > 0 && play.field.strength(unit) > 0 {
            raise(&mut play.field, unit, hex);
            play.occupy(unit, &[hex]);
            play.tell(unit, Incident::Rebuilt);
        }
    }
}

/// Page 36. Gives the number who came back.
fn roll(play: &mut Play<'_>, unit: UnitId) -> u32 {
    let table = &play.field.battle.tables.recovery;
    let mut modifiers = Modifiers::default();
    modifiers.add_by("page 36", &[(play.field.is_night(), "night")], table.night);
    let die = play.die("straggler recovery", unit);
    let due = table.results[play.field.card(unit).morale as usize]
        .cell(die.face as i32 + modifiers.total());
    let recovered = u32::from(due).min(recoverable(&play.field, unit));
    play.field.change(unit, |unit| unit.stragglers -= recovered as u16);
    play.events.push(Event::Recovery { unit, die, modifiers, recovered });
    recovered
}
