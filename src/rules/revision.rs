//! Which edition of a rule set decides a game.

use std::num::NonZeroU32;

/// An edition of a rule set's code, grammar and ledger. A game keeps the one that it began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(NonZeroU32);

impl Revision {
    /// The one that a rule set is first released with.
    pub const FIRST: Revision = Revision(NonZeroU32::MIN);

    /// The one after it.
    pub const SECOND: Revision = Revision(NonZeroU32::MIN.saturating_add(1));

    /// The revision of that number; they count from 1.
    pub const fn new(number: u32) -> Option<Revision> {
        match NonZeroU32::new(number) {
            Some(number) => Some(Revision(number)),
            None => None,
        }
    }

    /// Its number in a game's terms.
    pub const fn number(self) -> u32 {
        self.0.get()
    }
}
