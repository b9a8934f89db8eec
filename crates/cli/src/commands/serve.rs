//! `rostf serve`.

use std::net::SocketAddr;

use rostf_engine::SandboxMode;
use rostf_server::Server;
use rostf_stacks::Worker;

use crate::args::SimulateArgs;
use crate::context::Context;
use crate::daemon::{self, Components};
use crate::error::{Error, ExitStatus};

/// Serve the Resource Orchestration Service (ROS) API, and run the requested operations
///
/// Every request needs a key from `rostf keys create`. Cloud credentials come only from the config
/// file, and never from this process's environment.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf serve
  rostf serve --simulate --schema alicloud-1.246.0.json.gz
  rostf serve --listen 0.0.0.0:8443 --config /etc/rostf/config.toml")]
pub(crate) struct Args {
    /// The IP address and port [default: the configured address, else 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,

    /// Only queue operations; `rostf worker` processes run them
    #[arg(long)]
    no_worker: bool,

    #[command(flatten)]
    simulation: SimulateArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let mut settings = context.settings.config().server.clone();
    settings.listen = args.listen.unwrap_or(settings.listen);
    settings.region = context.settings.region(None)?;
    let output = &context.output;
    if settings.tls.is_none() && !settings.listen.ip().is_loopback() {
        output.warn("without [server.tls], templates and secret values are sent unencrypted");
    }
    let mut service = context.settings.service(SandboxMode::Required)?;
    service.simulation = args.simulation.simulation(context)?;
    if service.simulation.is_some() {
        output.note("Simulating: new stacks create no cloud resources.");
    }
    daemon::run(context, service, async |service| {
        if service
            .access_keys(None)
            .await?
            .iter()
            .all(|key| key.revoked_at.is_some())
        {
            output.warn("there is no access key yet; `rostf keys create` makes one");
        }
        let worker = (!args.no_worker).then(|| Worker::new(service.clone(), settings.concurrency));
        let server = Server::bind(service.clone(), settings)
            .await
            .map_err(Error::failed)?;
        Ok(Components {
            server: Some(server),
            worker,
        })
    })
}
