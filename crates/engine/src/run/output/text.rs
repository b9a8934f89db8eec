//! Output meant for people: all of Terraform 0.12's, and every engine's on `import` or early failure.
//!
//! Of standard output only the lines known here are passed on, since the rest shows the values of
//! attributes and outputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::EventCollector;
use crate::address::Address;
use crate::plan::ChangeAction;
use crate::run::event::{EngineDiagnostic, Location, ResourcePhase, Severity, Stream};

/// What follows `ADDRESS: ` in a line about a resource.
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

/// What ends the heading of a resource in a plan.
const PLANNED_ACTIONS: [(&str, ChangeAction); 4] = [
    ("will be created", ChangeAction::Create),
    ("will be updated in-place", ChangeAction::Update),
    ("must be replaced", ChangeAction::Replace),
    ("will be destroyed", ChangeAction::Delete),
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
    section: Section,
}

enum Section {
    Other,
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
            // A dumped state ends with its only brace in the first column.
            if self.stream == Stream::Stderr && line == "}" {
                self.section = Section::Other;
            }
        } else if let Some((severity, summary)) = heading {
            self.finish(collector);
            self.section = Section::Diagnostic(severity, vec![summary.to_owned()]);
        } else if line == "Outputs:" || line == "{" {
            self.finish(collector);
            self.section = Section::Values;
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

    /// A diagnostic is a summary, perhaps a quotation of the source, and a detail, as paragraphs.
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
