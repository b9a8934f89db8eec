//! The user's Terraform and OpenTofu settings.

use std::fs;

use rostf_engine::install::{InstallError, SourceKind, platform};
use rostf_testbed::Reply;
use serde_json::json;

use super::{ALICLOUD, Machine, VPC, assert_error_contains, transform};

const RC: &str = "home/.terraformrc";

/// Returns a machine whose registry has alicloud 1.250.0, and whose network mirror has 1.240.0.
fn machine() -> Machine {
    let mut machine = Machine::with_placeholder_engines();
    machine.set_variables(&[]);
    machine.publish("aliyun/alicloud", "1.250.0", "5.0");
    machine.mirror("1.240.0");
    machine
}

fn mirror_only(machine: &Machine) -> String {
    let url = machine.registry.mirror_url();
    format!("provider_installation {{ network_mirror {{ url = \"{url}\" }} }}\n")
}

/// Writes an unpacked release of alicloud below `folder`.
fn unpack(machine: &Machine, folder: &str, version: &str, program: &str) {
    let release = format!("{folder}/{ALICLOUD}/{version}/{}", platform());
    machine.write(
        &format!("{release}/terraform-provider-alicloud_v{version}"),
        program,
    );
}

/// The kinds of place in which a provider would be looked for, after the cache.
fn asked(machine: &Machine, provider: &str, name: &str) -> Vec<SourceKind> {
    let locations =
        (machine.installer()).provider_locations(&provider.parse().unwrap(), transform(name));
    let asked = locations
        .unwrap()
        .into_iter()
        .filter(|it| it.skipped.is_none());
    asked.map(|it| it.source).skip(1).collect()
}

#[test]
fn every_documented_file_is_read() {
    for file in [
        RC,
        "home/.tofurc",
        "home/.terraform.d/mirror.tfrc",
        "xdg/opentofu/tofurc",
        "xdg/opentofu/mirror.tfrc",
    ] {
        let mut machine = machine();
        machine.set_variables(&[("XDG_CONFIG_HOME", machine.path("xdg").to_str().unwrap())]);
        machine.write(file, mirror_only(&machine));
        assert_eq!(machine.version(VPC), "1.240.0", "{file}");
    }
}

#[test]
fn each_engine_prefers_its_own_file_and_the_variable_replaces_them_all() {
    let mut machine = machine();
    machine.write(RC, "");
    machine.write("home/.tofurc", mirror_only(&machine));
    let direct = [SourceKind::Upstream, SourceKind::Conda];
    assert_eq!(asked(&machine, "alicloud", "Terraform-v1.5"), direct);
    assert_eq!(
        asked(&machine, "alicloud", "OpenTofu-v1.8"),
        [SourceKind::NetworkMirror]
    );
    machine.set_variables(&[("TF_CLI_CONFIG_FILE", "/dev/null")]);
    assert_eq!(asked(&machine, "alicloud", "OpenTofu-v1.8"), direct);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let machine = machine();
    let url = machine.registry.mirror_url();
    let commented = format!(
        "\u{feff}# 镜像\r\ndisable_checkpoint = true\r\nhost \"a.example\" {{ services = {{}} }}\r\n\
         provider_installation {{\r\n\tdev_overrides {{ \"a/b\" = \"/c\" }}\r\n\
         \tnetwork_mirror {{ /* mine */\r\n\t\turl = \"{}\" // no slash\r\n\t}}\r\n}}",
        url.trim_end_matches('/')
    );
    let as_objects = json!({"provider_installation": {"network_mirror": {"url": url}}});
    let as_lists = json!({"provider_installation": [{"network_mirror": [{"url": url}]}]});
    for text in [
        commented.replace('\n', ""),
        commented,
        as_objects.to_string(),
        format!("{as_lists:#}"),
    ] {
        machine.write(RC, &text);
        assert_eq!(machine.version(VPC), "1.240.0", "{text}");
        fs::remove_dir_all(machine.path("cache/providers")).unwrap();
    }
}

