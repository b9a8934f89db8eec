//! `rostf logs`.

use crate::args::StackArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::escape_control_chars;
use crate::session::with_session;

/// Show what the engine printed during a stack's latest change, with secrets masked
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf logs web
  rostf logs web --all")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Show the logs of all operations, including plans and drift detections, oldest first
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let stack = session.find(&args.stack).await?;
        let log = session.api.get_logs(&stack, args.all).await?;
        let text = || {
            log.terraform_logs
                .iter()
                .map(|part| escape_control_chars(&part.content))
                .collect()
        };
        session.output.result(&log, text)?;
        Ok(ExitStatus::Success)
    })
}
