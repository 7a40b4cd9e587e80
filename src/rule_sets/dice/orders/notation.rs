//! Dice and arithmetic as people type them. It reads as far as the meaning is sure, and what it
//! leaves is held to be a purpose by `purpose`.

use super::cursor::{Cursor, Read, either};
use super::modifiers::{self, COLUMNS, HEDGES, MODIFIER, Term, sign};
use super::{list, options};
use crate::collect::CollectVec;
use crate::limits::BRACKETS;
use crate::rule_sets::dice::rules::{Faces, Formula, Pool, Rounding, Test};
use crate::rules::refuse;

/// Reads the formulas of one line.
pub struct Notation<'a> {
    /// The place in the line.
    pub at: Cursor<'a>,
    /// What the player calls his modifiers, as in `+3[leader]`.
    pub notes: Vec<&'a str>,
    /// Whether the line's first dice have a capital D, once they have been read.
    is_capital: Option<bool>,
    /// How many pools the present formula has so far.
    pools: usize,
    /// Whether a sign so far had a space after it.
    spaces_signs: bool,
}

impl<'a> Notation<'a> {
    pub fn new(at: Cursor<'a>) -> Self {
        Notation { at, notes: Vec::new(), is_capital: None, pools: 0, spaces_signs: false }
    }

    /// The formula that starts here, if it has dice.
    pub fn formula(&mut self) -> Read<Option<Formula>> {
        let (start, notes) = (self.at, self.notes.len());
        self.pools = 0;
        let Some(mut formula) = self.sum(0)?.filter(|formula| !formula.pools().is_empty()) else {
            self.at = start;
            self.notes.truncate(notes);
            return Ok(None);
        };
        // Rollers take `d20+5 adv` and `4d6+2 k3` to be about the dice.
        let is_capital = self.is_capital == Some(true);
        match &mut formula.pools_mut()[..] {
            [only] if self.at.next_is(|c| " ,<>\u{2264}\u{2265}".contains(c)) => {
                options::read(&mut self.at, only, is_capital)?;
            }
            [first, others @ ..] if others.iter().all(|it| it.faces != first.faces) => {
                options::advantage(&mut self.at, first);
            }
            _ => {}
        }
        refuse_scaling(self.at, &formula)?;
        Ok(Some(formula))
    }

    fn sum(&mut self, depth: usize) -> Read<Option<Formula>> {
        let Some(first) = self.product(depth)? else { return Ok(None) };
        let (mut rest, mut bare) = (Vec::new(), Vec::new());
        loop {
            let (before, so_far) = (self.at, || Formula::sum(first.clone(), rest.clone()));
            let Some(apart) = self.at.attempt(modifiers::read) else {
                let Some(term) = self.term(depth, &so_far)? else { break };
                bare.push(term.clone());
                rest.push(term);
                continue;
            };
            // In `2d6+1 (+2, -1)` the bracket may only say how the +1 came about.
            let (earlier, now) = (modifiers::total(&bare), modifiers::total(&apart.terms));
            if earlier.is_some() && (earlier == now || !apart.reasons.is_empty()) {
                let roll = so_far();
                let all = apart.terms.into_iter().fold(roll.clone(), |all, it| extended(&all, it));
                return Err(either(
                    format!("`{}` could be more, or only explain `{roll}`", self.at.since(before)),
                    &[
                        (format!("{all} PURPOSE"), "to count both"),
                        (format!("{roll}: {}", before.0.trim()), "if it is all purpose"),
                    ],
                ));
            }
            rest.extend(apart.terms);
            self.notes.extend(apart.reasons);
        }
        Ok(Some(Formula::sum(first, rest)))
    }

