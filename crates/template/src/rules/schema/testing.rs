//! Helpers for the tests of the schema rules. They use a fictional provider schema.

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics};

use crate::schema::Schemas;
use crate::testing::{render_only, template};
use crate::{FileAnalysis, Policy, Rule, Transform, Version};

fn diagnostics(template: &str) -> Diagnostics {
    let schemas = Schemas::parse(include_bytes!("testing.json")).unwrap();
    let schemas = (schemas.into_iter()).map(|it| it.with_version(Version::new(1, 2, 3)));
    let mut analysis =
        FileAnalysis::of_document("app.yml", template.as_bytes(), &Policy::default());
    assert_eq!(analysis.check_schemas(&schemas.collect()), []);
    analysis.diagnostics().clone()
}

/// Checks a rule's documented example and renders the diagnostics. The example must violate only
/// that rule.
#[track_caller]
pub(super) fn example(rule: &Rule) -> String {
    render_only(rule, &diagnostics(rule.example))
}

/// Asserts which rules these files violate. A `?` after a name marks a warning.
#[track_caller]
pub(super) fn assert_files(files: &[(&str, &str)], expected: &[&str]) {
    let found = diagnostics(&template(Transform::V1_8, files));
    let name = |it: &Diagnostic| format!("{}{}", it.code, if it.is_error() { "" } else { "?" });
    let names: Vec<_> = found.iter().map(name).collect();
    assert_eq!(names, expected, "{files:?}\n{found}");
}

#[track_caller]
pub(super) fn assert_hcl(text: &str, expected: &[&str]) {
    assert_files(&[("main.tf", text)], expected);
}

/// A resource with this body. Its type, `alicloud_cluster`, has a field of every kind.
pub(super) fn in_cluster(body: &str) -> String {
    format!("resource alicloud_cluster a {{\n{body}\n}}")
}

#[track_caller]
pub(super) fn assert_body(body: &str, expected: &[&str]) {
    assert_hcl(&in_cluster(body), expected);
}

/// `text` with the first quick fix applied, if there is one.
pub(super) fn fixed(text: &str) -> String {
    let found = diagnostics(&template(Transform::V1_8, &[("main.tf", text)]));
    let mut text = text.to_owned();
    if let Some(fix) = found.iter().find_map(|it| it.replacement.as_ref()) {
        text.replace_range(fix.span.range(), &fix.text);
    }
    text
}
