//! 26.1: gun points that are detached, and that link up again.

use super::march::Progress;
use super::step;
use crate::rule_sets::brigade::rules::turn::{Event, Play};
use crate::rule_sets::brigade::rules::{Field, Status, Unit, UnitId, morale};
use crate::rules::{Mistake, refuse};

/// The counters of an artillery unit and of the detachments that it can make.
pub(crate) fn sections(field: &Field<'_>, unit: UnitId) -> impl Iterator<Item = UnitId> {
    let whole = field.card(unit).detachment_of.unwrap_or(unit);
    let units = field.formation(field.card(whole).formation).units.iter().copied();
    units.filter(move |other| *other == whole || field.card(*other).detachment_of == Some(whole))
}

/// 26.1a and 26.1b. A detachment made before its unit has spent a point has a move of its own.
pub(super) fn split(
    play: &mut Play<'_>,
    progress: &Progress,
    points: u8,
) -> Result<(), Box<Mistake>> {
    let (field, unit) = (&play.field, progress.first());
    let (name, limits) = (field.name(unit), &field.battle.tables.stacking);
    let Some(least) = limits.least_detachment else {
        return Err(refuse("26.1a", format!("{name} cannot split"), "a battery keeps together"));
    };
    let most = limits.most_detachment.unwrap_or(u32::MAX);
    let fits = (least..=most).contains(&points.into()) && u32::from(points) < field.strength(unit);
    let unused = |other: &UnitId| {
        field.card(*other).detachment_of.is_some()
            && matches!(field[*other].status, Status::Absent | Status::Gone)
    };
    let Some(detachment) =
        sections(field, unit).find(unused).filter(|_| fits && progress.here().is_some())
    else {
        let remedy =
            format!("a detachment has {least} to {most} gun points, and leaves its battery some");
        return Err(refuse("26.1a", format!("{name} cannot split off {points} points"), remedy));
    };
    if let Some(here) = progress.here().filter(|here| !field.fits(&[unit], *here)) {
        return Err(step::overstacked(field, unit, here));
    }
    let model = field[unit].clone();
    play.field.change(unit, |unit| unit.borrowed = unit.borrowed.saturating_sub(points.into()));
    play.field.change(detachment, |part| {
        let (id, casualties) = (std::mem::take(&mut part.id), part.casualties);
        let borrowed = i16::try_from(casualties).unwrap_or(i16::MAX).saturating_add(points.into());
        *part = Unit { id, casualties, borrowed, ..model };
    });
    if progress.spent[0].0 > 0 {
        play.moved.insert(detachment);
    }
    play.events.push(Event::Split { unit, detachment, points });
    Ok(())
}

/// 26.1a: a detachment links up with a battery in its hex and formation, its own if that is there.
/// The whole has had its move.
pub(super) fn join(play: &mut Play<'_>, progress: &Progress) -> Result<(), Box<Mistake>> {
    let (field, detachment) = (&play.field, progress.first());
    let (points, most) = (field.strength(detachment), field.battle.tables.stacking.most_battery);
    let takes = |other: &UnitId| {
        let room = most.is_none_or(|most| {
            field.strength(*other) + points <= most.max(field.card(*other).strength.into())
        });
        *other != detachment && field[*other].form == field[detachment].form && room
    };
    let here = progress.here().filter(|here| {
        field.card(detachment).detachment_of.is_some() && field.fits(&[detachment], *here)
    });
    let hosts = here.into_iter().flat_map(|here| field.fighters(here)).filter(takes);
    let Some(unit) = hosts.min_by_key(|other| field.card(detachment).detachment_of != Some(*other))
    else {
        let limit =
            most.map_or(String::new(), |most| format!(", to make no more than {most} gun points"));
        let remedy = format!("a detachment joins a battery in the same hex and formation{limit}");
        return Err(refuse(
            "26.1a",
            format!("{} has nothing to join", field.name(detachment)),
            remedy,
        ));
    };
    morale::share_states(play, detachment);
    let points = i16::try_from(points).unwrap_or(i16::MAX);
    play.field.change(unit, |unit| unit.borrowed = unit.borrowed.saturating_add(points));
    play.field.change(detachment, |part| {
        part.remove();
        (part.status, part.borrowed) = (Status::Absent, part.borrowed.saturating_sub(points));
    });
    play.moved.insert(unit);
    play.events.push(Event::Joined { detachment, unit });
    Ok(())
}
