//! `rostf explain`.

use std::fmt::Write;

use rostf_authoring::check::find_rule;
use rostf_template::{Rule, Severity};
use serde_json::{Value, json};

use crate::context::Context;

use crate::error::{Error, ExitStatus};
use crate::output::{Cell, Table, first_sentence, style};

/// Explain a rule of `check`, or list them all
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rostf explain
  rostf explain provisioner
  rostf explain --all > docs/rules.md")]
pub(crate) struct Args {
    /// The rule's name, as shown in `error[...]` or `warning[...]`
    rule: Option<String>,
    /// Explain every rule, as one Markdown page
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    if let Some(name) = args.rule {
        let rule = find_rule(&name).map_err(Error::usage)?;
        let text = || explanation(rule, "#");
        context.output.result(&document(rule), text)?;
    } else {
        let rules: Vec<_> = Rule::all().map(document).collect();
        let text = if args.all { page } else { list };
        context.output.result(&json!({ "rules": rules }), text)?;
    }
    Ok(ExitStatus::Success)
}

fn document(rule: &Rule) -> Value {
    json!({
        "rule": rule.name(),
        "severity": rule.severity(),
        "section": rule.section().title(),
        "what": rule.what(),
        "why": rule.why(),
        "example": rule.example(),
        "fix": rule.fix(),
    })
}

fn list() -> String {
    let mut table = Table::new(["Rule", "Severity", "Reports"]);
    for rule in Rule::all() {
        let colour = match rule.severity() {
            Severity::Error => style::BAD,
            Severity::Warning => style::WARNING,
        };
        let severity = Cell::styled(rule.severity().name(), colour);
        let summary = first_sentence(rule.what());
        table.row([rule.name().into(), severity, summary.into()]);
    }
    table.to_string()
}

/// The explanation of one rule. It is Markdown, which is also readable in a terminal.
fn explanation(rule: &Rule, heading: &str) -> String {
    let (name, severity) = (rule.name(), rule.severity().name());
    let [what, why, fix] = [rule.what(), rule.why(), rule.fix()].map(str::trim);
    let mut text = format!("{heading} {name}\n\n*{severity}*: {what}\n\n{why}\n\n");
    let example = rule.example().trim_matches('\n');
    if !example.is_empty() {
        let _ = write!(text, "```yaml\n{example}\n```\n\n");
    }
    text + "**Fix.** " + fix + "\n"
}

fn page() -> String {
    let mut index = String::from("| Section | Rules |\n|---|---|\n");
    let mut body = String::new();
    let rules: Vec<_> = Rule::all().collect();
    for section in rules.chunk_by(|a, b| a.section() == b.section()) {
        let title = section[0].section().title();
        let link = |rule: &&Rule| format!("[{0}](#{0})", rule.name());
        let links: Vec<_> = section.iter().map(link).collect();
        let _ = writeln!(index, "| {title} | {} |", links.join(", "));
        let _ = writeln!(body, "\n## {title} rules");
        for rule in section {
            let _ = write!(body, "\n{}", explanation(rule, "###"));
        }
    }
    format!("{PAGE_INTRODUCTION}\n{index}{body}")
}

const PAGE_INTRODUCTION: &str = "\
<!-- Written by `rostf explain --all > docs/rules.md`. Edit the rule's own source file. -->

# Rules

An error means that ROS would refuse the template, or that it cannot run safely. A warning stops
nothing. `rostf explain RULE` prints one entry of this page, and [Checking](checking.md) tells how
to ignore a rule.
";
