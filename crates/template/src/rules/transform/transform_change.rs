use rostf_syntax::diagnostic::Severity;
use rostf_syntax::source::Span;

use crate::base::transform::Transform;
use crate::diagnostic::suggest::alternatives;
use crate::diagnostic::{DiagnosticSink, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "transform-change",
    severity: Severity::Error,
    what: "An update changes a stack's `Transform` in a way that ROS does not allow. A stack may \
           move among Terraform 1.0 to 1.5, or among OpenTofu 1.6 to 1.8. A stack on 0.12 or 0.15 \
           cannot change its Transform. The example is refused for a stack that is on \
           `Aliyun::OpenTofu-v1.8`.",
    why: "Other engines may not read the stack's state, or may rewrite it in a form that the \
          original engine cannot read.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Use a Transform that is allowed for the stack, or create a new stack.",
};

pub(crate) fn check(from: Transform, to: Transform, span: Option<Span>, sink: &mut DiagnosticSink) {
    if from.may_change_to(to) {
        return;
    }
    let allowed = Transform::ALL
        .into_iter()
        .filter(|next| from.may_change_to(*next));
    let allowed = alternatives(allowed.map(Transform::name));
    let diagnostic = RULE.at(span, format!("a stack on `{from}` cannot change to `{to}`"));
    sink.push(diagnostic.with_help(format!("use {allowed}, or create a new stack")));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        let analysis = crate::check(
            "app.yml",
            RULE.example.as_bytes(),
            &crate::Policy::default(),
        );
        let compiled = analysis.compile().unwrap();
        assert!(compiled.check_transform_change(Transform::V1_0).is_ok());
        let refusal = compiled
            .check_transform_change(Transform::V1_8)
            .unwrap_err();
        insta::assert_snapshot!(testing::render(&refusal));
    }
}
