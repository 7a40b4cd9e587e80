//! Turns that each revision of the rules played or refused, with the digests of what came of them.
//! A corpus is never regenerated: docs/compatibility.md says what to do instead.
//!
//! To replay all of them: `cargo test --test suite -- --ignored whole_corpus`.

mod coverage;
mod documents;
pub mod files;
mod replay;

use std::sync::Mutex;
use std::thread;

use files::{Corpus, FIRST, SECOND};

const DIGESTS: [(Corpus, &str); 2] = [
    (FIRST, "05df5cf498d7fe7e9e6ce0ed52582c73fdda9e443dc6181edf0d738544643cf8"),
    (SECOND, "11416b74b3a2e9098f4e276e91b400290e49d30997db94d2f81a14f54602264f"),
];

/// The games that plain `cargo test` replays: some of every rule set and battle, among which
/// every kind of special rule takes effect.
const FIRST_PART: &str = "ch-5.1-end ch-5.1-frozen ch-5.1-roadblock ch-5.2-random ch-5.2-whole
    ch-5.3-proposals dice hg-6.12-horse hg-6.12-random hg-6.12-rovers hg-6.12-successors
    hg-6.12-town hg-6.12-unanswered hg-6.3-evening hg-6.4-bot hg-6.4-end hg-6.6-whole hg-6.7-whole
    hg-6.7-withdrawal hg-6.8-digging hg-6.8-sickles mh-7.1-melee mh-7.1-pontoons mh-7.1-worn
    mh-7.4-detour mh-7.5-wings mh-7.6-exits mh-7.6-hidden mh-7.6-loan mh-7.6-militia mh-7.6-random
    mh-7.6-wing mh-7.7-jackson qf-1-whole qf-3-ford qf-3-whole qf-4-random qf-4-safe qf-4-urging
    qf-5-long shiloh-1-gunboats shiloh-1-proposals shiloh-1-wild";

/// The same for revision 2, with every option too.
const SECOND_PART: &str = "ch-5.1-blocked ch-5.1-bot ch-5.1-brawl ch-5.1-holding ch-5.1-initiative
    ch-5.1-procrastination ch-5.1-random ch-5.2-bot ch-5.3-melee ch-5.3-proposals ch-5.3-random
    ch-5.5-entrench ch-5.5-melee dice-proposals hg-6.1-bot hg-6.1-reserve hg-6.10-end hg-6.10-random
    hg-6.11-end hg-6.12-acting hg-6.12-marksmen0 hg-6.12-raid hg-6.3-evening hg-6.4-end
    hg-6.7-random hg-6.7-works hg-6.9-bot mh-7.1-end mh-7.1-pontoons mh-7.2-random mh-7.4-bot
    mh-7.5-budget mh-7.5-wings mh-7.6-end mh-7.6-exits mh-7.6-found mh-7.7-bot qf-1-bot qf-1-whole
    qf-2-bot qf-3-bot qf-3-forbidden qf-3-ford qf-4-brawl qf-5-own shiloh-1-bot shiloh-1-gunboats";

/// Replays games on every core, and names each that departs from its record.
fn assert_replayed(corpus: Corpus, names: Vec<String>) {
    let (waiting, departures) = (Mutex::new(names), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(name) = next() {
                    if let Err(why) = replay::replay(corpus, &name) {
                        departures.lock().unwrap().push(format!("{name}: {why:#}"));
                    }
                }
            });
        }
    });
    let departures = departures.into_inner().unwrap();
    let revision = corpus.revision;
    assert!(departures.is_empty(), "revision {revision} has changed:\n{}", departures.join("\n"));
}

fn words<T: FromIterator<String>>(list: &str) -> T {
    list.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn a_part_of_each_corpus_replays_as_recorded() {
    assert_replayed(FIRST, words(FIRST_PART));
    assert_replayed(SECOND, words(SECOND_PART));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_whole_corpus_replays_as_recorded() {
    for corpus in [FIRST, SECOND] {
        assert_replayed(corpus, corpus.names());
    }
}

#[test]
fn no_file_of_a_corpus_has_changed() {
    for (corpus, digest) in DIGESTS {
        assert_eq!(corpus.digest(), digest, "a corpus is never regenerated; restore its files");
    }
}
