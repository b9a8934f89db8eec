//! The limits that apply to every client. docs/server.md lists them.

use std::time::Duration;

/// The limit on the head of a request, and separately on its body. Percent-encoding can expand the
/// largest template to 1.5 MiB, and the parameter values need room too.
pub(crate) const MAX_REQUEST_BYTES: usize = 4 << 20;

/// How long a client may take to finish the TLS handshake, to send the head of a request, or to
/// send its body. An idle connection is also closed after this time.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(120);

/// A request of more than this many bytes is an upload. A signature can be verified only when the
/// whole request is in memory, so the server reads only a few uploads at the same time.
pub(crate) const UPLOAD_THRESHOLD_BYTES: usize = 64 << 10;
pub(crate) const MAX_UPLOADS: usize = 8;
pub(crate) const MAX_UPLOADS_PER_ADDRESS: usize = 4;

/// A client has made progress each time it has sent or read this many bytes.
pub(crate) const PROGRESS_BYTES: usize = 16 << 10;
/// How long a client may make no progress in the middle of a request or of a response.
pub(crate) const STALL_TIMEOUT: Duration = Duration::from_secs(30);
/// Replaces `STALL_TIMEOUT` for an upload while other uploads wait.
pub(crate) const CONTENDED_STALL_TIMEOUT: Duration = Duration::from_secs(2);
/// On a server with no free connection, a connection that has made no progress for this long may
/// be closed to make room for a new one.
pub(crate) const CONTENDED_IDLE_TIMEOUT: Duration = Duration::from_secs(5);

/// How many previews and validations of one account may wait for an engine.
pub(crate) const MAX_WAITING_ENGINE_RUNS: usize = 32;
/// One account's unfinished API requests may number half of `connections`, or this many if that is
/// more. The server never closes the connection of such a request to make room for another.
pub(crate) const MIN_REQUESTS_PER_ACCOUNT: usize = 64;
