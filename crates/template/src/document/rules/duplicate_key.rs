use rostf_syntax::diagnostic::Severity;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::Document;

use crate::diagnostic::{DiagnosticSink, Rule, span_contains};

pub(crate) static RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Warning,
    what: "A key appears twice in one YAML or JSON mapping.",
    why: "Only the last value is used, and the first is silently lost. In `Workspace`, a whole \
          file is lost.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  main.tf: |
    output "farewell" { value = "bye" }
"#,
    fix: "Remove or rename one of them.",
};

/// Reports the duplicate keys of `document` that are inside the span `within`.
pub(crate) fn check(document: &Document, within: Span, sink: &mut DiagnosticSink) {
    let is_whole = within == document.root.span();
    for duplicate in document
        .duplicates
        .iter()
        .filter(|it| is_whole || span_contains(within, it.second))
    {
        let diagnostic = RULE
            .diagnostic(format!("the key `{}` stands twice", duplicate.key))
            .with_label(duplicate.second, "this one wins")
            .with_label(duplicate.first, "this one is lost");
        sink.push(diagnostic);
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
