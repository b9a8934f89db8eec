//! The source of all variation in generated values.

use sha2::{Digest, Sha256};

use crate::value::Value;

/// A hash of the inputs from which a value is generated. The same seed gives the same value on
/// every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Seed([u8; 32]);

impl Seed {
    pub(crate) fn new(text: &str) -> Self {
        Self([0; 32]).with(text)
    }

    pub(crate) fn with(self, text: &str) -> Self {
        self.with_bytes(text.as_bytes())
    }

    pub(crate) fn with_value(self, value: &Value) -> Self {
        self.with_bytes(&value.encode())
    }

    fn with_bytes(self, bytes: &[u8]) -> Self {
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

    pub(crate) fn hex(self, digits: usize) -> String {
        hex::encode(&self.0[..digits / 2])
    }

    pub(super) fn number(self) -> u64 {
        u64::from_be_bytes(std::array::from_fn(|index| self.0[index]))
    }
}
