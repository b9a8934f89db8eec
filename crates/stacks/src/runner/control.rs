//! Decides when a running engine must stop: on cancellation, shutdown, timeout or loss of the
//! lease.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::model::CancelMode;

/// Why an engine must stop. The variants are ordered from least to most urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StopReason {
    Cancelled,
    Shutdown,
    TimedOut(Duration),
    CancelledQuickly,
    LeaseLost,
}

impl StopReason {
    /// How long the engine has to save its state before it is killed. With `None`, it is never
    /// killed.
    fn grace_period(self) -> Option<Duration> {
        match self {
            Self::Cancelled | Self::Shutdown => None,
            Self::TimedOut(_) => Some(Duration::from_secs(120)),
            Self::CancelledQuickly => Some(Duration::from_secs(5)),
            Self::LeaseLost => Some(Duration::from_secs(2)),
        }
    }

    pub(crate) fn reason(self) -> String {
        match self {
            Self::Cancelled | Self::CancelledQuickly => "The operation was cancelled.".into(),
            Self::Shutdown => "The operation was stopped because its worker shut down.".into(),
            Self::TimedOut(limit) => {
                let limit = jiff::SignedDuration::try_from(limit).unwrap_or_default();
                format!("The operation timed out after {limit:#}.")
            }
            Self::LeaseLost => "The worker could not renew its lease on the operation.".into(),
        }
    }
}

impl From<CancelMode> for StopReason {
    fn from(cancel: CancelMode) -> Self {
        match cancel {
            CancelMode::Safe => Self::Cancelled,
            CancelMode::Quick => Self::CancelledQuickly,
        }
    }
}

/// The stop requests and deadlines of one operation. The thread that runs the engine reads them,
/// and other tasks set them.
#[derive(Default)]
pub(crate) struct StopControl(Mutex<StopState>);

#[derive(Default)]
struct StopState {
    stop: Option<(StopReason, Instant)>,
    timeout: Option<(Instant, Duration)>,
    /// When the engine must begin to stop, so that it has exited before the lease expires.
    lease_deadline: Option<Instant>,
}

impl StopControl {
    fn state(&self) -> MutexGuard<'_, StopState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn request(&self, stop: StopReason) {
        let mut state = self.state();
        if state.stop.is_none_or(|(earlier, _)| earlier < stop) {
            state.stop = Some((stop, Instant::now()));
        }
    }

    pub(crate) fn time_out_after(&self, limit: Duration) {
        self.state().timeout = Some((Instant::now(), limit));
    }

    pub(crate) fn set_lease_deadline(&self, moment: Instant) {
        self.state().lease_deadline = Some(moment);
    }

    /// How long the engine may run if the lease is not renewed. `None` if there is no such limit.
    pub(crate) fn lease_remaining(&self) -> Option<Duration> {
        self.state()
            .lease_deadline
            .map(|until| until.saturating_duration_since(Instant::now()))
    }

    /// The reason why the engine must stop now, or `None` if it may continue.
    pub(crate) fn stop(&self) -> Option<StopReason> {
        let timeout = self.state().timeout;
        if let Some((_, limit)) = timeout.filter(|(start, limit)| start.elapsed() >= *limit) {
            self.request(StopReason::TimedOut(limit));
        }
        if self.lease_remaining() == Some(Duration::ZERO) {
            self.request(StopReason::LeaseLost);
        }
        self.state().stop.map(|(stop, _)| stop)
    }

    /// Waits until there is a reason to stop.
    pub(crate) async fn stopped(&self) -> StopReason {
        loop {
            match self.stop() {
                Some(stop) => return stop,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    /// Whether the engine was asked to stop and its grace period has passed.
    pub(crate) fn grace_period_is_over(&self) -> bool {
        let over = |(stop, since): (StopReason, Instant)| {
            stop.grace_period().is_some_and(|g| since.elapsed() > g)
        };
        self.state().stop.is_some_and(over)
    }
}
