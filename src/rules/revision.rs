//! Which edition of a rule set decides a game.

use std::num::NonZeroU32;

use crate::fault::{Fault, Within};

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

    /// Refuses tables that were written for another revision, given their `revision` line. Those of
    /// the first have none.
    pub(crate) fn check_tables(self, marked: Option<u32>) -> Result<(), Fault> {
        let (ours, wanted) = (self.number(), (self != Self::FIRST).then_some(self.number()));
        let fault = match marked {
            _ if marked == wanted => return Ok(()),
            None => format!("a game of revision {ours} needs `revision = {ours}` in its tables"),
            Some(1) => "the tables of revision 1 have no such line; take it out".to_owned(),
            Some(theirs) => format!(
                "these tables are for revision {theirs} of the rules, and the game is of revision \
                 {ours}; take those of `adjutant scenarios ID --export DIR`, or upgrade adjutant"
            ),
        };
        Err(fault).within("revision").within("tables")
    }
}
