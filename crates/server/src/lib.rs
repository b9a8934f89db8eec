//! The ROS API of version 2019-09-10, served from a stack service.
//!
//! `transport` turns connections into requests, `rpc` reads one and has `signature` find its key,
//! and `api` performs its action. `outbound` holds all that the server itself asks of other hosts.
//! `console` serves the pages under `/console`.
//! This crate is internal to the `rostf` binary and has no stable interface.

mod api;
mod compat;
mod console;
mod monitoring;
mod outbound;
mod router;
mod rpc;
mod settings;
mod signature;
mod transport;

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use rostf_stacks::Service;

#[doc(hidden)]
pub use crate::compat::sign;
pub use crate::console::FormServer;
pub use crate::outbound::AllowedHosts;
use crate::router::Shared;
pub use crate::settings::{ServerSettings, TlsSettings};
use crate::transport::Listener;

const TIDYING_INTERVAL: Duration = Duration::from_secs(60);

/// A server that holds its port. It accepts operations; a [`rostf_stacks::Worker`] performs them.
pub struct Server {
    listener: Listener,
    shared: Shared,
    probes_only: bool,
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot use {} for TLS: {cause}", file.display())]
    Tls { file: PathBuf, cause: String },
}

impl Server {
    /// Reads the certificate, if there is one, and takes the port.
    pub async fn bind(service: Service, settings: ServerSettings) -> Result<Self, StartError> {
        let listener = Listener::bind(&settings).await?;
        Ok(Self {
            listener,
            shared: Shared::new(service, settings),
            probes_only: false,
        })
    }

    /// Leaves out everything but `/healthz` and `/metrics`, for a process that is only a worker.
    pub fn for_probes_only(self) -> Self {
        Self {
            probes_only: true,
            ..self
        }
    }

    /// Where clients reach the server, with the port that the system chose for port 0.
    pub fn url(&self) -> String {
        let scheme = if self.shared.is_tls() {
            "https"
        } else {
            "http"
        };
        format!("{scheme}://{}", self.listener.address())
    }

    /// Serves until `shutdown`, and then until the requests under way are answered.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self {
            listener,
            shared,
            probes_only,
        } = self;
        if probes_only {
            return listener
                .serve(monitoring::probes().with_state(shared), shutdown)
                .await;
        }
        tokio::select! {
            () = listener.serve(router::router(shared.clone()), shutdown) => {}
            never = outbound::deliver_notifications(&shared) => match never {},
            never = keep_tidy(shared.service()) => match never {},
        }
    }
}

async fn keep_tidy(service: &Service) -> Infallible {
    loop {
        if let Err(error) = service.forget_expired_requests().await {
            tracing::warn!(%error, "cannot remove old nonces and client tokens; trying again");
        }
        tokio::time::sleep(TIDYING_INTERVAL).await;
    }
}

/// Runs `work` where it may block, so that other requests go on being served.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, rpc::ApiError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(rpc::ApiError::internal)
}
