//! A player's signing key, its file, and the public half that others know him by.

use std::cell::Cell;
use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use hmac::{Hmac, Mac};
use sha2::Sha256;
use zeroize::{Zeroize, Zeroizing};

use super::bytes::{from_hex, write_hex, written_as_text};
use super::{Digest, Signature, toml_text};
use crate::collect::CollectVec;
use crate::{limits, text};

/// Why a key or a key file cannot be used. No message quotes the file, which holds the secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    /// The name is empty, too long or not one plain line.
    #[error("a player's name is one line of 1 to {} characters", limits::NAME_CHARS)]
    Name,
    /// Not a public key at all.
    #[error("a public key is the 64 hex digits on the `public` line of a key file")]
    NotPublicKey,
    /// A point of small order, under which anyone can sign.
    #[error("this public key is a weak one that anyone could sign for; make a new key")]
    Weak,
    /// Not a key file.
    #[error(
        "this is not a key file, which has just the three lines `name`, `public` and `secret`, \
         each with its value in straight quotes; check the path, or restore it from a backup"
    )]
    NotKeyFile,
    /// The secret is malformed or does not give the public key.
    #[error("this key file is damaged: `secret` does not give `public`; restore it from a backup")]
    Damaged,
}

/// An Ed25519 public key that is not a weak one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PublicKey([u8; 32]);

impl PublicKey {
    /// Six groups of four digits, for two players to compare by another route than the mail.
    pub fn fingerprint(&self) -> String {
        let hash = Digest::of(format!("adjutant/1/fingerprint {self}"));
        hash.0.chunks(2).take(6).map(hex::encode).collect_vec().join(" ")
    }

    /// Whether this key signed that digest, by the strict check.
    pub fn signed(&self, digest: &Digest, signature: &Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        point(&self.0).is_ok_and(|key| key.verify_strict(&digest.0, &signature).is_ok())
    }
}

/// The point on the curve that a public key stands for. Finding it takes a square root, and a game's
/// documents name the same two keys again and again, so the last two are kept.
fn point(bytes: &[u8; 32]) -> Result<VerifyingKey, KeyError> {
    thread_local!(static LATEST: Cell<[Option<VerifyingKey>; 2]> = const { Cell::new([None; 2]) });
    let latest = LATEST.get();
    if let Some(known) = latest.iter().flatten().find(|known| known.as_bytes() == bytes) {
        return Ok(*known);
    }
    let point = VerifyingKey::from_bytes(bytes).map_err(|_| KeyError::NotPublicKey)?;
    if point.is_weak() {
        return Err(KeyError::Weak);
    }
    LATEST.set([Some(point), latest[0]]);
    Ok(point)
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(&self.0, f)
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let bytes = from_hex(text).map_err(|_| KeyError::NotPublicKey)?;
        point(&bytes).map(|_| PublicKey(bytes))
    }
}

written_as_text!(PublicKey);

/// A player's name and secret key. The secret is zeroed when this is dropped.
pub struct Key {
    name: String,
    signing: SigningKey,
}

impl Key {
    /// A key from 32 random bytes.
    pub fn new(name: &str, secret: &[u8; 32]) -> Result<Key, KeyError> {
        let name = text::plain(name);
        check_name(&name)?;
        Ok(Key { name, signing: SigningKey::from_bytes(secret) })
    }

    /// Reads the decoded text of a key file.
    pub fn from_file_text(file: &str) -> Result<Key, KeyError> {
        toml_text::within_limits(file).map_err(|_| KeyError::NotKeyFile)?;
        let mut table: toml::Table = file.parse().map_err(|_| KeyError::NotKeyFile)?;
        let mut take = |field| match table.remove(field) {
            Some(toml::Value::String(value)) => Ok(Zeroizing::new(value)),
            _ => Err(KeyError::NotKeyFile),
        };
        let (mut secret, public, name) = (take("secret")?, take("public")?, take("name")?);
        if !table.is_empty() {
            return Err(KeyError::NotKeyFile);
        }
        secret.make_ascii_lowercase();
        let secret = Zeroizing::new(from_hex(secret.trim()).map_err(|_| KeyError::Damaged)?);
        let key = Key::new(&name, &secret)?;
        let matches = public.trim().eq_ignore_ascii_case(&key.public().to_string());
        matches.then_some(key).ok_or(KeyError::Damaged)
    }

    /// The text of its key file.
    pub fn to_file_text(&self) -> Zeroizing<String> {
        let head = format!(
            "# An adjutant key. Keep a backup, and never send this file to anyone.\n\
             name = {}\npublic = \"{}\"\nsecret = \"",
            toml_text::quoted(&self.name),
            self.public(),
        );
        let secret = Zeroizing::new(hex::encode(self.signing.as_bytes()));
        Zeroizing::new([&head, secret.as_str(), "\"\n"].concat())
    }

    /// The player's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The half that may be shown.
    pub fn public(&self) -> PublicKey {
        PublicKey(self.signing.verifying_key().to_bytes())
    }

    /// Whether some text holds this key's secret, as its file spells it.
    pub fn is_exposed_in(&self, text: &str) -> bool {
        let secret = Zeroizing::new(hex::encode(self.signing.as_bytes()));
        Zeroizing::new(text.to_ascii_lowercase()).contains(secret.as_str())
    }

    /// Whether these bytes are its secret.
    pub fn has_secret(&self, secret: &[u8; 32]) -> bool {
        self.signing.as_bytes() == secret
    }

    /// Signs a digest. The same digest always gets the same signature.
    pub fn sign(&self, digest: &Digest) -> Signature {
        Signature(self.signing.sign(&digest.0).to_bytes())
    }

    /// HMAC-SHA-256 of a message under the secret.
    pub(crate) fn derive(&self, message: &str) -> [u8; 32] {
        hmac(self.signing.as_bytes(), message)
    }
}

/// HMAC-SHA-256.
pub(super) fn hmac(secret: &[u8; 32], message: &str) -> [u8; 32] {
    // HMAC pads a short key with zeros to one block; doing it here leaves no error to handle.
    let mut block = [0; 64];
    block[..32].copy_from_slice(secret);
    let mac = Hmac::<Sha256>::new((&block).into());
    block.zeroize();
    mac.chain_update(message).finalize().into_bytes().into()
}

/// Checks the length of a name. What it holds is made harmless where it is shown.
pub(super) fn check_name(name: &str) -> Result<(), KeyError> {
    let fits = (1..=limits::NAME_CHARS).contains(&name.chars().count());
    fits.then_some(()).ok_or(KeyError::Name)
}
