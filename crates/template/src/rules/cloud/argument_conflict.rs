use rostf_syntax::diagnostic::Severity;

use super::object::Argument;
use crate::base::collections::HashSet;
use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "cloud-argument-conflict",
    severity: Severity::Warning,
    what: "Two arguments of one resource contradict each other, or one of them needs another that is \
           not set.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_ess_scaling_group" "web" {
      min_size = 4
      max_size = 2
    }
"#,
    fix: "Change one of the arguments that the message names.",
};

pub(super) fn at_most(value: &Argument, limit: &Argument, subject: &str) -> Option<String> {
    (value.origin.is_real() && value.number()? > limit.number()?).then(|| {
        let (value, limit) = (value.shown(), limit.shown());
        format!("must not exceed {subject}, but {value} is greater than {limit}")
    })
}

/// The first value that repeats an earlier one.
pub(super) fn repeated(values: &[Argument]) -> Option<(&Argument, String)> {
    let mut seen = HashSet::default();
    let mut comparable = values.iter().filter(|value| !value.origin.is_opaque);
    let value = comparable.find(|value| !seen.insert((value.text(), &value.origin.unknowns)))?;
    Some((
        value,
        format!("must not repeat, but {} does", value.shown()),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn an_argument_can_be_required_or_forbidden_by_another() {
        let listener = |body: &str| format!("resource alicloud_alb_listener a {{\n{body}\n}}");
        let https = "listener_protocol = \"HTTPS\"\n";
        assert_hcl(&listener(https), &[RULE.name]);
        assert_hcl(
            &listener(&format!("{https}certificates {{ certificate_id = 1 }}")),
            &[],
        );
        let generated = "dynamic certificates {\nfor_each = []\ncontent {}\n}";
        assert_hcl(&listener(&format!("{https}{generated}")), &[]);

        let server = "resource alicloud_instance a {\npassword_inherit = true\npassword = ";
        assert_hcl(&format!("{server}\"Made-up-1\"\n}}"), &[RULE.name]);
        assert_hcl(&format!("{server}null\n}}"), &[]);
    }

    #[test]
    fn a_schedule_and_a_mail_record_need_a_second_argument() {
        for (kind, first, second) in [
            ("ecs_invocation", "repeat_mode = \"Period\"", "frequency"),
            (
                "ess_scheduled_task",
                "recurrence_type = \"Daily\"",
                "recurrence_value",
            ),
            ("alidns_record", "type = \"MX\"", "priority"),
        ] {
            let start = format!("resource alicloud_{kind} a {{\n{first}\n");
            assert_hcl(&format!("{start}}}"), &[RULE.name]);
            assert_hcl(&format!("{start}{second} = 1\n}}"), &[]);
        }
    }

    #[test]
    fn a_rule_of_an_advanced_security_group_names_no_other_group() {
        let rule = |kind: &str| {
            format!(
                "resource alicloud_security_group a {{ security_group_type = \"{kind}\" }}
                 resource alicloud_security_group b {{}}
                 resource alicloud_security_group_rule r {{
                   security_group_id        = alicloud_security_group.a.id
                   source_security_group_id = alicloud_security_group.b.id
                 }}"
            )
        };
        assert_hcl(&rule("enterprise"), &[RULE.name]);
        assert_hcl(&rule("normal"), &[]);
    }

    #[test]
    fn one_variable_used_twice_is_a_repeat() {
        let balancer = |second: &str| {
            format!(
                "variable a {{}}\nvariable b {{}}\nresource alicloud_alb_load_balancer a {{
                   zone_mappings {{ zone_id = var.a }}
                   zone_mappings {{ zone_id = {second} }}
                 }}"
            )
        };
        assert_hcl(&balancer("var.a"), &[RULE.name]);
        assert_hcl(&balancer("var.b"), &[]);
        assert_hcl(&balancer("\"var.a\""), &[]);
    }
}
