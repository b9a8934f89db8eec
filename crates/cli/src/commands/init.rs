//! `rostf init`.

use std::path::PathBuf;

use rostf_authoring::folder::{self, DEFAULT_TRANSFORM};
use rostf_authoring::input;
use rostf_template::Transform;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

use crate::output::escape_control_chars;

/// Create a starter template that deploys without a cloud account
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf init
  rostf init app.json --transform Aliyun::OpenTofu-v1.8
  rostf init app/")]
pub(crate) struct Args {
    /// A .yml, .yaml or .json file; any other name creates a folder, as `unpack` does
    #[arg(default_value = "template.yml")]
    path: PathBuf,
    /// The template's Transform, which selects the engine
    #[arg(long, default_value = DEFAULT_TRANSFORM)]
    transform: Transform,
    /// Overwrite existing files
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let policy = context.settings.policy();
    folder::init(&args.path, args.transform, args.force, policy)?;
    let name = input::display_name(&args.path);
    context.output.result(&json!({ "template": name }), || {
        let name = escape_control_chars(&name);
        format!("Created {name}. Next:\n  rostf check {name}\n  rostf deploy {name} --name demo\n")
    })?;
    Ok(ExitStatus::Success)
}
