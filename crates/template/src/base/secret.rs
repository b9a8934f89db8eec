//! Values that must not be shown.

use std::fmt;

use serde_json::Value;

/// The text that is shown in place of a secret value.
pub const MASK: &str = "******";

/// Whether `value` is [`MASK`], or has it as an item, an attribute or a key at any depth.
pub(crate) fn contains_mask(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(contains_mask),
        Value::Object(entries) => entries.contains_key(MASK) || entries.values().any(contains_mask),
        scalar => scalar == MASK,
    }
}

/// A secret value. `Debug` prints a mask and there is no `Serialize`, so code can read the value
/// only by calling [`Secret::expose`].
#[derive(Clone, PartialEq, Eq)]
pub struct Secret<T>(T);

impl<T> Secret<T> {
    /// Wraps a value.
    pub fn new(value: T) -> Self {
        Self(value)
    }

    /// Returns the unmasked value.
    pub fn expose(&self) -> &T {
        &self.0
    }
}

impl<T> From<T> for Secret<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}
