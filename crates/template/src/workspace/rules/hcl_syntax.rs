use rostf_syntax::diagnostic::{Severity, SyntaxError};
use rostf_syntax::hcl::{self, Attribute, Block, Body, EvalError, Expr};
use rostf_syntax::source::{SourceId, Span};
use serde_json::Value;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::document::rules::document_limit;

pub(crate) static RULE: Rule = Rule {
    name: "hcl-syntax",
    severity: Severity::Error,
    what: "A configuration or `.tfvars` file does not parse as Terraform parses it. This includes \
           the structure of Terraform's built-in blocks: their labels, the arguments of \
           `variable`, `output` and `terraform`, types, version constraints, and values that must \
           be constant.",
    why: "The engine would refuse the file. A file that does not parse cleanly is never run, \
          because nothing can be known about what it does.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" {
      value = "hello
    }
"#,
    fix: "Correct the text at the place shown. The rest of that file is checked after it parses.",
};

/// Parses an HCL file and reports its syntax errors. Returns the body if there are none, or if the
/// sink is lenient.
pub(crate) fn parse(source: SourceId, sink: &mut DiagnosticSink) -> Option<Body> {
    if sink.has_fatal() {
        return None;
    }
    let file = hcl::parse(sink.sources(), source);
    let body = (file.errors.is_empty() || sink.is_lenient()).then_some(file.body);
    file.errors
        .into_iter()
        .for_each(|error| invalid(error, sink));
    body
}

/// Like [`parse`], for a `.tfvars` file. Also reports every block, and each value that is not
/// constant.
pub(crate) fn parse_values(source: SourceId, sink: &mut DiagnosticSink) -> Option<Body> {
    let body = parse(source, sink)?;
    for block in &body.blocks {
        let diagnostic = RULE.at(block.kind.span, "a `.tfvars` file cannot have blocks");
        sink.push(diagnostic.with_help("set each variable as `name = value`"));
    }
    for Attribute { value, .. } in &body.attributes {
        constant(value, "a value in a `.tfvars` file", sink);
    }
    Some(body)
}

/// Evaluates an expression that must be constant. Reports it if it uses variables or functions.
pub(crate) fn constant(expression: &Expr, what: &str, sink: &mut DiagnosticSink) -> Option<Value> {
    match expression.evaluate() {
        Ok(value) => return Some(value),
        Err(EvalError::Unknown(span)) => {
            let diagnostic = RULE.at(span, format!("{what} cannot use variables or functions"));
            sink.push(diagnostic.with_help("use a literal value, or compute it in `locals`"));
        }
        Err(EvalError::Invalid(error)) => invalid(error, sink),
    }
    None
}

pub(crate) fn invalid(error: SyntaxError, sink: &mut DiagnosticSink) {
    if error.is_limit() {
        document_limit::exceeded(error, sink);
    } else {
        sink.push(error.into_diagnostic(RULE.name));
    }
}

pub(crate) fn top_level_argument(argument: &Attribute, sink: &mut DiagnosticSink) {
    let summary = format!("the argument `{}` must be inside a block", argument.name);
    let diagnostic = RULE.at(argument.name.span, summary);
    sink.push_forbidden(
        diagnostic.with_help("a named value belongs in a `locals` block"),
        argument.span,
    );
}

/// Whether a block has as many labels as `expected` has names. Reports an error if not.
pub(crate) fn expect_labels(block: &Block, expected: &[&str], sink: &mut DiagnosticSink) -> bool {
    let fits = block.labels.len() == expected.len();
    if !fits {
        let kind = &block.kind;
        let amount = if block.labels.len() < expected.len() {
            "few"
        } else {
            "many"
        };
        let labels: String = expected
            .iter()
            .map(|label| format!(" \"{label}\""))
            .collect();
        let diagnostic = RULE.at(
            kind.span,
            format!("this `{kind}` block has too {amount} labels"),
        );
        sink.push_forbidden(
            diagnostic.with_help(format!("write `{kind}{labels} {{`")),
            block.span,
        );
    }
    fits
}

pub(crate) fn json_configuration(start: Span, sink: &mut DiagnosticSink) {
    sink.push(RULE.at(
        start,
        "configuration in JSON cannot be checked, so it is not run",
    ));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::{assert_files, assert_hcl, assert_under};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn a_broken_file_causes_no_further_diagnostics() {
        let user = "locals { a = var.b }\nresource sky_thing c {}";
        assert_files(
            &[("a.tf", user), ("b.tf", "resource null_resource d {")],
            &[RULE.name],
        );
    }

    #[test]
    fn malformed_built_in_blocks_are_reported() {
        for text in [
            "a = 1",
            "resource time_static {}",
            "variable \"a b\" {}",
            "variable count {}",
            "variable provider {}",
            "variable a {\n default = null\n nullable = false\n}",
            "variable a { defualt = 1 }",
            "variable a { default = upper(\"a\") }",
            "variable a { type = strin }",
            "variable a { type = \"string\" }",
            "variable a {\n type = number\n default = \"many\"\n}",
            "output a {}",
            "locals {\n a {}\n}",
            "terraform { required_version = \"^1.5\" }",
            "provider aws { version = \"latest\" }",
        ] {
            assert_hcl(text, &[RULE.name]);
        }
        assert_under(
            crate::Transform::V0_12,
            &[("a.tf", "variable a { type = \"list\" }")],
            &[],
        );
    }

    #[test]
    fn a_values_file_has_only_constants() {
        for text in ["a = ", "a = upper(\"b\")", "a {}"] {
            assert_files(
                &[("main.tf", "variable a {}"), ("terraform.tfvars", text)],
                &[RULE.name],
            );
        }
    }
}
