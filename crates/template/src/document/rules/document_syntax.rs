use rostf_syntax::diagnostic::{Severity, SyntaxError};
use rostf_syntax::hcl;
use rostf_syntax::source::{DecodeError, SourceId, Span};
use rostf_syntax::yaml::Node;

use crate::base::builtin_blocks::labels_of;
use crate::diagnostic::{DiagnosticSink, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "document-syntax",
    severity: Severity::Error,
    what: "The file is not one YAML or JSON mapping in UTF-8. Nothing else is checked until this \
           is fixed.",
    why: "ROS reads no other encoding, and takes a template's sections from the keys of that \
          mapping.",
    example: r"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace: {main.tf: ''
",
    fix: "Correct the YAML or JSON, or save the file as UTF-8. Terraform files belong under \
          `Workspace`, where `rostf pack` puts them.",
};

pub(crate) fn undecodable(name: &str, error: &DecodeError, sink: &mut DiagnosticSink) {
    let readable = error.valid_prefix();
    let source = sink.sources_mut().add_file(name, readable);
    let end = Span::new(source, readable.len()..readable.len());
    sink.push_fatal(RULE.at(end, error.to_string()).with_help(error.help()));
}

pub(crate) fn malformed(error: SyntaxError, sink: &mut DiagnosticSink) {
    sink.push_fatal(error.into_diagnostic(RULE.name));
}

pub(crate) fn not_a_mapping(root: &Node, sink: &mut DiagnosticSink) {
    let summary = if root.is_null() {
        "the template is empty".to_owned()
    } else {
        format!(
            "a template is a mapping of sections, but this is {}",
            root.describe()
        )
    };
    let help = "a template has the keys `ROSTemplateFormatVersion`, `Transform` and `Workspace`";
    sink.push_fatal(RULE.at(root.span(), summary).with_help(help));
}

/// Whether the text starts like a Terraform file. If so, reports a fatal error.
pub(crate) fn is_bare_hcl(source: SourceId, sink: &mut DiagnosticSink) -> bool {
    let file = hcl::parse(sink.sources(), source);
    let Some(first) = file.body.blocks.first().filter(|block| {
        let follows_an_error = file
            .errors
            .iter()
            .any(|it| it.span().start() < block.span.start());
        labels_of(&block.kind).is_some() && !follows_an_error
    }) else {
        return false;
    };
    let diagnostic = RULE
        .at(first.kind.span, "this is a Terraform file, not a template")
        .with_help("make a template of its folder: `rostf pack FOLDER -o template.yml`");
    sink.push_fatal(diagnostic);
    true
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
            "output a { value = true ? 1 : 2 }",
            "locals {\n  a = true ? 1 : 2\n  b = { c : 1 }\n}\n",
        ] {
            let shown = testing::render(&testing::diagnostics(text));
            assert!(shown.contains("rostf pack"), "{shown}");
        }
    }

    #[test]
    fn a_broken_template_is_not_taken_for_the_terraform_file_in_it() {
        let text = "Workspace:\n\tmain.tf: |\n    variable \"a\" {}\n    variable \"b\" {}\n";
        let shown = testing::render(&testing::diagnostics(text));
        assert!(shown.contains("tab") && !shown.contains("pack"), "{shown}");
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
