//! Notation that is left in a purpose. A request with any is refused, for it would be rolled as
//! something else than it says.

mod anywhere;
mod opening;

use super::cursor::{Cursor, Read, either};
use super::notation::extended;
use crate::collect::CollectVec;
use crate::rule_sets::dice::rules::{Again, Faces, Formula, Keep, Pool, Request, Sign, Wanted};
use anywhere::anywhere;
use opening::opening;

/// Before these, `secret` is said of a thing and not of the roll.
pub const SECRET_THINGS: &str =
    "door|doors|passage|passages|compartment|room|weapon|weapons|agent|police|service";

/// What some notation seems to be about.
#[derive(Clone, Copy)]
enum Kind {
    Modifier(Option<(Sign, u32)>),
    Dice,
    Repeat,
    Keep,
    Again,
    Hits,
    Reading,
    Secret,
    Other,
}

/// What the roll that a purpose goes with makes likely.
#[derive(Clone, Copy, Default)]
struct Roll {
    count: u32,
    sides: u32,
    has_several_results: bool,
    explodes: bool,
    counts_hits: bool,
    /// Which of two d20 it keeps.
    advantage: Option<Keep>,
    /// How many plain dice it adds up, if that is all that it does with them.
    summed: Option<u32>,
}

impl Roll {
    fn of(pools: &[&Pool]) -> Roll {
        let explodes = pools.iter().any(|pool| matches!(pool.again, Some(Again::Explode(_))));
        let counts_hits = pools.iter().any(|pool| pool.hits.is_some());
        let is_sum = |pool: &&Pool| matches!(pool.faces, Faces::Sides(_) | Faces::TensAndUnits);
        let of_two_d20 = |pool: &&&Pool| (pool.count, &pool.faces) == (2, &Faces::Sides(20));
        Roll {
            count: pools.iter().map(|pool| pool.count).max().unwrap_or(2),
            sides: pools.iter().map(|pool| pool.faces.sides()).max().unwrap_or(6),
            has_several_results: false,
            explodes,
            counts_hits,
            advantage: pools.iter().find(of_two_d20).and_then(|pool| pool.keep),
            summed: (pools.iter().map(|pool| pool.count).reduce(u32::saturating_add))
                .filter(|_| !explodes && !counts_hits && pools.iter().all(is_sum)),
        }
    }
}

/// Whether a target comes next that none of these dice could reach by itself, as in `2d6 8+`.
pub fn is_target_of_sum(mut at: Cursor<'_>, pool: &Pool) -> bool {
    at.mark(&["(", ","]);
    target(&mut at).is_some_and(|(number, _)| is_for_sum(number, Roll::of(&[pool])))
}

fn is_for_sum(target: u32, roll: Roll) -> bool {
    target > roll.sides && roll.summed.is_some_and(|dice| dice <= 3)
}

/// `8+` or `needs 7 or less`: the number, and whether a word leads up to it.
fn target(at: &mut Cursor<'_>) -> Option<(u32, bool)> {
    let is_led = at.has("hits on|hit on|hitting on|needs|needing|need|on|vs");
    at.has("an|a");
    let number = at.number()?;
    let is_open = match at.eat("+") {
        true => !at.next_is(char::is_alphanumeric) && !at.sees(|c| c.number().is_some()),
        false => at.has(anywhere::BOUNDS),
    };
    is_open.then_some((number, is_led))
}

/// Words that look like notation, and ask for nothing that this roll does not do.
fn harmless(at: &mut Cursor<'_>, roll: Roll) -> Option<()> {
    if let Some((number, is_led)) = at.attempt(target) {
        return (is_for_sum(number, roll) || (is_led && roll.summed == Some(1))).then_some(());
    }
    let is_restated = match roll.advantage {
        Some(Keep::Highest(_)) => at.has("with advantage|advantage|adv"),
        Some(Keep::Lowest(_)) => at.has("with disadvantage|disadvantage|disadv|dis"),
        None => false,
    };
    let names_hits = |c: &mut Cursor<'_>| {
        c.word("hits|successes")?;
        let is_target = |c: &mut Cursor<'_>| {
            c.has("on a|on|at");
            c.spaces();
            c.digits().is_some() || c.number().is_some()
        };
        (!c.sees(is_target)).then_some(())
    };
    let is_secret_thing = |c: &mut Cursor<'_>| c.word("secret").and_then(|_| c.word(SECRET_THINGS));
    (is_restated
        || (roll.counts_hits && at.attempt(names_hits).is_some())
        || at.attempt(is_secret_thing).is_some())
    .then_some(())
}

/// Whether a label has no notation in it, whatever dice it goes with.
pub fn is_only_words(text: &str) -> bool {
    find(text, Roll { count: 3, sides: 20, ..Roll::default() }, true).is_none()
}

