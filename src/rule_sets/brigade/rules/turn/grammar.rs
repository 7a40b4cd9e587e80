//! The strict grammar of a turn's public orders. Each order has exactly one spelling.

use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::command::{Change, Plan, Setback};
use crate::rule_sets::brigade::rules::movement::Job;
use crate::rule_sets::brigade::rules::{Battle, Burst, Form, FormationId, Roster, UnitId};
use crate::rules::Instruction;
use crate::rules::words::Words;
use crate::rules::words::read_strictly;

/// Words that begin an order or name a scope, and so cannot be ids.
pub(crate) const KEYWORDS: [&str; 13] = [
    "assign", "variant", "claim", "cannon", "retreat", "pause", "doctrine", "if", "all", "guns",
    "infantry", "cavalry", "only",
];

/// One line of a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    /// `variant NAME`, at deployment.
    Variant(String),
    /// `claim ...`: what a secret has caused in public.
    Claim(Claim),
    /// `cannon FORMATION PLAN`: the order of an opposing loose cannon.
    Cannon(FormationId, Plan),
    /// `retreat FORMATION`: an emergency retreat.
    Retreat(FormationId),
    /// `assign UNIT FORMATION`: a transfer that needs no order.
    Assign(UnitId, FormationId),
    /// `dig UNIT [SIDE]`: it begins breastworks, which face that way or as it does.
    Dig(UnitId, Option<Direction>),
    /// `pause`: the step ends after the command phase.
    Pause,
    /// `doctrine ...`: how the mover's units fire and retreat in this step.
    Doctrine(Instruction),
    /// `[if taken HEX] UNIT[+UNIT...] ACTION...`
    March(March),
}

/// What a secret has caused in public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// `goal FORMATION`: it leaves its parent for a goal of its own.
    Goal(FormationId),
    /// `attach FORMATION PARENT`: it follows that formation's orders from now on.
    Attach(FormationId, FormationId),
    /// `loose-cannon FORMATION`: the opponent may write its order.
    LooseCannon(FormationId),
    /// `had-order FORMATION`: that loose cannon had accepted an order.
    HadOrder(FormationId),
    /// `rejoin FORMATION`: it drops its goal. Its owner may claim this unbidden.
    Rejoin(FormationId),
    /// `commit CORPS` and the like: its stance changes.
    Stance(FormationId, Change),
    /// `stopped COMMAND` and the like: it must give way in this turn.
    Setback(FormationId, Setback),
    /// `order-sent ARMY`: its commander sent an order in the side's last step.
    OrderSent(FormationId),
    /// `wing WING DIVISION`: the division's leader takes that wing.
    Wing(FormationId, FormationId),
    /// `rating FORMATION`: its leader's rating turns to its other side.
    Rating(FormationId),
    /// `arrival FORMATION`: it comes to the edge of the map.
    Arrival(FormationId),
    /// `assign CHIEF BATTERY FORMATION`: the leader of the first has put the battery under the
    /// last.
    Assign(FormationId, UnitId, FormationId),
    /// `entrench FORMATION`: its units may build breastworks.
    Entrench(FormationId),
    /// `march FORMATION POINTS [forced POINTS]`: its hidden march goes, with what it has saved.
    March(FormationId, Burst),
    /// `stragglers FORMATION LIGHT HEAVY`: its secret forced marches cost so many checks.
    Stragglers(FormationId, u8, u8),
    /// `train ARMY UNIT HEX`: a train or its guard stands in that hex; `left` after it, if it has
    /// left the map there.
    Train(FormationId, UnitId, Hex, bool),
}

/// What one unit, or several that begin in one hex, do in the movement phase or at deployment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct March {
    /// The line runs only if this holds when its turn comes.
    pub condition: Option<Condition>,
    /// Who acts.
    pub units: Vec<UnitId>,
    /// What they do, in order.
    pub actions: Vec<Action>,
}

/// The outcome of an earlier assault that a line waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `if taken HEX`: no enemy troops or guns are left in it.
    Taken(Hex),
    /// `if held HEX`: some are.
    Held(Hex),
}

