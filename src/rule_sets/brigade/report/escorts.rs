//! The moves of leaders, headquarters and wagons that no event of their own tells.

use super::story::Story;
use super::words::Naming;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::UnitId;
use crate::rule_sets::brigade::rules::turn::{Event, Incident};
use crate::sorted::SortedMap;
use crate::view::Section;
use crate::view::words::{capital, grouped, line, list, section};

impl Story<'_> {
    /// Found by following each counter through the events, so that no rule can move one untold.
    pub fn escorts(&self) -> Section {
        let (before, after) = (&self.before, &self.after);
        let events = self.events.iter().flat_map(Event::with_parts).collect_vec();
        let staff = before.battle.roster.units().filter(|unit| !before.card(*unit).kind.fights());
        let mut last = SortedMap::new();
        last.extend(staff.map(|unit| (unit, before[unit].hex)));
        let mut jumps = Vec::new();
        let mut follow = |unit: UnitId, from: Option<Hex>, to: Option<Hex>| {
            let Some(known) = last.get_mut(&unit) else { return };
            let jump = std::mem::replace(known, to).zip(from).filter(|(was, is)| was != is);
            jumps.extend(jump.map(|jump| (unit, jump)));
        };
        for event in events.iter().filter(|_| !self.is_deployment()) {
            match **event {
                Event::Moved { ref units, from, ref path, .. } => {
                    units
                        .iter()
                        .for_each(|unit| follow(*unit, from, path.last().copied().or(from)));
                }
                Event::Displaced { unit, from, to, .. } => follow(unit, Some(from), Some(to)),
                _ => {}
            }
        }
        for unit in before.battle.roster.units().filter(|_| !self.is_deployment()) {
            follow(unit, after[unit].hex, None);
        }
        jumps.retain(|(unit, _)| self.covers(*unit));
        let told = jumps.into_iter().map(|(unit, (from, to))| {
            let how = self.how(&events, unit, from, to);
            (format!("{} to {}{how}", after.label(from), after.label(to)), after.name(unit))
        });
        let tell = |(way, names)| line(capital(&format!("{} from {way}", list(names))));
        section(
            "Leaders and staff moved by the rules",
            grouped(told).into_iter().map(tell).collect_vec(),
        )
    }

    fn how(&self, events: &[&Event], unit: UnitId, from: Hex, to: Hex) -> String {
        let field = &self.before;
        let friend = |other: &UnitId| field.card(*other).side == field.card(unit).side;
        let cause = events.iter().rev().find_map(|event| match event {
            Event::Incident(own, Incident::TakesPost) if *own == unit => {
                Some(", where the new man takes up the post (25.4c)".to_owned())
            }
            Event::Retreated { unit, path, .. } if friend(unit) && path.contains(&to) => {
                Some(format!(", going back with {}", field.called(*unit)))
            }
            Event::Assault(assault)
                if assault.taken && (assault.from, assault.hex) == (from, to) =>
            {
                Some(format!(", going in with {}", field.called(*assault.attackers.first()?)))
            }
            _ => None,
        });
        cause.unwrap_or_default()
    }
}