/// Refuses a request if these words, which go with it, could be part of its roll. They are
/// `adjoining` if they follow the dice at once.
pub fn check(words: &str, request: &Request, adjoining: bool) -> Read<()> {
    let formulas = if let Wanted::Dice(formulas) = &request.wanted { &formulas[..] } else { &[] };
    let pools = formulas.iter().flat_map(Formula::pools).collect_vec();
    let has_several_results = request.times > 1 || formulas.len() > 1;
    let roll = Roll { has_several_results, ..Roll::of(&pools) };
    let Some((kind, found)) = find(words, roll, adjoining) else { return Ok(()) };
    let dice = request.roll();
    let only = formulas.first().filter(|_| formulas.len() == 1);
    let is_d66 = pools.iter().any(|pool| pool.faces == Faces::TensAndUnits);
    let example = |text: &str, sense| (text.to_owned(), sense);
    let mut readings = match (kind, only.filter(|it| !is_d66 && !it.counts_hits())) {
        (Kind::Modifier(Some((sign, number))), Some(formula)) => {
            let modified = extended(formula, (sign, Formula::Number(number)));
            vec![(format!("{modified} PURPOSE"), "to change the roll")]
        }
        (Kind::Modifier(_), _) => vec![example("2d6+2 PURPOSE", "to change a roll by a number")],
        (Kind::Dice, _) => vec![
            example("2d6+1d4 PURPOSE", "to add dice"),
            example("2d6, 1d4 PURPOSE", "for a result each"),
        ],
        (Kind::Repeat, _) => vec![example("3x 2d6 PURPOSE", "for three results")],
        (Kind::Keep, _) => vec![
            example("2d20kh1 PURPOSE", "to keep the highest"),
            example("2d20kl1 PURPOSE", "to keep the lowest"),
        ],
        (Kind::Again, _) => vec![
            example("2d6ro1 PURPOSE", "to roll 1s again once"),
            example("3d6! PURPOSE", "for dice that explode"),
        ],
        (Kind::Hits, _) => vec![example("10d6 hits on 4+ PURPOSE", "to count hits")],
        (Kind::Reading, _) => vec![
            example("d66 PURPOSE", "for tens and units"),
            example("d10 (0-9) PURPOSE", "to count from 0"),
        ],
        (Kind::Secret, _) => vec![(format!("secret {dice} PURPOSE"), "to hide the result")],
        (Kind::Other, _) => Vec::new(),
    };
    let sense = match readings.is_empty() {
        true => "if it is all purpose; adjutant roll --help shows how each kind of roll is written",
        false => "if it is all purpose",
    };
    readings.push((format!("{dice}: {words}"), sense));
    Err(either(format!("`{found}` could be part of the roll, or only of its purpose"), &readings))
}

/// The first notation in a text, and its words.
fn find(text: &str, roll: Roll, adjoining: bool) -> Option<(Kind, &str)> {
    let (mut at, mut earlier) = (Cursor(text), Cursor(""));
    let mut is_first = adjoining;
    loop {
        let gap = at.run(|c| " ,;:([{\"'`_.)]}".contains(c));
        if at.0.is_empty() {
            return None;
        }
        let start = at;
        if at.attempt(|c| harmless(c, roll)).is_some() {
            (is_first, earlier) = (false, start);
            continue;
        }
        let is_bracketed = gap.contains(['(', '[', '{']);
        let opening = if is_first { at.attempt(|c| opening(c, roll, is_bracketed)) } else { None };
        if let Some(kind) = opening.or_else(|| at.attempt(|c| anywhere(c, earlier, roll))) {
            at.run(|c| c != ' ');
            return Some((kind, at.since(start).trim_end_matches([',', ';', ':', ')', ']'])));
        }
        (is_first, earlier) = (false, start);
        pass_word(&mut at);
    }
}

/// Passes over a word or a sign. Such as `Sb-1`, `4-6-7`, `B/4` and `3:1` are one word.
fn pass_word(at: &mut Cursor<'_>) {
    let mut word = at.run(char::is_alphanumeric);
    if word.is_empty() {
        at.0 = at.0.get(at.0.chars().next().map_or(0, char::len_utf8)..).unwrap_or_default();
        return;
    }
    while let Some(more) = at.attempt(|c| {
        // After a longer word, as in `rally-1`, the number may be a modifier.
        let short = if word.len() <= 3 { "-/" } else { "" };
        let joints = if word.ends_with(|c: char| c.is_ascii_digit()) { "-.:/" } else { short };
        (c.run(|c| joints.contains(c)).chars().count() == 1 && !c.sees(dice)).then_some(())?;
        c.next_is(|c| c.is_ascii_digit()).then(|| c.run(char::is_alphanumeric))
    }) {
        word = more;
    }
}

/// `2d6`, `d6`, `d%`, `4dF` or `12@3`.
pub fn dice(at: &mut Cursor<'_>) -> bool {
    let has_count = at.digits().is_some();
    if has_count && at.eat("@") {
        return at.digits().is_some();
    }
    at.eat("d")
        && (at.digits().is_some() || at.eat("%") || at.eat("{") || (has_count && at.has("f")))
}

/// A letter and a number, such as `k3` or `T7`, that could be about these dice.
fn letter(at: &mut Cursor<'_>, roll: Roll) -> Option<Kind> {
    let is_lower = at.0.starts_with(char::is_lowercase);
    let letter = at.run(char::is_alphabetic).to_lowercase();
    let number = at.whole()?;
    match letter.as_str() {
        "k" | "b" | "w" | "h" | "l" | "p" if number < roll.count => Some(Kind::Keep),
        "e" | "r" if number <= roll.sides => Some(Kind::Again),
        // With a die or two, `T4` is a hex or a turn.
        "t" | "f" if number <= roll.sides && (roll.count > 2 || is_lower) => Some(Kind::Hits),
        _ => None,
    }
}

fn signed(at: &mut Cursor<'_>) -> Option<(Sign, u32)> {
    let sign = if at.mark(&["+", "-"])? == "+" { Sign::Plus } else { Sign::Minus };
    at.number().map(|number| (sign, number))
}
