//! One sort for the whole crate.
//!
//! The standard library compiles its sort anew for every key, which came to a twentieth of the time
//! that a release takes to build. [`Arrange`] saves that. [`Gather`] avoids the sort in a `collect`
//! too, but that saves too little to measure.

use std::cmp::Ordering;

/// `sort_by_cached_key`, with the sorting itself compiled once.
pub trait Arrange<T> {
    /// Puts the items in the order of their keys. Equal ones stay in the order that they had.
    fn arrange_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            arrange(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
        }
    }
}

/// `collect` for a sorted map or set, with no sort.
pub trait Gather: Iterator + Sized {
    /// Inserts the items one by one.
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Gather for I {}

/// A sorted set of a few things, without the code of a tree for each type of them.
pub trait Distinct: Iterator<Item: Ord> + Sized {
    /// Each item once, in order.
    fn distinct(self) -> Vec<Self::Item> {
        let mut all = Vec::new();
        for item in self {
            if let Err(place) = all.binary_search(&item) {
                all.insert(place, item);
            }
        }
        all
    }
}

impl<I: Iterator<Item: Ord>> Distinct for I {}

fn arrange(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    if (1..count).all(|next| compare(next - 1, next).is_le()) {
        return;
    }
    // The place that each item comes from.
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for start in 0..count {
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

    use super::{Arrange, Distinct};

    #[test]
    fn distinct_items_come_once_and_in_order() {
        assert_eq!([3, 1, 3, 2, 1].into_iter().distinct(), [1, 2, 3]);
    }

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
