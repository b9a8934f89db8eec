use rostf_syntax::diagnostic::Severity;

use super::path_errors;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::PathError;

pub(crate) static RULE: Rule = Rule {
    name: "path-suffix",
    severity: Severity::Error,
    what: "A path ends in `.json`, `.tfstate` or `.hcl`.",
    why: "ROS refuses these, which rules out configuration in JSON, state and lock files. The \
          stack keeps its own state and provider versions.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  policy.json: '{}'
"#,
    fix: "Give a data file another suffix, such as `policy.json.txt`. Write `.tf.json` files as \
          `.tf`, and `.tfvars.json` files as `.tfvars`. Leave out state and lock files.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    path_errors::report_matching(&RULE, context, sink, |path, error| match error {
        PathError::Suffix(".json") if path.ends_with(".tfvars.json") => {
            Some("write its values as `name = value` in a file without `.json` in its name")
        }
        PathError::Suffix(".tfstate") => Some("leave it out: the stack keeps the state"),
        PathError::Suffix(_) => Some("leave it out, or give a data file a suffix such as `.txt`"),
        _ => None,
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::assert_files;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn configuration_in_json_may_have_declared_anything() {
        assert_files(&[("main.tf.json", "{}")], &[RULE.name]);
        assert_files(
            &[("a.tf", "locals { a = var.b }"), ("b.tf.json", "{}")],
            &[RULE.name],
        );
    }
}
