//! Signed documents and the few hashes, keys and ciphers that they rest on.
//!
//! Nothing here knows a rule or a game's history: that is [`crate::game`]. The contract for
//! outside programs is `docs/protocol.md`.

pub mod beacon;
mod body;
mod bytes;
pub mod canon;
mod canon_writer;
mod document;
mod envelope;
mod key;
mod patch;
mod pledge;
mod seed;
mod state_file;
pub mod toml_text;
mod vault;

pub use body::{
    Attachment, Continues, Host, Invite, Next, Notice, Proposal, Seat, Standing, State, Terms,
    Timestamp, Turn,
};
pub(crate) use bytes::written_as_text;
pub use bytes::{BadHex, Digest, Nonce, RevealedKey, Salt, Seed, Signature};
pub use document::{Body, Document, DocumentError, FORMAT, Invitation, Signed};
pub use envelope::{Address, Envelope, Overflow, Packing, SealKey};
pub use key::{Key, KeyError, PublicKey};
pub(crate) use patch::identity;
pub use patch::{Change, Patch};
pub use pledge::{Pledge, Revealed, Salts};
pub use seed::{Commitment, dice_key};
pub(crate) use state_file::{LazyTable, lazy_table};
pub use state_file::{StateFile, StateFileError};
pub use vault::Vault;
