use std::cell::RefCell;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::{fs, thread};

use rostf_engine::install::{InstallError, InstallProgress, InstallRequest};
use rostf_testbed::{Engine, QUIET_ENVIRONMENT, Reply, free_port, require, zip};

use super::{Machine, assert_error_contains, compile, files_under, transform};

fn offering(versions: &[&str]) -> Machine {
    let machine = Machine::new();
    for version in versions {
        (machine.registry).add_engine_as("terraform", version, version.as_bytes());
    }
    machine
}

/// The version that a Transform gets.
fn version_for(machine: &Machine, name: &str, adjust: impl FnOnce(&mut InstallRequest)) -> String {
    let toolchain = machine.prepare_for(name, "", adjust).unwrap();
    toolchain.engine.version.to_string()
}

#[test]
fn real_engines_come_from_their_release_sites_and_run() {
    let machine = Machine::new();
    for (engine, name, banner) in [
        (
            Engine::TERRAFORM_0_12,
            "Terraform-v0.12",
            "Terraform v0.12.31",
        ),
        (Engine::TOFU_1_9, "OpenTofu-v1.6", "OpenTofu v1.9.1"),
    ] {
        require!(machine.registry.add_engine(engine));
        let events = RefCell::new(Vec::new());
        let record = |event| events.borrow_mut().push(event);
        let installer = machine.installer();
        let engine =
            (installer.engine(transform(name), &InstallRequest::default(), &record)).unwrap();

        let mut command = Command::new(&engine.path);
        let output = command.arg("version").envs(QUIET_ENVIRONMENT).output();
        assert!(output.unwrap().stdout.starts_with(banner.as_bytes()));
        let mode = engine.path.metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o555);
        let events = events.take();
        let is_counted =
            |event: &_| matches!(event, InstallProgress::Received { total: Some(_), .. });
        assert!(events.iter().any(is_counted));
        assert!(matches!(
            events.last(),
            Some(InstallProgress::Installed { .. })
        ));
    }
}

#[test]
fn the_same_minor_version_is_preferred_to_the_nearest_later_one() {
    let machine = offering(&["0.13.7", "1.2.1", "1.2.9", "1.5.7", "1.6.6", "1.3.0-rc1"]);
    for (name, expected, stands_in) in [
        ("Terraform-v1.5", "1.5.7", false),
        ("Terraform-v0.15", "1.2.9", true),
        ("Terraform-v1.2", "1.2.9", false),
        ("Terraform-v1.3", "1.5.7", true),
    ] {
        let engine = machine.prepare_for(name, "", |_| {}).unwrap().engine;
        assert_eq!(fs::read_to_string(&engine.path).unwrap(), expected);
        assert_eq!(engine.stands_in, stands_in, "{name}");
    }
    let error = machine.prepare_for("Terraform-v0.12", "", |_| {});
    assert_error_contains(&error.unwrap_err(), &["Terraform 0.12 is not available"]);
    let error = machine.prepare_for("Terraform-v1.3", "", |request| request.exact_engine = true);
    assert_error_contains(&error.unwrap_err(), &["Terraform 1.3", "--exact-engine"]);
}

#[test]
fn a_release_that_lacks_commands_serves_only_the_stack_that_is_pinned_to_it() {
    let machine = offering(&["0.15.1", "0.15.3"]);
    let error = machine.prepare_for("Terraform-v0.15", "", |_| {});
    assert_error_contains(&error.unwrap_err(), &["before 0.15.4"]);
    machine.registry.add_engine_as("terraform", "1.0.11", b"-");
    let refresh = |request: &mut InstallRequest| request.refresh = true;
    assert_eq!(version_for(&machine, "Terraform-v0.15", refresh), "1.0.11");

    let stored = r#"{"engine": {"transform": "Aliyun::Terraform-v0.15", "version": "0.15.3"}}"#;
    let pinned =
        |request: &mut InstallRequest| request.pins = serde_json::from_str(stored).unwrap();
    assert_eq!(version_for(&machine, "Terraform-v0.15", pinned), "0.15.3");
}

#[test]
fn a_search_is_remembered_until_a_refresh() {
    let machine = offering(&["1.5.6"]);
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.5.6");
    for version in ["1.4.7", "1.5.7"] {
        machine.registry.add_engine_as("terraform", version, b"-");
    }
    machine.registry.take_requests();

    let (template, request) = (compile("Terraform-v1.4", ""), InstallRequest::default());
    let silence = |event| panic!("a warm cache reported {event:?}");
    let toolchain = machine.installer().prepare(&template, &request, &silence);
    assert_eq!(toolchain.unwrap().engine.version.to_string(), "1.5.6");
    assert_eq!(machine.registry.take_requests(), [""; 0]);

    let refresh = |request: &mut InstallRequest| request.refresh = true;
    assert_eq!(version_for(&machine, "Terraform-v1.4", refresh), "1.4.7");
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.4.7");
    assert_eq!(version_for(&machine, "Terraform-v1.5", |_| {}), "1.5.6");
    assert_eq!(version_for(&machine, "Terraform-v1.5", refresh), "1.5.7");
}

