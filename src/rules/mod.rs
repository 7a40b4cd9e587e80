//! What every rule set gives the game: who moves, whether orders are legal, and what they lead to.
//!
//! The rules are a pure function of scenario, position, orders, standing orders and dice. They
//! know nothing of keys, files or clocks.

mod counter;
mod doctrine;
mod lineup;
pub mod migration;
mod modifier;
mod revision;
mod roster;
pub(crate) mod words;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::dice::Dice;
use crate::fault::Fault;
use crate::protocol::{Pledge, Revealed, RevealedKey, Salts};
use crate::side::Side;

pub use crate::scenario::Score;
pub use counter::{Counter, CounterKind, Wing};
pub use doctrine::{Choice, Doctrine, Heading, Instruction, Precept, Scope, Target};
pub use lineup::{Badge, Chain, Lineup, Setting};
pub use modifier::{Modifier, Modifiers};
pub use revision::Revision;
pub(crate) use roster::by_id;
pub use roster::{Card, FormationId, Roster, UnitId};

/// A turn in the strict grammar, before it is signed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Orders {
    /// The turn's `orders`, claims included.
    pub public: Vec<String>,
    /// New orders for the ledger; they travel in the envelope.
    pub secret: Vec<String>,
    /// The side's whole standing orders, which replace the earlier ones.
    pub standing: Vec<String>,
    /// Lines that the next draft carries forward. No audit reads them.
    pub memo: Vec<String>,
}

/// The line of [`Orders`] that a mistake belongs to, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum At {
    /// A public order.
    Public(usize),
    /// A secret order.
    Secret(usize),
    /// A standing order.
    Standing(usize),
    /// No line: something that the turn leaves out.
    Turn,
}

/// Why an order is illegal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The line at fault.
    pub at: At,
    /// The rule's number in the rulebook or the manual, such as `4.2`.
    pub rule: &'static str,
    /// What is wrong. It may quote the order, so it is untrusted text.
    pub cause: String,
    /// What would be legal.
    pub remedy: String,
    /// The word of the line to underline, with a few words on it.
    pub mark: Option<(String, String)>,
}

/// A mistake under that rule, which has yet to be given its line.
pub fn refuse(
    rule: &'static str,
    cause: impl Into<String>,
    remedy: impl Into<String>,
) -> Box<Mistake> {
    Box::new(Mistake { at: At::Turn, rule, cause: cause.into(), remedy: remedy.into(), mark: None })
}

/// A mistake's rule in words: `rule 4.2`, `ruling 3` for `R3`, `page 26` or `booklet rule`.
pub fn citation(rule: &str) -> String {
    match rule.strip_prefix('R') {
        Some(number) => format!("ruling {number}"),
        None if rule.starts_with("page ") => rule.to_owned(),
        None if rule.starts_with(char::is_lowercase) => format!("{rule} rule"),
        None => format!("rule {rule}"),
    }
}

impl Mistake {
    /// The same mistake, pointing at a word of its strict line.
    pub fn marking(
        mut self: Box<Self>,
        word: impl ToString,
        note: impl Into<String>,
    ) -> Box<Mistake> {
        self.mark = Some((word.to_string(), note.into()));
        self
    }
}

/// Whether a field of a position or a ledger is empty, and so left out.
#[inline]
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What is wrong with a position, unless the condition holds.
pub(crate) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

/// One line of a scenario's description: a heading and its facts.
pub type Fact = (String, String);

/// A rule set, loaded with one scenario.
pub trait RuleSet: Sized + Send + Sync {
    /// The newest revision, which new games pin. Every earlier one is still played.
    const REVISION: Revision;

    /// Everything public that changes in play. It serialises to document values: no floats and
    /// no nulls.
    type Position: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// Something that happened in public, with its reasons.
    type Event: Send;
    /// One side's written orders, their delays and its secret choices.
    type Ledger: Clone + PartialEq + Serialize + DeserializeOwned + Send;
    /// Something that happened in a ledger, for its owner's eyes.
    type Secret: Send;

    /// Checks a scenario table and the game's options. Both may be the opponent's. The revision
    /// is the game's own, and no newer than [`RuleSet::REVISION`].
    fn load(scenario: &Value, options: &[String], revision: Revision) -> Result<Self, Fault>;

