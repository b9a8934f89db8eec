use std::path::PathBuf;

use rostf_template::Transform;
use rostf_testbed::{Engine, Hosting, Registry, Unavailable, require};
use serde_json::{Value, json};

use super::{
    PET_MODULE, assert_has, calling_pet_module, newcomer, publish_pet_module, publish_random,
    write_app,
};
use crate::harness::{Ran, Rostf};

pub(super) const V1_5: &str = "Aliyun::Terraform-v1.5";
pub(super) const PET: &str = "resource \"random_pet\" \"a\" { prefix = \"cat\" }\n\
                   output \"name\" { value = random_pet.a.id }\n";

/// The `engines` setting, which lists installed engines so that a test need not download them.
pub(super) fn engines_setting(engines: &[Engine]) -> Result<String, Unavailable> {
    let paths: Result<Vec<PathBuf>, _> = engines.iter().map(|engine| engine.binary()).collect();
    Ok(format!("engines = {}", json!(paths?)))
}

pub(super) fn deploy(rostf: &Rostf, name: &str, flags: &[&str]) -> Ran {
    rostf.json([&["deploy", "app.json", "--yes", "--name", name], flags].concat())
}

/// The first word of the stack's one output.
pub(super) fn pet_prefix(stack: &Value) -> &str {
    let name = stack["Outputs"][0]["OutputValue"].as_str();
    name.and_then(|name| name.split('-').next()).unwrap_or("")
}

/// Deploys, expects a refusal that leaves no stack, and gives what was printed.
fn refusal(rostf: &Rostf, flags: &[&str]) -> Ran {
    let ran = deploy(rostf, "web", flags).exits(1);
    let stacks = rostf.json(["list"]).exits(0).stdout;
    assert!(!stacks.contains("StackId"), "{stacks}");
    ran
}

#[test]
fn all_eleven_transforms_deploy() {
    let rostf = Rostf::new();
    for (index, transform) in Transform::ALL.into_iter().enumerate() {
        // The template requires the Transform's minor version. It must run even if an engine of
        // another version is used instead.
        let (major, minor) = transform.minor();
        let required = format!("terraform {{ required_version = \"~> {major}.{minor}.0\" }}\n");
        write_app(&rostf, transform.name(), &(required + PET));
        let stack = deploy(&rostf, &format!("s{index}"), &[]).exits(0).json();
        assert_eq!(pet_prefix(&stack), "cat", "{transform}");
    }
}

#[test]
fn a_first_deployment_needs_only_the_makers_sites() {
    let registry = Registry::start();
    require!(registry.add_engine(Engine::TERRAFORM_1_3));
    require!(publish_random(&registry));
    let rostf = newcomer(&registry, "");
    write_app(&rostf, "Aliyun::Terraform-v1.2", PET);

    let offline = refusal(&rostf, &["--offline"]).stdout;
    assert_has(&offline, &["Terraform 1.2 is not available", "--offline"]);
    assert_eq!(registry.take_requests(), [""; 0]);
    let exact = refusal(&rostf, &["--exact-engine"]).stdout;
    assert_has(&exact, &["has only 1.3.9", "--exact-engine"]);

    let ran = deploy(&rostf, "web", &[]).exits(0);
    assert_eq!(pet_prefix(&ran.json()), "cat");
    assert_has(&ran.stderr, &["Installed Terraform 1.3.9", "stands in"]);
    registry.take_requests();
    deploy(&rostf, "second", &[]).exits(0);
    deploy(&rostf, "third", &["--offline"]).exits(0);
    assert_eq!(registry.take_requests(), [""; 0]);
}

