//! A scenario of the brigade rules: its file, its checks, and the battle that it makes.

mod armies;
mod counts;
mod describe;
mod forces;
mod goals;
mod outset;
mod places;
mod postings;
mod schedule;

use serde::Deserialize;
use serde_json::Value;

use super::rules::battle::{Count, LossTable, Objective, Outcome, Variant};
use super::rules::procedures::Procedures;
use super::rules::special::{SpecialFile, SpecialRule};
use super::rules::{Battle, Officer, Optional, Roster, Tables};
use crate::collect::CollectVec;
use crate::fault::{self, Fault, Within, each, require};
use crate::fraction::Vp;
use crate::hexmap::{Board, MapFile};
use crate::provenance::Provenance;
use crate::rules::Revision;
use crate::scenario::{Date, Time, VictoryLevel, VictoryLevels, army, check_envelope};
use crate::side::Side;
use crate::sorted::SortedMap;
use crate::{limits, parallel};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    id: String,
    title: String,
    #[serde(rename = "rules")]
    _rules: String,
    #[serde(default)]
    about: String,
    history: Option<String>,
    sources: SortedMap<String, Provenance>,
    first_turn: Time,
    last_turn: Time,
    first_player: Side,
    ammunition: SortedMap<Side, outset::Rounds>,
    in_play: Option<String>,
    #[serde(default)]
    bridges_down: Vec<String>,
    #[serde(default)]
    casualties: SortedMap<Side, u16>,
    #[serde(default)]
    losses_before: Vec<String>,
    wrecked_before: Option<SortedMap<String, u8>>,
    #[serde(default)]
    fallen: Vec<String>,
    #[serde(default)]
    leaders_follow: bool,
    #[serde(default)]
    special_rules: Vec<String>,
    #[serde(default)]
    options: Vec<String>,
    #[serde(default)]
    variants: Vec<String>,
    #[serde(default)]
    given_variants: Vec<String>,
    #[serde(default)]
    attached: SortedMap<String, String>,
    #[serde(default)]
    orders: SortedMap<String, String>,
    #[serde(default)]
    commanders: SortedMap<String, postings::Commander>,
    forces: Vec<forces::ForceFile>,
    #[serde(default)]
    absent: String,
    union_schedule: Option<schedule::ScheduleFile>,
    confederate_schedule: Option<schedule::ScheduleFile>,
    #[serde(default)]
    entries: SortedMap<String, schedule::MovedEntry>,
    #[serde(default)]
    objectives: Vec<goals::ObjectiveFile>,
    losses: Option<String>,
    #[serde(default)]
    shared_counts: Vec<String>,
    #[serde(default)]
    counts: Vec<counts::CountFile>,
    #[serde(default)]
    outcomes: Vec<counts::OutcomeFile>,
    levels: Vec<VictoryLevel>,
    map: MapFile,
    armies: armies::ArmiesFile,
    tables: Tables,
    battle: BattleFile,
}

/// What the scenarios of one battle share, and choose from by name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BattleFile {
    sources: SortedMap<String, Provenance>,
    envelope_bytes: u64,
    /// Its first day, on which some optional rules depend.
    date: Option<Date>,
    /// The rulebook's optional rules that the booklet forbids.
    #[serde(default)]
    barred_options: Vec<String>,
    #[serde(default)]
    special_rules: SortedMap<String, SpecialFile>,
    #[serde(default)]
    options: SortedMap<String, OptionFile>,
    #[serde(default)]
    variants: SortedMap<String, VariantFile>,
    #[serde(default)]
    losses: SortedMap<String, LossTable>,
    #[serde(default)]
    counts: SortedMap<String, Vec<counts::CountFile>>,
    #[serde(default)]
    losses_before: SortedMap<String, SortedMap<String, outset::Losses>>,
}

/// An optional rule that both players agree on before the game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OptionFile {
    title: String,
    #[serde(default)]
    adds: Vec<String>,
    /// Whether the schedules' arrivals are rolled for.
    #[serde(default)]
    variable_arrivals: bool,
    #[serde(default)]
    drops: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VariantFile {
    title: String,
    side: Side,
    cost: Vp,
    #[serde(default)]
    officers: SortedMap<String, Officer>,
    #[serde(default)]
    drops: Vec<String>,
    #[serde(default)]
    ends_goals: Vec<String>,
    #[serde(default)]
    excludes: Vec<String>,
}

/// The entry of that name, or the names that there are.
fn named<'a, T>(what: &str, all: &'a SortedMap<String, T>, name: &str) -> Result<&'a T, Fault> {
    all.get(name).ok_or_else(|| {
        let names = all.keys().map(String::as_str).collect_vec();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        Fault::new(format!("there is no {what} `{name}`; there are: {known}"))
    })
}

