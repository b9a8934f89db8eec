use rostf_syntax::diagnostic::Severity;

use super::path_errors;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::PathError;

pub(crate) static RULE: Rule = Rule {
    name: "path-length",
    severity: Severity::Error,
    what: "A path has more than 1,024 characters, or one of its names has more than 255.",
    why: "These are ROS's limits, and most file systems take no longer name.",
    example: concat!(
        r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  "#,
        "a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-",
        "a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-",
        "a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-",
        "a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-a-long-name-",
        ".txt: hello\n"
    ),
    fix: "Shorten the path.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    path_errors::report_matching(&RULE, context, sink, |_, error| {
        matches!(error, PathError::TooLong(_) | PathError::NameTooLong(_)).then_some("shorten it")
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
