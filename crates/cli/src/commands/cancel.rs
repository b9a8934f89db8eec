//! `rostf cancel`.

use rostf_stacks::CancelMode;

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output;
use crate::session::with_session;

/// Stop the operation that is running on a stack, and wait until its state is saved
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf cancel web
  rostf cancel web --quick")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Kill the engine if it has not stopped in five seconds; resources in progress may be lost
    #[arg(long)]
    quick: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let cancel = if args.quick {
        CancelMode::Quick
    } else {
        CancelMode::Safe
    };
    with_session(context, async |session| {
        let stack = session.find_to_change(&args.stack).await?;
        let mut operation = session.api.cancel_operation(&stack, cancel).await?;
        operation.wait().await?;
        let stack = session.api.get_stack(stack.id).await?;
        session
            .output
            .result(&stack, || output::stack::outcome(&stack))?;
        Ok(ExitStatus::Success)
    })
}
