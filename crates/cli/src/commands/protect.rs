//! `rostf protect`.

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::session::with_session;

/// Protect a stack from deletion
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf protect web
  rostf protect web --off")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Turn the protection off
    #[arg(long)]
    off: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let stack = session.find_to_change(&args.stack).await?;
        session
            .api
            .set_deletion_protection(&stack, !args.off)
            .await?;
        let state = if args.off {
            "can be deleted"
        } else {
            "is protected from deletion"
        };
        let stack = session.api.get_stack(stack.id).await?;
        session
            .output
            .result(&stack, || format!("Stack {} {state}.\n", stack.stack_name))?;
        Ok(ExitStatus::Success)
    })
}
