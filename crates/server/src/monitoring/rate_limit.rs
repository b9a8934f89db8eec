//! A limit on the rate of requests from each client address.
//!
//! This is the generic cell rate algorithm (GCRA). The governor crate implements it too, but brings
//! its own clock and concurrent map, which these few lines do not need.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::transport::ClientAddress;

/// A client may send at once as many requests as the rate allows in this time. That number of
/// requests is the client's allowance.
const BURST: Duration = Duration::from_secs(2);

/// When the map has at least this many addresses and is full, the addresses that have their whole
/// allowance again are removed.
const PRUNE_THRESHOLD: usize = 1024;

pub(crate) struct RateLimiter {
    /// One second divided by the rate. `None` means no limit.
    interval: Option<Duration>,
    /// For each address, the time at which it will have its whole allowance again. Each request
    /// adds `interval` to that time.
    resets_at: Mutex<HashMap<ClientAddress, Instant>>,
}

impl RateLimiter {
    pub(crate) fn per_second(requests: u32) -> Self {
        Self {
            interval: Duration::from_secs(1).checked_div(requests),
            resets_at: Mutex::default(),
        }
    }

    pub(super) fn allow(&self, address: IpAddr, now: Instant) -> bool {
        let Some(interval) = self.interval else {
            return true;
        };
        let mut all = self
            .resets_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if all.len() >= PRUNE_THRESHOLD && all.len() == all.capacity() {
            all.retain(|_, resets_at| *resets_at > now);
        }
        let resets_at = all.entry(address.into()).or_insert(now);
        let next = now.max(*resets_at) + interval;
        let allowed = next <= now + BURST;
        if allowed {
            *resets_at = next;
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_gets_a_burst_and_then_its_rate() {
        let (limiter, start) = (RateLimiter::per_second(10), Instant::now());
        let allowed = |host: u8, millis: u64| {
            let now = start + Duration::from_millis(millis);
            (0..100)
                .filter(|_| limiter.allow([127, 0, 0, host].into(), now))
                .count()
        };
        assert_eq!(
            [
                allowed(1, 0),
                allowed(2, 0),
                allowed(1, 500),
                allowed(1, 60_000)
            ],
            [20, 20, 5, 20]
        );
    }
}
