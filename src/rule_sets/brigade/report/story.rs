//! The story of a step: its events sorted into the phases of the turn, and by formation in each.

use super::words::{Naming, order};
use super::{standing, workings};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::command::Setback;
use crate::rule_sets::brigade::rules::turn::{Claim, Event, Incident, MoraleCheck, Occasion};
use crate::rule_sets::brigade::rules::{Battle, Field, FormationId, Phase, UnitId};
use crate::side::Side;
use crate::view::words::{capital, die, grouped, line, list, section};
use crate::view::{Account, Entry, Played, Section};

/// A step to be told. It is made of public events alone, so it can hold no secret.
pub struct Story<'a> {
    pub mover: Side,
    pub before: Field<'a>,
    pub after: Field<'a>,
    pub events: &'a [Event],
    /// The part that each of them belongs in.
    parts: Vec<Part>,
    /// The formation to which the story keeps.
    pub only: Option<FormationId>,
}

/// The part of a report that an event belongs in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Command,
    Movement,
    Combat,
    /// What follows from the fire phase as a whole.
    Aftermath,
    Rally,
    Arrivals,
}

/// What can happen in several phases belongs in the one that the step has come to.
fn parts(events: &[Event]) -> Vec<Part> {
    let mut phase = Part::Movement;
    let each = events.iter().map(|event| {
        let part = part(event, phase);
        match event {
            Event::Fire(fire) if fire.occasion == Occasion::FirePhase => phase = Part::Aftermath,
            _ if part == Part::Rally => phase = part,
            _ => {}
        }
        part
    });
    each.collect_vec()
}

fn part(event: &Event, phase: Part) -> Part {
    match event {
        Event::VariantChosen(_)
        | Event::Claimed(_)
        | Event::Imposed(..)
        | Event::EmergencyRetreat(_)
        | Event::Commitment { .. }
        | Event::Paused => Part::Command,
        Event::Fire(_) if phase == Part::Rally => phase,
        Event::Fire(_) | Event::Assault(_) => Part::Combat,
        Event::Morale(MoraleCheck { result: None, .. })
        | Event::Incident(_, Incident::Flees | Incident::RecoverySpoilt | Incident::Rebuilt) => {
            Part::Rally
        }
        Event::Recovery { .. } | Event::RallyCheck { .. } | Event::Rallied { .. } => Part::Rally,
        Event::ArrivalCheck { .. } | Event::Arrived { .. } | Event::TurnedBack { .. } => {
            Part::Arrivals
        }
        Event::Moved { .. } | Event::Special { .. } => Part::Movement,
        _ => phase,
    }
}

/// The units that an event concerns, those who act first.
pub fn actors(battle: &Battle, event: &Event) -> Vec<UnitId> {
    match event {
        Event::Moved { units, .. } | Event::Lapsed { units, .. } | Event::Special { units, .. } => {
            units.clone()
        }
        Event::Fire(fire) => {
            let (firers, target) = (fire.volley.shots.iter(), &fire.volley.target);
            let struck = target.units.iter().chain(&target.leaders).copied();
            firers.map(|shot| shot.firer.unit).chain(struck).collect_vec()
        }
        Event::Assault(assault) => [&assault.attackers[..], &assault.defenders].concat(),
        Event::Morale(check) => vec![check.unit],
        Event::Split { unit, .. }
        | Event::Joined { unit, .. }
        | Event::Displaced { unit, .. }
        | Event::Incident(unit, _)
        | Event::Resupplied(unit)
        | Event::OutOfAmmunition(unit)
        | Event::Casualties { unit, .. }
        | Event::StragglerCheck { unit, .. }
        | Event::Straggled { unit, .. }
        | Event::LowOnAmmunition { unit, .. }
        | Event::LeaderCheck { leader: unit, .. }
        | Event::Succeeded { leader: unit, .. }
        | Event::GunCheck { unit, .. }
        | Event::StateChanged { unit, .. }
        | Event::Retreated { unit, .. }
        | Event::Contracted(unit)
        | Event::Wrecked(unit)
        | Event::Destroyed { unit, .. }
        | Event::Recovery { unit, .. }
        | Event::RallyCheck { unit, .. }
        | Event::Rallied { unit, .. } => vec![*unit],
        Event::ArrivalCheck { force, .. }
        | Event::Arrived { force, .. }
        | Event::TurnedBack { force, .. } => {
            battle.forces.get(*force).map(|force| force.units.clone()).unwrap_or_default()
        }
        Event::VariantChosen(_)
        | Event::Claimed(_)
        | Event::Imposed(..)
        | Event::EmergencyRetreat(_)
        | Event::Paused
        | Event::Commitment { .. }
        | Event::Contest { .. }
        | Event::OutOfRounds(_) => Vec::new(),
    }
}

