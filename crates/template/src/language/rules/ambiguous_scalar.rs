use rostf_syntax::diagnostic::{Applicability, Diagnostic, Fix, Severity};
use rostf_syntax::source::Sources;
use rostf_syntax::yaml::Node;
use serde_json::Value;

use crate::diagnostic::Rule;
use crate::document::replaceable_text;

pub(crate) static RULE: Rule = Rule {
    name: "ambiguous-scalar",
    severity: Severity::Warning,
    what: "An unquoted `Default` or allowed value of a `String` parameter is not a string in YAML \
           1.1. Examples are `NO`, `on`, `00731`, `1:30` and `1.10`.",
    why: "rostf keeps the spelling, but other tools read `NO` as false and `00731` as 473.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  country:
    Type: String
    Default: NO
Workspace:
  main.tf: |
    variable "country" {
      type = string
    }
"#,
    fix: "Put the value in quotes.",
};

/// `reading` is the value as YAML reads it. The message shows only its type, because the value may
/// be secret.
pub(crate) fn diagnostic(
    name: &str,
    reading: &Value,
    node: &Node,
    sources: &Sources,
) -> Diagnostic {
    let kind = if reading.is_boolean() {
        "a Boolean"
    } else {
        "a number"
    };
    let diagnostic = RULE
        .at(
            node.span(),
            format!("YAML reads this value of the String parameter `{name}` as {kind}"),
        )
        .with_help("it keeps its spelling here; put it in quotes so that it does everywhere");
    match replaceable_text(node, sources) {
        Some(text) => diagnostic.with_fix(Fix::new(
            Applicability::Automatic,
            "Put the value in quotes",
            [node.span()],
            &format!("\"{text}\""),
        )),
        None => diagnostic,
    }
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
