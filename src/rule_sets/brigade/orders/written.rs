//! Written orders as people type them.

use super::reader::Reader;
use super::statement::covered;
use crate::collect::CollectVec;
use crate::names::spelling::nearest;
use crate::orders::QuotedMistake;
use crate::orders::reader::Army;
use crate::rule_sets::brigade::rules::command::{
    self, Delivery, Plan, SecretOrder, Signal, Stage, Start, Task,
};
use crate::rule_sets::brigade::rules::{FormationId, UnitId};
use crate::rules::{CounterKind, Scope};
use crate::text::excerpt;

const TASKS: [&str; 11] = [
    "assign", "entrench", "attack", "move", "defend", "support", "await", "attach", "leave",
    "lead", "detach",
];
const PROSE: &str = "words for your opponent to read at the reveal go in quotes";

impl Reader<'_, '_> {
    /// What follows `order`.
    pub fn dispatch(&mut self) -> Result<SecretOrder, Box<QuotedMistake>> {
        self.words.skip(&["to"]);
        let formation = self.formation(Army::Own)?;
        let mut by = self.delivery(None);
        let plan = self.plan(Army::Own)?;
        by = self.delivery(by);
        let prose = self.words.passage().unwrap_or_default();
        by = self.delivery(by);
        self.words.end(&format!("send it by aide, orally, in writing or in person; {PROSE}"))?;
        let by = by.unwrap_or_else(|| command::usual_delivery(self.field, formation));
        Ok(SecretOrder::Send(formation, by, plan, prose))
    }

    /// What follows `conference`: those who attend, and their one order.
    pub fn conference(&mut self) -> Result<Vec<SecretOrder>, Box<QuotedMistake>> {
        self.words.skip(&["with", "of"]);
        let mut attending = vec![self.formation(Army::Own)?];
        while self.words.skip(&["and", "+"]) || self.sees_name(Army::Own) {
            attending.push(self.formation(Army::Own)?);
        }
        let plan = self.plan(Army::Own)?;
        let prose = self.words.passage().unwrap_or_default();
        self.words.end(&format!("write `conference CORPS and CORPS attack HEX`; {PROSE}"))?;
        let give = |to| SecretOrder::Send(to, Delivery::Conference, plan.clone(), prose.clone());
        Ok(attending.into_iter().map(give).collect_vec())
    }

    /// What follows `initiative` or `holds`.
    pub fn own_order(&mut self) -> Result<(FormationId, Plan, String), Box<QuotedMistake>> {
        let read = (self.formation(Army::Own)?, self.plan(Army::Own)?);
        let prose = self.words.passage().unwrap_or_default();
        self.words
            .end(&format!("this order is not sent, so only its words can follow; {PROSE}"))?;
        Ok((read.0, read.1, prose))
    }

    fn delivery(&mut self, mut by: Option<Delivery>) -> Option<Delivery> {
        loop {
            by = if self.words.skip(&["in person"]) {
                Some(Delivery::InPerson)
            } else if self.words.skip(&["in conference", "conference"]) {
                Some(Delivery::Conference)
            } else if self.words.skip(&["orally", "oral", "verbally"]) {
                Some(Delivery::Oral)
            } else if self.words.skip(&["in writing", "written"]) {
                Some(Delivery::Written)
            } else if self.words.skip(&["by aide", "by courier"]) {
                by.or(Some(Delivery::Written))
            } else {
                return by;
            };
        }
    }

    /// An order for a formation of that army.
    pub fn plan(&mut self, army: Army) -> Result<Plan, Box<QuotedMistake>> {
        let mut stages = Vec::new();
        self.words.skip(&["to"]);
        while stages.is_empty() || self.words.skip(&["then", "and then", "and"]) {
            let early = self.start(army)?;
            let task = self.task(army)?;
            let start = if early.is_some() { early } else { self.start(army)? };
            stages.push(Stage { start, task });
        }
        // Parts are detached as the order is accepted, wherever it mentions them.
        stages.sort_by_key(|stage| !matches!(stage.task, Task::Detach(..)));
        Ok(Plan(stages))
    }

    fn start(&mut self, army: Army) -> Result<Option<Start>, Box<QuotedMistake>> {
        if self.words.skip(&["when", "once", "as soon as"]) {
            let giver = self.formation(army)?;
            return Ok(Some(Start::When(self.field.formation(giver).id.clone(), self.signal()?)));
        }
        if !self.words.skip(&["at"]) {
            return Ok(None);
        }
        let time = self.words.peek().and_then(|word| word.parse().ok());
        let remedy = "write 14:30, or 2/14:30 on a second day";
        let time = time.ok_or_else(|| self.words.wants("a time", remedy))?;
        self.words.take(1);
        Ok(Some(Start::At(time)))
    }

    fn signal(&mut self) -> Result<Signal, Box<QuotedMistake>> {
        if self.words.skip(&["reaches", "has reached", "arrives at", "takes"]) {
            self.hex().map(Signal::Reaches)
        } else if self.words.skip(&["arrives", "has arrived"]) {
            Ok(Signal::Arrives)
        } else if self.words.skip(&["engages", "is engaged", "attacks"]) {
            Ok(Signal::Engages)
        } else {
            Err(self.words.wants("a signal", "write `arrives`, `engages` or `reaches HEX`"))
        }
    }

