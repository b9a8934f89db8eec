use std::path::Path;
use std::{fs, thread};

use rostf_testbed::{Engine, Registry, Reply, require, zip};
use serde_json::{Value, json};

use super::{
    PET_MODULE, assert_has, calling_pet_module, newcomer, publish_pet_module, publish_random,
    write_app,
};

const V1_4: &str = "Aliyun::Terraform-v1.4";

/// A registry whose Terraform releases are never run.
fn offering(versions: &[&str]) -> Registry {
    let registry = Registry::start();
    for version in versions {
        registry.add_engine_as("terraform", version, b"-");
    }
    registry
}

fn column(inventory: &Value, list: &str, key: &str) -> Value {
    let entries = inventory[list].as_array().into_iter().flatten();
    entries.map(|entry| entry[key].clone()).collect()
}

#[test]
fn sixteen_processes_fill_a_cold_cache_with_one_download_each() {
    let registry = Registry::start();
    let archives = [
        require!(registry.add_engine(Engine::TERRAFORM_1_3)),
        require!(publish_random(&registry)),
        publish_pet_module(&registry, "1.0.0", "cat"),
    ];
    let rostf = newcomer(&registry, "");
    write_app(
        &rostf,
        "Aliyun::Terraform-v1.1",
        &calling_pet_module("~> 1.0"),
    );
    let inventories = thread::scope(|scope| {
        let install = || rostf.json(["install", "app.json"]).exits(0).json();
        [(); 16]
            .map(|()| scope.spawn(install))
            .map(|run| run.join().unwrap())
    });

    let inventory = &inventories[0];
    assert!(inventories.iter().all(|other| other == inventory));
    assert_eq!(column(inventory, "engines", "version"), json!(["1.3.9"]));
    assert_eq!(column(inventory, "engines", "stands_in"), json!([true]));
    let providers = column(inventory, "providers", "source");
    assert_eq!(providers, json!(["hashicorp/random"]));
    assert_eq!(column(inventory, "modules", "source")[1], PET_MODULE);
    let requests = registry.take_requests();
    for archive in archives {
        assert_eq!(requests.iter().filter(|path| **path == archive).count(), 1);
    }

    // The cache is all that another machine needs.
    fs::rename(rostf.path("cache"), rostf.path("copy")).unwrap();
    let rostf = rostf.with_env("ROSTF_CACHE", "copy");
    let ran = rostf.run(["install", "--offline", "app.json"]).exits(0);
    assert_has(&ran.stdout, &["Terraform 1.3.9 (stands in)", "/copy/"]);
    assert_eq!(ran.stderr, "");
    assert_eq!(registry.take_requests(), [""; 0]);
}

#[test]
fn with_no_argument_every_engine_that_can_be_had_is_installed() {
    let registry = offering(&["1.3.10", "1.5.7", "1.11.4"]);
    registry.add_engine_as("tofu", "1.8.11", b"-");
    let rostf = newcomer(&registry, "");
    let ran = rostf.json(["install"]).exits(1);
    assert_has(&ran.stderr, &["Terraform 0.12 is not available"]);
    let expected = [&["1.3.10"; 5][..], &["1.5.7"; 2], &["1.8.11"; 3]].concat();
    assert_eq!(column(&ran.json(), "engines", "version"), json!(expected));
}

#[test]
fn refresh_finds_what_was_released_since() {
    let registry = offering(&["1.5.7"]);
    let rostf = newcomer(&registry, "");
    let version = |flags: &[&str]| {
        let ran = rostf.json([&["install", "--transform", V1_4], flags].concat());
        ran.exits(0).json()["engines"][0]["version"].clone()
    };
    assert_eq!(version(&[]), "1.5.7");
    registry.add_engine_as("terraform", "1.4.7", b"-");
    assert_eq!(version(&[]), "1.5.7");
    assert_eq!(version(&["--refresh"]), "1.4.7");
    assert_eq!(version(&["--exact-engine"]), "1.4.7");
}

#[test]
fn the_download_variable_limits_the_sources() {
    let registry = offering(&["1.4.7"]);
    for (value, status, phrase) in [
        ("none", 1, "ROSTF_DOWNLOAD"),
        ("conda", 1, "conda-forge: does not have it"),
        ("pip", 2, "ROSTF_DOWNLOAD"),
    ] {
        let rostf = newcomer(&registry, "").with_env("ROSTF_DOWNLOAD", value);
        let ran = rostf.json(["install", "--transform", V1_4]).exits(status);
        assert_has(&ran.json()["error"]["message"].to_string(), &[phrase]);
    }
    let index = format!("{}/repodata.json.zst", registry.conda_folder());
    assert_eq!(registry.take_requests(), [index]);
}

#[test]
fn a_wrong_checksum_is_an_error() {
    let registry = Registry::start();
    let archive = registry.add_engine_as("terraform", "1.4.7", b"-");
    registry.put(&archive, Reply::body(zip(&[("terraform", b"other")])));
    let ran = newcomer(&registry, "").run(["install", "--transform", V1_4]);
    assert_has(
        &ran.exits(1).stderr,
        &["1.4.7 was not installed", "SHA-256"],
    );
}

#[test]
fn a_mirror_is_found_from_the_configuration_file() {
    let registry = offering(&["1.4.7"]);
    let rostf = newcomer(&registry, "");
    let config = format!(
        "[install]\nmodule-mirror = 'modules'\n{}",
        registry.config()
    );
    rostf.write("etc/rostf.toml", config);
    let folder = format!("etc/modules/registry.terraform.io/{PET_MODULE}/1.0.0");
    let main = "output \"name\" { value = 1 }\n";
    rostf.write(&format!("{folder}/main.tf"), main);
    write_app(&rostf, V1_4, &calling_pet_module("1.0.0"));

    let ran = rostf.json(["install", "app.json", "--config", "etc/rostf.toml"]);
    let path = ran.exits(0).json()["modules"][0]["path"].clone();
    assert!(Path::new(path.as_str().unwrap()).ends_with(folder));
}
