//! `rostf deploy`.

use super::Context;
use crate::error::{Error, Status};
use crate::stacks::{Approval, ProposalArgs, Subject, with_stacks};

/// Create a stack, update it, or continue its failed creation
///
/// An existing stack's changes are shown first, and what is applied is the plan that you approve.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf deploy app.yml --name web -p size=3
  rostf deploy app.yml --name web --params prod.yml --region cn-beijing --yes
  rostf deploy app.yml --name web --keep-values -p size=5
  rostf deploy app.yml --name trial --simulate --fail alicloud_instance.web")]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: ProposalArgs,

    #[command(flatten)]
    approval: Approval,

    /// Do not ask for missing values, even on a terminal
    #[arg(long)]
    no_input: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let (mut proposal, template) = args.proposal.proposal(context)?;
    with_stacks(context, async |stacks| {
        let subject = args.proposal.subject(stacks, &template).await?;
        let destination = stacks.destination(&subject, &proposal, &template).await?;
        if !args.no_input {
            stacks
                .ask_for_values(&template, &subject, &mut proposal)
                .await?;
        }
        if matches!(subject, Subject::Existing(_)) && !args.approval.yes {
            return stacks
                .plan_and_apply(&subject, proposal, Vec::new(), &args.approval, &destination)
                .await;
        }
        stacks.output.note(destination);
        stacks
            .conclude(stacks.backend.deploy(&subject, proposal).await?)
            .await
    })
}
