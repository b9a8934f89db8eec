//! `rostf worker`.

use std::net::SocketAddr;
use std::num::NonZeroUsize;

use rostf_engine::SandboxMode;
use rostf_server::Server;
use rostf_stacks::Worker;

use super::Context;
use crate::daemon::{self, Parts};
use crate::error::{Error, Status};

/// Run the operations that servers on the same database accept
///
/// Each worker needs the servers' sealing key and config file, and a ROSTF_HOME on a disk that lasts.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  ROSTF_DATABASE_URL=postgres://rostf@db/rostf rostf worker --concurrency 8")]
pub(crate) struct Args {
    /// How many operations to run at once [default: the configured number, else 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,

    /// Answer /healthz and /metrics, and nothing else, on this IP address and port
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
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
            Ok(Parts {
                server,
                worker: Some(Worker::new(service.clone(), concurrency)),
            })
        },
    )
}
