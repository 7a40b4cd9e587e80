//! Dice that give one result, and the one way in which each is signed.

use std::fmt;

use super::list::{List, check_label};
use crate::collect::CollectVec;
use crate::limits::{CHAIN, DICE, DIE_SIDES, LARGEST_INTEGER};

/// The largest number that a roll may add, take away, multiply or divide by.
const MOST_NUMBER: u32 = 1_000_000;

/// Dice and arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// A constant.
    Number(u32),
    /// Dice of one kind.
    Pool(Box<Pool>),
    /// Two or more terms, of which the first is added.
    Sum(Vec<(Sign, Formula)>),
    /// One times the other.
    Product(Box<Formula>, Box<Formula>),
    /// Divided by a number.
    Quotient(Box<Formula>, u32, Rounding),
}

/// Whether a term is added or taken away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sign {
    Plus,
    Minus,
}

/// What becomes of a fraction: it goes to the next greater whole number, or the next less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Rounding {
    Up,
    Down,
}

/// Dice of one kind, and what is done with them, in the order of these fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// How many are rolled at first.
    pub count: u32,
    /// What is on them.
    pub faces: Faces,
    /// Which call for another die.
    pub again: Option<Again>,
    /// Which count.
    pub keep: Option<Keep>,
    /// Which are hits, where hits are counted in place of a sum.
    pub hits: Option<Test>,
    /// Each die of this number or less that is no hit takes one away.
    pub failures: Option<u32>,
    /// What the player calls them, such as `red/white`; untrusted text, and often empty.
    pub label: String,
}

/// What is on a die.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Faces {
    /// From 1 to this.
    Sides(u32),
    /// `d66`: two six-sided dice, read as tens and units.
    TensAndUnits,
    /// -1, 0 and 1.
    Fudge,
    /// These numbers or names.
    Listed(List),
}

/// When a die calls for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Again {
    /// One that shows this or more adds another, which may do so too.
    Explode(u32),
    /// It is replaced, and the second stands.
    RerollOnce(Test),
    /// It is replaced as often as it takes.
    Reroll(Test),
}

/// How many dice count, and from which end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Keep {
    Highest(u32),
    Lowest(u32),
}

/// A question about one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Test {
    AtLeast(u32),
    AtMost(u32),
    Equal(u32),
}

impl Sign {
    /// The number with this sign.
    pub fn of(self, number: i64) -> i64 {
        if self == Sign::Plus { number } else { -number }
    }
}

impl Test {
    /// Whether a die of that value passes.
    pub fn holds(self, value: i64) -> bool {
        match self {
            Test::AtLeast(least) => value >= least.into(),
            Test::AtMost(most) => value <= most.into(),
            Test::Equal(number) => value == i64::from(number),
        }
    }

    /// How many of the faces from 1 to `sides` pass.
    pub fn passes(self, sides: u32) -> u32 {
        match self {
            Test::AtLeast(least) => sides.saturating_sub(least.saturating_sub(1)),
            Test::AtMost(most) => most.min(sides),
            Test::Equal(number) => (1..=sides).contains(&number).into(),
        }
    }
}

impl Again {
    /// The faces that call for another die.
    pub fn test(self) -> Test {
        match self {
            Again::Explode(least) => Test::AtLeast(least),
            Again::RerollOnce(test) | Again::Reroll(test) => test,
        }
    }
}

impl Faces {
    /// The sides of each die that is drawn.
    pub fn sides(&self) -> u32 {
        match self {
            Faces::Sides(sides) => *sides,
            Faces::TensAndUnits => 6,
            Faces::Fudge => 3,
            Faces::Listed(list) => list.size(),
        }
    }

    /// Its list, if that has names and not only numbers.
    pub fn names(&self) -> Option<&List> {
        match self {
            Faces::Listed(list) if list.span().is_none() => Some(list),
            _ => None,
        }
    }
}

impl Pool {
    /// So many dice, added up.
    pub fn new(count: u32, faces: Faces) -> Pool {
        let label = String::new();
        Pool { count, faces, again: None, keep: None, hits: None, failures: None, label }
    }

    /// How many dice it draws before any explodes or is rolled again.
    pub fn dice(&self) -> u32 {
        if self.faces == Faces::TensAndUnits { 2 } else { self.count }
    }

    /// Whether all its dice count, and none calls for another.
    pub fn is_plain(&self) -> bool {
        self.again.is_none() && self.keep.is_none() && self.hits.is_none()
    }