/// One part of a [`March`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// `place HEX`, at deployment; or before `recover`, for a destroyed brigade.
    Place(Hex),
    /// `enter HEX`: come onto the map.
    Enter(Hex),
    /// `move HEX...`: the whole path, without its start.
    Move(Vec<Hex>),
    /// `line`, `column`, `mounted`, `dismounted`, `limbered` or `unlimbered`.
    Form(Form),
    /// `face SIDE`
    Face(Direction),
    /// `extend HEX [HEX]`
    Extend(Vec<Hex>),
    /// `contract`
    Contract,
    /// `force`: allows a forced march.
    Force,
    /// `assault HEX`
    Assault(Hex),
    /// `part HEX`: the facings, tops and assaults that follow are for the part of the line there.
    Part(Hex),
    /// `relieve`: it may end in a hex that is full, since later lines take others out of it.
    Relieve,
    /// `top`: go to the top of the stack.
    Top,
    /// `split POINTS`: leave so many gun points here as a detachment.
    Split(u8),
    /// `join`: a detachment merges with another part of its unit in this hex.
    Join,
    /// `recover`: stand still to recover stragglers.
    Recover,
    /// `destroy HEX`, `repair HEX` or `build HEX`: work on the bridge that leads to that hex.
    Bridge(Job, Hex),
    /// `exit`: march off the map.
    Exit,
}

fn spell_hexes(hexes: &[Hex]) -> String {
    hexes.iter().map(Hex::to_string).collect_vec().join(" ")
}

impl Action {
    fn read(words: &mut Words<'_>, battle: &Battle) -> Result<Action, String> {
        let board = &battle.board;
        Ok(match words.next("an action")? {
            "place" => Action::Place(words.hex(board)?),
            "enter" => Action::Enter(words.hex(board)?),
            "move" => Action::Move(words.hexes(board)?),
            "face" => Action::Face(words.next("a hexside")?.parse()?),
            "extend" => Action::Extend(words.hexes(board)?),
            "contract" => Action::Contract,
            "force" => Action::Force,
            "assault" => Action::Assault(words.hex(board)?),
            "part" if battle.procedures().offers_choices => Action::Part(words.hex(board)?),
            "relieve" if battle.procedures().offers_choices => Action::Relieve,
            "top" => Action::Top,
            "split" => Action::Split(words.number()?),
            "join" => Action::Join,
            "recover" => Action::Recover,
            "destroy" => Action::Bridge(Job::Destroy, words.hex(board)?),
            "repair" => Action::Bridge(Job::Repair, words.hex(board)?),
            "build" => Action::Bridge(Job::Build, words.hex(board)?),
            "exit" => Action::Exit,
            word => {
                let form = Form::ALL.into_iter().find(|form| form.name() == word);
                Action::Form(form.ok_or_else(|| format!("`{word}` is no action"))?)
            }
        })
    }

    fn spell(&self) -> String {
        match self {
            Action::Place(hex) => format!("place {hex}"),
            Action::Enter(hex) => format!("enter {hex}"),
            Action::Move(path) => format!("move {}", spell_hexes(path)),
            Action::Form(form) => form.name().to_owned(),
            Action::Face(direction) => format!("face {direction}"),
            Action::Extend(hexes) => format!("extend {}", spell_hexes(hexes)),
            Action::Contract => "contract".to_owned(),
            Action::Force => "force".to_owned(),
            Action::Assault(hex) => format!("assault {hex}"),
            Action::Part(hex) => format!("part {hex}"),
            Action::Relieve => "relieve".to_owned(),
            Action::Top => "top".to_owned(),
            Action::Split(points) => format!("split {points}"),
            Action::Join => "join".to_owned(),
            Action::Recover => "recover".to_owned(),
            Action::Bridge(job, hex) => format!("{} {hex}", job.name()),
            Action::Exit => "exit".to_owned(),
        }
    }
}

impl March {
    /// A line that runs whatever happens.
    pub fn of(unit: UnitId, actions: Vec<Action>) -> March {
        March { condition: None, units: vec![unit], actions }
    }

    /// The first hex that it assaults, if any.
    pub fn target(&self) -> Option<Hex> {
        self.targets().next()
    }

