use rostf_engine::install::{InstallError, platform};
use rostf_testbed::{Reply, Signer};
use serde_json::{Value, json};

use super::{Machine, VPC, assert_error_contains};

const PROVIDER_SUMS: &str = "/files/aliyun/alicloud/1.254.0/SHA256SUMS";
const ENGINE_SUMS: &str = "/terraform/1.5.7/terraform_1.5.7_SHA256SUMS";

/// Each release that a test corrupts also has an older release, which must not be installed
/// instead.
fn machine() -> Machine {
    let machine = Machine::with_placeholder_engines();
    machine.registry.add_engine_as("terraform", "1.5.6", b"-");
    for version in ["1.253.0", "1.254.0"] {
        machine.publish("aliyun/alicloud", version, "5.0");
    }
    machine
}

fn list_keys(machine: &Machine, keys: &[&str]) {
    let platform = platform().replace('_', "/");
    let path = format!("/v1/providers/aliyun/alicloud/1.254.0/download/{platform}");
    let keys: Vec<_> = keys.iter().map(|key| json!({"ascii_armor": key})).collect();
    machine.registry.edit(&path, Value::Null, |build| {
        build["signing_keys"]["gpg_public_keys"] = json!(keys);
    });
}

#[track_caller]
fn assert_refused(machine: &Machine, phrases: &[&str]) {
    let error = machine.prepare(VPC).unwrap_err();
    assert!(matches!(error, InstallError::BadPackage { .. }), "{error}");
    assert_error_contains(&error, phrases);
    assert!(machine.installer().installed_providers().is_empty());
}

#[test]
fn a_wrong_or_missing_signature_is_refused() {
    for sums in [PROVIDER_SUMS, ENGINE_SUMS] {
        let machine = machine();
        let (registry, path) = (&machine.registry, format!("{sums}.sig"));
        let by_stranger = Signer::generate().sign(&registry.body(sums));
        for (reply, cause) in [
            (Reply::body(registry.signer().sign(b"other")), "trusted key"),
            (Reply::body(by_stranger), "trusted key"),
            (Reply::body(&registry.body(&path)[..20]), "OpenPGP"),
            (Reply::body("<html>Sign in</html>"), "OpenPGP"),
            (Reply::body(""), "OpenPGP"),
            (Reply::status(404), "allow-unsigned"),
        ] {
            registry.put(&path, reply);
            assert_refused(&machine, &["signature", &path, cause]);
        }
    }
}

#[test]
fn any_listed_key_or_its_subkey_may_sign_a_provider() {
    let (machine, signer) = (machine(), Signer::generate());
    let signature = signer.sign_with_subkey(&machine.registry.body(PROVIDER_SUMS));
    (machine.registry).put(&format!("{PROVIDER_SUMS}.sig"), Reply::body(signature));
    list_keys(&machine, &["not a key"]);
    assert_refused(&machine, &["the registry's signing key"]);
    let other = Signer::generate().public_key();
    list_keys(&machine, &["not a key", &other, &signer.public_key()]);
    assert_eq!(machine.version(VPC), "1.254.0");
}

#[test]
fn only_opentofus_registry_may_list_no_key() {
    let machine = machine();
    list_keys(&machine, &[]);
    assert_refused(&machine, &["no signing key"]);
    machine.prepare_for("OpenTofu-v1.8", VPC, |_| {}).unwrap();
}

#[test]
fn an_engine_must_be_signed_by_its_vendor_or_a_configured_key() {
    let mut machine = machine();
    let key_file = machine.settings.config.upstream.signing_keys.remove(0);
    assert_refused(&machine, &["Terraform 1.5.7", "trusted key"]);
    let error = machine.prepare_for("OpenTofu-v1.8", "", |_| {});
    assert_error_contains(&error.unwrap_err(), &["SHA256SUMS.gpgsig", "trusted key"]);

    machine.settings.config.upstream.signing_keys = vec![machine.write("key.asc", "not a key")];
    assert_error_contains(
        &machine.prepare("").unwrap_err(),
        &["signing-keys", "key.asc"],
    );
    machine.settings.config.upstream.signing_keys = vec![key_file];
    machine.prepare("").unwrap();
}

#[test]
fn the_signature_that_names_hashicorps_current_key_is_preferred() {
    let machine = machine();
    let plain = format!("{ENGINE_SUMS}.sig");
    let current = machine
        .registry
        .put(&plain, Reply::body("by an earlier key"));
    (machine.registry).put(&format!("{ENGINE_SUMS}.72D7468F.sig"), current.unwrap());
    assert_eq!(
        machine.prepare("").unwrap().engine.version.to_string(),
        "1.5.7"
    );
}

#[test]
fn allow_unsigned_accepts_a_missing_signature_but_not_a_wrong_one() {
    let mut machine = machine();
    machine.settings.config.upstream.allow_unsigned = true;
    let path = format!("{ENGINE_SUMS}.sig");
    let wrong = machine.registry.signer().sign(b"other");
    machine.registry.put(&path, Reply::body(wrong));
    assert_refused(&machine, &["trusted key"]);
    machine.registry.put(&path, Reply::status(404));
    assert_eq!(machine.version(VPC), "1.254.0");
    machine.assert_warned(&["Terraform 1.5.7", "cannot be verified"]);
}
