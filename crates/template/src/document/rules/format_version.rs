use rostf_syntax::diagnostic::{Applicability, Fix, Severity};
use rostf_syntax::source::Span;
use rostf_syntax::yaml::Entry;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::document::{replaceable_text, value_span};

pub(crate) static RULE: Rule = Rule {
    name: "format-version",
    severity: Severity::Error,
    what: "`ROSTemplateFormatVersion` is missing, or is not `2015-09-01`.",
    why: "The value names the version of the template format, and there is only one version. It \
          is not the date of your template.",
    example: r#"ROSTemplateFormatVersion: '2024-05-17'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Write `ROSTemplateFormatVersion: '2015-09-01'`. The quotes are optional.",
};

const VERSION: &str = "2015-09-01";

pub(crate) fn missing(start: Span, sink: &mut DiagnosticSink) {
    let diagnostic = RULE.at(start, "the template has no `ROSTemplateFormatVersion`");
    sink.push(diagnostic.with_help(format!("add `ROSTemplateFormatVersion: '{VERSION}'`")));
}

pub(crate) fn check(entry: &Entry, sink: &mut DiagnosticSink) {
    if entry.value().text() == Some(VERSION) {
        return;
    }
    let span = value_span(entry);
    let mut diagnostic = RULE
        .at(span, "this is not a version of the template format")
        .with_help(format!("the only version is `{VERSION}`"));
    if span == entry.value().span() {
        let (applicability, quote) = match replaceable_text(entry.value(), sink.sources()) {
            Some(text) if text.starts_with('\'') => (Applicability::Automatic, '\''),
            Some(_) => (Applicability::Automatic, '"'),
            None => (Applicability::Offered, '"'),
        };
        let text = format!("{quote}{VERSION}{quote}");
        let title = format!("Change to {text}");
        diagnostic = diagnostic.with_fix(Fix::new(applicability, title, [span], &text));
    }
    sink.push(diagnostic);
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
