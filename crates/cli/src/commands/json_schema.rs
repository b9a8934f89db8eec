use rostf_template::editor::JSON_SCHEMA;

use super::Context;
use crate::error::{Error, Status};

/// Print a JSON Schema for templates
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf json-schema > template.schema.json

The schema knows the sections and their keys. Only `check` and `lsp` read the HCL.")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args, context: &Context) -> Result<Status, Error> {
    context.output.print(JSON_SCHEMA)?;
    Ok(Status::Success)
}
