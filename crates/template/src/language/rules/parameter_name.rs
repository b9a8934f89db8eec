use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;
use crate::language::pseudo::PseudoParameter;

pub(crate) static RULE: Rule = Rule {
    name: "parameter-name",
    severity: Severity::Error,
    what: "A parameter's name starts with `ALIYUN__` and is not that of a pseudo parameter.",
    why: "ROS reserves these names for pseudo parameters, whose values come from the stack.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable "ALIYUN__region" {
      type = string
    }
"#,
    fix: "Spell the pseudo parameter exactly, or choose a name without the prefix.",
};

pub(crate) fn reserved(name: &str, span: Span) -> Diagnostic {
    let diagnostic = RULE
        .at(span, format!("`{name}` is no pseudo parameter"))
        .with_help(format!(
            "only a pseudo parameter may start with `{}`",
            PseudoParameter::PREFIX
        ));
    suggest(
        diagnostic,
        span,
        name,
        PseudoParameter::ALL.iter().map(|pseudo| pseudo.variable),
    )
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
