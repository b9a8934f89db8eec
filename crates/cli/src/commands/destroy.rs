//! `rostf destroy`.

use std::num::NonZeroU32;

use rostf_stacks::{Deletion, Retain, RoleName};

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

    /// Assume this RAM role, in place of the stack's own
    #[arg(long, value_name = "NAME")]
    ram_role: Option<RoleName>,

    #[command(flatten)]
    approval: Approval,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let mut deletion = Deletion::default();
    deletion.parallelism = args.parallelism;
    deletion.ram_role_name.clone_from(&args.ram_role);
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
        let details = stacks.backend.details(&stack.stack_id).await?;
        // Without a resource to delete, the operation needs no credentials.
        let destination = if args.retain_all || details.resources.iter().flatten().next().is_none()
        {
            stacks.in_region(stack.region_id.clone())
        } else {
            stacks.destination_of(&stack, args.ram_role).await?
        };
        // A protected stack is refused below, without a pointless question.
        if !args.approval.yes && stack.deletion_protection != "Enabled" {
            stacks.output.note(report::stack::resources(&details));
            stacks.output.note(destination);
            args.approval
                .ask(&format!("Delete stack {} and {fate}?", stack.stack_name))
                .await?;
        } else {
            stacks.output.note(destination);
        }
        stacks
            .conclude(stacks.backend.delete(&stack.stack_id, deletion).await?)
            .await
    })
}