#[test]
fn neither_a_server_error_nor_being_offline_is_remembered() {
    let mut machine = offering(&["1.4.7", "1.5.7"]);
    machine.prepare("").unwrap();
    fs::remove_dir_all(machine.path("cache/records")).unwrap();

    machine.allow("none");
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.5.7");
    machine.allow("upstream");
    let index = "/terraform/index.json";
    let listing = machine.registry.put(index, Reply::status(500)).unwrap();
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.5.7");
    machine.registry.put(index, listing);
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.4.7");
}

#[test]
fn an_unreachable_site_is_skipped_only_while_a_fallback_engine_is_usable() {
    let mut machine = offering(&["1.5.7"]);
    machine.prepare("").unwrap();
    let closed = format!("http://me:secret@127.0.0.1:{}", free_port());
    machine.settings.config.upstream.terraform_releases = closed;
    let (installer, v1_4) = (machine.installer(), transform("Terraform-v1.4"));
    let mut request = InstallRequest::default();
    let last_step = RefCell::new(String::new());
    let record = |step: InstallProgress| *last_step.borrow_mut() = step.to_string();
    assert!(installer.engine(v1_4, &request, &record).unwrap().stands_in);
    assert!(last_step.take().starts_with("Could not get Terraform 1.4"));
    let silence = |event| panic!("asked again at once: {event:?}");
    installer.engine(v1_4, &request, &silence).unwrap();

    request.exact_engine = true;
    let error = installer.engine(v1_4, &request, &|_| {}).unwrap_err();
    assert_error_contains(&error, &["index.json cannot be reached"]);
    assert!(!error.to_string().contains("secret"));
}

#[test]
fn the_next_release_is_used_if_a_listed_one_is_missing() {
    let machine = offering(&["1.5.6"]);
    let archive = machine.registry.add_engine_as("terraform", "1.5.7", b"-");
    machine.registry.put(&archive, Reply::status(404));
    assert_eq!(version_for(&machine, "Terraform-v1.5", |_| {}), "1.5.6");
}

#[test]
fn a_listed_but_missing_minor_version_gets_a_fallback_from_the_same_source() {
    let machine = offering(&["1.5.7"]);
    for patch in 0..8 {
        let version = format!("1.4.{patch}");
        let archive = machine.registry.add_engine_as("terraform", &version, b"-");
        machine.registry.put(&archive, Reply::status(404));
    }
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.5.7");
    machine.registry.take_requests();
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.5.7");
    assert_eq!(machine.registry.take_requests(), [""; 0]);
}

#[test]
fn a_wrong_checksum_installs_nothing_and_takes_no_other_release() {
    let machine = offering(&["1.5.6"]);
    let archive = machine.registry.add_engine_as("terraform", "1.5.7", b"-");
    let tampered = zip(&[("terraform", b"other")]);
    let genuine = machine.registry.put(&archive, Reply::body(tampered));

    let error = machine.prepare("").unwrap_err();
    assert!(matches!(error, InstallError::BadPackage { .. }));
    assert_error_contains(&error, &["Terraform 1.5.7 was not installed", "SHA-256"]);
    let files = files_under(&machine.path("cache"));
    assert!(!files.iter().any(|file| file.ends_with("terraform")));

    machine.registry.put(&archive, genuine.unwrap());
    assert_eq!(version_for(&machine, "Terraform-v1.5", |_| {}), "1.5.7");
}

#[test]
fn offline_mode_sends_no_request_and_the_error_says_why() {
    let mut machine = offering(&["1.5.7"]);
    machine.allow("none");
    let error = machine.prepare("").unwrap_err();
    assert_error_contains(&error, &["Terraform 1.5", "--offline", "on PATH"]);
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    assert!(!machine.path("cache").exists());
}

