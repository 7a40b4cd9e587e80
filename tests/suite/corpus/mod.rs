//! Turns that revision 1 of the rules played or refused, with the digests of what came of them.
//! The corpus is never regenerated: docs/compatibility.md says what to do instead.
//!
//! To replay all of it: `cargo test --test suite -- --ignored whole_corpus`.

mod coverage;
mod documents;
pub mod files;
mod replay;

use std::sync::Mutex;
use std::thread;

const DIGEST: &str = "05df5cf498d7fe7e9e6ce0ed52582c73fdda9e443dc6181edf0d738544643cf8";

/// The games that plain `cargo test` replays: some of every rule set and battle, among which
/// every kind of special rule takes effect.
const PART: &str = "ch-5.1-end ch-5.1-frozen ch-5.1-roadblock ch-5.2-random ch-5.2-whole
    ch-5.3-proposals dice hg-6.12-horse hg-6.12-random hg-6.12-rovers hg-6.12-successors
    hg-6.12-town hg-6.12-unanswered hg-6.3-evening hg-6.4-bot hg-6.4-end hg-6.6-whole hg-6.7-whole
    hg-6.7-withdrawal hg-6.8-digging hg-6.8-sickles mh-7.1-melee mh-7.1-pontoons mh-7.1-worn
    mh-7.4-detour mh-7.5-wings mh-7.6-exits mh-7.6-hidden mh-7.6-loan mh-7.6-militia mh-7.6-random
    mh-7.6-wing mh-7.7-jackson qf-1-whole qf-3-ford qf-3-whole qf-4-random qf-4-safe qf-4-urging
    qf-5-long shiloh-1-gunboats shiloh-1-proposals shiloh-1-wild";

/// Replays games on every core, and names each that departs from its record.
fn assert_replayed(names: Vec<String>) {
    let (waiting, departures) = (Mutex::new(names), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(name) = next() {
                    if let Err(why) = replay::replay(&name) {
                        departures.lock().unwrap().push(format!("{name}: {why:#}"));
                    }
                }
            });
        }
    });
    let departures = departures.into_inner().unwrap();
    assert!(departures.is_empty(), "revision 1 has changed:\n{}", departures.join("\n"));
}

#[test]
fn a_part_of_the_corpus_replays_as_recorded() {
    assert_replayed(PART.split_whitespace().map(str::to_owned).collect());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_whole_corpus_replays_as_recorded() {
    assert_replayed(files::names());
}

#[test]
fn no_file_of_the_corpus_has_changed() {
    assert_eq!(files::digest(), DIGEST, "the corpus is never regenerated; restore its files");
}
