//! XChaCha20-Poly1305 behind functions that are not generic.
//!
//! Rust compiles generic code in the crate that uses it. In `rostf-stacks`, which the release
//! profile optimises for size, the cipher's inner loops would not be inlined. This crate is small
//! enough to be optimised fully.
//!
//! This crate is internal to the `rostf` binary and has no stable interface.

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead as _, KeyInit, Payload};

/// A value that must never be used twice with one key. It is long enough to be chosen at random.
pub type Nonce = [u8; 24];

/// Authenticated encryption with associated data (AEAD), with one key.
pub struct Aead(XChaCha20Poly1305);

impl Aead {
    /// The cipher for `key`.
    pub fn new(key: &[u8; 32]) -> Self {
        Self(XChaCha20Poly1305::new(key.into()))
    }

    /// The ciphertext of `content`, followed by its authentication tag.
    #[inline(never)]
    pub fn encrypt(&self, nonce: &Nonce, associated_data: &[u8], content: &[u8]) -> Vec<u8> {
        let payload = Payload {
            msg: content,
            aad: associated_data,
        };
        let ciphertext = self.0.encrypt(nonce.into(), payload);
        ciphertext.expect("the content is under 256 GiB")
    }

    /// The content, or `None` if any input differs from the one that was used to encrypt it.
    #[inline(never)]
    pub fn decrypt(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        ciphertext: &[u8],
    ) -> Option<Vec<u8>> {
        let payload = Payload {
            msg: ciphertext,
            aad: associated_data,
        };
        self.0.decrypt(nonce.into(), payload).ok()
    }
}
