//! `rostf docs`.

use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::input::TemplateArgs;
use crate::report::markdown;

/// Print Markdown tables of a template's parameters and outputs
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf docs app.yml > PARAMETERS.md
  rostf docs app/ --language zh-cn")]
pub(crate) struct Args {
    #[command(flatten)]
    template: TemplateArgs,
    /// Which translation of labels and descriptions to show
    #[arg(long, default_value = "en")]
    language: String,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let template = args.template.load(context)?.compiled;
    let page = markdown::page(&template, &args.language);
    let document = json!({ "markdown": page });
    context.output.result(&document, || page)?;
    Ok(Status::Success)
}
