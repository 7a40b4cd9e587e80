//! What may stand on one line of the movement phase, and in what order.

use super::march::Progress;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::{Action, March};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, lines};
use crate::rules::{Mistake, refuse};

/// Refuses actions that cannot stand in that order.
pub(super) fn check(
    field: &Field<'_>,
    march: &March,
    progress: &Progress,
) -> Result<(), Box<Mistake>> {
    let (name, actions) = (field.name(progress.first()), &march.actions);
    let before_last = &actions[..actions.len().saturating_sub(1)];
    if before_last.iter().any(|action| matches!(action, Action::Join | Action::Exit)) {
        let cause = format!("{name} can do nothing after a joining or an exit");
        return Err(refuse("16.1", cause, "put that last on the line"));
    }
    if actions.contains(&Action::Join) && march.units.len() > 1 {
        let cause = format!("{name} cannot join a battery while it moves with others");
        return Err(refuse("26.1a", cause, "give the detachment a line of its own"));
    }
    if actions.contains(&Action::Recover) && (actions.len() > 1 || progress.spent[0].0 > 0) {
        let cause = format!("{name} must stand still to recover stragglers");
        return Err(refuse("21.2", cause, "order `recover` and nothing else"));
    }
    let mut of_parts = actions.iter().skip_while(|action| !matches!(action, Action::Part(_)));
    if !of_parts.all(|action| {
        matches!(action, Action::Part(_) | Action::Face(_) | Action::Top | Action::Assault(_))
    }) {
        let cause = format!("a part of {name} can only face, go to the top or assault by itself");
        return Err(refuse("17.2a", cause, "move and extend the whole line first"));
    }
    let first_deed =
        actions.iter().find(|action| !matches!(action, Action::Form(_) | Action::Force));
    if progress.start.is_none() && !matches!(first_deed, Some(Action::Enter(_))) {
        let entries = super::entries(field, progress.first())
            .iter()
            .map(|hex| field.label(*hex))
            .collect_vec();
        let remedy = format!("enter at {} first", entries.join(" or "));
        return Err(refuse("16.6", format!("{name} is not on the map yet"), remedy));
    }
    let mut troops = progress.units.iter().filter(|unit| field.card(**unit).kind.fights());
    let strung = troops.clone().find(|unit| lines::has_tail(field, &field[**unit]));
    if let Some(unit) = strung.filter(|_| troops.clone().count() > 1) {
        let cause = format!("{} is strung out along the road", field.name(*unit));
        return Err(refuse("12.2", cause, "give it a line of its own"));
    }
    let mut on_map = actions
        .iter()
        .skip_while(|action| progress.start.is_none() && !matches!(action, Action::Enter(_)));
    let reforms =
        on_map.any(|action| matches!(action, Action::Form(form) if *form != Form::Column));
    let is_unfit = |unit: &&UnitId| {
        let state = &field[**unit];
        let column = state.form == Some(Form::Column)
            || (state.hex.is_none() && actions.contains(&Action::Form(Form::Column)));
        !column || reforms || state.state >= State::Disorganized
    };
    if let Some(unit) = troops.find(is_unfit).filter(|_| progress.forced) {
        let remedy =
            "only infantry can that is in column for its whole move, and is not disorganized";
        return Err(refuse("18.0a", format!("{} cannot force march", field.name(*unit)), remedy));
    }
    if progress.forced && progress.spent.iter().any(|spent| spent.0 > 0) {
        let cause = format!("{name} cannot begin a forced march after a close combat");
        return Err(refuse("18.0a", cause, "leave out `force`"));
    }
    Ok(())
}
