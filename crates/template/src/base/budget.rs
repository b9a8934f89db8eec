//! Bounds the work that a template's patterns and functions may cause, since a server runs them.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// How many bytes one check or one binding may compute in all.
const BYTES: usize = 64 << 20;

/// Backstop for work that cannot be counted in bytes. Only the time inside such work counts.
const TIME: Duration = Duration::from_secs(1);

/// The budget is used up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the template's patterns and functions need more than their limit of 1 s or 64 MiB")]
pub(crate) struct Exhausted;

/// What is left for one check or one binding.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    bytes: Cell<usize>,
    time: Cell<Duration>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            bytes: Cell::new(BYTES),
            time: Cell::new(TIME),
        }
    }
}

impl Budget {
    pub(crate) fn bytes_left(&self) -> usize {
        self.bytes.get()
    }

    pub(crate) fn spend(&self, bytes: usize) -> Result<(), Exhausted> {
        let left = self.bytes.get().checked_sub(bytes);
        self.bytes.set(left.unwrap_or(0));
        left.map(drop).ok_or(Exhausted)
    }

    /// Runs `work` if any time is left, tells it how much, and charges what it takes.
    pub(crate) fn timed<T>(&self, work: impl FnOnce(Duration) -> T) -> Result<T, Exhausted> {
        let left = self.time.get();
        if left.is_zero() {
            return Err(Exhausted);
        }
        let start = Instant::now();
        let result = work(left);
        self.time.set(left.saturating_sub(start.elapsed()));
        Ok(result)
    }
}