#[test]
fn include_and_exclude_decide_which_methods_serve_a_provider() {
    let machine = machine();
    let (mirror, direct) = (
        [SourceKind::NetworkMirror],
        [SourceKind::Upstream, SourceKind::Conda],
    );
    let url = machine.registry.mirror_url();
    for pattern in [ALICLOUD, "aliyun/*", "*/*/alicloud", "ALIYUN/alicloud"] {
        let methods = format!(
            "network_mirror {{ url = \"{url}\", include = [\"{pattern}\"] }}\n\
             direct {{ include = [\"*/*\"], exclude = [\"{pattern}\", \"hashicorp/alicloud\"] }}"
        );
        machine.write(RC, format!("provider_installation {{ {methods} }}"));
        for name in ["Terraform-v1.5", "OpenTofu-v1.8"] {
            assert_eq!(asked(&machine, "alicloud", name), mirror, "{pattern}");
            assert_eq!(asked(&machine, "random", name), direct, "{pattern}");
        }
    }
}

#[test]
fn the_newest_release_across_all_methods_is_taken() {
    let machine = machine();
    let (url, folder) = (machine.registry.mirror_url(), machine.path("folder"));
    let methods = format!(
        "filesystem_mirror {{ path = {folder:?} }} network_mirror {{ url = {url:?} }} direct {{}}"
    );
    machine.write(RC, format!("provider_installation {{ {methods} }}"));
    unpack(&machine, "folder", "1.230.0", "-");
    assert_eq!(machine.version(VPC), "1.250.0");

    fs::remove_dir_all(machine.path("cache/providers")).unwrap();
    unpack(&machine, "folder", "1.251.0", "-");
    assert_eq!(machine.version(VPC), "1.251.0");
    machine.registry.take_requests();
    assert_eq!(machine.pinned_version("1.230.0").unwrap(), "1.230.0");
    assert_eq!(machine.registry.take_requests(), [""; 0]);
}

#[test]
fn without_direct_no_registry_is_asked() {
    let machine = machine();
    machine.publish("hashicorp/random", "3.7.2", "5.0");
    machine.write(RC, mirror_only(&machine));
    let error = machine.prepare("provider \"random\" {}").unwrap_err();
    assert_error_contains(
        &error,
        &["/mirror/ does not have it", ".terraformrc has no `direct`"],
    );
    let requests = machine.registry.take_requests();
    assert!(
        !requests
            .iter()
            .any(|it| it.starts_with("/v1/") || it.starts_with("/conda"))
    );
}

#[test]
fn the_plugins_folder_is_a_mirror_only_without_an_installation_block() {
    let machine = machine();
    unpack(&machine, "home/.terraform.d/plugins", "1.230.0", "-");
    assert_eq!(machine.version(VPC), "1.230.0");
    assert_eq!(machine.installer().installed_providers().len(), 1);
    machine.write(RC, "provider_installation { direct {} }");
    assert_eq!(machine.version(VPC), "1.250.0");
}

#[test]
fn a_token_goes_to_its_own_host_and_never_with_the_archive() {
    let mut machine = machine();
    machine.prepare("").unwrap();
    let host = machine.registry.url().replace("http://", "");
    let tokens_sent = |machine: &Machine| {
        machine.registry.take_requests();
        machine.prepare(VPC).unwrap();
        fs::remove_dir_all(machine.path("cache/providers")).unwrap();
        let mut requests = machine.registry.take_full_requests();
        let archive = requests.pop().unwrap();
        assert!(archive.path.ends_with(".zip") && !archive.headers.contains_key("authorization"));
        let mut tokens: Vec<_> = (requests
            .iter_mut()
            .map(|it| it.headers.remove("authorization")))
        .collect();
        tokens.dedup();
        tokens
    };
    let with_block = |machine: &Machine, host: &str| {
        let block = format!("credentials \"{host}\" {{ token = \"from-block\" }}");
        machine.write(RC, mirror_only(machine) + &block);
    };
    with_block(&machine, "other.example");
    assert_eq!(tokens_sent(&machine), [None]);
    with_block(&machine, &host);
    assert_eq!(tokens_sent(&machine), [Some("Bearer from-block".into())]);

    let saved = json!({"credentials": {&host: {"token": "from-login"}}});
    machine.write("home/.terraform.d/credentials.tfrc.json", saved.to_string());
    assert_eq!(tokens_sent(&machine), [Some("Bearer from-login".into())]);
    let variable = format!("TF_TOKEN_{}", host.replace('.', "_"));
    machine.set_variables(&[(&variable, "from-variable")]);
    assert_eq!(tokens_sent(&machine), [Some("Bearer from-variable".into())]);
    assert!(!format!("{:?}", machine.installer()).contains("from-variable"));

    (machine.registry).put(
        &format!("/mirror/{ALICLOUD}/index.json"),
        Reply::status(401),
    );
    let error = machine.prepare(VPC).unwrap_err();
    assert_error_contains(&error, &["401", "check the token"]);
    assert!(!format!("{error:?}").contains("from-variable"));
}

