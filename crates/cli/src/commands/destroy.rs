//! `rostf destroy`.

use std::num::NonZeroU32;

use rostf_stacks::{Deletion, Retain};

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{Approval, StackArgs, with_stacks};

/// Delete a stack and its resources
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf destroy web
  rostf destroy web --retain alicloud_oss_bucket.logs --yes")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Leave this resource in place (an address or a logical id)
    #[arg(long, value_name = "RESOURCE")]
    retain: Vec<String>,

    /// Leave every resource in place, and only forget the stack
    #[arg(long, conflicts_with = "retain")]
    retain_all: bool,

    /// How many resources to delete at once
    #[arg(long, value_name = "N")]
    parallelism: Option<NonZeroU32>,

    #[command(flatten)]
    approval: Approval,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let mut deletion = Deletion::default();
    deletion.parallelism = args.parallelism;
    let fate;
    (deletion.retain, fate) = match &*args.retain {
        _ if args.retain_all => (Retain::Everything, "leave its resources in place".into()),
        [] => (Retain::Nothing, "all of its resources".into()),
        names => (
            Retain::These(names.into()),
            format!("its resources except {}", names.join(", ")),
        ),
    };
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?;
        // A protected stack is refused below, without a pointless question.
        if !args.approval.yes && stack.deletion_protection != "Enabled" {
            let details = stacks.backend.details(&stack.stack_id).await?;
            stacks.output.note(report::stack::resources(&details));
            args.approval
                .ask(&format!("Delete stack {} and {fate}?", stack.stack_name))
                .await?;
        }
        stacks
            .conclude(stacks.backend.delete(&stack.stack_id, deletion).await?)
            .await
    })
}
