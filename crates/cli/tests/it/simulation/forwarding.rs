//! Simulations in which the real providers validate and plan.

use std::io::ErrorKind;
use std::net::TcpListener;

use rostf_testbed::Provider;
use serde_json::{Value, json};

use super::NETWORK;
use crate::clouds::pinned;
use crate::harness::{Rostf, template};
use crate::stack_support::{fields, items, outputs};

fn with_provider(provider: Provider, hcl: &str) -> String {
    pinned(&[provider]) + hcl
}

/// Asserts that the rehearsal fails with errors on exactly the lines that end in a comment, and
/// that an error on each of them has the words of that comment.
#[track_caller]
fn assert_errors_at_comments(hcl: &str, options: &str) {
    let line = format!("rehearse app.yml {options}");
    let ran = Rostf::with_app(hcl).json(line.split_whitespace()).exits(1);
    let (stack, text) = (ran.json(), template(hcl));
    assert_eq!(stack["Rehearsal"]["Depth"], "provider");
    let errors = items(&stack, "diagnostics");
    for (line, number) in text.lines().zip(1..) {
        let mut here = errors.iter().filter(|it| it["line"] == number);
        let is_right = match line.split_once(" # ") {
            Some((_, words)) => here.any(|it| it.to_string().contains(words)),
            None => here.next().is_none(),
        };
        assert!(is_right, "{line}\n{errors:#?}");
    }
}

/// The logical id of each resource that an update of the stack `web` changes, with its action and
/// whether it is replaced.
fn preview(rostf: &Rostf, options: &str) -> Vec<String> {
    let plan = rostf.result(&format!("preview app.yml --name web --simulate {options}"));
    assert_eq!(plan["Depth"], "provider");
    let resources = items(&plan, "Resources").iter();
    let changed: Vec<Value> = (resources.filter(|it| it["Action"] != "None").cloned()).collect();
    fields(&changed, &["LogicalResourceId", "Action", "Replacement"])
}

#[test]
fn aws_refuses_values_and_conflicts_at_their_lines() {
    let hcl = r#"resource "aws_sqs_queue" "jobs" {
  delay_seconds = 901 # in the range (0 - 900)
  policy        = "{" # invalid JSON
}
resource "aws_iam_role" "worker" {
  name               = "worker" # conflicts with name_prefix
  name_prefix        = "worker" # conflicts with name
  assume_role_policy = "{}"
}"#;
    assert_errors_at_comments(&with_provider(Provider::AWS, hcl), "");
}

#[test]
fn aws_gives_defaults_and_forces_replacements() {
    let hcl = r#"variable "name" { default = "jobs" }
variable "delay" { default = 1 }
resource "aws_sqs_queue" "jobs" {
  name          = var.name
  delay_seconds = var.delay
}
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
output "size" { value = aws_sqs_queue.jobs.max_message_size }"#;
    let rostf = Rostf::with_app(&with_provider(Provider::AWS, hcl));
    let stack = rostf.deploy("--simulate").exits(0).json();
    assert_eq!(stack["Depth"], "provider");
    assert_eq!(outputs(&stack), json!({"size": 262_144}));
    let changes = |options| preview(&rostf, options);
    assert_eq!(changes("-p delay=2"), ["jobs Modify False"]);
    assert_eq!(changes("-p name=new"), ["jobs Modify True"]);
}

const SERVICE: &str = r#"variable "name" { default = "web" }
variable "port" { default = 80 }
resource "kubernetes_service" "web" {
  metadata { name = var.name }
  spec {
    port { port = var.port }
  }
}
output "type" { value = kubernetes_service.web.spec[0].type }"#;

#[test]
fn kubernetes_gives_defaults_and_forces_replacements() {
    let rostf = Rostf::with_app(&with_provider(Provider::KUBERNETES, SERVICE));
    let stack = rostf.deploy("--simulate").exits(0).json();
    assert_eq!(outputs(&stack), json!({"type": "ClusterIP"}));
    let changes = |options| preview(&rostf, options);
    assert_eq!(changes(""), [""; 0]);
    assert_eq!(changes("-p port=81"), ["web Modify False"]);
    assert_eq!(changes("-p name=new"), ["web Modify True"]);
    rostf.deploy("--simulate -p name=new").exits(0);
    assert_eq!(changes("-p name=new"), [""; 0]);
    rostf.line("destroy web --yes").exits(0);
}

#[test]
fn kubernetes_refuses_values_from_variables_and_from_the_apply() {
    let constants = r#"resource "kubernetes_namespace" "app" {
  metadata {
    name          = "app" # conflicts with
    generate_name = "app" # conflicts with
  }
}"#;
    let from_variable = r#"variable "kind" {}
locals { kind = title(var.kind) }
resource "kubernetes_service" "web" {
  metadata { name = "web" }
  spec {
    type = local.kind # got Balancer
  }
}"#;
    let from_apply = r#"resource "random_pet" "name" { separator = "_" }
resource "kubernetes_namespace" "app" {
  metadata {
    name = random_pet.name.id # RFC 1123
  }
}"#;
    for (hcl, options) in [
        (constants, ""),
        (from_variable, "-p kind=balancer"),
        (from_apply, ""),
    ] {
        assert_errors_at_comments(&with_provider(Provider::KUBERNETES, hcl), options);
    }
}

