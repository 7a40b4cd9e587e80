//! Things that repeat, kept once and referred to by number.

use std::collections::BTreeMap;

use crate::arrange::Arrange;
use crate::collect::CollectVec;

/// Distinct items, numbered in the order first seen.
pub(super) struct Pool<T>(BTreeMap<T, usize>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(BTreeMap::new())
    }
}

impl<T: Ord> Pool<T> {
    pub(super) fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    pub(super) fn into_items(self) -> Vec<T> {
        let mut items = self.0.into_iter().collect_vec();
        items.arrange_by(|(_, number)| *number);
        items.into_iter().map(|(item, _)| item).collect_vec()
    }
}
