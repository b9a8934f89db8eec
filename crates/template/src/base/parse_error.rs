//! Parsing and serialization shared by the types that are written as one string, such as versions
//! and addresses.

/// The number of characters of the invalid text that an error quotes.
const MAX_QUOTED_CHARS: usize = 200;

/// Text that is not a well-formed name, address or version.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not {expected}: {reason}")]
pub struct ParseError {
    text: String,
    expected: &'static str,
    reason: &'static str,
}

impl ParseError {
    pub(crate) fn new(text: &str, expected: &'static str, reason: &'static str) -> Self {
        Self {
            text: text.chars().take(MAX_QUOTED_CHARS).collect(),
            expected,
            reason,
        }
    }
}

/// Implements `Serialize` with `Display` and `Deserialize` with `FromStr`, so that stored values
/// are validated in the same way as user input.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(from)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use serde_as_text;
