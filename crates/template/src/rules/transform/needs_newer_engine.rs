use rostf_syntax::diagnostic::Severity;

use crate::base::transform::Transform;
use crate::base::version::VersionConstraint;
use crate::diagnostic::suggest::alternatives;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::module::{Module, features, string_of};
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "needs-newer-engine",
    severity: Severity::Error,
    what: "The HCL uses something that the Transform's engine lacks, or `required_version` \
           excludes that engine. For example, `moved` needs 1.1, `optional()` 1.3, \
           `terraform_data` 1.4, `import` and `check` 1.5, and `removed` and `a::b()` calls \
           OpenTofu 1.7.",
    why: "ROS runs the version that the Transform names. rostf may use a newer engine as a \
          fallback, which would hide the error until the template is run in ROS.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.2
Workspace:
  main.tf: |
    variable "disk" {
      type = object({ size = optional(number, 40) })
    }
"#,
    fix: "Raise the `Transform` to the one that the message names, or stop using the feature.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let Some(transform) = context.template.transform else {
        return;
    };
    for (module, usage) in &context.usages {
        required_version(module, transform, sink);
        for feature in features::used_by(module, usage) {
            let (engine, what) = (transform.engine(), &feature.what);
            let help = match feature.since {
                Some(since) if since <= transform => continue,
                Some(since) => format!("it came with {}: use `Transform: {since}`", since.engine()),
                None => "it is newer than every engine that ROS has".to_owned(),
            };
            let summary = format!("{engine} does not support {what}");
            sink.push(RULE.at(feature.span, summary).with_help(help));
        }
    }
}

fn required_version(module: &Module, transform: Transform, sink: &mut DiagnosticSink) {
    for required in &module.required_versions {
        let text = string_of(&required.value);
        let Some(Ok(constraint)) = text.as_deref().map(str::parse::<VersionConstraint>) else {
            continue;
        };
        let constraint = constraint.for_engine();
        let fits = |it: &Transform| it.releases().any(|release| constraint.allows(&release));
        if fits(&transform) {
            continue;
        }
        let fitting = Transform::ALL.into_iter().filter(fits).map(Transform::name);
        let help = match alternatives(fitting.take(2)) {
            none if none.is_empty() => {
                "no engine that ROS supports meets the constraint, so relax it".to_owned()
            }
            some => format!("relax it, or use a Transform such as {some}"),
        };
        let summary = format!("`required_version` excludes {}", transform.engine());
        sink.push(RULE.at(required.value.span, summary).with_help(help));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::{assert_hcl, assert_under};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    /// Each text, and the oldest Transform that accepts it.
    const FIRST_ACCEPTED: &[(&str, Transform)] = &[
        ("variable a { sensitive = true }", Transform::V0_15),
        (
            "module m {\n source = \"alibaba/a/alicloud\"\n count = 1\n}",
            Transform::V0_15,
        ),
        ("locals { a = sum([1]) }", Transform::V0_15),
        (
            "terraform {\n required_providers {\n helm = { source = \"hashicorp/time\" }\n}\n}",
            Transform::V0_15,
        ),
        ("variable a { nullable = false }", Transform::V1_1),
        (
            "moved {\n from = time_static.a\n to = time_static.b\n}",
            Transform::V1_1,
        ),
        (
            "resource time_static a {\n lifecycle { replace_triggered_by = [] }\n}",
            Transform::V1_2,
        ),
        (
            "output a {\n value = 1\n precondition {}\n}",
            Transform::V1_2,
        ),
        (
            "variable a {\n validation { error_message = \"Not ${var.a}.\" }\n}",
            Transform::V1_2,
        ),
        (
            "variable a { type = list(object({ b = optional(string) })) }",
            Transform::V1_3,
        ),
        (
            "locals { a = \"${startswith(\"a\", \"b\")}\" }",
            Transform::V1_3,
        ),
        ("resource terraform_data a {}", Transform::V1_4),
        (
            "terraform { required_version = \">= 1.4.3\" }",
            Transform::V1_4,
        ),
        ("check a {}", Transform::V1_5),
        (
            "import {\n to = time_static.a\n id = \"x\"\n}",
            Transform::V1_5,
        ),
        (
            "variable a {}\nimport {\n to = time_static.a\n id = var.a\n}",
            Transform::V1_6,
        ),
        ("removed { from = time_static.a }", Transform::V1_7),
        ("locals { a = core::upper(\"a\") }", Transform::V1_7),
        ("locals { a = urldecode(\"a\") }", Transform::V1_7),
        ("locals { a = tofu.workspace }", Transform::V1_8),
    ];

    #[test]
    fn each_feature_starts_at_its_version() {
        for (text, since) in FIRST_ACCEPTED {
            for transform in Transform::ALL {
                let mut rules = testing::rules(&testing::template(transform, &[("main.tf", text)]));
                rules.dedup();
                let expected: &[&str] = if transform < *since {
                    &[RULE.name]
                } else {
                    &[]
                };
                assert_eq!(rules, expected, "{transform}: {text}");
            }
        }
    }

    #[test]
    fn some_features_are_newer_than_every_transform() {
        for text in [
            "variable a { ephemeral = true }",
            "provider aws { for_each = {} }",
            "variable a {}\nvariable b {\n validation { condition = var.a != var.b }\n}",
            "terraform { required_version = \">= 1.9\" }",
        ] {
            assert_hcl(text, &[RULE.name]);
        }
    }

    #[test]
    fn an_experiment_enables_its_feature_on_an_older_engine() {
        let text = "terraform { experiments = [module_variable_optional_attrs] }\n\
                variable a { type = object({ b = optional(string) }) }";
        assert_under(Transform::V1_2, &[("main.tf", text)], &[]);
    }
}
