use std::collections::BTreeSet;

use ipnet::IpNet;
use rostf_syntax::diagnostic::Severity;

use serde_json::Value;

use super::constraint::Constraint;
use super::format::network;
use super::object::Argument;
use crate::base::collections::HashMap;
use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "cloud-resource-conflict",
    severity: Severity::Warning,
    what: "Two resources do not fit together. For example, a vSwitch lies outside its VPC or overlaps \
           another, or a server is in another zone than its vSwitch.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_vpc" "main" {
      cidr_block = "10.0.0.0/16"
    }
    resource "alicloud_vswitch" "web" {
      vpc_id     = alicloud_vpc.main.id
      cidr_block = "10.1.0.0/24"
    }
"#,
    fix: "Compute one value from the other, for example with `cidrsubnet(alicloud_vpc.main.cidr_block, \
          8, 1)` or `alicloud_vswitch.web.zone_id`.",
};

pub(super) fn same_as(value: &Argument, other: &Argument, subject: &str) -> Option<String> {
    let (text, wanted) = (value.text(), other.text());
    (text != wanted && !text.is_empty()).then(|| {
        let (value, other) = (value.shown(), other.shown());
        format!("must equal {subject}, but {value} is not {other}")
    })
}

pub(super) fn inside(value: &Argument, other: &Argument, subject: &str) -> Option<String> {
    let (inner, outer) = (network(&value.text())?, network(&other.text())?);
    (!outer.contains(&inner)).then(|| {
        let (value, other) = (value.shown(), other.shown());
        format!("must lie inside {subject}, but {value} is not in {other}")
    })
}

pub(super) fn usable_address(value: &Argument, other: &Argument, subject: &str) -> Option<String> {
    let (IpNet::V4(address), IpNet::V4(block)) = (network(&value.text())?, network(&other.text())?)
    else {
        return None;
    };
    let [address, first, last] =
        [address.addr(), block.network(), block.broadcast()].map(u32::from);
    let is_reserved = address == first || last.checked_sub(address).is_some_and(|gap| gap < 3);
    let reserved =
        || format!("must not be the first or one of the last three addresses of {subject}");
    inside(value, other, subject).or_else(|| is_reserved.then(reserved))
}

pub(super) fn outside(value: &Argument, other: &Argument, subject: &str) -> Option<String> {
    overlaps(network(&value.text())?, network(&other.text())?).then(|| {
        let (value, other) = (value.shown(), other.shown());
        format!("must not overlap {subject}, but {value} overlaps {other}")
    })
}

fn overlaps(a: IpNet, b: IpNet) -> bool {
    a.contains(&b) || b.contains(&a)
}

/// A value as it is compared between resources: its text, and the unknowns that it comes from.
type Identity = (String, BTreeSet<String>);

