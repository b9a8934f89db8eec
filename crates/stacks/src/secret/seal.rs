//! Sealing with XChaCha20-Poly1305.
//!
//! A sealed value is a format byte (1), the key's 8-byte id, a random 24-byte nonce, and the
//! ciphertext of the deflated content. Its [`Place`] is the associated data, so a value that was
//! copied to another row or column does not open.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use secrecy::SecretString;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::{Key, KeyId};
use crate::database::{Database, to_json};
use crate::{Error, Result};

const FORMAT: u8 = 1;

type Nonce = [u8; 24];

/// Where a sealed value belongs.
pub(crate) struct Place(String);

impl Place {
    /// `column` is `table.column`, and `row` the row's primary key.
    pub(crate) fn new(column: &str, row: impl Display) -> Self {
        Self(format!("{column}/{row}"))
    }

    fn damaged(&self) -> Error {
        Error::Damaged(format!(
            "the sealed value {} does not open with this key",
            self.0
        ))
    }
}

pub(crate) struct Sealer {
    cipher: XChaCha20Poly1305,
    key_id: KeyId,
}

impl Sealer {
    pub(crate) async fn load(
        database: &Database,
        home: &Path,
        key: Option<&SecretString>,
    ) -> Result<Self> {
        Ok(Self::new(&Key::load(database, home, key).await?))
    }

    fn new(key: &Key) -> Self {
        Self {
            cipher: XChaCha20Poly1305::new(key.bytes().into()),
            key_id: key.id(),
        }
    }

    pub(crate) fn seal(&self, place: &Place, content: &[u8]) -> Vec<u8> {
        let mut nonce = Nonce::default();
        getrandom::fill(&mut nonce).expect("the operating system has a random source");
        let mut deflated = Vec::new();
        DeflateEncoder::new(content, Compression::fast())
            .read_to_end(&mut deflated)
            .expect("deflating into memory cannot fail");
        let payload = Payload {
            msg: &deflated,
            aad: place.0.as_bytes(),
        };
        let ciphertext = self
            .cipher
            .encrypt(&nonce.into(), payload)
            .expect("it is under 256 GiB");
        [&[FORMAT][..], &self.key_id, &nonce, &ciphertext].concat()
    }

    pub(crate) fn open(&self, place: &Place, sealed: &[u8]) -> Result<Vec<u8>> {
        let open = || {
            let body = sealed.strip_prefix(&[FORMAT])?.strip_prefix(&self.key_id)?;
            let (nonce, ciphertext): (&Nonce, _) = body.split_first_chunk()?;
            let payload = Payload {
                msg: ciphertext,
                aad: place.0.as_bytes(),
            };
            let deflated = self.cipher.decrypt(nonce.into(), payload).ok()?;
            let mut content = Vec::new();
            DeflateDecoder::new(&deflated[..])
                .read_to_end(&mut content)
                .ok()?;
            Some(content)
        };
        open().ok_or_else(|| place.damaged())
    }

    pub(crate) fn seal_json(&self, place: &Place, record: &impl Serialize) -> Vec<u8> {
        self.seal(place, to_json(record).as_bytes())
    }

    pub(crate) fn open_json<T: DeserializeOwned>(&self, place: &Place, sealed: &[u8]) -> Result<T> {
        // The parser's message is dropped: it can quote the content.
        serde_json::from_slice(&self.open(place, sealed)?)
            .map_err(|_| Error::Damaged(format!("this rostf cannot read the record {}", place.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealer(letter: &str) -> Sealer {
        let text = format!("{}A=", letter.repeat(42));
        Sealer::new(&Key::parse(&text.into(), "the test").unwrap())
    }

    #[test]
    fn a_value_opens_only_whole_in_its_place_and_with_its_key() {
        let (sealer, other) = (sealer("A"), sealer("B"));
        let place = Place::new("states.content", 1);
        let sealed = sealer.seal(&place, b"hunter2");

        assert_eq!(sealer.open(&place, &sealed).unwrap(), b"hunter2");
        assert_ne!(sealer.seal(&place, b"hunter2"), sealed);
        assert!(
            sealer
                .open(&Place::new("states.content", 2), &sealed)
                .is_err()
        );
        assert!(other.open(&place, &sealed).is_err());
        for index in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[index] ^= 1;
            assert!(
                sealer.open(&place, &changed).is_err(),
                "byte {index} changed"
            );
            assert!(
                sealer.open(&place, &sealed[..index]).is_err(),
                "cut at {index}"
            );
        }
    }
}
