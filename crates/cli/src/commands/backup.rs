//! `rostf backup`.

use std::path::PathBuf;

use serde_json::json;

use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::backup;

/// Write the embedded database to a file; servers and operations can keep running
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf backup rostf-2027-01-31.tar
  rostf backup everything.tar --with-key")]
pub(crate) struct Args {
    /// The file to create; it must not exist
    file: PathBuf,
    /// Put the sealing key in the file too; anyone who has the file can then read every secret
    #[arg(long)]
    with_key: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (settings, output) = (context.store_settings()?, &context.output);
    let made = runtime()?.block_on(rostf_stacks::back_up(&settings, &args.file, args.with_key))?;
    let mut document = backup::document(&made);
    document["File"] = json!(args.file.to_string_lossy());
    output.result(&document, || {
        let (stacks, file, id) = (backup::stacks(&made), args.file.display(), &made.key_id);
        let key = match made.has_key {
            true => "is inside the file. Anyone who has the file can read every secret",
            false => "is not inside the file. A restore needs that key, so keep a copy of it",
        };
        format!("Wrote {stacks} to {file}.\nThe sealing key {id} {key}.\n")
    })?;
    for stack in &made.busy_stacks {
        output.warn(format!(
            "stack {stack} has an unfinished operation, whose result is not in the backup"
        ));
    }
    Ok(ExitStatus::Success)
}
