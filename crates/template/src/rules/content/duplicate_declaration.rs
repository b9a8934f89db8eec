use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::hcl::Block;
use rostf_syntax::source::Span;

use crate::Transform;
use crate::report::Report;
use crate::rules::{Context, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "duplicate-declaration",
    severity: Severity::Error,
    what: "A module declares something twice. That is a variable, output, local value, resource, \
           data source, module call or check with one name, a provider with one alias, or \
           (after Terraform 0.12) a `required_providers` block.",
    why: "All files of a folder make one module, and the engine refuses a name that could mean \
          two things.",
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
    check: Some(requirement_blocks),
};

fn requirement_blocks(context: &Context<'_>, report: &mut Report) {
    if context.template.transform == Some(Transform::V0_12) {
        return;
    }
    for module in context.modules() {
        if let [first, later @ ..] = &module.requirement_blocks[..] {
            for second in later {
                let fault = twice("`required_providers` block", *first, *second);
                report.push(fault.with_help("move its entries into the first"));
            }
        }
    }
}

pub(crate) fn block(first: &Block, second: &Block, report: &mut Report) {
    let labels: Vec<_> = second.labels.iter().map(|label| label.as_str()).collect();
    let what = format!("{} `{}`", second.kind, labels.join("."));
    let header = |block: &Block| {
        block
            .labels
            .iter()
            .fold(block.kind.span, |all, it| all.to(it.span))
    };
    found(&what, header(first), header(second), report);
}

pub(crate) fn found(what: &str, first: Span, second: Span, report: &mut Report) {
    report.push(twice(what, first, second).with_help("remove or rename one of them"));
}

fn twice(what: &str, first: Span, second: Span) -> Diagnostic {
    RULE.at(second, format!("the {what} is declared twice"))
        .with_label(first, "first declared here")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, assert_files, assert_hcl};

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
