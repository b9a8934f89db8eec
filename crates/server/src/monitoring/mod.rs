//! What an operator needs around the API: request ids and logs, limits, health and metrics.

mod metrics;
mod throttle;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tracing::Instrument;

pub(crate) use self::metrics::Metrics;
pub(crate) use self::throttle::Throttle;
use crate::router::Shared;
use crate::rpc::{ApiError, Envelope, RequestId};

/// A health check must answer before its caller gives up.
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

/// Where a handler leaves the name of the action, once it has found the request to be genuine.
#[derive(Clone, Default)]
pub(crate) struct ActionName(pub(crate) Arc<OnceLock<&'static str>>);

/// `/healthz` and `/metrics`. They are not throttled, so that a busy server is not thought dead.
pub(crate) fn probes() -> Router<Shared> {
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics::expose))
}

/// Gives every request of `router` an id, a log line, its metrics and a place in the rate limit.
pub(crate) fn observed(router: Router<Shared>, shared: &Shared) -> Router<Shared> {
    router.layer(middleware::from_fn_with_state(shared.clone(), observe))
}

async fn observe(
    State(shared): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (id, action, began) = (RequestId::random(), ActionName::default(), Instant::now());
    request.extensions_mut().insert(id);
    request.extensions_mut().insert(action.clone());
    // Never the query, which can hold a template and its secrets.
    let path = request.uri().path().to_owned();
    let span = tracing::info_span!("request", %id, peer = %peer.ip(), key = tracing::field::Empty);
    let response = match shared.throttle().admits(peer.ip(), began) {
        true => next.run(request).instrument(span.clone()).await,
        false => too_many(&request),
    };
    let (action, status, took) = (action.0.get().copied(), response.status(), began.elapsed());
    shared.metrics().count(action, status, took);
    tracing::info!(parent: &span, action, ?path, status = status.as_u16(), ?took, "answered");
    response
}

fn too_many(request: &Request) -> Response {
    let message = "Too many requests from this address; slow down.";
    let error = ApiError::new(StatusCode::TOO_MANY_REQUESTS, "Throttling.User", message);
    let mut response = Envelope::for_request(request).wrap(Err(error));
    response
        .headers_mut()
        .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    response
}

async fn health(State(shared): State<Shared>) -> Response {
    match tokio::time::timeout(HEALTH_PATIENCE, shared.service().workload()).await {
        Ok(Ok(_)) => "ok\n".into_response(),
        _ => (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database does not answer\n",
        )
            .into_response(),
    }
}
