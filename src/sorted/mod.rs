//! Maps and sets in the order of their keys, each kept in one vector.
//!
//! The standard library compiles a B-tree anew for each type of key and value, which came to a fifth
//! of this crate's code. These are far smaller. One `insert` moves all that follows it, so what only
//! the size of a file bounds, such as documents or the rows of a sheet, belongs in a `BTreeMap`.
//! `collect` sorts once.

mod map;
mod set;

use std::cmp::Ordering;

pub use map::SortedMap;
pub use set::SortedSet;

use crate::arrange;

/// The items in the order of their keys. Of those with one key, the last is kept.
fn settle<T, K: Ord>(mut items: Vec<T>, key: fn(&T) -> &K) -> Vec<T> {
    let (order, kept) = last_of_each(items.len(), &|a, b| key(&items[a]).cmp(key(&items[b])));
    arrange::follow(order, &mut |a, b| items.swap(a, b));
    items.truncate(kept);
    items
}

/// An [`arrange::order`] that begins with the items to keep, and how many those are.
fn last_of_each(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> (Vec<usize>, usize) {
    if (1..count).all(|next| compare(next - 1, next).is_lt()) {
        return (Vec::new(), count);
    }
    let (mut order, mut kept) = (arrange::order(count, compare), 0);
    for place in 0..count {
        if order.get(place + 1).is_none_or(|next| compare(order[place], *next).is_lt()) {
            order.swap(kept, place);
            kept += 1;
        }
    }
    (order, kept)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::fmt::Debug;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use serde::de::DeserializeOwned;
    use serde_json::{Value, json};

    use super::*;

    /// Few keys, so that they often meet.
    fn pairs() -> impl Strategy<Value = Vec<(u8, u8)>> {
        vec((0..24u8, any::<u8>()), 0..60)
    }

    fn items() -> impl Strategy<Value = Vec<u8>> {
        vec(0..12u8, 0..30)
    }

    fn read<T: DeserializeOwned + Debug>(value: &Value) -> String {
        format!("{:?}", T::deserialize(value))
    }

    proptest! {
        #[test]
        fn a_map_does_what_a_tree_does(first in pairs(), changes in pairs()) {
            let mut ours: SortedMap<_, _> = first.iter().copied().collect();
            let mut tree: BTreeMap<_, _> = first.into_iter().collect();
            let (ours_at_first, tree_at_first) = (ours.clone(), tree.clone());
            for (key, value) in changes {
                prop_assert_eq!(ours.get(&key), tree.get(&key));
                match value % 3 {
                    0 => prop_assert_eq!(ours.insert(key, value), tree.insert(key, value)),
                    1 => prop_assert_eq!(ours.remove(&key), tree.remove(&key)),
                    _ => prop_assert_eq!(
                        ours.entry(key).or_insert(value),
                        tree.entry(key).or_insert(value)
                    ),
                }
                prop_assert!(ours.iter().eq(&tree));
                prop_assert_eq!(ours.cmp(&ours_at_first), tree.cmp(&tree_at_first));
            }
            prop_assert_eq!(json!(ours), json!(tree));
        }

        #[test]
        fn a_set_does_what_a_tree_does(first in items(), other in items(), changes in items()) {
            let (mut ours, mut tree) = (SortedSet::from(first.clone()), BTreeSet::from_iter(first));
            let (ours_2, tree_2) = (SortedSet::from(other.clone()), BTreeSet::from_iter(other));
            for (turn, item) in changes.into_iter().enumerate() {
                prop_assert_eq!(ours.contains(&item), tree.contains(&item));
                match turn % 8 {
                    7 => prop_assert!(ours.split_off(&item).into_iter().eq(tree.split_off(&item))),
                    2 | 5 => prop_assert_eq!(ours.remove(&item), tree.remove(&item)),
                    _ => prop_assert_eq!(ours.insert(item), tree.insert(item)),
                }
                prop_assert_eq!(json!(ours), json!(tree));
                prop_assert!(ours.difference(&ours_2).eq(tree.difference(&tree_2)));
                prop_assert_eq!(ours.is_subset(&ours_2), tree.is_subset(&tree_2));
            }
        }
    }

    /// Stored games were read into trees, and must be taken or refused in the same words.
    #[test]
    fn they_are_read_as_trees_are() {
        // The text of the keys is in another order than their numbers.
        let tables = [json!({ "10": 1, "9": 2 }), json!({ "1": "x" }), json!({ "x": 1 })];
        for value in tables.iter().chain(&[json!([3, 1, 3]), json!([1, "x"]), json!(1)]) {
            assert_eq!(read::<SortedMap<u8, u8>>(value), read::<BTreeMap<u8, u8>>(value));
            assert_eq!(read::<SortedSet<u8>>(value), read::<BTreeSet<u8>>(value));
        }
    }
}
