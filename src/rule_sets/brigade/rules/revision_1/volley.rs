//! Rules 4.2 to 4.4: fire points and the column.

use crate::fraction::FirePoints;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::{
    self, Body, Firer, Halved, NoShot, Shot, Volley, is_entrenched, is_flanked, rounds,
    shelter_name, struck_from,
};
use crate::rule_sets::brigade::rules::turn::Modifiers;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, special};

/// Rules 4.2 and 4.3: a firer's points at a range, whatever lies between.
pub(super) fn shot_at_range(field: &Field<'_>, firer: Firer, range: u32) -> Result<Shot, NoShot> {
    let card = field.card(firer.unit);
    let factor = card.weapon.factor(range).filter(|factor| factor.0 > 0);
    let points = firer.weight.times(factor.ok_or(NoShot::OutOfRange)?);
    if card.is_guns() && rounds(field, card.side) == 0 {
        return Err(NoShot::NoRounds);
    }
    if range > 1 && field.is_low(firer.unit, firer.from) {
        return Err(NoShot::LowAmmunition);
    }
    let disorganized = field[firer.unit].state == State::Disorganized;
    let halved = Halved { disorganized, ..Halved::default() };
    Ok(Shot { firer, range, halved, points: if disorganized { points.half() } else { points } })
}

/// Rule 2.5: a line through a corner counts as frontal.
pub(super) fn is_ahead(field: &Field<'_>, unit: UnitId, hex: Hex, other: Hex) -> bool {
    hex.sides_toward(other).into_iter().any(|side| field.fronts(unit, hex, side))
}

/// Rule 4.4: the total, the shifts and the column.
pub(super) fn volley(field: &Field<'_>, shots: Vec<Shot>, target: Body) -> Volley {
    let target = struck_from(field, target, shots.iter().map(|shot| shot.firer.from));
    let table = &field.battle.tables.fire;
    let struck = |top: &UnitId| {
        shots.iter().any(|shot| is_flanked(field, *top, target.hex, shot.firer.from))
    };
    let flanked = !target.charging && target.units.first().is_some_and(struck);
    let mut shifts = firer_shifts(field, &shots, &target);
    if is_entrenched(field, &target) {
        shifts.add(shelter_name(field, target.hex), table.shifts.trench);
    }
    if let Some((name, shelter)) = fire::shelter(field, &target) {
        shifts.add(name, shelter.fire);
    }
    special::fire_shifts(field, &shots, &target, &mut shifts);
    if let Some(&top) = target.units.first() {
        let (form, state) = (field[top].form, field[top].state);
        if form == Some(Form::Mounted) {
            shifts.add("mounted", table.shifts.mounted);
        } else {
            let causes = [
                (form == Some(Form::Column), "in column"),
                (form == Some(Form::Limbered), "limbered"),
                (flanked, "flank"),
                (state == State::Disorganized, "disorganized"),
                (state == State::Routed, "routed"),
            ];
            shifts.add_once(&causes, table.shifts.exposed);
        }
    }
    let points: FirePoints = shots.iter().map(|shot| shot.points).sum();
    let base = table.columns.climb(|column| u32::from(column.from) <= points.floor());
    let column = table.columns.hold(base + shifts.total());
    Volley { shots, target, flanked, points, base_column: base as usize, shifts, column }
}

fn firer_shifts(field: &Field<'_>, shots: &[Shot], target: &Body) -> Modifiers {
    let (board, table) = (&field.battle.board, &field.battle.tables.fire.shifts);
    let firers = || shots.iter().map(|shot| shot.firer);
    let up_slope = |firer: Firer| {
        target.hex.sides_toward(firer.from).into_iter().any(|side| {
            board.cell(target.hex).is_some_and(|cell| cell.side(side).slope.is_some())
                && board.height(target.hex) > board.height(target.hex.step(side))
        })
    };
    let in_swamp =
        |firer: Firer| board.cell(firer.from).is_some_and(|cell| cell.terrain.is_swamp());
    let to_flank = |firer: Firer| is_flanked(field, firer.unit, firer.from, target.hex);
    let mut shifts = Modifiers::default();
    shifts.add_once(&[(firers().all(up_slope), "up a slope")], table.up_slope);
    let low = firers().any(|firer| field.is_low(firer.unit, firer.from));
    shifts.add_once(&[(low, "low ammunition")], table.low_ammunition);
    shifts.add_once(&[(firers().any(in_swamp), "from a swamp")], table.from_swamp);
    shifts.add_once(&[(field.is_night(), "night")], table.night);
    let turned = target.charging && firers().next().is_some_and(to_flank);
    shifts.add_once(&[(turned, "to its flank")], table.to_flank);
    shifts
}