    fn check(&self, stands_alone: bool) -> Result<(), String> {
        let (count, sides) = (self.count, self.faces.sides());
        if !self.label.is_empty() {
            check_label(&self.label)?;
        }
        let is_bare = stands_alone && self.is_plain();
        let kept = self.keep.map(|(Keep::Highest(kept) | Keep::Lowest(kept))| kept);
        let calling = self.again.map(|again| again.test().passes(sides));
        let may_go_on = matches!(self.again, Some(Again::Explode(_) | Again::Reroll(_)));
        Err(if !(1..=DICE).contains(&count) {
            format!("a roll has 1 to {DICE} dice")
        } else if !(2..=DIE_SIDES).contains(&sides) {
            format!("a die has 2 to {DIE_SIDES} sides")
        } else if self.faces == Faces::TensAndUnits && !(is_bare && count == 1) {
            // Players would argue afterwards over how to add to, or add up, a number in base six.
            "`d66` takes no count or modifier; for several, write `2x d66`, and to add to it as a \
             plain number, `d6*10+d6+1`"
                .into()
        } else if self.faces.names().is_some() && !is_bare {
            "dice with named faces give a name each, and nothing is done with those".into()
        } else if self.again.is_some() && !matches!(self.faces, Faces::Sides(_)) {
            "only dice that are numbered from 1 explode or are rolled again".into()
        } else if calling == Some(0) {
            format!("no face of a die of {sides} sides would explode or be rolled again")
        } else if may_go_on && calling.is_some_and(|faces| faces > sides / 2) {
            "that could go on without end: at most half of a die's faces may explode or be rolled \
             again and again"
                .into()
        } else if kept.is_some_and(|kept| !(1..count).contains(&kept)) {
            format!("of {count} rolled, at least one die is kept and at least one dropped")
        } else if kept.is_some() && matches!(self.again, Some(Again::Explode(_))) {
            "rollers differ on which exploded dice are kept, so dice explode or are kept".into()
        } else if self.failures.is_some() && !matches!(self.hits, Some(Test::AtLeast(_))) {
            "failures are taken from hits on a number or more, as in `6d10 t7 f1`".into()
        } else {
            return Ok(());
        })
    }

    /// The furthest from zero that it can come to.
    fn reach(&self) -> u64 {
        let face = match &self.faces {
            Faces::TensAndUnits => 66,
            Faces::Listed(list) => {
                list.span().map_or(0, |(low, high)| high.max(-low)).unsigned_abs()
            }
            faces => faces.sides().into(),
        };
        let chain = if self.again.is_some() { CHAIN + 1 } else { 1 };
        u64::from(self.count).saturating_mul(face).saturating_mul(chain.into())
    }
}

impl From<Pool> for Formula {
    fn from(pool: Pool) -> Formula {
        Formula::Pool(Box::new(pool))
    }
}

impl Formula {
    /// The terms added up, or the first by itself.
    pub fn sum(first: Formula, rest: Vec<(Sign, Formula)>) -> Formula {
        match rest.is_empty() {
            true => first,
            false => Formula::Sum([(Sign::Plus, first)].into_iter().chain(rest).collect_vec()),
        }
    }

    /// Its dice, from left to right.
    pub fn pools(&self) -> Vec<&Pool> {
        match self {
            Formula::Number(_) => Vec::new(),
            Formula::Pool(pool) => vec![pool],
            Formula::Sum(terms) => terms.iter().flat_map(|(_, term)| term.pools()).collect_vec(),
            Formula::Product(one, other) => [one.pools(), other.pools()].concat(),
            Formula::Quotient(whole, ..) => whole.pools(),
        }
    }

    /// The same, to change.
    pub fn pools_mut(&mut self) -> Vec<&mut Pool> {
        match self {
            Formula::Number(_) => Vec::new(),
            Formula::Pool(pool) => vec![pool],
            Formula::Sum(terms) => {
                terms.iter_mut().flat_map(|(_, it)| it.pools_mut()).collect_vec()
            }
            Formula::Product(one, other) => {
                one.pools_mut().into_iter().chain(other.pools_mut()).collect_vec()
            }
            Formula::Quotient(whole, ..) => whole.pools_mut(),
        }
    }

    /// How many dice it draws before any explodes or is rolled again.
    pub fn dice(&self) -> u64 {
        self.pools().iter().map(|pool| u64::from(pool.dice())).sum()
    }

    /// Whether it is a number of hits, and nothing else.
    pub fn counts_hits(&self) -> bool {
        match self {
            Formula::Pool(pool) => pool.hits.is_some(),
            Formula::Sum(terms) => terms.iter().all(|(_, term)| term.counts_hits()),
            _ => false,
        }
    }

