//! The state that the middleware and the probes share.

use rostf_stacks::Service;
use secrecy::SecretString;

use super::metrics::Metrics;
use super::rate_limit::RateLimiter;
use crate::settings::ServerSettings;

pub(crate) struct Monitor {
    pub(super) service: Service,
    pub(super) metrics: Metrics,
    pub(super) metrics_token: Option<SecretString>,
    pub(super) rate_limiter: RateLimiter,
}

impl Monitor {
    pub(crate) fn new(service: Service, settings: &ServerSettings) -> Self {
        Self {
            service,
            metrics: Metrics::new(),
            metrics_token: settings.metrics_token.clone(),
            rate_limiter: RateLimiter::per_second(settings.requests_per_second),
        }
    }
}
