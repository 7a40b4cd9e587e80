//! A written order, in the verbs that a program can check.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Start;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Hex};
use crate::limits;
use crate::rule_sets::brigade::rules::{FormationId, Level, Roster};
use crate::rules::ensure;
use crate::rules::words::Words;

/// One thing that a formation is told to do. Formations are named by id.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Task {
    /// Advance on a hex, take it and hold it; as hard as that, by the optional rule of page 29.
    Attack { to: Hex, via: Vec<Hex>, intensity: Option<u8> },
    /// March to a hex without attacking, or until the enemy is so near.
    Move { to: Hex, via: Vec<Hex>, until_enemy: Option<u32> },
    /// Keep the headquarters within so many hexes of one.
    Defend { at: Hex, within: u32 },
    /// Follow another formation and share its verb.
    Support(String),
    /// Keep the headquarters still.
    Await,
    /// Join that formation, and follow its orders.
    Attach(String),
    /// March to a hex without attacking, and off the map there.
    Leave { to: Hex, via: Vec<Hex> },
    /// Take charge of those formations as a wing.
    Lead(Vec<String>),
    /// Put those batteries under that formation.
    Assign { batteries: Vec<String>, to: String },
    /// Let its units build breastworks.
    Entrench,
    /// Give that part of the formation an order of its own, of one task.
    Detach(String, Plan),
    /// Make that attack or move as a hidden march, with so many sets of forced points a turn.
    Secretly(Box<Task>, u8),
}

/// A task, and what it waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Until then the formation awaits.
    pub start: Option<Start>,
    /// What it does then.
    pub task: Task,
}

/// What is left to do of an order, first things first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Plan(pub Vec<Stage>);

impl Task {
    fn is_errand(&self) -> bool {
        matches!(self, Task::Assign { .. } | Task::Entrench)
    }

    /// The same task done in the open.
    pub fn overt(&self) -> &Task {
        if let Task::Secretly(task, _) = self { task } else { self }
    }

    /// An attack by the quickest way.
    pub fn attack(to: Hex) -> Task {
        Task::Attack { to, via: Vec::new(), intensity: None }
    }

    /// How hard it says to attack.
    pub fn intensity(&self) -> Option<u8> {
        match self.overt() {
            Task::Attack { intensity, .. } => *intensity,
            Task::Detach(_, plan) => plan.intensity(),
            _ => None,
        }
    }

    /// Whether it is an attack.
    pub fn is_attack(&self) -> bool {
        matches!(self, Task::Attack { .. })
    }

    /// The hexes that it names, in the order in which they are to be reached.
    pub fn hexes(&self) -> Vec<Hex> {
        match self.overt() {
            Task::Attack { to, via, .. } | Task::Move { to, via, .. } | Task::Leave { to, via } => {
                [&via[..], &[*to]].concat()
            }
            Task::Defend { at, .. } => vec![*at],
            _ => Vec::new(),
        }
    }

    fn check_hexes(&self, board: &Board) -> Result<(), String> {
        let stray = self.hexes().into_iter().find(|hex| !board.in_play(*hex));
        stray.map_or(Ok(()), |hex| {
            Err(format!("{} is off the map, or out of play", board.label(hex)))
        })
    }

