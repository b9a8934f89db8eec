use super::Diagnostic;
use crate::source::Span;

/// An error from a parser or from the evaluator. The caller decides which rule to report it under.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
// The details are boxed to keep results small, which reduces the recursive parsers' stack use.
pub struct SyntaxError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    span: Span,
    related: Option<(Span, &'static str)>,
    help: Option<String>,
    is_limit: bool,
}

impl SyntaxError {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            span,
            related: None,
            help: None,
            is_limit: false,
        }))
    }

    pub(crate) fn limit(span: Span, message: impl Into<String>) -> Self {
        let mut error = Self::new(span, message);
        error.0.is_limit = true;
        error
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_related(mut self, span: Span, message: &'static str) -> Self {
        self.0.related = Some((span, message));
        self
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The position of the error.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether the input exceeds a limit of depth or size. Such an input may have valid syntax.
    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }

    /// Converts the error to a diagnostic of the rule `code`.
    pub fn into_diagnostic(self, code: &'static str) -> Diagnostic {
        let details = *self.0;
        let mut diagnostic = Diagnostic::error(code, details.message).at(details.span);
        diagnostic.help = details.help;
        match details.related {
            Some((span, message)) => diagnostic.with_label(span, message),
            None => diagnostic,
        }
    }
}
