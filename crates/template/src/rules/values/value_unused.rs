use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::hcl::Ident;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;
use crate::module::Module;

pub(crate) static RULE: Rule = Rule {
    name: "value-unused",
    severity: Severity::Warning,
    what: "A value has no effect. A `.tfvars` file sets a name that is no variable of the root \
           module, a parameter's `Default` overrides a value in `terraform.tfvars`, or a \
           `*.auto.tfvars` file overrides a value that is given on the command line.",
    why: "The stack runs with a different value, and the engine does not fail.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable "copies" {
      default = 1
    }
  terraform.tfvars: copys = 3
"#,
    fix: "Correct the name, or remove one of the two values.",
};

pub(super) fn undeclared(name: &Ident, root: &Module) -> Diagnostic {
    let summary = format!("the root module has no variable `{name}`, so this value has no effect");
    let variables = root.variables.keys().map(String::as_str);
    suggest(RULE.at(name.span, summary), name.span, name, variables)
}

pub(super) fn overridden_by_default(name: &Ident) -> Diagnostic {
    let summary = format!("the `Default` of the parameter `{name}` overrides this value");
    RULE.at(name.span, summary)
        .with_help("remove the `Default`, or move the value into it")
}

pub(crate) fn overridden_by_file(name: &str) -> Diagnostic {
    let summary = format!("a `*.auto.tfvars` file sets `{name}`, so the given value has no effect");
    RULE.diagnostic(summary)
        .with_help("move the file's value to `terraform.tfvars`, which given values override")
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
