//! `rostf import`.

use rostf_stacks::Import;

use super::Context;
use crate::error::{Error, Status};
use crate::stacks::{Approval, ProposalArgs, with_stacks};

/// Bring objects that already exist into a new or existing stack
///
/// The template must declare each resource. The plan shows whether it differs from the object.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf import app.yml --name web --resource alicloud_vpc.main=vpc-bp1abc")]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: ProposalArgs,

    /// A resource of the template, and the id that `terraform import` would take for it
    #[arg(long = "resource", value_name = "ADDRESS=ID", required = true, value_parser = import)]
    imports: Vec<Import>,

    #[command(flatten)]
    approval: Approval,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let (proposal, template) = args.proposal.proposal(context)?;
    with_stacks(context, async |stacks| {
        let subject = args.proposal.subject(stacks, &template).await?;
        let destination = stacks.destination(&subject, &proposal, &template).await?;
        stacks
            .plan_and_apply(
                &subject,
                proposal,
                args.imports,
                &args.approval,
                &destination,
            )
            .await
    })
}

/// Both an instance's key and an id can hold `=`, so the address ends where it first parses.
fn import(text: &str) -> Result<Import, &'static str> {
    text.match_indices('=')
        .find_map(|(at, _)| {
            Some(Import {
                address: text[..at].parse().ok()?,
                id: text[at + 1..].into(),
            })
        })
        .filter(|import| !import.id.is_empty())
        .ok_or("expected a resource's address, `=` and an id")
}
