use rostf_syntax::diagnostic::{Applicability, Diagnostic, Fix, Severity, SyntaxError};
use rostf_syntax::source::Span;

use crate::diagnostic::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "description-json",
    severity: Severity::Warning,
    what: "The `description` of a variable or an output starts with `{` but is not JSON. If its \
           only errors are trailing commas, it is still read as JSON. Otherwise it is read as \
           plain text.",
    why: "A description that is read as plain text gives no label and no constraint, and the \
        form shows its raw text.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable "size" {
      type        = number
      description = "{MaxValue: 5}"
    }
"#,
    fix: "Put keys and strings in double quotes, and remove any comma before `}` or `]`.",
};

/// Reports the first of `commas`, if there is one. The fix removes all of them.
pub(crate) fn trailing_commas(commas: &[Span]) -> Option<Diagnostic> {
    let diagnostic = RULE.at(
        *commas.first()?,
        "this JSON description has a trailing comma",
    );
    let (title, commas) = ("Remove the trailing commas", commas.iter().copied());
    let fix = Fix::new(Applicability::Automatic, title, commas, "");
    Some(diagnostic.with_help("remove the comma").with_fix(fix))
}

pub(crate) fn not_json(error: &SyntaxError) -> Diagnostic {
    RULE.at(
        error.span(),
        format!("this description has {}", error.message()),
    )
    .with_help("it is taken as plain text, so none of its keys has any effect")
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
