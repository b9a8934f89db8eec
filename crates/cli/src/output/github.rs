//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use rostf_template::{Diagnostic, Diagnostics};

use super::escape_control_chars;

/// One line for each diagnostic.
pub(crate) fn annotations(diagnostics: &Diagnostics) -> String {
    let lines = diagnostics.iter().map(|one| annotation(one, diagnostics));
    lines.collect()
}

fn annotation(diagnostic: &Diagnostic, all: &Diagnostics) -> String {
    let mut properties = format!("title=rostf ({})", diagnostic.code);
    let mut message = diagnostic.summary.clone();
    if let Some(at) = all.location(diagnostic) {
        let file = escape(at.file).replace(':', "%3A").replace(',', "%2C");
        properties += &format!(",file={file},line={},endLine={}", at.line, at.end_line);
        // GitHub takes columns only within one line.
        if at.line == at.end_line {
            properties += &format!(",col={},endColumn={}", at.column, at.end_column);
        }
        // The job's log shows only the message, so the message repeats the position.
        message = format!("{}:{}:{}: {message}", at.file, at.line, at.column);
    }
    if let Some(help) = &diagnostic.help {
        message += &format!("\nhelp: {help}");
    }
    let level = diagnostic.severity.name();
    format!("::{level} {properties}::{}\n", escape(&message))
}

/// Escapes line breaks, so that text from a template cannot start another workflow command.
fn escape(text: &str) -> String {
    escape_control_chars(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}
