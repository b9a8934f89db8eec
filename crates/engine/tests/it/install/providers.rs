use std::fs;

use rostf_engine::install::{InstallError, InstallRequest, Pins, platform};
use rostf_testbed::{Reply, zip};

use super::{Machine, VPC, assert_error_contains, providers_of, requiring};

const PET: &str = r#"resource "random_pet" "a" {}"#;

fn with_random(versions: &[&str]) -> Machine {
    let machine = Machine::with_placeholder_engines();
    for version in versions {
        machine.publish("hashicorp/random", version, "5.0");
    }
    machine
}

fn chosen(machine: &Machine, hcl: &str, adjust: impl FnOnce(&mut InstallRequest)) -> String {
    providers_of(&machine.prepare_for("Terraform-v1.5", hcl, adjust).unwrap()).join(", ")
}

#[test]
fn the_newest_stable_release_that_fits_is_taken_and_then_kept() {
    let machine = with_random(&["2.3.0", "3.9.0", "3.10.0", "4.0.0-beta1"]);
    let below_3 = requiring("hashicorp/random", "~> 2.1");
    assert_eq!(chosen(&machine, PET, |_| {}), "hashicorp/random 3.10.0");
    assert_eq!(chosen(&machine, &below_3, |_| {}), "hashicorp/random 2.3.0");

    machine.publish("hashicorp/random", "3.11.0", "5.0");
    machine.registry.take_requests();
    assert_eq!(chosen(&machine, PET, |_| {}), "hashicorp/random 3.10.0");
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    let refreshed = chosen(&machine, PET, |request| request.refresh = true);
    assert_eq!(refreshed, "hashicorp/random 3.11.0");

    let installed = machine.installer().installed_providers();
    let versions: Vec<_> = installed.iter().map(|p| p.version.to_string()).collect();
    assert_eq!(versions, ["3.11.0", "3.10.0", "2.3.0"]);
    let error = machine.prepare(&requiring("hashicorp/random", "> 5"));
    assert_error_contains(&error.unwrap_err(), &["(> 5)", "from 2.3.0 to 4.0.0-beta1"]);
}

#[test]
fn a_pin_holds_until_the_template_excludes_it() {
    let stored = r#"{"providers": {"hashicorp/random": "3.1.0"}}"#;
    let pinned =
        |request: &mut InstallRequest| request.pins = serde_json::from_str(stored).unwrap();
    let machine = with_random(&["3.9.0"]);
    let error = machine.prepare_for("Terraform-v1.5", PET, pinned);
    assert_error_contains(&error.unwrap_err(), &["random 3.1.0 is not available"]);

    let newer = requiring("hashicorp/random", ">= 3.2");
    assert_eq!(chosen(&machine, &newer, pinned), "hashicorp/random 3.9.0");
    machine.publish("hashicorp/random", "3.1.0", "5.0");
    assert_eq!(chosen(&machine, PET, pinned), "hashicorp/random 3.1.0");
}

#[test]
fn pins_keep_their_stored_form() {
    let pins = with_random(&["3.9.0"]).prepare(PET).unwrap().pins();
    let stored = serde_json::json!({
        "engine": {"transform": "Aliyun::Terraform-v1.5", "version": "1.5.7"},
        "providers": {"hashicorp/random": "3.9.0"},
        "modules": {},
    });
    assert_eq!(serde_json::to_value(&pins).unwrap(), stored);
    assert_eq!(serde_json::from_value::<Pins>(stored).unwrap(), pins);
}

#[test]
fn terraform_0_12_gets_a_release_that_supports_its_protocol() {
    let machine = with_random(&["3.9.0"]);
    machine.publish("hashicorp/random", "4.0.0", "6.0");
    machine.publish("hashicorp/helm", "2.17.0", "5.0");
    machine.publish("hashicorp/helm", "3.0.0", "6.0");
    // First put helm 3.0.0 into the cache, which does not record a release's protocol. Terraform
    // 0.12 must still not get that release.
    let helm = "provider \"helm\" {}";
    assert_eq!(chosen(&machine, helm, |_| {}), "hashicorp/helm 3.0.0");

    let toolchain = machine.prepare_for("Terraform-v0.12", &format!("{PET}\n{helm}"), |_| {});
    let expected = ["hashicorp/helm 2.17.0", "hashicorp/random 3.9.0"];
    assert_eq!(providers_of(&toolchain.unwrap()), expected);
}

#[test]
fn an_implied_provider_comes_from_its_real_publisher() {
    let machine = Machine::with_placeholder_engines();
    machine.publish("aliyun/alicloud", "1.254.0", "5.0");
    machine.publish("fortinetdev/fortios", "1.22.0", "5.0");
    let hcl = format!("{VPC}\nresource \"fortios_system_dns\" \"a\" {{}}");
    let implied = machine.prepare(&hcl).unwrap();
    let expected = ["hashicorp/alicloud 1.254.0", "hashicorp/fortios 1.22.0"];
    assert_eq!(providers_of(&implied), expected);

    let named = machine.prepare(&requiring("aliyun/alicloud", ">= 1"));
    let named = named.unwrap();
    assert_eq!(providers_of(&named), ["aliyun/alicloud 1.254.0"]);
    assert_eq!(named.providers[0].binary, implied.providers[0].binary);
}