#[test]
fn a_registry_module_deploys_on_each_kind_of_engine() {
    let registry = Registry::start();
    require!(publish_random(&registry));
    publish_pet_module(&registry, "1.0.0", "cat");
    let rostf = newcomer(&registry, &require!(engines_setting(&Engine::ALL)));
    for transform in ["Aliyun::Terraform-v0.12", V1_5, "Aliyun::OpenTofu-v1.8"] {
        write_app(&rostf, transform, &calling_pet_module("~> 1.0"));
        let stack = deploy(&rostf, "web", &[]).exits(0).json();
        assert_eq!(pet_prefix(&stack), "cat", "{transform}");
        let resource = &stack["Resources"][0]["LogicalResourceId"];
        assert_eq!(resource, "pet.inner.naming.this");
        rostf.run(["destroy", "web", "--yes", "--offline"]).exits(0);
    }
}

#[test]
fn a_workspace_may_use_the_names_of_generated_files() {
    let rostf = Rostf::new();
    let main = "terraform { required_version = \"~> 1.4.0\" }\n\
                output name { value = file(\"${path.root}/terraform.tfstate.d/a\") }";
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.4",
        "Workspace": {
            "main.tf": main,
            "~~rostf_override.tf/a": "",
            "terraform.tfstate.backup/a": "",
            "terraform.tfstate.d/a": "cat",
        },
    });
    rostf.write("app.json", template.to_string());
    let stack = deploy(&rostf, "web", &[]).exits(0).json();
    assert_eq!(pet_prefix(&stack), "cat");
    assert_eq!(stack["Engine"]["WaivesRequiredVersion"], true);
}

#[test]
fn a_stack_stays_on_its_module_until_the_template_moves_it() {
    let registry = Registry::start();
    require!(publish_random(&registry));
    publish_pet_module(&registry, "1.0.0", "cat");
    let engines = require!(engines_setting(&[Engine::TERRAFORM_1_5]));
    let rostf = newcomer(&registry, &engines);
    let prefix_of = |name| pet_prefix(&deploy(&rostf, name, &[]).exits(0).json()).to_owned();
    write_app(&rostf, V1_5, &calling_pet_module("~> 1.0"));
    assert_eq!(prefix_of("web"), "cat");

    publish_pet_module(&registry, "1.1.0", "dog");
    rostf.run(["install", "--refresh", "app.json"]).exits(0);
    assert_eq!(prefix_of("new"), "dog");
    write_app(&rostf, V1_5, &calling_pet_module(">= 1.0"));
    assert_eq!(prefix_of("web"), "cat");
    write_app(&rostf, V1_5, &calling_pet_module(">= 1.1"));
    assert_eq!(prefix_of("web"), "dog");
}

#[test]
fn a_fetched_module_with_a_provisioner_is_refused() {
    let registry = Registry::start();
    registry.add_engine_as("terraform", "1.5.7", b"-");
    let main = "resource \"random_pet\" \"a\" {\n provisioner \"local-exec\" {}\n}\n";
    registry.add_module(PET_MODULE, "1.0.0", Hosting::GitHub, &[("main.tf", main)]);
    let rostf = newcomer(&registry, "");
    write_app(&rostf, V1_5, &calling_pet_module("1.0.0"));

    let ran = refusal(&rostf, &[]);
    assert_eq!(ran.rules(), ["provisioner"]);
    let fault = &ran.json()["diagnostics"][0];
    assert_eq!(fault["line"], 2);
    assert_has(&fault["file"].to_string(), &[PET_MODULE, "main.tf"]);
}

#[test]
fn a_missing_alicloud_provider_is_explained_before_any_stack_exists() {
    let registry = Registry::start();
    registry.add_engine_as("terraform", "1.5.7", b"-");
    let rostf = newcomer(&registry, "");
    write_app(&rostf, V1_5, "resource \"alicloud_vpc\" \"a\" {}\n");

    let error = &refusal(&rostf, &[]).json()["error"];
    let (message, help) = (error["message"].to_string(), error["help"].to_string());
    assert_has(&message, &["provider hashicorp/alicloud is not available"]);
    assert_has(&help, &["provider-mirrors", "aliyun/alicloud"]);
}
