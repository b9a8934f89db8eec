//! Authenticates an API request by its signature, its timestamp and its nonce.

use std::time::Duration;

use rostf_stacks::{AccessKey, Authenticator, NonceOutcome, Timestamp};

use super::{acs3, v1};
use crate::rpc::{ApiError, Request};

/// The maximum difference between the timestamp of a request and the server's clock.
const MAX_CLOCK_SKEW: Duration = Duration::from_mins(15);
/// How long a used nonce is stored. A request dated in the future can stay valid for as long as
/// twice `MAX_CLOCK_SKEW`, and its nonce must be stored for longer than that.
const NONCE_LIFETIME: Duration = Duration::from_mins(31);

/// Returns the access key that signed `request`. Rejects an expired or replayed request.
pub(crate) async fn authenticate(
    authenticator: &Authenticator,
    request: &Request,
) -> Result<AccessKey, ApiError> {
    let signature = if request.is_acs3() {
        acs3::parse(request)?
    } else {
        v1::parse(request)?
    };
    let nonce = request.common_parameter("x-acs-signature-nonce", "SignatureNonce")?;
    check_timestamp(
        request.common_parameter("x-acs-date", "Timestamp")?,
        Timestamp::now(),
    )?;
    let Some(key) = authenticator.key(signature.key_id).await? else {
        return Err(ApiError::not_found(
            "InvalidAccessKeyId.NotFound",
            "There is no access key with this id.",
        ));
    };
    signature.check(&key)?;
    match authenticator.use_nonce(&key, nonce, NONCE_LIFETIME).await? {
        NonceOutcome::Accepted => {}
        NonceOutcome::KeyRevoked => {
            let message = "This access key is revoked.";
            return Err(ApiError::bad_request(
                "InvalidAccessKeyId.Inactive",
                message,
            ));
        }
        NonceOutcome::Replayed => {
            let message = "This nonce has been used before.";
            return Err(ApiError::bad_request("SignatureNonceUsed", message));
        }
    }
    if let Some(activity) = &request.activity {
        activity.record_authentication();
    }
    Ok(key)
}

fn check_timestamp(text: &str, now: Timestamp) -> Result<(), ApiError> {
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
    if Duration::from_millis(time.millis().abs_diff(now.millis())) > MAX_CLOCK_SKEW {
        let message =
            format!("The request's time is over 15 minutes from the server's, which is {now}Z.");
        return Err(ApiError::bad_request("InvalidTimeStamp.Expired", message));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_window_is_fifteen_minutes_each_way() {
        let now = "2026-01-01T12:00:00Z".parse().unwrap();
        let accepts = |time| check_timestamp(&format!("2026-01-01T{time}"), now).is_ok();
        assert!(accepts("11:45:00Z") && accepts("12:15:00Z"));
        assert!(!accepts("11:44:59Z") && !accepts("12:15:01Z") && !accepts("12:00:00"));
    }
}
