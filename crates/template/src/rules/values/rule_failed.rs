use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::alternatives;

pub(crate) static RULE: Rule = Rule {
    name: "rule-failed",
    severity: Severity::Error,
    what: "An assertion in `Rules` is false for the values of an operation.",
    why: "The template's author does not allow this combination of values.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
# Deployed with -p size=2.
Rules:
  Quorum:
    Assertions:
      - Assert: !Contains [[1, 3, 5], !Ref size]
        AssertDescription: Choose an odd number of nodes.
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Change the values as the assertion's description says.",
};

pub(crate) fn diagnostic(
    rule: &str,
    description: Option<&str>,
    parameters: &[String],
    span: Span,
) -> Diagnostic {
    let description = description
        .map(|text| format!(": {text}"))
        .unwrap_or_default();
    let diagnostic = RULE.at(span, format!("the values break rule `{rule}`{description}"));
    if parameters.is_empty() {
        return diagnostic;
    }
    diagnostic.with_help(format!(
        "change {}",
        alternatives(parameters.iter().map(String::as_str))
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::refusal(&RULE, &[("size", "2")]));
    }
}
