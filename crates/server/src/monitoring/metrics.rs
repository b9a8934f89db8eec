//! Metrics for Prometheus. No label contains a name that a user chose.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use rostf_stacks::Workload;

type Labels = Vec<(&'static str, String)>;

pub(super) struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 9));
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(histogram),
        }
    }

    pub(super) fn record_request(
        &self,
        action: Option<&str>,
        status: StatusCode,
        duration: Duration,
    ) {
        let mut labels = vec![("action", action.unwrap_or("none").to_owned())];
        self.seconds
            .get_or_create(&labels)
            .observe(duration.as_secs_f64());
        labels.push(("status", status.as_str().to_owned()));
        self.requests.get_or_create(&labels).inc();
    }

    /// The metrics in the OpenMetrics text format. `stacks` has the number of stacks in each
    /// status.
    pub(super) fn render(&self, workload: &Workload, stacks: Vec<(String, u64)>) -> String {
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
            .expect("writing to a String cannot fail");
        text
    }
}
