use rostf_syntax::diagnostic::{Diagnostic, Severity};

use super::fields::{Name, Owner, ValueShape};
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::suggest;
use crate::module::Repetition;

pub(super) static RULE: Rule = Rule {
    name: "unknown-attribute",
    severity: Severity::Error,
    what: "An expression reads an attribute that a resource or a data source lacks. That includes \
           reading one from a whole list, or from a resource with `count` or `for_each`.",
    why: "An engine would refuse the expression, perhaps only after it has created resources.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    data "alicloud_zones" "all" {}
    output "zone" {
      value = data.alicloud_zones.all.zones[0].localname
    }
"#,
    fix: "Correct the name. From a list, first choose an element with `[0]`, or all with `[*]`.",
};

/// `shape` describes the value from which the attribute is read.
pub(super) fn diagnostic(owner: Owner<'_>, name: Name<'_>, shape: ValueShape<'_>) -> Diagnostic {
    let diagnostic = RULE.at(name.span, format!("{owner} has no attribute `{name}`"));
    match shape {
        ValueShape::Object(fields) => {
            let names = fields.iter().map(|field| field.name);
            suggest(diagnostic, name.span, name.text, names)
        }
        ValueShape::Sequence(_) if shape.fields().is_some() => diagnostic.with_help(format!(
            "it has many elements; `[*].{name}` reads from each of them"
        )),
        _ => diagnostic,
    }
}

pub(super) fn no_instance(owner: Owner<'_>, name: Name<'_>, repetition: Repetition) -> Diagnostic {
    let (argument, help) = match repetition {
        Repetition::ForEach => ("for_each", format!("write `[KEY].{name}`")),
        _ => (
            "count",
            format!("write `[0].{name}`, or `[*].{name}` for all"),
        ),
    };
    let summary = format!("this {owner} has `{argument}`, so only its instances have attributes");
    RULE.at(name.span, summary).with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::schema::testing;
    use crate::rules::schema::testing::{assert_body, assert_hcl, fixed};

    fn reading(expression: &str) -> String {
        format!(
            "resource alicloud_cluster one {{}}\n\
             resource alicloud_cluster counted {{ count = 2 }}\n\
             resource alicloud_cluster keyed {{ for_each = {{}} }}\n\
             locals {{ a = {} }}",
            expression.replace('@', "alicloud_cluster.")
        )
    }

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn every_kind_of_step_is_followed() {
        for expression in [
            "@one.size",
            "resource.@one.size",
            "@one[*].size",
            "@one.disk[0].size",
            "@one.disk.0[\"size\"]",
            "@counted[1 + 0].size",
            "@counted[*].disk[0].size",
            "@counted.*.size[0]",
            "@counted.*.disk[0][1].size",
            "@counted.*.disk.0.size",
            "@keyed[\"a\"].disk[*].size",
            "\"%{ for n in [1] }${@one.disk[n].size}%{ endfor }\"",
            "try(@counted[0].size, 1)",
        ] {
            let (right, wrong) = (reading(expression), expression.replace("size", "sise"));
            assert_hcl(&right, &[]);
            assert_hcl(&reading(&wrong), &[RULE.name]);
            assert_eq!(fixed(&reading(&wrong)), right);
        }
    }

    #[test]
    fn lists_and_primitives_have_no_attributes() {
        for expression in [
            "@counted.size",
            "@keyed.size",
            "@one.disk.size",
            "@one.size.value",
            "@one.pools.a.colour",
            "@one.rules[0].peers[0].colour",
        ] {
            assert_hcl(&reading(expression), &[RULE.name]);
        }
    }

    #[test]
    fn a_reference_that_depends_on_values_passes() {
        for expression in [
            "@counted",
            "@one.tags.any",
            "@one.settings.any[0].thing",
            "@one.network[upper(\"a\")].any",
            "@keyed[*].any",
            "try(@counted[1 + 0].colour, @counted[*].colour, 1)",
            "[for alicloud_cluster in [] : @one.any]",
        ] {
            assert_hcl(&reading(expression), &[]);
        }
    }

    #[test]
    fn self_is_one_instance() {
        let body = |name| {
            format!("count = 2\nlifecycle {{\n postcondition {{ condition = self.{name} }}\n}}")
        };
        assert_body(&body("size"), &[]);
        assert_body(&body("colour"), &[RULE.name]);
    }
}