    /// Every hex that it assaults, in order.
    pub fn targets(&self) -> impl Iterator<Item = Hex> + '_ {
        self.actions.iter().filter_map(|action| match action {
            Action::Assault(hex) => Some(*hex),
            _ => None,
        })
    }

    /// 23.0: whether anything follows its first assault.
    pub fn goes_on(&self) -> bool {
        self.actions.iter().rev().skip(1).any(|action| matches!(action, Action::Assault(_)))
    }

    fn read(words: &mut Words<'_>, battle: &Battle) -> Result<March, String> {
        let condition = words.skip("if").then(|| match words.next("taken or held")? {
            "taken" => words.hex(&battle.board).map(Condition::Taken),
            "held" => words.hex(&battle.board).map(Condition::Held),
            other => Err(format!("`{other}` is no condition: use taken or held")),
        });
        let condition = condition.transpose()?;
        let units = words.next("a unit")?.split('+').map(|id| battle.roster.unit(id));
        let units = units.collect::<Result<_, _>>()?;
        let mut actions = Vec::new();
        while actions.is_empty() || words.peek().is_some() {
            actions.push(Action::read(words, battle)?);
        }
        Ok(March { condition, units, actions })
    }

    fn spell(&self, roster: &Roster) -> String {
        let condition = self.condition.map(|condition| match condition {
            Condition::Taken(hex) => format!("if taken {hex}"),
            Condition::Held(hex) => format!("if held {hex}"),
        });
        let units = self.units.iter().map(|unit| roster[*unit].id.as_str()).collect_vec();
        let words = condition.into_iter().chain([units.join("+")]);
        words.chain(self.actions.iter().map(Action::spell)).collect_vec().join(" ")
    }
}

impl Claim {
    /// The formation that it is about.
    pub fn formation(self) -> FormationId {
        let (Claim::Goal(formation)
        | Claim::Attach(formation, _)
        | Claim::LooseCannon(formation)
        | Claim::HadOrder(formation)
        | Claim::Rejoin(formation)
        | Claim::Stance(formation, _)
        | Claim::Setback(formation, _)
        | Claim::Wing(formation, _)
        | Claim::Rating(formation)
        | Claim::Arrival(formation)
        | Claim::Assign(formation, ..)
        | Claim::Entrench(formation)
        | Claim::March(formation, _)
        | Claim::Stragglers(formation, ..)
        | Claim::Train(formation, ..)
        | Claim::OrderSent(formation)) = self;
        formation
    }

    fn read(words: &mut Words<'_>, battle: &Battle) -> Result<Claim, String> {
        let roster = &battle.roster;
        let kind = words.next("a claim")?;
        let formation = roster.formation(words.next("a formation")?)?;
        let setbacks = battle.procedures().setbacks;
        if let Some(setback) = setbacks.iter().find(|setback| setback.name() == kind) {
            return Ok(Claim::Setback(formation, *setback));
        }
        match kind {
            "goal" => Ok(Claim::Goal(formation)),
            "attach" => Ok(Claim::Attach(formation, roster.formation(words.next("a formation")?)?)),
            "loose-cannon" => Ok(Claim::LooseCannon(formation)),
            "had-order" => Ok(Claim::HadOrder(formation)),
            "rejoin" => Ok(Claim::Rejoin(formation)),
            "order-sent" => Ok(Claim::OrderSent(formation)),
            "wing" => Ok(Claim::Wing(formation, roster.formation(words.next("a division")?)?)),
            "rating" => Ok(Claim::Rating(formation)),
            "arrival" => Ok(Claim::Arrival(formation)),
            "march" => {
                let points = words.number()?;
                let forced = if words.skip("forced") { words.number()? } else { 0 };
                Ok(Claim::March(formation, Burst { points, forced }))
            }
            "stragglers" => Ok(Claim::Stragglers(formation, words.number()?, words.number()?)),
            "entrench" => Ok(Claim::Entrench(formation)),
            "assign" => {
                let battery = roster.unit(words.next("a battery")?)?;
                Ok(Claim::Assign(formation, battery, roster.formation(words.next("a formation")?)?))
            }
            "train" => {
                let (unit, hex) =
                    (roster.unit(words.next("a unit")?)?, words.next("a hex")?.parse()?);
                Ok(Claim::Train(formation, unit, hex, words.skip("left")))
            }
            other => match Change::ALL.into_iter().find(|change| change.name() == other) {
                Some(change) => Ok(Claim::Stance(formation, change)),
                None => Err(format!("`{other}` is nothing that can be claimed")),
            },
        }
    }
}

