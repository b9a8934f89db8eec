use super::Diagnostic;
use crate::source::Span;

/// A fault that a parser or the evaluator found. The caller knows which rule it breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
// Boxed, to keep results and so the frames of the recursive parsers small.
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
    /// A fault at `span`.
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

    /// Where it is wrong.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether the input may be well formed, but is past a limit of depth or size.
    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }

    /// The fault as an error under the rule `code`.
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
