use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;

pub(crate) static RULE: Rule = Rule {
    name: "unknown-reference",
    severity: Severity::Warning,
    what: "`ParameterGroups`, `Hidden` or a `${link}` in a form setting names no parameter.",
    why: "The form ignores such a name. A field then appears in the wrong group, stays visible, \
          or does not react to the intended parameter.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Metadata:
  ALIYUN::ROS::Interface:
    ParameterGroups:
      - Parameters: [sise]
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Correct the name or remove it.",
};

pub(crate) fn diagnostic<'a>(
    holder: &str,
    name: &str,
    span: Span,
    parameters: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let diagnostic = RULE.at(
        span,
        format!("{holder} names `{name}`, which is no parameter"),
    );
    suggest(diagnostic, span, name, parameters)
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
