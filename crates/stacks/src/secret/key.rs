//! The key that seals a database.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::{ExposeSecret, SecretBox, SecretString};
use sha2::{Digest, Sha256};

use crate::model::{Error, Result, random_bytes};

pub(crate) type KeyId = [u8; 8];

pub(crate) struct SealingKey(SecretBox<[u8; 32]>);

impl SealingKey {
    pub(crate) fn random() -> Self {
        Self(SecretBox::new(Box::new(random_bytes())))
    }

    /// Reads a key in base64. `origin` says where the text came from, for the error message.
    pub(crate) fn parse(text: &SecretString, origin: &str) -> Result<Self> {
        let bytes = STANDARD.decode(text.expose_secret().trim()).ok();
        match bytes.and_then(|bytes| Box::<[u8; 32]>::try_from(bytes).ok()) {
            Some(bytes) => Ok(Self(SecretBox::new(bytes))),
            None => Err(Error::Settings(format!(
                "{origin} must hold 32 bytes in base64, as `openssl rand -base64 32` prints them"
            ))),
        }
    }

    /// The content of a key file.
    pub(crate) fn text(&self) -> SecretString {
        format!("{}\n", STANDARD.encode(self.bytes())).into()
    }

    pub(super) fn bytes(&self) -> &[u8; 32] {
        self.0.expose_secret()
    }

    /// An id that distinguishes keys without revealing them.
    pub(super) fn binary_id(&self) -> KeyId {
        let digest = Sha256::new()
            .chain_update("rostf key id")
            .chain_update(self.bytes())
            .finalize();
        std::array::from_fn(|index| digest[index])
    }

    /// The id in hexadecimal, as the database records it and as messages show it.
    pub(crate) fn id(&self) -> String {
        hex::encode(self.binary_id())
    }
}
