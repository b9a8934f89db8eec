//! Shows diagnostics, each with an excerpt of its line in the template.

use askama::Template;
use rostf_stacks::{Account, Operation};
use rostf_template::syntax::diagnostic::Record;
use rostf_template::{Diagnostic, Diagnostics, Text};

use crate::console::html::Html;
use crate::console::i18n::Messages;

/// The file name for a template that is shown on the same page. Diagnostics omit this name.
pub(crate) const UNNAMED: &str = "template";

const MAX_EXCERPT_CHARS: usize = 200;

#[derive(Template)]
#[template(path = "diagnostics.html")]
struct DiagnosticList<'a> {
    messages: &'static Messages,
    list: Vec<(Record<'a>, Wording)>,
    /// Whether the template's text is on the page, so that a line can be linked to.
    has_source: bool,
}

/// The texts of a diagnostic, in the page's language.
struct Wording {
    message: String,
    excerpt: String,
    help: Option<String>,
}

impl Wording {
    /// The words of the template's author are not translated, but the template may have them in the
    /// page's language.
    fn new(diagnostic: &Diagnostic, excerpt: String, messages: &Messages) -> Self {
        let advice = diagnostic.advice.as_deref().and_then(Text::from_json);
        let translate = |text: &str| {
            let with_advice = advice.as_ref().and_then(|advice| {
                let own = advice.get(messages.language.tag());
                match text.strip_suffix(advice.get("en"))? {
                    "" => Some(own.to_owned()),
                    start => {
                        let start = messages.translate(start.strip_suffix(": ")?);
                        Some(format!("{start}: {own}"))
                    }
                }
            });
            with_advice.unwrap_or_else(|| messages.translate(text))
        };
        Self {
            message: translate(&diagnostic.summary),
            help: diagnostic.help.as_deref().map(translate),
            excerpt,
        }
    }
}

impl DiagnosticList<'_> {
    fn file_of<'r>(&self, record: &Record<'r>) -> Option<&'r str> {
        record.file.filter(|file| *file != UNNAMED)
    }

    /// The Terraform file inside the template, unless the diagnostic already points at that file.
    fn workspace_file_of<'r>(&self, record: &Record<'r>) -> Option<&'r str> {
        let is_named = |inner: &&str| record.file.is_some_and(|file| file.ends_with(*inner));
        record.workspace_file.filter(|inner| !is_named(inner))
    }
}

pub(crate) fn render_diagnostics(diagnostics: &Diagnostics, messages: &'static Messages) -> Html {
    render(diagnostics, true, messages)
}

/// The engine's errors in a failed `operation`. They only add to its reason, so a page is still
/// shown if they cannot be read.
pub(crate) async fn render_failure(
    account: &Account,
    operation: &Operation,
    messages: &'static Messages,
) -> Option<Html> {
    let errors = account.engine_errors(operation).await.ok()??;
    Some(render(&errors, false, messages))
}

fn render(diagnostics: &Diagnostics, has_source: bool, messages: &'static Messages) -> Html {
    // In the text of a location, secret default values are already masked.
    let excerpt = |diagnostic: &Diagnostic| {
        let location = diagnostics.location(diagnostic)?;
        let line = location.text.lines().nth(location.line - 1)?;
        let skipped = location.column.saturating_sub(MAX_EXCERPT_CHARS / 2);
        let part: String = line.chars().skip(skipped).take(MAX_EXCERPT_CHARS).collect();
        Some(part.trim().to_owned())
    };
    let wording = |it: &Diagnostic| Wording::new(it, excerpt(it).unwrap_or_default(), messages);
    let wordings = diagnostics.iter().map(wording);
    Html::render(&DiagnosticList {
        messages,
        list: diagnostics.records().zip(wordings).collect(),
        has_source,
    })
}