#[test]
fn sources_are_tried_in_order() {
    let real = require!(Engine::TERRAFORM_1_5.binary());
    let real = real.canonicalize().unwrap();
    let mut machine = offering(&["1.4.7", "1.5.7"]);
    // A version manager's script comes first on PATH, and is skipped.
    let script = machine.write("shims/terraform", "#!/bin/sh\necho Terraform v1.5.7\n");
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(machine.path("bin")).unwrap();
    symlink(&real, machine.path("bin/terraform")).unwrap();
    let search_path = std::env::join_paths(["shims", "bin"].map(|name| machine.path(name))).ok();
    let chosen = |machine: &Machine| machine.prepare("").unwrap().engine.path;

    machine.settings.search_path = search_path.clone();
    assert_eq!(chosen(&machine), real);
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    // Downloading the Transform's own minor version is preferred to a fallback engine on PATH.
    assert_eq!(version_for(&machine, "Terraform-v1.4", |_| {}), "1.4.7");

    machine.settings.search_path = None;
    let cached = chosen(&machine);
    assert!(cached.starts_with(machine.path("cache")));
    machine.settings.search_path = search_path;
    assert_eq!(chosen(&machine), cached);

    machine.settings.config.engines = vec![machine.path("bin/terraform")];
    assert_eq!(chosen(&machine), real);
    machine.settings.config.engines = vec![machine.path("absent")];
    let error = machine.prepare("").unwrap_err();
    assert_error_contains(&error, &["`engines`", "absent", "cannot be run"]);
}

#[test]
fn required_version_selects_the_patch_or_is_overridden() {
    let machine = offering(&["1.2.3", "1.2.9", "1.5.7"]);
    let engine_for = |name, constraint| {
        let hcl = format!("terraform {{ required_version = \"{constraint}\" }}");
        let engine = machine.prepare_for(name, &hcl, |_| {}).unwrap().engine;
        format!("{} {}", engine.version, engine.waives_required_version)
    };
    assert_eq!(engine_for("Terraform-v1.2", ">= 1.0"), "1.2.9 false");
    assert_eq!(engine_for("Terraform-v1.2", "1.2.3"), "1.2.3 false");
    assert_eq!(engine_for("Terraform-v1.4", ">= 1.4"), "1.5.7 false");
    assert_eq!(engine_for("Terraform-v1.4", "~> 1.4.0"), "1.5.7 true");
}

#[test]
fn a_stack_keeps_its_engine_until_its_transform_changes() {
    let machine = offering(&["1.3.9", "1.5.7"]);
    let first = machine.prepare_for("Terraform-v1.4", "", |_| {}).unwrap();
    machine.registry.add_engine_as("terraform", "1.4.7", b"-");
    let pinned = |request: &mut InstallRequest| {
        request.pins = first.pins();
        request.refresh = true;
    };
    assert_eq!(version_for(&machine, "Terraform-v1.4", pinned), "1.5.7");
    assert_eq!(version_for(&machine, "Terraform-v1.3", pinned), "1.3.9");
    let exact = |request: &mut InstallRequest| {
        request.pins = first.pins();
        request.exact_engine = true;
    };
    assert_eq!(version_for(&machine, "Terraform-v1.4", exact), "1.4.7");
}

#[test]
fn the_expected_engine_depends_on_cached_lists_and_installed_releases() {
    let mut machine = offering(&["1.3.9", "1.5.7"]);
    let expected = |machine: &Machine, name| {
        let engine = machine.installer().expected_engine(transform(name))?;
        Some(format!("{} {}", engine.version, engine.installed))
    };
    assert_eq!(expected(&machine, "Terraform-v1.2").unwrap(), "1.2.9 false");
    assert_eq!(machine.registry.take_requests(), [""; 0]);
    machine.prepare("").unwrap();
    assert_eq!(expected(&machine, "Terraform-v1.2").unwrap(), "1.3.9 false");
    assert_eq!(expected(&machine, "Terraform-v1.4").unwrap(), "1.5.7 true");
    machine.allow("none");
    assert_eq!(expected(&machine, "Terraform-v1.2").unwrap(), "1.5.7 true");
    assert_eq!(expected(&machine, "OpenTofu-v1.8"), None);
}

#[test]
fn sixteen_installs_at_once_download_once() {
    let machine = Machine::new();
    let content = vec![7; 4 << 20];
    let archive = (machine.registry).add_engine_as("terraform", "1.5.7", &content);
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                let engine = machine.prepare("").unwrap().engine;
                assert!(fs::read(engine.path).unwrap() == content);
            });
        }
    });
    let requests = machine.registry.take_requests();
    assert_eq!(requests.iter().filter(|path| **path == archive).count(), 1);
}

#[test]
fn a_release_that_lost_its_program_is_installed_again() {
    let machine = offering(&["1.5.7"]);
    let path = machine.prepare("").unwrap().engine.path;
    fs::rename(&path, path.with_file_name("LICENSE")).unwrap();
    assert_eq!(machine.prepare("").unwrap().engine.path, path);
    assert!(path.is_file());
}
