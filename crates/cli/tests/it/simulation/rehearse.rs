//! The `rehearse` command.

use std::collections::BTreeSet;
use std::fs;

use rostf_testbed::{Engine, Provider, require};
use serde_json::json;

use super::{NETWORK, SIMULATE};
use crate::harness::{Rostf, template};
use crate::stack_support::{fields, items, outputs};

#[test]
fn the_documented_sample_rehearses_and_leaves_nothing_behind() {
    let rostf = Rostf::with_cloud_app("");
    let temporary = rostf.path("temporary");
    fs::create_dir(&temporary).unwrap();
    let rostf = rostf.with_env("TMPDIR", &temporary);
    rostf.write("app.yml", include_str!("page-sample.yml"));

    let ran = rostf.rehearse("-p vpc_name=given").exits(0);
    assert!(ran.stderr.contains("Invented values for: zone_id"));
    let stack = ran.json();
    assert_eq!(stack["Status"], "CREATE_COMPLETE");
    assert_eq!(stack["Simulated"], true);
    let verdict = json!({
        "Passed": true, "InventedParameters": ["zone_id"], "Depth": "schema", "Fallbacks": [],
    });
    assert_eq!(stack["Rehearsal"], verdict);
    let ids = fields(items(&stack, "Resources"), &["PhysicalResourceId"]);
    assert_eq!(outputs(&stack), json!({"vpc_id": ids[1], "vsw_id": ids[0]}));
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    assert!(!rostf.home().exists());

    let values = "-p vpc_name=given -p zone_id=z";
    rostf.deploy(&format!("{SIMULATE} {values}")).exits(0);
    assert_eq!(rostf.attribute("alicloud_vpc", "name"), "given");
}

#[test]
fn every_engine_gets_the_same_distinct_and_plausible_values() {
    let hcl = format!(
        r#"{NETWORK}
resource "alicloud_instance" "twin" {{
  count         = 3
  instance_type = "small"
  settings      = {{ ratio = 0.1, big = 36893488147419103233, list = ["a"] }}
  data_disks {{ size = 20 }}
  data_disks {{
    size     = 20
    category = "ssd"
  }}
  network_interfaces {{}}
}}
resource "time_sleep" "wait" {{
  create_duration  = "${{length(alicloud_vpc.main.id)}}h"
  destroy_duration = "1h"
}}
output "ips" {{ value = sort(alicloud_instance.twin[*].private_ip) }}
output "agree" {{ value = data.alicloud_zones.all.ids == data.alicloud_zones.all.zones[*].id }}"#
    );
    let rostf = Rostf::with_cloud_app("");
    let mut ids = BTreeSet::new();
    for transform in [
        "Terraform-v0.12",
        "Terraform-v1.3",
        "Terraform-v1.5",
        "OpenTofu-v1.8",
    ] {
        rostf.write(
            "app.yml",
            template(&hcl).replace("Terraform-v1.5", transform),
        );
        let outputs = outputs(&rostf.rehearse("--region eu-west-1").exits(0).json());
        assert_eq!(outputs["zones"], json!(["eu-west-1a", "eu-west-1b"]));
        assert_eq!(outputs["agree"], true);
        let address = |it: &serde_json::Value| it.as_str().unwrap().parse().unwrap();
        let ips: BTreeSet<std::net::Ipv4Addr> =
            items(&outputs, "ips").iter().map(address).collect();
        assert_eq!(ips.len(), 3);
        ids.insert((outputs["vpc"].to_string(), ips));
    }
    assert_eq!(ids.len(), 1, "{ids:?}");
}

/// Asserts that the rehearsal fails in `step`, with one diagnostic on the line that ends in `#`.
fn assert_fails_at_the_mark(hcl: &str, step: &str, words: &str) {
    let hcl = format!("{NETWORK}\n{hcl}");
    let stack = Rostf::with_cloud_app(&hcl).rehearse("").exits(1).json();
    let line = template(&hcl).lines().position(|it| it.ends_with('#'));
    let [diagnostic] = items(&stack, "diagnostics") else {
        panic!("one diagnostic was expected: {stack}");
    };
    assert_eq!(
        diagnostic["line"],
        line.expect("a mark") + 1,
        "{diagnostic}"
    );
    assert_eq!(diagnostic["file"], "app.yml");
    assert!(
        diagnostic["message"].to_string().contains(words),
        "{diagnostic}"
    );
    assert_eq!(stack["Rehearsal"]["FailedStep"], step);
}

#[test]
fn errors_are_reported_at_their_lines() {
    let group =
        |argument| format!("resource \"alicloud_security_group\" \"g\" {{\n{argument} #\n}}");
    for (argument, step, words) in [
        (
            "vpc_id = alicloud_vswitch.zone[2].vpc_id",
            "Create",
            "Invalid index",
        ),
        (
            "vpc_id = cidrsubnet(alicloud_vpc.main.cidr_block, 2, 4)",
            "Create",
            "function",
        ),
        (
            "for_each = toset(alicloud_vswitch.zone[*].id)",
            "Create",
            "for_each",
        ),
        (
            "vpc_id = uuid()",
            "Plan",
            "`vpc_id` of alicloud_security_group.g never settles",
        ),
    ] {
        assert_fails_at_the_mark(&group(argument), step, words);
    }
    let null = r#"variable "kind" {
  type    = string
  default = null
}
resource "alicloud_instance" "i" {
  instance_type = var.kind #
}"#;
    assert_fails_at_the_mark(null, "Create", "Missing required argument");
}

