//! Output meant for people: all of Terraform 0.12's, and every engine's on `import` or early failure.
//!
//! Of standard output only the lines known here are passed on, since the rest shows the values of
//! attributes and outputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Report;
use crate::{Action, Address, EngineDiagnostic, Location, Phase, Severity, Stream};

/// What follows `ADDRESS: ` in a line about a resource.
const PROGRESS: [(&str, Action, Phase); 10] = [
    ("Creating...", Action::Create, Phase::Started),
    ("Still creating...", Action::Create, Phase::Running),
    ("Creation complete", Action::Create, Phase::Complete),
    ("Modifying...", Action::Update, Phase::Started),
    ("Still modifying...", Action::Update, Phase::Running),
    ("Modifications complete", Action::Update, Phase::Complete),
    ("Destroying...", Action::Delete, Phase::Started),
    ("Still destroying...", Action::Delete, Phase::Running),
    ("Destruction complete", Action::Delete, Phase::Complete),
    ("Importing from ID", Action::Import, Phase::Started),
];

/// What ends the heading of a resource in a plan.
const INTENTIONS: [(&str, Action); 4] = [
    ("will be created", Action::Create),
    ("will be updated in-place", Action::Update),
    ("must be replaced", Action::Replace),
    ("will be destroyed", Action::Delete),
];

const IMPORTED: &str = "Import successful!";
const SUMMARIES: [&str; 5] = [
    "Plan: ",
    "No changes.",
    "Apply complete!",
    "Destroy complete!",
    IMPORTED,
];

pub(super) struct TextParser {
    stream: Stream,
    sources: Arc<BTreeMap<String, String>>,
    place: Place,
}

enum Place {
    Outside,
    /// In a diagnostic, which lasts until something else is recognised.
    Diagnostic(Severity, Vec<String>),
    /// In the outputs or in a dumped state, where any line may be part of a value.
    Values,
}

impl TextParser {
    pub(super) fn new(stream: Stream, sources: Arc<BTreeMap<String, String>>) -> Self {
        Self {
            stream,
            sources,
            place: Place::Outside,
        }
    }

    pub(super) fn read_line(&mut self, line: &str, report: &mut Report) {
        let heading = [
            ("Error: ", Severity::Error),
            ("Warning: ", Severity::Warning),
        ]
        .into_iter()
        .find_map(|(label, severity)| Some((severity, line.strip_prefix(label)?)));
        if matches!(self.place, Place::Values) {
            // A dumped state ends with its only brace in the first column.
            if self.stream == Stream::Stderr && line == "}" {
                self.place = Place::Outside;
            }
        } else if let Some((severity, summary)) = heading {
            self.finish(report);
            self.place = Place::Diagnostic(severity, vec![summary.to_owned()]);
        } else if line == "Outputs:" || line == "{" {
            self.finish(report);
            self.place = Place::Values;
        } else if report.notice_interruption(line)
            || self.stream == Stream::Stdout && read_progress(line, report)
        {
            self.finish(report);
            report.log(self.stream, line);
        } else if let Place::Diagnostic(_, lines) = &mut self.place {
            lines.push(line.to_owned());
        } else if self.stream == Stream::Stderr {
            report.stray_error(line);
        }
    }

    /// Reports the diagnostic that is being read, if any.
    pub(super) fn finish(&mut self, report: &mut Report) {
        if let Place::Diagnostic(severity, lines) =
            std::mem::replace(&mut self.place, Place::Outside)
        {
            report.diagnostic(self.diagnostic(severity, &lines));
        }
    }

    /// A diagnostic is a summary, perhaps a quotation of the source, and a detail, as paragraphs.
    fn diagnostic(&self, severity: Severity, lines: &[String]) -> EngineDiagnostic {
        let mut paragraphs = lines
            .split(|line| line.trim().is_empty())
            .filter(|p| !p.is_empty());
        let summary = paragraphs.next().unwrap_or_default().join("\n");
        let mut diagnostic = EngineDiagnostic::new(severity, &summary, "");
        let mut detail = Vec::new();
        for paragraph in paragraphs {
            let mut is_quotation = false;
            for line in paragraph {
                if let Some(address) = line.strip_prefix("  with ") {
                    diagnostic.address = address.trim_end_matches(',').parse().ok();
                } else if let Some((path, number)) = source_line(line) {
                    diagnostic.location = self.locate(path, number);
                    is_quotation = true;
                }
            }
            if !is_quotation {
                // Undo the wrapping, which may have split a secret.
                detail.push(paragraph.join(" "));
            }
        }
        diagnostic.detail = detail.join("\n\n");
        diagnostic
    }

    /// The whole of a line, but for its indentation.
    fn locate(&self, path: &str, number: usize) -> Option<Location> {
        let mut lines = self.sources.get(path)?.split_inclusive('\n');
        let offset: usize = lines
            .by_ref()
            .take(number.checked_sub(1)?)
            .map(str::len)
            .sum();
        let line = lines.next()?;
        let start = offset + line.len() - line.trim_start().len();
        Some(Location {
            path: path.to_owned(),
            range: start..start + line.trim().len(),
        })
    }
}

/// Reads `  on main.tf line 3, in resource "a" "b":`.
fn source_line(line: &str) -> Option<(&str, usize)> {
    let (path, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    Some((path, rest.split([',', ':']).next()?.parse().ok()?))
}

/// Tells whether the line is about the progress of the command.
fn read_progress(line: &str, report: &mut Report) -> bool {
    if let Some((address, rest)) = line.strip_prefix("  # ").and_then(Address::parse_prefix) {
        if let Some((_, action)) = INTENTIONS.iter().find(|(words, _)| rest.ends_with(words)) {
            report.planned(address, *action);
        }
        return true;
    }
    if let Some((address, rest)) = Address::parse_prefix(line)
        && let Some(rest) = rest.strip_prefix(": ")
    {
        if let Some((_, action, phase)) =
            PROGRESS.iter().find(|(words, ..)| rest.starts_with(words))
        {
            let id = rest
                .split_once(" [id=")
                .and_then(|(_, id)| id.strip_suffix(']'));
            report.resource(
                address,
                *action,
                *phase,
                id.filter(|_| *phase != Phase::Running),
            );
        }
        return true;
    }
    if line == IMPORTED
        && let Some((address, action)) = report.unfinished.pop_first()
    {
        report.resource(address, action, Phase::Complete, None);
    }
    SUMMARIES.iter().any(|summary| line.starts_with(summary))
}