impl BattleFile {
    fn barred(&self) -> Result<Vec<Optional>, Fault> {
        let all =
            Optional::ALL.into_iter().map(|(rule, name, _)| (name.to_owned(), rule)).collect();
        each("barred_options", &self.barred_options, |name| {
            named("optional rule", &all, name).copied()
        })
    }
}

impl VariantFile {
    fn build(&self, roster: &Roster) -> Result<Variant, Fault> {
        army(self.side).within("side")?;
        let officers = self.officers.iter().map(|(formation, officer)| {
            let leader = roster[roster.formation(formation)?].leader;
            Officer::check_rating(officer.rating)?;
            Ok((leader.ok_or_else(|| format!("`{formation}` has no leader"))?, officer.clone()))
        });
        Ok(Variant {
            title: self.title.clone(),
            side: self.side,
            cost: self.cost,
            officers: officers.collect::<Result<_, String>>().within("officers")?,
            drops: self.drops.clone(),
            excludes: self.excludes.clone(),
            ends_goals: each("ends_goals", &self.ends_goals, |id| Ok(roster.formation(id)?))?,
        })
    }
}

impl ScenarioFile {
    fn check_bounds(&self) -> Result<(), Fault> {
        army(self.first_player).within("first_player")?;
        require(self.ammunition.keys().eq(&Side::ARMIES), || {
            "give a figure for `union` and one for `confederate`".into()
        })
        .within("ammunition")?;
        let lists = [
            ("forces", self.forces.len(), limits::UNITS),
            ("objectives", self.objectives.len(), limits::SCENARIO_RULES),
            ("outcomes", self.outcomes.len(), limits::SCENARIO_RULES),
            ("fallen", self.fallen.len(), limits::SCENARIO_RULES),
            ("losses_before", self.losses_before.len(), limits::SCENARIO_RULES),
            ("special_rules", self.special_rules.len(), limits::SCENARIO_RULES),
            ("variants", self.variants.len(), limits::SCENARIO_RULES),
            ("given_variants", self.given_variants.len(), limits::SCENARIO_RULES),
        ];
        for (key, count, most) in lists {
            require(count <= most, || format!("a scenario may list {most} of these"))
                .within(key)?;
        }
        check_envelope(self.battle.envelope_bytes).within("envelope_bytes").within("battle")
    }

    fn variants(
        &self,
        key: &str,
        names: &[String],
        roster: &Roster,
    ) -> Result<Vec<Variant>, Fault> {
        let files = each(key, names, |name| named("variant", &self.battle.variants, name))?;
        let build = |(name, file): (_, &VariantFile)| {
            file.build(roster).within(name).within("variants").within("battle")
        };
        names.iter().zip(files).map(build).collect()
    }

    fn options(&self) -> Result<SortedMap<String, &OptionFile>, Fault> {
        let find = |name: &String| Ok((name.clone(), named("option", &self.battle.options, name)?));
        Ok(each("options", &self.options, find)?.into_iter().collect())
    }

    fn specials(
        &self,
        chosen: &[String],
        titles: &SortedMap<String, String>,
        board: &Board,
        roster: &Roster,
    ) -> Result<Vec<SpecialRule>, Fault> {
        let all = &self.battle.special_rules;
        each("special_rules", &self.special_rules, |name| named("special rule", all, name))?;
        let offered = self.options()?;
        let mut names = self.special_rules.iter().collect_vec();
        for choice in chosen {
            named("option", titles, choice)?;
            let Some(option) = offered.get(choice) else { continue };
            names.retain(|name| !option.drops.contains(name));
            names.extend(option.adds.iter().take(limits::SCENARIO_RULES));
        }
        names.sort();
        names.dedup();
        let build = |name: &String| {
            named("special rule", all, name)?.build(name, board, roster).within(name)
        };
        names
            .into_iter()
            .map(build)
            .collect::<Result<_, _>>()
            .within("special_rules")
            .within("battle")
    }

    /// The counts that the battle's scenarios share come first, so that the scenario's can test
    /// them.
    fn conditions(
        &self,
        board: &Board,
        roster: &Roster,
        objectives: &[Objective],
    ) -> Result<(Vec<Count>, Vec<Outcome>), Fault> {
        let mut counting = counts::Counting { board, roster, objectives, counts: Vec::new() };
        let shared = each("shared_counts", &self.shared_counts, |name| {
            named("list of counts", &self.battle.counts, name)
        })?;
        for (name, files) in self.shared_counts.iter().zip(shared) {
            each(name, files, |file| counting.add(file)).within("counts").within("battle")?;
        }
        each("counts", &self.counts, |file| counting.add(file))?;
        let outcomes = each("outcomes", &self.outcomes, |file| counting.outcome(file))?;
        Ok((counting.counts, outcomes))
    }
}

