//! What happens around every request: other sites are turned away, and the reply is fenced in.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tracing::Instrument;

use super::page::{Frame, header, is_htmx};
use super::problem::Problem;
use crate::rpc::RequestId;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) async fn guard(mut request: Request, next: Next) -> Response {
    let id = *request
        .extensions_mut()
        .get_or_insert_with(RequestId::random);
    let (frame, by_htmx) = (Frame::of(request.headers()), is_htmx(request.headers()));
    let is_safe = request.method().is_safe();
    let asked = request.uri().path_and_query().filter(|_| is_safe).cloned();

    let mut response = if is_safe || is_from_here(request.headers()) {
        // In a task of its own, a change is seen through even if the browser stops waiting.
        let handled = tokio::spawn(next.run(request).in_current_span()).await;
        handled.unwrap_or_else(|panic| Problem::internal(panic).into_response())
    } else {
        Problem::Foreign.into_response()
    };
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        let asked = asked.as_ref().map(|asked| asked.as_str());
        response = problem.reply(frame, id, by_htmx, asked);
    }
    for (name, value) in HEADERS {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Browsers name the source of every `POST`. What sends neither header is no browser, and so has
/// nobody else's cookie.
fn is_from_here(headers: &HeaderMap) -> bool {
    match (header(headers, "sec-fetch-site"), header(headers, "origin")) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => origin
            .split_once("://")
            .is_some_and(|(_, host)| Some(host) == header(headers, "host")),
        (None, None) => true,
    }
}
