//! Once in a game a cavalry commander may ride off the map with some brigades. The enemy must send
//! nearly as many after him, and all come back at dawn.
//!
//! The rule's flag is set when the enemy's time is up, and `RULE/unanswered` if he sent too few.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each, require};
use crate::hexmap::{Area, Board, Direction, Hex};
use crate::limits;
use crate::rule_sets::brigade::rules::command::{Ledger, Plan, Secret};
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Roster, Status, UnitId, chain, movement, wrecking,
};
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    raiders: PartyFile,
    pursuers: PartyFile,
    /// How many brigades may raid, and how many fewer must pursue.
    most: u64,
    fewer: u64,
    /// How long the pursuers have after the last raider has left.
    minutes: u16,
    /// Pursuing brigades that count as sent while they have not arrived.
    #[serde(default)]
    on_the_way: Vec<String>,
    /// Whether both sides come back with orders to join their army's headquarters wherever it goes.
    /// Else the raiders alone do, and only where it stands then.
    #[serde(default)]
    all_report: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartyFile {
    formation: String,
    exits: String,
    /// The part of the exits by which they come back.
    returns: String,
}

struct Party {
    formation: FormationId,
    units: Vec<UnitId>,
    exits: Area,
    returns: Vec<Hex>,
}

pub(crate) struct Excursion {
    raiders: Party,
    pursuers: Party,
    most: u64,
    fewer: u64,
    minutes: u16,
    on_the_way: Vec<FormationId>,
    all_report: bool,
}

impl PartyFile {
    fn build(&self, board: &Board, roster: &Roster) -> Result<Party, Fault> {
        let exits = board.parse_area(&self.exits).within("exits")?;
        let back = board.parse_area(&self.returns).within("returns")?;
        let returns =
            board.hexes().filter(|hex| back.contains(*hex) && exits.contains(*hex)).collect_vec();
        let most = limits::SCENARIO_RULES;
        require((1..=most).contains(&returns.len()), || format!("name 1 to {most} of the exits"))
            .within("returns")?;
        Ok(Party {
            formation: roster.formation(&self.formation).within("formation")?,
            units: roster.units_named(&self.formation).within("formation")?,
            exits,
            returns,
        })
    }
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Excursion, Fault> {
        Ok(Excursion {
            raiders: self.raiders.build(board, roster).within("raiders")?,
            pursuers: self.pursuers.build(board, roster).within("pursuers")?,
            most: self.most,
            fewer: self.fewer,
            minutes: self.minutes,
            all_report: self.all_report,
            on_the_way: each("on_the_way", &self.on_the_way, |id| Ok(roster.formation(id)?))?,
        })
    }
}

fn brigade_of(field: &Field<'_>, unit: UnitId) -> Option<FormationId> {
    Some(field.card(unit).formation).filter(|own| field.formation(*own).level == Level::Brigade)
}

impl Party {
    fn has(&self, unit: UnitId) -> bool {
        self.units.binary_search(&unit).is_ok()
    }

    fn away(&self, field: &Field<'_>) -> Vec<UnitId> {
        let left = |unit: &UnitId| field[*unit].left.is_some_and(|(at, _)| self.exits.contains(at));
        self.units.iter().copied().filter(left).collect_vec()
    }

    /// The brigades of which any troops are away.
    fn brigades_away(&self, field: &Field<'_>) -> Vec<FormationId> {
        let troops = self.away(field).into_iter().filter(|unit| field.card(*unit).is_troops());
        let mut brigades = troops.filter_map(|unit| brigade_of(field, unit)).collect_vec();
        brigades.dedup();
        brigades
    }

    fn come_back(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let away = self.away(&play.field);
        for &unit in &away {
            movement::march_back(&mut play.field, unit, &self.returns, Direction::W);
        }
        if !away.is_empty() {
            let name = &play.field.formation(self.formation).name;
            play.announce(rule, &away, format!("those of {name} who left are back at the edge"));
        }
    }
}

impl Excursion {
    /// How many brigades the pursuers owe, while they still have time.
    fn owed(&self, rule: &SpecialRule, field: &Field<'_>) -> usize {
        if field.position.flags.contains(&rule.id) {
            return 0;
        }
        (self.raiders.brigades_away(field).len() as u64).saturating_sub(self.fewer) as usize
    }

    fn check_raider(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        unit: UnitId,
    ) -> Result<(), String> {
        let head = field.formation(self.raiders.formation);
        let staff = [head.leader, head.hq];
        let mut behind = staff.iter().flatten().filter(|one| field[**one].status != Status::Exited);
        let away = self.raiders.brigades_away(field);
        if field.position.flags.contains(&rule.id) {
            Err("that is done only once in a game".into())
        } else if chain::command_of(field, unit) != Some(self.raiders.formation) {
            Err(format!("it does not follow the orders of {}", head.name))
        } else if let Some(first) = behind.next().filter(|_| !staff.contains(&Some(unit))) {
            Err(format!("{} must go first", field.name(*first)))
        } else if away.len() as u64 >= self.most
            && brigade_of(field, unit).is_some_and(|own| !away.contains(&own))
        {
            Err(format!("only {} brigades may go", self.most))
        } else {
            Ok(())
        }
    }

