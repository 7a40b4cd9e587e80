//! The position table: the rules' field, and what the protocol keeps beside it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fault::{self, Fault, Within};
use crate::protocol::{Digest, Envelope, Patch};
use crate::rules::RuleSet;
use crate::side::Side;
use crate::sorted::SortedMap;

/// The key under which the position table holds the rules' part.
pub(super) const FIELD: &str = "field";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Position<F> {
    pub field: F,
    /// Each side's latest envelope.
    #[serde(default, skip_serializing_if = "SortedMap::is_empty")]
    pub sealed: SortedMap<Side, Held>,
    /// None where the rules keep no secrets.
    pub handover: Option<Handover>,
}

/// An envelope with what its owner needs to derive its key again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    pub step: u64,
    pub parent: Digest,
    pub envelope: Envelope,
    /// The hash of the standing orders in it.
    pub standing: Digest,
}

/// How things stood when the side to move got the move. His secret rolls read nothing later, so
/// neither a proposal nor its answer can change one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Handover {
    pub dice_key: Digest,
    /// Undoes the amendments to the field since then.
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub field: Patch,
    /// Undoes those to the scenario.
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub scenario: Patch,
}

impl Handover {
    pub fn new(dice_key: Digest) -> Handover {
        Handover { dice_key, field: Patch::default(), scenario: Patch::default() }
    }
}

impl<F: DeserializeOwned> Position<F> {
    pub fn new(field: F) -> Self {
        Position { field, sealed: SortedMap::new(), handover: None }
    }

    /// Reads a table that these rules did not just compute.
    pub fn read(rules: &impl RuleSet<Position = F>, table: &Value) -> Result<Self, Fault> {
        fault::read::<Self>(table)?.validated(rules)
    }

    pub fn validated(self, rules: &impl RuleSet<Position = F>) -> Result<Self, Fault> {
        rules.validate(&self.field).within(FIELD)?;
        Ok(self)
    }
}