#[test]
fn a_complaint_about_an_invented_value_is_not_an_error() {
    let hcl = r#"variable "kind" {}
variable "policy" { default = "Local" }
data "kubernetes_service" "old" {
  metadata { name = "old" }
}
resource "kubernetes_service" "web" {
  timeouts { create = "1m" }
  metadata { name = "web" }
  spec {
    type                    = var.kind
    session_affinity        = data.kubernetes_service.old.spec[0].session_affinity
    external_traffic_policy = var.policy # got Remote
  }
}
resource "kubernetes_service" "other" {
  wait_for_load_balancer = false
  metadata { name = "other" }
  spec { external_traffic_policy = var.kind }
}"#;
    let hcl = with_provider(Provider::KUBERNETES, hcl);
    let verdict = json!({
        "Passed": true, "InventedParameters": ["kind"], "Depth": "provider", "Fallbacks": [],
    });
    let stack = Rostf::with_app(&hcl).result("rehearse app.yml");
    assert_eq!(stack["Rehearsal"], verdict);
    assert_errors_at_comments(&hcl, "-p policy=Remote");
}

#[test]
fn random_refuses_values_gives_defaults_and_forces_replacements() {
    let refused = r#"resource "random_string" "text" {
  length = 0 # at least 1
}"#;
    let conflicting = r#"resource "random_string" "text" { # different values
  length  = 8
  number  = true
  numeric = false
}"#;
    for hcl in [refused, conflicting] {
        assert_errors_at_comments(&with_provider(Provider::RANDOM, hcl), "");
    }

    let hcl = r#"variable "prefix" { default = "a" }
resource "random_pet" "name" { prefix = var.prefix }
output "words" { value = random_pet.name.length }"#;
    let rostf = Rostf::with_app(&with_provider(Provider::RANDOM, hcl));
    let stack = rostf.deploy("--simulate").exits(0).json();
    assert_eq!(outputs(&stack), json!({"words": 2}));
    assert_eq!(preview(&rostf, "-p prefix=b"), ["name Modify True"]);
}

/// The helm provider downloads the chart while it plans a release.
#[test]
fn a_resource_that_wants_the_network_falls_back_to_the_schema() {
    let repository = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = repository.local_addr().unwrap();
    let hcl = format!(
        r#"resource "helm_release" "remote" {{
  name       = "remote"
  repository = "http://{address}"
  chart      = "app"
}}
resource "kubernetes_secret" "local" {{
  metadata {{ name = helm_release.remote.name }}
}}
output "type" {{ value = kubernetes_secret.local.type }}"#
    );
    let rostf = Rostf::with_app(&(pinned(&[Provider::HELM, Provider::KUBERNETES]) + &hcl));
    let stack = rostf.result("rehearse app.yml");
    assert_eq!(outputs(&stack), json!({"type": "Opaque"}));
    let fallbacks = items(&stack["Rehearsal"], "Fallbacks");
    assert_eq!(fields(fallbacks, &["Address"]), ["helm_release.remote"]);
    let reason = fallbacks[0]["Reason"].as_str().unwrap();
    assert!(reason.contains("helm 2.17.0 needs the network"), "{reason}");

    let text = rostf.line("rehearse app.yml").exits(0).stdout;
    let fallback = "Checked only against the schema: helm_release.remote.";
    assert!(
        text.contains("Depth: provider.") && text.contains(fallback),
        "{text}"
    );
    repository.set_nonblocking(true).unwrap();
    assert_eq!(
        repository.accept().unwrap_err().kind(),
        ErrorKind::WouldBlock
    );
}

#[test]
fn every_engine_forwards() {
    let hcl = SERVICE.replace("default = 80", "default = 70000");
    let hcl = template(&with_provider(Provider::KUBERNETES, &hcl));
    let rostf = Rostf::new();
    for transform in ["Terraform-v0.12", "Terraform-v1.3", "OpenTofu-v1.8"] {
        rostf.write("app.yml", hcl.replace("Terraform-v1.5", transform));
        let stack = rostf.result("rehearse app.yml -p port=80");
        assert_eq!(outputs(&stack), json!({"type": "ClusterIP"}), "{transform}");
        let refused = rostf.line("rehearse app.yml").exits(1);
        assert!(refused.stderr.contains("70000"), "{refused:?}");
    }
}

#[test]
fn the_depth_schema_is_reported_and_asks_no_provider() {
    let rostf = Rostf::with_app(&with_provider(Provider::KUBERNETES, SERVICE));
    let line = "rehearse app.yml --depth schema -p port=70000";
    let text = rostf.line(line).exits(0).stdout;
    assert!(text.contains("Depth: schema."), "{text}");

    let rostf = Rostf::with_cloud_app(NETWORK);
    let plan = rostf.result("preview app.yml --name web --simulate --schema schema.json");
    assert_eq!(plan["Depth"], "schema");
    let refusal = rostf.rehearse("--depth provider").exits(2).stdout;
    assert!(refusal.contains("takes no --schema"), "{refusal}");
}
