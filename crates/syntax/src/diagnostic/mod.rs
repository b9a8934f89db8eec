//! Faults as plain data, for any renderer.

mod list;
mod syntax_error;

pub use list::{Diagnostics, Record};
use serde::Serialize;
pub use syntax_error::SyntaxError;

use crate::source::Span;

/// Whether a fault stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth a look, but the work goes on.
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

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of the rule that was broken.
    pub code: &'static str,
    /// Whether it stops the work.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub summary: String,
    /// The places concerned. The first is the fault itself; some faults have no place.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
    /// An edit that would fix it, for an editor to offer.
    pub replacement: Option<Replacement>,
}

/// New text for a span, as it would read in the span's own source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Replacement {
    /// What is taken out.
    pub span: Span,
    /// What is put in.
    pub text: String,
}

/// A place that a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// The place, in any source.
    pub span: Span,
    /// A few words to show beside it, or none.
    pub message: String,
}

impl Diagnostic {
    /// A fault with no place and no help yet.
    pub fn new(code: &'static str, severity: Severity, summary: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            summary: summary.into(),
            labels: Vec::new(),
            help: None,
            replacement: None,
        }
    }

    /// A fault that refuses the input.
    pub fn error(code: &'static str, summary: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, summary)
    }

    /// A fault that lets the work go on.
    pub fn warning(code: &'static str, summary: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, summary)
    }

    /// Adds a place with nothing to say beside it.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        self.with_label(span, String::new())
    }

    /// Adds a place, and a few words to show beside it.
    #[must_use]
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        self.labels.push(Label { span, message });
        self
    }

    /// Says what to do about the fault.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers `text` in the place of `span` as a fix.
    #[must_use]
    pub fn with_replacement(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.replacement = Some(Replacement { span, text });
        self
    }

    /// The place of the fault itself.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    /// Whether the fault refuses the input.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
