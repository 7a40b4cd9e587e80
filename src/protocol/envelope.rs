//! Sealed envelopes of one size, and the keys that open them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Digest, Key, Nonce, RevealedKey};
use crate::side::Side;

/// The length of Poly1305's tag.
pub(super) const TAG_BYTES: usize = 16;

/// How many times an envelope's size its deflated text may have. Orders shrink to about a third.
const INFLATION: usize = 2;

/// The same orders must give the same turn in every release, so neither this level nor what the
/// library makes of it may change. A protocol vector holds them.
const COMPRESSION: u8 = 9;

/// The key of one envelope, secret until its owner reveals it.
#[derive(ZeroizeOnDrop)]
pub struct SealKey([u8; 32]);

impl SealKey {
    /// The key for the turn that a player signs at this step, on this parent.
    pub fn derive(key: &Key, game: &Digest, step: u64, parent: &Digest) -> SealKey {
        SealKey(key.derive(&format!("adjutant/1/seal {game} {step} {parent}")))
    }

    /// The hash that an envelope carries, so that only this key counts as opening it.
    pub fn hash(&self) -> Digest {
        self.hash_after("adjutant/1/sealed ")
    }

    /// The key of the secret dice that go with a step's public dice key.
    pub fn secret_dice(&self, dice_key: &Digest) -> Zeroizing<[u8; 32]> {
        Zeroizing::new(self.hash_after(&format!("adjutant/1/secret {dice_key} ")).0)
    }

    /// The key as it is published.
    pub fn reveal(&self) -> RevealedKey {
        RevealedKey(self.0)
    }

    fn hash_after(&self, head: &str) -> Digest {
        let digits = Zeroizing::new(hex::encode(self.0));
        Digest::of(Zeroizing::new([head, digits.as_str()].concat()))
    }

    pub(super) fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new((&self.0).into())
    }
}

impl From<RevealedKey> for SealKey {
    fn from(key: RevealedKey) -> SealKey {
        SealKey(key.0)
    }
}

/// The one turn in which an envelope opens.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// The game's id.
    pub game: Digest,
    /// The turn's step.
    pub step: u64,
    /// Its mover.
    pub side: Side,
}

impl Address {
    fn associated_data(&self) -> String {
        format!("{} {} {}", self.game, self.step, self.side.id())
    }
}

/// A turn's `sealed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Envelope {
    /// The hash of the one key that opens it.
    pub key_hash: Digest,
    /// The cipher's nonce.
    pub nonce: Nonce,
    /// The padded contents under ChaCha20-Poly1305, in base64 without padding.
    pub ciphertext: String,
    /// The seal key itself, in a game with open orders.
    pub key: Option<RevealedKey>,
}

impl Envelope {
    /// Seals contents that [`Packing::pack`] has padded; none if the cipher refuses their length.
    pub fn seal(key: &SealKey, to: Address, nonce: Nonce, padded: &[u8]) -> Option<Self> {
        let aad = to.associated_data();
        let payload = Payload { msg: padded, aad: aad.as_bytes() };
        let ciphertext = BASE64.encode(key.cipher().encrypt((&nonce.0).into(), payload).ok()?);
        Some(Envelope { key_hash: key.hash(), nonce, ciphertext, key: None })
    }

    /// The size to which its contents were padded; none if it is no ciphertext.
    pub fn size(&self) -> Option<usize> {
        BASE64.decode(&self.ciphertext).ok()?.len().checked_sub(TAG_BYTES)
    }

    /// The text inside; none under any other key or address.
    pub fn open(&self, key: &SealKey, at: Address, packing: Packing) -> Option<Zeroizing<String>> {
        // Poly1305 alone would let one ciphertext be made to open under two keys.
        if key.hash() != self.key_hash {
            return None;
        }
        let (ciphertext, aad) = (BASE64.decode(&self.ciphertext).ok()?, at.associated_data());
        let payload = Payload { msg: &ciphertext, aad: aad.as_bytes() };
        let padded = Zeroizing::new(key.cipher().decrypt((&self.nonce.0).into(), payload).ok()?);
        packing.unpack(&padded)
    }
}

/// How a text lies in an envelope. Either way the padding comes last, so the envelope's size follows
/// from the scenario alone, and tells neither the text's length nor how well it deflates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// As it is, in games of revision 1.
    Plain,
    /// As a zlib stream, in an envelope of half the size.
    Deflated,
}

/// A text, or its stream, that has no room in an envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    /// Its bytes.
    pub needed: usize,
    /// The most that it may have.
    pub size: usize,
}

impl Packing {
    /// That of a game under this revision of its rules.
    pub fn under(revision: u32) -> Packing {
        if revision == 1 { Packing::Plain } else { Packing::Deflated }
    }

    /// The size of every envelope that has room for so many bytes of text.
    pub fn size(self, room: usize) -> usize {
        match self {
            Packing::Plain => room,
            Packing::Deflated => room.div_ceil(INFLATION),
        }
    }

    /// A text of at most `room` bytes as it is sealed.
    pub fn pack(self, text: &str, room: usize) -> Result<Zeroizing<Vec<u8>>, Overflow> {
        if text.len() > room {
            return Err(Overflow { needed: text.len(), size: room });
        }
        let packed = Zeroizing::new(match self {
            Packing::Plain => text.as_bytes().to_vec(),
            Packing::Deflated => compress_to_vec_zlib(text.as_bytes(), COMPRESSION),
        });
        let (needed, size) = (packed.len(), self.size(room));
        let mut padded = Zeroizing::new(vec![b' '; size]);
        padded.get_mut(..needed).ok_or(Overflow { needed, size })?.copy_from_slice(&packed);
        Ok(padded)
    }

    fn unpack(self, padded: &[u8]) -> Option<Zeroizing<String>> {
        let text = Zeroizing::new(match self {
            Packing::Plain => {
                let length = padded.iter().rposition(|byte| *byte != b' ').map_or(0, |at| at + 1);
                padded[..length].to_vec()
            }
            // The bound is the envelope's own, since an amendment may have changed the scenario's.
            Packing::Deflated => {
                decompress_to_vec_zlib_with_limit(padded, padded.len() * INFLATION).ok()?
            }
        });
        Some(Zeroizing::new(str::from_utf8(&text).ok()?.to_owned()))
    }
}
