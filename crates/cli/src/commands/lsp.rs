//! `rostf lsp`.

use std::path::PathBuf;

use rostf_authoring::lsp::{self, Shutdown};
use rostf_engine::schema::SchemaStore;
use rostf_template::schema::Schemas;

use crate::context::Context;

use crate::error::{Error, ExitStatus};

/// Run a language server for an editor (Language Server Protocol)
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf lsp
  rostf lsp --schema alicloud-1.246.0.json.gz

An editor starts this command, and communicates with it on standard input and output.")]
pub(crate) struct Args {
    /// Check and complete resources with this output of `terraform providers schema -json`,
    /// plain or gzipped (repeatable)
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// Has no effect. Some editors pass this flag to every language server.
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let schemas = if args.schema.is_empty() {
        Schemas::default()
    } else {
        SchemaStore::new(&context.settings.cache()?).read_files(&args.schema)?
    };
    Ok(match lsp::serve(context.settings.policy(), &schemas)? {
        Shutdown::Requested => ExitStatus::Success,
        Shutdown::Unexpected => ExitStatus::Failure,
    })
}