    fn term(&mut self, depth: usize, so_far: &dyn Fn() -> Formula) -> Read<Option<Term>> {
        let before = self.at;
        let Some((sign, is_dash)) = self.at.attempt(sign) else { return Ok(None) };
        let is_spaced = self.at.spaces();
        let is_loose = is_spaced && is_dash && depth == 0;
        let Some(term) = self.product(depth)? else {
            self.at = before;
            return Ok(None);
        };
        let is_number = term.pools().is_empty();
        let is_sure = |c: &mut Cursor<'_>| {
            c.ends_clause() || c.has(MODIFIER) || c.has("vs|adv|dis|for the") || c.eat(" + ")
        };
        // Whoever writes `2d6 + 2 - 1 assault` spaces his signs, unless a name or a plural follows.
        let is_habit = |c: &mut Cursor<'_>| {
            c.spaces();
            let word = c.run(char::is_alphabetic);
            self.spaces_signs && word.starts_with(char::is_lowercase) && !word.ends_with('s')
        };
        // As in `+ 9-2 leader` and `- 4-6-7 squad`.
        let is_counter = |c: &mut Cursor<'_>| {
            matches!(term, Formula::Number(4..))
                && c.eat("-")
                && c.digits().is_some()
                && (c.has("leader|ldr") || c.eat("-"))
        };
        let is_apart = is_number && before.next_is(|c| c == ' ');
        let doubt = if is_number && self.at.sees(|c| c.has(COLUMNS)) {
            "that number could change the roll, or only the column"
        } else if is_loose && is_number && !self.at.sees(is_sure) && !self.at.sees(is_habit) {
            "that dash could subtract the number, or only set off the purpose"
        } else if is_apart && (self.at.sees(|c| c.has(HEDGES)) || self.at.sees(is_counter)) {
            "that number could be part of the roll, or only of its purpose"
        } else {
            _ = self.at.has(MODIFIER) || self.at.has("(drm)");
            // As in `+1 (leader) -2 (woods)`. A lone bracket is as well left to the purpose.
            let reason = self.at.attempt(|c| {
                c.mark(&["("])?;
                let reason = modifiers::reason(c).filter(|_| c.eat(")"))?;
                let goes_on = c.sees(|c| modifiers::signed(c).is_some());
                (goes_on || !self.notes.is_empty()).then_some(reason)
            });
            self.notes.extend(reason);
            self.spaces_signs |= is_spaced;
            return Ok(Some((sign, term)));
        };
        let roll = so_far();
        let words =
            before.0.trim_start_matches(|c| c == ' ' || (is_loose && !char::is_alphanumeric(c)));
        match roll.pools().is_empty() {
            true => Ok(None),
            false => Err(either(
                doubt,
                &[
                    (format!("{}: PURPOSE", extended(&roll, (sign, term))), "to change the roll"),
                    (format!("{roll}: {words}"), "if it is all purpose"),
                ],
            )),
        }
    }

    fn product(&mut self, depth: usize) -> Read<Option<Formula>> {
        let Some(mut formula) = self.atom(depth)? else { return Ok(None) };
        loop {
            let (before, has_dice) = (self.at, !formula.pools().is_empty());
            if has_dice && let Some((by, rounding)) = self.at.attempt(division) {
                formula = Formula::Quotient(formula.into(), by, rounding);
                continue;
            }
            let is_spaced = self.at.spaces();
            let mark = self.at.mark(&["*", "\u{d7}", "x"]);
            let is_spaced = self.at.spaces() || is_spaced;
            let factor = match mark {
                Some("x") => self.at.whole().map(Formula::Number),
                Some(_) => self.atom(depth)?,
                None => None,
            };
            // `2d6+1 *10` may mean all of it, and `2d6 ×3` three rolls. Nobody rolls ten so.
            let is_sure = |factor: &Formula| match factor {
                // In one roller `d10x10` explodes.
                Formula::Number(number) if mark == Some("x") => {
                    let is_face = formula.pools().iter().any(|it| it.faces.sides() == *number);
                    has_dice && !is_face && number % 10 == 0 && (!is_spaced || *number >= 100)
                }
                Formula::Number(number) if has_dice => {
                    mark == Some("*") || !is_spaced || *number >= 10
                }
                Formula::Number(_) => mark == Some("*") && !is_spaced,
                _ => true,
            };
            formula = match factor.filter(is_sure) {
                Some(factor) if has_dice => Formula::Product(formula.into(), factor.into()),
                Some(factor @ Formula::Number(_)) => {
                    Formula::Product(formula.into(), factor.into())
                }
                Some(factor) => Formula::Product(factor.into(), formula.into()),
                None => {
                    self.at = before;
                    return Ok(Some(formula));
                }
            };
        }
    }

    fn atom(&mut self, depth: usize) -> Read<Option<Formula>> {
        let before = self.at;
        if let Some(opening) = self.at.mark(&["(", "floor(", "ceil("]) {
            if depth == BRACKETS {
                let cause = format!("brackets in a roll go {BRACKETS} deep at most");
                return Err(refuse("1", cause, "leave some out"));
            }
            self.at.spaces();
            let mut inner = self.sum(depth + 1)?;
            if opening != "(" {
                let rounding = if opening == "ceil(" { Rounding::Up } else { Rounding::Down };
                let by = self.at.mark(&["/"]).and_then(|_| self.at.number());
                let whole = inner.filter(|it| self.is_one_term(it, before)).zip(by);
                inner = whole.map(|(whole, by)| Formula::Quotient(whole.into(), by, rounding));
            }
            let inner = inner.filter(|_| self.at.mark(&[")"]).is_some());
            if inner.is_none() {
                self.at = before;
            }
            return Ok(inner);
        }
        if let Some(pool) = self.pool()? {
            return Ok(Some(pool.into()));
        }
        let number = if self.pools > 0 { self.at.number() } else { self.at.whole() };
        if number.is_some() && self.pools > 0 {
            self.notes.extend(self.at.attempt(options::label));
        }
        Ok(number.map(Formula::Number))
    }

    /// Whether what `floor(` holds before its stroke is divided as a whole.
    fn is_one_term(&self, inner: &Formula, opening: Cursor<'a>) -> bool {
        let typed = self.at.since(opening).replace(' ', "");
        !matches!(inner, Formula::Sum(_)) || (typed.contains("((") && typed.contains(")/"))
    }

    fn pool(&mut self) -> Read<Option<Pool>> {
        let start = self.at;
        let Some(mut pool) = self.dice()? else {
            self.at = start;
            return Ok(None);
        };
        self.pools += 1;
        let is_loose = options::read(&mut self.at, &mut pool, self.is_capital == Some(true))?;
        if is_loose && self.pools > 1 {
            let cause =
                format!("`{}` could be about all the dice, or only the last", self.at.since(start));
            return Err(either(
                cause,
                &[(pool.to_string(), "for each of the dice that it is about")],
            ));
        }
        Ok(Some(pool))
    }

    fn dice(&mut self) -> Read<Option<Pool>> {
        let (start, is_first) = (self.at, self.is_capital.is_none());
        let at = &mut self.at;
        if is_first && at.has("11-66") {
            return Ok(Some(Pool::new(1, Faces::TensAndUnits)));
        }
        let count = at.digits().or_else(|| is_first.then(|| at.number()).flatten());
        if let Some((count, most)) =
            count.zip(at.attempt(|c| c.mark(&["@"]).and_then(|_| c.number())))
        {
            return Ok(Some(Pool {
                hits: Some(Test::AtMost(most)),
                ..Pool::new(count, Faces::Sides(6))
            }));
        }
        // Further on, `+1 d6` may be a modifier and then a hex.
        let is_spaced = is_first && count.is_some() && at.spaces();
        let is_capital = at.0.starts_with('D');
        if !at.eat("d") {
            return Ok(None);
        }
        if is_spaced {
            at.spaces();
        }
        let Some(faces) = faces(at)? else { return Ok(None) };
        if count.is_none() && is_capital && self.is_capital == Some(false) {
            let word = at.since(start);
            return Err(either(
                format!("`{word}` could be a die or a hex"),
                &[
                    (format!("1{}", word.to_lowercase()), "for a die"),
                    (format!("2d6: {word} fires"), "with a colon before a purpose"),
                ],
            ));
        }
        self.is_capital.get_or_insert(is_capital);
        Ok(Some(Pool::new(count.unwrap_or(1), faces)))
    }
}

