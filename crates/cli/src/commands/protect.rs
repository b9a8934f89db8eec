//! `rostf protect`.

use super::Context;
use crate::error::{Error, Status};
use crate::stacks::{StackArgs, with_stacks};

/// Protect a stack from deletion
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf protect web
  rostf protect web --off")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Lift the protection
    #[arg(long)]
    off: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?.stack_id;
        stacks.backend.protect(&stack, !args.off).await?;
        let state = if args.off {
            "can be deleted"
        } else {
            "is protected from deletion"
        };
        let stack = stacks.backend.details(&stack).await?;
        stacks
            .output
            .result(&stack, || format!("Stack {} {state}.\n", stack.stack_name))?;
        Ok(Status::Success)
    })
}
