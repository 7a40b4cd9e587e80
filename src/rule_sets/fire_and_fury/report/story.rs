//! The story of a step: a few sentences, and then its events in the order of play.

use super::words::{called, losses, names};
use super::{survey, workings};
use crate::collect::CollectVec;
use crate::rule_sets::fire_and_fury::rules::turn::Event;
use crate::rule_sets::fire_and_fury::rules::{Arm, Battle, Field, Phase, victory};
use crate::rules::{FormationId, UnitId};
use crate::side::Side;
use crate::view::words::{at, capital, count, distinct, entry, few, grouped, line, list, section};
use crate::view::{Account, Entry, Played, Section};

/// The most charges that the summary tells one by one.
const CHARGES_TOLD: usize = 3;

pub struct Story<'a> {
    mover: Side,
    before: Field<'a>,
    after: Field<'a>,
    events: &'a [Event],
    /// The formation to which the story keeps.
    only: Option<FormationId>,
}

/// The units that an event concerns, the one that it is about first.
fn actors(event: &Event) -> Vec<UnitId> {
    match *event {
        Event::Maneuver(ref test) | Event::Surprise(ref test) => vec![test.unit],
        Event::Moved(ref made) => [made.unit].into_iter().chain(made.charge).collect_vec(),
        Event::Fire(ref fire) => fire
            .volley
            .shots
            .iter()
            .map(|shot| shot.firer.unit)
            .chain([fire.volley.target])
            .collect_vec(),
        Event::Charge(ref round) => {
            [&round.contest.attackers.units[..], &round.contest.defenders.units].concat()
        }
        Event::Arrived(unit)
        | Event::Released(unit)
        | Event::Replaced(unit, _)
        | Event::Looted(unit, _)
        | Event::Resupplied(unit)
        | Event::Unopposed(unit)
        | Event::Advanced { unit, .. }
        | Event::Retreated { unit, .. }
        | Event::Escaped(unit, _)
        | Event::Lost { unit, .. }
        | Event::Disordered(unit)
        | Event::Silenced(unit)
        | Event::Damaged(unit)
        | Event::LowAmmunition(unit)
        | Event::Risked(unit, _)
        | Event::Removed(unit, _) => vec![unit],
    }
}

/// Moves, each under its formation.
pub fn by_formation<'e>(field: &Field<'_>, events: impl Iterator<Item = &'e Event>) -> Vec<Entry> {
    let told = events.filter_map(|event| {
        Some((field.card(*actors(event).first()?).formation, workings::happening(field, event)))
    });
    let groups = grouped(told).into_iter();
    groups
        .map(|(formation, lines)| entry(field.battle.roster[formation].name.clone(), lines))
        .collect_vec()
}

impl<'a> Story<'a> {
    pub fn new(battle: &'a Battle, step: &Played<'a, Battle>, only: Option<FormationId>) -> Self {
        let (before, after) = (Field::new(battle, step.before), Field::new(battle, step.after));
        Story { mover: step.mover, before, after, events: step.events, only }
    }

    fn covers(&self, unit: UnitId) -> bool {
        self.only.is_none_or(|only| self.after.battle.roster.serves_in(unit, only))
    }

