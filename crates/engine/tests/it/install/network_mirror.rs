use std::fs;

use rostf_engine::install::{InstallError, platform};
use rostf_testbed::{Reply, zip};
use serde_json::{Value, json};

use super::{ALICLOUD, Machine, VPC, assert_error_contains};

/// Returns a machine whose mirror has alicloud 1.253.0 and 1.254.0, and the path of the newer
/// archive.
fn with_mirror() -> (Machine, String) {
    let mut machine = Machine::with_placeholder_engines();
    machine.use_mirror();
    machine.mirror("1.253.0");
    let archive = machine.mirror("1.254.0");
    (machine, archive)
}

fn edit_hashes(machine: &Machine, change: impl FnOnce(&mut Value)) {
    let path = format!("/mirror/{ALICLOUD}/1.254.0.json");
    (machine.registry).edit(&path, Value::Null, |it| {
        change(&mut it["archives"][platform()]["hashes"])
    });
}

#[test]
fn the_mirror_serves_both_engines_and_the_registry_is_not_asked() {
    for transform in ["Terraform-v1.5", "OpenTofu-v1.8"] {
        let (machine, _) = with_mirror();
        machine.publish("aliyun/alicloud", "1.289.0", "5.0");
        let refreshing = machine.prepare_for(transform, VPC, |request| request.refresh = true);
        let program = &refreshing.unwrap().providers[0].binary;
        assert_eq!(fs::read_to_string(program).unwrap(), "mirrored 1.254.0");
        let requests = machine.registry.take_requests();
        assert!(!requests.iter().any(|path| path.starts_with("/v1/")));
    }
}

#[test]
fn what_the_mirror_lacks_comes_from_the_registry() {
    let (machine, _) = with_mirror();
    machine.publish("hashicorp/random", "3.7.2", "5.0");
    assert_eq!(machine.version("provider \"random\" {}"), "3.7.2");
}

#[test]
fn a_mirror_is_used_unless_all_downloads_are_off() {
    let (mut machine, _) = with_mirror();
    machine.prepare("").unwrap();
    machine.registry.take_requests();
    machine.allow("none");
    let error = machine.prepare(VPC).unwrap_err();
    assert_error_contains(&error, &["the network mirror: not asked"]);
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    machine.allow("conda");
    assert_eq!(machine.version(VPC), "1.254.0");
}

#[test]
fn either_kind_of_hash_is_enough_to_refuse_a_changed_archive() {
    for (kept, phrase) in [(0, "but h1:"), (1, "SHA-256")] {
        let (machine, archive) = with_mirror();
        edit_hashes(&machine, |hashes| *hashes = json!([hashes[kept]]));
        let changed = zip(&[("terraform-provider-alicloud_v1.254.0", b"other")]);
        let genuine = machine.registry.put(&archive, Reply::body(changed));

        let error = machine.prepare(VPC).unwrap_err();
        assert!(matches!(error, InstallError::BadPackage { .. }));
        assert_error_contains(&error, &["1.254.0 was not installed", &archive, phrase]);
        assert!(machine.installer().installed_providers().is_empty());

        machine.registry.put(&archive, genuine.unwrap());
        assert_eq!(machine.version(VPC), "1.254.0");
    }
}

#[test]
fn unknown_hashes_are_refused_and_absent_ones_give_a_warning() {
    let (machine, archive) = with_mirror();
    edit_hashes(&machine, |hashes| *hashes = json!(["h9:abc"]));
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &["neither", &archive]);
    edit_hashes(&machine, |hashes| *hashes = Value::Null);
    assert_eq!(machine.version(VPC), "1.254.0");
    machine.assert_warned(&["no checksum", &archive]);
}

#[test]
fn an_archives_url_is_relative_to_where_a_redirect_led() {
    let (machine, archive) = with_mirror();
    let registry = &machine.registry;
    let (folder, file) = archive.rsplit_once('/').unwrap();
    for name in ["1.254.0.json", file] {
        let old = registry.put(&format!("{folder}/{name}"), Reply::status(404));
        registry.put(&format!("/moved/{name}"), old.unwrap());
    }
    let redirect = Reply::status(302).with_header("Location", "/moved/1.254.0.json");
    registry.put(&format!("{folder}/1.254.0.json"), redirect);
    assert_eq!(machine.version(VPC), "1.254.0");
}

#[test]
fn a_provider_is_found_under_another_address_in_a_store_that_answers_403() {
    let mut machine = Machine::with_placeholder_engines();
    machine.use_mirror();
    let index = format!("/mirror/{ALICLOUD}/index.json");
    machine.registry.put(&index, Reply::status(403));
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &["403", "no token"]);

    let address = "registry.terraform.io/hashicorp/alicloud";
    (machine.registry).add_mirrored_provider(address, "1.254.0", b"-");
    assert_eq!(machine.version(VPC), "1.254.0");
}
