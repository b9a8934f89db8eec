//! A limit on the rate of requests from one address.
//!
//! This is the generic cell rate algorithm. The governor crate has it too, with a clock and a
//! concurrent map of its own, which is more than these few lines need.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How far ahead of its rate a client may get.
const BURST: Duration = Duration::from_secs(2);

/// How many addresses are remembered before those that owe nothing are forgotten.
const CROWD: usize = 1024;

pub(crate) struct Throttle {
    /// The time that one request uses up; `None` for no limit.
    cost: Option<Duration>,
    /// When each address will have paid for its requests so far.
    paid_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl Throttle {
    pub(crate) fn per_second(requests: u32) -> Self {
        Self {
            cost: Duration::from_secs(1).checked_div(requests),
            paid_at: Mutex::default(),
        }
    }

    pub(super) fn admits(&self, address: IpAddr, now: Instant) -> bool {
        let Some(cost) = self.cost else { return true };
        let mut all = self.paid_at.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() >= CROWD && all.len() == all.capacity() {
            all.retain(|_, paid_at| *paid_at > now);
        }
        let paid_at = all.entry(address).or_insert(now);
        let next = now.max(*paid_at) + cost;
        let admitted = next <= now + BURST;
        if admitted {
            *paid_at = next;
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_gets_a_burst_and_then_its_rate() {
        let (throttle, start) = (Throttle::per_second(10), Instant::now());
        let admitted = |host: u8, millis: u64| {
            let now = start + Duration::from_millis(millis);
            (0..100)
                .filter(|_| throttle.admits([127, 0, 0, host].into(), now))
                .count()
        };
        assert_eq!(
            [
                admitted(1, 0),
                admitted(2, 0),
                admitted(1, 500),
                admitted(1, 60_000)
            ],
            [20, 20, 5, 20]
        );
    }
}