impl Battle {
    pub(super) fn read(
        scenario: &Value,
        options: &[String],
        revision: Revision,
    ) -> Result<Battle, Fault> {
        let file: ScenarioFile = fault::read(scenario)?;
        file.check_bounds()?;
        revision.check_tables(file.tables.revision)?;
        file.tables.check().within("tables")?;
        let procedures = Procedures::of(revision);
        let barred = file.battle.barred().within("battle")?;
        let series = Optional::ALL.into_iter().filter(|_| procedures.offers_choices);
        let series = series.filter(|(rule, ..)| {
            rule.suits(file.battle.date) && !barred.iter().any(|bar| rule.includes(*bar))
        });
        let optional = series.clone().filter(|(_, name, _)| options.iter().any(|one| one == name));
        let (board, roster) = parallel::both(
            || file.map.build(),
            || file.armies.build(&file.tables, procedures.arms_take_goals),
        );
        let mut board = board.within("map")?;
        file.move_entries(&mut board)?;
        let fence = file.in_play.as_ref().map(|area| board.parse_area(area));
        board.fence = fence.transpose().within("in_play")?;
        let roster = roster.within("armies")?;
        let variants = file.variants("variants", &file.variants, &roster)?;
        let variants: SortedMap<_, _> = file.variants.iter().cloned().zip(variants).collect();
        let offered = file.options()?;
        let titles = series.map(|(_, name, title)| (name.to_owned(), title.to_owned()));
        let own = offered.iter().map(|(name, option)| (name.clone(), option.title.clone()));
        let titles: SortedMap<_, _> = titles.chain(own).collect();
        let is_variable =
            offered.iter().any(|(name, option)| option.variable_arrivals && options.contains(name));
        let forces = file.forces(&board, &roster, &variants, is_variable)?;
        let bridges_down = file.bridges_down(&board)?;
        let (attached, assigned) = file.attachments(&roster)?;
        let mut given = file.variants("given_variants", &file.given_variants, &roster)?;
        given.push(file.commanders(&roster)?);
        let schedules = file.schedules().flat_map(|(_, schedule)| schedule.sources.clone());
        let sources = schedules.chain(file.sources.clone()).collect();
        let objectives = each("objectives", &file.objectives, |goal| goal.build(&board))?;
        let (counts, outcomes) = file.conditions(&board, &roster, &objectives)?;
        let printed = file.printed_orders(&board, &roster)?;
        let losses =
            file.losses.as_ref().map(|name| named("loss table", &file.battle.losses, name));
        let gun_chiefs = roster.formations().filter(|chief| roster[*chief].masses_guns.is_some());
        let mut battle = Battle {
            revision,
            procedures,
            optional: optional.map(|(rule, ..)| rule).collect_vec(),
            track: file.tables.turns.track(file.first_turn, file.last_turn, file.first_player)?,
            losses: losses.transpose().within("losses")?.cloned().unwrap_or_default(),
            losses_before: file.losses_before(&roster)?,
            specials: file.specials(options, &titles, &board, &roster)?,
            given,
            attached,
            assigned,
            bridges_down,
            options: titles,
            levels: VictoryLevels::new(file.levels).within("levels")?,
            sources: vec![
                ("Scenario", sources),
                ("Battle rules", file.battle.sources),
                ("Map", SortedMap::from([("all".to_owned(), file.map.source)])),
                ("Armies", file.armies.sources),
                ("Tables", file.tables.sources.clone()),
            ],
            id: file.id,
            title: file.title,
            about: file.about,
            history: file.history,
            date: file.battle.date,
            map_note: file.map.note,
            ammunition: file.ammunition.iter().map(|(side, rounds)| (*side, rounds.0)).collect(),
            fallen: file.fallen,
            carried: SortedMap::new(),
            carried_wrecks: SortedMap::new(),
            gun_chiefs: gun_chiefs.collect_vec(),
            known_rides: Default::default(),
            envelope_bytes: file.battle.envelope_bytes as usize,
            tables: file.tables,
            board,
            roster,
            forces,
            variants,
            objectives,
            counts,
            outcomes,
            printed_orders: printed.accepted,
            delayed_orders: printed.delayed,
            first_rolls: printed.first_rolls,
            joining: printed.joining,
        };
        if battle.plays(Optional::RadiusOnly) {
            battle.specials.retain(|rule| !rule.waits_for_orders());
        }
        let opening = battle.set_up(Side::Union);
        battle.check_set_up(&opening)?;
        battle.check_printed_ledgers()?;
        battle.carried = battle.carried_losses(&opening, &file.casualties);
        if let Some(tracks) = &file.wrecked_before {
            battle.carried_wrecks =
                battle.wrecks_over(&opening, tracks).within("wrecked_before")?;
        }
        Ok(battle)
    }
}
