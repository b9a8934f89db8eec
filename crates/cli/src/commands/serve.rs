//! `rostf serve`.

use std::net::SocketAddr;

use rostf_engine::SandboxMode;
use rostf_server::Server;
use rostf_stacks::Worker;

use super::Context;
use crate::daemon::{self, Parts};
use crate::error::{Error, Status};
use crate::simulation::SimulateArgs;

/// Serve the ROS API, and run the operations that it accepts
///
/// Every request needs a key from `rostf keys create`. Cloud credentials come from the config
/// file alone, and never from this process's environment.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf serve
  rostf serve --simulate --schema alicloud-1.246.0.json.gz
  rostf serve --listen 0.0.0.0:8443 --config /etc/rostf/config.toml")]
pub(crate) struct Args {
    /// The IP address and port [default: the configured ones, else 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,

    /// Only accept operations, and leave them to `rostf worker`
    #[arg(long)]
    no_worker: bool,

    #[command(flatten)]
    simulation: SimulateArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let mut settings = context.settings.config().server.clone();
    settings.listen = args.listen.unwrap_or(settings.listen);
    settings.region = context.settings.region()?;
    let output = &context.output;
    if settings.tls.is_none() && !settings.listen.ip().is_loopback() {
        output.warn("without [server.tls], templates and secret values cross the network in clear");
    }
    let mut service = context.settings.service(SandboxMode::Required)?;
    service.simulation = args.simulation.simulation(context)?;
    if service.simulation.is_some() {
        output.note("Simulating: new stacks make nothing in any cloud.");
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
        Ok(Parts {
            server: Some(server),
            worker,
        })
    })
}
