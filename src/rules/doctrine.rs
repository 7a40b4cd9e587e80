//! How a side's units fire and retreat when nobody is there to ask.
//!
//! The defender's come from his standing orders, and the mover's from his `doctrine` lines.

use super::words::{Words, read_strictly};
use super::{Card, Chain, CounterKind, FormationId, Roster, Setting, UnitId};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::limits;
use crate::sorted::SortedMap;

/// The arms as the grammar names them.
const ARMS: [(&str, CounterKind); 3] = [
    ("infantry", CounterKind::Infantry),
    ("cavalry", CounterKind::Cavalry),
    ("guns", CounterKind::Artillery),
];

/// Whom an instruction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// `all`
    All,
    /// `infantry`, `cavalry` or `guns`
    Arm(CounterKind),
    /// A formation's id.
    Formation(FormationId),
    /// A unit's id.
    Unit(UnitId),
}

/// Something to fire at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// That unit, wherever it is.
    Unit(UnitId),
    /// Whoever is in that hex.
    Hex(Hex),
}

impl Target {
    /// Its hexes, given those that each unit stands in.
    pub fn hexes<I: Iterator<Item = Hex>>(self, of: impl FnOnce(UnitId) -> I) -> Vec<Hex> {
        match self {
            Target::Hex(hex) => vec![hex],
            Target::Unit(unit) => of(unit).collect_vec(),
        }
    }
}

/// What an instruction says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Precept {
    /// `range N`: choose no target further off; 0 holds all fire but in close combat.
    Range(u8),
    /// `prefer ARM`, or `prefer nearest`.
    Prefer(Option<CounterKind>),
    /// `keep N`: guns leave the army this much ammunition.
    Keep(u16),
    /// `retreat HEX`: fall back toward it.
    Retreat(Hex),
    /// `fire TARGET... [only]`: the first of these that can be hit; with `only`, no other.
    Fire(Vec<Target>, bool),
    /// `CHOICE yes` or `CHOICE no`.
    Choose(Choice, bool),
    /// `HEADING HEX`.
    Toward(Heading, Hex),
    /// `face SIDE`: after a retreat or a close combat.
    Face(Direction),
}

