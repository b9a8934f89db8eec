use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use rostf_engine::install::UpstreamUrls;
use rostf_testbed::QUIET_ENVIRONMENT;

use super::{Machine, assert_error_contains, files_under, providers_of, requiring};

/// The user's conda client, if there is one on `PATH`.
fn installed_client() -> Option<PathBuf> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    ["micromamba", "mamba", "conda"]
        .iter()
        .flat_map(|name| env::split_paths(&search_path).map(move |folder| folder.join(name)))
        .find(|client| client.is_file())
}

/// This test reads the real channel directly, and also through the user's client if there is one.
#[test]
fn terraform_0_12_runs_providers_of_both_package_layouts() {
    let mut direct = Machine::new();
    direct.settings.config.upstream.conda_channel = UpstreamUrls::default().conda_channel;
    direct.settings.downloads.upstream = false;
    assert_terraform_0_12_runs(&direct);

    if let Some(client) = installed_client() {
        let mut machine = Machine::new();
        let link = machine.path("bin").join(client.file_name().unwrap());
        fs::create_dir(machine.path("bin")).unwrap();
        symlink(client, link).unwrap();
        machine.settings.search_path = Some(machine.path("bin").into());
        assert_terraform_0_12_runs(&machine);
    }
}

fn assert_terraform_0_12_runs(machine: &Machine) {
    let hcl = "provider \"random\" { version = \"2.3.0\" }\n\
               resource \"random_pet\" \"a\" {}\n\
               resource \"time_static\" \"a\" {}\n";
    let toolchain = machine.prepare_for("Terraform-v0.12", hcl, |_| {}).unwrap();
    assert_eq!(providers_of(&toolchain)[0], "hashicorp/random 2.3.0");
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    let left = files_under(&machine.path("cache/work"));
    assert!(!left.iter().any(|file| file.ends_with("terraform")));

    machine.write("stack/main.tf", hcl);
    let run = |arguments: &[String]| {
        let mut command = Command::new(&toolchain.engine.path);
        command.current_dir(machine.path("stack"));
        let output = command.args(arguments).envs(QUIET_ENVIRONMENT).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    };
    let folders = toolchain.providers.iter().map(|p| p.directory.display());
    let mut init = vec!["init".to_owned()];
    init.extend(folders.map(|folder| format!("-plugin-dir={folder}")));
    run(&init);
    run(&["apply".to_owned(), "-auto-approve".to_owned()]);
}

/// A client that lists three releases of `random`, and can deliver only 3.6.0.
const FLAKY_CLIENT: &str = r#"#!/bin/sh
name=terraform-provider-random
for last; do :; done
case "$1 $last" in
"search $name")
  printf '{"%s": [' $name
  printf '{"name": "%s", "version": "%s"},' $name 3.1.0 $name 3.6.0 $name 3.9.0
  echo '{}]}' ;;
"create $name==3.6.0")
  while [ "$1" != --prefix ]; do shift; done
  mkdir -p "$2/bin" && echo program > "$2/bin/${name}_v3.6.0_x4" ;;
*) echo "HTTP 403 for $last" >&2; exit 1 ;;
esac
"#;

#[test]
fn what_conda_cannot_deliver_comes_from_the_next_release_or_source() {
    let mut machine = Machine::with_placeholder_engines();
    let client = machine.write("bin/conda", FLAKY_CLIENT);
    fs::set_permissions(client, fs::Permissions::from_mode(0o755)).unwrap();
    machine.settings.search_path = Some(machine.path("bin").into());

    let toolchain = machine.prepare(&requiring("hashicorp/random", ">= 3"));
    assert_eq!(
        providers_of(&toolchain.unwrap()),
        ["hashicorp/random 3.6.0"]
    );
    let newest = requiring("hashicorp/random", "3.9.0");
    let error = machine.prepare(&newest).unwrap_err();
    assert_error_contains(&error, &["conda-forge: lists 3.9.0, but", "HTTP 403"]);
    machine.publish("hashicorp/random", "3.9.0", "5.0");
    let toolchain = machine.prepare(&newest).unwrap();
    assert_eq!(providers_of(&toolchain), ["hashicorp/random 3.9.0"]);
}
