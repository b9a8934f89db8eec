//! Helpers for the tests of the schema rules. They use a fictional provider schema.

use rostf_syntax::diagnostic::{Applicability, Diagnostic, Diagnostics};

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

/// The applicability of the first fix for these files, which must use something deprecated.
#[track_caller]
pub(super) fn fix_in(files: &[(&str, &str)]) -> Option<Applicability> {
    let found = diagnostics(&template(Transform::V1_8, files));
    assert!(found.iter().any(|it| it.code == "deprecated"), "{found}");
    found
        .iter()
        .find_map(|it| Some(it.fix.as_ref()?.applicability))
}

/// The texts of `files` with the first fix applied.
pub(super) fn fixed_files(files: &[(&str, &str)]) -> Vec<String> {
    let found = diagnostics(&template(Transform::V1_8, files));
    let fix = found.iter().find_map(|it| it.fix.as_ref());
    let mut edits = fix.map(|fix| fix.edits.clone()).unwrap_or_default();
    edits.sort_by_key(|edit| edit.span);
    let fixed = |(path, text): &(&str, &str)| {
        let mut text = (*text).to_owned();
        for edit in edits.iter().rev() {
            if found.sources().name(edit.span.source()) == Some(path) {
                text.replace_range(edit.span.range(), &edit.text);
            }
        }
        text
    };
    files.iter().map(fixed).collect()
}

/// `text` with the first quick fix applied, if there is one.
pub(super) fn fixed(text: &str) -> String {
    fixed_files(&[("main.tf", text)]).remove(0)
}