#[test]
fn a_folder_rehearses_and_errors_point_at_its_files() {
    let rostf = Rostf::with_cloud_app("");
    rostf.write("infra/main.tf", NETWORK);
    let line = "rehearse infra --schema schema.json";
    assert_eq!(items(&rostf.result(line), "Resources").len(), 3);

    let third = "\noutput \"third\" { value = alicloud_vswitch.zone[2].id }";
    rostf.write("infra/third.tf", third);
    let failed = rostf.json(line.split(' ')).exits(1);
    assert_eq!(failed.each("file"), ["infra/third.tf"]);
    assert_eq!(failed.json()["diagnostics"][0]["line"], 2);
}

#[test]
fn the_schema_rules_are_checked_before_the_run() {
    let rostf = Rostf::with_cloud_app(r#"resource "alicloud_vcp" "main" {}"#);
    assert_eq!(rostf.rehearse("").exits(1).rules(), ["unknown-type"]);
    assert_eq!(rostf.deploy(SIMULATE).exits(1).rules(), ["unknown-type"]);
}

#[test]
fn options_fix_values_and_fail_single_instances() {
    let rostf = Rostf::with_cloud_app(NETWORK);
    let fixed = "--fix alicloud_vpc.main.cidr_block=172.16.0.0/12 \
                 --fix data.alicloud_zones.ids=[\"x\",\"y\"]";
    let values = outputs(&rostf.rehearse(fixed).exits(0).json());
    assert_eq!(values["zones"], json!(["x", "y"]));
    assert_eq!(values["networks"][1], "172.16.16.0/20");

    let stack = rostf
        .rehearse("--fail alicloud_vswitch.zone[1]")
        .exits(1)
        .json();
    let resources = fields(items(&stack, "Resources"), &["Status"]);
    assert_eq!(
        resources,
        ["CREATE_COMPLETE", "CREATE_COMPLETE", "CREATE_FAILED"]
    );

    let stack = rostf.rehearse("--fail alicloud_vpc:delete").exits(1).json();
    assert_eq!(stack["Rehearsal"]["FailedStep"], "Destroy");

    for (option, words) in [
        (
            "--fail alicloud_vpc.mian",
            "did you mean `alicloud_vpc.main`",
        ),
        ("--fix alicloud_vpc.description=x", "no computed attribute"),
        ("--fix data.alicloud_zones.ids=x", "takes JSON"),
    ] {
        let refusal = rostf.rehearse(option).exits(2).stdout;
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn sample_values_pass_the_engines_validation_and_secrets_stay_hidden() {
    let rostf = Rostf::with_cloud_app(
        r#"variable "password" {
  sensitive = true
  validation {
    condition     = can(regex("^[A-Z]{3}[0-9]+$", var.password)) && length(var.password) > 9
    error_message = "Too weak."
  }
}
variable "stored" { description = "{\"Type\": \"ALIYUN::OOS::Parameter::Value\"}" }
resource "alicloud_instance" "i" {
  instance_type = var.stored
  password      = var.password
}"#,
    );
    let shown = rostf
        .line("rehearse app.yml --schema schema.json")
        .exits(0)
        .stdout;
    let has_row = |words: [&str; 2]| shown.lines().any(|it| it.split_whitespace().eq(words));
    assert!(has_row(["password", "******"]), "{shown}");
    assert!(shown.contains("The rehearsal passed"), "{shown}");
}

/// The real helm provider would need a Kubernetes cluster, so this test passes only if the provider
/// is simulated.
#[test]
fn the_schema_can_come_from_an_installed_provider() {
    require!(Engine::TERRAFORM_1_5.binary());
    let mirror = require!(Provider::HELM.package()).mirror;
    let rostf = Rostf::with_app(
        r#"resource "helm_release" "app" {
  name  = "app"
  chart = "nowhere"
}
output "revision" { value = helm_release.app.metadata[0].revision }"#,
    );
    rostf.write(
        "config.toml",
        format!("[install]\nprovider-mirrors = [{mirror:?}]"),
    );
    let stack = rostf.result("rehearse app.yml --config config.toml");
    assert_eq!(outputs(&stack)["revision"], 1);
}

#[test]
fn nested_types_and_any_version_constraint_are_served() {
    let rostf = Rostf::with_app(
        r#"terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "> 3.1, < 3.2" }
  }
}
resource "helm_release" "app" { set = [{ name = "a" }] }
output "value" { value = helm_release.app.set[0].value == null }"#,
    );
    let text = |flag: &str| json!({"type": "string", flag: true});
    let attributes = json!({"name": text("required"), "value": text("optional")});
    let set = json!({"nesting_mode": "list", "attributes": attributes});
    let block = json!({"attributes": {"set": {"nested_type": set, "optional": true}}});
    let helm = json!({"resource_schemas": {"helm_release": {"block": block}}});
    let schemas = json!({"format_version": "1.0", "provider_schemas": {"helm": helm}});
    rostf.write("schema.json", schemas.to_string());
    assert_eq!(outputs(&rostf.rehearse("").exits(0).json())["value"], true);
}
