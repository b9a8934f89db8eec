//! Applies a deployment's files with real engines.

use std::fs;

use rostf_template::{MASK, WorkspacePath};
use rostf_testbed::{Engine, or_skip};
use serde_json::json;

use super::*;

/// Applies the deployment and returns the outputs by name. `None` if the engine is not available.
fn apply(engine: Engine, deployment: &Deployment) -> Option<Value> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let values = WorkspacePath::values_file();
    for (path, text) in deployment
        .files()
        .chain([(&values, deployment.variables().expose().as_str())])
    {
        let path = folder.path().join(path.as_str());
        fs::create_dir_all(path.parent()?)
            .and_then(|()| fs::write(&path, text))
            .expect("written");
    }
    for arguments in [&["init"][..], &["apply", "-auto-approve", "-input=false"]] {
        let run = or_skip(engine.command(folder.path()))?
            .args(arguments)
            .output()
            .expect("it starts");
        assert!(
            run.status.success(),
            "{engine:?}: {}",
            String::from_utf8_lossy(&run.stderr)
        );
    }
    let state = fs::read_to_string(folder.path().join("terraform.tfstate")).expect("a state");
    let outputs = serde_json::from_value(json(&state)["outputs"].take()).expect("outputs");
    Some(
        deployment
            .outputs(&outputs)
            .into_iter()
            .map(|it| (it.name, it.value))
            .collect(),
    )
}

#[test]
fn values_and_outputs_reach_through_a_child_module() {
    let main = r#"
variable "rostf_names" { default = "root" }
module "m" { source = "./m" }
output "rostf_listed" { value = var.rostf_names }"#;
    let child = r#"
variable "names" { default = ["default"] }
variable "untouched" { default = "kept" }
output "listed" { value = concat(var.names, [var.untouched]) }
output "nothing" { value = null }
output "marked" {
  value     = "hidden"
  sensitive = true
}"#;
    let files = [
        ("main.tf", main),
        ("rostf_wiring.tf", "locals {}"),
        ("m/main.tf", child),
    ];
    let text = template_for(
        "Terraform-v0.12",
        "Outputs: {listed: {}, nothing: {}, marked: {}}",
        &files,
    );
    let deployment = bind(&text, &[("names", r#"["${1+1}"]"#)]).unwrap();
    let expected = json!({
        "listed": ["${1+1}", "kept"], "nothing": null, "marked": MASK,
        "rostf_listed": "root",
    });
    for outputs in Engine::ALL
        .into_iter()
        .filter_map(|engine| apply(engine, &deployment))
    {
        assert_eq!(outputs, expected);
    }
}

#[test]
fn a_child_output_that_only_carries_a_sensitive_value_is_masked() {
    let child = r#"
variable "key" {
  default   = "default"
  sensitive = true
}
output "nested" { value = { digest = [md5(var.key)] } }
output "open" { value = nonsensitive(upper(var.key)) }"#;
    let files = [
        ("main.tf", r#"module "m" { source = "./m" }"#),
        ("m/main.tf", child),
    ];
    let deployment = bind(
        &with_files("Outputs: {nested: {}, open: {}}", &files),
        &[("key", "given")],
    )
    .unwrap();
    let engines = [
        Engine::TERRAFORM_1_3,
        Engine::TERRAFORM_1_5,
        Engine::TOFU_1_9,
    ];
    for outputs in engines
        .into_iter()
        .filter_map(|engine| apply(engine, &deployment))
    {
        assert_eq!(outputs, json!({"nested": MASK, "open": "GIVEN"}));
    }
}

#[test]
fn a_tofu_file_is_data_before_opentofu_1_8_whatever_engine_runs() {
    let tofu = r#"output "o" { value = "run" }"#;
    let files = [
        (
            "main.tf",
            r#"output "o" { value = file("${path.module}/main.tofu") }"#,
        ),
        ("main.tofu", tofu),
    ];
    for (transform, expected) in [
        ("OpenTofu-v1.7", format!("{tofu}\n")),
        ("OpenTofu-v1.8", "run".to_owned()),
    ] {
        let deployment = bind(&template_for(transform, "", &files), &[]).unwrap();
        if let Some(outputs) = apply(Engine::TOFU_1_9, &deployment) {
            assert_eq!(outputs["o"], expected);
        }
    }
}
