//! The built-in scenarios of earlier releases, known by their digests.

use serde_json::Value;

use super::lineup::{ARMIES, Figure, counters};
use crate::collect::CollectVec;
use crate::protocol::canon;
use crate::sorted::SortedMap;

/// A line for each: the release, the digest of all but its tables, and its id.
const RELEASED: &str = include_str!("released.txt");

/// The release that has exactly this scenario, tables aside.
pub fn release_of(scenario: &Value) -> Option<&'static str> {
    let mut rest = scenario.as_object()?.clone();
    rest.remove("tables");
    let digest = canon::digest("edition", &rest.into()).to_string();
    RELEASED.lines().find_map(|line| {
        let mut words = line.split(' ');
        words.next().filter(|_| words.next() == Some(digest.as_str()))
    })
}

/// How many figures of each kind differ between two scenarios, such as `strengths 72`.
pub fn unlike_armies(ours: &Value, theirs: &Value) -> Vec<String> {
    let (own, others) = (counters(ours), counters(theirs));
    let others: SortedMap<_, _> = others.iter().map(|counter| (&counter.id, counter)).collect();
    let both = own.iter().filter_map(|it| Some((it, *others.get(&it.id)?))).collect_vec();
    let unlike = |figure: &Figure| {
        let differs = both.iter().filter(|(own, other)| {
            own.value(&ours[ARMIES], *figure) != other.value(&theirs[ARMIES], *figure)
        });
        (figure.plural(), differs.count())
    };
    let alone = (own.len() + others.len()).saturating_sub(2 * both.len());
    let counts = Figure::all(ours).iter().map(unlike).chain([("counters in only one", alone)]);
    counts
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{what} {count}"))
        .collect_vec()
}
