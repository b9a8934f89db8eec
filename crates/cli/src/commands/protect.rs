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
        let stack = stacks.find(&args.stack).await?;
        stacks.account.protect(stack.id, !args.off).await?;
        let state = if args.off {
            "can be deleted"
        } else {
            "is protected from deletion"
        };
        let document = stacks.document(stack.id).await?;
        stacks
            .output
            .result(&document, || format!("Stack {} {state}.\n", stack.name))?;
        Ok(Status::Success)
    })
}
