use std::path::PathBuf;

use rostf_template::{Diagnostics, Severity};
use serde_json::json;

use super::Context;
use crate::check::{self, Depth, Examiner, Outcome, Strictness};
use crate::error::{Error, Status};
use crate::folder::FolderArgs;
use crate::report::style::{BAD, GOOD, WARNING};
use crate::report::{Format, Output, count, github, human, sarif};

/// Check templates, offline
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf check app.yml
  rostf check templates/ --deny-warnings --ignore duplicate-key
  rostf check app.yml --schema alicloud-1.246.0.json.gz
  rostf check app.yml --providers --engine
  rostf check --format sarif > rostf.sarif

A rule can also be ignored in a project's .rostf.toml, or on one line with the comment
`# rostf: ignore[RULE]`. No ignore applies to any other command.")]
pub(crate) struct Args {
    /// Templates, Terraform folders, folders to search, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Pass over named files that are not Terraform-type templates, as a search does
    #[arg(long)]
    only_templates: bool,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    depth: Depth,
    #[command(flatten)]
    reading: FolderArgs,
}

pub(crate) fn run(mut args: Args, context: &Context) -> Result<Status, Error> {
    if args.only_templates {
        args.paths.retain(|path| !check::is_other_file(path));
    }
    let output = &context.output;
    let examiner = Examiner::new(&args.depth, &context.settings, output)?;
    let outcome = check::run(
        &args.paths,
        args.strictness,
        args.reading,
        context.settings.policy(),
        &examiner,
    )?;
    drop(examiner);
    let files = &outcome.diagnostics;
    let failures: Vec<_> = outcome
        .failures
        .iter()
        .filter_map(|e| e.message.as_deref())
        .collect();
    match output.format() {
        Format::Human => print_for_people(&outcome, output)?,
        Format::Github => {
            output.print(&String::from_iter(files.iter().map(github::annotations)))?
        }
        Format::Sarif => output.json(&sarif::log(files, &failures))?,
        Format::Json => {
            let records: Vec<_> = files.iter().flat_map(Diagnostics::records).collect();
            let mut document = json!({ "diagnostics": records });
            if !outcome.unchecked.is_empty() {
                document["unchecked"] = json!(outcome.unchecked);
            }
            if !failures.is_empty() {
                document["error"] = json!({ "message": failures.join("\n") });
            }
            output.json(&document)?;
        }
    }
    for sentence in &outcome.unchecked {
        output.warn(sentence);
    }
    for error in &outcome.failures {
        output.error(error);
    }
    if outcome.templates == 0 && failures.is_empty() && !args.only_templates {
        output.warn("found no Terraform-type template");
    }
    Ok(outcome.status())
}

fn print_for_people(outcome: &Outcome, output: &Output) -> Result<(), Error> {
    for file in &outcome.diagnostics {
        let reports = file
            .iter()
            .map(|one| human::diagnostic(one, file.sources()) + "\n\n");
        output.print(&reports.collect::<String>())?;
    }
    if outcome.templates > 0 {
        output.print(&summary(outcome))?;
    }
    Ok(())
}

fn summary(outcome: &Outcome) -> String {
    let mut parts = Vec::new();
    for (severity, style) in [(Severity::Error, BAD), (Severity::Warning, WARNING)] {
        let number = outcome.count(severity);
        if number > 0 {
            parts.push(format!(
                "{style}{}{style:#}",
                count(number, severity.name())
            ));
        }
    }
    if parts.is_empty() {
        parts.push(format!("{GOOD}no faults{GOOD:#}"));
    }
    let denied = if outcome.denied_warnings {
        " (warnings are denied)"
    } else {
        ""
    };
    let templates = count(outcome.templates, "template");
    format!("Checked {templates}: {}{denied}.\n", parts.join(", "))
}
