//! What each kind of document says.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::bytes::written_as_text;
use super::{Commitment, Digest, Envelope, Patch, PublicKey, RevealedKey, Salt, Seed, canon, key};
use crate::fault::Fault;
use crate::side::{Side, UnknownSide};
use crate::sorted::SortedMap;

/// The body of an invitation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invite {
    /// What the host offers to play.
    pub terms: Terms,
    /// His commitment for step 1.
    pub commitment: Commitment,
}

/// All that is fixed for the length of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    /// The rule set's name, as the scenario gives it.
    pub rules: String,
    /// The revision of its code.
    pub revision: u32,
    /// The digest of the scenario with which the game opens.
    pub scenario: Digest,
    /// Whether envelopes stay shut until the reveal.
    pub sealed_orders: bool,
    /// Who invites.
    pub host: Host,
    /// Makes this game's id unlike any other's.
    pub nonce: Salt,
    /// When, by the host's clock.
    pub created: Timestamp,
    /// The optional rules in play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The only key that may join.
    pub opponent: Option<PublicKey>,
    /// The days that a player has for each mail, as advice.
    pub deadline_days: Option<u32>,
    /// The game that this one takes up.
    pub continues: Option<Continues>,
}

impl Terms {
    /// The game's id.
    pub fn game(&self) -> Result<Digest, Fault> {
        Ok(canon::digest("game", &canon::to_value(self)?))
    }
}

/// The player who invites.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    /// The side that he takes.
    pub side: Side,
    /// What he calls himself; untrusted text.
    #[serde(deserialize_with = "name")]
    pub name: String,
    /// His key.
    pub key: PublicKey,
}

/// The point of another game from which a new one starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Continues {
    /// That game's id.
    pub game: Digest,
    /// The step reached.
    pub step: u64,
    /// The digest of its state.
    pub state: Digest,
    /// The rules' part of its position.
    pub field: Value,
}

/// The body of a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// The game's id.
    pub game: Digest,
    /// The step that it opens.
    pub step: u64,
    /// The digest of the state before it.
    pub parent: Digest,
    /// The mover.
    pub side: Side,
    /// His seed for this step.
    pub seed: Seed,
    /// His commitment for the next.
    pub commitment: Commitment,
    /// His public orders, in the strict grammar.
    pub orders: Vec<String>,
    /// When, by his clock.
    pub signed_at: Timestamp,
    /// A word to the opponent; untrusted text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// Files that the turn is bound to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// His secret orders and ledger.
    pub sealed: Option<Envelope>,
    /// The hash of his standing orders.
    pub standing: Option<Digest>,
    /// What he proposes, in place of orders.
    pub proposal: Option<Proposal>,
}

/// A file that travels beside a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    /// What the mover calls it. It is untrusted text, and never a path.
    pub name: String,
    /// The SHA-256 of its bytes.
    pub sha256: Digest,
}

/// A change that needs both players' consent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// The step whose position and scenario the patches restore; none for an amendment.
    pub rewind: Option<u64>,
    /// Changes to the position table.
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub position: Patch,
    /// Changes to the scenario table.
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub scenario: Patch,
}

/// The body of a state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// The game's id.
    pub game: Digest,
    /// The step that it closes.
    pub step: u64,
    /// The digest of that step's turn; in state 0, of the invitation.
    pub turn: Digest,
    /// Who signed that turn.
    pub mover: Option<Side>,
    /// Who moves now.
    pub next: Next,
    /// Both players.
    pub seats: SortedMap<Side, Seat>,
    /// The digest of the scenario table.
    pub scenario: Digest,
    /// The digest of the position table.
    pub position: Digest,
    /// The resolver's standing orders, where the step needed them.
    pub standing: Option<Standing>,
    /// His answer to a proposal.
    pub accepted: Option<bool>,
}

impl State {
    /// The side whose seat has that key.
    pub fn side_of(&self, key: &PublicKey) -> Option<Side> {
        self.seats.iter().find(|(_, seat)| seat.key == *key).map(|(side, _)| *side)
    }
}

/// One player in a state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seat {
    /// What he calls himself; untrusted text.
    #[serde(deserialize_with = "name")]
    pub name: String,
    /// His key.
    pub key: PublicKey,
    /// His seed in this step; none in state 0.
    pub seed: Option<Seed>,
    /// His commitment for the next.
    pub commitment: Commitment,
}

/// Standing orders, opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standing {
    /// Keeps the hash from being guessed.
    pub salt: Salt,
    /// The lines.
    pub orders: Vec<String>,
}

impl Standing {
    /// The hash that a turn carries in their place.
    pub fn hash(&self) -> Digest {
        canon::digest("standing", &json!({ "salt": self.salt.to_string(), "orders": self.orders }))
    }
}

/// The body of a notice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Notice {
    /// The game's id.
    pub game: Digest,
    /// Who gives it.
    pub side: Side,
    /// The step of his latest state.
    pub step: u64,
    /// Whether he resigns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resign: bool,
    /// Seal keys that he publishes. Each opens the envelope that bears its hash.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reveal: Vec<RevealedKey>,
}

/// The side to move, written `none` once the game is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Next(pub Option<Side>);

impl fmt::Display for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.map_or("none", Side::id))
    }
}

impl FromStr for Next {
    type Err = UnknownSide;

    fn from_str(word: &str) -> Result<Self, UnknownSide> {
        (word != "none").then(|| word.parse()).transpose().map(Next)
    }
}

written_as_text!(Next);

/// An RFC 3339 time, kept as its signer wrote it. It proves nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Timestamp {
    written: String,
    time: DateTime<Utc>,
}

impl Timestamp {
    /// The time that it names.
    pub fn time(&self) -> DateTime<Utc> {
        self.time
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(time: DateTime<Utc>) -> Timestamp {
        let time = chrono::SubsecRound::trunc_subsecs(time, 0);
        Timestamp { written: time.to_rfc3339_opts(SecondsFormat::Secs, true), time }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}

impl FromStr for Timestamp {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        // The fraction of a second may have any number of digits.
        const MOST_BYTES: usize = 64;
        let time = DateTime::parse_from_rfc3339(written).ok();
        let time = time.filter(|_| written.len() <= MOST_BYTES).ok_or("not an RFC 3339 time")?;
        Ok(Timestamp { written: written.to_owned(), time: time.to_utc() })
    }
}

written_as_text!(Timestamp);

pub(super) fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = String::deserialize(from)?;
    key::check_name(&name).map_err(serde::de::Error::custom)?;
    Ok(name)
}
