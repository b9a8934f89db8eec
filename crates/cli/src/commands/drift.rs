//! `rostf drift`.

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output;
use crate::session::with_session;

/// Show how a stack's real resources differ from its state
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf drift web
  rostf drift web --resource alicloud_vpc.main --fail-on-drift")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Report only this resource (an address or a logical id)
    #[arg(long = "resource", value_name = "RESOURCE")]
    only: Vec<String>,

    /// Exit with status 1 if anything has drifted
    #[arg(long)]
    fail_on_drift: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let stack = session.find(&args.stack).await?;
        let mut operation = session.api.detect_drift(&stack, &args.only).await?;
        session.follow(&mut *operation).await?;
        let drift = session.api.get_drift(&stack, operation.id()).await?;
        session
            .output
            .result(&drift, || output::change::drift_diff(&drift))?;
        let fails = args.fail_on_drift && drift.drifted_stack_resource_count > 0;
        Ok(if fails {
            ExitStatus::Failure
        } else {
            ExitStatus::Success
        })
    })
}
