//! Decides which failed requests are tried again, and how long to wait first.

use std::io::ErrorKind;
use std::thread;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use ureq::http::Response;
use ureq::{Body, Error, Timeout};

use super::urls::redact;
use crate::http::proxy_for;
use crate::install::error::FetchError;
use crate::install::progress::Reporter;

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(200))
    .with_max_times(4)
    .with_jitter();
const MAX_RETRY_AFTER_SECONDS: u32 = 30;

/// One failed attempt at a request.
pub(super) struct AttemptError {
    pub(super) error: FetchError,
    /// The least number of seconds to wait before another attempt. `None` if that would not help.
    retry_after: Option<u32>,
}

impl AttemptError {
    pub(super) fn transient(error: FetchError) -> Self {
        Self {
            error,
            retry_after: Some(0),
        }
    }

    /// The server answered with an error status.
    pub(super) fn from_status(url: &str, response: &Response<Body>) -> Self {
        let answer = format!("{} answers {}", redact(url), response.status());
        match response.status().as_u16() {
            401 | 403 => FetchError::Refused(answer).into(),
            404 | 410 => FetchError::NotFound(answer).into(),
            408 | 429 | 500 | 502.. => {
                let header = response.headers().get("retry-after");
                let seconds = header.and_then(|value| value.to_str().ok()?.parse().ok());
                Self {
                    error: FetchError::Failed(answer),
                    retry_after: Some(seconds.unwrap_or(0).min(MAX_RETRY_AFTER_SECONDS)),
                }
            }
            _ => FetchError::Failed(answer).into(),
        }
    }

    /// The request got no response. A connection that was established and then broke is retried. A
    /// failure to connect is not: the host is usually blocked, so the next source should be tried
    /// without delay.
    pub(super) fn from_transport(url: &str, error: &Error) -> Self {
        let is_transient = match error {
            Error::Io(error) => matches!(
                error.kind(),
                ErrorKind::ConnectionReset
                    | ErrorKind::ConnectionAborted
                    | ErrorKind::BrokenPipe
                    | ErrorKind::UnexpectedEof
            ),
            Error::Timeout(phase) => !matches!(phase, Timeout::Resolve | Timeout::Connect),
            _ => false,
        };
        // ureq's messages for the first two errors contain the whole URL, which may include
        // secrets.
        let cause = match error {
            Error::RequireHttpsOnly(to) => format!("{} does not use HTTPS", redact(to)),
            Error::BadUri(_) => "it is not a valid URL".to_owned(),
            Error::Other(cause) => cause.to_string(),
            Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        };
        let route = match proxy_for(url) {
            Ok(Some(proxy)) => format!(" through the proxy {proxy}"),
            Ok(None) | Err(_) => String::new(),
        };
        let reason = format!("{} cannot be reached{route}: {cause}", redact(url));
        Self {
            error: FetchError::Unreachable(reason),
            retry_after: is_transient.then_some(0),
        }
    }
}

impl From<FetchError> for AttemptError {
    fn from(error: FetchError) -> Self {
        Self {
            error,
            retry_after: None,
        }
    }
}

/// The attempts that one request has left.
pub(super) struct Retries(ExponentialBackoff);

impl Retries {
    pub(super) fn new() -> Self {
        Self(BACKOFF.build())
    }

    /// Sleeps until the next attempt. Returns the error if the request must not be retried.
    pub(super) fn wait(
        &mut self,
        failure: AttemptError,
        reporter: &Reporter,
    ) -> Result<(), FetchError> {
        let Some((requested, backoff)) = failure.retry_after.zip(self.0.next()) else {
            return Err(failure.error);
        };
        reporter.retrying(failure.error.to_string());
        thread::sleep(Duration::from_secs(requested.into()).max(backoff));
        Ok(())
    }
}
