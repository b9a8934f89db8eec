//! `rostf inspect`.

use rostf_template::{Compiled, Parameter, Text};
use serde_json::Value;

use crate::args::TemplateArgs;
use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::style::{DIM, HEADING, WARNING};
use crate::output::{Cell, Table, escape_control_chars, shortened};

/// Longer texts are truncated in the tables. The JSON output is never truncated.
const CELL_WIDTH: usize = 48;

/// Show a template's parameters and outputs, including those that come from its HCL
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf inspect app.yml
  rostf inspect app.yml --language zh-cn
  rostf inspect app.yml --format json | jq .Parameters")]
pub(crate) struct Args {
    #[command(flatten)]
    template: TemplateArgs,
    /// The language of labels and descriptions in the tables
    #[arg(long, default_value = "en")]
    language: String,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let template = args.template.load(context)?.compiled;
    let text = || overview(&template, &args.language);
    context.output.result(&template.inspect(), text)?;
    Ok(ExitStatus::Success)
}

fn overview(template: &Compiled, language: &str) -> String {
    let mut head = format!("{HEADING}{}{HEADING:#}\n", template.transform());
    if let Some(description) = template.description().and_then(Text::from_json) {
        head += &format!(
            "{}\n",
            escape_control_chars(description.get(language).trim())
        );
    }
    let about = |label: Option<Text>, description: Option<Text>| {
        let text = label.or(description);
        let text = text.as_ref().map_or("", |text| text.get(language));
        Cell::from(shortened(text, CELL_WIDTH))
    };

    let mut parameters = Table::new(["Parameter", "Type", "Default", "About"]);
    for parameter in template.parameters() {
        parameters.row([
            parameter.name().into(),
            parameter.kind().name().into(),
            default(parameter),
            about(parameter.label(), parameter.description()),
        ]);
    }
    let mut outputs = Table::new(["Output", "About"]);
    for output in template.outputs() {
        outputs.row([
            output.name().into(),
            about(output.label(), output.description()),
        ]);
    }
    let parameters = match template.parameters() {
        [] => "No parameters\n".to_owned(),
        _ => parameters.to_string(),
    };
    let outputs = match template.outputs() {
        [] => "No outputs\n".to_owned(),
        _ => outputs.to_string(),
    };
    [head, parameters, outputs].join("\n")
}

fn default(parameter: &Parameter) -> Cell {
    match &parameter.shown_default() {
        None if parameter.is_required() => Cell::styled("(required)", WARNING),
        None => Cell::styled("(optional)", DIM),
        Some(Value::String(text)) if !text.is_empty() => shortened(text, CELL_WIDTH).into(),
        Some(value) => shortened(&value.to_string(), CELL_WIDTH).into(),
    }
}
