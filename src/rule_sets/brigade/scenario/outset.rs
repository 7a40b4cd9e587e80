//! How things stand as a scenario begins: forces, earlier losses, ammunition and printed orders.

use serde::Deserialize;
use serde_json::Value;

use super::{ScenarioFile, named};
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each, require};
use crate::hexmap::{Board, CrossingKind, Direction, Hex};
use crate::limits;
use crate::rule_sets::brigade::rules::battle::{Force, Start, UNLIMITED_ROUNDS, Variant};
use crate::rule_sets::brigade::rules::command::Plan;
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Level, Position, Roster, UnitId, victory, wrecking,
};
use crate::rules::CounterKind;
use crate::scenario::Time;
use crate::side::Side;
use crate::sorted::SortedMap;

/// Artillery ammunition: a number, or `"unlimited"`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Rounds(pub u16);

impl TryFrom<Value> for Rounds {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let number = value.as_u64().and_then(|number| u16::try_from(number).ok());
        let rounds = number.or((value == "unlimited").then_some(UNLIMITED_ROUNDS));
        rounds.map(Rounds).ok_or("give a number of rounds, or \"unlimited\"")
    }
}

/// A unit's earlier losses: its casualties, or `[casualties, stragglers]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give its casualties, like 5, or with its stragglers, like [5, 1]")]
pub(super) enum Losses {
    Casualties(u8),
    Both(u8, u8),
}

/// The orders that a scenario begins with.
#[derive(Default)]
pub(super) struct Printed {
    pub accepted: Vec<(FormationId, Plan)>,
    pub delayed: Vec<(FormationId, Plan, u8)>,
    pub first_rolls: SortedMap<FormationId, Time>,
    pub joining: SortedMap<FormationId, Hex>,
}

/// An army takes only the order that moves its headquarters.
fn read_order(
    text: &str,
    holder: FormationId,
    board: &Board,
    roster: &Roster,
) -> Result<Plan, String> {
    let plan = Plan::read(text, |hex| board.parse(hex))?;
    let goal = plan.0.first().and_then(|stage| stage.task.hexes().pop());
    let moves_army = roster[holder].level == Level::Army
        && roster[holder].hq.is_some()
        && goal.is_some_and(|to| board.in_play(to) && plan == Plan::march_to(to));
    if !moves_army {
        plan.check(holder, board, roster)?;
    }
    Ok(plan)
}

impl ScenarioFile {
    pub(super) fn forces(
        &self,
        board: &Board,
        roster: &Roster,
        variants: &SortedMap<String, Variant>,
        is_variable: bool,
    ) -> Result<Vec<Force>, Fault> {
        let mut forces = self.scheduled_forces(board, roster, variants, is_variable)?;
        let numbered = self.forces.iter().enumerate().collect_vec();
        each("forces", &numbered, |(number, file)| {
            for force in file.build(*number, board, roster)? {
                if let Some(name) = &force.variant {
                    let side = named("variant", variants, name).within("variant")?.side;
                    require(side == force.side, || "that is the other side's variant".into())?;
                }
                forces.push(force);
            }
            require(forces.len() <= limits::UNITS, || "there are too many places".into())
        })?;
        if self.leaders_follow {
            bring_leaders(&mut forces, roster);
        }
        let absent = roster.units_named(&self.absent).within("absent")?;
        for force in &mut forces {
            force.units.retain(|unit| absent.binary_search(unit).is_err());
        }
        Ok(forces)
    }

    pub(super) fn bridges_down(&self, board: &Board) -> Result<Vec<(Hex, Direction)>, Fault> {
        each("bridges_down", &self.bridges_down, |name| {
            let mut bridges = board.crossings.iter().filter(|way| way.kind == CrossingKind::Bridge);
            let bridge = bridges.find(|bridge| bridge.name == *name);
            Ok(bridge.ok_or_else(|| format!("the map has no bridge called `{name}`"))?.side)
        })
    }

    /// The sum of the battle's tables that the scenario names.
    pub(super) fn losses_before(
        &self,
        roster: &Roster,
    ) -> Result<SortedMap<UnitId, (u16, u16)>, Fault> {
        let tables = each("losses_before", &self.losses_before, |name| {
            named("table of losses", &self.battle.losses_before, name)
        })?;
        let mut all = SortedMap::new();
        for (name, table) in self.losses_before.iter().zip(tables) {
            for (id, losses) in table {
                let unit = roster.unit(id).within(id).within(name).within("losses_before");
                let (dead, strayed): &mut (u16, u16) =
                    all.entry(unit.within("battle")?).or_default();
                let (casualties, stragglers) = match *losses {
                    Losses::Casualties(casualties) => (casualties, 0),
                    Losses::Both(casualties, stragglers) => (casualties, stragglers),
                };
                *dead = dead.saturating_add(casualties.into());
                *strayed = strayed.saturating_add(stragglers.into());
            }
        }
        Ok(all)
    }

