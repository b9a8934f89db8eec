use rostf_syntax::diagnostic::{Diagnostic, Severity, SyntaxError};
use rostf_syntax::hcl;
use rostf_syntax::source::{DecodeError, Span};
use rostf_syntax::yaml::Node;

use crate::module::schema;
use crate::report::Report;
use crate::rules::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "document-syntax",
    severity: Severity::Error,
    what: "The file is not one YAML or JSON mapping in UTF-8. Nothing else is checked until it \
           is.",
    why: "ROS reads no other encoding, and takes a template's sections from the keys of that \
          mapping.",
    example: r"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace: {main.tf: ''
",
    fix: "Correct the YAML or JSON, or save the file as UTF-8. Terraform files belong under \
          `Workspace`, where `rostf pack` puts them.",
    check: None,
};

pub(crate) fn undecodable(name: &str, error: &DecodeError, report: &mut Report) {
    let readable = error.valid_prefix();
    let source = report.sources_mut().add_file(name, readable);
    let end = Span::new(source, readable.len()..readable.len());
    report.end_with(RULE.at(end, error.to_string()).with_help(error.help()));
}

pub(crate) fn malformed(error: SyntaxError, report: &mut Report) {
    end(error.span(), error.into_diagnostic(RULE.name), report);
}

pub(crate) fn not_a_mapping(root: &Node, report: &mut Report) {
    let summary = if root.is_null() {
        "the template is empty".to_owned()
    } else {
        format!(
            "a template is a mapping of sections, but this is {}",
            root.describe()
        )
    };
    let help = "a template has the keys `ROSTemplateFormatVersion`, `Transform` and `Workspace`";
    end(
        root.span(),
        RULE.at(root.span(), summary).with_help(help),
        report,
    );
}

/// Ends the check with `fault`, unless the real cause is that the text is a Terraform file.
fn end(place: Span, fault: Diagnostic, report: &mut Report) {
    let blocks = hcl::parse(report.sources(), place.source()).body.blocks;
    let terraform = blocks
        .first()
        .filter(|block| schema::labels_of(&block.kind).is_some());
    report.end_with(terraform.map_or(fault, |block| {
        RULE.at(block.kind.span, "this is a Terraform file, not a template")
            .with_help("make a template of its folder: `rostf pack FOLDER -o template.yml`")
    }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn a_terraform_file_is_recognised() {
        for text in [
            "variable \"a\" {\n}\n",
            "locals {\n  a = true ? 1 : 2\n  b = { c : 1 }\n}\n",
        ] {
            let shown = testing::render(&testing::diagnostics(text));
            assert!(shown.contains("rostf pack"), "{shown}");
        }
    }

    #[test]
    fn only_one_mapping_is_a_template() {
        for text in [
            "",
            "# nothing\n",
            "- a\n",
            "text",
            "a: 1\n---\nb: 2\n",
            "a:\n\tb: 1\n",
        ] {
            assert_eq!(testing::rules(text), ["document-syntax"], "{text:?}");
        }
    }
}