    fn task(&mut self, army: Army) -> Result<Task, Box<QuotedMistake>> {
        let other = |reader: &mut Self| {
            reader.words.skip(&["to"]);
            reader.formation(army).map(|other| reader.field.formation(other).id.clone())
        };
        if self.words.skip(&["attack", "take"]) {
            let (to, via) = self.destination()?;
            let graded = self.words.skip(&["intensity", "with intensity", "at intensity"]);
            let intensity = graded.then(|| self.words.number("intensity 2")).transpose()?;
            Ok(self.secrecy(Task::Attack { to, via, intensity }))
        } else if self.words.skip(&["move", "march"]) {
            let (to, via) = self.destination()?;
            let until = self.words.skip(&["until enemy within", "until the enemy is within"]);
            let until_enemy = until.then(|| self.range("until enemy within 3")).transpose()?;
            Ok(self.secrecy(Task::Move { to, via, until_enemy }))
        } else if self.words.skip(&["defend", "hold"]) {
            self.words.skip(&["at"]);
            let at = self.hex()?;
            let within = self.words.skip(&["within"]).then(|| self.range("within 2"));
            Ok(Task::Defend { at, within: within.transpose()?.unwrap_or(0) })
        } else if self.words.skip(&["support", "follow"]) {
            other(self).map(Task::Support)
        } else if self.words.skip(&["leave the map", "leave", "exit"]) {
            self.words.skip(&["at", "by"]);
            let (to, via) = self.destination()?;
            Ok(Task::Leave { to, via })
        } else if self.words.skip(&["lead", "command"]) {
            let mut parts = vec![other(self)?];
            while self.words.skip(&["and", "+"]) || self.sees_name(army) {
                parts.push(other(self)?);
            }
            Ok(Task::Lead(parts))
        } else if self.words.skip(&["lend"]) {
            Ok(Task::Detach(other(self)?, Plan::of(Task::Attach(other(self)?))))
        } else if self.words.skip(&["detach"]) {
            let part = other(self)?;
            self.words.skip(&["to"]);
            if self.words.clone().skip(&["detach", "lend"]) {
                return Err(self.words.wants("a task", "write `detach DIVISION defend HEX`"));
            }
            let task =
                if self.sees_name(army) { Task::Attach(other(self)?) } else { self.task(army)? };
            Ok(Task::Detach(part, Plan::of(task)))
        } else if self.words.skip(&["entrench", "dig in"]) {
            Ok(Task::Entrench)
        } else if self.words.skip(&["assign"]) {
            let (batteries, to) = self.transfer(army)?;
            let batteries = batteries.iter().map(|unit| self.field.card(*unit).id.clone());
            Ok(Task::Assign {
                batteries: batteries.collect_vec(),
                to: self.field.formation(to).id.clone(),
            })
        } else if self.words.skip(&["await orders", "await", "wait"]) {
            Ok(Task::Await)
        } else if self.words.skip(&["attach", "join", "rejoin"]) {
            other(self).map(Task::Attach)
        } else {
            let all = "write attack, move, defend, support, await or attach";
            let Some(word) = self.words.peek() else { return Err(self.words.wants("a verb", all)) };
            let remedy = nearest(word, TASKS).map(|verb| format!("did you mean `{verb}`?"));
            let cause = format!("`{}` is no verb of a written order", excerpt(word));
            Err(self.words.mistake_at(self.words.span(1), cause, remedy.unwrap_or(all.to_owned())))
        }
    }

    /// What follows `assign`: batteries, `to`, and a formation. A formation or a hex among the first
    /// stands for its batteries; a cavalry brigade is named by itself.
    pub fn transfer(
        &mut self,
        army: Army,
    ) -> Result<(Vec<UnitId>, FormationId), Box<QuotedMistake>> {
        let (field, example) = (self.field, "write `assign BATTERY BATTERY to FORMATION`");
        let (mut batteries, mut last) = (Vec::new(), Vec::new());
        while batteries.is_empty() || !self.words.skip(&["to"]) {
            let mut ahead = self.words.clone();
            ahead.skip(&["and", "+"]);
            if ahead.peek().is_none() {
                return Err(ahead.wants("`to`", example));
            }
            last = self.next_named(army, &last)?;
            let named = last.iter().flat_map(|scope| covered(field, *scope));
            let horse = |unit: UnitId| {
                field.card(unit).kind == CounterKind::Cavalry && last == [Scope::Unit(unit)]
            };
            let guns = named.filter(|unit| field.card(*unit).is_guns() || horse(*unit));
            let guns = guns.collect_vec();
            if guns.is_empty() {
                return Err(ahead.wants("a battery", example));
            }
            batteries.extend(guns);
        }
        Ok((batteries, self.formation(army)?))
    }

    /// A task as a hidden march, if `secretly` follows it.
    fn secrecy(&mut self, task: Task) -> Task {
        if !self.words.skip(&["secretly", "in secret"]) {
            return task;
        }
        let half = self.words.skip(&["half forced", "half-forced"]);
        let forced = !half && self.words.skip(&["forced", "by forced marches"]);
        Task::Secretly(Box::new(task), if forced { 2 } else { half.into() })
    }

    fn range(&mut self, example: &str) -> Result<u32, Box<QuotedMistake>> {
        let range: u8 = self.words.number(example)?;
        self.words.skip(&["hexes", "hex"]);
        Ok(range.into())
    }
}
