use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "value-invalid",
    severity: Severity::Error,
    what: "A value does not suit its parameter. It breaks the `Type`, a constraint or the type of \
        the variable, or it names an entry that the parameter store lacks. Also refused are a list or \
        a map for a `String` parameter whose variable takes text, null for a variable with \
        `nullable = false` and no default, `******` where the stack has no secret to keep, and a \
        value over 262,144 bytes or 100 levels. `check` reports a value in `*.auto.tfvars` that \
        breaks its variable's type. In `terraform.tfvars` that is a warning, because a parameter \
        can override the value.",
    why: "The template's author does not allow the value, or Terraform would refuse it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
# Deployed with -p size=9.
Parameters:
  size:
    Type: Number
    MaxValue: 5
    ConstraintDescription: The plan covers five nodes.
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Give a value that the message allows.",
};

/// `problem` completes the sentence "the value …". `advice` is the `ConstraintDescription`.
pub(crate) fn diagnostic(
    name: &str,
    problem: &str,
    is_default: bool,
    advice: Option<&str>,
    span: Option<Span>,
) -> Diagnostic {
    let what = if is_default { "default" } else { "value" };
    let diagnostic = RULE.at(span, format!("the {what} of `{name}` {problem}"));
    advice.into_iter().fold(diagnostic, Diagnostic::with_help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::refusal(&RULE, &[("size", "9")]));
    }
}
