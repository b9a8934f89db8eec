use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;

pub(crate) static RULE: Rule = Rule {
    name: "expression",
    severity: Severity::Error,
    what: "An expression in `Conditions`, `Rules` or an output's `Value` is invalid. It names an \
           unknown function, parameter, mapping or condition, gives a function wrong arguments, \
           or makes a condition depend on itself. A call that fails only for certain values is \
           reported when a stack is given those values.",
    why: "The expression has no value, so ROS refuses the template or the operation.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Conditions:
  Large: !Equals [!Ref sise, 8]
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Correct the name, or call the function as the message shows.",
};

/// Reports an unknown name. `what` is "function", "parameter" or "condition".
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    span: Span,
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    suggest(
        RULE.at(span, format!("there is no {what} `{name}`")),
        span,
        name,
        known,
    )
}

pub(crate) fn wrong_call(function: &str, cause: &str, usage: &str, span: Span) -> Diagnostic {
    RULE.at(span, format!("`{function}`: {cause}"))
        .with_help(format!("it is called as `{function}: {usage}`"))
}

/// Reports a cycle: the condition `user` refers to `condition` at `span`, and `condition` depends
/// on `user`.
pub(crate) fn cycle(condition: &str, user: &str, span: Span) -> Diagnostic {
    let route = if user == condition {
        String::new()
    } else {
        format!(" through `{user}`")
    };
    RULE.at(
        span,
        format!("condition `{condition}` depends on itself{route}"),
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
