//! A thread that gets a new security token before the current one expires.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use rostf_cloud::{Credential, CredentialError};

use super::access::ResolvedCredential;
use crate::model::Result;

const MIN_INTERVAL: Duration = Duration::from_secs(2);

/// The interval for a token that has expired, or whose source does not say when it expires.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);

/// How often the wall clock is read. Timers stop while a machine sleeps, but a token still expires.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The renewal thread, which ends when this value is dropped.
///
/// A renewal can wait for the network for a long time. On its own thread, it cannot delay the
/// cancellation of the operation or the recording of its state.
pub(super) struct Renewal {
    results: Receiver<Result<Credential, CredentialError>>,
    _keep_running: Sender<()>,
}

impl Renewal {
    /// Starts the thread. It requests each new token with the duration `lifetime`.
    pub(super) fn start(mut current: ResolvedCredential, lifetime: Duration) -> io::Result<Self> {
        let (sender, results) = mpsc::channel();
        let (keep_running, running) = mpsc::channel();
        let renew = move || {
            let mut due = SystemTime::now() + interval(current.credential.time_left());
            while running.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if SystemTime::now() < due {
                    continue;
                }
                let result = current.resolver.resolve(lifetime);
                if let Ok(credential) = &result {
                    current.credential = credential.clone();
                }
                due = SystemTime::now() + interval(current.credential.time_left());
                // This fails only if the operation has just ended.
                let _ = sender.send(result);
            }
        };
        thread::Builder::new().name("renewal".into()).spawn(renew)?;
        Ok(Self {
            results,
            _keep_running: keep_running,
        })
    }

    /// The result of a renewal that has happened since the last call. It does not block.
    pub(super) fn poll(&self) -> Option<Result<Credential, CredentialError>> {
        self.results.try_recv().ok()
    }
}

/// The time until the next renewal. It is half of the token's remaining time, so that a failed
/// renewal is retried several times before the token expires.
fn interval(time_left: Option<Duration>) -> Duration {
    match time_left {
        Some(left) if !left.is_zero() => (left / 2).max(MIN_INTERVAL),
        _ => DEFAULT_INTERVAL,
    }
}
