//! Client tokens, with which a caller can repeat a request without repeating its effect.

use sha2::{Digest, Sha256};

use super::error::{Error, Result};
use super::id::ChangeSetId;
use super::operation::StartedOperation;

/// The token that a caller gives one request, with a hash of the request's parameters.
#[derive(Clone)]
pub struct ClientToken {
    pub(crate) action: &'static str,
    pub(crate) token: String,
    pub(crate) fingerprint: Vec<u8>,
}

impl ClientToken {
    /// The token of a request for `action`. The caller must always pass `parameters` in the same
    /// order.
    pub fn new<'a>(
        action: &'static str,
        token: &str,
        parameters: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if !(1..=64).contains(&token.len()) || !token.chars().all(allowed) {
            return Err(Error::Invalid(
                "a client token has 1 to 64 ASCII letters, digits, `-` and `_`".into(),
            ));
        }
        let parameters = serde_json::json!(parameters.collect::<Vec<_>>());
        let fingerprint = Sha256::digest(parameters.to_string()).to_vec();
        Ok(Self {
            action,
            token: token.into(),
            fingerprint,
        })
    }
}

/// The operation that an accepted request started.
#[derive(Clone, Copy, Debug)]
pub struct AcceptedRequest {
    pub started: StartedOperation,
    /// The change set that the operation plans or executes.
    pub change_set: Option<ChangeSetId>,
}

impl From<StartedOperation> for AcceptedRequest {
    fn from(started: StartedOperation) -> Self {
        Self {
            started,
            change_set: None,
        }
    }
}
