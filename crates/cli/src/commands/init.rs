//! `rostf init`.

use std::path::PathBuf;

use rostf_authoring::folder::{self, DEFAULT_TRANSFORM};
use rostf_authoring::input;
use rostf_template::Transform;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, ExitStatus};

use crate::output::escape_control_chars;

/// Create a starter template that deploys without a cloud account, and a test for it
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
    let test = folder::init_test(&args.path, args.force)?.map(|it| input::display_name(&it));
    let name = input::display_name(&args.path);
    let document = json!({ "template": name, "test": test });
    context.output.result(&document, || {
        let and_test: String = test.iter().map(|it| format!(" and {it}")).collect();
        let text = format!(
            "Created {name}{and_test}. Next:\n  rostf check {name}\n  rostf test {name}\n  \
             rostf deploy {name} --name demo\n"
        );
        escape_control_chars(&text).into_owned()
    })?;
    Ok(ExitStatus::Success)
}
