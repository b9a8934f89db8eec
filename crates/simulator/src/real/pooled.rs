//! Calls a real provider that rostf started for several runs, in a `ProviderPool`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use prost::Message;
use tokio::net::UnixStream;

use super::configuration::{configure_request, digest};
use super::grpc::{self, Method};
use super::process::{Endpoint, lock, parse_handshake};
use crate::protocol::messages::ValidateResponse;
use crate::value::Value;

/// The pooled provider whose files are at `files`, with any extension.
pub(super) struct PooledProvider<'a> {
    pub(super) files: &'a Path,
    pub(super) timeout: Duration,
}

impl PooledProvider<'_> {
    /// Returns `None` if the provider gives no answer. No run uses the provider after that.
    ///
    /// A lock allows one call at a time, so each call runs under its own `configuration`.
    pub(super) async fn call<Out: Message + Default>(
        &self,
        method: Method,
        configuration: Option<&Value>,
        request: &impl Message,
    ) -> Option<Out> {
        let _lock = lock(self.files).await.ok()?;
        let handshake = self.files.with_extension("stdout");
        let text = fs::read_to_string(&handshake).ok()?;
        let call = async {
            let endpoint = parse_handshake(text.lines().next()?).ok()?;
            if let Some(configuration) = configuration {
                self.configure(&endpoint, configuration).await?;
            }
            send(&endpoint, method, request).await
        };
        let answer = tokio::time::timeout(self.timeout, call)
            .await
            .ok()
            .flatten();
        if answer.is_none() {
            fs::remove_file(handshake).ok()?;
        }
        answer
    }

    async fn configure(&self, endpoint: &Endpoint, configuration: &Value) -> Option<()> {
        let (path, wanted) = (self.files.with_extension("digest"), digest(configuration));
        if fs::read_to_string(&path).is_ok_and(|current| current == wanted) {
            return Some(());
        }
        // If this process is killed during the call, the provider's configuration is unknown.
        fs::write(&path, "").ok()?;
        let request = configure_request(configuration);
        let response: ValidateResponse = send(endpoint, Method::Configure, &request).await?;
        let is_accepted = !response.diagnostics.iter().any(|it| it.is_error());
        is_accepted.then(|| fs::write(path, wanted).ok())?
    }
}

async fn send<Out: Message + Default>(
    endpoint: &Endpoint,
    method: Method,
    request: &impl Message,
) -> Option<Out> {
    let stream = UnixStream::connect(&endpoint.socket).await.ok()?;
    let answer = grpc::call(stream, (method, endpoint.protocol), request).await;
    answer.ok()?.ok()
}
