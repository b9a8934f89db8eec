//! `rostf import`.

use rostf_stacks::Import;

use crate::args::{ApprovalArgs, DeployArgs};
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::session::with_session;

/// Import existing cloud objects into a new or existing stack
///
/// The template must declare a resource for each object. The plan shows any difference between the
/// two.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf import app.yml --name web --resource alicloud_vpc.main=vpc-bp1abc")]
pub(crate) struct Args {
    #[command(flatten)]
    deploy: DeployArgs,

    /// A resource of the template, and the id that `terraform import` would take for it
    #[arg(long = "resource", value_name = "ADDRESS=ID", required = true, value_parser = parse_import)]
    imports: Vec<Import>,

    #[command(flatten)]
    approval: ApprovalArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (request, template) = args.deploy.to_request(context)?;
    with_session(context, async |session| {
        let target = session.target(&args.deploy, &template).await?;
        let destination = session.destination(&target, &request, &template).await?;
        session
            .plan_and_apply(&target, request, args.imports, &args.approval, &destination)
            .await
    })
}

/// Both an instance key and an id may contain `=`. So each `=` is tried in turn, and the first one
/// with a valid address before it is used.
fn parse_import(text: &str) -> Result<Import, &'static str> {
    text.match_indices('=')
        .find_map(|(at, _)| {
            Some(Import {
                address: text[..at].parse().ok()?,
                id: text[at + 1..].into(),
            })
        })
        .filter(|import| !import.id.is_empty())
        .ok_or("expected a resource's address, `=` and an id")
}
