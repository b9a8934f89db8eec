//! `rostf events`.

use rostf_stacks::document::EventDocument;
use rostf_stacks::{EventFilter, Page};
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
        let (account, stack) = (&stacks.account, stacks.find(&args.stack).await?.id);
        let latest = account.latest_change(stack).await?;
        if let Some(running) = latest.filter(|latest| args.follow && !latest.phase.has_ended()) {
            let mut follower = account.follow(running.started());
            while let Some(events) = follower.next().await? {
                for event in &events {
                    stacks
                        .output
                        .note(report::stack::progress_line(&event.into()));
                }
            }
        }
        let events = account
            .events(stack, &EventFilter::default(), Page::ALL)
            .await?
            .items;
        let events: Vec<_> = events.iter().map(EventDocument::from).collect();
        stacks.output.result(&json!({"Events": events}), || {
            report::stack::events(&events)
        })?;
        Ok(Status::Success)
    })
}
