//! Formats diagnostics and errors in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use rostf_stacks::document::WarningDocument;
use rostf_template::syntax::source::Sources;
use rostf_template::{Diagnostic, Severity};

use super::escape_control_chars;
use super::excerpt::Excerpt;

/// The width is large, so that the renderer never truncates an [`Excerpt`].
const RENDERER: Renderer = Renderer::styled().term_width(1000);

/// Formats the message, each labelled line of the user's file, and the help text.
pub(crate) fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(escape_control_chars(&diagnostic.summary));
    let mut group = Group::with_title(title.id(diagnostic.code));
    let mut shown_file = None;
    for (index, label) in diagnostic.labels.iter().enumerate() {
        let at = sources.locate(label.span);
        // Write the heading separately. A snippet's own heading would give the column in the
        // excerpt, not the column in the file.
        if shown_file.replace(at.file) != Some(at.file) {
            let origin = Origin::path(escape_control_chars(at.file));
            group = group.element(origin.line(at.line).char_column(at.column));
        }
        let kind = match index {
            0 => AnnotationKind::Primary,
            _ => AnnotationKind::Context,
        };
        let Excerpt { text, underline } = Excerpt::new(at.text, at.span.range());
        let message = (!label.message.is_empty()).then(|| escape_control_chars(&label.message));
        let snippet = Snippet::source(text).line_start(at.line);
        group = group.element(snippet.annotation(kind.span(underline).label(message)));
    }
    let primary = diagnostic.span().map(|span| sources.locate(span));
    if let Some(file) = primary.and_then(|at| at.workspace_file) {
        group = group.element(Level::NOTE.message(format!("in {}", escape_control_chars(file))));
    }
    let report = render(group, diagnostic.help.as_deref());
    let lines = report.lines().filter(|line| !is_empty_heading(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether `line` is the empty `:::` heading that the renderer prints for a snippet with no path.
fn is_empty_heading(line: &str) -> bool {
    line.contains(":::") && strip_str(line).to_string().trim() == ":::"
}

/// Formats a warning that an engine gave during a plan or an apply.
pub(super) fn engine_warning(warning: &WarningDocument) -> String {
    let title = match &warning.address {
        Some(address) => format!("{address}: {}", warning.summary),
        None => warning.summary.clone(),
    };
    let title = Level::WARNING.primary_title(escape_control_chars(&title));
    let origin = (warning.location.as_deref()).map(|it| Origin::path(escape_control_chars(it)));
    let group = Group::with_title(title.id("engine")).elements(origin);
    render(
        group,
        Some(warning.detail.as_str()).filter(|it| !it.is_empty()),
    )
}

/// Formats an error that has no position in a file.
pub(super) fn error(message: &str, help: Option<&str>) -> String {
    let title = Level::ERROR.primary_title(escape_control_chars(message));
    render(Group::with_title(title), help)
}

fn render<'a>(group: Group<'a>, help: Option<&'a str>) -> String {
    let help = help.map(|help| Level::HELP.message(escape_control_chars(help)));
    RENDERER.render(&[group.elements(help)])
}
