//! Marksmen who make a volley more dangerous to leaders, or pick at them from far off.

use std::cmp::Reverse;

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::{self, Firer, Volley};
use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::special::leaders::safe_leader;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Roster, UnitId};
use crate::rules::{Doctrine, Target};
use crate::side::Side;
use crate::sorted::SortedSet;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    unit: String,
    /// How far it fires at leaders alone.
    range: u8,
    /// The roll from which a leader is wounded by a volley that it joins.
    wounds_on: u32,
}

pub(crate) struct Sniper {
    unit: UnitId,
    range: u32,
    wounds_on: u32,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<Sniper, Fault> {
        let unit = roster.unit(&self.unit).within("unit")?;
        Ok(Sniper { unit, range: self.range.into(), wounds_on: self.wounds_on })
    }
}

/// Whether a unit is a sniper with an enemy leader in that hex in its sights.
pub(crate) fn can_snipe(field: &Field<'_>, unit: UnitId, target: Hex) -> bool {
    let in_range = |from: &Hex| {
        sniper(field, unit).is_some_and(|sniper| from.distance(target) <= sniper.range)
    };
    field[unit].can_fire()
        && field.leaders(target).any(|leader| field.card(leader).side != field.card(unit).side)
        && field[unit]
            .hex
            .filter(in_range)
            .is_some_and(|from| fire::check_sight(field, unit, from, target).is_ok())
}

/// The hex that a sniper fires at for its leaders alone: one that it was told to and cannot
/// reach with a volley; or, with no other target, that of the most senior leader in sight.
fn quarry(field: &Field<'_>, firer: Firer, range: u32, doctrine: &Doctrine) -> Option<Hex> {
    let volley = fire::choose_target(field, firer, doctrine, &Default::default());
    // Against leaders who are alone, its sights do better than a volley.
    let volley = volley.filter(|hex| field.holder(*hex).is_some());
    let told = doctrine.targets(field, firer.unit);
    let named = told.into_iter().flat_map(|(targets, _)| targets);
    let mut named = named.filter_map(|target| match target {
        Target::Hex(hex) => Some(*hex),
        Target::Unit(unit) => field[*unit].hex,
    });
    if let Some(hex) = named.find(|hex| volley == Some(*hex) || can_snipe(field, firer.unit, *hex))
    {
        return Some(hex).filter(|hex| volley != Some(*hex));
    }
    if volley.is_some() || told.is_some_and(|(_, only)| only) {
        return None;
    }
    let limit = doctrine.range(field, firer.unit);
    let seen = firer.from.within(limit.map_or(range, |limit| limit.min(range)));
    seen.filter(|hex| can_snipe(field, firer.unit, *hex)).min_by_key(|hex| {
        let ranks = field.leaders(*hex).map(|one| field.formation(field.card(one).formation).level);
        (Reverse(ranks.max()), firer.from.distance(*hex), *hex)
    })
}

fn sniper<'f>(field: &'f Field<'_>, unit: UnitId) -> Option<&'f Sniper> {
    in_force::<Sniper>(field).map(|(_, it)| it).find(|it| it.unit == unit)
}

/// The roll from which a volley wounds leaders, if snipers join it.
pub(crate) fn sniping_in(field: &Field<'_>, volley: &Volley) -> Option<u32> {
    let snipers = volley.shots.iter().filter_map(|shot| sniper(field, shot.firer.unit));
    snipers.map(|sniper| sniper.wounds_on).min()
}

impl Play<'_> {
    /// A side's snipers who are not `busy` may shoot at leaders, and are then too busy for a
    /// volley.
    pub(crate) fn snipe(&mut self, side: Side, doctrine: &Doctrine, busy: &mut SortedSet<UnitId>) {
        let snipers = in_force::<Sniper>(&self.field).collect_vec();
        for (rule, &Sniper { unit, range, .. }) in snipers {
            let field = &self.field;
            if field.card(unit).side != side || busy.contains(&unit) {
                continue;
            }
            let mut firers = field[unit].hex.into_iter().flat_map(|hex| fire::firers(field, hex));
            let firer = firers.find(|firer| firer.unit == unit);
            let Some(hex) = firer.and_then(|firer| quarry(field, firer, range, doctrine)) else {
                continue;
            };
            let leaders =
                field.leaders(hex).filter(|one| !safe_leader::is_spared(field, *one)).collect_vec();
            let what = format!("{} fires at the leaders in {}", field.name(unit), field.label(hex));
            self.announce(rule, &[unit], what);
            busy.insert(unit);
            for leader in leaders {
                self.check_leader(leader, None);
            }
        }
    }
}
