use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::language::pseudo::PseudoParameter;

pub(crate) static RULE: Rule = Rule {
    name: "value-unknown",
    severity: Severity::Error,
    what: "An operation gives a value for a name that is not a parameter. Pseudo parameters take \
           no value either.",
    why: "The value would have no effect, and the parameter that was meant would keep its \
        default.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
# Deployed with -p sise=3.
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Correct the name. `rostf inspect` lists the parameters.",
};

pub(crate) fn diagnostic(name: &str, nearest: Option<&str>, span: Option<Span>) -> Diagnostic {
    let help = match nearest {
        _ if PseudoParameter::for_variable(name).is_some() => {
            "this is a pseudo parameter, whose value comes from the stack".to_owned()
        }
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "`rostf inspect` lists the parameters".to_owned(),
    };
    RULE.at(span, format!("the template has no parameter `{name}`"))
        .with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::refusal(&RULE, &[("sise", "3")]));
    }
}
