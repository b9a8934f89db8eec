//! Limits the work that a template's patterns and functions can cause. A server evaluates them for
//! untrusted templates.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The total size of the values that one check or one binding may compute.
const MAX_BYTES: usize = 64 << 20;

/// The limit for work that cannot be measured in bytes. Only the time spent in [`Budget::timed`]
/// counts.
const MAX_TIME: Duration = Duration::from_secs(1);

/// The error when no bytes or no time are left in a [`Budget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the template's patterns and functions need more than their limit of 1 s or 64 MiB")]
pub(crate) struct BudgetExhausted;

/// The bytes and the time that one check or one binding may still use.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    bytes: Cell<usize>,
    time: Cell<Duration>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            bytes: Cell::new(MAX_BYTES),
            time: Cell::new(MAX_TIME),
        }
    }
}

impl Budget {
    pub(crate) fn bytes_left(&self) -> usize {
        self.bytes.get()
    }

    pub(crate) fn spend(&self, bytes: usize) -> Result<(), BudgetExhausted> {
        let left = self.bytes.get().checked_sub(bytes);
        self.bytes.set(left.unwrap_or(0));
        left.map(drop).ok_or(BudgetExhausted)
    }

    /// Calls `work` with the remaining time, and subtracts the time that the call takes. Fails
    /// without calling `work` if no time is left.
    pub(crate) fn timed<T>(&self, work: impl FnOnce(Duration) -> T) -> Result<T, BudgetExhausted> {
        let left = self.time.get();
        if left.is_zero() {
            return Err(BudgetExhausted);
        }
        let start = Instant::now();
        let result = work(left);
        self.time.set(left.saturating_sub(start.elapsed()));
        Ok(result)
    }
}
