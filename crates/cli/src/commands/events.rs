//! `rostf events`.

use serde_json::json;

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output;
use crate::session::with_session;

/// Show what has happened to a stack and its resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf events web
  rostf events web --follow")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// First follow a running operation until it ends; Ctrl-C does not cancel the operation
    #[arg(long, short)]
    follow: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let stack = session.find(&args.stack).await?;
        if args.follow
            && let Some(mut operation) = session.api.running_operation(&stack).await?
        {
            while let Some(events) = operation.next_events().await? {
                for event in &events {
                    session.output.note(output::stack::progress_line(event));
                }
            }
        }
        let events = session.api.list_events(&stack).await?;
        session.output.result(&json!({"Events": events}), || {
            output::stack::events(&events)
        })?;
        Ok(ExitStatus::Success)
    })
}
