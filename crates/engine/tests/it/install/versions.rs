//! Which release of a cloud provider is chosen, given what ROS offers.

use rostf_engine::install::{InstallRequest, SourceKind, platform};
use rostf_testbed::Reply;

use super::{Machine, VPC, assert_error_contains, requiring, transform};

const VERSIONS: &str = "/v1/providers/aliyun/alicloud/versions";

fn with_alicloud(versions: &[&str]) -> Machine {
    let machine = Machine::with_placeholder_engines();
    for version in versions {
        machine.publish("aliyun/alicloud", version, "5.0");
    }
    machine
}

fn with_old_release_on_conda_forge(versions: &[&str]) -> Machine {
    let machine = with_alicloud(versions);
    let files = [("bin/terraform-provider-alicloud_v1.94.0", "old")];
    (machine.registry).add_conda_package("terraform-provider-alicloud-1.94.0-0.tar.bz2", &files);
    machine
}

#[test]
fn the_registry_comes_before_conda_forge() {
    let machine = with_old_release_on_conda_forge(&["1.254.0"]);
    assert_eq!(machine.version(VPC), "1.254.0");
    assert_eq!(machine.take_warnings(), [""; 0]);
    let requests = machine.registry.take_requests();
    assert!(!requests.iter().any(|path| path.starts_with("/conda")));
}

#[test]
fn a_release_older_than_ros_offers_is_tried_last_and_gives_a_warning() {
    let mut machine = with_old_release_on_conda_forge(&["1.254.0"]);
    let listing = machine.registry.put(VERSIONS, Reply::status(403));
    for downloads in ["conda,upstream", "conda,upstream", "none"] {
        machine.allow(downloads);
        assert_eq!(machine.version(VPC), "1.94.0");
        machine.assert_warned(&["1.94.0 is older", "mirror = \"aliyun\""]);
    }
    assert_eq!(
        machine.version(&requiring("aliyun/alicloud", "1.94.0")),
        "1.94.0"
    );
    assert_eq!(machine.take_warnings(), [""; 0]);

    machine.allow("conda,upstream");
    machine.registry.put(VERSIONS, listing.unwrap());
    assert_eq!(machine.version(VPC), "1.254.0");
}

#[test]
fn an_old_release_in_the_cache_serves_only_the_stack_that_is_pinned_to_it() {
    let machine = with_alicloud(&["1.254.0"]);
    let folder = "cache/providers/registry.terraform.io/aliyun/alicloud/1.94.0";
    let program = format!(
        "{folder}/{}/terraform-provider-alicloud_v1.94.0",
        platform()
    );
    machine.write(&program, "old");
    assert_eq!(machine.version(VPC), "1.254.0");

    assert_eq!(machine.pinned_version("1.94.0").unwrap(), "1.94.0");
    machine.assert_warned(&["1.94.0 is older", "--upgrade"]);
}

#[test]
fn a_later_major_version_is_taken_only_when_the_template_needs_it() {
    let machine = with_alicloud(&["1.254.0", "1.289.0", "2.0.0"]);
    let version = |constraint| machine.version(&requiring("aliyun/alicloud", constraint));
    assert_eq!(version(">= 2"), "2.0.0");
    machine.assert_warned(&["`>= 2`", "1.254.0", "ROS may refuse"]);

    assert_eq!(machine.version(VPC), "1.289.0");
    assert_eq!(version(">= 1.200"), "1.289.0");
    let refresh = |request: &mut InstallRequest| request.refresh = true;
    let refreshed = machine.prepare_for("Terraform-v1.5", VPC, refresh).unwrap();
    assert_eq!(refreshed.providers[0].version.to_string(), "1.289.0");
    assert_eq!(machine.take_warnings(), [""; 0]);

    assert_eq!(version("~> 1.280"), "1.289.0");
    machine.assert_warned(&["ROS may refuse"]);
    assert_eq!(version(">= 1.300"), "2.0.0");
}

#[test]
fn the_error_for_an_unreachable_registry_suggests_the_mirror_setting() {
    let mut machine = Machine::with_placeholder_engines();
    let closed = format!("http://127.0.0.1:{}", rostf_testbed::free_port());
    machine.settings.config.upstream.terraform_registry = closed;
    let phrases = ["cannot be reached", "mirror = \"aliyun\"", "ROSTF_MIRROR"];
    assert_error_contains(&machine.prepare(VPC).unwrap_err(), &phrases);
}

#[test]
fn the_expected_provider_is_found_without_a_download() {
    let machine = with_alicloud(&["1.254.0", "2.0.0"]);
    let expected = || {
        let (source, any) = ("alicloud".parse().unwrap(), Default::default());
        let installer = machine.installer();
        let found =
            installer.expected_provider(&source, &any, transform("Terraform-v1.5"), &|_| {});
        let found = found.unwrap();
        (
            found.version.to_string(),
            found.location.source,
            found.installed,
        )
    };
    assert_eq!(expected(), ("1.254.0".into(), SourceKind::Upstream, false));
    assert_eq!(machine.registry.take_requests().last().unwrap(), VERSIONS);
    machine.prepare(VPC).unwrap();
    assert_eq!(expected(), ("1.254.0".into(), SourceKind::Cache, true));
}

#[test]
fn an_arm_mac_takes_an_intel_build_only_if_there_is_no_native_one() {
    let mut machine = Machine::new();
    machine.settings.platforms = vec!["darwin_arm64".into(), "darwin_amd64".into()];
    let publish_provider = |machine: &Machine, source, arch| {
        let program = machine.write("program", arch);
        (machine.registry).add_provider(source, "2.2.0", "5.0", &program);
    };
    machine.registry.set_platform("darwin", "amd64");
    (machine.registry).add_engine_as("terraform", "0.15.5", b"amd64");
    publish_provider(&machine, "hashicorp/template", "amd64");
    publish_provider(&machine, "hashicorp/time", "amd64");
    let mirrored = "registry.terraform.io/hashicorp/random";
    (machine.registry).add_mirrored_provider(mirrored, "3.1.0", b"amd64");
    machine.registry.set_platform("darwin", "arm64");
    publish_provider(&machine, "hashicorp/time", "arm64");
    machine.use_mirror();

    let hcl = "provider \"random\" {}\nprovider \"template\" {}\nprovider \"time\" {}";
    let toolchain = machine.prepare_for("Terraform-v0.15", hcl, |_| {}).unwrap();
    let providers = toolchain.providers.iter().map(|it| &it.binary);
    let programs = [&toolchain.engine.path].into_iter().chain(providers);
    let builds: Vec<_> = programs.flat_map(std::fs::read_to_string).collect();
    assert_eq!(builds, ["amd64", "amd64", "amd64", "arm64"]);
}
