//! `rostf: ignore[…]` comments.

use rostf_template::without_ignored;

use crate::{check, locations};

#[test]
fn a_comment_covers_one_line_and_only_the_rules_it_names() {
    let analysis = check(
        r##"Workspace:
  a.json: '' # rostf: ignore[path-suffix]
  # rostf: ignore[path-form, path-suffix]
  b c.json: ''
  main.tf: | # rostf: ignore[undeclared]
    locals {
      a = var.a # rostf: ignore[undeclared] until the variable lands
      b = var.b
      // rostf: ignore[undeclared]
      # Another comment.
      c = var.c
      d = var.d /* rostf: ignore[file-path] */
      e = [var.e, "# rostf: ignore[undeclared]"]
    }
"##,
    );
    assert_eq!(
        locations(&without_ignored(analysis.diagnostics())),
        [
            "undeclared app.yml:10:15",
            "undeclared app.yml:14:15",
            "undeclared app.yml:15:16"
        ]
    );
}

#[test]
fn in_a_quoted_file_the_line_is_the_files_own() {
    let file = r#"locals {\na = var.a # rostf: ignore[undeclared]\nb = var.b\n}"#;
    let analysis = check(&format!("Workspace: {{main.tf: \"{file}\"}}"));
    assert_eq!(
        locations(&without_ignored(analysis.diagnostics())),
        ["undeclared app.yml:3:80"]
    );
}

#[test]
fn an_ignored_error_still_does_not_compile() {
    let analysis = check("Workspace:\n  a.tf: data external a {} # rostf: ignore[provider-source]");
    assert!(without_ignored(analysis.diagnostics()).is_empty());
    assert_eq!(
        locations(&analysis.compile().unwrap_err()),
        ["provider-source app.yml:4:14"]
    );
}

#[test]
fn a_fatal_diagnostic_cannot_be_ignored() {
    let deep = format!("{}{}", "[".repeat(300), "]".repeat(300));
    let analysis = check(&format!(
        "Workspace:\n  a.tf: 'locals {{ a = {deep} }}' # rostf: ignore[document-limit]"
    ));
    let kept = without_ignored(analysis.diagnostics());
    assert_eq!(
        Vec::from_iter(kept.iter().map(|it| it.code)),
        ["document-limit"]
    );
}
