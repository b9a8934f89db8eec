//! The `/healthz` and `/metrics` endpoints.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use super::monitor::Monitor;

/// How long `/healthz` waits for the database. It must answer before its caller times out.
const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);
const METRICS_CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// These routes have no rate limit, so that a busy server does not fail its health checks.
pub(crate) fn probe_routes(monitor: Arc<Monitor>) -> Router {
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(monitor)
}

async fn health(State(monitor): State<Arc<Monitor>>) -> Response {
    match tokio::time::timeout(HEALTH_TIMEOUT, monitor.service.workload()).await {
        Ok(Ok(_)) => "ok\n".into_response(),
        _ => {
            let message = "the database does not answer\n";
            (StatusCode::SERVICE_UNAVAILABLE, message).into_response()
        }
    }
}

async fn metrics(
    State(monitor): State<Arc<Monitor>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
) -> Response {
    let bearer_token = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let is_allowed = match &monitor.metrics_token {
        // Digests are compared, so that the time taken reveals nothing about the token.
        Some(token) => {
            bearer_token.map(Sha256::digest) == Some(Sha256::digest(token.expose_secret()))
        }
        None => peer.ip().to_canonical().is_loopback(),
    };
    if !is_allowed {
        let message = "/metrics requires the configured metrics-token\n";
        return (StatusCode::FORBIDDEN, message).into_response();
    }
    let service = &monitor.service;
    match tokio::try_join!(service.workload(), service.stacks_by_status()) {
        Ok((workload, stacks)) => {
            let text = monitor.metrics.render(&workload, stacks);
            ([(header::CONTENT_TYPE, METRICS_CONTENT_TYPE)], text).into_response()
        }
        Err(error) => {
            tracing::warn!(%error, "cannot gather metrics");
            StatusCode::SERVICE_UNAVAILABLE.into_response()
        }
    }
}
