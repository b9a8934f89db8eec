use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::alternatives;
use crate::language::parameter_type::ParameterType;
use crate::language::pseudo::PseudoParameter;

pub(crate) static RULE: Rule = Rule {
    name: "parameter-type",
    severity: Severity::Error,
    what: "A parameter's `Type` does not suit its variable. `String` and the two OOS types suit \
           every variable. Besides them, `number` takes `Number`, `bool` takes `Boolean`, \
           `list(string)` takes `Json` and `CommaDelimitedList`, and other collections take \
           `Json`. For a variable of type `any` or without a type, the type of its default \
           decides. Such a variable takes every `Type` if it has no default. The rule also \
           reports a pseudo parameter that is declared with the wrong type.",
    why: "ROS refuses such a template, because the value could not be handed to Terraform.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  size:
    Type: Boolean
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Change the `Type` or the variable's `type`.",
};

pub(crate) fn not_accepted(
    name: &str,
    kind: ParameterType,
    accepted: impl Iterator<Item = ParameterType>,
    span: Span,
) -> Diagnostic {
    let accepted = accepted
        .filter(|kind| !kind.is_oos())
        .map(ParameterType::name);
    RULE.at(
        span,
        format!("the variable `{name}` cannot take a parameter of type `{kind}`"),
    )
    .with_help(format!(
        "it takes {}, and the OOS types",
        alternatives(accepted)
    ))
}

pub(crate) fn wrong_for_pseudo(pseudo: &PseudoParameter, span: Span) -> Diagnostic {
    let (name, wanted) = (pseudo.variable, pseudo.variable_type());
    RULE.at(
        span,
        format!("the pseudo parameter `{name}` has the type `{wanted}`"),
    )
    .with_help(format!("write `type = {wanted}`"))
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
