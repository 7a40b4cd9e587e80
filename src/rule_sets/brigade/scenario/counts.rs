//! Victory conditions as a scenario writes them.

use std::cmp::Ordering;

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each, require};
use crate::fraction::{Parts, Vp};
use crate::hexmap::Board;
use crate::limits;
use crate::rule_sets::brigade::rules::battle::{
    Count, Filter, Holding, Measure, Objective, Outcome, SIGNS, Test,
};
use crate::rule_sets::brigade::rules::{Level, Roster, Status, UnitId};
use crate::rules::CounterKind;
use crate::scenario::{Time, army};
use crate::side::Side;

fn find(counts: &[Count], id: &str) -> Result<usize, String> {
    let found = counts.iter().position(|count| count.id == id && !id.is_empty());
    found.ok_or_else(|| format!("no count above this has the id `{id}`"))
}

impl Test {
    fn read(text: &str, counts: &[Count]) -> Result<Test, String> {
        let term = |text: &str| match (text.parse(), text.split_once(" x ")) {
            (Ok(number), _) => Ok((number, None)),
            (_, Some((factor, id))) => Ok((factor.parse()?, Some(find(counts, id.trim())?))),
            (_, None) => find(counts, text.trim()).map(|count| (Parts::whole(1), Some(count))),
        };
        let split = |(sign, accepts): (&str, _)| Some((text.split_once(sign)?, accepts));
        let ((left, right), accepts) =
            SIGNS.into_iter().find_map(split).unwrap_or(((text, "0"), &[Ordering::Greater]));
        Ok(Test { terms: [term(left)?, term(right)?], accepts })
    }

    fn read_all(key: &str, texts: &[String], counts: &[Count]) -> Result<Vec<Test>, Fault> {
        let most = limits::SCENARIO_RULES;
        require(texts.len() <= most, || format!("a list may have {most} tests")).within(key)?;
        each(key, texts, |text| Ok(Test::read(text, counts)?))
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CountFile {
    #[serde(default)]
    id: String,
    title: String,
    count: MeasureFile,
    less: Option<String>,
    most: Option<u32>,
    at_least: Option<u32>,
    #[serde(default)]
    when: Vec<String>,
    by: Option<Time>,
    #[serde(default)]
    union: Vp,
    #[serde(default)]
    confederate: Vp,
    #[serde(default)]
    shift: i8,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum MeasureFile {
    Casualties(Side),
    Units {
        of: String,
        arm: Option<CounterKind>,
        #[serde(default)]
        status: Vec<Status>,
        wrecked: Option<bool>,
        stragglers: Option<bool>,
        area: Option<String>,
    },
    Wrecked {
        of: String,
        level: Level,
        arm: Option<CounterKind>,
        stragglers: Option<bool>,
    },
    Fallen {
        of: String,
        level: Option<Level>,
        #[serde(default)]
        names: Vec<String>,
    },
    Held {
        by: Side,
        objectives: Vec<String>,
        #[serde(default)]
        each: Holding,
    },
    Flag(String),
    Variant(String),
    Tally(String),
    Met(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OutcomeFile {
    name: String,
    winner: Option<Side>,
    when: Vec<String>,
    #[serde(default)]
    sudden: bool,
}

/// What counts are read against, and those read so far.
pub(super) struct Counting<'a> {
    pub board: &'a Board,
    pub roster: &'a Roster,
    pub objectives: &'a [Objective],
    pub counts: Vec<Count>,
}

impl Counting<'_> {
    pub fn add(&mut self, file: &CountFile) -> Result<(), Fault> {
        let (counts, most) = (&self.counts, limits::SCENARIO_RULES);
        require(counts.len() < most, || format!("a scenario may have {most} counts"))?;
        require(find(counts, &file.id).is_err(), || "that id is used twice".into()).within("id")?;
        require(file.by.is_none() || !file.id.is_empty(), || {
            "a count with `by` needs an `id`".into()
        })?;
        let count = Count {
            id: file.id.clone(),
            title: file.title.clone(),
            worth: [file.union, file.confederate],
            shift: file.shift,
            measure: self.measure(&file.count).within("count")?,
            less: file.less.as_ref().map(|id| find(counts, id)).transpose().within("less")?,
            most: file.most,
            at_least: file.at_least,
            when: Test::read_all("when", &file.when, counts)?,
            by: file.by,
        };
        self.counts.push(count);
        Ok(())
    }

    pub fn outcome(&self, file: &OutcomeFile) -> Result<Outcome, Fault> {
        Ok(Outcome {
            name: file.name.clone(),
            winner: file.winner.map(army).transpose().within("winner")?,
            when: Test::read_all("when", &file.when, &self.counts)?,
            sudden: file.sudden,
        })
    }

    /// The units of a side, or of a list of ids, that are of that arm; else its troops.
    fn units(&self, of: &str, arm: Option<CounterKind>) -> Result<Vec<UnitId>, Fault> {
        let roster = self.roster;
        let mut units = match Side::ARMIES.into_iter().find(|side| side.id() == of) {
            Some(side) => roster.units().filter(|unit| roster[*unit].side == side).collect_vec(),
            None => roster.units_named(of)?,
        };
        units.retain(|unit| arm.map_or(roster[*unit].is_troops(), |arm| roster[*unit].kind == arm));
        require(!units.is_empty(), || "this names no unit of that arm".into())?;
        Ok(units)
    }

    fn measure(&self, file: &MeasureFile) -> Result<Measure, Fault> {
        let roster = self.roster;
        Ok(match file {
            MeasureFile::Casualties(side) => Measure::Casualties(army(*side)?),
            MeasureFile::Units { of, arm, status, wrecked, stragglers, area } => {
                let filter = Filter {
                    status: status.clone(),
                    wrecked: *wrecked,
                    stragglers: stragglers.unwrap_or(true),
                    area: area.as_ref().map(|area| self.board.parse_area(area)).transpose()?,
                };
                Measure::Units(self.units(of, *arm)?, filter)
            }
            MeasureFile::Wrecked { of, level, arm, stragglers } => {
                let above = |unit: UnitId| {
                    roster.chain(unit).find(|formation| roster[*formation].level == *level)
                };
                let mut formations =
                    self.units(of, *arm)?.into_iter().filter_map(above).collect_vec();
                formations.sort();
                formations.dedup();
                require(!formations.is_empty(), || "this names no formation of that level".into())?;
                Measure::Wrecked(formations, stragglers.unwrap_or(true))
            }
            MeasureFile::Fallen { of, level, names } => {
                let mut posts = self.units(of, Some(CounterKind::Leader))?;
                posts.retain(|post| {
                    level.is_none_or(|level| roster[roster[*post].formation].level == level)
                });
                Measure::Fallen(posts, names.clone())
            }
            MeasureFile::Held { by, objectives, each: holding } => {
                let most = limits::SCENARIO_RULES;
                require(objectives.len() <= most, || format!("name at most {most} objectives"))?;
                let find = |name: &String| {
                    let found = self.objectives.iter().position(|goal| goal.name == *name);
                    found.ok_or_else(|| Fault::new(format!("there is no objective `{name}`")))
                };
                Measure::Held(army(*by)?, each("objectives", objectives, find)?, *holding)
            }
            MeasureFile::Flag(name) => Measure::Flag(name.clone()),
            MeasureFile::Variant(name) => Measure::Variant(name.clone()),
            MeasureFile::Tally(name) => Measure::Tally(name.clone()),
            MeasureFile::Met(tests) => Measure::Met(Test::read_all("met", tests, &self.counts)?),
        })
    }
}