    /// The tables that revision 1 was released with, as TOML, for scenarios whose `rules` are these.
    /// A [migration](migration::migrate) tells an author's own figures by them.
    fn first_tables(_rules: &str) -> Option<&'static str> {
        None
    }

    /// A position of this battle under an earlier revision as these rules hold it, with a line for
    /// each thing in it that a player would see changed. The old one has not been validated.
    fn carry(&self, old: Self::Position) -> Result<(Self::Position, Vec<String>), String> {
        Ok((old, Vec::new()))
    }

    /// The two seats.
    fn sides(&self) -> [Side; 2];

    /// Length, forces, options, variants and where the figures come from.
    fn describe(&self) -> Vec<Fact>;

    /// How many turns it lasts, and who moves first; none for a game with no end.
    fn length(&self) -> Option<(usize, Side)>;

    /// The position of state 0, in which the guest is to deploy.
    fn opening(&self, guest: Side) -> Self::Position;

    /// Another game's position as the state 0 of a game that continues it: two deployments come
    /// first, and then the interrupted player-turn begins again.
    fn continuing(&self, position: &Self::Position, guest: Side) -> Self::Position;

    /// Checks a position that these rules did not compute, so that no later call can fail on it.
    fn validate(&self, position: &Self::Position) -> Result<(), String>;

    /// Checks that an amendment leaves alone the clock, who moves and the rolls already made.
    fn may_amend(&self, before: &Self::Position, after: &Self::Position) -> Result<(), String>;

    /// Checks that going back to an earlier position undoes nothing that only one player has seen.
    fn may_rewind(&self, _now: &Self::Position, _then: &Self::Position) -> Result<(), String> {
        Ok(())
    }

    /// The side to move; none once the game is over.
    fn to_move(&self, position: &Self::Position) -> Option<Side>;

    /// The game's clock, such as `10:30`; empty where there is none.
    fn time(&self, position: &Self::Position) -> String;

    /// The score as it stands, where points are kept.
    fn score(&self, position: &Self::Position) -> Option<Score>;

    /// The score at the end, given the last ledger of each side that has revealed it. A secret that
    /// bears on the score counts against a side that has not.
    fn final_score(
        &self,
        position: &Self::Position,
        _revealed: &[(Side, &Self::Ledger)],
    ) -> Option<Score> {
        self.score(position)
    }

    /// The side whose ledger the final score depends on, if there is one.
    fn score_waits_for(&self, _position: &Self::Position) -> Option<Side> {
        None
    }

    /// Whether a secret order departs from the written orders on its owner's word alone.
    fn is_override(&self, _secret_order: &str) -> bool {
        false
    }

    /// Whether the guest has anything to choose in step 1. If not, joining signs it for him.
    fn deploys(&self) -> bool {
        true
    }

    /// Every unit in the game, on the map or off it, each stack from the top down.
    fn counters(&self, position: &Self::Position) -> Vec<Counter>;

    /// The public check, which never depends on dice.
    fn check(&self, position: &Self::Position, orders: &[String]) -> Result<(), Vec<Mistake>>;

    /// Whether these orders run movement or fire, so that the resolver must open his standing
    /// orders.
    fn opens_standing(&self, position: &Self::Position, orders: &[String]) -> bool;

    /// Plays orders that passed [`RuleSet::check`] against the other side's standing orders, of
    /// which invalid lines are ignored. The first deployment rolls no die.
    fn resolve(
        &self,
        position: &Self::Position,
        orders: &[String],
        standing: &[String],
        dice: &mut Dice,
    ) -> (Self::Position, Vec<Self::Event>);

    /// The bytes of text that an envelope has room for, which fix its size; none where the rules
    /// keep no secrets, and a turn has neither envelope nor standing orders.
    fn envelope_bytes(&self) -> Option<usize>;

    /// A side's ledger before its deployment.
    fn first_ledger(&self, side: Side) -> Self::Ledger;

    /// The ledger's first part: the rolls of the side to move, from the position as it was when he
    /// got the move. It is called for every turn but a side's deployment.
    fn roll(
        &self,
        ledger: &Self::Ledger,
        position: &Self::Position,
        dice: &mut Dice,
    ) -> (Self::Ledger, Vec<Self::Secret>);

    /// The ledger's second part, and the owner's check: holds a turn that passed the public check
    /// to the rolled ledger, and enters its secret orders. It reads neither standing orders nor
    /// the memo.
    fn write(
        &self,
        rolled: &Self::Ledger,
        position: &Self::Position,
        orders: &Orders,
    ) -> Result<Self::Ledger, Vec<Mistake>>;

    /// The same for a caller who has made the public check, so that it is not made again.
    fn write_checked(
        &self,
        rolled: &Self::Ledger,
        position: &Self::Position,
        orders: &Orders,
    ) -> Result<Self::Ledger, Vec<Mistake>> {
        self.write(rolled, position, orders)
    }

    /// How many pledges one turn may make. Rules with no envelope keep their secrets so, one by
    /// one, in the public orders. Those that allow none implement nothing of what follows.
    fn most_pledges(&self) -> usize {
        0
    }

    /// A side's ledger while it has no envelope, given the salts that its key gives.
    fn salted_ledger(&self, side: Side, _salts: Salts) -> Self::Ledger {
        self.first_ledger(side)
    }

    /// The pledges that a turn's orders make.
    fn pledges(&self, _orders: &[String]) -> Vec<Pledge> {
        Vec::new()
    }

    /// The salts that a turn's orders publish.
    fn openings(&self, _orders: &[String]) -> Vec<RevealedKey> {
        Vec::new()
    }

    /// Whether a step has published a salt that could show an earlier step to be a breach.
    fn exposes_the_past(&self, _events: &[Self::Event]) -> bool {
        false
    }

    /// Holds a step to the pledges that it rests on, and says whether all their salts are known.
    /// The error is a breach by its mover.
    fn audit(
        &self,
        _before: &Self::Position,
        _events: &[Self::Event],
        _salts: &Revealed,
    ) -> Result<bool, Box<Mistake>> {
        Ok(true)
    }
}
