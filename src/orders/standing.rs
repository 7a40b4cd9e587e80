//! Orders on fire and retreat, and those that stand from turn to turn, whatever the rules.

use super::choices;
use super::subjects::{goes_along, with_his_men};
use crate::collect::CollectVec;
use crate::names::kind_words;
use crate::rules::{
    CounterKind, Instruction, Lineup, Mistake, Precept, Scope, Setting, Target, UnitId, refuse,
};
use crate::view::words::grouped;

/// A side's standing orders, oldest first.
pub struct Standing(pub Vec<Instruction>);

impl Standing {
    /// The valid lines, but for those to a unit that is `gone`.
    pub fn of(lines: &[String], battle: &impl Setting, gone: impl Fn(UnitId) -> bool) -> Standing {
        let read = lines.iter().filter_map(|line| Instruction::read(line, battle).ok());
        Standing(
            read.filter(|each| !matches!(each.scope, Scope::Unit(unit) if gone(unit)))
                .collect_vec(),
        )
    }

    /// Adds one, in place of any on the same matter for the same units.
    pub fn add(&mut self, new: &Instruction) {
        self.0.retain(|old| !same_matter(old, new));
        self.0.push(new.clone());
    }

    /// Drops those for a scope, or all.
    pub fn rescind(&mut self, scope: Option<Scope>) {
        self.0.retain(|old| scope.is_some_and(|scope| old.scope != scope));
    }

    pub fn spell(&self, battle: &impl Setting) -> Vec<String> {
        self.0.iter().map(|instruction| instruction.spell(battle.roster())).collect_vec()
    }
}

pub fn same_matter(one: &Instruction, other: &Instruction) -> bool {
    one.scope == other.scope && one.precept.is_on_same_matter(&other.precept)
}

/// Each precept for each of a line's subjects. A leader stands for his men, unless he only goes
/// along with some of them, or the precept is for leaders.
pub fn instructions(field: &impl Lineup, who: &[Scope], precepts: &[Precept]) -> Vec<Instruction> {
    let fights = |unit: &UnitId| field.badge(*unit).kind.fights();
    let any_fighter = who.iter().any(|scope| matches!(scope, Scope::Unit(unit) if fights(unit)));
    let tags_along = |scope: &Scope| match *scope {
        Scope::Unit(unit) if field.badge(unit).kind == CounterKind::Leader => {
            goes_along(field, who, *scope)
        }
        Scope::Unit(unit) => any_fighter && !fights(&unit),
        _ => false,
    };
    let told = |scope: Scope, precept: &Precept| {
        let kind = if let Scope::Unit(unit) = scope { Some(field.badge(unit).kind) } else { None };
        let scope = match kind.zip(choices::audience(precept)) {
            Some((kind, (kinds, _))) if kinds.contains(&kind) => scope,
            Some((kind, _)) if kind != CounterKind::Leader => return None,
            _ if tags_along(&scope) => return None,
            _ => with_his_men(field, scope),
        };
        Some(Instruction { scope, precept: precept.clone() })
    };
    let pairs = who.iter().flat_map(|scope| precepts.iter().map(move |precept| (*scope, precept)));
    pairs.filter_map(|(scope, precept)| told(scope, precept)).collect_vec()
}

/// A precept as a player would type it.
pub(super) fn spell(field: &impl Lineup, precept: &Precept) -> String {
    match precept {
        Precept::Range(0) => "hold-fire".to_owned(),
        Precept::Range(u8::MAX) => "fire at will".to_owned(),
        Precept::Range(range) => format!("hold-fire beyond {range}"),
        Precept::Prefer(arm) => {
            format!("prefer {}", arm.map_or("nearest", |arm| kind_words(arm)[0]))
        }
        Precept::Keep(rounds) => format!("keep {rounds} ammo"),
        Precept::Retreat(hex) => format!("retreat toward {}", field.map().label(*hex)),
        Precept::Choose(choice, yes) => choices::spell(*choice, *yes),
        Precept::Toward(heading, hex) => {
            format!("{} toward {}", heading.name(), field.map().label(*hex))
        }
        Precept::Face(side) => format!("reface {side}"),
        Precept::Fire(targets, only) => {
            let names = targets.iter().map(|target| name(field, *target)).collect_vec();
            format!("fire {} {}", names.join(" else "), if *only { "only" } else { "else nearest" })
        }
    }
}

fn name(field: &impl Lineup, target: Target) -> String {
    match target {
        Target::Unit(unit) => field.badge(unit).name.to_owned(),
        Target::Hex(hex) => field.map().label(hex),
    }
}

/// Standing orders as a player would type them, a line for each scope. `handle` names one.
pub fn lines(
    field: &impl Lineup,
    instructions: &[Instruction],
    handle: impl Fn(Scope) -> String,
) -> Vec<String> {
    let spelt = instructions.iter().map(|each| (each.scope, spell(field, &each.precept)));
    let line = |(scope, precepts): (Scope, Vec<String>)| {
        format!("standing {} {}", handle(scope), precepts.join("; "))
    };
    grouped(spelt).into_iter().map(line).collect_vec()
}

/// The refusal of an order to fire that nobody can carry out. `alone` is the one unit that was
/// told to, if there was one, and what hinders it.
pub fn no_aim(
    rule: &'static str,
    field: &impl Lineup,
    alone: Option<(String, String)>,
    target: Target,
) -> Box<Mistake> {
    let on = name(field, target);
    let cause = match alone {
        Some((unit, why)) => format!("{unit} cannot fire on {on}: {why}"),
        None => format!("none of those units can fire on {on} from where they end their moves"),
    };
    let remedy = "a unit with no order fires at the best target it has; add `else nearest` to keep \
                  the line";
    let word = match target {
        Target::Hex(hex) => hex.to_string(),
        Target::Unit(unit) => field.badge(unit).id.to_owned(),
    };
    refuse(rule, cause, remedy).marking(word, "")
}
