//! What one connection is doing. The limits on uploads and on slow clients are decided from it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::Instant;

use super::client_address::ClientAddress;
use crate::fair_queue::{FairQueue, Order, QueueSettings, Ticket};
use crate::limits::{
    CONTENDED_STALL_TIMEOUT, MAX_UPLOADS, MAX_UPLOADS_PER_ADDRESS, PROGRESS_BYTES, STALL_TIMEOUT,
    UPLOAD_THRESHOLD_BYTES,
};

/// The queue in which the connections of one server wait to read an upload.
pub(super) fn upload_queue() -> FairQueue<ClientAddress> {
    FairQueue::new(QueueSettings {
        permits: MAX_UPLOADS,
        permits_per_client: MAX_UPLOADS_PER_ADDRESS,
        // Each waiter is a connection, and those are limited already.
        waiters_per_client: usize::MAX,
        // Behind a proxy all clients have one address. A new upload must not wait until each of
        // many stalled uploads has timed out.
        order: Order::NewestFirst,
    })
}

/// The activity of one connection. Each of its requests has a clone as an extension.
///
/// An upload keeps its permit until its sender is authenticated, or else until every clone is
/// dropped. A handler must therefore keep its clone while it holds a body whose signature is not
/// yet verified.
#[derive(Clone)]
pub(crate) struct Activity(Arc<Shared>);

struct Shared {
    client: ClientAddress,
    uploads: FairQueue<ClientAddress>,
    state: Mutex<State>,
}

struct State {
    /// Whether a whole request has arrived, and its response is not ready yet.
    is_handling: bool,
    is_authenticated: bool,
    /// How many bytes have been read since the end of the previous request.
    request_bytes: usize,
    upload: Option<Ticket<ClientAddress>>,
    is_read_blocked: bool,
    is_write_blocked: bool,
    progressed_at: Instant,
    bytes_since_progress: usize,
}

impl State {
    fn record_progress(&mut self) {
        (self.progressed_at, self.bytes_since_progress) = (Instant::now(), 0);
    }

    fn record_transfer(&mut self, bytes: usize) {
        self.bytes_since_progress += bytes;
        if self.bytes_since_progress >= PROGRESS_BYTES {
            self.record_progress();
        }
    }

    fn release_authenticated_upload(&mut self) {
        if self.is_handling && self.is_authenticated {
            self.upload = None;
        }
    }
}

