//! `rostf unpack`.

use std::path::PathBuf;

use rostf_authoring::{folder, input};
use rostf_template::MAX_TEMPLATE_BYTES;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

use crate::output::{count, escape_control_chars};

/// Turn a template into a Terraform folder; `pack` restores the template byte for byte
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The other sections go to rostf.yml (or rostf.json) in the folder.

Examples:
  rostf unpack app.yml app/")]
pub(crate) struct Args {
    /// A template file, or - for standard input
    template: PathBuf,
    /// The folder, which is created if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Overwrite files that differ from the template's
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (output, folder) = (&context.output, args.folder.display());
    let template = input::read(&args.template, MAX_TEMPLATE_BYTES)?;
    let unpacked = folder::unpack(
        &template,
        &args.folder,
        args.force,
        context.settings.policy(),
    )?;
    for path in &unpacked.inline {
        let outline = unpacked.outline;
        output.warn(format!(
            "{path} cannot be a file of its own, so it stays in {outline}"
        ));
    }
    match unpacked.extra_paths(&args.folder) {
        Ok(paths) => {
            for path in paths {
                output.warn(format!("{path} was there before, and `pack` will add it"));
            }
        }
        Err(_) => output.warn(format!(
            "{folder} cannot be packed; `rostf check {folder}` shows why"
        )),
    }
    if unpacked.has_errors {
        output.warn(format!(
            "the template has errors; `rostf check {folder}` shows them"
        ));
    }
    let document = json!({
        "folder": folder.to_string(),
        "sections": unpacked.outline,
        "files": unpacked.files,
    });
    output.result(&document, || {
        let (files, outline) = (count(unpacked.files.len(), "file"), unpacked.outline);
        escape_control_chars(&format!("Wrote {files} and {outline} to {folder}.\n")).into()
    })?;
    Ok(ExitStatus::Success)
}
