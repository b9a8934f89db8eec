//! The definition of a rule. `crate::rules` has the catalog of all rules.

use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

/// One kind of fault, with its explanation in Markdown.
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
    /// Its name, which never changes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How grave its faults are, unless its explanation names an exception.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// When it fires. The first sentence stands on its own as a summary.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// Why that is a fault.
    pub fn why(&self) -> &'static str {
        self.why
    }

    /// A whole template that breaks it.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// What to do about it.
    pub fn fix(&self) -> &'static str {
        self.fix
    }

    /// A fault under this rule, with no place yet.
    pub(crate) fn diagnostic(&self, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name, self.severity, summary)
    }

    /// A fault under this rule at `span`, if there is one.
    pub(crate) fn at(
        &self,
        span: impl Into<Option<Span>>,
        summary: impl Into<String>,
    ) -> Diagnostic {
        span.into()
            .into_iter()
            .fold(self.diagnostic(summary), Diagnostic::at)
    }

    /// A warning under a rule whose faults are otherwise errors.
    pub(crate) fn warning_at(&self, span: Span, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(self.name, summary).at(span)
    }
}
