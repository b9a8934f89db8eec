//! `rostf serve`.

use std::net::SocketAddr;
use std::time::Duration;

use rostf_engine::{Confinement, SandboxMode};
use rostf_server::{Server, ServerSettings};
use rostf_stacks::{Dispatch, Service, Worker};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::Context;
use crate::error::{Error, Status};

/// How long the operations under way may go on once the server is told to stop.
const PATIENCE: Duration = Duration::from_secs(20);

/// Serve the ROS API, and run the operations that it accepts
///
/// Every request needs a key from `rostf keys create`. Cloud credentials come from the config
/// file alone, and never from this process's environment.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf serve
  rostf serve --listen 0.0.0.0:8443 --config /etc/rostf/config.toml")]
pub(crate) struct Args {
    /// The IP address and port [default: the configured ones, else 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let mut server = context.settings.config().server.clone();
    server.listen = args.listen.unwrap_or(server.listen);
    let mut service = context.settings.service(SandboxMode::Required)?;
    service.dispatch = Dispatch::Queue;
    if service.sandbox == SandboxMode::Required
        && Confinement::available() == Confinement::Unconfined
    {
        let help = "to let templates' providers read all that this user can, the sealing key too, \
                    set sandbox = \"best-effort\" under [stacks] in the config file";
        return Err(
            Error::failed("this system has no Landlock to confine engines")
                .with_help(help.to_owned()),
        );
    }
    let runtime = tokio::runtime::Runtime::new().map_err(Error::failed)?;
    runtime.block_on(async {
        let service = Service::open(service).await?;
        let served = serve(&service, server, context).await;
        service.close().await;
        served
    })
}

async fn serve(
    service: &Service,
    settings: ServerSettings,
    context: &Context,
) -> Result<Status, Error> {
    let output = &context.output;
    let listen = |kind| signal(kind).map_err(Error::failed);
    let (mut interrupt, mut terminate) = (
        listen(SignalKind::interrupt())?,
        listen(SignalKind::terminate())?,
    );
    if settings.tls.is_none() && !settings.listen.ip().is_loopback() {
        output.warn("without [server.tls], templates and secret values cross the network in clear");
    }
    if service
        .access_keys(None)
        .await?
        .iter()
        .all(|key| key.revoked_at.is_some())
    {
        output.warn("there is no access key yet; `rostf keys create` makes one");
    }
    let worker = Worker::new(service.clone(), settings.concurrency);
    let server = Server::bind(service.clone(), settings)
        .await
        .map_err(Error::failed)?;
    let url = server.url();
    output.result(&json!({"Endpoint": url}), || {
        format!("Listening on {url}\n")
    })?;

    let stop = watch::Sender::new(false);
    let stopped = async || drop(stop.subscribe().wait_for(|&stop| stop).await);
    let signalled = async {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        stop.send_replace(true);
    };
    tokio::join!(
        signalled,
        server.run(stopped()),
        worker.run(stopped(), PATIENCE)
    );
    Ok(Status::Success)
}