    /// An order that begins with `D1` or the like is delayed, and with `D1 from TIME` is not rolled
    /// for until then. `join HEX` is a march to the army's headquarters.
    pub(super) fn printed_orders(&self, board: &Board, roster: &Roster) -> Result<Printed, Fault> {
        let mut printed = Printed::default();
        let mut read = |formation: &str, text: &str| {
            let formation = roster.formation(formation)?;
            let plan = |text: &str| read_order(text, formation, board, roster);
            if let Some(hex) = text.strip_prefix("join ") {
                let at = board.parse(hex.trim())?;
                Plan::march_to(at).check(formation, board, roster)?;
                printed.accepted.push((formation, Plan::march_to(at)));
                printed.joining.insert(formation, at);
            } else if let Some((word, mut text)) =
                text.strip_prefix('D').and_then(|rest| rest.split_once(' '))
            {
                let hour = text.strip_prefix("from ").and_then(|rest| rest.split_once(' '));
                if let Some((hour, rest)) = hour {
                    printed.first_rolls.insert(formation, hour.parse()?);
                    text = rest;
                }
                let plan = plan(text)?;
                plan.check(formation, board, roster)?;
                let known = |delay: &u8| self.tables.command.delays.contains_key(delay);
                let delay = word.parse().ok().filter(known);
                let delay = delay.ok_or_else(|| format!("the tables have no delay D{word}"))?;
                printed.delayed.push((formation, plan, delay));
            } else {
                printed.accepted.push((formation, plan(text)?));
            }
            Ok::<_, String>(())
        };
        self.each_scheduled(|_, row| {
            let mut own = row.orders.iter().filter(|(id, _)| !self.orders.contains_key(*id));
            own.try_for_each(|(id, text)| read(id, text).within(id)).within("orders")
        })?;
        for (formation, text) in &self.orders {
            read(formation, text).within(formation).within("orders")?;
        }
        Ok(printed)
    }
}

/// Each leader whom no force names sets up with his troops, or else arrives with the first of them.
fn bring_leaders(forces: &mut Vec<Force>, roster: &Roster) {
    let mut escorted = Vec::new();
    for leader in roster.units().filter(|unit| roster[*unit].kind == CounterKind::Leader) {
        let led = |unit: &UnitId| {
            roster[*unit].is_troops() && roster.serves_in(*unit, roster[leader].formation)
        };
        let has_hq = roster[roster[leader].formation].hq;
        let listed = |unit: UnitId| forces.iter().any(|force| force.units.contains(&unit));
        // A corps that sends only a division to the field leaves its commander at home.
        if listed(leader) || has_hq.is_some_and(|hq| !listed(hq)) {
            continue;
        }
        let with_him = |force: &&mut Force| match has_hq {
            Some(hq) => force.units.contains(&hq),
            None => force.units.iter().any(led),
        };
        let first = forces.iter_mut().filter(with_him).min_by_key(|force| match &force.start {
            Start::Arrives(arrival) => (force.variant.is_some(), Some(arrival.time)),
            _ => (force.variant.is_some(), None),
        });
        match first {
            Some(Force { start: Start::Arrives(_), units, .. }) => {
                units.push(leader);
                units.sort();
            }
            Some(force) => escorted.push(Force {
                units: vec![leader],
                start: Start::Escorted,
                clear_of_enemy: 0,
                ..force.clone()
            }),
            None => {}
        }
    }
    forces.extend(escorted);
}

impl Battle {
    /// What makes each side's casualties read as the scenario gives them at the start.
    pub(super) fn carried_losses(
        &self,
        opening: &Position,
        tracks: &SortedMap<Side, u16>,
    ) -> SortedMap<Side, i32> {
        let field = Field::new(self, opening);
        let marked =
            |side: Side| i32::try_from(victory::casualties(&field, side)).unwrap_or(i32::MAX);
        tracks.iter().map(|(side, track)| (*side, i32::from(*track) - marked(*side))).collect()
    }

    /// What makes each brigade's wrecked regiments read as the scenario lists them at the start.
    pub(super) fn wrecks_over(
        &self,
        opening: &Position,
        tracks: &SortedMap<String, u8>,
    ) -> Result<SortedMap<FormationId, i32>, Fault> {
        let (field, roster) = (Field::new(self, opening), &self.roster);
        let is_brigade = |it: &FormationId| roster[*it].level == Level::Brigade;
        for (id, wrecked) in tracks {
            let brigade = Some(roster.formation(id).within(id)?).filter(is_brigade);
            let parts = brigade.map(|brigade| wrecking::wreckage(&field, brigade).len());
            require(parts >= Some(usize::from(*wrecked)), || {
                "name a brigade that has at least so many regiments in the scenario".into()
            })
            .within(id)?;
        }
        let over = |brigade: FormationId| {
            let marked = wrecking::wreckage(&field, brigade).into_iter().map(i32::from);
            let listed = tracks.get(&roster[brigade].id).copied().unwrap_or(0);
            (brigade, i32::from(listed) - marked.sum::<i32>())
        };
        let brigades =
            roster.formations().filter(is_brigade).filter(|it| roster[*it].lone.is_none());
        Ok(brigades.map(over).filter(|(_, over)| *over != 0).collect())
    }
}
