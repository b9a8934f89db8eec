//! `rostf logs`.

use super::Context;
use crate::error::{Error, Status};
use crate::report::harmless;
use crate::stacks::{StackArgs, with_stacks};

/// Show what the engine printed during a stack's latest change, with secrets masked
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf logs web
  rostf logs web --all")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Show every operation, plans and drift detections too, oldest first
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let log = stacks
            .backend
            .logs(&stacks.find(&args.stack).await?.stack_id, args.all)
            .await?;
        let text = || {
            log.terraform_logs
                .iter()
                .map(|part| harmless(&part.content))
                .collect()
        };
        stacks.output.result(&log, text)?;
        Ok(Status::Success)
    })
}
