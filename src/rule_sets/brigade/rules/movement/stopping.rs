//! 12.0 to 12.4: where a move may end, and what becomes of the stack there.

use super::march::{Progress, attempt};
use super::wings;
use super::{columns, forms, step};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Event, Play};
use crate::rule_sets::brigade::rules::{Field, Form, morale, special};
use crate::rules::{Mistake, refuse};

/// 12.2: whether they have needed the road to get so far.
fn took_the_road(field: &Field<'_>, progress: &Progress) -> bool {
    let lead = progress.first();
    let most = super::most_points(field, lead, field[lead].form, progress.forced);
    let marching = field.card(lead).kind.fights() && !field[lead].form.is_some_and(Form::fires);
    marching && progress.saved.is_none_or(|saved| saved.0 > 0 && progress.spent[0] + saved > most)
}

/// 12.1 and 12.2: whether they may stop in a hex.
fn check_end(field: &Field<'_>, progress: &Progress, here: Hex) -> Result<(), Box<Mistake>> {
    let lead = progress.first();
    let parts =
        progress.units.iter().map(|unit| (*unit, field.strength_in(*unit, here))).collect_vec();
    let put_off = progress.relieves && !special::is_midstream(field, here);
    if !put_off && !field.has_room(here, &parts) {
        return Err(step::overstacked(field, lead, here));
    }
    match step::road_marcher(field, lead, here).filter(|_| took_the_road(field, progress)) {
        Some(other) => {
            let (name, place) = (field.name(lead), field.label(here));
            let cause = format!(
                "{name} cannot end in {place}, where {} has come by road too",
                field.name(other)
            );
            Err(refuse("12.2", cause, "stop a hex behind, or form line").marking(here, ""))
        }
        None => Ok(()),
    }
}

/// Ends a move within the limits of stacking, in play by going back along the path if need be.
/// The stack then has one facing and one state. Says whether they got where they were sent.
pub(super) fn end_stretch(
    play: &mut Play<'_>,
    progress: &mut Progress,
) -> Result<bool, Box<Mistake>> {
    let outcome = wings::gather(play, progress);
    let mut stayed = attempt(play, progress, outcome)?;
    while let Some(here) =
        progress.here().filter(|_| !progress.trail.is_empty() || progress.spread.gathered)
    {
        let Err(refusal) = check_end(&play.field, progress, here) else { break };
        if stayed {
            stayed = attempt(play, progress, Err(refusal))?;
        }
        // With nowhere to go back to, they stand where they are.
        if progress.trail.len() <= usize::from(progress.start.is_none()) {
            break;
        }
        progress.trail.pop();
        progress.wake.drain(..progress.wake.len().min(1));
        let back = progress.here().unwrap_or(here);
        progress.units.iter().for_each(|unit| play.field.put(*unit, back));
    }
    if took_the_road(&play.field, progress) {
        play.field.marks.on_road.insert(progress.first());
    }
    forms::dress_stack(play, progress);
    columns::string_out(play, progress);
    for &unit in &progress.units {
        if play.field.card(unit).kind.fights() && !play.recovering.contains(&unit) {
            play.field.marks.joined.extend(progress.trail.last());
            morale::share_states(play, unit);
        }
    }
    record(play, progress);
    Ok(stayed)
}

/// Tells the stretch before whatever happened on the way, and notes the ground that it covered.
pub(super) fn record(play: &mut Play<'_>, progress: &Progress) {
    for &unit in &progress.units {
        let covered = [&progress.trail[..], &play.field[unit].extension].concat();
        play.occupy(unit, &covered);
        play.note_passage(unit, &covered);
    }
    if progress.here().is_none() || play.recovering.contains(&progress.first()) {
        return;
    }
    let lead = &play.field[progress.first()];
    let event = Event::Moved {
        units: progress.units.clone(),
        from: progress.start,
        path: progress.trail.clone(),
        spent: progress.spent[0],
        form: lead.form,
        facing: lead.facing,
        extension: lead.extension.clone(),
    };
    play.events.insert(progress.first_event, event);
}
