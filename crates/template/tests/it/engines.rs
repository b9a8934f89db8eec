//! Compares the checker's results with those of real engines.

use std::collections::BTreeSet;

use rostf_template::{Diagnostics, Policy, check};
use rostf_testbed::{Engine, Unavailable, require};
use serde_json::{Value, json};

/// No Transform names OpenTofu 1.9, but it behaves like 1.8 in all of these tests.
const PAIRS: [(Engine, &str); 4] = [
    (Engine::TERRAFORM_0_12, "Aliyun::Terraform-v0.12"),
    (Engine::TERRAFORM_1_3, "Aliyun::Terraform-v1.3"),
    (Engine::TERRAFORM_1_5, "Aliyun::Terraform-v1.5"),
    (Engine::TOFU_1_9, "Aliyun::OpenTofu-v1.8"),
];

/// Modules that need no provider, with `;` for a line break.
const MODULES: &[&str] = &[
    r#"variable "a" { type = "string" }"#,
    r#"variable "a" { type = list }"#,
    r#"variable "a" { sensitive = true }"#,
    r#"variable "a" { nullable = false }"#,
    r#"variable "a" { type = object({ b = optional(number, 1) }) }"#,
    r#"variable "a" { default = [for n in [1] : n * 2] }"#,
    r#"variable "a" { default = upper("a") }"#,
    r#"variable "a" {; type = number; default = "x"; }"#,
    r#"variable "a" {; validation {; condition = var.a != ""; error_message = "Set it."; }; }"#,
    r#"variable "version" {}"#,
    r#"output "a" {}"#,
    r#"locals { a = terraform.env }"#,
    r#"locals { a = tofu.workspace }"#,
    r#"locals { a = core::upper("a") }"#,
    r#"locals { a = list("a") }"#,
    r#"locals { a = try(var.b, 1) }"#,
    r#"locals { a = [for path in [{ b = 1 }] : path.b] }"#,
    r#"locals { a = 1 }; locals { a = 2 }"#,
    r#"moved {; from = module.a; to = module.b; }"#,
    r#"removed { from = module.a }"#,
    r#"check "a" {; assert {; condition = path.cwd != ""; error_message = "No."; }; }"#,
    r#"terraform {; required_providers {}; }; terraform {; required_providers {}; }"#,
    r#"terraform {; required_providers {}; required_providers {}; }"#,
    r#"terraform { required_version = "~> 0" }"#,
    r#"terraform { required_version = "~> 1.3.0" }"#,
];

fn ours(transform: &str, text: &str) -> Diagnostics {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": transform,
        "Workspace": {"main.tf": text},
    });
    let template = template.to_string();
    let analysis = check("app.json", template.as_bytes(), &Policy::default());
    analysis.diagnostics().clone()
}

/// The errors that the engine's `validate` command reports.
fn theirs(engine: Engine, text: &str) -> Result<Vec<Value>, Unavailable> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), text).unwrap();
    let output = engine
        .command(folder.path())?
        .args(["validate", "-json"])
        .output()
        .unwrap();
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    let diagnostics = reply["diagnostics"].as_array().unwrap().iter();
    Ok(diagnostics
        .filter(|diagnostic| diagnostic["severity"] == "error")
        .cloned()
        .collect())
}

#[test]
fn a_module_passes_when_the_engine_accepts_it() {
    for (engine, transform) in PAIRS {
        for module in MODULES {
            let text = module.replace(';', "\n") + "\n";
            let (ours, theirs) = (ours(transform, &text), require!(theirs(engine, &text)));
            let both = format!("{transform}: {module}\n{ours}\n{theirs:?}");
            assert_eq!(ours.has_errors(), !theirs.is_empty(), "{both}");
        }
    }
}

#[test]
fn each_engine_has_the_functions_that_the_checker_grants_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut newest = require!(Engine::TOFU_1_9.command(folder.path()));
    let listing = newest
        .args(["metadata", "functions", "-json"])
        .output()
        .unwrap()
        .stdout;
    let listing: Value = serde_json::from_slice(&listing).unwrap();
    let names = listing["function_signatures"].as_object().unwrap().keys();
    // The template functions are forbidden under every Transform.
    let names = names.filter(|name| !name.contains("::") && !name.starts_with("template"));
    let names: Vec<_> = names.collect();
    assert!(names.len() > 100);
    let calls: String = names
        .iter()
        .map(|name| format!("locals {{ {name} = {name}() }}\n"))
        .collect();
    let name_on = |line: usize| names[line - 1].as_str();

    for (engine, transform) in PAIRS {
        let unknown = require!(theirs(engine, &calls));
        let unknown = unknown
            .iter()
            .filter(|diagnostic| diagnostic["summary"] == "Call to unknown function");
        let lines = unknown
            .map(|diagnostic| diagnostic["range"]["start"]["line"].as_u64().unwrap() as usize);
        let theirs: BTreeSet<_> = lines.map(name_on).collect();

        let diagnostics = ours(transform, &calls);
        let refused = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code != "file-path");
        let starts = refused.map(|diagnostic| diagnostic.span().unwrap().start());
        let ours: BTreeSet<_> = starts
            .map(|start| name_on(calls[..start].matches('\n').count() + 1))
            .collect();
        assert_eq!(ours, theirs, "{transform}");
    }
}