    fn read(
        words: &mut Words<'_>,
        hex: &impl Fn(&str) -> Result<Hex, String>,
    ) -> Result<Task, String> {
        let route = |words: &mut Words<'_>| {
            let to = hex(words.next("a hex")?)?;
            let mut via = Vec::new();
            if words.skip("via") {
                while via.is_empty()
                    || !matches!(
                        words.peek(),
                        None | Some("then" | "until" | "intensity" | "secretly")
                    )
                {
                    via.push(hex(words.next("a hex")?)?);
                }
            }
            Ok::<_, String>((to, via))
        };
        let task = match words.next("attack, move, defend, support, await or attach")? {
            "attack" => {
                let (to, via) = route(words)?;
                let intensity = words.skip("intensity").then(|| words.number()).transpose()?;
                Task::Attack { to, via, intensity }
            }
            "move" => {
                let (to, via) = route(words)?;
                let until = words.skip("until").then(|| {
                    words.expect("enemy")?;
                    words.expect("within")?;
                    words.number::<u8>().map(u32::from)
                });
                Task::Move { to, via, until_enemy: until.transpose()? }
            }
            "defend" => Task::Defend {
                at: hex(words.next("a hex")?)?,
                within: if words.skip("within") { words.number::<u8>()?.into() } else { 0 },
            },
            "support" => Task::Support(words.next("a formation")?.to_owned()),
            "await" => Task::Await,
            "entrench" => Task::Entrench,
            "detach" => {
                let part = words.next("a formation")?.to_owned();
                if words.peek() == Some("detach") {
                    return Err("a detached formation cannot detach in its turn".into());
                }
                Task::Detach(part, Plan::of(Task::read(words, hex)?))
            }
            "assign" => {
                let mut batteries = Vec::new();
                while batteries.is_empty() || !words.skip("to") {
                    batteries.push(words.next("a battery, or `to`")?.to_owned());
                }
                Task::Assign { batteries, to: words.next("a formation")?.to_owned() }
            }
            "leave" => route(words).map(|(to, via)| Task::Leave { to, via })?,
            "lead" => Task::Lead(words.rest().split_whitespace().map(str::to_owned).collect_vec()),
            "attach" => Task::Attach(words.next("a formation")?.to_owned()),
            other => {
                return Err(format!(
                    "`{other}` is no verb of an order: use attack, \
                     move, defend, support, await or attach"
                ));
            }
        };
        if !matches!(task, Task::Attack { .. } | Task::Move { .. }) || !words.skip("secretly") {
            return Ok(task);
        }
        let sets = if words.skip("forced") { 2 } else { words.skip("half-forced").into() };
        Ok(Task::Secretly(Box::new(task), sets))
    }

    /// The task in the strict grammar, with its hexes and formations named as the caller likes.
    pub fn spell(&self, hex: &dyn Fn(Hex) -> String, formation: &dyn Fn(&str) -> String) -> String {
        let route = |to: &Hex, via: &[Hex]| {
            let via: String = via.iter().map(|point| format!(" {}", hex(*point))).collect();
            format!("{}{}{via}", hex(*to), if via.is_empty() { "" } else { " via" })
        };
        match self {
            Task::Attack { to, via, intensity: None } => format!("attack {}", route(to, via)),
            Task::Attack { to, via, intensity: Some(level) } => {
                format!("attack {} intensity {level}", route(to, via))
            }
            Task::Move { to, via, until_enemy: None } => format!("move {}", route(to, via)),
            Task::Move { to, via, until_enemy: Some(range) } => {
                format!("move {} until enemy within {range}", route(to, via))
            }
            Task::Defend { at, within: 0 } => format!("defend {}", hex(*at)),
            Task::Defend { at, within } => format!("defend {} within {within}", hex(*at)),
            Task::Support(other) => format!("support {}", formation(other)),
            Task::Secretly(task, sets) => {
                let pace = ["", " half-forced", " forced"][usize::from(*sets).min(2)];
                format!("{} secretly{pace}", task.spell(hex, formation))
            }
            Task::Await => "await".to_owned(),
            Task::Entrench => "entrench".to_owned(),
            Task::Detach(part, goal) => {
                format!("detach {} {}", formation(part), goal.spell(hex, formation))
            }
            Task::Assign { batteries, to } => {
                format!("assign {} to {}", batteries.join(" "), formation(to))
            }
            Task::Leave { to, via } => format!("leave {}", route(to, via)),
            Task::Lead(parts) => parts
                .iter()
                .fold("lead".to_owned(), |text, part| format!("{text} {}", formation(part))),
            Task::Attach(other) => format!("attach {}", formation(other)),
        }
    }
}

impl Plan {
    /// An order of one task.
    pub fn of(task: Task) -> Plan {
        Plan(vec![Stage { start: None, task }])
    }

    /// Reads an order, with the caller's way of reading a hex.
    pub fn read(text: &str, hex: impl Fn(&str) -> Result<Hex, String>) -> Result<Plan, String> {
        let mut words = Words::new(text);
        let mut stages = Vec::new();
        while stages.is_empty() || words.skip("then") {
            let start = Start::read(&mut words, &hex)?;
            stages.push(Stage { start, task: Task::read(&mut words, &hex)? });
        }
        words.end().map(|()| Plan(stages))
    }

    /// The order, with its hexes and formations named as the caller likes.
    pub fn spell(&self, hex: &dyn Fn(Hex) -> String, formation: &dyn Fn(&str) -> String) -> String {
        let stages = self.0.iter().map(|Stage { start, task }| match start {
            Some(start) => {
                format!("{} {}", start.spell(hex, formation), task.spell(hex, formation))
            }
            None => task.spell(hex, formation),
        });
        stages.collect_vec().join(" then ")
    }

    /// The order as a player would type it on that map.
    pub fn label(&self, board: &Board) -> String {
        self.spell(&|hex| board.label(hex), &str::to_owned)
    }

    /// The formation that the order ends by joining.
    pub fn joins(&self) -> Option<&str> {
        match &self.0.last()?.task {
            Task::Attach(other) => Some(other),
            _ => None,
        }
    }

    /// The formations that the order puts under its holder, if that is what it does.
    pub fn leads(&self) -> Option<&[String]> {
        self.0.iter().find_map(|stage| match &stage.task {
            Task::Lead(parts) => Some(&parts[..]),
            _ => None,
        })
    }

    /// What the order opens with, if that is done at once and leaves its holder's duty as it was.
    pub fn errand(&self) -> Option<&Task> {
        self.0.first().map(|stage| &stage.task).filter(|task| task.is_errand())
    }

