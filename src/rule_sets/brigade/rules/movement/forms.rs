//! Sections 11, 13 and 15: changes of formation, facing and stacking order.

use super::march::Progress;
use super::wings;
use super::{Reaction, step};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::{self, Body};
use crate::rule_sets::brigade::rules::turn::{Action, Luck, Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId};
use crate::rules::{Mistake, refuse};

/// The same share of the new allowance, to the nearest whole point.
pub(super) fn rescale(field: &Field<'_>, unit: UnitId, spent: Mp, forms: [Option<Form>; 2]) -> Mp {
    let [old, new] = forms.map(|form| u64::from(step::allowance(field, unit, form).0));
    if old == new || old == 0 {
        return spent;
    }
    let whole = (u64::from(spent.0) * new + old) / (2 * old);
    Mp::whole(whole.try_into().unwrap_or(u32::MAX))
}

pub(super) fn reaction_to(field: &Field<'_>, unit: UnitId, hex: Hex, form: Form) -> Reaction {
    let side = field.card(unit).side;
    let pinned = field.in_enemy_zone(side, hex);
    match form {
        Form::Unlimbered if pinned => Reaction::Barred,
        Form::Unlimbered => {
            let near =
                field.held(side.opponent()).within(hex, field.battle.tables.command.engaged_within);
            let mut firers = near.flat_map(|from| fire::firers(field, from));
            if firers.any(|firer| fire::shot(field, firer, hex).is_ok()) {
                Reaction::Fire
            } else {
                Reaction::Nothing
            }
        }
        _ if pinned => Reaction::Fire,
        _ => Reaction::Nothing,
    }
}

/// 11.0. `rest` is what the line orders after it.
pub(super) fn change_form(
    play: &mut Play<'_>,
    progress: &mut Progress,
    form: Form,
    rest: &[Action],
) -> Result<(), Box<Mistake>> {
    let field = &play.field;
    let takes =
        |unit: UnitId| Form::of(field.card(unit).kind).is_some_and(|forms| forms.contains(&form));
    let able = (0..progress.units.len()).filter(|at| takes(progress.units[*at])).collect_vec();
    if able.is_empty() {
        let unit = progress.first();
        let remedy = match Form::of(field.card(unit).kind) {
            Some([one, other]) => format!("it can be {} or {}", one.name(), other.name()),
            None => "it has no formations".to_owned(),
        };
        return Err(refuse(
            "11.1",
            format!("`{}` is no formation for {}", form.name(), field.name(unit)),
            remedy,
        ));
    }
    for at in able {
        let (unit, old) = (progress.units[at], play.field[progress.units[at]].form);
        if old == Some(form) || play.field[unit].hex != progress.here() {
            continue;
        }
        let Some(here) = progress.here() else {
            // 16.6: reinforcements come on in whichever formation their owner likes.
            play.field.change(unit, |unit| unit.form = Some(form));
            continue;
        };
        if play.field.card(unit).is_troops() {
            wings::contract_all(play, progress)?;
        }
        let (field, name) = (&play.field, play.field.name(unit));
        if field[unit].state == State::Routed {
            return Err(refuse(
                "24.1b",
                format!("{name} is routed, and cannot change formation"),
                "let it rally first",
            ));
        }
        let reaction = reaction_to(field, unit, here, form);
        if reaction == Reaction::Barred {
            let cause = format!(
                "{name} cannot unlimber in {}, an enemy zone of control",
                field.label(here)
            );
            return Err(refuse("15.0d", cause, "unlimber further off").marking(form.name(), ""));
        }
        if progress.halted && !rest.iter().any(|action| matches!(action, Action::Assault(_))) {
            let cause = format!(
                "{name} has no points left to change formation in {}, an enemy zone of control",
                field.label(here)
            );
            return Err(
                refuse("14.1", cause, "change before it enters the zone").marking(form.name(), "")
            );
        }
        let (cost, most) = (step::gait(field, unit, old).change, step::allowance(field, unit, old));
        if progress.spent[at] + cost > most {
            let cause = format!(
                "{name} needs {cost} MP to change formation, and has {} left",
                most.less(progress.spent[at])
            );
            return Err(refuse("11.0", cause, "move less far, or change next turn")
                .marking(form.name(), ""));
        }
        progress.spent[at] = rescale(field, unit, progress.spent[at] + cost, [old, Some(form)]);
        if at == 0 && play.field.card(unit).is_troops() {
            wings::start_afresh(progress);
        }
        reform(play, unit, here, form, reaction == Reaction::Fire && play.luck == Luck::Rolled);
    }
    Ok(())
}

