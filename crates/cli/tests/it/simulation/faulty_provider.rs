//! Real providers that crash or hang, or that must not be started.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rostf_testbed::{ChildGuard, Provider, ProviderPackage, require, wait_until};
use rustix::process::Signal;

use crate::crashes::processes;
use crate::harness::{Ran, Rostf};
use crate::unconfined::without;

const REHEARSE: &str = "rehearse app.yml --config config.toml";

const RELEASE: &str = r#"terraform {
  required_providers { helm = { version = "99.0.0" } }
}
resource "helm_release" "app" {
  name  = "app"
  chart = "nowhere"
}"#;

/// A folder with a mirror in which helm 99.0.0 is `faulty_provider.py`.
fn with_faulty_provider(real: &ProviderPackage) -> Rostf {
    let rostf = Rostf::with_app(RELEASE);
    let script = rostf.write("provider.py", include_str!("faulty_provider.py"));
    let find_python = ["-c", "import sys; print(repr(sys.executable), end='')"];
    let python = Ran::of(rostf.program("python3").args(find_python)).stdout;
    let (fault, program) = (rostf.path("fault"), &real.binary);
    let platform = real.directory.file_name().expect("OS_ARCH").display();
    let launcher = rostf.write(
        &format!(
            "mirror/registry.terraform.io/hashicorp/helm/99.0.0/{platform}/terraform-provider-helm"
        ),
        format!("#!/bin/sh\nexec {python} {script:?} {fault:?} {program:?}\n"),
    );
    fs::set_permissions(launcher, Permissions::from_mode(0o755)).expect("a writable folder");
    // The sandbox would not let a provider run Python.
    let mirror = rostf.path("mirror");
    let config = format!("install.provider-mirrors = [{mirror:?}]\nstacks.sandbox = 'off'");
    rostf.write("config.toml", config);
    // A rehearsal runs in the temporary folder, and `processes` searches the home folder.
    let home = rostf.home();
    fs::create_dir(&home).expect("a writable folder");
    rostf.with_env("TMPDIR", home)
}

#[test]
fn a_provider_that_crashes_or_hangs_is_named_and_ended() {
    let rostf = with_faulty_provider(&require!(Provider::HELM.package()));
    for (fault, words) in [
        ("hang at schema", "did not answer in 2 s"),
        ("crash at start", "crashed (panic: out of order)"),
        ("crash at call", "crashed (panic: out of order)"),
        ("hang at start", "did not answer in 2 s"),
        ("hang at call", "did not answer in 2 s"),
    ] {
        rostf.write("fault", fault);
        let mut command = rostf.command(REHEARSE.split(' '));
        if fault.starts_with("hang") {
            command.env("ROSTF_PROVIDER_TIMEOUT", "2");
        }
        let ran = Ran::of(&mut command).exits(1);
        let is_reported = |line: &str| line.contains("hashicorp/helm") && line.contains(words);
        assert!(ran.stderr.lines().any(is_reported), "{fault}: {ran:?}");
        assert_eq!(processes(&rostf), [], "{fault}");
    }
}

#[test]
fn a_hanging_provider_does_not_outlive_an_interrupted_or_killed_rehearsal() {
    let rostf = with_faulty_provider(&require!(Provider::HELM.package()));
    rostf.write("fault", "hang at call");
    for signal in [Signal::INT, Signal::KILL] {
        let mut command = rostf.command(REHEARSE.split(' '));
        let mut child = ChildGuard::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_until("the provider has started", || {
            fs::remove_file(rostf.path("started")).is_ok()
        });
        child.signal(signal);
        wait_until("every process has ended", || {
            !child.is_running() && processes(&rostf).is_empty()
        });
    }
}

#[test]
fn a_system_that_cannot_block_the_network_forwards_only_if_asked() {
    let rostf = with_faulty_provider(&require!(Provider::HELM.package()));
    rostf.write("fault", "crash at start");
    let run = |options| {
        let line = format!("{REHEARSE} {options}");
        Ran::of(&mut without("seccomp", &rostf, &line))
    };
    let unasked = run("--format json").exits(0);
    assert_eq!(unasked.json()["Rehearsal"]["Depth"], "schema");
    assert!(unasked.stderr.contains("--depth provider"), "{unasked:?}");
    assert!(!rostf.path("started").exists());

    run("--depth provider").exits(1);
    assert!(rostf.path("started").exists());
}

#[test]
fn test_cases_share_one_provider_and_each_names_its_crash() {
    let rostf = with_faulty_provider(&require!(Provider::HELM.package()));
    rostf.write("app.test.yml", "cases: {a: , b: {region: cn-beijing}, c: }");
    let test = || rostf.line("test --config config.toml");
    rostf.write("fault", "none");
    test().exits(0);
    assert_eq!(rostf.text_of("started"), "started\n");
    assert_eq!(processes(&rostf), []);

    rostf.write("fault", "crash at call");
    let report = test().exits(1).stdout;
    assert!(
        report.contains("panic: out of order") && report.contains("3 failed"),
        "{report}"
    );
    assert_eq!(processes(&rostf), []);
}
