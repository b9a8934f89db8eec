//! Mirrors, conda-forge and their warnings, tested through the command line.

use std::fs;

use rostf_testbed::{Provider, Registry, Reply, require};

use super::deploy::{PET, V1_5, deploy, engines_setting, pet_prefix};
use super::{assert_has, newcomer, write_app};
use crate::harness::{Rostf, repository};

const VPC: &str = "resource \"alicloud_vpc\" \"a\" {}\n";

fn registry_with_mirrored_alicloud() -> Registry {
    let registry = Registry::start();
    registry.add_engine_as("terraform", "1.5.7", b"-");
    registry.add_mirrored_provider("registry.terraform.io/aliyun/alicloud", "1.254.0", b"-");
    registry
}

#[test]
fn the_first_example_deploys_from_conda_forge_without_a_conda_client() {
    let rostf = Rostf::new();
    let cache = rostf.path("cache");
    let rostf = (rostf.with_env("ROSTF_CACHE", cache))
        .with_env("ROSTF_DOWNLOAD", "conda")
        .with_env("PATH", "");
    let example = repository("examples/hello.yml");
    let ran = rostf.run([
        "deploy",
        example.to_str().unwrap(),
        "--name",
        "hello",
        "--yes",
    ]);
    let ran = ran.exits(0);
    assert_has(&ran.stderr, &["Terraform 1.5.7 from conda-forge"]);
    assert_has(&ran.stdout, &["Hello from hello"]);
}

#[test]
fn a_stack_deploys_with_a_provider_from_the_mirror_in_terraformrc() {
    let registry = Registry::start();
    let program = fs::read(require!(Provider::RANDOM.package()).binary).unwrap();
    let address = "registry.terraform.io/hashicorp/random";
    let archive = registry.add_mirrored_provider(address, Provider::RANDOM.version, &program);
    let whole = Reply::body(registry.body(&archive)).with_ranges();
    registry.queue(&archive, [whole.clone().cut_after(1 << 20), whole]);

    let engines = require!(engines_setting(&[rostf_testbed::Engine::TERRAFORM_1_5]));
    let rostf = newcomer(&registry, &engines);
    let method = format!("network_mirror {{ url = {:?} }}", registry.mirror_url());
    rostf.write(
        ".user/.terraformrc",
        format!("provider_installation {{ {method} }}"),
    );
    write_app(&rostf, V1_5, PET);
    let ran = deploy(&rostf, "web", &[]).exits(0);
    assert_eq!(pet_prefix(&ran.json()), "cat");
    assert_has(&ran.stderr, &["from the network mirror", "Trying again"]);
}

#[test]
fn a_mirror_is_named_in_the_configuration_or_by_its_variable() {
    let registry = registry_with_mirrored_alicloud();
    let (url, absent) = (registry.mirror_url(), format!("{}/absent", registry.url()));
    for (setting, variable) in [(&url, ""), (&absent, url.as_str())] {
        let rostf = newcomer(&registry, &format!("mirror = '{setting}'"));
        let rostf = rostf.with_env("ROSTF_MIRROR", variable);
        write_app(&rostf, V1_5, VPC);
        let inventory = rostf.json(["install", "app.json"]).exits(0).json();
        assert_eq!(inventory["providers"][0]["version"], "1.254.0");
    }
}

#[test]
fn a_mirror_that_is_no_url_is_a_usage_error() {
    let registry = Registry::start();
    let in_file = newcomer(&registry, "mirror = 'alibaba'");
    let in_variable = newcomer(&registry, "").with_env("ROSTF_MIRROR", "alibaba");
    for (rostf, place) in [(in_file, "config.toml:2"), (in_variable, "ROSTF_MIRROR")] {
        assert_has(
            &rostf.run(["install"]).exits(2).stderr,
            &[place, "`aliyun`"],
        );
    }
}

#[test]
fn a_failure_is_on_standard_error_under_json_too() {
    let registry = registry_with_mirrored_alicloud();
    let rostf = newcomer(&registry, "");
    write_app(&rostf, V1_5, VPC);
    let ran = rostf.json(["install", "app.json"]).exits(1);
    assert_has(&ran.json()["error"]["help"].to_string(), &["ROSTF_MIRROR"]);
    assert_has(&ran.stderr, &["is not available", "mirror = \"aliyun\""]);
}

#[test]
fn an_old_provider_from_conda_forge_draws_one_warning_in_each_command() {
    let registry = registry_with_mirrored_alicloud();
    let files = [("bin/terraform-provider-alicloud_v1.94.0", "-")];
    registry.add_conda_package("terraform-provider-alicloud-1.94.0-0.tar.bz2", &files);
    let rostf = newcomer(&registry, "");
    write_app(&rostf, V1_5, VPC);
    for flag in ["--refresh", "--offline"] {
        let ran = rostf
            .json(["install", "app.json", "app.json", flag])
            .exits(0);
        let warning = "warning: provider hashicorp/alicloud 1.94.0 is older";
        assert_eq!(ran.stderr.matches(warning).count(), 1, "{ran:?}");
    }
}
