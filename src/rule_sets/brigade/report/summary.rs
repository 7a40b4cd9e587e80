//! The few sentences that open a report.

use std::cmp::Reverse;

use super::marches::Gist;
use super::story::{Part, Story};
use super::words::Naming;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::{Assault, Event, Fate, Fire, Incident};
use crate::rule_sets::brigade::rules::{Phase, State, UnitId, victory};
use crate::side::Side;
use crate::view::words::{capital, count, distinct, few, grouped, list, signed};

/// The most sentences before those on losses and score.
const MOST_NEWS: usize = 6;

/// The most assaults that have a sentence each.
const MOST_ASSAULTS: usize = 2;

/// The casualties from fire that are worth a sentence.
const HEAVY_FIRE: u32 = 2;

impl Story<'_> {
    pub fn summary(&self) -> String {
        let events = self.told().flat_map(Event::with_parts).collect_vec();
        let mut news = self.assaults(&events);
        news.extend(self.hottest_fire().filter(|_| news.is_empty()));
        news.extend(self.ground());
        news.extend(self.upsets(&events));
        news.truncate(MOST_NEWS);
        // Marching comes first in time and last in interest, so it gets what room is left.
        let mut sentences = self.marching();
        sentences.truncate((MOST_NEWS - news.len()).min(3));
        sentences.extend(news);
        if sentences.is_empty() || self.is_deployment() {
            sentences.insert(0, self.lull(&events));
        }
        sentences.extend(self.toll(&events));
        sentences.push(self.verdict());
        let sentences = sentences.iter().map(|sentence| format!("{}.", capital(sentence)));
        sentences.collect_vec().join(" ")
    }

    fn names(&self, units: &[UnitId]) -> String {
        few(units.iter().map(|unit| self.before.called(*unit)))
    }

    fn marching(&self) -> Vec<String> {
        let mut gists = self.gists();
        gists.sort();
        let marched = gists.iter().any(|(gist, _)| *gist < Gist::Shifted);
        gists.retain(|(gist, _)| *gist < if marched { Gist::Shifted } else { Gist::Deployed });
        let sentences = grouped(gists).into_iter().map(|(gist, formations)| {
            let names = formations.iter().map(|formation| &self.after.formation(*formation).name);
            format!("{} {}", few(names), gist.verb())
        });
        sentences.collect_vec()
    }

    fn lull(&self, events: &[&Event]) -> String {
        let mover = self.mover;
        match self.only {
            _ if self.is_deployment() => format!("the {mover} army is deployed"),
            _ if self.after.position().phase == Phase::Resumed => {
                format!("the {mover} turn pauses after its command phase")
            }
            Some(only) => {
                let name = &self.after.formation(only).name;
                if events.is_empty() {
                    format!("{name} saw no action")
                } else {
                    format!("{name} held its ground")
                }
            }
            None => format!("the {mover} troops held their ground"),
        }
    }

    fn assaults(&self, events: &[&Event]) -> Vec<String> {
        let fought = events.iter().filter_map(|event| match event {
            Event::Assault(assault) if !assault.defenders.is_empty() => Some(&**assault),
            _ => None,
        });
        let fought = fought.collect_vec();
        if fought.len() > MOST_ASSAULTS {
            let taken = fought.iter().filter(|assault| assault.taken);
            let taken = taken.map(|assault| self.after.label(assault.hex)).collect_vec();
            let end = if taken.is_empty() { "no ground".to_owned() } else { few(taken) };
            return vec![format!("{} {} assaults took {end}", fought.len(), self.mover)];
        }
        let sentence = |assault: &&Assault| {
            let (by, on) = (self.names(&assault.attackers), self.names(&assault.defenders));
            let at = self.after.at(assault.hex);
            match assault.taken {
                true => format!("{by} stormed and carried the position of {on} {at}"),
                false => format!("{by} assaulted {on} {at} and failed"),
            }
        };
        fought.iter().map(sentence).collect_vec()
    }

    /// The stack that lost the most to one side's fire, if that was much.
    fn hottest_fire(&self) -> Option<String> {
        let volleys = self.told().filter_map(|event| match event {
            Event::Fire(fire) => {
                let target = &fire.volley.target;
                Some((*target.singled_out.first().or(target.units.first())?, &**fire))
            }
            _ => None,
        });
        let hits = |fires: &[&Fire]| fires.iter().map(|fire| fire.hits).sum::<u32>();
        let mut targets = grouped(volleys);
        targets.arrange_by(|(_, fires)| Reverse(hits(fires)));
        let (unit, fires) = targets.first().filter(|(_, fires)| hits(fires) >= HEAVY_FIRE)?;
        let tied = targets.get(1).is_some_and(|(_, others)| hits(others) == hits(fires));
        let (name, at) = (self.sided(&[*unit]), self.after.at(fires.first()?.volley.target.hex));
        Some(format!("{} fire fell on {name} {at}", if tied { "heavy" } else { "the heaviest" }))
    }

    /// Such as `Slack (Union) and Lee (Confederate)`.
    fn sided(&self, units: &[UnitId]) -> String {
        let sides = grouped(units.iter().map(|unit| (self.before.card(*unit).side, *unit)));
        list(sides.iter().map(|(side, units)| format!("{} ({side})", self.names(units))))
    }

    /// The objectives that changed hands.
    fn ground(&self) -> Vec<String> {
        let objectives = self.after.battle.objectives.iter().filter(|_| self.only.is_none());
        let changed = objectives.filter_map(|goal| {
            let (was, is) = (victory::owner(&self.before, goal), victory::owner(&self.after, goal));
            (was != is).then_some((is, &goal.name))
        });
        let sentences = grouped(changed).into_iter().map(|(holder, names)| match holder {
            Some(side) => format!("the {side} side now holds {}", few(names)),
            None => format!("neither side now holds all of {}", few(names)),
        });
        sentences.collect_vec()
    }

    /// Fallen leaders and broken troops, worst first. A unit is named for the worst that befell it.
    fn upsets(&self, events: &[&Event]) -> Vec<String> {
        let field = &self.before;
        let (mut sentences, mut fates) = (Vec::new(), Vec::new());
        let mut in_assaults = Vec::new();
        for event in events {
            match event {
                Event::Assault(assault) => {
                    in_assaults.extend(assault.attackers.iter().chain(&assault.defenders));
                }
                Event::LeaderCheck { leader, name, fate, .. } if *fate != Fate::Unhurt => {
                    let fate = if *fate == Fate::Killed { "killed" } else { "wounded" };
                    let side = field.card(*leader).side;
                    sentences.push(format!("the {side} general {name} was {fate}"));
                }
                Event::EmergencyRetreat(formation) => {
                    let name = &field.formation(*formation).name;
                    sentences.push(format!("{name} began an emergency retreat"));
                }
                Event::OutOfRounds(side) => {
                    sentences.push(format!("the {side} guns fired their last round"));
                }
                Event::Destroyed { unit, .. } => fates.push((0, "destroyed", *unit)),
                Event::StateChanged { unit, to: State::Routed, .. } => {
                    fates.push((1, "routed", *unit));
                }
                Event::Incident(unit, Incident::Flees) => fates.push((1, "in flight", *unit)),
                Event::Incident(unit, Incident::Rebuilt) => fates.push((2, "rebuilt", *unit)),
                Event::Wrecked(unit) => fates.push((2, "wrecked", *unit)),
                // 10.3b: no other retreat stands by itself among the moves.
                Event::Retreated { unit, .. }
                    if self.events_of(Part::Movement).any(|own| std::ptr::eq(own, *event)) =>
                {
                    fates.push((3, "pushed out of range", *unit))
                }
                Event::Retreated { unit, .. } if !in_assaults.contains(unit) => {
                    fates.push((3, "driven back by fire", *unit));
                }
                _ => {}
            }
        }
        fates.sort();
        let worst = grouped(fates.into_iter().map(|(_, fate, unit)| (unit, fate)));
        let worst = worst.into_iter().filter_map(|(unit, fates)| Some((*fates.first()?, unit)));
        sentences.extend(grouped(worst).into_iter().map(|(fate, units)| {
            let one = matches!(units[..], [unit] if !field.card(unit).is_guns());
            format!("{} {} {fate}", self.sided(&units), if one { "was" } else { "were" })
        }));
        let arrived = events.iter().filter_map(|event| match event {
            Event::Arrived { force, .. } => Some(self.force_name(*force)),
            _ => None,
        });
        let arrived = distinct(arrived);
        if !arrived.is_empty() {
            sentences.push(format!("{} may now enter the map", few(arrived)));
        }
        sentences
    }

    fn toll(&self, events: &[&Event]) -> Option<String> {
        let fought = events.iter().any(|event| matches!(event, Event::Fire(_)));
        let [union, confederate] = Side::ARMIES.map(|side| self.lost(side));
        let guns = [(Side::Union, union.guns), (Side::Confederate, confederate.guns)];
        let guns = guns.iter().filter(|(_, points)| *points > 0);
        let noun = self.after.battle.tables.gun_noun();
        let guns = list(guns.map(|(side, points)| count(points, &format!("{side} {noun}"))));
        let guns = if guns.is_empty() { guns } else { format!("; also {guns}") };
        let (ours, theirs) = (union.casualties, confederate.casualties);
        let quiet = ours + theirs == 0 && guns.is_empty();
        match self.only.map(|only| &self.after.formation(only).name) {
            _ if quiet && !fought => None,
            Some(name) => Some(format!("{name} had {}{guns}", count(ours + theirs, "casualty"))),
            None if quiet => Some("the firing caused no casualties".to_owned()),
            None => Some(format!("Union casualties {ours}, Confederate {theirs}{guns}")),
        }
    }

    fn verdict(&self) -> String {
        let (was, score) = (victory::score(&self.before).vp, victory::score(&self.after));
        let change = (was != score.vp).then(|| format!(" (was {})", signed(was)));
        let (vp, change, level) = (signed(score.vp), change.unwrap_or_default(), score.level);
        match self.after.position().phase {
            Phase::Over if !score.on_points => format!("the battle is over: {level}"),
            _ if !score.on_points => format!("{level} if it ended now"),
            Phase::Over => format!("the battle is over, with a score of {vp}{change}: {level}"),
            _ => format!("score {vp}{change}: {level} if it ended now"),
        }
    }
}