impl Activity {
    pub(super) fn new(client: ClientAddress, uploads: FairQueue<ClientAddress>) -> Self {
        let state = Mutex::new(State {
            is_handling: false,
            is_authenticated: false,
            request_bytes: 0,
            upload: None,
            is_read_blocked: false,
            is_write_blocked: false,
            progressed_at: Instant::now(),
            bytes_since_progress: 0,
        });
        Self(Arc::new(Shared {
            client,
            uploads,
            state,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn client(&self) -> ClientAddress {
        self.0.client
    }

    /// Ready when the connection may read more. An upload must first get a permit.
    pub(super) fn poll_may_read(&self, context: &Context<'_>) -> Poll<()> {
        let mut state = self.state();
        if state.request_bytes <= UPLOAD_THRESHOLD_BYTES {
            return Poll::Ready(());
        }
        if state.upload.is_none() {
            state.upload = self.0.uploads.join(self.0.client);
        }
        let upload = state.upload.as_ref();
        upload.map_or(Poll::Pending, |ticket| ticket.poll_permit(context))
    }

    /// Records a read from the socket: the number of bytes, or that it has to wait for the client.
    pub(super) fn record_read(&self, read: Poll<usize>) {
        let mut state = self.state();
        state.is_read_blocked = read.is_pending();
        if let Poll::Ready(bytes @ 1..) = read {
            if state.request_bytes == 0 {
                state.record_progress();
            }
            state.request_bytes = state.request_bytes.saturating_add(bytes);
            state.record_transfer(bytes);
        }
    }

    /// Records a write to the socket: the number of bytes, or that it has to wait for the client.
    pub(super) fn record_write(&self, written: Poll<usize>) {
        let mut state = self.state();
        state.is_write_blocked = written.is_pending();
        if let Poll::Ready(bytes) = written {
            state.record_transfer(bytes);
        }
    }

    /// Records that the last byte of a request has arrived.
    pub(super) fn record_request(&self) {
        let mut state = self.state();
        if !state.is_handling {
            (state.is_handling, state.request_bytes) = (true, 0);
            state.release_authenticated_upload();
        }
    }

    /// Records that the current request has a valid signature or session.
    pub(crate) fn record_authentication(&self) {
        let mut state = self.state();
        state.is_authenticated = true;
        state.release_authenticated_upload();
    }

    /// Records that the response is ready. Returns whether the connection may stay open.
    ///
    /// It must be closed after an unauthenticated upload, because hyper never shrinks the buffer
    /// of a connection.
    pub(super) fn record_response(&self) -> bool {
        let mut state = self.state();
        let is_request_complete = state.is_handling;
        let may_stay_open =
            (is_request_complete && state.is_authenticated) || state.upload.is_none();
        if !is_request_complete {
            state.request_bytes = 0;
        }
        (state.is_handling, state.is_authenticated) = (false, false);
        state.record_progress();
        may_stay_open
    }

    /// When the client last made progress. `None` while the server works on a request.
    pub(super) fn idle_since(&self) -> Option<Instant> {
        let state = self.state();
        (!state.is_handling).then_some(state.progressed_at)
    }

    /// Whether the client has stopped in the middle of a request or a response for too long.
    pub(super) fn is_stalled(&self, now: Instant) -> bool {
        let mut state = self.state();
        let timeout = match &state.upload {
            // The server is not reading, so the client is not the cause of this wait.
            Some(ticket) if !ticket.has_permit() && !state.is_write_blocked => {
                state.progressed_at = now;
                return false;
            }
            Some(_) if self.0.uploads.has_waiters() => CONTENDED_STALL_TIMEOUT,
            _ => STALL_TIMEOUT,
        };
        let is_sending = state.request_bytes > 0 && !state.is_handling;
        let waits_for_client = state.is_write_blocked || (is_sending && state.is_read_blocked);
        waits_for_client && now.saturating_duration_since(state.progressed_at) > timeout
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;
    use std::task::Waker;
    use std::time::Duration;

    use super::*;

    fn connect(uploads: &FairQueue<ClientAddress>, host: u8) -> Activity {
        Activity::new(IpAddr::from([192, 0, 2, host]).into(), uploads.clone())
    }

    /// Receives `bytes`, and returns whether the connection may then read more.
    fn receive(activity: &Activity, bytes: usize) -> bool {
        activity.record_read(Poll::Ready(bytes));
        activity.record_read(Poll::Pending);
        let context = Context::from_waker(Waker::noop());
        activity.poll_may_read(&context).is_ready()
    }

    fn is_stalled_after(activity: &Activity, seconds: u64) -> bool {
        activity.is_stalled(Instant::now() + Duration::from_secs(seconds))
    }

    #[test]
    fn only_a_wait_for_the_client_is_a_stall() {
        let activity = connect(&upload_queue(), 1);
        activity.record_read(Poll::Pending);
        assert!(!is_stalled_after(&activity, 100), "no request has begun");
        receive(&activity, 1);
        assert!(is_stalled_after(&activity, 31));
        activity.record_request();
        assert!(!is_stalled_after(&activity, 100), "the server is at work");
        assert!(activity.record_response());
        activity.record_write(Poll::Pending);
        assert!(is_stalled_after(&activity, 31));
        activity.record_write(Poll::Ready(1));
        assert!(!is_stalled_after(&activity, 100), "the response was sent");
    }

    #[test]
    fn a_few_bytes_are_not_progress() {
        let activity = connect(&upload_queue(), 1);
        receive(&activity, 1);
        let began = activity.idle_since();
        receive(&activity, PROGRESS_BYTES - 2);
        assert_eq!(activity.idle_since(), began);
    }

    #[test]
    fn an_upload_keeps_its_permit_until_it_is_authenticated_or_closed() {
        let (uploads, large) = (upload_queue(), UPLOAD_THRESHOLD_BYTES + 1);
        let [signed, unsigned, stalled, _other] = [1; MAX_UPLOADS_PER_ADDRESS].map(|host| {
            let activity = connect(&uploads, host);
            assert!(receive(&activity, large));
            activity
        });
        assert!(!is_stalled_after(&stalled, 3));
        let [older, newer] = [1; 2].map(|host| connect(&uploads, host));
        assert!(!receive(&older, large) && !receive(&newer, large));
        assert!(receive(&connect(&uploads, 2), large));
        assert!(is_stalled_after(&stalled, 3) && !is_stalled_after(&older, 100));

        signed.record_request();
        assert!(!receive(&newer, 0));
        signed.record_authentication();
        assert!(receive(&newer, 0) && signed.record_response());

        unsigned.record_request();
        assert!(!unsigned.record_response() && !receive(&older, 0));
        drop(unsigned);
        assert!(receive(&older, 0));
    }
}
