//! The code that `serve` and `worker` share: opening the service, logging, and graceful shutdown.

use std::env;
use std::time::Duration;

use rostf_engine::{Confinement, SandboxMode};
use rostf_server::Server;
use rostf_stacks::{Dispatch, Service, Worker};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::time::timeout;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

/// How long the last step of a shutdown may take. It is longer than a stopped preview needs to kill
/// its engine.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(7);
const BLOCKING_TASK_TIMEOUT: Duration = Duration::from_secs(1);

/// What a long-running process runs: a server, a worker, or both.
pub(crate) struct Components {
    pub(crate) server: Option<Server>,
    pub(crate) worker: Option<Worker>,
}

/// Opens the service, calls `build` to create the components, and runs them until SIGINT or
/// SIGTERM.
pub(crate) fn run(
    context: &Context,
    mut settings: rostf_stacks::Settings,
    build: impl AsyncFnOnce(&Service) -> Result<Components, Error>,
) -> Result<ExitStatus, Error> {
    settings.dispatch = Dispatch::Queue;
    if settings.sandbox == SandboxMode::Required
        && Confinement::available() == Confinement::Unconfined
    {
        let help = "set sandbox = \"best-effort\" under [stacks] in the config file to run without it; \
                    providers can then read every file of this user, including the sealing key";
        return Err(
            Error::failed("this system has no Landlock to confine engines")
                .with_help(help.to_owned()),
        );
    }
    start_log()?;
    let runtime = tokio::runtime::Runtime::new().map_err(Error::failed)?;
    let result = runtime.block_on(async {
        let service = Service::open(settings).await?;
        let result =
            async { run_until_signalled(context, &service, build(&service).await?).await }.await;
        if timeout(CLOSE_TIMEOUT, service.close()).await.is_err() {
            tracing::warn!("exiting without waiting for a preview or for the database");
        }
        result
    });
    // Dropping the runtime would wait for every blocking task, such as a download or a validation
    // whose request has been closed. No operation is running any more, so nothing is lost.
    runtime.shutdown_timeout(BLOCKING_TASK_TIMEOUT);
    result
}

fn start_log() -> Result<(), Error> {
    let wanted = env::var("ROSTF_LOG").ok().filter(|text| !text.is_empty());
    let filter: Targets = (wanted.as_deref().unwrap_or("warn,rostf=info").parse())
        .map_err(|error| Error::usage(format!("ROSTF_LOG cannot be read: {error}")))?;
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
    components: Components,
) -> Result<ExitStatus, Error> {
    let listen = |kind| signal(kind).map_err(Error::failed);
    let (mut interrupt, mut terminate) = (
        listen(SignalKind::interrupt())?,
        listen(SignalKind::terminate())?,
    );
    let url = components.server.as_ref().map(Server::url);
    context
        .output
        .result(&json!({"Endpoint": url}), || match &url {
            Some(url) => format!("Listening on {url}\n"),
            None => "Waiting for operations\n".into(),
        })?;

    let grace_period =
        Duration::from_secs(context.settings.config().server.shutdown_seconds.into());
    let stop = watch::Sender::new(false);
    let stopped = async || drop(stop.subscribe().wait_for(|&stop| stop).await);
    let signalled = async {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping; requests and operations have {grace_period:?} to finish");
        stop.send_replace(true);
    };
    let serve = async {
        if let Some(server) = components.server {
            server.run(stopped()).await;
        }
    };
    let work = async {
        match components.worker {
            Some(worker) => worker.run(stopped(), grace_period).await,
            None => tokio::select! {
                () = stopped() => {}
                never = service.monitor_operations() => match never {},
            },
        }
    };
    tokio::join!(signalled, serve, work);
    Ok(ExitStatus::Success)
}
