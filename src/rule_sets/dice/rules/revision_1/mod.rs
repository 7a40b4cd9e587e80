//! The grammar of revision 1, which has one kind of line: dice that are added up, or a bundle.

mod request;

use super::request::check_purpose;
use super::{Faces, Formula, Line, Pool, Request, Rolls, Sign, Wanted};
use crate::collect::CollectVec;
use crate::rules::{Mistake, refuse};

/// Reads a signed line.
pub(super) fn read_line(rules: &Rolls, line: &str) -> Result<Line, Box<Mistake>> {
    let refuse = |rule, cause| refuse(rule, cause, rules.remedy());
    let old: request::Request = line.parse().map_err(|why| refuse("1", why))?;
    let wanted = match &old.wanted {
        request::Wanted::Dice(formula) => Wanted::Dice(vec![(*formula).into()]),
        request::Wanted::Bundle(name) => Wanted::Bundle(name.clone()),
    };
    rules.parts(&wanted).map_err(|why| refuse("1", why))?;
    check_purpose(&old.purpose).map_err(|why| refuse("2", why))?;
    if old.to_string() != line {
        return Err(refuse("1", format!("this request is signed as `{old}`")));
    }
    Ok(Line::Roll(Request { times: old.times, wanted, has_colon: false, purpose: old.purpose }))
}

/// Reads a bundle's roll.
pub(super) fn read_formula(text: &str) -> Result<Formula, String> {
    text.parse::<request::Formula>().map(Formula::from)
}

/// Writes a line for signing; none if this grammar has nothing with the same dice and results.
pub(super) fn write_line(line: &Line) -> Option<String> {
    let Line::Roll(request) = line else { return None };
    let (wanted, label) = match &request.wanted {
        Wanted::Bundle(name) => (request::Wanted::Bundle(name.clone()), ""),
        Wanted::Dice(formulas) => {
            let [formula] = &formulas[..] else { return None };
            let [pool] = formula.pools()[..] else { return None };
            (request::Wanted::Dice(simplified(formula, pool)?), pool.label.as_str())
        }
    };
    // The grammar has no colon, so one goes into the purpose.
    let colon = if request.has_colon && !request.purpose.is_empty() { ": " } else { "" };
    let comma = if label.is_empty() { "" } else { ", " };
    let purpose = format!("{colon}{label}{comma}{}", request.purpose);
    Some(request::Request { times: request.times, wanted, purpose }.to_string())
}

fn simplified(formula: &Formula, pool: &Pool) -> Option<request::Formula> {
    let offset = match &pool.faces {
        _ if !pool.is_plain() => return None,
        Faces::TensAndUnits => return Some(request::Formula::TensAndUnits),
        Faces::Sides(_) => 0,
        Faces::Fudge => -2,
        Faces::Listed(list) => i64::from(list.run_from().filter(|_| list.size() != 66)?) - 1,
    };
    let modifier = added(formula)? + offset * i64::from(pool.count);
    Some(request::Formula::Sum { count: pool.count, sides: pool.faces.sides(), modifier })
}

/// What a formula adds to its dice, if it does nothing else with them.
fn added(formula: &Formula) -> Option<i64> {
    let term = |(sign, term): &(Sign, Formula)| {
        added(term).map(|it| sign.of(it)).filter(|_| *sign == Sign::Plus || term.pools().is_empty())
    };
    match formula {
        Formula::Number(number) => Some((*number).into()),
        Formula::Pool(_) => Some(0),
        Formula::Sum(terms) => terms.iter().map(term).sum(),
        Formula::Product(..) | Formula::Quotient(..) => None,
    }
}

impl From<request::Formula> for Formula {
    fn from(old: request::Formula) -> Formula {
        let request::Formula::Sum { count, sides, modifier } = old else {
            return Pool::new(1, Faces::TensAndUnits).into();
        };
        let sign = if modifier < 0 { Sign::Minus } else { Sign::Plus };
        let number = u32::try_from(modifier.unsigned_abs()).ok().filter(|number| *number > 0);
        let rest = number.map(|number| (sign, Formula::Number(number)));
        Formula::sum(Pool::new(count, Faces::Sides(sides)).into(), rest.into_iter().collect_vec())
    }
}
