//! Errors and warnings as plain data, which any output format can render.

mod fix;
mod list;
mod syntax_error;

use std::sync::Arc;

pub use fix::{Applicability, Fix, Replacement};
pub use list::{Diagnostics, Record};
use serde::Serialize;
pub use syntax_error::SyntaxError;

use crate::source::Span;

/// Whether a diagnostic makes the input invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input is accepted, but the user should check it.
    Warning,
    /// The input is refused.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One error or warning about the input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of the rule that was broken.
    pub code: &'static str,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub summary: String,
    /// The source positions involved. The first is the primary one. The list can be empty.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
    /// The edit of [`fix`](Self::fix), if that has exactly one.
    pub replacement: Option<Replacement>,
    /// The edits that would resolve it.
    pub fix: Option<Arc<Fix>>,
    /// The words of the input's author that `help` consists of, or that `summary` ends with. They
    /// are a string, or a map from languages to strings, of which those fields have the English one.
    #[doc(hidden)]
    pub advice: Option<Arc<serde_json::Value>>,
}

/// A source position that a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// The position, which can be in any source.
    pub span: Span,
    /// A short note to show beside the position. It can be empty.
    pub message: String,
}

impl Diagnostic {
    /// A diagnostic with no position and no help.
    pub fn new(code: &'static str, severity: Severity, summary: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            summary: summary.into(),
            labels: Vec::new(),
            help: None,
            replacement: None,
            fix: None,
            advice: None,
        }
    }

    /// An error with no position and no help.
    pub fn error(code: &'static str, summary: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, summary)
    }

    /// A warning with no position and no help.
    pub fn warning(code: &'static str, summary: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, summary)
    }

    /// Adds a position without a note.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        self.with_label(span, String::new())
    }

    /// Adds a position with a short note.
    #[must_use]
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        self.labels.push(Label { span, message });
        self
    }

    /// Adds advice on how to fix the problem.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers to replace the text at `span` with `text`.
    #[must_use]
    pub fn with_replacement(self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        let title = format!("Change to {text}");
        self.with_fix(Fix::new(Applicability::Offered, title, [span], &text))
    }

    /// Adds the edits that would resolve the problem.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<Arc<Fix>>) -> Self {
        let fix = fix.into();
        self.replacement = match &fix.edits[..] {
            [only] => Some(only.clone()),
            _ => None,
        };
        self.fix = Some(fix);
        self
    }

    /// The primary position.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    /// Whether this is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
