//! `rostf show`.

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{StackArgs, with_stacks};

/// Show a stack's status, values, outputs and resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf show web
  rostf show web --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let stack = stacks
            .backend
            .details(&stacks.find(&args.stack).await?.stack_id)
            .await?;
        stacks
            .output
            .result(&stack, || report::stack::details(&stack))?;
        Ok(Status::Success)
    })
}
