use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::alternatives;
use crate::language::parameter_type::ParameterType;
use crate::language::pseudo::Pseudo;

pub(crate) static RULE: Rule = Rule {
    name: "parameter-type",
    severity: Severity::Error,
    what: "A parameter's `Type` does not suit its variable. `String` and the two OOS types suit \
        every variable. Besides them, `number` takes `Number`, `bool` takes `Boolean`, \
        `list(string)` takes `Json` and `CommaDelimitedList`, and other collections take \
        `Json`. A variable of type `any`, or of none, goes by its default, and takes every \
        `Type` if it has no default. The rule also fires when a pseudo parameter is declared \
        with a type that is not its own.",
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

pub(crate) fn not_admitted(
    name: &str,
    kind: ParameterType,
    admitted: impl Iterator<Item = ParameterType>,
    span: Span,
) -> Diagnostic {
    let admitted = admitted
        .filter(|kind| !kind.is_oos())
        .map(ParameterType::name);
    RULE.at(
        span,
        format!("the variable `{name}` cannot take a parameter of type `{kind}`"),
    )
    .with_help(format!(
        "it takes {}, and the OOS types",
        alternatives(admitted)
    ))
}

pub(crate) fn wrong_for_pseudo(pseudo: &Pseudo, span: Span) -> Diagnostic {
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
