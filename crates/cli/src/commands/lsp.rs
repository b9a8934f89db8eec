use std::path::PathBuf;

use rostf_engine::schema::SchemaStore;
use rostf_template::schema::Schemas;

use super::Context;
use crate::editor;
use crate::error::{Error, Status};

/// Serve an editor over the Language Server Protocol
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf lsp
  rostf lsp --schema alicloud-1.246.0.json.gz

An editor starts this command, and talks to it on standard input and output.")]
pub(crate) struct Args {
    /// Check and complete resources with this output of `terraform providers schema -json`,
    /// plain or gzipped (repeatable)
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// Some editors pass this to every server. There is no other transport.
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let schemas = if args.schema.is_empty() {
        Schemas::default()
    } else {
        SchemaStore::new(&context.settings.cache()?).read_files(&args.schema)?
    };
    editor::serve(context.settings.policy(), &schemas)
}
