use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use crate::base::transform::Transform;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::module::Duplicate;
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "duplicate-declaration",
    severity: Severity::Error,
    what: "A module declares something twice. This applies to two variables, outputs, local \
           values, resources, data sources, module calls or checks with the same name, two \
           provider blocks with the same name and alias, and (after Terraform 0.12) two \
           `required_providers` blocks.",
    why: "All files in a folder form one module, and the engine refuses an ambiguous name.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable "zone" {}
  network.tf: |
    variable "zone" {}
"#,
    fix: "Remove or rename one. To change a declaration from another file, name that file \
          `*_override.tf`.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    check_names(context, sink);
    check_requirement_blocks(context, sink);
}

pub(crate) fn check_names(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for Duplicate {
        what,
        first,
        second,
    } in context.modules().flat_map(|module| &module.duplicates)
    {
        sink.push(declared_twice(what, *first, *second).with_help("remove or rename one of them"));
    }
}

fn check_requirement_blocks(context: &Context<'_>, sink: &mut DiagnosticSink) {
    if context.template.transform == Some(Transform::V0_12) {
        return;
    }
    for module in context.modules() {
        if let [first, later @ ..] = &module.requirement_blocks[..] {
            for second in later {
                let diagnostic = declared_twice("`required_providers` block", *first, *second);
                sink.push(diagnostic.with_help("move its entries into the first"));
            }
        }
    }
}

fn declared_twice(what: &str, first: Span, second: Span) -> Diagnostic {
    RULE.at(second, format!("the {what} is declared twice"))
        .with_label(first, "first declared here")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::{assert_files, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn each_kind_of_name_is_unique_in_its_module() {
        for text in [
            "output a { value = 1 }",
            "locals { a = 1 }",
            "resource time_static a {}",
            "data aws_region a {}",
            "module a { source = \"alibaba/a/alicloud\" }",
            "provider aws { alias = \"a\" }",
            "terraform {\n required_providers { aws = \">= 3\" }\n}",
        ] {
            assert_files(&[("a.tf", text), ("b.tf", text)], &[RULE.name]);
            assert_files(
                &[("a.tf", text), ("m/a.tf", text), ("b_override.tf", text)],
                &[],
            );
            assert_files(
                &[("a.tf", text), ("a.tofu", text), ("a.debug.tf", text)],
                &[],
            );
        }
    }

    #[test]
    fn kinds_and_aliases_keep_names_apart() {
        assert_hcl(
            "resource aws_vpc a {}\ndata aws_vpc a {}\nvariable a {}\nlocals { a = 1 }",
            &[],
        );
        assert_hcl("provider aws {}\nprovider aws { alias = \"a\" }", &[]);
    }
}
