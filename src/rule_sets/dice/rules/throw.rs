//! Rolling a request.

use std::fmt;

use serde::Serialize;

use super::formula::{Again, Faces, Formula, Keep, Pool, Rounding};
use super::{Part, Request};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::{Dice, Die};
use crate::limits::CHAIN;

/// What a result comes to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A sum, or a number of hits.
    Number(i64),
    /// A named face or a card; untrusted text.
    Name(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => write!(f, "{number}"),
            Value::Name(name) => f.write_str(name),
        }
    }
}

/// What became of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It counts.
    Kept,
    /// It is not among the highest or lowest that do.
    Dropped,
    /// A later die took its place.
    Rerolled,
}

/// A die of a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fall {
    /// Its number and face.
    pub die: Die,
    /// The number on that face.
    pub value: i64,
    /// Whether it counts.
    pub fate: Fate,
    /// How many dice led to it.
    depth: u32,
}

/// One result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    /// Which repeat and which part of a bundle it is; empty for a lone roll. Untrusted text.
    pub label: String,
    /// What was rolled.
    pub formula: Formula,
    /// The dice of each of its pools.
    pub falls: Vec<Vec<Fall>>,
    /// What they come to.
    pub value: Value,
}

impl Throw {
    /// All its dice, in the order drawn.
    pub fn dice(&self) -> Vec<Die> {
        let mut dice = self.falls.iter().flatten().map(|fall| fall.die).collect_vec();
        dice.arrange_by(|die| die.number);
        dice
    }

    /// Its request's purpose, with its own label.
    pub fn purpose(&self, request: &Request) -> String {
        match self.label.is_empty() {
            true => request.purpose.clone(),
            false => format!("{} ({})", request.purpose, self.label),
        }
    }
}

/// Rolls a request that has these parts. Every result's first dice fall before any further one.
pub(super) fn roll(request: &Request, parts: &[Part], dice: &mut Dice) -> Vec<Throw> {
    let mut throws = Vec::new();
    for repeat in 1..=request.times {
        for (formula, part) in parts {
            let repeat = (request.times > 1).then(|| format!("#{repeat}"));
            let label = repeat.into_iter().chain((!part.is_empty()).then(|| part.clone()));
            let label = label.collect_vec().join(" ");
            throws.extend(one_by_one(formula).into_iter().map(|formula| Throw {
                label: label.clone(),
                formula,
                falls: Vec::new(),
                value: Value::Number(0),
            }));
        }
    }
    for throw in &mut throws {
        let purpose = throw.purpose(request);
        let first =
            |pool: &Pool| (0..pool.dice()).map(|_| pool.fall(0, dice, &purpose)).collect_vec();
        throw.falls = throw.formula.pools().into_iter().map(first).collect_vec();
    }
    for throw in &mut throws {
        let purpose = throw.purpose(request);
        for (pool, falls) in throw.formula.pools().into_iter().zip(&mut throw.falls) {
            pool.roll_again(falls, dice, &purpose);
            pool.drop_some(falls);
        }
        throw.value = value(&throw.formula, &throw.falls);
    }
    throws
}

/// Each die with named faces is a result of its own.
fn one_by_one(formula: &Formula) -> Vec<Formula> {
    match formula {
        Formula::Pool(pool) if pool.faces.names().is_some() => {
            vec![Pool { count: 1, ..Pool::clone(pool) }.into(); pool.count as usize]
        }
        _ => vec![formula.clone()],
    }
}

fn value(formula: &Formula, falls: &[Vec<Fall>]) -> Value {
    let names = formula.pools().first().and_then(|pool| pool.faces.names());
    match names.zip(falls.iter().flatten().next()) {
        Some((names, fall)) => Value::Name(names.name(fall.die.face)),
        None => Value::Number(total(formula, &mut falls.iter())),
    }
}

fn total(formula: &Formula, falls: &mut std::slice::Iter<'_, Vec<Fall>>) -> i64 {
    match formula {
        Formula::Number(number) => (*number).into(),
        Formula::Pool(pool) => falls.next().map_or(0, |falls| pool.total(falls)),
        Formula::Sum(terms) => terms.iter().map(|(sign, term)| sign.of(total(term, falls))).sum(),
        Formula::Product(one, other) => total(one, falls) * total(other, falls),
        Formula::Quotient(whole, by, Rounding::Down) => {
            total(whole, falls).div_euclid((*by).into())
        }
        Formula::Quotient(whole, by, Rounding::Up) => {
            -(-total(whole, falls)).div_euclid((*by).into())
        }
    }
}

impl Pool {
    /// What a die of that value adds: itself, or else 1 for a hit and -1 for a failure.
    pub fn worth(&self, value: i64) -> i64 {
        match self.hits {
            None => value,
            Some(test) if test.holds(value) => 1,
            Some(_) => -i64::from(self.failures.is_some_and(|most| value <= most.into())),
        }
    }

    fn fall(&self, depth: u32, dice: &mut Dice, purpose: &str) -> Fall {
        let die = dice.roll(self.faces.sides(), purpose);
        let value = match &self.faces {
            Faces::Fudge => i64::from(die.face) - 2,
            Faces::Listed(list) => list.name(die.face).parse().unwrap_or(0),
            _ => die.face.into(),
        };
        Fall { die, value, fate: Fate::Kept, depth }
    }

    /// Goes through the dice in order, and puts each new one last.
    fn roll_again(&self, falls: &mut Vec<Fall>, dice: &mut Dice, purpose: &str) {
        let Some(again) = self.again else { return };
        let deepest = if let Again::RerollOnce(_) = again { 1 } else { CHAIN };
        let mut next = 0;
        while let Some(fall) = falls.get_mut(next) {
            next += 1;
            if fall.depth < deepest && again.test().holds(fall.value) {
                if !matches!(again, Again::Explode(_)) {
                    fall.fate = Fate::Rerolled;
                }
                let another = self.fall(fall.depth + 1, dice, purpose);
                falls.push(another);
            }
        }
    }

    fn drop_some(&self, falls: &mut [Fall]) {
        let (kept, order) = match self.keep {
            None => return,
            Some(Keep::Highest(kept)) => (kept, -1),
            Some(Keep::Lowest(kept)) => (kept, 1),
        };
        let mut standing = falls.iter_mut().filter(|it| it.fate == Fate::Kept).collect_vec();
        standing.arrange_by(|fall| order * fall.value);
        standing.into_iter().skip(kept as usize).for_each(|fall| fall.fate = Fate::Dropped);
    }

    fn total(&self, falls: &[Fall]) -> i64 {
        let values = falls.iter().filter(|fall| fall.fate == Fate::Kept).map(|fall| fall.value);
        match self.faces {
            Faces::TensAndUnits => values.fold(0, |tens, units| tens * 10 + units),
            _ => values.map(|value| self.worth(value)).sum(),
        }
    }
}
