//! A player's files under his key, for a place where others may read and write.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use zeroize::Zeroizing;

use super::key::hmac;
use super::{Digest, Key};

const NONCE_BYTES: usize = 12;

/// Seals files with ChaCha20-Poly1305. What it has sealed is stored, so this never changes.
pub struct Vault {
    cipher: ChaCha20Poly1305,
    nonce_key: Zeroizing<[u8; 32]>,
}

impl Vault {
    /// The one vault of a key.
    pub fn of(key: &Key) -> Vault {
        let secret = Zeroizing::new(key.derive("adjutant/1/vault"));
        Vault {
            cipher: ChaCha20Poly1305::new((&*secret).into()),
            nonce_key: Zeroizing::new(key.derive("adjutant/1/vault-nonce")),
        }
    }

    /// A nonce and then the ciphertext, which opens under that name alone. As with every nonce
    /// here, it is an HMAC of what it goes with.
    pub fn seal(&self, name: &str, content: &[u8]) -> Option<Vec<u8>> {
        let nonce = hmac(&self.nonce_key, &format!("{} {name}", Digest::of(content)));
        let (nonce, payload) =
            (&nonce[..NONCE_BYTES], Payload { msg: content, aad: name.as_bytes() });
        Some([nonce, &self.cipher.encrypt(nonce.into(), payload).ok()?].concat())
    }

    /// The content; none if it was altered, renamed or sealed under another key.
    pub fn open(&self, name: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = sealed.split_at_checked(NONCE_BYTES)?;
        self.cipher.decrypt(nonce.into(), Payload { msg, aad: name.as_bytes() }).ok()
    }
}
