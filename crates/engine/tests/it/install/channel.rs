//! conda-forge on a machine that has no conda client.

use std::fs;

use rostf_engine::install::InstallError;
use rostf_testbed::Reply;

use super::{Machine, assert_error_contains};

const PET: &str = r#"resource "random_pet" "a" {}"#;

/// Returns a machine whose conda channel has packages, and the path of the newest provider's
/// package.
fn with_channel() -> (Machine, String) {
    let mut machine = Machine::new();
    machine.allow("conda");
    let add = |file, files: &[_]| machine.registry.add_conda_package(file, files);
    add("terraform-docs-1.5.7-9.conda", &[("bin/terraform", "no")]);
    add("terraform-1.5.7-0.conda", &[("bin/terraform", "build 0")]);
    let licence = ("info/licenses/terraform", "licence");
    add(
        "terraform-1.5.7-1.tar.bz2",
        &[licence, ("bin/terraform", "build 1")],
    );
    add(
        "terraform-provider-random-3.6.0-0.conda",
        &[("bin/terraform-provider-random", "3.6.0")],
    );
    let program = ("plugins/a/b/terraform-provider-random_v3.7.2_x5", "3.7.2");
    let package = add("terraform-provider-random-3.7.2-0.conda", &[program]);
    (machine, package)
}

fn index_downloads(machine: &Machine) -> usize {
    let requests = machine.registry.take_requests();
    requests.iter().filter(|it| it.contains("repodata")).count()
}

#[test]
fn both_package_formats_are_installed_from_one_download_of_the_index() {
    let (machine, _) = with_channel();
    let toolchain = machine.prepare(PET).unwrap();
    assert_eq!(fs::read(toolchain.engine.path).unwrap(), b"build 1");
    let provider = &toolchain.providers[0].binary;
    assert!(provider.ends_with("terraform-provider-random_v3.7.2"));
    assert_eq!(fs::read(provider).unwrap(), b"3.7.2");
    assert_eq!(index_downloads(&machine), 1);

    let files = [("bin/terraform-provider-random", "3.8.0")];
    (machine.registry).add_conda_package("terraform-provider-random-3.8.0-0.conda", &files);
    let refreshed = machine.prepare_for("Terraform-v1.5", PET, |request| request.refresh = true);
    assert_eq!(refreshed.unwrap().providers[0].version.to_string(), "3.8.0");
    assert_eq!(index_downloads(&machine), 1);
}

#[test]
fn the_plain_index_is_read_if_there_is_no_compressed_one() {
    let (machine, _) = with_channel();
    let compressed = format!("{}/repodata.json.zst", machine.registry.conda_folder());
    machine.registry.put(&compressed, Reply::body("<html>"));
    assert_error_contains(&machine.prepare(PET).unwrap_err(), &["not a conda index"]);
    machine.registry.put(&compressed, Reply::status(404));
    assert_eq!(machine.version(PET), "3.7.2");
}

#[test]
fn a_package_with_the_wrong_checksum_is_refused() {
    let (machine, package) = with_channel();
    machine.registry.put(&package, Reply::body("other"));
    let error = machine.prepare(PET).unwrap_err();
    assert!(matches!(error, InstallError::BadPackage { .. }));
    assert_error_contains(&error, &["SHA-256", &package]);
}
