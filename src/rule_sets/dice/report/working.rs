//! How a result follows from its faces.

use crate::collect::CollectVec;
use crate::dice::Die;
use crate::rule_sets::dice::rules::{Drawn, Faces, Fall, Fate, Formula, Pool, Sign, Throw, Value};
use crate::view::count;

/// Such as `dice 3-4: 4 + 5 (+1) = 10`.
pub fn working(throw: &Throw) -> String {
    let sum = sum(&throw.formula, &mut throw.falls.iter());
    let value = match throw.value {
        Value::Number(hits) if throw.formula.counts_hits() => count(hits, "hit"),
        _ => throw.value.to_string(),
    };
    let sum = if sum == value { sum } else { format!("{sum} = {value}") };
    let label = if throw.label.is_empty() { String::new() } else { format!(", {}", throw.label) };
    format!("{}: {sum}{label}", numbers(&throw.dice()))
}

/// Such as `die 3: card 17 of 55 is Ney`.
pub fn pick(Drawn { die, card }: &Drawn, among: usize) -> String {
    format!("die {}: {} of the {among} left is {card}", die.number, die.face)
}

/// Such as `dice 1-3, 7`.
fn numbers(dice: &[Die]) -> String {
    let runs = dice.chunk_by(|one, next| one.number + 1 == next.number).map(|run| match run {
        [first, .., last] => format!("{}-{}", first.number, last.number),
        one => one.iter().map(|die| die.number.to_string()).collect(),
    });
    let word = if dice.len() == 1 { "die" } else { "dice" };
    format!("{word} {}", runs.collect_vec().join(", "))
}

fn sum(formula: &Formula, falls: &mut std::slice::Iter<'_, Vec<Fall>>) -> String {
    let mut enclosed = |part: &Formula| {
        let text = sum(part, falls);
        if text.contains(' ') { format!("({text})") } else { text }
    };
    match formula {
        Formula::Number(number) => number.to_string(),
        Formula::Pool(pool) => falls.next().map_or(String::new(), |falls| faces(pool, falls)),
        Formula::Product(one, other) => format!("{} * {}", enclosed(one), enclosed(other)),
        Formula::Quotient(whole, by, way) => format!("{} / {by} rounded {way}", enclosed(whole)),
        Formula::Sum(terms) => {
            let has_one_pool = formula.pools().len() == 1;
            let told = terms.iter().enumerate().map(|(index, (sign, term))| {
                let sign = if *sign == Sign::Plus { '+' } else { '-' };
                let text = sum(term, falls);
                let is_bare = !text.contains(' ') || (index == 0 && has_one_pool);
                let text = if is_bare { text } else { format!("({text})") };
                match term {
                    _ if index == 0 => text,
                    // In brackets, a modifier is not taken for a die.
                    Formula::Number(_) => format!("({sign}{text})"),
                    _ => format!("{sign} {text}"),
                }
            });
            told.collect_vec().join(" ")
        }
    }
}

fn faces(pool: &Pool, falls: &[Fall]) -> String {
    let names = pool.label.split('/').filter(|name| !name.is_empty()).collect_vec();
    let has_name_each = names.len() == falls.len();
    let shown = |(index, fall): (usize, &Fall)| {
        let face = match (&pool.faces, pool.faces.names()) {
            (_, Some(_)) => format!("face {}", fall.die.face),
            (Faces::Fudge, _) if fall.value < 0 => format!("({})", fall.value),
            _ => fall.value.to_string(),
        };
        let name = if has_name_each { format!("{} ", names[index]) } else { String::new() };
        let mark = match pool.worth(fall.value) {
            _ if pool.hits.is_none() || fall.fate != Fate::Kept => "",
            1 => " hit",
            -1 => " fails",
            _ => "",
        };
        (fall.fate, format!("{name}{face}{mark}"))
    };
    let shown = falls.iter().enumerate().map(shown).collect_vec();
    let of = |fate, joint| {
        let those = shown.iter().filter(|(it, _)| *it == fate).map(|(_, text)| text.as_str());
        those.collect_vec().join(joint)
    };
    let joint = match pool.faces {
        Faces::TensAndUnits => " and ",
        _ if pool.hits.is_some() => ", ",
        _ => " + ",
    };
    let mut text = of(Fate::Kept, joint);
    if !has_name_each && !pool.label.is_empty() {
        text = format!("{} {text}", pool.label);
    }
    for (fate, word) in [(Fate::Rerolled, "rolled again"), (Fate::Dropped, "dropped")] {
        let aside = of(fate, ", ");
        if !aside.is_empty() {
            text += &format!(" ({aside} {word})");
        }
    }
    text
}
