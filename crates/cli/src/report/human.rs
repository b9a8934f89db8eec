//! Diagnostics and errors as rustc shows them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use rostf_template::syntax::source::Sources;
use rostf_template::{Diagnostic, Severity};

use super::excerpt::Excerpt;
use super::harmless;

/// Wide enough never to cut an [`Excerpt`] again.
const RENDERER: Renderer = Renderer::styled().term_width(1000);

/// The message, each labelled line of the user's own file, and the hint.
pub(crate) fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(harmless(&diagnostic.summary));
    let mut group = Group::with_title(title.id(diagnostic.code));
    let mut shown_file = None;
    for (index, label) in diagnostic.labels.iter().enumerate() {
        let at = sources.locate(label.span);
        // The snippet's own heading would count columns in the excerpt, not in the file.
        if shown_file.replace(at.file) != Some(at.file) {
            let origin = Origin::path(harmless(at.file));
            group = group.element(origin.line(at.line).char_column(at.column));
        }
        let kind = match index {
            0 => AnnotationKind::Primary,
            _ => AnnotationKind::Context,
        };
        let Excerpt { text, underline } = Excerpt::new(at.text, at.span.range());
        let message = (!label.message.is_empty()).then(|| harmless(&label.message));
        let snippet = Snippet::source(text).line_start(at.line);
        group = group.element(snippet.annotation(kind.span(underline).label(message)));
    }
    let primary = diagnostic.span().map(|span| sources.locate(span));
    if let Some(file) = primary.and_then(|at| at.workspace_file) {
        group = group.element(Level::NOTE.message(format!("in {}", harmless(file))));
    }
    let report = render(group, diagnostic.help.as_deref());
    let lines = report.lines().filter(|line| !is_empty_heading(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The renderer starts a heading even for a snippet that has no path to put there.
fn is_empty_heading(line: &str) -> bool {
    line.contains(":::") && strip_str(line).to_string().trim() == ":::"
}

/// An error that has no place in a file.
pub(super) fn error(message: &str, help: Option<&str>) -> String {
    let title = Level::ERROR.primary_title(harmless(message));
    render(Group::with_title(title), help)
}

fn render<'a>(group: Group<'a>, help: Option<&'a str>) -> String {
    let help = help.map(|help| Level::HELP.message(harmless(help)));
    RENDERER.render(&[group.elements(help)])
}
