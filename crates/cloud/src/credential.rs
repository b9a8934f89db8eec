//! One whole credential: an AccessKey pair, with its security token if it is temporary.

use std::time::Duration;

use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

/// The time that `lasts` adds to a token's remaining time, because the local clock may be ahead of
/// the cloud's clock.
const CLOCK_TOLERANCE: Duration = Duration::from_secs(60);

/// An AccessKey pair that signs requests. Its secret parts do not print.
#[derive(Clone, Debug)]
pub struct Credential {
    pub(crate) key_id: String,
    pub(crate) secret: SecretString,
    /// `Some` for a temporary credential, and `None` for a long-term key.
    pub(crate) token: Option<SecretString>,
    /// `None` for a long-term key, and for a token whose source does not say when it expires.
    pub(crate) expires_at: Option<Timestamp>,
}

impl Credential {
    pub(crate) fn new(key_id: &str, secret: &str, token: Option<&str>) -> Self {
        Self {
            key_id: key_id.to_owned(),
            secret: secret.into(),
            token: token.map(Into::into),
            expires_at: None,
        }
    }

    /// The AccessKey ID, which is not secret.
    pub fn key_id(&self) -> &str {
        &self.key_id
    }

    /// When the security token expires, if that is known.
    pub fn expires_at(&self) -> Option<Timestamp> {
        self.expires_at
    }

    /// The time until the security token expires, if that is known.
    pub fn time_left(&self) -> Option<Duration> {
        let left = self.expires_at?.duration_since(Timestamp::now());
        Some(left.try_into().unwrap_or_default())
    }

    /// Whether the credential is known to stay valid for `duration` from now. A credential that
    /// expires at most `CLOCK_TOLERANCE` too early also counts, because the local clock may be
    /// ahead.
    pub fn lasts(&self, duration: Duration) -> bool {
        match self.time_left() {
            Some(left) => left + CLOCK_TOLERANCE >= duration,
            None => self.token.is_none(),
        }
    }

    /// The values that must be masked wherever text is shown or stored.
    pub fn secrets(&self) -> impl Iterator<Item = String> {
        let secrets = [&self.secret].into_iter().chain(&self.token);
        secrets.map(|secret| secret.expose_secret().to_owned())
    }
}

/// A temporary credential as STS, CloudSSO, a credentials URI and the ECS metadata service send it.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct IssuedCredential {
    access_key_id: String,
    access_key_secret: String,
    security_token: Option<String>,
    expiration: Option<String>,
}

impl IssuedCredential {
    /// The error says what is wrong with the answer, and quotes none of it.
    pub(crate) fn into_credential(self) -> Result<Credential, &'static str> {
        if self.access_key_id.is_empty() || self.access_key_secret.is_empty() {
            return Err("its AccessKeyId or AccessKeySecret is empty");
        }
        let token = self.security_token.filter(|token| !token.is_empty());
        let expiration = self.expiration.filter(|time| !time.is_empty());
        Ok(Credential {
            expires_at: expiration
                .map(|time| time.parse())
                .transpose()
                .map_err(|_| "its Expiration is not a time such as 2030-01-01T00:00:00Z")?,
            ..Credential::new(
                &self.access_key_id,
                &self.access_key_secret,
                token.as_deref(),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn only_a_long_term_key_or_a_token_with_a_late_expiry_lasts() {
        assert!(Credential::new("id", "secret", None).lasts(HOUR * 24));
        let mut temporary = Credential::new("id", "secret", Some("token"));
        assert!(!temporary.lasts(HOUR), "its expiry is unknown");
        temporary.expires_at = Some(Timestamp::now() + HOUR);
        assert!(temporary.lasts(HOUR));
        assert!(!temporary.lasts(HOUR * 2));
    }

    #[test]
    fn debug_output_has_no_secret() {
        let text = format!("{:?}", Credential::new("id", "CANARY", Some("CANARY")));
        assert!(!text.contains("CANARY"), "{text}");
    }
}
