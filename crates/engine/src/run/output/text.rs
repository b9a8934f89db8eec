//! Parses human-readable output. Terraform 0.12 prints only this format. Other engines use it for
//! `import` and for early failures.
//!
//! Only recognised lines of standard output become events, because other lines can contain the
//! values of attributes and outputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::EventCollector;
use crate::address::Address;
use crate::plan::ChangeAction;
use crate::run::event::{EngineDiagnostic, Location, ResourcePhase, Severity, Stream};

/// The messages that follow `ADDRESS: ` in a progress line.
const PROGRESS_MESSAGES: [(&str, ChangeAction, ResourcePhase); 10] = [
    ("Creating...", ChangeAction::Create, ResourcePhase::Started),
    (
        "Still creating...",
        ChangeAction::Create,
        ResourcePhase::Running,
    ),
    (
        "Creation complete",
        ChangeAction::Create,
        ResourcePhase::Complete,
    ),
    ("Modifying...", ChangeAction::Update, ResourcePhase::Started),
    (
        "Still modifying...",
        ChangeAction::Update,
        ResourcePhase::Running,
    ),
    (
        "Modifications complete",
        ChangeAction::Update,
        ResourcePhase::Complete,
    ),
    (
        "Destroying...",
        ChangeAction::Delete,
        ResourcePhase::Started,
    ),
    (
        "Still destroying...",
        ChangeAction::Delete,
        ResourcePhase::Running,
    ),
    (
        "Destruction complete",
        ChangeAction::Delete,
        ResourcePhase::Complete,
    ),
    (
        "Importing from ID",
        ChangeAction::Import,
        ResourcePhase::Started,
    ),
];

/// The phrases that end the heading of a resource in a plan.
const PLANNED_ACTIONS: [(&str, ChangeAction); 4] = [
    ("will be created", ChangeAction::Create),
    ("will be updated in-place", ChangeAction::Update),
    ("must be replaced", ChangeAction::Replace),
    ("will be destroyed", ChangeAction::Delete),
];

/// The start of the line with which Terraform 0.12 separates the parts of a plan's output.
const SEPARATOR: &str = "----------------------------------------";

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
    section: Section,
}

enum Section {
    Other,
    /// Inside a diagnostic. The diagnostic continues until a line of another kind is recognised.
    Diagnostic(Severity, Vec<String>),
    /// Inside the list of outputs or a printed state. All lines are skipped, because any of them
    /// may be part of a secret value.
    Values,
}

impl TextParser {
    pub(super) fn new(stream: Stream, sources: Arc<BTreeMap<String, String>>) -> Self {
        Self {
            stream,
            sources,
            section: Section::Other,
        }
    }

    pub(super) fn read_line(&mut self, line: &str, collector: &mut EventCollector) {
        let heading = [
            ("Error: ", Severity::Error),
            ("Warning: ", Severity::Warning),
        ]
        .into_iter()
        .find_map(|(label, severity)| Some((severity, line.strip_prefix(label)?)));
        if matches!(self.section, Section::Values) {
            // A printed state ends at the first line that is only `}`.
            if self.stream == Stream::Stderr && line == "}" {
                self.section = Section::Other;
            }
        } else if let Some((severity, summary)) = heading {
            self.finish(collector);
            self.section = Section::Diagnostic(severity, vec![summary.to_owned()]);
        } else if line == "Outputs:" || line == "{" {
            self.finish(collector);
            self.section = Section::Values;
        } else if self.stream == Stream::Stdout && line.starts_with(SEPARATOR) {
            self.finish(collector);
        } else if collector.detect_interruption(line)
            || self.stream == Stream::Stdout && read_progress(line, collector)
        {
            self.finish(collector);
            collector.log(self.stream, line);
        } else if let Section::Diagnostic(_, lines) = &mut self.section {
            lines.push(line.to_owned());
        } else if self.stream == Stream::Stderr {
            collector.add_unparsed_stderr(line);
        }
    }

    /// Reports the diagnostic that is being read, if any.
    pub(super) fn finish(&mut self, collector: &mut EventCollector) {
        if let Section::Diagnostic(severity, lines) =
            std::mem::replace(&mut self.section, Section::Other)
        {
            collector.diagnostic(self.diagnostic(severity, &lines));
        }
    }

    /// Parses the paragraphs of a diagnostic: a summary, an optional source code snippet, and the
    /// detail.
    fn diagnostic(&self, severity: Severity, lines: &[String]) -> EngineDiagnostic {
        let mut paragraphs = lines
            .split(|line| line.trim().is_empty())
            .filter(|p| !p.is_empty());
        let summary = paragraphs.next().unwrap_or_default().join("\n");
        let mut diagnostic = EngineDiagnostic::new(severity, &summary, "");
        let mut detail = Vec::new();
        for paragraph in paragraphs {
            let mut is_snippet = false;
            for line in paragraph {
                if let Some(address) = line.strip_prefix("  with ") {
                    diagnostic.address = address.trim_end_matches(',').parse().ok();
                } else if let Some((path, number)) = source_line(line) {
                    diagnostic.location = self.locate(path, number);
                    is_snippet = true;
                }
            }
            if !is_snippet {
                // Join the lines that the engine wrapped. A line break inside a secret would
                // prevent masking.
                detail.push(paragraph.join(" "));
            }
        }
        diagnostic.detail = detail.join("\n\n");
        diagnostic
    }

    /// Returns the location of line `number` of a file, without its indentation.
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

/// Parses the path and the line number from `  on main.tf line 3, in resource "a" "b":`.
fn source_line(line: &str) -> Option<(&str, usize)> {
    let (path, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    Some((path, rest.split([',', ':']).next()?.parse().ok()?))
}

/// Parses a line about a planned change, a resource's progress or the final summary. Returns false
/// for any other line.
fn read_progress(line: &str, collector: &mut EventCollector) -> bool {
    if let Some((address, rest)) = line.strip_prefix("  # ").and_then(Address::parse_prefix) {
        if let Some((_, action)) = PLANNED_ACTIONS
            .iter()
            .find(|(words, _)| rest.ends_with(words))
        {
            collector.planned(address, *action);
        }
        return true;
    }
    if let Some((address, rest)) = Address::parse_prefix(line)
        && let Some(rest) = rest.strip_prefix(": ")
    {
        if let Some((_, action, phase)) = PROGRESS_MESSAGES
            .iter()
            .find(|(words, ..)| rest.starts_with(words))
        {
            let id = rest
                .split_once(" [id=")
                .and_then(|(_, id)| id.strip_suffix(']'));
            collector.resource(
                address,
                *action,
                *phase,
                id.filter(|_| *phase != ResourcePhase::Running),
            );
        }
        return true;
    }
    if line == IMPORTED
        && let Some((address, action)) = collector.unfinished.pop_first()
    {
        collector.resource(address, action, ResourcePhase::Complete, None);
    }
    SUMMARIES.iter().any(|summary| line.starts_with(summary))
}
