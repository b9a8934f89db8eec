//! Who sent a request: the two signature schemes, the clock window and nonces.

mod acs3;
mod v1;

use std::time::Duration;

use rostf_stacks::{AccessKey, Service, Timestamp};
use secrecy::ExposeSecret;

use crate::rpc::{ApiError, Request};

/// How far a request's time may be from the server's.
const CLOCK_WINDOW: Duration = Duration::from_mins(15);
/// A request dated ahead stays valid for two windows, and its nonce must outlast it.
const NONCE_MEMORY: Duration = Duration::from_mins(31);

/// What a request says of its signing.
struct Claim<'a> {
    key_id: &'a str,
    signature: &'a str,
    /// The text that a right signature is of.
    signed: String,
    /// Whether a signature is the right one for a text and a secret, in constant time.
    verify: fn(signature: &str, signed: &str, secret: &str) -> bool,
}

/// The key that signed `request`, which is fresh and has not been seen before.
pub(crate) async fn authenticate(
    service: &Service,
    request: &Request,
) -> Result<AccessKey, ApiError> {
    let claim = if request.is_acs3() {
        acs3::claim(request)?
    } else {
        v1::claim(request)?
    };
    let nonce = request.common("x-acs-signature-nonce", "SignatureNonce")?;
    check_time(request.common("x-acs-date", "Timestamp")?, Timestamp::now())?;
    let Some(key) = service.access_key(claim.key_id).await? else {
        return Err(ApiError::not_found(
            "InvalidAccessKeyId.NotFound",
            "There is no access key with this id.",
        ));
    };
    if !(claim.verify)(claim.signature, &claim.signed, key.secret.expose_secret()) {
        // The legacy Python SDK splits this at its first colon, and crashes if there is none.
        let message = format!(
            "The signature does not match. The server's string to sign is:{}",
            claim.signed
        );
        return Err(ApiError::bad_request("SignatureDoesNotMatch", message));
    }
    if key.revoked_at.is_some() {
        return Err(ApiError::bad_request(
            "InvalidAccessKeyId.Inactive",
            "This access key is revoked.",
        ));
    }
    if !service.spend_nonce(&key, nonce, NONCE_MEMORY).await? {
        return Err(ApiError::bad_request(
            "SignatureNonceUsed",
            "This nonce has been used before.",
        ));
    }
    Ok(key)
}

fn check_time(text: &str, now: Timestamp) -> Result<(), ApiError> {
    let Some(time) = text
        .parse::<Timestamp>()
        .ok()
        .filter(|_| text.ends_with('Z'))
    else {
        return Err(ApiError::bad_request(
            "InvalidTimeStamp.Format",
            "The time must look like 2026-01-31T08:00:00Z.",
        ));
    };
    if Duration::from_millis(time.millis().abs_diff(now.millis())) > CLOCK_WINDOW {
        let message =
            format!("The request's time is over 15 minutes from the server's, which is {now}Z.");
        return Err(ApiError::bad_request("InvalidTimeStamp.Expired", message));
    }
    Ok(())
}

fn incomplete(message: impl Into<String>) -> ApiError {
    ApiError::bad_request("IncompleteSignature", message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_window_is_fifteen_minutes_each_way() {
        let now = "2026-01-01T12:00:00Z".parse().unwrap();
        let accepts = |time| check_time(&format!("2026-01-01T{time}"), now).is_ok();
        assert!(accepts("11:45:00Z") && accepts("12:15:00Z"));
        assert!(!accepts("11:44:59Z") && !accepts("12:15:01Z") && !accepts("12:00:00"));
    }
}
