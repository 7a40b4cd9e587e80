//! One side's written orders, and where each has got to.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::{Delivery, HiddenMarch};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::Claim;
use crate::rule_sets::brigade::rules::{Field, FormationId};
use crate::rules::is_default;
use crate::scenario::Time;
use crate::sorted::{SortedMap, SortedSet};

/// An order that has not been accepted yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dispatch {
    /// The order.
    pub plan: Plan,
    /// How it was sent.
    pub by: Delivery,
    /// Whether it counts as complex.
    #[serde(default, skip_serializing_if = "is_default")]
    pub complex: bool,
    /// The rating of the commander who sent it.
    pub rating: u8,
    /// The turns until it is read (10.1e).
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: u8,
    /// Under revision 1, where its aide is until it has been handed over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aide: Option<Hex>,
}

/// One formation's page of the ledger.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Book {
    /// What is left of the order it follows.
    #[serde(skip_serializing_if = "is_default")]
    pub accepted: Option<Plan>,
    /// Whether its leader has yet to touch base with that order (10.0a).
    #[serde(skip_serializing_if = "is_default")]
    pub unimplemented: bool,
    /// The order that operates until he has.
    #[serde(skip_serializing_if = "is_default")]
    pub former: Option<Plan>,
    /// Whether the accepted order is a loose cannon's, which ends with this turn (10.2g).
    #[serde(skip_serializing_if = "is_default")]
    pub for_one_turn: bool,
    /// Whether the operation that its order is to support has begun.
    #[serde(skip_serializing_if = "is_default")]
    pub supporting: bool,
    /// Whether its defence has failed, so that it must retreat in this turn (page 26).
    #[serde(skip_serializing_if = "is_default")]
    pub failed_defence: bool,
    /// Where its troops took post, while the enemy is near enough to contest that ground (page 28).
    #[serde(skip_serializing_if = "is_default")]
    pub posts: SortedSet<Hex>,
    /// For how many turns running it has fought with no order (page 26).
    #[serde(skip_serializing_if = "is_default")]
    pub fought: u8,
    /// The hidden march that it is on (page 29).
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Option<HiddenMarch>,
    /// The order that it has put off, with the number of its delay.
    #[serde(skip_serializing_if = "is_default")]
    pub delayed: Option<(Plan, u8)>,
    /// Orders on their way or waiting for their roll, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub sent: Vec<Dispatch>,
    /// The order that its leader wrote for himself, waiting for its roll.
    #[serde(skip_serializing_if = "is_default")]
    pub initiative: Option<Plan>,
    /// The division for which its leader wrote that order, if not for his own command.
    #[serde(skip_serializing_if = "is_default")]
    pub urges: Option<String>,
    /// For how many more turns, this one included, a stoppage makes it pull back.
    #[serde(skip_serializing_if = "is_default")]
    pub pulling_back: u8,
    /// The special rule whose signal its printed order waits for.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits: Option<String>,
    /// Where its army's headquarters last was, while its order is to join that.
    #[serde(skip_serializing_if = "is_default")]
    pub joining: Option<Hex>,
    /// Whether a distorted order keeps others from being sent to it (page 32).
    #[serde(skip_serializing_if = "is_default")]
    pub confused: bool,
    /// Whether an army's headquarters has yet to stand a whole turn in its new hex (10.6a).
    #[serde(skip_serializing_if = "is_default")]
    pub settling: bool,
    /// Whether an army's commander has given his one order in person (10.6b).
    #[serde(skip_serializing_if = "is_default")]
    pub spoken: bool,
    /// When he last held a conference (10.6c).
    #[serde(skip_serializing_if = "is_default")]
    pub conferred: Option<Time>,
    /// How often its leader has tried to entrench.
    #[serde(skip_serializing_if = "is_default")]
    pub entrenchings: u8,
}

impl Book {
    /// The orders that it does not follow yet.
    pub fn pending(&self) -> impl Iterator<Item = &Plan> {
        let sent = self.sent.iter().map(|dispatch| &dispatch.plan);
        sent.chain(self.delayed.iter().map(|(plan, _)| plan)).chain(&self.initiative)
    }
}

/// A train that the enemy has not found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HiddenTrain {
    /// Where it is, or where it left the map.
    pub hex: Hex,
    /// Whether it has left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: bool,
    /// The points that it is still to pass on its way to an exit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Vec<Hex>,
}

/// A side's secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ledger {
    /// The page of each formation that has anything on it, by id.
    #[serde(skip_serializing_if = "is_default")]
    pub books: SortedMap<String, Book>,
    /// For each order sent in the last step that must be claimed, its army's id.
    #[serde(skip_serializing_if = "is_default")]
    pub unclaimed: Vec<String>,
    /// Whether orders written at deployment wait for the first rolls.
    #[serde(skip_serializing_if = "is_default")]
    pub own_opening: bool,
    /// When each secret choice was made, and each special rule's secret event befell.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: SortedMap<String, Time>,
    /// The corps whose leader commands a wing, then the others in it.
    #[serde(skip_serializing_if = "is_default")]
    pub wing: Vec<String>,
    /// The trains, while they are hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub trains: Vec<HiddenTrain>,
    /// The command points spent so far, where they are limited.
    #[serde(skip_serializing_if = "is_default")]
    pub spent: u32,
    /// The claims that this step's rolls oblige the turn to make. They are spent as it is written,
    /// so they are never sealed.
    #[serde(skip)]
    pub claims: Vec<Claim>,
}

impl Ledger {
    /// A formation's page, if it has one.
    pub fn book(&self, field: &Field<'_>, formation: FormationId) -> Option<&Book> {
        self.books.get(&field.formation(formation).id)
    }

    pub(crate) fn book_mut(&mut self, field: &Field<'_>, formation: FormationId) -> &mut Book {
        self.books.entry(field.formation(formation).id.clone()).or_default()
    }

    /// Drops the empty pages.
    pub(super) fn tidy(&mut self) {
        self.books.retain(|_, book| *book != Book::default());
    }
}
