use rostf_syntax::diagnostic::Severity;

use super::path_errors;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::PathError;

pub(crate) static RULE: Rule = Rule {
    name: "path-depth",
    severity: Severity::Error,
    what: "A path has more than 5 names. `main.tf` has 1, and `modules/vpc/main.tf` has 3.",
    why: "It is ROS's limit.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  modules/network/modules/subnet/scripts/init.sh: echo hello
"#,
    fix: "Move the file closer to the root.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    path_errors::report_matching(&RULE, context, sink, |_, error| {
        matches!(error, PathError::TooDeep(_)).then_some("move the file closer to the root")
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }
}
