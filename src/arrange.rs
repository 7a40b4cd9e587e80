//! One sort for the whole crate.
//!
//! The standard library compiles its sort anew for every key, which came to a twentieth of the time
//! that a release takes to build.

use std::cmp::Ordering;

use crate::collect::CollectVec;

/// `sort_by_cached_key`, with the sorting itself compiled once.
pub trait Arrange<T> {
    /// Puts the items in the order of their keys. Equal ones stay in the order that they had.
    fn arrange_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys = self.iter().map(key).collect_vec();
            arrange(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
        }
    }
}

fn arrange(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    if !(1..count).all(|next| compare(next - 1, next).is_le()) {
        follow(order(count, compare), swap);
    }
}

/// The place that each item comes from.
pub fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = (0..count).collect_vec();
    sources.sort_by(|a, b| compare(*a, *b));
    sources
}

/// Moves the items into that [`order`].
pub fn follow(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start && sources[place] != place {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Arrange;

    proptest! {
        #[test]
        fn it_gives_what_a_stable_sort_gives(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|(key, _)| key % 8);
            items.arrange_by(|(key, _)| key % 8);
            prop_assert_eq!(items, expected);
        }
    }
}
