//! How a line was understood, in plain words, for its writer to read before any die is rolled.

use crate::collect::CollectVec;
use crate::rule_sets::dice::rules::{
    Action, Again, Event, Faces, Formula, Keep, Line, Outcome, Pool, Request, Rolls, Shown, Sign,
    Test, Wanted,
};
use crate::view::count;

/// A line's meaning. Of its outcome this reads only what no die decides.
pub fn meaning(rules: &Rolls, event: &Event) -> Vec<String> {
    let is_private = matches!(event.outcome, Outcome::Moved(..));
    vec![match &event.line {
        Line::Roll(request) => format!("Roll {}.", request_words(rules, request)),
        Line::Secret(request, _) => format!(
            "Roll {}. Your opponent sees that, and only you see the result until you `open {}`.",
            request_words(rules, request),
            request.purpose
        ),
        Line::Seal { name, .. } => format!(
            "Fix the words after the colon. Your opponent sees only the name \"{name}\" until you \
             `open {name}`."
        ),
        Line::Open { .. } => match &event.outcome {
            Outcome::Opened(_, Shown::Hand(_) | Shown::Breach(_)) => {
                "Show your hand, prove every card that you played, and put the deck away.".into()
            }
            _ => "Show this to your opponent with its proof, and nothing else.".into(),
        },
        Line::Deck { cards, pledge: None, .. } => {
            format!("Make a deck of {} cards, which both players draw from face up.", cards.size())
        }
        Line::Deck { cards, .. } => {
            format!("Make your own deck of {} cards, for a hand that only you see.", cards.size())
        }
        Line::Cards { action, deck, .. } => match action {
            Action::Draw(cards) if is_private => {
                format!("Draw {} from \"{deck}\" into your hand.", count(cards, "card"))
            }
            Action::Draw(cards) => {
                format!("Draw {} from \"{deck}\", face up.", count(cards, "card"))
            }
            Action::Play(card) => format!("Show {card} from your hand, and discard it."),
            Action::Return(card) => format!("Put {card} from the discards back into \"{deck}\"."),
            Action::Shuffle => format!("Put all the discards back into \"{deck}\"."),
        },
    }]
}

fn request_words(rules: &Rolls, request: &Request) -> String {
    let parts = rules.parts(&request.wanted).unwrap_or_default();
    let told = parts.iter().map(|(formula, part)| match part.is_empty() {
        true => formula_words(formula),
        false => format!("{} ({part})", formula_words(formula)),
    });
    let joint = if let Wanted::Bundle(_) = request.wanted { "; " } else { "; and separately " };
    let rolls = told.collect_vec().join(joint);
    let times = match request.times {
        1 => String::new(),
        times => format!("{times} times, with a result each time, "),
    };
    format!("{times}{rolls}, for \"{}\"", request.purpose)
}

fn formula_words(formula: &Formula) -> String {
    let part = |part: &Formula| match part {
        Formula::Number(_) => formula_words(part),
        Formula::Pool(pool) if pool.is_plain() => formula_words(part),
        _ => format!("({})", formula_words(part)),
    };
    match formula {
        Formula::Number(number) => number.to_string(),
        Formula::Pool(pool) => pool_words(pool),
        Formula::Sum(terms) => {
            let told = terms.iter().enumerate().map(|(index, (sign, term))| match sign {
                _ if index == 0 => part(term),
                Sign::Plus => format!("plus {}", part(term)),
                Sign::Minus => format!("minus {}", part(term)),
            });
            told.collect_vec().join(", ")
        }
        Formula::Product(one, other) => format!("{}, multiplied by {}", part(one), part(other)),
        Formula::Quotient(whole, by, rounding) => {
            format!("{}, divided by {by} and rounded {rounding}", part(whole))
        }
    }
}

fn pool_words(pool: &Pool) -> String {
    let dice = if pool.count == 1 { "one die".to_owned() } else { format!("{} dice", pool.count) };
    let dice = match &pool.faces {
        Faces::Sides(sides) => format!("{dice} of {sides} sides"),
        Faces::TensAndUnits => "2 dice of 6 sides, read as tens and units".into(),
        Faces::Fudge => format!("{dice} with the faces -1, 0 and +1"),
        Faces::Listed(list) => format!("{dice} with the {} faces {list}", list.size()),
    };
    let dice = if pool.label.is_empty() { dice } else { format!("{dice} ({})", pool.label) };
    let again = pool.again.map(|again| match again {
        Again::Explode(least) if least == pool.faces.sides() => {
            format!("with one more die for every {least} that comes up")
        }
        Again::Explode(least) => {
            format!("with one more die for every {least} or more that comes up")
        }
        Again::RerollOnce(test) => format!("rolling any {} again once", test_words(test)),
        Again::Reroll(test) => format!("rolling any {} again until it is not", test_words(test)),
    });
    let keep = pool.keep.map(|keep| match keep {
        Keep::Highest(1) => "keeping the highest".into(),
        Keep::Lowest(1) => "keeping the lowest".into(),
        Keep::Highest(kept) => format!("keeping the highest {kept}"),
        Keep::Lowest(kept) => format!("keeping the lowest {kept}"),
    });
    let counted = pool.keep.map_or(pool.count, |(Keep::Highest(kept) | Keep::Lowest(kept))| kept);
    let then = match pool.hits {
        Some(test) => Some(format!("counting each {} as a hit", test_words(test))),
        None if counted == 1 => None,
        None if pool.faces.names().is_some() => Some("with a result for each".into()),
        None => Some("added up".into()),
    };
    let failures = pool.failures.map(|most| format!("less one for each {most} or less"));
    [Some(dice), again, keep, then, failures].into_iter().flatten().collect_vec().join(", ")
}

fn test_words(test: Test) -> String {
    match test {
        Test::AtLeast(least) => format!("{least} or more"),
        Test::AtMost(most) => format!("{most} or less"),
        Test::Equal(face) => face.to_string(),
    }
}
