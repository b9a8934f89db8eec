//! `rostf init`.

use std::path::{Path, PathBuf};

use rostf_template::Transform;
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::folder::{self, DEFAULT_TRANSFORM, unpack::unpack, write};
use crate::input::{self, Input};
use crate::packing::{Draft, Files, Notation};
use crate::report::harmless;

/// It runs on every Transform, with no cloud account.
const STARTER: &str = include_str!("starter.yml");

/// Start a template that deploys as it is, with no cloud account
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf init
  rostf init app.json --transform Aliyun::OpenTofu-v1.8
  rostf init app/")]
pub(crate) struct Args {
    /// A .yml, .yaml or .json file; any other name is a folder, laid out as by `unpack`
    #[arg(default_value = "template.yml")]
    path: PathBuf,
    /// The engine that it is written for
    #[arg(long, default_value = DEFAULT_TRANSFORM)]
    transform: Transform,
    /// Overwrite what is there
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let (path, name) = (&args.path, input::display_name(&args.path));
    let notation = Notation::of_path(path);
    let starter = Draft::parse(STARTER).and_then(|it| it.with_transform(args.transform));
    let starter = match notation {
        Some(Notation::Json) => starter.and_then(|it| it.converted(Notation::Json)),
        _ => starter,
    };
    let text = starter.expect("the starter is a template").text();

    if let Some(file) = path.file_name().filter(|_| notation.is_some()) {
        let files = Files::from([(file.to_string_lossy().into(), text)]);
        write::all_or_none(path.parent().unwrap_or(Path::new("")), &files, args.force)?;
    } else if folder::is_terraform_folder(path) && !args.force {
        let help = format!("`rostf pack {name} -o template.yml` makes a template of it");
        return Err(Error::failed(format!("{name} is a Terraform folder already")).with_help(help));
    } else {
        let template = Input {
            name: name.clone(),
            bytes: text.into(),
        };
        unpack(&template, path, args.force, context.settings.policy())?;
    }
    context.output.result(&json!({ "template": name }), || {
        let name = harmless(&name);
        format!("Created {name}. Next:\n  rostf check {name}\n  rostf deploy {name} --name demo\n")
    })?;
    Ok(Status::Success)
}
