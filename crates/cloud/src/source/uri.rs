//! A credentials URI: a web address that answers a GET request with a temporary credential.

use serde::Deserialize;
use ureq::Body;
use ureq::http::Response;
use url::Url;

use crate::credential::{Credential, IssuedCredential};
use crate::rpc::{self, Client, RpcError};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Outcome {
    code: Option<String>,
}

pub(super) fn fetch(client: &Client, url: &Url) -> Result<Credential, RpcError> {
    rpc::with_retries(|| read_credential(url, client.agent.get(url.as_str()).call()))
}

/// Reads the answer of a credentials URI. The ECS metadata service answers in the same form.
pub(super) fn read_credential(
    url: &Url,
    response: Result<Response<Body>, ureq::Error>,
) -> Result<Credential, RpcError> {
    let body = rpc::read_body(url, response, &[])?;
    let parse = || {
        let outcome: Outcome = serde_json::from_slice(&body).map_err(|_| "it is not JSON")?;
        if outcome.code.is_some_and(|code| code != "Success") {
            return Err("its Code is not Success");
        }
        serde_json::from_slice::<IssuedCredential>(&body)
            .map_err(|_| "it lacks AccessKeyId or AccessKeySecret")?
            .into_credential()
    };
    parse().map_err(|problem| RpcError::malformed(url, problem))
}
