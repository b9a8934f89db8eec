//! `rostf preview`.

use crate::args::DeployArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output;
use crate::session::with_session;

/// Show what `deploy` would change, and change nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf preview app.yml --name web -p size=5")]
pub(crate) struct Args {
    #[command(flatten)]
    deploy: DeployArgs,
}

pub(crate) fn run(Args { deploy: args }: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (request, template) = args.to_request(context)?;
    with_session(context, async |session| {
        let target = session.target(&args, &template).await?;
        session
            .output
            .note(session.destination(&target, &request, &template).await?);
        let preview = session.api.preview(&target, request).await?;
        output::stack::warn_if_fallback_engine(session.output, &preview.engine);
        session.output.engine_warnings(&preview.warnings);
        session
            .output
            .result(&preview, || output::change::preview_diff(&preview) + "\n")?;
        Ok(ExitStatus::Success)
    })
}