/// 15.0b and 15.0d: any fire finds it in the form that it marches in. Guns that limber draw none,
/// but may be lost.
fn reform(play: &mut Play<'_>, unit: UnitId, here: Hex, form: Form, exposed: bool) {
    play.field.change(unit, |unit| unit.form = unit.form.filter(|_| form.fires()).or(Some(form)));
    if exposed && form == Form::Limbered {
        fire::check_gun_loss(play, unit);
    } else if exposed {
        let occasion =
            if form == Form::Unlimbered { Occasion::Unlimbering } else { Occasion::ChangeOfForm };
        fire::react(
            play,
            Body { singled_out: vec![unit], ..fire::body(&play.field, here) },
            occasion,
        );
    }
    // Guns that have been thrown back stay limbered.
    if play.field[unit].hex.is_some_and(|hex| hex == here || form != Form::Unlimbered) {
        play.field.change(unit, |unit| unit.form = Some(form));
    }
}

pub(super) fn fighters_of(
    field: &Field<'_>,
    progress: &Progress,
    rule: &'static str,
    lack: &str,
) -> Result<Vec<UnitId>, Box<Mistake>> {
    let fighters =
        progress.units.iter().copied().filter(|unit| field.card(*unit).kind.fights()).collect_vec();
    if fighters.is_empty() {
        let cause = format!("{} {lack}", field.name(progress.first()));
        return Err(refuse(rule, cause, "that is for troops and guns"));
    }
    Ok(fighters)
}

/// 13.1: turns every part of these units.
pub(super) fn face(
    play: &mut Play<'_>,
    progress: &mut Progress,
    direction: Direction,
) -> Result<(), Box<Mistake>> {
    for unit in fighters_of(&play.field, progress, "13.0", "has no facing")? {
        let mut parts = play.field[unit].parts();
        parts.iter_mut().for_each(|part| part.wing.facing = Some(direction));
        play.field.change(unit, |unit| {
            unit.facing = Some(direction);
            unit.set_parts(&parts);
        });
    }
    progress.faced = true;
    Ok(())
}

/// 13.0: all in a hex face the same way.
pub(super) fn turn_stack(play: &mut Play<'_>, hex: Hex, direction: Direction) {
    for unit in play.field.fighters(hex).collect_vec() {
        if play.field[unit].wing(hex).facing != Some(direction) {
            play.field
                .change(unit, |unit| unit.edit_wing(hex, |wing| wing.facing = Some(direction)));
        }
    }
}

/// Each stack that they end in takes their facing if they were given one, and else keeps its own.
pub(super) fn dress_stack(play: &mut Play<'_>, progress: &Progress) {
    let hexes = progress.units.iter().flat_map(|unit| play.field[*unit].hexes()).collect_vec();
    for hex in hexes {
        let field = &play.field;
        let (own, others): (Vec<_>, Vec<_>) =
            field.fighters(hex).partition(|unit| progress.units.contains(unit));
        let settled = others.iter().find(|unit| field[**unit].can_fire());
        let firing = own.iter().find(|unit| field[**unit].can_fire());
        let model = if progress.faced {
            own.first()
        } else {
            settled.or(firing).or(others.first()).or(own.first())
        };
        if let Some(facing) =
            model.filter(|_| !own.is_empty()).and_then(|unit| field[*unit].wing(hex).facing)
        {
            turn_stack(play, hex, facing);
        }
    }
}

/// 13.0 at deployment: each stack faces as the topmost of its units that was given a line, or else
/// as its top unit.
pub(super) fn dress_all(play: &mut Play<'_>) {
    for hex in play.field.held_hexes(play.field.position.side).collect_vec() {
        let model = play.field.fighters(hex).min_by_key(|unit| !play.moved.contains(unit));
        if let Some(facing) = model.and_then(|unit| play.field[unit].wing(hex).facing) {
            turn_stack(play, hex, facing);
        }
    }
}

/// 12.1: they go to the top in each of their hexes, or in that one alone.
pub(super) fn take_top(
    play: &mut Play<'_>,
    progress: &Progress,
    only: Option<Hex>,
) -> Result<(), Box<Mistake>> {
    for unit in
        fighters_of(&play.field, progress, "12.1", "has no place in a stack")?.into_iter().rev()
    {
        let hexes = play.field[unit].hexes().filter(|hex| only.is_none_or(|only| only == *hex));
        for hex in hexes.collect_vec() {
            let field = &play.field;
            let others = || field.fighters(hex).filter(|other| *other != unit);
            let raised =
                field.card(unit).is_guns() && others().any(|other| field.card(other).is_troops());
            if let Some(top) = others().map(|other| field[other].wing(hex).depth).min() {
                play.field.change(unit, |unit| {
                    unit.among_troops |= raised;
                    unit.edit_wing(hex, |wing| wing.depth = top.saturating_sub(1));
                });
            }
        }
    }
    Ok(())
}
