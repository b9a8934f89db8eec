//! The digest that identifies a content in stored records and in messages.

use sha2::{Digest, Sha256};

/// The SHA-256 of `content`, in hexadecimal.
pub(crate) fn sha256(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}

/// The start of the [`sha256`] of `text`, for a person to compare.
pub(crate) fn short_digest(text: &str) -> String {
    format!("{:.12}", sha256(text))
}
