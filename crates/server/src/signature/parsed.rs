//! What the parsers of both signature schemes return.

use rostf_stacks::AccessKey;
use secrecy::ExposeSecret;

use crate::rpc::ApiError;

/// How much of the string to sign an error quotes. The server keeps a response in memory until the
/// client has read it, and this client is not authenticated.
const MAX_QUOTED_CHARS: usize = 32 << 10;

/// The signature of a request, before it has been verified.
pub(super) struct ParsedSignature<'a> {
    pub(super) key_id: &'a str,
    pub(super) value: &'a str,
    /// Computes the text that the client must have signed. The text can be five times as long as
    /// the request, so it is computed only when the key is known.
    pub(super) string_to_sign: Box<dyn Fn() -> String + Send + Sync + 'a>,
    /// The scheme's verification function, which compares in constant time.
    pub(super) verify: fn(signature: &str, string_to_sign: &str, secret: &str) -> bool,
}

impl ParsedSignature<'_> {
    /// Fails unless the request was signed with `key`.
    pub(super) fn check(&self, key: &AccessKey) -> Result<(), ApiError> {
        let signed = (self.string_to_sign)();
        if (self.verify)(self.value, &signed, key.secret.expose_secret()) {
            return Ok(());
        }
        // The legacy Python SDK splits this message at its first colon, and crashes if there is no
        // colon.
        let message = format!(
            "The signature does not match. The server's string to sign is:\
             {signed:.MAX_QUOTED_CHARS$}"
        );
        Err(ApiError::bad_request("SignatureDoesNotMatch", message))
    }
}

pub(super) fn incomplete_signature(message: impl Into<String>) -> ApiError {
    ApiError::bad_request("IncompleteSignature", message)
}
