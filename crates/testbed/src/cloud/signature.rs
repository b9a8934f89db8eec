//! Verifies HMAC-SHA1 (version 1.0) signatures.
//!
//! This shares no code with rostf's signer, so that a mistake in that signer makes tests fail.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use super::api::{ApiError, Call};

pub(super) fn verify(method: &str, call: &Call, secret: &str) -> Result<(), ApiError> {
    for name in ["Version", "Timestamp", "SignatureNonce"] {
        call.required(name)?;
    }
    if call.required("SignatureMethod")? != "HMAC-SHA1" {
        let message = "The mock cloud supports only HMAC-SHA1.";
        return Err(ApiError::new(400, "InvalidSignatureMethod", message));
    }
    let pairs: Vec<_> = (call.parameters.iter())
        .filter(|(name, _)| *name != "Signature")
        .map(|(name, value)| format!("{}={}", escape(name), escape(value)))
        .collect();
    let string_to_sign = format!("{method}&%2F&{}", escape(&pairs.join("&")));

    let mut mac = Hmac::<Sha1>::new_from_slice(format!("{secret}&").as_bytes())
        .expect("HMAC accepts a key of any length");
    mac.update(string_to_sign.as_bytes());
    if STANDARD.encode(mac.finalize().into_bytes()) == call.required("Signature")? {
        return Ok(());
    }
    // The SDKs look for the words before the colon. Like the real message, this one contains the
    // security token, percent-encoded twice.
    let message = format!("The signature is wrong. server string to sign is:{string_to_sign}");
    Err(ApiError::new(400, "SignatureDoesNotMatch", &message))
}

/// Percent-encodes everything except the unreserved characters of RFC 3986.
fn escape(text: &str) -> String {
    let escape_byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(escape_byte).collect()
}