#[test]
fn the_plugin_cache_saves_a_download_but_selects_no_version() {
    let mut machine = machine();
    machine.write(RC, "plugin_cache_dir = \"$HOME/shared\"");
    for version in ["1.245.0", "1.250.0", "1.254.0"] {
        unpack(&machine, "home/shared", version, "cached");
    }
    let provider = machine.prepare(VPC).unwrap().providers.remove(0);
    assert_eq!(provider.version.to_string(), "1.250.0");
    assert_eq!(fs::read_to_string(&provider.binary).unwrap(), "cached");
    assert!(provider.binary.starts_with(machine.path("cache")));

    machine.allow("none");
    assert_eq!(machine.pinned_version("1.245.0").unwrap(), "1.245.0");
    machine.set_variables(&[("TF_PLUGIN_CACHE_DIR", "/absent")]);
    assert!(machine.pinned_version("1.254.0").is_err());
}

#[test]
fn a_cached_plugin_is_used_only_if_it_has_the_mirrors_hash() {
    for (cached, is_downloaded) in [("mirrored 1.240.0", false), ("half writt", true)] {
        let machine = machine();
        machine.write(
            RC,
            mirror_only(&machine) + "plugin_cache_dir = \"${HOME}/shared\"",
        );
        unpack(&machine, "home/shared", "1.240.0", cached);
        let program = machine.prepare(VPC).unwrap().providers.remove(0).binary;
        assert_eq!(fs::read_to_string(program).unwrap(), "mirrored 1.240.0");
        let last = machine.registry.take_requests().pop().unwrap();
        assert_eq!(last.ends_with(".zip"), is_downloaded);
    }
}

#[test]
fn a_broken_file_is_named_with_its_cause_and_no_other_source_is_tried() {
    let machine = machine();
    machine.prepare("").unwrap();
    machine.registry.take_requests();
    let block = |methods: &str| format!("provider_installation {{\n{methods}\n}}").into_bytes();
    for (text, cause) in [
        (
            b"provider_installation {".to_vec(),
            "line 1: this `{` is never",
        ),
        (b"\xff\xfep\0".to_vec(), "not UTF-8"),
        (b"plugin_cache_dir = 1".to_vec(), "must be a string"),
        (
            block("network_mirror {}"),
            "line 2: `network_mirror` needs a `url`",
        ),
        (
            block("network_mirror { url = \"http://a.example/\" }"),
            "https",
        ),
        (block("netwerk_mirror {}"), "`netwerk_mirror` is not"),
        (block("direct { exclude = \"a/b\" }"), "a list of strings"),
        (block("direct { include = [\"ali*/b\"] }"), "\"ali*/b\""),
        (
            block("filesystem_mirror { path = \"/absent\" }"),
            "\"/absent\"",
        ),
        ([block(""), block("")].concat(), "only once"),
    ] {
        machine.write(RC, text);
        let error = machine.prepare(VPC).unwrap_err();
        assert!(matches!(error, InstallError::CliConfig { .. }), "{error}");
        assert_error_contains(&error, &[".terraformrc", cause]);
    }
    assert_eq!(machine.registry.take_requests(), [""; 0]);
}

#[test]
fn a_named_file_that_does_not_exist_is_only_a_warning() {
    let mut machine = machine();
    machine.write(RC, mirror_only(&machine));
    machine.set_variables(&[("TF_CLI_CONFIG_FILE", "/absent.tfrc")]);
    assert_eq!(machine.version(VPC), "1.250.0");
    machine.assert_warned(&["/absent.tfrc does not exist"]);
}
