//! The limits that apply to every request.

use std::time::Duration;

/// The limit on the head of a request, and separately on its body. Percent-encoding can expand the
/// largest template to 1.5 MiB, and the parameter values need room too.
pub(crate) const MAX_REQUEST_BYTES: usize = 4 << 20;

/// How long a client may take to finish the TLS handshake, to send the head of a request, or to
/// send its body. An idle connection is also closed after this time.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(120);
