use rostf_syntax::diagnostic::Severity;

use super::object::Argument;
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::alternatives;

pub(super) static RULE: Rule = Rule {
    name: "cloud-range",
    severity: Severity::Warning,
    what: "A number, a choice or the number of nested blocks is outside what Alibaba Cloud accepts. The \
           range may depend on another argument, as the size of a disk depends on its category.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_instance" "web" {
      system_disk_category = "cloud_efficiency"
      system_disk_size     = 10
    }
"#,
    fix: "Use a value in the range that the message gives. If your account has a higher quota, ignore the \
          rule on that line.",
};

pub(super) fn between(value: &Argument, min: i64, max: i64) -> Option<String> {
    let is_outside = !(min..=max).contains(&value.number()?);
    is_outside.then(|| format!("must be from {min} to {max}, and {} is not", value.shown()))
}

pub(super) fn multiple_of(value: &Argument, step: i64) -> Option<String> {
    let has_remainder = value.number()? % step != 0;
    has_remainder.then(|| format!("must be a multiple of {step}, and {} is not", value.shown()))
}

pub(super) fn one_of(value: &Argument, allowed: &[&str]) -> Option<String> {
    let text = value.text();
    (!text.is_empty() && !allowed.contains(&&*text)).then(|| {
        let allowed = alternatives(allowed.iter().copied());
        format!("must be {allowed}, and {} is not", value.shown())
    })
}

pub(super) fn count(count: usize, min: usize, max: usize) -> Option<String> {
    (!(min..=max).contains(&count))
        .then(|| format!("must be written {min} to {max} times, and is written {count}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::cloud::products::testing::{assert_accepts, assert_refuses};
    use crate::testing::{self, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn a_range_applies_only_when_its_condition_is_known_to_hold() {
        let (size, essd) = ("alicloud_ecs_disk.size", "category = \"cloud_essd\"\n");
        let level = |level: &str| format!("{essd}performance_level = {level}");
        assert_accepts(size, &level("\"PL0\""), &["1"]);
        assert_accepts(size, &level("path.module"), &["1"]);
        assert_accepts(size, &level("\"PL2\""), &["461"]);
        assert_refuses(&RULE, size, &level("\"PL2\""), &["460"]);
        assert_refuses(&RULE, size, essd, &["19"]);
    }

    #[test]
    fn steps_choices_and_counts_are_checked() {
        assert_accepts("alicloud_db_instance.instance_storage", "", &["25"]);
        assert_refuses(&RULE, "alicloud_db_instance.instance_storage", "", &["22"]);
        let (ports, icmp) = (
            "alicloud_security_group_rule.port_range",
            "ip_protocol = \"icmp\"",
        );
        assert_accepts(ports, icmp, &["-1/-1"]);
        assert_refuses(&RULE, ports, icmp, &["22/22"]);

        let balancer = |body: &str| format!("resource alicloud_alb_load_balancer a {{\n{body}\n}}");
        assert_hcl(&balancer("zone_mappings {}"), &[RULE.name]);
        assert_hcl(&balancer("zone_mappings {}\nzone_mappings {}"), &[]);
        assert_hcl(
            &balancer("dynamic zone_mappings {\nfor_each = []\ncontent {}\n}"),
            &[],
        );
    }

    #[test]
    fn each_nested_block_is_checked_with_its_own_arguments() {
        let disk = |kind: &str| format!("data_disks {{\ncategory = \"{kind}\"\nsize = 5\n}}\n");
        let server = |disks: String| format!("resource alicloud_instance a {{\n{disks}}}");
        assert_hcl(
            &server(disk("cloud_auto") + &disk("cloud_ssd")),
            &[RULE.name],
        );
    }
}
