//! `rostf rotate-key`.

use std::path::Path;

use rostf_stacks::KeyRotation;
use serde_json::json;

use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::count;

/// Seal every stored value with a new key; run it again to finish after an interruption
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf rotate-key
  ROSTF_KEY=$(cat old) ROSTF_NEW_KEY=$(cat new) rostf rotate-key

Environment:
  ROSTF_NEW_KEY  The new key, 32 bytes in base64; required if ROSTF_KEY is set [default: random]")]
pub(crate) struct Args {
    /// Begin although the database has other connections; a rostf process with the old key then
    /// refuses to write
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (settings, output) = (context.store_settings()?, &context.output);
    let rotation = runtime()?.block_on(rostf_stacks::rotate_key(settings, args.force))?;
    let document = json!({
        "KeyId": rotation.key_id,
        "PreviousKeyId": rotation.previous_key_id,
        "KeyFile": rotation.key_file.as_deref().map(Path::to_string_lossy),
        "PreviousKeyFile": rotation.previous_key_file.as_deref().map(Path::to_string_lossy),
        "Resealed": rotation.resealed,
        "Damaged": rotation.damaged,
    });
    output.result(&document, || summary(&rotation))?;
    for label in &rotation.damaged {
        output.warn(format!(
            "the value {label} is damaged: neither key opens it, so it was not changed"
        ));
    }
    Ok(ExitStatus::Success)
}

fn summary(rotation: &KeyRotation) -> String {
    let (id, values) = (&rotation.key_id, count(rotation.resealed, "value"));
    let done = match &rotation.previous_key_id {
        Some(previous) => format!("Changed the key from {previous} to {id}, and sealed {values}."),
        None => format!("Every value is already sealed with key {id}."),
    };
    let next = match &rotation.key_file {
        Some(file) => format!("The key is in {}. Back it up.", file.display()),
        None => "Give that key to every process in place of the old one.".into(),
    };
    let old = rotation.previous_key_file.as_ref().map(|file| {
        let file = file.display();
        format!("The old key is in {file}. Delete it when no earlier backup needs it.\n")
    });
    format!("{done}\n{next}\n{}", old.unwrap_or_default())
}
