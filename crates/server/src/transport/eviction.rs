//! Chooses the connection to close when the server has no room for a new one.
//!
//! There is no fixed limit for one address, because all clients of a reverse proxy share the
//! proxy's address. An address may use every connection until another address needs one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Instant;

use super::client_address::ClientAddress;
use crate::limits::CONTENDED_IDLE_TIMEOUT;

pub(super) struct Candidate<Id> {
    pub(super) id: Id,
    pub(super) client: ClientAddress,
    /// `None` while the server works on a request. Such a connection is never closed.
    pub(super) idle_since: Option<Instant>,
}

/// The connection of `open` that must make room for `newcomer`. `None` means that the newcomer is
/// refused.
pub(super) fn choose<Id: Copy>(
    open: &[Candidate<Id>],
    newcomer: ClientAddress,
    now: Instant,
) -> Option<Id> {
    let mut counts = HashMap::<_, usize>::new();
    for connection in open {
        *counts.entry(connection.client).or_default() += 1;
    }
    let own = counts.get(&newcomer).copied().unwrap_or_default();
    let closable = open.iter().filter_map(|connection| {
        let (count, idle_since) = (counts[&connection.client], connection.idle_since?);
        let is_unused = now.saturating_duration_since(idle_since) >= CONTENDED_IDLE_TIMEOUT;
        let may_close = count > own + 1 || (count >= own && is_unused);
        may_close.then_some((connection.id, (Reverse(count), idle_since)))
    });
    closable.min_by_key(|&(_, rank)| rank).map(|(id, _)| id)
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;
    use std::time::Duration;

    use super::*;

    /// Each connection is a host number and its idle seconds. Returns the index of the chosen one.
    fn chosen(open: &[(u8, Option<u64>)], newcomer: u8) -> Option<usize> {
        let address = |host| IpAddr::from([192, 0, 2, host]).into();
        let now = Instant::now() + Duration::from_secs(100);
        let open = open
            .iter()
            .enumerate()
            .map(|(id, &(host, idle))| Candidate {
                id,
                client: address(host),
                idle_since: idle.map(|seconds| now - Duration::from_secs(seconds)),
            });
        choose(&open.collect::<Vec<_>>(), address(newcomer), now)
    }

    #[test]
    fn the_address_with_the_most_connections_loses_its_least_active_one() {
        let open = [(1, Some(60)), (2, None), (2, Some(0)), (2, Some(1))];
        assert_eq!(chosen(&open, 3), Some(3));
        assert_eq!(chosen(&open, 1), Some(3));
        assert_eq!(chosen(&open, 2), None);
    }

    #[test]
    fn between_equal_addresses_only_an_unused_connection_is_closed() {
        assert_eq!(chosen(&[(1, Some(4)), (2, Some(4))], 3), None);
        assert_eq!(chosen(&[(1, Some(4)), (2, Some(5))], 3), Some(1));
        assert_eq!(chosen(&[(1, Some(5)), (1, Some(4))], 1), Some(0));
        assert_eq!(chosen(&[(1, None), (1, None), (1, None)], 2), None);
    }
}
