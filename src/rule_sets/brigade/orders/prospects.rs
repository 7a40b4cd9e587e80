//! The odds of each attack that a turn makes or invites, and the warnings that go before them.

use super::stations::{Station, stations};
use super::warnings::warnings;
use crate::collect::CollectVec;
use crate::parallel;
use crate::rule_sets::brigade::rules::fire::{self, Volley};
use crate::rule_sets::brigade::rules::turn::{Action, Rehearsal};
use crate::rules::Doctrine;
use crate::sorted::SortedSet;
use crate::view::prospect::Prospect;
use crate::view::words::section;
use crate::view::{Entry, Section};

pub fn prospects(rehearsal: &Rehearsal<'_>) -> Vec<Section> {
    let (field, side) = (rehearsal.field(), rehearsal.before.position().side);
    if field.position().phase.is_deployment() || rehearsal.is_paused() {
        return Vec::new();
    }
    let stations = stations(rehearsal);
    let assaults = parallel::map(&stations, assault).into_iter().flatten().collect_vec();
    let fire =
        |volleys: &[Volley]| parallel::map(volleys, |it| Prospect::of_fire(field, it).entry());
    let unless = if assaults.is_empty() { "" } else { ", if the assaults fail" };
    let his = fire::likely_volleys(field, side.opponent(), &Doctrine::default(), &SortedSet::new());
    let own = rehearsal.own_volleys();
    let sections = [
        section("Warnings", warnings(rehearsal, &stations, &own)),
        section("Assaults, each against the enemy as he stands", assaults),
        section(format!("Enemy fire{unless}, as he fires by default"), fire(&his)),
        section(format!("Your fire{unless}, before any losses"), fire(&own)),
    ];
    sections.into_iter().filter(|section| !section.entries.is_empty()).collect_vec()
}

fn assault(Station { field, units, hex: from, action }: &Station<'_>) -> Option<Entry> {
    let Action::Assault(hex) = *action else { return None };
    field.holder(hex)?;
    Some(Prospect::of_assault(field, units, *from, from.side_to(hex)?).entry())
}
