use rostf_syntax::diagnostic::{Diagnostic, Severity};

use crate::diagnostic::Rule;
use crate::language::parameter::Parameter;

pub(crate) static RULE: Rule = Rule {
    name: "value-missing",
    severity: Severity::Error,
    what: "An operation gives no value for a parameter that needs one. A parameter that \
           `Parameters` lists without a `Default` needs one even if its variable has a default. A \
           parameter that a tfvars file sets never needs one.",
    why: "Terraform would stop and ask for it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
# Deployed without values.
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Give the value with `-p NAME=VALUE` or in a parameter file, or give the parameter a \
        default.",
};

/// One diagnostic for all missing parameters. `None` if none is missing.
pub(crate) fn diagnostic(missing: &[&Parameter]) -> Option<Diagnostic> {
    let example = missing.first()?.name();
    let names: Vec<_> = missing
        .iter()
        .map(|it| format!("`{}`", it.name()))
        .collect();
    let diagnostic = RULE
        .diagnostic(format!("no value is given for {}", names.join(", ")))
        .with_help(format!(
            "give one as in `-p {example}=VALUE`, or in a parameter file"
        ));
    Some(
        missing
            .iter()
            .map(|it| it.span)
            .fold(diagnostic, Diagnostic::at),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::refusal(&RULE, &[]));
    }
}
