//! Whether a running engine may go on, as its heartbeat, its timeout and its user decide.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Cancel;

/// Why an engine must stop, least urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stop {
    Cancelled,
    Shutdown,
    TimedOut(Duration),
    CancelledQuickly,
    LeaseLost,
}

impl Stop {
    /// How long the engine has to save its state before it is killed.
    fn grace(self) -> Option<Duration> {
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

impl From<Cancel> for Stop {
    fn from(cancel: Cancel) -> Self {
        match cancel {
            Cancel::Safe => Self::Cancelled,
            Cancel::Quick => Self::CancelledQuickly,
        }
    }
}

/// Shared by the thread that drives an engine and whoever may stop it.
#[derive(Default)]
pub(crate) struct Control(Mutex<Orders>);

#[derive(Default)]
struct Orders {
    stop: Option<(Stop, Instant)>,
    timeout: Option<(Instant, Duration)>,
    /// When the engine must begin to stop, so that it is gone before the lease runs out.
    licence: Option<Instant>,
}

impl Control {
    fn orders(&self) -> MutexGuard<'_, Orders> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn request(&self, stop: Stop) {
        let mut orders = self.orders();
        if orders.stop.is_none_or(|(earlier, _)| earlier < stop) {
            orders.stop = Some((stop, Instant::now()));
        }
    }

    pub(crate) fn time_out_after(&self, limit: Duration) {
        self.orders().timeout = Some((Instant::now(), limit));
    }

    pub(super) fn license_until(&self, moment: Instant) {
        self.orders().licence = Some(moment);
    }

    /// How long the engine may run without another renewal, if there is such a limit.
    pub(super) fn licence_left(&self) -> Option<Duration> {
        self.orders()
            .licence
            .map(|until| until.saturating_duration_since(Instant::now()))
    }

    /// Why the engine must stop now, if it must.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let timeout = self.orders().timeout;
        if let Some((_, limit)) = timeout.filter(|(start, limit)| start.elapsed() >= *limit) {
            self.request(Stop::TimedOut(limit));
        }
        if self.licence_left() == Some(Duration::ZERO) {
            self.request(Stop::LeaseLost);
        }
        self.orders().stop.map(|(stop, _)| stop)
    }

    /// Waits until there is a reason to stop.
    pub(super) async fn stopped(&self) -> Stop {
        loop {
            match self.stop() {
                Some(stop) => return stop,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    /// Whether the engine has had all the time to stop that it gets.
    pub(super) fn out_of_grace(&self) -> bool {
        let over =
            |(stop, since): (Stop, Instant)| stop.grace().is_some_and(|g| since.elapsed() > g);
        self.orders().stop.is_some_and(over)
    }
}
