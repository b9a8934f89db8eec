use std::collections::HashSet;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Diagnostic, Severity};
use crate::source::{Location, Sources};

/// A list of diagnostics, together with the source texts that they point into.
///
/// It serialises as `{"diagnostics": [...]}`, with a [`Record`] for each diagnostic.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

/// A diagnostic in the form that JSON output has. Its position is in the file that the user named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The name of the rule.
    pub rule: &'a str,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: &'a str,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<&'a str>,
    /// The name of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<&'a str>,
    /// The line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The column, from 1, in characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The Workspace file that the diagnostic points into, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace_file: Option<&'a str>,
}

impl Diagnostics {
    /// Sorts diagnostics by position, with those that have none first, and removes exact
    /// duplicates.
    pub fn new(sources: Sources, mut diagnostics: Vec<Diagnostic>) -> Self {
        let mut seen = HashSet::new();
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        diagnostics.sort_by_cached_key(|diagnostic| {
            let span = sources.outermost(diagnostic.span()?);
            Some((span.source(), span.start()))
        });
        Self {
            sources,
            diagnostics,
        }
    }

    /// The texts that the labels point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The diagnostics, sorted by position.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.diagnostics.iter()
    }

    /// The number of diagnostics, including warnings.
    pub fn len(&self) -> usize {
        self.diagnostics.len()
    }

    /// Whether there are no errors and no warnings.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(Diagnostic::is_error)
    }

    /// Removes each diagnostic for which `keep` returns false.
    pub fn retain(&mut self, mut keep: impl FnMut(&Diagnostic, &Sources) -> bool) {
        self.diagnostics
            .retain(|diagnostic| keep(diagnostic, &self.sources));
    }

    /// The position of one of these diagnostics in the user's file.
    pub fn location(&self, diagnostic: &Diagnostic) -> Option<Location<'_>> {
        diagnostic.span().map(|span| self.sources.locate(span))
    }

    /// The diagnostics in the form that JSON output has.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.iter().map(|diagnostic| {
            let location = self.location(diagnostic);
            Record {
                rule: diagnostic.code,
                severity: diagnostic.severity,
                message: &diagnostic.summary,
                help: diagnostic.help.as_deref(),
                file: location.map(|location| location.file),
                line: location.map(|location| location.line),
                column: location.map(|location| location.column),
                workspace_file: location.and_then(|location| location.workspace_file),
            }
        })
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = serializer.serialize_struct("Diagnostics", 1)?;
        document.serialize_field("diagnostics", &self.records().collect::<Vec<_>>())?;
        document.end()
    }
}

/// One line for each diagnostic: `file:line:column: error[rule]: summary`.
impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            if index > 0 {
                writeln!(formatter)?;
            }
            if let Some(at) = self.location(diagnostic) {
                write!(formatter, "{}:{}:{}: ", at.file, at.line, at.column)?;
            }
            let Diagnostic { code, summary, .. } = diagnostic;
            let severity = diagnostic.severity.name();
            write!(formatter, "{severity}[{code}]: {summary}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}