/// The resources that a constraint compares with each other: the constraint's API field, and the
/// values that the resources share.
type Group = (&'static str, Vec<Identity>);

/// The values of the resources that have been checked so far, with their addresses.
#[derive(Default)]
pub(super) struct Earlier<'a> {
    values: HashMap<Group, &'a str>,
    networks: HashMap<Group, Vec<(IpNet, &'a str)>>,
}

fn group(constraint: &Constraint, values: &[Argument]) -> Option<Group> {
    let identity = |it: &Argument| {
        (!it.origin.is_opaque).then(|| (it.text().into_owned(), it.origin.unknowns.clone()))
    };
    let identities: Option<_> = values.iter().map(identity).collect();
    Some((constraint.api_field, identities?))
}

impl<'a> Earlier<'a> {
    /// Records `value`, and reports if an earlier resource has it and the same `shared` values.
    pub(super) fn duplicate(
        &mut self,
        constraint: &Constraint,
        mut shared: Vec<Argument>,
        value: &Argument,
        address: &'a str,
    ) -> Option<String> {
        shared.push(value.clone());
        let other = self.values.insert(group(constraint, &shared)?, address)?;
        Some(format!("must be unique, but {other} has it too"))
    }

    /// Records the CIDR block `value`, and reports if it overlaps that of an earlier resource with
    /// the same `shared` values.
    pub(super) fn overlap(
        &mut self,
        constraint: &Constraint,
        mut shared: Vec<Argument>,
        value: &Argument,
        address: &'a str,
    ) -> Option<String> {
        let block = network(&value.text())?;
        // Only blocks that come from the same unknowns can be compared.
        shared.push(Argument {
            value: Value::Null,
            ..value.clone()
        });
        let earlier = self
            .networks
            .entry(group(constraint, &shared)?)
            .or_default();
        let other = earlier.iter().find(|(other, _)| overlaps(block, *other));
        let problem = other.map(|(_, other)| format!("must not overlap that of {other}"));
        earlier.push((block, address));
        problem
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, assert_hcl};

    const NETWORK: &str = r#"
        variable zone {}
        locals { first = "10.0.1.0/24" }
        resource alicloud_vpc a { cidr_block = "10.0.0.0/16" }
        resource alicloud_vpc b { cidr_block = "10.0.0.0/16" }
        resource alicloud_security_group a { vpc_id = alicloud_vpc.a.id }
        resource alicloud_security_group b { vpc_id = alicloud_vpc.b.id }
        resource alicloud_vswitch a {
          vpc_id     = alicloud_vpc.a.id
          cidr_block = local.first
          zone_id    = "cn-hangzhou-h"
        }
    "#;

    #[track_caller]
    fn assert_beside_network(type_name: &str, body: &str, is_refused: bool) {
        let hcl = format!("{NETWORK}\nresource {type_name} new {{\n{body}\n}}");
        assert_hcl(&hcl, &[RULE.name][..usize::from(is_refused)]);
    }

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn vswitches_overlap_only_within_one_vpc_and_if_both_exist() {
        let vswitch = |vpc: &str, more: &str, is_refused| {
            let body =
                format!("vpc_id = alicloud_vpc.{vpc}.id\ncidr_block = \"10.0.0.0/23\"\n{more}");
            assert_beside_network("alicloud_vswitch", &body, is_refused);
        };
        vswitch("a", "", true);
        vswitch("b", "", false);
        vswitch("a", "count = 0", false);
    }

    #[test]
    fn a_secondary_cidr_block_may_hold_a_vswitch() {
        let body = "vpc_id = alicloud_vpc.a.id\ncidr_block = \"10.9.0.0/24\"";
        assert_beside_network("alicloud_vswitch", body, true);
        let secondary = format!("{body}\n}}\nresource alicloud_vpc_ipv4_cidr_block more {{");
        assert_beside_network("alicloud_vswitch", &secondary, false);
    }

    #[test]
    fn a_server_agrees_with_its_vswitch() {
        let server = |line: &str, is_refused| {
            let body = format!("vswitch_id = alicloud_vswitch.a.id\n{line}");
            assert_beside_network("alicloud_instance", &body, is_refused);
        };
        server("availability_zone = \"cn-hangzhou-h\"", false);
        server("availability_zone = var.zone", false);
        server("availability_zone = \"cn-hangzhou-i\"", true);
        server(
            "security_groups = [alicloud_security_group.a.id, var.zone]",
            false,
        );
        server("security_groups = [alicloud_security_group.b.id]", true);
        for (address, is_refused) in [
            ("1.1", false),
            ("1.252", false),
            ("1.253", true),
            ("1.0", true),
            ("2.5", true),
        ] {
            server(&format!("private_ip = \"10.0.{address}\""), is_refused);
        }
    }

    #[test]
    fn a_name_is_unique_within_its_parent() {
        let databases = |second: &str| {
            let database = |name: &str, parent: &str| {
                format!(
                    "resource alicloud_db_database {name} {{\ninstance_id = {parent}\nname = \"app\"\n}}\n"
                )
            };
            database("a", "\"rm-1\"") + &database("b", second)
        };
        assert_hcl(&databases("\"rm-1\""), &[RULE.name]);
        assert_hcl(&databases("\"rm-2\""), &[]);
    }
}
