//! What `serve` and `worker` share: a service that queues, a log, and a graceful stop.

use std::env;
use std::time::Duration;

use rostf_engine::{Confinement, SandboxMode};
use rostf_server::Server;
use rostf_stacks::{Dispatch, Service, Worker};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::commands::Context;
use crate::error::{Error, Status};

/// The parts of one long-running process.
pub(crate) struct Parts {
    pub(crate) server: Option<Server>,
    pub(crate) worker: Option<Worker>,
}

/// Opens the service, has `assemble` build on it, and runs the result until a signal comes.
pub(crate) fn run(
    context: &Context,
    mut settings: rostf_stacks::Settings,
    assemble: impl AsyncFnOnce(&Service) -> Result<Parts, Error>,
) -> Result<Status, Error> {
    settings.dispatch = Dispatch::Queue;
    if settings.sandbox == SandboxMode::Required
        && Confinement::available() == Confinement::Unconfined
    {
        let help = "to let templates' providers read all that this user can, the sealing key too, \
                    set sandbox = \"best-effort\" under [stacks] in the config file";
        return Err(
            Error::failed("this system has no Landlock to confine engines")
                .with_help(help.to_owned()),
        );
    }
    start_log()?;
    tokio::runtime::Runtime::new()
        .map_err(Error::failed)?
        .block_on(async {
            let service = Service::open(settings).await?;
            let result =
                async { run_until_signalled(context, &service, assemble(&service).await?).await }
                    .await;
            service.close().await;
            result
        })
}

fn start_log() -> Result<(), Error> {
    let wanted = env::var("ROSTF_LOG").ok().filter(|text| !text.is_empty());
    let filter: Targets = (wanted.as_deref().unwrap_or("warn,rostf=info").parse())
        .map_err(|fault| Error::usage(format!("ROSTF_LOG cannot be read: {fault}")))?;
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(std::io::stderr);
    tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .init();
    Ok(())
}

async fn run_until_signalled(
    context: &Context,
    service: &Service,
    parts: Parts,
) -> Result<Status, Error> {
    let listen = |kind| signal(kind).map_err(Error::failed);
    let (mut interrupt, mut terminate) = (
        listen(SignalKind::interrupt())?,
        listen(SignalKind::terminate())?,
    );
    let url = parts.server.as_ref().map(Server::url);
    context
        .output
        .result(&json!({"Endpoint": url}), || match &url {
            Some(url) => format!("Listening on {url}\n"),
            None => "Waiting for operations\n".into(),
        })?;

    let patience = Duration::from_secs(context.settings.config().server.shutdown_seconds.into());
    let stop = watch::Sender::new(false);
    let stopped = async || drop(stop.subscribe().wait_for(|&stop| stop).await);
    let signalled = async {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping; operations under way have {patience:?} to finish");
        stop.send_replace(true);
    };
    let serve = async {
        if let Some(server) = parts.server {
            server.run(stopped()).await;
        }
    };
    let work = async {
        match parts.worker {
            Some(worker) => worker.run(stopped(), patience).await,
            None => tokio::select! {
                () = stopped() => {}
                never = service.keep_watch() => match never {},
            },
        }
    };
    tokio::join!(signalled, serve, work);
    Ok(Status::Success)
}