    fn told(&self) -> impl Iterator<Item = &'a Event> {
        self.events.iter().filter(|event| actors(event).into_iter().any(|unit| self.covers(unit)))
    }

    pub fn account(&self) -> Account {
        let (position, battle) = (&self.before.position, self.before.battle);
        let step = if position.phase == Phase::Maneuver { "turn" } else { "deployment" };
        let only = self.only.map(|only| format!(": {}", battle.roster[only].name));
        let (time, mover, only) = (position.time, self.mover, only.unwrap_or_default());
        let mut sections = self.phases();
        let scored = self.only.is_none() && position.phase == Phase::Maneuver;
        sections.extend(scored.then(|| survey::score(&self.after)));
        sections.retain(|section| !section.entries.is_empty());
        let title = format!("{} - {time}, {mover} {step}{only}", battle.title);
        Account { title, summary: self.summary(), sections }
    }

    /// The heading that an event opens or continues; none for one that belongs under the last.
    fn heading(&self, event: &Event) -> Option<String> {
        let next = &self.after.position;
        Some(match event {
            Event::Moved(_) | Event::Resupplied(_) => "Movement".to_owned(),
            Event::Surprise(_) => "Surprise".to_owned(),
            Event::Fire(fire) => {
                format!("{} fire", self.after.card(fire.volley.target).side.opponent())
            }
            Event::Charge(round) if round.contest.breakthrough => "Breakthroughs".to_owned(),
            Event::Advanced { breakthrough: true, .. } => "Breakthroughs".to_owned(),
            Event::Charge(_) | Event::Unopposed(_) => "Charges".to_owned(),
            Event::Arrived(_) | Event::Released(_) | Event::Replaced(..) | Event::Maneuver(_) => {
                format!("{} maneuver for {}", next.side, next.time)
            }
            _ => return None,
        })
    }

    fn phases(&self) -> Vec<Section> {
        let mut heading = "Movement".to_owned();
        let headed = self.told().map(|event| {
            heading = self.heading(event).unwrap_or_else(|| heading.clone());
            (heading.clone(), event)
        });
        let phase = |(heading, events): (String, Vec<&Event>)| {
            let entries = match events.first() {
                Some(Event::Moved(_) | Event::Resupplied(_)) => {
                    by_formation(&self.before, events.into_iter())
                }
                _ => self.entries(&events),
            };
            section(heading, entries)
        };
        grouped(headed).into_iter().map(phase).collect_vec()
    }

    fn entries(&self, events: &[&Event]) -> Vec<Entry> {
        let (mut arrived, mut released, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for event in events {
            match **event {
                Event::Arrived(unit) => arrived.push(unit),
                Event::Released(unit) => released.push(unit),
                // Told of the field before, in which a leader who falls still has his name.
                _ => rest.push(workings::event(&self.before, event)),
            }
        }
        let field = &self.after;
        let arrivals =
            grouped(arrived.into_iter().map(|unit| (super::words::entries(field, unit), unit)));
        let arrivals = arrivals
            .into_iter()
            .map(|(place, units)| format!("Arriving at {place}: {}", names(field, &units)));
        let freed = (!released.is_empty())
            .then(|| format!("Free to leave camp: {}", names(field, &released)));
        arrivals.chain(freed).map(line).chain(rest).collect_vec()
    }

    fn summary(&self) -> String {
        let (next, score) = (&self.after.position, victory::score(&self.after));
        if self.before.position.phase != Phase::Maneuver {
            let then = if next.phase == Phase::Maneuver { "moves" } else { "gives its own" };
            return format!(
                "The {} army has its standing orders. The {} army {then} next.",
                self.mover, next.side
            );
        }
        let mut sentences = self.deeds();
        let lost = Side::ARMIES.into_iter().filter_map(|side| {
            let units = self.after.army(side).filter(|unit| self.covers(*unit)).collect_vec();
            Some(format!("{side} losses: {}", losses(&self.after, Some(&self.before), &units)?))
        });
        sentences.extend(lost);
        let [north, south] = Side::ARMIES.map(|side| victory::points(&self.after, side));
        let standing =
            if next.phase == Phase::Over { "The battle is over" } else { "As things stand" };
        sentences.push(format!(
            "Points: Union {north}, Confederate {south}. {standing}: {}",
            score.level
        ));
        sentences.iter().map(|sentence| format!("{}.", capital(sentence))).collect_vec().join(" ")
    }

    /// What mattered, a sentence each.
    fn deeds(&self) -> Vec<String> {
        let field = &self.before;
        let mut rounds = self
            .told()
            .filter_map(|event| match event {
                Event::Charge(round) => Some(round),
                _ => None,
            })
            .collect_vec();
        // Only the last round of a struggle says how it ended.
        rounds.reverse();
        rounds.dedup_by_key(|round| {
            (round.contest.attackers.units.first().copied(), round.contest.hex)
        });
        rounds.reverse();
        let charges = rounds.iter().take(CHARGES_TOLD).map(|round| {
            let contest = &round.contest;
            let by = names(field, &contest.attackers.units);
            let on = names(field, contest.defenders.units.get(..1).unwrap_or_default());
            let place = at(&field.battle.board, contest.hex, None);
            match round.carried {
                true => format!("{by} drove {on} from the ground {place}"),
                false => format!("{on} held against {by} {place}"),
            }
        });
        let mut deeds = charges.collect_vec();
        if let Some(rest) = rounds.get(CHARGES_TOLD..).filter(|rest| !rest.is_empty()) {
            let carried = rest.iter().filter(|round| round.carried).count();
            deeds.push(format!("{carried} of {} carried", count(rest.len(), "other charge")));
        }
        let (mut movers, mut looted, mut ends, mut volleys) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for event in self.told().flat_map(|event| Event::flatten(std::slice::from_ref(event))) {
            match event {
                Event::Moved(made)
                    if field.card(made.unit).arm != Arm::Leader && !made.path.is_empty() =>
                {
                    movers.push(&field.battle.roster[field.card(made.unit).formation].name);
                }
                Event::Looted(_, camp) => looted.push(camp),
                Event::Removed(unit, end) => {
                    ends.push(format!("{} {}", called(field, *unit), workings::ending(*end)))
                }
                Event::Fire(_) => volleys += 1,
                _ => {}
            }
        }
        if deeds.is_empty() {
            let fire = if volleys > 0 { ", and fire was exchanged" } else { "" };
            deeds.push(match movers.is_empty() {
                true => format!("nobody moved{fire}"),
                false => format!("{} moved{fire}", few(distinct(movers))),
            });
        }
        deeds.extend((!looted.is_empty()).then(|| format!("looters stopped at {}", few(looted))));
        deeds.extend((!ends.is_empty()).then(|| list(ends)));
        deeds
    }
}
