//! A semaphore that shares its permits fairly between clients.
//!
//! `tokio::sync::Semaphore` serves waiters in the order of their arrival, so one client's burst
//! delays everyone behind it. Here the next permit goes to the client that holds the fewest, and
//! clients that hold equally many take turns.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

pub(crate) trait ClientKey: Clone + Eq + Hash {}

impl<K: Clone + Eq + Hash> ClientKey for K {}

#[derive(Clone, Copy)]
pub(crate) struct QueueSettings {
    pub(crate) permits: usize,
    pub(crate) permits_per_client: usize,
    pub(crate) waiters_per_client: usize,
    /// The order in which the waiters of one client are served.
    pub(crate) order: Order,
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    OldestFirst,
    NewestFirst,
}

/// Clones share one queue.
#[derive(Clone)]
pub(crate) struct FairQueue<K>(Arc<Mutex<State<K>>>);

struct State<K> {
    settings: QueueSettings,
    free: usize,
    /// The source of ticket ids and of turns.
    counter: u64,
    /// The clients that have a ticket.
    clients: HashMap<K, Client>,
}

#[derive(Default)]
struct Client {
    held: usize,
    /// The counter's value when the client arrived or last got a permit. The lowest goes first.
    turn: u64,
    waiters: VecDeque<(u64, Waker)>,
}

/// A position in the queue, and later a permit. Dropping the ticket gives up either.
pub(crate) struct Ticket<K: ClientKey> {
    queue: FairQueue<K>,
    client: K,
    id: u64,
}

impl<K: ClientKey> FairQueue<K> {
    pub(crate) fn new(settings: QueueSettings) -> Self {
        Self(Arc::new(Mutex::new(State {
            settings,
            free: settings.permits,
            counter: 0,
            clients: HashMap::new(),
        })))
    }

    /// Joins the queue. Returns `None` if `client` would have too many waiters.
    pub(crate) fn join(&self, client: K) -> Option<Ticket<K>> {
        let mut state = self.state();
        state.counter += 1;
        let (id, settings) = (state.counter, state.settings);
        let entry = state.clients.entry(client.clone());
        let entry = entry.or_insert_with(|| Client {
            turn: id,
            ..Client::default()
        });
        entry.waiters.push_back((id, Waker::noop().clone()));
        state.grant();
        let is_accepted = state.clients[&client].waiters.len() <= settings.waiters_per_client;
        drop(state);
        let queue = self.clone();
        is_accepted.then_some(Ticket { queue, client, id })
    }

    /// Waits for a permit. Returns `None` at once if `client` would have too many waiters.
    pub(crate) async fn acquire(&self, client: K) -> Option<Ticket<K>> {
        let ticket = self.join(client)?;
        std::future::poll_fn(|context| ticket.poll_permit(context)).await;
        Some(ticket)
    }

    pub(crate) fn has_waiters(&self) -> bool {
        (self.state().clients.values()).any(|client| !client.waiters.is_empty())
    }

    fn state(&self) -> MutexGuard<'_, State<K>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: ClientKey> State<K> {
    /// Gives the free permits to waiters.
    fn grant(&mut self) {
        while self.free > 0 {
            let limit = self.settings.permits_per_client;
            let next = (self.clients.values_mut())
                .filter(|client| client.held < limit && !client.waiters.is_empty())
                .min_by_key(|client| (client.held, client.turn));
            let Some(client) = next else { return };
            let waiter = match self.settings.order {
                Order::OldestFirst => client.waiters.pop_front(),
                Order::NewestFirst => client.waiters.pop_back(),
            };
            self.free -= 1;
            self.counter += 1;
            (client.held, client.turn) = (client.held + 1, self.counter);
            waiter.into_iter().for_each(|(_, waker)| waker.wake());
        }
    }

    /// The waker of `ticket`, or `None` if the ticket has a permit.
    fn waker_of(&mut self, ticket: &Ticket<K>) -> Option<&mut Waker> {
        let mut waiters = self.clients.get_mut(&ticket.client)?.waiters.iter_mut();
        waiters.find_map(|(id, waker)| (*id == ticket.id).then_some(waker))
    }
}

impl<K: ClientKey> Ticket<K> {
    pub(crate) fn has_permit(&self) -> bool {
        self.queue.state().waker_of(self).is_none()
    }

    pub(crate) fn poll_permit(&self, context: &Context<'_>) -> Poll<()> {
        match self.queue.state().waker_of(self) {
            Some(waker) => waker.clone_from(context.waker()),
            None => return Poll::Ready(()),
        }
        Poll::Pending
    }
}

impl<K: ClientKey> Drop for Ticket<K> {
    fn drop(&mut self) {
        let state = &mut *self.queue.state();
        let Some(client) = state.clients.get_mut(&self.client) else {
            return;
        };
        match client.waiters.iter().position(|(id, _)| *id == self.id) {
            Some(index) => drop(client.waiters.remove(index)),
            None => (client.held, state.free) = (client.held - 1, state.free + 1),
        }
        if client.held == 0 && client.waiters.is_empty() {
            state.clients.remove(&self.client);
        }
        state.grant();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(permits: usize, permits_per_client: usize, order: Order) -> FairQueue<char> {
        FairQueue::new(QueueSettings {
            permits,
            permits_per_client,
            waiters_per_client: 4,
            order,
        })
    }

    /// Makes a ticket for each letter of `clients`, then releases one permit at a time. Returns
    /// the indexes of the tickets in the order in which they were served.
    fn served(queue: &FairQueue<char>, clients: &str) -> Vec<usize> {
        let tickets = clients.chars().map(|client| queue.join(client).unwrap());
        let mut tickets: Vec<_> = tickets.enumerate().collect();
        std::iter::from_fn(|| {
            let next = tickets.iter().position(|(_, it)| it.has_permit())?;
            Some(tickets.remove(next).0)
        })
        .collect()
    }

    #[test]
    fn clients_take_turns() {
        let oldest_first = queue(1, 1, Order::OldestFirst);
        assert_eq!(served(&oldest_first, "aaaabbc"), [0, 1, 4, 6, 2, 5, 3]);
        assert!(oldest_first.state().clients.is_empty());
        assert_eq!(served(&queue(1, 1, Order::NewestFirst), "aaa"), [0, 2, 1]);
    }

    #[test]
    fn one_client_can_neither_take_every_permit_nor_wait_without_limit() {
        let queue = queue(3, 2, Order::OldestFirst);
        let mut tickets: Vec<_> = (0..10).filter_map(|_| queue.join('a')).collect();
        let granted: Vec<_> = tickets.iter().map(Ticket::has_permit).collect();
        assert_eq!(granted, [true, true, false, false, false, false]);
        assert!(queue.join('b').unwrap().has_permit());

        tickets.truncate(2);
        assert!(!queue.has_waiters());
        tickets.clear();
        assert_eq!(queue.state().free, 3);
    }
}
