//! What each corpus covers. The lists are those of the release that recorded it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::files::{Corpus, FIRST, SECOND};
use super::{SECOND_PART, words};

/// The start of each battle's scenario ids, and how many it has.
const BATTLES: [(&str, u8); 5] = [
    ("champion-hill/5.", 5),
    ("hallowed-ground/6.", 13),
    ("malvern-hill/7.", 7),
    ("quiet-fields/", 5),
    ("shiloh/", 1),
];

const OPTIONS: &str = "absent-mcclellan ailment-by-orders culps-hill-works defensive-orders fatigue
    hidden-trains no-freeze variable-arrivals without-culps-hill";

/// The 44 of the brigade and regimental rules, and the 5 of Fire and Fury.
const KINDS: &str = "acting-commander anti-initiative breastworks bridging bystander cautious-roads
    change-of-base changeable-leader civilian command-budget commitment defensive-orders detour
    excursion exits fatigue fence frozen-orders gun-chief hidden-trains independent inspiration loan
    no-orders no-stoppage opening-orders outpost river-ford roving safe-leader secret-arrival
    senior-initiative signal sniper spare-leader standing-breastworks timid-army weather wide-radius
    wilful-leader wing-commander wings withdrawal works
    army_commander free_move gunboats looting surprise";

/// What revision 2 has besides.
const LATER_OPTIONS: &str = "attack-intensity breastworks breastworks-initiative confusion
    hidden-marches override procrastination radius-only road-space";
const LATER_KINDS: &str = "escort picket reserve";

/// The kind of a special rule. Fire and Fury's go by their kinds' names.
fn kind(scenario: &Value, rule: &str) -> String {
    match &scenario["battle"]["special_rules"][rule]["rule"] {
        Value::Object(kind) => kind.keys().next().unwrap().clone(),
        _ => rule.to_owned(),
    }
}

/// What some games of a corpus have in them.
#[derive(Default)]
struct Coverage {
    /// Each as a scenario's id and the last word of a game's name.
    styles: BTreeSet<String>,
    options: BTreeSet<String>,
    /// The kinds of special rule that take effect, and the options that do.
    kinds: BTreeSet<String>,
    effective_options: BTreeSet<String>,
    /// Games, steps and refused turns.
    counts: (usize, usize, usize),
}

impl Coverage {
    fn of(corpus: Corpus, names: Vec<String>) -> Coverage {
        let (mut all, mut scenarios) = (Coverage::default(), BTreeMap::new());
        for name in names {
            let record = corpus.record(&name);
            let scenario =
                scenarios.entry(record.scenario).or_insert_with_key(|it| corpus.scenario(it));
            let style = name.rsplit('-').next().unwrap();
            all.styles.insert(format!("{} {style}", scenario["id"].as_str().unwrap()));
            assert!(!record.steps.is_empty(), "{name}");
            assert!(style != "end" || record.verdict.is_some(), "{name} has no result");
            all.options.extend(record.options);
            for rule in record.steps.iter().flat_map(|step| &step.shows) {
                match rule.strip_prefix("option ") {
                    Some(option) => all.effective_options.insert(option.to_owned()),
                    None => all.kinds.insert(kind(scenario, rule)),
                };
            }
            all.counts.0 += 1;
            all.counts.1 += record.steps.len();
            all.counts.2 += record.steps.iter().map(|step| step.refused.len()).sum::<usize>();
        }
        all
    }

    fn assert_every_scenario(&self) {
        for (battle, count) in BATTLES {
            for number in 1..=count {
                for style in ["bot", "random", "end"] {
                    let game = format!("{battle}{number} {style}");
                    assert!(self.styles.contains(&game), "there is no game of {game}");
                }
            }
        }
        assert!(self.styles.contains("dice dice"));
    }
}

#[test]
fn revision_1_has_every_scenario_option_and_kind_of_special_rule() {
    let all = Coverage::of(FIRST, FIRST.names());
    all.assert_every_scenario();
    assert_eq!((all.options, all.kinds), (words(OPTIONS), words(KINDS)));
    assert_eq!(all.counts, (213, 3826, 2683));
}

#[test]
fn revision_2_has_every_scenario_and_in_its_part_every_option_and_kind_takes_effect() {
    let all = Coverage::of(SECOND, SECOND.names());
    all.assert_every_scenario();
    assert_eq!(all.counts, (228, 2979, 1881));
    let part = Coverage::of(SECOND, words(SECOND_PART));
    assert_eq!(part.effective_options, words(&format!("{OPTIONS} {LATER_OPTIONS}")));
    assert_eq!(part.kinds, words(&format!("{KINDS} {LATER_KINDS}")));
}
