//! `rostf drift`.

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{StackArgs, with_stacks};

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

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?.stack_id;
        let mut job = stacks.backend.detect_drift(&stack, &args.only).await?;
        stacks.follow(&mut *job).await??;
        let drift = stacks.backend.drift(&job.product()).await?;
        stacks
            .output
            .result(&drift, || report::change::of_drift(&drift))?;
        let fails = args.fail_on_drift && drift.drifted_stack_resource_count > 0;
        Ok(if fails {
            Status::Failure
        } else {
            Status::Success
        })
    })
}