/// A formula with one more term.
pub fn extended(formula: &Formula, term: Term) -> Formula {
    match formula {
        Formula::Sum(terms) => Formula::Sum(terms.iter().cloned().chain([term]).collect_vec()),
        _ => Formula::sum(formula.clone(), vec![term]),
    }
}

fn faces(at: &mut Cursor<'_>) -> Read<Option<Faces>> {
    let listed =
        |c: &mut Cursor<'_>, open, close| c.eat(open).then(|| c.until(close).map(list::read))?;
    if let Some(list) =
        at.attempt(|c| listed(c, "{", "}")).or_else(|| at.attempt(|c| listed(c, "[", "]")))
    {
        return list.map(|list| Some(Faces::Listed(list)));
    }
    if at.eat("%") || at.attempt(|c| (c.eat("00") && c.digits().is_none()).then_some(())).is_some()
    {
        return Ok(Some(Faces::Sides(100)));
    }
    if at.attempt(|c| (c.eat("f") && !c.next_is(char::is_alphabetic)).then_some(())).is_some() {
        return Ok(Some(Faces::Fudge));
    }
    Ok(match at.digits() {
        Some(66) => Some(Faces::TensAndUnits),
        Some(sides @ (44 | 88 | 666)) => {
            let by_digits = match sides {
                666 => "d6*100+d6*10+d6".to_owned(),
                _ => format!("d{0}*10+d{0}", sides % 10),
            };
            return Err(either(
                format!("`d{sides}` could be one die, or a die for each digit"),
                &[(format!("d{{1-{sides}}}"), "for one"), (by_digits, "for digits")],
            ));
        }
        sides => sides.map(Faces::Sides),
    })
}

