use rostf_syntax::diagnostic::Severity;

use super::path_faults;
use crate::PathError;
use crate::report::Report;
use crate::rules::{Context, Rule};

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
    check: Some(check),
};

fn check(context: &Context<'_>, report: &mut Report) {
    path_faults::report(&RULE, context, report, |fault| {
        matches!(fault, PathError::TooDeep(_)).then_some("move the file closer to the root")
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
