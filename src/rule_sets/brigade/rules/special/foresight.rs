//! What a turn will set off among the special rules, as far as no die has a say.

use super::Kind;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rule_sets::brigade::rules::Field;
use crate::rule_sets::brigade::rules::fire::{Body, Volley};
use crate::rule_sets::brigade::rules::turn::{Event, Play};

/// Something in a turn that a special rule may answer, and that a rehearsal does not play.
pub(crate) enum Deed<'d> {
    Volley(&'d Volley),
    /// The attackers, and the defenders.
    Assault(&'d Body, &'d Body),
    /// The end of a player-turn in which this has happened.
    EndOfTurn(&'d [Event]),
}

/// What each of these deeds would set off, if it were the only one.
pub(crate) fn foresee(field: &Field<'_>, deeds: &[Deed<'_>]) -> Vec<Vec<Event>> {
    let (mut play, side) = (Play::new(field.clone(), Dice::fixed([])), field.position.side);
    let answer = |deed: &Deed<'_>| {
        play.field.position.flags.clone_from(&field.position.flags);
        play.events = if let Deed::EndOfTurn(events) = deed { events.to_vec() } else { Vec::new() };
        let ((), events) = play.nested(|play| {
            if let Deed::Assault(attackers, defenders) = deed {
                play.note_assault(attackers, defenders);
            }
            play.for_specials(|rule, play| match (&rule.kind, deed) {
                (Kind::FrozenOrders(it), Deed::Volley(volley)) => it.on_volley(rule, play, volley),
                (Kind::Bystander(it), Deed::Volley(volley)) => {
                    it.warn(rule, play, volley.target.hex)
                }
                (Kind::Bystander(it), Deed::Assault(_, body)) => it.warn(rule, play, body.hex),
                (Kind::ChangeOfBase(it), Deed::EndOfTurn(_)) => it.on_end_of_turn(rule, play, side),
                (Kind::Fatigue(it), Deed::EndOfTurn(_)) => it.on_end_of_turn(rule, play, side),
                (Kind::Outpost(it), Deed::EndOfTurn(_)) => it.on_end_of_turn(rule, play, side),
                _ => {}
            });
        });
        events
    };
    deeds.iter().map(answer).collect_vec()
}
