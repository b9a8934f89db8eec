//! Formats the comparison of two versions of a template as text, Markdown or JSON.

use std::collections::BTreeSet;
use std::fmt::Write;

use rostf_engine::simulation::Depth;
use rostf_rehearsal::{Coverage, UpgradePlan, UpgradeReport};
use rostf_template::Severity;
use rostf_template::upgrade::{ArgumentChange, Finding, Position};
use serde_json::{Value, json};

use super::change::value_text;
use super::markdown::{self, code, escape_markdown};
use super::rehearsal::fallback_line;
use super::style::{BAD, DIM, GOOD, WARNING};
use super::{count, escape_control_chars, shortened};
use crate::error::{Error, ExitStatus};

const MAX_VALUE_WIDTH: usize = 60;
const MOVED_HEADING: &str = "The `moved` blocks, for the root module of the new version:";

/// An [`UpgradeReport`] whose error is ready to print.
pub(crate) struct UpgradeSummary {
    findings: Vec<Finding>,
    coverage: Coverage<Error>,
}

impl UpgradeSummary {
    /// Fails if the rehearsal failed because of wrong usage.
    pub(crate) fn new(report: UpgradeReport) -> Result<Self, Error> {
        let coverage = match report.coverage {
            Coverage::Static => Coverage::Static,
            Coverage::UpdateFails => Coverage::UpdateFails,
            Coverage::Planned(plan) => Coverage::Planned(plan),
            Coverage::Failed(error) => match Error::from(error) {
                error if error.status == ExitStatus::Usage => return Err(error),
                error => Coverage::Failed(error),
            },
        };
        Ok(Self {
            findings: report.findings,
            coverage,
        })
    }

    pub(crate) fn is_breaking(&self) -> bool {
        self.findings.iter().any(|it| it.kind.is_breaking())
    }

    /// Why the rehearsal failed.
    pub(crate) fn error(&self) -> Option<&Error> {
        match &self.coverage {
            Coverage::Failed(error) => Some(error),
            _ => None,
        }
    }

    pub(crate) fn document(&self) -> Value {
        let findings = self.findings.iter().map(|finding| {
            let mut record = json!(finding);
            record["breaking"] = finding.kind.is_breaking().into();
            record
        });
        let mut document = json!({
            "breaking": self.is_breaking(),
            "findings": findings.collect::<Value>(),
            "depth": "static",
        });
        if let Coverage::Planned(plan) = &self.coverage {
            let fallbacks = plan.fallbacks.iter();
            let fallbacks = fallbacks.map(|it| json!({"address": it.address, "reason": it.detail}));
            document["depth"] = json!(plan.depth);
            document["fallbacks"] = fallbacks.collect();
            document["invented_parameters"] = json!(plan.sampled_parameters);
        }
        if let Some(error) = self.error() {
            document["error"] = json!({"message": failure(error)});
            if let Some(records) = error.records() {
                document["diagnostics"] = records;
            }
        }
        document
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        for finding in &self.findings {
            let (style, level) = match finding.kind.is_breaking() {
                true => (BAD.bold(), "breaking"),
                false => (WARNING.bold(), "warning"),
            };
            let (kind, message) = (finding.kind.name(), escape_control_chars(&finding.message));
            let _ = writeln!(text, "{style}{level}[{kind}]{style:#}: {message}");
            let position = finding.position.iter().map(|it| format!("--> {it}"));
            let arguments = finding
                .arguments
                .iter()
                .map(|it| argument(it, str::to_owned));
            let help = finding.help.iter().map(|it| format!("help: {it}"));
            for part in position.chain(arguments).chain(help) {
                let part = escape_control_chars(&part).replace('\n', "\n    ");
                let _ = writeln!(text, "  {part}");
            }
            text.push('\n');
        }
        if let Some(blocks) = self.moved_blocks() {
            let _ = writeln!(text, "{MOVED_HEADING}\n\n{blocks}");
        }
        for note in self.notes() {
            let _ = writeln!(text, "{DIM}{}{DIM:#}", escape_control_chars(&note));
        }
        let style = match self.is_breaking() || self.error().is_some() {
            true => BAD,
            false => GOOD,
        };
        format!("{text}{style}{}.{style:#}\n", self.totals())
    }

