//! A dice game, with a blank line between its turns. The heading is `typed` or `strict`, and the
//! revision of the rules.

use adjutant::rule_sets::dice::rules::{Line, Rolls};
use adjutant::rules::{Revision, RuleSet};
use adjutant::scenario::Source;
use adjutant::text;
use adjutant::view::Narrator;

use super::desk::{Sitting, show, strict};
use super::{Kept, input, read};

const TURNS: usize = 8;

thread_local!(static TABLES: Kept<Sitting<Rolls>> = const { Kept::new() });

/// The game once the guest has joined.
fn table(revision: Revision) -> std::rc::Rc<Sitting<Rolls>> {
    let make = || {
        let scenario = Source::built_in("dice").unwrap().unwrap().table;
        Sitting::opening(Rolls::load(&scenario, &[], revision).unwrap()).play("").unwrap()
    };
    TABLES.with(|kept| kept.get(&revision.number().to_string(), make))
}

pub fn run(heading: &str, body: &[u8]) -> bool {
    let (manner, revision) = heading.split_once(' ').unwrap_or_default();
    let revision = revision.parse().ok().and_then(Revision::new);
    let (Some(revision), Ok(text)) = (revision, text::decode(body)) else { return false };
    let last = text.split("\n\n").take(TURNS).try_fold(table(revision), |game, turn| {
        let next = match manner {
            "strict" => game.play_strict(turn),
            _ => game.play(turn).inspect(|_| assert_means_the_same_typed_again(&game, turn)),
        };
        next.map(Into::into)
    });
    last.map(|game| show(game.rules.survey(&game.position))).is_some()
}

/// A player may copy a roll from a report. It may be refused as ambiguous, but is no other roll.
fn assert_means_the_same_typed_again(game: &Sitting<Rolls>, turn: &str) {
    for signed in game.compile(turn, true).unwrap().public.iter().take(3) {
        let Ok(Line::Roll(first)) = game.rules.read(signed) else { continue };
        let again = game.compile(signed, true).into_iter().flat_map(|orders| orders.public);
        for line in again.map(|line| game.rules.read(&line)) {
            let is_same = matches!(&line, Ok(Line::Roll(it)) if it.wanted == first.wanted);
            assert!(is_same, "`{signed}` is read as {:?}", line.map(|it| it.to_string()));
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (requests, manual) = (read("tests/dice-requests.tsv"), read("docs/dice.md"));
    let typed = requests.lines().filter_map(|line| Some(line.split_once('\t')?.0.to_owned()));
    // Each example of the manual is a game, with a turn for each `roll`.
    let played = manual.split("```console").skip(1).map(|example| {
        let rolls =
            example.lines().take_while(|it| *it != "```").filter(|it| it.contains(" roll "));
        let turn = |roll: &str| roll.split('"').skip(1).step_by(2).collect::<Vec<_>>().join("\n");
        rolls.map(turn).collect::<Vec<_>>().join("\n\n")
    });
    let hand = "private deck hand: Ney, 3x Lull\ndraw 4 hand\n\nfire on 24.15\nagain\n\npass\n\n\
                play Ney from hand: at last\n\nd6 weather\n\nopen hand";
    let mut seeds = Vec::new();
    for (number, text) in typed.chain(played).chain([hand.into()]).enumerate() {
        let revision = if number % 8 == 0 && !text.contains('\n') { 1 } else { 2 };
        let (mut game, mut signed) = (table(Revision::new(revision).unwrap()), Vec::new());
        for turn in text.split("\n\n") {
            let Some(next) = game.play(turn) else { break };
            signed.extend(game.compile(turn, true).as_ref().map(strict));
            game = next.into();
        }
        seeds.push(input(&format!("typed {revision}"), text));
        seeds.push(input(&format!("strict {revision}"), signed.join("\n")));
    }
    seeds
}
