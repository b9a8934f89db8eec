use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;
use rostf_syntax::yaml::Entry;
use serde_json::Value;

use crate::diagnostic::Rule;
use crate::diagnostic::suggest::{alternatives, suggest};
use crate::language::parameter_type::ParameterType;

pub(crate) static RULE: Rule = Rule {
    name: "parameter-definition",
    severity: Severity::Error,
    what: "A parameter's definition is invalid. Its `Type` is missing or unknown, a constraint is \
           malformed or contradicts another, or its `Default` breaks the constraints. A key that \
           ROS does not know is an error in a JSON description, and only a warning in \
           `Parameters`.",
    why: "ROS refuses such a template, or no value could ever pass.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  size:
    Type: Number
    Default: 9
    MaxValue: 5
Workspace:
  main.tf: |
    variable "size" {
      type = number
    }
"#,
    fix: "Correct the key that the message names.",
};

fn type_help() -> String {
    format!(
        "the `Type` is one of {}",
        alternatives(ParameterType::ALL.map(ParameterType::name))
    )
}

pub(crate) fn missing_type(name: &str, span: Span) -> Diagnostic {
    RULE.at(span, format!("parameter `{name}` has no `Type`"))
        .with_help(type_help())
}

pub(crate) fn unknown_type(name: &str, written: &Value, span: Span) -> Diagnostic {
    let written = crate::base::json::text(written);
    let diagnostic = RULE.at(
        span,
        format!("parameter `{name}` has the unknown type `{written}`"),
    );
    suggest(
        diagnostic.with_help(type_help()),
        span,
        &written,
        ParameterType::ALL.map(ParameterType::name),
    )
}

/// `problem` is the rest of a sentence that starts with the key's name.
pub(crate) fn bad_key(name: &str, key: &str, problem: &str, span: Span) -> Diagnostic {
    RULE.at(span, format!("`{key}` of parameter `{name}` {problem}"))
}

/// The error for an unknown key in a JSON description.
pub(crate) fn unknown_key(name: &str, entry: &Entry, known: &[&str]) -> Diagnostic {
    let (key, span) = (entry.key(), entry.key_span());
    let diagnostic = RULE.at(
        span,
        format!("parameter `{name}` has the unknown key `{key}`"),
    );
    suggest(diagnostic, span, key, known.iter().copied())
}

/// The warning for an unknown key in `Parameters`. ROS ignores such a key.
pub(crate) fn ignored_key(name: &str, entry: &Entry, known: &[&str]) -> Diagnostic {
    let mut diagnostic = unknown_key(name, entry, known);
    diagnostic.severity = Severity::Warning;
    diagnostic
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
