//! Installing engines, providers and modules, with `rostf install` and during a deployment.

mod command;
mod deploy;
mod existing_stack;
mod proxies;
mod served;
mod sources;

use rostf_testbed::{Hosting, Provider, Registry, Unavailable};
use serde_json::json;

use crate::harness::Rostf;

const PET_MODULE: &str = "terraform-alicloud-modules/pet/alicloud";

/// A new user: an empty cache, nothing on `PATH`, and `registry` in place of the internet.
fn newcomer(registry: &Registry, install_table: &str) -> Rostf {
    let rostf = Rostf::new();
    let config = format!("[install]\n{install_table}\n{}", registry.config());
    let (config, cache) = (rostf.write("config.toml", config), rostf.path("cache"));
    rostf
        .with_env("ROSTF_CONFIG", config)
        .with_env("ROSTF_CACHE", cache)
        .with_env("ROSTF_DOWNLOAD", "conda,upstream")
        .with_env("PATH", "")
}

/// Publishes the real random provider, and gives the path of its archive.
fn publish_random(registry: &Registry) -> Result<String, Unavailable> {
    let (version, binary) = (Provider::RANDOM.version, Provider::RANDOM.package()?.binary);
    Ok(registry.add_provider("hashicorp/random", version, "5.0", &binary))
}

/// Publishes a module whose output `name` starts with `word`. That word comes from a file, through
/// a local module and another registry module. Gives the path of its archive.
fn publish_pet_module(registry: &Registry, version: &str, word: &str) -> String {
    let naming = r#"
        variable "prefix" {}
        resource "random_pet" "this" { prefix = var.prefix }
        output "name" { value = random_pet.this.id }
    "#;
    let files = [("modules/pet/main.tf", naming)];
    registry.add_module("alibaba/naming/alicloud", version, Hosting::Zip(""), &files);
    let main = r#"
        module "inner" { source = "./inner" }
        output "name" { value = module.inner.name }
    "#;
    let inner = r#"
        module "naming" {
          source = "alibaba/naming/alicloud//modules/pet"
          prefix = file("${path.module}/../word.txt")
        }
        output "name" { value = module.naming.name }
    "#;
    let files = [
        ("main.tf", main),
        ("inner/main.tf", inner),
        ("word.txt", word),
    ];
    registry.add_module(PET_MODULE, version, Hosting::GitHub, &files)
}

fn calling_pet_module(constraint: &str) -> String {
    format!(
        "module \"pet\" {{\n source = \"{PET_MODULE}\"\n version = \"{constraint}\"\n}}\n\
         output \"name\" {{ value = module.pet.name }}\n"
    )
}

/// Writes `app.json`, a template with this `main.tf`.
fn write_app(rostf: &Rostf, transform: &str, hcl: &str) {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": transform,
        "Workspace": {"main.tf": hcl},
    });
    rostf.write("app.json", template.to_string());
}

#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