    /// The pursuers' time is up. Brigades that are still on their way make up the number if they
    /// can.
    fn settle(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let field = &play.field;
        let mut sent = self.pursuers.brigades_away(field);
        let lags = |unit: UnitId| field.card(unit).is_troops() && field[unit].hex.is_some();
        sent.retain(|brigade| !field.members(*brigade).any(lags));
        let (owed, short) = (self.owed(rule, field), |owed: usize| owed.saturating_sub(sent.len()));
        let units = |brigade: &FormationId| &field.formation(*brigade).units;
        let is_due =
            |brigade: &&_| units(brigade).iter().all(|one| field[*one].status == Status::Due);
        let diverted = self.on_the_way.iter().filter(is_due).take(short(owed)).collect_vec();
        let answered = diverted.len() == short(owed);
        let diverted = diverted.into_iter().flat_map(units).copied().collect_vec();
        play.field.position.flags.insert(rule.id.clone());
        if answered {
            diverted.iter().for_each(|unit| {
                movement::march_off(&mut play.field, *unit, self.pursuers.returns[0])
            });
            play.announce(rule, &diverted, format!("answered, with the {owed} brigades owed"));
        } else {
            play.field.position.flags.insert(format!("{}/unanswered", rule.id));
            play.announce(rule, &[], format!("unanswered, with {} of {owed} brigades", sent.len()));
        }
    }

    pub fn exit(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        unit: UnitId,
        hex: Hex,
    ) -> Option<Result<(), String>> {
        let is_exit = |party: &Party| party.has(unit) && party.exits.contains(hex);
        let allowed = if is_exit(&self.raiders) {
            self.check_raider(rule, field, unit)
        } else if !is_exit(&self.pursuers) {
            return None;
        } else if self.owed(rule, field) == 0 {
            Err("there is nobody to pursue".into())
        } else {
            Ok(())
        };
        let wrecked = brigade_of(field, unit).is_some_and(|own| wrecking::is_broken(field, own));
        Some(allowed.and(if wrecked { Err("its brigade is wrecked".into()) } else { Ok(()) }))
    }

    pub fn roams(&self, rule: &SpecialRule, field: &Field<'_>, unit: UnitId) -> bool {
        self.pursuers.has(unit) && brigade_of(field, unit).is_some() && self.owed(rule, field) > 0
    }

    pub fn hint(&self, rule: &SpecialRule, field: &Field<'_>) -> Option<String> {
        let (card, board) = (field.formation(self.raiders.formation), &field.battle.board);
        if card.side != field.position.side {
            let (owed, exits) = (self.owed(rule, field), self.pursuers.exits.label(board));
            return (owed > 0).then(|| format!("{owed} brigades must `exit` from {exits}"));
        }
        field
            .headquarters_hex(self.raiders.formation)
            .filter(|_| !field.position.flags.contains(&rule.id))?;
        Some(format!("order {} leave HEX, in {}", card.id, self.raiders.exits.label(board)))
    }

    /// Those who come back do so with an order to join their army's headquarters.
    pub fn roll_secretly(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        ledger: &mut Ledger,
        news: &mut Vec<Secret>,
    ) {
        let (raiders, position) = (self.raiders.formation, &field.position);
        let is_ready = |unit: &UnitId| field[*unit].status == Status::Ready;
        let raiders = field.headquarters(raiders).filter(is_ready).map(|_| raiders);
        let pursuers = self.pursuers.units.iter().filter(|unit| {
            self.all_report && is_ready(unit) && field[**unit].entries == self.pursuers.returns
        });
        let pursuers = pursuers.filter_map(|unit| brigade_of(field, *unit));
        for formation in raiders.into_iter().chain(pursuers) {
            let card = field.formation(formation);
            let is_back = card.side == position.side && position.flags.contains(&rule.id);
            let Some(to) = field.headquarters_hex(card.army).filter(|_| is_back) else { continue };
            let book = ledger.book_mut(field, formation);
            if book.accepted.is_none() {
                book.accepted = Some(Plan::march_to(to));
                book.joining = self.all_report.then_some(to);
                news.push(rule.secret(format!("{} is to move to {}", card.name, field.label(to))));
            }
        }
    }

    pub fn on_start_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let (field, position) = (&play.field, &play.field.position);
        let mut parties = [&self.raiders, &self.pursuers].into_iter();
        let own = parties.find(|party| field.formation(party.formation).side == side);
        let is_over =
            position.flags.contains(&rule.id) && field.battle.track.is_dawn(position.time);
        let owed = self.owed(rule, field);
        if let Some(party) = own.filter(|_| is_over) {
            party.come_back(rule, play);
        } else if owed > 0 && side == field.formation(self.pursuers.formation).side {
            let exits = self.pursuers.exits.label(&field.battle.board);
            play.announce(
                rule,
                &[],
                format!("{owed} {side} cavalry brigades must leave by {exits}"),
            );
        }
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let (field, position) = (&play.field, &play.field.position);
        let raiders = self.raiders.away(field).into_iter();
        let last = raiders.filter_map(|unit| field[unit].left).map(|(_, time)| time).max();
        if side == field.formation(self.pursuers.formation).side
            && !position.flags.contains(&rule.id)
            && last.is_some_and(|last| last.plus(self.minutes) <= position.time)
        {
            self.settle(rule, play);
        }
    }
}
