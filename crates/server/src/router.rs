//! The server's paths, and the state that their handlers share.

use std::sync::Arc;

use axum::Router;
use axum::routing::any;
use rostf_stacks::{Account, Preview, Proposal, Service, Target, Thoroughness, Validation};
use rostf_template::Compiled;
use tokio::sync::Semaphore;

use crate::monitoring::{self, Metrics, Throttle};
use crate::{ServerSettings, console, rpc};

pub(crate) fn router(shared: Shared) -> Router {
    let api = Router::new()
        .route("/", any(rpc::handle))
        .merge(console::router())
        .fallback(rpc::unknown_path);
    monitoring::observed(api, &shared)
        .merge(monitoring::probes())
        .with_state(shared)
}

#[derive(Clone)]
pub(crate) struct Shared(Arc<Parts>);

struct Parts {
    service: Service,
    settings: ServerSettings,
    previews: Semaphore,
    metrics: Metrics,
    throttle: Throttle,
}

impl Shared {
    pub(crate) fn new(service: Service, settings: ServerSettings) -> Self {
        let previews = Semaphore::new(settings.concurrency.get().min(Semaphore::MAX_PERMITS));
        Self(Arc::new(Parts {
            throttle: Throttle::per_second(settings.requests_per_second),
            metrics: Metrics::new(),
            service,
            settings,
            previews,
        }))
    }

    pub(crate) fn service(&self) -> &Service {
        &self.0.service
    }

    pub(crate) fn settings(&self) -> &ServerSettings {
        &self.0.settings
    }

    pub(crate) fn metrics(&self) -> &Metrics {
        &self.0.metrics
    }

    pub(crate) fn throttle(&self) -> &Throttle {
        &self.0.throttle
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.settings().tls.is_some()
    }

    /// A preview runs its engine in this process and not through the queue, so it waits here.
    pub(crate) async fn preview(
        &self,
        account: &Account,
        target: Target,
        proposal: Proposal,
    ) -> rostf_stacks::Result<Preview> {
        let _turn = self.0.previews.acquire().await;
        account.preview(target, proposal).await
    }

    /// Validates in this process. It may start an engine, so it takes turns with the previews.
    pub(crate) async fn validate(
        &self,
        account: &Account,
        template: &Compiled,
        thoroughness: Thoroughness,
    ) -> rostf_stacks::Result<Validation> {
        let _turn = self.0.previews.acquire().await;
        account.validate_with_engine(template, thoroughness).await
    }
}
