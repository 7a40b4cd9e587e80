//! 25.4a to 25.4c: who follows a fallen leader, and where he begins.

use std::cmp::Reverse;

use super::refuge::own_stacks;
use super::succession::{heir, officer, replacement};
use crate::rule_sets::brigade::rules::turn::{Incident, Play};
use crate::rule_sets::brigade::rules::{Level, UnitId, special};
use crate::rules::{Choice, Heading};

/// The leader who moves up to a post: the first on its formation's list, or for a corps whose list
/// has run out, its senior division's.
fn successor(play: &Play<'_>, post: UnitId) -> Option<UnitId> {
    let field = &play.field;
    let whole = field.card(post).formation;
    heir(field, post, &field.formation(whole).succession).or_else(|| {
        let parts = field.parts(whole).filter(|_| field.formation(whole).level == Level::Corps);
        let divisions =
            parts.map(|part| field.formation(part)).filter(|card| card.level == Level::Division);
        let leaders =
            divisions.filter_map(|card| card.leader).filter(|one| field[*one].hex.is_some());
        leaders.min_by_key(|one| {
            let told = play.chooses(*one, Choice::Senior);
            (
                field[*one].officer.is_some(),
                Reverse(told == Some(true)),
                told == Some(false),
                Reverse(field.rating(*one)),
            )
        })
    })
}

pub(super) fn replace(play: &mut Play<'_>, post: UnitId) {
    let name = play.field.name(post).to_owned();
    play.field.change(post, |unit| unit.fallen.push(name));
    let formation = play.field.card(post).formation;
    play.field.position.formations[formation.0].leader_fallen = true;
    if !fill(play, post) {
        step_forward(play, post);
    }
}

/// Fills a post, and each that this leaves empty. Says whether a man has moved up to it, who is
/// then where he was, and must ride over.
fn fill(play: &mut Play<'_>, post: UnitId) -> bool {
    let field = &play.field;
    let deputy = field
        .formation(field.card(post).formation)
        .deputy
        .clone()
        .filter(|_| field[post].officer.is_none());
    let deputy = deputy.or_else(|| special::spare_for(field, post));
    let Some(junior) = successor(play, post).filter(|_| deputy.is_none()) else {
        play.install(post, deputy.unwrap_or_else(|| replacement(field, post)));
        return false;
    };
    let (left, there) = (field.card(junior).formation, field[junior].hex);
    play.install(post, officer(field, junior));
    if let Some(hex) = there.filter(|hex| play.field[post].hex.is_some_and(|own| own != *hex)) {
        play.field.put(post, hex);
        play.tell(post, Incident::TakesPost);
    }
    // 10.3a: a corps that loses its commander to a higher post counts him as lost.
    let is_corps = play.field.formation(left).level == Level::Corps;
    play.field.position.formations[left.0].leader_fallen |= is_corps;
    fill(play, junior);
    true
}

/// 25.4c: a division's replacement appears with another of its units: the nearest to his standing
/// order's hex, or else to where the last man fell, troops before guns.
fn step_forward(play: &mut Play<'_>, post: UnitId) {
    let field = &play.field;
    let Some(here) = field[post]
        .hex
        .filter(|_| field.formation(field.card(post).formation).level < Level::Corps)
    else {
        return;
    };
    let (toward, formation) = (play.heading(post, Heading::Refuge), field.card(post).formation);
    let own = |hex, troops: bool| {
        let mut units =
            field.fighters(hex).filter(|unit| field.chain(*unit).any(|above| above == formation));
        units.any(|unit| field.card(unit).is_troops() || !troops)
    };
    let others = own_stacks(field, post).into_iter().filter(|hex| *hex != here);
    let best = others.min_by_key(|hex| {
        (toward.map(|to| to.distance(*hex)), !own(*hex, true), here.distance(*hex), *hex)
    });
    if let Some(hex) = best {
        play.field.put(post, hex);
        play.tell(post, Incident::TakesPost);
    }
}
