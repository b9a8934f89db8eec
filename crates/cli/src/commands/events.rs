//! `rostf events`.

use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{StackArgs, with_stacks};

/// Show what has happened to a stack and its resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf events web
  rostf events web --follow")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// First watch a running operation until it ends; Ctrl-C stops only the watching
    #[arg(long, short)]
    follow: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?.stack_id;
        if args.follow
            && let Some(mut job) = stacks.backend.running(&stack).await?
        {
            while let Some(events) = job.next().await? {
                for event in &events {
                    stacks.output.note(report::stack::progress_line(event));
                }
            }
        }
        let events = stacks.backend.events(&stack).await?;
        stacks.output.result(&json!({"Events": events}), || {
            report::stack::events(&events)
        })?;
        Ok(Status::Success)
    })
}