impl Order {
    /// Reads a signed line.
    pub fn read(line: &str, battle: &Battle) -> Result<Order, String> {
        read_strictly(
            line,
            |words| Order::read_words(words, battle),
            |order| order.spell(&battle.roster),
        )
    }

    fn read_words(words: &mut Words<'_>, battle: &Battle) -> Result<Order, String> {
        let roster = &battle.roster;
        Ok(if words.skip("variant") {
            Order::Variant(words.next("a variant")?.to_owned())
        } else if words.skip("claim") {
            Order::Claim(Claim::read(words, battle)?)
        } else if words.skip("cannon") {
            Order::Cannon(roster.formation(words.next("a formation")?)?, words.rest().parse()?)
        } else if words.skip("retreat") {
            Order::Retreat(roster.formation(words.next("a formation")?)?)
        } else if words.skip("assign") {
            let battery = roster.unit(words.next("a battery")?)?;
            Order::Assign(battery, roster.formation(words.next("a formation")?)?)
        } else if battle.procedures().offers_choices
            && roster.unit("dig").is_err()
            && words.skip("dig")
        {
            let unit = roster.unit(words.next("a unit")?)?;
            Order::Dig(unit, words.peek().map(|_| words.next("a hexside")?.parse()).transpose()?)
        } else if words.skip("pause") {
            Order::Pause
        } else if words.skip("doctrine") {
            Order::Doctrine(Instruction::read_words(words, battle)?)
        } else {
            Order::March(March::read(words, battle)?)
        })
    }

    /// The line to sign.
    pub fn spell(&self, roster: &Roster) -> String {
        let id = |formation: &FormationId| &roster[*formation].id;
        match self {
            Order::Variant(name) => format!("variant {name}"),
            Order::Claim(Claim::Goal(formation)) => format!("claim goal {}", id(formation)),
            Order::Claim(Claim::Attach(part, whole)) => {
                format!("claim attach {} {}", id(part), id(whole))
            }
            Order::Claim(Claim::LooseCannon(formation)) => {
                format!("claim loose-cannon {}", id(formation))
            }
            Order::Claim(Claim::Stance(corps, change)) => {
                format!("claim {} {}", change.name(), id(corps))
            }
            Order::Claim(Claim::HadOrder(led)) => format!("claim had-order {}", id(led)),
            Order::Claim(Claim::Rejoin(part)) => format!("claim rejoin {}", id(part)),
            Order::Claim(Claim::Setback(command, setback)) => {
                format!("claim {} {}", setback.name(), id(command))
            }
            Order::Claim(Claim::OrderSent(army)) => format!("claim order-sent {}", id(army)),
            Order::Claim(Claim::Wing(wing, by)) => format!("claim wing {} {}", id(wing), id(by)),
            Order::Claim(Claim::Rating(led)) => format!("claim rating {}", id(led)),
            Order::Claim(Claim::Arrival(force)) => format!("claim arrival {}", id(force)),
            Order::Claim(Claim::Train(army, unit, hex, left)) => {
                let left = if *left { " left" } else { "" };
                format!("claim train {} {} {hex}{left}", id(army), roster[*unit].id)
            }
            Order::Claim(Claim::March(force, Burst { points, forced })) => {
                let forced = (*forced > 0).then(|| format!(" forced {forced}"));
                format!("claim march {} {points}{}", id(force), forced.unwrap_or_default())
            }
            Order::Claim(Claim::Stragglers(force, light, heavy)) => {
                format!("claim stragglers {} {light} {heavy}", id(force))
            }
            Order::Cannon(formation, plan) => format!("cannon {} {plan}", id(formation)),
            Order::Retreat(formation) => format!("retreat {}", id(formation)),
            Order::Claim(Claim::Entrench(formation)) => format!("claim entrench {}", id(formation)),
            Order::Claim(Claim::Assign(chief, battery, to)) => {
                format!("claim assign {} {} {}", id(chief), roster[*battery].id, id(to))
            }
            Order::Assign(battery, to) => format!("assign {} {}", roster[*battery].id, id(to)),
            Order::Dig(unit, None) => format!("dig {}", roster[*unit].id),
            Order::Dig(unit, Some(facing)) => format!("dig {} {facing}", roster[*unit].id),
            Order::Pause => "pause".to_owned(),
            Order::Doctrine(instruction) => format!("doctrine {}", instruction.spell(roster)),
            Order::March(march) => march.spell(roster),
        }
    }
}