    /// Whether the order holds nothing but an errand.
    pub fn is_errand(&self) -> bool {
        self.0.len() == 1 && self.errand().is_some()
    }

    /// The parts that the order opens by detaching, each with its own order.
    pub fn detachments(&self) -> impl Iterator<Item = (&str, &Plan)> {
        self.0.iter().map_while(|stage| match &stage.task {
            Task::Detach(part, goal) if stage.start.is_none() => Some((part.as_str(), goal)),
            _ => None,
        })
    }

    /// What follows those.
    pub fn without_detachments(&self) -> Plan {
        Plan(self.0[self.detachments().count()..].to_vec())
    }

    /// The first intensity that it names.
    pub fn intensity(&self) -> Option<u8> {
        self.0.iter().find_map(|stage| stage.task.intensity())
    }

    /// Whether any of it is a hidden march.
    pub fn is_secret(&self) -> bool {
        self.0.iter().any(|stage| matches!(stage.task, Task::Secretly(..)))
    }

    /// Whether the order could make its holder attack.
    pub fn attacks(&self) -> bool {
        self.0
            .iter()
            .any(|stage| matches!(stage.task.overt(), Task::Attack { .. } | Task::Support(_)))
    }

    /// Checks that the order is short enough, and keeps to the map.
    pub(super) fn check_bounds(&self, board: &Board) -> Result<(), String> {
        self.check_length()?;
        self.0.iter().try_for_each(|stage| stage.task.check_hexes(board))
    }

    fn check_length(&self) -> Result<(), String> {
        ensure(self.to_string().len() <= limits::PLAN_BYTES, || {
            format!("an order may be {} characters long", limits::PLAN_BYTES)
        })
    }

    /// Checks that the order makes sense for that formation.
    pub fn check(&self, holder: FormationId, board: &Board, roster: &Roster) -> Result<(), String> {
        let card = &roster[holder];
        if card.level == Level::Army {
            return Err(format!("{} gives orders and takes none", card.name));
        }
        self.check_length()?;
        for (number, Stage { start, task }) in self.0.iter().enumerate() {
            start.iter().try_for_each(|start| start.check(card.side, board, roster))?;
            task.check_hexes(board)?;
            let lasting = matches!(task, Task::Attach(_) | Task::Await | Task::Defend { .. });
            match self.0.get(number + 1) {
                Some(_) if matches!(task, Task::Attach(_)) => {
                    return Err("nothing can follow `attach`, as the formation then \
                                has no orders of its own"
                        .into());
                }
                Some(Stage { start: None, .. }) if lasting => {
                    return Err("`await` and `defend` never end, so what follows needs \
                                a time or a signal: `then at 14:00 ...`"
                        .into());
                }
                _ => {}
            }
            if task.is_errand() && (number > 0 || self.0[0].start.is_some()) {
                return Err("`assign` and `entrench` come first in an order, with no time".into());
            }
            match task {
                Task::Detach(..) => {
                    return Err(
                        "`detach` has no place here: it opens an army's order to a corps".into()
                    );
                }
                Task::Entrench if self.0.len() > 1 => {
                    return Err("`entrench` is an order by itself".into());
                }
                Task::Assign { batteries, to } => {
                    roster.transfer(batteries, to)?;
                    if (1..batteries.len()).any(|at| batteries[..at].contains(&batteries[at])) {
                        return Err("name each battery once".into());
                    }
                }
                Task::Support(other) => {
                    let other = roster.formation(other)?;
                    let friend =
                        roster[other].side == card.side && roster[other].level < Level::Army;
                    if other == holder || !friend {
                        return Err(format!("{} cannot support {}", card.name, roster[other].name));
                    }
                }
                Task::Lead(parts) => {
                    if self.0.len() > 1 || self.0[0].start.is_some() {
                        return Err(
                            "`lead` is an order by itself, with no time and no `then`".into()
                        );
                    }
                    for (place, id) in parts.iter().enumerate() {
                        let part = roster.formation(id)?;
                        let peer =
                            (roster[part].army, roster[part].level) == (card.army, card.level);
                        if part == holder || !peer || parts[..place].contains(id) {
                            return Err(format!(
                                "{} cannot lead {}: name others of its level and army, once each",
                                card.name, roster[part].name
                            ));
                        }
                    }
                }
                Task::Attach(other) => {
                    let other = roster.formation(other)?;
                    if !roster.may_join(holder, other) {
                        return Err(format!("{} cannot join {}", card.name, roster[other].name));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&String::from, &str::to_owned))
    }
}

impl FromStr for Plan {
    type Err = String;

    fn from_str(text: &str) -> Result<Plan, String> {
        Plan::read(text, str::parse)
    }
}

impl TryFrom<String> for Plan {
    type Error = String;

    fn try_from(text: String) -> Result<Plan, String> {
        text.parse()
    }
}

impl From<Plan> for String {
    fn from(plan: Plan) -> String {
        plan.to_string()
    }
}
