//! `rostf json-schema`.

use rostf_template::editor::JSON_SCHEMA;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

/// Print a JSON Schema for templates
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf json-schema > template.schema.json

The schema describes the sections and their keys. Only `check` and `lsp` read the HCL.")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args, context: &Context) -> Result<ExitStatus, Error> {
    context.output.print(JSON_SCHEMA)?;
    Ok(ExitStatus::Success)
}
