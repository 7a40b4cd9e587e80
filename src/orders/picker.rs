//! The choices of a player who has no plan.

use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::collect::CollectVec;
use crate::hexmap::Direction;

/// The same seed gives the same choices.
pub struct Picker(ChaCha20Rng);

impl Picker {
    pub fn new(seed: u64) -> Self {
        Picker(ChaCha20Rng::seed_from_u64(seed))
    }

    /// A number under `end`. The slight bias does no harm here.
    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end.max(1)
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = items.into_iter().collect_vec();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    pub fn direction(&mut self) -> Direction {
        Direction::E.turned(self.below(6))
    }
}
