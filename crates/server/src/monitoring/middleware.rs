//! The middleware around every request to the API and the console.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use tracing::Instrument;

use super::monitor::Monitor;
use crate::rpc::{ApiError, Envelope, RequestId};

/// A request extension in which the API handler stores the name of the action, for the log and the
/// metrics. The handler sets it only after it has authenticated the request.
#[derive(Clone, Default)]
pub(crate) struct ActionName(pub(crate) Arc<OnceLock<&'static str>>);

/// Adds a request id, the rate limit, a log line and metrics to every request that `router`
/// handles.
pub(crate) fn instrument(router: Router, monitor: Arc<Monitor>) -> Router {
    router.layer(middleware::from_fn_with_state(monitor, observe))
}

async fn observe(
    State(monitor): State<Arc<Monitor>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (id, action, started) = (RequestId::random(), ActionName::default(), Instant::now());
    request.extensions_mut().insert(id);
    request.extensions_mut().insert(action.clone());
    // The query is never logged, because it can contain a template and secret values.
    let path = request.uri().path().to_owned();
    let span = tracing::info_span!("request", %id, peer = %peer.ip(), key = tracing::field::Empty);
    let response = match monitor.rate_limiter.allow(peer.ip(), started) {
        true => next.run(request).instrument(span.clone()).await,
        false => too_many_requests(&request),
    };
    let (action, status, took) = (
        action.0.get().copied(),
        response.status(),
        started.elapsed(),
    );
    monitor.metrics.record_request(action, status, took);
    tracing::info!(parent: &span, action, ?path, status = status.as_u16(), ?took, "answered");
    response
}

fn too_many_requests(request: &Request) -> Response {
    let message = "Too many requests from this address; slow down.";
    let error = ApiError::new(StatusCode::TOO_MANY_REQUESTS, "Throttling.User", message);
    let mut response = Envelope::for_request(request).wrap(Err(error));
    response
        .headers_mut()
        .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    response
}
