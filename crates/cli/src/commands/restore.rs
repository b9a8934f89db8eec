//! `rostf restore`.

use std::path::PathBuf;

use serde_json::json;

use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::backup;

/// Make a backup the embedded database; stop servers and workers first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf restore everything.tar
  ROSTF_KEY=$(cat key) rostf restore rostf-2027-01-31.tar --force")]
pub(crate) struct Args {
    /// A file that `rostf backup` wrote
    file: PathBuf,
    /// Replace the database that ROSTF_HOME has; it is moved to a folder there, and not deleted
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (settings, output) = (context.store_settings()?, &context.output);
    let restored = runtime()?.block_on(rostf_stacks::restore(&settings, &args.file, args.force))?;
    let replaced = restored.replaced.as_ref().map(|it| it.to_string_lossy());
    let mut document = backup::document(&restored.backup);
    document["ReplacedFolder"] = json!(replaced);
    output.result(&document, || {
        let (stacks, time) = (backup::stacks(&restored.backup), restored.backup.created_at);
        let home = settings.home.display();
        let moved = replaced.map(|folder| format!("The earlier database is now in {folder}.\n"));
        format!("Restored {stacks} to {home}, as of {time} UTC.\n") + &moved.unwrap_or_default()
    })?;
    for stack in &restored.backup.busy_stacks {
        output.warn(format!(
            "stack {stack} had an unfinished operation, which now counts as failed; its state may \
             lack what that operation did later"
        ));
    }
    Ok(ExitStatus::Success)
}
