//! Metrics for Prometheus. No label holds a name that a user chose.

use std::net::SocketAddr;
use std::time::Duration;

use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use rostf_stacks::Workload;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use crate::router::Shared;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 9));
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(histogram),
        }
    }

    pub(super) fn count(&self, action: Option<&str>, status: StatusCode, took: Duration) {
        let mut labels = vec![("action", action.unwrap_or("none").to_owned())];
        self.seconds
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
        labels.push(("status", status.as_str().to_owned()));
        self.requests.get_or_create(&labels).inc();
    }

    fn render(&self, workload: &Workload, stacks: Vec<(String, u64)>) -> String {
        let gauges = |label, values: Vec<(String, u64)>| {
            let family = Family::<Labels, Gauge>::default();
            for (value, count) in values {
                family
                    .get_or_create(&vec![(label, value)])
                    .set(count.cast_signed());
            }
            family
        };
        let operations = [
            ("queued", workload.queued),
            ("running", workload.running),
            ("running_here", workload.running_here),
        ];
        let operations = operations
            .map(|(state, count)| (state.to_owned(), count))
            .into();
        let mut registry = Registry::with_prefix("rostf");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_seconds", "Time to answer", self.seconds.clone());
        registry.register("operations", "Live operations", gauges("state", operations));
        registry.register("stacks", "Stacks in the database", gauges("status", stacks));
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry)
            .expect("a string takes any text");
        text
    }
}

pub(super) async fn expose(
    State(shared): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
) -> Response {
    let given = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    let allowed = match &shared.settings().metrics_token {
        // Comparing digests tells a caller nothing about how much of a guess was right.
        Some(token) => {
            given
                .and_then(|value| value.strip_prefix("Bearer "))
                .map(Sha256::digest)
                == Some(Sha256::digest(token.expose_secret()))
        }
        None => peer.ip().to_canonical().is_loopback(),
    };
    if !allowed {
        return (
            StatusCode::FORBIDDEN,
            "this needs the configured metrics-token\n",
        )
            .into_response();
    }
    let service = shared.service();
    match tokio::try_join!(service.workload(), service.stacks_by_status()) {
        Ok((workload, stacks)) => (
            [(header::CONTENT_TYPE, CONTENT_TYPE)],
            shared.metrics().render(&workload, stacks),
        )
            .into_response(),
        Err(error) => {
            tracing::warn!(%error, "cannot gather metrics");
            StatusCode::SERVICE_UNAVAILABLE.into_response()
        }
    }
}
