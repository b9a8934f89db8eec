use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "output-condition",
    severity: Severity::Error,
    what: "An entry of `Outputs` has a `Condition`.",
    why: "ROS has conditional outputs only in native templates.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Conditions:
  Public: !Equals [!Ref ALIYUN::Region, cn-hangzhou]
Outputs:
  address:
    Condition: Public
Workspace:
  main.tf: |
    output "address" {
      value = "10.0.0.1"
    }
"#,
    fix: "Remove it, and let the Terraform output be null when it does not apply.",
};

pub(crate) fn diagnostic(name: &str, span: Span) -> Diagnostic {
    RULE.at(span, format!("output `{name}` cannot have a `Condition`"))
        .with_help("decide in the Terraform output, as in `value = var.public ? … : null`")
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
