//! Shows diagnostics, each with an excerpt of its line in the template.

use askama::Template;
use rostf_template::syntax::diagnostic::Record;
use rostf_template::{Diagnostic, Diagnostics};

use crate::console::html::Html;
use crate::console::i18n::Messages;

/// The file name for a template that is shown on the same page. Diagnostics omit this name.
pub(crate) const UNNAMED: &str = "template";

const MAX_EXCERPT_CHARS: usize = 200;

#[derive(Template)]
#[template(path = "diagnostics.html")]
struct DiagnosticList<'a> {
    messages: &'static Messages,
    list: Vec<(Record<'a>, String)>,
}

impl DiagnosticList<'_> {
    fn file_of<'r>(&self, record: &Record<'r>) -> Option<&'r str> {
        record.file.filter(|file| *file != UNNAMED)
    }
}

pub(crate) fn render_diagnostics(diagnostics: &Diagnostics, messages: &'static Messages) -> Html {
    // In the text of a location, secret default values are already masked.
    let excerpt = |diagnostic: &Diagnostic| {
        let location = diagnostics.location(diagnostic)?;
        let line = location.text.lines().nth(location.line - 1)?;
        let skipped = location.column.saturating_sub(MAX_EXCERPT_CHARS / 2);
        let part: String = line.chars().skip(skipped).take(MAX_EXCERPT_CHARS).collect();
        Some(part.trim().to_owned())
    };
    let excerpts = diagnostics.iter().map(|it| excerpt(it).unwrap_or_default());
    Html::render(&DiagnosticList {
        messages,
        list: diagnostics.records().zip(excerpts).collect(),
    })
}
