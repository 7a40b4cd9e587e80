//! A side's reinforcements over a whole battle, from which each scenario takes its own hours.

use serde::Deserialize;

use super::{ScenarioFile, named};
use crate::fault::{Fault, Within, each, require};
use crate::hexmap::{Board, Direction};
use crate::limits;
use crate::provenance::Provenance;
use crate::rule_sets::brigade::rules::battle::{Arrival, Force, Start, Variant};
use crate::rule_sets::brigade::rules::{Roster, UnitId};
use crate::scenario::Time;
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScheduleFile {
    pub sources: SortedMap<String, Provenance>,
    /// What two dice must reach for a variable arrival.
    roll: u32,
    arrivals: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    arrives: Time,
    /// When the rolling begins, if arrivals are variable.
    earliest: Option<Time>,
    /// A unit of an earlier row, behind which this one keeps its distance instead of rolling.
    follows: Option<String>,
    /// What two dice must reach, in one try, for it to come at all.
    chance: Option<u32>,
    entry: String,
    units: String,
    #[serde(default)]
    except: String,
    variant: Option<String>,
    /// The variants of which one must be chosen as well, if any.
    #[serde(default)]
    with_variants: Vec<String>,
    #[serde(default)]
    pub orders: SortedMap<String, String>,
    #[serde(default)]
    pub attached: SortedMap<String, String>,
    #[serde(default)]
    recalls: Vec<String>,
}

/// Where a scenario on part of the map moves an entry, and how much longer the march to it is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MovedEntry {
    hex: String,
    #[serde(default)]
    minutes: u16,
}

impl ScenarioFile {
    pub(super) fn schedules(&self) -> impl Iterator<Item = (&'static str, &ScheduleFile)> {
        let both = [
            ("union_schedule", &self.union_schedule),
            ("confederate_schedule", &self.confederate_schedule),
        ];
        both.into_iter().filter_map(|(key, file)| Some((key, file.as_ref()?)))
    }

    pub(super) fn move_entries(&self, board: &mut Board) -> Result<(), Fault> {
        for (letter, moved) in &self.entries {
            let hex = board.parse(&moved.hex).within("hex").within(letter).within("entries")?;
            board.entries.insert(letter.clone(), hex);
        }
        Ok(())
    }

    /// A time of a row, put back by the longest march to any of its entries.
    fn delayed(&self, row: &Row, time: Time) -> Time {
        let moved = row.entry.split_whitespace().filter_map(|letter| self.entries.get(letter));
        time.plus(moved.map(|moved| moved.minutes).max().unwrap_or(0))
    }

    /// Does something with each row that falls in the scenario's hours and needs no variant that
    /// the scenario lacks.
    pub(super) fn each_scheduled(
        &self,
        mut take: impl FnMut(&ScheduleFile, &Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for (key, schedule) in self.schedules() {
            let most = limits::SCENARIO_RULES;
            require(schedule.arrivals.len() <= most, || format!("list at most {most} arrivals"))
                .within(key)?;
            each("arrivals", &schedule.arrivals, |row| {
                if let Some(name) = &row.variant {
                    named("variant", &self.battle.variants, name).within("variant")?;
                }
                require(row.with_variants.len() <= most, || format!("list at most {most}"))
                    .within("with_variants")?;
                each("with_variants", &row.with_variants, |name| {
                    let side = named("variant", &self.battle.variants, name)?.side;
                    let own = row.variant.as_ref().and_then(|own| self.battle.variants.get(own));
                    require(own.is_some_and(|own| own.side == side), || {
                        "the row needs a `variant` too, and of the same side".into()
                    })
                })?;
                let due = self.delayed(row, row.arrives);
                let counts = (self.first_turn..=self.last_turn).contains(&due)
                    && row.variant.as_ref().is_none_or(|name| self.variants.contains(name));
                if counts { take(schedule, row) } else { Ok(()) }
            })
            .within(key)?;
        }
        Ok(())
    }

    pub(super) fn scheduled_forces(
        &self,
        board: &Board,
        roster: &Roster,
        variants: &SortedMap<String, Variant>,
        is_variable: bool,
    ) -> Result<Vec<Force>, Fault> {
        let mut forces: Vec<Force> = Vec::new();
        // For each unit that is rolled for: its printed time, and its earliest.
        let mut rolled: SortedMap<UnitId, (Time, Time)> = SortedMap::new();
        self.each_scheduled(|schedule, row| {
            let (side, units) = row.arriving(roster)?;
            let variant = row.variant.as_ref().and_then(|name| variants.get(name));
            require(variant.is_none_or(|variant| variant.side == side), || {
                "that is the other side's variant".into()
            })?;
            let due = self.delayed(row, row.arrives);
            let mut arrival = Arrival {
                time: due,
                roll: None,
                entries: vec![board.parse_entries(&row.entry).within("entry")?],
                halts_within: None,
                may_wait: false,
                unless_held: Vec::new(),
                awaits: None,
                follows: None,
                chance: row.chance,
                recalls: each("recalls", &row.recalls, |id| Ok(roster.formation(id)?))?,
            };
            let ahead = row.follows.as_ref().map(|id| roster.unit(id)).transpose();
            let ahead = ahead.within("follows")?.and_then(|unit| Some((unit, *rolled.get(&unit)?)));
            if let Some((unit, (printed, earliest))) = ahead {
                let gap = due.since(printed);
                (arrival.time, arrival.follows) = (earliest.plus(gap), Some((unit, gap)));
            } else if let Some(earliest) = row.earliest.filter(|_| is_variable) {
                arrival.time = self.delayed(row, earliest).max(self.first_turn);
                arrival.roll = Some(schedule.roll);
                if row.variant.is_none() {
                    rolled.extend(units.iter().map(|unit| (*unit, (due, arrival.time))));
                }
            }
            forces.push(Force {
                side,
                units,
                variant: row.variant.clone(),
                with_variants: row.with_variants.clone(),
                facing: Direction::E,
                form: None,
                losses: (0, 0),
                strengths: Vec::new(),
                start: Start::Arrives(arrival),
                clear_of_enemy: 0,
                around: None,
                origin: (0, None),
            });
            Ok(())
        })?;
        Ok(forces)
    }
}

impl Row {
    fn arriving(&self, roster: &Roster) -> Result<(Side, Vec<UnitId>), Fault> {
        let except = roster.units_named(&self.except).within("except")?;
        let mut units = roster.units_named(&self.units).within("units")?;
        units.retain(|unit| except.binary_search(unit).is_err());
        Ok((roster.side_of(&units).within("units")?, units))
    }
}
