use sha2::{Digest, Sha256};

use super::Value;

/// What a made-up value is derived from. The same seed gives the same value on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Seed([u8; 32]);

impl Seed {
    pub(crate) fn of(text: &str) -> Self {
        Self([0; 32]).and(text)
    }

    pub(crate) fn and(self, text: &str) -> Self {
        self.and_bytes(text.as_bytes())
    }

    pub(crate) fn and_value(self, value: &Value) -> Self {
        self.and_bytes(&value.encode())
    }

    fn and_bytes(self, bytes: &[u8]) -> Self {
        Self(
            Sha256::new_with_prefix(self.0)
                .chain_update(bytes)
                .finalize()
                .into(),
        )
    }

    pub(super) fn bytes(self) -> [u8; 32] {
        self.0
    }

    pub(super) fn hex(self, digits: usize) -> String {
        hex::encode(&self.0[..digits / 2])
    }

    pub(super) fn number(self) -> u64 {
        u64::from_be_bytes(std::array::from_fn(|index| self.0[index]))
    }
}
