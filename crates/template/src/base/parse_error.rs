//! What the values that are written as one piece of text have in common.

/// How many characters of the text an error keeps.
const MAX_QUOTED: usize = 200;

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
            text: text.chars().take(MAX_QUOTED).collect(),
            expected,
            reason,
        }
    }
}

/// Serialises a type through `Display` and deserialises it through `FromStr`, so that stored
/// values are validated like typed ones.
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
