use rostf_syntax::diagnostic::Severity;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "no-root-module",
    severity: Severity::Error,
    what: "The root of the Workspace has no configuration file. Hidden files and `*.debug.tf` do \
           not count, and `*.tofu` counts only under OpenTofu 1.8.",
    why: "The engine runs in the root. Files in folders take effect only when a `module` block \
          calls them.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  app/main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Move the files to the root, or add a `main.tf` that calls their folder as a module.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let workspace = &context.template.workspace;
    if context.template.modules.root().is_none() && !workspace.listed().is_empty() {
        let diagnostic = RULE.at(
            workspace.key,
            "the root of the Workspace has no `.tf` file that counts",
        );
        sink.push(diagnostic.with_help("add a `main.tf`: the engine starts from the root"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::{assert_files, assert_under};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn only_files_that_the_engine_reads_count() {
        for path in ["a.debug.tf", ".hidden.tf", "MAIN.TF", "main.tofu"] {
            assert_under(crate::Transform::V1_7, &[(path, "")], &[RULE.name]);
        }
        assert_files(&[("main.tofu", "")], &[]);
    }
}
