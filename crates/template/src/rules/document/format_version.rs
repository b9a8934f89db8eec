use rostf_syntax::diagnostic::Severity;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::Entry;

use crate::document::place_of_value;
use crate::report::Report;
use crate::rules::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "format-version",
    severity: Severity::Error,
    what: "`ROSTemplateFormatVersion` is missing, or is not `2015-09-01`.",
    why: "It names the version of the template format, of which there is one. It is not the date \
          of your template.",
    example: r#"ROSTemplateFormatVersion: '2024-05-17'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Write `ROSTemplateFormatVersion: '2015-09-01'`. The quotes are optional.",
    check: None,
};

const VERSION: &str = "2015-09-01";

pub(crate) fn missing(start: Span, report: &mut Report) {
    let fault = RULE.at(start, "the template has no `ROSTemplateFormatVersion`");
    report.push(fault.with_help(format!("add `ROSTemplateFormatVersion: '{VERSION}'`")));
}

pub(crate) fn check(entry: &Entry, report: &mut Report) {
    if entry.value().text() == Some(VERSION) {
        return;
    }
    let place = place_of_value(entry);
    let mut fault = RULE
        .at(place, "this is not a version of the template format")
        .with_help(format!("the only version is `{VERSION}`"));
    if place == entry.value().span() {
        fault = fault.with_replacement(place, format!("\"{VERSION}\""));
    }
    report.push(fault);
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