    /// Checks that it can be rolled, and has one meaning.
    pub fn check(&self) -> Result<(), String> {
        let pools = self.pools();
        pools.iter().try_for_each(|pool| pool.check(matches!(self, Formula::Pool(_))))?;
        if pools.is_empty() {
            Err("a roll needs dice".into())
        } else if pools.iter().any(|pool| pool.hits.is_some()) && !self.counts_hits() {
            Err("where hits are counted, a modifier could change each die, the target or the \
                 count; put it into the target, as in `10d6>=3` for 4 or more at +1"
                .into())
        } else if self.reach()? > LARGEST_INTEGER {
            Err(format!("a roll may come to {LARGEST_INTEGER} at most"))
        } else {
            Ok(())
        }
    }

    /// A bound on it and on each of its parts, so that no arithmetic can overflow.
    fn reach(&self) -> Result<u64, String> {
        Ok(match self {
            Formula::Number(number) | Formula::Quotient(_, number, _) if *number > MOST_NUMBER => {
                return Err(format!("a number in a roll is {MOST_NUMBER} at most"));
            }
            Formula::Quotient(_, 0, _) => return Err("nothing can be divided by 0".into()),
            Formula::Number(number) => (*number).into(),
            Formula::Pool(pool) => pool.reach(),
            Formula::Sum(terms) => (terms.iter())
                .try_fold(0, |all: u64, (_, term)| term.reach().map(|it| all.saturating_add(it)))?,
            Formula::Product(one, other) => {
                one.reach()?.max(1).saturating_mul(other.reach()?.max(1))
            }
            Formula::Quotient(whole, ..) => whole.reach()?,
        })
    }

    /// It as a term, or as what is multiplied or divided: a sum is in brackets.
    pub fn enclosed(&self) -> String {
        if let Formula::Sum(_) = self { format!("({self})") } else { self.to_string() }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Formula::Number(number) => write!(f, "{number}"),
            Formula::Pool(pool) => write!(f, "{pool}"),
            Formula::Sum(terms) => {
                terms.iter().enumerate().try_for_each(|(index, (sign, term))| {
                    let sign = if *sign == Sign::Minus { "-" } else { &"+"[..index.min(1)] };
                    write!(f, "{sign}{}", term.enclosed())
                })
            }
            Formula::Product(one, other) => match **other {
                Formula::Number(_) | Formula::Pool(_) => write!(f, "{}*{other}", one.enclosed()),
                _ => write!(f, "{}*({other})", one.enclosed()),
            },
            Formula::Quotient(whole, by, rounding) => {
                write!(f, "{}/{by}{rounding}", whole.enclosed())
            }
        }
    }
}

impl fmt::Display for Rounding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Rounding::Up { "up" } else { "down" })
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Test::AtLeast(least) => write!(f, ">={least}"),
            Test::AtMost(most) => write!(f, "<={most}"),
            Test::Equal(number) => write!(f, "={number}"),
        }
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pool { count, faces, again, keep, hits, failures, label } = self;
        let label = if label.is_empty() { String::new() } else { format!("[{label}]") };
        if let (Faces::Sides(6), None, None, Some(Test::AtMost(most)), None) =
            (faces, again, keep, hits, failures)
        {
            return write!(f, "{count}@{most}{label}");
        }
        if *count != 1 {
            write!(f, "{count}")?;
        }
        match faces {
            Faces::Sides(sides) => write!(f, "d{sides}"),
            Faces::TensAndUnits => f.write_str("d66"),
            Faces::Fudge => f.write_str("dF"),
            Faces::Listed(list) => write!(f, "d{{{list}}}"),
        }?;
        let bare = |test: &Test| test.to_string().trim_start_matches('=').to_owned();
        match again {
            // Some rollers take a comparison after `!` for the faces that explode.
            Some(Again::Explode(least)) if *least == faces.sides() && hits.is_none() => {
                f.write_str("!")
            }
            Some(Again::Explode(least)) => write!(f, "ie{least}"),
            Some(Again::RerollOnce(test)) => write!(f, "ro{}", bare(test)),
            Some(Again::Reroll(test)) => write!(f, "rr{}", bare(test)),
            None => Ok(()),
        }?;
        match keep {
            Some(Keep::Highest(kept)) => write!(f, "kh{kept}"),
            Some(Keep::Lowest(kept)) => write!(f, "kl{kept}"),
            None => Ok(()),
        }?;
        // A reader would take `2d6>=5` to ask about the sum.
        let counted = if *count == 2 || keep.is_some() { "cs" } else { "" };
        hits.iter().try_for_each(|test| write!(f, "{counted}{test}"))?;
        failures.iter().try_for_each(|most| write!(f, "f<={most}"))?;
        f.write_str(&label)
    }
}
