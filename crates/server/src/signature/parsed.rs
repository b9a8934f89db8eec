//! What the parsers of both signature schemes return.

use crate::rpc::ApiError;

/// The signature of a request, before it has been verified.
pub(super) struct ParsedSignature<'a> {
    pub(super) key_id: &'a str,
    pub(super) value: &'a str,
    /// The text that the client must have signed. The server computes it from the request.
    pub(super) string_to_sign: String,
    /// The scheme's verification function, which compares in constant time.
    pub(super) verify: fn(signature: &str, string_to_sign: &str, secret: &str) -> bool,
}

pub(super) fn incomplete_signature(message: impl Into<String>) -> ApiError {
    ApiError::bad_request("IncompleteSignature", message)
}
