//! Sealing: authenticated encryption with XChaCha20-Poly1305.
//!
//! A sealed value is a format byte (1), the key's 8-byte id, a random 24-byte nonce, and the
//! ciphertext of the deflated content. Its [`SealLabel`] is the associated data, so a value that
//! was copied to another row or column cannot be decrypted.

use std::fmt::Display;
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use rostf_cipher::{Aead, Nonce};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::key::{KeyId, SealingKey};
use crate::database::to_json;
use crate::model::{Error, Result, StackId, random_bytes};

const FORMAT: u8 = 1;

/// The column and the row in which a sealed value is stored. The text of a label must never change,
/// or the stored values can no longer be decrypted.
pub(crate) struct SealLabel(String);

impl SealLabel {
    /// `column` is `table.column`, and `row` the row's primary key.
    pub(crate) fn new(column: &str, row: impl Display) -> Self {
        Self(format!("{column}/{row}"))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    fn damaged(&self) -> Error {
        Error::Damaged(format!(
            "the sealed value {} cannot be decrypted with this key",
            self.0
        ))
    }
}

/// Encryption with one key.
struct Cipher {
    aead: Aead,
    key_id: KeyId,
}

impl Cipher {
    fn new(key: &SealingKey) -> Self {
        Self {
            aead: Aead::new(key.bytes()),
            key_id: key.binary_id(),
        }
    }

    fn encrypt(&self, label: &SealLabel, deflated: &[u8]) -> Vec<u8> {
        let nonce: Nonce = random_bytes();
        let ciphertext = self.aead.encrypt(&nonce, label.0.as_bytes(), deflated);
        [&[FORMAT][..], &self.key_id, &nonce, &ciphertext].concat()
    }

    fn decrypt(&self, label: &SealLabel, sealed: &[u8]) -> Option<Vec<u8>> {
        let body = sealed.strip_prefix(&[FORMAT])?.strip_prefix(&self.key_id)?;
        let (nonce, ciphertext): (&Nonce, _) = body.split_first_chunk()?;
        self.aead.decrypt(nonce, label.0.as_bytes(), ciphertext)
    }
}

/// Seals values with the database's key. During a rotation it also opens values that are still
/// sealed with the previous key.
pub(crate) struct Sealer {
    current: Cipher,
    previous: Option<Cipher>,
    /// A hash that has read the key and nothing else.
    keyed_hash: Sha256,
}

impl Sealer {
    pub(crate) fn new(key: &SealingKey) -> Self {
        Self {
            current: Cipher::new(key),
            previous: None,
            keyed_hash: Sha256::new_with_prefix("rostf salt").chain_update(key.bytes()),
        }
    }

    pub(crate) fn with_previous(self, key: &SealingKey) -> Self {
        Self {
            previous: Some(Cipher::new(key)),
            ..self
        }
    }

    /// Random-looking text that is the same for one key and one stack. Without the key, nobody can
    /// compute it.
    pub(crate) fn salt(&self, stack: StackId) -> String {
        let hash = self.keyed_hash.clone().chain_update(stack.to_string());
        hex::encode(hash.finalize())
    }

    pub(crate) fn seal(&self, label: &SealLabel, content: &[u8]) -> Vec<u8> {
        let mut deflated = Vec::new();
        DeflateEncoder::new(content, Compression::fast())
            .read_to_end(&mut deflated)
            .expect("deflating into memory cannot fail");
        self.current.encrypt(label, &deflated)
    }

    pub(crate) fn open(&self, label: &SealLabel, sealed: &[u8]) -> Result<Vec<u8>> {
        let deflated = match self.current.decrypt(label, sealed) {
            Some(deflated) => deflated,
            None => self.decrypt_previous(label, sealed)?,
        };
        let mut content = Vec::new();
        DeflateDecoder::new(&deflated[..])
            .read_to_end(&mut content)
            .map_err(|_| label.damaged())?;
        Ok(content)
    }

    /// The same content sealed with the current key, or `None` if `sealed` already uses that key.
    pub(crate) fn reseal(&self, label: &SealLabel, sealed: &[u8]) -> Result<Option<Vec<u8>>> {
        if self.current.decrypt(label, sealed).is_some() {
            return Ok(None);
        }
        let deflated = self.decrypt_previous(label, sealed)?;
        Ok(Some(self.current.encrypt(label, &deflated)))
    }

    fn decrypt_previous(&self, label: &SealLabel, sealed: &[u8]) -> Result<Vec<u8>> {
        let decrypted = (self.previous.as_ref()).and_then(|cipher| cipher.decrypt(label, sealed));
        decrypted.ok_or_else(|| label.damaged())
    }

    pub(crate) fn seal_json(&self, label: &SealLabel, record: &impl Serialize) -> Vec<u8> {
        self.seal(label, to_json(record).as_bytes())
    }

    pub(crate) fn open_json<T: DeserializeOwned>(
        &self,
        label: &SealLabel,
        sealed: &[u8],
    ) -> Result<T> {
        // The parser's error is discarded, because its message can quote the secret content.
        rostf_engine::json::from_slice(&self.open(label, sealed)?)
            .map_err(|_| Error::Damaged(format!("this rostf cannot read the record {}", label.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealer(letter: &str) -> Sealer {
        let text = format!("{}A=", letter.repeat(42));
        Sealer::new(&SealingKey::parse(&text.into(), "the test").unwrap())
    }

    #[test]
    fn a_value_opens_only_unchanged_with_its_label_and_its_key() {
        let (sealer, other) = (sealer("A"), sealer("B"));
        let label = SealLabel::new("states.content", 1);
        let sealed = sealer.seal(&label, b"hunter2");

        assert_eq!(sealer.open(&label, &sealed).unwrap(), b"hunter2");
        assert_ne!(sealer.seal(&label, b"hunter2"), sealed);
        assert!(
            sealer
                .open(&SealLabel::new("states.content", 2), &sealed)
                .is_err()
        );
        assert!(other.open(&label, &sealed).is_err());
        for index in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[index] ^= 1;
            assert!(
                sealer.open(&label, &changed).is_err(),
                "byte {index} changed"
            );
            assert!(
                sealer.open(&label, &sealed[..index]).is_err(),
                "cut at {index}"
            );
        }
    }
}