impl Precept {
    /// Whether the one takes the other's place.
    pub fn is_on_same_matter(&self, other: &Precept) -> bool {
        match (self, other) {
            (Precept::Choose(one, _), Precept::Choose(other, _)) => one == other,
            (Precept::Toward(one, _), Precept::Toward(other, _)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// What the brigade rules let a player do or not, at a moment when he cannot be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Its volley comes before the others of its side.
    FireFirst,
    /// Guns fire on the guns in a stack, and not on its top unit.
    CounterBattery,
    /// It fires on those who change formation, unlimber or retreat before it.
    React,
    /// A column forms line, and riders dismount, once they have been fired on.
    FormLine,
    /// It ignores a result of "back 1" where it may.
    StandFast,
    /// It makes way for friends who retreat through it, and does not join them.
    MakeWay,
    /// It goes to the top of its stack after a close combat.
    TakeTop,
    /// A headquarters or wagon goes along with a retreat, and so do guns under a line that is
    /// dragged back.
    GoAlong,
    /// Of leaders of one rank, he counts as the senior.
    Senior,
}

impl Choice {
    /// Each with its word in the grammar.
    pub const ALL: [(Choice, &str); 9] = [
        (Self::FireFirst, "fire-first"),
        (Self::CounterBattery, "counter-battery"),
        (Self::React, "react"),
        (Self::FormLine, "form-line"),
        (Self::StandFast, "stand-fast"),
        (Self::MakeWay, "make-way"),
        (Self::TakeTop, "take-top"),
        (Self::GoAlong, "go-along"),
        (Self::Senior, "senior"),
    ];

    /// Its word in the grammar.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// A choice of ground that the brigade rules leave to a player who cannot be asked. Of the hexes
/// that the rules allow, the one nearest the hex that he names is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    /// The hexes that a shrinking line keeps.
    Shrink,
    /// Where an overrun leader or headquarters goes, and where a replacement appears.
    Refuge,
    /// Where the enemy's loose cannon is sent.
    Cannon,
    /// Where the enemy's troops are pushed when their attack has stopped.
    Push,
}

impl Heading {
    /// Each with its word in the grammar.
    pub const ALL: [(Heading, &str); 4] = [
        (Self::Shrink, "shrink"),
        (Self::Refuge, "refuge"),
        (Self::Cannon, "loose-cannon"),
        (Self::Push, "push"),
    ];

    /// Its word in the grammar.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The precepts that only some rules have, given the first word.
fn read_choice(
    word: &str,
    words: &mut Words<'_>,
    battle: &impl Setting,
) -> Result<Precept, String> {
    let choice = Choice::ALL.into_iter().find(|(_, name)| *name == word);
    let heading = Heading::ALL.into_iter().find(|(_, name)| *name == word);
    match (battle.offers_choices(), choice, heading) {
        (true, Some((choice, _)), _) => {
            Ok(Precept::Choose(choice, words.next("yes or no")? == "yes"))
        }
        (true, _, Some((heading, _))) => Ok(Precept::Toward(heading, words.hex(battle.board())?)),
        (true, ..) if word == "face" => Ok(Precept::Face(words.next("a hexside")?.parse()?)),
        _ => Err(format!("`{word}` is no standing order")),
    }
}

/// One standing order: `SCOPE PRECEPT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Whom it is for.
    pub scope: Scope,
    /// What it says.
    pub precept: Precept,
}

fn arm_named(word: &str) -> Option<CounterKind> {
    ARMS.into_iter().find(|(name, _)| *name == word).map(|(_, kind)| kind)
}

fn arm_name(arm: CounterKind) -> &'static str {
    ARMS.into_iter().find(|(_, kind)| *kind == arm).map_or("infantry", |(name, _)| name)
}

impl Instruction {
    /// Reads a line of standing orders.
    pub fn read(line: &str, battle: &impl Setting) -> Result<Instruction, String> {
        read_strictly(
            line,
            |words| Self::read_words(words, battle),
            |read| read.spell(battle.roster()),
        )
    }

    pub(crate) fn read_words(words: &mut Words<'_>, battle: &impl Setting) -> Result<Self, String> {
        let roster = battle.roster();
        let scope = match words.next("whom it is for")? {
            "all" => Scope::All,
            word => match (arm_named(word), roster.formation(word), roster.unit(word)) {
                (Some(arm), ..) => Scope::Arm(arm),
                (_, Ok(formation), Err(_)) => Scope::Formation(formation),
                (.., unit) => Scope::Unit(unit?),
            },
        };
        let precept = match words.next("range, prefer, keep, retreat or fire")? {
            "range" => Precept::Range(words.number()?),
            "prefer" => Precept::Prefer(arm_named(words.next("an arm")?)),
            "keep" => Precept::Keep(words.number()?),
            "retreat" => Precept::Retreat(words.hex(battle.board())?),
            "fire" => {
                let mut targets = Vec::new();
                while targets.is_empty() || words.peek().is_some_and(|word| word != "only") {
                    targets.push(match words.peek().map(str::parse::<Hex>) {
                        Some(Ok(_)) => Target::Hex(words.hex(battle.board())?),
                        _ => Target::Unit(roster.unit(words.next("a target")?)?),
                    });
                }
                Precept::Fire(targets, words.skip("only"))
            }
            other => read_choice(other, words, battle)?,
        };
        Ok(Instruction { scope, precept })
    }

    /// The line to sign.
    pub fn spell(&self, roster: &Roster<impl Card, impl Card>) -> String {
        let scope = match self.scope {
            Scope::All => "all",
            Scope::Arm(arm) => arm_name(arm),
            Scope::Formation(formation) => roster[formation].id(),
            Scope::Unit(unit) => roster[unit].id(),
        };
        match &self.precept {
            Precept::Range(range) => format!("{scope} range {range}"),
            Precept::Prefer(arm) => format!("{scope} prefer {}", arm.map_or("nearest", arm_name)),
            Precept::Keep(rounds) => format!("{scope} keep {rounds}"),
            Precept::Retreat(hex) => format!("{scope} retreat {hex}"),
            Precept::Choose(choice, yes) => {
                format!("{scope} {} {}", choice.name(), if *yes { "yes" } else { "no" })
            }
            Precept::Toward(heading, hex) => format!("{scope} {} {hex}", heading.name()),
            Precept::Face(side) => format!("{scope} face {side}"),
            Precept::Fire(targets, only) => {
                let targets = targets.iter().map(|target| match target {
                    Target::Unit(unit) => format!(" {}", roster[*unit].id()),
                    Target::Hex(hex) => format!(" {hex}"),
                });
                format!(
                    "{scope} fire{}{}",
                    targets.collect::<String>(),
                    if *only { " only" } else { "" }
                )
            }
        }
    }
}

/// A side's instructions. The narrowest that speaks of a matter decides it, and of two as narrow
/// the later.
#[derive(Clone, Debug, Default)]
pub struct Doctrine(SortedMap<Scope, Vec<Precept>>);

impl Doctrine {
    /// The valid lines of a side's standing orders.
    pub fn standing(lines: &[String], battle: &impl Setting) -> Doctrine {
        let mut doctrine = Doctrine::default();
        let lines = lines.iter().take(limits::ORDER_LINES);
        lines
            .filter_map(|line| Instruction::read(line, battle).ok())
            .for_each(|line| doctrine.add(line));
        doctrine
    }

    /// Adds an instruction, in place of an earlier one on the same matter for the same units.
    pub fn add(&mut self, Instruction { scope, precept }: Instruction) {
        let precepts = self.0.entry(scope).or_default();
        precepts.retain(|old| !old.is_on_same_matter(&precept));
        precepts.push(precept);
    }

    /// The targets that a unit is told to fire on, and whether it may fire on no others.
    pub fn targets(&self, field: &impl Chain, unit: UnitId) -> Option<(&[Target], bool)> {
        self.find(field, unit, |precept| match precept {
            Precept::Fire(targets, only) => Some((&targets[..], *only)),
            _ => None,
        })
    }

    /// The furthest that it is told to choose a target.
    pub fn range(&self, field: &impl Chain, unit: UnitId) -> Option<u32> {
        self.find(field, unit, |precept| match precept {
            Precept::Range(range) => Some(u32::from(*range)),
            _ => None,
        })
    }

    /// The arm that it is told to prefer. A narrower `prefer nearest` undoes a wider choice.
    pub fn preferred(&self, field: &impl Chain, unit: UnitId) -> Option<CounterKind> {
        self.find(field, unit, |precept| match precept {
            Precept::Prefer(arm) => Some(*arm),
            _ => None,
        })?
    }

    /// The rounds that it is told to leave the army.
    pub fn rounds_kept(&self, field: &impl Chain, unit: UnitId) -> Option<u16> {
        self.find(field, unit, |precept| match precept {
            Precept::Keep(rounds) => Some(*rounds),
            _ => None,
        })
    }

    /// The hex that it is told to fall back toward.
    pub fn rear(&self, field: &impl Chain, unit: UnitId) -> Option<Hex> {
        self.find(field, unit, |precept| match precept {
            Precept::Retreat(hex) => Some(*hex),
            _ => None,
        })
    }

    /// What it is told of that choice.
    pub fn chooses(&self, field: &impl Chain, unit: UnitId, choice: Choice) -> Option<bool> {
        self.find(field, unit, |precept| match precept {
            Precept::Choose(matter, yes) if *matter == choice => Some(*yes),
            _ => None,
        })
    }

    /// The hex that it is given for that purpose.
    pub fn heading(&self, field: &impl Chain, unit: UnitId, heading: Heading) -> Option<Hex> {
        self.find(field, unit, |precept| match precept {
            Precept::Toward(matter, hex) if *matter == heading => Some(*hex),
            _ => None,
        })
    }

    /// The way that it is told to face after a retreat or a close combat.
    pub fn facing(&self, field: &impl Chain, unit: UnitId) -> Option<Direction> {
        self.find(field, unit, |precept| match precept {
            Precept::Face(side) => Some(*side),
            _ => None,
        })
    }

    /// The first answer that `pick` gives, among the precepts for a unit from the narrowest out.
    fn find<'a, T>(
        &'a self,
        field: &impl Chain,
        unit: UnitId,
        pick: impl FnMut(&'a Precept) -> Option<T>,
    ) -> Option<T> {
        let scopes = field.scopes(unit).chain([Scope::All]);
        scopes.filter_map(|scope| self.0.get(&scope)).flatten().find_map(pick)
    }
}
