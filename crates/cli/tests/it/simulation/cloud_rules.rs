//! Alibaba Cloud's own rules, on the values that a rehearsal computes.

use serde_json::{Value, json};

use crate::harness::{Ran, Rostf};

/// A schema with just the arguments that these tests use.
fn schema() -> Value {
    let block = |names: &[&str], blocks: Value| {
        let optional = json!({"type": "string", "optional": true, "computed": true});
        let names = names.iter().chain(&["id"]);
        let attributes: Value = names.map(|name| (*name, optional.clone())).collect();
        json!({"block": {"attributes": attributes, "block_types": blocks}})
    };
    let mut mappings = block(&["zone_id", "vswitch_id"], json!({}));
    mappings["nesting_mode"] = "set".into();
    let server = ["vswitch_id", "availability_zone", "private_ip", "password"];
    let ids = json!({"ids": {"type": ["list", "string"], "computed": true}});
    json!({"format_version": "1.0", "provider_schemas": {"registry.terraform.io/aliyun/alicloud": {
        "provider": {"block": {}},
        "data_source_schemas": {"alicloud_zones": {"block": {"attributes": ids}}},
        "resource_schemas": {
            "alicloud_vpc": block(&["cidr_block", "vpc_name"], json!({})),
            "alicloud_vswitch": block(&["vpc_id", "cidr_block", "zone_id"], json!({})),
            "alicloud_instance": block(&server, json!({})),
            "alicloud_alb_load_balancer": block(&[], json!({"zone_mappings": mappings})),
        },
    }}})
}

const NETWORK: &str = r#"variable "range" { default = "10.0.0.0/16" }
data "alicloud_zones" "all" {}
resource "alicloud_vpc" "main" { cidr_block = var.range }
resource "alicloud_vswitch" "zone" {
  count      = 2
  vpc_id     = alicloud_vpc.main.id
  cidr_block = "10.0.${count.index}.0/24"
  zone_id    = data.alicloud_zones.all.ids[count.index]
}
"#;

fn rehearse(files: &[(&str, &str)], options: &str) -> Ran {
    let rostf = Rostf::with_workspace("Terraform-v1.5", files);
    rostf.write("schema.json", schema().to_string());
    rostf.line(&format!(
        "rehearse app.yml --schema schema.json --format json {options}"
    ))
}

fn beside_network(hcl: &str, options: &str) -> Ran {
    rehearse(&[("main.tf", &format!("{NETWORK}{hcl}"))], options)
}

#[test]
fn a_given_value_is_checked_where_it_arrives_and_the_rule_can_be_ignored() {
    beside_network("", "").exits(0);
    let refused = beside_network("", "-p range=10.9.0.0/16").exits(1);
    assert_eq!(refused.rules(), ["cloud-resource-conflict"]);
    assert_eq!(refused.json()["Rehearsal"]["FailedStep"], "Create");
    let message = &refused.each("message")[0];
    assert!(
        message.contains("`10.0.0.0/24` is not in `10.9.0.0/16`"),
        "{message}"
    );

    beside_network("", "-p range=10.9.0.0/16 --ignore cloud-resource-conflict").exits(0);
    let commented = NETWORK.replace("/24\"", "/24\" # rostf: ignore[cloud-resource-conflict]");
    rehearse(&[("main.tf", &commented)], "-p range=10.9.0.0/16").exits(0);
}

#[test]
fn an_invented_value_is_never_the_fault_of_the_template() {
    let hcl = r#"variable "word" { type = string }
variable "zone" { type = string }
variable "address" { default = null }
locals { password = substr(var.word, 0, 2) }
resource "alicloud_instance" "web" {
  vswitch_id        = alicloud_vswitch.zone[1].id
  availability_zone = var.zone
  private_ip        = var.address
  password          = local.password
}"#;
    beside_network(hcl, "").exits(0);
    assert_eq!(
        beside_network(hcl, "-p word=abc").exits(1).rules(),
        ["cloud-password"]
    );
}

#[test]
fn values_from_one_data_source_are_compared_with_each_other() {
    let balancer = |zone: &str| {
        let hcl = r#"resource "alicloud_alb_load_balancer" "web" {
  dynamic "zone_mappings" {
    for_each = [0, 1]
    content {
      vswitch_id = alicloud_vswitch.zone[zone_mappings.value].id
      zone_id    = data.alicloud_zones.all.ids[ZONE]
    }
  }
}"#;
        beside_network(&hcl.replace("ZONE", zone), "")
    };
    balancer("zone_mappings.value").exits(0);
    assert_eq!(
        balancer("1 - zone_mappings.value").exits(1).rules(),
        ["cloud-resource-conflict"]
    );
}

#[test]
fn values_are_followed_into_modules_and_a_secret_is_not_quoted() {
    let main = r#"variable "range" {
  type      = string
  sensitive = true
}
module "net" {
  source = "./net"
  block  = "${var.range}/99"
}"#;
    let net =
        "variable \"block\" {}\nresource \"alicloud_vpc\" \"main\" { cidr_block = var.block }";
    let files = [("main.tf", main), ("net/main.tf", net)];
    rehearse(&files, "").exits(0);
    let refused = rehearse(&files, "-p range=CANARY").exits(1);
    assert_eq!(refused.rules(), ["cloud-format"]);
    assert!(refused.each("message")[0].contains("module.net.alicloud_vpc.main"));
    assert!(!(refused.stdout + &refused.stderr).contains("CANARY"));
}
