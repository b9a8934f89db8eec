//! Points into a parameter file without showing what the file holds.

use std::sync::Arc;

use rostf_syntax::source::{Sources, Span};

/// A position in a parameter file.
///
/// Any line of such a file may hold a secret, even under a misspelt name, and a diagnostic is
/// printed with its source line. So it points into a blank stand-in of the same name.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: Arc<str>,
    line: usize,
    column: usize,
}

impl Place {
    pub(super) fn of(span: Span, sources: &Sources) -> Self {
        let location = sources.locate(span);
        Self {
            file: location.file.into(),
            line: location.line,
            column: location.column,
        }
    }

    /// Adds a stand-in that has only `caption` at this position, and gives the caption's span.
    pub(crate) fn stand_in(&self, caption: &str, sources: &mut Sources) -> Span {
        let mut text = "\n".repeat(self.line - 1) + &" ".repeat(self.column - 1);
        let start = text.len();
        text.push_str(caption);
        let end = text.len();
        Span::new(sources.add_file(self.file.clone(), text), start..end)
    }
}