    pub(crate) fn markdown(&self) -> String {
        let mut text = format!("### rostf diff: {}\n", self.totals());
        let row = |finding: &Finding| {
            let level = match finding.kind.is_breaking() {
                true => "**breaking**",
                false => "warning",
            };
            let arguments = finding.arguments.iter().map(|it| argument(it, code));
            let lines = [prose(&finding.message)].into_iter().chain(arguments);
            let position = finding.position.as_ref().map(|it| code(&it.to_string()));
            [
                format!("{level}<br>{}", code(finding.kind.name())),
                lines.collect::<Vec<_>>().join("<br>"),
                position.unwrap_or_default(),
                finding.help.as_deref().map(prose).unwrap_or_default(),
            ]
        };
        if !self.findings.is_empty() {
            let rows = self.findings.iter().map(row).collect();
            let table = markdown::table(["Kind", "Change", "Where", "Help"], rows);
            let _ = write!(text, "\n{table}");
        }
        // Each line of a block starts with its own syntax, so no address can end the fence.
        if let Some(blocks) = self.moved_blocks() {
            let _ = writeln!(text, "\n{MOVED_HEADING}\n\n```hcl\n{blocks}```");
        }
        for note in self.notes() {
            let _ = writeln!(text, "\n{}", prose(&note));
        }
        text
    }

    fn totals(&self) -> String {
        let breaking = self.findings.iter().filter(|it| it.kind.is_breaking());
        let breaking = breaking.count();
        let changes = match breaking {
            0 if self.error().is_some() => "The comparison is incomplete".to_owned(),
            0 => "No breaking change found".to_owned(),
            _ => count(breaking, "breaking change"),
        };
        match self.findings.len() - breaking {
            0 => changes,
            warnings => format!("{changes}, {}", count(warnings, "warning")),
        }
    }

    /// The blocks of all findings as HCL. One block can serve several findings.
    fn moved_blocks(&self) -> Option<String> {
        let blocks: BTreeSet<_> = self.findings.iter().flat_map(|it| &it.moved).collect();
        let text: String = blocks.iter().map(ToString::to_string).collect();
        (!text.is_empty()).then(|| escape_control_chars(&text).into_owned())
    }

    /// Which depth ran, and what it cannot see.
    fn notes(&self) -> Vec<String> {
        let reason = match &self.coverage {
            Coverage::Planned(plan) => return plan_notes(plan),
            Coverage::Static => "Only the texts were compared",
            Coverage::UpdateFails => "The update cannot be planned",
            Coverage::Failed(_) => "There is no plan",
        };
        let failure = self.error().map(|it| format!("Error: {}", failure(it)));
        let depth = format!("Depth: static. {reason}, so no replacement can be seen.");
        failure.into_iter().chain([depth]).collect()
    }
}

fn plan_notes(plan: &UpgradePlan) -> Vec<String> {
    let parameters =
        |names: &[String]| (!names.is_empty()).then(|| format!("`{}`", names.join("`, `")));
    let fallbacks = fallback_line(&plan.fallbacks);
    let depth = match plan.depth {
        Depth::Schema => {
            "Depth: schema. A schema does not say which arguments force a replacement; \
             `--depth provider` asks the real providers."
        }
        Depth::Provider => {
            "Depth: provider. The real providers planned the update for one set of values. Other \
             values, or the cloud itself, may give another result."
        }
    };
    let notes = [
        parameters(&plan.sampled_parameters).map(|it| format!("Invented values for: {it}.")),
        parameters(&plan.unmatched_parameters).map(|it| {
            format!("The old stack has no fitting value for {it}, so an invented one may cause a change.")
        }),
        Some(depth.to_owned()),
        fallbacks.strip_suffix('\n').map(str::to_owned),
    ];
    notes.into_iter().flatten().collect()
}

/// One line about a failed rehearsal. The diagnostics are printed separately.
fn failure(error: &Error) -> String {
    let first = error
        .diagnostics
        .iter()
        .flat_map(|it| it.records())
        .find(|it| it.severity == Severity::Error);
    let first = first.map(|record| match Position::of(&record) {
        Some(position) => format!("{position}: {}", record.message),
        None => record.message.to_owned(),
    });
    let parts = [error.message.clone().or(first), error.help.clone()];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    format!("the rehearsal failed: {}", parts.join("; "))
}

/// `quote` formats the part of the line that comes from the template.
fn argument(change: &ArgumentChange, quote: fn(&str) -> String) -> String {
    let [before, after] =
        [&change.before, &change.after].map(|it| shortened(&value_text(it), MAX_VALUE_WIDTH));
    let line = quote(&format!("{} = {before} -> {after}", change.name));
    match change.forces_replacement {
        true => format!("{line}  forces replacement"),
        false => line,
    }
}

/// A message as Markdown. Its backticks still mark code, and nothing else in it is markup.
fn prose(message: &str) -> String {
    let parts = message
        .split('`')
        .enumerate()
        .map(|(index, part)| match index % 2 {
            1 if !part.is_empty() => code(part),
            _ => escape_markdown(part),
        });
    parts.collect()
}
