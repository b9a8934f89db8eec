//! `rostf worker`.

use std::net::SocketAddr;
use std::num::NonZeroUsize;

use rostf_engine::SandboxMode;
use rostf_server::Server;
use rostf_stacks::Worker;

use crate::context::Context;
use crate::daemon::{self, Components};
use crate::error::{Error, ExitStatus};

/// Run the operations that servers on the same database have queued
///
/// Each worker needs the same sealing key and config file as the servers, and a ROSTF_HOME on
/// persistent storage.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  ROSTF_DATABASE_URL=postgres://rostf@db/rostf rostf worker --concurrency 8")]
pub(crate) struct Args {
    /// How many operations to run at once [default: the configured number, else 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,

    /// Serve only /healthz and /metrics on this IP address and port
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let mut settings = context.settings.config().server.clone();
    let concurrency = args.concurrency.unwrap_or(settings.concurrency);
    daemon::run(
        context,
        context.settings.service(SandboxMode::Required)?,
        async |service| {
            let mut server = None;
            if let Some(address) = args.listen {
                settings.listen = address;
                let bound = Server::bind(service.clone(), settings)
                    .await
                    .map_err(Error::failed)?;
                server = Some(bound.for_probes_only());
            }
            Ok(Components {
                server,
                worker: Some(Worker::new(service.clone(), concurrency)),
            })
        },
    )
}
