//! `rostf cancel`.

use rostf_stacks::Cancel;

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{StackArgs, with_stacks};

/// Stop the operation that is running on a stack, and wait until its state is saved
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf cancel web
  rostf cancel web --quick")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Kill the engine if it has not stopped in five seconds; resources under way may be lost
    #[arg(long)]
    quick: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let cancel = if args.quick {
        Cancel::Quick
    } else {
        Cancel::Safe
    };
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?.stack_id;
        let mut job = stacks.backend.cancel(&stack, cancel).await?;
        while job.next().await?.is_some() {}
        let stack = stacks.backend.details(&stack).await?;
        stacks
            .output
            .result(&stack, || report::stack::outcome(&stack))?;
        Ok(Status::Success)
    })
}
