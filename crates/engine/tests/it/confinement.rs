//! Tests of the sandbox and of the engine's environment.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};

use rostf_engine::{Artifact, Command, Confinement, PlanMode, RunOutcome, SandboxMode};
use rostf_testbed::{Engine, Unavailable, require};

use crate::fixture::{APPLY, FinishedRun, Fixture, TestResult, address, on_every_engine};

on_every_engine!(files_outside_the_folder_cannot_be_read);

/// Applies a configuration that has not been checked, to test the sandbox without the checker.
fn apply_unchecked(fixture: &mut Fixture, configuration: &str) -> FinishedRun {
    let mut workdir = fixture.workdir();
    fs::write(workdir.path().join("workspace/unchecked.tf"), configuration)
        .expect("the folder is writable");
    FinishedRun::of(workdir.start(APPLY, &fixture.settings).expect("it starts"))
}

fn files_outside_the_folder_cannot_be_read(engine: Engine) -> TestResult {
    if Confinement::available() == Confinement::Unconfined {
        return Err(Unavailable::new("this system has no Landlock"));
    }
    let mut fixture = Fixture::new(
        engine,
        r#"resource "template_cloudinit_config" "a" {
  count = 0
  part { content = "" }
}"#,
    )?;
    let canary = fixture.folder.path().join("canary");
    fs::write(&canary, "secret").expect("the folder is writable");
    let by_engine = format!("output \"read\" {{ value = file({canary:?}) }}");
    let template = format!("$${{file({canary:?})}}");
    let by_provider = format!("data \"template_file\" \"read\" {{ template = {template:?} }}");

    for reading in [&by_engine, &by_provider] {
        fixture.settings.readable.clear();
        let refused = apply_unchecked(&mut fixture, reading);
        assert_eq!(refused.outcome, RunOutcome::Failed, "{}", refused.text());
        fixture.settings.readable.push(canary.clone());
        let granted = apply_unchecked(&mut fixture, reading);
        assert_eq!(granted.outcome, RunOutcome::Succeeded, "{}", granted.text());
    }
    fixture.settings.readable.clear();
    fixture.settings.sandbox = SandboxMode::Off;
    assert_eq!(
        apply_unchecked(&mut fixture, &by_engine).outcome,
        RunOutcome::Succeeded
    );
    Ok(())
}

#[test]
fn tcp_can_be_denied() {
    if Confinement::available() < Confinement::Full {
        require!(Err::<(), _>(Unavailable::new(
            "this kernel is too old to tell"
        )));
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let fetch = format!(
        r#"data "terraform_remote_state" "a" {{
  backend = "http"
  config  = {{ address = "http://{}", retry_max = 0 }}
}}"#,
        listener.local_addr().unwrap()
    );
    let mut fixture = require!(Fixture::new(Engine::TERRAFORM_1_5, "locals {}"));
    fixture.settings.deny_tcp = true;
    assert_eq!(
        apply_unchecked(&mut fixture, &fetch).outcome,
        RunOutcome::Failed
    );
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());

    listener.set_nonblocking(false).unwrap();
    let server = std::thread::spawn(move || listener.accept().is_ok());
    fixture.settings.deny_tcp = false;
    apply_unchecked(&mut fixture, &fetch);
    assert!(server.is_finished() && server.join().unwrap());
}

#[test]
fn a_plan_lists_provisioners_in_unchecked_files() {
    let mut fixture = require!(Fixture::new(Engine::TERRAFORM_1_5, "locals {}"));
    let mut workdir = fixture.workdir();
    let hidden = "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" { command = \"true\" }\n}";
    fs::write(workdir.path().join("workspace/unchecked.tf"), hidden).unwrap();
    let command = Command::Plan {
        mode: PlanMode::Normal,
        replace: Vec::new(),
    };
    let planned = FinishedRun::of(workdir.start(command, &fixture.settings).unwrap());
    let Some(Artifact::Plan(plan)) = planned.artifact else {
        panic!("{:?}", planned.events)
    };
    assert_eq!(plan.provisioners(), [address("terraform_data.a")]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_engine_gets_only_the_allowed_variables() {
    use crate::fixture::{processes_in, wait_for_create};

    let main = r#"resource "time_sleep" "slow" { create_duration = "10m" }"#;
    let mut fixture = require!(Fixture::new(Engine::TERRAFORM_1_5, main));
    fixture.settings.environment = [
        ("ALICLOUD_REGION", "here"),
        ("TF_LOG", "trace"),
        ("HOME", "/"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .into();
    let mut workdir = fixture.workdir();
    let mut run = workdir.start(APPLY, &fixture.settings).unwrap();
    wait_for_create(&mut run, "time_sleep.slow");

    let processes = processes_in(&workdir);
    let (engine, _) = processes
        .iter()
        .find(|(_, program)| program.ends_with("terraform"))
        .unwrap();
    let environment = fs::read_to_string(format!("/proc/{engine}/environ")).unwrap();
    let has = |start: &str| {
        environment
            .split('\0')
            .any(|variable| variable.starts_with(start))
    };
    assert!(has("ALICLOUD_REGION=here"));
    assert!(has(&format!("HOME={}", workdir.path().display())));
    assert!(!has("TF_LOG="));
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some() && !has("CARGO_"));
}