#[test]
fn the_help_for_a_missing_provider_works() {
    let mut machine = Machine::with_placeholder_engines();
    machine.prepare("").unwrap();
    machine.allow("none");
    let file = |version| format!("terraform-provider-alicloud_{version}_{}.zip", platform());
    let folder = "MIRROR/registry.terraform.io/aliyun/alicloud/";
    let subject = "provider hashicorp/alicloud is not available";
    let phrases = [subject, "provider-mirrors", folder, &file("VERSION")];
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &phrases);

    machine.settings.config.provider_mirrors = vec![machine.path("MIRROR")];
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &["cannot be read"]);
    let archive = zip(&[("terraform-provider-alicloud_v1.254.0", b"program")]);
    let archive = machine.write(&format!("{folder}{}", file("1.254.0")), archive);
    let binary = |machine: &Machine| machine.prepare(VPC).unwrap().providers.remove(0).binary;
    assert_eq!(fs::read(binary(&machine)).unwrap(), b"program");
    fs::write(archive, "unpacked only once").unwrap();
    assert_eq!(fs::read(binary(&machine)).unwrap(), b"program");
}

#[test]
fn an_unpacked_mirror_is_used_in_place_before_the_cache() {
    let mut machine = with_random(&["3.9.0"]);
    machine.prepare(PET).unwrap();
    let release = format!(
        "registry.opentofu.org/hashicorp/random/3.1.0/{}",
        platform()
    );
    let directory = machine.path("mirror").join(release);
    fs::create_dir_all(&directory).unwrap();
    let program = machine.write("elsewhere", "program");
    let link = directory.join("terraform-provider-random_v3.1.0_x5");
    std::os::unix::fs::symlink(&program, &link).unwrap();
    machine.settings.config.provider_mirrors = vec![machine.path("mirror")];

    let toolchain = machine.prepare(PET).unwrap();
    assert_eq!(toolchain.providers[0].binary, link);
    let readable = toolchain.readable_paths();
    assert!(readable.contains(&directory) && readable.contains(&program));
}

#[test]
fn a_tampered_provider_is_refused() {
    let machine = Machine::with_placeholder_engines();
    let archive = machine.publish("hashicorp/random", "3.9.0", "5.0");
    let tampered = zip(&[("terraform-provider-random_v3.9.0", b"other")]);
    machine.registry.put(&archive, Reply::body(tampered));
    assert_error_contains(&machine.prepare(PET).unwrap_err(), &["SHA-256"]);

    let (folder, file) = archive.rsplit_once('/').unwrap();
    let sums = format!("{}  {file}\n", "1".repeat(64));
    let signature = machine.registry.signer().sign(sums.as_bytes());
    for (name, body) in [("SHA256SUMS", sums.into()), ("SHA256SUMS.sig", signature)] {
        (machine.registry).put(&format!("{folder}/{name}"), Reply::body(body));
    }
    assert_error_contains(&machine.prepare(PET).unwrap_err(), &["different checksums"]);
    assert!(machine.installer().installed_providers().is_empty());
}

#[test]
fn the_state_adds_providers() {
    let machine = with_random(&["3.9.0"]);
    machine.publish("hashicorp/time", "0.14.0", "5.0");
    let sources = |texts: &[&str]| texts.iter().map(|text| text.parse().unwrap()).collect();
    let providers = chosen(&machine, PET, |request| {
        request.state_providers = sources(&[
            "registry.terraform.io/hashicorp/random",
            "registry.opentofu.org/hashicorp/time",
            "terraform.io/builtin/terraform",
        ]);
    });
    let expected = "hashicorp/random 3.9.0, registry.opentofu.org/hashicorp/time 0.14.0";
    assert_eq!(providers, expected);

    machine.publish("hashicorp/external", "2.3.0", "5.0");
    let refused = machine.prepare_for("Terraform-v1.5", "", |request| {
        request.state_providers = sources(&["registry.terraform.io/hashicorp/external"]);
    });
    assert!(matches!(refused, Err(InstallError::ProviderRefused(_))));
}

#[test]
fn each_engine_asks_its_own_registry() {
    let mut machine = with_random(&["3.9.0"]);
    machine.settings.config.upstream.terraform_registry += "/absent";
    assert_error_contains(&machine.prepare(PET).unwrap_err(), &["/absent/", "404"]);
    machine.prepare_for("OpenTofu-v1.8", PET, |_| {}).unwrap();
}
