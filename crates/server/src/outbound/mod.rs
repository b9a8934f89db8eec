//! The requests that the server makes at a client's word, each held to the operator's hosts.

mod hosts;
mod notifier;
mod template;

use std::time::Duration;

use axum::http::{Response, StatusCode};
use ureq::Body;
use url::Url;

pub use self::hosts::AllowedHosts;
pub(crate) use self::notifier::deliver_notifications;
pub(crate) use self::template::fetch_template;

const MOST_REDIRECTS: usize = 5;
/// For one request, from looking up its host to the last byte of its reply.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Gets `url`, or posts `json` to it, and returns the successful reply or says why there is none.
///
/// Redirects are followed here, and not by the client, so that every address is checked.
fn request(hosts: &AllowedHosts, url: &str, json: Option<&str>) -> Result<Response<Body>, String> {
    let agent = rostf_engine::http::agent(TIMEOUT);
    let mut url = hosts.admit(url)?;
    for _ in 0..=MOST_REDIRECTS {
        let sent = match json {
            None => unredirected(agent.get(url.as_str())).call(),
            Some(json) => unredirected(agent.post(url.as_str()))
                .content_type("application/json")
                .send(json),
        };
        let response =
            sent.map_err(|error| format!("{} did not answer ({error})", url.authority()))?;
        let status = response.status();
        // The other redirects ask for a GET, which would deliver nothing.
        let keeps_body = [
            StatusCode::TEMPORARY_REDIRECT,
            StatusCode::PERMANENT_REDIRECT,
        ]
        .contains(&status);
        match location(&url, &response) {
            _ if status.is_success() => return Ok(response),
            Some(next) if status.is_redirection() && (json.is_none() || keeps_body) => {
                url = hosts
                    .admit(next.as_str())
                    .map_err(|fault| format!("it redirects, and {fault}"))?;
            }
            _ => return Err(format!("{} answered {status}", url.authority())),
        }
    }
    Err(format!("it redirects more than {MOST_REDIRECTS} times"))
}

fn unredirected<B>(request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
    request
        .config()
        .max_redirects(0)
        .timeout_global(Some(TIMEOUT))
        .build()
}

fn location(from: &Url, response: &Response<Body>) -> Option<Url> {
    from.join(response.headers().get("location")?.to_str().ok()?)
        .ok()
}
