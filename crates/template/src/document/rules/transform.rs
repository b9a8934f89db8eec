use rostf_syntax::diagnostic::Severity;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::Entry;

use crate::base::transform::Transform;
use crate::diagnostic::suggest::suggest;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::document::value_span;

pub(crate) static RULE: Rule = Rule {
    name: "transform",
    severity: Severity::Error,
    what: "`Transform` is missing, or names no engine that ROS has. It is one of \
           `Aliyun::Terraform-v0.12`, `-v0.15` and `-v1.0` to `-v1.5`, or of \
           `Aliyun::OpenTofu-v1.6` to `-v1.8`.",
    why: "It marks the template as Terraform-type, and chooses the engine that runs it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.7
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Choose one of those values. Terraform ends at 1.5 in ROS; later versions are \
          OpenTofu's.",
};

const CHOICES: &str = "use `Aliyun::Terraform-v` with 0.12, 0.15 or 1.0 to 1.5, \
                       or `Aliyun::OpenTofu-v` with 1.6 to 1.8";

pub(crate) fn missing(start: Span, sink: &mut DiagnosticSink) {
    sink.push(
        RULE.at(start, "the template has no `Transform`")
            .with_help(CHOICES),
    );
}

pub(crate) fn read(entry: &Entry, sink: &mut DiagnosticSink) -> Option<Transform> {
    let span = value_span(entry);
    let Some(text) = entry.value().as_str() else {
        let summary = format!(
            "`Transform` must name an engine, but is {}",
            entry.value().describe()
        );
        sink.push(RULE.at(span, summary).with_help(CHOICES));
        return None;
    };
    let transform = text.parse().ok();
    if transform.is_none() {
        let diagnostic = RULE
            .at(span, format!("ROS has no Transform `{text}`"))
            .with_help(CHOICES);
        // Suggest only names with the same version. Another version is close in spelling, but is
        // not what the author meant.
        let has_version =
            |it: &Transform| text.contains(&format!("{}.{}", it.minor().0, it.minor().1));
        let names = Transform::ALL
            .into_iter()
            .filter(has_version)
            .map(Transform::name);
        sink.push(suggest(diagnostic, span, text, names));
    }
    transform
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
    fn the_rest_is_checked_without_guessing_a_version() {
        let template = RULE
            .example
            .replace("\"hello\"", "strcontains(var.a, \"b\")");
        assert_eq!(testing::rules(&template), ["transform", "undeclared"]);
    }
}