/// `/2 round down`, `/2 (rounded up)` or `/2down`.
fn division(at: &mut Cursor<'_>) -> Option<(u32, Rounding)> {
    at.mark(&["/"]).or_else(|| at.word("divided by"))?;
    at.spaces();
    let by = at.digits()?;
    let is_tight = at.next_is(char::is_alphabetic);
    let bracket = at.mark(&["(", ","]).filter(|mark| *mark == "(");
    let way = match is_tight || at.has("rounded|rounding|round") {
        true => at.word("up|down")?,
        false => at.word("fru|frd")?,
    };
    let rounding = if ["up", "fru"].contains(&way) { Rounding::Up } else { Rounding::Down };
    bracket.is_none_or(|_| at.mark(&[")"]).is_some()).then_some((by, rounding))
}

/// Refuses `x3` or `/2` after a formula, with the ways to write what it may mean.
fn refuse_scaling(mut at: Cursor<'_>, formula: &Formula) -> Read<()> {
    let start = at;
    let mark = at.mark(&["x", "\u{d7}", "*", "/"]).or_else(|| at.word("times|divided by"));
    let Some((mark, number)) = mark.zip(at.number()) else { return Ok(()) };
    let (typed, whole) = (at.since(start), formula.enclosed());
    Err(match mark {
        "/" | "divided by" => either(
            format!("`{typed}` does not say what is divided and how it is rounded"),
            &[
                (format!("{whole}/{number} round down"), "to drop a fraction"),
                (format!("{whole}/{number} round up"), "to raise it"),
            ],
        ),
        _ => either(
            format!("`{typed}` could multiply, or repeat; a repeat goes before the dice"),
            &[
                (format!("{number}x {formula}"), "for separate results"),
                (format!("{whole}*{number}"), "to multiply"),
            ],
        ),
    })
}
