//! Request ids, request logs, the rate limit, the health check and metrics.

mod metrics;
mod middleware;
mod monitor;
mod probes;
mod rate_limit;

pub(crate) use self::middleware::{ActionName, instrument};
pub(crate) use self::monitor::Monitor;
pub(crate) use self::probes::probe_routes;
