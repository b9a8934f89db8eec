//! `rostf preview`.

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::{ProposalArgs, with_stacks};

/// Show what `deploy` would change, and change nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf preview app.yml --name web -p size=5")]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: ProposalArgs,
}

pub(crate) fn run(Args { proposal: args }: Args, context: &Context) -> Result<Status, Error> {
    let (proposal, template) = args.proposal(context)?;
    with_stacks(context, async |stacks| {
        let subject = args.subject(stacks, &template).await?;
        stacks
            .output
            .note(stacks.destination(&subject, &proposal, &template).await?);
        let preview = stacks.backend.preview(&subject, proposal).await?;
        report::stack::warn_of_stand_in(stacks.output, &preview.engine);
        stacks
            .output
            .result(&preview, || report::change::of_preview(&preview) + "\n")?;
        Ok(Status::Success)
    })
}
