//! The definition of a rule. `crate::rules` has the catalog of all rules.

use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

/// One kind of problem that rostf reports, with an explanation in Markdown.
#[derive(Debug)]
pub struct Rule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) what: &'static str,
    pub(crate) why: &'static str,
    pub(crate) example: &'static str,
    pub(crate) fix: &'static str,
}

impl Rule {
    /// The rule's name, which never changes between releases.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The severity of the rule's diagnostics, unless its explanation names an exception.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// When the rule is violated. The first sentence can be used alone as a summary.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// Why a violation is a problem.
    pub fn why(&self) -> &'static str {
        self.why
    }

    /// A complete template that violates the rule.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// How to fix a violation.
    pub fn fix(&self) -> &'static str {
        self.fix
    }

    /// Creates a diagnostic of this rule without a location.
    pub(crate) fn diagnostic(&self, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name, self.severity, summary)
    }

    /// Creates a diagnostic of this rule at `span`, or without a location if `span` is `None`.
    pub(crate) fn at(
        &self,
        span: impl Into<Option<Span>>,
        summary: impl Into<String>,
    ) -> Diagnostic {
        span.into()
            .into_iter()
            .fold(self.diagnostic(summary), Diagnostic::at)
    }

    /// Creates a warning, for a rule whose other diagnostics are errors.
    pub(crate) fn warning_at(&self, span: Span, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(self.name, summary).at(span)
    }
}
