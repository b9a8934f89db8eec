use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;

pub(crate) static RULE: Rule = Rule {
    name: "output-undefined",
    severity: Severity::Error,
    what: "An entry of `Outputs` names no Terraform output. It may name an output of the root \
        module, or of one module that the root calls directly, once, and without `count` or \
        `for_each`.",
    why: "The entry only describes an output, so there would be nothing to return.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Outputs:
  adress:
    Value: null
Workspace:
  main.tf: |
    output "address" {
      value = "10.0.0.1"
    }
"#,
    fix: "Correct the name, or declare the output in the root module.",
};

pub(crate) fn unknown<'a>(
    name: &str,
    span: Span,
    outputs: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let diagnostic = RULE.at(span, format!("the Workspace has no output `{name}`"));
    let diagnostic =
        diagnostic.with_help(format!("declare `output \"{name}\"` in the root module"));
    suggest(diagnostic, span, name, outputs)
}

pub(crate) fn ambiguous(name: &str, span: Span) -> Diagnostic {
    RULE.at(
        span,
        format!("the output `{name}` can come from more than one module instance"),
    )
    .with_help(format!(
        "declare `output \"{name}\"` in the root module and choose there"
    ))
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
