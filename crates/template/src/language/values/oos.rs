//! References to the OOS parameter store.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::secret::MASK;

/// A reference to an entry of the parameter store.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OosReference {
    /// The entry's name.
    pub name: String,
    /// The entry's version. `None` means the latest.
    pub version: Option<u32>,
    /// Whether it is an encrypted entry.
    pub secret: bool,
}

/// The content of a parameter store entry.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum OosValue {
    /// A `String`, or a decrypted secret.
    String(String),
    /// A `StringList`.
    StringList(Vec<String>),
}

/// The entries that were looked up for one operation.
pub type OosValues = BTreeMap<OosReference, OosValue>;

impl OosReference {
    /// Parses `name` or `name:3`. The error text completes the sentence "the value …".
    pub(crate) fn parse(text: &str, secret: bool) -> Result<Self, String> {
        let max_length = if secret { 180 } else { 200 };
        let (name, version) = match text.split_once(':') {
            Some((name, version)) => (name, Some(version.parse::<std::num::NonZeroU32>())),
            None => (text, None),
        };
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_/".contains(&byte);
        match version.transpose() {
            Ok(version)
                if (1..=max_length).contains(&name.len()) && name.bytes().all(is_allowed) =>
            {
                Ok(Self {
                    name: name.to_owned(),
                    version: version.map(u32::from),
                    secret,
                })
            }
            _ => {
                Err("must name an entry of the parameter store, as `name` or `name:version`".into())
            }
        }
    }
}

impl fmt::Display for OosReference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version {
            Some(version) => write!(formatter, "{}:{version}", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}

impl fmt::Debug for OosValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}