impl<'a> Story<'a> {
    pub fn new(battle: &'a Battle, step: &Played<'a, Battle>) -> Self {
        let (before, after) = (Field::new(battle, step.before), Field::new(battle, step.after));
        Story {
            mover: step.mover,
            before,
            after,
            events: step.events,
            parts: parts(step.events),
            only: None,
        }
    }

    pub fn is_deployment(&self) -> bool {
        self.before.position().phase.is_deployment()
    }

    /// Whether the story is about this unit.
    pub fn covers(&self, unit: UnitId) -> bool {
        self.only.is_none_or(|only| {
            self.before.chain(unit).chain(self.after.chain(unit)).any(|above| above == only)
        })
    }

    fn concerns(&self, event: &Event) -> bool {
        let Some(only) = self.only else { return true };
        let formation = match event {
            Event::Claimed(claim) => claim.formation(),
            Event::Imposed(formation, _)
            | Event::EmergencyRetreat(formation)
            | Event::Commitment { formation, .. } => *formation,
            _ => return actors(self.after.battle, event).into_iter().any(|unit| self.covers(unit)),
        };
        let above = |part, whole| self.before.upwards(part).any(|above| above == whole);
        above(formation, only) || above(only, formation)
    }

    /// The events of the story.
    pub fn told(&self) -> impl Iterator<Item = &'a Event> {
        self.events.iter().filter(|event| self.concerns(event))
    }

    /// Those of one part of it.
    pub fn events_of(&self, wanted: Part) -> impl Iterator<Item = &'a Event> {
        let events = self.events.iter().zip(&self.parts);
        events
            .filter(move |(event, part)| **part == wanted && self.concerns(event))
            .map(|(event, _)| event)
    }

    /// The formation under which an event is told.
    pub fn group_of(&self, event: &Event) -> Option<FormationId> {
        actors(self.after.battle, event).first().map(|unit| self.after.group(*unit))
    }

    pub fn account(&self) -> Account {
        let mut sections = vec![self.command(), self.movement()];
        sections.extend(self.combat());
        let after = workings::lines(&self.before, self.events_of(Part::Aftermath));
        sections.push(section(
            "After the firing",
            after.iter().map(|told| line(capital(told))).collect_vec(),
        ));
        sections.extend([self.rally(), self.escorts()]);
        if !self.is_deployment() {
            sections.push(self.losses());
        }
        if self.only.is_none() {
            sections.push(standing::score(&self.after));
        }
        sections.push(self.arrivals());
        sections.retain(|section| !section.entries.is_empty());
        Account { title: self.title(), summary: self.summary(), sections }
    }

    fn title(&self) -> String {
        let (position, mover) = (self.before.position(), self.mover);
        let step = match position.phase {
            Phase::Resumed => "turn, resumed",
            phase if phase.is_deployment() => "deployment",
            _ => "turn",
        };
        let only = self.only.map(|only| format!(": {}", self.after.formation(only).name));
        let battle = &self.before.battle.title;
        format!("{battle} - {}, {mover} {step}{}", position.time, only.unwrap_or_default())
    }

    fn command(&self) -> Section {
        let (field, mover) = (&self.after, self.mover);
        let name = |formation: &FormationId| field.formation_titled(*formation);
        let told = self.events_of(Part::Command).filter_map(|event| {
            Some(match event {
                Event::VariantChosen(id) => {
                    let variant = field.battle.variants.get(id)?;
                    let (title, cost) = (&variant.title, variant.cost);
                    format!("Variant {id}: {title} ({cost} VP to the {} side)", mover.opponent())
                }
                Event::Claimed(Claim::Goal(part)) => {
                    format!("{} now follows orders of its own", name(part))
                }
                Event::Claimed(Claim::Attach(part, whole)) => {
                    format!("{} now serves in {}", name(part), name(whole))
                }
                Event::Claimed(Claim::LooseCannon(part)) => format!(
                    "{} is led by a loose cannon: the {} player may write its order",
                    name(part),
                    mover.opponent()
                ),
                Event::Claimed(Claim::HadOrder(part)) => {
                    format!("{} had an order, which is cancelled", name(part))
                }
                Event::Claimed(Claim::Rejoin(part)) => {
                    format!("{} drops its goal, and follows its command's orders", name(part))
                }
                Event::Claimed(Claim::Setback(part, setback)) => match setback {
                    Setback::Stopped => format!("The attack of {} has stopped (10.3b)", name(part)),
                    Setback::Beaten => {
                        format!("The defence of {} has failed (page 26)", name(part))
                    }
                    Setback::Orderless => {
                        format!("{} has fought too long with no order (page 26)", name(part))
                    }
                },
                Event::Claimed(Claim::March(part, burst)) => {
                    let points = u32::from(burst.points) + u32::from(burst.forced);
                    format!(
                        "{} has been on a hidden march, and goes with {points} MP (page 30)",
                        name(part)
                    )
                }
                Event::Claimed(Claim::Stragglers(part, ..)) => {
                    format!("{} checks for the stragglers of its secret forced marches", name(part))
                }
                Event::Imposed(part, plan) => {
                    let plan = order(field.battle, plan);
                    format!("The loose cannon who leads {} is to {plan}", name(part))
                }
                Event::EmergencyRetreat(part) => {
                    format!("{} makes an emergency retreat", name(part))
                }
                Event::Commitment { what, die: None, .. } => capital(what),
                Event::Commitment { what, die: Some(rolled), .. } => {
                    format!("{}; {}", capital(what), die(*rolled))
                }
                Event::Paused => "The turn pauses after its command phase".to_owned(),
                _ => return None,
            })
        });
        section("Command", told.map(line).collect_vec())
    }

    /// What is fought in the movement phase, in its order; then each side's fire, by formation.
    fn combat(&self) -> Vec<Section> {
        let field = &self.before;
        let told = self.events_of(Part::Combat).filter_map(|event| {
            let by = field.formation(self.group_of(event)?);
            let (heading, mut entry) = match event {
                Event::Assault(assault) => {
                    (format!("{} assaults", by.side), workings::assault(field, assault))
                }
                Event::Fire(fire) if fire.occasion == Occasion::FirePhase => {
                    (format!("{} fire", by.side), workings::fire(field, fire))
                }
                Event::Fire(fire) => {
                    (format!("{} fire during movement", by.side), workings::fire(field, fire))
                }
                _ => return None,
            };
            entry.line = capital(&entry.line);
            Some((format!("{heading}: {}", by.name), entry))
        });
        grouped(told).into_iter().map(|(heading, entries)| section(heading, entries)).collect_vec()
    }

    /// The rolls of the rally phase, and then in one line each the steps that need none.
    fn rally(&self) -> Section {
        let field = &self.after;
        let (steps, rolls): (Vec<_>, Vec<_>) =
            self.events_of(Part::Rally).partition(|event| matches!(event, Event::Rallied { .. }));
        let rolls = workings::lines(field, rolls).into_iter().map(|roll| line(capital(&roll)));
        let steps = steps.into_iter().filter_map(|event| match event {
            Event::Rallied { unit, from, to } => Some(((from, to), field.called(*unit))),
            _ => None,
        });
        let steps = grouped(steps).into_iter().map(|((from, to), names)| {
            line(format!("From {} to {}: {}", from.name(), to.name(), list(names)))
        });
        section(format!("{} rally", self.mover), rolls.chain(steps).collect::<Vec<Entry>>())
    }
}
