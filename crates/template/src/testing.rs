//! Helpers for the tests of rules.

use std::fmt::Write;

use rostf_syntax::diagnostic::Diagnostics;

use crate::{Policy, Rule, Transform};

/// Checks a rule's documented example and renders the diagnostics. The example must violate only
/// that rule.
#[track_caller]
pub(crate) fn example(rule: &Rule) -> String {
    render_only(rule, &diagnostics(rule.example))
}

/// Renders diagnostics. Asserts that there is at least one, and that all belong to `rule`.
#[track_caller]
pub(crate) fn render_only(rule: &Rule, diagnostics: &Diagnostics) -> String {
    let shown = render(diagnostics);
    assert!(
        !diagnostics.is_empty(),
        "the example of {} passes",
        rule.name
    );
    assert!(
        diagnostics.iter().all(|it| it.code == rule.name),
        "other rules fire:\n{shown}"
    );
    shown
}

/// Binds `values` to a rule's documented example and renders the diagnostics. The values must
/// violate only that rule.
#[track_caller]
pub(crate) fn refusal(rule: &Rule, values: &[(&str, &str)]) -> String {
    let compiled = crate::check("app.yml", rule.example.as_bytes(), &Policy::default()).compile();
    let values = values.iter().copied().collect();
    let diagnostics = compiled
        .unwrap()
        .bind(&values, &crate::StackIdentity::default())
        .unwrap_err();
    let shown = render(&diagnostics);
    assert!(
        diagnostics.iter().all(|it| it.code == rule.name),
        "other rules fire:\n{shown}"
    );
    shown
}

pub(crate) fn diagnostics(template: &str) -> Diagnostics {
    crate::check("app.yml", template.as_bytes(), &Policy::default())
        .diagnostics()
        .clone()
}

/// The rule name of each diagnostic, in source order.
pub(crate) fn rules(template: &str) -> Vec<&'static str> {
    diagnostics(template)
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect()
}

/// A JSON template with these files.
pub(crate) fn template(transform: Transform, files: &[(&str, &str)]) -> String {
    let files = files
        .iter()
        .map(|(path, text)| ((*path).to_owned(), (*text).into()));
    let template = serde_json::json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": transform,
        "Workspace": files.collect::<serde_json::Map<_, _>>(),
    });
    format!("{template:#}")
}

/// Asserts which rules these files violate under the newest Transform.
#[track_caller]
pub(crate) fn assert_files(files: &[(&str, &str)], expected: &[&str]) {
    assert_under(Transform::V1_8, files, expected);
}

/// Asserts which rules a single `main.tf` violates under the newest Transform.
#[track_caller]
pub(crate) fn assert_hcl(text: &str, expected: &[&str]) {
    assert_files(&[("main.tf", text)], expected);
}

#[track_caller]
pub(crate) fn assert_under(transform: Transform, files: &[(&str, &str)], expected: &[&str]) {
    let template = template(transform, files);
    assert_eq!(
        rules(&template),
        expected,
        "{template}\n{}",
        diagnostics(&template)
    );
}

/// Renders each diagnostic with its source lines, in a format close to that of the command line.
pub(crate) fn render(diagnostics: &Diagnostics) -> String {
    let mut shown = String::new();
    for diagnostic in diagnostics {
        let severity = diagnostic.severity.name();
        writeln!(
            shown,
            "{severity}[{}]: {}",
            diagnostic.code, diagnostic.summary
        )
        .unwrap();
        for label in &diagnostic.labels {
            let at = diagnostics.sources().locate(label.span);
            let line = at.text.lines().nth(at.line - 1).unwrap_or_default();
            let end = if at.end_line == at.line {
                at.end_column
            } else {
                line.chars().count() + 1
            };
            let marks = "^".repeat(end.saturating_sub(at.column).max(1));
            let marks = format!("{}{marks} {}", " ".repeat(at.column - 1), label.message);
            writeln!(
                shown,
                "{:>4} | {line}\n     | {}",
                at.line,
                marks.trim_end()
            )
            .unwrap();
        }
        if let Some(help) = &diagnostic.help {
            writeln!(shown, "     = help: {help}").unwrap();
        }
    }
    shown
}
