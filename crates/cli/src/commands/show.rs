//! `rostf show`.

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output;
use crate::session::with_session;

/// Show a stack's status, values, outputs and resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf show web
  rostf show web --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let stack = session.find(&args.stack).await?;
        let stack = session.api.get_stack(stack.id).await?;
        session
            .output
            .result(&stack, || output::stack::details(&stack))?;
        Ok(ExitStatus::Success)
    })
}
