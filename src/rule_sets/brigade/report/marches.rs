//! The movement phase, a formation at a time, with the routine folded away.

use super::story::{Part, Story};
use super::words::{Naming, drawn_up, staff};
use super::workings;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::Event;
use crate::rule_sets::brigade::rules::{Form, FormationId, UnitId, chain};
use crate::view::words::{capital, count, entry, grouped, list, section};
use crate::view::{Entry, Section};

/// With more moves of troops and guns than this, a formation's are told in one line.
const MOVES_TOLD_SINGLY: usize = 40;

/// What a formation's march came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gist {
    Entered,
    Closed,
    Advanced,
    Withdrew,
    Shifted,
    Deployed,
}

impl Gist {
    pub fn verb(self) -> &'static str {
        match self {
            Gist::Entered => "came onto the field",
            Gist::Closed => "closed with the enemy",
            Gist::Advanced => "advanced",
            Gist::Withdrew => "drew back",
            Gist::Shifted => "shifted ground",
            Gist::Deployed => "deployed",
        }
    }
}

/// Where a unit's move began, if on the map, and where it ended.
struct Leg {
    unit: UnitId,
    from: Option<Hex>,
    to: Hex,
}

impl Story<'_> {
    fn legs(&self, events: &[&Event]) -> Vec<Leg> {
        let mut legs = Vec::new();
        for event in events {
            let Event::Moved { units, from, path, .. } = event else { continue };
            let Some(&to) = path.last() else { continue };
            let fighters = units.iter().filter(|unit| self.after.card(**unit).kind.fights());
            legs.extend(fighters.map(|unit| Leg { unit: *unit, from: *from, to }));
        }
        legs
    }

    /// What these moves came to, and where the foremost ended; none if no troops or guns left
    /// their hexes.
    fn gist(&self, events: &[&Event]) -> Option<(Gist, Hex)> {
        let legs = self.legs(events);
        let gap = |hex| i64::from(self.before.enemy_distance(self.mover, hex));
        let lead = legs.iter().min_by_key(|leg| (gap(leg.to), leg.unit))?;
        let gained: i64 = legs.iter().filter_map(|leg| Some(gap(leg.from?) - gap(leg.to))).sum();
        let near = self.before.battle.tables.command.engaged_within.into();
        let gist = match gained {
            _ if self.is_deployment() => Gist::Deployed,
            _ if legs.iter().any(|leg| leg.from.is_none()) => Gist::Entered,
            1.. if gap(lead.to) <= near => Gist::Closed,
            1.. => Gist::Advanced,
            0 => Gist::Shifted,
            _ => Gist::Withdrew,
        };
        Some((gist, lead.to))
    }

    fn by_formation(&self) -> Vec<(Option<FormationId>, Vec<&Event>)> {
        let mut groups =
            grouped(self.events_of(Part::Movement).map(|event| (self.group_of(event), event)));
        groups.arrange_by(|(formation, _)| {
            (
                formation.map(|formation| self.after.formation(formation).side != self.mover),
                *formation,
            )
        });
        groups
    }

    /// Each formation whose troops or guns moved, with what that came to.
    pub fn gists(&self) -> Vec<(Gist, FormationId)> {
        let groups = self.by_formation().into_iter();
        groups
            .filter_map(|(formation, events)| Some((self.gist(&events)?.0, formation?)))
            .collect_vec()
    }

    fn is_crowded(&self) -> bool {
        let all = self.events_of(Part::Movement).collect_vec();
        self.only.is_none() && self.legs(&all).len() > MOVES_TOLD_SINGLY
    }

    /// Each formation's entry, with the events that it tells of.
    pub fn marches(&self) -> Vec<(Entry, Vec<&Event>)> {
        let (told, crowded) = (self.by_formation().into_iter(), self.is_crowded());
        told.filter_map(|(formation, events)| {
            Some((self.march(formation, &events, crowded)?, events))
        })
        .collect_vec()
    }

    pub fn movement(&self) -> Section {
        let mut entries = self.marches().into_iter().map(|(entry, _)| entry).collect_vec();
        if self.is_crowded() {
            let hint = "For each unit's move: adjutant report --formation NAME";
            entries.push(entry(hint, Vec::new()));
        }
        let phase = if self.is_deployment() { "deployment" } else { "movement" };
        section(format!("{} {phase}", self.mover), entries)
    }

    fn march(
        &self,
        formation: Option<FormationId>,
        events: &[&Event],
        crowded: bool,
    ) -> Option<Entry> {
        let field = &self.after;
        let in_full = self.only.is_some();
        let (mut details, mut rides, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for &event in events {
            match event {
                Event::Moved { units, path, .. }
                    if in_full || units.iter().any(|unit| field.card(*unit).kind.fights()) =>
                {
                    details.extend(self.one_move(event).filter(|_| !crowded));
                    let riders =
                        units.iter().filter(|unit| crowded && !field.card(**unit).kind.fights());
                    rides.extend(riders.filter_map(|unit| Some((*path.last()?, *unit))));
                }
                Event::Moved { units, path, .. } => {
                    rides.extend(units.iter().filter_map(|unit| Some((*path.last()?, *unit))));
                }

                _ => others.push(event),
            }
        }
        let gist = self.gist(events);
        if !rides.is_empty() {
            details.push(staff(&self.before, "to", rides).join("; "));
        }
        details.extend(self.brigades(events).filter(|_| crowded));
        details.extend(workings::lines(&self.before, others));
        let name = formation.map_or("The field".into(), |group| field.formation_titled(group));
        let turned = |event: &&Event| matches!(event, Event::Moved { .. });
        let line = match gist {
            Some((gist, lead)) => format!("{name} {}, foremost {}", gist.verb(), field.at(lead)),
            None if !details.is_empty() => name,
            None if crowded && events.iter().any(turned) => format!("{name} dressed its line"),
            None => return None,
        };
        Some(entry(capital(&line), details))
    }

    /// Where the foremost of each brigade of regiments ended, such as `Law to 23.26; Benning to 25.24`.
    fn brigades(&self, events: &[&Event]) -> Option<String> {
        let field = &self.after;
        let legs = self.legs(events).into_iter().map(|leg| (field.posting(leg.unit), leg.to));
        let brigades = grouped(legs.filter(|(brigade, _)| {
            field.is_led_brigade(*brigade) && !chain::is_command(field, *brigade)
        }));
        let told = brigades.into_iter().filter_map(|(brigade, ends)| {
            let lead =
                ends.into_iter().min_by_key(|hex| self.before.enemy_distance(self.mover, *hex))?;
            Some(format!("{} to {}", field.formation(brigade).name, field.label(lead)))
        });
        Some(told.collect_vec().join("; ")).filter(|told| !told.is_empty())
    }

    /// Such as `Slack 18.17 to 21.17, facing se`. For one formation it gives the whole path.
    fn one_move(&self, event: &Event) -> Option<String> {
        let Event::Moved { units, from, path, spent, form, facing, extension } = event else {
            return None;
        };
        let (field, was) = (&self.before, &self.before[*units.first()?]);
        let in_full = self.only.is_some();
        let route = match (from, path.split_last()) {
            (Some(from), None) => format!("at {}", field.label(*from)),
            (None, Some((to, _))) if self.is_deployment() => format!("at {}", field.label(*to)),
            (_, Some((to, by))) => {
                let start = from.map_or("from off the map".to_owned(), |from| field.label(from));
                let by = (in_full && !by.is_empty())
                    .then(|| format!(" by {}", field.labels(by.iter().copied())));
                format!("{start}{} to {}", by.unwrap_or_default(), field.label(*to))
            }
            (None, None) => return None,
        };
        let fresh = in_full || from.is_none();
        // A part's own facing is in no event, so it is told if the line still stands so.
        let now = &self.after[units[0]];
        let wings = extension.iter().map(|hex| {
            let own = now
                .wing(*hex)
                .facing
                .filter(|way| now.extension == *extension && Some(*way) != *facing);
            field.label(*hex) + &own.map(|way| format!(" (facing {way})")).unwrap_or_default()
        });
        let spread = if form.is_some_and(Form::fires) { "extended to" } else { "strung out over" };
        let changes = [
            (in_full && spent.0 > 0).then(|| count(spent, "movement point")),
            form.filter(|_| fresh || *form != was.form).map(drawn_up),
            facing.filter(|_| fresh || *facing != was.facing).map(|way| format!("facing {way}")),
            (!extension.is_empty()).then(|| format!("{spread} {}", wings.collect_vec().join(" "))),
            (extension.is_empty() && !was.extension.is_empty()).then(|| "contracted".to_owned()),
        ];
        let changes: String = changes.iter().flatten().map(|word| format!(", {word}")).collect();
        let names = list(units.iter().map(|unit| field.called(*unit)));
        (!path.is_empty() || !changes.is_empty()).then(|| format!("{names} {route}{changes}"))
    }
}
