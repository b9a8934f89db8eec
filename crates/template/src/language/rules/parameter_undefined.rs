use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;

pub(crate) static RULE: Rule = Rule {
    name: "parameter-undefined",
    severity: Severity::Error,
    what: "An entry of `Parameters` names no variable. It may name a variable of the root module, \
        or one of a module that the root calls directly if that variable has a default, no \
        call sets it and no other of those modules has its name.",
    why: "A parameter only describes a variable. Without a variable, the value would never be \
          used.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  sise:
    Type: Number
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Correct the name, declare the variable, or remove the entry.",
};

pub(crate) fn diagnostic<'a>(
    name: &str,
    span: Span,
    variables: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let diagnostic = RULE.at(span, format!("parameter `{name}` has no variable"));
    let diagnostic =
        diagnostic.with_help(format!("declare `variable \"{name}\"` in the root module"));
    suggest(diagnostic, span, name, variables)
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
